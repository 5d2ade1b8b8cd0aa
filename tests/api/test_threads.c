/* Calls from several threads at once, progress, and cancelling. */
#include "support/fitting.h"

#include <pthread.h>
#include <string.h>

enum {
    N = 150,
    NEW_ROWS = 600,
    CALLERS = 4
};

typedef struct {
    const owned_sample *train, *test;
    const kpca_model *shared;
    kpca_status status;
    double own[NEW_ROWS], lower[NEW_ROWS], upper[NEW_ROWS], novelty[NEW_ROWS];
    char bytes[1 << 17];
} caller;

/* cmocka's assertions are not for threads, so this only records. */
static void *call_library(void *argument)
{
    caller *self = argument;
    const kpca_data data = data_of(self->train);
    kpca_options options = default_options();
    options.threads = 2;
    kpca_query own = query_of(&self->test->x);
    kpca_query shared = own;
    own.predictions = self->own;
    shared.level = 0.9;
    shared.lower = self->lower;
    shared.upper = self->upper;
    shared.novelty = self->novelty;
    size_t length = 0;
    kpca_model *model = NULL;
    self->status = kpca_apply(self->shared, &shared, NULL);
    if (self->status == KPCA_OK) {
        self->status =
            kpca_model_to_bytes(self->shared, self->bytes, sizeof self->bytes, &length, NULL);
    }
    if (self->status == KPCA_OK) {
        self->status = kpca_train(&data, NULL, &options, &model, NULL, NULL);
    }
    if (self->status == KPCA_OK) {
        self->status = kpca_apply(model, &own, NULL);
    }
    kpca_model_free(model);
    return NULL;
}

static void concurrent_calls_answer_as_a_lone_one(void **state)
{
    (void)state;
    owned_sample train = draw_sample(N, 2, wave_target, 0.1, 1);
    owned_sample test = draw_sample(NEW_ROWS, 2, wave_target, 0.1, 2);
    kpca_model *model = fit_data(data_of(&train), options_with_sigma(1));
    static caller alone;
    static caller callers[CALLERS];
    pthread_t threads[CALLERS];
    alone = (caller){.train = &train, .test = &test, .shared = model};
    for (size_t k = 0; k < CALLERS; k++) {
        callers[k] = alone;
        assert_int_equal(pthread_create(&threads[k], NULL, call_library, &callers[k]), 0);
    }
    for (size_t k = 0; k < CALLERS; k++) {
        assert_int_equal(pthread_join(threads[k], NULL), 0);
    }
    (void)call_library(&alone);
    assert_ok(alone.status);
    for (size_t k = 0; k < CALLERS; k++) {
        assert_ok(callers[k].status);
        /* Other callers lower BLAS's thread count, which moves the last components' rounding. */
        assert_close(rms_difference(callers[k].own, alone.own, NEW_ROWS), 0, 1e-4);
        assert_close(rms_difference(callers[k].upper, alone.upper, NEW_ROWS), 0, 0);
        assert_close(rms_difference(callers[k].novelty, alone.novelty, NEW_ROWS), 0, 0);
        assert_memory_equal(callers[k].bytes, alone.bytes, sizeof alone.bytes);
    }
    kpca_model_free(model);
    free_sample(&train);
    free_sample(&test);
}

typedef struct {
    size_t calls, cancel_at; /* Counted from 1; 0 for never. */
    pthread_t thread;
    bool misused;
} listener;

static int listen(void *argument, const char *stage, double done)
{
    listener *self = argument;
    self->misused |= !pthread_equal(self->thread, pthread_self()) || strlen(stage) == 0 ||
                     !(done >= 0 && done <= 1 + 1e-12);
    return ++self->calls == self->cancel_at;
}

typedef kpca_status (*library_call)(void *subject, listener *heard, kpca_error *err);

/* Cancels at the first call, the last, and others spread between. */
static void check_cancelling(library_call call, void *subject, size_t tries)
{
    listener whole = {.thread = pthread_self()};
    assert_ok(call(subject, &whole, NULL));
    assert_false(whole.misused);
    assert_true(whole.calls >= 2);
    for (size_t k = 0; k < tries; k++) {
        listener heard = {.thread = pthread_self(),
                          .cancel_at = 1 + k * (whole.calls - 1) / (tries - 1)};
        kpca_error err = {""};
        const kpca_status status = call(subject, &heard, &err);
        if (heard.calls < heard.cancel_at) { /* Workers may share the tasks in another way. */
            assert_ok(status);
            continue;
        }
        assert_int_equal(status, KPCA_ERR_CANCELLED);
        assert_contains(err.message, "cancelled");
        assert_int_equal(heard.calls, heard.cancel_at);
    }
}

static kpca_status analyze(void *subject, listener *heard, kpca_error *err)
{
    owned_sample sample = draw_sample(50, 2, wave_target, 0.1, 1);
    const kpca_data data = data_of(&sample);
    kpca_options options = *(kpca_options *)subject;
    options.progress = listen;
    options.listener = heard;
    kpca_model *model = NULL;
    kpca_report *report = NULL;
    const kpca_status status = kpca_analyze(&data, &data, &options, &model, &report, err);
    assert_int_equal(model != NULL, status == KPCA_OK);
    assert_int_equal(report != NULL, status == KPCA_OK);
    kpca_model_free(model);
    kpca_report_free(report);
    free_sample(&sample);
    return status;
}

static void training_can_be_cancelled_at_any_stage(void **state)
{
    (void)state;
    kpca_options options[] = {default_options(), options_with_sigma(1), default_options(),
                              default_options()};
    options[1].solver = KPCA_SOLVER_LOW_RANK;
    options[1].folds = 3;
    options[2].per_column = 1;
    options[3].best = 1;
    for (size_t k = 0; k < COUNT_OF(options); k++) {
        check_cancelling(analyze, &options[k], 16);
    }
}

static kpca_status apply(void *model, listener *heard, kpca_error *err)
{
    static double out[5][2 * NEW_ROWS];
    owned_sample sample = draw_sample(NEW_ROWS, 2, wave_target, 0.1, 2);
    kpca_query query = query_of(&sample.x);
    query.level = 0.9;
    query.lower = out[0];
    query.upper = out[1];
    query.novelty = out[2];
    query.scores = out[3];
    query.denoised = out[4];
    query.progress = listen;
    query.listener = heard;
    const kpca_status status = kpca_apply(model, &query, err);
    free_sample(&sample);
    return status;
}

static void applying_can_be_cancelled_at_any_stage(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(30, 2, wave_target, 0.1, 1);
    kpca_options options = options_with_sigma(1);
    options.components = 2;
    kpca_model *model = fit_data(data_of(&sample), options);
    check_cancelling(apply, model, 30);
    kpca_model_free(model);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concurrent_calls_answer_as_a_lone_one),
        cmocka_unit_test(training_can_be_cancelled_at_any_stage),
        cmocka_unit_test(applying_can_be_cancelled_at_any_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
