#include "online/interval.h"

#include "base/statistics.h"

#include <math.h>

enum {
    ERRORS_NEEDED = 8,
    MEMORY = 16,       /* Of the mean error, in rows. */
    LARGEST_CHANGE = 4 /* Of log_correction, so that a long calm is soon forgotten. */
};

kpca_running_interval kpca_running_interval_new(kpca_arena *arena, double level, size_t horizon)
{
    /* The mean absolute value of N(0, 1) is sqrt(2 / pi). The gain, 0.05 at the level 0.9, grows
     * as misses get rarer, so that the multiple moves about as fast at any level. */
    kpca_running_interval intervals = {.horizon = horizon,
                                       .level = level,
                                       .normal_multiple =
                                           kpca_normal_half_width(level) * sqrt(M_PI / 2),
                                       .gain = fmin(0.015 / sqrt(level * (1 - level)), 0.5)};
    intervals.errors_seen = kpca_arena_doubles(arena, horizon);
    intervals.mean_error = kpca_arena_doubles(arena, horizon);
    intervals.log_correction = kpca_arena_doubles(arena, horizon);
    return intervals;
}

double kpca_running_interval_half_width(const kpca_running_interval *intervals, size_t ahead,
                                        double prediction)
{
    if (intervals->errors_seen[ahead] < ERRORS_NEEDED) {
        return -1;
    }
    const double rounding = 1e-15 * fabs(prediction);
    return intervals->normal_multiple * exp(intervals->log_correction[ahead]) *
               intervals->mean_error[ahead] +
           rounding;
}

void kpca_running_interval_learn(kpca_running_interval *intervals, size_t ahead, double error,
                                 double half_width, bool spike)
{
    /* Errors h rows ahead overlap, and are known h rows late, so they are followed more slowly. */
    const double slowness = sqrt((double)ahead + 1);
    if (half_width >= 0) {
        const double surplus = (error > half_width) - (1 - intervals->level);
        const double moved =
            intervals->log_correction[ahead] + intervals->gain / slowness * surplus;
        if (fabs(moved) <= LARGEST_CHANGE) {
            intervals->log_correction[ahead] = moved;
        }
    }
    if (!spike) {
        const double seen = ++intervals->errors_seen[ahead];
        const double memory = seen < MEMORY * slowness ? seen : MEMORY * slowness;
        intervals->mean_error[ahead] += (error - intervals->mean_error[ahead]) / memory;
    }
}

void kpca_running_interval_archive(kpca_running_interval *intervals, kpca_archive *archive)
{
    archive->part = "interval";
    kpca_archive_vector(archive, "errors_seen", intervals->errors_seen, intervals->horizon);
    kpca_archive_vector(archive, "mean_error", intervals->mean_error, intervals->horizon);
    kpca_archive_vector(archive, "log_correction", intervals->log_correction, intervals->horizon);
}
