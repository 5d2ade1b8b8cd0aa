#include "dataset/live_rows.h"

#include "dataset/row_stream.h"

#include <math.h>
#include <poll.h>
#include <string.h>

static kpca_status expect_stream(kpca_live_rows *rows, const kpca_live_options *options,
                                 kpca_error *err)
{
    /* A state that another program made need not describe its columns. */
    const kpca_status status =
        options->earlier_columns
            ? kpca_coding_from_json(&rows->coding, options->earlier_columns, NULL)
            : KPCA_OK;
    const bool describes_file =
        rows->coding.target_count > 0 || (rows->coding.inputs && options->earlier_inputs == 0);
    if (describes_file) {
        kpca_expect_rows_like(&rows->table, &rows->coding);
    }
    rows->table.expected.live = true;
    rows->table.expected.single_lines = true;
    rows->table.expected.has_numbers = true;
    rows->table.expected.may_be_one_column = !describes_file || options->earlier_inputs == 0;
    return status == KPCA_ERR_MEMORY ? kpca_out_of_memory(err) : KPCA_OK;
}

kpca_status kpca_live_rows_open(kpca_live_rows *rows, const kpca_live_options *options,
                                kpca_notes *notes, kpca_error *err)
{
    kpca_status status = expect_stream(rows, options, err);
    if (status == KPCA_OK) {
        status = kpca_sheet_open(&rows->table, options->table.path, &options->table.dialect, err);
    }
    if (status == KPCA_OK) {
        status = kpca_choose_live_columns(rows, options, notes, err);
    }
    if (status == KPCA_OK) {
        status =
            kpca_find_columns(&rows->keep, &rows->table, "--keep", options->keep, true, notes, err);
    }
    if (status == KPCA_OK) {
        rows->width = rows->inputs.count > 0 ? kpca_coding_width(&rows->coding) : 0;
        rows->x = kpca_arena_alloc(&rows->table.arena, rows->width, sizeof *rows->x);
        status = rows->x ? KPCA_OK : kpca_out_of_memory(err);
    }
    return status;
}

void kpca_live_rows_close(kpca_live_rows *rows)
{
    kpca_sheet_free(&rows->table);
    kpca_coding_free(&rows->coding);
}

/* Returns false, with a message, if the cell is neither a number nor missing. */
static bool read_cell(kpca_live_rows *rows, size_t column, double *value, kpca_error *err)
{
    const kpca_reader *reader = rows->table.reader;
    const char *text = reader->fields[column];
    kpca_notation *notation = &rows->table.columns[column].notation;
    const char mark = notation->decimal;
    kpca_field field = kpca_sheet_read_field(&rows->table, column);
    if (rows->table.width == 1 && !mark && notation->decimal == ',') { /* 5,6 may be two values. */
        notation->decimal = mark;
        field.ambiguous = true;
    }
    const bool is_word = field.kind == KPCA_FIELD_WORD;
    if (field.kind == KPCA_FIELD_MISSING ||
        (is_word && kpca_is_placeholder(text) && !kpca_is_infinity(text))) {
        *value = NAN;
        return true;
    }
    /* A unit or a date where the column has plain numbers is more likely a garbled line. */
    const kpca_field_kind usual = rows->table.layout->columns[column].kind;
    const bool fits = field.kind == KPCA_FIELD_NUMBER || (field.kind == usual && !is_word);
    if (!fits || field.ambiguous) {
        kpca_set_message(err, "%s, line %zu, column %s: %s %s", reader->name, reader->line,
                         kpca_sheet_name(&rows->table, column).text, kpca_quoted(text).text,
                         fits ? "can be read in two ways, which --decimal or --date-order settles"
                              : "is not a number");
        return false;
    }
    *value = field.value;
    return true;
}

/* Spellings that differ only as Red and red. do are one level. */
static size_t find_level(kpca_coding *coding, kpca_coded_column *coded, const char *text)
{
    char buffers[2][KPCA_KEY_SIZE];
    const char *key = kpca_level_key(text, (kpca_notation){0}, KPCA_SIMILAR, buffers[0]);
    for (size_t k = 0; k < coded->level_count; k++) {
        if (coded->levels[k][0] == '\0') {
            char *copy = kpca_arena_string(&coding->arena, text);
            coded->levels[k] = copy ? copy : coded->levels[k];
            return k;
        }
        if (strcmp(key, kpca_level_key(coded->levels[k], (kpca_notation){0}, KPCA_SIMILAR,
                                       buffers[1])) == 0) {
            return k;
        }
    }
    return KPCA_NOT_FOUND;
}

/* An empty cell is of no level, which a column of remarks needs. */
static void read_category(kpca_live_rows *rows, size_t input, double *indicators)
{
    kpca_coded_column *coded = &rows->coding.inputs[input];
    const size_t column = rows->inputs.items[input];
    const char *text = rows->table.reader->fields[column];
    const bool missing = kpca_sheet_read_field(&rows->table, column).kind == KPCA_FIELD_MISSING;
    const size_t level = missing ? KPCA_NOT_FOUND : find_level(&rows->coding, coded, text);
    for (size_t k = 0; k < coded->level_count; k++) {
        indicators[k] = k == level;
    }
}

static bool read_cells(kpca_live_rows *rows, kpca_error *err)
{
    rows->y = NAN;
    bool whole = rows->target == KPCA_NOT_FOUND || read_cell(rows, rows->target, &rows->y, err);
    double *x = rows->x;
    for (size_t j = 0; whole && j < rows->inputs.count; j++) {
        if (rows->coding.inputs[j].kind == KPCA_INPUT_CATEGORY) {
            read_category(rows, j, x);
        } else {
            whole = read_cell(rows, rows->inputs.items[j], x, err);
        }
        x += kpca_coded_width(&rows->coding.inputs[j]);
    }
    return whole;
}

kpca_status kpca_live_rows_next(kpca_live_rows *rows, bool wait, kpca_live_event *event,
                                kpca_error *err)
{
    kpca_reader *reader = rows->table.reader;
    if (wait) {
        (void)poll(&(struct pollfd){reader->input.source.descriptor, POLLIN, 0}, 1, KPCA_PAUSE);
    }
    const kpca_status status = kpca_reader_next(reader, false, err);
    if (status != KPCA_OK) {
        *event = KPCA_LIVE_BAD_ROW;
        rows->line = reader->input.bad_line;
        return rows->line > 0 ? KPCA_OK : status;
    }
    if (reader->fields) {
        rows->line = reader->line;
        *event = read_cells(rows, err) ? KPCA_LIVE_ROW : KPCA_LIVE_BAD_ROW;
    } else {
        *event = reader->ended ? KPCA_LIVE_END : KPCA_LIVE_PAUSE;
    }
    return kpca_arena_status(&rows->coding.arena, err);
}

void kpca_live_rows_blank(kpca_live_rows *rows)
{
    rows->y = NAN;
    for (size_t j = 0; j < rows->width; j++) {
        rows->x[j] = NAN;
    }
}

void kpca_live_rows_describe(const kpca_live_rows *rows, kpca_text *json)
{
    kpca_coding coding = rows->coding;
    if (rows->target != KPCA_NOT_FOUND) { /* The rows so far may have settled it. */
        coding.dialect.decimal = rows->table.columns[rows->target].notation.decimal;
    }
    kpca_coding_to_json(json, &coding);
    if (!json->failed) { /* The key by which the library's clients know that names were given. */
        json->length--;
        kpca_text_printf(json, ",\"named\":%s}", coding.has_header ? "true" : "false");
    }
}
