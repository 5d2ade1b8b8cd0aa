#include "select/posterior.h"

#include "base/statistics.h"

#include <cblas.h>

static const double wide_variance = 9; /* Of the factors' mean, and of ln a. */

kpca_posterior kpca_posterior_new(kpca_arena *arena, kpca_likelihood_form form,
                                  const kpca_sample *blocks, size_t block_count, size_t threads)
{
    /* A class says less about the widths than a number does. */
    const double spread = form.targets.classes > 0 ? 0.25 : 0.75;
    kpca_posterior posterior = {.form = form,
                                .blocks = blocks,
                                .block_count = block_count,
                                .spreads = {spread, spread},
                                .workers = kpca_min(threads, block_count)};
    size_t largest = 0;
    for (size_t b = 0; b < block_count; b++) {
        posterior.rows += blocks[b].x.rows;
        largest = kpca_max(largest, blocks[b].x.rows);
    }
    posterior.costs = kpca_arena_doubles(arena, block_count);
    posterior.gradients = kpca_arena_matrix(arena, kpca_parameter_count(form), block_count);
    posterior.likelihoods = kpca_arena_alloc(arena, posterior.workers, sizeof(kpca_likelihood));
    for (size_t w = 0; posterior.likelihoods && w < posterior.workers; w++) {
        posterior.likelihoods[w] = kpca_likelihood_new(arena, form, largest);
    }
    return posterior;
}

kpca_posterior_point kpca_posterior_point_new(kpca_arena *arena, const kpca_posterior *posterior)
{
    const size_t count = kpca_parameter_count(posterior->form);
    return (kpca_posterior_point){.logs = kpca_arena_doubles(arena, count),
                                  .gradient = kpca_arena_doubles(arena, count),
                                  .curvature = kpca_arena_matrix(arena, posterior->rows, count)};
}

double kpca_typical_log_factor(size_t inputs)
{
    return -(log((double)inputs) + 1) / 2;
}

double kpca_prior_variance(const kpca_posterior *posterior, size_t factor)
{
    const double sd = posterior->spreads[factor >= posterior->form.inputs];
    return sd * sd;
}

void kpca_add_prior_curvature(const kpca_posterior *posterior, const double *v, double *out)
{
    const size_t p = posterior->form.inputs;
    for (size_t first = 0; first < 2 * p; first += p) {
        const double variance = kpca_prior_variance(posterior, first);
        const double mean = kpca_mean(v + first, p);
        for (size_t k = first; k < first + p; k++) {
            out[k] += (v[k] - mean) / variance + mean / (wide_variance * (double)p);
        }
    }
    out[2 * p] += v[2 * p] / wide_variance;
}

/* With d the distance from the prior's mean, the gradient is H d and the cost d^T H d / 2. */
static double evaluate_prior(const kpca_posterior *posterior, const kpca_posterior_point *point)
{
    const size_t p = posterior->form.inputs;
    double *distance = posterior->gradients.data;
    for (size_t k = 0; k <= 2 * p; k++) {
        distance[k] = point->logs[k] - (k < 2 * p ? kpca_typical_log_factor(p) : log(0.1));
    }
    kpca_set_constant(point->gradient, posterior->gradients.rows, 0);
    kpca_add_prior_curvature(posterior, distance, point->gradient);
    return cblas_ddot((int)(2 * p + 1), distance, 1, point->gradient, 1) / 2;
}

typedef struct {
    const kpca_posterior *posterior;
    const kpca_posterior_point *point;
    double slopes_below; /* For one block's cost. */
} evaluation;

static kpca_status evaluate_block(void *shared, const kpca_task *task)
{
    const evaluation *job = shared;
    const kpca_posterior *posterior = job->posterior;
    kpca_likelihood *likelihood = &posterior->likelihoods[task->worker];
    const double cost =
        kpca_likelihood_cost(likelihood, posterior->blocks[task->index], job->point->logs);
    posterior->costs[task->index] = cost;
    if (cost < job->slopes_below) {
        size_t first = 0;
        for (size_t b = 0; b < task->index; b++) {
            first += posterior->blocks[b].x.rows;
        }
        kpca_likelihood_curvature(likelihood, job->point->curvature.data + first, posterior->rows);
        kpca_likelihood_gradient(likelihood, kpca_column(&posterior->gradients, task->index));
    }
    return KPCA_OK;
}

kpca_status kpca_posterior_evaluate(const kpca_posterior *posterior, kpca_posterior_point *point,
                                    double slopes_below, const kpca_runtime *runtime,
                                    kpca_error *err)
{
    const double prior = evaluate_prior(posterior, point);
    /* Among several blocks, none can tell from its own cost whether its slopes are needed. */
    const bool needed = posterior->block_count > 1 && slopes_below > -INFINITY;
    evaluation job = {posterior, point, needed ? INFINITY : slopes_below - prior};
    const kpca_status status = kpca_parallel_at_most(
        runtime, posterior->workers, posterior->block_count, evaluate_block, &job, err);
    point->cost = prior + kpca_sum(posterior->costs, posterior->block_count);
    for (size_t b = 0; point->cost < slopes_below && b < posterior->block_count; b++) {
        cblas_daxpy((int)posterior->gradients.rows, 1, kpca_column(&posterior->gradients, b), 1,
                    point->gradient, 1);
    }
    return status;
}
