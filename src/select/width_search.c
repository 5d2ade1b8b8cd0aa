#include "analysis/width_search.h"

#include "analysis/subsample.h"
#include "base/memory.h"

#include <math.h>

/* Widths are the median distance times 2^(step / 4). */
enum {
    OCTAVE = 4,
    FIRST_STEP = -4 * OCTAVE,
    WIDEST_STEP = 6 * OCTAVE,
    NARROWEST_STEP = -24 * OCTAVE,
    STEPS = WIDEST_STEP - NARROWEST_STEP + 1,

    SCAN_ALL_ROWS = 2000, /* Past this, scan a sample and confirm on all rows: */
    SAMPLE_ROWS = 1500,
    CONFIRM_EXACT_ROWS = 4000, /* at low rank past this, */
    CONFIRM_ROWS = 100000      /* and on a large sample past this. */
};

typedef struct {
    bool tried;
    kpca_width_trial trial;
    kpca_ridge_result ridge;
} outcome;

/* Widths tried on one set of rows. */
typedef struct {
    kpca_pipeline_request request;
    const bool *wanted;
    kpca_subsample rows;
    outcome outcomes[STEPS];
    int queue[STEPS];
    size_t queued;
} search_round;

static outcome *outcome_at(search_round *round, int step)
{
    return &round->outcomes[step - NARROWEST_STEP];
}

static void enqueue(search_round *round, int step)
{
    if (step >= NARROWEST_STEP && step <= WIDEST_STEP && !outcome_at(round, step)->tried) {
        outcome_at(round, step)->tried = true;
        round->queue[round->queued++] = step;
    }
}

static kpca_status try_width(void *shared, const kpca_task *task)
{
    search_round *round = shared;
    const int step = round->queue[task->index];
    kpca_pipeline_request request = round->request;
    request.kernel.sigma *= exp2((double)step / OCTAVE);

    kpca_pipeline pipeline;
    const kpca_status status = kpca_pipeline_run(&pipeline, &request, task->runtime, task->err);
    if (status == KPCA_OK) {
        kpca_variant_result *result = &pipeline.variants[KPCA_CENTERED];
        outcome_at(round, step)->ridge = result->ridge;
        outcome_at(round, step)->trial =
            (kpca_width_trial){.sigma = request.kernel.sigma,
                               .rows = request.train.x.rows,
                               .rank = result->spectrum.rank,
                               .components = result->components,
                               .loo_error = result->loo_error,
                               .rho = result->ridge.rho,
                               .ridge_loo_error = result->ridge.loo_error,
                               .loo = result->loo,
                               .last = result->last};
        result->loo = NULL;
        kpca_pipeline_free(&pipeline);
    }
    return status;
}

static kpca_status run_queue(search_round *round, const kpca_runtime *runtime, double from,
                             double to, kpca_error *err)
{
    const kpca_runtime part = kpca_runtime_part(runtime, from, to);
    const size_t count = round->queued;
    round->queued = 0;
    const size_t at_once = kpca_solves_at_once(&round->request.solver, round->request.train.x.rows);
    return kpca_parallel_at_most(&part, at_once, count, try_width, round, err);
}

/* Of errors equal to rounding, the width nearest the median distance wins. */
static int best_step(search_round *round, kpca_estimator estimator)
{
    int best = 0;
    double least = NAN;
    for (int step = NARROWEST_STEP; step <= WIDEST_STEP; step++) {
        const kpca_width_trial *trial = &outcome_at(round, step)->trial;
        if (!trial->loo) {
            continue;
        }
        const double found =
            estimator == KPCA_ESTIMATOR_RIDGE ? trial->ridge_loo_error : trial->loo_error;
        const double error = isnan(found) ? INFINITY : found;
        const double margin = abs(step) < abs(best) ? 1e-9 : -1e-9;
        if (isnan(least) || error < least * (1 + margin) || (error == least && margin > 0)) {
            best = step;
            least = error;
        }
    }
    return best;
}

static void enqueue_beside_best(search_round *round, int offset)
{
    for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
        if (round->wanted[e]) {
            enqueue(round, best_step(round, e) + offset);
        }
    }
}

/* Goes on by `offset` while the last width tried is the best. The number of tries is not known
 * ahead, so each fills half of what is left of the progress. */
static kpca_status climb(search_round *round, int offset, const kpca_runtime *runtime, double from,
                         double to, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    enqueue_beside_best(round, offset);
    while (status == KPCA_OK && round->queued > 0) {
        status = run_queue(round, runtime, from, (from + to) / 2, err);
        from = (from + to) / 2;
        enqueue_beside_best(round, offset);
    }
    return status;
}

/* Octaves, onward while the narrowest wins, then half octaves and so on down to `finest` steps. */
static kpca_status scan_round(search_round *round, int finest, const kpca_runtime *runtime,
                              kpca_error *err)
{
    for (int step = FIRST_STEP; step <= WIDEST_STEP; step += OCTAVE) {
        enqueue(round, step);
    }
    kpca_status status = run_queue(round, runtime, 0, 0.6, err);
    if (status == KPCA_OK) {
        status = climb(round, -OCTAVE, runtime, 0.6, 0.6, err);
    }
    double done = 0.6;
    for (int offset = OCTAVE / 2; status == KPCA_OK && offset >= finest; offset /= 2) {
        const double end = offset == finest ? 1 : 0.8;
        enqueue_beside_best(round, -offset);
        enqueue_beside_best(round, offset);
        status = run_queue(round, runtime, done, end, err);
        done = end;
    }
    return status;
}

