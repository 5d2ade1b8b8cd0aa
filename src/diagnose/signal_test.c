#include "diagnose/signal_test.h"

#include "base/random.h"
#include "base/statistics.h"
#include "regression/dimension.h"

#include <math.h>
#include <string.h>

enum {
    ORDERS = 200, /* The target's own, and 199 permutations. */
    OCTAVES = 6,  /* To each side of the median distance. */
    SCREEN_ROWS = 300,
    EXACT_ROWS = 2000,
    MOST_ROWS = 100000, /* For one column of y; fewer for more. */
    RANK = 600,         /* Past EXACT_ROWS. */
    TARGETS_AT_ONCE = 16
};

/* Some targets, on some rows. */
typedef struct {
    kpca_spectrum_request request; /* Its B has ORDERS blocks of columns for each target. */
    size_t widths, width;          /* Of kernels, and of a target in columns. */
    size_t count, targets[TARGETS_AT_ONCE];
    double totals[TARGETS_AT_ONCE]; /* RSS(0), the same for every order. */
    kpca_matrix least;              /* (ORDERS for each target) x widths */
} permutation_test;

/* Rows change places only within a group; a sample with no groups is one group. */
static kpca_matrix make_orders(kpca_arena *arena, permutation_test *test, kpca_sample sample,
                               uint64_t seed)
{
    const size_t n = sample.x.rows;
    const size_t *groups = sample.groups ? sample.groups : kpca_arena_indices(arena, n);
    const kpca_grouping grouping = kpca_group_rows(arena, groups, n);
    const kpca_matrix orders = kpca_arena_matrix(arena, n, test->count * ORDERS * test->width);
    size_t *shuffled = kpca_arena_indices(arena, n);
    size_t *sources = kpca_arena_indices(arena, n);
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_PERMUTATIONS, n);
    for (size_t k = 0; !arena->failed && k < ORDERS; k++) {
        memcpy(shuffled, grouping.rows, n * sizeof *shuffled);
        for (size_t g = 0; k > 0 && g < grouping.count; g++) {
            kpca_random_shuffle_indices(&random, shuffled + grouping.starts[g],
                                        kpca_group_size(&grouping, g));
        }
        for (size_t i = 0; i < n; i++) {
            sources[grouping.rows[i]] = shuffled[i];
        }
        for (size_t t = 0; t < test->count; t++) {
            const kpca_view y =
                kpca_view_cols(sample.y, test->targets[t] * test->width, test->width);
            kpca_view_gather_to(y, sources, n,
                                kpca_column(&orders, (t * ORDERS + k) * test->width));
        }
    }
    return orders;
}

static double least_statistic(const kpca_spectrum *spectrum, kpca_view z, double rss)
{
    const size_t last = kpca_min(kpca_search_cap(spectrum), spectrum->dimension - 1);
    double least = INFINITY;
    for (size_t d = 1; d <= last; d++) {
        const double freedom = (double)(spectrum->dimension - d);
        for (size_t c = 0; c < z.cols; c++) {
            rss -= kpca_view_at(z, d - 1, c) * kpca_view_at(z, d - 1, c);
        }
        least = fmin(least, fmax(rss, 0) / (freedom * freedom));
    }
    return least;
}

static kpca_status test_width(void *shared, const kpca_task *task)
{
    const permutation_test *test = shared;
    kpca_spectrum_request request = test->request;
    if (test->widths > 1) {
        request.kernel.sigma = ldexp(request.kernel.sigma, (int)task->index - OCTAVES);
    }
    kpca_spectrum spectra[KPCA_VARIANTS];
    const kpca_status status = kpca_spectra_build(spectra, &request, task->runtime, task->err);
    const kpca_spectrum *centered = &spectra[KPCA_CENTERED];
    for (size_t k = 0; status == KPCA_OK && k < test->least.rows; k++) {
        const kpca_view z =
            kpca_view_cols(kpca_view_of(&centered->projections), k * test->width, test->width);
        kpca_column(&test->least, task->index)[k] =
            least_statistic(centered, z, test->totals[k / ORDERS]);
    }
    kpca_spectra_free(spectra);
    return status;
}

