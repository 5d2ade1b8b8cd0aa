/* Which rows are dropped, which train and which test. */
#include "dataset/plan.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

kpca_status kpca_start_with_all_rows(kpca_plan *plan, kpca_error *err)
{
    kpca_row_list *train = &plan->train;
    if (!train->rows) {
        train->rows = kpca_alloc(plan->store.rows, sizeof *train->rows);
    }
    if (!train->rows) {
        return kpca_out_of_memory(err);
    }
    for (train->count = 0; train->count < plan->store.rows; train->count++) {
        train->rows[train->count] = train->count;
    }
    return KPCA_OK;
}

/* Returns how many values the column lacks in the whole file. */
static size_t drop_missing(kpca_row_list *list, const kpca_stored_column *column)
{
    size_t missing = 0, kept = 0;
    for (size_t i = 0; i < column->length; i++) {
        missing += isnan(column->cells[i]) != 0;
    }
    if (missing > 0) {
        for (size_t k = 0; k < list->count; k++) {
            list->rows[kept] = list->rows[k];
            kept += isnan(column->cells[list->rows[k]]) ? 0 : 1;
        }
        list->count = kept;
    }
    return missing;
}

static kpca_status hold_out(kpca_plan *plan, kpca_error *err)
{
    const kpca_dataset_options *options = plan->options;
    kpca_row_list *train = &plan->train, *test = &plan->test;
    const size_t n = train->count;
    test->count =
        options->holdout > 0 ? kpca_max(1, (size_t)round(options->holdout * (double)n)) : 0;
    if (test->count + 2 > n) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "--holdout leaves fewer than 2 of the %zu rows of %s to train on; hold "
                         "out less",
                         n, plan->store.file.text);
    }
    free(test->rows);
    test->rows = kpca_alloc(test->count, sizeof *test->rows);
    if (!test->rows) {
        return kpca_out_of_memory(err);
    }
    for (size_t k = 0; k < test->count; k++) {
        test->rows[k] = n - test->count + k;
    }
    if (!options->ordered) {
        kpca_random random = kpca_random_start(options->seed, KPCA_STREAM_HOLDOUT, 0);
        kpca_random_subset(&random, n, test->count, test->rows);
    }
    for (size_t k = 0, held = 0; k < n; k++) {
        if (held < test->count && test->rows[held] == k) {
            test->rows[held++] = train->rows[k];
        } else {
            train->rows[k - held] = train->rows[k];
        }
    }
    train->count -= test->count;
    return KPCA_OK;
}

kpca_status kpca_drop_and_split(kpca_plan *plan, bool inputs, kpca_error *err)
{
    const kpca_store *store = &plan->store;
    plan->blamed = (kpca_listing){0};
    for (size_t j = 0; j < store->width; j++) {
        const kpca_role role = store->columns[j].role;
        if (role == KPCA_ROLE_TARGET || role == KPCA_ROLE_SIGNAL ||
            (role == KPCA_ROLE_INPUT && inputs)) {
            const size_t missing = drop_missing(&plan->train, &store->columns[j]);
            if (missing > 0) {
                kpca_listing_add(&plan->blamed, "%s (%zu)", kpca_store_name(store, j).text,
                                 missing);
            }
        }
    }
    if (plan->train.count < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: fewer than 2 of the %zu rows are complete; values are missing in %s; "
                         "fill them in, or leave columns out with --ignore",
                         store->file.text, store->rows,
                         plan->blamed.count ? plan->blamed.text : "the kernel matrix");
    }
    return hold_out(plan, err);
}

void kpca_note_dropped(const kpca_plan *plan)
{
    const size_t rows = plan->store.rows, dropped = rows - plan->train.count - plan->test.count;
    if (dropped > 0) {
        kpca_notes_add(plan->notes, 2 * dropped > rows ? KPCA_WARNING : KPCA_NOTE, "dropped_rows",
                       "dropped %zu of %zu rows for missing values in %s%s", dropped, rows,
                       plan->blamed.count ? plan->blamed.text : "the kernel matrix",
                       2 * dropped > rows ? "; --ignore leaves a column out instead" : "");
    }
}