/* From the sample's best widths, by half octaves. More rows mostly want a narrower kernel. */
static kpca_status confirm_round(search_round *round, search_round *sample,
                                 const kpca_runtime *runtime, kpca_error *err)
{
    if (round->request.solver.solver == KPCA_SOLVER_AUTO &&
        round->request.train.x.rows > CONFIRM_EXACT_ROWS) {
        round->request.solver.solver = KPCA_SOLVER_LOW_RANK;
    }
    for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
        if (round->wanted[e]) {
            enqueue(round, best_step(sample, e) - OCTAVE / 2);
        }
    }
    kpca_status status = run_queue(round, runtime, 0, 0.3, err);
    if (status == KPCA_OK) {
        status = climb(round, -OCTAVE / 2, runtime, 0.3, 0.8, err);
    }
    return status == KPCA_OK ? climb(round, OCTAVE / 2, runtime, 0.8, 1, err) : status;
}

static kpca_status open_round(search_round *round, const kpca_pipeline_request *request,
                              const bool *wanted, size_t most, kpca_error *err)
{
    const size_t n = request->train.x.rows;
    const kpca_population all = {.from = request->train, .count = n, .seed = request->solver.seed};
    const kpca_status status = kpca_subsample_draw(&round->rows, &all, most, err);
    round->wanted = wanted;
    round->request = *request;
    round->request.train = round->rows.sample;
    round->request.wanted[KPCA_UNCENTERED] = false;
    round->request.ridge[KPCA_CENTERED] = wanted[KPCA_ESTIMATOR_RIDGE];
    round->request.no_test_curve = true;
    if (most < n || !wanted[KPCA_ESTIMATOR_RIDGE]) {
        round->request.test = (kpca_sample){0};
    }
    return status;
}

/* Moves the round's trials to the scan, which has room for them. */
static void close_round(search_round *round, kpca_width_scan *scan)
{
    for (size_t i = 0; i < STEPS; i++) {
        if (round->outcomes[i].trial.loo) {
            scan->trials[scan->count++] = round->outcomes[i].trial;
        }
    }
    kpca_subsample_free(&round->rows);
}

static void read_choice(kpca_width_choice *choice, search_round *round,
                        const kpca_pipeline_request *request)
{
    for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
        const int step = best_step(round, e);
        choice->sigma[e] = outcome_at(round, step)->trial.sigma;
        choice->widest[e] = step > WIDEST_STEP - OCTAVE;
    }
    const size_t n = request->train.x.rows;
    const kpca_route asked = kpca_solver_route(&request->solver, request->kernel.type, n);
    const kpca_route used = kpca_solver_route(&round->request.solver, request->kernel.type, n);
    choice->ridge = outcome_at(round, best_step(round, KPCA_ESTIMATOR_RIDGE))->ridge;
    choice->ridge_is_final = round->request.train.x.rows == n && asked == used;
}

kpca_status kpca_search_width(kpca_width_choice *choice, kpca_width_scan *scan,
                              const kpca_pipeline_request *request,
                              const bool wanted[KPCA_ESTIMATORS], const kpca_runtime *runtime,
                              kpca_error *err)
{
    const size_t n = request->train.x.rows;
    const bool sampled = n > SCAN_ALL_ROWS;
    search_round *rounds = kpca_alloc(2, sizeof *rounds);
    *scan = (kpca_width_scan){.trials = kpca_alloc(2 * (size_t)STEPS, sizeof *scan->trials)};
    if (!rounds || !scan->trials) {
        free(rounds);
        return kpca_out_of_memory(err);
    }
    const kpca_runtime scanning = kpca_runtime_stage(runtime, "choosing the width");
    kpca_status status = open_round(&rounds[0], request, wanted, sampled ? SAMPLE_ROWS : n, err);
    if (status == KPCA_OK) {
        status = scan_round(&rounds[0], sampled ? OCTAVE / 2 : 1, &scanning, err);
    }
    if (status == KPCA_OK && sampled) {
        status = open_round(&rounds[1], request, wanted, CONFIRM_ROWS, err);
    }
    if (status == KPCA_OK && sampled) {
        const kpca_runtime confirming = kpca_runtime_stage(runtime, "confirming the width");
        status = confirm_round(&rounds[1], &rounds[0], &confirming, err);
    }
    if (status == KPCA_OK) {
        read_choice(choice, &rounds[sampled], request);
    }
    close_round(&rounds[0], scan);
    close_round(&rounds[1], scan);
    free(rounds);
    return status;
}

void kpca_width_scan_free(kpca_width_scan *scan)
{
    for (size_t i = 0; i < scan->count; i++) {
        free(scan->trials[i].loo);
    }
    free(scan->trials);
    *scan = (kpca_width_scan){0};
}
