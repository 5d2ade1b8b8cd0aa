#include "online/auto.h"

#include "online/linear.h"

#include <math.h>
#include <string.h>

static const double linear_memories[KPCA_AUTO_LINEAR_FILTERS] = {32, 256, 4096};

/* How many leading features each expert of a filter uses. */
static const size_t truncations[KPCA_AUTO_TRUNCATIONS] = {1,  2,  3,  4,  6,  8,  12,
                                                          16, 24, 32, 48, 64, 96, SIZE_MAX};

/* The parts of a prediction's work. */
typedef struct {
    double *experts, *mixed, *local_fits;
    double *linear_features, *long_features, *short_features;
    double *spare;
} step_work;

static size_t vector_size(kpca_filter_shape shape)
{
    return shape.options->atoms + 2 * shape.inputs + 1 + KPCA_PAD;
}

static size_t prediction_size(kpca_filter_shape shape)
{
    return KPCA_EXPERTS + 1 + KPCA_LOCAL_FITS + 4 * vector_size(shape) +
           kpca_neighbours_work_size(shape.inputs);
}

static step_work divide_work(const kpca_auto *self, double *work)
{
    const size_t size = vector_size(self->shape);
    step_work parts = {.experts = work};
    parts.mixed = work + KPCA_EXPERTS;
    parts.local_fits = parts.mixed + 1;
    parts.linear_features = parts.local_fits + KPCA_LOCAL_FITS;
    parts.long_features = parts.linear_features + size;
    parts.short_features = parts.long_features + size;
    parts.spare = parts.short_features + size;
    return parts;
}

