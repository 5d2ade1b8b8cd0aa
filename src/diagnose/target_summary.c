/* The summary's keys for one target. */
#include "diagnose/summary.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>

enum {
    WORST_ROWS = 5
};

static void add_test_errors(kpca_json object, const kpca_study *study, kpca_errors errors)
{
    kpca_json_number(object, "test_error", errors.rmse);
    if (study->problem.targets.classes > 0) {
        kpca_json_number(object, "test_error_rate", errors.error_rate);
    }
}

static void add_rival_errors(kpca_json object, const kpca_study *study, size_t rival, size_t target)
{
    const kpca_regressor *fit = study->rivals[rival].fit;
    kpca_json_number(object, "loo_error", fit ? fit->targets[target].loo_error : NAN);
    add_test_errors(object, study, kpca_test_errors(study, rival, target));
}

static void add_headline(kpca_json object, const kpca_study *study, size_t target)
{
    const kpca_targets targets = study->problem.targets;
    const kpca_errors expected = study->assessment.errors[target];
    const kpca_errors test = kpca_test_errors(study, KPCA_RIVAL_OWN, target);
    const bool numeric = targets.classes == 0;
    kpca_json_flag(object, "signal", study->signal[target].found);
    kpca_json_number(object, "signal_p_value", study->signal[target].p_value);
    kpca_json_number(object, "expected_error", kpca_headline_error(targets, expected));
    kpca_json_string(object, "expected_error_by",
                     kpca_error_source_name(study->assessment.measurement.source));
    kpca_json_number(object, "expected_mae", numeric ? expected.mae : NAN);
    kpca_json_number(object, "expected_r2", numeric ? expected.r2 : NAN);
    kpca_json_number(object, "mean_expected_error", kpca_error_of_mean(study, target));
    add_test_errors(object, study, test);
    kpca_json_number(object, "test_mae", numeric ? test.mae : NAN);
    kpca_json_number(object, "test_r2", numeric ? test.r2 : NAN);
}

static void add_variant(kpca_json parent, const kpca_study *study, kpca_variant variant,
                        size_t target)
{
    const kpca_variant_result *result = &study->fitted.pipeline.variants[variant];
    if (!kpca_variant_ran(result)) {
        kpca_json_string(parent, kpca_variant_name(variant), NULL);
        return;
    }
    const kpca_curves *curves = &result->curves[target];
    const kpca_json object = kpca_json_object(parent, kpca_variant_name(variant));
    kpca_json_count(object, "rank", result->spectrum.rank);
    kpca_json_number(object, "rank_threshold", result->spectrum.threshold);
    kpca_json_count(object, "components",
                    result->choices[KPCA_ESTIMATOR_TRUNCATE].settings[target].components);
    kpca_json_count(object, "components_low", curves->dimension.low);
    kpca_json_count(object, "components_high", curves->dimension.high);
    kpca_json_count(object, "components_cap", kpca_search_cap(&result->spectrum));
    kpca_json_nonzero(object, "components_two_component", (double)curves->dimension.two_component);
    add_rival_errors(object, study, variant, target);
    kpca_json_number(object, "noise_sd", curves->noise.sd);
    kpca_json_number(object, "noise_sd_low", curves->noise.low);
    kpca_json_number(object, "noise_sd_high", curves->noise.high);
    const kpca_choices *demeaned = &result->demeaned_choices;
    if (demeaned->settings) {
        kpca_json_count(object, "demeaned_components", demeaned->settings[target].components);
        kpca_json_number(object, "demeaned_loo_error",
                         study->problem.targets.log ? NAN : demeaned->loo_errors[target]);
    }
}

static void add_ridge(kpca_json object, const kpca_study *study, size_t target)
{
    const kpca_regressor *ridge = study->rivals[KPCA_RIVAL_RIDGE].fit;
    kpca_json_number(object, "sigma", ridge->model.features.basis.kernel.sigma);
    kpca_json_number(object, "rho", ridge->targets[target].setting.rho);
    kpca_json_number(object, "effective_components", ridge->targets[target].effective_components);
    add_rival_errors(object, study, KPCA_RIVAL_RIDGE, target);
}

