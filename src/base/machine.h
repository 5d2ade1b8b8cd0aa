/* The cores and memory that this process may use, within its container's limits. */
#ifndef KPCA_BASE_MACHINE_H
#define KPCA_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

size_t kpca_machine_cores(void);
double kpca_machine_memory(void); /* Bytes. */
bool kpca_machine_can_hold(double bytes);

typedef struct {
    double cores, memory; /* Infinite where there is no limit. */
} kpca_cgroup_limits;

/* The tightest limits on the groups that `membership` (/proc/self/cgroup) lists and on their
 * ancestors, in a version 1 or 2 hierarchy at `mount` (/sys/fs/cgroup). */
kpca_cgroup_limits kpca_read_cgroup_limits(const char *membership, const char *mount);

#endif
