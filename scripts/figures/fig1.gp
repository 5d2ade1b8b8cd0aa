# Fig. 1: centered linear PCA of the training inputs.
# Arguments: see style.gpi.

figure = "fig1"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

call scripts."sample.gpi" "train"

# The eigenvectors of the 2 x 2 covariance matrix lie at `angle` and at a right angle to it.
stats $sample using 1:2 nooutput
mean = STATS_mean_x + {0, 1} * STATS_mean_y
covariance = STATS_sumxy / STATS_records - STATS_mean_x * STATS_mean_y
angle = atan2(2 * covariance, STATS_stddev_x**2 - STATS_stddev_y**2) / 2
split = sqrt((STATS_stddev_x**2 - STATS_stddev_y**2)**2 + 4 * covariance**2)

# Points of the plane are complex numbers here.
direction(i) = exp({0, 1} * (angle + (i - 1) * pi / 2))
sd(i) = sqrt(most((STATS_stddev_x**2 + STATS_stddev_y**2 + (3 - 2 * i) * split) / 2, 0))
projection(z) = mean + direction(1) * real((z - mean) / direction(1))
point(x1, x2) = x1 + {0, 1} * x2
at(z) = sprintf("%g, %g", real(z), imag(z))

do for [i = 1:2] {
    eval "set arrow from ".at(mean)." to ".at(mean + sd(i) * direction(i)). \
         " head filled size 0.45, 18 fixed linecolor rgb 'black' linewidth 1.6 front"
    eval "set label '{/:Bold u}_".i."' center front at ". \
         at(mean + sd(i) * direction(i) + 0.75 * direction(2))
}
set size ratio -1
set xrange [-5:12]
set yrange [-7:7]
set xlabel "{/:Italic x}_1"
set ylabel "{/:Italic x}_2"
set key bottom left
set title sampled

do for [format in formats] {
    eval page(format, 4.8, 4)
    plot $sample using 1:2:(shift = projection(point($1, $2)) - point($1, $2), real(shift)): \
             (imag(shift)) with vectors nohead linecolor rgb "#D0D0D0" linewidth 0.4 notitle, \
         imag(mean) + tan(angle) * (x - real(mean)) linestyle guide title "first principal axis", \
         $sample using 1:2 with points linestyle 2 pointsize dot_size title "training inputs", \
         $sample using (real(projection(point($1, $2)))):(imag(projection(point($1, $2)))) \
             with points linestyle 1 pointsize dot_size title "their projections", \
         "+" every ::0::0 using (real(mean)):(imag(mean)) with points pointtype 5 pointsize 0.9 \
             linecolor rgb "black" title "mean"
}
