/* The steps from a row in the table's units to the row that the kernel sees. */
#ifndef KPCA_MODEL_INPUT_MAP_H
#define KPCA_MODEL_INPUT_MAP_H

#include "base/arena.h"
#include "model/columns.h"

/* The columns of the matrices below. */
enum {
    KPCA_MEAN,
    KPCA_SD,
    KPCA_LOWEST,
    KPCA_HIGHEST,
    KPCA_SUMMARY_COLUMNS
};
enum {
    KPCA_SHIFT, /* x' = (x - shift) / divisor */
    KPCA_DIVISOR,
    KPCA_POWER /* Of the Yeo-Johnson transformation, which comes before the shift. */
};
enum {
    KPCA_SOURCE, /* Which column of the step before. */
    KPCA_SMOOTH, /* Its factor in the learned kernel's smooth half. */
    KPCA_ROUGH,  /* Its factor in the rough half. */
    KPCA_STRETCH_COLUMNS
};

/* x has p columns, and q once the missing flags are added. A step that is empty is skipped. */
typedef struct {
    kpca_matrix summary;    /* p x 4, of the training values; empty in a version 1 model. */
    kpca_matrix categories; /* The first column and the width of each category. */

    bool imputes;
    kpca_matrix precision; /* p x p, of the standardized inputs. If empty, means fill the gaps. */
    kpca_matrix flagged;   /* Columns that get another, which is 1 where they were missing. */

    kpca_matrix scaling; /* q x 2 */
    kpca_matrix warp;    /* q x 3 */
    kpca_matrix axes;    /* q x k: the row times this. */
    kpca_matrix stretch; /* Makes the two halves of a row for the learned kernel. */
} kpca_input_map;

static inline size_t kpca_map_inputs(const kpca_input_map *map)
{
    return map->scaling.rows - map->flagged.rows;
}

size_t kpca_map_outputs(const kpca_input_map *map);

/* The caller frees a map or a copy, whatever the outcome. This sets the summary and categories. */
kpca_status kpca_map_start(kpca_input_map *map, const kpca_columns *columns, kpca_view x,
                           kpca_error *err);
kpca_status kpca_map_copy(kpca_input_map *copy, const kpca_input_map *map, kpca_error *err);
void kpca_map_free(kpca_input_map *map);

/* Whether a map from a file fits together. */
bool kpca_map_is_valid(const kpca_input_map *map);

/* All the steps, into a new matrix. */
kpca_status kpca_map_apply(const kpca_input_map *map, kpca_view x, kpca_matrix *out,
                           kpca_error *err);

/* Sets each column's shift to its mean, unless `shift` is false, and its divisor to its sd. A
 * column that is constant keeps a divisor of 1. */
void kpca_fit_scaling(kpca_matrix *scaling, kpca_view x, bool shift);
void kpca_apply_scaling(const kpca_matrix *scaling, kpca_matrix *x);

double kpca_yeo_johnson(double value, double power);

/* ---- Missing values (impute.c). ---- */

/* Sets `imputes`, the precision, and the flags. A column gets a flag if the targets differ where it
 * is missing, or with `flag_common` if it is often missing. */
kpca_status kpca_fit_imputation(kpca_input_map *map, kpca_view x, kpca_view y, bool flag_common,
                                kpca_error *err);

/* The first step alone: a new matrix of q columns, with each NaN replaced by its expected value
 * given the rest of its row. */
kpca_status kpca_map_fill(const kpca_input_map *map, kpca_view x, kpca_matrix *out,
                          kpca_error *err);

enum {
    KPCA_DRAWS = 8
};

/* Replaces each NaN in x. Draw 0 gives its expected value, and draws 1 to KPCA_DRAWS give values
 * that vary about that as the missing input would. */
kpca_status kpca_fill_missing(const kpca_input_map *map, size_t draw, kpca_matrix *x,
                              kpca_error *err);

/* ---- Rows unlike the training rows (unfamiliar.c). ---- */

/* A column of row i that is far outside its training range, or the first column of a category
 * whose level training never saw; SIZE_MAX if there is none. */
size_t kpca_find_outside(const kpca_input_map *map, size_t training_rows, kpca_view x, size_t i);

/* A row with an unseen level is predicted as the mean over the commonest known levels. */
typedef struct {
    kpca_view x;     /* The rows with the commonest level in its place, then the other versions. */
    size_t rows;     /* As given. */
    size_t *owners;  /* The row of each further version. */
    double *weights; /* The share of each further version in its row's mean. */
} kpca_known_levels;

kpca_known_levels kpca_replace_unseen(kpca_arena *arena, const kpca_input_map *map, kpca_view x);

/* Reduces predictions for all the versions to one for each row. Unless it is NULL, `spreads`
 * (rows x the predictions' columns) gets the greatest distance of a version from the mean. */
void kpca_average_versions(const kpca_known_levels *known, kpca_matrix *predictions,
                           kpca_matrix *spreads);

#endif
