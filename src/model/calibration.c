#include "model/calibration.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "kernel/vector.h"
#include "model/input_map.h"

#include <cblas.h>
#include <math.h>

/* Wide tables keep fewer reference rows and rank fewer rows, to stay within these cells. */
enum {
    NEIGHBOURS = 3,
    REFERENCE_ROWS = 1024,
    REFERENCE_CELLS = 1000000,
    LEAST_REFERENCE_ROWS = 64,
    RANKED_ROWS = 8192,
    RANKED_CELLS = 2000000,
    LEAST_RANKED_ROWS = 500,
    TASK_ROWS = 128
};

static const double high_quantile = 0.97;
static const double edge_quantile = 0.95;

/* The least span from a usual to a high value, in sd. It serves where the training rows tie. */
static const double least_distance_span = 0.01;
static const double least_extreme_span = 0.5;

typedef struct {
    const kpca_calibration *calibration;
    kpca_positions *positions;
    kpca_view weighted_reference, weighted_x;
    const size_t *units; /* Of training rows, whose own unit holds no neighbours. */
    kpca_matrix scratch;
} position_search;

typedef struct {
    double distance;
    size_t nearest;
} neighbourhood;

/* The root mean square distance from a row to its nearest `count` <= NEIGHBOURS reference rows. */
static neighbourhood find_neighbours(const position_search *search, kpca_view reference,
                                     kpca_view x, size_t i, size_t count, double *squares)
{
    const size_t *reference_units = search->calibration->left_out_with;
    double least[NEIGHBOURS];
    size_t nearest = 0;
    kpca_set_constant(least, count, INFINITY);
    kpca_vector_path_in_use()->squared_distances(reference, x.data + i, x.ld, squares);
    for (size_t j = 0; j < reference.rows; j++) {
        if (squares[j] < least[count - 1] &&
            !(search->units && reference_units[j] == search->units[i])) {
            size_t place = count - 1;
            for (; place > 0 && least[place - 1] > squares[j]; place--) {
                least[place] = least[place - 1];
            }
            least[place] = squares[j];
            nearest = place == 0 ? j : nearest;
        }
    }
    while (count > 1 && isinf(least[count - 1])) {
        count--;
    }
    return (neighbourhood){fmin(sqrt(kpca_sum(least, count) / (double)count), 1e100), nearest};
}

static kpca_status locate_rows(void *shared, const kpca_task *task)
{
    const position_search *search = shared;
    const kpca_positions *positions = search->positions;
    const kpca_view reference = kpca_view_of(&search->calibration->reference);
    const double *continuous = kpca_column(&search->calibration->units, KPCA_CONTINUOUS);
    double *squares = kpca_column(&search->scratch, task->worker);
    for (size_t i = task->first; i < task->first + task->count; i++) {
        if (positions->gaps) {
            const neighbourhood found = find_neighbours(search, search->weighted_reference,
                                                        search->weighted_x, i, 1, squares);
            positions->gaps[i] = found.distance;
            positions->nearest[i] = found.nearest;
        }
        if (positions->distances) {
            positions->distances[i] =
                find_neighbours(search, reference, positions->x, i, NEIGHBOURS, squares).distance;
            for (size_t c = 0; c < reference.cols; c++) {
                const double size = continuous[c] * fabs(kpca_view_at(positions->x, i, c));
                positions->extremes[i] = fmax(positions->extremes[i], size);
            }
        }
    }
    return KPCA_OK;
}

static kpca_view weighted_copy(kpca_arena *arena, const kpca_calibration *calibration, kpca_view x)
{
    const kpca_matrix copy = kpca_arena_copy(arena, x);
    for (size_t c = 0; c < copy.cols; c++) {
        cblas_dscal((int)copy.rows, kpca_column(&calibration->units, KPCA_METRIC)[c],
                    kpca_column(&copy, c), 1);
    }
    return kpca_view_of(&copy);
}

static kpca_status run_search(position_search *search, kpca_arena *arena, kpca_position_use use,
                              const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_calibration *calibration = search->calibration;
    kpca_positions *positions = search->positions;
    const size_t rows = positions->x.rows;
    if (use == KPCA_FOR_INTERVALS) {
        positions->nearest = kpca_arena_indices(arena, rows);
        positions->gaps = kpca_arena_doubles(arena, rows);
        search->weighted_x = weighted_copy(arena, calibration, positions->x);
        search->weighted_reference =
            weighted_copy(arena, calibration, kpca_view_of(&calibration->reference));
    } else {
        positions->distances = kpca_arena_doubles(arena, rows);
        positions->extremes = kpca_arena_doubles(arena, rows);
    }
    search->scratch = kpca_arena_matrix(arena, calibration->reference.rows, runtime->threads);
    return arena->failed ? kpca_out_of_memory(err)
                         : kpca_parallel_ranges(runtime, rows, TASK_ROWS, locate_rows, search, err);
}

