#include "analysis/subsample.h"

#include "base/memory.h"
#include "base/random.h"

static kpca_status gather_square(kpca_matrix *out, kpca_view x, const size_t *rows, size_t count,
                                 kpca_error *err)
{
    const kpca_status status = kpca_matrix_new(out, count, count, err);
    for (size_t j = 0; j < out->cols; j++) {
        for (size_t i = 0; i < count; i++) {
            kpca_column(out, j)[i] = kpca_view_column(x, rows[j])[rows[i]];
        }
    }
    return status;
}

kpca_status kpca_subsample_draw(kpca_subsample *subsample, const kpca_population *population,
                                size_t most, kpca_error *err)
{
    const kpca_sample from = population->from;
    const size_t count = kpca_min(most, population->count);
    *subsample = (kpca_subsample){.sample = {.x = from.x, .y = from.y}};
    if (count == from.x.rows) {
        return KPCA_OK;
    }
    size_t *rows = kpca_alloc(count, sizeof *rows);
    if (!rows) {
        return kpca_out_of_memory(err);
    }
    kpca_random random = kpca_random_start(population->seed, KPCA_STREAM_SAMPLE, count);
    kpca_random_subset(&random, population->count, count, rows);
    for (size_t i = 0; population->rows && i < count; i++) {
        rows[i] = population->rows[rows[i]];
    }
    kpca_status status = population->precomputed
                             ? gather_square(&subsample->x, from.x, rows, count, err)
                             : kpca_matrix_gather(&subsample->x, from.x, rows, count, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&subsample->y, kpca_view_of_vector(from.y, from.x.rows), rows,
                                    count, err);
    }
    subsample->sample = (kpca_sample){.x = kpca_view_of(&subsample->x), .y = subsample->y.data};
    free(rows);
    return status;
}

void kpca_subsample_free(kpca_subsample *subsample)
{
    kpca_matrix_free(&subsample->x);
    kpca_matrix_free(&subsample->y);
    *subsample = (kpca_subsample){0};
}
