/* Which known word a user most likely meant. */
#ifndef KPCA_CLI_SPELLING_H
#define KPCA_CLI_SPELLING_H

#include <stddef.h>

/* Start from the first two fields, and offer each known word. */
typedef struct {
    const char *typed;
    size_t length;
    const char *nearest; /* NULL while none is near. The first offered wins a tie. */
    size_t distance;
} kpca_suggestion;

void kpca_suggestion_offer(kpca_suggestion *guess, const char *word);

#endif
