# What each component contributes to the target, for the experiment or for a data set.
# Arguments: see style.gpi.

figure = "contributions"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

file = csv("contributions")
experiment = strstrt(marks, " trials ") > 0

do for [format in formats] {
    if (experiment) {
        eval page(format, 7.5, 4.2)
        set multiplot layout 1, 2
    } else {
        eval page(format, 5, 5.4)
        set multiplot layout 2, 1 margins 0.15, 0.97, 0.1, 0.9 spacing 0, 0.11
    }
    do for [panel = 1:2] {
        v = panel
        load scripts.(experiment ? "identity_panel.gpi" : "relevance_panel.gpi")
    }
    unset multiplot
}
