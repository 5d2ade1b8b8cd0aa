# The learning curves of --online: filters on centered and uncentered components, beside KNLMS.
# Arguments: see style.gpi.

figure = "learning"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

file = csv("learning")
sizes = "10 25 50 99"
size_colour(s) = word("#CC79A7 #E69F00 #009E73 #005A9C", s)

# Filter f's column at size s. They are RLS uncentered, with an intercept and centered; NLMS
# uncentered and centered; and KNLMS.
error(f, s) = positive(cell(4 * (f - 1) + s + 1))
low = high = NaN
stats [*:*][*:*] file using (sum [j = 2:22] (widen(positive(cell(j))), 0)) nooutput
call scripts."log_axis.gpi" "y"
set logscale x
set xrange [9:3300]
set xtics (10, 30, 100, 300, 1000, 3000)
set xlabel "samples seen"
set bmargin 7.5
set key vertical maxrows 2 center bottom at screen 0.5, screen 0.015
trials = mark("online_trials")
heading = trials > 1 ? sprintf("Medians of %.0f trials", trials) : "One draw"

do for [format in formats] {
    eval page(format, 7.5, 4.2)
    set multiplot layout 1, 2 title heading
    do for [panel = 1:2] {
        set title word("'(a) Recursive least squares' '(b) Normalized LMS'", panel) offset 0, -0.5
        set ylabel "RMSE against ψ"
        uncentered = panel == 1 ? 1 : 4
        centered = panel == 1 ? 3 : 5
        once(text) = panel == 2 ? text : ""
        plot for [s = 1:4] file using (cell(1)):(error(centered, s)) with lines linewidth 1.5 \
                 linecolor rgb size_colour(s) title once("{/:Italic d} = ".word(sizes, s)), \
             for [s = 1:4] file using (cell(1)):(error(uncentered, s)) with lines linewidth 1.5 \
                 dashtype (5, 3) linecolor rgb size_colour(s) notitle, \
             NaN linewidth 1.5 linecolor rgb "#707070" title once("centered"), \
             NaN linewidth 1.5 dashtype (5, 3) linecolor rgb "#707070" title once("uncentered"), \
             file using (cell(1)):(error(6, 1)) with linespoints linewidth 1.2 pointtype 7 \
                 pointsize 0.4 linecolor rgb "#222222" title once("KNLMS")
    }
    unset multiplot
}
