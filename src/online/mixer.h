/* A weighted mean of many experts' predictions, whose weights follow their recent errors. It also
 * watches the mean's own error, and raises an alarm when that stays high (Page's CUSUM). */
#ifndef KPCA_ONLINE_MIXER_H
#define KPCA_ONLINE_MIXER_H

#include "base/arena.h"
#include "online/archive.h"

typedef struct {
    size_t experts;
    double *scores;  /* Fading log-likelihoods; the best is 0. */
    double *weights; /* softmax(scores) */

    /* The mean absolute error over about 16 and about 256 rows, and a floor under both. */
    double fast_error, slow_error, least_error;

    uint64_t evidence;      /* For a change: it rises at large errors, and falls at others. */
    uint64_t evidence_rows; /* For how long it has been positive. */
} kpca_mixer;

kpca_mixer kpca_mixer_new(kpca_arena *arena, size_t experts);

double kpca_mixer_predict(const kpca_mixer *mixer, const double *predictions);

/* `mixed` is what kpca_mixer_predict made of these predictions. */
void kpca_mixer_learn(kpca_mixer *mixer, const double *predictions, double mixed, double y);

/* The sum of the weights of a group of experts. */
double kpca_mixer_share(const kpca_mixer *mixer, size_t first, size_t count);

/* For a group of experts that was rebuilt. Its last takes over the group's best score, or the best
 * of all if it `leads`. The others must earn their weight again. */
void kpca_mixer_renew(kpca_mixer *mixer, size_t first, size_t count, bool leads);

/* If the errors show an abrupt change, returns how many rows ago it began and resets the alarm.
 * Otherwise returns 0. */
uint64_t kpca_mixer_take_alarm(kpca_mixer *mixer);

void kpca_mixer_archive(kpca_mixer *mixer, kpca_archive *archive);

#endif
