#include "analysis/signal_test.h"

#include "base/random.h"
#include "base/statistics.h"
#include "regression/dimension.h"

#include <math.h>

enum {
    ORDERS = 200, /* The target's own, and 199 permutations. */
    OCTAVES = 6,  /* To each side of the median distance. */
    SCREEN_ROWS = 300,
    EXACT_ROWS = 2000,
    MOST_ROWS = 100000,
    RANK = 600 /* Past EXACT_ROWS. */
};

typedef struct {
    kpca_spectrum_request request;
    size_t widths;
    double total; /* RSS(0), the same for every order. */
    double least[2 * OCTAVES + 1][ORDERS];
} permutation_test;

static kpca_status make_orders(kpca_matrix *orders, kpca_sample sample, uint64_t seed,
                               kpca_error *err)
{
    const size_t n = sample.x.rows;
    /* A stride of 0 repeats the column. */
    const kpca_status status = kpca_matrix_copy(orders, (kpca_view){sample.y, n, ORDERS, 0}, err);
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_PERMUTATIONS, n);
    for (size_t k = 1; k < orders->cols; k++) {
        kpca_random_shuffle(&random, kpca_column(orders, k), n);
    }
    return status;
}

static double least_statistic(const kpca_spectrum *spectrum, const double *z, double rss)
{
    const size_t last = kpca_min(kpca_search_cap(spectrum), spectrum->dimension - 1);
    double least = INFINITY;
    for (size_t d = 1; d <= last; d++) {
        const double freedom = (double)(spectrum->dimension - d);
        rss -= z[d - 1] * z[d - 1];
        least = fmin(least, fmax(rss, 0) / (freedom * freedom));
    }
    return least;
}

static kpca_status test_width(void *shared, const kpca_task *task)
{
    permutation_test *test = shared;
    kpca_spectrum_request request = test->request;
    if (test->widths > 1) {
        request.kernel.sigma = ldexp(request.kernel.sigma, (int)task->index - OCTAVES);
    }
    kpca_spectrum spectra[KPCA_VARIANTS];
    const kpca_status status = kpca_spectra_build(spectra, &request, task->runtime, task->err);
    const kpca_spectrum *centered = &spectra[KPCA_CENTERED];
    for (size_t k = 0; status == KPCA_OK && k < ORDERS; k++) {
        test->least[task->index][k] =
            least_statistic(centered, kpca_column(&centered->projections, k), test->total);
    }
    kpca_spectra_free(spectra);
    return status;
}

/* The share of the orders that do as well as the target's own, rounding aside. */
static double p_value_of(const permutation_test *test)
{
    const double rounding = 1e-13 * test->total / pow((double)test->request.x.rows, 2);
    double observed = INFINITY;
    size_t as_good = 0;
    for (size_t k = 0; k < ORDERS; k++) {
        double least = INFINITY;
        for (size_t w = 0; w < test->widths; w++) {
            least = fmin(least, test->least[w][k]);
        }
        observed = k == 0 ? least : observed;
        as_good += least <= observed * (1 + 1e-9) + rounding;
    }
    return (double)as_good / ORDERS;
}

static kpca_status test_rows(double *p_value, const kpca_signal_request *request, size_t most,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_population *population = &request->rows;
    kpca_subsample some;
    kpca_matrix orders = {0};
    kpca_status status = kpca_subsample_draw(&some, population, most, err);
    if (status == KPCA_OK) {
        status = make_orders(&orders, some.sample, population->seed, err);
    }
    if (status == KPCA_OK) {
        const size_t n = orders.rows;
        const double sd = kpca_rms(orders.data, n, kpca_mean(orders.data, n));
        const bool exact = n <= EXACT_ROWS;
        permutation_test test = {
            .request = {.kernel = request->kernel,
                        .x = some.sample.x,
                        .targets = kpca_view_of(&orders),
                        .wanted = {[KPCA_CENTERED] = true},
                        .options = {.solver = exact ? KPCA_SOLVER_AUTO : KPCA_SOLVER_LOW_RANK,
                                    .rank = exact ? 0 : RANK,
                                    .memory = request->memory,
                                    .seed = population->seed}},
            .widths = request->scan ? 2 * OCTAVES + 1 : 1,
            .total = (double)n * sd * sd};
        status = kpca_parallel_at_most(runtime, kpca_solves_at_once(&test.request.options, n),
                                       test.widths, test_width, &test, err);
        *p_value = p_value_of(&test);
    }
    kpca_matrix_free(&orders);
    kpca_subsample_free(&some);
    return status;
}

/* A few rows settle most tables at little cost. That screen takes 0.5% of the 5%; weak signals get
 * the rest, on all the rows. */
kpca_status kpca_test_signal(kpca_signal_verdict *verdict, const kpca_signal_request *request,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_population *population = &request->rows;
    const bool screened = population->count > 2 * (size_t)SCREEN_ROWS;
    const kpca_runtime screening = kpca_runtime_part(runtime, 0, 0);
    *verdict = (kpca_signal_verdict){.found = false, .p_value = 1};
    kpca_status status = KPCA_OK;
    if (screened) {
        status = test_rows(&verdict->p_value, request, SCREEN_ROWS, &screening, err);
        verdict->found = verdict->p_value <= 0.005;
    }
    if (status == KPCA_OK && !verdict->found && population->count > 2) {
        status = test_rows(&verdict->p_value, request, MOST_ROWS, runtime, err);
        verdict->found = verdict->p_value <= (screened ? 0.045 : 0.05);
    }
    return status;
}
