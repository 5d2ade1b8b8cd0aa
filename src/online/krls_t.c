/* The kernel recursive least-squares tracker: Van Vaerenbergh, Lazaro-Gredilla and Santamaria,
 * "Kernel recursive least-squares tracker for time-varying regression", IEEE Trans. Neural Networks
 * and Learning Systems, 2012.
 *
 * It keeps a Gaussian posterior of the function's values at the atoms, and forgets by drifting back
 * to the prior. Each row is first taken in as an atom; over the budget, the least useful
 * one goes. */
#include "online/atoms.h"
#include "online/symmetric.h"

#include <math.h>

/* The arrays have room for one atom over the budget. */
typedef struct {
    kpca_atoms dictionary;
    const kpca_filter_options *options;
    double *mean;
    kpca_padded_matrix covariance;
    kpca_padded_matrix kernel,
        inverse; /* K plus the jitter on its diagonal, and the inverse of that. */
} krls_t;

/* The work holds k, q = K^-1 k and a spare vector. */
static size_t vector_size(const krls_t *self)
{
    return self->dictionary.capacity + 1;
}

static void *create(kpca_arena *arena, kpca_filter_shape shape, size_t *work_size)
{
    const size_t room = shape.options->atoms + 1;
    krls_t *self = kpca_arena_alloc(arena, 1, sizeof *self);
    if (self) {
        self->dictionary = kpca_atoms_new(arena, shape.options->atoms, shape.inputs);
        self->options = shape.options;
        self->mean = kpca_arena_doubles(arena, room);
        self->covariance = kpca_symmetric_new(arena, room);
        self->kernel = kpca_symmetric_new(arena, room);
        self->inverse = kpca_symmetric_new(arena, room);
    }
    *work_size = 3 * room;
    return self;
}

static double predict(const void *state, const double *x, double *work)
{
    const krls_t *self = state;
    double *q = work + vector_size(self);
    kpca_atoms_kernels(&self->dictionary, x, self->options->sigma, 1, work);
    kpca_symmetric_multiply(self->inverse, self->dictionary.count, work, q);
    return kpca_dot(q, self->mean, self->dictionary.count);
}

/* Forgets, extends the posterior to the new row, and conditions it on y. */
static void update_posterior(krls_t *self, const double *q, double novelty, double y,
                             double prediction, double *column)
{
    const size_t m = self->dictionary.count;
    const double forget = self->options->forget;
    kpca_symmetric_blend(self->covariance, m, forget, 1 - forget, self->kernel);
    kpca_symmetric_multiply(self->covariance, m, q, column);
    column[m] = fmax(0, novelty + kpca_dot(q, column, m));
    kpca_symmetric_set_row(self->covariance, m + 1, m, column);

    const double variance = self->options->noise_ratio + column[m];
    self->mean[m] = prediction;
    kpca_blend(self->mean, sqrt(forget), (y - sqrt(forget) * prediction) / variance, column, m + 1);
    kpca_symmetric_update(self->covariance, m + 1, -1 / variance, column);
}

/* The i with the least |(Q mean)_i / Q_ii|, for Q as it would be with the new atom:
 * [Q 0; 0 0] + v v^T / novelty. */
static size_t least_useful(const krls_t *self, const double *v, double novelty, double *product)
{
    const size_t m = self->dictionary.count;
    kpca_symmetric_multiply(self->inverse, m, self->mean, product);
    const double surprise = kpca_dot(v, self->mean, m + 1);
    size_t least = m;
    double least_loss = fabs(surprise);
    for (size_t i = m; i-- > 0;) {
        const double diagonal = kpca_padded_row(self->inverse, i)[i] + v[i] * v[i] / novelty;
        const double loss = fabs((product[i] + v[i] * surprise / novelty) / diagonal);
        if (loss <= least_loss) {
            least = i;
            least_loss = loss;
        }
    }
    return least;
}

/* From matrices of order n. */
static void remove_atom(krls_t *self, size_t n, size_t i, double *row)
{
    kpca_symmetric_get_row(self->inverse, n, i, row);
    kpca_symmetric_update(self->inverse, n, -1 / row[i], row);
    kpca_symmetric_remove(self->inverse, n, i, row);
    kpca_symmetric_remove(self->kernel, n, i, row);
    kpca_symmetric_remove(self->covariance, n, i, row);
    self->mean[i] = self->mean[n - 1];
}

static bool learn(void *state, const double *x, double y, double prediction, double *work)
{
    krls_t *self = state;
    const size_t m = self->dictionary.count;
    const double jitter = self->options->jitter;
    double *k = work;
    double *q = k + vector_size(self);
    double *spare = q + vector_size(self);
    const double novelty = fmax(0, 1 + jitter - kpca_dot(k, q, m));
    update_posterior(self, q, novelty, y, prediction, spare);
    if (novelty < jitter) {
        return true;
    }
    q[m] = -1;
    const bool full = m == self->dictionary.capacity;
    const size_t place = full ? least_useful(self, q, novelty, spare) : m;
    if (full && place == m) {
        return true;
    }
    k[m] = 1 + jitter;
    kpca_symmetric_set_row(self->kernel, m + 1, m, k);
    kpca_symmetric_set_row(self->inverse, m + 1, m, NULL);
    kpca_symmetric_update(self->inverse, m + 1, 1 / novelty, q);
    if (full) {
        remove_atom(self, m + 1, place, spare);
    }
    kpca_atoms_put(&self->dictionary, place, x);
    return true;
}

static void archive_state(void *state, kpca_archive *archive)
{
    krls_t *self = state;
    kpca_atoms_archive(&self->dictionary, archive);
    const size_t m = self->dictionary.count;
    kpca_archive_vector(archive, "mean", self->mean, m);
    kpca_symmetric_archive(self->covariance, m, "covariance", archive);
    kpca_symmetric_archive(self->kernel, m, "kernel", archive);
    kpca_symmetric_archive(self->inverse, m, "inverse", archive);
}

const kpca_online_algorithm kpca_krls_t = {
    .name = "krls-t",
    .defaults = {.lags = 10,
                 .atoms = 100,
                 .sigma = {1},
                 .noise_ratio = 0.01,
                 .forget = 0.999,
                 .jitter = 1e-6},
    .most_atoms = 2048,
    .if_diverged = "raise `jitter` or `noise_ratio`, or lower `sigma`",
    .create = create,
    .predict = predict,
    .learn = learn,
    .archive = archive_state,
    .describe = kpca_atoms_describe,
};
