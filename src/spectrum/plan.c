/* The solvers' names, which of them runs, and whether the machine can hold it. */
#include "base/machine.h"
#include "spectrum/solvers.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    SIDE_BY_SIDE_ROWS = 2000,
    PLAIN_ROWS = 500,   /* `auto` keeps dsyevd up to here. */
    EXACT_ROWS = 12000, /* Past this the tridiagonal route takes minutes. */
    DEFAULT_RANK = 2000,
    LEAST_DEFAULT_RANK = 500,
    DSYEVD_ORDER = 32766, /* Its workspace, 1 + 6n + 2n^2, must fit 32 bits, */
    DSTEDC_ORDER = 46338, /* as must 1 + 4n + n^2 here, */
    DGESDD_ORDER = 23169  /* and 7k + 4k^2 here. */
};

static const double default_work = 2e12; /* The default rank keeps n r^2 within this. */

const char *kpca_route_name(kpca_route route)
{
    static const char *const names[] = {[KPCA_ROUTE_DSYEVD] = "dsyevd",
                                        [KPCA_ROUTE_TRIDIAGONAL] = "tridiagonal",
                                        [KPCA_ROUTE_LOW_RANK] = "low-rank",
                                        [KPCA_ROUTE_SVD] = "svd"};
    return names[route];
}

const char *kpca_solver_name(kpca_solver solver)
{
    switch (solver) {
    case KPCA_SOLVER_AUTO:
        return "auto";
    case KPCA_SOLVER_DSYEVD:
        return kpca_route_name(KPCA_ROUTE_DSYEVD);
    case KPCA_SOLVER_TRIDIAGONAL:
        return kpca_route_name(KPCA_ROUTE_TRIDIAGONAL);
    case KPCA_SOLVER_LOW_RANK:
        return kpca_route_name(KPCA_ROUTE_LOW_RANK);
    }
    return NULL;
}

bool kpca_solver_from_name(const char *name, kpca_solver *solver)
{
    for (kpca_solver candidate = 0; kpca_solver_name(candidate); candidate++) {
        if (strcmp(name, kpca_solver_name(candidate)) == 0) {
            *solver = candidate;
            return true;
        }
    }
    return false;
}

/* Peak bytes. dsyevd: both matrices and a workspace of two. Tridiagonal takes about three
 * matrices, and is held to the same. */
static double dense_bytes(double n)
{
    return 4 * n * n * sizeof(double);
}

/* The pool's part of F and L; later L, the moments, and two decompositions at once. */
static double low_rank_bytes(double r)
{
    return 10 * r * r * sizeof(double);
}

size_t kpca_solver_rank_cap(const kpca_solver_options *options, size_t n)
{
    if (options->rank > 0) {
        return kpca_min(options->rank, n);
    }
    const double by_work = fmax(LEAST_DEFAULT_RANK, sqrt(default_work / (double)n));
    const double by_memory = fmax(1, sqrt(options->memory / low_rank_bytes(1)));
    return kpca_min(n, (size_t)fmin(DEFAULT_RANK, fmin(by_work, by_memory)));
}

kpca_plan kpca_plan_solver(const kpca_solver_options *options, kpca_kernel_type kernel, size_t n)
{
    if (kernel == KPCA_KERNEL_LINEAR) {
        return (kpca_plan){KPCA_ROUTE_SVD, 0};
    }
    const bool automatic = options->solver == KPCA_SOLVER_AUTO;
    if (options->solver == KPCA_SOLVER_DSYEVD || (automatic && n <= PLAIN_ROWS)) {
        return (kpca_plan){KPCA_ROUTE_DSYEVD, 0};
    }
    if (options->solver == KPCA_SOLVER_TRIDIAGONAL) {
        return (kpca_plan){KPCA_ROUTE_TRIDIAGONAL, 0};
    }
    if (!automatic || n > EXACT_ROWS || dense_bytes((double)n) > options->memory) {
        return (kpca_plan){KPCA_ROUTE_LOW_RANK, kpca_solver_rank_cap(options, n)};
    }
    /* An exact low rank of up to n / 2 is the faster route. A matrix from a file is seldom
     * positive semidefinite to rounding error, which that route assumes. */
    const size_t worth_trying = kernel == KPCA_KERNEL_PRECOMPUTED ? 0 : n / 2;
    return (kpca_plan){KPCA_ROUTE_TRIDIAGONAL,
                       options->rank > 0 ? kpca_min(options->rank, worth_trying) : worth_trying};
}

kpca_route kpca_solver_route(const kpca_solver_options *options, kpca_kernel_type kernel, size_t n)
{
    return kpca_plan_solver(options, kernel, n).route;
}

size_t kpca_solves_at_once(const kpca_solver_options *options, size_t n)
{
    if (n > SIDE_BY_SIDE_ROWS) {
        return 1;
    }
    const double memory = fmin(options->memory, kpca_machine_memory()) / 2;
    return (size_t)fmin(1024, fmax(1, memory / dense_bytes((double)n)));
}

typedef struct {
    double bytes;
    size_t order, most; /* Of the matrix that LAPACK decomposes, and the largest it can. */
    const char *remedy;
} demand;

static demand demand_of(kpca_plan plan, size_t n, size_t p)
{
    /* The inputs twice, and a dozen numbers for each row. */
    const double table = (double)n * (2 * (double)p + 12) * sizeof(double);
    switch (plan.route) {
    case KPCA_ROUTE_SVD:
        return (demand){2.5 * table, kpca_min(n, p), DGESDD_ORDER, "use fewer rows or columns"};
    case KPCA_ROUTE_LOW_RANK:
        return (demand){table + low_rank_bytes((double)plan.rank_cap), plan.rank_cap, DSYEVD_ORDER,
                        "use fewer rows or a lower `rank`"};
    default:
        return (demand){table + dense_bytes((double)n), n,
                        plan.route == KPCA_ROUTE_DSYEVD ? DSYEVD_ORDER : DSTEDC_ORDER,
                        "use `solver=low-rank`"};
    }
}

kpca_status kpca_solver_check_size(const kpca_solver_options *options, kpca_kernel_type kernel,
                                   size_t n, size_t p, kpca_error *err)
{
    const kpca_plan plan = kpca_plan_solver(options, kernel, n);
    const demand needs = demand_of(plan, n, p);
    const char *name = kpca_route_name(plan.route);
    if (needs.order > needs.most || n > INT_MAX) {
        return kpca_fail(err, KPCA_ERR_MEMORY,
                         "%zu rows need %.3g GB of memory with the %s solver, and are beyond "
                         "LAPACK's 32-bit workspace; %s",
                         n, needs.bytes / 1e9, name, needs.remedy);
    }
    if (!kpca_machine_can_hold(needs.bytes)) {
        return kpca_fail(err, KPCA_ERR_MEMORY,
                         "%zu rows need %.3g GB of memory with the %s solver, but only %.3g GB "
                         "are allowed here; %s",
                         n, needs.bytes / 1e9, name, kpca_machine_memory() / 1e9, needs.remedy);
    }
    return KPCA_OK;
}
