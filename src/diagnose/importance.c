#include "diagnose/explanation.h"

#include "base/random.h"
#include "base/statistics.h"

#include <math.h>

enum {
    FOLDS = 5,
    HELD_ROWS = 300,    /* Folds are added until they hold so many. */
    PREDICTIONS = 1000, /* For each band; few rows are shuffled several times. */
    MOST_REPEATS = 20,
    LEARNED_ROWS = 1500,
    LEARNED_ROWS_IN_LEAVES = 20000,
    CORRELATION_ROWS = 2000,
    FEWEST_BANDS = 16,
    MOST_BANDS = 256
};

static const double correlated = 0.9;

/* Multiplications for predicting the shuffled rows, over all the bands. */
static const double affordable_products = 2e10;

/* A long run of correlated inputs, such as a spectrum, is cut into pieces that can be drawn. Where
 * the inputs are too many to try one by one, uncorrelated neighbours are joined as well. */
static void find_bands(kpca_importance *importance, const kpca_problem *problem, kpca_view x)
{
    const kpca_input_span *inputs = problem->columns->inputs;
    const size_t count = problem->columns->input_count;
    const double cost = PREDICTIONS * (double)kpca_min(x.rows, LEARNED_ROWS) * (double)x.cols;
    const size_t affordable =
        (size_t)fmax(FEWEST_BANDS, fmin(MOST_BANDS, affordable_products / cost));
    const size_t shortest = kpca_blocks(count, affordable);
    const size_t longest = kpca_max(kpca_max(4, shortest), kpca_blocks(count, FEWEST_BANDS));
    for (size_t first = 0; first < count;) {
        size_t end = kpca_min(first + shortest, count);
        while (end < kpca_min(first + longest, count) && inputs[first].kind == KPCA_INPUT_NUMBER &&
               inputs[end].kind == KPCA_INPUT_NUMBER &&
               fabs(kpca_correlation(kpca_view_column(x, inputs[first].first),
                                     kpca_view_column(x, inputs[end].first), x.rows)) >=
                   correlated) {
            end++;
        }
        importance->starts[++importance->bands] = end;
        first = end;
    }
}

typedef struct {
    const kpca_importance *importance;
    const kpca_problem *problem;
    size_t rows_per_fold;

    /* A column for each fold. Each target has a row for each band, then one for no shuffling. */
    kpca_matrix losses;
    double *rows; /* How many rows each fold's losses are summed over. */
} shuffle_job;

/* Sums of squared errors, or counts of wrong classes. */
static kpca_status add_losses(const shuffle_job *job, const kpca_refit *refit, kpca_sample rows,
                              size_t band, const kpca_task *task)
{
    const kpca_model *model = &refit->fitted.regressor.model;
    const kpca_targets targets = model->targets;
    kpca_matrix predictions;
    const kpca_status status =
        kpca_model_predict(model, rows.x, task->runtime, &predictions, NULL, task->err);
    for (size_t t = 0; status == KPCA_OK && t < targets.count; t++) {
        const kpca_errors errors =
            kpca_measure_errors(targets, kpca_columns_of_target(targets, rows.y, t),
                                kpca_columns_of_target(targets, kpca_view_of(&predictions), t),
                                model->mean_factors.data[t]);
        kpca_column(&job->losses, refit->fold)[t * (job->importance->bands + 1) + band] =
            (double)rows.x.rows *
            (targets.classes > 0 ? errors.error_rate : errors.rmse * errors.rmse);
    }
    kpca_matrix_free(&predictions);
    return status;
}

