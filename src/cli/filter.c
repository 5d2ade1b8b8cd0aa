/* `filter`: one line out for each line in. */
#include "base/atomic_file.h"
#include "base/memory.h"
#include "cli/apply.h"
#include "cli/console.h"
#include "cli/filter_screen.h"
#include "cli/filter_settings.h"
#include "cli/flags.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "online/state.h"
#include "report/escape.h"
#include "report/report.h"

#include <math.h>
#include <sys/stat.h>
#include <time.h>

enum {
    OUTPUT_BYTES = 1 << 14, /* Lines wait for no more than this, and never for input. */
    SECONDS_BETWEEN_SAVES = 10
};

typedef struct {
    kpca_invocation *call;
    kpca_live_rows rows;
    kpca_filter *filter;
    kpca_stream_run run;
    kpca_text lines; /* Still to be printed. */
    time_t saved_at;
    uint64_t saved_rows; /* How many had been printed then. */

    /* The stream may never end, so notes are shown as they arise, and kept here for the summary. */
    kpca_notes notes;
    size_t notes_shown;
} filtering;

static const kpca_filter_result no_result = {.prediction = NAN, .lower = NAN, .upper = NAN};

static void show_notes(filtering *self)
{
    kpca_respell_notes(&self->notes);
    for (; self->notes_shown < self->notes.count; self->notes_shown++) {
        const kpca_note *note = &self->notes.items[self->notes_shown];
        if (note->severity == KPCA_WARNING || !kpca_given(&self->call->arguments, KPCA_OPT_QUIET)) {
            kpca_print_note(note);
        }
    }
}

static time_t seconds_now(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* ---- Starting ---- */

/* An empty file, as mktemp leaves, starts a new filter. */
static kpca_status resume(filtering *self, const char *path, kpca_error *err)
{
    struct stat file;
    kpca_status status = kpca_atomic_check(path, KPCA_FILTER_MAGIC, err);
    if (status == KPCA_OK && stat(path, &file) == 0 && file.st_size > 0) {
        status = kpca_filter_load(path, &self->filter, err);
    }
    return status;
}

static kpca_status create(filtering *self, const kpca_filter_options *options, kpca_error *err)
{
    const kpca_arguments *arguments = &self->call->arguments;
    const bool has_lags = kpca_given(arguments, KPCA_OPT_LAGS);
    if (self->rows.inputs.count > 0 && (has_lags || kpca_given(arguments, KPCA_OPT_HORIZON))) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "%s is for a series, but %s has inputs beside the target; leave it out, "
                         "or add --series to use the target's past alone",
                         has_lags ? "--lags" : "--horizon", self->rows.table.reader->name);
    }
    return self->filter ? KPCA_OK
                        : kpca_filter_create(self->rows.width, options, &self->filter, err);
}

static kpca_status start(filtering *self, const kpca_destination *destination, kpca_error *err)
{
    const kpca_arguments *arguments = &self->call->arguments;
    kpca_filter_options options;
    kpca_status status = kpca_check_output_is_no_input(arguments, err);
    if (status == KPCA_OK && self->run.state_path) {
        status = resume(self, self->run.state_path, err);
    }
    if (status == KPCA_OK) {
        status = kpca_filter_settings(&options, arguments, self->filter, err);
    }
    if (status == KPCA_OK && destination->directory) {
        self->run.last_rows = kpca_alloc(KPCA_ROWS_TO_DRAW, sizeof *self->run.last_rows);
        (void)kpca_signals_defer(); /* The check makes a trial folder. */
        status = self->run.last_rows
                     ? kpca_destination_check(destination, &kpca_filter_outputs, err)
                     : kpca_out_of_memory(err);
        kpca_signals_resume();
    }
    if (status == KPCA_OK) {
        const kpca_live_options live = kpca_live_settings(arguments, self->filter);
        status = kpca_live_rows_open(&self->rows, &live, &self->notes, err);
    }
    if (status == KPCA_OK) {
        status = create(self, &options, err);
    }
    if (status == KPCA_OK) {
        const kpca_live_rows *rows = &self->rows;
        kpca_filter_summary earlier;
        kpca_filter_summarize(self->filter, &earlier, sizeof earlier);
        self->run.filter = self->filter;
        self->run.input_columns = rows->inputs.count;
        self->run.earlier_rows = earlier.rows;
        self->run.target = rows->target != KPCA_NOT_FOUND
                               ? kpca_name_at(&rows->table.layout->names, rows->target)
                               : rows->coding.targets[0].name;
    }
    return status;
}

