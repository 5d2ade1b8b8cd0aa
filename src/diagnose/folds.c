#include "diagnose/folds.h"

#include "base/random.h"
#include "base/statistics.h"

#include <math.h>

static void assign(kpca_folds *folds, const kpca_grouping *units, size_t unit, size_t fold)
{
    for (size_t k = units->starts[unit]; k < units->starts[unit + 1]; k++) {
        folds->of_row[units->rows[k]] = fold;
    }
}

kpca_folds kpca_random_folds(kpca_arena *arena, const kpca_problem *problem, const size_t *units,
                             size_t count)
{
    const kpca_view y = problem->sample.y;
    const kpca_grouping grouping = kpca_group_rows(arena, units, y.rows);
    size_t *order = kpca_arena_range(arena, grouping.count);
    double *keys = kpca_arena_doubles(arena, grouping.count);
    kpca_folds folds = {.of_row = kpca_arena_indices(arena, y.rows),
                        .count = kpca_min(count, grouping.count)};
    if (arena->failed) {
        return (kpca_folds){0};
    }
    kpca_random random = kpca_random_start(problem->options.seed, KPCA_STREAM_FOLDS, 0);
    for (size_t g = 0; g < grouping.count; g++) {
        const size_t row = grouping.rows[grouping.starts[g]];
        const size_t class =
            problem->targets.classes > 0 ? kpca_coded_class(problem->targets, y, row) : 0;
        keys[g] = (double)class + kpca_random_uniform(&random);
    }
    kpca_sort_by_key(order, grouping.count, keys);
    for (size_t k = 0; k < grouping.count; k++) {
        assign(&folds, &grouping, order[k], k % folds.count);
    }
    return folds;
}

kpca_folds kpca_forward_folds(kpca_arena *arena, const double *times, size_t n, const size_t *units,
                              size_t count)
{
    const kpca_grouping grouping = kpca_group_rows(arena, units, n);
    size_t *order = kpca_arena_range(arena, grouping.count);
    double *beginnings = kpca_arena_doubles(arena, grouping.count);
    const size_t later = kpca_max(grouping.count / 2, kpca_min(count, grouping.count - 1));
    const size_t blocks = kpca_min(count, later);
    kpca_folds folds = {.of_row = kpca_arena_indices(arena, n), .forward = true};
    if (arena->failed) {
        return (kpca_folds){0};
    }
    for (size_t g = 0; g < grouping.count; g++) {
        beginnings[g] = INFINITY;
        for (size_t k = grouping.starts[g]; k < grouping.starts[g + 1]; k++) {
            beginnings[g] = fmin(beginnings[g], times[grouping.rows[k]]);
        }
    }
    kpca_sort_by_key(order, grouping.count, beginnings);
    /* From the latest unit back. A fold ends only where the time changes, and the last one, which
     * is never held out, has the earliest units. */
    size_t current_block = 0;
    for (size_t k = 0; k < grouping.count; k++) {
        const size_t *unit = &order[grouping.count - 1 - k];
        const bool only_learned = k >= later || beginnings[*unit] == beginnings[order[0]];
        const size_t block = only_learned ? blocks : (size_t)((uint64_t)k * blocks / later);
        if (k > 0 && block > current_block && beginnings[unit[0]] < beginnings[unit[1]]) {
            current_block = block;
            folds.count++;
        }
        assign(&folds, &grouping, *unit, folds.count);
    }
    return folds;
}

static bool is_one_group(kpca_sample sample)
{
    size_t i = 0;
    while (sample.groups && i < sample.x.rows && sample.groups[i] == sample.groups[0]) {
        i++;
    }
    return i == sample.x.rows;
}

static void split_rows(kpca_refit *refit, kpca_arena *arena, const kpca_fold_plan *plan)
{
    const kpca_sample all = plan->problem->sample;
    const kpca_folds *folds = &plan->folds;
    size_t *held = kpca_arena_indices(arena, all.x.rows);
    size_t *others = kpca_arena_indices(arena, all.x.rows);
    kpca_row_list learned = {others, 0};
    refit->held.rows = held;
    for (size_t i = 0; !arena->failed && i < all.x.rows; i++) {
        if (folds->of_row[i] == refit->fold) {
            held[refit->held.count++] = i;
        } else if (!folds->forward || folds->of_row[i] > refit->fold) {
            others[learned.count++] = i;
        }
    }
    if (folds->most_learned > 0) {
        learned = kpca_draw_rows(arena, learned, folds->most_learned, plan->problem->options.seed);
    }
    refit->problem.sample = kpca_sample_gather(arena, all, learned.rows, learned.count);
    refit->problem.sample.signal = NULL;
    if (is_one_group(refit->problem.sample)) { /* Then only rows can be left out to choose by. */
        refit->problem.sample.groups = NULL;
    }
    refit->held_sample =
        kpca_sample_as_new(arena, all, held, refit->held.count, learned.rows, learned.count);
}

static kpca_status fit_fold(kpca_refit *refit, const kpca_fold_plan *plan, const kpca_task *task)
{
    const kpca_problem *problem = &refit->problem;
    kpca_candidate *candidate = &refit->candidate;
    if (problem->sample.x.rows < 2) {
        return KPCA_ERR_INPUT;
    }
    kpca_status status =
        plan->chosen
            ? kpca_candidate_reuse(candidate, plan->chosen, problem, task->runtime, task->err)
            : kpca_candidate_start(candidate, problem, task->runtime, task->err);
    if (status == KPCA_OK && !plan->chosen) {
        status = kpca_candidate_choose(candidate, problem, false, task->runtime, task->err);
    }
    const kpca_fit_extras extras = {.ridge = plan->with_ridge};
    return status == KPCA_OK ? kpca_fit_candidate(&refit->fitted, candidate, problem, &extras,
                                                  task->runtime, task->err)
                             : status;
}

static kpca_status run_fold(void *shared, const kpca_task *task)
{
    const kpca_fold_plan *plan = shared;
    kpca_arena arena = {0};
    kpca_refit refit = {.fold = task->index, .problem = *plan->problem};
    split_rows(&refit, &arena, plan);
    kpca_status status = kpca_arena_status(&arena, task->err);
    if (status == KPCA_OK) {
        status = fit_fold(&refit, plan, task);
    }
    refit.usable = status == KPCA_OK;
    if (status == KPCA_OK || status == KPCA_ERR_INPUT) {
        status = plan->visit(plan->state, &refit, task);
    }
    kpca_fitted_free(&refit.fitted);
    kpca_candidate_free(&refit.candidate);
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_visit_folds(kpca_fold_plan plan, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_solver_options solver = kpca_options_solver(&plan.problem->options);
    const size_t n = plan.problem->sample.x.rows;
    const size_t rows = plan.folds.most_learned > 0 ? kpca_min(n, plan.folds.most_learned) : n;
    return kpca_parallel_at_most(runtime, kpca_solves_at_once(&solver, rows), plan.folds.count,
                                 run_fold, &plan, err);
}
