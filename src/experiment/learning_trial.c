/* One stream of the five clusters, and every filter's errors on it. */
#include "base/statistics.h"
#include "experiment/learning.h"
#include "online/metric_fit.h"
#include "online/rls.h"
#include "spectrum/eigen.h"

#include <cblas.h>
#include <math.h>

enum {
    SAMPLES = KPCA_LEARNING_SAMPLES,
    BLOCK = KPCA_LEARNING_BLOCK,
    ATOMS = KPCA_LEARNING_ATOMS,
    STRIDE = 1 + ATOMS
};

static const double steps[KPCA_LEARNING_STEPS] = {0.05, 0.1, 0.2, 0.5, 1};
static const double nlms_epsilon = 0.01;

/* Matrices over the stream have a column for each sample. */
typedef struct {
    const double *y, *psi;
    double ridge;
    kpca_metric_fit fit; /* Its atoms, and the Cholesky factor of their kernel matrix. */
    kpca_metric_work work;
    kpca_matrix block;   /* The block's features, in an orthonormal basis of the atoms' span. */
    kpca_matrix kernels; /* Against the atoms. */
    kpca_matrix mapped;  /* The stream's features, in that basis. */
    double *components;  /* A constant and then the components, in columns of STRIDE. */
    kpca_matrix errors;  /* Against psi: a column for each size. */
    kpca_rls rls;
} stream;

static void allocate(stream *self, kpca_arena *arena)
{
    self->fit = kpca_metric_fit_new(arena, ATOMS, 2);
    self->work = kpca_metric_work_new(arena, BLOCK, ATOMS, 2);
    self->kernels = kpca_arena_matrix(arena, ATOMS, SAMPLES);
    self->mapped = kpca_arena_matrix(arena, ATOMS, SAMPLES);
    self->components = kpca_arena_doubles(arena, (size_t)STRIDE * SAMPLES);
    self->errors = kpca_arena_matrix(arena, SAMPLES, KPCA_LEARNING_SIZES);
    self->rls = kpca_rls_new(arena, STRIDE, INFINITY);
}

/* ---- Features ---- */

/* x holds the block and then the stream, in units of the kernel's width. */
static void map_stream(stream *self, const kpca_matrix *x)
{
    kpca_choose_atoms(&self->fit, kpca_view_rows(kpca_view_of(x), 0, BLOCK), ATOMS, &self->work);
    const size_t m = self->fit.atoms.count;
    self->block = (kpca_matrix){self->work.factor, BLOCK, m};
    self->kernels.rows = m;
    self->mapped.rows = m;
    for (size_t t = 0; t < SAMPLES; t++) {
        const double point[2] = {kpca_column(x, 0)[BLOCK + t], kpca_column(x, 1)[BLOCK + t]};
        kpca_atoms_kernels(&self->fit.atoms, point, &(double){1}, 1,
                           kpca_column(&self->kernels, t));
    }
    kpca_view_copy_to(kpca_view_of(&self->kernels), self->mapped.data, m);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)m, SAMPLES,
                1, self->fit.cholesky, (int)m, self->mapped.data, (int)m);
}

static void center(stream *self)
{
    kpca_matrix_center_columns(&self->block, self->fit.means);
    for (size_t t = 0; t < SAMPLES; t++) {
        kpca_blend(kpca_column(&self->mapped, t), 1, -1, self->fit.means, self->mapped.rows);
    }
}

/* Projects the stream on the block's principal axes. */
static kpca_status find_components(stream *self, kpca_error *err)
{
    const size_t m = self->block.cols;
    const kpca_view block = kpca_view_of(&self->block);
    kpca_matrix axes = {self->fit.eigenvectors, m, m};
    kpca_multiply(KPCA_AT_B, 1, block, block, 0, axes.data, m);
    const kpca_status status = kpca_symmetric_eigen(&axes, self->fit.eigenvalues, err);
    kpca_multiply(KPCA_AT_B, 1, kpca_view_of(&axes), kpca_view_of(&self->mapped), 0,
                  self->components + 1, STRIDE);
    for (size_t t = 0; t < SAMPLES; t++) {
        self->components[t * STRIDE] = 1;
    }
    return status;
}

/* A wide kernel may have fewer components than the size asks for. */
static kpca_view features_of(const stream *self, size_t size, bool intercept)
{
    const size_t count = kpca_min(kpca_learning_sizes[size], self->block.cols) + intercept;
    return (kpca_view){self->components + !intercept, count, SAMPLES, STRIDE};
}

/* ---- Filters ---- */