/* ---- Printing and saving ---- */

static void add_header(filtering *self)
{
    const kpca_live_rows *rows = &self->rows;
    for (size_t k = 0; k < rows->keep.count; k++) {
        kpca_add_csv_field(&self->lines,
                           kpca_name_at(&rows->table.layout->names, rows->keep.items[k]));
        kpca_text_add(&self->lines, ",");
    }
    kpca_text_add(&self->lines, "target,prediction,lower,upper\n");
}

static void add_line(filtering *self, double target, kpca_filter_result result)
{
    const char *const *fields = self->rows.table.reader->fields;
    for (size_t k = 0; k < self->rows.keep.count; k++) {
        kpca_add_csv_field(&self->lines, fields ? fields[self->rows.keep.items[k]] : "NA");
        kpca_text_add(&self->lines, ",");
    }
    const double cells[] = {target, result.prediction, result.lower, result.upper};
    for (size_t c = 0; c < 4; c++) {
        if (isfinite(cells[c])) {
            kpca_add_exact(&self->lines, cells[c]);
        } else {
            kpca_text_add(&self->lines, "NA");
        }
        kpca_text_add(&self->lines, c < 3 ? "," : "\n");
    }
    kpca_stream_run *run = &self->run;
    if (run->last_rows) {
        run->last_rows[run->printed % KPCA_ROWS_TO_DRAW] =
            (kpca_drawn_row){run->earlier_rows + run->printed + 1, target, result};
    }
    run->printed++;
}

static kpca_status flush(filtering *self, kpca_error *err)
{
    const kpca_status status = kpca_print(&self->lines, err);
    self->lines.length = 0;
    return status;
}

/* Lines go out first, so that a state never holds a row whose line was not printed. */
static kpca_status flush_and_save(filtering *self, kpca_error *err)
{
    kpca_status status = flush(self, err);
    if (status != KPCA_OK || !self->run.state_path) {
        return status;
    }
    kpca_text columns = {0};
    kpca_live_rows_describe(&self->rows, &columns);
    status = columns.failed ? kpca_out_of_memory(err)
                            : kpca_filter_set_metadata(self->filter, columns.data, err);
    kpca_text_free(&columns);
    self->saved_at = seconds_now();
    self->saved_rows = self->run.printed;
    return status == KPCA_OK ? kpca_filter_save(self->filter, self->run.state_path, err) : status;
}

/* ---- The stream ---- */

/* The row counts as missing, so that a series keeps its time. */
static kpca_status pass_over(filtering *self, kpca_error *err)
{
    kpca_note warning = {.severity = KPCA_WARNING, .code = "bad_line"};
    (void)snprintf(warning.message, sizeof warning.message, "printed NA: %.600s", err->message);
    kpca_progress_bar_stop();
    kpca_print_note(&warning);
    self->run.bad_lines++;
    kpca_live_rows_blank(&self->rows);
    const kpca_status status = kpca_filter_step(self->filter, self->rows.x, NAN, NULL, err);
    if (status == KPCA_OK) {
        add_line(self, NAN, no_result);
    }
    return status;
}

static kpca_status answer(filtering *self, kpca_error *err)
{
    const kpca_live_rows *rows = &self->rows;
    kpca_filter_result result;
    const kpca_status status = kpca_filter_step(self->filter, rows->x, rows->y, &result, err);
    if (status == KPCA_ERR_INPUT) {
        const kpca_error cause = *err;
        kpca_set_message(err, "%s, line %zu: %s", rows->table.reader->name, rows->line,
                         cause.message);
        return pass_over(self, err);
    }
    if (status == KPCA_OK) {
        add_line(self, rows->y, result);
    }
    return status;
}

