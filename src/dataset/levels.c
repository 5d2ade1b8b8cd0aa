#include "dataset/levels.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* In Aa, aa and AaBb the case is the meaning. */
static bool case_is_style(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (at[0] >= 'a' && at[0] <= 'z' && at[1] >= 'A' && at[1] <= 'Z') {
            return false;
        }
    }
    return strlen(text) > 2 || kpca_same_in_any_case(text, "no");
}

static const char *word_key(const char *text, char buffer[KPCA_PLAIN_SIZE])
{
    if (!kpca_copy_as_plain(text, buffer)) {
        return text;
    }
    const size_t length = strlen(buffer);
    if (length > 1 && buffer[length - 1] == '.' && buffer[length - 2] != '.') {
        buffer[length - 1] = '\0';
    }
    if (case_is_style(buffer)) {
        kpca_fold_case(buffer);
    }
    return buffer;
}

const char *kpca_level_key(const char *text, kpca_notation notation, char buffer[KPCA_PLAIN_SIZE])
{
    kpca_cell cell;
    kpca_read_cell(&cell, text, &notation);
    if (cell.kind != KPCA_CELL_NUMBER || cell.ambiguous) {
        return word_key(text, buffer);
    }
    (void)kpca_format_number(cell.value + 0.0, buffer); /* Adding 0 turns -0 into 0. */
    return buffer;
}

size_t kpca_find_exact_level(const kpca_coded_column *column, const char *text)
{
    size_t low = 0, high = column->level_count;
    while (high - low > 2) { /* Two class labels may be in another order. */
        const size_t middle = low + (high - low) / 2;
        if (strcmp(column->levels[middle], text) <= 0) {
            low = middle;
        } else {
            high = middle;
        }
    }
    for (; low < high; low++) {
        if (strcmp(column->levels[low], text) == 0) {
            return low;
        }
    }
    return column->level_count;
}

static bool same_value(const kpca_cell *cell, const char *level, kpca_notation trained)
{
    kpca_cell known;
    kpca_read_cell(&known, level, &trained);
    return known.kind == cell->kind && !known.ambiguous && known.value == cell->value &&
           strcmp(known.unit, cell->unit) == 0;
}

/* 2 for spellings of one level, 1 if they differ in a case that might have a meaning, else 0. */
static int likeness(const char *key, const char *level)
{
    char buffer[KPCA_PLAIN_SIZE];
    if (kpca_is_letter(*key) && kpca_is_letter(*level) && (*key | 0x20) != (*level | 0x20)) {
        return 0;
    }
    const char *known = word_key(level, buffer);
    return kpca_same_in_any_case(key, known) + (strcmp(key, known) == 0);
}

size_t kpca_find_level(const kpca_coded_column *column, kpca_notation trained, const char *text,
                       kpca_notation notation)
{
    const size_t none = column->level_count;
    size_t found = kpca_find_exact_level(column, text);
    if (found != none) {
        return found;
    }
    kpca_cell cell;
    kpca_read_cell(&cell, text, &notation);
    char buffer[KPCA_PLAIN_SIZE];
    const char *key = word_key(text, buffer);
    const bool by_value = cell.kind != KPCA_CELL_WORD && !cell.ambiguous;
    size_t near_matches = 0;
    for (size_t k = 0; cell.kind != KPCA_CELL_MISSING && k < column->level_count; k++) {
        const int match = likeness(key, column->levels[k]);
        if (match == 2 || (by_value && same_value(&cell, column->levels[k], trained))) {
            return k;
        }
        if (match == 1) {
            found = k;
            near_matches++;
        }
    }
    return near_matches == 1 ? found : none;
}

void kpca_unseen_add(kpca_unseen *unseen, const kpca_coded_column *column, const char *text)
{
    enum {
        MOST_EXAMPLES = 5
    };
    unseen->cells++;
    if (unseen->examples.count < MOST_EXAMPLES) {
        char example[3 * sizeof(kpca_phrase)];
        (void)snprintf(example, sizeof example, "%s in %s", kpca_quoted(text).text,
                       kpca_quoted(column->name).text);
        if (!strstr(unseen->examples.text, example)) {
            kpca_listing_add(&unseen->examples, "%s", example);
        }
    }
}

void kpca_unseen_note(const kpca_unseen *unseen, kpca_notes *notes)
{
    if (unseen->cells > 0) {
        kpca_notes_add(notes, KPCA_WARNING, "unseen_category",
                       "a category unseen in training counts as none of the known ones, in %s: "
                       "%s; check the spelling, or train on rows that have it",
                       kpca_counted(unseen->cells, "cell").text, unseen->examples.text);
    }
}
