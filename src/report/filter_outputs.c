/* The summary, tables and figures of `filter`. `run` is a kpca_stream_run. */
#include "online/options.h"
#include "report/csv.h"
#include "report/figure_data.h"
#include "report/stream_run.h"
#include "report/summary.h"

static void add_errors(kpca_json parent, const char *key, kpca_filter_errors errors)
{
    const kpca_json object = kpca_json_object(parent, key);
    kpca_json_count(object, "rows", errors.rows);
    kpca_json_number(object, "filter", errors.filter);
    kpca_json_number(object, "linear", errors.linear);
    kpca_json_number(object, "previous", errors.previous);
}

static void add_data(kpca_json data, const kpca_stream_run *run, const kpca_filter_summary *facts)
{
    kpca_json_bytes(data, "file", run->path);
    kpca_json_string(kpca_json_object(kpca_json_array(data, "targets"), NULL), "name", run->target);
    kpca_json_flag(data, "series", facts->inputs == 0);
    kpca_json_count(data, "input_columns", run->input_columns);
    kpca_json_count(data, "earlier_rows", run->earlier_rows);
    kpca_json_count(data, "bad_lines", run->bad_lines);
    kpca_json_count(data, "missing_targets", facts->missing_targets);
    kpca_json_count(data, "missing_inputs", facts->missing_inputs);
}

static json_t *make_summary(const void *of, const kpca_notes *notes)
{
    const kpca_stream_run *run = of;
    kpca_filter_summary facts;
    kpca_filter_options options;
    kpca_filter_summarize(run->filter, &facts, sizeof facts);
    kpca_filter_get_options(run->filter, &options, sizeof options);

    bool failed = false;
    const kpca_json root = kpca_summary_start(&failed, "filter");
    kpca_json_string(root, "algorithm", kpca_filter_algorithm_name(options.algorithm));
    kpca_json_string(root, "target", run->target);
    kpca_json_count(root, "n", facts.rows);
    kpca_json_count(root, "p", facts.inputs);
    add_errors(root, "errors", facts.errors);
    add_errors(root, "recent_errors", facts.recent);
    kpca_json_number(root, "coverage", facts.coverage);
    kpca_json_count(root, "intervals", facts.intervals);
    kpca_json_count(root, "lags", facts.lags);
    kpca_json_count(root, "atoms", facts.atoms);
    kpca_json_count(root, "components", facts.components);
    kpca_json_count(root, "spikes", facts.spikes);
    kpca_json_count(root, "switches", facts.switches);
    kpca_json_bytes(root, "state", run->state_path);
    add_data(kpca_json_object(root, "data"), run, &facts);
    (void)kpca_json_add(root, "settings", kpca_filter_options_to_json(&options));
    return kpca_summary_finish(root, notes);
}

static void write_last_rows(FILE *out, const void *of)
{
    const kpca_stream_run *run = of;
    const uint64_t first = run->printed > KPCA_ROWS_TO_DRAW ? run->printed - KPCA_ROWS_TO_DRAW : 0;
    for (uint64_t i = first; i < run->printed; i++) {
        const kpca_drawn_row *row = &run->last_rows[i % KPCA_ROWS_TO_DRAW];
        KPCA_CSV_ROW(out, (double)row->row, row->target, row->result.prediction, row->result.lower,
                     row->result.upper, row->result.spike);
    }
}

static void write_learning_curve(FILE *out, const void *of)
{
    const kpca_stream_run *run = of;
    kpca_filter_curve_point points[KPCA_FILTER_CURVE_POINTS];
    const size_t count = kpca_filter_curve(run->filter, points);
    for (size_t i = 0; i < count; i++) {
        const kpca_filter_errors *errors = &points[i].errors;
        KPCA_CSV_ROW(out, (double)points[i].end, errors->filter, errors->linear, errors->previous);
    }
}

static bool write_marks(FILE *out, json_t *summary)
{
    kpca_csv_mark(out, NULL, "targets", 1);
    kpca_csv_mark(out, NULL, "classes", 0);
    kpca_csv_mark(out, NULL, "rows", kpca_json_number_at(summary, "n"));
    kpca_csv_mark(out, NULL, "interval", kpca_json_number_at(summary, "settings.interval"));
    kpca_csv_mark(out, NULL, "horizon", kpca_json_number_at(summary, "settings.horizon"));
    return true;
}

static const kpca_table_output TABLES[] = {
    {"last_rows.csv", "row,target,prediction,lower,upper,spike", .write = write_last_rows},
    {"learning_curve.csv", "row,filter,linear,previous", .write = write_learning_curve},
    {"figure_marks.csv", "name,value", .restate = write_marks},
    {"figure_labels.csv", "kind,number,label", .restate = kpca_write_labels},
    {0},
};

static const kpca_figure_output FIGURES[] = {
    {"series", .table = "last_rows.csv", .title = "Predictions",
     .caption = "Each prediction was made before its row's target was seen. The lower panel "
                "enlarges the last rows, with their interval."},
    {"learning_curve", .table = "learning_curve.csv", .title = "Learning curve",
     .caption = "The RMSE over successive stretches of the stream. A rise shows where the stream "
                "changed, or was harder to predict."},
    {0},
};

static size_t count_rows(const void *of)
{
    const kpca_stream_run *run = of;
    return run->printed < KPCA_ROWS_TO_DRAW ? (size_t)run->printed : KPCA_ROWS_TO_DRAW;
}

const kpca_outputs kpca_filter_outputs = {
    .command = "filter",
    .tables = TABLES,
    .figures = FIGURES,
    .rows = count_rows,
    .summary = make_summary,
    .page = kpca_filter_page,
};
