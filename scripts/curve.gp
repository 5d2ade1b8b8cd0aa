# The fitted curve over the rows, for a data set with one input.
# Arguments: see style.gpi.

figure = "curve"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4

call scripts."sample.gpi" "points"

# A fit that swings far out between the rows is cut off at half the target's range beyond them.
eval extent(2, 2)
fit_low = low
fit_high = high
stats csv("curve") using (fit_low = least(fit_low, cell(2)), fit_high = most(fit_high, cell(2)), 0) \
    nooutput
range = padded(most(fit_low, low - (high - low) / 2), least(fit_high, high + (high - low) / 2))
low = high = NaN
stats csv("curve") using (widen(cell(1)), 0) nooutput
eval "set xrange ".padded(low, high)
set yrange @range

eval key_below(1)
if (mark("x_is_date") == 1) {
    days = (high - low) / 86400
    set bmargin 7.5
    set xtics time rotate by 30 right
    set format x days > 400 ? "%Y-%m" : days > 4 ? "%Y-%m-%d" : days > 1 ? "%m-%d %H:%M" : "%H:%M:%S" \
        timedate
}
set xlabel input noenhanced
set ylabel target noenhanced
set title sampled

do for [format in formats] {
    eval page(format, 5, 4.2)
    plot $sample using (cell(1)):(cell(2)) with points pointtype 7 pointsize dot_size \
             linecolor rgb "#A0A0A0" title "observed", \
         csv("curve") using (cell(1)):(cell(2)) with lines linestyle 2 \
             title sprintf("centered fit, {/:Italic d} = %.0f", variant_mark(2, "components"))
}
