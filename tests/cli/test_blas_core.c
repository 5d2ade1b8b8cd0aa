/* The choice of OpenBLAS's core, for processors and versions that this machine does not have. */
#include "cli/blas_core.h"
#include "support/check.h"

#define DYNAMIC(version) "OpenBLAS " version " NO_LAPACKE DYNAMIC_ARCH NO_AFFINITY MAX_THREADS=64"

static const struct {
    const char *config, *core;
    kpca_cpu_level cpu;
    const char *choice;
    bool refused; /* If the core stays as it is. */
} cases[] = {
    /* Ubuntu 22.04 on a Xeon with BF16, also where a virtual machine hides AVX-512. */
    {DYNAMIC("0.3.20"), "Cooperlake", KPCA_CPU_AVX512, "SkylakeX", true},
    {DYNAMIC("0.3.20"), "Cooperlake", KPCA_CPU_AVX2, "Haswell", true},
    {"OpenBLAS 0.3.20 NO_AFFINITY", "COOPERLAKE", KPCA_CPU_AVX512, "none", true},
    {DYNAMIC("0.3.21"), "Cooperlake", KPCA_CPU_AVX512, "none", false},
    {DYNAMIC("0.3.20"), "SkylakeX", KPCA_CPU_AVX512, "none", false},

    /* A model that this version does not know. */
    {DYNAMIC("0.3.21"), "Prescott", KPCA_CPU_AVX512, "SkylakeX", false},
    {DYNAMIC("0.3.21"), "Prescott", KPCA_CPU_AVX2, "Haswell", false},
    {DYNAMIC("0.3.24.dev"), "Prescott", KPCA_CPU_AVX2, "Haswell", false},
    {DYNAMIC("0.3.20"), "Barcelona", KPCA_CPU_AVX512, "SkylakeX", false},
    {DYNAMIC("0.3.8"), "Prescott", KPCA_CPU_AVX512, "Haswell", false},

    /* An old processor, a build with one core, and versions that choose well. */
    {DYNAMIC("0.3.21"), "Prescott", KPCA_CPU_BASIC, "none", false},
    {DYNAMIC("0.3.21"), "neoversen1", KPCA_CPU_BASIC, "none", false},
    {"OpenBLAS 0.3.21 NO_AFFINITY", "PRESCOTT", KPCA_CPU_AVX2, "none", false},
    {DYNAMIC("0.3.21"), "Zen", KPCA_CPU_AVX2, "none", false},
    {DYNAMIC("0.3.21"), "Zen", KPCA_CPU_AVX512, "none", false},
    {DYNAMIC("0.3.25"), "Prescott", KPCA_CPU_AVX2, "none", false},
    {DYNAMIC("0.3.34"), "Cooperlake", KPCA_CPU_AVX512, "none", false},
    {DYNAMIC("1.0.0"), "Prescott", KPCA_CPU_AVX2, "none", false},
};

static void the_core_follows_from_the_version_and_the_processor(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const kpca_blas blas = kpca_blas_describe(cases[i].config, cases[i].core);
        const char *choice = kpca_better_core(&blas, cases[i].cpu);
        print_message("%s, %s\n", cases[i].config, cases[i].core);
        assert_string_equal(choice ? choice : "none", cases[i].choice);
        assert_int_equal(kpca_blas_check(&blas, NULL) != KPCA_OK, cases[i].refused);
    }
}

static void the_version_is_read_from_the_configuration(void **state)
{
    (void)state;
    assert_int_equal(kpca_blas_describe(DYNAMIC("0.3.21"), "Zen").version, 321);
    assert_int_equal(kpca_blas_describe("NO_LAPACKE DYNAMIC_ARCH", "Zen").version, 0);
    assert_int_equal(kpca_blas_describe("", "").version, 0);
    assert_true(kpca_blas_in_use()->version >= KPCA_BLAS_VERSION(0, 3, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_follows_from_the_version_and_the_processor),
        cmocka_unit_test(the_version_is_read_from_the_configuration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
