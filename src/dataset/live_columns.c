/* Which columns of a stream are its inputs and its target. */
#include "base/memory.h"
#include "dataset/live_rows.h"

static bool is_listed(const kpca_list *list, size_t column)
{
    for (size_t k = 0; k < list->count; k++) {
        if (list->items[k] == column) {
            return true;
        }
    }
    return false;
}

static kpca_field_kind kind_at(const kpca_live_rows *rows, size_t column)
{
    return rows->table.layout->columns[column].kind;
}

/* ---- A new stream ---- */

/* The one that the file declares, or else the last that is not ignored. */
static size_t default_target(const kpca_sheet *table, const kpca_list *ignored)
{
    size_t last = KPCA_NOT_FOUND;
    for (size_t j = 0; j < table->width; j++) {
        const kpca_declared_role role = table->layout->columns[j].role;
        if (!is_listed(ignored, j) && role == KPCA_DECLARED_TARGET) {
            return j;
        }
        last = !is_listed(ignored, j) && role == KPCA_DECLARED_INPUT ? j : last;
    }
    return last;
}

static kpca_status choose_target(kpca_live_rows *rows, const kpca_live_options *options,
                                 const kpca_list *ignored, kpca_notes *notes, kpca_error *err)
{
    const kpca_sheet *table = &rows->table;
    kpca_list named = {0};
    const kpca_status status =
        kpca_find_columns(&named, table, "--target", options->target, false, notes, err);
    rows->target = named.count > 0 ? named.items[0] : default_target(table, ignored);
    free(named.items);
    if (status != KPCA_OK) {
        return status;
    }
    if (rows->target == KPCA_NOT_FOUND) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: no column is left to be the target; name one with --target",
                         table->reader->name);
    }
    const kpca_field_kind kind = kind_at(rows, rows->target);
    if (kind == KPCA_FIELD_WORD || kind == KPCA_FIELD_DATE) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: a filter predicts numbers, but column %s holds %s; name another with "
                         "--target, or check --delimiter and --skip",
                         table->reader->name, kpca_sheet_name(table, rows->target).text,
                         kind == KPCA_FIELD_WORD ? "words" : "dates");
    }
    return KPCA_OK;
}

static kpca_status check_named_inputs(kpca_live_rows *rows, const kpca_list *ignored,
                                      kpca_error *err)
{
    size_t kept = 0;
    for (size_t k = 0; k < rows->inputs.count; k++) {
        const size_t j = rows->inputs.items[k];
        if (j == rows->target || kind_at(rows, j) == KPCA_FIELD_WORD) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "--columns names %s, which %s; list only numeric inputs",
                             kpca_sheet_name(&rows->table, j).text,
                             j == rows->target ? "is the target" : "holds words");
        }
        if (!is_listed(ignored, j)) {
            rows->inputs.items[kept++] = j;
        }
    }
    rows->inputs.count = kept;
    return KPCA_OK;
}

/* A stream's categories cannot be known at its start, and its times never come again. */
static void take_numeric_inputs(kpca_live_rows *rows, const kpca_list *ignored, kpca_notes *notes)
{
    const kpca_layout *layout = rows->table.layout;
    kpca_listing left_out = {0};
    for (size_t j = 0; j < layout->width; j++) {
        if (j == rows->target || is_listed(ignored, j) ||
            layout->columns[j].role != KPCA_DECLARED_INPUT) {
            continue;
        }
        const bool is_index =
            j == 0 && layout->header_line > 0 && kpca_name_is_made_up(&layout->names, 0);
        if (is_index || kind_at(rows, j) == KPCA_FIELD_WORD ||
            kind_at(rows, j) == KPCA_FIELD_DATE) {
            kpca_listing_add(&left_out, "%s", kpca_sheet_name(&rows->table, j).text);
        } else {
            rows->inputs.items[rows->inputs.count++] = j;
        }
    }
    if (left_out.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "columns_left_out",
                       "a filter's inputs are numbers, so it leaves out the words, dates or row "
                       "names in %s%s",
                       left_out.text,
                       rows->inputs.count == 0 ? ", and predicts the target from its own past"
                                               : "");
    }
}