static void *create(kpca_arena *arena, kpca_filter_shape shape, size_t *work_size)
{
    const size_t inputs = shape.inputs;
    const size_t atoms = shape.options->atoms;
    *work_size = 2 * prediction_size(shape) + inputs; /* The rest is for review_surprise. */
    kpca_auto *self = kpca_arena_alloc(arena, 1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->shape = shape;
    self->window = kpca_window_new(arena, shape);
    self->spikes = (kpca_spike_screen){.window = &self->window, .mixer = &self->mixer};
    for (size_t f = 0; f < KPCA_AUTO_LINEAR_FILTERS; f++) {
        self->linear[f] = kpca_linear_new(arena, inputs, linear_memories[f]);
    }
    self->long_filter = kpca_component_filter_new(arena, atoms, inputs, INFINITY);
    self->short_filter = kpca_component_filter_new(arena, kpca_min(atoms, KPCA_AUTO_SHORT_ATOMS),
                                                   inputs, KPCA_AUTO_SHORT_ROWS);
    self->mixer = kpca_mixer_new(arena, KPCA_EXPERTS);
    self->neighbours = kpca_neighbours_new(arena, &self->window, &self->long_filter);
    self->schedule.long_due = KPCA_AUTO_WARM_UP;
    self->schedule.short_due = KPCA_AUTO_WARM_UP;
    self->workspace = kpca_auto_workspace_new(arena, shape);
    return self;
}

static bool is_warm(const kpca_auto *self)
{
    return self->long_filter.metric.inputs > 0 && self->window.stored >= KPCA_AUTO_WARM_UP;
}

/* ---- Predicting ---- */

static double near_targets(const kpca_auto *self, double prediction)
{
    const size_t target = self->shape.inputs;
    return kpca_near_range(prediction, self->window.low[target], self->window.high[target]);
}

/* Picks one filter's experts from its predictions at every truncation. */
static void pick_experts(const kpca_auto *self, const double *predictions, size_t count,
                         double *experts)
{
    for (size_t t = 0; t < KPCA_AUTO_TRUNCATIONS; t++) {
        experts[t] = near_targets(self, predictions[kpca_min(truncations[t], count) - 1]);
    }
}

static void ask_components(const kpca_auto *self, const kpca_component_filter *filter,
                           const double *x, double *features, double *spare, double *experts)
{
    kpca_component_filter_features(filter, x, features, spare);
    kpca_component_filter_predict(filter, features, spare);
    pick_experts(self, spare, filter->rls.length, experts);
}

static double predict(const void *state, const double *x, double *space)
{
    const kpca_auto *self = state;
    const step_work work = divide_work(self, space);
    const double previous = self->shape.series ? x[0] : self->previous;
    kpca_linear_features(x, self->shape.inputs, work.linear_features);
    if (!is_warm(self)) {
        return previous;
    }
    for (size_t f = 0; f < KPCA_AUTO_LINEAR_FILTERS; f++) {
        kpca_rls_predict(&self->linear[f], work.linear_features, work.spare);
        pick_experts(self, work.spare, self->linear[f].length,
                     work.experts + f * KPCA_AUTO_TRUNCATIONS);
    }
    ask_components(self, &self->long_filter, x, work.long_features, work.spare,
                   work.experts + KPCA_EXPERTS_LONG);
    ask_components(self, &self->short_filter, x, work.short_features, work.spare,
                   work.experts + KPCA_EXPERTS_SHORT);
    work.experts[KPCA_EXPERT_PREVIOUS] = previous;
    *work.mixed = kpca_mixer_predict(&self->mixer, work.experts);

    kpca_neighbours_fit(&self->neighbours, x, work.local_fits, work.spare);
    for (size_t f = 0; f < KPCA_LOCAL_FITS; f++) {
        work.local_fits[f] = near_targets(self, work.local_fits[f]);
    }
    return kpca_neighbours_correct(&self->neighbours, work.local_fits, *work.mixed);
}

/* A forecast that leaves the known range feeds the next one inputs that no fit has seen, and the
 * errors explode. So it may leave only on a side where the newest values set the record. */
static double limit_forecast(const void *state, double forecast)
{
    const kpca_auto *self = state;
    if (!is_warm(self)) {
        return forecast;
    }
    const size_t target = self->shape.inputs;
    const double *newest = kpca_window_row(&self->window, 0);
    const double margin = 0.05 * (self->window.high[target] - self->window.low[target]);
    double least = self->window.low[target] - margin;
    double most = self->window.high[target] + margin;
    for (size_t j = 0; j <= target; j++) {
        least = newest[j] <= self->window.low[target] ? -INFINITY : least;
        most = newest[j] >= self->window.high[target] ? INFINITY : most;
    }
    return fmin(fmax(forecast, least), most);
}

/* ---- Learning ---- */

/* The row after a surprise is predicted again, with the other choice for its newest lag. */
static void review_surprise(kpca_auto *self, const double *x, double y, double prediction,
                            double *space)
{
    double other_lag = 0;
    if (kpca_follows_surprise(&self->spikes, x, &other_lag)) {
        double *other_x = space + prediction_size(self->shape);
        memcpy(other_x, x, self->shape.inputs * sizeof *x);
        other_x[0] = other_lag;
        const double other = predict(self, other_x, other_x + self->shape.inputs);
        kpca_judge_surprise(&self->spikes, x, fabs(y - prediction), fabs(y - other));
    }
}

/* A stuck sensor must not flush all that is known from the window. */
static bool is_stuck(const kpca_auto *self, const double *x, double y)
{
    bool stuck = self->shape.series;
    for (size_t j = 0; stuck && j < self->shape.inputs; j++) {
        stuck = x[j] == y;
    }
    return stuck;
}

/* The very first rows could not be screened when they came. `features` is space for one row's. */
static void screen_first_rows(kpca_auto *self, double *features)
{
    if (!kpca_window_remove_spikes(&self->window, 1.5)) {
        return;
    }
    for (size_t f = 0; f < KPCA_AUTO_LINEAR_FILTERS; f++) {
        kpca_rls_restart(&self->linear[f], self->linear[f].length);
        for (size_t age = KPCA_AUTO_WARM_UP; age-- > 0;) {
            const double *row = kpca_window_row(&self->window, age);
            kpca_linear_features(row, self->shape.inputs, features);
            kpca_linear_learn(&self->linear[f], features, row[self->shape.inputs]);
        }
    }
}

static bool learn(void *state, const double *x, double y, double prediction, double *space)
{
    kpca_auto *self = state;
    const step_work work = divide_work(self, space);
    review_surprise(self, x, y, prediction, space);
    if (kpca_is_spike(&self->spikes, x, y, prediction)) {
        return false;
    }
    if (is_warm(self)) {
        self->schedule.short_weight +=
            kpca_mixer_share(&self->mixer, KPCA_EXPERTS_SHORT, KPCA_AUTO_TRUNCATIONS);
        kpca_mixer_learn(&self->mixer, work.experts, *work.mixed, y);
        kpca_neighbours_learn(&self->neighbours, work.local_fits, *work.mixed, y,
                              self->mixer.slow_error);
        kpca_component_filter_learn(&self->long_filter, work.long_features, y);
        kpca_component_filter_learn(&self->short_filter, work.short_features, y);
    }
    for (size_t f = 0; f < KPCA_AUTO_LINEAR_FILTERS; f++) {
        kpca_linear_learn(&self->linear[f], work.linear_features, y);
    }
    self->previous = y;
    if (!is_stuck(self, x, y)) {
        kpca_window_add(&self->window, x, y);
        kpca_neighbours_map_newest(&self->neighbours);
        if (self->window.stored == KPCA_AUTO_WARM_UP) {
            screen_first_rows(self, work.spare);
        }
    }
    return true;
}

/* ---- The state ---- */

static void archive_schedule(kpca_auto_schedule *schedule, kpca_archive *archive)
{
    archive->part = "schedule";
    kpca_archive_count(archive, "long_due", &schedule->long_due);
    kpca_archive_count(archive, "short_due", &schedule->short_due);
    kpca_archive_count(archive, "short_built", &schedule->short_built);
    kpca_archive_count(archive, "short_period", &schedule->short_period);
    kpca_archive_count(archive, "last_switch", &schedule->last_switch);
    kpca_archive_number(archive, "short_weight", &schedule->short_weight);
    kpca_archive_number(archive, "searched_error", &schedule->searched_error);
}

static void archive_state(void *state, kpca_archive *archive)
{
    static const char *const linear_names[KPCA_AUTO_LINEAR_FILTERS] = {"linear_32", "linear_256",
                                                                       "linear_4096"};
    kpca_auto *self = state;
    kpca_archive_number(archive, "previous", &self->previous);
    kpca_archive_count(archive, "switches", &self->switches);
    kpca_window_archive(&self->window, archive);
    kpca_spike_screen_archive(&self->spikes, archive);
    for (size_t f = 0; f < KPCA_AUTO_LINEAR_FILTERS; f++) {
        archive->part = linear_names[f];
        kpca_rls_archive(&self->linear[f], archive);
    }
    archive->part = "long";
    kpca_component_filter_archive(&self->long_filter, archive);
    archive->part = "short";
    kpca_component_filter_archive(&self->short_filter, archive);
    kpca_mixer_archive(&self->mixer, archive);
    kpca_neighbours_archive(&self->neighbours, archive);
    archive_schedule(&self->schedule, archive);
}

static void describe(const void *state, kpca_filter_summary *summary)
{
    const kpca_auto *self = state;
    summary->atoms = self->long_filter.atoms.count;
    summary->components = self->long_filter.rls.length - 1;
    summary->lags = self->shape.series ? self->long_filter.metric.inputs : 0;
    summary->switches = self->switches;
}

const kpca_online_algorithm kpca_auto_filter = {
    .name = "auto",
    .defaults = {.lags = 32, .atoms = 128},
    .most_atoms = 2048,
    .if_diverged = "start a new filter",
    .create = create,
    .predict = predict,
    .limit_forecast = limit_forecast,
    .learn = learn,
    .rebuild = kpca_auto_rebuild,
    .archive = archive_state,
    .describe = describe,
};
