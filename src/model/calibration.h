/* How far a prediction can be trusted: its interval, and how novel its row is. Both rank a new row
 * among training rows that were left out, so they need nothing of the estimator but its residuals,
 * and serve every model. */
#ifndef KPCA_MODEL_CALIBRATION_H
#define KPCA_MODEL_CALIBRATION_H

#include "base/runtime.h"
#include "regression/sample.h"

enum {
    KPCA_KNOTS = 5
};

/* The columns of `units`, after the shift and the divisor that standardize an input. */
enum {
    KPCA_METRIC = 2, /* Its weight in the kernel's distances. */
    KPCA_CONTINUOUS, /* 1 if it has more than two values. */
    KPCA_UNIT_COLUMNS
};

/* The entries of `levels`. */
enum {
    KPCA_USUAL_DISTANCE, /* The training rows' median distance to their neighbours. */
    KPCA_HIGH_DISTANCE,  /* A high quantile of the same. */
    KPCA_USUAL_EXTREME,  /* The median of their largest standardized input. */
    KPCA_HIGH_EXTREME,   /* A high quantile of the same. */
    KPCA_EDGE,           /* The gap, in the kernel's metric, past which a row is remote. */
    KPCA_RADIUS,         /* A row's typical distance from the center, in that metric. */
    KPCA_LEVELS
};

/* The columns of a factor of the noise scale, which is piecewise linear in one feature. */
enum {
    KPCA_FACTOR_TARGET,
    KPCA_FACTOR_FEATURE, /* The gap to the nearest row, the prediction, or 2 plus an input. */
    KPCA_FACTOR_KNOTS,
    KPCA_FACTOR_VALUES = KPCA_FACTOR_KNOTS + KPCA_KNOTS,
    KPCA_FACTOR_COLUMNS = KPCA_FACTOR_VALUES + KPCA_KNOTS
};

/* Absent if it has no reference rows. Inputs here are filled, and flagged, but not yet scaled. */
typedef struct {
    kpca_matrix units;     /* q x 4 */
    kpca_matrix reference; /* Some training rows, standardized. */
    kpca_matrix levels;    /* 6 x 1 */
    kpca_matrix novelty;   /* The training rows' novelty scores, ascending. */

    /* Empty unless the targets are numbers. */
    kpca_matrix factors;
    kpca_matrix residuals; /* |residual| / noise scale, ascending, a column for each target. */
    kpca_matrix target_sd;
    kpca_matrix missing_factors; /* For each target, on the sd from missing inputs. */
    kpca_matrix targets;         /* Of the reference rows. */

    size_t *left_out_with; /* Each reference row's unit. A model's file does not keep these. */
} kpca_calibration;

typedef struct {
    kpca_view x;           /* The training rows, filled. */
    const double *metric;  /* For each of its columns, its weight per sd in the kernel. */
    const size_t *units;   /* Rows with one value were left out together. NULL: one at a time. */
    kpca_view y, left_out; /* Numeric targets, or no columns, and NaN or their predictions. */
    double tuned;          /* How many parameters were tuned on those same predictions. */
    uint64_t seed;
    kpca_row_list ranked; /* From kpca_choose_ranked_rows. */
    kpca_view missing_sd; /* Of those rows alone; see kpca_model_missing_sd. */
} kpca_calibration_rows;

/* The training rows among which new rows are ranked: those with predictions, or a sample. */
kpca_row_list kpca_choose_ranked_rows(kpca_arena *arena, kpca_view x, kpca_view left_out,
                                      uint64_t seed);

/* The caller frees the calibration, whatever the outcome. */
kpca_status kpca_calibrate(kpca_calibration *calibration, const kpca_calibration_rows *rows,
                           const kpca_runtime *runtime, kpca_error *err);
void kpca_calibration_free(kpca_calibration *calibration);

/* Whether a calibration from a file fits together. */
bool kpca_calibration_is_valid(const kpca_calibration *calibration, size_t inputs,
                               size_t numeric_targets);

/* Where rows stand among the reference rows. */
typedef struct {
    kpca_view x;       /* Standardized. */
    double *gaps;      /* To the nearest row, in the kernel's metric. */
    size_t *nearest;   /* Which row that is. */
    double *distances; /* To the nearest few, with every input counting alike. */
    double *extremes;  /* The largest standardized input. */
} kpca_positions;

typedef enum {
    KPCA_FOR_INTERVALS, /* The gaps, and the nearest rows. */
    KPCA_FOR_NOVELTY    /* The distances, and the extremes. */
} kpca_position_use;

/* For filled rows. `units` is NULL for new rows. Training rows give theirs, and are then placed as
 * if they had been left out. */
kpca_status kpca_find_positions(kpca_positions *positions, kpca_arena *arena,
                                const kpca_calibration *calibration, kpca_view x,
                                const size_t *units, kpca_position_use use,
                                const kpca_runtime *runtime, kpca_error *err);

/* The share of the training rows that are as novel as row i, or more. */
double kpca_novelty_p_value(const kpca_calibration *calibration, const kpca_positions *positions,
                            size_t i);

/* ---- Intervals (intervals.c). ---- */

typedef struct {
    const kpca_positions *positions;
    const size_t *units;
    kpca_view y, left_out, missing_sd; /* A column for each target. */
    double tuned_share;                /* Tuned parameters for each training row. */
} kpca_residual_rows;

/* Sets the part for numeric targets, from rows that all have predictions. */
kpca_status kpca_calibrate_intervals(kpca_calibration *calibration, const kpca_residual_rows *rows,
                                     kpca_error *err);

/* KPCA_ERR_INPUT if there were too few rows for this level. */
kpca_status kpca_check_level(const kpca_calibration *calibration, double level, kpca_error *err);

typedef struct {
    double lower, upper;
} kpca_interval;

/* The coded prediction of one target for one row of the positions. */
typedef struct {
    size_t row, target;
    double value;
    double missing_half_width; /* What the row's missing inputs alone would give. */
} kpca_prediction;

kpca_interval kpca_interval_at(const kpca_calibration *calibration, const kpca_positions *positions,
                               kpca_prediction prediction, double level);

#endif
