# The fitted curve and its interval over the rows, for a data set with one input.
# Arguments: see style.gpi.

figure = "curve"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4 ARG5 ARG6

call scripts."sample.gpi" "curve_rows"
call scripts."panels.gpi" "fitted_curve"
load scripts."classes.gpi"
call scripts."names.gpi" "input" 1
set xlabel input_given || !labelled ? input : names[1] noenhanced

# The rows and the curve have their target's number in different columns.
row(j) = targets < 2 || (valid(3) && column(3) == t) ? (valid(j) ? column(j) : NaN) : NaN
fit_name = mark("best") == 1 ? "fit" : \
    sprintf("centered fit, {/:Italic d} = %.0f", variant_mark(2, "components"))
small_panel = panels > 1
has_interval = labelled && classes == 0

if (panels == 1) {
    eval key_below(1)
    if (mark("x_is_date") == 1) {
        set bmargin 7.5
    }
} else {
    unset key
}
set title sampled

do for [format in formats] {
    eval open_panels(format, 5, 4.2)
    do for [panel = 1:panels] {
        t = panel
        eval fresh_axes

        # A fit that swings far out between the rows is cut off at half their range beyond them.
        low = high = NaN
        stats [*:*][*:*] $sample using (widen(row(2)), 0) nooutput
        bottom = low - (high - low) / 2
        top = high + (high - low) / 2
        stats [*:*][*:*] csv("fitted_curve") \
            using (widen(cell(2)), widen(cell(3)), widen(cell(4)), 0) nooutput
        low = most(low, bottom)
        high = least(high, top)
        eval linear_axis("y")
        if (classes >= 2 && classes <= 20) {
            set ytics () noenhanced
            set for [k = 1:classes] ytics add (as_tic(class(k)) classes == 2 ? 2 * k - 3 : k - 1)
        }

        low = high = NaN
        stats [*:*][*:*] csv("fitted_curve") using (widen(cell(1)), 0) nooutput
        eval linear_axis("x")
        if (panels > 1) {
            eval few_tics("x")
        }
        if (mark("x_is_date") == 1) {
            load scripts."date_axis.gpi"
        }
        set ylabel target_name(t) noenhanced
        plot csv("fitted_curve") using (cell(1)):(cell(3)):(cell(4)) with filledcurves \
                 fillcolor rgb colour(2) fillstyle transparent solid 0.15 noborder \
                 title has_interval ? "90% interval" : "", \
             $sample using (row(1)):(row(2)) with points pointtype 7 pointsize dot_size \
                 linecolor rgb "#909090" title "observed", \
             csv("fitted_curve") using (cell(1)):(cell(2)) with lines linestyle 2 title fit_name
    }
    unset multiplot
}
