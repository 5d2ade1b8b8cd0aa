/* Fails the library's allocations in turn. A call must then say so and leave nothing behind, or
 * else give the very same result. A sanitizer's report at exit covers the leaks. */
#include "select/leaf_fit.h"
#include "support/failing_allocations.h"
#include "support/fitting.h"
#include "support/scratch.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

/* Calls the library, and adds the results to a checksum. */
typedef kpca_status (*library_call)(const void *subject, uLong *checksum, kpca_error *err);

static void add_bytes(uLong *checksum, const void *bytes, size_t length)
{
    *checksum = crc32_z(*checksum, bytes, length);
}

static kpca_status call_failing(library_call call, const void *subject, allocation_range failing,
                                uLong *checksum, kpca_error *err)
{
    *checksum = 0;
    *err = (kpca_error){""};
    allocations_start(failing);
    const kpca_status status = call(subject, checksum, err);
    (void)allocations_stop();
    return status;
}

static void sweep(library_call call, const void *subject)
{
    uLong right = 0;
    kpca_error err;
    survey_next_run();
    if (call_failing(call, subject, (allocation_range){0}, &right, &err) != KPCA_OK) {
        fail_msg("%s", err.message);
    }
    size_t failures = 0;
    for (size_t i = 0; i < planned_failures(); i++) {
        uLong found = 0;
        const kpca_status status = call_failing(call, subject, planned_failure(i), &found, &err);
        const bool refused = status == KPCA_ERR_MEMORY && strstr(err.message, "memory");
        if (!refused && !(status == KPCA_OK && found == right)) {
            fail_msg("allocation %zu: status %d: %s", planned_failure(i).first, (int)status,
                     err.message);
        }
        failures += refused;
    }
    assert_true(failures > planned_failures() / 2);
}

static kpca_status add_model(uLong *checksum, const kpca_model *model, kpca_error *err)
{
    static char bytes[1 << 18];
    size_t length = 0;
    const kpca_status status = kpca_model_to_bytes(model, bytes, sizeof bytes, &length, err);
    /* Without the file's own checksum, with which every file has the same one. */
    add_bytes(checksum, bytes, status == KPCA_OK ? length - 4 : 0);
    return status;
}

enum {
    ROWS = 10,
    COLS = 2
};

typedef struct {
    kpca_data data;
    kpca_options options;
} training;

static kpca_status train(const void *subject, uLong *checksum, kpca_error *err)
{
    const training *given = subject;
    kpca_model *model = NULL;
    kpca_report *report = NULL;
    kpca_status status =
        kpca_train(&given->data, &given->data, &given->options, &model, &report, err);
    assert_int_equal(model != NULL, status == KPCA_OK);
    assert_int_equal(report != NULL, status == KPCA_OK);
    if (status == KPCA_OK) {
        add_bytes(checksum, kpca_report_json(report), strlen(kpca_report_json(report)));
        status = add_model(checksum, model, err);
    }
    kpca_model_free(model);
    kpca_report_free(report);
    return status;
}

static kpca_status analyze(const void *subject, uLong *checksum, kpca_error *err)
{
    const training *given = subject;
    kpca_report *report = NULL;
    const kpca_status status =
        kpca_analyze(&given->data, NULL, &given->options, NULL, &report, err);
    assert_int_equal(report != NULL, status == KPCA_OK);
    if (status == KPCA_OK) {
        add_bytes(checksum, kpca_report_json(report), strlen(kpca_report_json(report)));
    }
    kpca_report_free(report);
    return status;
}

static void training_and_analyzing(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(ROWS, COLS, wave_target, 0.1, 1);
    size_t groups[ROWS];
    for (size_t j = 0; j < ROWS; j++) {
        sample.y.data[j] = exp(sample.y.data[j] / 4);
        groups[j] = j / 2;
    }
    training given = {data_of(&sample), options_with_sigma(2)};
    given.options.threads = 1;
    given.options.log_target = 1;
    given.options.impute = 1;
    given.data.column_major = 0; /* Which takes a copy. */
    given.data.groups = groups;
    given.data.metadata = "kept";
    sample.x.data[3] = sample.x.data[8] = NAN;
    sweep(train, &given);

    given.data = data_of(&sample);
    given.options.log_target = 0;
    given.options.sigma = 0;
    given.options.best = 1;
    given.data.cols = 1;
    sweep(analyze, &given);
    free_sample(&sample);
}

