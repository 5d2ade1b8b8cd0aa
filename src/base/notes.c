#include "base/notes.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static size_t position(const kpca_notes *notes, const char *code)
{
    size_t i = 0;
    while (i < notes->count && strcmp(notes->items[i].code, code) != 0) {
        i++;
    }
    return i;
}

void kpca_notes_add(kpca_notes *notes, kpca_severity severity, const char *code, const char *format,
                    ...)
{
    const size_t i = notes ? position(notes, code) : KPCA_MAX_NOTES;
    if (i == KPCA_MAX_NOTES) {
        return;
    }
    if (i == notes->count) {
        notes->count++;
    }
    kpca_note *note = &notes->items[i];
    note->severity = severity;
    (void)snprintf(note->code, sizeof note->code, "%s", code);

    va_list arguments;
    va_start(arguments, format);
    kpca_format_bounded(note->message, sizeof note->message, format, arguments);
    va_end(arguments);
}

const kpca_note *kpca_notes_find(const kpca_notes *notes, const char *code)
{
    const size_t i = position(notes, code);
    return i < notes->count ? &notes->items[i] : NULL;
}
