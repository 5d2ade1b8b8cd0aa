/* Every 64-bit ARM has these instructions. */
#include "kernel/vector.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#include <sleef.h>

typedef float64x2_t lanes;
#define lanes_fma(a, b, c) vfmaq_f64(c, a, b)
#define lanes_sqrt vsqrtq_f64
#define lanes_exp Sleef_expd2_u10advsimd
#include "kernel/vector_loops.h"

const kpca_vector_path kpca_neon_path = {"neon", kpca_cpu_is_any, squared_distances, scaled_exp,
                                         square_roots};
#endif
