#include "select/leaf_fit.h"

#include "base/memory.h"
#include "select/leaf_solve.h"

#include <math.h>

enum {
    MOST_DECOMPOSED_ROWS = 1000,
    LEAF_ROWS = 1500,
    LEAST_LEAF_ROWS = 200,
    MOST_PROBES = 4,
    FARTHEST_STEP = 6, /* The search for rho goes up to so many half decades each way. */
    STEPS = 2 * FARTHEST_STEP + 1
};

static const double overlap = 0.05;
static const double least_gain = 0.005; /* Of the squared error, for a step to be taken. */

typedef struct {
    const kpca_leaf_request *request;
    kpca_points points;
    kpca_partition partition;
    kpca_leaf *leaves; /* Then a spare for each probe. */
    size_t at_once;
    kpca_matrix squares; /* A column for each worker. */
    double *rhos;        /* For each column of y. */

    size_t probes;   /* The leaves on which rho is searched, */
    size_t *pending; /* and those that are to be solved next. */
} leaf_fitter;

bool kpca_needs_leaves(size_t rows)
{
    return rows > MOST_DECOMPOSED_ROWS;
}

static kpca_status find_points(kpca_arena *arena, kpca_points *points, kpca_matrix *anchors,
                               kpca_error *err)
{
    const kpca_view x = points->sample.x;
    kpca_grouping *rows = &points->rows;
    rows->rows = kpca_sort_rows(arena, points->sample);
    rows->starts = kpca_arena_indices(arena, x.rows + 1);
    size_t *firsts = kpca_alloc(x.rows, sizeof *firsts);
    kpca_status status = firsts ? kpca_arena_status(arena, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        for (size_t i = 0; i < x.rows; i++) {
            if (i == 0 || kpca_compare_rows(x, rows->rows[i - 1], rows->rows[i]) != 0) {
                firsts[rows->count] = rows->rows[i];
                rows->starts[rows->count++] = i;
            }
        }
        rows->starts[rows->count] = x.rows;
        status = kpca_matrix_gather(anchors, x, firsts, rows->count, err);
        points->x = kpca_view_of(anchors);
    }
    free(firsts);
    return status;
}

static double leaf_bytes(const kpca_leaf_request *request, size_t rows)
{
    return (request->sample.groups ? 3.0 : 1.0) * (double)(rows * rows * sizeof(double));
}

static size_t probed(const leaf_fitter *fitter, size_t k)
{
    return (2 * k + 1) * fitter->partition.count / (2 * fitter->probes);
}

/* The leaves' size goes by the memory alone, so that results do not depend on the threads. */
static kpca_status plan_leaves(kpca_arena *arena, leaf_fitter *fitter, const kpca_runtime *runtime,
                               kpca_error *err)
{
    const kpca_leaf_request *request = fitter->request;
    const double affordable = sqrt(request->memory / leaf_bytes(request, 1));
    const size_t size = (size_t)fmax(LEAST_LEAF_ROWS, fmin(LEAF_ROWS, affordable));
    const kpca_status status =
        kpca_partition_rows(&fitter->partition, fitter->points.x, size, overlap, runtime, err);
    if (status != KPCA_OK) {
        return status;
    }
    const size_t count = fitter->partition.count;
    size_t largest = 0;
    fitter->probes = kpca_min(count, count > 4 * (size_t)MOST_PROBES ? MOST_PROBES : 2);
    fitter->leaves = kpca_arena_alloc(arena, count + fitter->probes, sizeof *fitter->leaves);
    for (size_t l = 0; fitter->leaves && l < count + fitter->probes; l++) {
        const kpca_part *part = &fitter->partition.parts[l < count ? l : probed(fitter, l - count)];
        fitter->leaves[l] = kpca_leaf_new(arena, &fitter->points, part);
        largest = kpca_max(largest, part->count);
    }
    const double workers = (double)kpca_min(runtime->threads, count);
    fitter->at_once =
        (size_t)fmax(1, fmin(workers, request->memory / leaf_bytes(request, largest)));
    fitter->squares = kpca_arena_matrix(arena, largest * largest, fitter->at_once);
    fitter->rhos = kpca_arena_doubles(arena, request->sample.y.cols);
    fitter->pending = kpca_arena_indices(arena, count);
    return kpca_arena_status(arena, err);
}

/* Columns with the same rho share one factor. */
static kpca_status solve_leaf(void *shared, const kpca_task *task)
{
    const leaf_fitter *fitter = shared;
    kpca_leaf *leaf = &fitter->leaves[fitter->pending[task->index]];
    leaf->square = kpca_column(&fitter->squares, task->worker);
    kpca_status status = KPCA_OK;
    for (size_t c = 0; status == KPCA_OK && c < leaf->weights.cols; c++) {
        size_t first = 0;
        while (fitter->rhos[first] != fitter->rhos[c]) {
            first++;
        }
        if (first == c) {
            status = kpca_leaf_solve(leaf, fitter->rhos, fitter->rhos[c], task->err);
        }
    }
    return status;
}

