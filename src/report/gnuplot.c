#include "report/gnuplot.h"

#include "report/child.h"
#include "report/escape.h"
#include "report/json.h"

#include "figure_scripts.h"
#include "report/input.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define INSTALL_GNUPLOT "install gnuplot (Debian, Ubuntu: sudo apt-get install gnuplot-nox)"

enum {
    SCRIPTS = sizeof EMBEDDED / sizeof EMBEDDED[0],
    LABELS = 4,
    COLUMN_LABEL_LENGTH = 32,
    CLASS_LABEL_LENGTH = 20
};

typedef struct {
    const kpca_drawing_request *request;
    kpca_text labels[LABELS]; /* The target, the input and the two classes. */
    size_t count;
    const char *figures[KPCA_FIGURES];
    const char *excuses[KPCA_FIGURES];
} drawing;

/* Visible, and cut to fit an axis. gnuplot copies "&#x" and "]]>" into an SVG unescaped, so a word
 * joiner, which has no width, breaks them up. */
static void add_label(kpca_text *label, const json_t *name, size_t most)
{
    kpca_text visible = {0};
    kpca_add_visible(&visible, json_is_string(name) ? json_string_value(name) : "");
    kpca_text_add(label, "");
    size_t characters = 0;
    for (size_t i = 0; i < visible.length; i++) {
        const char *rest = visible.data + i;
        characters += ((unsigned char)*rest & 0xC0) != 0x80;
        if (characters > most) {
            kpca_text_add(label, "…");
            break;
        }
        kpca_text_append(label, rest, 1);
        if (strncmp(rest, "&#x", 3) == 0 || strncmp(rest, "]]>", 3) == 0) {
            kpca_text_add(label, "\u2060");
        }
    }
    label->failed = label->failed || visible.failed;
    kpca_text_free(&visible);
}

static kpca_status make_labels(kpca_text labels[LABELS], json_t *summary, kpca_error *err)
{
    const json_t *input = json_array_get(kpca_json_at(summary, "data.inputs"), 0);
    const json_t *classes = kpca_json_at(summary, "data.target.levels");
    add_label(&labels[0], kpca_json_at(summary, "data.target.name"), COLUMN_LABEL_LENGTH);
    add_label(&labels[1], json_object_get(input, "name"), COLUMN_LABEL_LENGTH);
    add_label(&labels[2], json_array_get(classes, 0), CLASS_LABEL_LENGTH);
    add_label(&labels[3], json_array_get(classes, 1), CLASS_LABEL_LENGTH);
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
                               const kpca_format *format, kpca_error *err)
{
    char name[KPCA_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s.%s", figure, format->extension);
    kpca_text contents = {0};
    const int failure = kpca_read_file(folder->staging, name, &contents);
    const bool whole = !failure && ends_in(contents, format->ending);
    kpca_text_free(&contents);
    if (failure == ENOMEM) {
        return kpca_out_of_memory(err);
    }
    return whole ? KPCA_OK
                 : kpca_fail(err, KPCA_ERR_IO,
                             "cannot write %s/%s: gnuplot left it incomplete; use a folder that "
                             "has room",
                             folder->destination->directory, name);
}

static kpca_status judge(const kpca_child *child, const kpca_folder *folder, const char *figure,
                         const char **excuse, kpca_error *err)
{
    if (child->failure == EINTR || child->failure == ENOMEM) {
        return kpca_write_failure(folder->destination, NULL, child->failure, err);
    }
    if (child->failure) {
        *excuse = "no_gnuplot";
        return kpca_fail(err, KPCA_ERR_IO,
                         "cannot start gnuplot: %s; " INSTALL_GNUPLOT
                         ", then run kpca-repro plot on %s",
                         strerror(child->failure), folder->destination->directory);
    }
    if (WIFSIGNALED(child->wait_status) && WTERMSIG(child->wait_status) == SIGXFSZ) {
        return kpca_write_failure(folder->destination, figure, EFBIG, err);
    }
    if (child->wait_status != 0) {
        *excuse = "gnuplot_failed";
        return kpca_fail(err, KPCA_ERR_IO,
                         "gnuplot failed to draw %s (%s); it must be 5.4 or later, with cairo: "
                         "" INSTALL_GNUPLOT,
                         figure, child->last_words[0] ? child->last_words : "it gave no reason");
    }
    kpca_status status = KPCA_OK;
    for (size_t f = 0; f < KPCA_FORMATS && status == KPCA_OK; f++) {
        status = check_whole(folder, figure, &kpca_formats[f], err);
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
    return judge(&child, self->request->folder, figure, &self->excuses[task->index], task->err);
}

static kpca_status stage_scripts(const kpca_folder *folder, kpca_error *err)
{
    for (size_t i = 0; i < SCRIPTS; i++) {
        kpca_output out;
        kpca_output_open(&out, folder->staging, EMBEDDED[i].name, NULL);
        kpca_output_write(&out, (const char *)EMBEDDED[i].bytes, EMBEDDED[i].length);
        const int failure = kpca_output_close(&out);
        if (failure) {
            return kpca_write_failure(folder->destination, NULL, failure, err);
        }
    }
    return KPCA_OK;
}

static void clean_up(drawing *self, bool drawn)
{
    const int staging = self->request->folder->staging;
    for (size_t i = 0; i < SCRIPTS; i++) {
        (void)unlinkat(staging, EMBEDDED[i].name, 0);
    }
    const kpca_name_set figures = kpca_name_set_of(0, drawn ? 0 : self->request->parts);
    for (size_t i = 0; i < figures.count; i++) {
        (void)unlinkat(staging, figures.items[i], 0);
    }
    for (size_t i = 0; i < LABELS; i++) {
        kpca_text_free(&self->labels[i]);
    }
}

kpca_status kpca_draw_figures(const kpca_drawing_request *request, const kpca_runtime *runtime,
                              const char **excuse, kpca_error *err)
{
    drawing self = {.request = request};
    for (size_t i = 0; i < KPCA_FIGURES; i++) {
        if (kpca_figures[i].parts & request->parts) {
            self.figures[self.count++] = kpca_figures[i].name;
        }
    }
    kpca_status status = make_labels(self.labels, request->summary, err);
    if (status == KPCA_OK) {
        status = stage_scripts(request->folder, err);
    }
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "drawing the figures");
        status = kpca_parallel_for(&stage, self.count, draw_one, &self, err);
    }
    for (size_t i = 0; i < self.count; i++) {
        *excuse = self.excuses[i] ? self.excuses[i] : *excuse;
    }
    clean_up(&self, status == KPCA_OK);
    return status;
}
