#include "dataset/encoder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

kpca_status kpca_encoder_start(kpca_encoder *encoder, const kpca_coding *coding, kpca_sheet *table,
                               const size_t *sources, kpca_error *err)
{
    const size_t count = coding->input_count + coding->target_count;
    *encoder = (kpca_encoder){.coding = coding, .table = table, .sources = sources};
    encoder->levels = kpca_arena_alloc(&table->arena, count, sizeof *encoder->levels);
    const kpca_notation notation = {coding->dialect.decimal, true, coding->dialect.dates};
    for (size_t i = 0; encoder->levels && i < count; i++) {
        const kpca_coded_column *coded = &coding->inputs[i];
        for (size_t k = 0; k < coded->level_count; k++) {
            for (kpca_likeness likeness = KPCA_EXACT; likeness <= KPCA_LOOSE; likeness++) {
                char buffer[KPCA_KEY_SIZE];
                const char *key = kpca_level_key(coded->levels[k], notation, likeness, buffer);
                kpca_index_add(&encoder->levels[i], likeness, key, k, &table->arena);
            }
        }
    }
    return kpca_arena_status(&table->arena, err);
}

/* Interprets a column as categories: a text's value is its level, or level_count if it has none. */
static kpca_status find_levels(kpca_sheet *table, size_t position, const kpca_coded_column *coded,
                               const kpca_index *index, kpca_error *err)
{
    kpca_sheet_column *column = &table->columns[position];
    kpca_sheet_spell(table, position);
    for (size_t k = 0; k < column->texts.count; k++) {
        const char *text = column->texts.entries[k].text;
        size_t level = KPCA_NOT_FOUND;
        for (kpca_likeness likeness = KPCA_EXACT; level == KPCA_NOT_FOUND && likeness <= KPCA_LOOSE;
             likeness++) {
            char buffer[KPCA_KEY_SIZE];
            level = kpca_index_find(index, likeness,
                                    kpca_level_key(text, column->notation, likeness, buffer));
        }
        column->texts.entries[k].value = (double)kpca_min(level, coded->level_count);
    }
    return kpca_arena_status(&table->batch, err);
}

/* `level` is what the text was taken for, or NULL. */
static void add_odd_cell(kpca_odd_cells *odd, size_t line, const kpca_coded_column *coded,
                         const char *text, const char *level)
{
    enum {
        MOST_EXAMPLES = 5,
        MOST_LOOKED_AT = 1000
    };
    odd->first_line = odd->cells++ == 0 ? line : odd->first_line;
    if (odd->examples.count < MOST_EXAMPLES && odd->cells < MOST_LOOKED_AT) {
        char example[4 * sizeof(kpca_phrase)];
        (void)snprintf(example, sizeof example, "%s%s%s in %s", kpca_quoted(text).text,
                       level ? " as " : "", level ? kpca_quoted(level).text : "",
                       kpca_quoted(coded->name).text);
        if (!strstr(odd->examples.text, example)) {
            kpca_listing_add(&odd->examples, "%s", example);
        }
    }
}

/* Notes the cells of coded column i that are unreadable, unseen or spelled in another way. */
static void review(kpca_encoder *encoder, size_t i, size_t position, const kpca_list *list)
{
    const kpca_sheet *table = encoder->table;
    const kpca_coded_column *coded = &encoder->coding->inputs[i];
    const kpca_sheet_column *column = &table->columns[position];
    const bool is_input = i < encoder->coding->input_count;
    for (size_t k = 0; k < list->count; k++) {
        const size_t row = list->items[k], number = kpca_text_of_cell(column->cells[row]);
        if (number == KPCA_NOT_FOUND) {
            continue;
        }
        const char *text = column->texts.entries[number].text;
        const double value = column->texts.entries[number].value;
        if (isinf(value)) {
            add_odd_cell(&encoder->unreadable, table->lines[row], coded, text, NULL);
        } else if (coded->level_count > 0 && (size_t)value == coded->level_count) {
            add_odd_cell(is_input ? &encoder->unseen_levels : &encoder->unseen_classes,
                         table->lines[row], coded, text, NULL);
        } else if (coded->level_count > 0 && strcmp(text, coded->levels[(size_t)value]) != 0 &&
                   (is_input || kpca_kind_of_text(text, NULL) == KPCA_FIELD_WORD)) {
            add_odd_cell(&encoder->respelled, table->lines[row], coded, text,
                         coded->levels[(size_t)value]);
        }
    }
}

