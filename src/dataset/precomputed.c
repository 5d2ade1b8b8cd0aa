/* A table whose inputs are a kernel matrix. Input k belongs to row k, and is left out with it. */
#include "dataset/selection.h"

#include <math.h>

/* The inputs' positions, without a first one that names or numbers the rows. A row that is missing
 * throughout has an empty column, which is still part of the square. */
static kpca_status find_matrix(kpca_selection *s, kpca_list *matrix, kpca_error *err)
{
    const kpca_layout *layout = s->table->layout;
    const size_t rows = s->table->rows;
    size_t inputs = kpca_list_role(s, KPCA_ROLE_INPUT).count;
    for (size_t j = 0; j < s->table->width; j++) {
        if (s->columns[j].role == KPCA_ROLE_EMPTY && inputs < rows + layout->row_names) {
            s->columns[j].role = KPCA_ROLE_INPUT;
            inputs++;
        }
        matrix->items[matrix->count] = j;
        matrix->count += s->columns[j].role == KPCA_ROLE_INPUT;
    }
    const size_t first = matrix->items[0];
    const bool unnamed = kpca_is_unnamed(layout, first);
    const bool one_more = matrix->count == rows + 1;
    kpca_coded_column *coded = &s->columns[first].coded;
    const kpca_status status =
        one_more && !unnamed ? kpca_type_column(s, first, coded, err) : KPCA_OK;
    if (status == KPCA_OK && one_more &&
        (unnamed || coded->kind == KPCA_INPUT_CATEGORY || kpca_counts_up(s, first))) {
        s->columns[first].role = KPCA_ROLE_ROW_NUMBERS;
        memmove(matrix->items, matrix->items + 1, --matrix->count * sizeof *matrix->items);
    }
    if (status == KPCA_OK && matrix->count != rows) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: the kernel matrix is not square: %s and %s beside the target; check "
                         "--target, --ignore and --header",
                         s->table->reader->name, kpca_counted(rows, "row").text,
                         kpca_counted(matrix->count, "column").text);
    }
    return status;
}

static kpca_status type_matrix(kpca_selection *s, const kpca_list *matrix, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t k = 0; status == KPCA_OK && k < matrix->count; k++) {
        kpca_selected_column *column = &s->columns[matrix->items[k]];
        status = kpca_type_column(s, matrix->items[k], &column->coded, err);
        column->role = KPCA_ROLE_IGNORED; /* Until its row is known to train. */
        if (status == KPCA_OK && column->coded.kind != KPCA_INPUT_NUMBER) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s: column %s of the kernel matrix holds no numbers; leave it out "
                             "with --ignore",
                             s->table->reader->name, kpca_quoted(column->coded.name).text);
        }
    }
    return status;
}

/* Keeps a row if it has its targets, its diagonal entry and its entries with the rows kept before,
 * so that one missing pair costs one row. */
static void keep_complete_block(kpca_selection *s, const size_t *positions)
{
    const kpca_sheet_column *columns = s->table->columns;
    kpca_list *rows = &s->train;
    for (size_t t = 0; t < s->targets.count; t++) {
        (void)kpca_drop_missing(rows, s->table, s->targets.items[t]);
    }
    size_t kept = 0;
    for (size_t r = 0; r < rows->count; r++) {
        const size_t i = rows->items[kept] = rows->items[r];
        bool complete = true;
        for (size_t k = 0; complete && k <= kept; k++) {
            const size_t other = rows->items[k];
            complete = !isnan(kpca_value_at(&columns[positions[i]], other)) &&
                       !isnan(kpca_value_at(&columns[positions[other]], i));
        }
        kept += complete;
    }
    rows->count = kept;
}

kpca_status kpca_screen_kernel(kpca_selection *s, kpca_error *err)
{
    kpca_list matrix = {.items = kpca_arena_indices(&s->table->arena, s->table->width)};
    kpca_status status = matrix.items ? find_matrix(s, &matrix, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK && (status = type_matrix(s, &matrix, err)) == KPCA_OK) {
        keep_complete_block(s, matrix.items);
        status = kpca_drop_and_split(s, false, err);
    }
    for (size_t k = 0; status == KPCA_OK && k < s->train.count; k++) {
        s->columns[matrix.items[s->train.items[k]]].role = KPCA_ROLE_INPUT;
    }
    return status;
}
