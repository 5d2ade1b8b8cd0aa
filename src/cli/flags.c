#include "cli/flags.h"

#include "cli/syntax.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_OPTION = 48
};

/* The flags that are not simply the library's name with dashes. */
static const char *const irregular[][2] = {
    {"rho", "ridge"},
    {"groups", "group"},
    {"level", "interval"},
    {"per-column", "sigma per-column"},
    {"centered=0", "uncentered"},
    {"centered", "uncentered"},
    {"standardize=0", "no-standardize"},
    {"standardize", "no-standardize"},
};

/* Turns an option into its flag, without the dashes. False if it is no option. */
static bool respell(char word[LONGEST_OPTION])
{
    for (char *underscore = word; (underscore = strchr(underscore, '_')) != NULL;) {
        *underscore = '-';
    }
    for (size_t k = 0; k < sizeof irregular / sizeof *irregular; k++) {
        if (strcmp(word, irregular[k][0]) == 0) {
            (void)snprintf(word, LONGEST_OPTION, "%s", irregular[k][1]);
            return true;
        }
    }
    const size_t length = strcspn(word, "=");
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (strlen(option->name) == length && strncmp(option->name, word, length) == 0) {
            word[length] = word[length] && option->placeholder ? ' ' : '\0';
            return true;
        }
    }
    return false;
}

void kpca_respell_options(char *message, size_t size)
{
    for (char *at = message; (at = strchr(at, '`')) != NULL; at++) {
        const size_t length = strcspn(at + 1, "` ");
        char word[LONGEST_OPTION];
        (void)snprintf(word, sizeof word, "%.*s", (int)length, at + 1);
        if (at[1 + length] == '`' && length < sizeof word && respell(word)) {
            char rest[sizeof(kpca_error)];
            (void)snprintf(rest, sizeof rest, "%s", at + length + 2);
            (void)snprintf(at, size - (size_t)(at - message), "--%s%s", word, rest);
        }
    }
}

void kpca_respell_notes(kpca_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        kpca_respell_options(notes->items[i].message, sizeof notes->items[i].message);
    }
}
