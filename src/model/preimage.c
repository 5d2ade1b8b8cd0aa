/* Pre-images (Mika et al., 1999). A row's projection on the kept components, mean included, is
 * sum_j w_j Phi(x_j). The point z whose feature is nearest to it maximizes
 *     2 sum_j w_j k(z, x_j) - k(z, z),
 * and so is a mean of the x_j, weighted by w_j and the kernel's slope. */
#include "kernel/vector.h"
#include "model/model.h"

#include <cblas.h>
#include <math.h>

enum {
    MOST_STEPS = 200,
    MOST_HALVINGS = 20,
    TASK_ROWS = 8
};

static const double settled = 1e-9; /* A step this small, beside the row's size, ends the search. */

typedef struct {
    const kpca_model *model;
    kpca_view scores;
    kpca_matrix *rows; /* As the kernel sees them; replaced by their pre-images. */
} denoising;

typedef struct {
    const kpca_basis *basis;
    double *weights, *values, *pulls; /* One for each anchor. */
    double *point, *step, *trial;     /* One for each input. */
} search;

/* The objective at z. Sets the pulls, and *total so that the gradient is along
 * sum_j pull_j x_j - total z. */
static double evaluate(const search *s, const double *z, double *total)
{
    const kpca_kernel *kernel = &s->basis->kernel;
    const kpca_view anchors = kpca_view_of(&s->basis->anchors);
    const int n = (int)anchors.rows;
    if (kernel->type == KPCA_KERNEL_POLYNOMIAL) {
        const double own = cblas_ddot((int)anchors.cols, z, 1, z, 1) + kernel->offset;
        cblas_dgemv(CblasColMajor, CblasNoTrans, n, (int)anchors.cols, 1, anchors.data, n, z, 1, 0,
                    s->values, 1);
        for (size_t j = 0; j < anchors.rows; j++) {
            s->values[j] += kernel->offset;
            s->pulls[j] = s->weights[j] * pow(s->values[j], kernel->degree - 1);
        }
        *total = pow(own, kernel->degree - 1);
        return 2 * cblas_ddot(n, s->pulls, 1, s->values, 1) - *total * own;
    }
    kpca_vector_path_in_use()->squared_distances(anchors, z, 1, s->pulls);
    cblas_dcopy(n, s->pulls, 1, s->values, 1);
    kpca_kernel_of_distances(kernel, anchors.rows, s->values);
    *total = 0;
    for (size_t j = 0; j < anchors.rows; j++) {
        const double scaled = s->pulls[j] / (kernel->sigma * kernel->sigma);
        s->pulls[j] = s->values[j] > 0
                          ? s->weights[j] * kpca_kernel_slope(kernel->type, scaled, s->values[j])
                          : 0;
        *total += s->pulls[j];
    }
    return 2 * cblas_ddot(n, s->weights, 1, s->values, 1);
}

/* Takes the fixed-point step, halved until it gains. Returns the objective where it ends. */
static double climb(const search *s)
{
    const kpca_view anchors = kpca_view_of(&s->basis->anchors);
    const int p = (int)anchors.cols;
    double total = 0;
    double height = evaluate(s, s->point, &total);
    for (int count = 0; count < MOST_STEPS && fabs(total) > 0; count++) {
        cblas_dcopy(p, s->point, 1, s->step, 1);
        cblas_dgemv(CblasColMajor, CblasTrans, (int)anchors.rows, p, 1 / fabs(total), anchors.data,
                    (int)anchors.rows, s->pulls, 1, -copysign(1, total), s->step, 1);
        const double negligible = settled * cblas_dnrm2(p, s->point, 1);
        double reached = NAN;
        for (int k = 0; k < MOST_HALVINGS && !(reached > height); k++) {
            if (!(cblas_dnrm2(p, s->step, 1) > negligible)) {
                break;
            }
            cblas_dcopy(p, s->point, 1, s->trial, 1);
            cblas_daxpy(p, 1, s->step, 1, s->trial, 1);
            cblas_dscal(p, 0.5, s->step, 1);
            reached = evaluate(s, s->trial, &total);
        }
        if (!(reached > height)) {
            break;
        }
        height = reached;
        cblas_dcopy(p, s->trial, 1, s->point, 1);
    }
    return height;
}