static kpca_status interpret(kpca_encoder *encoder, size_t i, size_t position,
                             const kpca_list *list, kpca_error *err)
{
    const kpca_coded_column *coded = &encoder->coding->inputs[i];
    kpca_sheet *table = encoder->table;
    const bool category = coded->kind == KPCA_INPUT_CATEGORY;
    const kpca_status status = category
                                   ? find_levels(table, position, coded, &encoder->levels[i], err)
                                   : kpca_read_numbers(table, position, coded, "", err);

    /* Rows to predict need no target, so one that cannot be read only gets a warning. */
    const bool forgiven =
        status == KPCA_ERR_INPUT && table->expected.live && i >= encoder->coding->input_count;
    if (forgiven || (category && status == KPCA_OK)) {
        review(encoder, i, position, list);
    }
    return forgiven ? KPCA_OK : status;
}

void kpca_copy_values(double *out, const kpca_sheet_column *column, const kpca_list *rows)
{
    for (size_t k = 0; k < rows->count; k++) {
        const double value = column ? kpca_value_at(column, rows->items[k]) : NAN;
        out[k] = isinf(value) ? NAN : value;
    }
}

/* `out` starts as zeros. */
static void copy_one_hot(double *out, const kpca_sheet_column *column, const kpca_list *list,
                         size_t levels)
{
    for (size_t k = 0; k < list->count; k++) {
        const double level = kpca_value_at(column, list->items[k]);
        for (size_t j = 0; isnan(level) && j < levels; j++) {
            out[j * list->count + k] = NAN;
        }
        if (level < (double)levels) {
            out[(size_t)level * list->count + k] = 1;
        }
    }
}

static kpca_status allocate_rows(kpca_rows *rows, const kpca_coding *coding,
                                 const kpca_sheet *table, const kpca_list *list, kpca_error *err)
{
    const size_t width = kpca_coding_width(coding);
    if ((uint64_t)list->count * width > KPCA_MAX_CELLS) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: %zu rows of %zu coded columns are past the limit of %d cells; use "
                         "fewer rows, or leave out columns with many categories",
                         table->reader->name, list->count, width, KPCA_MAX_CELLS);
    }
    rows->x = kpca_arena_matrix(&rows->arena, list->count, width);
    rows->y = kpca_arena_matrix(&rows->arena, list->count, coding->target_count);
    rows->lines = kpca_arena_indices(&rows->arena, list->count);
    for (size_t k = 0; rows->lines && k < list->count; k++) {
        rows->lines[k] = table->lines[list->items[k]];
    }
    return kpca_arena_status(&rows->arena, err);
}

kpca_status kpca_encode(kpca_encoder *encoder, const kpca_list *list, bool last_use,
                        kpca_rows *rows, kpca_error *err)
{
    const kpca_coding *coding = encoder->coding;
    kpca_sheet *table = encoder->table;
    kpca_status status = allocate_rows(rows, coding, table, list, err);
    for (size_t i = 0, j = 0; status == KPCA_OK && i < coding->input_count + coding->target_count;
         i++) {
        const kpca_coded_column *coded = &coding->inputs[i];
        const size_t source = encoder->sources ? encoder->sources[i] : coded->position;
        kpca_sheet_column *column = source == KPCA_NOT_FOUND ? NULL : &table->columns[source];
        status = column ? interpret(encoder, i, source, list, err) : KPCA_OK;
        if (status == KPCA_OK && i >= coding->input_count) {
            kpca_copy_values(kpca_column(&rows->y, i - coding->input_count), column, list);
        } else if (status == KPCA_OK && column) {
            if (coded->kind == KPCA_INPUT_CATEGORY) {
                copy_one_hot(kpca_column(&rows->x, j), column, list, coded->level_count);
            } else {
                kpca_copy_values(kpca_column(&rows->x, j), column, list);
            }
            j += kpca_coded_width(coded);
            free(last_use ? column->cells : NULL);
            column->cells = last_use ? NULL : column->cells;
        }
    }
    return status;
}

void kpca_encoder_add_notes(const kpca_encoder *encoder, kpca_notes *notes)
{
    const struct {
        const kpca_odd_cells *odd;
        const char *code, *what, *remedy;
    } kinds[] = {{&encoder->respelled, "merged_spellings",
                  "spellings that differ only in case or form count as one category", ""},
                 {&encoder->unseen_levels, "unseen_category",
                  "a category was never seen in training, so the result is a guess",
                  "; check the spelling, or train on rows that have it"},
                 {&encoder->unseen_classes, "unseen_class",
                  "a class unseen in training cannot be predicted, and counts as an error",
                  "; check the spelling, or train on rows that have it"},
                 {&encoder->unreadable, "unreadable_target",
                  "the target is unlike the training rows'", "; no error is measured there"}};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const kpca_odd_cells *odd = kinds[k].odd;
        if (odd->cells > 0) {
            kpca_notes_add(notes, odd == &encoder->respelled ? KPCA_NOTE : KPCA_WARNING,
                           kinds[k].code, "%s, in %s, first on line %zu: %s%s", kinds[k].what,
                           kpca_counted(odd->cells, "cell").text, odd->first_line,
                           odd->examples.text, kinds[k].remedy);
        }
    }
}
