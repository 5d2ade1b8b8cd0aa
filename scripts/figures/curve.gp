# The fitted curve over the rows, for a data set with one input.
# Arguments: see style.gpi.

figure = "curve"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4

call scripts."sample.gpi" "curve_rows"

# A fit that swings far out between the rows is cut off at half the target's range beyond them.
eval extent(2)
bottom = low - (high - low) / 2
top = high + (high - low) / 2
stats csv("fitted_curve") using (widen(cell(2)), 0) nooutput
low = most(low, bottom)
high = least(high, top)
eval linear_axis("y")

low = high = NaN
stats [*:*][*:*] csv("fitted_curve") using (widen(cell(1)), 0) nooutput
eval linear_axis("x")

eval key_below(1)
if (mark("x_is_date") == 1) {
    days = (high - low) / 86400
    set bmargin 7.5
    set xtics time rotate by 30 right
    spelling = days > 400 ? "%Y-%m" : days > 4 ? "%Y-%m-%d" : days > 1 ? "%m-%d %H:%M" : "%H:%M:%S"
    set format x spelling timedate
}
set xlabel input noenhanced
set ylabel target noenhanced
set title sampled

do for [format in formats] {
    eval page(format, 5, 4.2)
    plot $sample using (cell(1)):(cell(2)) with points pointtype 7 pointsize dot_size \
             linecolor rgb "#A0A0A0" title "observed", \
         csv("fitted_curve") using (cell(1)):(cell(2)) with lines linestyle 2 \
             title sprintf("centered fit, {/:Italic d} = %.0f", variant_mark(2, "components"))
}