static void add_best(kpca_json object, const kpca_study *study, size_t target)
{
    const kpca_learned_kernel *learned = &study->candidate.learned;
    const kpca_model *model = kpca_study_model(study);
    add_rival_errors(object, study, KPCA_RIVAL_OWN, target);
    kpca_json_string(object, "view", kpca_view_name(learned->view));
    kpca_json_number(object, "rough_weight", learned->rough);
    kpca_json_number(object, "rho", model->rho.data[target]);
    kpca_json_count(object, "leaves", kpca_max(model->leaves.intercepts.rows, 1));
    kpca_json_count(object, "parameters", learned->parameters);
    kpca_json_flag(object, "log_target", model->targets.log);
}

static void add_gaussian(kpca_json object, const kpca_study *study, size_t target)
{
    const kpca_regressor *gaussian = study->rivals[KPCA_RIVAL_GAUSSIAN].fit;
    kpca_json_number(object, "sigma", gaussian->model.features.basis.kernel.sigma);
    kpca_json_count(object, "components", gaussian->targets[target].setting.components);
    kpca_json_number(object, "noise_sd", study->gaussian_noise[target]);
    add_rival_errors(object, study, KPCA_RIVAL_GAUSSIAN, target);
}

/* Adds to a classes x classes matrix, row-major, with a row for each true class. */
static void count_confusion(kpca_targets targets, kpca_view coded, kpca_view predicted,
                            size_t *counts)
{
    for (size_t i = 0; i < predicted.rows; i++) {
        const size_t class = kpca_coded_class(targets, coded, i);
        if (class < targets.classes && !isnan(predicted.data[i])) {
            counts[class * targets.classes + kpca_predicted_class(predicted, i)]++;
        }
    }
}

static void add_confusion(kpca_json object, const kpca_model *model, kpca_view coded,
                          kpca_view predicted)
{
    const size_t classes = model->targets.classes;
    size_t *counts = kpca_alloc(classes * classes, sizeof *counts);
    if (!counts) {
        *object.failed = true;
        return;
    }
    count_confusion(model->targets, coded, predicted, counts);
    const kpca_json confusion = kpca_json_array(object, "confusion");
    const kpca_json recall = kpca_json_array(object, "recall");
    for (size_t k = 0; k < classes; k++) {
        const kpca_json row = kpca_json_array(confusion, NULL);
        double total = 0;
        for (size_t j = 0; j < classes; j++) {
            kpca_json_count(row, NULL, counts[k * classes + j]);
            total += (double)counts[k * classes + j];
        }
        kpca_json_number(recall, NULL, (double)counts[k * classes + k] / total);
    }
    kpca_json_number(object, "log_loss",
                     kpca_log_loss(model->targets, model->sharpness, coded, predicted));
    free(counts);
}

static void add_classes(kpca_json object, const kpca_study *study)
{
    const kpca_model *model = kpca_study_model(study);
    const kpca_json labels = kpca_json_array(object, "labels");
    for (size_t k = 0; k < model->targets.classes; k++) {
        kpca_json_string(labels, NULL, kpca_class_label(study->problem.columns, k));
    }
    add_confusion(object, model, study->problem.sample.y,
                  kpca_study_left_out(study, KPCA_OF_MODEL));
    kpca_json_number(object, "majority_error_rate", kpca_error_of_mean(study, 0));
    if (study->test.x.rows > 0) {
        add_confusion(kpca_json_object(object, "test"), model, study->test.y,
                      study->rivals[KPCA_RIVAL_OWN].test);
    }
}

