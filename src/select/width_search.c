#include "select/width_search.h"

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
    CONFIRM_ROWS = 100000,     /* and on a large sample past this. */

    ROUGH_RANK_DIVISOR = 2 /* A trial at half the rank takes about a quarter of the time. */
};

static const double clearly_worse = 1.005;

typedef struct {
    bool tried;
    kpca_width_trial trial;
    double errors[KPCA_ESTIMATORS]; /* The geometric mean over the targets. */
    bool too_narrow;
    bool exact;
    kpca_regressor ridge;
} outcome;

/* Widths tried on one set of rows. */
typedef struct {
    kpca_pipeline_request request;
    const bool *wanted;
    const kpca_input_map *map; /* If not NULL, each trial keeps its ridge. */
    kpca_arena arena;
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

/* A target that is fitted exactly, as a constant is, must not decide for the others. */
static double mean_error(const double *errors, size_t targets)
{
    if (!errors || targets == 1) {
        return errors ? errors[0] : NAN;
    }
    double sum = 0;
    for (size_t t = 0; t < targets; t++) {
        sum += errors[t] == 0 ? 0 : log(errors[t]);
    }
    return exp(sum / (double)targets);
}

static void record_trial(outcome *tried, const kpca_variant_result *result, double sigma)
{
    const size_t targets = result->projected.targets.count;
    const kpca_choices *truncation = &result->choices[KPCA_ESTIMATOR_TRUNCATE];
    const kpca_choices *ridge = &result->choices[KPCA_ESTIMATOR_RIDGE];
    kpca_width_trial *trial = &tried->trial;
    *trial = (kpca_width_trial){.sigma = sigma,
                                .rows = result->spectrum.x.rows,
                                .rank = result->spectrum.rank,
                                .last = result->last};
    tried->exact = result->spectrum.missing_trace <= KPCA_EXACT_TRACE;
    trial->targets = kpca_arena_alloc(&trial->arena, targets, sizeof *trial->targets);
    for (size_t t = 0; trial->targets && t < targets; t++) {
        const kpca_view curve = kpca_view_of_vector(result->curves[t].loo, result->last + 1);
        trial->targets[t] =
            (kpca_target_trial){.components = truncation->settings[t].components,
                                .loo_error = truncation->loo_errors[t],
                                .rho = ridge->settings ? ridge->settings[t].rho : NAN,
                                .ridge_loo_error = ridge->settings ? ridge->loo_errors[t] : NAN,
                                .loo = kpca_arena_copy(&trial->arena, curve).data};
    }
    for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
        tried->errors[e] = mean_error(result->choices[e].criteria, targets);
    }
}

static kpca_status try_width(void *shared, const kpca_task *task)
{
    search_round *round = shared;
    const int step = round->queue[task->index];
    outcome *tried = outcome_at(round, step);
    kpca_pipeline_request request = round->request;
    request.kernel.sigma *= exp2((double)step / OCTAVE);

    double neighbours = 0;
    kpca_pipeline pipeline;
    const kpca_variant_result *result = &pipeline.variants[KPCA_CENTERED];
    kpca_status status = kpca_pipeline_run(&pipeline, &request, task->runtime, task->err);
    if (status == KPCA_OK) {
        record_trial(tried, result, request.kernel.sigma);
        status = kpca_arena_status(&tried->trial.arena, task->err);
    }
    if (status == KPCA_OK && step < 0) {
        status = kpca_median_neighbours(&request.kernel, request.train.x, &neighbours, task->err);
        tried->too_narrow = neighbours < KPCA_FEWEST_NEIGHBOURS;
    }
    if (status == KPCA_OK && round->map) {
        status = kpca_regressor_of(&tried->ridge, round->map, result, KPCA_ESTIMATOR_RIDGE,
                                   task->runtime, task->err);
    }
    kpca_pipeline_free(&pipeline);
    return status;
}

static kpca_status run_queue(search_round *round, const kpca_runtime *runtime, const char *stage,
                             kpca_error *err)
{
    const size_t count = round->queued;
    round->queued = 0;
    const size_t at_once = kpca_solves_at_once(&round->request.solver, round->request.train.x.rows);
    const kpca_runtime staged = kpca_runtime_stage(runtime, stage);
    return kpca_parallel_at_most(&staged, at_once, count, try_width, round, err);
}

/* Of errors equal to rounding, the width nearest the median distance wins. A width at which most
 * rows see no neighbour wins only if nothing else was tried. */
