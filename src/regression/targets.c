#include "regression/targets.h"

#include "base/statistics.h"

#include <math.h>

static const double sharpest = 50; /* On scores that run from -1 to +1. */

static double class_code(kpca_targets targets, size_t class, size_t column)
{
    if (targets.classes > 2) {
        return class == column ? 1 : -1;
    }
    return class == targets.classes ? 0 : 2 * (double)class - 1;
}

void kpca_code_targets(kpca_targets targets, kpca_view y, kpca_matrix *coded)
{
    for (size_t j = 0; j < coded->cols; j++) {
        double *column = kpca_column(coded, j);
        for (size_t i = 0; i < y.rows; i++) {
            if (targets.classes > 0) {
                column[i] = class_code(targets, (size_t)y.data[i], j);
            } else {
                column[i] = targets.log ? log(kpca_view_at(y, i, j)) : kpca_view_at(y, i, j);
            }
        }
    }
}

static double class_score(kpca_view scores, size_t i, size_t class)
{
    if (scores.cols > 1) {
        return kpca_view_at(scores, i, class);
    }
    return class == 1 ? scores.data[i] : -scores.data[i];
}

size_t kpca_predicted_class(kpca_view scores, size_t i)
{
    size_t best = 0;
    for (size_t k = 1; k < kpca_max(scores.cols, 2); k++) {
        best = class_score(scores, i, k) > class_score(scores, i, best) ? k : best;
    }
    return best;
}

size_t kpca_coded_class(kpca_targets targets, kpca_view coded, size_t i)
{
    const size_t class = kpca_predicted_class(coded, i);
    return class_score(coded, i, class) > 0 ? class : targets.classes;
}

double kpca_target_value(kpca_targets targets, kpca_view coded, size_t i)
{
    return targets.classes > 0 ? (double)kpca_coded_class(targets, coded, i)
                               : kpca_decode_prediction(targets, coded.data[i], 1);
}

/* sum y / sum exp(prediction), so that the predictions add up to the targets. */
double kpca_mean_factor(kpca_targets targets, kpca_view coded, kpca_view predicted)
{
    if (!targets.log) {
        return 1;
    }
    double low = 0;
    double high = 0;
    kpca_extremes(coded.data, coded.rows, &low, &high);
    double observed = 0;
    double expected = 0;
    for (size_t i = 0; i < coded.rows; i++) {
        if (!isnan(predicted.data[i])) {
            observed += exp(coded.data[i] - high);
            expected += exp(fmin(predicted.data[i], high) - high); /* One wild row must not rule. */
        }
    }
    return observed > 0 && expected > 0 ? observed / expected : 1;
}

double kpca_decode_prediction(kpca_targets targets, double predicted, double mean_factor)
{
    return targets.log ? mean_factor * exp(predicted) : predicted;
}

kpca_errors kpca_no_errors(void)
{
    return (kpca_errors){NAN, NAN, NAN, NAN, 0};
}

/* The sum of squares of a column about its mean, by Welford's method, where there is
 * a prediction. */
static double spread_of(kpca_targets targets, const double *coded, const double *predicted,
                        size_t n)
{
    double count = 0;
    double mean = 0;
    double spread = 0;
    for (size_t i = 0; i < n; i++) {
        if (!isnan(predicted[i])) {
            const double truth = kpca_decode_prediction(targets, coded[i], 1);
            const double step = truth - mean;
            mean += step / ++count;
            spread += step * (truth - mean);
        }
    }
    return spread;
}

