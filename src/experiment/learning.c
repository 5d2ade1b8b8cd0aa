/* The medians of the learning curves over the trials. */
#include "experiment/learning.h"

#include "base/arena.h"
#include "base/statistics.h"

#include <math.h>
#include <string.h>

const size_t kpca_learning_sizes[KPCA_LEARNING_SIZES] = {10, 25, 50, KPCA_LEARNING_ATOMS - 1};
const size_t kpca_learning_ends[KPCA_LEARNING_POINTS] = {
    10, 20, 35, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, KPCA_LEARNING_SAMPLES};

const char *kpca_learner_name(kpca_learner learner)
{
    static const char *const names[KPCA_LEARNERS] = {"rls_uncentered", "rls_intercept",
                                                     "rls_centered",   "nlms_uncentered",
                                                     "nlms_centered",  "knlms"};
    return names[learner];
}

typedef struct {
    const kpca_experiment_options *options;
    size_t count;
    kpca_learning_trial *trials;
    double *values; /* Space for one number of each trial. */
} all_trials;

static kpca_status run_trial(void *shared, const kpca_task *task)
{
    const all_trials *all = shared;
    return kpca_learning_trial_run(&all->trials[task->index], all->options, task->index, task->err);
}

/* The median of one field over the trials. `first` points to that field in the first trial. */
static double median(const all_trials *all, const double *first)
{
    const ptrdiff_t offset = (const char *)first - (const char *)all->trials;
    for (size_t t = 0; t < all->count; t++) {
        memcpy(&all->values[t], (const char *)&all->trials[t] + offset, sizeof *first);
    }
    return kpca_quantile(all->values, kpca_sort(all->values, all->count), 0.5);
}

/* `by_step` are the first trial's curves. */
static kpca_learning_curve best_median_curve(const all_trials *all,
                                             const kpca_learning_curve *by_step)
{
    const kpca_learning_curve *best = by_step;
    for (size_t s = 1; s < KPCA_LEARNING_STEPS; s++) {
        best = median(all, &by_step[s].late) < median(all, &best->late) ? &by_step[s] : best;
    }
    kpca_learning_curve curve = {
        .early = median(all, &best->early), .late = median(all, &best->late), .step = best->step};
    for (size_t i = 0; i < KPCA_LEARNING_POINTS; i++) {
        curve.stretches[i] = median(all, &best->stretches[i]);
    }
    return curve;
}

static double gain(const kpca_learning *learning, kpca_learner from, kpca_learner to)
{
    const size_t all = KPCA_LEARNING_SIZES - 1;
    return 20 * log10(learning->curves[from][all].late / learning->curves[to][all].late);
}

kpca_status kpca_learning_run(kpca_learning *learning, const kpca_experiment_options *options,
                              size_t trials, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_arena arena = {0};
    all_trials all = {options, trials, kpca_arena_alloc(&arena, trials, sizeof *all.trials), NULL};
    all.values = kpca_arena_doubles(&arena, trials);
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "running the streams");
        status = kpca_parallel_for(&stage, trials, run_trial, &all, err);
    }
    if (status == KPCA_OK) {
        *learning = (kpca_learning){.trials = trials};
        for (kpca_learner l = 0; l < KPCA_LEARNERS; l++) {
            for (size_t s = kpca_first_size(l); s < KPCA_LEARNING_SIZES; s++) {
                learning->curves[l][s] = best_median_curve(&all, all.trials[0].curves[l][s]);
            }
        }
        learning->gain_of_components = gain(learning, KPCA_KNLMS_ON_ATOMS, KPCA_NLMS_CENTERED);
        learning->gain_of_centering = gain(learning, KPCA_RLS_UNCENTERED, KPCA_RLS_CENTERED);
        learning->gain_beyond_intercept = gain(learning, KPCA_RLS_INTERCEPT, KPCA_RLS_CENTERED);
    }
    kpca_arena_free(&arena);
    return status;
}
