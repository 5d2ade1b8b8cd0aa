/* From the planned columns and rows to the coding and the matrices. */
#include "dataset/plan.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "dataset/levels.h"

#include <math.h>

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static kpca_status copy_levels(kpca_coded_column *coded, const kpca_dictionary *texts,
                               const bool *seen, size_t count, kpca_error *err)
{
    coded->levels = kpca_alloc(count, sizeof *coded->levels);
    bool copied = coded->levels != NULL;
    for (size_t k = 0; copied && k < texts->count; k++) {
        if (seen[k]) {
            char *level = kpca_duplicate_string(kpca_dictionary_at(texts, k));
            coded->levels[coded->level_count++] = level;
            copied = level != NULL;
        }
    }
    if (!copied) {
        return kpca_out_of_memory(err);
    }
    qsort(coded->levels, count, sizeof *coded->levels, compare_strings);
    return KPCA_OK;
}

static kpca_status find_levels(const kpca_plan *plan, kpca_coded_column *coded, kpca_error *err)
{
    const kpca_stored_column *column = &plan->store.columns[coded->position];
    size_t count = 0;
    bool *seen = kpca_levels_in(column, &plan->train, &count);
    kpca_status status = KPCA_OK;
    if (!seen) {
        status = kpca_out_of_memory(err);
    } else if (count > KPCA_MAX_NAMED_LEVELS || column->overflowed) {
        status =
            kpca_fail(err, KPCA_ERR_INPUT,
                      "%s: column %s has more categories than the limit of %d; take it out of %s",
                      plan->store.file.text, kpca_quoted(coded->name).text, KPCA_MAX_NAMED_LEVELS,
                      column->categorical ? "--categorical" : "--columns");
    } else {
        status = copy_levels(coded, &column->texts, seen, count, err);
    }
    free(seen);
    return status;
}

static kpca_status describe(const kpca_store *store, size_t position, kpca_coding *coding,
                            kpca_coded_column *coded, kpca_error *err)
{
    const kpca_stored_column *column = &store->columns[position];
    *coded =
        (kpca_coded_column){.name = kpca_duplicate_string(kpca_name_at(&store->names, position)),
                            .position = position,
                            .kind = column->kind,
                            .unit = column->unit[0] ? kpca_duplicate_string(column->unit) : NULL};
    if (column->kind == KPCA_COLUMN_NUMBER && !coding->decimal) {
        coding->decimal = column->notation.decimal;
    }
    if (column->kind == KPCA_COLUMN_DATE) {
        coded->days = column->times_of_day ? KPCA_DAYS_ABSENT : KPCA_DAYS_GIVEN;
        coding->dates = coding->dates ? coding->dates : column->notation.dates;
    }
    return coded->name && (coded->unit || !column->unit[0]) ? KPCA_OK : kpca_out_of_memory(err);
}

static kpca_status build_coding(const kpca_plan *plan, kpca_coding *coding, kpca_error *err)
{
    const kpca_store *store = &plan->store;
    *coding = (kpca_coding){.inputs = kpca_alloc(store->width, sizeof *coding->inputs),
                            .file_columns = store->width,
                            .has_header = store->has_header,
                            .delimiter = store->delimiter,
                            .zero_based = store->zero_based};
    if (!coding->inputs) {
        return kpca_out_of_memory(err);
    }
    for (size_t j = 0; j < store->width; j++) {
        coding->input_count += store->columns[j].role == KPCA_ROLE_INPUT;
    }
    coding->targets = coding->inputs + coding->input_count;
    coding->target_count = 1;
    kpca_coded_column *next = coding->inputs;
    kpca_status status = describe(store, plan->target, coding, coding->targets, err);
    for (size_t j = 0; status == KPCA_OK && j < store->width; j++) {
        if (store->columns[j].role == KPCA_ROLE_INPUT) {
            kpca_coded_column *input = next++;
            status = describe(store, j, coding, input, err);
            if (status == KPCA_OK && input->kind == KPCA_COLUMN_CATEGORY) {
                status = find_levels(plan, input, err);
            }
        }
    }
    return status;
}

static void note_recoded(const kpca_plan *plan, const kpca_coding *coding)
{
    kpca_notes *notes = plan->notes;
    kpca_listing categories = {0}, respelled = {0}, dates = {0}, units = {0};
    for (size_t i = 0; i <= coding->input_count; i++) {
        const bool is_input = i < coding->input_count;
        const kpca_coded_column *column = &coding->inputs[i];
        const kpca_phrase name = kpca_quoted(column->name);
        if (plan->store.columns[column->position].respelled) {
            kpca_listing_add(&respelled, "%s", name.text);
        }
        if (column->kind == KPCA_COLUMN_CATEGORY && is_input) {
            kpca_listing_add(&categories, "%s (%s)", name.text,
                             kpca_counted(column->level_count, "level").text);
        } else if (column->kind == KPCA_COLUMN_DATE) {
            kpca_listing_add(&dates, "%s", name.text);
        } else if (column->unit) {
            kpca_listing_add(&units, "%s (%s)", name.text, column->unit);
        }
    }
    if (categories.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "one_hot", "one-hot coded: %s", categories.text);
    }
    if (respelled.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "merged_spellings",
                       "spellings that differ only in case or form count as one category in %s",
                       respelled.text);
    }
    if (dates.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "dates", "dates and times read as seconds: %s",
                       dates.text);
    }
    if (units.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "units", "numbers read without their units: %s",
                       units.text);
    }
}

