/* Missing inputs. The standardized inputs are taken as jointly normal with precision P, so the
 * missing part m of a row is expected at -P_mm^-1 P_mo z_o, given the observed part o. */
#include "base/lapack_status.h"
#include "base/statistics.h"
#include "model/input_map.h"

#include <cblas.h>
#include <math.h>

enum {
    MOST_JOINT_COLUMNS = 256, /* Past this, P would outweigh the rest of the model. */
    MOST_JOINT_ROWS = 10000,
    COMMON_GAPS = 10,
    ROUNDS = 4 /* Of filling the gaps and estimating P again. */
};

static const double telling_difference = 3; /* Standard errors. */
static const double common_share = 0.05;    /* Of the rows. */

static double unit_of(const kpca_input_map *map, size_t c)
{
    const double sd = kpca_column(&map->summary, KPCA_SD)[c];
    return sd > 0 ? sd : 1;
}

typedef struct {
    size_t *missing;
    double *solution;           /* The missing entries, standardized. */
    double *row, *pull, *block; /* z, P_mo z_o and P_mm */
} row_scratch;

/* The draw's standard normal deviate for a row's k-th missing input. Over the draws each input
 * takes the midpoints of eight equally likely ranges, scaled to a variance of 1, and any four
 * inputs in a row are uncorrelated. Draw 0 is the expected value. */
static double deviate(size_t draw, size_t k)
{
    static const double half_of_the_draws[KPCA_DRAWS / 2][4] = {{0.171, 0.530, 0.962, 1.663},
                                                                {0.530, -0.171, 1.663, -0.962},
                                                                {0.962, -1.663, -0.171, 0.530},
                                                                {1.663, 0.962, -0.530, -0.171}};
    if (draw == 0) {
        return 0;
    }
    /* Further inputs repeat the first four, with signs that do not let them add up. */
    const double sign = (draw + (size_t)__builtin_parityll(k / 4)) % 2 ? 1 : -1;
    return sign * half_of_the_draws[(draw - 1) / 2][k % 4];
}

/* The solution holds the deviates. With P_mm = L L^T, it becomes L^-T (deviates - L^-1 P_mo z_o),
 * which has the missing part's conditional mean and covariance. The row's gaps hold their means. */
static void condition_on_row(const kpca_input_map *map, const row_scratch *scratch, size_t count,
                             const kpca_matrix *x, size_t i)
{
    const kpca_matrix *precision = &map->precision;
    const double *means = kpca_column(&map->summary, KPCA_MEAN);
    for (size_t c = 0; c < precision->rows; c++) {
        scratch->row[c] = (kpca_column(x, c)[i] - means[c]) / unit_of(map, c);
    }
    for (size_t a = 0; a < count; a++) {
        const double *column = kpca_column(precision, scratch->missing[a]);
        scratch->pull[a] = cblas_ddot((int)precision->rows, column, 1, scratch->row, 1);
        for (size_t b = 0; b < count; b++) {
            scratch->block[b + a * count] = column[scratch->missing[b]];
        }
    }
    const int m = (int)count;
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', m, scratch->block, m) == 0) {
        cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, m, scratch->block, m,
                    scratch->pull, 1);
        cblas_daxpy(m, -1, scratch->pull, 1, scratch->solution, 1);
        cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, m, scratch->block, m,
                    scratch->solution, 1);
    }
}

static void fill_row(const kpca_input_map *map, const row_scratch *scratch, size_t p, size_t draw,
                     kpca_matrix *x, size_t i)
{
    const double *means = kpca_column(&map->summary, KPCA_MEAN);
    size_t count = 0;
    for (size_t c = 0; c < p; c++) {
        if (isnan(kpca_column(x, c)[i])) {
            kpca_column(x, c)[i] = means[c];
            scratch->solution[count] = deviate(draw, count);
            scratch->missing[count++] = c;
        }
    }
    if (count > 0 && !kpca_is_empty(&map->precision)) {
        condition_on_row(map, scratch, count, x, i);
    }
    for (size_t a = 0; a < count; a++) {
        const size_t c = scratch->missing[a];
        const double value = means[c] + scratch->solution[a] * unit_of(map, c);
        kpca_column(x, c)[i] = fmin(fmax(value, kpca_column(&map->summary, KPCA_LOWEST)[c]),
                                    kpca_column(&map->summary, KPCA_HIGHEST)[c]);
    }
}

