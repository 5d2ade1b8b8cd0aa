#include "select/leaf_solve.h"

#include "select/cholesky.h"

#include <math.h>

enum {
    PANEL = 32,
    MOST_RAISES = 20
};

typedef struct {
    const kpca_leaf *leaf;
    size_t n;
    kpca_leaf_groups groups;
    size_t *places; /* Of the part's points: those that are not to be left out come first. */
    size_t passive; /* How many those are. */
    kpca_matrix x;  /* In that order, as are the rest. */
    double *counts;
    kpca_row_list columns;
    kpca_matrix means;  /* Of those columns of y. */
    kpca_matrix solved; /* C^-1 1 / sqrt(1^T C^-1 1), then P y for each column. */
    double *diagonal;   /* Of P. */
    double rho;
} leaf_system;

kpca_leaf kpca_leaf_new(kpca_arena *arena, const kpca_points *points, const kpca_part *part)
{
    const size_t columns = points->sample.y.cols;
    size_t rows = 0;
    for (size_t k = 0; k < part->count; k++) {
        rows += kpca_group_size(&points->rows, part->rows[k]);
    }
    kpca_leaf leaf = {.points = points,
                      .part = part,
                      .weights = kpca_arena_matrix(arena, part->count, columns),
                      .intercepts = kpca_arena_doubles(arena, columns)};
    for (size_t kind = 0; kind < KPCA_LEAF_PREDICTIONS; kind++) {
        if (kind != KPCA_LEAF_GROUP_LEFT_OUT || points->sample.groups) {
            leaf.predictions[kind] = kpca_arena_matrix(arena, rows, columns);
        }
    }
    return leaf;
}

static void place_points(leaf_system *system)
{
    size_t *active = system->places;
    const kpca_grouping *groups = &system->groups.groups;
    for (size_t i = 0; groups->count > 0 && i < groups->starts[groups->count]; i++) {
        active[system->groups.point_of[groups->rows[i]]] = 1;
    }
    for (size_t k = 0; k < system->n; k++) {
        active[k] = active[k] || system->leaf->part->weights[k] > 0;
        system->passive += !active[k];
    }
    size_t next[2] = {0, system->passive};
    for (size_t k = 0; k < system->n; k++) {
        system->places[k] = next[active[k]]++;
    }
}

static void gather_points(const leaf_system *system)
{
    const kpca_points *points = system->leaf->points;
    const kpca_part *part = system->leaf->part;
    for (size_t k = 0; k < part->count; k++) {
        const size_t j = system->places[k];
        const size_t point = part->rows[k];
        const size_t *rows = points->rows.rows + points->rows.starts[point];
        const size_t count = kpca_group_size(&points->rows, point);
        system->counts[j] = (double)count;
        kpca_view_copy_to(kpca_view_rows(points->x, point, 1), system->x.data + j, system->n);
        for (size_t c = 0; c < system->columns.count; c++) {
            const double *y = kpca_view_column(points->sample.y, system->columns.rows[c]);
            double excess = 0;
            for (size_t i = 1; i < count; i++) {
                excess += y[rows[i]] - y[rows[0]];
            }
            kpca_column(&system->means, c)[j] = y[rows[0]] + excess / (double)count;
        }
    }
}

static bool factor(const leaf_system *system)
{
    const size_t n = system->n;
    const kpca_view x = kpca_view_of(&system->x);
    double *square = system->leaf->square;
    for (size_t j = 0; j < n; j += PANEL) {
        kpca_kernel_block(&system->leaf->points->kernel, kpca_view_rows(x, j, n - j),
                          kpca_view_rows(x, j, kpca_min(PANEL, n - j)), square + j + j * n, n);
    }
    for (size_t j = 0; j < n; j++) {
        square[j + j * n] += system->rho / system->counts[j];
    }
    return kpca_cholesky(square, n);
}

static void solve_weights(const leaf_system *system)
{
    const kpca_leaf *leaf = system->leaf;
    const int n = (int)system->n;
    double *ones = system->solved.data;
    kpca_set_constant(ones, system->n, 1);
    kpca_view_copy_to(kpca_view_of(&system->means), ones + n, system->n);
    kpca_matrix centered = {ones + n, system->n, system->columns.count};
    for (size_t c = 0; c < centered.cols; c++) {
        kpca_matrix column = {kpca_column(&centered, c), system->n, 1};
        kpca_matrix_center_columns(&column, &leaf->intercepts[system->columns.rows[c]]);
    }
    kpca_solve_lower(leaf->square, system->n, CblasNoTrans, ones, system->solved.cols, system->n);
    const double length = cblas_dnrm2(n, ones, 1);
    cblas_dscal(n, 1 / length, ones, 1);
    for (size_t c = 0; c < centered.cols; c++) {
        const double along = cblas_ddot(n, ones, 1, kpca_column(&centered, c), 1);
        cblas_daxpy(n, -along, ones, 1, kpca_column(&centered, c), 1);
        leaf->intercepts[system->columns.rows[c]] += along / length;
    }
    kpca_solve_lower(leaf->square, system->n, CblasTrans, ones, system->solved.cols, system->n);
    for (size_t c = 0; c < centered.cols; c++) {
        double *weights = kpca_column(&leaf->weights, system->columns.rows[c]);
        for (size_t k = 0; k < system->n; k++) {
            weights[k] = kpca_column(&centered, c)[system->places[k]];
        }
    }
}