static void denoise_row(const denoising *job, const search *s, size_t i)
{
    const kpca_model *model = job->model;
    const int n = (int)s->basis->count;
    const int p = (int)job->rows->cols;
    kpca_set_constant(s->weights, s->basis->count, 0);
    if (model->variant == KPCA_CENTERED) {
        cblas_dcopy(n, model->mean_weights.data, 1, s->weights, 1);
    }
    cblas_dgemv(CblasColMajor, CblasNoTrans, n, (int)model->components, 1,
                model->score_weights.data, n, job->scores.data + i, (int)job->scores.ld, 1,
                s->weights, 1);
    cblas_dcopy(p, job->rows->data + i, (int)job->rows->rows, s->point, 1);

    /* A row that no anchor reaches has no slope to climb, so it starts from the heaviest anchor. */
    if (!(climb(s) > 0) && kpca_kernel_has_width(s->basis->kernel.type)) {
        size_t heaviest = 0;
        for (size_t j = 1; j < s->basis->count; j++) {
            heaviest = s->weights[j] > s->weights[heaviest] ? j : heaviest;
        }
        cblas_dcopy(p, s->basis->anchors.data + heaviest, n, s->point, 1);
        (void)climb(s);
    }
    cblas_dcopy(p, s->point, 1, job->rows->data + i, (int)job->rows->rows);
}

static kpca_status denoise_rows(void *shared, const kpca_task *task)
{
    const denoising *job = shared;
    const kpca_basis *basis = &job->model->features.basis;
    kpca_arena arena = {0};
    const kpca_matrix by_anchor = kpca_arena_matrix(&arena, basis->count, 3);
    const kpca_matrix by_input = kpca_arena_matrix(&arena, job->rows->cols, 3);
    const kpca_status status = kpca_arena_status(&arena, task->err);
    for (size_t i = task->first; status == KPCA_OK && i < task->first + task->count; i++) {
        const search s = {basis,
                          kpca_column(&by_anchor, 0),
                          kpca_column(&by_anchor, 1),
                          kpca_column(&by_anchor, 2),
                          kpca_column(&by_input, 0),
                          kpca_column(&by_input, 1),
                          kpca_column(&by_input, 2)};
        denoise_row(job, &s, i);
    }
    kpca_arena_free(&arena);
    return status;
}

/* The linear kernel's score weights are the principal axes: z = center + V scores. */
static void reconstruct_linear(const kpca_model *model, kpca_view scores, kpca_matrix *rows)
{
    const size_t d = model->components;
    for (size_t c = 0; c < rows->cols; c++) {
        kpca_set_constant(kpca_column(rows, c), rows->rows, model->features.center.data[c]);
    }
    kpca_multiply(KPCA_A_BT, 1, kpca_view_cols(scores, 0, d),
                  kpca_view_cols(kpca_view_of(&model->score_weights), 0, d), 1, rows->data,
                  rows->rows);
}

kpca_status kpca_model_denoise(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *out, kpca_error *err)
{
    *out = (kpca_matrix){0};
    kpca_matrix scores;
    kpca_status status = kpca_model_project(model, x, runtime, &scores, err);
    if (status == KPCA_OK) {
        status = kpca_map_apply(&model->map, x, out, err);
    }
    if (status == KPCA_OK && model->features.basis.kernel.type == KPCA_KERNEL_LINEAR) {
        reconstruct_linear(model, kpca_view_of(&scores), out);
    } else if (status == KPCA_OK) {
        denoising job = {model, kpca_view_of(&scores), out};
        status = kpca_parallel_ranges(runtime, x.rows, TASK_ROWS, denoise_rows, &job, err);
    }
    kpca_matrix_free(&scores);
    if (status != KPCA_OK) {
        kpca_matrix_free(out);
        return status;
    }
    kpca_matrix_keep_columns(out, x.cols); /* The missing flags are not inputs. */
    for (size_t c = 0; c < out->cols; c++) {
        double *column = kpca_column(out, c);
        cblas_dscal((int)x.rows, kpca_column(&model->map.scaling, KPCA_DIVISOR)[c], column, 1);
        kpca_add_constant(column, x.rows, kpca_column(&model->map.scaling, KPCA_SHIFT)[c]);
    }
    return KPCA_OK;
}
