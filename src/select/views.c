#include "select/views.h"

#include "base/statistics.h"
#include "spectrum/eigen.h"

#include <cblas.h>

enum {
    FEW_COLUMNS = 20, /* Up to here, a width for each column is enough. */
    MOST_AXES = 30,
    POWER_STEPS = 12 /* Of a quarter, each way from 1. */
};

const char *kpca_view_name(kpca_view_kind kind)
{
    static const char *const names[KPCA_VIEWS] = {"plain", "warped", "axes"};
    return names[kind];
}

/* Constant columns are dropped, but one is kept if there is no other. Standardizing puts a rare
 * level far from the rest, so the two values of any binary column are put 2 apart. */
static void keep_varying(kpca_input_view *view, kpca_arena *arena, kpca_view x)
{
    size_t *sources = kpca_arena_indices(arena, x.cols);
    double *factors = kpca_arena_doubles(arena, x.cols);
    for (size_t c = 0; !arena->failed && c < x.cols; c++) {
        const double *column = kpca_view_column(x, c);
        const size_t values = kpca_count_values(column, x.rows, 3);
        double low = 0;
        double high = 2;
        if (values == 2) {
            kpca_extremes(column, x.rows, &low, &high);
        }
        if (values >= 2) {
            sources[view->count] = c;
            factors[view->count++] = 2 / (high - low);
        }
    }
    view->count = kpca_max(view->count, 1);
    view->sources = sources;
    view->factors = factors;
}

/* The normal log-likelihood for each row, which is concave in the power. */
static double normality(const double *column, size_t n, double power, double *warped)
{
    double log_slope = 0;
    for (size_t i = 0; i < n; i++) {
        warped[i] = kpca_yeo_johnson(column[i], power);
        log_slope += copysign(log1p(fabs(column[i])), column[i]);
    }
    return (power - 1) * log_slope / (double)n - log(kpca_sd(warped, n));
}

static double choose_power(const double *column, size_t n, double *warped)
{
    double power = 1;
    double best = normality(column, n, power, warped);
    for (int sign = -1; sign <= 1 && power == 1; sign += 2) {
        for (int step = 0; step < POWER_STEPS; step++) {
            const double next = normality(column, n, power + sign / 4.0, warped);
            if (!(next > best + 1e-9)) {
                break;
            }
            best = next;
            power += sign / 4.0;
        }
    }
    return power;
}

/* Chance alone gains half a unit of log-likelihood for each column. */
static void fit_warp(kpca_input_view *view, kpca_arena *arena, kpca_view x)
{
    view->warp = kpca_arena_matrix(arena, x.cols, KPCA_POWER + 1);
    double *warped = kpca_arena_doubles(arena, x.rows);
    double gain = 0;
    for (size_t c = 0; !arena->failed && c < x.cols; c++) {
        const double *column = kpca_view_column(x, c);
        const bool binary = kpca_count_values(column, x.rows, 3) < 3;
        const double power = binary ? 1 : choose_power(column, x.rows, warped);
        kpca_column(&view->warp, KPCA_POWER)[c] = power;
        kpca_column(&view->warp, KPCA_DIVISOR)[c] = 1;
        if (power != 1) {
            gain -= normality(column, x.rows, 1, warped);
            gain += normality(column, x.rows, power, warped);
            kpca_column(&view->warp, KPCA_SHIFT)[c] = kpca_mean(warped, x.rows);
            kpca_column(&view->warp, KPCA_DIVISOR)[c] = kpca_sd(warped, x.rows);
        }
    }
    view->count = gain * (double)x.rows > (double)view->count ? view->count : 0;
}

/* Axis i is divided by sqrt(sd_i * mean sd). Its sign must not be left to rounding, since the
 * leaves' planes depend on it. */
static void half_whiten(const kpca_matrix *axes, const double *sds)
{
    const double mean_sd = kpca_mean(sds, axes->cols);
    for (size_t k = 0; k < axes->cols; k++) {
        double *axis = kpca_column(axes, k);
        double lean = 0;
        for (size_t c = 0; c < axes->rows; c++) {
            lean += axis[c] * sqrt((double)c + 2);
        }
        const double length = cblas_dnrm2((int)axes->rows, axis, 1);
        cblas_dscal((int)axes->rows, copysign(1, lean) / (length * sqrt(sds[k] * mean_sd)), axis,
                    1);
    }
}

