/* Compiled with -mavx512f -mfma, and entered only after a check of the CPU. */
#include "kernel/vector.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <sleef.h>

typedef __m512d lanes;
#define lanes_fma _mm512_fmadd_pd
#define lanes_sqrt _mm512_sqrt_pd
#define lanes_exp Sleef_expd8_u10avx512f
#include "kernel/vector_loops.h"

const kpca_vector_path kpca_avx512_path = {"avx512", kpca_cpu_has_avx512, squared_distances,
                                           scaled_exp, square_roots};
#endif
