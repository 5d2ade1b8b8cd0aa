/* The cores and memory that this process may use, within its container's limits. */
#ifndef KPCA_BASE_MACHINE_H
#define KPCA_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

size_t kpca_machine_cores(void);
double kpca_machine_memory(void); /* Bytes. */
bool kpca_machine_can_hold(double bytes);

/* Whether `ulimit -v` or `ulimit -d` is in force, and whether they leave room for this much more.
 * They count memory that is mapped, even if it is never used. */
bool kpca_machine_limits_mappings(void);
bool kpca_machine_can_map(double bytes);

double kpca_machine_stack_bytes(void); /* What a new thread maps. */

/* Seconds on a clock that never jumps. Only differences mean anything. */
double kpca_machine_seconds(void);

#endif
