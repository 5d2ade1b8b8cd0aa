/* Files whose samples are columns. Their transpose is written as text, and read like any file. */
#include "csv/reader.h"

#include <string.h>

/* Each column of the file grows into one line. */
static void add_field(kpca_text *line, const char *field, char delimiter)
{
    kpca_text_append(line, &delimiter, line->length > 0);
    kpca_text_add(line, "\"");
    for (const char *quote; (quote = strchr(field, '"')) != NULL; field = quote + 1) {
        kpca_text_append(line, field, (size_t)(quote + 1 - field));
        kpca_text_add(line, "\"");
    }
    kpca_text_add(line, field);
    kpca_text_add(line, "\"");
}

static kpca_status collect(kpca_reader *reader, kpca_text *lines, char delimiter, kpca_error *err)
{
    const kpca_layout *layout = &reader->layout;
    for (size_t j = 0; layout->header_line > 0 && j < layout->width; j++) {
        add_field(&lines[j], kpca_name_at(&layout->names, j), delimiter); /* Declared names. */
    }
    kpca_status status = KPCA_OK;
    while (status == KPCA_OK && (status = kpca_reader_next(reader, true, err)) == KPCA_OK &&
           reader->fields) {
        if (reader->rows > KPCA_MAX_COLUMNS) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s: --transpose would make more than the limit of %d columns; keep "
                             "fewer rows, or leave it out",
                             reader->name, KPCA_MAX_COLUMNS);
        }
        for (size_t j = 0; j < layout->width; j++) {
            add_field(&lines[j], reader->fields[j], delimiter);
        }
        status = kpca_check_size(&reader->input, reader->rows, layout->width, err);
    }
    return status;
}

static kpca_status transpose_rows(kpca_reader *reader, kpca_error *err)
{
    kpca_scanner *input = &reader->input;
    const size_t width = reader->layout.width;
    const char own = reader->layout.syntax.delimiter; /* It hints at the decimal mark. */
    const char delimiter = (char)(own && own != '\n' ? own : '\t');
    kpca_text *lines = kpca_arena_alloc(&reader->layout.arena, width, sizeof *lines);
    const kpca_status status =
        lines ? collect(reader, lines, delimiter, err) : kpca_out_of_memory(err);
    kpca_text *text = &input->window;
    text->length = 0;
    for (size_t j = 0; lines && j < width; j++) {
        kpca_text_append(text, lines[j].data, status == KPCA_OK ? lines[j].length : 0);
        kpca_text_add(text, "\n");
        text->failed = text->failed || lines[j].failed;
        kpca_text_free(&lines[j]);
    }
    if (status != KPCA_OK || text->failed) {
        return status != KPCA_OK ? status : kpca_out_of_memory(err);
    }
    input->cursor = (kpca_cursor){text->data, text->data + text->length, true, 1};
    input->first_line = reader->rows = 0;
    reader->ended = false;
    reader->dialect.delimiter = delimiter;
    reader->dialect.transpose = false;
    reader->skipped_before = reader->layout.skipped;
    kpca_layout_free(&reader->layout);
    char *name_end = strchr(input->source.name.text, '\0'); /* A name leaves room for this. */
    memcpy(name_end, " (transposed)", sizeof " (transposed)");
    return KPCA_OK;
}

/* The file is first read as it stands, with its first row as data. */
kpca_status kpca_transpose(kpca_reader *reader, kpca_error *err)
{
    const kpca_expectation *expected = reader->expected;
    const kpca_expectation anything = {.may_be_one_column = expected->width > 0};
    const kpca_header_choice header = reader->dialect.header;
    reader->expected = &anything;
    reader->dialect.header = KPCA_HEADER_NO;
    kpca_status status = kpca_reader_start(reader, err);
    if (status == KPCA_OK) {
        status = transpose_rows(reader, err);
    }
    reader->expected = expected;
    reader->dialect.header = header;
    return status;
}
