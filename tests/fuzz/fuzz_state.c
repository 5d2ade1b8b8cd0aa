/* An input is a filter's state, whose checksum is repaired so that changes reach the parser. */
#include "harness.h"

#include "kpca/filter.h"

#include <stdlib.h>

enum {
    ROWS = 32 /* Enough to reach the seeds' next rebuild. */
};

static void step(kpca_filter *filter)
{
    double x[KPCA_FILTER_MAX_INPUTS] = {0};
    kpca_error err = {{0}};
    for (size_t t = 0; t < ROWS; t++) {
        x[0] = (double)(t % 3);
        check_outcome(kpca_filter_step(filter, x, (double)(t % 5) / 4, NULL, &err), &err);
    }
    kpca_filter_summary summary;
    kpca_filter_curve_point curve[KPCA_FILTER_CURVE_POINTS];
    kpca_filter_summarize(filter, &summary, sizeof summary);
    require(kpca_filter_curve(filter, curve) <= KPCA_FILTER_CURVE_POINTS, "the curve fits");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kpca_filter *filter = NULL;
    kpca_error err = {{0}};
    uint8_t *bytes = repaired_copy(data, size);
    const kpca_status status = kpca_filter_from_bytes(bytes, size, &filter, &err);
    free(bytes);
    check_outcome(status, &err);
    if (status == KPCA_OK) {
        step(filter);
    }
    kpca_filter_free(filter);
    return 0;
}
