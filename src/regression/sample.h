/* Rows to learn from or to test on, and ways to sort, pick and group them. */
#ifndef KPCA_REGRESSION_SAMPLE_H
#define KPCA_REGRESSION_SAMPLE_H

#include "base/arena.h"

/* Borrows everything. A sample with no rows is absent. */
typedef struct {
    kpca_view x;
    kpca_view y;          /* Coded as in targets.h; it may have no columns. */
    const double *signal; /* The one target without its noise, or NULL. */
    const size_t *groups; /* Rows with one value are left out together. NULL for no groups. */
    bool square;          /* x has a column for each row, which goes wherever its row goes. */
} kpca_sample;

/* What these functions make lives in the arena; check its status before using it. */

/* A copy of some rows. */
kpca_sample kpca_sample_gather(kpca_arena *arena, kpca_sample sample, const size_t *rows,
                               size_t count);

/* Some rows as new rows for a fit to the rows `training`, whose columns a square sample keeps. */
kpca_sample kpca_sample_as_new(kpca_arena *arena, kpca_sample sample, const size_t *rows,
                               size_t count, const size_t *training, size_t training_count);

/* Rows picked out of a sample, ascending. */
typedef struct {
    const size_t *rows; /* NULL for the first `count`. */
    size_t count;
} kpca_row_list;

static inline kpca_row_list kpca_all_rows(kpca_sample sample)
{
    return (kpca_row_list){NULL, sample.x.rows};
}

static inline size_t kpca_listed_row(kpca_row_list list, size_t i)
{
    return list.rows ? list.rows[i] : i;
}

/* The rows that hold no NaN and no infinity. */
kpca_row_list kpca_finite_rows(kpca_arena *arena, kpca_view values);

/* All of a list, or `most` of its rows at random. */
kpca_row_list kpca_draw_rows(kpca_arena *arena, kpca_row_list from, size_t most, uint64_t seed);

/* The same as a sample, which is `sample` itself if it has all the rows. */
kpca_sample kpca_sample_draw(kpca_arena *arena, kpca_sample sample, kpca_row_list from, size_t most,
                             uint64_t seed);

/* What each listed row is left out with: its group, or with NULL groups its own number. */
const size_t *kpca_units_of(kpca_arena *arena, const size_t *groups, kpca_row_list list);

/* The rows in the order of their inputs, and then of their targets. Samples, pivots and folds pick
 * rows by position, so work on sorted rows cannot depend on the order of the file. */
size_t *kpca_sort_rows(kpca_arena *arena, kpca_sample sample);

/* Rows listed group by group. Group g is rows[starts[g]] to rows[starts[g + 1] - 1]. */
typedef struct {
    size_t count, largest;
    size_t *rows, *starts;
} kpca_grouping;

/* Groups stand in the order of their first rows. With NULL groups each row is its own. */
kpca_grouping kpca_group_rows(kpca_arena *arena, const size_t *groups, size_t n);

static inline size_t kpca_group_size(const kpca_grouping *grouping, size_t g)
{
    return grouping->starts[g + 1] - grouping->starts[g];
}

/* Whole groups at random, with about `most` rows in all. */
kpca_grouping kpca_draw_groups(kpca_arena *arena, const kpca_grouping *from, size_t most,
                               uint64_t seed);

enum {
    KPCA_FEW_VALUES = 12 /* A column with no more is taken as levels, not as a measurement. */
};

/* How many different values a column has, counting no further than KPCA_FEW_VALUES + 1. */
size_t kpca_count_levels(kpca_view v, size_t column);

typedef struct {
    size_t distinct_inputs;     /* Different x. */
    size_t distinct_rows;       /* Different (x, y). */
    kpca_row_list observations; /* The rows less the copies, unless rows coincide by chance. */
} kpca_repeats;

/* Copies of one observation would pass for signal, and mislead the likelihood. */
kpca_repeats kpca_find_repeats(kpca_arena *arena, kpca_sample sample);

#endif
