#include "table/levels.h"

#include "table/unicode.h"

#include <stdio.h>
#include <string.h>

const char *kpca_level_key(const char *text, kpca_notation notation, char buffer[KPCA_NUMBER_SIZE])
{
    static const char *const answers[] = {"true", "false", "yes", "no", NULL};
    if (kpca_is_one_of(text, answers)) {
        memcpy(buffer, text, strlen(text) + 1);
        kpca_fold_case(buffer);
        return buffer;
    }
    kpca_cell cell;
    kpca_read_cell(&cell, text, &notation);
    if (cell.kind != KPCA_CELL_NUMBER || cell.ambiguous) {
        return text;
    }
    (void)kpca_format_number(cell.value + 0.0, buffer); /* Adding 0 turns -0 into 0. */
    return buffer;
}

static size_t find_exact(const kpca_coded_column *column, const char *text)
{
    size_t low = 0, high = column->level_count;
    while (high - low > 2) { /* Two class labels may be in numeric order instead. */
        const size_t middle = low + (high - low) / 2;
        *(strcmp(column->levels[middle], text) <= 0 ? &low : &high) = middle;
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

size_t kpca_find_level(const kpca_coded_column *column, kpca_notation trained, const char *text,
                       kpca_notation notation)
{
    const size_t none = column->level_count;
    size_t found = find_exact(column, text);
    if (found != none) {
        return found;
    }
    kpca_cell cell;
    kpca_read_cell(&cell, text, &notation);
    const bool by_value = cell.kind != KPCA_CELL_WORD && !cell.ambiguous;
    for (size_t k = 0; k < column->level_count; k++) {
        const char *level = column->levels[k];
        if (by_value ? same_value(&cell, level, trained) : kpca_same_in_any_case(text, level)) {
            if (found != none) {
                return none;
            }
            found = k;
        }
    }
    return found;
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
