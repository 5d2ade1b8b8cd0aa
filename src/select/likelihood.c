#include "select/likelihood.h"

#include "base/statistics.h"
#include "kernel/vector.h"
#include "select/cholesky.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    STRIP_CELLS = 1 << 15 /* A strip of this many inputs stays in cache while the columns pass. */
};

/* Rows closer than this have no slope: its share is as small, and 1 / r would swamp the sums. */
static const double least_distance = 1e-7;

kpca_likelihood kpca_likelihood_new(kpca_arena *arena, kpca_likelihood_form form, size_t most_rows)
{
    const size_t n = most_rows;
    kpca_likelihood likelihood = {
        .form = form,
        .scaled = kpca_arena_matrix(arena, n, kpca_factor_count(form)).data,
        .factor = kpca_arena_matrix(arena, n, n).data,
        .whitened = kpca_arena_matrix(arena, n, 1 + kpca_target_columns(form.targets)).data,
        .scratch = kpca_arena_matrix(arena, n, 4 * form.inputs + 3).data};
    for (size_t term = 0; term < kpca_term_count(form); term++) {
        const bool gaussian =
            term == 0 && (form.type == KPCA_KERNEL_GAUSSIAN || form.type == KPCA_KERNEL_LEARNED);
        likelihood.values[term] = kpca_arena_matrix(arena, n, n).data;
        likelihood.slopes[term] =
            gaussian ? likelihood.values[term] : kpca_arena_matrix(arena, n, n).data;
    }
    return likelihood;
}

static void scale_inputs(const kpca_likelihood *likelihood)
{
    const kpca_view x = likelihood->block.x;
    for (size_t k = 0; k < kpca_factor_count(likelihood->form); k++) {
        const double *column = kpca_view_column(x, k % x.cols);
        const double mean = kpca_mean(column, x.rows);
        const double factor = exp(likelihood->logs[k]);
        double *scaled = likelihood->scaled + k * x.rows;
#pragma omp simd
        for (size_t i = 0; i < x.rows; i++) {
            scaled[i] = factor * (column[i] - mean);
        }
    }
}

/* These two take squared distances in `slopes`. */
static void fill_first_term(kpca_kernel_type type, size_t count, double *values, double *slopes)
{
    if (values == slopes) {
        kpca_vector_path_in_use()->scaled_exp(slopes, -0.5, count, values);
        return;
    }
    memcpy(values, slopes, count * sizeof *values);
    kpca_kernel_of_distances(&(kpca_kernel){.type = type, .sigma = 1}, count, values);
    for (size_t i = 0; i < count; i++) {
        const bool apart = slopes[i] > least_distance * least_distance;
        slopes[i] = apart ? kpca_kernel_slope(type, slopes[i], values[i]) : 0;
    }
}

static void fill_rough_term(double rough, size_t count, double *values, double *slopes)
{
    const kpca_vector_path *path = kpca_vector_path_in_use();
    path->square_roots(slopes, count);
    path->scaled_exp(slopes, -1, count, values);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double distance = slopes[i] > least_distance ? slopes[i] : INFINITY;
        values[i] *= rough;
        slopes[i] = values[i] / distance;
    }
}

/* Column j of K, from row `first` on. */
static void fill_segment(const kpca_likelihood *likelihood, size_t j, size_t first, size_t count)
{
    const kpca_likelihood_form form = likelihood->form;
    const size_t n = likelihood->block.x.rows;
    const size_t at = first + j * n;
    for (size_t term = 0; term < kpca_term_count(form); term++) {
        const double *scaled = likelihood->scaled + term * form.inputs * n;
        kpca_vector_path_in_use()->squared_distances(
            (kpca_view){scaled + first, count, form.inputs, n}, scaled + j, n,
            likelihood->slopes[term] + at);
    }
    const double *smooth = likelihood->values[0] + at;
    double *sum = likelihood->factor + at;
    fill_first_term(form.type, count, likelihood->values[0] + at, likelihood->slopes[0] + at);
    if (kpca_term_count(form) == 1) {
        memcpy(sum, smooth, count * sizeof *sum);
        return;
    }
    double *rough = likelihood->values[1] + at;
    fill_rough_term(exp(likelihood->logs[kpca_factor_count(form)]), count, rough,
                    likelihood->slopes[1] + at);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        sum[i] = smooth[i] + rough[i];
    }
}

