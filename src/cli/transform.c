#include "cli/apply.h"

static void add_header(kpca_text *text, const kpca_loaded_model *loaded)
{
    for (size_t j = 0; j < kpca_model_scores(loaded->model); j++) {
        kpca_text_printf(text, "%spc%zu", j > 0 ? "," : "", j + 1);
    }
}

static void add_row(kpca_text *text, const kpca_loaded_model *loaded, const kpca_view *row)
{
    const size_t scores = kpca_model_scores(loaded->model);
    for (size_t j = 0; j < scores; j++) {
        if (j > 0) {
            kpca_text_append(text, ",", 1);
        }
        if (row) {
            kpca_add_exact(text, *kpca_view_column(*row, j));
        } else {
            kpca_text_add(text, "NA");
        }
    }
}

kpca_status kpca_command_transform(kpca_invocation *call, kpca_error *err)
{
    const kpca_application application = {KPCA_SCORES, add_header, add_row, NULL, NULL};
    return kpca_apply_to_file(call, &application, err);
}
