#include "report/experiment_extras.h"

#include "experiment/learning.h"
#include "experiment/sweep.h"
#include "report/csv.h"

/* ---- --online ---- */

bool kpca_has_learning(const void *run)
{
    return ((const kpca_experiment *)run)->learning != NULL;
}

void kpca_write_learning_names(FILE *out, const void *run)
{
    (void)run;
    for (kpca_learner l = 0; l < KPCA_LEARNERS; l++) {
        for (size_t s = kpca_first_size(l); s < KPCA_LEARNING_SIZES; s++) {
            (void)fprintf(out, ",%s", kpca_learner_name(l));
            if (l != KPCA_KNLMS_ON_ATOMS) {
                (void)fprintf(out, "_%zu", kpca_learning_sizes[s]);
            }
        }
    }
}

void kpca_write_learning(FILE *out, const void *run)
{
    const kpca_learning *learning = ((const kpca_experiment *)run)->learning;
    for (size_t i = 0; i < KPCA_LEARNING_POINTS; i++) {
        double cells[1 + KPCA_LEARNERS * KPCA_LEARNING_SIZES] = {(double)kpca_learning_ends[i]};
        size_t count = 1;
        for (kpca_learner l = 0; l < KPCA_LEARNERS; l++) {
            for (size_t s = kpca_first_size(l); s < KPCA_LEARNING_SIZES; s++) {
                cells[count++] = learning->curves[l][s].stretches[i];
            }
        }
        kpca_csv_row(out, cells, count);
    }
}

static void summarize_learning(kpca_json object, const kpca_learning *learning)
{
    kpca_json_count(object, "trials", learning->trials);
    kpca_json_number(object, "gain_of_components", learning->gain_of_components);
    kpca_json_number(object, "gain_of_centering", learning->gain_of_centering);
    kpca_json_number(object, "gain_beyond_intercept", learning->gain_beyond_intercept);
    const kpca_json filters = kpca_json_array(object, "filters");
    for (kpca_learner l = 0; l < KPCA_LEARNERS; l++) {
        for (size_t s = kpca_first_size(l); s < KPCA_LEARNING_SIZES; s++) {
            const kpca_learning_curve *curve = &learning->curves[l][s];
            const kpca_json filter = kpca_json_object(filters, NULL);
            kpca_json_string(filter, "name", kpca_learner_name(l));
            kpca_json_nonzero(filter, "components",
                              l == KPCA_KNLMS_ON_ATOMS ? 0 : (double)kpca_learning_sizes[s]);
            kpca_json_number(filter, "step", curve->step);
            kpca_json_number(filter, "early_error", curve->early);
            kpca_json_number(filter, "late_error", curve->late);
        }
    }
}

/* ---- --sweep ---- */

bool kpca_has_sweep(const void *run)
{
    return ((const kpca_experiment *)run)->sweep != NULL;
}

void kpca_write_sweep(FILE *out, const void *run)
{
    const kpca_experiment_sweep *sweep = ((const kpca_experiment *)run)->sweep;
    for (size_t i = 0; i < sweep->count; i++) {
        double cells[1 + KPCA_MEASURES * KPCA_VARIANTS] = {sweep->points[i].value};
        size_t count = 1;
        for (kpca_measure m = 0; m < KPCA_MEASURES; m++) {
            for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
                cells[count++] = sweep->points[i].medians[m][v];
            }
        }
        kpca_csv_row(out, cells, count);
    }
}

static void summarize_sweep(kpca_json object, const kpca_experiment_sweep *sweep)
{
    kpca_json_string(object, "name", kpca_sweep_name(sweep->setting));
    const kpca_json points = kpca_json_array(object, "points");
    for (size_t i = 0; i < sweep->count; i++) {
        const kpca_json point = kpca_json_object(points, NULL);
        kpca_json_number(point, "value", sweep->points[i].value);
        const kpca_json outcomes = kpca_json_object(point, "claims");
        for (size_t c = 0; c < KPCA_CLAIMS; c++) {
            const kpca_claim *claim = &sweep->points[i].claims[c];
            kpca_json_string(outcomes, claim->code, kpca_outcome_name(claim->outcome));
        }
    }
}

/* ---- Both ---- */

void kpca_write_extra_marks(FILE *out, const kpca_experiment *experiment)
{
    if (experiment->learning) {
        kpca_csv_mark(out, NULL, "online_trials", (double)experiment->learning->trials);
    }
    if (experiment->sweep) {
        kpca_csv_mark(out, NULL, "sweep_setting", experiment->sweep->setting);
    }
}

void kpca_summarize_extras(kpca_json root, const kpca_experiment *experiment)
{
    if (experiment->learning) {
        summarize_learning(kpca_json_object(root, "online"), experiment->learning);
    }
    if (experiment->sweep) {
        summarize_sweep(kpca_json_object(root, "sweep"), experiment->sweep);
    }
}
