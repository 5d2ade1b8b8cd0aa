/* The views compete in rounds, on more rows each time, and each round starts from the last. A
 * view that falls far behind drops out. */
#include "select/best.h"

#include "select/blocks.h"
#include "select/starts.h"
#include "select/views.h"

#include <math.h>

enum {
    PILOT_ROWS = 300,  /* For the first round. */
    WHOLE_ROWS = 1000, /* Up to here the last round has all the rows in one block. */
    MOST_BLOCKS = 32,
    MOST_ROWS = 100000,  /* From which blocks are taken, */
    MOST_CELLS = 1 << 22 /* unless they are wide. */
};

static const kpca_block_plan first_blocks = {.count = 11, .rows = 200};
static const kpca_block_plan last_blocks = {.count = MOST_BLOCKS - 1, .rows = 300};

static const double hopeless = 0.06; /* A view this far behind, in cost for each row, drops out. */

typedef struct {
    kpca_arena arena;
    kpca_input_view view;
    kpca_likelihood_form form;
    double *logs;
    double cost;
} view_search;

typedef enum {
    FROM_SCRATCH,
    COST_ONLY,
    REFINE
} round_kind;

typedef struct {
    const kpca_learning_rows *rows;
    kpca_sample all, some, pilot; /* Each is drawn from the one before. */
    view_search searches[KPCA_VIEWS];
    size_t running_count;
    view_search *running[KPCA_VIEWS];
    view_search *leader;

    round_kind kind; /* Of the round at hand. */
    kpca_sample blocks[MOST_BLOCKS];
    size_t block_count, block_rows;
    double tolerance;
} kernel_learner;

static kpca_status start_search(void *shared, const kpca_task *task)
{
    kernel_learner *learner = shared;
    view_search *search = &learner->searches[task->index];
    const kpca_status status =
        kpca_fit_view(&search->view, &search->arena, (kpca_view_kind)task->index, learner->all.x,
                      learner->some.x, task->err);
    search->form = (kpca_likelihood_form){KPCA_KERNEL_LEARNED, search->view.count,
                                          learner->rows->targets, learner->all.groups != NULL};
    search->logs = kpca_arena_doubles(&search->arena, kpca_parameter_count(search->form));
    return status == KPCA_OK ? kpca_arena_status(&search->arena, task->err) : status;
}

/* On fewer rows the rough term can stand in for all the noise. The gradient by ln rho then
 * vanishes with rho, which would never rise again. */
static void revive_noise(const view_search *search)
{
    const double least = search->logs[kpca_factor_count(search->form)] - 4;
    for (size_t k = kpca_rho_index(search->form); k < kpca_parameter_count(search->form); k++) {
        search->logs[k] = fmax(search->logs[k], least);
    }
}

static kpca_status run_search(void *shared, const kpca_task *task)
{
    const kernel_learner *learner = shared;
    view_search *search = learner->running[task->index];
    kpca_arena arena = {0};
    kpca_sample blocks[MOST_BLOCKS];
    for (size_t b = 0; b < learner->block_count; b++) {
        blocks[b] = kpca_sample_in_view(&arena, &search->view, learner->blocks[b]);
    }
    const kpca_posterior posterior = kpca_posterior_new(
        &arena, search->form, blocks, learner->block_count, task->runtime->threads);
    kpca_posterior_point point = {
        search->logs, 0, kpca_arena_doubles(&arena, kpca_parameter_count(search->form)), {0}};
    kpca_status status = kpca_arena_status(&arena, task->err);
    if (status == KPCA_OK && learner->kind == FROM_SCRATCH) {
        status = kpca_minimize_from_scratch(&posterior, search->logs, &point.cost,
                                            learner->tolerance, task->runtime, task->err);
    } else if (status == KPCA_OK && learner->kind == COST_ONLY) {
        status = kpca_posterior_evaluate(&posterior, &point, -INFINITY, task->runtime, task->err);
    } else if (status == KPCA_OK) {
        revive_noise(search);
        status = kpca_posterior_minimize(&posterior, search->logs, &point.cost, learner->tolerance,
                                         task->runtime, task->err);
    }
    search->cost = point.cost;
    kpca_arena_free(&arena);
    return status;
}

/* Keeps the leader, and the views within `margin` of it. */
static void drop_views(kernel_learner *learner, double margin)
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
        view_search *search = learner->running[v];
        if (search == learner->leader || search->cost < learner->leader->cost + margin) {
            learner->running[kept++] = search;
        }
    }
    learner->running_count = kept;
}

/* The threads share the blocks if there are several, and otherwise the views. */
static kpca_status run_round(kernel_learner *learner, round_kind kind, double tolerance,
                             kpca_runtime runtime, kpca_error *err)
{
    learner->kind = kind;
    learner->tolerance = tolerance;
    const size_t at_once = learner->block_count > 1 ? 1 : KPCA_VIEWS;
    return kpca_parallel_dynamic(&runtime, at_once, learner->running_count, run_search, learner,
                                 err);
}

static void use_one_block(kernel_learner *learner, kpca_sample block)
{
    learner->blocks[0] = block;
    learner->block_count = 1;
    learner->block_rows = block.x.rows;
}

