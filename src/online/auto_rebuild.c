/* When and how the default filter learns new kernel components from its window. */
#include "base/runtime.h"
#include "online/auto.h"

#include <math.h>

enum {
    LONG_METRIC_ROUNDS = 3,
    SHORT_METRIC_ROUNDS = 1,
    SHORTEST_PERIOD = 64, /* Between rebuilds of the short filter, in rows. */
    LONGEST_PERIOD = 1024,
    ROWS_PER_LAG = 4
};

/* The numbers of lags from which the search for a series' metric starts. */
static const size_t lag_counts[] = {2, 4, 8, 12, 16};

/* Below this mean share in the mix, the short filter is rebuilt ever more rarely. */
static const double useful_share = 0.1;

kpca_auto_workspace kpca_auto_workspace_new(kpca_arena *arena, kpca_filter_shape shape)
{
    const size_t atoms = shape.options->atoms;
    const size_t columns = shape.inputs + 1;
    kpca_auto_workspace space;
    space.search = kpca_metric_search_new(arena, KPCA_WINDOW_ROWS, atoms, shape.inputs);
    space.best = kpca_metric_fit_new(arena, atoms, shape.inputs);
    space.rival = kpca_metric_fit_new(arena, atoms, shape.inputs);
    space.units.shift = kpca_arena_doubles(arena, columns);
    space.units.scale = kpca_arena_doubles(arena, columns);
    space.sample = kpca_arena_doubles(arena, KPCA_WINDOW_ROWS * columns);
    space.thinned = kpca_arena_doubles(arena, KPCA_AUTO_SEARCH_ROWS * columns);
    return space;
}

/* Starts a search on the newest n rows. */
static void begin_search(kpca_auto *self, size_t n, const kpca_component_filter *filter)
{
    kpca_auto_workspace *space = &self->workspace;
    space->search.sample = kpca_window_standardize(&self->window, n, space->units, space->sample);
    space->search.atoms = filter->atoms.capacity;
    space->best.error = INFINITY;
    space->rival.error = INFINITY;
}

/* ---- The long filter ---- */

/* At most KPCA_AUTO_SEARCH_ROWS rows, evenly spaced. */
static kpca_view thin(kpca_view all, double *space)
{
    const size_t n = kpca_min(all.rows, KPCA_AUTO_SEARCH_ROWS);
    for (size_t j = 0; j < all.cols; j++) {
        for (size_t i = 0; i < n; i++) {
            space[i + j * n] = kpca_view_column(all, j)[i * all.rows / n];
        }
    }
    return (kpca_view){space, n, all.cols, n};
}

static void try_starting_metrics(kpca_auto *self, kpca_metric_fit *best)
{
    kpca_metric_search *search = &self->workspace.search;
    const size_t inputs = self->shape.inputs;
    if (!self->shape.series) {
        kpca_try_round_metric(search, best, inputs);
        kpca_try_screened_metric(search, best);
        return;
    }
    for (size_t i = 0; i < sizeof lag_counts / sizeof lag_counts[0]; i++) {
        if (lag_counts[i] * ROWS_PER_LAG <= search->sample.rows) {
            kpca_try_round_metric(search, best, kpca_min(lag_counts[i], inputs));
        }
    }
}

/* It takes most of a rebuild's time, so it skips every second doubling of the window. */
static bool is_time_for_fresh_search(size_t rows)
{
    return rows != 128 && rows != 512 && rows != 2048;
}

/* One search starts afresh, and one from the metric in use. */
static void search_long_metric(kpca_auto *self)
{
    kpca_auto_workspace *space = &self->workspace;
    kpca_metric_search *search = &space->search;
    const kpca_view all = search->sample;
    search->sample = thin(all, space->thinned);
    space->best.error = INFINITY;
    if (is_time_for_fresh_search(all.rows)) {
        try_starting_metrics(self, &space->best);
        kpca_search_metric(search, &space->best, LONG_METRIC_ROUNDS);
    }
    kpca_try_metric(search, &space->rival, self->long_filter.metric);
    kpca_search_metric(search, &space->rival, LONG_METRIC_ROUNDS);

    const bool was_thinned = search->sample.rows < all.rows;
    search->sample = all;
    if (was_thinned) {
        kpca_refit_metric(search, &space->best);
        kpca_refit_metric(search, &space->rival);
    }
    kpca_keep_better_fit(&space->best, &space->rival);
    if (was_thinned) {
        kpca_search_metric_scale(search, &space->best, M_SQRT2);
    }
}

