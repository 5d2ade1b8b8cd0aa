# Each row's error when it was left out, against its prediction, with the intervals.
# Arguments: see style.gpi.

figure = "residuals"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3

call scripts."sample.gpi" "left_out"
call scripts."panels.gpi" "left_out"
residual(row) = cell(2) - cell(3)
bound(row, j) = has_bar(row) ? cell(j) - cell(3) : NaN

set title sampled
set ylabel "observed − predicted"
if (panels == 1) {
    eval key_below(1)
} else {
    unset key
}

do for [format in formats] {
    eval open_panels(format, 5, 4.2)
    do for [panel = 1:panels] {
        t = panel
        eval fresh_axes
        eval extent(3)
        eval linear_axis("x")
        if (panels > 1) {
            eval few_tics("x")
        }
        high = 0
        stats [*:*][*:*] $sample using (high = most(high, abs(residual($0))), 0) nooutput
        low = -high
        eval linear_axis("y")
        set xlabel "predicted ".target_name(t) noenhanced
        plot $sample using (cell(3)):(bound($0, 4)):(0):(bound($0, 5) - bound($0, 4)) \
                 with vectors nohead linecolor rgb "#C0C0C0" linewidth 0.7 title bar_name, \
             $sample using (cell(3)):(residual($0)) with points linestyle 2 pointsize dot_size \
                 linewidth 0.1 linecolor rgb "#60".colour(2)[2:7] title "a row, left out", \
             0 linestyle guide linecolor rgb "black" linewidth 1.5 notitle
    }
    unset multiplot
}
