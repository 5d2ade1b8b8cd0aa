# The experiment's time against n: gnuplot -c scaling.gp scaling.csv scaling.png
set terminal pngcairo size 1200,800 font ",16" noenhanced
set output ARG2
set datafile separator comma
set datafile columnheaders
set logscale xy
set format xy "%.7g"
set offsets graph 0.03, graph 0.03, 0, 0
set grid linecolor "#d0d0d0" linetype 1
set key bottom right
set xlabel "training rows n, and as many test rows"
set ylabel "wall time of the whole process (s)"
set rmargin 6
set style data linespoints

plot ARG1 using "n":"numpy" title "NumPy script" lc "#000000" lw 2 dt 2 pt 2 ps 1.5, \
    "" using "n":"dsyevd" title "--solver dsyevd" lc "#D55E00" lw 2 pt 4 ps 1.5, \
    "" using "n":"tridiagonal" title "--solver tridiagonal" lc "#E69F00" lw 2 pt 8 ps 1.8, \
    "" using "n":"low_rank" title "--solver low-rank" lc "#009E73" lw 2 pt 12 ps 2, \
    "" using "n":"auto" title "--solver auto" lc "#0072B2" lw 3 pt 7 ps 1.2
