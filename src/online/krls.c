/* Kernel recursive least squares with the test of approximate linear dependence: Engel, Mannor and
 * Meir, "The kernel recursive least-squares algorithm", IEEE Trans. Signal Processing, 2004.
 *
 * In place of the paper's coefficients a, this keeps the fitted values at the atoms, K a. With
 * q = K^-1 k the prediction k . a is q . K a, and learning needs one product with K^-1 less. */
#include "online/atoms.h"
#include "online/symmetric.h"

typedef struct {
    kpca_atoms dictionary;
    const kpca_filter_options *options;
    double *fitted;
    kpca_padded_matrix inverse; /* K^-1 */

    /* The paper's P is covariance - gain * direction * direction^T. That last update waits for the
     * next row's product with P, which saves a pass over the matrix. */
    kpca_padded_matrix covariance;
    double *direction;
    double gain;
} krls;

/* The work holds k and then q, with room for every atom in each. */
static void *create(kpca_arena *arena, kpca_filter_shape shape, size_t *work_size)
{
    const size_t atoms = shape.options->atoms;
    krls *self = kpca_arena_alloc(arena, 1, sizeof *self);
    if (self) {
        self->dictionary = kpca_atoms_new(arena, atoms, shape.inputs);
        self->options = shape.options;
        self->fitted = kpca_padded_vector_new(arena, atoms);
        self->direction = kpca_padded_vector_new(arena, atoms);
        self->inverse = kpca_symmetric_new(arena, atoms);
        self->covariance = kpca_symmetric_new(arena, atoms);
    }
    *work_size = 2 * atoms;
    return self;
}

static double predict(const void *state, const double *x, double *work)
{
    const krls *self = state;
    double *q = work + self->dictionary.capacity;
    kpca_atoms_kernels(&self->dictionary, x, self->options->sigma, 1, work);
    kpca_symmetric_multiply(self->inverse, self->dictionary.count, work, q);
    return kpca_dot(q, self->fitted, self->dictionary.count);
}

static bool learn(void *state, const double *x, double y, double prediction, double *work)
{
    krls *self = state;
    const size_t m = self->dictionary.count;
    double *q = work + self->dictionary.capacity;
    const double novelty = 1 - kpca_dot(work, q, m);
    if (novelty > self->options->threshold && m < self->dictionary.capacity) {
        /* The new rows of both matrices are still zero. */
        q[m] = -1;
        kpca_symmetric_update(self->inverse, m + 1, 1 / novelty, q);
        kpca_padded_row(self->covariance, m)[m] = 1;
        self->fitted[m] = y;
        kpca_atoms_put(&self->dictionary, m, x);
    } else {
        kpca_symmetric_update_multiply(self->covariance, m, -self->gain, self->direction, q,
                                       self->direction);
        self->gain = 1 / (1 + kpca_dot(q, self->direction, m));
        kpca_blend(self->fitted, 1, self->gain * (y - prediction), self->direction, m);
    }
    return true;
}

static void archive_state(void *state, kpca_archive *archive)
{
    krls *self = state;
    kpca_atoms_archive(&self->dictionary, archive);
    const size_t m = self->dictionary.count;
    kpca_archive_vector(archive, "fitted", self->fitted, m);
    kpca_symmetric_archive(self->inverse, m, "inverse", archive);
    kpca_symmetric_archive(self->covariance, m, "covariance", archive);
    kpca_archive_vector(archive, "direction", self->direction, m);
    kpca_archive_number(archive, "gain", &self->gain);
}

const kpca_online_algorithm kpca_krls = {
    .name = "krls",
    .defaults = {.lags = 10, .atoms = 1000, .sigma = {1}, .threshold = 1e-4},
    .most_atoms = 2048,
    .if_diverged = "raise `threshold`, or lower `sigma`",
    .create = create,
    .predict = predict,
    .learn = learn,
    .archive = archive_state,
    .describe = kpca_atoms_describe,
};