static kpca_status follow(filtering *self, const volatile sig_atomic_t *interrupted,
                          kpca_error *err)
{
    const kpca_runtime stage = kpca_runtime_stage(&self->call->runtime, "filtering");
    kpca_status status = KPCA_OK;
    kpca_live_event event = KPCA_LIVE_ROW;
    self->saved_at = seconds_now();
    while (status == KPCA_OK && event != KPCA_LIVE_END && !*interrupted) {
        status = kpca_live_rows_next(&self->rows, event == KPCA_LIVE_PAUSE, &event, err);
        if (status != KPCA_OK) { /* The input broke, but what was learned from it stands. */
            (void)flush_and_save(self, NULL);
            return status;
        }
        if (event == KPCA_LIVE_ROW || event == KPCA_LIVE_BAD_ROW) {
            status = event == KPCA_LIVE_ROW ? answer(self, err) : pass_over(self, err);
        }
        if (status != KPCA_OK) {
            (void)flush(self, NULL);
        } else if (self->run.printed > self->saved_rows &&
                   seconds_now() - self->saved_at >= SECONDS_BETWEEN_SAVES) {
            status = flush_and_save(self, err);
        } else if (event == KPCA_LIVE_PAUSE || self->lines.length >= OUTPUT_BYTES) {
            status = flush(self, err);
            (void)kpca_progress(&stage, kpca_reader_progress(self->rows.table.reader));
        }
    }
    return status == KPCA_OK ? flush_and_save(self, err) : status;
}

static kpca_status print_forecasts(filtering *self, size_t horizon, kpca_error *err)
{
    kpca_filter_result forecasts[KPCA_FILTER_MAX_HORIZON];
    const kpca_status status = kpca_filter_forecast(self->filter, horizon, forecasts, err);
    for (size_t h = 0; status == KPCA_OK && h < horizon; h++) {
        add_line(self, NAN, forecasts[h]);
    }
    return status == KPCA_OK ? flush(self, err) : status;
}

static kpca_status sum_up(filtering *self, const kpca_destination *destination, kpca_error *err)
{
    kpca_invocation *call = self->call;
    kpca_reader_add_notes(self->rows.table.reader, &self->notes);
    kpca_judge_stream(&self->run, &self->notes);
    if (self->run.bad_lines > 0 && self->run.bad_lines == self->saved_rows &&
        self->rows.table.reader->ended) {
        return kpca_fail(err, KPCA_ERR_INPUT, "no line of %s could be read; see the warnings",
                         self->rows.table.reader->name);
    }
    kpca_text screen = {0};
    kpca_add_filter_screen(&screen, &self->run, destination->directory);
    kpca_status status = screen.failed ? kpca_out_of_memory(err) : KPCA_OK;
    if (status == KPCA_OK && destination->directory) {
        status = kpca_write_results(destination, &kpca_filter_outputs, &self->run, &self->notes,
                                    &call->runtime, err);
    }
    kpca_progress_bar_stop();
    if (status == KPCA_OK && !kpca_given(&call->arguments, KPCA_OPT_QUIET)) {
        (void)fputs(screen.data, stderr);
    }
    kpca_text_free(&screen);
    return status;
}

/* A signal ends the stream: all is saved and reported, and then the signal ends the process. */
static kpca_status run_to_the_end(filtering *self, const kpca_destination *destination,
                                  kpca_error *err)
{
    const kpca_arguments *arguments = &self->call->arguments;
    const volatile sig_atomic_t *interrupted = kpca_signals_defer();
    add_header(self);
    kpca_status status = follow(self, interrupted, err);
    if (status == KPCA_OK && !*interrupted && kpca_given(arguments, KPCA_OPT_HORIZON)) {
        status = print_forecasts(self, (size_t)arguments->values[KPCA_OPT_HORIZON].number, err);
    }
    if (status == KPCA_OK) {
        status = sum_up(self, destination, err);
    }
    kpca_progress_bar_stop();
    show_notes(self);
    if (status != KPCA_OK && *interrupted) {
        kpca_print_error(err);
    }
    kpca_signals_resume();
    return status;
}

kpca_status kpca_command_filter(kpca_invocation *call, kpca_error *err)
{
    const kpca_arguments *arguments = &call->arguments;
    filtering self = {.call = call,
                      .run = {.path = arguments->operands[0],
                              .state_path = arguments->values[KPCA_OPT_STATE].text},
                      .notes = call->notes};
    call->notes.count = 0;
    const char *const inputs[] = {self.run.path, self.run.state_path, NULL};
    const kpca_destination destination = {.directory = arguments->values[KPCA_OPT_OUT].text,
                                          .inputs = inputs,
                                          .figures = !kpca_given(arguments, KPCA_OPT_NO_FIGURES)};
    kpca_status status = start(&self, &destination, err);
    show_notes(&self);
    if (status == KPCA_OK) {
        status = run_to_the_end(&self, &destination, err);
    }
    kpca_live_rows_close(&self.rows);
    kpca_filter_free(self.filter);
    kpca_text_free(&self.lines);
    free(self.run.last_rows);
    return status;
}