static void add_importance(kpca_json object, const kpca_study *study, size_t target)
{
    const kpca_importance *importance = &study->importance;
    for (size_t b = 0; b < importance->bands; b++) {
        for (size_t i = importance->starts[b]; i < importance->starts[b + 1]; i++) {
            kpca_json_number(object, study->problem.columns->inputs[i].name,
                             kpca_column(&importance->rise, target)[b]);
        }
    }
}

/* The size of the error; for a wrong class, how far its score is above the right one's. */
static double miss_of(const kpca_model *model, kpca_view coded, kpca_view predicted, size_t target,
                      size_t i)
{
    const kpca_targets targets = model->targets;
    if (targets.classes == 0) {
        return fabs(
            kpca_target_value(targets, coded, i) -
            kpca_decode_prediction(targets, predicted.data[i], model->mean_factors.data[target]));
    }
    if (coded.cols == 1) {
        return -coded.data[i] * predicted.data[i];
    }
    return kpca_view_at(predicted, i, kpca_predicted_class(predicted, i)) -
           kpca_view_at(predicted, i, kpca_coded_class(targets, coded, i));
}

static void add_worst_row(kpca_json row, const kpca_study *study, kpca_view coded,
                          kpca_view predicted, size_t target, size_t i)
{
    const kpca_model *model = kpca_study_model(study);
    const kpca_targets targets = model->targets;
    const kpca_columns *columns = study->problem.columns;
    kpca_json_count(row, "line", kpca_study_line(study, i));
    if (targets.classes > 0) {
        kpca_json_string(row, "target",
                         kpca_class_label(columns, kpca_coded_class(targets, coded, i)));
        kpca_json_string(row, "prediction",
                         kpca_class_label(columns, kpca_predicted_class(predicted, i)));
    } else {
        kpca_json_number(row, "target", kpca_target_value(targets, coded, i));
        kpca_json_number(
            row, "prediction",
            kpca_decode_prediction(targets, predicted.data[i], model->mean_factors.data[target]));
    }
}

static void add_worst_rows(kpca_json list, const kpca_study *study, size_t target)
{
    const kpca_model *model = kpca_study_model(study);
    const kpca_view coded = kpca_columns_of_target(model->targets, study->problem.sample.y, target);
    const kpca_view predicted =
        kpca_columns_of_target(model->targets, kpca_study_left_out(study, KPCA_OF_MODEL), target);
    kpca_ranked worst[WORST_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < coded.rows; i++) {
        const double miss = miss_of(model, coded, predicted, target, i);
        if (miss > 0) {
            count = kpca_keep_largest(worst, count, WORST_ROWS, (kpca_ranked){i, miss});
        }
    }
    for (size_t k = 0; k < count; k++) {
        add_worst_row(kpca_json_object(list, NULL), study, coded, predicted, target,
                      worst[k].index);
    }
}

void kpca_summarize_target(kpca_json object, const kpca_study *study, size_t target)
{
    add_headline(object, study, target);
    if (study->problem.options.best) {
        add_best(kpca_json_object(object, "best"), study, target);
    }
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        add_variant(object, study, v, target);
    }
    add_ridge(kpca_json_object(object, "ridge"), study, target);
    if (study->rivals[KPCA_RIVAL_GAUSSIAN].fit) {
        add_gaussian(kpca_json_object(object, "gaussian"), study, target);
    }
    add_rival_errors(kpca_json_object(object, "linear"), study, KPCA_RIVAL_LINEAR, target);
    const kpca_json mean = kpca_json_object(object, "mean");
    kpca_json_number(mean, "loo_error", study->mean[target].loo_error);
    add_test_errors(mean, study, study->mean[target].test);
    if (study->problem.targets.classes > 0) {
        add_classes(kpca_json_object(object, "classes"), study);
    }
    if (study->importance.bands > 0) {
        add_importance(kpca_json_object(object, "importance"), study, target);
    }
    if (study->depth == KPCA_IN_FULL) {
        add_worst_rows(kpca_json_array(object, "worst_rows"), study, target);
    }
}
