#include "dataset/typing.h"

#include "base/memory.h"
#include "csv/unicode.h"
#include "dataset/levels.h"
#include "dataset/misfit.h"

#include <math.h>
#include <stdio.h>

enum {
    FEW_TEXTS = 20,
    ENOUGH_CODES = 10
};

typedef struct {
    kpca_store *store;
    size_t position;
    kpca_stored_column *column;
    kpca_cell *texts; /* What each text means under the column's final notation. */

    /* Of each kind, under any notation. */
    size_t cells[KPCA_CELL_KINDS], distinct[KPCA_CELL_KINDS];
    size_t present;
    bool fractions, several_units;
} survey;

static kpca_cell_kind bare_kind(const kpca_stored_column *column)
{
    return column->bare_dates ? KPCA_CELL_DATE : KPCA_CELL_NUMBER;
}

static void count_cells(survey *s)
{
    const kpca_stored_column *column = s->column;
    const bool all_spelled = !column->bare_dates && column->spelled_count < KPCA_KEPT_SPELLINGS;
    for (size_t i = 0; i < column->length; i++) {
        const size_t text = kpca_cell_text(column->cells[i]);
        const bool bare = text == KPCA_NOT_FOUND;
        const kpca_cell_kind kind = bare ? bare_kind(column) : s->texts[text].kind;
        const double value = bare ? column->cells[i] : s->texts[text].value;
        if (!bare || !isnan(value)) {
            s->present++;
            s->cells[kind]++;
            s->distinct[kind] += bare && !all_spelled;
            s->fractions = s->fractions || (kind != KPCA_CELL_WORD && value != floor(value));
        }
    }
}

static void read_texts(survey *s)
{
    kpca_stored_column *column = s->column;
    for (size_t k = 0; k < column->texts.count; k++) {
        const char *text = kpca_dictionary_at(&column->texts, k);
        kpca_cell *cell = &s->texts[k];
        kpca_notation notation = column->notation;
        kpca_read_cell(cell, text, &notation);
        if (cell->kind == KPCA_CELL_WORD) { /* 1,5 among points is at odds, but no category. */
            cell->kind = kpca_kind_of_text(text);
            cell->ambiguous = true;
        }
        s->distinct[cell->kind]++;
        if (cell->kind == KPCA_CELL_QUANTITY && column->unit[0] == '\0') {
            memcpy(column->unit, cell->unit, KPCA_UNIT_SIZE);
        } else if (cell->kind == KPCA_CELL_QUANTITY) {
            s->several_units = s->several_units || strcmp(column->unit, cell->unit) != 0;
        }
    }
}

/* Ticket numbers: integers, and among them many different codes such as "A/5 21171". */
static bool holds_codes(const survey *s)
{
    size_t codes = 0;
    for (size_t k = 0; k < s->column->texts.count; k++) {
        const char *text = kpca_dictionary_at(&s->column->texts, k);
        codes += s->texts[k].kind == KPCA_CELL_WORD && *text >= 'A' && *text <= 'Z' &&
                 strpbrk(text, "0123456789");
    }
    return !s->fractions && codes >= ENOUGH_CODES && 10 * codes >= s->present &&
           2 * s->column->texts.count > s->cells[KPCA_CELL_WORD];
}

static bool has_few_repeating_texts(const survey *s)
{
    const size_t texts = s->column->texts.count;
    return texts <= FEW_TEXTS && 2 * texts <= s->present;
}

/* 2WD, 4WD and AWD; not 5 kg, $5 or a placeholder among measurements. */
static bool holds_grades(const survey *s)
{
    bool grades = has_few_repeating_texts(s) && !s->fractions &&
                  kpca_is_letter(s->column->unit[0]) &&
                  s->cells[KPCA_CELL_NUMBER] + s->cells[KPCA_CELL_DATE] == 0;
    for (size_t k = 0; grades && k < s->column->texts.count; k++) {
        const char *text = kpca_dictionary_at(&s->column->texts, k);
        grades = !strpbrk(text, " <>") && !kpca_is_placeholder(text);
    }
    return grades;
}

