#include "cli/apply.h"

#include "base/atomic_file.h"
#include "base/memory.h"
#include "cli/console.h"
#include "cli/settings.h"
#include "csv/wording.h"
#include "report/escape.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_PIECES = 64,
    MOST_LINES_NAMED = 5,
    NUMBERS_PER_PIECE = 4096 /* Fewer are not worth a thread. */
};

typedef struct {
    size_t count, first_line;
} failed_rows;

/* Rows far outside the training data. */
typedef struct {
    kpca_listing lines;
    size_t *counts; /* For each input. */
} outside_rows;

typedef struct {
    const kpca_application *application;
    const kpca_runtime *runtime;
    bool novelty; /* It is the last column of the results. */
    kpca_row_stream stream;
    kpca_view x;                   /* The batch's inputs. */
    bool has_gaps;                 /* Some row of the batch lacks an input that the model needs. */
    kpca_results results;          /* Of the batch. */
    size_t *outside_inputs;        /* Of the batch, as in kpca_query. */
    kpca_text pieces[MOST_PIECES]; /* Its lines, formatted side by side. */
    size_t piece_count;
    failed_rows incomplete, overflowed;
    outside_rows outside;
} streaming;

kpca_status kpca_check_output_is_no_input(const kpca_arguments *arguments, kpca_error *err)
{
    struct stat output;
    const bool to_file = fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
    for (size_t i = 0; to_file && i < kpca_commands[arguments->command].operands; i++) {
        if (kpca_same_file("/dev/stdout", kpca_file_behind(arguments->operands[i]))) {
            return kpca_fail(err, KPCA_ERR_IO,
                             "standard output is the input '%s'; send it to another file",
                             arguments->operands[i]);
        }
    }
    return KPCA_OK;
}