static int best_step(search_round *round, kpca_estimator estimator)
{
    int best = 0;
    double least = NAN;
    for (int step = NARROWEST_STEP; step <= WIDEST_STEP; step++) {
        const outcome *tried = outcome_at(round, step);
        if (!tried->trial.targets) {
            continue;
        }
        const double found = tried->errors[estimator];
        const double error = isnan(found) || tried->too_narrow ? INFINITY : found;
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

/* Goes on by `offset` while the last width tried is the best. */
static kpca_status climb(search_round *round, int offset, const kpca_runtime *runtime,
                         const char *stage, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    enqueue_beside_best(round, offset);
    while (status == KPCA_OK && round->queued > 0) {
        status = run_queue(round, runtime, stage, err);
        enqueue_beside_best(round, offset);
    }
    return status;
}

/* Octaves, onward while the narrowest wins, then half octaves and so on down to `finest` steps. */
static kpca_status scan_round(search_round *round, int finest, const kpca_runtime *runtime,
                              kpca_error *err)
{
    const char *refining = "refining the width";
    for (int step = FIRST_STEP; step <= WIDEST_STEP; step += OCTAVE) {
        enqueue(round, step);
    }
    kpca_status status = run_queue(round, runtime, "choosing the width", err);
    if (status == KPCA_OK) {
        status = climb(round, -OCTAVE, runtime, refining, err);
    }
    for (int offset = OCTAVE / 2; status == KPCA_OK && offset >= finest; offset /= 2) {
        enqueue_beside_best(round, -offset);
        enqueue_beside_best(round, offset);
        status = run_queue(round, runtime, refining, err);
    }
    return status;
}

/* Unless the trial was exact, it counts as never made. */
static void forget_if_rough(outcome *tried)
{
    if (!tried->exact) {
        kpca_arena_free(&tried->trial.arena);
        kpca_regressor_free(&tried->ridge);
        *tried = (outcome){0};
    }
}

/* The sample's best width can be octaves too wide for all the rows. So go narrower at a lower rank
 * first, and repeat only the best of those rough trials in full. More rank helps a narrow kernel
 * more than a wide one, so a wider trial that is clearly worse needs no repeat. */
static kpca_status approach_roughly(search_round *round, kpca_estimator estimator,
                                    const kpca_runtime *runtime, kpca_error *err)
{
    const char *stage = "narrowing the width";
    const kpca_solver_options full = round->request.solver;
    round->request.solver.rank =
        kpca_blocks(kpca_solver_rank_cap(&full, round->request.train.x.rows), ROUGH_RANK_DIVISOR);
    kpca_status status = run_queue(round, runtime, stage, err);
    if (status == KPCA_OK) {
        status = climb(round, -OCTAVE / 2, runtime, stage, err);
    }
    round->request.solver = full;
    const int best = best_step(round, estimator);
    for (int step = NARROWEST_STEP; step <= best; step++) {
        forget_if_rough(outcome_at(round, step));
    }
    enqueue(round, best);
    if (status == KPCA_OK) {
        status = run_queue(round, runtime, "confirming the width", err);
    }
    const double limit = clearly_worse * outcome_at(round, best)->errors[estimator];
    for (int step = best + 1; step <= WIDEST_STEP; step++) {
        if (outcome_at(round, best)->too_narrow ||
            !(outcome_at(round, step)->errors[estimator] > limit)) {
            forget_if_rough(outcome_at(round, step));
        }
    }
    return status;
}

/* From the sample's best widths, by half octaves. More rows mostly want a narrower kernel. */
static kpca_status confirm_round(search_round *round, search_round *sample,
                                 const kpca_runtime *runtime, kpca_error *err)
{
    const char *stage = "confirming the width";
    size_t estimators = 0;
    kpca_estimator estimator = KPCA_ESTIMATOR_TRUNCATE;
    for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
        if (round->wanted[e]) {
            enqueue(round, best_step(sample, e) - OCTAVE / 2);
            estimators++;
            estimator = e;
        }
    }
    /* An analysis, which wants every estimator's width, also shows every trial. */
    const kpca_pipeline_request *request = &round->request;
    const bool roughly =
        estimators == 1 && kpca_solver_route(&request->solver, request->kernel.type,
                                             request->train.x.rows) == KPCA_ROUTE_LOW_RANK;
    kpca_status status = roughly ? approach_roughly(round, estimator, runtime, err)
                                 : run_queue(round, runtime, stage, err);
    if (status == KPCA_OK) {
        status = climb(round, -OCTAVE / 2, runtime, stage, err);
    }
    return status == KPCA_OK ? climb(round, OCTAVE / 2, runtime, stage, err) : status;
}

/* On at most `most` of the rows. */
static kpca_status open_round(search_round *round, const kpca_width_request *search, size_t most,
                              const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_pipeline_request *asked = &search->pipeline;
    const size_t n = asked->train.x.rows;
    kpca_geometry rows = {asked->kernel,
                          kpca_sample_draw(&round->arena, asked->train, kpca_all_rows(asked->train),
                                           most, asked->solver.seed)};
    kpca_status status = kpca_arena_status(&round->arena, err);
    if (status == KPCA_OK) {
        status = kpca_tabulate_distances(&rows, &round->arena, runtime, err);
    }
    kpca_pipeline_request *request = &round->request;
    *request = *asked;
    request->kernel = rows.kernel;
    request->train = rows.sample;
    request->train.signal = NULL;
    request->variants[KPCA_CENTERED] =
        (kpca_variant_request){.wanted = true, .ridge = search->wanted[KPCA_ESTIMATOR_RIDGE]};
    if (request->solver.solver == KPCA_SOLVER_AUTO && kpca_min(n, most) > CONFIRM_EXACT_ROWS) {
        request->solver.solver = KPCA_SOLVER_LOW_RANK;
    }
    const bool same_solver = kpca_solver_route(&asked->solver, rows.kernel.type, n) ==
                             kpca_solver_route(&request->solver, rows.kernel.type, n);
    round->wanted = search->wanted;
    round->map = n <= most && same_solver && !rows.kernel.from_distances ? search->map : NULL;
    return status;
}

/* Moves the round's trials to the scan, which has room for them. */
static void close_round(search_round *round, kpca_width_scan *scan)
{
    for (size_t i = 0; i < STEPS; i++) {
        if (round->outcomes[i].trial.targets) {
            scan->trials[scan->count++] = round->outcomes[i].trial;
        }
        kpca_regressor_free(&round->outcomes[i].ridge);
    }
    kpca_arena_free(&round->arena);
}

static void read_choice(kpca_width_scan *scan, search_round *round)
{
    for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
        const int step = best_step(round, e);
        scan->sigma[e] = outcome_at(round, step)->trial.sigma;
        scan->widest[e] = step > WIDEST_STEP - OCTAVE;
    }
    outcome *for_ridge = outcome_at(round, best_step(round, KPCA_ESTIMATOR_RIDGE));
    scan->ridge = for_ridge->ridge;
    for_ridge->ridge = (kpca_regressor){0};
}

