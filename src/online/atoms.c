#include "online/atoms.h"

#include "online/loops.h"

kpca_atoms kpca_atoms_new(kpca_arena *arena, size_t capacity, size_t inputs)
{
    return (kpca_atoms){.atoms = kpca_padded_vector_new(arena, capacity * inputs),
                        .capacity = capacity,
                        .inputs = inputs,
                        .path = kpca_vector_path_in_use()};
}

void kpca_atoms_kernels(const kpca_atoms *dictionary, const double *x, const double *sigma,
                        size_t widths, double *k)
{
    const size_t m = dictionary->count;
    dictionary->path->squared_distances(kpca_atoms_view(dictionary), x, 1, k);
    /* The first width comes last, since it overwrites the distances. */
    for (size_t w = widths; w-- > 0;) {
        dictionary->path->scaled_exp(k, -0.5 / (sigma[w] * sigma[w]), m, k + w * m);
    }
}

void kpca_atoms_put(kpca_atoms *dictionary, size_t i, const double *x)
{
    for (size_t c = 0; c < dictionary->inputs; c++) {
        dictionary->atoms[i + c * dictionary->capacity] = x[c];
    }
    dictionary->count = kpca_max(dictionary->count, i + 1);
}

void kpca_atoms_archive(kpca_atoms *dictionary, kpca_archive *archive)
{
    kpca_archive_size(archive, "atoms", &dictionary->count, dictionary->capacity);
    kpca_archive_matrix(archive, "dictionary", dictionary->atoms, dictionary->count,
                        dictionary->inputs, dictionary->capacity);
}

void kpca_atoms_describe(const void *state, kpca_filter_summary *summary)
{
    const kpca_atoms *dictionary = state;
    summary->atoms = dictionary->count;
}