kpca_status kpca_find_positions(kpca_positions *positions, kpca_arena *arena,
                                const kpca_calibration *calibration, kpca_view x,
                                const size_t *units, kpca_position_use use,
                                const kpca_runtime *runtime, kpca_error *err)
{
    kpca_matrix z = kpca_arena_copy(arena, x);
    if (z.data) {
        kpca_apply_scaling(&calibration->units, &z);
    }
    *positions = (kpca_positions){.x = kpca_view_of(&z)};
    position_search search = {.calibration = calibration, .positions = positions, .units = units};
    return run_search(&search, arena, use, runtime, err);
}

/* Each measure is 0 for a usual training row and 1 for an unusual one. The distance notices odd
 * combinations, and the extreme notices one odd input among many. */
static double novelty_score(const kpca_calibration *calibration, const kpca_positions *positions,
                            size_t i)
{
    const double *levels = calibration->levels.data;
    const double distance =
        (positions->distances[i] - levels[KPCA_USUAL_DISTANCE]) /
        fmax(levels[KPCA_HIGH_DISTANCE] - levels[KPCA_USUAL_DISTANCE], least_distance_span);
    const double extreme =
        (positions->extremes[i] - levels[KPCA_USUAL_EXTREME]) /
        fmax(levels[KPCA_HIGH_EXTREME] - levels[KPCA_USUAL_EXTREME], least_extreme_span);
    return fmax(distance, extreme);
}

double kpca_novelty_p_value(const kpca_calibration *calibration, const kpca_positions *positions,
                            size_t i)
{
    const size_t m = calibration->novelty.rows;
    const double score = novelty_score(calibration, positions, i) - 1e-9; /* Ties count. */
    return (double)(1 + m - kpca_count_below(calibration->novelty.data, m, score)) /
           (double)(m + 1);
}

/* A new row has no part in the mean and sd that standardize it. This takes a training row's part
 * out: its distance from the others' mean, over the others' sd. */
static void standardize_as_if_new(kpca_matrix *z, size_t training_rows)
{
    const double n = (double)training_rows;
    for (size_t k = 0; k < z->rows * z->cols; k++) {
        const double variance = n / (n - 1) * (1 - z->data[k] * z->data[k] / (n - 1));
        z->data[k] *= n / (n - 1) / sqrt(fmax(variance, 0.25));
    }
}

static double quantile_of(const double *values, size_t n, double level, double *scratch)
{
    kpca_view_copy_to(kpca_view_of_vector(values, n), scratch, n);
    return kpca_select(scratch, n, (size_t)(level * (double)(n - 1) + 0.5));
}

/* Sets the levels and the novelty scores, from training rows placed for intervals. */
static kpca_status rank_rows(kpca_calibration *calibration, const kpca_positions *placed,
                             const size_t *units, size_t training_rows, kpca_arena *arena,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const size_t m = placed->x.rows;
    kpca_matrix z = kpca_arena_copy(arena, placed->x);
    standardize_as_if_new(&z, training_rows);
    kpca_positions as_new = {.x = kpca_view_of(&z)};
    position_search search = {.calibration = calibration, .positions = &as_new, .units = units};
    kpca_status status = run_search(&search, arena, KPCA_FOR_NOVELTY, runtime, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&calibration->levels, KPCA_LEVELS, 1, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&calibration->novelty, m, 1, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    double *levels = calibration->levels.data;
    double *scores = calibration->novelty.data;
    levels[KPCA_USUAL_DISTANCE] = quantile_of(as_new.distances, m, 0.5, scores);
    levels[KPCA_HIGH_DISTANCE] = quantile_of(as_new.distances, m, high_quantile, scores);
    levels[KPCA_USUAL_EXTREME] = quantile_of(as_new.extremes, m, 0.5, scores);
    levels[KPCA_HIGH_EXTREME] = quantile_of(as_new.extremes, m, high_quantile, scores);
    levels[KPCA_EDGE] = quantile_of(placed->gaps, m, edge_quantile, scores);
    levels[KPCA_RADIUS] =
        cblas_dnrm2((int)calibration->units.rows, kpca_column(&calibration->units, KPCA_METRIC), 1);
    for (size_t i = 0; i < m; i++) {
        scores[i] = novelty_score(calibration, &as_new, i);
    }
    (void)kpca_sort(scores, m);
    return KPCA_OK;
}

static kpca_status set_units(kpca_calibration *calibration, const kpca_calibration_rows *rows,
                             kpca_error *err)
{
    kpca_matrix *units = &calibration->units;
    const kpca_view x = rows->x;
    const kpca_status status = kpca_matrix_new(units, x.cols, KPCA_UNIT_COLUMNS, err);
    if (status == KPCA_OK) {
        kpca_fit_scaling(units, x, true);
    }
    for (size_t c = 0; c < units->rows; c++) {
        const size_t values = kpca_count_values(kpca_view_column(x, c), x.rows, 3);
        kpca_column(units, KPCA_METRIC)[c] = values > 1 ? rows->metric[c] : 0;
        kpca_column(units, KPCA_CONTINUOUS)[c] = values > 2;
    }
    return status;
}

static size_t affordable(size_t cells, size_t columns, size_t least, size_t most)
{
    return kpca_min(most, kpca_max(least, cells / columns));
}

kpca_row_list kpca_choose_ranked_rows(kpca_arena *arena, kpca_view x, kpca_view left_out,
                                      uint64_t seed)
{
    const kpca_row_list predicted = left_out.cols > 0
                                        ? kpca_finite_rows(arena, left_out)
                                        : (kpca_row_list){kpca_arena_range(arena, x.rows), x.rows};
    return kpca_draw_rows(arena, predicted,
                          affordable(RANKED_CELLS, x.cols, LEAST_RANKED_ROWS, RANKED_ROWS), seed);
}

static kpca_status keep_reference_rows(kpca_calibration *calibration,
                                       const kpca_calibration_rows *rows, kpca_arena *arena,
                                       kpca_error *err)
{
    const kpca_view x = rows->x;
    const kpca_row_list kept = kpca_draw_rows(
        arena, (kpca_row_list){kpca_arena_range(arena, x.rows), x.rows},
        affordable(REFERENCE_CELLS, x.cols, LEAST_REFERENCE_ROWS, REFERENCE_ROWS), rows->seed);
    const size_t *units = kpca_units_of(arena, rows->units, kept);
    calibration->left_out_with =
        arena->failed ? NULL : kpca_duplicate(units, kept.count, sizeof *units);
    kpca_status status =
        calibration->left_out_with ? set_units(calibration, rows, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&calibration->targets, rows->y, kept.rows, kept.count, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&calibration->reference, x, kept.rows, kept.count, err);
    }
    if (status == KPCA_OK) {
        kpca_apply_scaling(&calibration->units, &calibration->reference);
    }
    return status;
}