static kpca_status choose_by_options(kpca_live_rows *rows, const kpca_live_options *options,
                                     kpca_notes *notes, kpca_error *err)
{
    const kpca_sheet *table = &rows->table;
    kpca_list ignored = {0};
    kpca_status status =
        kpca_find_columns(&ignored, table, "--ignore", options->ignore, true, notes, err);
    if (status == KPCA_OK) {
        status = choose_target(rows, options, &ignored, notes, err);
    }
    if (status == KPCA_OK) {
        status = kpca_find_columns(&rows->inputs, table, "--columns", options->columns, true, notes,
                                   err);
    }
    if (status == KPCA_OK && options->columns) {
        status = check_named_inputs(rows, &ignored, err);
    } else if (status == KPCA_OK && !options->series) {
        take_numeric_inputs(rows, &ignored, notes);
    }
    free(ignored.items);
    return status;
}

static kpca_status make_coding(kpca_live_rows *rows, kpca_error *err)
{
    const kpca_reader *reader = rows->table.reader;
    const size_t count = rows->inputs.count + 1;
    kpca_coding *coding = &rows->coding;
    kpca_coding_free(coding);
    *coding = (kpca_coding){.inputs = kpca_alloc(count, sizeof *coding->inputs),
                            .file_columns = reader->layout.width,
                            .has_header = reader->layout.header_line > 0,
                            .delimiter = reader->layout.syntax.delimiter,
                            .dates = reader->dialect.dates,
                            .zero_based = reader->layout.zero_based};
    if (!coding->inputs) {
        return kpca_out_of_memory(err);
    }
    coding->target_count = rows->inputs.count > 0;
    coding->input_count = count - coding->target_count;
    coding->targets = coding->inputs + coding->input_count;
    const char *missing = reader->dialect.missing;
    coding->missing = missing ? kpca_duplicate_string(missing) : NULL;
    bool whole = coding->missing || !missing;
    for (size_t k = 0; k < count; k++) {
        kpca_coded_column *column = &coding->inputs[k];
        column->position = k < rows->inputs.count ? rows->inputs.items[k] : rows->target;
        column->name = kpca_duplicate_string(kpca_name_at(&reader->layout.names, column->position));
        whole = whole && column->name;
    }
    return whole ? KPCA_OK : kpca_out_of_memory(err);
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
    kpca_encoder encoder;
    kpca_status status = kpca_encoder_start(&encoder, &rows->coding, err);
    if (status == KPCA_OK) {
        status = kpca_match_columns(&encoder, &rows->table, notes, err);
    }
    const size_t target = status == KPCA_OK && has_target ? encoder.sources[count] : rows->target;
    if (status == KPCA_OK && (!options_agree(rows, options, encoder.sources, target) ||
                              is_listed(&(kpca_list){encoder.sources, count}, target))) {
        status = refuse_other_columns(rows, err);
    }
    if (status == KPCA_OK) {
        free(rows->inputs.items);
        rows->inputs = (kpca_list){encoder.sources, count};
        rows->target = target;
        encoder.sources = NULL;
    }
    if (status == KPCA_OK && target == KPCA_NOT_FOUND) {
        kpca_notes_add(notes, KPCA_NOTE, "no_target",
                       "%s lacks the target, so the filter predicts but does not learn",
                       rows->table.reader->name);
    }
    kpca_encoder_free(&encoder);
    return status;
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
    kpca_status status = KPCA_OK;
    if (chosen || !has_all) {
        status = choose_by_options(rows, options, notes, err);
    }
    if (status == KPCA_OK && (has_all || by_name)) {
        return follow_coding(rows, options, notes, err);
    }
    if (status == KPCA_OK && options->earlier_columns && rows->inputs.count != count) {
        return refuse_other_columns(rows, err);
    }
    return status == KPCA_OK ? make_coding(rows, err) : status;
}