/* Neighbours are those of the leader's kernel. The pilot's scattered rows join them, since only
 * they show the trend across the blocks. */
static kpca_status run_block_round(kernel_learner *learner, kpca_block_plan plan, double tolerance,
                                   kpca_runtime runtime, kpca_error *err)
{
    const view_search *leader = learner->leader;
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
        status = run_round(learner, REFINE, tolerance, runtime, err);
        drop_views(learner, 0);
    }
    kpca_arena_free(&arena);
    return status;
}

static kpca_status run_rounds(kernel_learner *learner, const kpca_runtime *runtime, kpca_error *err)
{
    const double rows = (double)learner->some.x.rows;
    use_one_block(learner, learner->pilot);
    kpca_status status =
        run_round(learner, FROM_SCRATCH, 0.2, kpca_runtime_part(runtime, 0, 0.2), err);
    use_one_block(learner, learner->some);
    if (status == KPCA_OK && learner->running_count > 1 && learner->some.x.rows > PILOT_ROWS) {
        status = run_round(learner, COST_ONLY, 0, kpca_runtime_part(runtime, 0.2, 0.25), err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    drop_views(learner, hopeless * rows);
    if (learner->all.x.rows <= WHOLE_ROWS) {
        /* A gain of 0.1 means nothing, but on few rows the steps are cheap. */
        const double tolerance = 0.2 * pow(rows / WHOLE_ROWS, 3);
        status = run_round(learner, REFINE, tolerance, kpca_runtime_part(runtime, 0.25, 1), err);
        drop_views(learner, 0);
        return status;
    }
    status = run_block_round(learner, first_blocks, 2, kpca_runtime_part(runtime, 0.25, 0.5), err);
    return status == KPCA_OK
               ? run_block_round(learner, last_blocks, 0.5, kpca_runtime_part(runtime, 0.5, 1), err)
               : status;
}

static kpca_status write_kernel(kpca_learned_kernel *learned, kpca_input_map *map,
                                const view_search *search, kpca_error *err)
{
    const kpca_input_view *view = &search->view;
    const size_t p = view->count;
    learned->view = view->name;
    learned->rough = exp(search->logs[2 * p]);
    learned->parameters = kpca_parameter_count(search->form);
    for (size_t k = kpca_rho_index(search->form); k < learned->parameters; k++) {
        learned->rho += exp(search->logs[k]); /* To the fit, what a group shares is noise too. */
    }
    kpca_status status = kpca_matrix_new(&map->stretch, p, KPCA_STRETCH_COLUMNS, err);
    for (size_t c = 0; c < map->stretch.rows; c++) {
        kpca_column(&map->stretch, KPCA_SOURCE)[c] = (double)view->sources[c];
        kpca_column(&map->stretch, KPCA_SMOOTH)[c] = view->factors[c] * exp(search->logs[c]);
        kpca_column(&map->stretch, KPCA_ROUGH)[c] = view->factors[c] * exp(search->logs[p + c]);
    }
    if (status == KPCA_OK && !kpca_is_empty(&view->warp)) {
        status = kpca_matrix_copy(&map->warp, kpca_view_of(&view->warp), err);
    }
    if (status == KPCA_OK && !kpca_is_empty(&view->axes)) {
        status = kpca_matrix_copy(&map->axes, kpca_view_of(&view->axes), err);
    }
    return status;
}

kpca_status kpca_learn_kernel(kpca_learned_kernel *learned, kpca_input_map *map,
                              const kpca_learning_rows *rows, const kpca_runtime *runtime,
                              kpca_error *err)
{
    *learned = (kpca_learned_kernel){0};
    kpca_arena arena = {0};
    const size_t most = kpca_min(MOST_ROWS, kpca_max(MOST_CELLS / rows->sample.x.cols, WHOLE_ROWS));
    kernel_learner learner = {.rows = rows, .all = kpca_draw_learning_rows(&arena, rows, most)};
    learner.some =
        kpca_sample_draw(&arena, learner.all, kpca_all_rows(learner.all), WHOLE_ROWS, rows->seed);
    learner.pilot =
        kpca_sample_draw(&arena, learner.some, kpca_all_rows(learner.some), PILOT_ROWS, rows->seed);
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        const kpca_runtime start = kpca_runtime_hold(runtime, 0);
        status = kpca_parallel_dynamic(&start, KPCA_VIEWS, KPCA_VIEWS, start_search, &learner, err);
    }
    for (size_t v = 0; v < KPCA_VIEWS; v++) {
        if (learner.searches[v].view.count > 0) {
            learner.running[learner.running_count++] = &learner.searches[v];
        }
    }
    if (status == KPCA_OK) {
        status = run_rounds(&learner, runtime, err);
    }
    if (status == KPCA_OK) {
        learned->rows = kpca_min(learner.block_rows, learner.all.x.rows);
        status = write_kernel(learned, map, learner.leader, err);
    }
    for (size_t v = 0; v < KPCA_VIEWS; v++) {
        kpca_arena_free(&learner.searches[v].arena);
    }
    kpca_arena_free(&arena);
    return status;
}
