#include "dataset/row_stream.h"

enum {
    BATCH_ROWS = 4096,
    BATCH_CELLS = 1 << 21,
    BATCH_BYTES = 64 << 20
};

void kpca_expect_rows_like(kpca_sheet *table, const kpca_coding *coding)
{
    /* Without a header, only LIBSVM has names that are numbers. */
    const bool libsvm =
        !coding->has_header && kpca_is_digit(coding->inputs[coding->input_count - 1].name[0]);
    const size_t indices = coding->file_columns - (libsvm ? 1 : coding->target_count);
    kpca_expectation *expected = &table->expected;
    *expected = (kpca_expectation){.may_be_one_column = coding->input_count == 1,
                                   .width = coding->file_columns,
                                   .dialect = coding->dialect,
                                   .libsvm_width = 1 + kpca_min(indices, KPCA_MAX_COLUMNS),
                                   .libsvm = libsvm,
                                   .zero_based = coding->zero_based};
    for (size_t i = 0; i < coding->input_count + coding->target_count; i++) {
        const kpca_coded_column *column = &coding->inputs[i];
        expected->has_numbers |= i < coding->input_count && column->kind != KPCA_INPUT_CATEGORY;
        if (i < coding->input_count && coding->has_header) {
            kpca_names_add(&expected->names, column->name, &table->arena);
        }
        for (size_t k = 0; k < column->level_count; k++) {
            char buffer[KPCA_KEY_SIZE];
            const char *key = kpca_lowered(column->levels[k], buffer);
            (void)kpca_dictionary_add(&expected->levels, key, &table->arena);
        }
    }
}

static kpca_status start(kpca_row_stream *s, const char *path, const kpca_dialect *dialect,
                         const kpca_coding *coding, bool live, kpca_notes *notes, kpca_error *err)
{
    s->notes = notes;
    size_t *sources = NULL;
    kpca_expect_rows_like(&s->table, coding);
    s->table.expected.live = live;
    kpca_status status = kpca_sheet_open(&s->table, path, dialect, err);
    if (status == KPCA_OK) {
        status = kpca_match_columns(&sources, coding, &s->table, notes, err);
    }
    if (status == KPCA_OK) {
        status = kpca_encoder_start(&s->encoder, coding, &s->table, sources, err);
    }
    for (size_t j = 0; j < s->table.width; j++) {
        s->table.columns[j].skipped = true;
    }
    for (size_t i = 0; status == KPCA_OK && i < coding->input_count + coding->target_count; i++) {
        if (sources[i] != KPCA_NOT_FOUND) {
            kpca_sheet_column *column = &s->table.columns[sources[i]];
            column->skipped = false;
            column->as_text = coding->inputs[i].kind == KPCA_INPUT_CATEGORY;
        }
    }
    return status;
}

kpca_status kpca_row_stream_open(kpca_row_stream *s, const char *path, const kpca_dialect *dialect,
                                 const kpca_coding *coding, const char *keep, kpca_notes *notes,
                                 kpca_error *err)
{
    kpca_status status = start(s, path, dialect, coding, true, notes, err);
    if (status == KPCA_OK) {
        status = kpca_find_columns(&s->keep, &s->table, "--keep", keep, true, notes, err);
    }
    kpca_arena *arena = &s->table.arena;
    const size_t width = kpca_max(kpca_coding_width(coding), s->keep.count);
    const size_t rows = kpca_min(BATCH_ROWS, 1 + BATCH_CELLS / width);
    s->full_batch = (kpca_list){kpca_arena_range(arena, rows), rows};
    s->kept = kpca_arena_alloc(arena, (1 + rows) * s->keep.count, sizeof *s->kept);
    for (size_t k = 0; s->kept && k < s->keep.count; k++) {
        s->kept[k] = kpca_name_at(&s->table.layout->names, s->keep.items[k]);
    }
    return status == KPCA_OK ? kpca_arena_status(arena, err) : status;
}

