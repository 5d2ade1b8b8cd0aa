#include "select/blocks.h"

#include "select/partition.h"

static const double least_variance_share = 0.25; /* Of the whole sample's, in a mixed block. */

/* Summed over the columns. */
static double variance_of(kpca_view y, kpca_row_list rows)
{
    double variance = 0;
    for (size_t c = 0; c < y.cols; c++) {
        double mean = 0;
        double mean_square = 0;
        for (size_t i = 0; i < rows.count; i++) {
            const double value = kpca_view_at(y, kpca_listed_row(rows, i), c);
            mean += value / (double)rows.count;
            mean_square += value * value / (double)rows.count;
        }
        variance += mean_square - mean * mean;
    }
    return variance;
}

kpca_status kpca_find_blocks(kpca_sample *blocks, size_t *count, kpca_arena *arena,
                             kpca_block_plan plan, kpca_sample sample, kpca_view places,
                             bool mixed_only, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_partition partition;
    const kpca_status status = kpca_partition_rows(&partition, places, plan.rows, 0, runtime, err);
    size_t *useful = kpca_arena_indices(arena, partition.count);
    size_t useful_count = 0;
    const double least = least_variance_share * variance_of(sample.y, kpca_all_rows(sample));
    for (size_t k = 0; status == KPCA_OK && useful && k < partition.count; k++) {
        const kpca_row_list rows = {partition.parts[k].rows, partition.parts[k].count};
        if (!mixed_only || variance_of(sample.y, rows) >= least) {
            useful[useful_count++] = k;
        }
    }
    *count = kpca_min(useful_count, plan.count);
    for (size_t b = 0; b < *count; b++) {
        const kpca_part *part = &partition.parts[useful[(2 * b + 1) * useful_count / (2 * *count)]];
        blocks[b] = kpca_sample_gather(arena, sample, part->rows, part->count);
    }
    kpca_partition_free(&partition);
    return status == KPCA_OK ? kpca_arena_status(arena, err) : status;
}
