/* A running prediction interval, after Gibbs and Candes, "Adaptive conformal inference under
 * distribution shift", 2021. Its half-width is a multiple of the recent mean absolute error. The
 * multiple grows at each miss and shrinks at each hit, by steps that balance at the wanted level.
 * So the long-run coverage is right whatever the errors' distribution. */
#ifndef KPCA_ONLINE_INTERVAL_H
#define KPCA_ONLINE_INTERVAL_H

#include "base/arena.h"
#include "online/archive.h"

/* One interval for each distance ahead; index 0 is one row ahead. */
typedef struct {
    size_t horizon;
    double level;
    double normal_multiple; /* The right multiple for normal errors. */
    double gain;
    double *errors_seen;
    double *mean_error;
    double *log_correction; /* The multiple is normal_multiple * exp(log_correction). */
} kpca_running_interval;

kpca_running_interval kpca_running_interval_new(kpca_arena *arena, double level, size_t horizon);

/* Negative until enough errors have been seen. */
double kpca_running_interval_half_width(const kpca_running_interval *intervals, size_t ahead,
                                        double prediction);

/* Learns from the absolute error of a prediction that was issued with this half-width. A spike
 * counts as a miss, but says nothing about the size of other errors. */
void kpca_running_interval_learn(kpca_running_interval *intervals, size_t ahead, double error,
                                 double half_width, bool spike);

void kpca_running_interval_archive(kpca_running_interval *intervals, kpca_archive *archive);

#endif
