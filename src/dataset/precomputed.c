/* A table whose inputs are a kernel matrix: input k belongs to row k, and shares its fate. */
#include "dataset/plan.h"

#include "base/memory.h"
#include "dataset/typing.h"

#include <math.h>

/* The positions of the inputs, without a first one that names or numbers the rows. */
static kpca_status find_matrix(kpca_store *store, size_t *positions, kpca_error *err)
{
    size_t count = 0;
    for (size_t j = 0; j < store->width; j++) {
        if (store->columns[j].role == KPCA_ROLE_INPUT) {
            positions[count++] = j;
        }
    }
    if (count == store->rows + 1) {
        kpca_stored_column *first = &store->columns[positions[0]];
        const kpca_status status =
            store->row_names ? KPCA_OK : kpca_type_column(store, positions[0], err);
        if (status != KPCA_OK) {
            return status;
        }
        const bool unnamed = store->has_header && kpca_name_is_made_up(&store->names, positions[0]);
        if (unnamed || first->kind == KPCA_COLUMN_CATEGORY || kpca_counts_up(first)) {
            first->role = KPCA_ROLE_ROW_NUMBERS;
            memmove(positions, positions + 1, --count * sizeof *positions);
        }
    }
    if (count != store->rows) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: the kernel matrix is not square: %s and %s beside the target; check "
                         "--target, --ignore and --header",
                         store->file.text, kpca_counted(store->rows, "row").text,
                         kpca_counted(count, "column").text);
    }
    return KPCA_OK;
}

static kpca_status type_matrix(kpca_store *store, const size_t *positions, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t k = 0; status == KPCA_OK && k < store->rows; k++) {
        status = kpca_type_column(store, positions[k], err);
        if (status == KPCA_OK && store->columns[positions[k]].kind != KPCA_COLUMN_NUMBER) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s: column %s of the kernel matrix holds no numbers; leave it out "
                             "with --ignore",
                             store->file.text, kpca_store_name(store, positions[k]).text);
        }
    }
    return status;
}

/* Keeps a row if it has its target, its diagonal entry and its entries with the rows kept before,
 * so that one missing pair costs one row. */
static void keep_complete_block(kpca_plan *plan, const size_t *positions)
{
    const kpca_stored_column *columns = plan->store.columns;
    kpca_row_list *kept = &plan->train;
    kept->count = 0;
    for (size_t i = 0; i < plan->store.rows; i++) {
        const double *own = columns[positions[i]].cells;
        bool complete = !isnan(own[i]) && !isnan(columns[plan->target].cells[i]);
        for (size_t k = 0; complete && k < kept->count; k++) {
            const size_t other = kept->rows[k];
            complete = !isnan(own[other]) && !isnan(columns[positions[other]].cells[i]);
        }
        if (complete) {
            kept->rows[kept->count++] = i;
        }
    }
}

static void keep_training_columns(kpca_plan *plan, const size_t *positions)
{
    for (size_t i = 0; i < plan->store.rows; i++) {
        plan->store.columns[positions[i]].role = KPCA_ROLE_IGNORED;
    }
    for (size_t k = 0; k < plan->train.count; k++) {
        plan->store.columns[positions[plan->train.rows[k]]].role = KPCA_ROLE_INPUT;
    }
}

/* A row that is missing throughout has an empty column, which is still part of the square. */
static void restore_empty_columns(kpca_store *store)
{
    size_t inputs = 0;
    for (size_t j = 0; j < store->width; j++) {
        inputs += store->columns[j].role == KPCA_ROLE_INPUT;
    }
    for (size_t j = 0; j < store->width && inputs < store->rows + store->row_names; j++) {
        if (store->columns[j].role == KPCA_ROLE_EMPTY) {
            store->columns[j].role = KPCA_ROLE_INPUT;
            inputs++;
        }
    }
}

kpca_status kpca_screen_kernel(kpca_plan *plan, kpca_error *err)
{
    size_t *positions = kpca_alloc(plan->store.width, sizeof *positions);
    if (!positions) {
        return kpca_out_of_memory(err);
    }
    restore_empty_columns(&plan->store);
    kpca_status status = find_matrix(&plan->store, positions, err);
    if (status == KPCA_OK) {
        status = type_matrix(&plan->store, positions, err);
    }
    if (status == KPCA_OK) {
        status = kpca_start_with_all_rows(plan, err);
    }
    if (status == KPCA_OK) {
        keep_complete_block(plan, positions);
        status = kpca_drop_and_split(plan, false, err);
    }
    if (status == KPCA_OK) {
        keep_training_columns(plan, positions);
    }
    free(positions);
    return status;
}
