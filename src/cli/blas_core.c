#include "cli/blas_core.h"

#include <strings.h>

kpca_cpu_level kpca_this_cpu(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        const bool avx512 =
            __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
            __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512vl");
        return avx512 ? KPCA_CPU_AVX512 : KPCA_CPU_AVX2;
    }
#endif
    return KPCA_CPU_BASIC;
}

/* What OpenBLAS falls back on for an unknown Intel or AMD model. */
static bool is_fallback(const char *core)
{
    return strcasecmp(core, "Prescott") == 0 || strcasecmp(core, "Barcelona") == 0;
}

const char *kpca_better_core(const kpca_blas *blas, kpca_cpu_level cpu)
{
    if (!blas->has_cores || cpu == KPCA_CPU_BASIC) {
        return NULL;
    }
    /* From 0.3.25 on, OpenBLAS goes by features, and a forced Haswell core has crashed on Zen 4. */
    const bool slow = is_fallback(blas->core) && blas->version < KPCA_BLAS_VERSION(0, 3, 25);
    const bool wrong = kpca_blas_check(blas, NULL) != KPCA_OK;
    if (!slow && !wrong) {
        return NULL;
    }
    /* SkylakeX is known to be right only from 0.3.20 on. */
    return cpu == KPCA_CPU_AVX512 && blas->version >= KPCA_BLAS_VERSION(0, 3, 20) ? "SkylakeX"
                                                                                  : "Haswell";
}
