#include "dataset/dataset.h"

#include "base/memory.h"
#include "dataset/plan.h"
#include "dataset/typing.h"

static kpca_status type_outputs(kpca_plan *plan, kpca_error *err)
{
    kpca_store *store = &plan->store;
    kpca_status status = kpca_type_column(store, plan->target, err);
    if (status != KPCA_OK || plan->signal == KPCA_NOT_FOUND) {
        return status;
    }
    status = kpca_type_column(store, plan->signal, err);
    if (status == KPCA_OK && store->columns[plan->signal].kind == KPCA_COLUMN_CATEGORY) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "--signal needs numbers, but column %s of %s holds words",
                         kpca_store_name(store, plan->signal).text, store->file.text);
    }
    return status;
}

static kpca_status make_plan(kpca_plan *plan, kpca_error *err)
{
    const kpca_store *store = &plan->store;
    if (store->rows < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT, "%s has %s; at least 2 are needed", store->file.text,
                         store->rows == 0 ? "no data rows" : "only 1 data row");
    }
    kpca_status status = kpca_assign_roles(plan, err);
    if (status == KPCA_OK) {
        status = type_outputs(plan, err);
    }
    if (status == KPCA_OK) {
        status = plan->options->precomputed ? kpca_screen_kernel(plan, err)
                                            : kpca_screen_table(plan, err);
    }
    if (status == KPCA_OK) {
        kpca_note_dropped(plan);
        kpca_note_left_out(plan);
    }
    return status;
}

kpca_status kpca_dataset_read(kpca_dataset *dataset, const kpca_dataset_options *options,
                              const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err)
{
    *dataset = (kpca_dataset){0};
    kpca_plan plan = {.options = options, .notes = notes};
    kpca_status status =
        kpca_store_load(&plan.store, options->path, &options->dialect, runtime, notes, err);
    if (status == KPCA_OK) {
        status = make_plan(&plan, err);
    }
    if (status == KPCA_OK) {
        dataset->file_rows = plan.store.rows;
        status = kpca_encode(&plan, dataset, err);
    }
    kpca_store_free(&plan.store);
    free(plan.train.rows);
    free(plan.test.rows);
    if (status == KPCA_OK && options->test_path) {
        status = kpca_read_test_file(&dataset->test, options, &dataset->coding, notes, err);
    }
    if (status != KPCA_OK) {
        kpca_dataset_free(dataset);
    }
    return status;
}

static void free_rows(kpca_rows *rows)
{
    kpca_matrix_free(&rows->x);
    kpca_matrix_free(&rows->y);
    free(rows->signal);
    free(rows->lines);
}

void kpca_dataset_free(kpca_dataset *dataset)
{
    kpca_coding_free(&dataset->coding);
    free_rows(&dataset->train);
    free_rows(&dataset->test);
    *dataset = (kpca_dataset){0};
}
