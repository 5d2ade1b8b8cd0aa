#include "cli/apply.h"

#include "base/atomic_file.h"
#include "cli/console.h"
#include "cli/settings.h"
#include "csv/wording.h"
#include "report/escape.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_PIECES = 64,
    NUMBERS_PER_PIECE = 4096 /* Fewer are not worth a thread. */
};

typedef struct {
    size_t count, first_line;
} failed_rows;

typedef struct {
    const kpca_application *application;
    const kpca_loaded_model *loaded;
    const kpca_runtime *runtime;
    kpca_row_batch batch;
    kpca_matrix results;           /* Of the batch. */
    kpca_text pieces[MOST_PIECES]; /* Its lines, formatted side by side. */
    size_t piece_count;
    failed_rows incomplete, overflowed;
} streaming;

/* Appending to an input would damage it, and feed the output back without end. */
static kpca_status check_output_is_no_input(const kpca_arguments *arguments, kpca_error *err)
{
    struct stat output;
    const bool to_file = fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
    for (size_t i = 0; to_file && i < KPCA_MAX_OPERANDS; i++) {
        if (kpca_same_file("/dev/stdout", kpca_file_behind(arguments->operands[i]))) {
            return kpca_fail(err, KPCA_ERR_IO,
                             "standard output is the input '%s'; send it to another file",
                             arguments->operands[i]);
        }
    }
    return KPCA_OK;
}

/* Puts NaN first in each row that has no result. */
static void mark_failed_rows(streaming *s, const kpca_row_batch *batch)
{
    for (size_t i = 0; i < s->results.rows; i++) {
        const bool finite = kpca_view_is_finite(kpca_view_rows(kpca_view_of(&s->results), i, 1));
        if (batch->complete[i] && finite) {
            continue;
        }
        failed_rows *failed = batch->complete[i] ? &s->overflowed : &s->incomplete;
        if (failed->count++ == 0) {
            failed->first_line = batch->lines[i];
        }
        s->results.data[i] = NAN;
    }
}

static void note_failed_rows(const streaming *s, kpca_notes *notes)
{
    if (s->incomplete.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "missing_inputs",
                       "printed NA for %s with a missing input, first on line %zu",
                       kpca_counted(s->incomplete.count, "row").text, s->incomplete.first_line);
    }
    if (s->overflowed.count > 0) {
        kpca_notes_add(notes, KPCA_WARNING, "rows_overflowed",
                       "printed NA for %s whose result overflows, first on line %zu; check the "
                       "inputs' units",
                       kpca_counted(s->overflowed.count, "row").text, s->overflowed.first_line);
    }
}

static void add_kept(kpca_text *text, const char *const *cells, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        kpca_add_csv_field(text, cells[k]);
        kpca_text_append(text, ",", 1);
    }
}

static kpca_status format_piece(void *shared, const kpca_task *task)
{
    streaming *s = shared;
    kpca_text text = s->pieces[task->index]; /* A copy: neighbours would share a cache line. */
    text.length = 0;
    const size_t end = (task->index + 1) * s->results.rows / s->piece_count;
    for (size_t i = task->index * s->results.rows / s->piece_count; i < end; i++) {
        const kpca_view row = kpca_view_rows(kpca_view_of(&s->results), i, 1);
        add_kept(&text, s->batch.kept + i * s->batch.kept_count, s->batch.kept_count);
        s->application->add_row(&text, s->loaded, isnan(row.data[0]) ? NULL : &row);
        kpca_text_append(&text, "\n", 1);
    }
    s->pieces[task->index] = text;
    return KPCA_OK;
}

static kpca_status print_results(streaming *s, kpca_error *err)
{
    const size_t worthwhile = 1 + s->results.rows * s->results.cols / NUMBERS_PER_PIECE;
    s->piece_count = kpca_min(kpca_min(worthwhile, s->runtime->threads), MOST_PIECES);
    kpca_status status = kpca_parallel_for(s->runtime, s->piece_count, format_piece, s, err);
    for (size_t i = 0; status == KPCA_OK && i < s->piece_count; i++) {
        status = kpca_print(&s->pieces[i], err);
    }
    return status;
}

static kpca_status process_batch(streaming *s, kpca_error *err)
{
    const kpca_row_batch *batch = &s->batch;
    const kpca_application *application = s->application;
    kpca_status status = kpca_model_apply(s->loaded->model, application->output, batch->x,
                                          s->runtime, &s->results, err);
    if (status != KPCA_OK) {
        return status;
    }
    mark_failed_rows(s, batch);
    if (application->observe) {
        application->observe(application->state, s->loaded, batch, &s->results);
    }
    status = print_results(s, err);
    kpca_matrix_free(&s->results);
    return status;
}

static kpca_status print_header(const streaming *s, kpca_error *err)
{
    kpca_text header = {0};
    add_kept(&header, s->batch.kept_names, s->batch.kept_count);
    s->application->add_header(&header, s->loaded);
    kpca_text_add(&header, "\n");
    const kpca_status status = kpca_print(&header, err);
    kpca_text_free(&header);
    return status;
}

static kpca_status process_stream(kpca_invocation *call, const kpca_application *application,
                                  const kpca_loaded_model *loaded, kpca_row_stream *stream,
                                  kpca_error *err)
{
    /* Progress is the share of the file that is read, not that of each batch. */
    const kpca_runtime stage = kpca_runtime_stage(&call->runtime, "applying the model");
    kpca_runtime silent = stage;
    silent.progress = NULL;
    streaming s = {.application = application, .loaded = loaded, .runtime = &silent};

    kpca_status status = kpca_row_stream_next(stream, &s.batch, err);
    if (status == KPCA_OK) { /* A file refused at its first rows leaves no output at all. */
        status = print_header(&s, err);
    }
    while (status == KPCA_OK && s.batch.x.rows > 0) {
        status = process_batch(&s, err);
        if (status == KPCA_OK) {
            kpca_progress(&stage, s.batch.done);
            status = kpca_row_stream_next(stream, &s.batch, err);
        }
    }
    for (size_t i = 0; i < MOST_PIECES; i++) {
        kpca_text_free(&s.pieces[i]);
    }
    note_failed_rows(&s, &call->notes);
    return status;
}

kpca_status kpca_apply_to_file(kpca_invocation *call, const kpca_application *application,
                               kpca_error *err)
{
    const kpca_arguments *arguments = &call->arguments;
    const kpca_dialect dialect = kpca_dialect_settings(arguments);
    kpca_loaded_model loaded = {0};
    kpca_row_stream *stream = NULL;
    kpca_status status = check_output_is_no_input(arguments, err);
    if (status == KPCA_OK) {
        (void)kpca_runtime_stage(&call->runtime, "loading the model");
        status = kpca_model_load(arguments->operands[0], &loaded.model, err);
    }
    if (status == KPCA_OK) {
        status = kpca_coding_from_json(&loaded.coding, kpca_model_metadata(loaded.model),
                                       kpca_model_inputs(loaded.model), 1, err);
    }
    if (status == KPCA_OK) {
        status = kpca_row_stream_open(&stream, arguments->operands[1], &dialect, &loaded.coding,
                                      arguments->values[KPCA_OPT_KEEP].text, &call->notes, err);
    }
    if (status == KPCA_OK) {
        status = process_stream(call, application, &loaded, stream, err);
    }
    kpca_row_stream_close(stream);
    kpca_coding_free(&loaded.coding);
    kpca_model_free(loaded.model);
    return status;
}
