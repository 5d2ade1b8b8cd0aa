#include "regression/sample.h"

#include "base/random.h"
#include "base/statistics.h"

#include <stdlib.h>
#include <string.h>

static kpca_matrix gather_cells(kpca_arena *arena, kpca_view x, const size_t *rows, size_t count,
                                const size_t *columns, size_t column_count)
{
    const kpca_matrix cells = kpca_arena_matrix(arena, count, column_count);
    for (size_t j = 0; j < cells.cols; j++) {
        kpca_view_gather_to(kpca_view_cols(x, columns[j], 1), rows, count, kpca_column(&cells, j));
    }
    return cells;
}

kpca_sample kpca_sample_as_new(kpca_arena *arena, kpca_sample sample, const size_t *rows,
                               size_t count, const size_t *training, size_t training_count)
{
    const kpca_matrix x = sample.square
                              ? gather_cells(arena, sample.x, rows, count, training, training_count)
                              : kpca_arena_gather(arena, sample.x, rows, count);
    const kpca_matrix y = kpca_arena_gather(arena, sample.y, rows, count);
    return (kpca_sample){.x = kpca_view_of(&x), .y = kpca_view_of(&y)};
}

kpca_sample kpca_sample_gather(kpca_arena *arena, kpca_sample sample, const size_t *rows,
                               size_t count)
{
    kpca_sample copy = kpca_sample_as_new(arena, sample, rows, count, rows, count);
    copy.square = sample.square;
    if (sample.signal) {
        const kpca_view signal = kpca_view_of_vector(sample.signal, sample.x.rows);
        copy.signal = kpca_arena_gather(arena, signal, rows, count).data;
    }
    size_t *groups = sample.groups ? kpca_arena_indices(arena, count) : NULL;
    for (size_t i = 0; groups && i < count; i++) {
        groups[i] = sample.groups[rows[i]];
    }
    copy.groups = groups;
    return copy;
}

kpca_row_list kpca_finite_rows(kpca_arena *arena, kpca_view values)
{
    size_t *rows = kpca_arena_indices(arena, values.rows);
    size_t count = 0;
    for (size_t i = 0; rows && i < values.rows; i++) {
        if (kpca_view_is_finite(kpca_view_rows(values, i, 1))) {
            rows[count++] = i;
        }
    }
    return (kpca_row_list){rows, count};
}

kpca_row_list kpca_draw_rows(kpca_arena *arena, kpca_row_list from, size_t most, uint64_t seed)
{
    if (from.count <= most) {
        return from;
    }
    size_t *rows = kpca_arena_indices(arena, most);
    if (!rows) {
        return (kpca_row_list){0};
    }
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_SAMPLE, most);
    kpca_random_subset(&random, from.count, most, rows);
    for (size_t i = 0; i < most; i++) {
        rows[i] = kpca_listed_row(from, rows[i]);
    }
    return (kpca_row_list){rows, most};
}

kpca_sample kpca_sample_draw(kpca_arena *arena, kpca_sample sample, kpca_row_list from, size_t most,
                             uint64_t seed)
{
    const kpca_row_list drawn = kpca_draw_rows(arena, from, most, seed);
    return drawn.count == sample.x.rows
               ? sample
               : kpca_sample_gather(arena, sample, drawn.rows, drawn.count);
}

const size_t *kpca_units_of(kpca_arena *arena, const size_t *groups, kpca_row_list list)
{
    size_t *listed = kpca_arena_indices(arena, list.count);
    for (size_t i = 0; listed && i < list.count; i++) {
        listed[i] = groups ? groups[kpca_listed_row(list, i)] : kpca_listed_row(list, i);
    }
    return listed;
}

static int by_inputs_then_targets(const void *left, const void *right, void *state)
{
    const kpca_sample *sample = state;
    const size_t i = *(const size_t *)left;
    const size_t j = *(const size_t *)right;
    int order = kpca_compare_rows(sample->x, i, j);
    if (order == 0) {
        order = kpca_compare_rows(sample->y, i, j);
    }
    return order != 0 ? order : (i > j) - (i < j);
}

size_t *kpca_sort_rows(kpca_arena *arena, kpca_sample sample)
{
    const size_t n = sample.x.rows;
    size_t *order = kpca_arena_range(arena, n);
    bool sorted = true;
    for (size_t j = 1; order && sorted && j < n; j++) {
        sorted = by_inputs_then_targets(&order[j - 1], &order[j], &sample) < 0;
    }
    if (!sorted) {
        qsort_r(order, n, sizeof *order, by_inputs_then_targets, &sample);
    }
    return order;
}

