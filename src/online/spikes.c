#include "online/spikes.h"

#include <math.h>

enum {
    ROWS_BEFORE_SCREENING = 8,
    BELIEVED_SUSPECT = 3,
    BELIEVED_REPEAT = 4, /* Spikes at random rows hardly ever keep a pattern for so long. */
    SURPRISE_MEMORY = 8
};

/* Times the usual absolute error. */
static const double spike_error = 10;
static const double surprising_error = 6;

/* Whether the value lies more than this many spans outside column j's range. A column that has not
 * varied yet gives no measure of what is far. */
static bool is_outside(const kpca_window *window, size_t j, double value, double spans)
{
    const double margin = spans * (window->high[j] - window->low[j]);
    return margin > 0 && (value < window->low[j] - margin || value > window->high[j] + margin);
}

static bool has_wild_input(const kpca_window *window, const double *x)
{
    for (size_t j = 0; j < window->inputs && !window->series; j++) {
        if (is_outside(window, j, x[j], 10)) {
            return true;
        }
    }
    return false;
}

static bool is_warm(const kpca_spike_screen *self)
{
    return self->mixer->fast_error > 0;
}

static bool has_wild_target(const kpca_spike_screen *self, double y, double error)
{
    const size_t target = self->window->inputs;
    if (!is_warm(self)) {
        return is_outside(self->window, target, y, 2);
    }
    const bool far_from_prediction = error > spike_error * self->mixer->fast_error;
    return is_outside(self->window, target, y, far_from_prediction ? 0.25 : 1);
}

/* A large error after another is no surprise: the lags are probably wrong. */
static bool is_surprise(const kpca_spike_screen *self, double error)
{
    const double usual = fmax(self->mixer->fast_error, self->mixer->slow_error);
    return self->window->series && is_warm(self) && error > surprising_error * usual &&
           error > 2 * self->last_error;
}

/* Pulses can be learned only if the lags reach from one to the next. */
static uint64_t pattern_of(const kpca_spike_screen *self, const double *x)
{
    const kpca_window *window = self->window;
    if (window->series) {
        return self->rows_since_run <= window->inputs ? self->rows_since_run : 0;
    }
    for (size_t j = 0; j < window->inputs; j++) {
        /* The margin leaves out a clock, which sets a small record in every row. */
        const double margin = 0.01 * (window->high[j] - window->low[j]);
        if (x[j] < window->low[j] - margin || x[j] > window->high[j] + margin) {
            return j + 1;
        }
    }
    return 0;
}

static void start_run(kpca_spike_screen *self, const double *x)
{
    const uint64_t pattern = pattern_of(self, x);
    self->repeats = pattern > 0 && pattern == self->pattern ? self->repeats + 1 : 1;
    self->pattern = pattern;
    self->rows_since_run = 0;
}

bool kpca_is_spike(kpca_spike_screen *self, const double *x, double y, double prediction)
{
    if (self->window->stored < ROWS_BEFORE_SCREENING) {
        return false;
    }
    const double error = fabs(y - prediction);
    const bool wild_input = has_wild_input(self->window, x);
    const bool wild_target = has_wild_target(self, y, error);
    const bool surprise = !wild_target && is_surprise(self, error);
    self->last_error = error;
    self->expected = prediction;
    self->surprise = surprise ? y : prediction;
    self->rows_since_run++;
    if (!wild_input && !wild_target && !(surprise && self->glitch_share > 0.5)) {
        self->suspects = 0;
        return false;
    }
    if (self->suspects == 0 && !wild_input) {
        start_run(self, x);
    }
    self->suspects = kpca_min(self->suspects + 1, BELIEVED_SUSPECT);
    return self->suspects < BELIEVED_SUSPECT && (wild_input || self->repeats < BELIEVED_REPEAT);
}

bool kpca_follows_surprise(const kpca_spike_screen *self, const double *x, double *other)
{
    *other = x[0] == self->surprise ? self->expected : self->surprise;
    return self->surprise != self->expected && (x[0] == self->surprise || x[0] == self->expected);
}

void kpca_judge_surprise(kpca_spike_screen *self, const double *x, double error, double other_error)
{
    const bool was_believed = x[0] == self->surprise;
    const double with_it = was_believed ? error : other_error;
    const double without_it = was_believed ? other_error : error;
    const bool was_glitch = with_it > 2 * without_it;
    self->glitch_share += (was_glitch - self->glitch_share) / SURPRISE_MEMORY;
}

void kpca_spike_screen_archive(kpca_spike_screen *self, kpca_archive *archive)
{
    archive->part = "spikes";
    kpca_archive_size(archive, "suspects", &self->suspects, BELIEVED_SUSPECT);
    kpca_archive_count(archive, "pattern", &self->pattern);
    kpca_archive_count(archive, "repeats", &self->repeats);
    kpca_archive_count(archive, "rows_since_run", &self->rows_since_run);
    kpca_archive_number(archive, "last_error", &self->last_error);
    kpca_archive_number(archive, "surprise", &self->surprise);
    kpca_archive_number(archive, "expected", &self->expected);
    kpca_archive_number(archive, "glitch_share", &self->glitch_share);
}
