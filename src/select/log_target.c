#include "select/log_target.h"

#include "base/statistics.h"
#include "regression/targets.h"

enum {
    LEAST_ROWS = 20
};

static const double least_normality_gain = 0.06; /* In log-likelihood for each row. */

/* The most that the logarithm's error may be, over the plain target's. On a small table the kernel
 * is tuned to a skewed target's few largest rows, which flatters the plain error. On a large one
 * the plain fit gains more from the rows that the comparison did not see. */
static const double ratio_on_all_rows = 1.04;
static const double ratio_on_a_sample = 0.9;

/* Box and Cox's criterion: sd(y) against sd(ln y) times the geometric mean. */
bool kpca_log_is_worth_trying(kpca_view y)
{
    if (y.cols != 1 || y.rows < LEAST_ROWS) {
        return false;
    }
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < y.rows; i++) {
        if (!(y.data[i] > 0)) {
            return false;
        }
        const double value = log(y.data[i]);
        const double step = value - mean;
        mean += step / (double)(i + 1);
        squares += step * (value - mean);
    }
    const double log_sd = sqrt(squares / (double)y.rows);
    return log_sd > 1e-6 && log(kpca_sd(y.data, y.rows) / log_sd) - mean > least_normality_gain;
}

kpca_view kpca_logarithms(kpca_arena *arena, kpca_view y)
{
    kpca_matrix logs = kpca_arena_matrix(arena, y.rows, y.cols);
    kpca_code_targets((kpca_targets){.count = y.cols, .log = true}, y, &logs);
    return kpca_view_of(&logs);
}

/* By absolute errors, since a few rows of a skewed target would decide a sum of squares. */
bool kpca_log_is_preferred(kpca_view pairs, const double *logged, bool sampled)
{
    const size_t n = pairs.rows;
    const double *y = kpca_view_column(pairs, 0);
    const double *plain = kpca_view_column(pairs, 1);
    double sum = 0;
    double predicted_sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += y[i];
        predicted_sum += exp(logged[i]);
    }
    double plain_error = 0;
    double log_error = 0;
    for (size_t i = 0; i < n; i++) {
        plain_error += fabs(y[i] - plain[i]);
        log_error += fabs(y[i] - sum / predicted_sum * exp(logged[i]));
    }
    return log_error < (sampled ? ratio_on_a_sample : ratio_on_all_rows) * plain_error;
}
