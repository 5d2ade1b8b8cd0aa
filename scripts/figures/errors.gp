# A data set's error against the number of components.
# Arguments: see style.gpi.

figure = "errors"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3

file = csv("errors")
low = last = start = NaN
stats file using (last = most(last, cell(1)), start = known(start) ? start : cell(5), \
    low = least(low, positive(least(least(cell(4), cell(5)), least(cell(6), cell(7))))), 0) nooutput
ridge = positive(mark("ridge_loo_error"))

# From a little below the best error to a little above that of the mean. The training error runs
# out at the bottom, and the uncentered one at the top if the target is far from 0.
low = least(low, ridge)
high = start * most(1.0 * start / low, 2)**0.15
low = low / most(1.0 * start / low, 2)**0.25
call scripts."log_axis.gpi" "y"
first = 0
call scripts."count_axis.gpi" "x" "log"

set xlabel "components kept {/:Italic d}"
set ylabel "RMSE of ".target noenhanced
tested = mark("n_test") > 0
eval key_below(tested ? 4 : 3)
set key at screen 0.52, screen 0.015
style = curve_style(last)
best(v) = positive(variant_mark(v, "loo_error"))

do for [format in formats] {
    eval page(format, 5, 4.5)
    plot file using (place(cell(1))):(positive(cell(3))) with lines linecolor rgb "#B0B0B0" \
             linewidth 1.2 title "centered, training", \
         for [v = 2:1:-1] file using (place(cell(1))):(positive(cell(3 + v))) with @style \
             linestyle v title variant(v).", leave-one-out", \
         ridge linestyle guide title known(ridge) ? "ridge, leave-one-out" : "", \
         for [v = 2:1:-1] file using (place(cell(1))):(positive(cell(5 + v))) with lines \
             linestyle v linewidth 0.7 title tested ? variant(v).", test" : "", \
         for [v = 1:2] "+" every ::0::0 using (place(variant_mark(v, "components"))):(best(v)) \
             with points pointtype 6 pointsize 1.3 linewidth 1.2 linecolor rgb "black" \
             title v == 2 ? "chosen {/:Italic d}" : ""
}
