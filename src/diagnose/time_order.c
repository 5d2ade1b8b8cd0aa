/* Signs that the rows follow one another in time. Each row's neighbours then give it away, and
 * leaving out single rows says nothing about the future. */
#include "diagnose/assessment.h"

#include "base/statistics.h"

#include <math.h>

enum {
    FEWEST_ROWS = 20
};

typedef struct {
    double rises, falls; /* As shares of the steps from one row to the next. */
    double roughness;    /* Mean squared step over the variance: 2 for independent rows. */
} steps;

/* Of n values in the caller's order. */
static steps measure_steps(const double *values, size_t n)
{
    steps found = {0};
    for (size_t i = 1; i < n; i++) {
        const double step = values[i] - values[i - 1];
        found.rises += (step > 0) / (double)(n - 1);
        found.falls += (step < 0) / (double)(n - 1);
        found.roughness += step * step / (double)(n - 1);
    }
    found.roughness /= pow(kpca_sd(values, n), 2);
    return found;
}

typedef struct {
    size_t rows;
    size_t *sorted_at; /* Where each of the caller's rows stands among the sorted ones. */
    double *scratch;
} file_order;

/* Missing values are passed over. Too few values give no steps at all. */
static steps steps_of_column(const file_order *file, const double *column)
{
    size_t present = 0;
    for (size_t i = 0; i < file->rows; i++) {
        file->scratch[present] = column[file->sorted_at[i]];
        present += isnan(file->scratch[present]) ? 0 : 1;
    }
    return present < FEWEST_ROWS ? (steps){0} : measure_steps(file->scratch, present);
}

/* Small steps, both up and down. A column that the table is sorted by only rises, and a factor of a
 * designed experiment mostly repeats its value. */
static bool drifts(steps column)
{
    return column.roughness < 0.5 && fmin(column.rises, column.falls) > 0.1 &&
           column.rises + column.falls > 0.7;
}

/* Sorting by a target or by class makes every input that matters look as if it drifted. A sorted
 * target steps against its direction at most once. */
static bool sorted_by_target(const file_order *file, kpca_view y)
{
    bool sorted = false;
    for (size_t c = 0; !sorted && c < y.cols; c++) {
        const steps target = steps_of_column(file, kpca_view_column(y, c));
        sorted = fmin(target.rises, target.falls) * (double)(y.rows - 1) < 1.5;
    }
    return sorted;
}

kpca_time_order kpca_find_time_order(kpca_arena *arena, const kpca_problem *problem,
                                     const size_t *order)
{
    const kpca_view x = problem->sample.x;
    const kpca_columns *columns = problem->columns;
    double *positions = kpca_arena_doubles(arena, x.rows);
    const file_order file = {x.rows, kpca_arena_indices(arena, x.rows),
                             kpca_arena_doubles(arena, x.rows)};
    for (size_t k = 0; !arena->failed && k < x.rows; k++) {
        positions[k] = (double)order[k];
        file.sorted_at[order[k]] = k;
    }
    if (problem->options.ordered) {
        return (kpca_time_order){positions, NULL};
    }
    if (arena->failed || problem->sample.square || x.rows < FEWEST_ROWS) {
        return (kpca_time_order){0};
    }
    const kpca_input_span *end = columns->inputs + columns->input_count;
    for (const kpca_input_span *input = columns->inputs; input < end; input++) {
        if (input->kind == KPCA_INPUT_DATE) {
            return (kpca_time_order){kpca_view_column(x, input->first), input};
        }
    }
    /* A table sorted by its groups drifts too, and those are already left out whole. */
    if (problem->sample.groups) {
        return (kpca_time_order){0};
    }
    for (const kpca_input_span *input = columns->inputs; input < end; input++) {
        if (input->kind == KPCA_INPUT_NUMBER &&
            drifts(steps_of_column(&file, kpca_view_column(x, input->first)))) {
            const bool sorted = sorted_by_target(&file, problem->sample.y);
            return (kpca_time_order){sorted ? NULL : positions, input};
        }
    }
    return (kpca_time_order){0};
}
