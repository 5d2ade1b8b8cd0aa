/* Seeded tables in the scratch folder. Each function returns the file's path. */
#ifndef KPCA_TESTS_SAMPLE_FILES_H
#define KPCA_TESTS_SAMPLE_FILES_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    SAMPLE_SINC,    /* x,y: sin(pi x) / (pi x) on [-4, 4], with noise of sd 0.1 */
    SAMPLE_NOISE,   /* x,y: y has nothing to do with x */
    SAMPLE_MIXED,   /* a,b,junk,kind,g,y: g = sin 2a + b / 2 + (kind is red); y has sd 0.1 more */
    SAMPLE_CLASSES, /* a,b,place: "inside" or "outside" the circle of radius 1.5 */
} sample_kind;

const char *sample_write(const char *name, sample_kind kind, size_t rows, uint64_t seed);

#endif
