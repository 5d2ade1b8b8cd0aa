/* Selecting: from rows to the map and the kernel that will be fitted to them. */
#ifndef KPCA_SELECT_CANDIDATE_H
#define KPCA_SELECT_CANDIDATE_H

#include "select/best.h"
#include "select/options.h"
#include "select/width_search.h"

/* What to learn from. It borrows the columns and the sample. */
typedef struct {
    kpca_options options; /* With what `best` implies filled in. */
    const kpca_columns *columns;
    kpca_targets targets;
    kpca_sample sample;      /* Sorted unless it is square. x is in the table's units. */
    kpca_kernel_scope scope; /* For `best`. */
} kpca_problem;

typedef struct {
    kpca_input_map map;
    kpca_kernel kernel; /* sigma is NaN if it has none. */
    kpca_matrix x;      /* The training inputs as the kernel sees them. */
    kpca_repeats repeats;

    /* These two hold for a kernel that has a width. The first is for searches, and is dropped once
     * the choice is made. */
    kpca_geometry geometry;
    double median_distance;

    /* In standardized units, or NULL if none were learned. The map's scaling holds their ratios,
     * and kernel.sigma the common factor. */
    double *column_widths;

    kpca_width_scan scan;
    kpca_learned_kernel learned;
    size_t parameters; /* How many of the kernel's were tuned to the targets. */
    kpca_arena arena, geometry_arena;
} kpca_candidate;

/* Fills and scales the inputs. The kernel is as the options give it, with the median distance for a
 * width that is open, so nothing is tuned yet. Free the candidate, whatever the outcome. */
kpca_status kpca_candidate_start(kpca_candidate *candidate, const kpca_problem *problem,
                                 const kpca_runtime *runtime, kpca_error *err);

/* Learns what the options leave open. With `both_widths` the scan also finds the width for the
 * estimator that was not asked for. */
kpca_status kpca_candidate_choose(kpca_candidate *candidate, const kpca_problem *problem,
                                  bool both_widths, const kpca_runtime *runtime, kpca_error *err);

/* Another candidate's map and kernel, on some of the rows that it was chosen for. */
kpca_status kpca_candidate_reuse(kpca_candidate *candidate, const kpca_candidate *chosen,
                                 const kpca_problem *problem, const kpca_runtime *runtime,
                                 kpca_error *err);
void kpca_candidate_free(kpca_candidate *candidate);

bool kpca_width_is_open(const kpca_options *options);

/* The training rows as the kernel sees them. */
kpca_sample kpca_candidate_sample(const kpca_candidate *candidate, const kpca_problem *problem);

/* A request for the candidate's kernel on those rows, with no variant wanted yet. */
kpca_pipeline_request kpca_candidate_request(const kpca_candidate *candidate,
                                             const kpca_problem *problem);

/* The rows of a sample, with each group cut down to a size that the formula for leaving it out can
 * afford. It is the sample itself if no group is larger. Check the arena's status. */
kpca_sample kpca_thin_groups(kpca_arena *arena, kpca_sample sample);

#endif
