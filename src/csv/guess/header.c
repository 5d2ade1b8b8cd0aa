/* Which of the first lines are titles, which is the header, and where the rows begin. */
#include "csv/guess/preview.h"

#include "csv/unicode.h"

#include <stdio.h>
#include <string.h>

/* "1 500" may be one number. */
static bool may_be_grouped(const kpca_preview *p, size_t row)
{
    const char *line = p->rows[row].start.at, *gap = line + kpca_digit_run(line);
    return p->width == 2 && *gap == ' ' && kpca_digit_run(gap + 1) == 3;
}

/* R writes row names, which are distinct and quoted, or words, or rising numbers. New rows are
 * often few and sorted, so there the numbers must count: 1, 2, 3. */
static bool has_row_names(const kpca_preview *p, size_t header)
{
    kpca_dictionary seen = {0};
    size_t count = 0, grouped = 0;
    double last = -1;
    const bool new_rows = p->expected->width > 0;
    const bool quoted = *p->rows[header].start.at == '"';
    bool found = p->layout->width > 2 || new_rows; /* Else it is a title of one word. */
    for (size_t i = header + 1; found && i < p->count; i++) {
        if (p->rows[i].width != p->width) {
            continue;
        }
        const char *name = kpca_preview_record(p, i)->fields[0];
        (void)kpca_dictionary_add(&seen, name, &p->layout->arena);
        const double before = last;
        const bool integer = kpca_read_integer(name, &last);
        const bool rises =
            new_rows ? last == before + 1 || (count == 0 && last == 1) : last > before;
        grouped += may_be_grouped(p, i);
        const bool plausible =
            integer ? rises || (quoted && *p->rows[i].start.at == '"')
                    : kpca_preview_kind(p, name) == KPCA_FIELD_WORD ||
                          (quoted && kpca_preview_kind(p, name) != KPCA_FIELD_NUMBER);
        found = seen.count == ++count && plausible;
    }
    return found && (grouped == 0 || grouped < count);
}

/* In a table of words alone, names are not known levels, and do not come again in their columns. */
static kpca_look judge_words(const kpca_preview *p, size_t row)
{
    char first[KPCA_KEY_SIZE];
    for (size_t j = 0; j < p->record->count; j++) {
        const char *level = kpca_lowered(p->record->fields[j], first);
        if (kpca_dictionary_find(&p->expected->levels, level) != KPCA_NOT_FOUND) {
            return KPCA_LOOKS_LIKE_DATA;
        }
    }
    (void)snprintf(first, sizeof first, "%s", kpca_preview_record(p, row)->fields[0]);
    for (size_t i = row + 1; i < p->count; i++) {
        if (strcmp(kpca_preview_record(p, i)->fields[0], first) == 0) {
            return KPCA_LOOKS_LIKE_DATA;
        }
    }
    return KPCA_LOOKS_LIKE_NAMES;
}

typedef struct {
    size_t best, names; /* The likeliest header so far, or KPCA_NOT_FOUND; its distinct names. */
    size_t doubtful;    /* A row that may be names or data, or KPCA_NOT_FOUND. */
    bool done;          /* The rows have begun. */
} search;

/* Whether a header has been found that names most columns. */
static bool has_header(const kpca_preview *p, const search *s)
{
    return 2 * s->names > p->layout->width;
}

/* More names win. Of equals the later does, as a title may have as many words. But right below a
 * wide header with real delimiters comes a row of units or of stray words. */
static void offer(const kpca_preview *p, search *s, size_t row, const kpca_header_line *line)
{
    const size_t width = p->layout->width;
    const bool follows =
        row > 0 && s->best == row - 1 && p->rows[row].start.line == p->rows[row - 1].start.line + 1;
    const bool may_be_title =
        p->layout->syntax.delimiter == ' ' || (width <= 2 && line->words == width);
    /* Below a stream's one name, words are a bad value. */
    const bool settled = width == 1 && p->expected->single_lines && has_header(p, s);
    if (settled || !line->half_filled || (follows && has_header(p, s) && line->units)) {
        return;
    }
    if (line->names > s->names || (line->names == s->names && (!follows || may_be_title))) {
        s->best = row;
        s->names = line->names;
    }
}

static void consider(const kpca_preview *p, search *s, size_t row)
{
    const size_t width = p->layout->width;
    const kpca_header_line line = kpca_read_header_line(p, p->rows[row].start, false);
    if (!line.fits && (width == 1 || kpca_used_fields(p->record) + 1 != width)) {
        return; /* It does not even fit beside a column of row names. */
    }
    if (line.expected || (p->reader->dialect.header == KPCA_HEADER_YES && line.half_filled)) {
        *s = (search){row, p->record->count, KPCA_NOT_FOUND, true};
        return;
    }
    if (line.fits && p->rows[row].used <= width && line.failed_row &&
        (has_header(p, s) || p->expected->width > 0 || line.names == 1)) {
        s->done = true;
        return;
    }
    kpca_look look = line.words > 0 ? KPCA_LOOKS_LIKE_NAMES : KPCA_LOOKS_LIKE_DATA;
    if (line.columns == 0) {
        look = has_header(p, s) ? KPCA_LOOKS_LIKE_DATA : judge_words(p, row);
    } else if (line.numbers > 0) {
        const bool open = !has_header(p, s) && (line.fits || line.words > 0);
        look = open ? kpca_judge_numeric_row(p, row, line.words) : KPCA_LOOKS_LIKE_DATA;
    }
    if (look == KPCA_LOOKS_LIKE_NAMES) {
        offer(p, s, row, &line);
    } else if (look == KPCA_LOOKS_LIKE_EITHER && line.fits && s->doubtful == KPCA_NOT_FOUND) {
        s->doubtful = row;
    }
    s->done = look != KPCA_LOOKS_LIKE_NAMES && line.fits && line.words == 0 &&
              (line.columns == 0 || 2 * line.numbers > line.columns);
}

