#include "select/best.h"

#include "select/learner.h"
#include "select/log_target.h"

#include <math.h>

static kpca_status write_kernel(kpca_learned_kernel *learned, kpca_input_map *map,
                                const kpca_view_search *search, kpca_error *err)
{
    const kpca_input_view *view = &search->view;
    const size_t p = view->count;
    learned->view = view->kind;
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

static kpca_status compare_log(bool *log_wins, const kpca_learner *plain,
                               const kpca_learner *logged, kpca_error *err)
{
    kpca_arena arena = {0};
    const kpca_matrix of_plain = kpca_learner_left_out(&arena, plain);
    const kpca_matrix of_log = kpca_learner_left_out(&arena, logged);
    const kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        *log_wins = kpca_log_is_preferred(kpca_view_of(&of_plain), kpca_column(&of_log, 1),
                                          plain->all.x.rows > plain->some.x.rows);
    }
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_learn_kernel(kpca_learned_kernel *learned, kpca_input_map *map,
                              const kpca_learning_rows *rows, kpca_kernel_scope scope,
                              const kpca_runtime *runtime, kpca_error *err)
{
    *learned = (kpca_learned_kernel){0};
    const bool try_log = scope.try_log && kpca_log_is_worth_trying(rows->sample.y);
    kpca_learning_rows log_rows = *rows;
    kpca_learner plain = {.rows = rows, .scope = scope};
    kpca_learner logged = {.rows = &log_rows, .scope = scope};
    kpca_status status =
        kpca_learner_pilot(&plain, NULL, kpca_runtime_part(runtime, 0, try_log ? 0.15 : 0.25), err);
    if (status == KPCA_OK && try_log) {
        log_rows.sample.y = kpca_logarithms(&logged.arena, rows->sample.y);
        status = kpca_arena_status(&logged.arena, err);
        if (status == KPCA_OK) {
            status =
                kpca_learner_pilot(&logged, &plain, kpca_runtime_part(runtime, 0.15, 0.25), err);
        }
        if (status == KPCA_OK) {
            status = compare_log(&learned->log, &plain, &logged, err);
        }
    }
    kpca_learner *learner = learned->log ? &logged : &plain;
    if (status == KPCA_OK) {
        status = kpca_learner_finish(learner, kpca_runtime_part(runtime, 0.25, 1), err);
    }
    if (status == KPCA_OK) {
        learned->rows = kpca_min(learner->block_rows, learner->all.x.rows);
        status = write_kernel(learned, map, learner->leader, err);
    }
    kpca_learner_free(&plain);
    kpca_learner_free(&logged);
    return status;
}
