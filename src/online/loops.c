#include <stdint.h>

#define LANES 2
#define TARGET
#define LOOP_SET kpca_loops_portable
#include "online/loops_template.h"

kpca_padded_matrix kpca_padded_matrix_new(kpca_arena *arena, size_t rows, size_t cols)
{
    /* An odd count of vectors in a row spreads a column over all the sets of the cache. */
    const size_t stride = kpca_padded(cols) | KPCA_PAD;
    double *space = kpca_arena_doubles(arena, rows * stride + KPCA_PAD);
    const size_t misalignment = (uintptr_t)space / sizeof *space % KPCA_PAD;
    return (kpca_padded_matrix){space ? space + KPCA_PAD - misalignment : NULL, stride};
}
