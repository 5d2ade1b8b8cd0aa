/* Makes allocations fail, one after another. A test that uses this must be linked with malloc,
 * calloc and realloc wrapped (WRAPPED in scripts/make/test.mk). Loops repeat one call stack
 * thousands of times, so each stack is failed only at its first and third use in the whole test. */
#ifndef KPCA_TESTS_FAILING_ALLOCATIONS_H
#define KPCA_TESTS_FAILING_ALLOCATIONS_H

#include <stddef.h>

/* Allocations by their numbers, from 1. {0} is none. */
typedef struct {
    size_t first, last;
} allocation_range;

/* Counts allocations afresh, Jansson's too, and fails those in the range until the stop. Call both
 * from the function that calls the code under test. */
void allocations_start(allocation_range failing);
size_t allocations_stop(void); /* Returns how many there were. */

/* The next run, on one thread and with no failure, chooses the allocations to fail. */
void survey_next_run(void);

/* For a run that takes the paths of earlier ones with other data. */
void forget_surveyed_stacks(void);

/* What to fail in each run after that survey: each chosen allocation alone, and then every seventh
 * with memory that never comes back. */
size_t planned_failures(void);
allocation_range planned_failure(size_t index);

#endif
