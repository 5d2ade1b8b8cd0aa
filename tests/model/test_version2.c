/* Models saved in format version 2 must load, and answer alike, in every later release. Never fit
 * these fixtures again. The expected values come from scripts/generate/model_oracle.py, which reads
 * the files by the manual alone. */
#include "support/outcome.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const char *option; /* Of `predict`; NULL if there is no target. */
} fixtures[] = {
    {"truncated", "--interval=0.8"},      /* Gaussian, with a category. */
    {"targets", "--interval=0.8"},        /* Two logarithms, by ridge at low rank, with imputing. */
    {"two_classes", "--probabilities"},   /* Linear and uncentered. */
    {"three_classes", "--probabilities"}, /* Matern. */
    {"no_target", NULL},                  /* Polynomial. */
    {"precomputed", "--interval=0.8"},
    {"best", "--interval=0.8"},      /* Warped inputs. */
    {"best_wide", "--interval=0.8"}, /* Principal axes. */
    {"leaves", "--interval=0.8"},
};

typedef struct {
    char text[PATH_MAX];
} full_path;

static full_path fixture_path(const char *name, const char *ending)
{
    char relative[128];
    full_path path;
    (void)snprintf(relative, sizeof relative, "tests/fixtures/version2/%s.%s", name, ending);
    assert_non_null(realpath(relative, path.text));
    return path;
}

/* The oracle leaves out rows that the model cannot use, and intervals for incomplete ones. */
static void compare_column(const char *found, const char *expected, const char *column)
{
    size_t compared = 0;
    for (size_t i = 0; i < csv_rows(expected); i++) {
        const double value = csv_number(expected, column, i);
        if (!isnan(value)) {
            assert_close(csv_number(found, column, i), value, 1e-8 * (1 + fabs(value)));
            compared++;
        }
    }
    assert_true(compared >= 7);
}

static void check_fixture(const char *name, const char *option)
{
    const full_path model = fixture_path(name, "model");
    const full_path rows = fixture_path("rows", "csv");
    const char *scores = run_ok("transform", model.text, rows.text, "--novelty").out;
    const char *predictions = option ? run_ok("predict", model.text, rows.text, option).out : "";

    size_t length = 0;
    const char *expected = scratch_read(fixture_path(name, "csv").text, &length);
    char *header = strndup(expected, strcspn(expected, "\n"));
    char *rest = header;
    while (rest) {
        const char *column = strsep(&rest, ",");
        const bool transformed = strcmp(column, "pc1") == 0 || strcmp(column, "novelty_p") == 0;
        compare_column(transformed ? scores : predictions, expected, column);
    }
    free(header);
}

static void every_kind_of_model_answers_as_the_manual_says(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT_OF(fixtures); k++) {
        check_fixture(fixtures[k].name, fixtures[k].option);
    }
}

static void saved_again_in_memory_each_keeps_its_arrays(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT_OF(fixtures); k++) {
        static char again[1 << 17];
        size_t length = 0;
        size_t new_length = 0;
        const char *bytes = scratch_read(fixture_path(fixtures[k].name, "model").text, &length);
        kpca_model *model = NULL;
        assert_ok(kpca_model_from_bytes(bytes, length, &model, NULL));
        assert_ok(kpca_model_to_bytes(model, again, sizeof again, &new_length, NULL));
        kpca_model_free(model);

        /* They follow the first two lines, and the checksum follows them. */
        const char *arrays = strchr(strchr(bytes, '\n') + 1, '\n') + 1;
        const size_t size = (size_t)(bytes + length - 4 - arrays);
        assert_true(new_length > size);
        assert_memory_equal(again + new_length - 4 - size, arrays, size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_model_answers_as_the_manual_says),
        cmocka_unit_test(saved_again_in_memory_each_keeps_its_arrays),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
