#include "csv/libsvm.h"

#include "base/memory.h"
#include "csv/cell.h"
#include "csv/limits.h"
#include "csv/unicode.h"
#include "csv/wording.h"

#include <string.h>

/* The value of index:value, or NULL. A huge index comes out as KPCA_MAX_COLUMNS or more. */
static char *split_pair(char *field, size_t *index)
{
    char *at = field;
    for (*index = 0; kpca_is_digit(*at); at++) {
        *index = *index < KPCA_MAX_COLUMNS ? 10 * *index + (size_t)(*at - '0') : *index;
    }
    return at != field && at[0] == ':' && at[1] != '\0' ? at + 1 : NULL;
}

static size_t first_pair(const kpca_record *record)
{
    size_t first = strchr(record->fields[0], ':') ? 0 : 1;
    return first + (first < record->count && kpca_prefix(record->fields[first], "qid:"));
}

typedef struct {
    size_t pairs, clock_times, others;
    bool zero_based;
} census;

static void count_fields(census *c, const kpca_record *record)
{
    const size_t first = first_pair(record);
    c->others += first > 0 && kpca_kind_of_text(record->fields[0]) == KPCA_CELL_DATE;
    for (size_t j = first; j < record->count; j++) {
        size_t index = 0;
        const char *value = split_pair(record->fields[j], &index);
        if (value && !strpbrk(value, ",;|:")) {
            c->pairs++;
            c->clock_times += kpca_kind_of_text(record->fields[j]) == KPCA_CELL_DATE;
            c->zero_based = c->zero_based || index == 0;
        } else {
            c->others++;
        }
    }
}

bool kpca_is_libsvm(kpca_cursor head, kpca_record *record, bool *zero_based)
{
    census c = {0};
    size_t rows = 0;
    while (kpca_split(record, &head, (kpca_syntax){.delimiter = ' '}) < KPCA_RECORD_END) {
        if (record->count > 0) {
            count_fields(&c, record);
            rows++;
        }
        if (rows > 20 && c.others >= c.pairs) {
            break;
        }
    }
    *zero_based = c.zero_based;
    return c.pairs > 3 * c.others && (c.clock_times < c.pairs || c.pairs > 2 * rows);
}

kpca_status kpca_sparse_row_read(kpca_sparse_row *row, kpca_record *record, const char *file,
                                 kpca_error *err)
{
    if (record->count > row->capacity) {
        size_t *indices = kpca_realloc(row->indices, 2 * record->count, sizeof *indices);
        if (!indices) {
            return kpca_out_of_memory(err);
        }
        row->indices = indices;
        row->capacity = 2 * record->count;
    }
    const size_t first = first_pair(record);
    row->label = strchr(record->fields[0], ':') ? "" : record->fields[0];
    row->values = record->fields + first;
    row->count = record->count - first;
    for (size_t k = 0; k < row->count; k++) {
        char *value = split_pair(row->values[k], &row->indices[k]);
        if (!value || (k > 0 && row->indices[k] <= row->indices[k - 1])) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s, line %zu, field %zu: expected LIBSVM's index:value with rising "
                             "indices, not %s",
                             file, record->line, first + k + 1, kpca_quoted(row->values[k]).text);
        }
        if (row->indices[k] >= KPCA_MAX_COLUMNS) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s, line %zu: %s is past the limit of %d columns; keep fewer", file,
                             record->line, kpca_quoted(row->values[k]).text, KPCA_MAX_COLUMNS);
        }
        row->values[k] = value;
    }
    return KPCA_OK;
}