/* Of one column's left-out predictions, each counted by the leaf's share of its row. */
static double squared_error(const leaf_fitter *fitter, const kpca_leaf *leaf, size_t column)
{
    const kpca_leaf_request *request = fitter->request;
    const kpca_grouping *rows = &fitter->points.rows;
    const bool by_groups = request->sample.groups && !request->choose_by_rows;
    const double *predictions = kpca_column(
        &leaf->predictions[by_groups ? KPCA_LEAF_GROUP_LEFT_OUT : KPCA_LEAF_LEFT_OUT], column);
    double sum = 0;
    for (size_t k = 0; k < leaf->part->count; k++) {
        const size_t point = leaf->part->rows[k];
        for (size_t i = rows->starts[point]; i < rows->starts[point + 1]; i++) {
            const double residual =
                kpca_view_at(request->sample.y, rows->rows[i], column) - *predictions++;
            sum += isnan(residual) ? 0 : leaf->part->weights[k] * residual * residual;
        }
    }
    return sum;
}

static double rho_at(const leaf_fitter *fitter, size_t step)
{
    return fitter->request->rho * pow(10, ((double)step - FARTHEST_STEP) / 2);
}

/* Fills in each target's error at one step, unless that is known. The starting rho goes to the
 * real leaves, since it is usually kept. */
static kpca_status probe(leaf_fitter *fitter, const kpca_matrix *errors, size_t step,
                         const kpca_runtime *runtime, kpca_error *err)
{
    double *sums = kpca_column(errors, step);
    if (!isnan(sums[0])) {
        return KPCA_OK;
    }
    const size_t columns = fitter->request->sample.y.cols;
    kpca_set_constant(fitter->rhos, columns, rho_at(fitter, step));
    for (size_t k = 0; k < fitter->probes; k++) {
        fitter->pending[k] =
            step == FARTHEST_STEP ? probed(fitter, k) : fitter->partition.count + k;
    }
    const kpca_status status =
        kpca_parallel_dynamic(runtime, fitter->at_once, fitter->probes, solve_leaf, fitter, err);
    kpca_set_constant(sums, errors->rows, 0);
    for (size_t k = 0; status == KPCA_OK && k < fitter->probes; k++) {
        for (size_t c = 0; c < columns; c++) {
            sums[c / kpca_target_width(fitter->request->targets)] +=
                squared_error(fitter, &fitter->leaves[fitter->pending[k]], c);
        }
    }
    return status;
}

/* From the likelihood's rho, each target walks up, or else down, for as long as that pays. */
static kpca_status search_rho(leaf_fitter *fitter, const kpca_matrix *rho,
                              const kpca_runtime *runtime, kpca_error *err)
{
    kpca_matrix errors;
    kpca_status status = kpca_matrix_new(&errors, rho->rows, STEPS, err);
    if (status == KPCA_OK) {
        kpca_set_constant(errors.data, errors.rows * STEPS, NAN);
        status = probe(fitter, &errors, FARTHEST_STEP, runtime, err);
    }
    for (size_t t = 0; status == KPCA_OK && t < rho->rows; t++) {
        size_t step = FARTHEST_STEP;
        bool rising = true;
        while (status == KPCA_OK && step > 0 && step + 1 < STEPS) {
            const size_t next = rising ? step + 1 : step - 1;
            status = probe(fitter, &errors, next, runtime, err);
            if (kpca_column(&errors, next)[t] < (1 - least_gain) * kpca_column(&errors, step)[t]) {
                step = next;
            } else if (rising && step == FARTHEST_STEP) {
                rising = false;
            } else {
                break;
            }
        }
        rho->data[t] = rho_at(fitter, step);
    }
    kpca_matrix_free(&errors);
    return status;
}

static void blend_predictions(const kpca_leaf *leaf, kpca_view predictions, const kpca_matrix *out)
{
    const kpca_grouping *rows = &leaf->points->rows;
    for (size_t c = 0; c < predictions.cols; c++) {
        const double *values = kpca_view_column(predictions, c);
        for (size_t k = 0; k < leaf->part->count; k++) {
            const size_t point = leaf->part->rows[k];
            const double weight = leaf->part->weights[k];
            for (size_t i = rows->starts[point]; i < rows->starts[point + 1]; i++, values++) {
                kpca_column(out, c)[rows->rows[i]] += weight > 0 ? weight * *values : 0;
            }
        }
    }
}