kpca_status kpca_search_width(kpca_width_scan *scan, const kpca_width_request *request,
                              const kpca_runtime *runtime, kpca_error *err)
{
    const size_t n = request->pipeline.train.x.rows;
    const bool sampled = n > SCAN_ALL_ROWS;
    search_round *rounds = kpca_alloc(2, sizeof *rounds);
    *scan = (kpca_width_scan){.trials = kpca_alloc(2 * (size_t)STEPS, sizeof *scan->trials)};
    if (!rounds || !scan->trials) {
        free(rounds);
        return kpca_out_of_memory(err);
    }
    kpca_status status = open_round(&rounds[0], request, sampled ? SAMPLE_ROWS : n, runtime, err);
    if (status == KPCA_OK) {
        status = scan_round(&rounds[0], sampled ? OCTAVE / 2 : 1, runtime, err);
    }
    if (status == KPCA_OK && sampled) {
        status = open_round(&rounds[1], request, CONFIRM_ROWS, runtime, err);
    }
    if (status == KPCA_OK && sampled) {
        status = confirm_round(&rounds[1], &rounds[0], runtime, err);
    }
    if (status == KPCA_OK) {
        read_choice(scan, &rounds[sampled]);
    }
    close_round(&rounds[0], scan);
    close_round(&rounds[1], scan);
    free(rounds);
    return status;
}

void kpca_width_scan_free(kpca_width_scan *scan)
{
    for (size_t i = 0; i < scan->count; i++) {
        kpca_arena_free(&scan->trials[i].arena);
    }
    free(scan->trials);
    kpca_regressor_free(&scan->ridge);
    *scan = (kpca_width_scan){0};
}
