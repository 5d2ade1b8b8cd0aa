/* Predicting rows and learning from them, for any algorithm. */
#include "online/state.h"

#include <math.h>
#include <string.h>

enum {
    MEAN_MEMORY = 1024,     /* Of the input means, in rows. */
    INCOMPLETE_MEMORY = 32, /* Of the share of incomplete rows. */
};

/* A prediction this many times the largest target means that the filter has diverged. */
static const double divergence = 1e6;

static const kpca_filter_result no_result = {.prediction = NAN, .lower = NAN, .upper = NAN};

/* ---- Predicting ---- */

static bool is_auto(const kpca_filter *filter)
{
    return filter->options.algorithm == KPCA_FILTER_AUTO;
}

/* Before a row is learned there is nothing to go on. A named filter on a table predicts 0 even
 * then, as its definition says. */
static bool can_predict(const kpca_filter *filter)
{
    if (filter->series) {
        return filter->tally.rows > filter->tally.missing_targets;
    }
    return filter->baselines.rows > 0 || !is_auto(filter);
}

static bool has_diverged(const kpca_filter *filter, double prediction)
{
    return !(fabs(prediction) <= divergence * filter->largest_target);
}

static kpca_filter_result result_of(double prediction, double half_width)
{
    const double reach = half_width >= 0 ? half_width : NAN;
    return (kpca_filter_result){
        .prediction = prediction, .lower = prediction - reach, .upper = prediction + reach};
}

static void push_lag(double *lags, size_t count, double value)
{
    memmove(lags + 1, lags, (count - 1) * sizeof *lags);
    lags[0] = value;
}

/* Returns whether x is complete. */
static bool fill_inputs(const kpca_filter *filter, const double *x, double *filled)
{
    bool complete = true;
    for (size_t j = 0; j < filter->width; j++) {
        complete = complete && !isnan(x[j]);
        filled[j] = isnan(x[j]) ? filter->input_means[j] : x[j];
    }
    return complete;
}

/* Moves a series' forecast one row on: `last` becomes the newest lag in work.x. */
static double forecast_after(const kpca_filter *filter, double last, kpca_filter_work work)
{
    push_lag(work.x, filter->width, last);
    const kpca_online_algorithm *algorithm = filter->algorithm;
    const double forecast = algorithm->predict(filter->state, work.x, work.algorithm);
    return algorithm->limit_forecast ? algorithm->limit_forecast(filter->state, forecast)
                                     : forecast;
}

static double linear_forecast(const kpca_filter *filter, const double *x, kpca_filter_work work)
{
    double forecast = kpca_running_baselines_predict_linear(&filter->baselines, x, work.baselines);
    for (size_t h = 1; h < filter->options.horizon; h++) {
        memmove(work.x + 1, h == 1 ? x : work.x, (filter->width - 1) * sizeof *x);
        work.x[0] = forecast;
        forecast =
            kpca_running_baselines_predict_linear(&filter->baselines, work.x, work.baselines);
    }
    return forecast;
}

/* The column of what was predicted this many rows ago. */
static size_t column_of(const kpca_filter *filter, size_t rows_ago)
{
    const size_t horizon = filter->options.horizon;
    return horizon == 1 ? 0 : (size_t)((filter->predicted_rows - rows_ago) % horizon);
}

/* Records the forecasts for this row, `first`, and for the rest of the horizon. */
static void issue_forecasts(kpca_filter *filter, const double *x, double first)
{
    const size_t horizon = filter->options.horizon;
    const size_t column = column_of(filter, 0);
    double *forecasts = filter->forecasts + column * horizon;
    if (horizon > 1) {
        memcpy(filter->forecast_work.x, x, filter->width * sizeof *x);
    }
    for (size_t h = 0; h < horizon; h++) {
        forecasts[h] =
            h == 0 ? first : forecast_after(filter, forecasts[h - 1], filter->forecast_work);
        filter->half_widths[h + column * horizon] =
            kpca_running_interval_half_width(&filter->intervals, h, forecasts[h]);
    }
    filter->linear_forecasts[column] = linear_forecast(filter, x, filter->forecast_work);
    filter->previous_targets[column] = filter->baselines.previous;
}

/* What was predicted for this row, a horizon ago. */
static kpca_filter_result due_result(const kpca_filter *filter)
{
    const size_t last = filter->options.horizon - 1;
    if (filter->predicted_rows < last) {
        return no_result;
    }
    const size_t entry = last + column_of(filter, last) * filter->options.horizon;
    return result_of(filter->forecasts[entry], filter->half_widths[entry]);
}