static void gather(double *out, const double *cells, const kpca_row_list *list)
{
    for (size_t k = 0; k < list->count; k++) {
        out[k] = cells[list->rows[k]];
    }
}

/* Everything but the entries of x. */
static kpca_status start_rows(const kpca_plan *plan, const kpca_row_list *list,
                              const kpca_coding *coding, double positive, kpca_rows *rows,
                              kpca_error *err)
{
    if (list->count == 0) {
        return KPCA_OK;
    }
    const bool has_signal = plan->signal != KPCA_NOT_FOUND && list == &plan->train;
    (void)kpca_matrix_new(&rows->y, list->count, 1, NULL);
    rows->lines = kpca_alloc(list->count, sizeof *rows->lines);
    rows->signal = has_signal ? kpca_alloc(list->count, sizeof *rows->signal) : NULL;
    if (!rows->y.data || !rows->lines || (has_signal && !rows->signal)) {
        return kpca_out_of_memory(err);
    }
    gather(rows->y.data, plan->store.columns[plan->target].cells, list);
    if (has_signal) {
        gather(rows->signal, plan->store.columns[plan->signal].cells, list);
    }
    for (size_t k = 0; k < list->count; k++) {
        rows->lines[k] = plan->store.lines[list->rows[k]];
        if (coding->targets[0].kind == KPCA_COLUMN_CATEGORY) {
            rows->y.data[k] = rows->y.data[k] == positive;
        }
    }
    return kpca_matrix_new(&rows->x, list->count, kpca_coding_width(coding), err);
}

/* A category's cells become the numbers of its levels, level_count standing for none. */
static kpca_status number_levels(kpca_stored_column *column, const kpca_coded_column *coded,
                                 const kpca_row_list *test, kpca_unseen *unseen, kpca_error *err)
{
    size_t *levels = kpca_alloc(column->texts.count, sizeof *levels);
    if (!levels) {
        return kpca_out_of_memory(err);
    }
    for (size_t k = 0; k < column->texts.count; k++) {
        levels[k] = kpca_find_exact_level(coded, kpca_dictionary_at(&column->texts, k));
    }
    for (size_t k = 0; k < test->count; k++) {
        const size_t text = (size_t)column->cells[test->rows[k]];
        if (levels[text] == coded->level_count) {
            kpca_unseen_add(unseen, coded, kpca_dictionary_at(&column->texts, text));
        }
    }
    for (size_t i = 0; i < column->length; i++) {
        if (!isnan(column->cells[i])) {
            column->cells[i] = (double)levels[(size_t)column->cells[i]];
        }
    }
    free(levels);
    return KPCA_OK;
}

static void fill_input(const double *cells, const kpca_coded_column *coded,
                       const kpca_row_list *list, kpca_matrix *x, size_t first)
{
    for (size_t k = 0; k < list->count; k++) {
        const double cell = cells[list->rows[k]];
        if (coded->kind != KPCA_COLUMN_CATEGORY) {
            kpca_column(x, first)[k] = cell;
        } else if ((size_t)cell < coded->level_count) {
            kpca_column(x, first + (size_t)cell)[k] = 1;
        }
    }
}

/* Each stored column is freed once copied, so the table is never in memory twice. */
static kpca_status fill_inputs(kpca_plan *plan, kpca_dataset *dataset, kpca_error *err)
{
    kpca_unseen unseen = {0};
    size_t first = 0;
    for (size_t i = 0; i < dataset->coding.input_count; i++) {
        const kpca_coded_column *coded = &dataset->coding.inputs[i];
        kpca_stored_column *column = &plan->store.columns[coded->position];
        if (coded->kind == KPCA_COLUMN_CATEGORY) {
            const kpca_status status = number_levels(column, coded, &plan->test, &unseen, err);
            if (status != KPCA_OK) {
                return status;
            }
        }
        fill_input(column->cells, coded, &plan->train, &dataset->train.x, first);
        fill_input(column->cells, coded, &plan->test, &dataset->test.x, first);
        free(column->cells);
        column->cells = NULL;
        first += kpca_coded_width(coded);
    }
    kpca_unseen_note(&unseen, plan->notes);
    return KPCA_OK;
}

kpca_status kpca_encode(kpca_plan *plan, kpca_dataset *dataset, kpca_error *err)
{
    kpca_coding *coding = &dataset->coding;
    double positive = 0;
    kpca_status status = build_coding(plan, coding, err);
    if (status == KPCA_OK) {
        status = kpca_choose_task(plan, coding->targets, &positive, err);
    }
    if (status == KPCA_OK) {
        status = kpca_check_cells(plan->store.file.text, plan->train.count + plan->test.count,
                                  kpca_coding_width(coding), err);
    }
    if (status == KPCA_OK) {
        status = start_rows(plan, &plan->train, coding, positive, &dataset->train, err);
    }
    if (status == KPCA_OK) {
        status = start_rows(plan, &plan->test, coding, positive, &dataset->test, err);
    }
    if (status == KPCA_OK) {
        note_recoded(plan, coding);
        status = fill_inputs(plan, dataset, err);
    }
    return status;
}

kpca_status kpca_check_cells(const char *file, size_t rows, size_t width, kpca_error *err)
{
    if ((uint64_t)rows * width > KPCA_MAX_CELLS) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: %zu rows of %zu coded columns are past the limit of %d cells; use "
                         "fewer rows, or leave out columns with many categories",
                         file, rows, width, KPCA_MAX_CELLS);
    }
    return KPCA_OK;
}
