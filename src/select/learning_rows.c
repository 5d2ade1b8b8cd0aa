#include "select/learning_rows.h"

#include "base/statistics.h"

#include <math.h>

enum {
    SLICES = 6
};

/* Repeated scans of one specimen share its target exactly. The likelihood would gain without end
 * from a kernel too wide to tell them apart, and lose the signal to that. */
static kpca_row_list drop_repeated_scans(kpca_arena *arena, const kpca_learning_rows *rows)
{
    const kpca_sample sample = rows->sample;
    const kpca_grouping groups = kpca_group_rows(arena, sample.groups, sample.x.rows);
    bool *repeated = kpca_arena_alloc(arena, sample.x.rows, sizeof *repeated);
    size_t *kept = kpca_arena_indices(arena, rows->observations.count);
    if (arena->failed) {
        return (kpca_row_list){0};
    }
    for (size_t g = 0; g < groups.count; g++) {
        const size_t *members = groups.rows + groups.starts[g];
        const size_t size = kpca_group_size(&groups, g);
        size_t equal = 1;
        while (equal < size && kpca_compare_rows(sample.y, members[0], members[equal]) == 0) {
            equal++;
        }
        for (size_t k = 1; equal == size && k < size; k++) {
            repeated[members[k]] = true;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < rows->observations.count; i++) {
        kept[count] = kpca_listed_row(rows->observations, i);
        count += !repeated[kept[count]];
    }
    return (kpca_row_list){kept, count};
}

kpca_sample kpca_draw_learning_rows(kpca_arena *arena, const kpca_learning_rows *rows, size_t most,
                                    double *means)
{
    const kpca_row_list from =
        rows->sample.groups ? drop_repeated_scans(arena, rows) : rows->observations;
    kpca_sample sample = kpca_sample_draw(arena, rows->sample, from, most, rows->seed);
    kpca_matrix y = kpca_arena_copy(arena, sample.y);
    if (arena->failed) {
        return (kpca_sample){0};
    }
    kpca_matrix_center_columns(&y, means);
    sample.y = kpca_view_of(&y);
    if (sample.groups && kpca_group_rows(arena, sample.groups, y.rows).largest < 2) {
        sample.groups = NULL;
    }
    return sample;
}

/* Von Neumann's ratio, averaged over the columns of y: the variance of the steps from row to row
 * over twice the variance. It is 1 +- 1 / sqrt(n) for rows in a random order. */
static double step_ratio(kpca_view y, const size_t *order)
{
    double ratio = 0;
    for (size_t c = 0; c < y.cols; c++) {
        const double *column = kpca_view_column(y, c);
        const double sd = kpca_sd(column, y.rows);
        double squares = 0;
        for (size_t i = 1; i < y.rows; i++) {
            const double step = (column[order[i]] - column[order[i - 1]]) / sd;
            squares += step * step;
        }
        ratio += sd > 0 ? squares / (2 * (double)y.rows) : 1;
    }
    return ratio / (double)y.cols;
}

size_t kpca_find_leading_input(kpca_arena *arena, kpca_sample sample)
{
    const size_t n = sample.x.rows;
    size_t *order = kpca_arena_range(arena, n);
    size_t leading = SIZE_MAX;
    double least = 1 - 4 / sqrt((double)n);
    for (size_t c = 0; order && c < sample.x.cols; c++) {
        const double *column = kpca_view_column(sample.x, c);
        /* Among ties the order is that of the other columns, which would get this one
         * the credit. */
        if (kpca_count_values(column, n, 8) == 8) {
            kpca_sort_by_key(order, n, column);
            const double ratio = step_ratio(sample.y, order);
            leading = ratio < least ? c : leading;
            least = fmin(least, ratio);
        }
    }
    return leading;
}

/* The correlation ratio of y over slices of the rows in `order`, less its mean and two sds under
 * chance. Rows that tie in x stay in one slice. */
static double sliced_effect(const double *x, const double *y, const size_t *order, size_t n)
{
    const size_t least_rows = kpca_blocks(n, SLICES);
    const double mean = kpca_mean(y, n);
    const double sd = kpca_sd(y, n);
    double squares = 0;
    double freedom = -1;
    for (size_t first = 0, end = 0; sd > 0 && first < n; first = end) {
        double sum = 0;
        do {
            sum += (y[order[end++]] - mean) / sd;
        } while (end < n && (x[order[end]] == x[order[end - 1]] ||
                             (end - first < least_rows && x[order[end]] < x[order[n - 1]])));
        squares += sum * sum / (double)(end - first);
        freedom++;
    }
    return freedom > 0 ? fmax(0, squares - freedom - 2 * sqrt(2 * freedom)) / (double)n : 0;
}

double *kpca_lone_effects(kpca_arena *arena, kpca_sample sample)
{
    const size_t n = sample.x.rows;
    size_t *order = kpca_arena_range(arena, n);
    double *effects = kpca_arena_doubles(arena, sample.x.cols);
    for (size_t c = 0; !arena->failed && c < sample.x.cols; c++) {
        const double *column = kpca_view_column(sample.x, c);
        kpca_sort_by_key(order, n, column);
        for (size_t t = 0; t < sample.y.cols; t++) {
            effects[c] += sliced_effect(column, kpca_view_column(sample.y, t), order, n) /
                          (double)sample.y.cols;
        }
    }
    return effects;
}