static kpca_status calibrate(kpca_calibration *calibration, const kpca_calibration_rows *rows,
                             kpca_arena *arena, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_row_list ranked = rows->ranked;
    const kpca_matrix x = kpca_arena_gather(arena, rows->x, ranked.rows, ranked.count);
    const kpca_matrix y = kpca_arena_gather(arena, rows->y, ranked.rows, ranked.count);
    const kpca_matrix left_out =
        kpca_arena_gather(arena, rows->left_out, ranked.rows, ranked.count);
    const size_t *units = kpca_units_of(arena, rows->units, ranked);
    kpca_positions positions = {0};
    kpca_status status = keep_reference_rows(calibration, rows, arena, err);
    if (status == KPCA_OK) {
        status = kpca_find_positions(&positions, arena, calibration, kpca_view_of(&x), units,
                                     KPCA_FOR_INTERVALS, runtime, err);
    }
    if (status == KPCA_OK) {
        status = rank_rows(calibration, &positions, units, rows->x.rows, arena, runtime, err);
    }
    if (status == KPCA_OK && y.cols > 0) {
        const kpca_residual_rows residuals = {.positions = &positions,
                                              .units = units,
                                              .y = kpca_view_of(&y),
                                              .left_out = kpca_view_of(&left_out),
                                              .missing_sd = rows->missing_sd,
                                              .tuned_share = rows->tuned / (double)rows->x.rows};
        status = kpca_calibrate_intervals(calibration, &residuals, err);
    }
    return status;
}

kpca_status kpca_calibrate(kpca_calibration *calibration, const kpca_calibration_rows *rows,
                           const kpca_runtime *runtime, kpca_error *err)
{
    *calibration = (kpca_calibration){0};
    kpca_arena arena = {0};
    const kpca_status status =
        rows->ranked.count > 0 ? calibrate(calibration, rows, &arena, runtime, err) : KPCA_OK;
    kpca_arena_free(&arena);
    return status;
}

void kpca_calibration_free(kpca_calibration *calibration)
{
    kpca_matrix_free(&calibration->units);
    kpca_matrix_free(&calibration->reference);
    kpca_matrix_free(&calibration->levels);
    kpca_matrix_free(&calibration->novelty);
    kpca_matrix_free(&calibration->factors);
    kpca_matrix_free(&calibration->residuals);
    kpca_matrix_free(&calibration->target_sd);
    kpca_matrix_free(&calibration->missing_factors);
    kpca_matrix_free(&calibration->targets);
    free(calibration->left_out_with);
}

bool kpca_calibration_is_valid(const kpca_calibration *calibration, size_t inputs,
                               size_t numeric_targets)
{
    const kpca_view factors = kpca_view_of(&calibration->factors);
    const bool novelty = kpca_has_shape(&calibration->units, inputs, KPCA_UNIT_COLUMNS) &&
                         calibration->reference.cols == inputs &&
                         kpca_has_shape(&calibration->levels, KPCA_LEVELS, 1) &&
                         calibration->novelty.cols == 1;
    if (!novelty || numeric_targets == 0) {
        return novelty;
    }
    return factors.cols == KPCA_FACTOR_COLUMNS && calibration->residuals.cols == numeric_targets &&
           kpca_has_shape(&calibration->target_sd, numeric_targets, 1) &&
           kpca_has_shape(&calibration->missing_factors, numeric_targets, 1) &&
           kpca_has_shape(&calibration->targets, calibration->reference.rows, numeric_targets) &&
           kpca_view_holds_indices(kpca_view_cols(factors, KPCA_FACTOR_FEATURE, 1), inputs + 2);
}
