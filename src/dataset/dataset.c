#include "dataset/dataset.h"

#include "base/memory.h"
#include "dataset/selection.h"

static kpca_status load_table(kpca_selection *s, kpca_error *err)
{
    kpca_sheet *table = &s->table;
    s->columns = kpca_arena_alloc(&s->arena, table->width, sizeof *s->columns);

    /* Other faults in the roles wait for the second try, when the rows can explain them. */
    if (!s->columns || kpca_assign_roles(s, NULL) == KPCA_ERR_MEMORY) {
        return kpca_out_of_memory(err);
    }
    const kpca_runtime reading = kpca_runtime_stage(s->runtime, "reading the table");
    const kpca_status status = kpca_sheet_load(table, &reading, err);
    kpca_progress(&reading, 1);
    kpca_reader_add_notes(table->reader, s->notes);
    if (status == KPCA_OK && table->rows < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT, "%s has %s; at least 2 are needed",
                         table->reader->name,
                         table->rows == 0 ? "no data rows" : "only 1 data row");
    }
    s->train = (kpca_list){kpca_arena_range(&s->arena, table->rows), table->rows};
    s->groups = kpca_arena_range(&s->arena, s->options->group ? table->rows : 0);
    s->test.items = kpca_arena_indices(&s->arena, table->rows);
    s->counters = kpca_arena_indices(&s->arena, table->rows);
    return status == KPCA_OK ? kpca_arena_status(&s->arena, err) : status;
}

static kpca_status type_outputs(kpca_selection *s, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j < s->table.width; j++) {
        kpca_selected_column *column = &s->columns[j];
        if (column->role == KPCA_ROLE_TARGET || column->role == KPCA_ROLE_SIGNAL) {
            status = kpca_type_column(s, j, &column->coded, err);
        }
        if (status == KPCA_OK && column->role == KPCA_ROLE_SIGNAL &&
            column->coded.kind == KPCA_COLUMN_CATEGORY) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "--signal needs numbers, but column %s of %s holds words",
                             kpca_quoted(column->coded.name).text, s->table.reader->name);
        }
    }
    return status;
}

static kpca_status collect_input_levels(kpca_selection *s, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j < s->table.width; j++) {
        kpca_selected_column *column = &s->columns[j];
        if (column->role == KPCA_ROLE_INPUT && column->coded.kind == KPCA_COLUMN_CATEGORY) {
            status = kpca_collect_levels(&column->coded, &s->table, &s->train, false, err);
        }
    }
    return status;
}

/* The first column of numbers, and of dates, gives the coding its notation. */
static void move_column(kpca_coding *coding, kpca_coded_column *place, kpca_selection *s,
                        size_t position)
{
    const kpca_sheet_column *column = &s->table.columns[position];
    *place = s->columns[position].coded;
    s->columns[position].coded = (kpca_coded_column){0};
    if (!coding->decimal &&
        (place->kind == KPCA_COLUMN_NUMBER || column->counts[KPCA_FIELD_NUMBER] == s->table.rows)) {
        coding->decimal = column->notation.decimal;
    }
    if (!coding->dates && place->days) {
        coding->dates = column->notation.dates;
    }
}

static kpca_status build_coding(kpca_selection *s, kpca_error *err)
{
    kpca_note_selection(s); /* While the selection still has its columns. */
    kpca_coding *coding = &s->dataset->coding;
    const kpca_layout *layout = s->table.layout;
    const char *encoding = s->options->dialect.encoding, *missing = s->options->dialect.missing;
    *coding = (kpca_coding){.inputs = kpca_alloc(layout->width, sizeof *coding->inputs),
                            .file_columns = layout->width,
                            .has_header = layout->header_line > 0,
                            .delimiter = layout->syntax.delimiter,
                            .zero_based = layout->zero_based,
                            .encoding = encoding ? kpca_duplicate_string(encoding) : NULL,
                            .missing = missing ? kpca_duplicate_string(missing) : NULL};
    if (!coding->inputs || (encoding && !coding->encoding) || (missing && !coding->missing)) {
        return kpca_out_of_memory(err);
    }
    coding->targets = coding->inputs + kpca_list_role(s, KPCA_ROLE_INPUT).count;
    for (size_t t = 0; t < s->targets.count; t++) {
        move_column(coding, &coding->targets[coding->target_count++], s, s->targets.items[t]);
    }
    for (size_t j = 0; j < layout->width; j++) {
        if (s->columns[j].role == KPCA_ROLE_INPUT) {
            move_column(coding, &coding->inputs[coding->input_count++], s, j);
        }
    }
    return KPCA_OK;
}