static kpca_status read_batch(kpca_row_stream *s, kpca_error *err)
{
    kpca_sheet *table = &s->table;
    kpca_reader *reader = table->reader;
    const uint64_t most_bytes = reader->input.source.bytes + BATCH_BYTES;
    kpca_status status = KPCA_OK;
    kpca_sheet_clear(table);
    const char **kept = s->kept + s->keep.count;
    while (status == KPCA_OK && table->rows < s->full_batch.count &&
           (table->rows == 0 || reader->input.source.bytes < most_bytes) &&
           (status = kpca_reader_next(reader, table->rows == 0, err)) == KPCA_OK &&
           reader->fields) {
        for (size_t k = 0; k < s->keep.count; k++) {
            *kept++ = kpca_arena_string(&table->batch, reader->fields[s->keep.items[k]]);
        }
        status = kpca_sheet_add_row(table, err);
    }
    return status;
}

kpca_status kpca_row_stream_next(kpca_row_stream *s, kpca_error *err)
{
    kpca_arena_free(&s->rows.arena);
    kpca_status status = read_batch(s, err);
    const kpca_list rows = {s->full_batch.items, s->table.rows};
    status = status == KPCA_OK ? kpca_encode(&s->encoder, &rows, false, &s->rows, err) : status;
    if (status == KPCA_OK && s->table.reader->ended) {
        kpca_reader_add_notes(s->table.reader, s->notes);
        kpca_encoder_add_notes(&s->encoder, s->notes);
    }
    return status;
}

void kpca_row_stream_close(kpca_row_stream *s)
{
    kpca_sheet_free(&s->table);
    kpca_arena_free(&s->rows.arena);
}

static kpca_status read_test_rows(kpca_row_stream *s, bool impute, kpca_rows *rows, kpca_error *err)
{
    const kpca_coding *coding = s->encoder.coding;
    const char *file = s->table.reader->name;
    for (size_t t = 0; t < coding->target_count; t++) {
        if (s->encoder.sources[coding->input_count + t] == KPCA_NOT_FOUND) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s lacks the target column %s, so no error can be measured on it",
                             file, kpca_quoted(coding->targets[t].name).text);
        }
    }
    kpca_status status = kpca_sheet_load(&s->table, NULL, err);
    const size_t all = s->table.rows;
    kpca_list list = {kpca_arena_range(&s->table.arena, all), all};
    if (status != KPCA_OK || !list.items) {
        return status != KPCA_OK ? status : kpca_out_of_memory(err);
    }
    for (size_t i = impute ? coding->input_count : 0;
         i < coding->input_count + coding->target_count; i++) {
        (void)kpca_drop_missing(&list, &s->table, s->encoder.sources[i]);
    }
    if (list.count < all) {
        kpca_notes_add(s->notes, KPCA_NOTE, "dropped_test_rows",
                       "dropped %zu of the %zu rows of %s for missing values", all - list.count,
                       all, file);
    }
    status = list.count > 0
                 ? kpca_encode(&s->encoder, &list, true, rows, err)
                 : kpca_fail(err, KPCA_ERR_INPUT,
                             "--test: %s has no row with all inputs and the target", file);
    kpca_reader_add_notes(s->table.reader, s->notes);
    kpca_encoder_add_notes(&s->encoder, s->notes);
    return status;
}

kpca_status kpca_read_test_file(kpca_rows *rows, const kpca_dataset_options *options,
                                const kpca_coding *coding, kpca_notes *notes, kpca_error *err)
{
    kpca_notes added = {0};
    kpca_row_stream s = {0};
    kpca_status status =
        start(&s, options->test_path, &options->dialect, coding, false, &added, err);
    if (status == KPCA_OK) {
        status = read_test_rows(&s, options->impute && !options->precomputed, rows, err);
    }

    /* A note about the test file must not replace the training file's note with the same code. */
    for (size_t k = 0; status == KPCA_OK && notes && k < added.count; k++) {
        const kpca_note *note = &added.items[k], *found = kpca_notes_find(notes, note->code);
        const kpca_note earlier = found ? *found : (kpca_note){0};
        kpca_notes_add(notes, note->severity, note->code, "%s%s%s", earlier.message,
                       found ? "; " : "", note->message);
    }
    kpca_row_stream_close(&s);
    return status;
}
