#include "report/pipeline_tables.h"

static size_t eigenvalue_count(const kpca_pipeline *pipeline)
{
    return kpca_max(pipeline->variants[KPCA_UNCENTERED].spectrum.count,
                    pipeline->variants[KPCA_CENTERED].spectrum.count);
}

void kpca_spectrum_rows(FILE *out, const kpca_pipeline *pipeline)
{
    for (size_t i = 0; i < eigenvalue_count(pipeline); i++) {
        double cells[1 + KPCA_VARIANTS] = {(double)i + 1};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            const kpca_spectrum *spectrum = &pipeline->variants[v].spectrum;
            cells[1 + v] = kpca_cell(spectrum->eigenvalues, spectrum->count, i);
        }
        kpca_csv_row(out, cells, 1 + KPCA_VARIANTS);
    }
}

void kpca_contributions_rows(FILE *out, const kpca_pipeline *pipeline, const kpca_trial *trial)
{
    const bool has_signal = pipeline->variants[KPCA_CENTERED].signal != NULL;
    const size_t measures = trial ? 4 : 1 + (size_t)has_signal;
    for (size_t i = 0; i < eigenvalue_count(pipeline); i++) {
        double cells[1 + 4 * KPCA_VARIANTS] = {(double)i + 1};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            const kpca_variant_result *result = &pipeline->variants[v];
            const double *columns[] = {result->z, result->signal,
                                       trial ? trial->identities.variants[v].right_side : NULL,
                                       trial ? trial->theory[v].bound : NULL};
            for (size_t m = 0; m < measures; m++) {
                cells[1 + m * KPCA_VARIANTS + v] =
                    fabs(kpca_cell(columns[m], result->spectrum.count, i));
            }
        }
        kpca_csv_row(out, cells, 1 + measures * KPCA_VARIANTS);
    }
}

void kpca_errors_rows(FILE *out, const kpca_pipeline *pipeline)
{
    const kpca_variant_result *u = &pipeline->variants[KPCA_UNCENTERED];
    const kpca_variant_result *c = &pipeline->variants[KPCA_CENTERED];
    for (size_t d = 0; d <= kpca_max(u->last, c->last); d++) {
        KPCA_CSV_ROW(out, (double)d, kpca_cell(u->train, u->last + 1, d),
                     kpca_cell(c->train, c->last + 1, d), kpca_cell(u->loo, u->last + 1, d),
                     kpca_cell(c->loo, c->last + 1, d), kpca_cell(u->test, u->last + 1, d),
                     kpca_cell(c->test, c->last + 1, d));
    }
}

void kpca_pipeline_marks(FILE *out, const kpca_pipeline *pipeline)
{
    kpca_csv_mark(out, NULL, "n", (double)pipeline->variants[KPCA_CENTERED].spectrum.x.rows);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        const kpca_variant_result *result = &pipeline->variants[v];
        const char *variant = kpca_variant_name(v);
        kpca_csv_mark(out, variant, "rank", (double)result->spectrum.rank);
        kpca_csv_mark(out, variant, "rank_threshold", result->spectrum.threshold);
        kpca_csv_mark(out, variant, "components", (double)result->components);
        kpca_csv_mark(out, variant, "loo_error", result->loo_error);
        kpca_csv_mark(out, variant, "noise_sd", result->noise.sd);
    }
}