static void form_covariance(const kpca_likelihood *likelihood)
{
    const kpca_likelihood_form form = likelihood->form;
    const size_t n = likelihood->block.x.rows;
    const size_t strip = 32 * kpca_blocks(STRIP_CELLS / 32, kpca_factor_count(form));
    scale_inputs(likelihood);
    for (size_t top = 0; top < n; top += strip) {
        const size_t end = kpca_min(top + strip, n);
        for (size_t j = 0; j < end; j++) {
            /* Whole vectors are faster than a ragged end, though they cross the diagonal. */
            const size_t count = kpca_min(end - top, 16 * kpca_blocks(end - j, 16));
            fill_segment(likelihood, j, end - count, count);
        }
    }
    const double rho = exp(likelihood->logs[kpca_rho_index(form)]);
    const double shared = form.grouped ? exp(likelihood->logs[kpca_rho_index(form) + 1]) : 0;
    const size_t *groups = likelihood->block.groups;
    for (size_t j = 0; j < n; j++) {
        double *column = likelihood->factor + j * n;
        column[j] += rho;
        for (size_t i = j; form.grouped && i < n; i++) {
            column[i] += groups[i] == groups[j] ? shared : 0;
        }
    }
}

static bool varies(kpca_view y)
{
    size_t i = 1;
    while (i < y.rows && kpca_compare_rows(y, 0, i) == 0) {
        i++;
    }
    return i < y.rows;
}

/* Solves for the whitened columns, short of dividing by s. Returns ln(1^T C^-1 1) / 2, or 0 where
 * the mean is not integrated out. */
static double whiten(const kpca_likelihood *likelihood)
{
    const kpca_view y = likelihood->block.y;
    const int n = (int)y.rows;
    const bool has_mean = likelihood->form.type == KPCA_KERNEL_LEARNED;
    double *ones = likelihood->whitened;
    kpca_set_constant(ones, y.rows, has_mean ? 1 : 0);
    kpca_view_copy_to(y, ones + n, y.rows);
    kpca_solve_lower(likelihood->factor, y.rows, CblasNoTrans, ones, 1 + y.cols, y.rows);
    if (!has_mean) {
        return 0;
    }
    const double length = cblas_dnrm2(n, ones, 1);
    cblas_dscal(n, 1 / length, ones, 1);
    for (size_t c = 1; c <= y.cols; c++) {
        double *column = ones + c * y.rows;
        cblas_daxpy(n, -cblas_ddot(n, ones, 1, column, 1), ones, 1, column, 1);
    }
    return log(length);
}

double kpca_likelihood_cost(kpca_likelihood *likelihood, kpca_sample block, const double *logs)
{
    const size_t n = block.x.rows;
    likelihood->block = block;
    likelihood->logs = logs;
    likelihood->weight = 0;
    form_covariance(likelihood);
    if (!kpca_cholesky(likelihood->factor, n)) {
        return INFINITY;
    }
    double log_volume = whiten(likelihood);
    for (size_t j = 0; j < n; j++) {
        log_volume += log(likelihood->factor[j + j * n]);
    }

    /* The columns of c classes add up to a constant, so they count as c - 1, with one s. */
    const kpca_targets targets = likelihood->form.targets;
    const size_t cells = n * kpca_target_width(targets);
    const double columns = targets.classes > 2 ? (double)targets.classes - 1 : 1;
    const double freedom = (double)(n - (likelihood->form.type == KPCA_KERNEL_LEARNED));
    double cost = 0;
    for (size_t t = 0; t < targets.count; t++) {
        double *whitened = likelihood->whitened + n + t * cells;
        const double s = cblas_dnrm2((int)cells, whitened, 1) / sqrt(columns * freedom);
        if (s > 0 && varies(kpca_columns_of_target(targets, block.y, t))) {
            cblas_dscal((int)cells, 1 / s, whitened, 1);
            cost += columns * (freedom * log(s) + log_volume);
            likelihood->weight += columns;
        } else {
            kpca_set_constant(whitened, cells, 0);
        }
    }
    return isnan(cost) ? INFINITY : cost;
}

/* The residual of a row left out is alpha_j / P_jj. */
void kpca_likelihood_left_out(kpca_likelihood *likelihood, const kpca_matrix *predictions)
{
    const kpca_view y = likelihood->block.y;
    const size_t n = y.rows;
    double *solved = likelihood->whitened;
    (void)whiten(likelihood);
    kpca_solve_lower(likelihood->factor, n, CblasTrans, solved, 1 + y.cols, n);
    kpca_invert_lower(likelihood->factor, n, n);
    for (size_t j = 0; j < n; j++) {
        const double *column = likelihood->factor + j * (n + 1);
        const double diagonal =
            cblas_ddot((int)(n - j), column, 1, column, 1) - solved[j] * solved[j];
        for (size_t c = 0; c < y.cols; c++) {
            kpca_column(predictions, c)[j] =
                kpca_view_at(y, j, c) - solved[j + (1 + c) * n] / diagonal;
        }
    }
}
