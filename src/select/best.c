/* Each view gets a rough search on a few rows. The one that explains more rows best is then
 * refined: on all the rows at once if they are few, or else on blocks of neighbouring rows. */
#include "select/best.h"

#include "select/partition.h"
#include "select/starts.h"
#include "select/views.h"

#include <math.h>

enum {
    PILOT_ROWS = 300,
    JUDGING_ROWS = 1000,
    WHOLE_ROWS = 1000,
    BLOCK_ROWS = 400,
    MOST_BLOCKS = 11,
    MOST_ROWS = 100000,
    MOST_CELLS = 1 << 22
};

static const double pilot_tolerance = 0.2;

typedef struct {
    kpca_arena arena;
    kpca_input_view view;
    kpca_likelihood_form form;
    double *logs;
    double cost;
} view_search;

typedef struct {
    const kpca_learning_rows *rows;
    kpca_sample all, judging, pilot; /* Each is drawn from the one before. */
    view_search searches[KPCA_VIEWS];
} kernel_learner;

static kpca_status judge_view(view_search *search, kpca_sample rows, const kpca_runtime *runtime,
                              kpca_error *err)
{
    kpca_arena arena = {0};
    const kpca_sample block = kpca_sample_in_view(&arena, &search->view, rows);
    const kpca_posterior posterior = kpca_posterior_new(&arena, search->form, &block, 1, 1);
    kpca_posterior_point point = kpca_posterior_point_new(&arena, &posterior);
    point.logs = search->logs;
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        status = kpca_posterior_evaluate(&posterior, &point, -INFINITY, runtime, err);
        search->cost = point.cost;
    }
    kpca_arena_free(&arena);
    return status;
}

static kpca_status search_view(void *shared, const kpca_task *task)
{
    kernel_learner *learner = shared;
    view_search *search = &learner->searches[task->index];
    search->cost = INFINITY;
    kpca_status status = kpca_fit_view(&search->view, &search->arena, (kpca_view_kind)task->index,
                                       learner->all.x, learner->judging.x, task->err);
    if (status != KPCA_OK || search->view.count == 0) {
        return status;
    }
    search->form = (kpca_likelihood_form){KPCA_KERNEL_LEARNED, search->view.count,
                                          learner->rows->targets, learner->all.groups != NULL};
    search->logs = kpca_arena_doubles(&search->arena, kpca_parameter_count(search->form));

    kpca_arena arena = {.failed = search->arena.failed};
    const kpca_sample block = kpca_sample_in_view(&arena, &search->view, learner->pilot);
    const kpca_posterior posterior = kpca_posterior_new(&arena, search->form, &block, 1, 1);
    status = kpca_arena_status(&arena, task->err);
    if (status == KPCA_OK) {
        status = kpca_minimize_from_scratch(&posterior, search->logs, &search->cost,
                                            pilot_tolerance, task->runtime, task->err);
    }
    kpca_arena_free(&arena);
    if (status == KPCA_OK && learner->judging.x.rows > learner->pilot.x.rows) {
        const kpca_runtime end = kpca_runtime_part(task->runtime, 1, 1);
        status = judge_view(search, learner->judging, &end, task->err);
    }
    return status;
}

/* Blocks of neighbours tell the rough term's widths, as the leaves will meet them. Returns how many
 * it made, evenly spread over a partition of the rows. */
