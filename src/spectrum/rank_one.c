#include "spectrum/rank_one.h"

#include "base/lapack_status.h"
#include "base/memory.h"
#include "spectrum/eigen.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum {
    TASK_ITEMS = 256
};

/* In LAPACK but not in LAPACKE: root i, from 1, and delta = d - root. It checks nothing, and
 * needs n > 2, d strictly ascending and z without zeros. */
void dlaed4_(const lapack_int *n, const lapack_int *i, const double *d, const double *z,
             double *delta, const double *rho, double *value, lapack_int *info);

/* Turned coordinate `from` into `to`, so that `from` has no part of z left. */
typedef struct {
    size_t from, to;
    double cosine, sine;
} rotation;

typedef struct {
    size_t n;
    double rho;       /* |z|^2; the z below is a unit vector. */
    size_t active;    /* How many coordinates take part in the secular equation. */
    size_t *position; /* Where each coordinate came from; the active ones first, as in: */
    double *poles, *z, *values;
    rotation *rotations;
    size_t rotation_count;
    kpca_matrix *vectors;
} update;

/* A coordinate with no part of z is an eigenvector already, and of two nearly equal poles one can
 * be rotated to have none. */
static void deflate(update *u, const double *d, const double *z)
{
    const double length = cblas_dnrm2((int)u->n, z, 1);
    u->rho = length * length;
    const double tolerance = DBL_EPSILON * fmax(u->rho, fmax(fabs(d[0]), fabs(d[u->n - 1])));
    size_t deflated = u->n;
    for (size_t j = 0; j < u->n; j++) {
        double pole = d[j];
        double weight = z[j] / length;
        if (u->rho * fabs(weight) <= tolerance) {
            u->position[--deflated] = j;
            u->values[deflated] = pole;
            continue;
        }
        if (u->active > 0) {
            const size_t last = u->active - 1;
            const double both = hypot(u->z[last], weight);
            const double c = weight / both;
            const double s = -u->z[last] / both;
            const double gap = pole - u->poles[last];
            if (fabs(gap * c * s) <= tolerance) {
                u->rotations[u->rotation_count++] = (rotation){u->position[last], j, c, s};
                u->position[--deflated] = u->position[last];
                u->values[deflated] = u->poles[last] + gap * s * s;
                pole -= gap * s * s;
                weight = both;
                u->active--;
            }
        }
        u->position[u->active] = j;
        u->poles[u->active] = pole;
        u->z[u->active++] = weight;
    }
}

/* A root as pole k plus tau, which keeps its distance to every pole accurate. */
typedef struct {
    size_t k;
    double tau;
} root;

static double delta_of(const update *u, root at, size_t i)
{
    return (u->poles[i] - u->poles[at.k]) - at.tau;
}

/* 1 / rho + sum_i z_i^2 / delta_i, which rises from pole to pole. */
static double secular(const update *u, root at, double *slope)
{
    double sum = 1 / u->rho;
    *slope = 0;
    for (size_t i = 0; i < u->active; i++) {
        const double ratio = u->z[i] / delta_of(u, at, i);
        sum += ratio * u->z[i];
        *slope += ratio * ratio;
    }
    return sum;
}

/* dlaed4's answer can lose digits beside close poles, so a Newton step checks and polishes it.
 * False if it does not converge, or is far off. `delta` is scratch. */
static bool find_quickly(const update *u, size_t j, double *delta, root *found)
{
    const lapack_int count = (lapack_int)u->active;
    const lapack_int which = (lapack_int)j + 1;
    lapack_int info = 0;
    double value = 0;
    dlaed4_(&count, &which, u->poles, u->z, delta, &u->rho, &value, &info);
    found->k = j + 1 < u->active && fabs(delta[j + 1]) < fabs(delta[j]) ? j + 1 : j;
    found->tau = -delta[found->k];

    double slope = 0;
    const double excess = secular(u, *found, &slope);
    found->tau -= excess / slope;
    return info == 0 && fabs(excess / slope) < 1e-9 * fabs(found->tau);
}

/* Root j lies between poles j and j + 1, or within rho of the last. */
static root find_by_bisection(const update *u, size_t j)
{
    const bool last = j + 1 == u->active;
    const double half = last ? u->rho : (u->poles[j + 1] - u->poles[j]) / 2;
    double slope = 0;
    const bool nearer_next = !last && secular(u, (root){j, half}, &slope) < 0;
    double low = nearer_next ? -half : 0;
    double high = nearer_next ? 0 : half * (1 + 8 * DBL_EPSILON);
    root at = {j + nearer_next, (low + high) / 2};
    while (low < at.tau && at.tau < high) {
        *(secular(u, at, &slope) < 0 ? &low : &high) = at.tau;
        at.tau = (low + high) / 2;
    }
    return at;
}

