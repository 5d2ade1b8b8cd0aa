#include "regression/left_out.h"

#include "base/lapack_status.h"

#include <cblas.h>
#include <math.h>

/* I - H_gg, a copy of the group's rows of Q, and its residuals. */
static size_t group_scratch(size_t rows, size_t q_columns, size_t y_columns)
{
    return rows * (rows + 1 + q_columns + y_columns);
}

/* e = y - intercept - sum_i (1 - dropped_i) z_i q_i for one column. */
static void find_residuals(const kpca_projected *of, kpca_setting setting, kpca_view q,
                           const double *y, size_t column, double *residuals)
{
    const double *z = kpca_view_column(of->z, column);
    if (kpca_spans_all(of->spectrum, setting)) {
        kpca_set_constant(residuals, q.rows, 0);
    } else {
        kpca_residuals_outside(q, y, of->intercepts[column], z, residuals);
    }
    const kpca_estimator_methods *estimator = kpca_estimator_of(setting.estimator);
    for (size_t i = 0; setting.rho > 0 && i < q.cols; i++) {
        const double weight = estimator->share(of->spectrum, setting, i).dropped * z[i];
        const double *component = kpca_view_column(q, i);
#pragma omp simd
        for (size_t j = 0; j < q.rows; j++) {
            residuals[j] += weight * component[j];
        }
    }
}

/* The lower triangle of I - H_gg: Q diag(dropped) Q^T if the components span all, or else
 * I - Q diag(kept) Q^T, less 1 1^T / n if centered. */
static void form_complement(const kpca_spectrum *spectrum, kpca_setting setting, kpca_view q,
                            double *scaled, double *complement)
{
    const size_t g = q.rows;
    const bool spans_all = kpca_spans_all(spectrum, setting);
    const bool has_intercept = !spans_all && spectrum->variant == KPCA_CENTERED;
    kpca_set_constant(complement, g * g, has_intercept ? -1 / (double)spectrum->x.rows : 0);
    for (size_t j = 0; !spans_all && j < g; j++) {
        complement[j * (g + 1)] += 1;
    }
    const kpca_estimator_methods *estimator = kpca_estimator_of(setting.estimator);
    for (size_t i = 0; i < q.cols; i++) {
        const kpca_share share = estimator->share(spectrum, setting, i);
        const double root = sqrt(spans_all ? share.dropped : share.kept);
        for (size_t j = 0; j < g; j++) {
            scaled[j + i * g] = root * kpca_view_at(q, j, i);
        }
    }
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, (int)g, (int)q.cols, spans_all ? 1 : -1,
                scaled, (int)g, 1, complement, (int)g);
}

const double *kpca_leave_group_out(const kpca_projected *of, kpca_setting setting,
                                   size_t first_column, const kpca_group_block *group)
{
    const kpca_view q = kpca_view_cols(group->q, 0, setting.components);
    const size_t g = q.rows;
    double *complement = group->scratch;
    double *residuals = complement + g * g;
    form_complement(of->spectrum, setting, q, residuals + g * group->y.cols, complement);
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)g, complement, (int)g) != 0) {
        return NULL;
    }
    const double margin = kpca_leverage_margin(of->spectrum, setting);
    for (size_t j = 0; j < g; j++) {
        const double pivot = complement[j * (g + 1)];
        if (!(pivot * pivot > margin)) {
            return NULL;
        }
    }
    for (size_t c = 0; c < group->y.cols; c++) {
        find_residuals(of, setting, q, kpca_view_column(group->y, c), first_column + c,
                       residuals + c * g);
    }
    (void)LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', (int)g, (int)group->y.cols, complement, (int)g,
                              residuals, (int)g);
    return residuals;
}

/* A visit of a grouping's rows, a run of whole groups at a time. */
typedef struct group_visit {
    const kpca_projected *of;
    const kpca_grouping *grouping;
    size_t columns;
    bool in_blocks; /* The groups are single rows, and may be shown many at once. */
    void (*show)(const struct group_visit *visit, const kpca_group_block *group,
                 const size_t *rows);

    const kpca_sweep *sweep;
    const kpca_setting *settings;
    kpca_matrix predictions, leverages;
} group_visit;

static kpca_status visit_run(void *shared, const kpca_task *task)
{
    const group_visit *visit = shared;
    const kpca_grouping *grouping = visit->grouping;
    const size_t first = grouping->starts[task->first];
    const size_t count = grouping->starts[task->first + task->count] - first;
    const size_t *rows = grouping->rows + first;

    kpca_arena arena = {0};
    const kpca_matrix y = kpca_arena_gather(&arena, visit->of->y, rows, count);
    double *scratch = kpca_arena_doubles(
        &arena, kpca_max(2 * count, group_scratch(grouping->largest, visit->columns, y.cols)));
    kpca_matrix q = {0};
    kpca_status status = kpca_arena_status(&arena, task->err);
    if (status == KPCA_OK) {
        status =
            kpca_spectrum_rows(visit->of->spectrum, rows, count, visit->columns, &q, task->err);
    }
    for (size_t g = task->first, done = 0; status == KPCA_OK && done < count; g++) {
        const size_t size = visit->in_blocks ? count : kpca_group_size(grouping, g);
        const kpca_group_block group = {kpca_view_rows(kpca_view_of(&q), done, size),
                                        kpca_view_rows(kpca_view_of(&y), done, size), scratch,
                                        task->worker};
        visit->show(visit, &group, rows + done);
        done += size;
    }
    kpca_matrix_free(&q);
    kpca_arena_free(&arena);
    return status;
}

