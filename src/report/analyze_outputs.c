/* The tables and figures of `analyze`. `run` is a kpca_data_run. */
#include "report/outputs.h"
#include "report/page.h"
#include "report/pipeline_tables.h"
#include "report/summary.h"

static const kpca_analysis *analysis_of(const void *run)
{
    return ((const kpca_data_run *)run)->analysis;
}

static const kpca_dataset *dataset_of(const void *run)
{
    return ((const kpca_data_run *)run)->dataset;
}

static void write_spectrum(FILE *out, const void *run)
{
    kpca_spectrum_rows(out, &analysis_of(run)->pipeline);
}

static void signal_columns(FILE *out, const void *run)
{
    if (analysis_of(run)->pipeline.variants[KPCA_CENTERED].signal) {
        kpca_csv_names(out, ",V_signal");
    }
}

static void write_contributions(FILE *out, const void *run)
{
    kpca_contributions_rows(out, &analysis_of(run)->pipeline, NULL);
}

static void write_errors(FILE *out, const void *run)
{
    kpca_errors_rows(out, &analysis_of(run)->pipeline);
}

static void write_widths(FILE *out, const void *run)
{
    const kpca_width_scan *scan = &analysis_of(run)->scan;
    for (size_t i = 0; i < scan->count; i++) {
        const kpca_width_trial *trial = &scan->trials[i];
        KPCA_CSV_ROW(out, trial->sigma, (double)trial->rows, (double)trial->rank,
                     (double)trial->components, trial->loo_error, trial->rho,
                     trial->ridge_loo_error);
    }
}

static bool has_scan(const void *run)
{
    return analysis_of(run)->scan.count > 0;
}

static void write_width_map(FILE *out, const void *run)
{
    const kpca_width_scan *scan = &analysis_of(run)->scan;
    for (size_t i = 0; i < scan->count; i++) {
        const kpca_width_trial *trial = &scan->trials[i];
        for (size_t d = 0; trial->loo && d <= trial->last; d++) {
            KPCA_CSV_ROW(out, trial->sigma, (double)trial->rows, (double)d, trial->loo[d]);
        }
    }
}

static void write_fitted(FILE *out, const void *run)
{
    const kpca_rows *train = &dataset_of(run)->train;
    const kpca_row_details *rows = &analysis_of(run)->rows;
    for (size_t i = 0; i < train->x.rows; i++) {
        KPCA_CSV_ROW(out, (double)train->lines[i], train->y.data[i], rows->fit[i],
                     rows->loo_residual[i], rows->leverage[i]);
    }
}

static double score(const kpca_matrix *scores, size_t row, size_t component)
{
    return component < scores->cols ? kpca_column(scores, component)[row] : NAN;
}

static void write_scores(FILE *out, const void *run)
{
    const kpca_rows *train = &dataset_of(run)->train;
    const kpca_matrix *scores = &analysis_of(run)->rows.scores;
    for (size_t i = 0; i < train->x.rows; i++) {
        KPCA_CSV_ROW(out, (double)train->lines[i], train->y.data[i], score(scores, i, 0),
                     score(scores, i, 1));
    }
}

static bool has_curve(const void *run)
{
    return analysis_of(run)->curve.count > 0;
}

static void write_curve(FILE *out, const void *run)
{
    const kpca_analysis *analysis = analysis_of(run);
    for (size_t i = 0; i < analysis->curve.count; i++) {
        KPCA_CSV_ROW(out, analysis->curve.x[i], analysis->curve.fit[i]);
    }
}

static void write_curve_rows(FILE *out, const void *run)
{
    const kpca_rows *train = &dataset_of(run)->train;
    for (size_t i = 0; i < train->x.rows; i++) {
        KPCA_CSV_ROW(out, train->x.data[i], train->y.data[i]);
    }
}

