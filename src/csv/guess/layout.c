#include "csv/guess/preview.h"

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
static void guess_columns(kpca_preview *p)
{
    kpca_layout *layout = p->layout;
    unsigned(*votes)[KPCA_FIELD_KINDS] = kpca_arena_alloc(&layout->arena, p->width, sizeof *votes);
    layout->columns = kpca_arena_alloc(&layout->arena, p->width, sizeof *layout->columns);
    if (layout->arena.failed) {
        return;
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
}

static void name_by_position(kpca_preview *p)
{
    kpca_layout *layout = p->layout;
    if (p->width <= p->expected->width) {
        layout->width = p->width; /* The empty fields at the end are missing values. */
    }
    for (size_t j = 0; j < layout->width; j++) {
        kpca_names_add(&layout->names, "", &layout->arena);
    }
}

/* Whether the last line so far is past the header, and could be a row. */
static bool has_row(const kpca_preview *p)
{
    const kpca_preview_row *last = &p->rows[p->count - 1];
    return last->start.line >= p->layout->first_line &&
           (last->words < last->width || !p->expected->has_numbers);
}

kpca_status kpca_guess_layout(kpca_reader *reader, kpca_error *err)
{
    kpca_layout *layout = &reader->layout;
    kpca_preview p = {layout, reader, reader->expected, .record = &reader->input.record};
    p.found_names = kpca_arena_alloc(&layout->arena, p.expected->width, sizeof *p.found_names);
    kpca_cursor head = reader->input.cursor;
    const char declared = take_declared_delimiter(&head), given = reader->dialect.delimiter;
    layout->first_line = head.line;
    layout->syntax = (kpca_syntax){.delimiter = (char)(given ? given : declared),
                                   .single_lines = p.expected->single_lines,
                                   .hash_is_data = hash_is_data(head)};
    kpca_guess_delimiter(&p, head);
    guess_columns(&p);
    if (layout->width == 0) {
        layout->provisional = !p.faulty;
        return KPCA_OK;
    }
    const kpca_status status = kpca_guess_header(&p, err);
    layout->provisional = !has_row(&p);
    if (layout->header_line == 0) {
        name_by_position(&p);
    }
    while (head.line < layout->first_line && kpca_skip_line(&head)) {
    }
    kpca_guess_notations(&p, head);
    return status;
}
