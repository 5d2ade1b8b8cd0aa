#include "online/mixer.h"

#include "base/statistics.h"
#include "online/loops.h"

#include <math.h>

enum {
    FAST_MEMORY = 16,
    SLOW_MEMORY = 256,
    ALARM_EVIDENCE = 24,
    ALARM_ROWS = 24
};

static const double score_decay = 0.99;
static const double least_score = -20; /* So that any expert can soon win its weight back. */
static const double large_error = 2.5; /* Times the slow error. */

static void update_weights(kpca_mixer *mixer)
{
    double sum = 0;
    for (size_t i = 0; i < mixer->experts; i++) {
        mixer->weights[i] = exp(mixer->scores[i]);
        sum += mixer->weights[i];
    }
    kpca_blend(mixer->weights, 1 / sum, 0, mixer->weights, mixer->experts);
}

kpca_mixer kpca_mixer_new(kpca_arena *arena, size_t experts)
{
    kpca_mixer mixer = {.experts = experts};
    mixer.scores = kpca_arena_doubles(arena, experts);
    mixer.weights = kpca_arena_doubles(arena, experts);
    if (!arena->failed) {
        update_weights(&mixer);
    }
    return mixer;
}

double kpca_mixer_predict(const kpca_mixer *mixer, const double *predictions)
{
    return kpca_dot(mixer->weights, predictions, mixer->experts);
}

/* The likelihood is Student's t with 3 degrees of freedom, so one bad row dethrones no expert. */
static void update_scores(kpca_mixer *mixer, const double *predictions, double y)
{
    const double scale = 4 * fmin(mixer->fast_error, mixer->slow_error);
    double best = -INFINITY;
    for (size_t i = 0; i < mixer->experts; i++) {
        const double relative = fmin(fabs(y - predictions[i]) / scale, 1e100);
        mixer->scores[i] = score_decay * mixer->scores[i] - 2 * log(1 + relative * relative);
        best = fmax(best, mixer->scores[i]);
    }
    for (size_t i = 0; i < mixer->experts; i++) {
        mixer->scores[i] = fmax(mixer->scores[i] - best, least_score);
    }
    update_weights(mixer);
}

void kpca_mixer_learn(kpca_mixer *mixer, const double *predictions, double mixed, double y)
{
    const double error = fabs(y - mixed);
    mixer->fast_error += (error - mixer->fast_error) / FAST_MEMORY;
    mixer->fast_error = fmax(mixer->fast_error, mixer->least_error);
    update_scores(mixer, predictions, y);

    if (error > large_error * mixer->slow_error) {
        mixer->evidence += 2;
    } else if (mixer->evidence > 0) {
        mixer->evidence--;
    }
    mixer->evidence_rows = mixer->evidence > 0 ? mixer->evidence_rows + 1 : 0;
    mixer->slow_error += (fmin(error, 3 * mixer->slow_error) - mixer->slow_error) / SLOW_MEMORY;
    mixer->slow_error = fmax(mixer->slow_error, mixer->least_error);
}

double kpca_mixer_share(const kpca_mixer *mixer, size_t first, size_t count)
{
    return kpca_sum(mixer->weights + first, count);
}

void kpca_mixer_renew(kpca_mixer *mixer, size_t first, size_t count, bool leads)
{
    double best = least_score;
    for (size_t i = first; i < first + count; i++) {
        best = fmax(best, mixer->scores[i]);
        mixer->scores[i] = least_score;
    }
    mixer->scores[first + count - 1] = leads ? 0 : best;
    update_weights(mixer);
}

uint64_t kpca_mixer_take_alarm(kpca_mixer *mixer)
{
    const uint64_t rows = mixer->evidence_rows;
    if (mixer->evidence < ALARM_EVIDENCE || rows < ALARM_ROWS) {
        return 0;
    }
    mixer->evidence = 0;
    mixer->evidence_rows = 0;
    mixer->slow_error = mixer->fast_error;
    return rows;
}

void kpca_mixer_archive(kpca_mixer *mixer, kpca_archive *archive)
{
    archive->part = "mixer";
    kpca_archive_vector(archive, "scores", mixer->scores, mixer->experts);
    kpca_archive_vector(archive, "weights", mixer->weights, mixer->experts);
    kpca_archive_number(archive, "fast_error", &mixer->fast_error);
    kpca_archive_number(archive, "slow_error", &mixer->slow_error);
    kpca_archive_number(archive, "least_error", &mixer->least_error);
    kpca_archive_count(archive, "evidence", &mixer->evidence);
    kpca_archive_count(archive, "evidence_rows", &mixer->evidence_rows);
}
