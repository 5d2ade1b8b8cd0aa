#include "base/machine.h"

#include "base/linux.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

size_t kpca_machine_cores(void)
{
    const size_t allowed = kpca_allowed_processors();
    const double cores = allowed > 0 ? (double)allowed : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(1, fmin(cores, ceil(kpca_own_cgroup_limits().cores)));
}

double kpca_machine_memory(void)
{
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double memory = fmin(physical, kpca_own_cgroup_limits().memory);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
        memory = fmin(memory, (double)address_space.rlim_cur);
    }
    return memory;
}

bool kpca_machine_can_hold(double bytes)
{
    const double surely = 32e6; /* Spares small problems the reading of the limits. */
    return bytes <= surely || bytes <= kpca_machine_memory();
}
