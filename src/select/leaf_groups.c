/* Leaves each group out of a leaf. A cell is the c rows that a group has among a point's m. The
 * sums t of the cells' left-out residuals solve
 *
 *     (diag(1 / c - 1 / m) + rho P / (m m^T)) t = the cells' mean residuals,
 *
 * which is (I - H_gg)^-1 e_g, written for points. */
#include "select/leaf_solve.h"

#include "select/cholesky.h"

#include <math.h>

typedef struct {
    const kpca_leaf *leaf;
    const double *inverse;
    double rho;
    size_t *point_of; /* For each of the leaf's rows, its point's place in the part, */
    size_t *row_of;   /* and its row in the sample. */

    const size_t *members; /* The leaf's rows in the group at hand. */
    size_t cells;
    size_t *cell_starts; /* Among the members. */
    double *system, *means, *sums;
} group_solver;

static size_t point_of_cell(const group_solver *solver, size_t cell)
{
    return solver->point_of[solver->members[solver->cell_starts[cell]]];
}

static double point_size(const group_solver *solver, size_t k)
{
    return (double)kpca_group_size(&solver->leaf->points->rows, solver->leaf->part->rows[k]);
}

static double cell_size(const group_solver *solver, size_t cell)
{
    return (double)(solver->cell_starts[cell + 1] - solver->cell_starts[cell]);
}

static void find_cells(group_solver *solver, const size_t *members, size_t count)
{
    solver->members = members;
    solver->cells = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || solver->point_of[members[i]] != solver->point_of[members[i - 1]]) {
            solver->cell_starts[solver->cells++] = i;
        }
    }
    solver->cell_starts[solver->cells] = count;
}

static bool factor_cells(const group_solver *solver)
{
    const size_t n = solver->leaf->part->count;
    for (size_t b = 0; b < solver->cells; b++) {
        const size_t l = point_of_cell(solver, b);
        double *column = solver->system + b * solver->cells;
        for (size_t a = b; a < solver->cells; a++) {
            const size_t k = point_of_cell(solver, a);
            column[a] = solver->rho * solver->inverse[k + l * n] /
                        (point_size(solver, k) * point_size(solver, l));
        }
        column[b] += 1 / cell_size(solver, b) - 1 / point_size(solver, l);
    }
    return kpca_cholesky(solver->system, solver->cells);
}

static void predict_cells(const group_solver *solver, size_t column, const double *point_means,
                          bool solvable)
{
    const kpca_leaf *leaf = solver->leaf;
    const double *y = kpca_view_column(leaf->points->sample.y, column);
    for (size_t a = 0; a < solver->cells; a++) {
        const size_t k = point_of_cell(solver, a);
        double excess = 0;
        for (size_t i = solver->cell_starts[a]; i < solver->cell_starts[a + 1]; i++) {
            excess +=
                (y[solver->row_of[solver->members[i]]] - point_means[k]) / cell_size(solver, a);
        }
        solver->means[a] = point_means[k] + excess;
        solver->sums[a] =
            excess + solver->rho * kpca_column(&leaf->weights, column)[k] / point_size(solver, k);
    }
    if (solvable) {
        const size_t cells = solver->cells;
        kpca_solve_lower(solver->system, cells, CblasNoTrans, solver->sums, 1, cells);
        kpca_solve_lower(solver->system, cells, CblasTrans, solver->sums, 1, cells);
    }
    double *out = kpca_column(&leaf->predictions[KPCA_LEAF_GROUP_LEFT_OUT], column);
    for (size_t a = 0; a < solver->cells; a++) {
        const double prediction = solver->means[a] - solver->sums[a] / cell_size(solver, a);
        for (size_t i = solver->cell_starts[a]; i < solver->cell_starts[a + 1]; i++) {
            out[solver->members[i]] = solvable ? prediction : NAN;
        }
    }
}

void kpca_leaf_leave_groups_out(kpca_arena *arena, const kpca_leaf *leaf, const double *inverse,
                                double rho, kpca_row_list columns, kpca_view means)
{
    const kpca_points *points = leaf->points;
    const size_t n = leaf->part->count;
    const size_t rows = leaf->predictions[KPCA_LEAF_FITTED].rows;
    group_solver solver = {.leaf = leaf,
                           .inverse = inverse,
                           .rho = rho,
                           .point_of = kpca_arena_indices(arena, rows),
                           .row_of = kpca_arena_indices(arena, rows),
                           .cell_starts = kpca_arena_indices(arena, n + 1),
                           .means = kpca_arena_doubles(arena, n),
                           .sums = kpca_arena_doubles(arena, n)};
    size_t *labels = kpca_arena_indices(arena, rows);
    for (size_t k = 0, at = 0; !arena->failed && k < n; k++) {
        const size_t point = leaf->part->rows[k];
        for (size_t i = points->rows.starts[point]; i < points->rows.starts[point + 1]; i++) {
            solver.point_of[at] = k;
            solver.row_of[at] = points->rows.rows[i];
            labels[at++] = points->sample.groups[points->rows.rows[i]];
        }
    }
    const kpca_grouping groups = kpca_group_rows(arena, labels, rows);
    const size_t most_cells = kpca_min(groups.largest, n);
    solver.system = kpca_arena_doubles(arena, most_cells * most_cells);
    for (size_t g = 0; !arena->failed && g < groups.count; g++) {
        find_cells(&solver, groups.rows + groups.starts[g], kpca_group_size(&groups, g));
        const bool solvable = groups.count > 1 && factor_cells(&solver);
        for (size_t c = 0; c < columns.count; c++) {
            predict_cells(&solver, columns.rows[c], kpca_view_column(means, c), solvable);
        }
    }
}
