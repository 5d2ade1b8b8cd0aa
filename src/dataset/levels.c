/* When two spellings are one category. */
#include "dataset/selection.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In AaBb, and in most codes of one or two letters, the case is the meaning. A doubled letter, as
 * in the genotypes AA and aa, is not even loosely like another case of it. */
static bool case_matters(const char *text, kpca_likeness likeness)
{
    const size_t length = strlen(text);
    if (likeness == KPCA_LOOSE) {
        return length == 2 && kpca_is_letter(*text) && (text[0] | 0x20) == (text[1] | 0x20);
    }
    for (const char *at = text; *at; at++) {
        if (at[0] >= 'a' && at[0] <= 'z' && at[1] >= 'A' && at[1] <= 'Z') {
            return true;
        }
    }
    return length <= 2 && !kpca_is_one_of(text, (const char *const[]){"no", NULL});
}

const char *kpca_level_key(const char *text, kpca_notation notation, kpca_likeness likeness,
                           char buffer[KPCA_KEY_SIZE])
{
    char plain[KPCA_KEY_SIZE];
    if (likeness == KPCA_EXACT || kpca_plain(text, plain) != plain) {
        return text;
    }
    const kpca_field field = kpca_read_field(plain, &notation);

    /* 1.10, 007 and 1E2 may be codes. A longer number than a double holds surely is one. */
    const bool has_value = field.kind != KPCA_FIELD_WORD && field.kind != KPCA_FIELD_MISSING &&
                           !field.ambiguous && kpca_digit_run(plain) <= 15;
    const bool integer = field.kind == KPCA_FIELD_NUMBER && field.value == floor(field.value) &&
                         !strpbrk(plain, "eEdD") && !(plain[0] == '0' && kpca_is_digit(plain[1]));
    if (has_value && (integer || likeness == KPCA_LOOSE)) { /* Adding 0 turns -0 into 0. */
        (void)snprintf(buffer, KPCA_KEY_SIZE, "\n%d %a %s", field.kind, field.value + 0.0,
                       field.unit);
        return buffer;
    }
    const size_t length = strlen(plain);
    if (length > 1 && plain[length - 1] == '.' && plain[length - 2] != '.') {
        plain[length - 1] = '\0';
    }
    if (case_matters(plain, likeness) || kpca_lowered(plain, buffer) != buffer) {
        memcpy(buffer, plain, length + 1);
    }
    return buffer;
}

kpca_status kpca_number_levels(kpca_sheet *table, size_t position, kpca_likeness likeness,
                               kpca_error *err)
{
    kpca_sheet_column *column = &table->columns[position];
    kpca_dictionary keys = {0};
    kpca_sheet_spell(table, position);
    for (size_t k = 0; k < column->texts.count; k++) {
        char buffer[KPCA_KEY_SIZE];
        kpca_entry *entry = &column->texts.entries[k];
        const char *key = kpca_level_key(entry->text, column->notation, likeness, buffer);
        entry->value = (double)kpca_dictionary_add(&keys, key, &table->batch);
    }
    return kpca_arena_status(&table->batch, err);
}

typedef struct {
    const char *text;
    size_t cells, level; /* The level is the number that kpca_number_levels gave. */
    bool is_class;
    double number; /* Of a class in a column of numbers; else 0. */
} spelling;

/* Classes go by number, or by the alphabet whatever their case: which spelling of a label was kept
 * must not decide its place. */
static int compare_levels(const void *first, const void *second)
{
    const spelling *a = first, *b = second;
    char key_a[KPCA_KEY_SIZE], key_b[KPCA_KEY_SIZE];
    int order = (a->number > b->number) - (a->number < b->number);
    if (order == 0 && a->is_class) {
        order = strcmp(kpca_lowered(a->text, key_a), kpca_lowered(b->text, key_b));
    }
    return order != 0 ? order : strcmp(a->text, b->text);
}

/* Writes the commonest spelling of each level that the rows have, and counts those levels. */
static size_t choose_spellings(spelling *best, size_t *uses, const kpca_sheet_column *column,
                               const kpca_list *rows)
{
    for (size_t k = 0; k < rows->count; k++) {
        const size_t text = kpca_text_of_cell(column->cells[rows->items[k]]);
        if (text != KPCA_NOT_FOUND) {
            uses[text]++;
        }
    }
    for (size_t k = 0; k < column->texts.count; k++) {
        const size_t level = (size_t)column->texts.entries[k].value;
        if (uses[k] > best[level].cells) {
            best[level] = (spelling){column->texts.entries[k].text, uses[k], .level = level};
        }
    }
    size_t count = 0;
    for (size_t k = 0; k < column->texts.count; k++) {
        best[count] = best[k];
        count += best[k].cells > 0;
    }
    return count;
}

kpca_status kpca_collect_levels(kpca_selection *s, kpca_coded_column *coded, bool classes,
                                kpca_error *err)
{
    kpca_sheet_column *column = &s->table->columns[coded->position];
    spelling *best = kpca_arena_alloc(&s->table->arena, column->texts.count, sizeof *best);
    if (!best) {
        return kpca_out_of_memory(err);
    }
    size_t *uses = kpca_counters(s, column->texts.count);
    const size_t count = coded->level_count = choose_spellings(best, uses, column, &s->train);
    if (count > KPCA_MAX_NAMED_LEVELS || column->overflowed) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: column %s has more categories than the limit of %d; merge some, or "
                         "do not name it",
                         s->table->reader->name, kpca_quoted(coded->name).text,
                         KPCA_MAX_NAMED_LEVELS);
    }
    for (size_t k = 0; classes && k < count; k++) {
        kpca_notation notation = column->notation;
        const kpca_field field = kpca_read_field(best[k].text, &notation);
        best[k].is_class = true;
        best[k].number = coded->kind == KPCA_INPUT_CATEGORY ? 0 : field.value;
    }
    qsort(best, count, sizeof *best, compare_levels);
    kpca_arena *strings = &s->coding->arena;
    coded->kind = KPCA_INPUT_CATEGORY;
    coded->levels = kpca_arena_alloc(strings, count, sizeof *coded->levels);
    for (size_t k = 0; coded->levels && k < count; k++) {
        coded->levels[k] = kpca_arena_string(strings, best[k].text);
        uses[best[k].level] = k; /* From here on it holds the new numbers. */
    }
    for (size_t k = 0; k < column->texts.count; k++) {
        column->texts.entries[k].value = (double)uses[(size_t)column->texts.entries[k].value];
    }
    return kpca_arena_status(strings, err);
}
