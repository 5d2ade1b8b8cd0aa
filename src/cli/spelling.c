#include "cli/spelling.h"

#include "base/matrix.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST = 31,
    SHORTEST_PREFIX = 3
};

static bool same_letter(char typed, char known)
{
    return tolower((unsigned char)typed) == known;
}

/* The insertions, deletions, changes and swaps of neighbours that turn a into b. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n)
{
    size_t d[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            const size_t change = d[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            d[i][j] = kpca_min(change, 1 + kpca_min(d[i - 1][j], d[i][j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                d[i][j] = kpca_min(d[i][j], d[i - 2][j - 2] + 1);
            }
        }
    }
    return d[m][n];
}

void kpca_suggestion_offer(kpca_suggestion *guess, const char *word)
{
    const size_t length = strlen(word);
    if (kpca_max(guess->length, length) > LONGEST) {
        return;
    }
    size_t distance = edit_distance(guess->typed, guess->length, word, length);
    const size_t common = kpca_min(guess->length, length);
    if (common >= SHORTEST_PREFIX && strncasecmp(guess->typed, word, common) == 0) {
        distance = kpca_min(distance, 1); /* An abbreviation, or a longer form. */
    }
    const bool near = distance <= kpca_max(1, (guess->length + 1) / 3) && distance < guess->length;
    if (near && (!guess->nearest || distance < guess->distance)) {
        guess->nearest = word;
        guess->distance = distance;
    }
}