/* The share of the orders that do as well as the target's own, rounding aside. */
static double p_value_of(const permutation_test *test, size_t t)
{
    const double rounding = 1e-13 * test->totals[t] / pow((double)test->request.x.rows, 2);
    double observed = INFINITY;
    size_t as_good = 0;
    for (size_t k = 0; k < ORDERS; k++) {
        double least = INFINITY;
        for (size_t w = 0; w < test->widths; w++) {
            least = fmin(least, kpca_column(&test->least, w)[t * ORDERS + k]);
        }
        observed = k == 0 ? least : observed;
        as_good += least <= observed * (1 + 1e-9) + rounding;
    }
    return (double)as_good / ORDERS;
}

/* One of the ways to shuffle, on its own sample. */
typedef struct {
    const kpca_signal_request *request;
    kpca_sample sample;
    kpca_row_list rows;
    double ways; /* How many ways there are; they share the 5% level equally. */
    kpca_signal_verdict *verdicts;
} shuffling;

static kpca_status test_targets(const shuffling *way, permutation_test *test, kpca_geometry rows,
                                double level, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_signal_request *request = way->request;
    const size_t n = rows.sample.x.rows;
    const bool exact = n <= EXACT_ROWS;
    kpca_arena arena = {0};
    const kpca_matrix orders = make_orders(&arena, test, rows.sample, request->seed);
    test->least = kpca_arena_matrix(&arena, test->count * ORDERS, test->widths);
    test->request =
        (kpca_spectrum_request){.kernel = rows.kernel,
                                .x = rows.sample.x,
                                .targets = kpca_view_of(&orders),
                                .wanted = {[KPCA_CENTERED] = true},
                                .options = {exact ? KPCA_SOLVER_AUTO : KPCA_SOLVER_LOW_RANK,
                                            exact ? 0 : RANK, request->memory, request->seed}};
    for (size_t c = 0; c < test->count * test->width; c++) {
        const size_t column = test->targets[c / test->width] * test->width + c % test->width;
        const double sd = kpca_sd(kpca_view_column(rows.sample.y, column), n);
        test->totals[c / test->width] += (double)n * sd * sd;
    }
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        status = kpca_parallel_at_most(runtime, kpca_solves_at_once(&test->request.options, n),
                                       test->widths, test_width, test, err);
    }
    for (size_t t = 0; status == KPCA_OK && t < test->count; t++) {
        const double p_value = p_value_of(test, t);
        way->verdicts[test->targets[t]] =
            (kpca_signal_verdict){p_value <= level, fmin(1, way->ways * p_value)};
    }
    kpca_arena_free(&arena);
    return status;
}

/* Tests each target that has no signal yet, on at most `most` rows. */
static kpca_status test_rows(const shuffling *way, size_t most, double level,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_signal_request *request = way->request;
    const kpca_targets targets = request->targets;
    kpca_status status = KPCA_OK;
    for (size_t t = 0; status == KPCA_OK && t < targets.count;) {
        permutation_test test = {.widths = request->scan ? 2 * OCTAVES + 1 : 1,
                                 .width = kpca_target_width(targets)};
        for (; t < targets.count && test.count < TARGETS_AT_ONCE; t++) {
            test.targets[test.count] = t;
            test.count += !way->verdicts[t].found;
        }
        if (test.count == 0) {
            break;
        }
        const size_t affordable = kpca_max(SCREEN_ROWS, MOST_ROWS / (test.count * test.width));
        kpca_arena arena = {0};
        kpca_geometry rows = {request->geometry.kernel,
                              kpca_sample_draw(&arena, way->sample, way->rows,
                                               kpca_min(most, affordable), request->seed)};
        status = kpca_arena_status(&arena, err);
        if (status == KPCA_OK && request->scan) {
            status = kpca_tabulate_distances(&rows, &arena, runtime, err);
        }
        if (status == KPCA_OK) {
            status = test_targets(way, &test, rows, level, runtime, err);
        }
        kpca_arena_free(&arena);
    }
    return status;
}

