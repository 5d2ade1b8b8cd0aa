# How the experiment's four measures move with the setting of --sweep.
# Arguments: see style.gpi.

figure = "sweep"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

file = csv("sweep")
settings = "'kernel width σ' 'training points' 'noise sd' 'width of ψ'"
measures = "'best number of components' 'best relative test error' 'slope of the contributions' \
    'identity residual'"
heading = mark("trials") > 1 ? sprintf("Medians of %.0f trials", mark("trials")) : "One draw"
set xlabel word(settings, 1 + int(mark("sweep_setting")))

low = high = NaN
stats [*:*][*:*] file using (widen(cell(1)), 0) nooutput
x_low = low
x_high = high

# A residual of exactly 0 has no place on its axis.
measure(m, v) = m == 4 ? positive(cell(2 * m + v - 1)) : cell(2 * m + v - 1)

do for [format in formats] {
    eval page(format, 7.5, 5.8)
    set multiplot layout 2, 2 title heading
    do for [m = 1:4] {
        unset logscale
        set autoscale xy
        set xtics autofreq
        set ytics autofreq
        low = high = NaN
        stats [*:*][*:*] file using (widen(measure(m, 1)), widen(measure(m, 2)), 0) nooutput
        if (m == 4) {
            call scripts."log_axis.gpi" "y"
        } else {
            low = known(low) ? low : 0
            high = known(high) ? high : 1
            eval linear_axis("y")
        }
        below = m == 4 ? low / 2 : low - 2 * margin(low, high)
        low = x_low
        high = x_high
        if (low > 0 && high >= 8 * low) {
            call scripts."log_axis.gpi" "x"
        } else {
            eval linear_axis("x")
        }
        set ylabel word(measures, m)
        set lmargin 11
        set key inside top right vertical opaque
        plot for [v = 2:1:-1] file using (cell(1)):(measure(m, v)) with linespoints linestyle v \
                 title m == 1 ? variant(v) : "", \
             below notitle
    }
    unset multiplot
}
