# How much the error rises when an input is shuffled: as bars for the leading inputs, or as a curve
# where many neighbours, such as wavelengths, were shuffled in bands.
# Arguments: see style.gpi.

figure = "importance"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3
call scripts."panels.gpi" "importance"

inputs = int(mark("inputs"))
call scripts."names.gpi" "input" inputs
rise_name = classes > 0 ? "rise in wrong labels (%)" : "rise in RMSE"
rise(row) = known(cell(3)) ? cell(3) * (classes > 0 ? 100 : 1) : 0
array rises[inputs]
stats csv("importance") skip 1 using 2 nooutput
bands = STATS_max
unset key

do for [format in formats] {
    as_curve = mark("importance_curve") == 1
    bars = int(least(inputs, panels > 1 ? 8 : 20))
    eval open_panels(format, 5, as_curve ? 3.6 : 1.45 + 0.22 * bars)
    do for [panel = 1:panels] {
        t = panel
        eval fresh_axes
        low = high = 0
        stats [*:*][*:*] csv("importance") using (known(cell(1)) ? \
            (rises[int(cell(1))] = rise(0), \
             widen(rises[int(cell(1))]), 0) : 0) nooutput
        high = high > low ? high : 1
        set title target_name(t) noenhanced offset 0, -0.5
        load scripts.(as_curve ? "importance_curve.gpi" : "importance_bars.gpi")
    }
    unset multiplot
}
