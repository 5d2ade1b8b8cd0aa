#include "diagnose/twins.h"

#include "base/statistics.h"
#include "diagnose/neighbours.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_SETS = 3,
    TABLE_PER_SET = 8,       /* A set holds at most an eighth of the rows. */
    COMBINATIONS_PER_ROW = 4 /* A design covers at least a quarter of its combinations. */
};

/* Of all pairs of rows, fewer than this share have equal values of a continuous target. */
static const double equal_pairs_share = 0.12;

/* The mean squared difference of twins in a standardized input is below this. Unrelated rows
 * give 2. */
static const double close_inputs = 1.3;

/* The squared differences of twins' targets are below this share of those of mere neighbours. */
static const double close_targets = 0.75;

/* Rows within this multiple of the upper quartile of the sets' radii are joined too. */
static const double radius_allowance = 1.3;

typedef struct {
    kpca_sample sample;
    size_t *copies; /* For each row, the first row with equal inputs. */
    size_t *distinct, distinct_count;
    size_t most;    /* Rows in a group. */
    kpca_gap *gaps; /* Of the distinct rows. */
    size_t *groups, *sizes;
    double *values; /* Scratch, one for each row. */
} twin_search;

static void find_copies(twin_search *search)
{
    const kpca_view x = search->sample.x;
    for (size_t i = 0; i < x.rows; i++) {
        const bool repeats = i > 0 && kpca_compare_rows(x, i - 1, i) == 0;
        search->copies[i] = repeats ? search->copies[i - 1] : i;
        if (!repeats) {
            search->distinct[search->distinct_count++] = i;
        }
    }
}

/* In a designed experiment the rows cover the combinations of a few levels. New rows then repeat
 * old inputs too, so leaving a row out alone is the right test. */
static bool covers_a_design(kpca_view x, size_t distinct)
{
    const double most = COMBINATIONS_PER_ROW * (double)distinct;
    double combinations = 1;
    for (size_t c = 0; c < x.cols && combinations <= most; c++) {
        const size_t values = kpca_count_levels(x, c);
        combinations *= values > KPCA_FEW_VALUES ? INFINITY : (double)values;
    }
    return combinations <= most;
}

static double typical_dimension(const twin_search *search)
{
    size_t count = 0;
    for (size_t k = 0; k < search->distinct_count; k++) {
        search->values[count] = search->gaps[search->distinct[k]].dimension;
        count += isnan(search->values[count]) ? 0 : 1;
    }
    const double found = count > 0 ? kpca_select_median(search->values, count) : 1;
    return fmin(fmax(found, 1), (double)search->sample.x.cols);
}

/* Whether two random rows seldom have the same first target, so that equal targets are a sign. */
static bool target_is_continuous(const twin_search *search)
{
    const kpca_view y = search->sample.y;
    kpca_view_copy_to(kpca_view_cols(y, 0, 1), search->values, y.rows);
    (void)kpca_sort(search->values, y.rows);
    double equal_pairs = 0;
    size_t run = 0;
    for (size_t i = 1; i < y.rows; i++) {
        run = search->values[i] == search->values[i - 1] ? run + 1 : 0;
        equal_pairs += (double)run;
    }
    return equal_pairs < equal_pairs_share * (double)y.rows * (double)(y.rows - 1) / 2;
}

typedef struct {
    double least_ratio;
    double least_share; /* Of the rows, that must have such a gap. */
    bool by_target; /* Whether a gap where the targets stop being equal counts, however narrow. */
    bool joins_near_rows; /* Whether link_within_radius follows. */
} gap_rule;

static bool is_gap(const kpca_gap *gap, gap_rule rule)
{
    return gap->ratio >= rule.least_ratio || (gap->by_target && rule.by_target);
}

/* Lists the radii of the rows that have a gap in `values`, and returns their count. */
static size_t list_radii(const twin_search *search, gap_rule rule)
{
    size_t count = 0;
    for (size_t k = 0; k < search->distinct_count; k++) {
        const kpca_gap *gap = &search->gaps[search->distinct[k]];
        search->values[count] = gap->radius;
        count += is_gap(gap, rule);
    }
    return count;
}

