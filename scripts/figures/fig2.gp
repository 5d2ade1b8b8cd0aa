# Fig. 2: the function psi and the training points; the plane, then each cluster close up.
# Arguments: see style.gpi.

figure = "fig2"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

call scripts."sample.gpi" "train"

clusters = 5
array center1[clusters]
array center2[clusters]
array amplitude[clusters]
stats csv("psi") skip 1 using (k = int($1), center1[k] = $2, center2[k] = $3, \
    amplitude[k] = cell(4), width = cell(5), 0) nooutput
w1 = mark("w1")
w2 = mark("w2")
bump(k, x1, x2) = exp(-least(((x1 - center1[k])**2 + (x2 - center2[k])**2) / (2 * width**2), 99))
psi(x1, x2) = known(w1) ? w1 * x1 + w2 * x2 : sum [j = 1:clusters] amplitude[j] * bump(j, x1, x2)

# Each panel's grid of psi is computed once, for all formats. Panel 0 is the plane.
reach = 0.8
x1_at(k, t) = k == 0 ? 3.5 + 8 * t : center1[k] + reach * t
x2_at(k, t) = k == 0 ? -0.5 + 8 * t : center2[k] + reach * t
set samples 81
set isosamples 81
do for [k = 0:clusters] {
    eval "set table $psi".k." separator comma"
    plot sample [u = -1:1] [v = -1:1] "++" using (x1_at(k, u)):(x2_at(k, v)): \
        (psi(x1_at(k, u), x2_at(k, v))) with table
    unset table
}

eval extent(3)
limit = most(abs(low), abs(high))
do for [k = 1:clusters] {
    limit = most(limit, abs(psi(center1[k], center2[k])))
}
set cbrange [-limit:limit]
set palette defined (0 "#B35806", 1 "#F6B863", 2 "#FFFFFF", 3 "#86BCDB", 4 "#2166AC")
set cblabel "ψ (background) and {/:Italic y} (points)" offset 1
set size square
unset grid
unset key
set title offset 0, -0.7

do for [format in formats] {
    eval page(format, 7.5, 4.8)
    set multiplot layout 2, 3 margins 0.095, 0.87, 0.11, 0.92 spacing 0.07, 0.14 title sampled
    do for [k = 0:clusters] {
        set xrange [x1_at(k, -1):x1_at(k, 1)]
        set yrange [x2_at(k, -1):x2_at(k, 1)]
        set xtics k == 0 ? 5 : 0.5
        set ytics k == 0 ? 5 : 0.5
        set xlabel k >= 3 ? "{/:Italic x}_1" : ""
        set ylabel k % 3 == 0 ? "{/:Italic x}_2" : ""
        set title k == 0 ? "All five clusters" : sprintf("Cluster %d", k)
        unset colorbox
        if (k == clusters) {
            set colorbox vertical user origin 0.89, 0.11 size 0.018, 0.81
        }
        size = k == 0 ? 0.25 : 1.2 * dot_size
        plot "$psi".k using 1:2:3 with image, \
             $sample using 1:2:3 with points pointtype 7 pointsize size linecolor palette, \
             $sample using 1:2 with points pointtype 6 pointsize size linewidth 0.5 \
                 linecolor rgb "black", \
             csv("psi") using 2:($3 + 1.7):(k == 0 ? strcol(1) : "") with labels
    }
    unset multiplot
}
