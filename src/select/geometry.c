#include "select/geometry.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "kernel/vector.h"

#include <math.h>
#include <string.h>

enum {
    DISTANCE_ROWS = 2000,
    NEIGHBOUR_ROWS = 101,
    TABULATED_INPUTS = 25, /* With fewer, a distance costs no more than its exponential. */
    CACHED_CELLS = 32768,
    ROWS_PER_TASK = 32
};

/* Distances between these, and the widths around them, can be squared without overflow. */
static const double least_median = 1e-120;
static const double greatest_median = 1e120;

typedef struct {
    kpca_view x;
    kpca_matrix squares, scratch;
} distance_table;

/* The lower triangle, a cache's worth of inputs at a time. */
static kpca_status tabulate_rows(void *shared, const kpca_task *task)
{
    const distance_table *table = shared;
    const kpca_view x = table->x;
    const kpca_vector_path *path = kpca_vector_path_in_use();
    const size_t step = kpca_blocks(CACHED_CELLS, x.rows);
    double *part = kpca_column(&table->scratch, task->worker);
    for (size_t c = 0; c < x.cols; c += step) {
        const kpca_view inputs = kpca_view_cols(x, c, kpca_min(step, x.cols - c));
        for (size_t j = task->first; j < task->first + task->count; j++) {
            double *below = kpca_column(&table->squares, j) + j;
            path->squared_distances(kpca_view_rows(inputs, j, x.rows - j), inputs.data + j, x.ld,
                                    part);
#pragma omp simd
            for (size_t i = 0; i < x.rows - j; i++) {
                below[i] += part[i];
            }
        }
    }
    return KPCA_OK;
}

kpca_status kpca_tabulate_distances(kpca_geometry *geometry, kpca_arena *arena,
                                    const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_view x = geometry->sample.x;
    if (!kpca_kernel_has_width(geometry->kernel.type) || geometry->kernel.from_distances ||
        x.cols < TABULATED_INPUTS || x.rows > DISTANCE_ROWS) {
        return KPCA_OK;
    }
    distance_table table = {x, kpca_arena_matrix(arena, x.rows, x.rows),
                            kpca_arena_matrix(arena, x.rows, runtime->threads)};
    kpca_status status = kpca_arena_status(arena, err);
    if (status == KPCA_OK) {
        status = kpca_parallel_ranges(runtime, x.rows, ROWS_PER_TASK, tabulate_rows, &table, err);
    }
    for (size_t j = 0; status == KPCA_OK && j < x.rows; j++) {
        for (size_t i = j + 1; i < x.rows; i++) {
            kpca_column(&table.squares, i)[j] = kpca_column(&table.squares, j)[i];
        }
    }
    geometry->kernel.from_distances = true;
    geometry->sample.x = kpca_view_of(&table.squares);
    geometry->sample.square = true;
    return status;
}

/* Of the pairs that one of the first `leading` rows makes with a later row; 0 if all are zero. */
static double median_of_pairs(kpca_arena *arena, kpca_sample sample, size_t leading)
{
    const kpca_view x = sample.x;
    const kpca_vector_path *path = kpca_vector_path_in_use();
    double *squares = kpca_arena_doubles(arena, leading * x.rows);
    size_t count = 0;
    for (size_t i = 0; squares && i < leading; i++) {
        const kpca_view later = kpca_view_rows(x, i + 1, x.rows - i - 1);
        const double *found = sample.square ? kpca_view_column(later, i) : squares + count;
        if (!sample.square) {
            path->squared_distances(later, x.data + i, x.ld, squares + count);
        }
        for (size_t j = 0; j < later.rows; j++) {
            if (found[j] > 0) {
                squares[count++] = found[j];
            }
        }
    }
    return count > 0 ? sqrt(kpca_select_median(squares, count)) : 0;
}

kpca_status kpca_median_distance(const kpca_geometry *geometry, uint64_t seed, double *median,
                                 kpca_error *err)
{
    const kpca_sample all = geometry->sample;
    kpca_arena arena = {0};
    const kpca_sample some = kpca_sample_draw(&arena, all, kpca_all_rows(all), DISTANCE_ROWS, seed);
    *median = arena.failed ? 0 : median_of_pairs(&arena, some, some.x.rows - 1);
    if (*median == 0) { /* The sample may lack the few rows that differ. */
        *median = median_of_pairs(&arena, all, 1);
    }
    const kpca_status status = kpca_arena_status(&arena, err);
    kpca_arena_free(&arena);
    if (status == KPCA_OK && !(*median > least_median && *median < greatest_median)) {
        return kpca_fail(
            err, KPCA_ERR_INPUT,
            "the distances between rows are out of range (median %g); give inputs that "
            "vary, and standardize or rescale them",
            *median);
    }
    return status;
}

kpca_status kpca_median_neighbours(const kpca_kernel *kernel, kpca_view x, double *neighbours,
                                   kpca_error *err)
{
    double *values = kpca_alloc(x.rows, sizeof *values);
    if (!values) {
        return kpca_out_of_memory(err);
    }
    const size_t count = kpca_min(x.rows, NEIGHBOUR_ROWS);
    double sums[NEIGHBOUR_ROWS];
    for (size_t k = 0; k < count; k++) {
        const size_t row = (size_t)((uint64_t)k * x.rows / count);
        if (kernel->from_distances) {
            memcpy(values, kpca_view_column(x, row), x.rows * sizeof *values);
            kpca_kernel_of_distances(kernel, x.rows, values);
        } else {
            kpca_kernel_block(kernel, x, kpca_view_rows(x, row, 1), values, x.rows);
        }
        values[row] = 0;
        sums[k] = kpca_sum(values, x.rows);
    }
    *neighbours = kpca_select_median(sums, count);
    free(values);
    return KPCA_OK;
}