static void write_marks(FILE *out, const void *run)
{
    const kpca_analysis *analysis = analysis_of(run);
    const kpca_coding *coding = &dataset_of(run)->coding;
    kpca_pipeline_marks(out, &analysis->pipeline);
    kpca_csv_mark(out, NULL, "n_test", (double)analysis->n_test);
    kpca_csv_mark(out, NULL, "sigma", analysis->kernel.sigma);
    kpca_csv_mark(out, NULL, "ridge_loo_error", analysis->ridge.loo_error);
    kpca_csv_mark(out, NULL, "per_column", analysis->column_widths != NULL);
    kpca_csv_mark(out, NULL, "two_classes", coding->targets[0].kind == KPCA_COLUMN_CATEGORY);
    kpca_csv_mark(out, NULL, "x_is_date", coding->inputs[0].kind == KPCA_COLUMN_DATE);
}

static const kpca_table_output TABLES[] = {
    {"spectrum.csv", KPCA_SPECTRUM_COLUMNS, .write = write_spectrum},
    {"contributions.csv", "component,V_observed", .more_columns = signal_columns,
     .write = write_contributions},
    {"errors.csv", KPCA_ERRORS_COLUMNS, .write = write_errors},
    {"figure_marks.csv", "name,value", .write = write_marks},
    {"widths.csv", "sigma,rows,rank,components,loo_error,rho,ridge_loo_error",
     .write = write_widths},
    {"width_map.csv", "sigma,rows,components,loo_error", .applies = has_scan,
     .write = write_width_map},
    {"fitted.csv", "line,target,fit,loo_residual,leverage", .write = write_fitted},
    {"component_scores.csv", "line,target,pc1,pc2", .write = write_scores},
    {"fitted_curve.csv", "x,fit", .applies = has_curve, .write = write_curve},
    {"curve_rows.csv", "x,target", .applies = has_curve, .write = write_curve_rows},
    {0},
};

static const kpca_figure_output FIGURES[] = {
    {"contributions", "contributions.csv", "Which components carry the target",
     "Each point is one component's contribution. Signal stands above the noise floor on the left; "
     "the rest scatters at and below the floor. The vertical line is the chosen <i>d</i>."},
    {"errors", "errors.csv", "Error against the number of components",
     "The training error only falls as components are added. The leave-one-out error turns upward "
     "once they add more noise than signal; the centered one is least at <i>d</i> from "
     "{centered.components_low} to {centered.components_high}, within one standard error."},
    {"curve", "fitted_curve.csv", "The fitted curve",
     "The centered fit over the rows that it was fitted to."},
    {"fitted", "fitted.csv", "Predicted against observed",
     "Each row is predicted by the centered fit with its own target left out. For a number, good "
     "predictions lie along the dotted line; for two classes, on their own side of it."},
    {"scores", "component_scores.csv", "The first two components",
     "Each row's scores on the two leading centered components, marked by its target. A pattern "
     "shows that these two already carry signal; without one, later components still may."},
    {"spectrum", "spectrum.csv", "The spectra",
     "An eigenvalue is how much of the inputs' variation a component holds, as the kernel sees it. "
     "A fast decay means that few components describe the inputs. Centering changes little beyond "
     "the first few."},
    {"width_map", "width_map.csv", "Choosing the width and the components",
     "The centered leave-one-out error for each width tried and each <i>d</i>; brighter is better. "
     "A broad bright region means that the choice is not delicate. Blank cells could not be "
     "computed, or are past the search's end."},
    {0},
};

static size_t count_rows(const void *run)
{
    return analysis_of(run)->n;
}

static json_t *make_summary(const void *run, const kpca_notes *notes)
{
    return kpca_data_tree(run, notes);
}

const kpca_outputs kpca_analyze_outputs = {
    .command = "analyze",
    .tables = TABLES,
    .figures = FIGURES,
    .rows = count_rows,
    .summary = make_summary,
    .page = kpca_analyze_page,
};