static kpca_status visit_groups(group_visit *visit, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_grouping *grouping = visit->grouping;
    const size_t typical_size = kpca_blocks(grouping->starts[grouping->count], grouping->count);
    const size_t groups_per_run = kpca_blocks(KPCA_VISIT_ROWS / 2, typical_size);
    return kpca_parallel_ranges(runtime, grouping->count, groups_per_run, visit_run, visit, err);
}

static void show_to_sweep(const group_visit *visit, const kpca_group_block *group,
                          const size_t *rows)
{
    (void)rows;
    kpca_estimator_of(visit->sweep->estimator)->visit_group(visit->sweep, group);
}

kpca_status kpca_sweep_groups(kpca_sweep *sweep, const kpca_grouping *grouping,
                              const kpca_runtime *runtime, kpca_error *err)
{
    group_visit visit = {.of = &sweep->of,
                         .grouping = grouping,
                         .columns = sweep->columns,
                         .show = show_to_sweep,
                         .sweep = sweep};
    return visit_groups(&visit, runtime, err);
}

static void predict_group(const group_visit *visit, const kpca_group_block *group,
                          const size_t *rows)
{
    const kpca_targets targets = visit->of->targets;
    const size_t width = kpca_target_width(targets);
    for (size_t t = 0; t < targets.count; t++) {
        kpca_group_block one_target = *group;
        one_target.y = kpca_columns_of_target(targets, group->y, t);
        const double *residuals =
            kpca_leave_group_out(visit->of, visit->settings[t], t * width, &one_target);
        for (size_t c = 0; c < width; c++) {
            double *out = kpca_column(&visit->predictions, t * width + c);
            for (size_t j = 0; j < group->y.rows; j++) {
                const double residual = residuals ? residuals[j + c * group->y.rows] : NAN;
                out[rows[j]] = kpca_view_at(one_target.y, j, c) - residual;
            }
        }
    }
}

static void find_leverages(const kpca_spectrum *spectrum, kpca_setting setting, kpca_view q,
                           double *one_minus_leverage)
{
    if (kpca_spans_all(spectrum, setting)) {
        kpca_set_constant(one_minus_leverage, q.rows, 0);
    } else {
        kpca_leverage_outside(spectrum, q, one_minus_leverage);
    }
    const kpca_estimator_methods *estimator = kpca_estimator_of(setting.estimator);
    for (size_t i = 0; setting.rho > 0 && i < q.cols; i++) {
        const double dropped = estimator->share(spectrum, setting, i).dropped;
        const double *component = kpca_view_column(q, i);
#pragma omp simd
        for (size_t j = 0; j < q.rows; j++) {
            one_minus_leverage[j] += dropped * component[j] * component[j];
        }
    }
}

/* For single rows I - H_gg is the number 1 - h. */
static void predict_single_rows(const group_visit *visit, const kpca_group_block *block,
                                const size_t *rows)
{
    const kpca_projected *of = visit->of;
    const size_t count = block->q.rows;
    const size_t width = kpca_target_width(of->targets);
    double *one_minus_leverage = block->scratch;
    double *residuals = block->scratch + count;
    for (size_t t = 0; t < of->targets.count; t++) {
        const kpca_setting setting = visit->settings[t];
        const kpca_view q = kpca_view_cols(block->q, 0, setting.components);
        const double margin = kpca_leverage_margin(of->spectrum, setting);
        find_leverages(of->spectrum, setting, q, one_minus_leverage);
        for (size_t j = 0; visit->leverages.data && j < count; j++) {
            kpca_column(&visit->leverages, t)[rows[j]] = 1 - one_minus_leverage[j];
        }
        for (size_t c = t * width; c < (t + 1) * width; c++) {
            const double *y = kpca_view_column(block->y, c);
            find_residuals(of, setting, q, y, c, residuals);
            for (size_t j = 0; j < count; j++) {
                const double rest = one_minus_leverage[j];
                kpca_column(&visit->predictions, c)[rows[j]] =
                    rest > margin ? y[j] - residuals[j] / rest : NAN;
            }
        }
    }
}

kpca_status kpca_predict_left_out(const kpca_projected *of, const kpca_setting *settings,
                                  const kpca_grouping *grouping, kpca_matrix predictions,
                                  kpca_matrix leverages, const kpca_runtime *runtime,
                                  kpca_error *err)
{
    const bool single = grouping->largest == 1;
    group_visit visit = {.of = of,
                         .grouping = grouping,
                         .in_blocks = single,
                         .show = single ? predict_single_rows : predict_group,
                         .settings = settings,
                         .predictions = predictions,
                         .leverages = leverages};
    for (size_t t = 0; t < of->targets.count; t++) {
        visit.columns = kpca_max(visit.columns, settings[t].components);
    }
    return visit_groups(&visit, runtime, err);
}