/* A trailing block of C^-1 needs only the same block of L. */
static void invert(const leaf_system *system)
{
    const size_t n = system->n;
    double *square = system->leaf->square;
    const double *ones = system->solved.data;
    kpca_invert_lower(square + system->passive * (n + 1), n - system->passive, n);
    for (size_t j = system->passive; j < n; j++) {
        const double *column = square + j + j * n;
        system->diagonal[j] = cblas_ddot((int)(n - j), column, 1, column, 1) - ones[j] * ones[j];
    }
}

/* A point's mean misses its fit by rho alpha / m, and each of its rows has the leverage
 * (1 - rho P_jj / m) / m. */
static void predict_rows(const leaf_system *system, size_t c)
{
    const kpca_leaf *leaf = system->leaf;
    const kpca_grouping *rows = &leaf->points->rows;
    const size_t column = system->columns.rows[c];
    const double *y = kpca_view_column(leaf->points->sample.y, column);
    double *fitted = kpca_column(&leaf->predictions[KPCA_LEAF_FITTED], column);
    double *left_out = kpca_column(&leaf->predictions[KPCA_LEAF_LEFT_OUT], column);
    const bool alone = leaf->predictions[KPCA_LEAF_FITTED].rows == 1;
    for (size_t k = 0, at = 0; k < system->n; k++) {
        const size_t j = system->places[k];
        const size_t point = leaf->part->rows[k];
        const size_t count = kpca_group_size(rows, point);
        if (j >= system->passive) {
            const double m = system->counts[j];
            const double mean = kpca_column(&system->means, c)[j];
            const double miss = system->rho * kpca_column(&system->solved, 1 + c)[j] / m;
            const double one_minus_leverage = (m - 1 + system->rho * system->diagonal[j] / m) / m;
            for (size_t i = 0; i < count; i++) {
                const double value = y[rows->rows[rows->starts[point] + i]];
                fitted[at + i] = mean - miss;
                left_out[at + i] = alone ? NAN : value - (value - mean + miss) / one_minus_leverage;
            }
        }
        at += count;
    }
}

kpca_status kpca_leaf_solve(const kpca_leaf *leaf, const double *rhos, double rho, kpca_error *err)
{
    kpca_arena arena = {0};
    const size_t n = leaf->part->count;
    size_t *columns = kpca_arena_indices(&arena, leaf->weights.cols);
    size_t count = 0;
    for (size_t c = 0; columns && c < leaf->weights.cols; c++) {
        columns[count] = c;
        count += rhos[c] == rho;
    }
    leaf_system system = {.leaf = leaf,
                          .n = n,
                          .places = kpca_arena_indices(&arena, n),
                          .x = kpca_arena_matrix(&arena, n, leaf->points->x.cols),
                          .counts = kpca_arena_doubles(&arena, n),
                          .columns = {columns, count},
                          .means = kpca_arena_matrix(&arena, n, count),
                          .solved = kpca_arena_matrix(&arena, n, 1 + count),
                          .diagonal = kpca_arena_doubles(&arena, n),
                          .rho = rho};
    if (leaf->points->sample.groups) {
        system.groups = kpca_find_leaf_groups(&arena, leaf);
    }
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        place_points(&system);
        gather_points(&system);
    }
    for (int raises = 0; status == KPCA_OK && !factor(&system); raises++) {
        system.rho = fmax(10 * system.rho, 1e-13);
        if (raises == MOST_RAISES) {
            status = kpca_fail(err, KPCA_ERR_NUMERIC,
                               "the kernel of a leaf has no Cholesky factor; look for wild values");
        }
    }
    if (status == KPCA_OK) {
        solve_weights(&system);
        invert(&system);
        for (size_t c = 0; c < count; c++) {
            predict_rows(&system, c);
        }
        const kpca_leaf_inverse inverse = {system.places, system.solved.data, system.rho,
                                           system.columns, kpca_view_of(&system.means)};
        kpca_leave_leaf_groups_out(&arena, leaf, &system.groups, &inverse);
        status = kpca_arena_status(&arena, err);
    }
    kpca_arena_free(&arena);
    return status;
}
