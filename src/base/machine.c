#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The positive number in word `word` (0 or 1) of a control file. "max", -1 and a missing file all
 * mean no limit. */
static double read_limit(const char *directory, const char *name, int word)
{
    char path[PATH_MAX];
    char line[64] = "";
    const int length = snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = length < (int)sizeof path ? fopen(path, "re") : NULL;
    if (!file) {
        return INFINITY;
    }
    const char *start = fgets(line, sizeof line, file);
    (void)fclose(file);
    if (start && word == 1) {
        start = strchr(start, ' ');
    }
    const long long value = start ? strtoll(start, NULL, 10) : 0;
    return value > 0 ? (double)value : INFINITY;
}

static double quota_in_cores(double quota, double period)
{
    return isfinite(period) ? quota / period : INFINITY;
}

static void tighten(kpca_cgroup_limits *limits, const char *directory, const char *controllers)
{
    double cores = INFINITY;
    double memory = INFINITY;
    if (controllers[0] == '\0') { /* Version 2 */
        cores = quota_in_cores(read_limit(directory, "cpu.max", 0),
                               read_limit(directory, "cpu.max", 1));
        memory = read_limit(directory, "memory.max", 0);
    } else if (strstr(controllers, "memory")) {
        memory = read_limit(directory, "memory.limit_in_bytes", 0);
    } else if (strstr(controllers, "cpu")) {
        cores = quota_in_cores(read_limit(directory, "cpu.cfs_quota_us", 0),
                               read_limit(directory, "cpu.cfs_period_us", 0));
    }
    limits->cores = fmin(limits->cores, cores);
    limits->memory = fmin(limits->memory, memory);
}

kpca_cgroup_limits kpca_read_cgroup_limits(const char *membership, const char *mount)
{
    kpca_cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file) {
        return limits;
    }
    char line[1024]; /* "id:controllers:/group" */
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group) {
            continue;
        }
        *group++ = '\0';
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            char directory[PATH_MAX];
            (void)snprintf(directory, sizeof directory, "%s/%s%s", mount, controllers, group);
            tighten(&limits, directory, controllers);
        }
    }
    (void)fclose(file);
    return limits;
}

static kpca_cgroup_limits own_limits(void)
{
    return kpca_read_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

size_t kpca_machine_cores(void)
{
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(1, fmin((double)cores, ceil(own_limits().cores)));
}

double kpca_machine_memory(void)
{
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double memory = fmin(physical, own_limits().memory);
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
