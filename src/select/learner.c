#include "select/learner.h"

#include "base/statistics.h"
#include "select/blocks.h"
#include "select/starts.h"

#include <math.h>
#include <string.h>

enum {
    PILOT_ROWS = 300,    /* For the first round. */
    WHOLE_ROWS = 1000,   /* Up to here the last round has all the rows in one block. */
    MOST_ROWS = 100000,  /* From which blocks are taken, */
    MOST_CELLS = 1 << 22 /* unless they are wide. */
};

static const kpca_block_plan first_blocks = {.count = 11, .rows = 200};
static const kpca_block_plan last_blocks = {.count = KPCA_MOST_BLOCKS - 1, .rows = 300};

static const double hopeless = 0.06; /* A view this far behind, in cost for each row, drops out. */

/* Taken off the warped view's cost. Where the targets cannot tell, the more symmetric inputs leave
 * fewer new rows far from the rest. */
static const double warp_credit = 1;

static kpca_status start_search(void *shared, const kpca_task *task)
{
    kpca_learner *learner = shared;
    kpca_view_search *search = &learner->searches[task->index];
    const kpca_view_kind kind = (kpca_view_kind)task->index;
    /* The plain view stands in for one that these rows do not allow. */
    if (learner->scope.one_view && kind != learner->scope.view && kind != KPCA_VIEW_PLAIN) {
        return KPCA_OK;
    }
    const kpca_status status = kpca_fit_view(&search->view, &search->arena, kind, learner->all.x,
                                             learner->some.x, task->err);
    search->form = (kpca_likelihood_form){KPCA_KERNEL_LEARNED, search->view.count,
                                          learner->rows->targets, learner->all.groups != NULL};
    search->logs = kpca_arena_doubles(&search->arena, kpca_parameter_count(search->form));
    return status == KPCA_OK ? kpca_arena_status(&search->arena, task->err) : status;
}

/* On fewer rows the rough term can stand in for all the noise. The gradient by ln rho then
 * vanishes with rho, which would never rise again. */
static void revive_noise(const kpca_view_search *search)
{
    const double least = search->logs[kpca_factor_count(search->form)] - 4;
    for (size_t k = kpca_rho_index(search->form); k < kpca_parameter_count(search->form); k++) {
        search->logs[k] = fmax(search->logs[k], least);
    }
}

static kpca_status run_search(void *shared, const kpca_task *task)
{
    const kpca_learner *learner = shared;
    kpca_view_search *search = learner->running[task->index];
    kpca_arena arena = {0};
    kpca_sample blocks[KPCA_MOST_BLOCKS];
    for (size_t b = 0; b < learner->block_count; b++) {
        blocks[b] = kpca_sample_in_view(&arena, &search->view, learner->blocks[b]);
    }
    kpca_posterior posterior = kpca_posterior_new(&arena, search->form, blocks,
                                                  learner->block_count, task->runtime->threads);
    /* Left as free as the smooth term's, the rough term's factors often settle on a single input,
     * and see no local detail in the others. Axes differ so much that they need the freedom. */
    posterior.spreads[1] /= search->view.kind == KPCA_VIEW_AXES ? 1 : 2;
    kpca_posterior_point point = {
        search->logs, 0, kpca_arena_doubles(&arena, kpca_parameter_count(search->form)), {0}};
    kpca_status status = kpca_arena_status(&arena, task->err);
    if (status == KPCA_OK && learner->kind == KPCA_ROUND_FROM_SCRATCH) {
        status = kpca_minimize_from_scratch(&posterior, search->logs, &point.cost,
                                            learner->tolerance, task->runtime, task->err);
    } else if (status == KPCA_OK && learner->kind == KPCA_ROUND_COST_ONLY) {
        status = kpca_posterior_evaluate(&posterior, &point, -INFINITY, task->runtime, task->err);
    } else if (status == KPCA_OK) {
        revive_noise(search);
        status = kpca_posterior_minimize(&posterior, search->logs, &point.cost, learner->tolerance,
                                         task->runtime, task->err);
    }
    search->cost = point.cost - (search->view.kind == KPCA_VIEW_WARPED ? warp_credit : 0);
    kpca_arena_free(&arena);
    return status;
}

