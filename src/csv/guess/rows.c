/* Lines among the rows that are not data: repeated headers, titles, comments and totals. */
#include "csv/guess/guess.h"

#include "csv/unicode.h"

#include <math.h>
#include <stdlib.h>

static bool is_word(const kpca_reader *reader, const char *text)
{
    return kpca_kind_of_text(text, &reader->missing) == KPCA_FIELD_WORD;
}

static bool holds_words(const kpca_reader *reader, size_t column)
{
    return reader->layout.columns[column].kind == KPCA_FIELD_WORD;
}

/* Files that were joined end to end repeat their header. */
static bool repeats_header(const kpca_reader *reader, const kpca_record *record)
{
    const kpca_layout *layout = &reader->layout;
    const size_t first = layout->row_names;
    bool has_word = false;
    if (layout->header_line == 0 || !kpca_record_fits(record, layout->width - first)) {
        return false;
    }
    for (size_t j = layout->width; j-- > first;) {
        const char *field = record->fields[j - first];
        if (*field ? strcmp(field, kpca_name_at(&layout->names, j)) != 0
                   : !kpca_is_unnamed(layout, j)) {
            return false;
        }
        has_word = has_word || (!holds_words(reader, j) && is_word(reader, field));
    }
    return has_word;
}

static size_t count_numbers(const kpca_record *record)
{
    size_t count = 0;
    for (size_t j = 0; j < record->count; j++) {
        count += kpca_numbers_within(record->fields[j]);
    }
    return count;
}

/* A title among the rows, or a footnote; never what could be a row that lost some fields. */
static bool is_title(const kpca_reader *reader, const kpca_record *record)
{
    const kpca_layout *layout = &reader->layout;
    const bool fits = kpca_record_fits(record, layout->width);
    const char *first = record->fields[0];
    if ((fits && (layout->width == 1 || kpca_used_fields(record) > 1)) || !is_word(reader, first) ||
        kpca_is_digit(*first) || *first == '#' || kpca_is_infinity(first)) {
        return false;
    }
    const bool spaced = layout->syntax.delimiter == ' ';
    if (holds_words(reader, 0)) {
        const bool prose = spaced ? record->count > 1 : record->count == 1 && strpbrk(first, " :");
        return !fits && prose && count_numbers(record) <= !spaced;
    }
    for (size_t j = 1; !spaced && !strpbrk(first, " :") && j < record->count; j++) {
        if (kpca_kind_of_text(record->fields[j], NULL) == KPCA_FIELD_NUMBER) {
            return false;
        }
    }
    return count_numbers(record) <= 1;
}

typedef enum {
    NO_LABEL,
    SUM,
    MEAN
} summary_label;

/* What the first filled field, of which there must be one, says; *column is its place. */
static summary_label label_of(const kpca_record *record, size_t *column)
{
    static const char *const sums[] = {"total", "total:", "totals", "totals:", "grand total",
                                       "sum",   "sum:",   "summe",  "gesamt",  NULL};
    static const char *const means[] = {"mean", "mean:", "average", "average:", NULL};
    for (*column = 0; record->fields[*column][0] == '\0'; ++*column) {
    }
    const char *text = record->fields[*column];
    if (kpca_is_letter(*text) && kpca_is_one_of(text, sums)) {
        return SUM;
    }
    return kpca_is_letter(*text) && kpca_is_one_of(text, means) ? MEAN : NO_LABEL;
}

/* What the last digit is worth: 0.01 in 2.50, 100 in 1.2e3. */
static double last_place(const char *number, char decimal)
{
    const char *mark = strchr(number, decimal ? decimal : '.');
    const char *letter = strpbrk(number, "eE");
    const double exponent = letter ? (double)strtol(letter + 1, NULL, 10) : 0;
    return pow(10, exponent - (mark ? (double)kpca_digit_run(mark + 1) : 0));
}

/* Whether the record's numbers are mostly what the label says, to their printed digits. */
static bool adds_up(const kpca_reader *reader, summary_label label)
{
    size_t right = 0, wrong = 0;
    for (size_t j = 0; j < reader->layout.width; j++) {
        const char *text = reader->input.record.fields[j];
        const kpca_running_sum running = reader->sums[j];
        kpca_notation notation = reader->layout.columns[j].notation;
        const kpca_field field = kpca_read_field(text, &notation);
        if (running.count > 0 &&
            (field.kind == KPCA_FIELD_NUMBER || field.kind == KPCA_FIELD_QUANTITY)) {
            const double due = running.sum / (label == MEAN ? (double)running.count : 1);
            const double rounding = last_place(text, notation.decimal) / 2 + 1e-9 * fabs(due);
            ++*(fabs(field.value - due) <= rounding ? &right : &wrong);
        }
    }

    /* An ordinary row often comes near a mean, but hardly near a sum. */
    return label == SUM ? right > 0 && right >= wrong : right > wrong;
}

/* In a column of text the label may be a name. The mean of new rows is a fair row to ask about. */
static bool is_summary(const kpca_reader *reader, summary_label label, size_t column)
{
    if (!kpca_record_fits(&reader->input.record, reader->layout.width) ||
        !holds_words(reader, column) || reader->sums[column].count == reader->rows) {
        return true;
    }
    return (label == SUM || reader->expected->width == 0) && adds_up(reader, label);
}

