/* How large a row's error tends to be, relative to the average row's. The scale is a product of a
 * few factors, each piecewise linear in one feature of the row. */
#ifndef KPCA_MODEL_NOISE_SCALE_H
#define KPCA_MODEL_NOISE_SCALE_H

#include "model/calibration.h"

enum {
    KPCA_MOST_FACTORS = 12 /* For each target. */
};

typedef struct {
    const kpca_positions *positions;
    const kpca_grouping *groups;
    size_t target;
    const double *predictions; /* Of that target, for the rows left out. */
} kpca_noise_rows;

typedef struct {
    double *entries; /* The caller's room for KPCA_FACTOR_COLUMNS of them for each factor. */
    size_t count;
    double tuned_share; /* The factors' parameters for each independent row. */
} kpca_noise_factors;

/* Fits the factors to the residuals' sizes, and divides each size by its row's scale. */
kpca_status kpca_fit_noise_scale(kpca_noise_factors *factors, const kpca_noise_rows *rows,
                                 double *sizes, kpca_error *err);

double kpca_noise_scale(kpca_view factors, const kpca_positions *positions,
                        kpca_prediction prediction);

#endif
