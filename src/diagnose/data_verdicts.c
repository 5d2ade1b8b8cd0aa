/* Warnings about the rows, and about what the error figures mean. */
#include "diagnose/verdicts.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>

enum {
    OUTLIER_ROWS = 12,       /* With fewer, nothing can be called usual. */
    ROWS_PER_DUPLICATE = 20, /* More than one duplicate in so many rows gets a warning. */
    ROWS_PER_OUTSIDER = 200  /* Long tails alone put one test row in so many outside the range. */
};

/* Shuffling can find a pattern, by chance or within groups, that new rows do not share. */
static void judge_against_mean(const kpca_judge *judge)
{
    const kpca_study *study = judge->study;
    const double error = kpca_left_out_rmse(study, KPCA_OF_MODEL, judge->target);
    const double of_mean = kpca_left_out_rmse(study, KPCA_OF_MEAN, judge->target);
    if (study->assessment.measurement.source != KPCA_BY_LEAVE_ONE_OUT && error >= of_mean) {
        kpca_note_on_target(judge, KPCA_WARNING, "worse_than_baseline",
                            "on rows left out, the model does no better than ignoring the inputs, "
                            "so its signal is of no use for prediction; try %s",
                            study->problem.options.best ? "more rows" : "`best`, or more rows");
    }
}

static void judge_signal(const kpca_judge *judge)
{
    const kpca_study *study = judge->study;
    const kpca_signal_verdict *signal = &study->signal[judge->target];
    const bool one_kernel = study->candidate.parameters == 0;
    if (signal->found) {
        judge_against_mean(judge);
        return;
    }
    kpca_note_on_target(judge, KPCA_WARNING, "no_signal",
                        "no signal found: shuffled targets are fitted as well as the real one "
                        "(p = %.2g), so the components chosen mean nothing; check the target, or "
                        "try %s",
                        signal->p_value,
                        one_kernel ? "another kernel, an automatic width or more rows"
                                   : "other inputs or more rows");
}

static void judge_twins(const kpca_study *study, kpca_notes *notes)
{
    const size_t n = study->problem.sample.x.rows;
    const size_t duplicates = n - study->candidate.repeats.distinct_rows;
    const bool grouped_by_user = study->problem.sample.groups && !study->twins.groups;
    if (ROWS_PER_DUPLICATE * duplicates > n && !grouped_by_user) {
        kpca_notes_add(notes, KPCA_WARNING, "duplicate_rows",
                       "%zu of %zu rows are duplicates: a row left out still has its copy in the "
                       "fit, which flatters the leave-one-out error; remove the copies, or judge "
                       "by separate test rows",
                       duplicates, n);
    }
    if (!study->twins.groups || !study->assessment.twins_matter) {
        return;
    }
    size_t twin = 0;
    while (study->twins.groups[twin] == twin) {
        twin++;
    }
    const size_t lines[] = {kpca_study_line(study, twin),
                            kpca_study_line(study, study->twins.groups[twin])};
    kpca_notes_add(
        notes, KPCA_WARNING, "replicates",
        "%zu of %zu rows look like repeats of %zu samples (%ss %zu and %zu, for example). The "
        "expected error is for a new sample, so it leaves each sample's rows out together; "
        "leave-one-out holds only for more rows of these same samples. Say which rows belong "
        "together with `groups`, which also guides the fit, or average them",
        study->twins.rows, n, study->twins.sets, kpca_row_word(study->lines),
        kpca_min(lines[0], lines[1]), kpca_max(lines[0], lines[1]));
}

static void judge_order(const kpca_judge *judge)
{
    const kpca_study *study = judge->study;
    const kpca_order_errors errors = study->assessment.order_errors[judge->target];
    if (!(errors.forward > errors.at_random)) {
        return;
    }
    const char *advice =
        study->assessment.measurement.source == KPCA_BY_FORWARD
            ? "The expected error is the forward one, and the signal may be only a shared drift; "
              "give `ordered`, and try predicting changes, not levels"
            : "The expected error holds for rows among these; if new rows will come later, or "
              "from elsewhere, give `ordered`";
    kpca_note_on_target(
        judge, KPCA_WARNING, "ordered_rows",
        "the rows seem to be in order ('%s' %s), and predicting later rows from earlier ones "
        "gives an error of %.4g, against %.4g for rows left out at random. %s",
        study->time.input->name,
        study->time.input->kind == KPCA_INPUT_DATE ? "is a date" : "drifts from row to row",
        errors.forward, errors.at_random, advice);
}

