#include "dataset/dataset.h"

#include "dataset/selection.h"

static kpca_status load_table(kpca_selection *s, kpca_error *err)
{
    kpca_sheet *table = s->table;

    /* Other faults in the roles wait for the second try, when the rows can explain them. */
    if (kpca_assign_roles(s, NULL) == KPCA_ERR_MEMORY) {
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
    s->train = (kpca_list){kpca_arena_range(&table->arena, table->rows), table->rows};
    s->groups = kpca_arena_indices(&table->arena, s->options->group ? table->rows : 0);
    s->test.items = kpca_arena_indices(&table->arena, table->rows);
    s->counters = kpca_arena_indices(&table->arena, table->rows);
    return status == KPCA_OK ? kpca_arena_status(&table->arena, err) : status;
}

static kpca_status type_outputs(kpca_selection *s, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j < s->table->width; j++) {
        kpca_selected_column *column = &s->columns[j];
        if (column->role == KPCA_ROLE_TARGET || column->role == KPCA_ROLE_SIGNAL) {
            status = kpca_type_column(s, j, &column->coded, err);
        }
        if (status == KPCA_OK && column->role == KPCA_ROLE_SIGNAL &&
            column->coded.kind == KPCA_INPUT_CATEGORY) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "--signal needs numbers, but column %s of %s holds words",
                             kpca_quoted(column->coded.name).text, s->table->reader->name);
        }
    }
    return status;
}

static kpca_status collect_input_levels(kpca_selection *s, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j < s->table->width; j++) {
        kpca_selected_column *column = &s->columns[j];
        if (column->role == KPCA_ROLE_INPUT && column->coded.kind == KPCA_INPUT_CATEGORY) {
            status = kpca_collect_levels(s, &column->coded, false, err);
        }
    }
    return status;
}

static kpca_status encode_rows(kpca_selection *s, kpca_error *err)
{
    kpca_dataset *dataset = s->dataset;
    kpca_encoder encoder = {0};
    kpca_note_selection(s);
    kpca_status status = kpca_encoder_start(&encoder, s->coding, s->table, NULL, err);
    if (status == KPCA_OK && s->test.count > 0) {
        status = kpca_encode(&encoder, &s->test, false, &dataset->test, err);
    }
    if (status == KPCA_OK) {
        status = kpca_encode(&encoder, &s->train, true, &dataset->train, err);
    }
    dataset->file_rows = s->table->rows;
    kpca_encoder_add_notes(&encoder, s->notes);
    return status;
}

static kpca_status type_color(kpca_selection *s, kpca_error *err)
{
    kpca_coded_column *color = &s->dataset->color;
    const kpca_status status =
        s->color.count > 0 ? kpca_type_column(s, s->color.items[0], color, err) : KPCA_OK;
    return status == KPCA_OK && color->kind == KPCA_INPUT_CATEGORY
               ? kpca_collect_levels(s, color, true, err)
               : status;
}

/* The training rows' values in the list's one column; NULL if it has none. */
static double *copy_column(const kpca_selection *s, const kpca_list *column)
{
    double *values =
        column->count > 0 ? kpca_arena_doubles(&s->dataset->train.arena, s->train.count) : NULL;
    if (values) {
        kpca_copy_values(values, &s->table->columns[column->items[0]], &s->train);
    }
    return values;
}

static kpca_status add_other_columns(kpca_selection *s, kpca_error *err)
{
    kpca_rows *rows = &s->dataset->train;
    rows->signal = copy_column(s, &s->signal);
    rows->color = copy_column(s, &s->color);
    rows->groups = s->group.count > 0 ? kpca_arena_indices(&rows->arena, s->train.count) : NULL;
    size_t *numbers = kpca_counters(s, rows->groups ? s->table->rows : 0); /* Each plus 1. */
    for (size_t k = 0; rows->groups && k < s->train.count; k++) {
        size_t *number = &numbers[s->groups[s->train.items[k]]];
        *number = *number ? *number : ++rows->group_count;
        rows->groups[k] = *number - 1;
    }
    return kpca_arena_status(&rows->arena, err);
}

kpca_status kpca_dataset_read(kpca_dataset *dataset, const kpca_dataset_options *options,
                              const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err)
{
    *dataset = (kpca_dataset){0};
    kpca_sheet table = {.expected.may_be_one_column = options->no_target};
    kpca_selection s = {.options = options,
                        .runtime = runtime,
                        .notes = notes,
                        .dataset = dataset,
                        .coding = &dataset->coding,
                        .table = &table};
    kpca_status (*const steps[])(kpca_selection *, kpca_error *) = {
        load_table,
        kpca_assign_roles,
        kpca_find_groups,
        type_outputs,
        options->precomputed ? kpca_screen_kernel : kpca_screen_table,
        kpca_choose_task,
        collect_input_levels,
        kpca_build_coding,
        encode_rows,
        type_color,
        add_other_columns};
    kpca_status status = kpca_sheet_open(&table, options->path, &options->dialect, err);
    for (size_t k = 0; status == KPCA_OK && k < sizeof steps / sizeof *steps; k++) {
        status = steps[k](&s, err);
    }
    kpca_sheet_free(&table);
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
    kpca_arena_free(&dataset->train.arena);
    kpca_arena_free(&dataset->test.arena);
    *dataset = (kpca_dataset){0};
}
