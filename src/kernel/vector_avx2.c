/* Compiled with -mavx2 -mfma, and entered only after a check of the CPU. */
#include "kernel/vector.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <sleef.h>

typedef __m256d lanes;
#define lanes_fma _mm256_fmadd_pd
#define lanes_sqrt _mm256_sqrt_pd
#define lanes_exp Sleef_expd4_u10avx2
#include "kernel/vector_loops.h"

const kpca_vector_path kpca_avx2_path = {"avx2", kpca_cpu_has_avx2, squared_distances, scaled_exp,
                                         square_roots};
#endif
