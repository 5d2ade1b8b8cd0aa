/* What happened on a stream so far, in bounded memory. */
#ifndef KPCA_ONLINE_TALLY_H
#define KPCA_ONLINE_TALLY_H

#include "kpca/filter.h"
#include "online/archive.h"

enum {
    KPCA_TALLY_COLUMNS = 4
};

/* Start from {0}. */
typedef struct {
    uint64_t rows, missing_targets, missing_inputs, spikes, intervals, covered;

    /* For each stretch of the stream: the rows scored, and the three sums of squared errors. When
     * the stretches run out, neighbours merge. */
    double stretches[KPCA_FILTER_CURVE_POINTS][KPCA_TALLY_COLUMNS];
} kpca_tally;

/* Adds the errors of the current row. */
void kpca_tally_errors(kpca_tally *tally, double filter, double linear, double previous);

void kpca_tally_next_row(kpca_tally *tally);

/* Sets the counts, the errors and the coverage. */
void kpca_tally_summarize(const kpca_tally *tally, kpca_filter_summary *summary);

size_t kpca_tally_curve(const kpca_tally *tally, kpca_filter_curve_point *points);

void kpca_tally_archive(kpca_tally *tally, kpca_archive *archive);

#endif
