# The rows on the first two centered components, coloured by the target.
# Arguments: see style.gpi.

figure = "scores"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4 ARG5 ARG6

call scripts."sample.gpi" "component_scores"
rank = variant_mark(2, "rank")

# Where there are fewer than two components, the target and then the line number stand in.
across = rank >= 1 ? 3 : 1
up = rank >= 2 ? 4 : 2
set xlabel rank >= 1 ? "score on component 1" : "line in the file (no component is above rounding)"
set ylabel rank >= 2 ? "score on component 2" : target noenhanced
set title sampled

eval extent(across)
eval linear_axis("x")
eval extent(up)
eval linear_axis("y")
eval extent(2)
eval linear_axis("cb")
eval viridis(0.25, 0.5, 0.75)
set cblabel target noenhanced
if (mark("two_classes") == 1) {
    eval key_below(1)
}

do for [format in formats] {
    eval page(format, 5, 4.2)
    if (mark("two_classes") == 1) {
        plot for [v = 1:2] $sample using (cell(across)):(cell(2) == 2 * v - 3 ? cell(up) : NaN) \
            with points linestyle v pointsize 1.2 * dot_size linewidth 0.7 \
            title class(v) noenhanced
    } else {
        plot $sample using (cell(across)):(cell(up)):(cell(2)) with points pointtype 7 \
            pointsize 1.2 * dot_size linecolor palette notitle
    }
}
