/* Which columns of a stream are its inputs and its target. */
#include "dataset/live_rows.h"
#include "dataset/selection.h"

static bool is_listed(const kpca_list *list, size_t column)
{
    for (size_t k = 0; k < list->count; k++) {
        if (list->items[k] == column) {
            return true;
        }
    }
    return false;
}

/* ---- A new stream ---- */

static kpca_status check_target(const kpca_sheet *table, size_t target, kpca_error *err)
{
    const kpca_field_kind kind = table->layout->columns[target].kind;
    if (kind == KPCA_FIELD_WORD && table->layout->provisional) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s has no row of numbers; check --delimiter and --skip",
                         table->reader->name);
    }
    if (kind == KPCA_FIELD_WORD || kind == KPCA_FIELD_DATE) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: a filter predicts numbers, but column %s holds %s; name another with "
                         "--target, or check --delimiter and --skip",
                         table->reader->name, kpca_sheet_name(table, target).text,
                         kind == KPCA_FIELD_WORD ? "words" : "dates");
    }
    return KPCA_OK;
}

/* Dates and row names never come again, so they predict nothing. */
static bool is_useful(const kpca_selection *s, size_t column, bool words_too)
{
    const kpca_layout *layout = s->table->layout;
    const kpca_field_kind kind = layout->columns[column].kind;
    const bool row_names = column == 0 && kpca_is_unnamed(layout, 0);
    return s->columns[column].role == KPCA_ROLE_INPUT && !row_names && kind != KPCA_FIELD_DATE &&
           (words_too || kind != KPCA_FIELD_WORD);
}

/* Words are inputs only beside numbers, since "date,station,value" is a series. */
static void take_inputs(kpca_list *inputs, kpca_selection *s, bool series)
{
    const size_t width = s->table->layout->width;
    bool has_numbers = false;
    for (size_t j = 0; j < width; j++) {
        has_numbers = has_numbers || is_useful(s, j, false);
    }
    kpca_listing left_out = {0};
    for (size_t j = 0; j < width; j++) {
        kpca_selected_column *column = &s->columns[j];
        if (column->role != KPCA_ROLE_INPUT) {
            continue;
        }
        if (column->chosen || (!series && is_useful(s, j, has_numbers))) {
            inputs->items[inputs->count++] = j;
        } else {
            column->role = KPCA_ROLE_IGNORED;
            kpca_listing_add(&left_out, "%s", kpca_sheet_name(s->table, j).text);
        }
    }
    if (left_out.count > 0 && !series) {
        kpca_notes_add(s->notes, KPCA_NOTE, "columns_left_out",
                       "the filter leaves out %s%s; --columns names the inputs", left_out.text,
                       inputs->count == 0 ? ", and predicts the target from its own past" : "");
    }
}

static kpca_status choose_by_options(kpca_live_rows *rows, kpca_selection *s, bool series,
                                     kpca_error *err)
{
    rows->inputs.items = kpca_arena_indices(&s->table->arena, s->table->width);
    kpca_status status = kpca_assign_roles(s, err);
    if (status == KPCA_OK) {
        rows->target = s->targets.items[0];
        status = check_target(s->table, rows->target, err);
    }
    if (status == KPCA_OK) {
        take_inputs(&rows->inputs, s, series);
    }
    return status;
}

static void reserve_levels(kpca_coded_column *coded, kpca_arena *arena)
{
    coded->kind = KPCA_INPUT_CATEGORY;
    coded->level_count = KPCA_LIVE_LEVELS;
    coded->levels = kpca_arena_alloc(arena, KPCA_LIVE_LEVELS, sizeof(char *));
    for (size_t k = 0; coded->levels && k < KPCA_LIVE_LEVELS; k++) {
        coded->levels[k] = kpca_arena_string(arena, "");
    }
}

