/* What a model learned: which inputs it needs, and how its prediction moves with them. */
#ifndef KPCA_DIAGNOSE_EXPLANATION_H
#define KPCA_DIAGNOSE_EXPLANATION_H

#include "diagnose/folds.h"

/* A band is a run of neighbouring inputs that are shuffled together, because each could stand in
 * for the others. Most bands are single inputs. */
typedef struct {
    size_t bands;
    size_t *starts;   /* Band b is the inputs starts[b] to starts[b + 1] - 1. */
    kpca_matrix rise; /* bands x targets: of the RMSE or the error rate. Empty if not measured. */
    kpca_arena arena;
} kpca_importance;

typedef struct {
    const kpca_problem *problem;
    const kpca_candidate *chosen; /* As in kpca_fold_plan. */
    const kpca_input_map *map;    /* The model's, to fill missing values. */
    const size_t *units;
} kpca_importance_request;

/* Refits without some rows, and shuffles each band among those. The caller frees the arena,
 * whatever the outcome (importance.c). */
kpca_status kpca_measure_importance(kpca_importance *importance,
                                    const kpca_importance_request *request,
                                    const kpca_runtime *runtime, kpca_error *err);

enum {
    KPCA_EFFECT_POINTS = 25,
    KPCA_EFFECT_INPUTS = 4
};

/* The mean prediction over some training rows, with one input set to each of a few values. */
typedef struct {
    size_t input, points;
    double x[KPCA_EFFECT_POINTS]; /* For a category, the level's number. */
    kpca_matrix means; /* A column for each class's probability, or one for the target. */
} kpca_effect;

/* Lists the inputs that matter most to a target, leaving out long bands, where moving one input
 * alone would make impossible rows. Returns how many (effects.c). */
size_t kpca_leading_inputs(const kpca_importance *importance, size_t target,
                           size_t inputs[KPCA_EFFECT_INPUTS]);

/* For effect->input. The means live in the arena. */
kpca_status kpca_find_effect(kpca_effect *effect, kpca_arena *arena, const kpca_model *model,
                             const kpca_problem *problem, size_t target,
                             const kpca_runtime *runtime, kpca_error *err);

#endif