static kpca_status add_local_blocks(kpca_arena *arena, const view_search *search, kpca_sample rows,
                                    kpca_sample *blocks, size_t *count, const kpca_runtime *runtime,
                                    kpca_error *err)
{
    const size_t p = search->form.inputs;
    const kpca_matrix scaled = kpca_arena_copy(arena, rows.x);
    for (size_t c = 0; c < scaled.cols; c++) {
        const double factor = exp(fmax(search->logs[c], search->logs[p + c]));
        for (size_t i = 0; i < scaled.rows; i++) {
            kpca_column(&scaled, c)[i] *= factor;
        }
    }
    kpca_partition partition = {0};
    kpca_status status = kpca_arena_status(arena, err);
    if (status == KPCA_OK) {
        status =
            kpca_partition_rows(&partition, kpca_view_of(&scaled), BLOCK_ROWS, 0, runtime, err);
    }
    const size_t wanted = kpca_min(partition.count, MOST_BLOCKS);
    for (size_t b = 0; status == KPCA_OK && b < wanted; b++) {
        const kpca_part *part = &partition.parts[(2 * b + 1) * partition.count / (2 * wanted)];
        blocks[(*count)++] = kpca_sample_gather(arena, rows, part->rows, part->count);
    }
    kpca_partition_free(&partition);
    return status;
}

static kpca_status refine(view_search *search, const kernel_learner *learner, size_t *rows_used,
                          const kpca_runtime *runtime, kpca_error *err)
{
    kpca_arena arena = {0};
    kpca_sample blocks[1 + MOST_BLOCKS];
    size_t count = 1;
    const bool whole = learner->all.x.rows <= WHOLE_ROWS;
    blocks[0] = kpca_sample_in_view(&arena, &search->view, whole ? learner->all : learner->pilot);
    kpca_status status = KPCA_OK;
    if (!whole) {
        const kpca_runtime start = kpca_runtime_part(runtime, 0, 0);
        const kpca_sample rows = kpca_sample_in_view(&arena, &search->view, learner->all);
        status = add_local_blocks(&arena, search, rows, blocks, &count, &start, err);
    }
    const kpca_posterior posterior =
        kpca_posterior_new(&arena, search->form, blocks, count, runtime->threads);
    *rows_used = kpca_min(posterior.rows, learner->all.x.rows);
    status = status == KPCA_OK ? kpca_arena_status(&arena, err) : status;
    if (status == KPCA_OK) {
        /* A gain below 0.1 means nothing, but on few rows the steps are cheap. */
        const double tolerance = 0.1 * pow(fmin(1, (double)posterior.rows / 800), 3);
        status = kpca_posterior_minimize(&posterior, search->logs, &search->cost, tolerance,
                                         runtime, err);
    }
    kpca_arena_free(&arena);
    return status;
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
        kpca_column(&map->stretch, KPCA_SMOOTH)[c] = exp(search->logs[c]);
        kpca_column(&map->stretch, KPCA_ROUGH)[c] = exp(search->logs[p + c]);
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
    const size_t most =
        kpca_min(MOST_ROWS, kpca_max(MOST_CELLS / rows->sample.x.cols, JUDGING_ROWS));
    kernel_learner learner = {.rows = rows, .all = kpca_draw_learning_rows(&arena, rows, most)};
    learner.judging =
        kpca_sample_draw(&arena, learner.all, kpca_all_rows(learner.all), JUDGING_ROWS, rows->seed);
    learner.pilot = kpca_sample_draw(&arena, learner.judging, kpca_all_rows(learner.judging),
                                     PILOT_ROWS, rows->seed);
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        const kpca_runtime part = kpca_runtime_part(runtime, 0, 0.3);
        status = kpca_parallel_dynamic(&part, KPCA_VIEWS, KPCA_VIEWS, search_view, &learner, err);
    }
    view_search *best = &learner.searches[KPCA_VIEW_PLAIN];
    for (size_t v = 0; v < KPCA_VIEWS; v++) {
        /* The margin keeps rounding from choosing between views that are alike. */
        best = learner.searches[v].cost < best->cost - 1e-3 ? &learner.searches[v] : best;
    }
    if (status == KPCA_OK) {
        const kpca_runtime part = kpca_runtime_part(runtime, 0.3, 1);
        status = refine(best, &learner, &learned->rows, &part, err);
    }
    if (status == KPCA_OK) {
        status = write_kernel(learned, map, best, err);
    }
    for (size_t v = 0; v < KPCA_VIEWS; v++) {
        kpca_arena_free(&learner.searches[v].arena);
    }
    kpca_arena_free(&arena);
    return status;
}
