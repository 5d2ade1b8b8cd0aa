#include "analysis/row_order.h"

#include "base/memory.h"

static int by_inputs_then_target(const void *left, const void *right, void *state)
{
    const kpca_sample *sample = state;
    const size_t i = *(const size_t *)left;
    const size_t j = *(const size_t *)right;
    int order = kpca_compare_rows(sample->x, i, j);
    if (order == 0) {
        order = kpca_compare_rows(kpca_view_of_vector(sample->y, sample->x.rows), i, j);
    }
    return order != 0 ? order : (i > j) - (i < j);
}

size_t *kpca_sort_rows(kpca_sample sample)
{
    size_t *order = kpca_alloc(sample.x.rows, sizeof *order);
    if (order) {
        for (size_t j = 0; j < sample.x.rows; j++) {
            order[j] = j;
        }
        qsort_r(order, sample.x.rows, sizeof *order, by_inputs_then_target, &sample);
    }
    return order;
}

kpca_status kpca_sort_sample(kpca_sorted_sample *sorted, kpca_sample *sample, kpca_error *err)
{
    const size_t n = sample->x.rows;
    *sorted = (kpca_sorted_sample){.order = kpca_sort_rows(*sample)};
    const size_t *order = sorted->order;
    kpca_status status =
        order ? kpca_matrix_gather(&sorted->x, sample->x, order, n, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&sorted->y, kpca_view_of_vector(sample->y, n), order, n, err);
    }
    if (status == KPCA_OK && sample->signal) {
        status = kpca_matrix_gather(&sorted->signal, kpca_view_of_vector(sample->signal, n), order,
                                    n, err);
    }
    *sample = (kpca_sample){kpca_view_of(&sorted->x), sorted->y.data, sorted->signal.data};
    return status;
}

void kpca_sorted_sample_free(kpca_sorted_sample *sorted)
{
    free(sorted->order);
    kpca_matrix_free(&sorted->x);
    kpca_matrix_free(&sorted->y);
    kpca_matrix_free(&sorted->signal);
    *sorted = (kpca_sorted_sample){0};
}