/* Of the line that was just read. */
static void adopt_names(kpca_preview *p, const kpca_header_line *line)
{
    kpca_layout *layout = p->layout;
    layout->header_line = p->record->line;
    layout->numeric_header = line->words == 0 && line->numbers > 0 && !line->expected &&
                             p->reader->dialect.header == KPCA_HEADER_GUESS;
    for (size_t j = 0; j < layout->width; j++) {
        const char *name = j < layout->row_names ? "" : p->record->fields[j - layout->row_names];
        kpca_names_add(&layout->names, name, &layout->arena);
    }
}

static void pass_over(kpca_preview *p, size_t row)
{
    kpca_cursor cursor = p->rows[row].start;
    const size_t line = cursor.line;
    (void)kpca_split(p->record, &cursor, p->layout->syntax);
    p->layout->first_line = cursor.line;
    if (line != p->layout->header_line) {
        kpca_listing_add(&p->layout->skipped, "%zu", line);
    }
}

/* Units, or a second set of names. */
static bool continues_header(const kpca_preview *p, size_t row, const kpca_header_line *header)
{
    const kpca_header_line line = kpca_read_header_line(p, p->rows[row].start, true);
    if (line.numbers > 0) {
        return kpca_is_second_header(p, row, header->numbers > header->words);
    }
    return (line.dashes && line.words > 0 && p->layout->width > 1) ||
           (!line.failed_row && (line.words >= 2 || (line.words == 1 && line.units)));
}

static void start_below_header(kpca_preview *p, size_t header)
{
    const kpca_header_line line = kpca_read_header_line(p, p->rows[header].start, false);
    adopt_names(p, &line);
    for (size_t i = 0; i <= header || (i < p->count && continues_header(p, i, &line)); i++) {
        if (i > header && p->rows[i].comment.at) {
            kpca_listing_add(&p->layout->skipped, "%zu", p->rows[i].comment.line);
        }
        p->layout->doubtful_skip = i > header;
        pass_over(p, i);
    }
}

/* A spreadsheet pads a title with delimiters to the table's width. */
static bool is_title(const kpca_preview *p, size_t row)
{
    const kpca_preview_row *r = &p->rows[row];
    const size_t width = p->layout->width;
    if (r->width < width || r->used > width) {
        return 2 * r->numbers <= r->filled;
    }
    const bool prose = strchr(kpca_preview_record(p, row)->fields[0], ' ') != NULL;
    return r->used == 1 && r->words == 1 && width > 1 &&
           (prose || kpca_holds_numbers(p->layout->columns));
}

static kpca_status refuse_header(const kpca_preview *p, const kpca_preview_row *header,
                                 kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s, line %zu: %s for rows of %s; mend the header, check --delimiter, or pass "
                     "over it with --skip %zu",
                     p->reader->name, header->start.line, kpca_counted(header->used, "name").text,
                     kpca_counted(p->layout->width, "field").text, header->start.line);
}

static kpca_status start_without_header(kpca_preview *p, kpca_error *err)
{
    const kpca_layout *layout = p->layout;
    size_t first = 0;
    for (; first + 1 < p->count && is_title(p, first); first++) {
        pass_over(p, first);
        p->layout->first_line = p->rows[first + 1].start.line;
    }
    if (p->reader->dialect.header == KPCA_HEADER_NO) {
        return KPCA_OK;
    }
    const kpca_preview_row *above = first > 0 ? &p->rows[first - 1] : NULL;
    if (above && above->filled > 1 && 2 * above->filled >= layout->width &&
        layout->syntax.delimiter != ' ') {
        return refuse_header(p, above, err);
    }

    /* NumPy and gnuplot users write the header as a comment. */
    kpca_cursor comment = p->rows[first].comment;
    if (comment.at) {
        comment.at += kpca_comment_marker(comment.at, layout->syntax);
        const kpca_header_line line = kpca_read_header_line(p, comment, false);
        if (line.fits &&
            (p->expected->width > 0 ? line.expected : line.numbers == 0 && line.words > 0)) {
            adopt_names(p, &line);
            return KPCA_OK;
        }
    }
    p->layout->counting_line = kpca_counts_columns(p, first) ? p->rows[first].start.line : 0;
    return KPCA_OK;
}

kpca_status kpca_guess_header(kpca_preview *p, kpca_error *err)
{
    search s = {KPCA_NOT_FOUND, 0, KPCA_NOT_FOUND, p->reader->dialect.header == KPCA_HEADER_NO};
    for (size_t i = 0; i < p->count && !s.done; i++) {
        consider(p, &s, i);
    }
    if (s.doubtful != KPCA_NOT_FOUND && !has_header(p, &s)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s, line %zu: cannot tell whether this is the header or a row; say "
                         "--header or --no-header",
                         p->reader->name, p->rows[s.doubtful].start.line);
    }
    if (s.best == KPCA_NOT_FOUND) {
        return start_without_header(p, err);
    }
    const kpca_header_line line = kpca_read_header_line(p, p->rows[s.best].start, false);
    p->layout->row_names = !line.fits && has_row_names(p, s.best);
    if (!line.fits && !p->layout->row_names) {
        return line.expected ? refuse_header(p, &p->rows[s.best], err)
                             : start_without_header(p, err);
    }
    start_below_header(p, s.best);
    return KPCA_OK;
}
