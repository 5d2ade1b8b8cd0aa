/* LIBSVM's rows: a label, then index:value for each entry that is not 0, and perhaps a comment. */
#include "csv/formats/formats.h"

#include "base/matrix.h"
#include "csv/unicode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const kpca_syntax spaces = {.delimiter = ' '};

/* The value of index:value, or NULL. A huge index comes out as KPCA_MAX_COLUMNS. */
static const char *split_pair(const char *field, size_t *index)
{
    const char *at = field + kpca_digit_run(field);
    *index = kpca_min(strtoul(field, NULL, 10), KPCA_MAX_COLUMNS);
    return at != field && at[0] == ':' && at[1] != '\0' ? at + 1 : NULL;
}

/* Cuts off the comment, and returns where the pairs start. */
static size_t find_pairs(kpca_record *record)
{
    for (size_t k = 1; k < record->count; k++) {
        record->count = record->fields[k][0] == '#' ? k : record->count;
    }
    const size_t first = strchr(record->fields[0], ':') ? 0 : 1;
    return first + (first < record->count && kpca_prefix(record->fields[first], "qid:"));
}

typedef struct {
    size_t rows, pairs, others, largest_index;
    bool zero_based, beyond_clock_times;
} census;

static census take_census(kpca_record *record, kpca_cursor cursor, bool may_give_up)
{
    census c = {0};
    while (!(may_give_up && c.rows > 20 && c.others >= c.pairs) &&
           kpca_split(record, &cursor, spaces) < KPCA_RECORD_END) {
        const size_t first = record->count > 0 ? find_pairs(record) : 0;
        c.rows += record->count > 0;
        c.others += first > 0 && kpca_kind_of_text(record->fields[0], NULL) == KPCA_FIELD_DATE;
        for (size_t k = first, index = 0; k < record->count; k++) {
            const char *value = split_pair(record->fields[k], &index);
            if (!value || strpbrk(value, ",;|:")) {
                c.others++;
                continue;
            }
            c.pairs++;
            c.beyond_clock_times = c.beyond_clock_times ||
                                   kpca_kind_of_text(record->fields[k], NULL) != KPCA_FIELD_DATE;
            c.zero_based = c.zero_based || index == 0;
            c.largest_index = kpca_max(c.largest_index, index < KPCA_MAX_COLUMNS ? index : 0);
        }
    }
    return c;
}

/* A training file shows its width only in its last row, so all of its text is read first. */
static kpca_status survey_whole_file(kpca_scanner *input, census *c, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    while (status == KPCA_OK && !input->cursor.final) {
        status = kpca_scanner_fill(input, kpca_scanner_ahead(input) + 1, KPCA_FOREVER, err);
        status = status == KPCA_OK ? kpca_check_size(input, 0, 0, err) : status;
    }
    if (status == KPCA_OK) {
        status = kpca_record_reserve(&input->record, kpca_scanner_ahead(input), err);
    }
    if (status == KPCA_OK) {
        *c = take_census(&input->record, input->cursor, false);
        status = kpca_check_size(input, c->rows, 1 + c->zero_based + c->largest_index, err);
    }
    return status;
}

kpca_status kpca_read_libsvm(kpca_reader *reader, kpca_error *err)
{
    const kpca_expectation *expected = reader->expected;
    census c = take_census(&reader->input.record, reader->input.cursor, true);
    if (!strchr(" ", reader->dialect.delimiter) || reader->dialect.header == KPCA_HEADER_YES ||
        c.pairs <= 3 * c.others || !(c.beyond_clock_times || c.pairs > 2 * c.rows)) {
        return KPCA_OK;
    }
    const kpca_status status =
        expected->width ? KPCA_OK : survey_whole_file(&reader->input, &c, err);
    const bool zero_based = expected->zero_based || (c.zero_based && !expected->libsvm);
    const size_t width =
        expected->width ? expected->libsvm_width : 1 + zero_based + c.largest_index;
    kpca_layout *layout = &reader->layout;
    *layout = (kpca_layout){KPCA_FORMAT_LIBSVM, spaces, .zero_based = zero_based};
    kpca_layout_add(layout, "label", (kpca_column_layout){.role = KPCA_DECLARED_TARGET});
    for (size_t j = 1; status == KPCA_OK && j < width; j++) {
        char name[KPCA_NUMBER_SIZE];
        (void)snprintf(name, sizeof name, "%zu", j - zero_based);
        kpca_layout_add(layout, name, (kpca_column_layout){.kind = KPCA_FIELD_NUMBER});
    }
    return status;
}

kpca_status kpca_read_libsvm_row(kpca_reader *reader, size_t *count, kpca_error *err)
{
    kpca_record *record = &reader->input.record;
    const size_t first = find_pairs(record);
    bool has_new_index = false;
    *count = kpca_start_sparse_row(reader);
    reader->spare[0] = strchr(record->fields[0], ':') ? "" : record->fields[0];
    for (size_t k = first, index = 0; k < record->count; k++) {
        const size_t before = index;
        const char *value = split_pair(record->fields[k], &index);
        if (!value || (k > first && index <= before)) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s, line %zu, field %zu: expected LIBSVM's index:value with rising "
                             "indices, not %s",
                             reader->name, record->line, k + 1,
                             kpca_quoted(record->fields[k]).text);
        }
        if (index >= KPCA_MAX_COLUMNS) {
            return kpca_fail(
                err, KPCA_ERR_INPUT, "%s, line %zu: %s is past the limit of %d columns; keep fewer",
                reader->name, record->line, kpca_quoted(record->fields[k]).text, KPCA_MAX_COLUMNS);
        }
        const size_t j = index + reader->layout.zero_based;
        if (j > 0 && j < *count) {
            reader->spare[j] = value;
        } else if (reader->expected->width > 0) {
            has_new_index = true;
        } else { /* The census passed over it. */
            return kpca_fail(err, KPCA_ERR_INPUT, "%s, line %zu: %s holds no number; correct it",
                             reader->name, record->line, kpca_quoted(record->fields[k]).text);
        }
    }
    reader->rows_with_new_indices += has_new_index;
    return KPCA_OK;
}
