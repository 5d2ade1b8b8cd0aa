#include "report/gnuplot.h"

#include "report/child.h"
#include "report/escape.h"
#include "report/input.h"
#include "report/json.h"

#include "figure_scripts.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define INSTALL_GNUPLOT "install gnuplot (Debian, Ubuntu: sudo apt-get install gnuplot-nox)"

enum {
    SCRIPTS = sizeof EMBEDDED / sizeof EMBEDDED[0],
    LABELS = 4
};

typedef struct {
    const kpca_drawing_request *request;
    kpca_text labels[LABELS]; /* The target, the input and the two classes. */
    size_t count;
    const char *figures[KPCA_MOST_FILES / KPCA_FORMATS];
    const char *note_codes[KPCA_MOST_FILES / KPCA_FORMATS];
} drawing;

static void add_label(kpca_text *label, const json_t *name, size_t most)
{
    kpca_add_figure_label(label, json_is_string(name) ? json_string_value(name) : "", most);
}

static kpca_status make_labels(kpca_text labels[LABELS], json_t *summary, kpca_error *err)
{
    const json_t *input = json_array_get(kpca_json_at(summary, "data.inputs"), 0);
    const json_t *classes = kpca_json_at(summary, "data.target.levels");
    add_label(&labels[0], kpca_json_at(summary, "data.target.name"), KPCA_COLUMN_LABEL_LENGTH);
    add_label(&labels[1], json_object_get(input, "name"), KPCA_COLUMN_LABEL_LENGTH);
    add_label(&labels[2], json_array_get(classes, 0), KPCA_CLASS_LABEL_LENGTH);
    add_label(&labels[3], json_array_get(classes, 1), KPCA_CLASS_LABEL_LENGTH);
    for (size_t i = 0; i < LABELS; i++) {
        if (labels[i].failed) {
            return kpca_out_of_memory(err);
        }
    }
    return KPCA_OK;
}

static bool ends_in(kpca_text contents, const char *ending)
{
    while (contents.length > 0 && contents.data[contents.length - 1] == '\n') {
        contents.length--;
    }
    const size_t length = strlen(ending);
    return contents.length >= length &&
           memcmp(contents.data + contents.length - length, ending, length) == 0;
}

/* gnuplot ignores a write that fails. */
static kpca_status check_whole(const kpca_folder *folder, const char *figure,
                               const kpca_figure_format *format, kpca_error *err)
{
    const kpca_listed_file file = kpca_figure_file(figure, format);
    kpca_text contents = {0};
    const int failure = kpca_read_file(folder->staging, file.name, &contents);
    const bool whole = !failure && ends_in(contents, format->ending);
    kpca_text_free(&contents);
    if (failure == ENOMEM) {
        return kpca_out_of_memory(err);
    }
    return whole ? KPCA_OK
                 : kpca_fail(err, KPCA_ERR_IO,
                             "cannot write %s/%s: gnuplot left it incomplete; use a folder that "
                             "has room",
                             folder->destination->directory, file.name);
}

static kpca_status check_outcome(const kpca_child *child, const kpca_folder *folder,
                                 const char *figure, const char **note_code, kpca_error *err)
{
    if (child->failure == EINTR || child->failure == ENOMEM) {
        return kpca_write_failure(folder->destination, NULL, child->failure, err);
    }
    if (child->failure) {
        *note_code = "no_gnuplot";
        return kpca_fail(err, KPCA_ERR_IO,
                         "cannot start gnuplot: %s; " INSTALL_GNUPLOT
                         ", then run kpca-repro plot on %s",
                         strerror(child->failure), folder->destination->directory);
    }
    if (WIFSIGNALED(child->wait_status) && WTERMSIG(child->wait_status) == SIGXFSZ) {
        return kpca_write_failure(folder->destination, figure, EFBIG, err);
    }
    if (child->wait_status != 0) {
        *note_code = "gnuplot_failed";
        return kpca_fail(err, KPCA_ERR_IO,
                         "gnuplot failed to draw %s (%s); it must be 5.4 or later, with cairo: "
                         "" INSTALL_GNUPLOT,
                         figure, child->last_line[0] ? child->last_line : "it gave no reason");
    }
    kpca_status status = KPCA_OK;
    for (size_t f = 0; f < KPCA_FORMATS && status == KPCA_OK; f++) {
        status = check_whole(folder, figure, &kpca_figure_formats[f], err);
    }
    return status;
}

/* gnuplot runs within the staging folder, so that no path of the user's reaches it; their names
 * arrive as arguments, which it takes literally. -d keeps their own settings out. */
static kpca_status draw_one(void *shared, const kpca_task *task)
{
    drawing *self = shared;
    const char *figure = self->figures[task->index];
    char script[KPCA_NAME_SIZE];
    (void)snprintf(script, sizeof script, "%s.gp", figure);
    char *const arguments[] = {"gnuplot",
                               "-d",
                               "-c",
                               script,
                               self->request->tables_staged ? "." : "..",
                               ".",
                               self->labels[0].data,
                               self->labels[1].data,
                               self->labels[2].data,
                               self->labels[3].data,
                               NULL};
    const kpca_child child = kpca_run_child(self->request->folder, arguments);
    return check_outcome(&child, self->request->folder, figure, &self->note_codes[task->index],
                         task->err);
}

static void write_script(FILE *out, const void *index)
{
    const size_t i = *(const size_t *)index;
    (void)fwrite(EMBEDDED[i].bytes, 1, EMBEDDED[i].length, out);
}

static kpca_status stage_scripts(const kpca_folder *folder, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t i = 0; i < SCRIPTS && status == KPCA_OK; i++) {
        status = kpca_folder_write(folder, EMBEDDED[i].name, write_script, &i, err);
    }
    return status;
}

static void clean_up(drawing *self, bool drawn)
{
    const int staging = self->request->folder->staging;
    for (size_t i = 0; i < SCRIPTS; i++) {
        (void)unlinkat(staging, EMBEDDED[i].name, 0);
    }
    kpca_file_list figures = {0};
    kpca_file_list_add_figures(&figures, self->request->outputs, self->request->tables);
    for (size_t i = 0; i < figures.count && !drawn; i++) {
        (void)unlinkat(staging, figures.items[i].name, 0);
    }
    for (size_t i = 0; i < LABELS; i++) {
        kpca_text_free(&self->labels[i]);
    }
}

kpca_status kpca_draw_figures(const kpca_drawing_request *request, const kpca_runtime *runtime,
                              const char **note_code, kpca_error *err)
{
    drawing self = {.request = request};
    for (const kpca_figure_output *figure = request->outputs->figures; figure->name; figure++) {
        if (kpca_figure_applies(figure, request->tables)) {
            self.figures[self.count++] = figure->name;
        }
    }
    kpca_status status = make_labels(self.labels, request->summary, err);
    if (status == KPCA_OK) {
        status = stage_scripts(request->folder, err);
    }
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "drawing the figures");
        status = kpca_parallel_dynamic(&stage, self.count, self.count, draw_one, &self, err);
    }
    for (size_t i = 0; i < self.count; i++) {
        *note_code = self.note_codes[i] ? self.note_codes[i] : *note_code;
    }
    clean_up(&self, status == KPCA_OK);
    return status;
}