/* A model that fit did not make has no coding, and its columns' names must do. */
kpca_status kpca_load_model(kpca_loaded_model *loaded, kpca_invocation *call, kpca_error *err)
{
    *loaded = (kpca_loaded_model){0};
    kpca_status status = kpca_check_output_is_no_input(&call->arguments, err);
    if (status == KPCA_OK) {
        (void)kpca_runtime_stage(&call->runtime, "loading the model");
        status = kpca_model_load(call->arguments.operands[0], &loaded->model, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    const kpca_model *model = loaded->model;
    const char *metadata = kpca_model_metadata(model);
    const bool has_coding = metadata && strstr(metadata, "\"file_columns\"");
    const kpca_coding *coding = &loaded->coding;
    status = kpca_coding_from_json(&loaded->coding,
                                   has_coding ? metadata : kpca_model_columns(model), err);
    if (status == KPCA_OK && (kpca_coding_width(coding) != kpca_model_inputs(model) ||
                              coding->target_count != kpca_model_targets(model) ||
                              (kpca_model_classes(model) > 0 &&
                               coding->targets[0].level_count != kpca_model_classes(model)))) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the model does not match its description of its columns; fit it again");
    }
    return status;
}

void kpca_unload_model(kpca_loaded_model *loaded)
{
    kpca_coding_free(&loaded->coding);
    kpca_model_free(loaded->model);
}

static bool has_inputs(const streaming *s, size_t row)
{
    return !s->has_gaps || kpca_view_is_finite(kpca_view_rows(s->x, row, 1));
}

/* Rows that lack an input go through the model as zeros, and their results are not used. */
static kpca_status fill_gaps(streaming *s, kpca_matrix *filled, kpca_error *err)
{
    s->has_gaps = !kpca_model_imputes(s->application->loaded->model) && !kpca_view_is_finite(s->x);
    const kpca_status status = s->has_gaps ? kpca_matrix_copy(filled, s->x, err) : KPCA_OK;
    for (size_t k = 0; k < filled->rows * filled->cols; k++) {
        filled->data[k] = isnan(filled->data[k]) ? 0 : filled->data[k];
    }
    return status;
}

static void free_results(streaming *s)
{
    kpca_matrix_free(&s->results.values);
    free(s->results.labels);
    free(s->outside_inputs);
    s->results.labels = s->outside_inputs = NULL;
}

static kpca_status compute_results(streaming *s, kpca_error *err)
{
    const kpca_application *application = s->application;
    const kpca_model *model = application->loaded->model;
    const size_t rows = s->x.rows;
    kpca_matrix filled = {0};
    free_results(s);
    s->results.labels = kpca_alloc(rows, sizeof *s->results.labels);
    s->outside_inputs = kpca_alloc(rows, sizeof *s->outside_inputs);
    kpca_status status =
        s->results.labels && s->outside_inputs
            ? kpca_matrix_new(&s->results.values, rows, application->values + s->novelty, err)
            : kpca_out_of_memory(err);
    if (status == KPCA_OK && (status = fill_gaps(s, &filled, err)) == KPCA_OK) {
        kpca_query query = {
            .size = sizeof query,
            .x = filled.data ? filled.data : s->x.data,
            .rows = rows,
            .cols = kpca_model_inputs(model),
            .column_major = 1,
            .threads = (int)s->runtime->threads,
            .novelty = s->novelty ? kpca_column(&s->results.values, application->values) : NULL,
            .outside = application->warns_outside ? s->outside_inputs : NULL};
        application->set_outputs(application, &query, &s->results);
        status = kpca_apply(model, &query, err);
    }
    kpca_matrix_free(&filled);
    return status;
}

/* Puts NaN first in each row that has no result, and counts the rows that deserve a note. */
static void review_results(streaming *s)
{
    const kpca_view values = kpca_view_of(&s->results.values);
    for (size_t i = 0; i < values.rows; i++) {
        const size_t line = s->stream.rows.lines[i];
        if (!has_inputs(s, i) || !kpca_view_is_finite(kpca_view_rows(values, i, 1))) {
            failed_rows *failed = has_inputs(s, i) ? &s->overflowed : &s->incomplete;
            failed->first_line = failed->count++ == 0 ? line : failed->first_line;
            s->results.values.data[i] = NAN;
        } else if (s->outside_inputs[i] > 0) {
            s->outside.counts[s->outside_inputs[i] - 1]++;
            if (s->outside.lines.count < MOST_LINES_NAMED) {
                kpca_listing_add(&s->outside.lines, "%zu", line);
            }
        }
    }
}

static void warn_of_outside_rows(const streaming *s, kpca_notes *notes)
{
    const kpca_coding *coding = &s->application->loaded->coding;
    const kpca_listing *lines = &s->outside.lines;
    kpca_listing inputs = {0};
    size_t rows = 0;
    for (size_t i = 0; lines->count > 0 && i < coding->input_count; i++) {
        rows += s->outside.counts[i];
        if (s->outside.counts[i] > 0) {
            kpca_listing_add(&inputs, "%s", kpca_quoted(coding->inputs[i].name).text);
        }
    }
    if (rows > 0) {
        kpca_notes_add(notes, KPCA_WARNING, "outside_training",
                       "%s (line%s %s%s) %s far outside the training data in %s, where predictions "
                       "can be wildly wrong; check the values and their units, or train on such "
                       "rows",
                       kpca_counted(rows, "row").text, rows > 1 ? "s" : "", lines->text,
                       rows > lines->count ? ", ..." : "", rows > 1 ? "lie" : "lies", inputs.text);
    }
}

static void note_failed_rows(const streaming *s, kpca_notes *notes)
{
    if (s->incomplete.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "missing_inputs",
                       "printed NA for %s with a missing input, first on line %zu; a model "
                       "fitted with --impute answers such rows",
                       kpca_counted(s->incomplete.count, "row").text, s->incomplete.first_line);
    }
    if (s->overflowed.count > 0) {
        kpca_notes_add(notes, KPCA_WARNING, "rows_overflowed",
                       "printed NA for %s whose result overflows, first on line %zu; check the "
                       "inputs' units",
                       kpca_counted(s->overflowed.count, "row").text, s->overflowed.first_line);
    }
}

/* Line 0 is the header. */
static void add_kept(kpca_text *text, const kpca_row_stream *stream, size_t line)
{
    for (size_t k = 0; k < stream->keep.count; k++) {
        kpca_add_csv_field(text, stream->kept[line * stream->keep.count + k]);
        kpca_text_append(text, ",", 1);
    }
}