typedef struct {
    size_t row;
    double excess;    /* Beyond the usual values, in lengths of their range; 0 for none. */
    double low, high; /* The usual values. */
} wild_value;

/* The usual values leave out 1% at each end. A column that is mostly one value has none. */
static wild_value find_wild_value(const double *column, size_t n, double *scratch)
{
    size_t present = 0;
    for (size_t i = 0; i < n; i++) {
        scratch[present] = column[i];
        present += isnan(column[i]) ? 0 : 1;
    }
    wild_value wild = {0};
    if (present < OUTLIER_ROWS || kpca_select(scratch, present, present / 8) ==
                                      kpca_select(scratch, present, 7 * present / 8)) {
        return wild;
    }
    const size_t trimmed = 1 + (present + 75) / 100;
    wild.low = kpca_select(scratch, present, trimmed);
    wild.high = kpca_select(scratch, present, present - 1 - trimmed);
    /* Few rows show less of the true range, so they get a wider allowance. */
    const double usual_excess = 5 + 200 / (double)present;
    for (size_t i = 0; wild.high > wild.low && i < n; i++) {
        const double excess =
            fmax(column[i] - wild.high, wild.low - column[i]) / (wild.high - wild.low);
        if (excess > fmax(usual_excess, wild.excess)) {
            wild.row = i;
            wild.excess = excess;
        }
    }
    return wild;
}

static kpca_status judge_outliers(const kpca_study *study, kpca_notes *notes, kpca_error *err)
{
    const kpca_problem *problem = &study->problem;
    const kpca_view x = problem->sample.x;
    const size_t numeric_targets = problem->targets.classes == 0 ? problem->targets.count : 0;
    double *scratch = kpca_alloc(x.rows, sizeof *scratch);
    if (!scratch) {
        return kpca_out_of_memory(err);
    }
    wild_value wildest = {0};
    size_t where = 0;
    size_t columns = 0;
    for (size_t c = problem->sample.square ? x.cols : 0; c < x.cols + numeric_targets; c++) {
        const wild_value wild = find_wild_value(
            c < x.cols ? kpca_view_column(x, c) : kpca_view_column(problem->sample.y, c - x.cols),
            x.rows, scratch);
        columns += wild.excess > 0;
        where = wild.excess > wildest.excess ? c : where;
        wildest = wild.excess > wildest.excess ? wild : wildest;
    }
    free(scratch);
    if (columns == 0) {
        return KPCA_OK;
    }
    const bool is_input = where < x.cols;
    const kpca_targets units = is_input ? (kpca_targets){0} : problem->targets;
    const double value = is_input ? kpca_view_at(x, wildest.row, where)
                                  : kpca_view_at(problem->sample.y, wildest.row, where - x.cols);
    const bool may_be_skew = !is_input && !units.log && wildest.low > 0 && value > wildest.high;
    kpca_notes_add(notes, KPCA_WARNING, "outlier",
                   "%s %zu has %.6g in '%s', far from the usual %.4g to %.4g%s. One such value can "
                   "spoil the fit; correct it or remove the row%s",
                   kpca_row_word(study->lines), kpca_study_line(study, wildest.row),
                   kpca_decode_prediction(units, value, 1),
                   is_input ? kpca_input_of_column(problem->columns, where)->name
                            : kpca_target_name(problem->columns, where - x.cols),
                   kpca_decode_prediction(units, wildest.low, 1),
                   kpca_decode_prediction(units, wildest.high, 1),
                   columns > 1 ? ", and other columns have such values too" : "",
                   may_be_skew ? ", or try `log_target` if the target is skewed" : "");
    return KPCA_OK;
}

/* A class is rare if it has under a third of an even share of the rows. Of the rare classes whose
 * recall is below 90%, the warning names the worst. */
