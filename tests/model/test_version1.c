/* Models saved in format version 1 must load, and answer alike, in every later release. Never fit
 * these fixtures again. The expected values are scikit-learn's. */
#include "support/outcome.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* data/reaction.csv with --sigma 2 --components 12: StandardScaler, KernelPCA, LinearRegression. */
static const char gaussian_model[] = "tests/fixtures/version1_gaussian.model";

/* version1_classes.csv with --kernel linear --ridge 0.5: StandardScaler and Ridge. */
static const char classes_model[] = "tests/fixtures/version1_classes.model";

static const char *apply(const char *command, const char *model, const char *table)
{
    char path[PATH_MAX];
    assert_non_null(realpath(model, path));
    return run_ok(command, path, scratch_write("new.csv", table)).out;
}

static void a_gaussian_model_with_a_text_column(void **state)
{
    (void)state;
    const char *table =
        "catalyst,humidity,minutes,temperature\nnickel,40,50,60\nplatinum,70,20,90\n";
    const char *predictions = apply("predict", gaussian_model, table);
    assert_close(csv_number(predictions, "prediction", 0), 44.54979378528154, 1e-10);
    assert_close(csv_number(predictions, "prediction", 1), 24.126892492341824, 1e-10);

    const char *scores = apply("transform", gaussian_model, table);
    assert_close(fabs(csv_number(scores, "pc1", 0)), 0.4487097939099231, 1e-12);
    assert_close(fabs(csv_number(scores, "pc12", 1)), 0.2752158073813451, 1e-12);

    kpca_model *model = NULL;
    size_t count = 0;
    assert_ok(kpca_model_load(gaussian_model, &model, NULL));
    assert_int_equal(kpca_model_inputs(model), 6);
    assert_close(kpca_model_eigenvalues(model, &count)[0], 38.606575144045514, 1e-11);
    assert_close(kpca_model_contributions(model, &count)[0], 79.09521588451838, 1e-10);
    kpca_model_free(model);
}

static void a_linear_model_of_two_classes_with_dates(void **state)
{
    (void)state;
    const char *out = apply("predict", classes_model, "day;dose\n2024-01-05;2,0\n2024-01-20;7,0\n");
    assert_contains(out, "score\nfail,");
    assert_contains(out, "\npass,");
    assert_close(csv_number(out, "score", 0), -0.9521782903482108, 1e-10);
    assert_close(csv_number(out, "score", 1), 1.2631513663887053, 1e-10);
}

static void what_version_1_did_not_keep_asks_for_a_new_fit(void **state)
{
    (void)state;
    double out[2] = {0};
    const kpca_query queries[] = {{.level = 0.9, .lower = out, .upper = out + 1},
                                  {.novelty = out},
                                  {.denoised = out},
                                  {.probabilities = out}};
    for (size_t k = 0; k < COUNT_OF(queries); k++) {
        kpca_model *model = NULL;
        kpca_query query = queries[k];
        assert_ok(
            kpca_model_load(query.probabilities ? classes_model : gaussian_model, &model, NULL));
        query.size = sizeof query;
        query.cols = kpca_model_inputs(model);
        kpca_error err;
        assert_int_equal(kpca_apply(model, &query, &err), KPCA_ERR_INPUT);
        assert_contains(err.message, "earlier release");
        assert_contains(err.message, "fit it again");
        kpca_model_free(model);
    }
}

static void saved_again_it_loses_nothing(void **state)
{
    (void)state;
    const char *table = "day;dose\n2024-01-05;2,0\n";
    kpca_model *model = NULL;
    assert_ok(kpca_model_load(classes_model, &model, NULL));
    assert_contains(kpca_model_columns(model), "\"levels\":[\"fail\",\"pass\"]");
    assert_ok(kpca_model_save(model, scratch_path("again.model"), NULL));
    kpca_model_free(model);
    assert_contains(file_text("again.model"), "kpca-repro model 2\n");
    assert_string_equal(apply("predict", scratch_path("again.model"), table),
                        apply("predict", classes_model, table));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gaussian_model_with_a_text_column),
        cmocka_unit_test(a_linear_model_of_two_classes_with_dates),
        cmocka_unit_test(what_version_1_did_not_keep_asks_for_a_new_fit),
        cmocka_unit_test(saved_again_it_loses_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
