#include "csv/guess/preview.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "csv/unicode.h"

#include <string.h>

/* Passes over Excel's first line "sep=;" and returns its delimiter, or 0. */
static char take_declared_delimiter(kpca_cursor *cursor)
{
    const char *line = cursor->at + (*cursor->at == '"');
    if (!(kpca_prefix(line, "sep=") || kpca_prefix(line, "SEP=")) || strchr("\r\n", line[4]) ||
        !kpca_is_ascii(line[4])) {
        return 0;
    }
    const char *rest = line + 5 + strspn(line + 5, "\",;\t ");
    return (char)(strchr("\r\n", *rest) && kpca_skip_line(cursor) ? line[4] : 0);
}

/* Comments gather at the top. Further down, lines like "#12,..." must outnumber the others. */
static bool hash_is_data(kpca_cursor cursor)
{
    size_t hashed = 0, plain = 0;
    for (const char *line = cursor.at; kpca_skip_line(&cursor); line = cursor.at) {
        if (!strchr("#\r\n", *line)) {
            hashed = plain++ == 0 ? 0 : hashed;
        } else if (*line == '#' && !strchr("# \t\r\n", line[1])) {
            hashed++;
        }
    }
    return hashed > 0 && hashed >= plain;
}

/* What each column mostly holds in the later half of the rows, which is clear of titles, names and
 * units. Columns at the end that are empty in every line are only trailing delimiters. */
static kpca_status guess_columns(kpca_preview *p, kpca_error *err)
{
    kpca_layout *layout = p->layout;
    unsigned(*votes)[KPCA_FIELD_KINDS] = kpca_arena_alloc(&layout->arena, p->width, sizeof *votes);
    layout->columns = kpca_alloc(p->width, sizeof *layout->columns);
    if (!votes || !layout->columns) {
        return kpca_out_of_memory(err);
    }
    size_t full_rows = 0;
    for (size_t i = 0; i < p->count; i++) {
        full_rows += p->rows[i].width == p->width;
        layout->width = kpca_max(layout->width, p->rows[i].used <= p->width ? p->rows[i].used : 0);
    }
    for (size_t i = 0, seen = 0; i < p->count; i++) {
        if (p->rows[i].width != p->width || ++seen <= full_rows / 2) {
            continue;
        }
        const kpca_record *record = kpca_preview_record(p, i);
        for (size_t j = 0; j < p->width; j++) {
            const kpca_field_kind kind = kpca_preview_kind(p, record->fields[j]);
            kpca_field_kind *best = &layout->columns[j].kind;
            votes[j][kind] += kind != KPCA_FIELD_MISSING;
            if (votes[j][kind] > votes[j][*best] ||
                (votes[j][kind] == votes[j][*best] && kind < *best)) {
                *best = kind;
            }
        }
    }
    return KPCA_OK;
}

static kpca_status name_by_position(kpca_preview *p, kpca_error *err)
{
    kpca_layout *layout = p->layout;
    if (p->width <= p->expected->width) {
        layout->width = p->width; /* The empty fields at the end are missing values. */
    }
    bool added = true;
    for (size_t j = 0; added && j < layout->width; j++) {
        added = kpca_names_add(&layout->names, "");
    }
    return added ? KPCA_OK : kpca_out_of_memory(err);
}

/* Whether the last line so far is past the header, and could be a row. */
static bool has_row(const kpca_preview *p)
{
    const kpca_preview_row *last = &p->rows[p->count - 1];
    return last->start.line >= p->layout->first_line &&
           (last->words < last->width || !p->expected->has_numbers);
}

static kpca_status guess_from_head(kpca_preview *p, kpca_cursor head, kpca_error *err)
{
    kpca_layout *layout = p->layout;
    const char declared = take_declared_delimiter(&head), given = p->reader->dialect.delimiter;
    layout->first_line = head.line;
    layout->syntax = (kpca_syntax){.delimiter = (char)(given ? given : declared),
                                   .single_lines = p->expected->single_lines,
                                   .hash_is_data = hash_is_data(head)};
    kpca_guess_delimiter(p, head);
    kpca_status status = p->count > 0 ? guess_columns(p, err) : KPCA_OK;
    if (status != KPCA_OK || p->count == 0) {
        layout->provisional = !p->faulty;
        return status;
    }
    status = kpca_guess_header(p, err);
    layout->provisional = !has_row(p);
    if (status == KPCA_OK && layout->header_line == 0) {
        status = name_by_position(p, err);
    }
    while (head.line < layout->first_line && kpca_skip_line(&head)) {
    }
    return status == KPCA_OK ? kpca_guess_notations(p, head, err) : status;
}

kpca_status kpca_guess_layout(kpca_layout *layout, kpca_reader *reader, kpca_error *err)
{
    kpca_preview p = {.layout = layout,
                      .reader = reader,
                      .expected = reader->expected,
                      .record = &reader->input.record};
    p.found_names = kpca_arena_alloc(&layout->arena, p.expected->width, sizeof *p.found_names);
    return p.found_names ? guess_from_head(&p, reader->input.cursor, err) : kpca_out_of_memory(err);
}
