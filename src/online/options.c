#include "online/options.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* In the order of kpca_filter_algorithm. */
static const kpca_online_algorithm *const algorithms[] = {
    &kpca_auto_filter, &kpca_klms, &kpca_norma,  &kpca_knlms,
    &kpca_multikernel, &kpca_krls, &kpca_krls_t,
};

typedef struct {
    const char *name;
    size_t offset;
    double least, most;
    const char *range;
} parameter;

#define FIELD(name) #name, offsetof(kpca_filter_options, name)

static const parameter parameters[] = {
    {FIELD(step), DBL_MIN, DBL_MAX, "a positive number"},
    {FIELD(leak), 0, DBL_MAX, "0 or more"},
    {FIELD(coherence), 0, 1, "a number from 0 to 1"},
    {FIELD(epsilon), DBL_MIN, DBL_MAX, "a positive number"},
    {FIELD(threshold), 0, 1 - DBL_EPSILON, "0 or more, and less than 1"},
    {FIELD(noise_ratio), DBL_MIN, DBL_MAX, "a positive number"},
    {FIELD(forget), DBL_MIN, 1, "more than 0, and at most 1"},
    {FIELD(jitter), DBL_MIN, 1, "more than 0, and at most 1"},
};

static const parameter width = {FIELD(sigma), 1e-100, 1e100, "a number from 1e-100 to 1e100"};

enum {
    PARAMETERS = sizeof parameters / sizeof parameters[0]
};

static double get(const kpca_filter_options *options, const parameter *which)
{
    double value = 0;
    memcpy(&value, (const char *)options + which->offset, sizeof value);
    return value;
}

static void set(kpca_filter_options *options, const parameter *which, double value)
{
    memcpy((char *)options + which->offset, &value, sizeof value);
}

const kpca_online_algorithm *kpca_online_algorithm_of(kpca_filter_algorithm algorithm)
{
    const size_t count = sizeof algorithms / sizeof(const kpca_online_algorithm *);
    return (size_t)algorithm < count ? algorithms[algorithm] : NULL;
}

const char *kpca_filter_algorithm_name(kpca_filter_algorithm algorithm)
{
    const kpca_online_algorithm *found = kpca_online_algorithm_of(algorithm);
    return found ? found->name : NULL;
}

void kpca_filter_options_init(kpca_filter_options *options, size_t size)
{
    kpca_filter_options defaults = {.size = size, .interval = 0.9, .horizon = 1};
    for (size_t w = 0; w < KPCA_FILTER_MAX_WIDTHS; w++) {
        defaults.sigma[w] = NAN;
    }
    for (size_t i = 0; i < PARAMETERS; i++) {
        set(&defaults, &parameters[i], NAN);
    }
    memset(options, 0, size);
    memcpy(options, &defaults, kpca_min(size, sizeof defaults));
}

size_t kpca_filter_widths(const kpca_filter_options *options)
{
    size_t count = 0;
    while (count < KPCA_FILTER_MAX_WIDTHS && !isnan(options->sigma[count])) {
        count++;
    }
    return count;
}

/* ---- Checks ---- */

static kpca_status check_parameter(const kpca_online_algorithm *algorithm, const parameter *which,
                                   double value, kpca_error *err)
{
    if (get(&algorithm->defaults, which) == 0) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "`algorithm=%s` has no `%s`; leave it out, or choose another algorithm",
                         algorithm->name, which->name);
    }
    if (value < which->least || value > which->most) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`%s` is %g; give %s", which->name, value,
                         which->range);
    }
    return KPCA_OK;
}

static kpca_status complete_parameters(kpca_filter_options *options,
                                       const kpca_online_algorithm *algorithm, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t i = 0; status == KPCA_OK && i < PARAMETERS; i++) {
        const double given = get(options, &parameters[i]);
        const double usual = get(&algorithm->defaults, &parameters[i]);
        if (!isnan(given)) {
            status = check_parameter(algorithm, &parameters[i], given, err);
        } else if (usual != 0) {
            set(options, &parameters[i], usual);
        }
    }
    return status;
}

static kpca_status complete_widths(kpca_filter_options *options,
                                   const kpca_online_algorithm *algorithm, kpca_error *err)
{
    const double *usual = algorithm->defaults.sigma;
    const size_t count = kpca_filter_widths(options);
    kpca_status status = KPCA_OK;
    for (size_t w = 0; status == KPCA_OK && w < KPCA_FILTER_MAX_WIDTHS; w++) {
        if (w < count) {
            status = check_parameter(algorithm, &width, options->sigma[w], err);
        } else {
            options->sigma[w] = count == 0 && usual[w] != 0 ? usual[w] : NAN;
        }
    }
    if (status == KPCA_OK && count > 1 && usual[1] == 0) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "`algorithm=%s` takes one `sigma`; give one, or use "
                         "`algorithm=multikernel`",
                         algorithm->name);
    }
    return status;
}