static void judge_classes(const kpca_study *study, kpca_notes *notes)
{
    const kpca_targets targets = study->problem.targets;
    const kpca_view y = study->problem.sample.y;
    const kpca_view predicted = kpca_study_left_out(study, KPCA_OF_MODEL);
    double least_recall = 0.9;
    for (size_t k = 0; k < targets.classes; k++) {
        const double *column = kpca_view_column(y, y.cols > 1 ? k : 0);
        const double code = y.cols > 1 || k == 1 ? 1 : -1;
        size_t rows = 0;
        double tried = 0;
        double found = 0;
        for (size_t i = 0; i < y.rows; i++) {
            const bool counts = column[i] == code && !isnan(predicted.data[i]);
            rows += column[i] == code;
            tried += counts;
            found += counts && kpca_predicted_class(predicted, i) == k;
        }
        if (3 * rows * targets.classes < y.rows && found < least_recall * tried) {
            least_recall = found / tried;
            kpca_notes_add(
                notes, KPCA_WARNING, "imbalanced_classes",
                "only %zu of %zu rows are '%s', and the model finds %.0f%% of them (its "
                "recall). The error rate, %.1f%%, says little: always naming the commonest "
                "class gives %.1f%%; judge by recall, and rank rows by their probabilities",
                rows, y.rows, kpca_class_label(study->problem.columns, k), 100 * least_recall,
                100 * study->assessment.errors[0].error_rate, 100 * kpca_error_of_mean(study, 0));
        }
    }
}

/* Whether an error on m test rows is above another by more than a ratio, and more than chance. */
static bool is_far_above(const kpca_study *study, double error, double other, double ratio)
{
    const double noise =
        sqrt(1 / (double)study->test.x.rows + 1 / (double)study->problem.sample.x.rows);
    if (study->problem.targets.classes > 0) {
        const double rate = fmin(0.5, (error + other) / 2);
        return error > fmax(ratio * other, other + 3 * noise * sqrt(rate * (1 - rate)));
    }
    return error > other * fmax(ratio, 1 + 3 * noise);
}

static void judge_test_error(const kpca_judge *judge)
{
    const kpca_study *study = judge->study;
    const kpca_targets targets = study->problem.targets;
    const size_t t = judge->target;
    const double error = kpca_headline_error(targets, kpca_test_errors(study, KPCA_RIVAL_OWN, t));
    const double rounding = targets.classes > 0 ? 0 : 1e-6 * study->mean[t].loo_error;
    const struct {
        const char *name;
        double error, ratio;
    } others[] = {
        {"the expected error", kpca_headline_error(targets, study->assessment.errors[t]), 1.5},
        {targets.classes > 0 ? "that of always naming the commonest class" : "that of the mean",
         kpca_headline_error(targets, study->mean[t].test), 1.1},
        {"that of linear regression",
         kpca_headline_error(targets, kpca_test_errors(study, KPCA_RIVAL_LINEAR, t)), 1.5},
    };
    for (size_t k = 0; error > rounding && k < sizeof others / sizeof *others; k++) {
        if (is_far_above(study, error, others[k].error, others[k].ratio)) {
            kpca_note_on_target(judge, KPCA_WARNING, "test_much_worse",
                                "the test error, %.4g, is far above %s, %.4g. The test rows may "
                                "differ from the training rows; if the rows come in batches or in "
                                "time order, give `groups` or `ordered`",
                                error, others[k].name, others[k].error);
            return;
        }
    }
}

static void judge_test_rows(const kpca_study *study, kpca_notes *notes)
{
    const kpca_model *model = kpca_study_model(study);
    size_t count = 0;
    size_t first = 0;
    size_t column = 0;
    for (size_t i = study->test.x.rows; i-- > 0;) {
        const size_t outside =
            kpca_find_outside(&model->map, model->training_rows, study->test.x, i);
        if (outside != SIZE_MAX) {
            count++;
            first = i;
            column = outside;
        }
    }
    if (ROWS_PER_OUTSIDER * count > study->test.x.rows) {
        kpca_notes_add(
            notes, KPCA_WARNING, "outside_training",
            "%zu of %zu test rows lie far outside the training data, the first at %s %zu "
            "in '%s'; their predictions are guesses, so train on rows like them",
            count, study->test.x.rows, kpca_row_word(study->test_lines),
            kpca_line_of(study->test_lines, first),
            kpca_input_of_column(study->problem.columns, column)->name);
    }
}

kpca_status kpca_judge_data(const kpca_study *study, kpca_notes *notes, kpca_error *err)
{
    /* First, since a wild value may be the cause of the other warnings. */
    const kpca_status status = judge_outliers(study, notes, err);
    const size_t targets = study->problem.targets.count;
    for (kpca_judge judge = {study, 0, notes}; judge.target < targets; judge.target++) {
        judge_signal(&judge);
        judge_order(&judge);
        if (study->test.x.rows > 0) {
            judge_test_error(&judge);
        }
    }
    if (targets > 0) {
        judge_twins(study, notes);
    }
    judge_classes(study, notes);
    judge_test_rows(study, notes);
    return status;
}