static kpca_cell_kind prevailing_kind(const survey *s)
{
    kpca_cell_kind kind = KPCA_CELL_NUMBER;
    for (kpca_cell_kind k = KPCA_CELL_QUANTITY; k <= KPCA_CELL_DATE; k++) {
        kind = s->cells[k] > s->cells[kind] ? k : kind;
    }
    const size_t words = s->cells[KPCA_CELL_WORD];
    if (words == 0 && !s->several_units) {
        return kind;
    }
    if (s->column->bare_dates) {
        return KPCA_CELL_DATE;
    }
    if (kind == KPCA_CELL_QUANTITY && s->several_units) { /* 1 year, 2 years; 1A, 1B */
        const bool few = has_few_repeating_texts(s);
        return !s->fractions && (few || 2 * words > s->present) ? KPCA_CELL_WORD : kind;
    }

    /* Words win only with both the most cells and the most variety: "n.d." may fill most of a
     * column of measurements. A fraction is a measurement, except in free text. */
    const size_t variety = s->distinct[KPCA_CELL_WORD];
    const bool varied = variety >= s->distinct[kind] && (!s->fractions || variety > FEW_TEXTS);
    return (2 * words > s->present && varied) || holds_codes(s) || holds_grades(s) ? KPCA_CELL_WORD
                                                                                   : kind;
}

static kpca_status refuse(const survey *s, size_t row, kpca_cell_kind kind, kpca_error *err)
{
    const kpca_stored_column *column = s->column;
    const size_t text = kpca_cell_text(column->cells[row]);
    char digits[KPCA_NUMBER_SIZE] = "";
    if (text == KPCA_NOT_FOUND) {
        (void)kpca_format_number(column->cells[row], digits);
    }
    char remedy[256];
    (void)snprintf(
        remedy, sizeof remedy, "%s%s",
        s->column->role == KPCA_ROLE_INPUT
            ? "; --categorical reads the column as categories, and --ignore leaves it out"
            : "",
        row == 0 ? "; if this is no data row, see --header and --skip" : "");
    const kpca_misfit misfit = {
        .file = s->store->file.text,
        .column_name = kpca_name_at(&s->store->names, s->position),
        .text = text == KPCA_NOT_FOUND ? digits : kpca_dictionary_at(&column->texts, text),
        .line = s->store->lines[row],
        .position = s->position,
        .notation = column->notation,
        .remedy = remedy};
    return kpca_refuse_cell(&misfit, kind, column->unit, err);
}

static kpca_status convert_to_numbers(const survey *s, kpca_cell_kind kind, kpca_error *err)
{
    kpca_stored_column *column = s->column;
    if (kind != KPCA_CELL_QUANTITY) {
        column->unit[0] = '\0';
    }
    for (size_t i = 0; i < column->length; i++) {
        const size_t text = kpca_cell_text(column->cells[i]);
        if (text == KPCA_NOT_FOUND) {
            if (kind != bare_kind(column) && !isnan(column->cells[i])) {
                return refuse(s, i, kind, err);
            }
            continue;
        }
        const kpca_cell *cell = &s->texts[text];
        if (cell->kind != kind || cell->ambiguous || strcmp(cell->unit, column->unit) != 0 ||
            (kind == KPCA_CELL_DATE && cell->time_of_day != column->times_of_day)) {
            return refuse(s, i, kind, err);
        }
        column->cells[i] = cell->value;
    }
    column->kind = kind == KPCA_CELL_DATE ? KPCA_COLUMN_DATE : KPCA_COLUMN_NUMBER;
    return KPCA_OK;
}

/* The levels' keys and their commonest spellings, numbered alike. */
typedef struct {
    kpca_dictionary keys, spellings;
} level_set;

static size_t add_level(level_set *levels, const char *text, kpca_notation notation)
{
    char buffer[KPCA_PLAIN_SIZE];
    const size_t known = levels->keys.count;
    const size_t level = kpca_dictionary_add(&levels->keys, kpca_level_key(text, notation, buffer));
    return level == known ? kpca_dictionary_add(&levels->spellings, text) : level;
}

typedef struct {
    size_t text, cells;
} usage;

static int commonest_first(const void *a, const void *b)
{
    const usage *u = a, *v = b;
    if (u->cells != v->cells) {
        return u->cells > v->cells ? -1 : 1;
    }
    return u->text < v->text ? -1 : 1;
}

