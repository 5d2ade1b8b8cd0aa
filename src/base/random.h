/* Seeded random numbers: xoshiro256** (Blackman and Vigna), the same bits on every platform. */
#ifndef KPCA_BASE_RANDOM_H
#define KPCA_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Each use of a seed draws from its own stream, so that no use disturbs another. The numbers
 * decide every seeded result: append, never renumber. */
typedef enum {
    KPCA_STREAM_TRAIN_INPUTS = 0,
    KPCA_STREAM_TRAIN_NOISE = 1,
    KPCA_STREAM_TEST_INPUTS = 2,
    KPCA_STREAM_TEST_NOISE = 3,
    KPCA_STREAM_HOLDOUT = 4,
    KPCA_STREAM_PIVOTS = 5,
    KPCA_STREAM_SAMPLE = 6,
    KPCA_STREAM_PERMUTATIONS = 7,
    KPCA_STREAM_FOLDS = 32,
    KPCA_STREAM_BLOCKS = 33,
    KPCA_STREAM_IMPORTANCE = 34
} kpca_stream;

typedef struct {
    uint64_t state[4];
} kpca_random;

/* `index` tells repeated uses of one stream apart, such as trials. */
kpca_random kpca_random_start(uint64_t seed, kpca_stream stream, uint64_t index);

uint64_t kpca_random_bits(kpca_random *random);
double kpca_random_uniform(kpca_random *random);             /* In [0, 1). */
size_t kpca_random_below(kpca_random *random, size_t bound); /* Unbiased; bound >= 1. */
double kpca_random_normal(kpca_random *random);

/* Writes `count` <= n distinct numbers below n, ascending, every subset equally likely. */
void kpca_random_subset(kpca_random *random, size_t n, size_t count, size_t *chosen);

void kpca_random_shuffle(kpca_random *random, double *values, size_t n);
void kpca_random_shuffle_indices(kpca_random *random, size_t *indices, size_t n);

#endif