static kpca_status encode_rows(kpca_selection *s, kpca_error *err)
{
    kpca_dataset *dataset = s->dataset;
    kpca_encoder encoder;
    kpca_status status = kpca_encoder_start(&encoder, &dataset->coding, err);
    if (status == KPCA_OK && s->test.count > 0) {
        status = kpca_encode(&encoder, &s->table, &s->test, false, &dataset->test, err);
    }
    if (status == KPCA_OK) {
        status = kpca_encode(&encoder, &s->table, &s->train, true, &dataset->train, err);
    }
    dataset->file_rows = s->table.rows;
    kpca_encoder_add_notes(&encoder, s->notes);
    kpca_encoder_free(&encoder);
    return status;
}

/* The training rows' values in the list's one column, if it has any. */
static kpca_status copy_column(double **values, const kpca_selection *s, const kpca_list *column,
                               kpca_error *err)
{
    if (column->count > 0 && (*values = kpca_alloc(s->train.count, sizeof **values)) != NULL) {
        kpca_copy_values(*values, &s->table.columns[column->items[0]], &s->train);
    }
    return *values || column->count == 0 ? KPCA_OK : kpca_out_of_memory(err);
}

static kpca_status add_signal_and_color(kpca_selection *s, kpca_error *err)
{
    kpca_dataset *dataset = s->dataset;
    kpca_status status = copy_column(&dataset->train.signal, s, &s->signal, err);
    if (status == KPCA_OK && s->color.count > 0) {
        status = kpca_type_column(s, s->color.items[0], &dataset->color, err);
    }
    if (status == KPCA_OK && dataset->color.kind == KPCA_COLUMN_CATEGORY) {
        status = kpca_collect_levels(&dataset->color, &s->table, &s->train, true, err);
    }
    return status == KPCA_OK ? copy_column(&dataset->train.color, s, &s->color, err) : status;
}

static kpca_status add_groups(kpca_selection *s, kpca_error *err)
{
    kpca_rows *rows = &s->dataset->train;
    size_t *numbers = kpca_counters(s, s->group.count > 0 ? s->table.rows : 0); /* Each plus 1. */
    rows->groups = s->group.count > 0 ? kpca_alloc(s->train.count, sizeof *rows->groups) : NULL;
    for (size_t k = 0; rows->groups && k < s->train.count; k++) {
        size_t *number = &numbers[s->groups[s->train.items[k]]];
        *number = *number ? *number : ++rows->group_count;
        rows->groups[k] = *number - 1;
    }
    return rows->groups || s->group.count == 0 ? KPCA_OK : kpca_out_of_memory(err);
}

static void free_selection(kpca_selection *s)
{
    for (size_t j = 0; s->columns && j < s->table.width; j++) {
        kpca_coded_column_free(&s->columns[j].coded);
    }
    free(s->targets.items);
    free(s->signal.items);
    free(s->color.items);
    free(s->group.items);
    kpca_arena_free(&s->arena);
    kpca_sheet_free(&s->table);
}

kpca_status kpca_dataset_read(kpca_dataset *dataset, const kpca_dataset_options *options,
                              const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err)
{
    *dataset = (kpca_dataset){0};
    const kpca_expectation expected = {.may_be_one_column = options->no_target};
    kpca_selection s = {.options = options, .runtime = runtime, .notes = notes, .dataset = dataset};
    kpca_status (*const steps[])(kpca_selection *, kpca_error *) = {
        load_table,
        kpca_assign_roles,
        kpca_find_groups,
        type_outputs,
        options->precomputed ? kpca_screen_kernel : kpca_screen_table,
        kpca_choose_task,
        collect_input_levels,
        build_coding,
        encode_rows,
        add_signal_and_color,
        add_groups};
    kpca_status status =
        kpca_sheet_open(&s.table, options->path, &options->dialect, &expected, err);
    for (size_t k = 0; status == KPCA_OK && k < sizeof steps / sizeof *steps; k++) {
        status = steps[k](&s, err);
    }
    free_selection(&s);
    if (status == KPCA_OK && options->test_path) {
        status = kpca_read_test_file(&dataset->test, options, &dataset->coding, notes, err);
    }
    if (status != KPCA_OK) {
        kpca_dataset_free(dataset);
    }
    return status;
}

void kpca_dataset_free(kpca_dataset *dataset)
{
    kpca_coding_free(&dataset->coding);
    kpca_coded_column_free(&dataset->color);
    kpca_rows_free(&dataset->train);
    kpca_rows_free(&dataset->test);
    *dataset = (kpca_dataset){0};
}
