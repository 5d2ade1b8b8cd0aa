/* Kernel ridge regression on the stored rows that lie nearest to the input. It resolves detail for
 * which a fixed budget of atoms is too coarse, and so corrects the mixer's prediction. */
#ifndef KPCA_ONLINE_NEIGHBOURS_H
#define KPCA_ONLINE_NEIGHBOURS_H

#include "online/component_filter.h"

enum {
    KPCA_LOCAL_FITS = 4 /* One for each ridge. */
};

typedef struct {
    const kpca_window *window;
    const kpca_component_filter *model; /* Whose metric says what is near. */

    /* The window's rows under that metric, in the blocks of loops.h. They follow from the two
     * above, and are not saved. */
    float *points;
    size_t dimension;
    double extra_lag_scale;

    /* With d_i the distance of fit i from the mixer's prediction, the correction is sum w_i d_i.
     * The weights come from least squares on recent rows, with w >= 0 and sum w <= 1. */
    double weights[KPCA_LOCAL_FITS];
    double products[KPCA_LOCAL_FITS][KPCA_LOCAL_FITS]; /* Fading sums of d_i d_j. */
    double benefits[KPCA_LOCAL_FITS];                  /* And of d_i times the mixer's error. */
    double harm; /* The recent share of rows on which the correction multiplied the error. */
} kpca_neighbours;

kpca_neighbours kpca_neighbours_new(kpca_arena *arena, const kpca_window *window,
                                    const kpca_component_filter *model);

/* The doubles of work that kpca_neighbours_fit needs. */
size_t kpca_neighbours_work_size(size_t inputs);

/* Call these after the model has changed, and after a row was added to the window. */
void kpca_neighbours_map_all(kpca_neighbours *self);
void kpca_neighbours_map_newest(kpca_neighbours *self);

/* Each fit's prediction at x. The window must not be empty. */
void kpca_neighbours_fit(const kpca_neighbours *self, const double *x, double fits[KPCA_LOCAL_FITS],
                         double *work);

double kpca_neighbours_correct(const kpca_neighbours *self, const double fits[KPCA_LOCAL_FITS],
                               double mixed);

/* `usual_error` is positive; errors far above it count for less. */
void kpca_neighbours_learn(kpca_neighbours *self, const double fits[KPCA_LOCAL_FITS], double mixed,
                           double y, double usual_error);

/* After an abrupt change the stored rows mislead, so the fits must earn their weights again. */
void kpca_neighbours_distrust(kpca_neighbours *self);

/* Comes after the window and the model. */
void kpca_neighbours_archive(kpca_neighbours *self, kpca_archive *archive);

#endif
