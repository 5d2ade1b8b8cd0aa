#include "online/tally.h"

#include <math.h>
#include <string.h>

enum {
    STRETCHES = KPCA_FILTER_CURVE_POINTS,
    SHORTEST_STRETCH_BITS = 2
};

/* A stretch is 2^bits rows long: the shortest that leaves room for the next row. */
static unsigned stretch_bits(const kpca_tally *tally)
{
    unsigned bits = SHORTEST_STRETCH_BITS;
    while (tally->rows >> bits >= STRETCHES) {
        bits++;
    }
    return bits;
}

static size_t stretches_in_use(const kpca_tally *tally)
{
    return tally->rows == 0 ? 0 : (size_t)((tally->rows - 1) >> stretch_bits(tally)) + 1;
}

void kpca_tally_errors(kpca_tally *tally, double filter, double linear, double previous)
{
    double *sums = tally->stretches[tally->rows >> stretch_bits(tally)];
    sums[0] += 1;
    sums[1] += filter * filter;
    sums[2] += linear * linear;
    sums[3] += previous * previous;
}

void kpca_tally_next_row(kpca_tally *tally)
{
    const unsigned bits = stretch_bits(tally);
    if (++tally->rows >> bits < STRETCHES) {
        return;
    }
    for (size_t i = 0; i < STRETCHES / 2; i++) {
        for (size_t c = 0; c < KPCA_TALLY_COLUMNS; c++) {
            tally->stretches[i][c] = tally->stretches[2 * i][c] + tally->stretches[2 * i + 1][c];
        }
    }
    memset(tally->stretches[STRETCHES / 2], 0, sizeof tally->stretches / 2);
}

static kpca_filter_errors errors_between(const kpca_tally *tally, size_t first, size_t end)
{
    double sums[KPCA_TALLY_COLUMNS] = {0};
    for (size_t i = first; i < end; i++) {
        for (size_t c = 0; c < KPCA_TALLY_COLUMNS; c++) {
            sums[c] += tally->stretches[i][c];
        }
    }
    if (!(sums[0] >= 1 && sums[0] <= (double)tally->rows)) {
        return (kpca_filter_errors){0, NAN, NAN, NAN};
    }
    return (kpca_filter_errors){(uint64_t)sums[0], sqrt(sums[1] / sums[0]), sqrt(sums[2] / sums[0]),
                                sqrt(sums[3] / sums[0])};
}

void kpca_tally_summarize(const kpca_tally *tally, kpca_filter_summary *summary)
{
    const size_t used = stretches_in_use(tally);
    summary->rows = tally->rows;
    summary->missing_targets = tally->missing_targets;
    summary->missing_inputs = tally->missing_inputs;
    summary->spikes = tally->spikes;
    summary->errors = errors_between(tally, 0, used);
    summary->recent = errors_between(tally, used / 2, used);
    summary->intervals = tally->intervals;
    summary->coverage =
        tally->intervals > 0 ? (double)tally->covered / (double)tally->intervals : NAN;
}

size_t kpca_tally_curve(const kpca_tally *tally, kpca_filter_curve_point *points)
{
    const size_t used = stretches_in_use(tally);
    for (size_t i = 0; i < used; i++) {
        points[i].end = i + 1 < used ? (uint64_t)(i + 1) << stretch_bits(tally) : tally->rows;
        points[i].errors = errors_between(tally, i, i + 1);
    }
    return used;
}

void kpca_tally_archive(kpca_tally *tally, kpca_archive *archive)
{
    archive->part = "tally";
    kpca_archive_count(archive, "rows", &tally->rows);
    kpca_archive_count(archive, "missing_targets", &tally->missing_targets);
    kpca_archive_count(archive, "missing_inputs", &tally->missing_inputs);
    kpca_archive_count(archive, "spikes", &tally->spikes);
    kpca_archive_count(archive, "intervals", &tally->intervals);
    kpca_archive_count(archive, "covered", &tally->covered);
    kpca_archive_matrix(archive, "stretches", (double *)tally->stretches, KPCA_TALLY_COLUMNS,
                        stretches_in_use(tally), KPCA_TALLY_COLUMNS);
}
