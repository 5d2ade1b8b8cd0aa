/* OpenBLAS picks its core, a set of kernels, by the processor's model number. Old versions pick a
 * slow one for a model that they do not know, and one picks a core that miscomputes. */
#ifndef KPCA_CLI_BLAS_CORE_H
#define KPCA_CLI_BLAS_CORE_H

#include "base/blas.h"

/* The widest vector instructions that the processor and the system support. */
typedef enum {
    KPCA_CPU_BASIC,
    KPCA_CPU_AVX2,  /* With FMA. */
    KPCA_CPU_AVX512 /* F, CD, BW, DQ and VL. */
} kpca_cpu_level;

kpca_cpu_level kpca_this_cpu(void);

/* The core to ask for in place of OpenBLAS's own choice; NULL to keep that. */
const char *kpca_better_core(const kpca_blas *blas, kpca_cpu_level cpu);

#endif
