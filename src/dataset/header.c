/* Which of the first lines are titles, which is the header, and where the rows begin. */
#include "dataset/layout.h"

#include "csv/unicode.h"
#include "dataset/header_row.h"

#include <stdio.h>
#include <string.h>

static const size_t no_row = SIZE_MAX;

typedef struct {
    size_t row;   /* In the sample. */
    size_t names; /* Distinct ones; 0 for a row of units. */
} candidate;

static bool holds_numbers(const kpca_layout *layout, size_t column)
{
    return layout->kinds[column] != KPCA_CELL_WORD && layout->kinds[column] != KPCA_CELL_MISSING;
}

/* A row's cells in the columns of numbers. */
typedef struct {
    size_t columns, numbers, words;
    size_t failed; /* Words that were meant as values. */
} tally;

static tally tally_cells(const kpca_layout *layout, const kpca_record *record)
{
    tally t = {0};
    for (size_t j = 0; j < layout->width && j < record->count; j++) {
        if (holds_numbers(layout, j)) {
            const kpca_cell_kind kind = kpca_kind_of_text(record->fields[j]);
            const bool word =
                kind == KPCA_CELL_WORD || (kind == KPCA_CELL_QUANTITY && layout->kinds[j] != kind);
            t.columns++;
            t.words += word;
            t.failed += word && kpca_is_failed_value(record->fields[j]);
            t.numbers += !word && kind != KPCA_CELL_MISSING;
        }
    }
    return t;
}

/* A row of data that went wrong, and so neither names nor units; but "-" may stand among units. */
static bool is_failed_row(tally t, const kpca_record *record)
{
    return t.numbers == 0 && t.failed > 0 &&
           (t.failed == t.words || (2 * t.failed >= t.words && !kpca_looks_like_units(record)));
}

static bool names_fit(const kpca_record *record, size_t width)
{
    return kpca_record_fits(record, width) || (width > 1 && kpca_used_fields(record) + 1 == width);
}

/* "1 500" may be one number. */
static bool may_be_grouped(const kpca_sample *sample, size_t row)
{
    const char *line = sample->rows[row].start.at, *gap = line + kpca_digit_run(line);
    return sample->width == 2 && *gap == ' ' && kpca_digit_run(gap + 1) == 3;
}

/* R writes row names, which are distinct and quoted, or words, or rising numbers. New rows are
 * often few and sorted, so there the numbers must count: 1, 2, 3. */
static kpca_status check_row_names(const kpca_guess *guess, size_t header, bool *found,
                                   kpca_error *err)
{
    const kpca_sample *sample = &guess->sample;
    kpca_dictionary seen = {0};
    size_t count = 0, grouped = 0;
    double last = -1;
    const bool quoted = *sample->rows[header].start.at == '"';
    *found = guess->layout->width > 2 || guess->coding; /* Else it is a title of one word. */
    for (size_t i = header + 1; *found && i < sample->count; i++) {
        if (sample->rows[i].width != sample->width) {
            continue;
        }
        const char *name = kpca_sample_record(sample, i)->fields[0];
        if (kpca_dictionary_add(&seen, name) == KPCA_NOT_FOUND) {
            kpca_dictionary_free(&seen);
            return kpca_out_of_memory(err);
        }
        const double before = last;
        const bool integer = kpca_read_integer(name, &last);
        const bool rises =
            guess->coding ? last == before + 1 || (count == 0 && last == 1) : last > before;
        grouped += may_be_grouped(sample, i);
        const bool plausible = integer
                                   ? rises || (quoted && *sample->rows[i].start.at == '"')
                                   : kpca_kind_of_text(name) == KPCA_CELL_WORD ||
                                         (quoted && kpca_kind_of_text(name) != KPCA_CELL_NUMBER);
        *found = seen.count == ++count && plausible;
    }
    *found = *found && (grouped == 0 || grouped < count);
    kpca_dictionary_free(&seen);
    return KPCA_OK;
}

/* In a table of words alone, names do not come again in their columns. */
static bool recurs_below(const kpca_guess *guess, size_t row)
{
    const kpca_sample *sample = &guess->sample;
    char first[128];
    (void)snprintf(first, sizeof first, "%s", kpca_sample_record(sample, row)->fields[0]);
    for (size_t i = row + 1; i < sample->count; i++) {
        if (strcmp(kpca_sample_record(sample, i)->fields[0], first) == 0) {
            return true;
        }
    }
    return false;
}

static kpca_look judge_words(const kpca_guess *guess, size_t row)
{
    const kpca_coding *coding = guess->coding;
    const kpca_record *record = guess->sample.record;
    for (size_t i = 0; coding && i < coding->input_count && i < record->count; i++) {
        for (size_t k = 0; k < coding->inputs[i].level_count; k++) {
            const size_t position = coding->inputs[i].position;
            if (strcmp(record->fields[position < record->count ? position : i],
                       coding->inputs[i].levels[k]) == 0) {
                return KPCA_LOOKS_LIKE_DATA;
            }
        }
    }
    return recurs_below(guess, row) ? KPCA_LOOKS_LIKE_DATA : KPCA_LOOKS_LIKE_NAMES;
}