/* `coded` holds logarithms if `targets` says so, and `predicted` if `fitted` does. */
static kpca_errors measure(kpca_targets targets, kpca_view coded, kpca_targets fitted,
                           kpca_view predicted, double mean_factor)
{
    size_t rows = 0;
    double wrong = 0;
    double squares = 0;
    double sizes = 0;
    for (size_t i = 0; i < coded.rows; i++) {
        if (isnan(predicted.data[i])) {
            continue;
        }
        for (size_t j = 0; j < coded.cols; j++) {
            const double truth = kpca_decode_prediction(targets, kpca_view_at(coded, i, j), 1);
            const double residual =
                truth - kpca_decode_prediction(fitted, kpca_view_at(predicted, i, j), mean_factor);
            squares += residual * residual;
            sizes += fabs(residual);
        }
        wrong += targets.classes > 0 &&
                 kpca_predicted_class(predicted, i) != kpca_coded_class(targets, coded, i);
        rows++;
    }
    if (rows == 0) {
        return kpca_no_errors();
    }
    double spread = 0;
    for (size_t j = 0; j < coded.cols; j++) {
        spread += spread_of(targets, kpca_view_column(coded, j), predicted.data, coded.rows);
    }
    const double cells = (double)(rows * coded.cols);
    return (kpca_errors){.rmse = sqrt(squares / cells),
                         .mae = sizes / cells,
                         .r2 = spread > 0 ? 1 - squares / spread : NAN,
                         .error_rate = targets.classes > 0 ? wrong / (double)rows : NAN,
                         .rows = rows};
}

kpca_errors kpca_measure_errors(kpca_targets targets, kpca_view coded, kpca_view predicted,
                                double mean_factor)
{
    return measure(targets, coded, targets, predicted, mean_factor);
}

kpca_errors kpca_measure_against_raw(kpca_targets targets, kpca_view y, kpca_view predicted,
                                     double mean_factor)
{
    return measure((kpca_targets){.count = targets.count}, y, targets, predicted, mean_factor);
}

double kpca_headline_error(kpca_targets targets, kpca_errors errors)
{
    return targets.classes > 0 ? errors.error_rate : errors.rmse;
}

/* ln sum_k exp(sharpness * score_k) */
static double log_total(kpca_targets targets, double sharpness, kpca_view scores, size_t i)
{
    const double largest = sharpness * class_score(scores, i, kpca_predicted_class(scores, i));
    double total = 0;
    for (size_t k = 0; k < targets.classes; k++) {
        total += exp(sharpness * class_score(scores, i, k) - largest);
    }
    return largest + log(total);
}

void kpca_class_probabilities(kpca_targets targets, double sharpness, kpca_view scores, size_t i,
                              double *out, size_t stride)
{
    const double total = log_total(targets, sharpness, scores, i);
    for (size_t k = 0; k < targets.classes; k++) {
        out[k * stride] = exp(sharpness * class_score(scores, i, k) - total);
    }
}

/* The derivative of the log-loss against (n Y + 1) / (n + c) for one-hot Y. That smoothing keeps
 * the best sharpness finite when no row is misclassified. */
static double loss_slope(kpca_targets targets, double sharpness, kpca_view coded,
                         kpca_view predicted)
{
    const double n = (double)coded.rows;
    double slope = 0;
    for (size_t i = 0; i < coded.rows; i++) {
        if (isnan(predicted.data[i])) {
            continue;
        }
        const double total = log_total(targets, sharpness, predicted, i);
        const size_t class = kpca_coded_class(targets, coded, i);
        for (size_t k = 0; k < targets.classes; k++) {
            const double score = class_score(predicted, i, k);
            const double wanted = (k == class ? n + 1 : 1) / (n + (double)targets.classes);
            slope += (exp(sharpness * score - total) - wanted) * score;
        }
    }
    return slope;
}

/* The loss is convex, so bisect its slope. */
double kpca_choose_sharpness(kpca_targets targets, kpca_view coded, kpca_view predicted)
{
    double low = 0;
    double high = sharpest;
    for (int step = 0; step < 24; step++) {
        const double middle = (low + high) / 2;
        if (loss_slope(targets, middle, coded, predicted) < 0) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high; /* Never 0, so that the likeliest class is the one predicted. */
}

double kpca_log_loss(kpca_targets targets, double sharpness, kpca_view coded, kpca_view predicted)
{
    double loss = 0;
    double rows = 0;
    for (size_t i = 0; i < coded.rows; i++) {
        const size_t class = kpca_coded_class(targets, coded, i);
        if (class < targets.classes && !isnan(predicted.data[i])) {
            loss += log_total(targets, sharpness, predicted, i) -
                    sharpness * class_score(predicted, i, class);
            rows++;
        }
    }
    return rows > 0 ? loss / rows : NAN;
}
