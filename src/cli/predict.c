#include "cli/apply.h"
#include "cli/layout.h"
#include "csv/wording.h"
#include "report/escape.h"

#include <math.h>

/* Over the rows that have both a prediction and a target. */
typedef struct {
    bool classes;
    size_t rows, wrong_labels;
    double residual_norm;
} error_tally;

static void add_header(kpca_text *text, const kpca_loaded_model *loaded)
{
    kpca_text_add(text,
                  kpca_coding_classifies(&loaded->coding) ? "prediction,score" : "prediction");
}

static void add_row(kpca_text *text, const kpca_loaded_model *loaded, const kpca_view *row)
{
    if (!row) {
        kpca_text_add(text, kpca_coding_classifies(&loaded->coding) ? "NA,NA" : "NA");
        return;
    }
    if (kpca_coding_classifies(&loaded->coding)) {
        kpca_add_csv_field(text, loaded->coding.targets[0].levels[row->data[0] > 0]);
        kpca_text_add(text, ",");
    }
    kpca_add_exact(text, row->data[0]);
}

static void tally_errors(void *state, const kpca_loaded_model *loaded, const kpca_row_batch *batch,
                         const kpca_matrix *results)
{
    error_tally *tally = state;
    tally->classes = kpca_coding_classifies(&loaded->coding);
    for (size_t i = 0; batch->y.cols > 0 && i < results->rows; i++) {
        const double residual = batch->y.data[i] - results->data[i];
        if (!isnan(residual)) {
            tally->rows++;
            tally->wrong_labels += batch->y.data[i] != (results->data[i] > 0);
            tally->residual_norm = hypot(tally->residual_norm, residual);
        }
    }
}

static void note_error(const error_tally *tally, kpca_notes *notes)
{
    const double rows = (double)tally->rows;
    const kpca_phrase counted = kpca_counted(tally->rows, "row");
    if (tally->classes) {
        kpca_notes_add(notes, KPCA_NOTE, "prediction_error",
                       "error rate %s: the label is wrong in %zu of the %s with a target",
                       kpca_percentage_of((double)tally->wrong_labels / rows).text,
                       tally->wrong_labels, counted.text);
    } else {
        kpca_notes_add(notes, KPCA_NOTE, "prediction_error", "RMSE %.6g on the %s with a target",
                       tally->residual_norm / sqrt(rows), counted.text);
    }
}

kpca_status kpca_command_predict(kpca_invocation *call, kpca_error *err)
{
    error_tally tally = {0};
    const kpca_application application = {KPCA_PREDICTIONS, add_header, add_row, tally_errors,
                                          &tally};
    const kpca_status status = kpca_apply_to_file(call, &application, err);
    if (tally.rows > 0) {
        note_error(&tally, &call->notes);
    }
    return status;
}
