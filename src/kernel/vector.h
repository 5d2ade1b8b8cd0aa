/* The inner loops of a kernel block, in a version for each kind of CPU. */
#ifndef KPCA_KERNEL_VECTOR_H
#define KPCA_KERNEL_VECTOR_H

#include "base/matrix.h"

/* exp of anything lower is returned as 0. That is far below rounding beside a diagonal of 1, and
 * keeps later products away from subnormal numbers, which are slow. */
#define KPCA_EXP_FLOOR (-100.0)

typedef struct {
    const char *name;
    bool (*usable)(void); /* Asked at run time: one binary, any CPU. */

    /* out[i] = |row i of a - point|^2, with coordinate c at point[c * stride]. Summed from the
     * differences, since |a|^2 + |b|^2 - 2 a.b cancels on offset inputs. */
    void (*squared_distances)(kpca_view a, const double *point, size_t stride, double *out);

    /* out[i] = exp(factor * in[i]) within 1 ulp; out may be in. */
    void (*scaled_exp)(const double *in, double factor, size_t n, double *out);

    void (*square_roots)(double *values, size_t n); /* In place. */
} kpca_vector_path;

/* Fastest first, ending with the scalar path, then NULL. */
extern const kpca_vector_path *const kpca_vector_paths[];

/* The first usable one. */
const kpca_vector_path *kpca_vector_path_in_use(void);

/* For vector*.c alone. The checks are compiled for the baseline CPU, apart from the paths. */
extern const kpca_vector_path kpca_avx512_path, kpca_avx2_path, kpca_neon_path;
bool kpca_cpu_has_avx512(void);
bool kpca_cpu_has_avx2(void);
bool kpca_cpu_is_any(void);

#endif