static kpca_learning_curve curve_of(const double *errors, double step)
{
    kpca_learning_curve curve = {
        .early = kpca_rms(errors, KPCA_EARLY_SAMPLES, 0),
        .late = kpca_rms(errors + SAMPLES - KPCA_LATE_SAMPLES, KPCA_LATE_SAMPLES, 0),
        .step = step};
    for (size_t i = 0, first = 0; i < KPCA_LEARNING_POINTS; first = kpca_learning_ends[i++]) {
        curve.stretches[i] = kpca_rms(errors + first, kpca_learning_ends[i] - first, 0);
    }
    return curve;
}

/* One filter on all the components predicts for every size. */
static void run_rls(stream *self, bool intercept,
                    kpca_learning_curve curves[KPCA_LEARNING_SIZES][KPCA_LEARNING_STEPS])
{
    const kpca_view features = features_of(self, KPCA_LEARNING_SIZES - 1, intercept);
    kpca_rls_restart(&self->rls, features.rows);
    kpca_add_constant(self->rls.diagonal, features.rows, self->ridge);
    for (size_t t = 0; t < SAMPLES; t++) {
        double predictions[STRIDE];
        kpca_rls_predict(&self->rls, kpca_view_column(features, t), predictions);
        for (size_t s = 0; s < KPCA_LEARNING_SIZES; s++) {
            const size_t last = features_of(self, s, intercept).rows - 1;
            kpca_column(&self->errors, s)[t] = predictions[last] - self->psi[t];
        }
        kpca_rls_learn(&self->rls, kpca_view_column(features, t), self->y[t]);
    }
    for (size_t s = 0; s < KPCA_LEARNING_SIZES; s++) {
        const kpca_learning_curve curve = curve_of(kpca_column(&self->errors, s), NAN);
        for (size_t k = 0; k < KPCA_LEARNING_STEPS; k++) {
            curves[s][k] = curve;
        }
    }
}

/* w += step * e * z / (epsilon + |z|^2) */
static void run_nlms(stream *self, kpca_view features,
                     kpca_learning_curve curves[KPCA_LEARNING_STEPS])
{
    const size_t n = features.rows;
    for (size_t k = 0; k < KPCA_LEARNING_STEPS; k++) {
        double weights[STRIDE] = {0};
        for (size_t t = 0; t < SAMPLES; t++) {
            const double *z = kpca_view_column(features, t);
            const double prediction = kpca_dot(weights, z, n);
            const double gain = steps[k] / (nlms_epsilon + kpca_dot(z, z, n));
            kpca_blend(weights, 1, gain * (self->y[t] - prediction), z, n);
            self->errors.data[t] = prediction - self->psi[t];
        }
        curves[k] = curve_of(self->errors.data, steps[k]);
    }
}

static kpca_status run_filters(stream *self, kpca_learning_trial *trial, kpca_error *err)
{
    run_nlms(self, kpca_view_of(&self->kernels),
             trial->curves[KPCA_KNLMS_ON_ATOMS][KPCA_LEARNING_SIZES - 1]);
    kpca_status status = find_components(self, err);
    if (status != KPCA_OK) {
        return status;
    }
    run_rls(self, false, trial->curves[KPCA_RLS_UNCENTERED]);
    run_rls(self, true, trial->curves[KPCA_RLS_INTERCEPT]);
    for (size_t s = 0; s < KPCA_LEARNING_SIZES; s++) {
        run_nlms(self, features_of(self, s, false), trial->curves[KPCA_NLMS_UNCENTERED][s]);
    }
    center(self);
    status = find_components(self, err);
    run_rls(self, true, trial->curves[KPCA_RLS_CENTERED]);
    for (size_t s = 0; s < KPCA_LEARNING_SIZES; s++) {
        run_nlms(self, features_of(self, s, true), trial->curves[KPCA_NLMS_CENTERED][s]);
    }
    return status;
}

kpca_status kpca_learning_trial_run(kpca_learning_trial *trial,
                                    const kpca_experiment_options *options, size_t index,
                                    kpca_error *err)
{
    const kpca_toy_request request = {.n = BLOCK + SAMPLES,
                                      .psi = {.width = options->psi_width},
                                      .noise = options->noise,
                                      .seed = options->solver.seed,
                                      .trial = index};
    kpca_toy_sample sample;
    kpca_status status = kpca_toy_draw(&sample, &request, err);
    if (status != KPCA_OK) {
        return status;
    }
    /* The ridge is that of a prior with unit variance on each weight. */
    stream self = {.y = sample.y + BLOCK,
                   .psi = sample.g + BLOCK,
                   .ridge = fmax(options->noise * options->noise, 1e-8)};
    kpca_arena arena = {0};
    allocate(&self, &arena);
    status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        kpca_blend(sample.x.data, 1 / options->sigma, 0, sample.x.data, 2 * sample.x.rows);
        map_stream(&self, &sample.x);
        status = run_filters(&self, trial, err);
    }
    kpca_arena_free(&arena);
    kpca_toy_free(&sample);
    return status;
}