/* ---- Learning ---- */

/* Holds every forecast for this row against its target. */
static void judge_forecasts(kpca_filter *filter, double y, const kpca_filter_result *result)
{
    const size_t horizon = filter->options.horizon;
    for (size_t h = 0; h < horizon && h <= filter->predicted_rows; h++) {
        const size_t entry = h + column_of(filter, h) * horizon;
        kpca_running_interval_learn(&filter->intervals, h, fabs(y - filter->forecasts[entry]),
                                    filter->half_widths[entry], result->spike);
    }
    kpca_tally *tally = &filter->tally;
    tally->intervals += isnan(result->lower) ? 0 : 1;
    tally->covered += result->lower <= y && y <= result->upper;
    if (!isnan(result->prediction) && !result->spike && filter->baselines.rows >= horizon) {
        const size_t column = column_of(filter, horizon - 1);
        kpca_tally_errors(tally, y - result->prediction, y - filter->linear_forecasts[column],
                          y - filter->previous_targets[column]);
    }
}

static void follow_inputs(kpca_filter *filter, const double *x, bool complete)
{
    for (size_t j = 0; j < filter->width; j++) {
        if (!isnan(x[j])) {
            filter->inputs_seen[j] += filter->inputs_seen[j] < MEAN_MEMORY;
            filter->input_means[j] += (x[j] - filter->input_means[j]) / filter->inputs_seen[j];
        }
    }
    filter->incomplete_rate += (!complete - filter->incomplete_rate) / INCOMPLETE_MEMORY;
    filter->tally.missing_inputs += !complete;
}

/* Predicts y from complete inputs x, and learns from them if they are `trusted`. Sets *one_ahead to
 * the prediction from x itself. */
static kpca_status predict_and_learn(kpca_filter *filter, const double *x, double y, bool trusted,
                                     kpca_filter_result *result, double *one_ahead, kpca_error *err)
{
    const kpca_filter_work work = filter->work;
    const bool predicts = can_predict(filter);
    *one_ahead = filter->algorithm->predict(filter->state, x, work.algorithm);
    if (has_diverged(filter, *one_ahead)) {
        filter->diverged = true;
        return kpca_filter_check(filter, err);
    }
    if (predicts) {
        issue_forecasts(filter, x, *one_ahead);
        *result = due_result(filter);
    }
    if (!isnan(y) && trusted) {
        result->learned = filter->algorithm->learn(filter->state, x, y, *one_ahead, work.algorithm);
        result->spike = !result->learned;
    }
    if (!isnan(y) && predicts) {
        judge_forecasts(filter, y, result);
    }
    if (!isnan(y) && !result->spike) {
        kpca_running_baselines_learn(&filter->baselines, trusted ? x : NULL, y, work.baselines);
    }
    filter->predicted_rows += predicts;
    return KPCA_OK;
}

/* A value that is missing or a spike gives way to its prediction among the lags. */
static kpca_status step_series(kpca_filter *filter, double y, kpca_filter_result *result,
                               kpca_error *err)
{
    if (can_predict(filter)) {
        double one_ahead = 0;
        const kpca_status status =
            predict_and_learn(filter, filter->lags, y, true, result, &one_ahead, err);
        push_lag(filter->lags, filter->width, result->learned ? y : one_ahead);
        return status;
    }
    if (!isnan(y)) {
        /* The named filters are defined with zeros before the first value. */
        for (size_t j = 0; j < filter->width; j++) {
            filter->lags[j] = j == 0 || is_auto(filter) ? y : 0;
        }
        kpca_running_baselines_learn(&filter->baselines, NULL, y, filter->work.baselines);
    }
    return KPCA_OK;
}

/* A row with a filled-in input would spoil a precise fit, so it is not learned. But once most rows
 * are such, as when a sensor has died, the filter must make do with them. */
static kpca_status step_table(kpca_filter *filter, const double *x, double y,
                              kpca_filter_result *result, kpca_error *err)
{
    const bool complete = fill_inputs(filter, x, filter->work.x);
    const bool trusted = complete || filter->incomplete_rate > 0.5;
    double one_ahead = 0;
    const kpca_status status =
        predict_and_learn(filter, filter->work.x, y, trusted, result, &one_ahead, err);
    if (status == KPCA_OK && !result->spike) {
        follow_inputs(filter, x, complete);
    }
    return status;
}