/* A few rows settle most tables at little cost. That screen takes 0.5% of the 5%; weak signals get
 * the rest, on all the rows. */
static kpca_status test_in_stages(const shuffling *way, const kpca_runtime *runtime,
                                  kpca_error *err)
{
    const double screen_level = 0.005;
    double level = 0.05 / way->ways;
    kpca_status status = KPCA_OK;
    if (way->rows.count > 2 * (size_t)SCREEN_ROWS) {
        status = test_rows(way, SCREEN_ROWS, screen_level, runtime, err);
        level -= screen_level;
    }
    return status == KPCA_OK && way->rows.count > 2
               ? test_rows(way, MOST_ROWS, level + 1e-9, runtime, err)
               : status;
}

/* Splits y into each group's mean, a row for each group, and each row's difference from that. */
static void split_targets(kpca_view y, const kpca_grouping *grouping, kpca_matrix *means,
                          kpca_matrix *differences)
{
    for (size_t c = 0; c < y.cols; c++) {
        const double *column = kpca_view_column(y, c);
        for (size_t g = 0; g < grouping->count; g++) {
            const size_t *rows = grouping->rows + grouping->starts[g];
            const size_t size = kpca_group_size(grouping, g);
            double offset = 0; /* From the first row, so that equal values leave exactly 0. */
            for (size_t k = 0; k < size; k++) {
                offset += (column[rows[k]] - column[rows[0]]) / (double)size;
            }
            kpca_column(means, c)[g] = column[rows[0]] + offset;
            for (size_t k = 0; k < size; k++) {
                kpca_column(differences, c)[rows[k]] = column[rows[k]] - column[rows[0]] - offset;
            }
        }
    }
}

/* Between the groups, each is its first row with its mean target. */
static kpca_status test_groups(shuffling between, kpca_arena *arena, const kpca_runtime *runtime,
                               kpca_error *err)
{
    const kpca_sample sample = between.sample;
    const kpca_grouping grouping = kpca_group_rows(arena, sample.groups, sample.x.rows);
    size_t *first_rows = kpca_arena_indices(arena, grouping.count);
    kpca_matrix means = kpca_arena_matrix(arena, grouping.count, sample.y.cols);
    kpca_matrix differences = kpca_arena_matrix(arena, sample.y.rows, sample.y.cols);
    if (arena->failed) {
        return kpca_out_of_memory(err);
    }
    split_targets(sample.y, &grouping, &means, &differences);
    for (size_t g = 0; g < grouping.count; g++) {
        first_rows[g] = grouping.rows[grouping.starts[g]];
    }
    const bool varies_within =
        between.request->within_groups &&
        kpca_rms(differences.data, differences.rows * differences.cols, 0) > 0;
    between.ways = varies_within ? 2 : 1;
    shuffling within = between;
    within.sample.y = kpca_view_of(&differences);
    within.rows = kpca_all_rows(sample);
    between.sample = kpca_sample_gather(arena, sample, first_rows, grouping.count);
    between.sample.y = kpca_view_of(&means);
    between.sample.groups = NULL;
    between.rows = kpca_all_rows(between.sample);

    kpca_status status = kpca_arena_status(arena, err);
    if (status == KPCA_OK && varies_within) {
        status = test_in_stages(&within, runtime, err);
    }
    return status == KPCA_OK ? test_in_stages(&between, runtime, err) : status;
}

kpca_status kpca_test_signal(kpca_signal_verdict *verdicts, const kpca_signal_request *request,
                             const kpca_runtime *runtime, kpca_error *err)
{
    for (size_t t = 0; t < request->targets.count; t++) {
        verdicts[t] = (kpca_signal_verdict){.found = false, .p_value = 1};
    }
    const shuffling way = {request, request->geometry.sample, request->observations, 1, verdicts};
    if (!way.sample.groups) {
        return test_in_stages(&way, runtime, err);
    }
    kpca_arena arena = {0};
    const kpca_status status = test_groups(way, &arena, runtime, err);
    kpca_arena_free(&arena);
    return status;
}
