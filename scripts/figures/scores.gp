# The rows on the first two components, coloured by --color or else by the first target. With no
# target, the uncentered components stand beside the centered ones.
# Arguments: see style.gpi.

figure = "scores"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4 ARG5 ARG6

call scripts."sample.gpi" "component_scores"
call scripts."panels.gpi" "component_scores"
load scripts."classes.gpi"

# Column `shade` holds a number, or one of `levels` categories; 0 stands for no column.
if (mark("color") == 1) {
    shade = targets == 0 ? 6 : 5
    levels = int(mark("color_levels"))
    call scripts."names.gpi" "color" 1
    shade_name = names[1]
    call scripts."names.gpi" "color_level" levels
    level_name(k) = names[k]
    level_of(value) = value + 1
} else {
    shade = targets == 0 ? 0 : 2
    levels = classes
    shade_name = targets == 0 ? "" : target_name(1)
    level_name(k) = class(k)
    level_of(value) = classes == 2 ? (value > 0 ? 2 : value < 0 ? 1 : NaN) : value + 1
}
keyed = levels >= 1 && levels <= 12

if (keyed) {
    longest = 0
    do for [k = 1:levels] {
        longest = most(longest, strlen(level_name(k)))
    }
    key_rows = ceil(1.0 * levels / most(floor((targets == 0 ? 80.0 : 52.0) / (longest + 7)), 1.0))
    eval key_below(key_rows)
    set key at screen 0.5, screen 0.015
} else {
    if (shade > 0) {
        eval extent(shade)
        eval linear_axis("cb")
        eval viridis(0.25, 0.5, 0.75)
        set cblabel shade_name noenhanced
    }
}

do for [format in formats] {
    eval page(format, targets == 0 ? 8 : 5, 4.2)
    set multiplot layout 1, targets == 0 ? 2 : 1
    do for [v = 2:(targets == 0 ? 1 : 2):-1] {
        rank = variant_mark(v, "rank")
        pc1 = targets > 0 ? 3 : v == 2 ? 2 : 4

        # With fewer than two components, the line number and the target stand in.
        across = rank >= 1 ? pc1 : 1
        up = rank >= 2 ? pc1 + 1 : targets > 0 ? 2 : 1
        set xlabel rank >= 1 ? "score on component 1" : \
            "line in the file (no component is above rounding)"
        set ylabel rank >= 2 ? "score on component 2" : \
            targets > 0 ? target_name(1) : "line in the file" noenhanced
        set title (targets > 0 ? "" : variant(v).(sampled eq "" ? "" : "; ")).sampled

        eval fresh_axes
        eval extent(across)
        eval linear_axis("x")
        eval few_tics("x")
        eval extent(up)
        eval linear_axis("y")
        if (keyed) {
            plot for [k = 1:levels] $sample \
                using (cell(across)):(level_of(cell(shade)) == k ? cell(up) : NaN) with points \
                linecolor rgb category_colour(k) pointtype category_mark(k) \
                pointsize 1.2 * dot_size linewidth 0.7 title v == 2 ? level_name(k) : "" noenhanced
        } else {
            if (shade > 0) {
                plot $sample using (cell(across)):(known(cell(shade)) ? NaN : cell(up)) \
                         with points pointtype 6 pointsize dot_size linecolor rgb "#A0A0A0" \
                         notitle, \
                     $sample using (cell(across)):(known(cell(shade)) ? cell(up) : NaN): \
                         (cell(shade)) with points pointtype 7 pointsize 1.2 * dot_size \
                         linecolor palette notitle
            } else {
                plot $sample using (cell(across)):(cell(up)) with points linestyle 2 \
                    pointsize dot_size notitle
            }
        }
    }
    unset multiplot
}
