#include "report/tables.h"

static size_t eigenvalue_count(const kpca_pipeline *pipeline)
{
    return kpca_max(pipeline->variants[KPCA_UNCENTERED].spectrum.count,
                    pipeline->variants[KPCA_CENTERED].spectrum.count);
}

void kpca_spectrum_table(kpca_output *out, const kpca_pipeline *pipeline)
{
    kpca_csv_header(out, "component,V");
    for (size_t i = 0; i < eigenvalue_count(pipeline); i++) {
        double cells[1 + KPCA_VARIANTS] = {(double)i + 1};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            const kpca_spectrum *spectrum = &pipeline->variants[v].spectrum;
            cells[1 + v] = kpca_cell(spectrum->eigenvalues, spectrum->count, i);
        }
        kpca_csv_row(out, cells, 1 + KPCA_VARIANTS);
    }
}

void kpca_contributions_table(kpca_output *out, const kpca_pipeline *pipeline,
                              const kpca_theory *theory)
{
    size_t measures = 1;
    const char *header = "component,V_observed";
    if (theory) {
        measures = 4;
        header = "component,V_observed,V_signal,V_theory,V_bound";
    } else if (pipeline->variants[KPCA_CENTERED].signal) {
        measures = 2;
        header = "component,V_observed,V_signal";
    }
    kpca_csv_header(out, header);
    for (size_t i = 0; i < eigenvalue_count(pipeline); i++) {
        double cells[1 + 4 * KPCA_VARIANTS] = {(double)i + 1};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            const kpca_variant_result *result = &pipeline->variants[v];
            const double *columns[] = {result->z, result->signal,
                                       theory ? theory[v].right_side : NULL,
                                       theory ? theory[v].bound : NULL};
            for (size_t m = 0; m < measures; m++) {
                cells[1 + m * KPCA_VARIANTS + v] =
                    fabs(kpca_cell(columns[m], result->spectrum.count, i));
            }
        }
        kpca_csv_row(out, cells, 1 + measures * KPCA_VARIANTS);
    }
}

void kpca_errors_table(kpca_output *out, const kpca_pipeline *pipeline)
{
    const kpca_variant_result *u = &pipeline->variants[KPCA_UNCENTERED];
    const kpca_variant_result *c = &pipeline->variants[KPCA_CENTERED];
    kpca_csv_header(out, "components,V_train,V_loo,V_test");
    for (size_t d = 0; d <= kpca_max(u->last, c->last); d++) {
        KPCA_CSV_ROW(out, (double)d, kpca_cell(u->train, u->last + 1, d),
                     kpca_cell(c->train, c->last + 1, d), kpca_cell(u->loo, u->last + 1, d),
                     kpca_cell(c->loo, c->last + 1, d), kpca_cell(u->test, u->last + 1, d),
                     kpca_cell(c->test, c->last + 1, d));
    }
}

void kpca_pipeline_marks(kpca_output *out, const kpca_pipeline *pipeline)
{
    kpca_csv_header(out, "name,value");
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
