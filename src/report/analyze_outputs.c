/* The tables and figures of `analyze`. `run` is a kpca_data_run. */
#include "report/captions.h"
#include "report/escape.h"
#include "report/figure_data.h"
#include "report/outputs.h"
#include "report/page.h"
#include "report/summary.h"

#include <math.h>
#include <string.h>

static const kpca_dataset *dataset_of(const void *run)
{
    return ((const kpca_data_run *)run)->dataset;
}

/* NAME.csv holds the report's table NAME. */
static const kpca_table *from_report(const void *run, const char *file)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(file, "."), file);
    return kpca_report_table(((const kpca_data_run *)run)->report, name);
}

#define WIDTHS_COLUMNS "sigma,rows,rank,components,loo_error,rho,ridge_loo_error"

/* Without a scan, widths.csv has no rows. */
static const kpca_table *find_widths(const void *run, const char *file)
{
    static const kpca_table empty = {.header = WIDTHS_COLUMNS};
    const kpca_table *table = from_report(run, file);
    return table ? table : &empty;
}

static bool has_color(const void *run)
{
    return dataset_of(run)->train.color != NULL;
}

/* With several targets, the table goes through the rows once for each. */
static void add_color(kpca_text *cell, const void *run, const kpca_table *table, size_t row)
{
    (void)table;
    const kpca_rows *train = &dataset_of(run)->train;
    const double color = train->color[row % train->x.rows];
    char number[KPCA_NUMBER_SIZE];
    kpca_text_append(cell, number, isfinite(color) ? kpca_format_number(color, number) : 0);
}

/* The table's first column numbers the inputs from 1. */
static void add_input_name(kpca_text *cell, const void *run, const kpca_table *table, size_t row)
{
    kpca_add_csv_field(cell, dataset_of(run)->coding.inputs[(size_t)table->values[row] - 1].name);
}

static const kpca_added_column COLOR = {"color", has_color, add_color};
static const kpca_added_column INPUT_NAME = {"name", .cell = add_input_name};

static bool has_classes(const void *run)
{
    return kpca_coding_classifies(&dataset_of(run)->coding);
}

static bool has_no_target(const void *run)
{
    return dataset_of(run)->coding.target_count == 0;
}

static const kpca_table_output TABLES[] = {
    {"spectrum.csv", "component,V", .find = from_report},
    {"contributions.csv", "component,V_observed", .find = from_report},
    {"gaussian_contributions.csv", "component,centered_observed", .find = from_report,
     .rare = true},
    {"errors.csv", "components,V_train,V_loo,V_test", .find = from_report},
    {"widths.csv", WIDTHS_COLUMNS, .find = find_widths},
    {"width_map.csv", "sigma,rows,components,loo_error", .find = from_report, .rare = true},
    {"fitted.csv", "line,target,fit,loo_residual,leverage", .find = from_report},
    {"left_out.csv", "line,target,prediction,lower,upper", .find = from_report},
    {"component_scores.csv", "line,", .find = from_report, .added = &COLOR},
    {"fitted_curve.csv", "x,fit", .find = from_report, .rare = true},
    {"curve_rows.csv", "x,target", .find = from_report, .rare = true},
    {"importance.csv", "input,band,importance", .find = from_report, .added = &INPUT_NAME},
    {"effects.csv", "input,x,effect", .find = from_report, .added = &INPUT_NAME},
    {"confusion.csv", "class,predicted,rows,test_rows", has_classes,
     .restate = kpca_write_confusion},
    {"explained_variance.csv", "component,V", has_no_target,
     .restate = kpca_write_explained_variance},
    {"figure_marks.csv", "name,value", .restate = kpca_write_marks},
    {"figure_labels.csv", "kind,number,label", .restate = kpca_write_labels, .not_drawn = true},
    {0},
};

static const kpca_figure_output FIGURES[] = {
    {"curve", "fitted_curve.csv", "The fitted curve", .caption_for = kpca_curve_caption},
    {"fitted", "fitted.csv", "Predicted against observed", .caption_for = kpca_fitted_caption},
    {"residuals", "left_out.csv", "What the model misses",
     "Each row's error when it was left out, against its prediction. A good fit gives an even, "
     "level band. A funnel means that larger values are noisier, and <code>--log-target</code> may "
     "help; a bend means that the fit misses a trend. The grey bars are the 90% intervals.",
     .unless = "confusion.csv"},
    {"importance", "importance.csv", "Which inputs matter", .caption_for = kpca_importance_caption},
    {"effects", "effects.csv", "How the leading inputs act", .unless = "fitted_curve.csv",
     .caption_for = kpca_effects_caption},
    {"contributions", "contributions.csv", "Which components carry the target",
     .caption_for = kpca_contributions_caption},
    {"errors", "errors.csv", "Error against the number of components",
     .caption =
         "The training error only falls as components are added. The leave-one-out error turns "
         "upward once they add more noise than signal. The circle marks the chosen <i>d</i>."},
    {"scores", "component_scores.csv", "The first two components",
     .caption_for = kpca_scores_caption},
    {"variance", "explained_variance.csv", "How much the components hold",
     .caption = "The share of the variation between rows, as the kernel sees it, that the leading "
                "components hold together. A curve that rises steeply means that a few components "
                "describe the data."},
    {"spectrum", "spectrum.csv", "The spectra",
     .caption = "An eigenvalue is how much of the inputs' variation a component holds, as the "
                "kernel sees it. A fast decay means that few components describe the inputs. "
                "Centering changes little beyond the first few."},
    {"width_map", "width_map.csv", "Choosing the width and the components",
     .caption = "The centered leave-one-out error for each width tried and each <i>d</i>; brighter "
                "is better. A broad bright region means that the choice is not delicate. Blank "
                "cells could not be computed, or are past the search's end."},
    {0},
};

static size_t count_rows(const void *run)
{
    return dataset_of(run)->train.x.rows;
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
