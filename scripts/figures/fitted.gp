# What each row was predicted to be when it was left out, against its observed target.
# Arguments: see style.gpi.

figure = "fitted"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2 ARG3 ARG4 ARG5 ARG6

if (classes > 2) {
    load scripts."confusion.gpi"
    exit
}

# Two classes are shown by their scores, and release 1.0 had only fitted.csv.
table = labelled && classes == 0 ? "left_out" : "fitted"
call scripts."sample.gpi" table
call scripts."panels.gpi" table
load scripts."classes.gpi"
predicted(row) = table eq "fitted" ? cell(2) - cell(4) : cell(3)
bound(row, j) = table eq "fitted" || !has_bar(row) ? NaN : cell(j)

# Rows of a class are spread sideways by the golden ratio, so that they do not hide each other.
observed(row) = cell(2) + (classes == 2 ? 1.2 * (row * 0.618034 - floor(row * 0.618034) - 0.5) : 0)
ideal(x) = classes == 2 ? 0 : x

set title sampled
set key top left
if (panels > 1) {
    unset key
}
set ylabel (classes == 2 ? "score" : "predicted").(panels > 1 ? "" : ", with the row left out")

do for [format in formats] {
    eval open_panels(format, 5, 4.2)
    do for [panel = 1:panels] {
        t = panel
        eval fresh_axes
        eval extent(2)
        eval linear_axis("x")
        if (panels > 1) {
            eval few_tics("x")
        }
        stats [*:*][*:*] $sample using (widen(predicted($0)), 0) nooutput
        eval linear_axis("y")
        if (classes == 2) {
            set xrange [-2:2]
            set xtics (" " -1, " " 1)
            set for [k = 1:2] label class(k) noenhanced at first 2 * k - 3, graph 0 center \
                offset 0, -1.1
        }
        set xlabel "observed ".target_name(t) noenhanced
        plot $sample using (observed($0)):(bound($0, 4)):(0):(bound($0, 5) - bound($0, 4)) \
                 with vectors nohead linecolor rgb "#C0C0C0" linewidth 0.7 \
                 title table eq "fitted" ? "" : bar_name, \
             $sample using (observed($0)):(predicted($0)) with points linestyle 2 \
                 pointsize dot_size linewidth 0.1 linecolor rgb "#60".colour(2)[2:7] notitle, \
             ideal(x) linestyle guide linecolor rgb "black" linewidth 1.5 \
                 title classes == 2 ? "boundary" : "perfect prediction"
    }
    unset multiplot
}
