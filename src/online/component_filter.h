/* The centered kernel components of one window of rows, and a least-squares filter on them. */
#ifndef KPCA_ONLINE_COMPONENT_FILTER_H
#define KPCA_ONLINE_COMPONENT_FILTER_H

#include "online/metric_fit.h"
#include "online/rls.h"
#include "online/window.h"

/* Its features are a constant and then the components. Until the first start it has none. */
typedef struct {
    size_t inputs;
    kpca_window_units units;
    kpca_metric metric;
    kpca_atoms atoms;
    kpca_padded_matrix
        directions; /* A column for each component: its weights on the kernel values and x. */
    double *means;  /* Of the components, in the window. */
    kpca_rls rls;
} kpca_component_filter;

kpca_component_filter kpca_component_filter_new(kpca_arena *arena, size_t atoms, size_t inputs,
                                                double memory);

/* Takes over a fit to n rows that were standardized by `units`, and spoils the fit. */
void kpca_component_filter_start(kpca_component_filter *self, kpca_metric_fit *fit, size_t n,
                                 kpca_window_units units);

/* z is padded after its first entry, and `work` holds atoms + 2 * inputs doubles. */
void kpca_component_filter_features(const kpca_component_filter *self, const double *x, double *z,
                                    double *work);

/* As kpca_rls_predict and kpca_rls_learn, in the target's own units. */
void kpca_component_filter_predict(const kpca_component_filter *self, const double *z, double *out);
void kpca_component_filter_learn(kpca_component_filter *self, const double *z, double y);

void kpca_component_filter_archive(kpca_component_filter *self, kpca_archive *archive);

#endif
