# Each row's leave-one-out prediction against its observed target.
# Arguments: see style.gpi.

figure = "fitted"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4 ARG5 ARG6

call scripts."sample.gpi" "fitted"
two_classes = mark("two_classes") == 1
predicted(row) = cell(2) - cell(4)

eval extent(2)
eval linear_axis("x")
stats [*:*][*:*] $sample using (widen(predicted($0)), 0) nooutput
eval linear_axis("y")
set title sampled
if (two_classes) {
    # Rows are spread sideways by the golden ratio, so that they do not hide each other.
    observed(row) = cell(2) + 1.2 * (row * 0.618034 - floor(row * 0.618034) - 0.5)
    ideal(x) = 0
    set xrange [-2:2]
    set xtics (" " -1, " " 1)
    set for [k = 1:2] label class(k) noenhanced at first 2 * k - 3, graph 0 center offset 0, -1.1
    set ylabel "score, with the row left out"
} else {
    observed(row) = cell(2)
    ideal(x) = x
    set ylabel "predicted, with the row left out"
}
set xlabel "observed ".target noenhanced
set key top left

do for [format in formats] {
    eval page(format, 5, 4.2)
    plot $sample using (observed($0)):(predicted($0)) with points linestyle 2 pointsize dot_size \
             linewidth 0.1 linecolor rgb "#60".colour(2)[2:7] notitle, \
         ideal(x) linestyle guide linecolor rgb "black" linewidth 1.5 \
             title two_classes ? "boundary" : "perfect prediction"
}
