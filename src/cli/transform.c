#include "cli/apply.h"

static void set_outputs(const kpca_application *self, kpca_query *query, kpca_results *results)
{
    (void)self;
    query->scores = results->values.data;
}

static void add_header(const kpca_application *self, kpca_text *text)
{
    for (size_t j = 0; j < self->fields; j++) {
        kpca_text_printf(text, "%spc%zu", j > 0 ? "," : "", j + 1);
    }
}

static void add_row(const kpca_application *self, kpca_text *text, const kpca_results *results,
                    size_t row)
{
    for (size_t j = 0; j < self->fields; j++) {
        kpca_text_append(text, ",", j > 0);
        kpca_add_exact(text, kpca_column(&results->values, j)[row]);
    }
}

kpca_status kpca_command_transform(kpca_invocation *call, kpca_error *err)
{
    kpca_loaded_model loaded;
    kpca_status status = kpca_load_model(&loaded, call, err);
    if (status == KPCA_OK) {
        const size_t scores = kpca_model_scores(loaded.model);
        const kpca_application application = {.loaded = &loaded,
                                              .values = scores,
                                              .fields = scores,
                                              .set_outputs = set_outputs,
                                              .add_header = add_header,
                                              .add_row = add_row};
        status = kpca_apply_to_file(call, &application, err);
    }
    kpca_unload_model(&loaded);
    return status;
}
