/* The cores and memory that this process may use, within its container's limits. */
#ifndef KPCA_BASE_MACHINE_H
#define KPCA_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

size_t kpca_machine_cores(void);
double kpca_machine_memory(void); /* Bytes. */
bool kpca_machine_can_hold(double bytes);

#endif