typedef struct {
    candidate best;
    size_t doubtful; /* A row that may be names or data. */
    bool done;       /* The rows have begun. */
} search;

static bool is_full(const kpca_guess *guess, candidate c)
{
    return c.row != no_row && 2 * c.names > guess->layout->width;
}

/* More names win. Of equals the later does, as a title may have as many words; but under a wide
 * header with real delimiters comes a row of units or of stray words. */
static void offer(const kpca_guess *guess, search *s, size_t row, size_t word_columns)
{
    const kpca_record *record = kpca_split_names(guess, guess->sample.rows[row].start);
    const size_t width = guess->layout->width, names = kpca_count_names(record);
    const bool follows =
        s->best.row != no_row && s->best.row + 1 == row &&
        guess->sample.rows[row].start.line == guess->sample.rows[s->best.row].start.line + 1;
    const bool after_header = follows && is_full(guess, s->best);
    const bool may_be_title =
        guess->layout->syntax.delimiter == ' ' || (width <= 2 && word_columns == width);
    if (2 * kpca_filled_fields(record) < width || (after_header && kpca_looks_like_units(record))) {
        return;
    }
    if (names > s->best.names || (names == s->best.names && (!follows || may_be_title))) {
        s->best = (candidate){row, names};
    }
}

static void consider(const kpca_guess *guess, search *s, size_t row)
{
    const kpca_layout *layout = guess->layout;
    const kpca_record *record = kpca_split_names(guess, guess->sample.rows[row].start);
    if (!names_fit(record, layout->width)) {
        return;
    }
    const bool demanded = guess->dialect->header == KPCA_HEADER_YES &&
                          2 * kpca_filled_fields(record) >= layout->width;
    if (demanded || kpca_has_expected_names(guess->coding, record)) {
        *s = (search){{row, record->count}, no_row, true};
        return;
    }
    const tally t = tally_cells(layout, record);
    const bool whole = kpca_record_fits(record, layout->width);
    const bool prose = guess->sample.rows[row].used > layout->width;
    if (whole && !prose && is_failed_row(t, record) &&
        (is_full(guess, s->best) || guess->coding || kpca_count_names(record) == 1)) {
        s->done = true;
        return;
    }
    kpca_look look = t.words > 0 ? KPCA_LOOKS_LIKE_NAMES : KPCA_LOOKS_LIKE_DATA;
    if (t.columns == 0) {
        look = is_full(guess, s->best) ? KPCA_LOOKS_LIKE_DATA : judge_words(guess, row);
    } else if (t.numbers > 0) {
        const bool open = !is_full(guess, s->best) && (whole || t.words > 0);
        look = open ? kpca_judge_numeric_row(guess, row, t.words) : KPCA_LOOKS_LIKE_DATA;
    }
    if (look == KPCA_LOOKS_LIKE_NAMES) {
        offer(guess, s, row, t.words);
    } else if (look == KPCA_LOOKS_LIKE_EITHER && whole && s->doubtful == no_row) {
        s->doubtful = row;
    }
    s->done = look != KPCA_LOOKS_LIKE_NAMES && whole && t.words == 0 &&
              (t.columns == 0 || 2 * t.numbers > t.columns);
}

static kpca_status adopt_names(kpca_guess *guess, const kpca_record *record, kpca_error *err)
{
    kpca_layout *layout = guess->layout;
    layout->header_line = record->line;
    const tally t = tally_cells(layout, record);
    layout->numeric_header = t.words == 0 && t.numbers > 0 &&
                             !kpca_has_expected_names(guess->coding, record) &&
                             guess->dialect->header == KPCA_HEADER_GUESS;
    kpca_status status = layout->row_names ? kpca_names_add(&layout->names, "", err) : KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j + layout->row_names < layout->width; j++) {
        status = kpca_names_add(&layout->names, record->fields[j], err);
    }
    return status;
}

/* NumPy and gnuplot users write the header as a comment. */
static kpca_status adopt_comment(kpca_guess *guess, kpca_cursor comment, kpca_error *err)
{
    const kpca_layout *layout = guess->layout;
    comment.at += kpca_comment_marker(comment.at, layout->syntax);
    const kpca_record *record = kpca_split_names(guess, comment);
    const tally t = tally_cells(layout, record);
    const bool plausible = guess->coding ? kpca_has_expected_names(guess->coding, record)
                                         : t.numbers == 0 && t.words > 0;
    return plausible && kpca_record_fits(record, layout->width) ? adopt_names(guess, record, err)
                                                                : KPCA_OK;
}

