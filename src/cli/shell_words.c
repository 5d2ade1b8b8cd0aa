#include "cli/shell_words.h"

#include "report/escape.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@"

/* The terminal would act on some of its bytes, so they are spelled in octal, within $'...'. */
static void add_escaped(kpca_text *text, const char *word)
{
    kpca_text_add(text, "$'");
    for (const char *c = word; *c; c++) {
        if (strchr(PLAIN " ", *c)) {
            kpca_text_append(text, c, 1);
        } else {
            kpca_text_printf(text, "\\%03o", (unsigned char)*c);
        }
    }
    kpca_text_add(text, "'");
}

static void add_quoted(kpca_text *text, const char *word)
{
    kpca_text_add(text, "'");
    for (const char *c = word; *c; c++) {
        if (*c == '\'') {
            kpca_text_add(text, "'\\''");
        } else {
            kpca_text_append(text, c, 1);
        }
    }
    kpca_text_add(text, "'");
}

void kpca_add_shell_word(kpca_text *text, const char *word)
{
    if (word[0] != '\0' && word[strspn(word, PLAIN)] == '\0') {
        kpca_text_add(text, word);
        return;
    }
    kpca_text visible = {0};
    kpca_add_visible(&visible, word);
    text->failed = text->failed || visible.failed;
    if (visible.data && strcmp(visible.data, word) != 0) {
        add_escaped(text, word);
    } else {
        add_quoted(text, word);
    }
    kpca_text_free(&visible);
}

void kpca_add_shell_path(kpca_text *text, const char *path)
{
    if (path[0] == '-' && path[1] != '\0') {
        kpca_text_add(text, "./");
    }
    kpca_add_shell_word(text, path);
}