/* Keeps the leader, and the views within `margin` of it. */
static void drop_views(kpca_learner *learner, double margin)
{
    learner->leader = learner->running[0];
    for (size_t v = 1; v < learner->running_count; v++) {
        /* Rounding must not choose between views that are alike. */
        if (learner->running[v]->cost < learner->leader->cost - 1e-3) {
            learner->leader = learner->running[v];
        }
    }
    size_t kept = 0;
    for (size_t v = 0; v < learner->running_count; v++) {
        kpca_view_search *search = learner->running[v];
        if (search == learner->leader || search->cost < learner->leader->cost + margin) {
            learner->running[kept++] = search;
        }
    }
    learner->running_count = kept;
}

/* The threads share the blocks if there are several, and otherwise the views. */
static kpca_status run_round(kpca_learner *learner, kpca_round_kind kind, double tolerance,
                             kpca_runtime runtime, kpca_error *err)
{
    learner->kind = kind;
    learner->tolerance = tolerance;
    const size_t at_once = learner->block_count > 1 ? 1 : KPCA_VIEWS;
    return kpca_parallel_dynamic(&runtime, at_once, learner->running_count, run_search, learner,
                                 err);
}

static void use_one_block(kpca_learner *learner, kpca_sample block)
{
    learner->blocks[0] = block;
    learner->block_count = 1;
    learner->block_rows = block.x.rows;
}

/* Neighbours are those of the leader's kernel. The pilot's scattered rows join them, since only
 * they show the trend across the blocks. */
static kpca_status run_block_round(kpca_learner *learner, kpca_block_plan plan, double tolerance,
                                   kpca_runtime runtime, kpca_error *err)
{
    const kpca_view_search *leader = learner->leader;
    const size_t p = leader->form.inputs;
    kpca_arena arena = {0};
    kpca_input_view stretched = leader->view;
    stretched.factors = kpca_arena_doubles(&arena, p);
    for (size_t c = 0; stretched.factors && c < p; c++) {
        stretched.factors[c] =
            leader->view.factors[c] * exp(fmax(leader->logs[c], leader->logs[p + c]));
    }
    const kpca_view places = kpca_sample_in_view(&arena, &stretched, learner->all).x;
    size_t count = 0;
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        const kpca_runtime start = kpca_runtime_hold(&runtime, 0);
        status = kpca_find_blocks(learner->blocks + 1, &count, &arena, plan, learner->all, places,
                                  leader->form.targets.classes > 0, &start, err);
    }
    if (status == KPCA_OK) {
        use_one_block(learner, learner->pilot);
        for (; learner->block_count <= count; learner->block_count++) {
            learner->block_rows += learner->blocks[learner->block_count].x.rows;
        }
        status = run_round(learner, KPCA_ROUND_REFINE, tolerance, runtime, err);
        drop_views(learner, 0);
    }
    kpca_arena_free(&arena);
    return status;
}

/* A pilot on nearly all the rows would do the last round's work twice. */
static size_t count_pilot_rows(kpca_view x)
{
    return x.rows <= PILOT_ROWS ? x.rows : kpca_min(PILOT_ROWS, kpca_max(x.rows / 2, 15 * x.cols));
}

static kpca_status start_learner(kpca_learner *learner, const kpca_runtime *runtime,
                                 kpca_error *err)
{
    const kpca_learning_rows *rows = learner->rows;
    kpca_arena *arena = &learner->arena;
    const size_t most = kpca_min(MOST_ROWS, kpca_max(MOST_CELLS / rows->sample.x.cols, WHOLE_ROWS));
    learner->means = kpca_arena_doubles(arena, rows->sample.y.cols);
    learner->all = kpca_draw_learning_rows(arena, rows, most, learner->means);
    learner->some =
        kpca_sample_draw(arena, learner->all, kpca_all_rows(learner->all), WHOLE_ROWS, rows->seed);
    learner->pilot = kpca_sample_draw(arena, learner->some, kpca_all_rows(learner->some),
                                      count_pilot_rows(learner->some.x), rows->seed);
    kpca_status status = kpca_arena_status(arena, err);
    if (status == KPCA_OK) {
        const kpca_runtime start = kpca_runtime_hold(runtime, 0);
        status = kpca_parallel_dynamic(&start, KPCA_VIEWS, KPCA_VIEWS, start_search, learner, err);
    }
    for (size_t v = 0; v < KPCA_VIEWS; v++) {
        if (learner->searches[v].view.count > 0) {
            learner->running_count = learner->scope.one_view ? 0 : learner->running_count;
            learner->running[learner->running_count++] = &learner->searches[v];
        }
    }
    return status;
}