static kpca_status step(kpca_filter *filter, const double *x, double y, kpca_filter_result *result,
                        kpca_error *err)
{
    *result = no_result;
    const kpca_status status = filter->series ? step_series(filter, y, result, err)
                                              : step_table(filter, x, y, result, err);
    if (status != KPCA_OK) {
        return status;
    }
    filter->largest_target = fabs(y) > filter->largest_target ? fabs(y) : filter->largest_target;
    filter->tally.missing_targets += isnan(y) != 0;
    filter->tally.spikes += result->spike != 0;
    kpca_tally_next_row(&filter->tally);
    return filter->algorithm->rebuild ? filter->algorithm->rebuild(filter->state, err) : KPCA_OK;
}

/* ---- The public functions ---- */

static kpca_status check_values(const double *values, size_t rows, size_t cols, const char *what,
                                kpca_error *err)
{
    if (!values && rows > 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the %ss are NULL; give them", what);
    }
    for (size_t i = 0; i < rows * cols; i++) {
        if (fabs(values[i]) > KPCA_FILTER_MAX_VALUE) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "one %s is %g, and a filter takes values up to %g; mark it as "
                             "missing, or change the units",
                             what, values[i], KPCA_FILTER_MAX_VALUE);
        }
    }
    return KPCA_OK;
}

kpca_status kpca_filter_run(kpca_filter *filter, const double *x, const double *y, size_t rows,
                            kpca_filter_result *results, kpca_error *err)
{
    kpca_status status = kpca_filter_check(filter, err);
    if (status == KPCA_OK && !filter->series) {
        status = check_values(x, rows, filter->width, "input", err);
    }
    if (status == KPCA_OK) {
        status = check_values(y, rows, 1, "target", err);
    }
    for (size_t i = 0; status == KPCA_OK && i < rows; i++) {
        kpca_filter_result unwanted;
        status = step(filter, filter->series ? NULL : x + i * filter->width, y[i],
                      results ? &results[i] : &unwanted, err);
    }
    return status;
}

kpca_status kpca_filter_step(kpca_filter *filter, const double *x, double y,
                             kpca_filter_result *result, kpca_error *err)
{
    return kpca_filter_run(filter, x, &y, 1, result, err);
}

/* For a series, x is NULL and each row follows from the one before. */
static kpca_status predict_rows(const kpca_filter *filter, const double *x, size_t rows,
                                kpca_filter_result *results, kpca_error *err)
{
    if (!results && rows > 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the results are NULL; give room for them");
    }
    kpca_arena arena = {0};
    const kpca_filter_work work = kpca_filter_work_new(&arena, filter);
    kpca_status status = arena.failed ? kpca_out_of_memory(err) : KPCA_OK;
    double prediction = 0;
    for (size_t i = 0; status == KPCA_OK && i < rows; i++) {
        const size_t ahead = filter->series ? i : 0;
        if (ahead > 0) {
            prediction = forecast_after(filter, prediction, work);
        } else {
            (void)fill_inputs(filter, x ? x + i * filter->width : filter->lags, work.x);
            prediction = filter->algorithm->predict(filter->state, work.x, work.algorithm);
        }
        const double half_width =
            ahead < filter->options.horizon
                ? kpca_running_interval_half_width(&filter->intervals, ahead, prediction)
                : -1;
        results[i] = can_predict(filter) ? result_of(prediction, half_width) : no_result;
        if (has_diverged(filter, prediction)) {
            status = kpca_fail(err, KPCA_ERR_NUMERIC, "the %s filter has diverged; %s",
                               filter->algorithm->name, filter->algorithm->if_diverged);
        }
    }
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_filter_predict(const kpca_filter *filter, const double *x, size_t rows,
                                kpca_filter_result *results, kpca_error *err)
{
    kpca_status status = kpca_filter_check(filter, err);
    if (status == KPCA_OK && filter->series) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "a filter of a series takes no inputs; ask it for a forecast");
    }
    if (status == KPCA_OK) {
        status = check_values(x, rows, filter->width, "input", err);
    }
    return status == KPCA_OK ? predict_rows(filter, x, rows, results, err) : status;
}

kpca_status kpca_filter_forecast(const kpca_filter *filter, size_t rows,
                                 kpca_filter_result *results, kpca_error *err)
{
    const kpca_status status = kpca_filter_check(filter, err);
    if (status == KPCA_OK && !filter->series) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "only a series can be forecast; give this filter inputs to predict from");
    }
    return status == KPCA_OK ? predict_rows(filter, NULL, rows, results, err) : status;
}
