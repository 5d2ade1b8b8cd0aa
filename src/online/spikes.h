/* Which rows the default filter passes over as spikes. A value is a suspect if it is far from its
 * prediction and far outside the known range. But a suspect is believed if it is the third in a
 * row, which is a jump in level, or if it follows the pattern of the last few, which is signal.
 *
 * In a series, a surprise within the range may be a glitch or may be real. The next row tells
 * which. While most have been glitches, they are suspects too. */
#ifndef KPCA_ONLINE_SPIKES_H
#define KPCA_ONLINE_SPIKES_H

#include "online/mixer.h"
#include "online/window.h"

typedef struct {
    const kpca_window *window;
    const kpca_mixer *mixer; /* Knows the usual error, once the filter is warm. */
    size_t suspects;         /* How many rows in a row have been. */

    /* What a run of suspects came with: in a series, the rows since the run before it; in a table,
     * the number of an input that was out of its range. 0 for nothing. */
    uint64_t pattern;
    uint64_t repeats; /* How many runs in a row have had this pattern. */
    uint64_t rows_since_run;

    double last_error;
    double surprise, expected; /* The last row's value and prediction; equal if it was none. */
    double glitch_share;       /* Of the recent surprises. */
} kpca_spike_screen;

/* Whether to pass over the row. Call it once for each row that has a target. */
bool kpca_is_spike(kpca_spike_screen *self, const double *x, double y, double prediction);

/* Whether the newest lag of x comes from a surprise. If so, sets *other to what it would be had the
 * screen decided otherwise. */
bool kpca_follows_surprise(const kpca_spike_screen *self, const double *x, double *other);

/* For such a row: its absolute errors when predicted from x, and from the other newest lag. */
void kpca_judge_surprise(kpca_spike_screen *self, const double *x, double error,
                         double other_error);

void kpca_spike_screen_archive(kpca_spike_screen *self, kpca_archive *archive);

#endif
