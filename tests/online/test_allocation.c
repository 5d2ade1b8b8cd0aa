/* A filter's memory: flat along a stream, and given back when some is refused. */
#include "support/failing_allocations.h"
#include "support/streams.h"

enum {
    ROWS = 8500 /* Past two windows of the default filter. */
};

static double y[ROWS];
static char bytes[1 << 16];

/* A rebuild borrows one small block for its call of BLAS, whose return the sanitizer checks. */
static void steps_take_no_memory(void **state)
{
    (void)state;
    draw_series(y, ROWS);
    for (kpca_filter_algorithm a = 0; kpca_filter_algorithm_name(a); a++) {
        allocations_start((allocation_range){0});
        kpca_filter *filter = new_filter(0, oracle_options(a));
        assert_true(allocations_stop() > 0);
        allocations_start((allocation_range){0});
        assert_ok(kpca_filter_run(filter, NULL, y, ROWS, NULL, NULL));
        assert_in_range(allocations_stop(), 0, a == KPCA_FILTER_AUTO ? ROWS / 32 : 0);
        kpca_filter_free(filter);
    }
}

/* Loads a state, forecasts from it and saves it. */
static kpca_status round_trip(allocation_range failing, kpca_error *err)
{
    kpca_filter *filter = NULL;
    kpca_filter_result forecast;
    size_t length = 0;
    allocations_start(failing);
    kpca_status status = kpca_filter_load("tests/fixtures/version1_auto.state", &filter, err);
    if (status == KPCA_OK) {
        status = kpca_filter_forecast(filter, 1, &forecast, err);
    }
    if (status == KPCA_OK) {
        status = kpca_filter_to_bytes(filter, bytes, sizeof bytes, &length, err);
    }
    (void)allocations_stop();
    kpca_filter_free(filter);
    return status;
}

static void a_lack_of_memory_is_never_blamed_on_the_file(void **state)
{
    (void)state;
    kpca_error err;
    survey_next_run();
    assert_ok(round_trip((allocation_range){0}, &err));
    size_t failures = 0;
    for (size_t i = 0; i < planned_failures(); i++) {
        const kpca_status status = round_trip(planned_failure(i), &err);
        if (status != KPCA_OK) {
            assert_contains(err.message, "memory");
            assert_int_equal(status, KPCA_ERR_MEMORY);
            failures++;
        }
    }
    assert_true(failures > planned_failures() / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_take_no_memory),
        cmocka_unit_test(a_lack_of_memory_is_never_blamed_on_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