/* Whether nothing but titles and rows labelled as summaries follow, up to the end or a pause. */
static kpca_status check_rest(kpca_reader *reader, bool *at_end, kpca_error *err)
{
    kpca_scanner *input = &reader->input;
    kpca_record *next = &reader->lookahead;
    kpca_status status = kpca_scanner_fill(input, KPCA_CHUNK_BYTES,
                                           reader->expected->live ? KPCA_PAUSE : KPCA_FOREVER, err);
    if (status == KPCA_OK) {
        status = kpca_record_reserve(next, kpca_scanner_ahead(input), err);
    }
    kpca_cursor rest = input->cursor;
    *at_end = status == KPCA_OK && (rest.final || input->source.paused);
    while (*at_end && kpca_split(next, &rest, reader->layout.syntax) < KPCA_RECORD_END) {
        size_t column = 0;
        *at_end = kpca_used_fields(next) == 0 || is_title(reader, next) || label_of(next, &column);
    }
    return status;
}

/* Only the last rows can be summaries, and only if no row above has such a label as its own. Before
 * a file is transposed, the label is a variable's name. */
static kpca_status check_totals(kpca_reader *reader, bool *is_row, kpca_error *err)
{
    const kpca_record *record = &reader->input.record;
    size_t column = 0;
    char key[KPCA_KEY_SIZE];
    const summary_label label = label_of(record, &column);
    if (label == NO_LABEL || reader->dialect.transpose ||
        kpca_dictionary_find(&reader->expected->levels,
                             kpca_lowered(record->fields[column], key)) != KPCA_NOT_FOUND) {
        return KPCA_OK;
    }
    bool left_out =
        reader->kept_totals.count == 0 && reader->rows >= 2 && is_summary(reader, label, column);
    const kpca_status status =
        left_out && reader->totals.count == 0 ? check_rest(reader, &left_out, err) : KPCA_OK;
    kpca_listing_add(left_out ? &reader->totals : &reader->kept_totals, "%zu", record->line);
    *is_row = !left_out;
    return status;
}

/* In a column of text, "#12" and "% cover" are names if a row's numbers follow. So is "#Ada" among
 * new rows, where every row needs its answer; in training it is more likely commented out. */
static bool is_marked_name(const kpca_reader *reader, const kpca_record *record)
{
    const char *first = record->fields[0];
    if (!holds_words(reader, 0) || strlen(first) < 2 ||
        (first[0] == '#' && !kpca_is_digit(first[1]) &&
         (reader->expected->width == 0 || strchr("# \t", first[1])))) {
        return false;
    }
    bool has_value = first[0] == '#';
    for (size_t j = 1; j < reader->layout.width; j++) {
        const bool word = is_word(reader, record->fields[j]);
        if (word && !holds_words(reader, j)) {
            return false;
        }
        has_value = has_value || !word;
    }
    return has_value;
}

/* True if the line is a row after all. Else it is reported, unless it stands above the table. */
static bool take_comment(kpca_reader *reader)
{
    kpca_layout *layout = &reader->layout;
    kpca_record *record = &reader->input.record;
    if (record->line <= layout->header_line) {
        return false;
    }
    const bool fits = layout->format == KPCA_FORMAT_PLAIN &&
                      kpca_split_comment(record, reader->input.cursor, layout->syntax) &&
                      kpca_record_fits(record, layout->width) && record->fields[0][0] != '\0';
    if (fits && is_marked_name(reader, record)) {
        return true;
    }
    const bool doubtful = fits && (holds_words(reader, 0) || count_numbers(record) > 0 ||
                                   kpca_numbers_within(record->fields[0] + 1) > 0);
    if (doubtful || reader->rows > 0 || layout->header_line > 0) {
        kpca_listing_add(&layout->skipped, "%zu", record->line);
        layout->doubtful_skip |= doubtful;
    }
    return false;
}

kpca_status kpca_guess_row(kpca_reader *reader, kpca_record_kind kind, bool *is_row,
                           kpca_error *err)
{
    const kpca_record *record = &reader->input.record;
    if (kind == KPCA_RECORD_COMMENT) {
        *is_row = take_comment(reader);
        return KPCA_OK;
    }
    const bool blank = kpca_used_fields(record) == 0;
    bool title = !blank && is_title(reader, record);
    kpca_status status = KPCA_OK;
    if (title && reader->expected->single_lines) {
        title = false; /* In a stream it is a bad row, unless it is a footnote that ends a file. */
        status = reader->input.source.size > 0 ? check_rest(reader, &title, err) : KPCA_OK;
    }
    *is_row = blank || (!title && !repeats_header(reader, record));
    if (!*is_row) {
        kpca_listing_add(&reader->layout.skipped, "%zu", record->line);
        reader->layout.doubtful_skip |= title && kpca_record_fits(record, reader->layout.width);
    }
    return status == KPCA_OK && *is_row && !blank ? check_totals(reader, is_row, err) : status;
}
