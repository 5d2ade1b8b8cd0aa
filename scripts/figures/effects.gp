# The average prediction as each of the leading inputs is varied. One target's panels share their
# vertical scale, so that a weak effect looks weak.
# Arguments: see style.gpi.

figure = "effects"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4 ARG5 ARG6
call scripts."panels.gpi" "effects"
load scripts."classes.gpi"

file = csv("effects")
inputs = int(mark("inputs"))
call scripts."names.gpi" "input" inputs
array input_names[inputs]
do for [j = 1:inputs] {
    input_names[j] = names[j]
}

# The panels: up to six inputs of a sole target, or two for each of the first six targets.
array panel_input[12]
array panel_target[12]
count = 0
do for [panel = 1:least(panels, 6)] {
    t = panel
    limit = count + (targets > 1 ? 2 : 6)
    previous = 0
    stats [*:*][*:*] file using (known(cell(1)) && cell(1) != previous && count < limit ? \
        (count = count + 1, previous = cell(1), panel_input[count] = int(previous), \
         panel_target[count] = t) : 0) nooutput
}

# Of two classes the second says it all, and more than ten cannot be told apart.
first_curve = classes == 2 ? 2 : 1
last_curve = classes == 0 ? 1 : int(least(classes, 10))
effect(k) = cell(1) == j && (classes == 0 || cell(4) == k - 1) ? cell(3) : NaN
small_panel = count > 1
key_rows = classes > 2 ? (last_curve + 3) / 4 : 0

do for [format in formats] {
    height = count == 1 ? 3.8 : 2.5 * panel_rows(count)
    key_share = 0.2 * key_rows / (height + 0.2 * key_rows)
    eval page(format, count == 1 ? 5 : 6.2, height + 0.2 * key_rows)
    set multiplot
    do for [panel = 1:count] {
        t = panel_target[panel]
        j = panel_input[panel]
        set size count == 1 ? 1 : 0.5, (1 - key_share) / panel_rows(count)
        set origin 0.5 * ((panel - 1) % 2), \
            1 - (1 - key_share) * panel_rows(panel) / panel_rows(count)
        load scripts."effect_panel.gpi"
    }
    unset multiplot
    set size 1, 1
    set origin 0, 0
}