static void add_line(const streaming *s, kpca_text *text, size_t row)
{
    const kpca_application *application = s->application;
    add_kept(text, &s->stream, 1 + row);
    if (isnan(s->results.values.data[row])) {
        for (size_t k = 0; k < application->fields + s->novelty; k++) {
            kpca_text_add(text, k > 0 ? ",NA" : "NA");
        }
    } else {
        application->add_row(application, text, &s->results, row);
        if (s->novelty) {
            kpca_text_append(text, ",", 1);
            kpca_add_exact(text, kpca_column(&s->results.values, application->values)[row]);
        }
    }
    kpca_text_append(text, "\n", 1);
}

static kpca_status format_piece(void *shared, const kpca_task *task)
{
    streaming *s = shared;
    const size_t rows = s->x.rows, end = (task->index + 1) * rows / s->piece_count;
    kpca_text text = s->pieces[task->index]; /* A copy: neighbours would share a cache line. */
    text.length = 0;
    for (size_t i = task->index * rows / s->piece_count; i < end; i++) {
        add_line(s, &text, i);
    }
    s->pieces[task->index] = text;
    return KPCA_OK;
}

static kpca_status print_results(streaming *s, kpca_error *err)
{
    const size_t worthwhile = 1 + s->x.rows * s->application->fields / NUMBERS_PER_PIECE;
    s->piece_count = kpca_min(kpca_min(worthwhile, s->runtime->threads), MOST_PIECES);
    kpca_status status = kpca_parallel_for(s->runtime, s->piece_count, format_piece, s, err);
    for (size_t i = 0; status == KPCA_OK && i < s->piece_count; i++) {
        status = kpca_print(&s->pieces[i], err);
    }
    return status;
}

static kpca_status process_batch(streaming *s, kpca_error *err)
{
    const kpca_status status = compute_results(s, err);
    if (status != KPCA_OK) {
        return status;
    }
    review_results(s);
    if (s->application->observe) {
        s->application->observe(s->application, kpca_view_of(&s->stream.rows.y), &s->results);
    }
    return print_results(s, err);
}

static kpca_status print_header(const streaming *s, kpca_error *err)
{
    kpca_text header = {0};
    add_kept(&header, &s->stream, 0);
    s->application->add_header(s->application, &header);
    kpca_text_add(&header, s->novelty ? ",novelty_p\n" : "\n");
    const kpca_status status = kpca_print(&header, err);
    kpca_text_free(&header);
    return status;
}

static kpca_status process_stream(streaming *s, const kpca_runtime *stage, kpca_error *err)
{
    kpca_status status = kpca_row_stream_next(&s->stream, err);
    if (status == KPCA_OK) { /* A file refused at its first rows leaves no output at all. */
        status = print_header(s, err);
    }
    while (status == KPCA_OK && s->stream.rows.x.rows > 0) {
        s->x = kpca_view_of(&s->stream.rows.x);
        status = process_batch(s, err);
        if (status == KPCA_OK) {
            kpca_progress(stage, kpca_reader_progress(s->stream.table.reader));
            status = kpca_row_stream_next(&s->stream, err);
        }
    }
    return status;
}

kpca_status kpca_apply_to_file(kpca_invocation *call, const kpca_application *application,
                               kpca_error *err)
{
    /* Progress is the share of the file that is read, not that of each batch. */
    const kpca_runtime stage = kpca_runtime_stage(&call->runtime, "applying the model");
    kpca_runtime silent = stage;
    silent.progress = NULL;

    const kpca_arguments *arguments = &call->arguments;
    const kpca_dialect dialect = kpca_dialect_settings(arguments);
    streaming s = {.application = application,
                   .runtime = &silent,
                   .novelty = kpca_given(arguments, KPCA_OPT_NOVELTY)};
    s.outside.counts = kpca_alloc(application->loaded->coding.input_count, sizeof(size_t));

    /* A query without rows shows whether the model can answer, before any row is awaited. */
    kpca_status status = s.outside.counts ? compute_results(&s, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = kpca_row_stream_open(&s.stream, arguments->operands[1], &dialect,
                                      &application->loaded->coding,
                                      arguments->values[KPCA_OPT_KEEP].text, &call->notes, err);
    }
    if (status == KPCA_OK) {
        status = process_stream(&s, &stage, err);
    }
    note_failed_rows(&s, &call->notes);
    warn_of_outside_rows(&s, &call->notes);
    kpca_row_stream_close(&s.stream);
    for (size_t i = 0; i < MOST_PIECES; i++) {
        kpca_text_free(&s.pieces[i]);
    }
    free_results(&s);
    free(s.outside.counts);
    return status;
}
