#include "analysis/geometry.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "kernel/vector.h"

#include <math.h>

enum {
    DISTANCE_ROWS = 2000,
    NEIGHBOUR_ROWS = 101
};

/* Of the pairs that one of the first `leading` rows makes with a later row; 0 if all are zero. */
static kpca_status median_of_pairs(kpca_view x, size_t leading, double *median, kpca_error *err)
{
    double *squares = kpca_alloc(leading * x.rows, sizeof *squares);
    if (!squares) {
        return kpca_out_of_memory(err);
    }
    const kpca_vector_path *path = kpca_vector_path_in_use();
    size_t count = 0;
    for (size_t i = 0; i < leading; i++) {
        const kpca_view later = kpca_view_rows(x, i + 1, x.rows - i - 1);
        const double *found = squares + count;
        path->squared_distances(later, x.data + i, x.ld, squares + count);
        for (size_t j = 0; j < later.rows; j++) {
            if (found[j] > 0) {
                squares[count++] = found[j];
            }
        }
    }
    *median = count > 0 ? sqrt(kpca_select_median(squares, count)) : 0;
    free(squares);
    return KPCA_OK;
}

kpca_status kpca_median_distance(const kpca_population *population, double *median, kpca_error *err)
{
    kpca_subsample some;
    kpca_status status = kpca_subsample_draw(&some, population, DISTANCE_ROWS, err);
    if (status == KPCA_OK) {
        status = median_of_pairs(some.sample.x, some.sample.x.rows - 1, median, err);
    }
    kpca_subsample_free(&some);
    if (status == KPCA_OK && *median == 0) { /* The sample may lack the few rows that differ. */
        status = median_of_pairs(population->from.x, 1, median, err);
    }
    if (status == KPCA_OK && !(*median > 1e-120 && *median < 1e120)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the distances between rows are out of range (median %g); standardize or "
                         "rescale the inputs",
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
        kpca_kernel_block(kernel, x, kpca_view_rows(x, row, 1), values, x.rows);
        values[row] = 0;
        sums[k] = kpca_sum(values, x.rows);
    }
    *neighbours = kpca_select_median(sums, count);
    free(values);
    return KPCA_OK;
}
