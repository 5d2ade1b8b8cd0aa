#include "base/machine.h"

#include "base/linux.h"

#include <math.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

size_t kpca_machine_cores(void)
{
    const size_t allowed = kpca_allowed_processors();
    const double cores = allowed > 0 ? (double)allowed : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(1, fmin(cores, ceil(kpca_own_cgroup_limits().cores)));
}

static double bytes_in(struct rlimit limit)
{
    return limit.rlim_cur == RLIM_INFINITY ? INFINITY : (double)limit.rlim_cur;
}

static double limit_on_mappings(void)
{
    struct rlimit all, data;
    const bool known = getrlimit(RLIMIT_AS, &all) == 0 && getrlimit(RLIMIT_DATA, &data) == 0;
    return known ? fmin(bytes_in(all), bytes_in(data)) : INFINITY;
}

double kpca_machine_memory(void)
{
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return fmin(fmin(physical, kpca_own_cgroup_limits().memory), limit_on_mappings());
}

bool kpca_machine_can_hold(double bytes)
{
    const double surely = 32e6; /* Spares small problems the reading of the limits. */
    return bytes <= surely || bytes <= kpca_machine_memory();
}

bool kpca_machine_limits_mappings(void)
{
    return isfinite(limit_on_mappings());
}

bool kpca_machine_can_map(double bytes)
{
    void *trial = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, (size_t)bytes) == 0;
}

/* The C library takes `ulimit -s`, or if that is unlimited, a few megabytes. */
double kpca_machine_stack_bytes(void)
{
    struct rlimit stack;
    return getrlimit(RLIMIT_STACK, &stack) == 0 && isfinite(bytes_in(stack)) ? bytes_in(stack)
                                                                             : 8e6;
}

double kpca_machine_seconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
