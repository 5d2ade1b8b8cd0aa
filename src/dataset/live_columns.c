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
    if (kind == KPCA_FIELD_WORD || kind == KPCA_FIELD_DATE) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: a filter predicts numbers, but column %s holds %s; name another with "
                         "--target, or check --delimiter and --skip",
                         table->reader->name, kpca_sheet_name(table, target).text,
                         kind == KPCA_FIELD_WORD ? "words" : "dates");
    }
    return KPCA_OK;
}

/* A stream's categories cannot be known at its start, and its times never come again. */
static kpca_status take_inputs(kpca_list *inputs, kpca_selection *s, bool series, kpca_error *err)
{
    const kpca_layout *layout = s->table->layout;
    kpca_listing left_out = {0};
    for (size_t j = 0; j < layout->width; j++) {
        kpca_selected_column *column = &s->columns[j];
        const kpca_field_kind kind = layout->columns[j].kind;
        const bool is_index =
            j == 0 && layout->header_line > 0 && kpca_name_is_made_up(&layout->names, 0);
        if (column->role != KPCA_ROLE_INPUT) {
            continue;
        }
        if (column->chosen && kind == KPCA_FIELD_WORD) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "--columns names %s, which holds words; list only numeric inputs",
                             kpca_sheet_name(s->table, j).text);
        }
        if (column->chosen ||
            !(series || is_index || kind == KPCA_FIELD_WORD || kind == KPCA_FIELD_DATE)) {
            inputs->items[inputs->count++] = j;
        } else {
            column->role = KPCA_ROLE_IGNORED;
            kpca_listing_add(&left_out, "%s", kpca_sheet_name(s->table, j).text);
        }
    }
    if (left_out.count > 0 && !series) {
        kpca_notes_add(s->notes, KPCA_NOTE, "columns_left_out",
                       "a filter's inputs are numbers, so it leaves out the words, dates or row "
                       "names in %s%s",
                       left_out.text,
                       inputs->count == 0 ? ", and predicts the target from its own past" : "");
    }
    return KPCA_OK;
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
    return status == KPCA_OK ? take_inputs(&rows->inputs, s, series, err) : status;
}

static kpca_status make_coding(kpca_live_rows *rows, kpca_selection *s, kpca_error *err)
{
    kpca_coding_free(s->coding);
    s->coding->dates = s->options->dialect.dates;
    for (size_t j = 0; j < s->table->width; j++) {
        const char *name = kpca_name_at(&s->table->layout->names, j);
        s->columns[j].coded =
            (kpca_coded_column){kpca_arena_string(&s->coding->arena, name), .position = j};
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

/* Whether the options that were given choose the columns that the state has. */
static bool options_agree(const kpca_live_rows *rows, const kpca_live_options *options,
                          const size_t *inputs, size_t target)
{
    bool agree = !options->target || rows->target == target;
    if (options->columns || options->ignore || options->series) {
        agree = agree && rows->inputs.count == options->earlier_inputs;
        for (size_t k = 0; agree && k < rows->inputs.count; k++) {
            agree = is_listed(&rows->inputs, inputs[k]);
        }
    }
    return agree;
}

/* Replaces the columns that the options chose by those of the earlier coding. */
static kpca_status follow_coding(kpca_live_rows *rows, const kpca_live_options *options,
                                 kpca_notes *notes, kpca_error *err)
{
    const size_t count = options->earlier_inputs;
    const bool has_target = rows->coding.input_count + rows->coding.target_count > count;
    size_t *sources = NULL;
    const kpca_status status =
        kpca_match_columns(&sources, &rows->coding, &rows->table, notes, err);
    if (status != KPCA_OK) {
        return status;
    }
    const kpca_list inputs = {sources, count};
    const size_t target = has_target ? sources[count] : rows->target;
    if (!options_agree(rows, options, sources, target) || is_listed(&inputs, target)) {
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
    const bool has_inputs = earlier->input_count == kpca_max(count, 1);
    const bool has_all = has_inputs && earlier->target_count == (count > 0);
    const bool by_name = has_inputs && earlier->has_header && rows->table.layout->header_line > 0;
    const bool chosen = options->target || options->columns || options->ignore || options->series;
    if (has_all && !chosen) {
        return follow_coding(rows, options, notes, err);
    }
    const kpca_dataset_options roles = {.dialect = options->dialect,
                                        .target = options->target,
                                        .columns = options->columns,
                                        .ignore = options->ignore};
    kpca_selection s = {
        .options = &roles, .notes = notes, .coding = &rows->coding, .table = &rows->table};
    const kpca_status status = choose_by_options(rows, &s, options->series, err);
    if (status == KPCA_OK && (has_all || by_name)) {
        return follow_coding(rows, options, notes, err);
    }
    if (status == KPCA_OK && options->earlier_columns && rows->inputs.count != count) {
        return refuse_other_columns(rows, err);
    }
    return status == KPCA_OK ? make_coding(rows, &s, err) : status;
}
