# With no target: the share of the variance that the leading components hold together.
# Arguments: see style.gpi.

figure = "variance"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

file = csv("explained_variance")
last = NaN
stats file using (last = most(last, cell(1)), 0) nooutput
first = 1
call scripts."count_axis.gpi" "x" "log"
set yrange [0:103]
set xlabel "leading components"
set ylabel "variance that they hold, %"
set key bottom right
style = curve_style(last)
running_total(j) = (total = $0 == 0 ? 0 : total + 100 * cell(j), $0 == 0 ? NaN : total)

do for [format in formats] {
    eval page(format, 5, 3.6)
    plot for [v = 2:1:-1] file using (place(cell(1))):(running_total(1 + v)) with @style \
        linestyle v title variant(v)
}