/* Sets each text's value to its level. False if memory runs out. */
static bool level_texts(const survey *s, level_set *levels)
{
    const kpca_stored_column *column = s->column;
    const size_t count = column->texts.count;
    usage *usages = kpca_alloc(count, sizeof *usages);
    if (!usages) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        usages[k].text = k;
    }
    for (size_t i = 0; i < column->length; i++) {
        const size_t text = kpca_cell_text(column->cells[i]);
        if (text != KPCA_NOT_FOUND) {
            usages[text].cells++;
        }
    }
    qsort(usages, count, sizeof *usages, commonest_first);
    size_t level = 0;
    for (size_t k = 0; level != KPCA_NOT_FOUND && k < count; k++) {
        const size_t text = usages[k].text;
        level = add_level(levels, kpca_dictionary_at(&column->texts, text), column->notation);
        s->texts[text].value = (double)level;
    }
    free(usages);
    return level != KPCA_NOT_FOUND;
}

static kpca_status convert_to_levels(const survey *s, kpca_error *err)
{
    kpca_stored_column *column = s->column;
    const char mark = column->notation.decimal == ',' ? ',' : '.';
    level_set levels = {0};
    size_t level = level_texts(s, &levels) ? 0 : KPCA_NOT_FOUND;
    column->respelled = levels.keys.count < column->texts.count;
    for (size_t i = 0; level != KPCA_NOT_FOUND && i < column->length; i++) {
        const size_t text = kpca_cell_text(column->cells[i]);
        if (text != KPCA_NOT_FOUND) {
            column->cells[i] = s->texts[text].value;
        } else if (!isnan(column->cells[i])) {
            char digits[KPCA_NUMBER_SIZE];
            (void)kpca_format_number(column->cells[i], digits);
            char *point = strchr(digits, '.');
            if (point) {
                *point = mark;
            }
            level = add_level(&levels, digits, (kpca_notation){.decimal = mark});
            column->cells[i] = (double)level;
        }
    }
    kpca_dictionary_free(&levels.keys);
    kpca_dictionary_free(&column->texts);
    column->texts = levels.spellings;
    column->kind = KPCA_COLUMN_CATEGORY;
    column->unit[0] = '\0';
    return level == KPCA_NOT_FOUND ? kpca_out_of_memory(err) : KPCA_OK;
}

kpca_status kpca_type_column(kpca_store *store, size_t position, kpca_error *err)
{
    survey s = {.store = store, .position = position, .column = &store->columns[position]};
    if (s.column->typed) {
        return KPCA_OK;
    }
    s.column->typed = true;
    s.texts = kpca_alloc(s.column->texts.count, sizeof *s.texts);
    if (!s.texts) {
        return kpca_out_of_memory(err);
    }
    read_texts(&s);
    const size_t *counts = s.column->counts;
    const bool settled = s.column->overflowed || s.column->categorical;
    kpca_cell_kind kind = settled ? KPCA_CELL_WORD : KPCA_CELL_NUMBER;
    if (counts[KPCA_CELL_QUANTITY] + counts[KPCA_CELL_DATE] + counts[KPCA_CELL_WORD] > 0 &&
        !settled && !(store->libsvm && position > 0)) {
        count_cells(&s);
        kind = prevailing_kind(&s);
    }
    const kpca_status status =
        kind == KPCA_CELL_WORD ? convert_to_levels(&s, err) : convert_to_numbers(&s, kind, err);
    free(s.texts);
    return status;
}

const char *kpca_spelling(const kpca_stored_column *column, double value,
                          char buffer[KPCA_NUMBER_SIZE])
{
    if (column->kind == KPCA_COLUMN_CATEGORY) {
        return kpca_dictionary_at(&column->texts, (size_t)value);
    }
    for (size_t k = 0; k < column->texts.count; k++) {
        const char *text = kpca_dictionary_at(&column->texts, k);
        kpca_notation notation = column->notation;
        kpca_cell cell;
        kpca_read_cell(&cell, text, &notation);
        if (cell.value == value) {
            return text;
        }
    }
    (void)kpca_format_number(value, buffer);
    return buffer;
}