/* Once the window is full, the metric stays for as long as its error does. */
static bool old_metric_will_do(kpca_auto *self)
{
    kpca_auto_workspace *space = &self->workspace;
    if (self->window.stored <= KPCA_WINDOW_ROWS) {
        return false;
    }
    kpca_try_metric(&space->search, &space->best, self->long_filter.metric);
    const double error = space->best.error * space->units.scale[self->shape.inputs];
    const double searched = self->schedule.searched_error;
    return error >= 0.8 * searched && error <= 1.1 * searched;
}

static void rebuild_long(kpca_auto *self)
{
    kpca_auto_workspace *space = &self->workspace;
    const size_t n = kpca_window_count(&self->window);
    self->schedule.long_due = self->window.stored + n;
    begin_search(self, n, &self->long_filter);
    const double spread = space->units.scale[self->shape.inputs];
    if (!old_metric_will_do(self)) {
        search_long_metric(self);
        if (!isfinite(space->best.error)) {
            return;
        }
        self->schedule.searched_error = space->best.error * spread;
    }
    kpca_mixer *mixer = &self->mixer;
    mixer->least_error = 1e-12 * spread;
    if (self->long_filter.metric.inputs == 0) {
        mixer->fast_error = fmax(space->best.error * spread, mixer->least_error);
        mixer->slow_error = mixer->fast_error;
    }
    kpca_component_filter_start(&self->long_filter, &space->best, n, space->units);
    kpca_mixer_renew(mixer, KPCA_EXPERTS_LONG, KPCA_AUTO_TRUNCATIONS, false);
    kpca_neighbours_map_all(&self->neighbours);
    kpca_window_renew_ranges(&self->window);
}

/* ---- The short filter ---- */

static void schedule_short(kpca_auto_schedule *schedule, uint64_t now, size_t n, bool switched)
{
    const double age = (double)(now - schedule->short_built);
    const bool useful = switched || schedule->short_weight > useful_share * age;
    const uint64_t doubled = 2 * kpca_max(schedule->short_period, SHORTEST_PERIOD);
    schedule->short_period = useful ? SHORTEST_PERIOD : kpca_min(doubled, LONGEST_PERIOD);
    const bool still_growing = n < KPCA_AUTO_SHORT_ROWS && n < schedule->short_period;
    schedule->short_due = now + (still_growing ? n : schedule->short_period);
    schedule->short_built = now;
    schedule->short_weight = 0;
}

static void rebuild_short(kpca_auto *self, bool switched)
{
    kpca_auto_workspace *space = &self->workspace;
    const uint64_t now = self->window.stored;
    const size_t rows = kpca_min(kpca_window_count(&self->window), KPCA_AUTO_SHORT_ROWS);
    const size_t n = kpca_max(1, kpca_min(rows, now - self->schedule.last_switch));
    schedule_short(&self->schedule, now, n, switched);
    begin_search(self, n, &self->short_filter);
    kpca_try_metric(&space->search, &space->best, self->long_filter.metric);
    kpca_try_metric(&space->search, &space->best, self->short_filter.metric);
    kpca_try_round_metric(&space->search, &space->best, self->long_filter.metric.inputs);
    kpca_search_metric(&space->search, &space->best, SHORT_METRIC_ROUNDS);
    if (isfinite(space->best.error)) {
        kpca_component_filter_start(&self->short_filter, &space->best, n, space->units);
        kpca_mixer_renew(&self->mixer, KPCA_EXPERTS_SHORT, KPCA_AUTO_TRUNCATIONS, switched);
    }
}

kpca_status kpca_auto_rebuild(void *state, kpca_error *err)
{
    kpca_auto *self = state;
    kpca_auto_schedule *schedule = &self->schedule;
    const uint64_t now = self->window.stored;
    const uint64_t rows_since_switch = kpca_mixer_take_alarm(&self->mixer);
    if (rows_since_switch > 0) {
        schedule->last_switch = now > rows_since_switch ? now - rows_since_switch : 0;
        schedule->short_due = now;
        kpca_neighbours_distrust(&self->neighbours);
        self->switches++;
    }
    if (now < KPCA_AUTO_WARM_UP || (now < schedule->long_due && now < schedule->short_due)) {
        return KPCA_OK;
    }
    /* One thread, since the count of threads would change the last bits. */
    kpca_runtime runtime;
    const kpca_status status = kpca_runtime_begin(&runtime, 1, err);
    if (status == KPCA_OK && now >= schedule->long_due) {
        rebuild_long(self);
    }
    if (status == KPCA_OK && now >= schedule->short_due) {
        rebuild_short(self, rows_since_switch > 0);
    }
    kpca_runtime_end(&runtime);
    return status;
}
