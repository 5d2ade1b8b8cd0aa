/* The rows, or atoms, on which a filter centers its Gaussian kernels. */
#ifndef KPCA_ONLINE_ATOMS_H
#define KPCA_ONLINE_ATOMS_H

#include "kernel/vector.h"
#include "online/algorithm.h"

typedef struct {
    double *atoms; /* Coordinate c of atom i is atoms[i + c * capacity]. */
    size_t count, capacity, inputs;
    const kpca_vector_path *path;
} kpca_atoms;

kpca_atoms kpca_atoms_new(kpca_arena *arena, size_t capacity, size_t inputs);

static inline kpca_view kpca_atoms_view(const kpca_atoms *dictionary)
{
    return (kpca_view){dictionary->atoms, dictionary->count, dictionary->inputs,
                       dictionary->capacity};
}

/* k[i + w * count] = exp(-|atom i - x|^2 / 2 sigma[w]^2), for each of the widths. */
void kpca_atoms_kernels(const kpca_atoms *dictionary, const double *x, const double *sigma,
                        size_t widths, double *k);

/* Makes x atom i. An i equal to the count appends it. */
void kpca_atoms_put(kpca_atoms *dictionary, size_t i, const double *x);

void kpca_atoms_archive(kpca_atoms *dictionary, kpca_archive *archive);

/* An algorithm's `describe`, for a state whose first member is its dictionary. */
void kpca_atoms_describe(const void *state, kpca_filter_summary *summary);

#endif
