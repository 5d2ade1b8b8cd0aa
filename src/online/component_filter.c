#include "online/component_filter.h"

#include "online/loops.h"

#include <math.h>
#include <string.h>

/* The ridge would shrink a component to nothing if its eigenvalue is below this share of it. */
static const double negligible = 0.01;

kpca_component_filter kpca_component_filter_new(kpca_arena *arena, size_t atoms, size_t inputs,
                                                double memory)
{
    const size_t columns = atoms + inputs;
    kpca_component_filter self = {.inputs = inputs};
    self.units.shift = kpca_arena_doubles(arena, inputs + 1);
    self.units.scale = kpca_arena_doubles(arena, inputs + 1);
    self.metric.matrix = kpca_arena_doubles(arena, inputs * inputs);
    self.atoms = kpca_atoms_new(arena, atoms, inputs);
    self.directions = kpca_padded_matrix_new(arena, columns, columns);
    self.means = kpca_arena_doubles(arena, columns);
    self.rls = kpca_rls_new(arena, columns + 1, memory);
    self.rls.length = 1;
    self.atoms.inputs = 0;
    if (self.units.scale) {
        self.units.scale[inputs] = 1;
    }
    return self;
}

/* The components are orthogonal in their window, so the filter starts where the fit ended, with a
 * diagonal normal matrix and no need to see those rows again. */
static void start_filter(kpca_rls *rls, const kpca_metric_fit *fit, size_t count, size_t n)
{
    kpca_rls_restart(rls, count + 1);
    const double remembered = fmin(1, rls->memory / (double)n);
    rls->diagonal[0] = (double)n * remembered;
    for (size_t k = 0; k < count; k++) {
        rls->diagonal[k + 1] = fit->eigenvalues[k] * remembered + fit->ridge;
        rls->ridge[k + 1] = fit->ridge;
        *kpca_rls_weight(rls, k + 1) = fit->weights[k];
    }
}

void kpca_component_filter_start(kpca_component_filter *self, kpca_metric_fit *fit, size_t n,
                                 kpca_window_units units)
{
    const size_t p = fit->metric.inputs;
    const size_t columns = fit->atoms.count + p;
    memcpy(self->units.shift, units.shift, (self->inputs + 1) * sizeof(double));
    memcpy(self->units.scale, units.scale, (self->inputs + 1) * sizeof(double));
    self->metric.inputs = p;
    memcpy(self->metric.matrix, fit->metric.matrix, p * p * sizeof(double));
    self->atoms.inputs = p;
    self->atoms.count = fit->atoms.count;
    kpca_view_copy_to(kpca_atoms_view(&fit->atoms), self->atoms.atoms, self->atoms.capacity);

    size_t count = 0;
    for (; count < fit->rank && fit->eigenvalues[count] > negligible * fit->ridge; count++) {
        self->means[count] = kpca_dot(fit->means, fit->eigenvectors + count * columns, columns);
    }
    kpca_metric_fit_expand(fit, fit->eigenvectors, count);
    kpca_view_transpose_to((kpca_view){fit->eigenvectors, columns, count, columns},
                           self->directions.entries, self->directions.stride);
    start_filter(&self->rls, fit, count, n);
}

void kpca_component_filter_features(const kpca_component_filter *self, const double *x, double *z,
                                    double *work)
{
    const size_t p = self->metric.inputs;
    const size_t columns = self->atoms.count + p;
    double *standardized = work + self->atoms.count;
    double *mapped = work + columns;
    for (size_t j = 0; j < p; j++) {
        standardized[j] = (x[j] - self->units.shift[j]) / self->units.scale[j];
    }
    for (size_t j = 0; j < p; j++) {
        mapped[j] = kpca_dot(standardized, self->metric.matrix + j * p, p);
    }
    const double unit_width = 1;
    kpca_atoms_kernels(&self->atoms, mapped, &unit_width, 1, work);
    z[0] = 1;
    const size_t count = self->rls.length - 1;
    kpca_loops()->combine_rows(self->directions, columns, count, work, z + 1);
    kpca_blend(z + 1, 1, -1, self->means, count);
}

void kpca_component_filter_predict(const kpca_component_filter *self, const double *z, double *out)
{
    kpca_rls_predict(&self->rls, z, out);
    for (size_t k = 0; k < self->rls.length; k++) {
        out[k] = self->units.shift[self->inputs] + self->units.scale[self->inputs] * out[k];
    }
}

void kpca_component_filter_learn(kpca_component_filter *self, const double *z, double y)
{
    const size_t target = self->inputs;
    kpca_rls_learn(&self->rls, z, (y - self->units.shift[target]) / self->units.scale[target]);
}

void kpca_component_filter_archive(kpca_component_filter *self, kpca_archive *archive)
{
    kpca_archive_vector(archive, "shift", self->units.shift, self->inputs + 1);
    kpca_archive_vector(archive, "scale", self->units.scale, self->inputs + 1);
    kpca_archive_size(archive, "inputs", &self->metric.inputs, self->inputs);
    const size_t p = self->metric.inputs;
    size_t count = self->rls.length - 1;
    if (archive->file) {
        self->atoms.inputs = p;
    }
    kpca_archive_matrix(archive, "metric", self->metric.matrix, p, p, p);
    kpca_atoms_archive(&self->atoms, archive);

    const size_t columns = self->atoms.count + p;
    kpca_archive_size(archive, "components", &count, columns);
    if (archive->file) {
        self->rls.length = count + 1;
    }
    kpca_archive_matrix(archive, "directions", self->directions.entries, count, columns,
                        self->directions.stride);
    kpca_archive_vector(archive, "means", self->means, count);
    kpca_rls_archive(&self->rls, archive);
}