/* Each held row takes a band's values from a random row of the table. */
static kpca_status shuffle_fold(void *state, const kpca_refit *refit, const kpca_task *task)
{
    const shuffle_job *job = state;
    const kpca_importance *importance = job->importance;
    const kpca_sample all = job->problem->sample;
    const kpca_input_span *inputs = job->problem->columns->inputs;
    const size_t count = kpca_min(job->rows_per_fold, MOST_REPEATS * refit->held.count);
    if (!refit->usable) {
        return KPCA_OK;
    }
    kpca_arena arena = {0};
    size_t *rows = kpca_arena_indices(&arena, count);
    size_t *donors = kpca_arena_indices(&arena, count);
    kpca_random random =
        kpca_random_start(job->problem->options.seed, KPCA_STREAM_IMPORTANCE, refit->fold);
    for (size_t k = 0; !arena.failed && k < count; k++) {
        rows[k] = refit->held.rows[(uint64_t)k * refit->held.count / count];
        donors[k] = kpca_random_below(&random, all.x.rows);
    }
    const kpca_matrix x = kpca_arena_gather(&arena, all.x, rows, count);
    const kpca_matrix y = kpca_arena_gather(&arena, all.y, rows, count);
    const kpca_sample held = {.x = kpca_view_of(&x), .y = kpca_view_of(&y)};
    kpca_status status = arena.failed ? kpca_out_of_memory(task->err)
                                      : add_losses(job, refit, held, importance->bands, task);
    for (size_t b = 0; status == KPCA_OK && b < importance->bands; b++) {
        const kpca_input_span *last = &inputs[importance->starts[b + 1] - 1];
        const size_t first = inputs[importance->starts[b]].first;
        const kpca_view band = kpca_view_cols(all.x, first, last->first + last->width - first);
        kpca_view_gather_to(band, donors, count, kpca_column(&x, first));
        status = add_losses(job, refit, held, b, task);
        kpca_view_gather_to(band, rows, count, kpca_column(&x, first));
    }
    job->rows[refit->fold] = (double)count;
    kpca_arena_free(&arena);
    return status;
}

static void find_rises(kpca_importance *importance, const shuffle_job *job, size_t folds)
{
    const double rows = kpca_sum(job->rows, folds);
    for (size_t k = job->losses.rows; k < job->losses.rows * folds; k++) {
        job->losses.data[k % job->losses.rows] += job->losses.data[k];
    }
    for (size_t t = 0; t < importance->rise.cols; t++) {
        const double *losses = job->losses.data + t * (importance->bands + 1);
        const double power = job->problem->targets.classes > 0 ? 1 : 0.5;
        for (size_t b = 0; b < importance->bands; b++) {
            kpca_column(&importance->rise, t)[b] =
                pow(losses[b] / rows, power) - pow(losses[importance->bands] / rows, power);
        }
    }
}

kpca_status kpca_measure_importance(kpca_importance *importance,
                                    const kpca_importance_request *request,
                                    const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = request->problem;
    const kpca_sample all = problem->sample;
    *importance = (kpca_importance){0};
    kpca_arena *arena = &importance->arena;
    importance->starts = kpca_arena_indices(arena, problem->columns->input_count + 1);
    const kpca_sample some =
        kpca_sample_draw(arena, all, kpca_all_rows(all), CORRELATION_ROWS, problem->options.seed);
    kpca_folds folds = kpca_random_folds(arena, problem, request->units, FOLDS);
    kpca_matrix filled = {0};
    kpca_status status =
        arena->failed ? kpca_out_of_memory(err) : kpca_map_fill(request->map, some.x, &filled, err);
    if (status != KPCA_OK) {
        return status;
    }
    find_bands(importance, problem, kpca_view_cols(kpca_view_of(&filled), 0, some.x.cols));
    kpca_matrix_free(&filled);
    folds.count = kpca_min(folds.count, kpca_blocks((size_t)HELD_ROWS * FOLDS, all.x.rows));
    folds.most_learned = problem->options.best ? LEARNED_ROWS_IN_LEAVES : LEARNED_ROWS;

    const size_t targets = problem->targets.count;
    shuffle_job job = {.importance = importance,
                       .problem = problem,
                       .rows_per_fold = PREDICTIONS / folds.count,
                       .losses =
                           kpca_arena_matrix(arena, targets * (importance->bands + 1), folds.count),
                       .rows = kpca_arena_doubles(arena, folds.count)};
    importance->rise = kpca_arena_matrix(arena, importance->bands, targets);
    const kpca_fold_plan plan = {.problem = problem,
                                 .chosen = request->chosen,
                                 .folds = folds,
                                 .visit = shuffle_fold,
                                 .state = &job};
    status = arena->failed ? kpca_out_of_memory(err) : kpca_visit_folds(plan, runtime, err);
    if (status == KPCA_OK) {
        find_rises(importance, &job, folds.count);
    }
    return status;
}
