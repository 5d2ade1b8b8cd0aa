/* The search for the kernel's width, by the centered fit's error on rows left out. */
#ifndef KPCA_SELECT_WIDTH_SEARCH_H
#define KPCA_SELECT_WIDTH_SEARCH_H

#include "select/geometry.h"
#include "select/regressor.h"

/* One target at one width. Errors are on the coded target. */
typedef struct {
    size_t components;
    double loo_error;
    double rho, ridge_loo_error; /* NaN unless ridge was tried. */
    double *loo;                 /* For d = 0 to the trial's `last`. */
} kpca_target_trial;

typedef struct {
    double sigma;
    size_t rows; /* Fewer than n where the scan used a sample. */
    size_t rank, last;
    kpca_target_trial *targets;
    kpca_arena arena;
} kpca_width_trial;

typedef struct {
    kpca_width_trial *trials;      /* By rows, then by sigma. */
    size_t count;                  /* 0 where the width was given, or the kernel has none. */
    double sigma[KPCA_ESTIMATORS]; /* The best for each estimator. */
    bool widest[KPCA_ESTIMATORS];  /* Whether that lies in the widest octave. */
    kpca_regressor ridge; /* At ridge's width, if it was asked for and is as good as a new fit. */
} kpca_width_scan;

typedef struct {
    kpca_pipeline_request pipeline; /* All but the width; its sigma is the median distance. */
    bool wanted[KPCA_ESTIMATORS];   /* Whose widths to refine. */
    const kpca_input_map *map;      /* If not NULL, asks for the scan's ridge. */
} kpca_width_request;

/* The caller frees the scan, whatever the outcome. */
kpca_status kpca_search_width(kpca_width_scan *scan, const kpca_width_request *request,
                              const kpca_runtime *runtime, kpca_error *err);
void kpca_width_scan_free(kpca_width_scan *scan);

#endif
