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

/* Fits the factors to the residuals' sizes, and divides each size by its row's scale. `work` has
 * three columns of as many rows. Writes KPCA_FACTOR_COLUMNS entries for each factor, and returns
 * how many factors there are. *tuned_share gets their parameters for each independent row. */
size_t kpca_fit_noise_scale(const kpca_noise_rows *rows, double *sizes, const kpca_matrix *work,
                            double *entries, double *tuned_share);

double kpca_noise_scale(kpca_view factors, const kpca_positions *positions,
                        kpca_prediction prediction);

#endif
