/* Lists of rows, and of the columns that an option names. */
#include "dataset/encoder.h"

#include <math.h>
#include <stdlib.h>

size_t kpca_drop_missing(kpca_list *rows, const kpca_sheet *table, size_t position)
{
    const kpca_sheet_column *column = &table->columns[position];
    if (column->counts[KPCA_FIELD_MISSING] > 0) {
        size_t kept = 0;
        for (size_t k = 0; k < rows->count; k++) {
            rows->items[kept] = rows->items[k];
            kept += isnan(kpca_value_at(column, rows->items[k])) ? 0 : 1;
        }
        rows->count = kept;
    }
    return column->counts[KPCA_FIELD_MISSING];
}

typedef struct {
    const kpca_sheet *table;
    const char *option;
    kpca_notes *notes;
    kpca_list *found;
    bool *taken;
} search;

static void take(search *s, size_t position)
{
    if (!s->taken[position]) {
        s->found->items[s->found->count++] = position;
    }
    s->taken[position] = true;
}

/* The position that these digits give from 1, or KPCA_NOT_FOUND. */
static size_t position_of(const kpca_sheet *table, const char *digits)
{
    const size_t length = kpca_digit_run(digits);
    const size_t number = length <= 9 && digits[length] == '\0' ? strtoul(digits, NULL, 10) : 0;
    return number >= 1 && number <= table->width ? number - 1 : KPCA_NOT_FOUND;
}

static bool take_column(search *s, const char *name)
{
    const kpca_index *names = &s->table->layout->names;
    size_t position = kpca_names_find(names, name, KPCA_SIMILAR);
    position = position != KPCA_NOT_FOUND ? position : position_of(s->table, name);
    position = position != KPCA_NOT_FOUND ? position : kpca_names_find(names, name, KPCA_LOOSE);
    if (position != KPCA_NOT_FOUND) {
        take(s, position);
    }
    return position != KPCA_NOT_FOUND;
}

/* A range means positions where it can, and else the columns whose names are numbers within it. */
static bool take_range(search *s, const char *from, const char *to)
{
    const kpca_sheet *table = s->table;
    const kpca_index *names = &table->layout->names;
    const size_t first = position_of(table, from), last = position_of(table, to);
    const size_t first_named = kpca_names_find(names, from, KPCA_LOOSE);
    const bool named =
        first_named != KPCA_NOT_FOUND && kpca_names_find(names, to, KPCA_LOOSE) != KPCA_NOT_FOUND;
    if (first <= last && last != KPCA_NOT_FOUND) {
        for (size_t j = first; j <= last; j++) {
            take(s, j);
        }
        if (named && first_named != first) {
            kpca_notes_add(s->notes, KPCA_NOTE, "ambiguous_range",
                           "%s: took %s-%s as positions, which are the columns %s to %s; to go by "
                           "name, list each column",
                           s->option, from, to, kpca_sheet_name(table, first).text,
                           kpca_sheet_name(table, last).text);
        }
        return true;
    }
    const double a = kpca_name_number(from), b = kpca_name_number(to);
    bool any = false;
    for (size_t j = 0;
         (named || (first == KPCA_NOT_FOUND && last == KPCA_NOT_FOUND)) && j < table->width; j++) {
        const double number = kpca_name_number(kpca_name_at(names, j));
        if ((a <= number && number <= b) || (b <= number && number <= a)) {
            take(s, j);
            any = true;
        }
    }
    return any;
}

/* Takes the first item, which runs over commas if a name does. Returns its end, or NULL. */
static char *take_item(search *s, char *list)
{
    for (char *comma = list + strcspn(list, ",");; comma += 1 + strcspn(comma + 1, ",")) {
        char *end = comma;
        while (end > list && end[-1] == ' ') {
            end--;
        }
        const char cut = *end;
        *end = '\0';
        bool taken = take_column(s, list);
        char *dash = strchr(list, '-');
        if (!taken && dash && !strchr(list, ',')) {
            *dash = '\0';
            taken = take_range(s, list, dash + 1);
            *dash = '-';
        }
        *end = cut;
        if (taken || *comma == '\0') {
            return taken ? comma : NULL;
        }
    }
}

static kpca_status refuse_unknown(const search *s, const char *name, kpca_error *err)
{
    const kpca_sheet *table = s->table;
    const char *file = table->reader->name;
    if (kpca_dictionary_find(&table->columns[0].texts, name) != KPCA_NOT_FOUND) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: %s has no column %s, but a row of that name; if its samples are "
                         "columns, say --transpose",
                         s->option, file, kpca_quoted(name).text);
    }
    if (table->layout->header_line == 0 && table->layout->format == KPCA_FORMAT_PLAIN) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: %s has no column %s; it has no header, so give a number from 1 to "
                         "%zu, or say --header",
                         s->option, file, kpca_quoted(name).text, table->width);
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s: %s has no column %s; give a number from 1 to %zu, or one of %s",
                     s->option, file, kpca_quoted(name).text, table->width,
                     kpca_names_list(&table->layout->names).text);
}

kpca_status kpca_find_columns(kpca_list *columns, kpca_sheet *table, const char *option,
                              const char *text, bool is_list, kpca_notes *notes, kpca_error *err)
{
    kpca_arena *arena = &table->arena;
    *columns = (kpca_list){.items = kpca_arena_indices(arena, table->width)};
    search s = {table, option, notes, columns, kpca_arena_alloc(arena, table->width, sizeof(bool))};
    char *copy = kpca_arena_string(arena, text && is_list ? text : "");
    kpca_status status = kpca_arena_status(arena, err);
    if (status == KPCA_OK && text && !is_list && !take_column(&s, text)) {
        status = refuse_unknown(&s, text, err);
    }
    for (char *at = copy; status == KPCA_OK && *(at += strspn(at, ", ")) != '\0';) {
        char *end = take_item(&s, at);
        if (!end) {
            at[strcspn(at, ",")] = '\0';
            status = refuse_unknown(&s, at, err);
        }
        at = end;
    }
    return status;
}
