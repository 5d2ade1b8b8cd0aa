/* Stochastic gradient descent in the kernel's space. Each row becomes an atom, with its error times
 * the step as coefficient. Beyond the budget, the oldest atom goes.
 *
 * NORMA also shrinks all coefficients by 1 - step * leak at each row: Kivinen, Smola and
 * Williamson, "Online learning with kernels", IEEE Trans. Signal Processing, 2004.
 *
 * KLMS is the same with no leak: Liu, Pokharel and Principe, "The kernel least-mean-square
 * algorithm", IEEE Trans. Signal Processing, 2008. */
#include "online/atoms.h"
#include "online/loops.h"

#include <math.h>

typedef struct {
    kpca_atoms dictionary;
    const kpca_filter_options *options;
    double *coefficients;
    size_t next; /* The place of the next atom, in a ring. */
} norma;

static void *create(kpca_arena *arena, kpca_filter_shape shape, size_t *work_size)
{
    const size_t atoms = shape.options->atoms;
    norma *self = kpca_arena_alloc(arena, 1, sizeof *self);
    if (self) {
        self->dictionary = kpca_atoms_new(arena, atoms, shape.inputs);
        self->options = shape.options;
        self->coefficients = kpca_padded_vector_new(arena, atoms);
    }
    *work_size = atoms;
    return self;
}

static double predict(const void *state, const double *x, double *k)
{
    const norma *self = state;
    kpca_atoms_kernels(&self->dictionary, x, self->options->sigma, 1, k);
    return kpca_dot(self->coefficients, k, self->dictionary.count);
}

static bool learn(void *state, const double *x, double y, double prediction, double *k)
{
    norma *self = state;
    const double step = self->options->step;
    double keep = 1;
    if (!isnan(self->options->leak)) {
        keep = 1 - step * self->options->leak;
        kpca_blend(self->coefficients, keep, 0, k, self->dictionary.count);
    }
    kpca_atoms_put(&self->dictionary, self->next, x);
    self->coefficients[self->next] = step * (y - keep * prediction);
    self->next = self->next + 1 < self->dictionary.capacity ? self->next + 1 : 0;
    return true;
}

static void archive_state(void *state, kpca_archive *archive)
{
    norma *self = state;
    kpca_atoms *dictionary = &self->dictionary;
    kpca_atoms_archive(dictionary, archive);
    kpca_archive_size(archive, "next", &self->next,
                      kpca_min(dictionary->count, dictionary->capacity - 1));
    kpca_archive_vector(archive, "coefficients", self->coefficients, dictionary->count);
}

const kpca_online_algorithm kpca_norma = {
    .name = "norma",
    .defaults = {.lags = 10, .atoms = 500, .sigma = {1}, .step = 0.5, .leak = 0.01},
    .most_atoms = 100000,
    .if_diverged = "lower `step` or `leak`",
    .create = create,
    .predict = predict,
    .learn = learn,
    .archive = archive_state,
    .describe = kpca_atoms_describe,
};

const kpca_online_algorithm kpca_klms = {
    .name = "klms",
    .defaults = {.lags = 10, .atoms = 10000, .sigma = {1}, .step = 0.5},
    .most_atoms = 100000,
    .if_diverged = "lower `step`",
    .create = create,
    .predict = predict,
    .learn = learn,
    .archive = archive_state,
    .describe = kpca_atoms_describe,
};
