/* Leaves each group out of a leaf. A cell is the c rows that a group has among a point's m. The
 * sums t of the cells' left-out residuals solve
 *
 *     (diag(1 / c - 1 / m) + rho P / (m m^T)) t = the cells' mean residuals,
 *
 * which is (I - H_gg)^-1 e_g, written for points. */
#include "select/leaf_solve.h"

#include "select/cholesky.h"

#include <math.h>
#include <string.h>

typedef struct {
    const kpca_leaf *leaf;
    const size_t *point_of, *row_of;
    const kpca_leaf_inverse *inverse;

    const size_t *members; /* The leaf's rows in the group at hand. */
    size_t cells;
    size_t *cell_starts; /* Among the members. */
    double *panel, *system, *means, *sums;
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

static size_t place_of_cell(const group_solver *solver, size_t cell)
{
    return solver->inverse->places[point_of_cell(solver, cell)];
}

/* The cells' places ascend, and M is zero above its diagonal. */
static bool factor_cells(const group_solver *solver)
{
    const size_t n = solver->leaf->part->count;
    const size_t cells = solver->cells;
    const size_t top = place_of_cell(solver, 0);
    const size_t height = n - top;
    for (size_t a = 0; a < cells; a++) {
        const size_t j = place_of_cell(solver, a);
        double *column = solver->panel + a * height;
        kpca_set_constant(column, j - top, 0);
        memcpy(column + j - top, solver->leaf->square + j + j * n, (n - j) * sizeof *column);
    }
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, (int)cells, (int)height, 1, solver->panel,
                (int)height, 0, solver->system, (int)cells);
    const double *ones = solver->inverse->ones;
    for (size_t b = 0; b < cells; b++) {
        const double m = point_size(solver, point_of_cell(solver, b));
        double *column = solver->system + b * cells;
        for (size_t a = b; a < cells; a++) {
            column[a] -= ones[place_of_cell(solver, a)] * ones[place_of_cell(solver, b)];
            column[a] *= solver->inverse->rho / (m * point_size(solver, point_of_cell(solver, a)));
        }
        column[b] += 1 / cell_size(solver, b) - 1 / m;
    }
    return kpca_cholesky(solver->system, cells);
}

static void predict_cells(const group_solver *solver, size_t column, const double *point_means,
                          bool solvable)
{
    const kpca_leaf *leaf = solver->leaf;
    const double *y = kpca_view_column(leaf->points->sample.y, column);
    for (size_t a = 0; a < solver->cells; a++) {
        const size_t k = point_of_cell(solver, a);
        const double point_mean = point_means[place_of_cell(solver, a)];
        double excess = 0;
        for (size_t i = solver->cell_starts[a]; i < solver->cell_starts[a + 1]; i++) {
            excess += (y[solver->row_of[solver->members[i]]] - point_mean) / cell_size(solver, a);
        }
        solver->means[a] = point_mean + excess;
        solver->sums[a] = excess + solver->inverse->rho * kpca_column(&leaf->weights, column)[k] /
                                       point_size(solver, k);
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

/* Drops the groups that lie wholly in the overlap. */
static void keep_weighted(kpca_leaf_groups *found, const kpca_part *part)
{
    kpca_grouping *groups = &found->groups;
    size_t kept = 0;
    for (size_t g = 0, start = 0; g < groups->count; g++) {
        const size_t end = groups->starts[g + 1];
        size_t i = start;
        while (i < end && part->weights[found->point_of[groups->rows[i]]] == 0) {
            i++;
        }
        if (i < end) {
            memmove(groups->rows + groups->starts[kept], groups->rows + start,
                    (end - start) * sizeof *groups->rows);
            groups->starts[kept + 1] = groups->starts[kept] + end - start;
            kept++;
        }
        start = end;
    }
    groups->count = kept;
}

kpca_leaf_groups kpca_find_leaf_groups(kpca_arena *arena, const kpca_leaf *leaf)
{
    const kpca_points *points = leaf->points;
    const size_t rows = leaf->predictions[KPCA_LEAF_FITTED].rows;
    kpca_leaf_groups found = {.point_of = kpca_arena_indices(arena, rows),
                              .row_of = kpca_arena_indices(arena, rows)};
    size_t *labels = kpca_arena_indices(arena, rows);
    if (arena->failed) {
        return found;
    }
    for (size_t k = 0, at = 0; k < leaf->part->count; k++) {
        const size_t point = leaf->part->rows[k];
        for (size_t i = points->rows.starts[point]; i < points->rows.starts[point + 1]; i++) {
            found.point_of[at] = k;
            found.row_of[at] = points->rows.rows[i];
            labels[at++] = points->sample.groups[points->rows.rows[i]];
        }
    }
    found.groups = kpca_group_rows(arena, labels, rows);
    keep_weighted(&found, leaf->part);
    return found;
}

void kpca_leave_leaf_groups_out(kpca_arena *arena, const kpca_leaf *leaf,
                                const kpca_leaf_groups *groups, const kpca_leaf_inverse *inverse)
{
    const kpca_grouping *grouping = &groups->groups;
    const size_t most_cells = kpca_min(grouping->largest, leaf->part->count);
    group_solver solver = {.leaf = leaf,
                           .point_of = groups->point_of,
                           .row_of = groups->row_of,
                           .inverse = inverse,
                           .cell_starts = kpca_arena_indices(arena, most_cells + 1),
                           .panel = kpca_arena_doubles(arena, leaf->part->count * most_cells),
                           .system = kpca_arena_doubles(arena, most_cells * most_cells),
                           .means = kpca_arena_doubles(arena, most_cells),
                           .sums = kpca_arena_doubles(arena, most_cells)};
    for (size_t g = 0; !arena->failed && g < grouping->count; g++) {
        const size_t size = kpca_group_size(grouping, g);
        find_cells(&solver, grouping->rows + grouping->starts[g], size);
        const bool solvable =
            size < leaf->predictions[KPCA_LEAF_FITTED].rows && factor_cells(&solver);
        for (size_t c = 0; c < inverse->columns.count; c++) {
            predict_cells(&solver, inverse->columns.rows[c], kpca_view_column(inverse->means, c),
                          solvable);
        }
    }
}
