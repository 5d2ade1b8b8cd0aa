#include "report/tables.h"

static void write_widths(kpca_output *out, const kpca_width_scan *scan)
{
    kpca_csv_header(out, "sigma,rows,rank,components,loo_error,rho,ridge_loo_error");
    for (size_t i = 0; i < scan->count; i++) {
        const kpca_width_trial *trial = &scan->trials[i];
        KPCA_CSV_ROW(out, trial->sigma, (double)trial->rows, (double)trial->rank,
                     (double)trial->components, trial->loo_error, trial->rho,
                     trial->ridge_loo_error);
    }
}

static void write_width_map(kpca_output *out, const kpca_width_scan *scan)
{
    kpca_csv_header(out, "sigma,rows,components,loo_error");
    for (size_t i = 0; i < scan->count; i++) {
        const kpca_width_trial *trial = &scan->trials[i];
        for (size_t d = 0; trial->loo && d <= trial->last; d++) {
            KPCA_CSV_ROW(out, trial->sigma, (double)trial->rows, (double)d, trial->loo[d]);
        }
    }
}

static void write_fitted(kpca_output *out, const kpca_rows *train, const kpca_row_details *rows)
{
    kpca_csv_header(out, "line,target,fit,loo_residual,leverage");
    for (size_t i = 0; i < train->x.rows; i++) {
        KPCA_CSV_ROW(out, (double)train->lines[i], train->y.data[i], rows->fit[i],
                     rows->loo_residual[i], rows->leverage[i]);
    }
}

static double score(const kpca_matrix *scores, size_t row, size_t component)
{
    return component < scores->cols ? kpca_column(scores, component)[row] : NAN;
}

static void write_scores(kpca_output *out, const kpca_rows *train, const kpca_matrix *scores)
{
    kpca_csv_header(out, "line,target,pc1,pc2");
    for (size_t i = 0; i < train->x.rows; i++) {
        KPCA_CSV_ROW(out, (double)train->lines[i], train->y.data[i], score(scores, i, 0),
                     score(scores, i, 1));
    }
}

static void write_pairs(kpca_output *out, const char *header, const double *x, const double *y,
                        size_t count)
{
    kpca_csv_header(out, header);
    for (size_t i = 0; i < count; i++) {
        KPCA_CSV_ROW(out, x[i], y[i]);
    }
}

static void write_marks(kpca_output *out, const kpca_data_run *run)
{
    const kpca_analysis *analysis = run->analysis;
    const kpca_coding *coding = &run->dataset->coding;
    kpca_pipeline_marks(out, &analysis->pipeline);
    kpca_csv_mark(out, NULL, "n_test", (double)analysis->n_test);
    kpca_csv_mark(out, NULL, "sigma", analysis->kernel.sigma);
    kpca_csv_mark(out, NULL, "ridge_loo_error", analysis->ridge.loo_error);
    kpca_csv_mark(out, NULL, "per_column", analysis->column_widths != NULL);
    kpca_csv_mark(out, NULL, "two_classes", coding->targets[0].kind == KPCA_COLUMN_CATEGORY);
    kpca_csv_mark(out, NULL, "x_is_date", coding->inputs[0].kind == KPCA_COLUMN_DATE);
}

void kpca_data_table(kpca_output *out, kpca_file file, const void *run)
{
    const kpca_data_run *data = run;
    const kpca_analysis *analysis = data->analysis;
    const kpca_rows *train = &data->dataset->train;
    switch (file) {
    case KPCA_FILE_SPECTRUM:
        kpca_spectrum_table(out, &analysis->pipeline);
        break;
    case KPCA_FILE_CONTRIBUTIONS:
        kpca_contributions_table(out, &analysis->pipeline, NULL);
        break;
    case KPCA_FILE_ERRORS:
        kpca_errors_table(out, &analysis->pipeline);
        break;
    case KPCA_FILE_WIDTHS:
        write_widths(out, &analysis->scan);
        break;
    case KPCA_FILE_WIDTH_MAP:
        write_width_map(out, &analysis->scan);
        break;
    case KPCA_FILE_FITTED:
        write_fitted(out, train, &analysis->rows);
        break;
    case KPCA_FILE_SCORES:
        write_scores(out, train, &analysis->rows.scores);
        break;
    case KPCA_FILE_CURVE:
        write_pairs(out, "x,fit", analysis->curve.x, analysis->curve.fit, analysis->curve.count);
        break;
    case KPCA_FILE_POINTS:
        write_pairs(out, "x,target", train->x.data, train->y.data, train->x.rows);
        break;
    case KPCA_FILE_MARKS:
        write_marks(out, data);
        break;
    default:
        break;
    }
}
