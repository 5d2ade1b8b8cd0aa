/* The kernel that `best` learns: exp(-|u o dz|^2 / 2) + a exp(-|v o dz|), on a view z of the
 * inputs. */
#ifndef KPCA_SELECT_BEST_H
#define KPCA_SELECT_BEST_H

#include "base/runtime.h"
#include "kernel/kernel.h"
#include "select/learning_rows.h"
#include "select/views.h"

/* Which choices are open. Start from {0}, which tries every view on the targets as they are. */
typedef struct {
    bool try_log; /* See log_target.h. */
    bool one_view;
    kpca_view_kind view;
} kpca_kernel_scope;

typedef struct {
    kpca_view_kind view;
    bool log;          /* The kernel is for ln y, which the caller must then fit. */
    double rough;      /* a */
    double rho;        /* The likelihood's penalty, from which a fit may start its own search. */
    size_t parameters; /* How many were learned, */
    size_t rows;       /* and from how many rows. */
} kpca_learned_kernel;

/* Sets the map's warp, axes and stretch, which follow the steps that made the rows' x. */
kpca_status kpca_learn_kernel(kpca_learned_kernel *learned, kpca_input_map *map,
                              const kpca_learning_rows *rows, kpca_kernel_scope scope,
                              const kpca_runtime *runtime, kpca_error *err);

/* A width for each column of x, for a kernel that has a single width. */
kpca_status kpca_learn_column_widths(double *widths, const kpca_learning_rows *rows,
                                     kpca_kernel_type type, const kpca_runtime *runtime,
                                     kpca_error *err);

#endif
