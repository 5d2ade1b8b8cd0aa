/* Prints each row's pre-image as the training file had its rows: with names, dates and levels. */
#include "cli/apply.h"
#include "report/escape.h"

#include <math.h>
#include <time.h>

static void set_outputs(const kpca_application *self, kpca_query *query, kpca_results *results)
{
    (void)self;
    query->denoised = results->values.data;
}

static void add_header(const kpca_application *self, kpca_text *text)
{
    for (size_t i = 0; i < self->fields; i++) {
        kpca_text_append(text, ",", i > 0);
        kpca_add_csv_field(text, self->loaded->coding.inputs[i].name);
    }
}

/* To the nearest second, in UTC. */
static void add_date(kpca_text *text, double seconds, kpca_days days)
{
    const time_t time = (time_t)round(fmax(-1e12, fmin(seconds, 1e12)));
    struct tm parts;
    char date[KPCA_NUMBER_SIZE];
    (void)gmtime_r(&time, &parts);
    if (days == KPCA_DAYS_ABSENT) {
        (void)strftime(date, sizeof date, "%T", &parts);
    } else {
        (void)strftime(date, sizeof date, time % 86400 == 0 ? "%F" : "%F %T", &parts);
    }
    kpca_text_add(text, date);
}

static size_t largest_entry(kpca_view row)
{
    size_t largest = 0;
    for (size_t k = 1; k < row.cols; k++) {
        largest = kpca_view_at(row, 0, k) > kpca_view_at(row, 0, largest) ? k : largest;
    }
    return largest;
}

static void add_row(const kpca_application *self, kpca_text *text, const kpca_results *results,
                    size_t row)
{
    const kpca_view values = kpca_view_rows(kpca_view_of(&results->values), row, 1);
    for (size_t i = 0, first = 0; i < self->fields; i++) {
        const kpca_coded_column *input = &self->loaded->coding.inputs[i];
        const kpca_view entries = kpca_view_cols(values, first, kpca_coded_width(input));
        first += entries.cols;
        kpca_text_append(text, ",", i > 0);
        if (input->kind == KPCA_INPUT_CATEGORY) {
            kpca_add_csv_field(text, input->levels[largest_entry(entries)]);
        } else if (input->kind == KPCA_INPUT_DATE) {
            add_date(text, entries.data[0], input->days);
        } else { /* Of all units, only % is needed to read the number back. */
            kpca_add_exact(text, entries.data[0]);
            kpca_text_add(text, input->unit && input->unit[0] == '%' ? "%" : "");
        }
    }
}

kpca_status kpca_command_denoise(kpca_invocation *call, kpca_error *err)
{
    kpca_loaded_model loaded;
    kpca_status status = kpca_load_model(&loaded, call, err);
    if (status == KPCA_OK) {
        const kpca_application application = {.loaded = &loaded,
                                              .values = kpca_model_inputs(loaded.model),
                                              .fields = loaded.coding.input_count,
                                              .set_outputs = set_outputs,
                                              .add_header = add_header,
                                              .add_row = add_row};
        status = kpca_apply_to_file(call, &application, err);
    }
    kpca_unload_model(&loaded);
    return status;
}
