/* The two simple predictors beside which a filter's error is shown. */
#ifndef KPCA_ONLINE_BASELINES_H
#define KPCA_ONLINE_BASELINES_H

#include "online/linear.h"

typedef struct {
    kpca_rls linear;
    uint64_t rows;    /* That they have learned from. */
    double low, high; /* Of the targets so far. */
    double previous;  /* The last target. */
} kpca_running_baselines;

kpca_running_baselines kpca_running_baselines_new(kpca_arena *arena, size_t inputs);

/* The doubles of `work` that the next two functions need. */
static inline size_t kpca_running_baselines_work_size(size_t inputs)
{
    return 2 * (inputs + 1);
}

double kpca_running_baselines_predict_linear(const kpca_running_baselines *baselines,
                                             const double *x, double *work);

/* x is NULL if only the target is known. */
void kpca_running_baselines_learn(kpca_running_baselines *baselines, const double *x, double y,
                                  double *work);

void kpca_running_baselines_archive(kpca_running_baselines *baselines, kpca_archive *archive);

#endif
