/* New rows with a value far outside the training range, or with a level that training never saw. */
#include "base/statistics.h"
#include "model/input_map.h"

#include <math.h>
#include <string.h>

enum {
    MOST_VERSIONS = 8
};

typedef struct {
    size_t first, width;
} category;

static category category_at(const kpca_input_map *map, size_t k)
{
    return (category){(size_t)kpca_column(&map->categories, 0)[k],
                      (size_t)kpca_column(&map->categories, 1)[k]};
}

/* A level's mean is its share of the training rows. A missing level is not an unseen one. */
static bool is_unseen(const kpca_input_map *map, category input, kpca_view x, size_t i)
{
    const double *shares = kpca_column(&map->summary, KPCA_MEAN);
    bool any_known = false;
    for (size_t c = input.first; c < input.first + input.width; c++) {
        if (kpca_view_at(x, i, c) != 0 && shares[c] > 0) {
            return false;
        }
        any_known = any_known || shares[c] > 0;
    }
    return any_known;
}

/* The first category from k on whose level in row i is unseen, or their count. */
static size_t next_unseen(const kpca_input_map *map, size_t k, kpca_view x, size_t i)
{
    while (k < map->categories.rows && !is_unseen(map, category_at(map, k), x, i)) {
        k++;
    }
    return k;
}

/* n normal values reach about sqrt(2 ln n) sd from their mean. A column that reaches further has a
 * long tail on that side, and its next extreme will lie further still. Returns 1 or more. */
static double tail_allowance(const kpca_input_map *map, size_t training_rows, size_t c, double end)
{
    const double reach =
        (end - kpca_column(&map->summary, KPCA_MEAN)[c]) / kpca_column(&map->summary, KPCA_SD)[c];
    return fmin(5, fmax(1, reach * reach / (2 * log((double)training_rows + 2))));
}

size_t kpca_find_outside(const kpca_input_map *map, size_t training_rows, kpca_view x, size_t i)
{
    /* Far means beyond the training range by this share of its length. The share is larger for few
     * rows, whose range is too short, and for over four inputs, since any one may pass it. */
    const double margin = (0.3 + 8 / (double)kpca_max(training_rows, 1)) *
                          (1 + log((double)kpca_max(x.cols, 4) / 4) / 2.5);
    const size_t unseen = next_unseen(map, 0, x, i);
    if (unseen < map->categories.rows) {
        return category_at(map, unseen).first;
    }
    size_t farthest = SIZE_MAX;
    double most = margin;
    for (size_t c = 0; c < map->summary.rows; c++) {
        const double low = kpca_column(&map->summary, KPCA_LOWEST)[c];
        const double high = kpca_column(&map->summary, KPCA_HIGHEST)[c];
        const double value = kpca_view_at(x, i, c);
        const double excess = value > high ? value - high : low - value;
        if (high > low && excess > most * (high - low)) {
            const double allowance =
                tail_allowance(map, training_rows, c, value > high ? high : low);
            const double ranges = excess / (high - low) / allowance;
            farthest = ranges > most ? c : farthest;
            most = fmax(most, ranges);
        }
    }
    return farthest;
}

/* Lists the columns and the shares of the commonest levels, and returns how many. */
static size_t commonest_levels(const kpca_input_map *map, category input,
                               kpca_ranked levels[MOST_VERSIONS])
{
    const double *shares = kpca_column(&map->summary, KPCA_MEAN);
    size_t count = 0;
    for (size_t c = input.first; c < input.first + input.width; c++) {
        if (shares[c] > 0) {
            count = kpca_keep_largest(levels, count, MOST_VERSIONS, (kpca_ranked){c, shares[c]});
        }
    }
    return count;
}

static void set_level(kpca_matrix *x, size_t i, category input, size_t level_column)
{
    for (size_t c = input.first; c < input.first + input.width; c++) {
        kpca_column(x, c)[i] = c == level_column ? 1 : 0;
    }
}

/* The row's first unseen input takes each level in turn, and any others their commonest. Returns
 * the new count of further versions. */
static size_t add_versions(const kpca_input_map *map, kpca_view x, size_t i, kpca_matrix *versions,
                           const kpca_known_levels *known, size_t added)
{
    const size_t first_unseen = next_unseen(map, 0, x, i);
    kpca_ranked levels[MOST_VERSIONS] = {{0}};
    for (size_t k = first_unseen; k < map->categories.rows; k = next_unseen(map, k + 1, x, i)) {
        (void)commonest_levels(map, category_at(map, k), levels);
        set_level(versions, i, category_at(map, k), levels[0].index);
    }
    if (first_unseen == map->categories.rows) {
        return added;
    }
    const category input = category_at(map, first_unseen);
    const size_t count = commonest_levels(map, input, levels);
    double total = 0;
    for (size_t v = 0; v < count; v++) {
        total += levels[v].value;
    }
    for (size_t v = 1; v < count; v++, added++) {
        kpca_view_copy_to(kpca_view_rows(kpca_view_of(versions), i, 1),
                          versions->data + x.rows + added, versions->rows);
        set_level(versions, x.rows + added, input, levels[v].index);
        known->owners[added] = i;
        known->weights[added] = levels[v].value / total;
    }
    return added;
}

kpca_known_levels kpca_replace_unseen(kpca_arena *arena, const kpca_input_map *map, kpca_view x)
{
    kpca_known_levels known = {.x = x, .rows = x.rows};
    size_t affected = 0;
    for (size_t i = 0; i < x.rows; i++) {
        affected += next_unseen(map, 0, x, i) < map->categories.rows;
    }
    if (affected == 0) {
        return known;
    }
    const size_t room = affected * (MOST_VERSIONS - 1);
    kpca_matrix versions = kpca_arena_matrix(arena, x.rows + room, x.cols);
    known.owners = kpca_arena_indices(arena, room);
    known.weights = kpca_arena_doubles(arena, room);
    if (!arena->failed) {
        size_t added = 0;
        kpca_view_copy_to(x, versions.data, versions.rows);
        for (size_t i = 0; i < x.rows; i++) {
            added = add_versions(map, x, i, &versions, &known, added);
        }
        known.x = kpca_view_rows(kpca_view_of(&versions), 0, x.rows + added);
    }
    return known;
}

/* Of the row that owns the further versions from `first` to `end` - 1. */
static void average_row(const kpca_known_levels *known, size_t first, size_t end, double *values,
                        double *spreads)
{
    const size_t row = known->owners[first];
    const double *further = values + known->rows;
    double mean = values[row];
    for (size_t v = first; v < end; v++) {
        mean += known->weights[v] * (further[v] - values[row]);
    }
    for (size_t v = first; spreads && v < end; v++) {
        spreads[row] = fmax(spreads[row], fmax(fabs(further[v] - mean), fabs(values[row] - mean)));
    }
    values[row] = mean;
}

void kpca_average_versions(const kpca_known_levels *known, kpca_matrix *predictions,
                           kpca_matrix *spreads)
{
    const size_t further = known->x.rows - known->rows;
    for (size_t c = 0; further > 0 && c < predictions->cols; c++) {
        double *values = kpca_column(predictions, c);
        for (size_t first = 0, end = 0; first < further; first = end) {
            while (end < further && known->owners[end] == known->owners[first]) {
                end++;
            }
            average_row(known, first, end, values, spreads ? kpca_column(spreads, c) : NULL);
        }
        memmove(predictions->data + c * known->rows, values, known->rows * sizeof *values);
    }
    predictions->rows = known->rows;
}