static kpca_status make_coding(kpca_live_rows *rows, kpca_selection *s, kpca_error *err)
{
    kpca_coding_free(s->coding);
    s->coding->dialect.dates = s->options->dialect.dates;
    for (size_t j = 0; j < s->table->width; j++) {
        const char *name = kpca_name_at(&s->table->layout->names, j);
        s->columns[j].coded =
            (kpca_coded_column){kpca_arena_string(&s->coding->arena, name), .position = j};
        if (is_listed(&rows->inputs, j) && s->table->layout->columns[j].kind == KPCA_FIELD_WORD) {
            reserve_levels(&s->columns[j].coded, &s->coding->arena);
        }
    }
    s->targets.count = rows->inputs.count > 0;
    s->columns[rows->target].role = rows->inputs.count > 0 ? KPCA_ROLE_TARGET : KPCA_ROLE_INPUT;
    return kpca_build_coding(s, err);
}

/* ---- A resumed stream ---- */

static kpca_status refuse_other_columns(const kpca_live_rows *rows, kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "the saved filter learned from other columns than those chosen in %s; give "
                     "the same --target, --columns, --ignore and --series as before, or start a "
                     "new --state",
                     rows->table.reader->name);
}

static bool chooses_inputs(const kpca_live_options *options)
{
    return options->table.columns || options->table.ignore || options->series;
}

/* Whether the options that were given choose the columns that the state has. */
static bool options_agree(const kpca_live_rows *rows, const kpca_live_options *options,
                          kpca_list inputs, size_t target)
{
    bool agree = !options->table.target || rows->target == target;
    if (chooses_inputs(options)) {
        agree = agree && rows->inputs.count == inputs.count;
        for (size_t k = 0; agree && k < rows->inputs.count; k++) {
            agree = is_listed(&rows->inputs, inputs.items[k]);
        }
    }
    return agree;
}

/* Replaces the columns that the options chose by those of the earlier coding. */
static kpca_status follow_coding(kpca_live_rows *rows, const kpca_live_options *options,
                                 kpca_notes *notes, kpca_error *err)
{
    const size_t count = options->earlier_inputs > 0 ? rows->coding.input_count : 0;
    const bool has_target = rows->coding.input_count + rows->coding.target_count > count;
    size_t *sources = NULL;
    const kpca_status status =
        kpca_match_columns(&sources, &rows->coding, &rows->table, notes, err);
    if (status != KPCA_OK) {
        return status;
    }
    const kpca_list inputs = {sources, count};
    const size_t target = has_target ? sources[count] : rows->target;
    if (!options_agree(rows, options, inputs, target) || is_listed(&inputs, target)) {
        return refuse_other_columns(rows, err);
    }
    rows->inputs = inputs;
    rows->target = target;
    if (target == KPCA_NOT_FOUND) {
        kpca_notes_add(notes, KPCA_NOTE, "no_target",
                       "%s lacks the target, so the filter predicts but does not learn",
                       rows->table.reader->name);
    }
    return KPCA_OK;
}

kpca_status kpca_choose_live_columns(kpca_live_rows *rows, const kpca_live_options *options,
                                     kpca_notes *notes, kpca_error *err)
{
    const kpca_coding *earlier = &rows->coding;
    const size_t count = options->earlier_inputs;
    const bool has_inputs = kpca_coding_width(earlier) == kpca_max(count, 1);
    const bool has_all = has_inputs && earlier->target_count == (count > 0);
    const bool by_name = has_inputs && earlier->has_header && rows->table.layout->header_line > 0;
    const bool chosen = options->table.target || chooses_inputs(options);
    if (has_all && !chosen) {
        return follow_coding(rows, options, notes, err);
    }
    kpca_selection s = {
        .options = &options->table, .notes = notes, .coding = &rows->coding, .table = &rows->table};
    kpca_status status = choose_by_options(rows, &s, options->series, err);
    if (status == KPCA_OK && (has_all || by_name)) {
        return follow_coding(rows, options, notes, err);
    }
    if (status == KPCA_OK) {
        status = make_coding(rows, &s, err);
    }
    const size_t width = rows->inputs.count > 0 ? kpca_coding_width(&rows->coding) : 0;
    if (status == KPCA_OK && options->earlier_columns && width != count) {
        return refuse_other_columns(rows, err);
    }
    return status;
}