kpca_status kpca_fill_missing(const kpca_input_map *map, size_t draw, kpca_matrix *x,
                              kpca_error *err)
{
    const size_t p = map->summary.rows;
    const size_t joint = map->precision.rows;
    kpca_arena arena = {0};
    const row_scratch scratch = {.missing = kpca_arena_indices(&arena, p),
                                 .solution = kpca_arena_doubles(&arena, p),
                                 .row = kpca_arena_doubles(&arena, joint),
                                 .pull = kpca_arena_doubles(&arena, joint),
                                 .block = kpca_arena_doubles(&arena, joint * joint)};
    const kpca_status status = kpca_arena_status(&arena, err);
    for (size_t i = 0; status == KPCA_OK && i < x->rows; i++) {
        fill_row(map, &scratch, p, draw, x, i);
    }
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_map_fill(const kpca_input_map *map, kpca_view x, kpca_matrix *out, kpca_error *err)
{
    kpca_status status = kpca_matrix_new(out, x.rows, x.cols + map->flagged.rows, err);
    if (status != KPCA_OK) {
        return status;
    }
    kpca_view_copy_to(x, out->data, x.rows);
    for (size_t k = 0; k < map->flagged.rows; k++) {
        for (size_t i = 0; i < x.rows; i++) {
            kpca_column(out, x.cols + k)[i] =
                isnan(kpca_view_at(x, i, (size_t)map->flagged.data[k])) ? 1 : 0;
        }
    }
    if (map->imputes && !kpca_view_is_finite(x)) {
        status = kpca_fill_missing(map, 0, out, err);
    }
    if (status != KPCA_OK) {
        kpca_matrix_free(out);
    }
    return status;
}

/* P = (Z^T Z / n + lambda I)^-1, shrunk more where there are few rows for each column. */
static kpca_status estimate_precision(kpca_input_map *map, kpca_view x, kpca_error *err)
{
    const int p = (int)x.cols;
    kpca_matrix z;
    kpca_status status = kpca_map_fill(map, x, &z, err);
    kpca_matrix_free(&map->precision);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&map->precision, x.cols, x.cols, err);
    }
    if (status == KPCA_OK) {
        double *precision = map->precision.data;
        for (size_t c = 0; c < x.cols; c++) {
            kpca_add_constant(kpca_column(&z, c), z.rows,
                              -kpca_column(&map->summary, KPCA_MEAN)[c]);
            cblas_dscal((int)z.rows, 1 / unit_of(map, c), kpca_column(&z, c), 1);
            precision[c * (x.cols + 1)] = fmin(0.1, fmax(1e-3, p / (double)z.rows));
        }
        cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, p, (int)z.rows, 1 / (double)z.rows,
                    z.data, (int)z.rows, 1, precision, p);
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', p, precision, p) != 0 ||
            LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', p, precision, p) != 0 ||
            !kpca_view_is_finite(kpca_view_of(&map->precision))) {
            status = kpca_fail(err, KPCA_ERR_INPUT, "an input is too large; change its units");
        }
        for (size_t c = 0; c < x.cols; c++) {
            double *diagonal = precision + c * (x.cols + 1);
            cblas_dcopy(p - (int)c, diagonal, 1, diagonal, p);
        }
    }
    kpca_matrix_free(&z);
    return status;
}

/* Whether a column's gaps are worth a flag. A needless one does harm: it sets those rows apart from
 * the complete ones that they could learn from. `missing` is scratch. */
static bool deserves_flag(const double *column, kpca_view y, bool flag_common, double *missing)
{
    const size_t n = y.rows;
    for (size_t i = 0; i < n; i++) {
        missing[i] = isnan(column[i]) ? 1 : 0;
    }
    const double count = kpca_sum(missing, n);
    if (count < 2 || count == (double)n) {
        return false;
    }
    bool telling = flag_common && count >= fmax(COMMON_GAPS, common_share * (double)n);
    for (size_t c = 0; !telling && c < y.cols; c++) {
        const double correlation = kpca_correlation(missing, kpca_view_column(y, c), n);
        telling = fabs(correlation) * sqrt((double)n) > telling_difference;
    }
    return telling;
}

static kpca_status choose_flags(kpca_input_map *map, kpca_view x, kpca_view y, bool flag_common,
                                kpca_arena *arena, kpca_error *err)
{
    double *missing = kpca_arena_doubles(arena, x.rows);
    double *flagged = kpca_arena_doubles(arena, x.cols);
    size_t count = 0;
    for (size_t c = 0, category = 0; !arena->failed && c < x.cols; c++) {
        if (deserves_flag(kpca_view_column(x, c), y, flag_common, missing)) {
            flagged[count++] = (double)c;
        }
        /* A category's columns go missing together. */
        if (category < map->categories.rows && (double)c == map->categories.data[category]) {
            c += (size_t)kpca_column(&map->categories, 1)[category++] - 1;
        }
    }
    return arena->failed
               ? kpca_out_of_memory(err)
               : kpca_matrix_copy(&map->flagged, kpca_view_of_vector(flagged, count), err);
}

kpca_status kpca_fit_imputation(kpca_input_map *map, kpca_view x, kpca_view y, bool flag_common,
                                kpca_error *err)
{
    kpca_arena arena = {0};
    const size_t count = x.cols <= MOST_JOINT_COLUMNS ? kpca_min(x.rows, MOST_JOINT_ROWS) : 0;
    size_t *rows = kpca_arena_indices(&arena, count);
    for (size_t i = 0; rows && i < count; i++) {
        rows[i] = (size_t)((uint64_t)i * x.rows / count);
    }
    const kpca_matrix some = kpca_arena_gather(&arena, x, rows, count);
    kpca_status status = kpca_arena_status(&arena, err);

    map->imputes = true;
    const size_t rounds = kpca_view_is_finite(kpca_view_of(&some)) ? 1 : ROUNDS;
    for (size_t round = 0; status == KPCA_OK && count > 0 && round < rounds; round++) {
        status = estimate_precision(map, kpca_view_of(&some), err);
    }
    if (status == KPCA_OK) {
        status = choose_flags(map, x, y, flag_common, &arena, err);
    }
    kpca_arena_free(&arena);
    return status;
}
