# A filter's error along its stream, beside those of two simple predictors.
# Arguments: see style.gpi.

figure = "learning_curve"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

file = csv("learning_curve")
error(j) = positive(cell(j))
low = high = NaN
points = 0
stats [*:*][*:*] file using (widen(error(2)), widen(error(3)), widen(error(4)), \
    points = points + known(cell(1)), 0) nooutput
call scripts."log_axis.gpi" "y"
set xrange [0:1.02 * most(mark("rows"), 1)]
set xlabel "rows seen"
set ylabel "RMSE"
eval key_below(1)
style = curve_style(points)

do for [format in formats] {
    eval page(format, 7.5, 3.5)
    plot file using (cell(1)):(error(4)) with @style linecolor rgb "#808080" linewidth 1.2 \
             pointtype 4 pointsize 0.5 title "same as before", \
         file using (cell(1)):(error(3)) with @style linestyle 1 title "linear filter", \
         file using (cell(1)):(error(2)) with @style linestyle 2 title "this filter", \
         low / 2 notitle
}