static kpca_status collect_predictions(kpca_leaf_fit *fit, const leaf_fitter *fitter,
                                       kpca_error *err)
{
    const kpca_view y = fitter->request->sample.y;
    kpca_matrix *outs[KPCA_LEAF_PREDICTIONS] = {&fit->fitted, &fit->left_out, &fit->group_left_out};
    const size_t kinds = KPCA_LEAF_PREDICTIONS - (fitter->request->sample.groups ? 0 : 1);
    kpca_status status = KPCA_OK;
    for (size_t kind = 0; status == KPCA_OK && kind < kinds; kind++) {
        status = kpca_matrix_new(outs[kind], y.rows, y.cols, err);
        for (size_t l = 0; status == KPCA_OK && l < fitter->partition.count; l++) {
            const kpca_leaf *leaf = &fitter->leaves[l];
            blend_predictions(leaf, kpca_view_of(&leaf->predictions[kind]), outs[kind]);
        }
    }
    return status;
}

static kpca_status collect_leaves(kpca_leaves *leaves, leaf_fitter *fitter, kpca_error *err)
{
    const size_t count = fitter->partition.count;
    const size_t columns = fitter->request->sample.y.cols;
    leaves->splits = fitter->partition.splits;
    fitter->partition.splits = (kpca_matrix){0};
    size_t members = 0;
    for (size_t l = 0; l < count; l++) {
        members += fitter->partition.parts[l].count;
    }
    if (kpca_matrix_new(&leaves->starts, count + 1, 1, err) != KPCA_OK ||
        kpca_matrix_new(&leaves->members, members, 1, err) != KPCA_OK ||
        kpca_matrix_new(&leaves->weights, members, columns, err) != KPCA_OK ||
        kpca_matrix_new(&leaves->intercepts, count, columns, err) != KPCA_OK) {
        return KPCA_ERR_MEMORY;
    }
    for (size_t l = 0, start = 0; l < count; l++) {
        const kpca_leaf *leaf = &fitter->leaves[l];
        kpca_view_copy_to(kpca_view_of(&leaf->weights), leaves->weights.data + start, members);
        kpca_view_copy_to((kpca_view){leaf->intercepts, 1, columns, 1}, leaves->intercepts.data + l,
                          count);
        for (size_t k = 0; k < leaf->part->count; k++) {
            leaves->members.data[start++] = (double)leaf->part->rows[k];
        }
        leaves->starts.data[l + 1] = (double)start;
    }
    return KPCA_OK;
}

static kpca_status solve_all(leaf_fitter *fitter, const kpca_matrix *rho,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_leaf_request *request = fitter->request;
    bool probes_hold = !request->given;
    for (size_t c = 0; c < request->sample.y.cols; c++) {
        fitter->rhos[c] = rho->data[c / kpca_target_width(request->targets)];
        probes_hold = probes_hold && fitter->rhos[c] == request->rho;
    }
    size_t count = 0;
    for (size_t l = 0, k = 0; l < fitter->partition.count; l++) {
        if (probes_hold && l == probed(fitter, k)) {
            k++;
        } else {
            fitter->pending[count++] = l;
        }
    }
    return kpca_parallel_dynamic(runtime, fitter->at_once, count, solve_leaf, fitter, err);
}

kpca_status kpca_fit_leaves(kpca_leaf_fit *fit, const kpca_leaf_request *request,
                            const kpca_runtime *runtime, kpca_error *err)
{
    *fit = (kpca_leaf_fit){0};
    kpca_arena arena = {0};
    const kpca_runtime preparing = kpca_runtime_hold(runtime, 0);
    leaf_fitter fitter = {.request = request,
                          .points = {.kernel = request->kernel, .sample = request->sample}};
    kpca_status status = find_points(&arena, &fitter.points, &fit->leaves.anchors, err);
    if (status == KPCA_OK) {
        status = plan_leaves(&arena, &fitter, &preparing, err);
    }
    if (status == KPCA_OK && request->given) {
        const kpca_view given = kpca_view_of_vector(request->given, request->targets.count);
        status = kpca_matrix_copy(&fit->rho, given, err);
    } else if (status == KPCA_OK) {
        status = kpca_matrix_new(&fit->rho, request->targets.count, 1, err);
        status = status == KPCA_OK ? search_rho(&fitter, &fit->rho, &preparing, err) : status;
    }
    if (status == KPCA_OK) {
        status = solve_all(&fitter, &fit->rho, runtime, err);
    }
    if (status == KPCA_OK) {
        status = collect_predictions(fit, &fitter, err);
    }
    if (status == KPCA_OK) {
        status = collect_leaves(&fit->leaves, &fitter, err);
    }
    kpca_partition_free(&fitter.partition);
    kpca_arena_free(&arena);
    return status;
}

void kpca_leaf_fit_free(kpca_leaf_fit *fit)
{
    kpca_leaves_free(&fit->leaves);
    kpca_matrix_free(&fit->rho);
    kpca_matrix_free(&fit->fitted);
    kpca_matrix_free(&fit->left_out);
    kpca_matrix_free(&fit->group_left_out);
}
