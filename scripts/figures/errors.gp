# A data set's error against the number of components.
# Arguments: see style.gpi.

figure = "errors"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3
call scripts."panels.gpi" "errors"

file = csv("errors")
tested = mark("n_test") > 0
# The curves are then errors of ln y, while the marked errors are in y's units.
logged = mark("log_target") > 0
best(v) = positive(variant_mark(v, "loo_error"))
named(v, curve) = known(best(v)) ? variant(v).", ".curve : ""

set xlabel "components kept {/:Italic d}"
if (panels == 1) {
    eval key_below(tested ? 4 : 3)
    set key at screen 0.52, screen 0.015
} else {
    key_above = 1
}

do for [format in formats] {
    eval open_panels(format, 5, 4.5)
    do for [panel = 1:panels] {
        t = panel
        if (panels > 1) {
            eval t == 1 ? "set key vertical maxrows 4 center top at screen 0.5, screen 0.995" : \
                "unset key"
        }
        unset logscale
        low = last = start = NaN
        stats [*:*][*:*] file using (last = most(last, cell(1)), \
            start = known(start) ? start : cell(5), \
            low = least(low, positive(least(least(cell(4), cell(5)), least(cell(6), cell(7))))), \
            0) nooutput
        ridge = logged ? NaN : positive(target_mark("ridge_loo_error"))
        array chosen[2] = [best(1), best(2)]
        do for [v = 1:(logged ? 2 : 0)] {
            at = NaN
            stats [*:*][*:*] file using \
                (at = cell(1) == variant_mark(v, "components") ? cell(3 + v) : at, 0) nooutput
            chosen[v] = at
        }

        # From a little below the best error to a little above that of the mean. The training error
        # runs out at the bottom, and the uncentered one at the top if the target is far from 0.
        low = least(low, ridge)
        high = start * most(1.0 * start / low, 2)**0.15
        low = low / most(1.0 * start / low, 2)**0.25
        call scripts."log_axis.gpi" "y"
        first = 0
        call scripts."count_axis.gpi" "x" "log"

        set ylabel (logged ? "RMSE of ln " : "RMSE of ").target_name(t) noenhanced
        style = curve_style(last)
        load scripts."errors_panel.gpi"
    }
    unset multiplot
}