static kpca_status fit_leaves(const void *request, uLong *checksum, kpca_error *err)
{
    const kpca_runtime runtime = kpca_runtime_new(1);
    kpca_leaf_fit fit;
    const kpca_status status = kpca_fit_leaves(&fit, request, &runtime, err);
    if (status == KPCA_OK) {
        add_bytes(checksum, fit.leaves.weights.data, fit.leaves.weights.rows * sizeof(double));
        add_bytes(checksum, fit.group_left_out.data, fit.group_left_out.rows * sizeof(double));
    }
    kpca_leaf_fit_free(&fit);
    return status;
}

/* Through kpca_train it would take so many rows that the sweep would last for minutes. */
static void fitting_leaves(void **state)
{
    (void)state;
    size_t groups[220];
    for (size_t j = 0; j < COUNT_OF(groups); j++) {
        groups[j] = j / 4;
    }
    owned_sample sample = draw_sample(COUNT_OF(groups), COLS, wave_target, 0.1, 1);
    kpca_leaf_request request = {.kernel = gaussian_kernel(1.5),
                                 .sample = sample_of(&sample),
                                 .targets = {.count = 1},
                                 .rho = 0.03,
                                 .memory = 1};
    request.sample.groups = groups;
    sweep(fit_leaves, &request);
    free_sample(&sample);
}

/* Asks a saved model for all that it can give, on rows with an unseen level and a missing value. */
static kpca_status load_and_apply(const void *path, uLong *checksum, kpca_error *err)
{
    enum {
        NEW_ROWS = 2,
        WIDEST = 64
    };
    kpca_model *model = NULL;
    kpca_status status = kpca_model_load(path, &model, err);
    assert_int_equal(model != NULL, status == KPCA_OK);
    if (status != KPCA_OK) {
        return status;
    }
    const double x[NEW_ROWS * WIDEST] = {kpca_model_imputes(model) ? NAN : 1, 1};
    double out[6][NEW_ROWS * WIDEST] = {{0}};
    const bool classes = kpca_model_classes(model) > 0;
    const bool numbers = kpca_model_targets(model) > 0 && !classes;
    const kpca_query query = {.size = sizeof query,
                              .x = x,
                              .rows = NEW_ROWS,
                              .cols = kpca_model_inputs(model),
                              .threads = 1,
                              .level = 0.8,
                              .lower = numbers ? out[0] : NULL,
                              .upper = numbers ? out[1] : NULL,
                              .probabilities = classes ? out[2] : NULL,
                              .denoised = isnan(kpca_model_sigma(model)) ? NULL : out[3],
                              .novelty = out[4],
                              .scores = out[5]};
    status = kpca_apply(model, &query, err);
    add_bytes(checksum, out, sizeof out);
    kpca_model_free(model);
    return status;
}

static void loading_and_applying(void **state)
{
    (void)state;
    sweep(load_and_apply, "tests/fixtures/version2/targets.model");
    sweep(load_and_apply, "tests/fixtures/version2/best_wide.model");
    sweep(load_and_apply, "tests/fixtures/version2/leaves.model");
}

typedef struct {
    const char *bytes;
    size_t length;
} saved_model;

static kpca_status convert(const void *subject, uLong *checksum, kpca_error *err)
{
    const saved_model *saved = subject;
    kpca_model *model = NULL;
    kpca_status status = kpca_model_from_bytes(saved->bytes, saved->length, &model, err);
    assert_int_equal(model != NULL, status == KPCA_OK);
    if (status == KPCA_OK) {
        status = add_model(checksum, model, err);
    }
    kpca_model_free(model);
    return status;
}

static void reading_version_1_from_memory(void **state)
{
    (void)state;
    saved_model saved = {0};
    saved.bytes = scratch_read("tests/fixtures/version1_classes.model", &saved.length);
    sweep(convert, &saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(training_and_analyzing),
        cmocka_unit_test(fitting_leaves),
        cmocka_unit_test(loading_and_applying),
        cmocka_unit_test(reading_version_1_from_memory),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
