# The centered leave-one-out error for each width and number of components; of several targets,
# the first one's.
# Arguments: see style.gpi.

figure = "width_map"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

call scripts."panels.gpi" "widths"

# Where the scan went on to more rows, only its first stage covers all widths.
rows = NaN
stats csv("widths") using (rows = least(rows, cell(2)), 0) nooutput
array widths[STATS_records + 1]
count_of_widths = 0
stats csv("widths") using (cell(2) == rows ? \
    (count_of_widths = count_of_widths + 1, widths[count_of_widths] = $1) : 0) nooutput

# A width's cells reach halfway to its neighbours, on the logarithmic axis.
index_of(sigma) = sum [k = 1:count_of_widths] (widths[k] <= sigma)
width(k) = k < 1 ? widths[1] / 2 : k > count_of_widths ? widths[count_of_widths] * 2 : widths[k]
edge(k) = sqrt(width(k)) * sqrt(width(k + 1))

# Large d are drawn in steps of 4%: a cell starts at the first d of each step.
step_of(d) = floor(25 * log(1.0 + d))
starts_cell(d) = d == 0 || step_of(d) > step_of(d - 1)
cell_end(d) = most(d + 1, ceil(exp((step_of(d) + 1) / 25.0) - 1))

owner = targets > 1 ? 5 : 0
set table $cells separator comma
plot csv("width_map") skip 1 using (index_of($1)):3:(sprintf("%.6e", cell(4))) with table \
    if (cell(2) == rows && starts_cell($3))
unset table
owner = 0

low = high = last = NaN
stats $cells using (last = most(last, $2), low = least(low, positive(cell(3))), \
    high = $2 == 0 ? cell(3) : high, 0) nooutput
call scripts."log_axis.gpi" "cb"
first = 0
last = most(last, variant_mark(2, "components"))
call scripts."count_axis.gpi" "y" "log"
set yrange [place(-0.5):place(cell_end(last) - 0.5)]
low = edge(0)
high = edge(count_of_widths)
call scripts."log_axis.gpi" "x"
set xrange [least(edge(0), mark("sigma")):most(edge(count_of_widths), mark("sigma"))]

# The colours change fastest near the best error.
eval viridis(0.5, 0.78, 0.92)
set palette negative
set xlabel mark("per_column") == 1 ? "common factor of the widths" : "kernel width σ"
set ylabel "components kept {/:Italic d}"
set cblabel "leave-one-out RMSE".(targets > 1 ? " of ".target_name(1) : "") noenhanced offset 1.5
set title rows < mark("n") ? sprintf("scanned on %.0f of the rows", rows) : ""
eval key_below(1)
set rmargin at screen 0.78
unset grid

do for [format in formats] {
    eval page(format, 5, 4.2)
    plot $cells using (width(int($1))):(place($2)):(edge(int($1) - 1)):(edge(int($1))): \
             (place($2 - 0.5)):(place(cell_end($2) - 0.5)):(positive(cell(3))) with boxxyerror \
             linecolor palette linewidth 0.5 fillstyle solid 1 notitle, \
         csv("widths") skip 1 using ($2 == rows && (targets < 2 || $8 == 1) ? $1 : NaN): \
             (place($4)) with linespoints pointtype 7 pointsize 0.4 linecolor rgb "black" title "best {/:Italic d}", \
         "+" every ::0::0 using (mark("sigma")):(place(variant_mark(2, "components"))) with points \
             pointtype 6 pointsize 1.5 linewidth 2 linecolor rgb "#D02010" title "chosen"
}
