# A stream with its predictions: all the rows that were kept, and the last ones with their interval.
# Arguments: see style.gpi.

figure = "series"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3

call scripts."names.gpi" "target" 1
set ylabel target_given ? target : names[1] noenhanced
file = csv("last_rows")
rows = mark("rows")
first_row = last_row = NaN
stats [*:*][*:*] file using (first_row = least(first_row, cell(1)), \
    last_row = most(last_row, cell(1)), 0) nooutput
first_row = known(first_row) ? first_row : rows
last_row = known(last_row) ? last_row : rows
enlarged_from = most(first_row, rows - most(100, 3 * (last_row - rows)))

# Spikes would flatten all else, so they are marked at the edge and set no range.
shown(j) = cell(1) >= from ? cell(j) : NaN
observed(row) = cell(6) == 1 ? NaN : shown(2)
clipped(a) = a > high ? high : a < low ? low : a
band = sprintf("%g%% interval", 100 * mark("interval"))
row_label = mark("horizon") > 1 ? sprintf("row, predicted %.0f ahead", mark("horizon")) : "row"
set format x "%.0f"
set lmargin 12
set rmargin 3

do for [format in formats] {
    eval page(format, 7.5, 5)
    set multiplot
    do for [panel = 1:2] {
        enlarged = panel == 2
        from = enlarged ? enlarged_from : first_row
        low = high = NaN
        spikes = 0
        stats [*:*][*:*] file using (widen(observed(0)), spikes = spikes + (shown(6) == 1), \
            enlarged ? (widen(shown(3)), widen(shown(4)), widen(shown(5))) : 0, 0) nooutput
        low = known(low) ? low : 0
        high = known(high) ? high : 0
        eval linear_axis("y")
        set xrange [from - 0.5:last_row + 0.5]
        eval "set xtics ".(last_row - from < 8 ? "1" : "autofreq")
        set origin 0, enlarged ? 0 : 0.58
        set size 1, enlarged ? 0.58 : 0.42
        if (enlarged) {
            set xlabel row_label
            eval key_below(1)
            set key samplen 1.5 width -1
            plot file using (shown(1)):(shown(4)):(shown(5)) with filledcurves \
                     fillcolor rgb colour(2) fillstyle transparent solid 0.2 noborder title band, \
                 file using (shown(1)):(cell(1) <= rows ? shown(3) : NaN) with lines linestyle 2 \
                     linewidth 1.2 title "prediction", \
                 file using (shown(1)):(cell(1) > rows ? shown(3) : NaN) with linespoints \
                     linestyle 1 dashtype solid title last_row > rows ? "forecast" : "", \
                 file using (shown(1)):(observed(0)) with points pointtype 7 pointsize 0.3 \
                     linecolor rgb "#222222" title "observed", \
                 file using (shown(1)):(shown(6) == 1 ? clipped(cell(2)) : NaN) with points \
                     pointtype 2 linecolor rgb "#D55E00" title spikes > 0 ? "spike" : "", \
                 low - 2 * margin(low, high) notitle
        } else {
            unset xlabel
            unset key
            set bmargin 2
            plot file using (shown(1)):(observed(0)) with lines linecolor rgb "#A0A0A0" \
                     linewidth 1.2, \
                 file using (shown(1)):(shown(3)) with lines linestyle 2 linewidth 0.4, \
                 file using (shown(1)):(shown(6) == 1 ? clipped(cell(2)) : NaN) with points \
                     pointtype 2 linecolor rgb "#D55E00", \
                 low - 2 * margin(low, high)
        }
    }
    unset multiplot
}
