/* Making a filter, and asking it about itself. */
#include "base/memory.h"
#include "online/options.h"
#include "online/state.h"

#include <errno.h>
#include <string.h>

kpca_filter_work kpca_filter_work_new(kpca_arena *arena, const kpca_filter *filter)
{
    kpca_filter_work work;
    work.x = kpca_arena_doubles(arena, filter->width);
    work.algorithm = kpca_padded_vector_new(arena, filter->work_size);
    work.baselines = kpca_arena_doubles(arena, kpca_running_baselines_work_size(filter->width));
    return work;
}

static void allocate(kpca_filter *filter, size_t inputs)
{
    kpca_arena *arena = &filter->arena;
    const size_t horizon = filter->options.horizon;
    filter->algorithm = kpca_online_algorithm_of(filter->options.algorithm);
    filter->series = inputs == 0;
    filter->width = filter->series ? filter->options.lags : inputs;

    const kpca_filter_shape shape = {&filter->options, filter->width, filter->series};
    filter->state = filter->algorithm->create(arena, shape, &filter->work_size);
    filter->work = kpca_filter_work_new(arena, filter);
    filter->forecast_work = kpca_filter_work_new(arena, filter);
    filter->lags = kpca_arena_doubles(arena, filter->options.lags);
    filter->input_means = kpca_arena_doubles(arena, inputs);
    filter->inputs_seen = kpca_arena_doubles(arena, inputs);
    filter->forecasts = kpca_arena_doubles(arena, horizon * horizon);
    filter->half_widths = kpca_arena_doubles(arena, horizon * horizon);
    filter->linear_forecasts = kpca_arena_doubles(arena, horizon);
    filter->previous_targets = kpca_arena_doubles(arena, horizon);
    filter->intervals = kpca_running_interval_new(arena, filter->options.interval, horizon);
    filter->baselines = kpca_running_baselines_new(arena, filter->width);
}

static kpca_status out_of_memory(kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_MEMORY,
                     "out of memory for the filter; free some, or lower `atoms`");
}

kpca_status kpca_filter_create(size_t inputs, const kpca_filter_options *options,
                               kpca_filter **filter, kpca_error *err)
{
    if (!filter) {
        return kpca_fail(err, KPCA_ERR_USAGE, "kpca_filter_create needs a place for the filter");
    }
    *filter = NULL;
    kpca_filter *made = kpca_alloc(1, sizeof *made);
    if (!made) {
        return out_of_memory(err);
    }
    kpca_status status = kpca_filter_complete_options(&made->options, options, inputs, err);
    if (status == KPCA_OK) {
        allocate(made, inputs);
        status = made->arena.failed ? out_of_memory(err) : KPCA_OK;
    }
    if (status == KPCA_OK) {
        *filter = made;
    } else {
        kpca_filter_free(made);
    }
    return status;
}

void kpca_filter_free(kpca_filter *filter)
{
    if (filter) {
        kpca_arena_free(&filter->arena);
        free(filter->metadata);
        free(filter);
    }
}

kpca_status kpca_filter_check(const kpca_filter *filter, kpca_error *err)
{
    if (!filter) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the filter is NULL; make one first");
    }
    if (filter->diverged) {
        return kpca_fail(err, KPCA_ERR_NUMERIC, "the %s filter diverged at row %llu; %s",
                         filter->algorithm->name, (unsigned long long)filter->tally.rows + 1,
                         filter->algorithm->if_diverged);
    }
    return KPCA_OK;
}

/* Gives a caller of any version the fields that it knows. */
static void copy_out(void *out, size_t out_size, const void *ours, size_t our_size)
{
    memset(out, 0, out_size);
    memcpy(out, ours, kpca_min(out_size, our_size));
}

void kpca_filter_summarize(const kpca_filter *filter, kpca_filter_summary *summary, size_t size)
{
    kpca_filter_summary ours = {.inputs = filter->series ? 0 : filter->width,
                                .lags = filter->options.lags};
    kpca_tally_summarize(&filter->tally, &ours);
    filter->algorithm->describe(filter->state, &ours);
    copy_out(summary, size, &ours, sizeof ours);
}

void kpca_filter_get_options(const kpca_filter *filter, kpca_filter_options *options, size_t size)
{
    kpca_filter_options ours = filter->options;
    ours.size = size;
    copy_out(options, size, &ours, sizeof ours);
}

size_t kpca_filter_curve(const kpca_filter *filter,
                         kpca_filter_curve_point points[KPCA_FILTER_CURVE_POINTS])
{
    return kpca_tally_curve(&filter->tally, points);
}

/* Jansson takes no other text. It also fails for lack of memory, which errno then tells. */
static bool is_utf8(const char *text)
{
    json_t *string = json_string(text);
    const bool valid = string != NULL;
    json_decref(string);
    return valid;
}

kpca_status kpca_filter_set_metadata(kpca_filter *filter, const char *text, kpca_error *err)
{
    errno = 0;
    if (!filter || !text || !is_utf8(text)) {
        if (errno == ENOMEM) {
            return kpca_out_of_memory(err);
        }
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "kpca_filter_set_metadata needs a filter and text in UTF-8");
    }
    char *copy = kpca_duplicate_string(text);
    if (!copy) {
        return kpca_out_of_memory(err);
    }
    free(filter->metadata);
    filter->metadata = copy;
    return KPCA_OK;
}

const char *kpca_filter_metadata(const kpca_filter *filter)
{
    return filter->metadata ? filter->metadata : "";
}
