#include "cli/console.h"

#include "base/matrix.h"
#include "cli/layout.h"
#include "cli/syntax.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

kpca_status kpca_print(const kpca_text *text, kpca_error *err)
{
    if (text->failed) {
        return kpca_out_of_memory(err);
    }
    for (size_t sent = 0; sent < text->length;) {
        const ssize_t count = write(STDOUT_FILENO, text->data + sent, text->length - sent);
        if (count >= 0) {
            sent += (size_t)count;
        } else if (errno == EAGAIN) { /* Some callers hand down a pipe that does not block. */
            (void)poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return kpca_fail(err, KPCA_ERR_IO,
                             "cannot write to standard output: %s; the output is incomplete, so "
                             "send it to a place that has room",
                             strerror(errno));
        }
    }
    return KPCA_OK;
}

size_t kpca_terminal_width(void)
{
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
        return 0;
    }
    return size.ws_col > 0 ? kpca_min(size.ws_col, KPCA_SCREEN_WIDTH) : 80;
}

/* Wrapped unless `width` is 0. With no memory left, it falls back on plain ASCII. */
static void print_message(const char *prefix, const char *message, size_t width)
{
    kpca_text line = {0};
    kpca_add_wrapped(&line, 2, width > 0 ? width : SIZE_MAX, "%s: %s", prefix, message);
    if (line.failed) {
        (void)fprintf(stderr, "%s: ", prefix);
        for (const char *c = message; *c; c++) {
            (void)fputc(*c >= ' ' && *c <= '~' ? *c : '?', stderr);
        }
        (void)fputc('\n', stderr);
    } else {
        (void)fputs(line.data, stderr);
    }
    kpca_text_free(&line);
}

void kpca_print_note(const kpca_note *note)
{
    char prefix[96];
    (void)snprintf(prefix, sizeof prefix, "%s [%s]",
                   note->severity == KPCA_NOTE ? "note" : "warning", note->code);
    print_message(prefix, note->message, kpca_terminal_width());
}

static void print_notes_of(const kpca_notes *notes, kpca_severity severity)
{
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->items[i].severity == severity) {
            kpca_print_note(&notes->items[i]);
        }
    }
}

/* Warnings come last, where they stay on the screen. */
void kpca_print_notes(const kpca_notes *notes, bool warnings_only)
{
    if (!warnings_only) {
        print_notes_of(notes, KPCA_NOTE);
    }
    print_notes_of(notes, KPCA_WARNING);
}

void kpca_print_error(const kpca_error *err)
{
    print_message(KPCA_PROGRAM_NAME, err->message, 0);
}
