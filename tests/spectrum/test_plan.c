#include "spectrum/solvers.h"
#include "support/check.h"

static kpca_plan automatic(size_t n, double memory)
{
    const kpca_solver_options options = {.solver = KPCA_SOLVER_AUTO, .memory = memory};
    return kpca_plan_solver(&options, KPCA_KERNEL_GAUSSIAN, n);
}

static void auto_approximates_only_past_the_memory_or_minutes(void **state)
{
    (void)state;
    assert_int_equal(automatic(500, 2e9).route, KPCA_ROUTE_DSYEVD);
    assert_int_equal(automatic(501, 2e9).route, KPCA_ROUTE_TRIDIAGONAL);
    assert_int_equal(automatic(4000, 2e9).route, KPCA_ROUTE_TRIDIAGONAL);
    assert_int_equal(automatic(4000, 2e8).route, KPCA_ROUTE_LOW_RANK);
    assert_int_equal(automatic(10000, 2e9).route, KPCA_ROUTE_LOW_RANK);
    assert_int_equal(automatic(10000, 8e9).route, KPCA_ROUTE_TRIDIAGONAL);
    assert_int_equal(automatic(30000, 1e12).route, KPCA_ROUTE_LOW_RANK);
}

static void the_default_rank_yields_to_work_and_memory(void **state)
{
    (void)state;
    assert_int_equal(automatic(100000, 2e9).rank_cap, 2000);
    assert_int_equal(automatic(2000000, 2e9).rank_cap, 1000);
    assert_int_equal(automatic(100000, 2e7).rank_cap, 500);
}

static void sizes_past_32_bit_workspaces_are_refused(void **state)
{
    (void)state;
    kpca_solver_options options = {.solver = KPCA_SOLVER_DSYEVD, .memory = 2e9};
    kpca_error err;
    assert_int_equal(kpca_solver_check_size(&options, KPCA_KERNEL_GAUSSIAN, 32767, 2, &err),
                     KPCA_ERR_MEMORY);
    assert_contains(err.message, "32-bit");
    assert_contains(err.message, "34.4 GB");
    assert_contains(err.message, "`solver=low-rank`");

    options.solver = KPCA_SOLVER_TRIDIAGONAL;
    assert_int_equal(kpca_solver_check_size(&options, KPCA_KERNEL_GAUSSIAN, 46339, 2, &err),
                     KPCA_ERR_MEMORY);
    assert_contains(err.message, "32-bit");

    options.solver = KPCA_SOLVER_AUTO;
    assert_int_equal(
        kpca_solver_check_size(&options, KPCA_KERNEL_GAUSSIAN, 1000000000, 100000, &err),
        KPCA_ERR_MEMORY);
    assert_contains(err.message, "allowed here");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_approximates_only_past_the_memory_or_minutes),
        cmocka_unit_test(the_default_rank_yields_to_work_and_memory),
        cmocka_unit_test(sizes_past_32_bit_workspaces_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
