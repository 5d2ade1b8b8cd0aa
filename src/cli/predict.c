#include "base/memory.h"
#include "cli/apply.h"
#include "cli/layout.h"
#include "csv/wording.h"
#include "report/escape.h"

#include <math.h>

/* Over the rows that have both a prediction and this target. */
typedef struct {
    size_t rows, wrong_labels, covered;
    double residual_norm;
} error_tally;

/* The results hold the model's outputs, and then the lower and upper ends or the probabilities. */
typedef struct {
    size_t outputs, classes;
    double level; /* Of the intervals; 0 for none. */
    bool probabilities;
    error_tally *tallies; /* For each target. */
} request;

static void set_outputs(const kpca_application *self, kpca_query *query, kpca_results *results)
{
    const request *r = self->state;
    double *further = kpca_column(&results->values, r->outputs);
    query->predictions = results->values.data;
    query->labels = r->classes > 0 ? results->labels : NULL;
    query->probabilities = r->probabilities ? further : NULL;
    query->level = r->level;
    query->lower = r->level > 0 ? further : NULL;
    query->upper = r->level > 0 ? kpca_column(&results->values, 2 * r->outputs) : NULL;
}

/* Adds `word`, or word_name if there is a name. */
static void add_title(kpca_text *text, const char *separator, const char *word, const char *name)
{
    kpca_text title = {0};
    kpca_text_printf(&title, "%s%s%s", word, name ? "_" : "", name ? name : "");
    kpca_text_add(text, separator);
    kpca_add_csv_field(text, title.failed ? "" : title.data);
    text->failed = text->failed || title.failed;
    kpca_text_free(&title);
}

static void add_header(const kpca_application *self, kpca_text *text)
{
    const request *r = self->state;
    const kpca_coded_column *targets = self->loaded->coding.targets;
    const size_t count = self->loaded->coding.target_count;
    for (size_t t = 0; t < count; t++) {
        add_title(text, t > 0 ? "," : "", "prediction", count > 1 ? targets[t].name : NULL);
    }
    kpca_text_add(text, r->classes == 2 ? ",score" : "");
    for (size_t t = 0; r->level > 0 && t < count; t++) {
        add_title(text, ",", "lower", count > 1 ? targets[t].name : NULL);
        add_title(text, ",", "upper", count > 1 ? targets[t].name : NULL);
    }
    for (size_t k = 0; r->probabilities && k < r->classes; k++) {
        add_title(text, ",", "probability", targets[0].levels[k]);
    }
}

static void add_value(kpca_text *text, const kpca_results *results, size_t row, size_t column)
{
    kpca_text_append(text, ",", 1);
    kpca_add_exact(text, kpca_column(&results->values, column)[row]);
}

static void add_row(const kpca_application *self, kpca_text *text, const kpca_results *results,
                    size_t row)
{
    const request *r = self->state;
    if (r->classes > 0) {
        kpca_add_csv_field(text, self->loaded->coding.targets[0].levels[results->labels[row]]);
    } else {
        kpca_add_exact(text, results->values.data[row]);
    }
    if (r->classes == 2) {
        add_value(text, results, row, 0);
    }
    for (size_t t = 1; r->classes == 0 && t < r->outputs; t++) {
        add_value(text, results, row, t);
    }
    for (size_t t = 0; r->level > 0 && t < r->outputs; t++) {
        add_value(text, results, row, r->outputs + t);
        add_value(text, results, row, 2 * r->outputs + t);
    }
    for (size_t k = 0; r->probabilities && k < r->classes; k++) {
        add_value(text, results, row, r->outputs + k);
    }
}

static void tally_errors(const kpca_application *self, kpca_view targets,
                         const kpca_results *results)
{
    const request *r = self->state;
    const kpca_matrix *values = &results->values;
    for (size_t t = 0; t < targets.cols; t++) {
        error_tally *tally = &r->tallies[t];
        for (size_t i = 0; i < values->rows; i++) {
            const double y = kpca_view_column(targets, t)[i];
            if (isnan(y) || isnan(values->data[i])) {
                continue;
            }
            tally->rows++;
            tally->wrong_labels += y != (double)results->labels[i];
            tally->residual_norm = hypot(tally->residual_norm, y - kpca_column(values, t)[i]);
            tally->covered += r->level > 0 && kpca_column(values, r->outputs + t)[i] <= y &&
                              y <= kpca_column(values, 2 * r->outputs + t)[i];
        }
    }
}

static double rmse(const error_tally *tally)
{
    return tally->residual_norm / sqrt((double)tally->rows);
}

static void note_errors(const request *r, const kpca_coding *coding, kpca_notes *notes)
{
    const error_tally *first = r->tallies;
    kpca_listing errors = {0};
    size_t values = 0, covered = 0;
    for (size_t t = 0; t < coding->target_count; t++) {
        values += r->tallies[t].rows;
        covered += r->tallies[t].covered;
        if (r->tallies[t].rows > 0) {
            kpca_listing_add(&errors, "%.6g for %s", rmse(&r->tallies[t]),
                             kpca_quoted(coding->targets[t].name).text);
        }
    }
    if (values == 0) {
        return;
    }
    const kpca_phrase rows = kpca_counted(first->rows, "row");
    if (r->classes > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "prediction_error",
                       "error rate %s: the label is wrong in %zu of the %s with a target",
                       kpca_percentage_of((double)first->wrong_labels / (double)values).text,
                       first->wrong_labels, rows.text);
    } else if (coding->target_count == 1) {
        kpca_notes_add(notes, KPCA_NOTE, "prediction_error", "RMSE %.6g on the %s with a target",
                       rmse(first), rows.text);
    } else {
        kpca_notes_add(notes, KPCA_NOTE, "prediction_error",
                       "RMSE on the rows that have each target: %s", errors.text);
    }
    if (r->level > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "interval_coverage",
                       "the intervals hold %zu of the %zu known values (%s)", covered, values,
                       kpca_percentage_of((double)covered / (double)values).text);
    }
}

static kpca_status predict(kpca_invocation *call, const kpca_loaded_model *loaded, kpca_error *err)
{
    const size_t targets = loaded->coding.target_count, classes = kpca_model_classes(loaded->model);
    request r = {.outputs = kpca_model_outputs(loaded->model),
                 .classes = classes,
                 .level = kpca_number_or(&call->arguments, KPCA_OPT_INTERVAL, 0),
                 .probabilities = kpca_given(&call->arguments, KPCA_OPT_PROBABILITIES),
                 .tallies = kpca_alloc(targets, sizeof *r.tallies)};
    if (!r.tallies) {
        return kpca_out_of_memory(err);
    }
    const size_t further = (r.probabilities ? classes : 0) + (r.level > 0 ? 2 * targets : 0);
    const kpca_application application = {.loaded = loaded,
                                          .values = r.outputs + further,
                                          .fields = targets + (classes == 2) + further,
                                          .warns_outside = true,
                                          .state = &r,
                                          .set_outputs = set_outputs,
                                          .add_header = add_header,
                                          .add_row = add_row,
                                          .observe = tally_errors};
    const kpca_status status = kpca_apply_to_file(call, &application, err);
    note_errors(&r, &loaded->coding, &call->notes);
    free(r.tallies);
    return status;
}

kpca_status kpca_command_predict(kpca_invocation *call, kpca_error *err)
{
    kpca_loaded_model loaded;
    kpca_status status = kpca_load_model(&loaded, call, err);
    if (status == KPCA_OK) {
        status = predict(call, &loaded, err);
    }
    kpca_unload_model(&loaded);
    return status;
}
