/* The state file, which docs/filter.md describes. Every later release must go on reading every
 * version. */
#include "base/memory.h"
#include "online/options.h"
#include "online/state.h"

static const kpca_file_format format = {.magic = "kpca-repro filter ",
                                        .version = 1,
                                        .first_with_names = 1,
                                        .noun = "filter state",
                                        .writer = "a filter",
                                        .remedy = "start a new filter"};

static void archive_filter(kpca_filter *filter, kpca_archive *archive)
{
    const size_t horizon = filter->options.horizon;
    archive->part = "stream";
    if (filter->series) {
        kpca_archive_vector(archive, "lags", filter->lags, filter->width);
    } else {
        kpca_archive_vector(archive, "input_means", filter->input_means, filter->width);
        kpca_archive_vector(archive, "inputs_seen", filter->inputs_seen, filter->width);
        kpca_archive_number(archive, "incomplete_rate", &filter->incomplete_rate);
    }
    kpca_archive_number(archive, "largest_target", &filter->largest_target);

    archive->part = "pending";
    kpca_archive_count(archive, "rows", &filter->predicted_rows);
    kpca_archive_matrix(archive, "forecasts", filter->forecasts, horizon, horizon, horizon);
    kpca_archive_matrix(archive, "half_widths", filter->half_widths, horizon, horizon, horizon);
    kpca_archive_vector(archive, "linear", filter->linear_forecasts, horizon);
    kpca_archive_vector(archive, "previous", filter->previous_targets, horizon);

    kpca_running_interval_archive(&filter->intervals, archive);
    kpca_running_baselines_archive(&filter->baselines, archive);
    kpca_tally_archive(&filter->tally, archive);
    archive->part = filter->algorithm->name;
    filter->algorithm->archive(filter->state, archive);
}

/* ---- Saving ---- */

/* A path, or else a buffer. */
typedef struct {
    const char *path;
    void *buffer;
    size_t capacity, *length;
} destination;

static json_t *new_header(const kpca_filter *filter, json_t *counts)
{
    json_t *options = kpca_filter_options_to_json(&filter->options);
    json_t *header =
        json_pack("{sIsOsssO}", "inputs", (json_int_t)(filter->series ? 0 : filter->width),
                  "options", options, "metadata", kpca_filter_metadata(filter), "counts", counts);
    json_decref(options);
    return header;
}

static kpca_status save(const kpca_filter *filter, destination to, kpca_error *err)
{
    kpca_status status = kpca_filter_check(filter, err);
    if (status != KPCA_OK) {
        return status;
    }
    kpca_filter copy = *filter; /* Shares the arrays, which saving only reads. */
    kpca_archive archive = {.counts = json_object(), .err = err};
    archive_filter(&copy, &archive);
    status = archive.status;
    if (status == KPCA_OK) {
        const kpca_file_contents contents = {new_header(filter, archive.counts), archive.arrays,
                                             archive.array_count};
        status = to.path ? kpca_array_file_save(&format, contents, to.path, err)
                         : kpca_array_file_to_bytes(&format, contents, to.buffer, to.capacity,
                                                    to.length, err);
        json_decref(contents.header);
    }
    json_decref(archive.counts);
    return status;
}

kpca_status kpca_filter_save(const kpca_filter *filter, const char *path, kpca_error *err)
{
    if (!path) {
        return kpca_fail(err, KPCA_ERR_USAGE, "kpca_filter_save needs a path; it is NULL");
    }
    return save(filter, (destination){.path = path}, err);
}

kpca_status kpca_filter_to_bytes(const kpca_filter *filter, void *buffer, size_t capacity,
                                 size_t *length, kpca_error *err)
{
    if (!length) {
        return kpca_fail(err, KPCA_ERR_USAGE, "kpca_filter_to_bytes needs a length; it is NULL");
    }
    return save(filter, (destination){NULL, buffer, capacity, length}, err);
}

/* ---- Loading ---- */

static kpca_status read_filter(void *result, const kpca_array_file *file, kpca_error *err)
{
    const json_t *inputs = json_object_get(file->header, "inputs");
    const char *metadata = json_string_value(json_object_get(file->header, "metadata"));
    kpca_filter_options options;
    if (!json_is_integer(inputs) || !metadata ||
        !kpca_filter_options_from_json(&options, json_object_get(file->header, "options"))) {
        return kpca_fail(err, KPCA_ERR_INPUT, "its header does not describe a filter");
    }
    kpca_filter *filter = NULL;
    kpca_status status =
        kpca_filter_create((size_t)json_integer_value(inputs), &options, &filter, NULL);
    if (status != KPCA_OK) {
        return kpca_fail(err, status, "its options are out of range");
    }
    kpca_archive archive = {
        .file = file, .counts = json_object_get(file->header, "counts"), .err = err};
    archive_filter(filter, &archive);
    status = archive.status;
    if (status == KPCA_OK) {
        status = kpca_filter_set_metadata(filter, metadata, err);
    }
    if (status == KPCA_OK) {
        *(kpca_filter **)result = filter;
    } else {
        kpca_filter_free(filter);
    }
    return status;
}

kpca_status kpca_filter_load(const char *path, kpca_filter **filter, kpca_error *err)
{
    if (filter) {
        *filter = NULL;
    }
    if (!path || !filter) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "kpca_filter_load needs a path and a filter; one is NULL");
    }
    return kpca_array_file_load(&format, path, read_filter, filter, err);
}

kpca_status kpca_filter_from_bytes(const void *bytes, size_t length, kpca_filter **filter,
                                   kpca_error *err)
{
    if (filter) {
        *filter = NULL;
    }
    if (!bytes || !filter) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "kpca_filter_from_bytes needs bytes and a filter; one is NULL");
    }
    return kpca_array_file_from_bytes(&format, bytes, length, read_filter, filter, err);
}
