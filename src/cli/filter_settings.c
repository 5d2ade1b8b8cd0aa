#include "cli/filter_settings.h"

#include "cli/settings.h"
#include "online/options.h"

#include <math.h>

static kpca_status read_widths(double sigma[KPCA_FILTER_MAX_WIDTHS], const char *text,
                               kpca_error *err)
{
    const char *rest = text;
    for (size_t w = 0; w < KPCA_FILTER_MAX_WIDTHS; w++) {
        sigma[w] = NAN;
    }
    for (size_t w = 0; w < KPCA_FILTER_MAX_WIDTHS; w++) {
        char *end = NULL;
        sigma[w] = strtod(rest, &end);
        if (!(sigma[w] > 0) || (*end != ',' && *end != '\0')) {
            break;
        }
        if (*end == '\0') {
            return KPCA_OK;
        }
        rest = end + 1;
    }
    return kpca_fail(err, KPCA_ERR_USAGE,
                     "--sigma takes a number above 0, or up to %d of them between commas, not '%s'",
                     KPCA_FILTER_MAX_WIDTHS, text);
}

/* Overwrites the options that were given. */
static kpca_status apply_arguments(kpca_filter_options *o, const kpca_arguments *a, kpca_error *err)
{
    for (kpca_filter_algorithm each = 0; kpca_filter_algorithm_name(each); each++) {
        if (kpca_given_as(a, KPCA_OPT_ALGORITHM, kpca_filter_algorithm_name(each))) {
            o->algorithm = each;
        }
    }
    o->interval = kpca_number_or(a, KPCA_OPT_INTERVAL, o->interval);
    o->horizon = (size_t)kpca_number_or(a, KPCA_OPT_HORIZON, (double)o->horizon);
    o->lags = (size_t)kpca_number_or(a, KPCA_OPT_LAGS, (double)o->lags);
    o->atoms = (size_t)kpca_number_or(a, KPCA_OPT_ATOMS, (double)o->atoms);
    o->step = kpca_number_or(a, KPCA_OPT_STEP, o->step);
    o->leak = kpca_number_or(a, KPCA_OPT_LEAK, o->leak);
    o->coherence = kpca_number_or(a, KPCA_OPT_COHERENCE, o->coherence);
    o->epsilon = kpca_number_or(a, KPCA_OPT_EPSILON, o->epsilon);
    o->threshold = kpca_number_or(a, KPCA_OPT_THRESHOLD, o->threshold);
    o->noise_ratio = kpca_number_or(a, KPCA_OPT_NOISE_RATIO, o->noise_ratio);
    o->forget = kpca_number_or(a, KPCA_OPT_FORGET, o->forget);
    o->jitter = kpca_number_or(a, KPCA_OPT_JITTER, o->jitter);
    const char *widths = a->values[KPCA_OPT_SIGMA].text;
    return widths ? read_widths(o->sigma, widths, err) : KPCA_OK;
}

/* The options' keys in JSON are their names. */
static kpca_status check_unchanged(const kpca_filter_options *saved,
                                   const kpca_filter_options *wanted, const char *path,
                                   kpca_error *err)
{
    json_t *before = kpca_filter_options_to_json(saved);
    json_t *after = kpca_filter_options_to_json(wanted);
    kpca_status status = before && after ? KPCA_OK : kpca_out_of_memory(err);
    for (void *entry = json_object_iter(after); status == KPCA_OK && entry;
         entry = json_object_iter_next(after, entry)) {
        const char *name = json_object_iter_key(entry);
        if (!json_equal(json_object_iter_value(entry), json_object_get(before, name))) {
            status = kpca_fail(err, KPCA_ERR_USAGE,
                               "the filter in %s was started with another `%s`; leave the option "
                               "out to go on as before, or start a new --state",
                               kpca_file_name(path).text, name);
        }
    }
    json_decref(before);
    json_decref(after);
    return status;
}

kpca_status kpca_filter_settings(kpca_filter_options *options, const kpca_arguments *arguments,
                                 const kpca_filter *resumed, kpca_error *err)
{
    if (kpca_given(arguments, KPCA_OPT_SERIES) && kpca_given(arguments, KPCA_OPT_COLUMNS)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "--series uses the target's past alone, so it cannot go with --columns; "
                         "give one");
    }
    kpca_filter_options before;
    if (resumed) {
        kpca_filter_get_options(resumed, &before, sizeof before);
    } else {
        kpca_filter_options_init(&before, sizeof before);
    }
    *options = before;
    const kpca_status status = apply_arguments(options, arguments, err);
    if (status != KPCA_OK) {
        return status;
    }
    kpca_filter_options complete;
    return resumed ? check_unchanged(&before, options, arguments->values[KPCA_OPT_STATE].text, err)
                   : kpca_filter_complete_options(&complete, options, 0, err);
}

kpca_live_options kpca_live_settings(const kpca_arguments *arguments, const kpca_filter *resumed)
{
    kpca_filter_summary earlier = {0};
    if (resumed) {
        kpca_filter_summarize(resumed, &earlier, sizeof earlier);
    }
    return (kpca_live_options){.table = {.path = arguments->operands[0],
                                         .dialect = kpca_dialect_settings(arguments),
                                         .target = arguments->values[KPCA_OPT_TARGET].text,
                                         .columns = arguments->values[KPCA_OPT_COLUMNS].text,
                                         .ignore = arguments->values[KPCA_OPT_IGNORE].text},
                               .keep = arguments->values[KPCA_OPT_KEEP].text,
                               .series = kpca_given(arguments, KPCA_OPT_SERIES),
                               .earlier_inputs = earlier.inputs,
                               .earlier_columns = resumed ? kpca_filter_metadata(resumed) : NULL};
}