/* From the smaller of x^T x and x x^T. Centers x. */
static kpca_status fit_axes(kpca_input_view *view, kpca_arena *arena, kpca_matrix *x,
                            kpca_error *err)
{
    const bool wide = x->cols > x->rows;
    const size_t size = kpca_min(x->rows, x->cols);
    kpca_matrix vectors = kpca_arena_matrix(arena, size, size);
    double *sds = kpca_arena_doubles(arena, size);
    view->axes = kpca_arena_matrix(arena, x->cols, kpca_min(size, MOST_AXES));
    view->sources = kpca_arena_range(arena, view->axes.cols);
    kpca_status status = kpca_arena_status(arena, err);
    if (status == KPCA_OK) {
        kpca_set_constant(view->factors, view->axes.cols, 1);
        kpca_matrix_center_columns(x, NULL);
        cblas_dsyrk(CblasColMajor, CblasLower, wide ? CblasNoTrans : CblasTrans, (int)size,
                    (int)kpca_max(x->rows, x->cols), 1 / (double)x->rows, x->data, (int)x->rows, 0,
                    vectors.data, (int)size);
        status = kpca_symmetric_eigen(&vectors, sds, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    const double least_variance = 1e-12 * sds[0];
    for (view->count = 0; view->count < view->axes.cols && sds[view->count] > least_variance;
         view->count++) {
        sds[view->count] = sqrt(sds[view->count]);
    }
    view->axes.cols = view->count;
    const kpca_view leading = kpca_view_cols(kpca_view_of(&vectors), 0, view->count);
    if (wide) {
        kpca_multiply(KPCA_AT_B, 1, kpca_view_of(x), leading, 0, view->axes.data, x->cols);
    } else {
        kpca_view_copy_to(leading, view->axes.data, x->cols);
    }
    if (view->count > 0) {
        half_whiten(&view->axes, sds);
    }
    return KPCA_OK;
}

kpca_status kpca_fit_view(kpca_input_view *view, kpca_arena *arena, kpca_view_kind kind,
                          kpca_view all, kpca_view some, kpca_error *err)
{
    *view = (kpca_input_view){.kind = kind};
    keep_varying(view, arena, all);
    const bool many = view->count > FEW_COLUMNS;
    if (kind == KPCA_VIEW_AXES && many) {
        kpca_matrix x = kpca_arena_copy(arena, some);
        return fit_axes(view, arena, &x, err);
    }
    if (kind == KPCA_VIEW_WARPED) {
        fit_warp(view, arena, some);
    } else if (kind != KPCA_VIEW_PLAIN) {
        view->count = 0;
    }
    return kpca_arena_status(arena, err);
}

kpca_sample kpca_sample_in_view(kpca_arena *arena, const kpca_input_view *view, kpca_sample sample)
{
    const size_t n = sample.x.rows;
    const kpca_matrix z = kpca_arena_matrix(arena, n, view->count);
    const bool has_axes = !kpca_is_empty(&view->axes);
    if (z.data && has_axes) {
        kpca_multiply(KPCA_A_B, 1, sample.x, kpca_view_of(&view->axes), 0, z.data, n);
    }
    for (size_t k = 0; !has_axes && k < z.cols; k++) {
        const size_t c = view->sources[k];
        double *column = kpca_column(&z, k);
        kpca_view_copy_to(kpca_view_cols(sample.x, c, 1), column, n);
        const double power = view->warp.data ? kpca_column(&view->warp, KPCA_POWER)[c] : 1;
        for (size_t i = 0; power != 1 && i < n; i++) {
            column[i] =
                (kpca_yeo_johnson(column[i], power) - kpca_column(&view->warp, KPCA_SHIFT)[c]) /
                kpca_column(&view->warp, KPCA_DIVISOR)[c];
        }
        cblas_dscal((int)n, view->factors[k], column, 1);
    }
    sample.x = kpca_view_of(&z);
    return sample;
}
