#include "support/failing_allocations.h"

#include "support/check.h"

#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

static atomic_size_t allocations;
static allocation_range doomed_range;

enum {
    DEEPEST = 128,
    STACK_SLOTS = 1 << 22,
    MOST_CHOSEN = 1 << 16
};

/* Filled during a run that harms nothing. */
static struct {
    bool wanted, recording;
    int test_frames; /* The outermost frames, which are not the program's. */
    unsigned uses[STACK_SLOTS];
    size_t chosen[MOST_CHOSEN], count;
} survey;

static void record(size_t number)
{
    void *frames[DEEPEST];
    const int depth = backtrace(frames, DEEPEST) - survey.test_frames;
    uint64_t hash = 0;
    for (int k = 0; k < depth; k++) {
        hash = (hash ^ hash >> 29 ^ (uintptr_t)frames[k]) * 0x9E3779B97F4A7C15U;
    }
    const unsigned use = ++survey.uses[(hash >> 32) % STACK_SLOTS];
    if ((use == 1 || use == 3) && survey.count < MOST_CHOSEN) {
        survey.chosen[survey.count++] = number;
    }
}

static bool fails(void)
{
    const size_t number = ++allocations;
    if (survey.recording) {
        record(number);
    }
    const bool doomed = number >= doomed_range.first && number <= doomed_range.last;
    errno = doomed ? ENOMEM : errno;
    return doomed;
}

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return fails() ? NULL : __real_realloc(block, size);
}

void allocations_start(allocation_range failing)
{
    json_set_alloc_funcs(__wrap_malloc, free);
    survey.test_frames = backtrace((void *[DEEPEST]){0}, DEEPEST) - 1;
    survey.recording = survey.wanted;
    survey.wanted = false;
    allocations = 0;
    doomed_range = failing;
}

size_t allocations_stop(void)
{
    survey.recording = false;
    doomed_range = (allocation_range){0};
    return allocations;
}

void survey_next_run(void)
{
    survey.count = 0;
    survey.wanted = true;
}

void forget_surveyed_stacks(void)
{
    memset(survey.uses, 0, sizeof survey.uses);
}

size_t planned_failures(void)
{
    assert_in_range(survey.count, 1, MOST_CHOSEN - 1);
    return survey.count + survey.count / 7;
}

allocation_range planned_failure(size_t index)
{
    if (index < survey.count) {
        return (allocation_range){survey.chosen[index], survey.chosen[index]};
    }
    return (allocation_range){survey.chosen[7 * (index - survey.count)], SIZE_MAX};
}
