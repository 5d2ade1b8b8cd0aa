# What each component contributes to the target, for the experiment or for a data set.
# Arguments: see style.gpi.

figure = "contributions"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3

file = csv("contributions")
experiment = strstrt(marks, " trials ") > 0

heading(name) = sprintf("%s: {/:Italic d} = %.0f", name, chosen)

gaussian = 0
shared_last = NaN

if (experiment) {
    do for [format in formats] {
        eval page(format, 7.5, 4.2)
        set multiplot layout 1, 2
        do for [panel = 1:2] {
            v = panel
            load scripts."identity_panel.gpi"
        }
        unset multiplot
    }
    exit
}

set ylabel "contribution |{/:Bold y}^T{/:Bold q}_{/:Italic i}|"
if (targets > 1) {
    call scripts."panels.gpi" "contributions"
    set xlabel "component {/:Italic i}"
    unset key
    v = 2
    observed = 3
    do for [format in formats] {
        eval open_panels(format, 5, 4.2)
        do for [panel = 1:panels] {
            t = panel
            noise = positive(variant_mark(v, "noise_sd"))
            chosen = variant_mark(v, "components")
            set title sprintf("%s: d = %.0f", target_name(t), chosen) noenhanced offset 0, -0.7
            load scripts."relevance_panel.gpi"
        }
        unset multiplot
    }
    exit
}

# Above the centered panel stands the uncentered one, or with --best that of the Gaussian kernel.
best = mark("best") == 1
do for [name in best ? "contributions gaussian_contributions" : "contributions"] {
    stats [*:*][*:*] csv(name) using (shared_last = most(shared_last, cell(1)), 0) nooutput
}
do for [format in formats] {
    eval page(format, 5, 5.4)
    set multiplot layout 2, 1 margins 0.15, 0.97, 0.1, 0.9 spacing 0, 0.11
    do for [panel = 1:2] {
        v = panel
        gaussian = best && v == 1
        file = csv(gaussian ? "gaussian_contributions" : "contributions")
        observed = gaussian ? 2 : 1 + v
        noise = positive(gaussian ? mark("gaussian_noise_sd") : variant_mark(v, "noise_sd"))
        chosen = gaussian ? mark("gaussian_components") : variant_mark(v, "components")
        name = best ? (v == 1 ? "Plain Gaussian kernel" : "Learned kernel") : \
                      word("Uncentered Centered", v)
        set title heading(name).(best ? "" : " kept") offset 0, -0.7
        set xlabel v == 2 ? "component {/:Italic i}" : ""
        set key vertical maxrows 1 center top at screen 0.56, screen 0.995
        if (v == 1) {
            unset key
        }
        load scripts."relevance_panel.gpi"
    }
    unset multiplot
}
