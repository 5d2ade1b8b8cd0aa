/* Normalized LMS on the kernel values against a dictionary. A row joins the dictionary if no kernel
 * value exceeds the coherence.
 *
 * KNLMS: Richard, Bermudez and Honeine, "Online prediction of time series data with kernels", IEEE
 * Trans. Signal Processing, 2009.
 *
 * Multikernel NLMS is the same with a coefficient for each atom and width: Yukawa, "Multikernel
 * adaptive filtering", IEEE Trans. Signal Processing, 2012. */
#include "online/atoms.h"
#include "online/loops.h"
#include "online/options.h"

typedef struct {
    kpca_atoms dictionary;
    const kpca_filter_options *options;
    size_t widths;
    double *coefficients; /* A column for each width, with room for every atom. */
} knlms;

static void *create(kpca_arena *arena, kpca_filter_shape shape, size_t *work_size)
{
    const size_t widths = kpca_filter_widths(shape.options);
    *work_size = shape.options->atoms * widths;
    knlms *self = kpca_arena_alloc(arena, 1, sizeof *self);
    if (self) {
        self->dictionary = kpca_atoms_new(arena, shape.options->atoms, shape.inputs);
        self->options = shape.options;
        self->widths = widths;
        self->coefficients = kpca_arena_doubles(arena, *work_size);
    }
    return self;
}

static double predict(const void *state, const double *x, double *k)
{
    const knlms *self = state;
    const size_t m = self->dictionary.count;
    kpca_atoms_kernels(&self->dictionary, x, self->options->sigma, self->widths, k);
    double sum = 0;
    for (size_t w = 0; w < self->widths; w++) {
        sum += kpca_dot(self->coefficients + w * self->dictionary.capacity, k + w * m, m);
    }
    return sum;
}

static bool is_novel(const double *k, size_t n, double coherence)
{
    for (size_t i = 0; i < n; i++) {
        if (k[i] > coherence) {
            return false;
        }
    }
    return true;
}

static bool learn(void *state, const double *x, double y, double prediction, double *k)
{
    knlms *self = state;
    const kpca_filter_options *options = self->options;
    const size_t m = self->dictionary.count;
    const size_t n = m * self->widths;
    const bool joins = m < self->dictionary.capacity && is_novel(k, n, options->coherence);

    /* A new atom's kernel values are all 1. */
    const double squared_norm = kpca_dot(k, k, n) + (joins ? (double)self->widths : 0);
    const double gain = options->step * (y - prediction) / (options->epsilon + squared_norm);
    for (size_t w = 0; w < self->widths; w++) {
        double *coefficients = self->coefficients + w * self->dictionary.capacity;
        kpca_blend(coefficients, 1, gain, k + w * m, m);
        if (joins) {
            coefficients[m] = gain;
        }
    }
    if (joins) {
        kpca_atoms_put(&self->dictionary, m, x);
    }
    return true;
}

static void archive_state(void *state, kpca_archive *archive)
{
    knlms *self = state;
    kpca_atoms_archive(&self->dictionary, archive);
    kpca_archive_matrix(archive, "coefficients", self->coefficients, self->dictionary.count,
                        self->widths, self->dictionary.capacity);
}

const kpca_online_algorithm kpca_knlms = {
    .name = "knlms",
    .defaults =
        {.lags = 10, .atoms = 1000, .sigma = {1}, .step = 0.5, .coherence = 0.95, .epsilon = 0.01},
    .most_atoms = 100000,
    .if_diverged = "lower `step` to below 2",
    .create = create,
    .predict = predict,
    .learn = learn,
    .archive = archive_state,
    .describe = kpca_atoms_describe,
};

const kpca_online_algorithm kpca_multikernel = {
    .name = "multikernel",
    .defaults = {.lags = 10,
                 .atoms = 1000,
                 .sigma = {0.5, 1, 1.5, 2},
                 .step = 0.5,
                 .coherence = 0.95,
                 .epsilon = 0.01},
    .most_atoms = 100000,
    .if_diverged = "lower `step` to below 2",
    .create = create,
    .predict = predict,
    .learn = learn,
    .archive = archive_state,
    .describe = kpca_atoms_describe,
};
