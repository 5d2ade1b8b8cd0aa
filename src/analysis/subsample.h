/* Some of a sample's rows, copied. */
#ifndef KPCA_ANALYSIS_SUBSAMPLE_H
#define KPCA_ANALYSIS_SUBSAMPLE_H

#include "analysis/pipeline.h"

typedef struct {
    kpca_sample sample; /* Of the copies below, or the whole sample itself. */
    kpca_matrix x, y;
} kpca_subsample;

typedef struct {
    kpca_sample from;
    bool precomputed;   /* Then a row takes its column along. */
    const size_t *rows; /* To choose among, ascending; NULL for all. */
    size_t count;       /* Of those. */
    uint64_t seed;
} kpca_population;

/* All of the population, or `most` of its rows at random. The caller frees the subsample, whatever
 * the outcome. */
kpca_status kpca_subsample_draw(kpca_subsample *subsample, const kpca_population *population,
                                size_t most, kpca_error *err);
void kpca_subsample_free(kpca_subsample *subsample);

#endif