static void pass_over(kpca_guess *guess, size_t row)
{
    kpca_cursor cursor = guess->sample.rows[row].start;
    const size_t line = cursor.line;
    (void)kpca_split(guess->sample.record, &cursor, guess->layout->syntax);
    guess->layout->first_line = cursor.line;
    if (line != guess->layout->header_line) {
        kpca_listing_add(&guess->layout->titles, "%zu", line);
    }
}

static bool is_units_row(const kpca_guess *guess, size_t row)
{
    const kpca_record *record = kpca_sample_record(&guess->sample, row);
    const tally t = tally_cells(guess->layout, record);
    return t.numbers == 0 && !is_failed_row(t, record) &&
           (t.words >= 2 || (t.words == 1 && kpca_looks_like_units(record)));
}

static kpca_status start_below_header(kpca_guess *guess, size_t header, kpca_error *err)
{
    const kpca_status status =
        adopt_names(guess, kpca_split_names(guess, guess->sample.rows[header].start), err);
    for (size_t i = 0; i <= header || (i < guess->sample.count && is_units_row(guess, i)); i++) {
        const kpca_cursor comment = guess->sample.rows[i].comment;
        if (i > header && comment.at) {
            kpca_listing_add(&guess->layout->titles, "%zu", comment.line);
        }
        guess->layout->doubtful_skip = i > header;
        pass_over(guess, i);
    }
    return status;
}

/* A spreadsheet pads a title with delimiters to the table's width. */
static bool is_title(const kpca_guess *guess, size_t row)
{
    const kpca_sample_row *r = &guess->sample.rows[row];
    const size_t width = guess->layout->width;
    if (r->width < width || r->used > width) {
        return 2 * r->numbers <= r->filled;
    }
    const bool prose = strchr(kpca_sample_record(&guess->sample, row)->fields[0], ' ') != NULL;
    return r->used == 1 && r->words == 1 && width > 1 && (prose || holds_numbers(guess->layout, 0));
}

static kpca_status refuse_header(const kpca_guess *guess, const kpca_sample_row *header,
                                 kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s, line %zu: %s for rows of %s; mend the header, check --delimiter, or pass "
                     "over it with --skip %zu",
                     guess->file, header->start.line, kpca_counted(header->used, "name").text,
                     kpca_counted(guess->layout->width, "field").text, header->start.line);
}

static kpca_status start_without_header(kpca_guess *guess, kpca_error *err)
{
    const kpca_sample *sample = &guess->sample;
    const kpca_layout *layout = guess->layout;
    size_t first = 0;
    for (; first + 1 < sample->count && is_title(guess, first); first++) {
        pass_over(guess, first);
        guess->layout->first_line = sample->rows[first + 1].start.line;
    }
    if (guess->dialect->header == KPCA_HEADER_NO) {
        return KPCA_OK;
    }
    const kpca_sample_row *above = first > 0 ? &sample->rows[first - 1] : NULL;
    if (above && above->filled > 1 && 2 * above->filled >= layout->width &&
        layout->syntax.delimiter != ' ') {
        return refuse_header(guess, above, err);
    }
    const kpca_cursor comment = sample->rows[first].comment;
    const kpca_status status = comment.at ? adopt_comment(guess, comment, err) : KPCA_OK;
    if (layout->header_line == 0 && kpca_counts_columns(guess, first)) {
        guess->layout->counting_line = sample->rows[first].start.line;
    }
    return status;
}

kpca_status kpca_guess_header(kpca_guess *guess, kpca_error *err)
{
    kpca_layout *layout = guess->layout;
    const kpca_sample *sample = &guess->sample;
    search s = {{no_row, 0}, no_row, guess->dialect->header == KPCA_HEADER_NO};
    for (size_t i = 0; i < sample->count && !s.done; i++) {
        consider(guess, &s, i);
    }
    if (s.doubtful != no_row && !is_full(guess, s.best)) {
        const size_t line = sample->rows[s.doubtful].start.line;
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s, line %zu: cannot tell whether this is the header or a row; say "
                         "--header or --no-header",
                         guess->file, line);
    }
    if (s.best.row == no_row) {
        return start_without_header(guess, err);
    }
    const kpca_record *names = kpca_split_names(guess, sample->rows[s.best.row].start);
    if (!kpca_record_fits(names, layout->width)) {
        const bool expected = kpca_has_expected_names(guess->coding, names);
        const kpca_status status = check_row_names(guess, s.best.row, &layout->row_names, err);
        if (status != KPCA_OK) {
            return status;
        }
        if (!layout->row_names) {
            return expected ? refuse_header(guess, &sample->rows[s.best.row], err)
                            : start_without_header(guess, err);
        }
    }
    return start_below_header(guess, s.best.row, err);
}
