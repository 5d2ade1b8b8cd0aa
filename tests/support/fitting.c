#include "support/fitting.h"

#include "support/run.h"

#include <math.h>
#include <string.h>

kpca_data data_of(const owned_sample *sample)
{
    return (kpca_data){.size = sizeof(kpca_data),
                       .x = sample->x.data,
                       .rows = sample->x.rows,
                       .cols = sample->x.cols,
                       .y = sample->y.data,
                       .targets = sample->y.cols,
                       .column_major = 1};
}

kpca_query query_of(const kpca_matrix *x)
{
    return (kpca_query){.size = sizeof(kpca_query),
                        .x = x->data,
                        .rows = x->rows,
                        .cols = x->cols,
                        .column_major = 1};
}

kpca_options options_with_sigma(double sigma)
{
    kpca_options options = default_options();
    options.sigma = sigma;
    return options;
}

static void require_ok(kpca_status status, const kpca_error *err)
{
    if (status != KPCA_OK) {
        fail_msg("status %d: %s", (int)status, err->message);
    }
}

kpca_model *fit_data(kpca_data data, kpca_options options)
{
    kpca_model *model = NULL;
    kpca_error err;
    require_ok(kpca_train(&data, NULL, &options, &model, NULL, &err), &err);
    return model;
}

kpca_report *analyze_sample(const owned_sample *train, const owned_sample *test,
                            kpca_options options)
{
    const kpca_data training = data_of(train);
    const kpca_data testing = data_of(test ? test : train);
    kpca_report *report = NULL;
    kpca_error err;
    require_ok(kpca_analyze(&training, test ? &testing : NULL, &options, NULL, &report, &err),
               &err);
    return report;
}

kpca_matrix predict_rows(const kpca_model *model, const kpca_matrix *x)
{
    kpca_matrix predictions;
    assert_ok(kpca_matrix_new(&predictions, x->rows, kpca_model_outputs(model), NULL));
    kpca_query query = query_of(x);
    query.predictions = predictions.data;
    kpca_error err;
    require_ok(kpca_apply(model, &query, &err), &err);
    return predictions;
}

double rms_difference(const double *a, const double *b, size_t n)
{
    double squares = 0;
    for (size_t i = 0; i < n; i++) {
        squares += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sqrt(squares / (double)n);
}

bool report_has_code(const kpca_report *report, const char *code)
{
    const char *json = kpca_report_json(report);
    return json_has_code(json, "warnings", code) || json_has_code(json, "notes", code);
}

const double *report_column(const kpca_report *report, const char *table, const char *column,
                            size_t *rows)
{
    const kpca_table *found = kpca_report_table(report, table);
    const char *name = found ? found->header : "";
    for (size_t c = 0; found && c < found->cols; c++) {
        const size_t length = strcspn(name, ",");
        if (length == strlen(column) && strncmp(name, column, length) == 0) {
            if (rows) {
                *rows = found->rows;
            }
            return found->values + c * found->rows;
        }
        name += length + 1;
    }
    fail_msg("the report has no table %s with a column %s", table, column);
    return NULL;
}