/* Joins the distinct rows that all have one another before their gaps. */
static void link_mutual_rows(const twin_search *search, gap_rule rule)
{
    size_t *votes = search->sizes;
    for (size_t k = 0; k < search->distinct_count; k++) {
        votes[search->distinct[k]] = 0;
    }
    for (size_t k = 0; k < search->distinct_count; k++) {
        const kpca_gap *gap = &search->gaps[search->distinct[k]];
        votes[gap->first] += is_gap(gap, rule) && gap->size == search->gaps[gap->first].size;
    }
    for (size_t k = 0; k < search->distinct_count; k++) {
        const size_t row = search->distinct[k];
        const kpca_gap *gap = &search->gaps[row];
        const bool linked = is_gap(gap, rule) && votes[gap->first] == gap->size &&
                            search->gaps[gap->first].first == gap->first;
        search->groups[row] = linked ? gap->first : row;
    }
}

static size_t first_of_group(const size_t *groups, size_t row)
{
    while (groups[row] != row) {
        row = groups[row];
    }
    return row;
}

/* Where most rows have twins, a neighbouring sample may hide a set's gap. So this also joins any
 * rows that are as near to each other as the twins that were found. */
static void link_within_radius(const twin_search *search, double radius)
{
    size_t *groups = search->groups;
    size_t *sizes = search->sizes;
    memset(sizes, 0, search->sample.x.rows * sizeof *sizes);
    for (size_t k = 0; k < search->distinct_count; k++) {
        sizes[groups[search->distinct[k]]]++;
    }
    for (size_t k = 0; k < search->distinct_count * KPCA_NEAREST; k++) {
        const size_t row = search->distinct[k % search->distinct_count];
        const size_t rank = k / search->distinct_count;
        const kpca_gap *gap = &search->gaps[row];
        const size_t a = first_of_group(groups, row);
        const size_t b = first_of_group(groups, gap->nearest[rank]);
        const bool near =
            gap->distances[rank] <= radius || (gap->by_target && rank + 1 < gap->size);
        if (near && a != b && sizes[a] + sizes[b] <= search->most) {
            groups[kpca_max(a, b)] = kpca_min(a, b);
            sizes[kpca_min(a, b)] = sizes[a] + sizes[b];
        }
    }
    for (size_t k = 0; k < search->distinct_count; k++) {
        groups[search->distinct[k]] = first_of_group(groups, search->distinct[k]);
    }
}

/* Rows that only share a category are near as well, but differ freely in the other inputs. */
static bool close_in_continuous_inputs(const twin_search *search)
{
    const kpca_view x = search->sample.x;
    double sum = 0;
    double cells = 0;
    for (size_t c = 0; c < x.cols; c++) {
        const double *column = kpca_view_column(x, c);
        const double sd = kpca_count_levels(x, c) > KPCA_FEW_VALUES ? kpca_sd(column, x.rows) : 0;
        for (size_t k = 0; sd > 0 && k < search->distinct_count; k++) {
            const size_t row = search->distinct[k];
            sum += pow((column[row] - column[search->groups[row]]) / sd, 2);
            cells += search->groups[row] != row;
        }
    }
    return cells > 0 && sum < close_inputs * cells;
}

/* Three times the share of rows that have the gap by chance, and six rows more for small tables. */
static double rows_needed(gap_rule rule, double dimension, double rows)
{
    const double by_chance = pow(rule.least_ratio, -dimension);
    return fmin(0.8, fmax(rule.least_share, 3 * by_chance) + 6 / rows) * rows;
}

/* Among independent rows in D dimensions, a gap of ratio r follows the nearest row with the chance
 * r^-D. A modest gap, with a chance near 1 in 9, counts if about half of the rows have one. A wide
 * gap, with a chance of at most 1 in 200, counts if a few have. */