/* Leaves poles - root_j in column j. */
static kpca_status find_roots(void *shared, const kpca_task *task)
{
    const update *u = shared;
    for (size_t j = task->first; j < task->first + task->count; j++) {
        double *delta = kpca_column(u->vectors, j);
        root found;
        if (u->active <= 2 || !find_quickly(u, j, delta, &found)) {
            found = find_by_bisection(u, j);
        }
        u->values[j] = u->poles[found.k] + found.tau;
        for (size_t i = 0; i < u->active; i++) {
            delta[i] = delta_of(u, found, i);
        }
    }
    return KPCA_OK;
}

/* The z for which the computed roots are exact, up to a factor (Loewner):
 *     z_i^2 = prod_j (root_j - d_i) / prod_{j != i} (d_j - d_i). */
static kpca_status recompute_z(void *shared, const kpca_task *task)
{
    const update *u = shared;
    const double *poles = u->poles + task->first;
    double products[TASK_ITEMS];
    for (size_t i = 0; i < task->count; i++) {
        products[i] = 1;
    }
    for (size_t j = 0; j < u->active; j++) {
        const double *delta = kpca_column(u->vectors, j) + task->first;
        for (size_t i = 0; i < task->count; i++) {
            products[i] *= delta[i] / (task->first + i == j ? -1 : poles[i] - u->poles[j]);
        }
    }
    for (size_t i = 0; i < task->count; i++) {
        u->z[task->first + i] = copysign(sqrt(products[i]), u->z[task->first + i]);
    }
    return KPCA_OK;
}

/* Eigenvector j in the deflated coordinates, where an active one lies along z / (poles - root_j).
 */
static void form_vector(const update *u, size_t j, double *vector)
{
    const double *delta = kpca_column(u->vectors, j);
    memset(vector, 0, u->n * sizeof *vector);
    if (j >= u->active) {
        vector[u->position[j]] = 1;
        return;
    }
    for (size_t i = 0; i < u->active; i++) {
        vector[u->position[i]] = u->z[i] / delta[i];
    }
    cblas_dscal((int)u->n, 1 / cblas_dnrm2((int)u->n, vector, 1), vector, 1);
}

static kpca_status form_vectors(void *shared, const kpca_task *task)
{
    const update *u = shared;
    double *vector = kpca_alloc(u->n, sizeof *vector);
    if (!vector) {
        return kpca_out_of_memory(task->err);
    }
    for (size_t j = task->first; j < task->first + task->count; j++) {
        form_vector(u, j, vector);
        for (size_t k = u->rotation_count; k-- > 0;) {
            const rotation turn = u->rotations[k];
            const double from = vector[turn.from];
            vector[turn.from] = turn.cosine * from - turn.sine * vector[turn.to];
            vector[turn.to] = turn.sine * from + turn.cosine * vector[turn.to];
        }
        memcpy(kpca_column(u->vectors, j), vector, u->n * sizeof *vector);
    }
    free(vector);
    return KPCA_OK;
}

/* By selection, which moves each column at most once. */
static void sort_descending(double *values, kpca_matrix *vectors)
{
    const size_t n = vectors->cols;
    for (size_t j = 0; j < n; j++) {
        size_t largest = j;
        for (size_t k = j + 1; k < n; k++) {
            largest = values[k] > values[largest] ? k : largest;
        }
        kpca_swap_eigenpairs(vectors, values, j, largest);
    }
}

static kpca_status solve(update *u, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_status status = kpca_parallel_ranges(runtime, u->active, TASK_ITEMS, find_roots, u, err);
    const kpca_runtime ending = kpca_runtime_hold(runtime, 1);
    if (status == KPCA_OK) {
        status = kpca_parallel_ranges(&ending, u->active, TASK_ITEMS, recompute_z, u, err);
    }
    if (status == KPCA_OK) {
        status = kpca_parallel_ranges(&ending, u->n, TASK_ITEMS, form_vectors, u, err);
    }
    return status;
}

kpca_status kpca_rank_one_eigen(double *d, const double *z, size_t n, kpca_matrix *vectors,
                                const kpca_runtime *runtime, kpca_error *err)
{
    update u = {.n = n,
                .position = kpca_alloc(n, sizeof *u.position),
                .poles = kpca_alloc(n, sizeof *u.poles),
                .z = kpca_alloc(n, sizeof *u.z),
                .values = kpca_alloc(n, sizeof *u.values),
                .rotations = kpca_alloc(n, sizeof *u.rotations),
                .vectors = vectors};
    kpca_status status = kpca_matrix_new(vectors, n, n, err);
    if (!u.position || !u.poles || !u.z || !u.values || !u.rotations) {
        status = kpca_out_of_memory(err);
    }
    if (status == KPCA_OK) {
        deflate(&u, d, z);
        status = solve(&u, runtime, err);
    }
    if (status == KPCA_OK) {
        sort_descending(u.values, vectors);
        memcpy(d, u.values, n * sizeof *d);
    }
    free(u.position);
    free(u.poles);
    free(u.z);
    free(u.values);
    free(u.rotations);
    return status;
}