static kpca_status check_count(const char *name, size_t value, size_t most, kpca_error *err)
{
    if (value < 1 || value > most) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`%s` is %zu; give a number from 1 to %zu", name,
                         value, most);
    }
    return KPCA_OK;
}

static kpca_status complete_counts(kpca_filter_options *options,
                                   const kpca_online_algorithm *algorithm, size_t inputs,
                                   kpca_error *err)
{
    if (inputs > KPCA_FILTER_MAX_INPUTS) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the stream has %zu inputs, and a filter takes at most %d; leave some out",
                         inputs, KPCA_FILTER_MAX_INPUTS);
    }
    if (inputs > 0 && (options->lags != 0 || options->horizon > 1)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "`%s` is for a series, but this stream has inputs; leave it out, or "
                         "filter the target alone",
                         options->lags != 0 ? "lags" : "horizon");
    }
    options->atoms = options->atoms != 0 ? options->atoms : algorithm->defaults.atoms;
    kpca_status status = check_count("atoms", options->atoms, algorithm->most_atoms, err);
    if (status == KPCA_OK && inputs == 0) {
        options->lags = options->lags != 0 ? options->lags : algorithm->defaults.lags;
        status = check_count("lags", options->lags, KPCA_FILTER_MAX_INPUTS, err);
    }
    return status == KPCA_OK
               ? check_count("horizon", options->horizon, KPCA_FILTER_MAX_HORIZON, err)
               : status;
}

kpca_status kpca_filter_complete_options(kpca_filter_options *options,
                                         const kpca_filter_options *given, size_t inputs,
                                         kpca_error *err)
{
    const size_t first_version_size = offsetof(kpca_filter_options, jitter) + sizeof(double);
    kpca_filter_options_init(options, sizeof *options);
    if (given && (given->size < first_version_size || given->size > sizeof *options)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the options are not from kpca_filter_options_init, or are from a later "
                         "libkpca than " KPCA_VERSION "; initialize them, or upgrade the library");
    }
    if (given) {
        memcpy(options, given, given->size);
        options->size = sizeof *options;
    }
    const kpca_online_algorithm *algorithm = kpca_online_algorithm_of(options->algorithm);
    if (!algorithm) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown `algorithm`; use a kpca_filter_algorithm");
    }
    if (!(options->interval > 0 && options->interval < 1)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "`interval` is %g; give a level between 0 and 1, such as 0.9",
                         options->interval);
    }
    kpca_status status = complete_counts(options, algorithm, inputs, err);
    if (status == KPCA_OK) {
        status = complete_widths(options, algorithm, err);
    }
    return status == KPCA_OK ? complete_parameters(options, algorithm, err) : status;
}

/* ---- JSON ---- */

json_t *kpca_filter_options_to_json(const kpca_filter_options *options)
{
    json_t *object =
        json_pack("{sssfsIsIsIs[]}", "algorithm", kpca_filter_algorithm_name(options->algorithm),
                  "interval", options->interval, "horizon", (json_int_t)options->horizon, "lags",
                  (json_int_t)options->lags, "atoms", (json_int_t)options->atoms, "sigma");
    bool whole = object != NULL;
    for (size_t w = 0; whole && w < kpca_filter_widths(options); w++) {
        json_t *list = json_object_get(object, "sigma");
        whole = json_array_append_new(list, json_real(options->sigma[w])) == 0;
    }
    for (size_t i = 0; whole && i < PARAMETERS; i++) {
        const double value = get(options, &parameters[i]);
        whole =
            isnan(value) || json_object_set_new(object, parameters[i].name, json_real(value)) == 0;
    }
    if (!whole) {
        json_decref(object);
    }
    return whole ? object : NULL;
}

static double number_or_nan(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool read_count(const json_t *object, const char *key, size_t *count)
{
    const json_t *value = json_object_get(object, key);
    *count = (size_t)json_integer_value(value);
    return json_is_integer(value);
}

static bool read_algorithm(const char *name, kpca_filter_algorithm *algorithm)
{
    for (*algorithm = 0; name && kpca_filter_algorithm_name(*algorithm); ++*algorithm) {
        if (strcmp(name, kpca_filter_algorithm_name(*algorithm)) == 0) {
            return true;
        }
    }
    return false;
}

bool kpca_filter_options_from_json(kpca_filter_options *options, const json_t *object)
{
    kpca_filter_options_init(options, sizeof *options);
    options->interval = number_or_nan(json_object_get(object, "interval"));
    for (size_t w = 0; w < KPCA_FILTER_MAX_WIDTHS; w++) {
        options->sigma[w] = number_or_nan(json_array_get(json_object_get(object, "sigma"), w));
    }
    for (size_t i = 0; i < PARAMETERS; i++) {
        set(options, &parameters[i], number_or_nan(json_object_get(object, parameters[i].name)));
    }
    return read_algorithm(json_string_value(json_object_get(object, "algorithm")),
                          &options->algorithm) &&
           read_count(object, "horizon", &options->horizon) &&
           read_count(object, "lags", &options->lags) &&
           read_count(object, "atoms", &options->atoms);
}