static void link_near_rows(const twin_search *search)
{
    const double rows = (double)search->distinct_count;
    const double dimension = typical_dimension(search);
    const gap_rule rules[] = {
        {.least_ratio = fmin(3, fmax(1.2, pow(9, 1 / dimension))),
         .least_share = 0.45,
         .by_target = true,
         .joins_near_rows = true},
        {.least_ratio = fmax(3, pow(200, 1 / dimension)), .least_share = 0.03}};
    for (size_t k = 0; k < sizeof rules / sizeof *rules; k++) {
        const size_t with_gap = list_radii(search, rules[k]);
        if ((double)with_gap < rows_needed(rules[k], dimension, rows)) {
            continue;
        }
        link_mutual_rows(search, rules[k]);
        if (rules[k].joins_near_rows) {
            const double quartile = kpca_select(search->values, with_gap, 3 * with_gap / 4);
            link_within_radius(search, radius_allowance * quartile);
        }
        if (close_in_continuous_inputs(search)) {
            return;
        }
    }
    for (size_t k = 0; k < search->distinct_count; k++) {
        search->groups[search->distinct[k]] = search->distinct[k];
    }
}

/* Puts exact copies in their first row's group. A group that grows too large is dissolved: inputs
 * that so many rows share will come again in new rows. */
static kpca_twins gather_groups(const twin_search *search)
{
    const size_t n = search->sample.x.rows;
    kpca_twins twins = {.groups = search->groups};
    for (size_t i = 0; i < n; i++) {
        search->sizes[i] = 0;
    }
    for (size_t i = 0; i < n; i++) {
        twins.groups[i] = twins.groups[search->copies[i]];
        search->sizes[twins.groups[i]]++;
    }
    for (size_t i = 0; i < n; i++) {
        const size_t size = search->sizes[twins.groups[i]];
        const bool is_twin = size > 1 && size <= search->most;
        twins.groups[i] = is_twin ? twins.groups[i] : i;
        twins.rows += is_twin;
        twins.sets += is_twin && twins.groups[i] == i;
    }
    return twins;
}

/* Whether twins are clearly more alike in some target than a row and its next neighbour are. */
static bool targets_agree(const twin_search *search, const size_t *groups)
{
    const kpca_view y = search->sample.y;
    bool agree = false;
    for (size_t c = 0; !agree && c < y.cols; c++) {
        const double *column = kpca_view_column(y, c);
        double within = 0;
        double beside = 0;
        for (size_t i = 0; i < y.rows; i++) {
            const kpca_gap *gap = &search->gaps[search->copies[i]];
            const size_t other =
                groups[gap->nearest[0]] == groups[i] ? gap->outsider : gap->nearest[0];
            if (groups[i] != i) {
                within += pow(column[i] - column[groups[i]], 2);
                beside += pow(column[i] - column[other], 2);
            }
        }
        agree = within < close_targets * beside;
    }
    return agree;
}

kpca_status kpca_find_twins(kpca_twins *twins, kpca_arena *arena, kpca_sample sample,
                            kpca_view squares, const kpca_runtime *runtime, kpca_error *err)
{
    const size_t n = sample.x.rows;
    *twins = (kpca_twins){0};
    kpca_arena scratch = {0};
    twin_search search = {.sample = sample,
                          .most = kpca_min(kpca_max(n / TABLE_PER_SET, 3), KPCA_MOST_TWINS),
                          .copies = kpca_arena_indices(&scratch, n),
                          .distinct = kpca_arena_indices(&scratch, n),
                          .gaps = kpca_arena_alloc(&scratch, n, sizeof(kpca_gap)),
                          .groups = kpca_arena_indices(arena, n),
                          .sizes = kpca_arena_indices(&scratch, n),
                          .values = kpca_arena_doubles(&scratch, n)};
    kpca_status status = scratch.failed ? kpca_out_of_memory(err) : kpca_arena_status(arena, err);
    if (status == KPCA_OK) {
        find_copies(&search);
    }
    if (status == KPCA_OK && !covers_a_design(sample.x, search.distinct_count)) {
        const kpca_gap_request request = {.x = sample.x,
                                          .squares = squares,
                                          .y = target_is_continuous(&search) ? sample.y
                                                                             : (kpca_view){0},
                                          .rows = search.distinct,
                                          .count = search.distinct_count,
                                          .most = search.most};
        status = kpca_find_gaps(search.gaps, request, runtime, err);
        if (status == KPCA_OK) {
            link_near_rows(&search);
            *twins = gather_groups(&search);
        }
    }
    if (twins->sets < FEWEST_SETS || !targets_agree(&search, twins->groups)) {
        *twins = (kpca_twins){0};
    }
    kpca_arena_free(&scratch);
    return status;
}
