/* results/reference/ is what the default run writes today; `make reference` renews it. */
#include "support/outcome.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Another BLAS perturbs the kernel matrix by about 1e-15, and so an eigenvector by that over the
 * gap to its neighbour, about 1e-6 at the least. With |y| near 10, a contribution can move by 1e-8.
 * A leave-one-out error divides by 1 - leverage, down to 1e-8, which makes rounding of 1e-13 a
 * relative 1e-5. */
static const double ABSOLUTE = 1e-8;
static const double RELATIVE = 1e-5;

static bool cells_agree(const char *kept, const char *fresh)
{
    char *end = NULL;
    const double expected = strtod(kept, &end);
    if (*kept == '\0' || *end != '\0' || *fresh == '\0') {
        return strcmp(kept, fresh) == 0;
    }
    return fabs(strtod(fresh, NULL) - expected) <= ABSOLUTE + RELATIVE * fabs(expected);
}

static void assert_current(const char *fresh_path)
{
    char kept_path[128];
    (void)snprintf(kept_path, sizeof kept_path, "results/reference%s", strrchr(fresh_path, '/'));
    char *kept = scratch_read(kept_path, NULL);
    char *fresh = scratch_read(fresh_path, NULL);
    while (kept && fresh) {
        const char *kept_cell = strsep(&kept, ",\n");
        const char *fresh_cell = strsep(&fresh, ",\n");
        if (!cells_agree(kept_cell, fresh_cell)) {
            fail_msg("%s has '%s' for '%s'; run make reference", kept_path, kept_cell, fresh_cell);
        }
    }
    assert_true(!kept && !fresh);
}

static void the_committed_tables_are_current(void **state)
{
    (void)state;
    (void)run_ok("--quiet");
    glob_t fresh;
    glob_t kept;
    assert_int_equal(glob(scratch_path("results/*.csv"), 0, NULL, &fresh), 0);
    assert_int_equal(glob("results/reference/*.csv", 0, NULL, &kept), 0);
    assert_int_equal(kept.gl_pathc, fresh.gl_pathc);
    for (size_t i = 0; i < fresh.gl_pathc; i++) {
        assert_current(fresh.gl_pathv[i]);
    }
    globfree(&fresh);
    globfree(&kept);
}

static void a_copy_of_it_can_be_drawn(void **state)
{
    (void)state;
    char *reference = realpath("results/reference", NULL);
    assert_status(run_with(&(run_setup){.program = "cp"}, LIST("-R", reference, "copy")), 0);
    free(reference);
    assert_true(file_exists("copy/fig3.png"));
    (void)run_ok("plot", "copy");
    assert_contains(file_text("copy/fig3.svg"), "uncentered");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_committed_tables_are_current),
        scratch_test(a_copy_of_it_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