static int by_group_then_row(const void *left, const void *right, void *state)
{
    const size_t *groups = *(const size_t **)state;
    const size_t i = *(const size_t *)left;
    const size_t j = *(const size_t *)right;
    if (groups[i] != groups[j]) {
        return groups[i] < groups[j] ? -1 : 1;
    }
    return (i > j) - (i < j);
}

kpca_grouping kpca_group_rows(kpca_arena *arena, const size_t *groups, size_t n)
{
    kpca_grouping grouping = {.count = n,
                              .largest = 1,
                              .rows = kpca_arena_range(arena, n),
                              .starts = kpca_arena_range(arena, n + 1)};
    size_t *first_rows = groups ? kpca_arena_indices(arena, n) : NULL;
    if (arena->failed || !first_rows) {
        return arena->failed ? (kpca_grouping){0} : grouping;
    }
    /* Name each group by its first row, so that the order does not depend on its label. */
    size_t *rows = grouping.rows;
    qsort_r(rows, n, sizeof *rows, by_group_then_row, &groups);
    for (size_t k = 0; k < n; k++) {
        const bool continues = k > 0 && groups[rows[k]] == groups[rows[k - 1]];
        first_rows[rows[k]] = continues ? first_rows[rows[k - 1]] : rows[k];
    }
    qsort_r(rows, n, sizeof *rows, by_group_then_row, &first_rows);

    grouping.count = 0;
    for (size_t k = 0; k < n; k++) {
        if (first_rows[rows[k]] == rows[k]) {
            grouping.starts[grouping.count++] = k;
        }
    }
    grouping.starts[grouping.count] = n;
    for (size_t g = 0; g < grouping.count; g++) {
        grouping.largest = kpca_max(grouping.largest, kpca_group_size(&grouping, g));
    }
    return grouping;
}

kpca_grouping kpca_draw_groups(kpca_arena *arena, const kpca_grouping *from, size_t most,
                               uint64_t seed)
{
    const size_t n = from->count > 0 ? from->starts[from->count] : 0;
    if (n <= most) {
        return *from;
    }
    const size_t wanted = kpca_max(1, (size_t)((uint64_t)from->count * most / n));
    const kpca_row_list chosen =
        kpca_draw_rows(arena, (kpca_row_list){NULL, from->count}, wanted, seed);
    kpca_grouping drawn = {.rows = kpca_arena_indices(arena, n),
                           .starts = kpca_arena_indices(arena, wanted + 1)};
    for (; !arena->failed && drawn.count < chosen.count; drawn.count++) {
        const size_t g = kpca_listed_row(chosen, drawn.count);
        const size_t size = kpca_group_size(from, g);
        memcpy(drawn.rows + drawn.starts[drawn.count], from->rows + from->starts[g],
               size * sizeof *drawn.rows);
        drawn.starts[drawn.count + 1] = drawn.starts[drawn.count] + size;
        drawn.largest = kpca_max(drawn.largest, size);
    }
    return drawn;
}

size_t kpca_count_levels(kpca_view v, size_t column)
{
    return kpca_count_values(kpca_view_column(v, column), v.rows, KPCA_FEW_VALUES + 1);
}

static bool columns_take_few_values(kpca_view v)
{
    size_t c = 0;
    while (c < v.cols && kpca_count_levels(v, c) <= KPCA_FEW_VALUES) {
        c++;
    }
    return c == v.cols;
}

kpca_repeats kpca_find_repeats(kpca_arena *arena, kpca_sample sample)
{
    const size_t n = sample.x.rows;
    size_t *order = kpca_sort_rows(arena, sample);
    bool *first = kpca_arena_alloc(arena, n, sizeof *first);
    kpca_repeats repeats = {0};
    if (arena->failed) {
        return repeats;
    }
    for (size_t k = 0; k < n; k++) {
        const bool new_input = k == 0 || kpca_compare_rows(sample.x, order[k - 1], order[k]) != 0;
        repeats.distinct_inputs += new_input;
        first[order[k]] = new_input || kpca_compare_rows(sample.y, order[k - 1], order[k]) != 0;
    }
    for (size_t j = 0; j < n; j++) {
        if (first[j]) {
            order[repeats.distinct_rows++] = j;
        }
    }
    /* In a contingency table rows are equal by chance, and all must count. Its target takes few
     * values, and either equal inputs often have different targets, or the inputs take few values
     * too and each row comes ten times. */
    const bool disagree = 4 * repeats.distinct_rows >= 5 * repeats.distinct_inputs;
    const bool tenfold = 10 * repeats.distinct_rows <= n && columns_take_few_values(sample.x);
    const bool by_chance = (disagree || tenfold) && columns_take_few_values(sample.y);
    repeats.observations =
        by_chance ? kpca_all_rows(sample) : (kpca_row_list){order, repeats.distinct_rows};
    return repeats;
}