void kpca_learner_free(kpca_learner *learner)
{
    for (size_t v = 0; v < KPCA_VIEWS; v++) {
        kpca_arena_free(&learner->searches[v].arena);
    }
    kpca_arena_free(&learner->arena);
}

kpca_status kpca_learner_pilot(kpca_learner *learner, const kpca_learner *start,
                               kpca_runtime runtime, kpca_error *err)
{
    kpca_status status = start_learner(learner, &runtime, err);
    if (status == KPCA_OK) {
        for (size_t v = 0; start && v < KPCA_VIEWS; v++) {
            const kpca_view_search *search = &learner->searches[v];
            if (search->view.count > 0) {
                memcpy(search->logs, start->searches[v].logs,
                       kpca_parameter_count(search->form) * sizeof *search->logs);
            }
        }
        use_one_block(learner, learner->pilot);
        status = run_round(learner, start ? KPCA_ROUND_REFINE : KPCA_ROUND_FROM_SCRATCH, 0.2,
                           kpca_runtime_part(&runtime, 0, 0.8), err);
    }
    use_one_block(learner, learner->some);
    if (status == KPCA_OK && learner->running_count > 1 && learner->some.x.rows > PILOT_ROWS) {
        status =
            run_round(learner, KPCA_ROUND_COST_ONLY, 0, kpca_runtime_part(&runtime, 0.8, 1), err);
    }
    if (status == KPCA_OK) {
        const bool saw_all = learner->all.x.rows <= PILOT_ROWS;
        drop_views(learner, saw_all ? 1 : hopeless * (double)learner->some.x.rows);
    }
    return status;
}

kpca_status kpca_learner_finish(kpca_learner *learner, kpca_runtime runtime, kpca_error *err)
{
    const double rows = (double)learner->some.x.rows;
    kpca_status status = KPCA_OK;
    if (learner->all.x.rows <= WHOLE_ROWS) {
        /* A gain of 0.2 means nothing, but on a small table the steps are cheap. */
        const double work = rows * rows * (rows + 20 * (double)learner->leader->form.inputs);
        const double tolerance = fmin(0.2, 0.2 * pow(work / 1e8, 1.5));
        status = run_round(learner, KPCA_ROUND_REFINE, tolerance, kpca_runtime_part(&runtime, 0, 1),
                           err);
        drop_views(learner, 0);
        return status;
    }
    status = run_block_round(learner, first_blocks, 2, kpca_runtime_part(&runtime, 0, 0.3), err);
    return status == KPCA_OK ? run_block_round(learner, last_blocks, 0.5,
                                               kpca_runtime_part(&runtime, 0.3, 1), err)
                             : status;
}

kpca_matrix kpca_learner_left_out(kpca_arena *arena, const kpca_learner *learner)
{
    const kpca_view_search *leader = learner->leader;
    const kpca_sample sample = kpca_sample_in_view(arena, &leader->view, learner->some);
    const size_t n = learner->some.x.rows;
    kpca_likelihood likelihood = kpca_likelihood_new(arena, leader->form, n);
    const kpca_matrix pairs = kpca_arena_matrix(arena, n, 2);
    if (!arena->failed) {
        const kpca_matrix predictions = {kpca_column(&pairs, 1), n, 1};
        kpca_view_copy_to(sample.y, pairs.data, n);
        kpca_set_constant(predictions.data, n, NAN);
        if (isfinite(kpca_likelihood_cost(&likelihood, sample, leader->logs))) {
            kpca_likelihood_left_out(&likelihood, &predictions);
        }
        kpca_add_constant(pairs.data, 2 * n, learner->means[0]);
    }
    return pairs;
}
