#include "online/baselines.h"

enum {
    MEMORY = 1000,
    ROWS_PER_INPUT = 4
};

kpca_running_baselines kpca_running_baselines_new(kpca_arena *arena, size_t inputs)
{
    return (kpca_running_baselines){.linear = kpca_linear_new(arena, inputs, MEMORY)};
}

/* So that a wild start does not flatter the filter, this takes on inputs as rows arrive, and stays
 * near the targets' range. */
double kpca_running_baselines_predict_linear(const kpca_running_baselines *baselines,
                                             const double *x, double *work)
{
    const size_t inputs = baselines->linear.length - 1;
    double *predictions = work + inputs + 1;
    kpca_linear_features(x, inputs, work);
    kpca_rls_predict(&baselines->linear, work, predictions);
    const uint64_t affordable = baselines->rows / ROWS_PER_INPUT;
    return kpca_near_range(predictions[affordable < inputs ? affordable : inputs], baselines->low,
                           baselines->high);
}

void kpca_running_baselines_learn(kpca_running_baselines *baselines, const double *x, double y,
                                  double *work)
{
    baselines->previous = y;
    if (!x) {
        return;
    }
    kpca_linear_features(x, baselines->linear.length - 1, work);
    kpca_linear_learn(&baselines->linear, work, y);
    const bool first = baselines->rows++ == 0;
    baselines->low = first || y < baselines->low ? y : baselines->low;
    baselines->high = first || y > baselines->high ? y : baselines->high;
}

void kpca_running_baselines_archive(kpca_running_baselines *baselines, kpca_archive *archive)
{
    archive->part = "baseline";
    kpca_rls_archive(&baselines->linear, archive);
    kpca_archive_count(archive, "rows", &baselines->rows);
    kpca_archive_number(archive, "low", &baselines->low);
    kpca_archive_number(archive, "high", &baselines->high);
    kpca_archive_number(archive, "previous", &baselines->previous);
}
