/* A run of `filter`, as its summary, its tables and its page see it. */
#ifndef KPCA_REPORT_STREAM_RUN_H
#define KPCA_REPORT_STREAM_RUN_H

#include "kpca/filter.h"
#include "report/outputs.h"

enum {
    KPCA_ROWS_TO_DRAW = 20000
};

typedef struct {
    uint64_t row; /* From 1, over the whole stream. */
    double target;
    kpca_filter_result result;
} kpca_drawn_row;

typedef struct {
    const kpca_filter *filter;
    const char *path, *state_path; /* The second may be NULL. */
    const char *target;            /* Its name. */
    size_t input_columns;          /* A category counts once. */
    uint64_t earlier_rows;         /* That the state had seen before this run. */
    uint64_t bad_lines;

    /* A ring of the last KPCA_ROWS_TO_DRAW rows that were printed, forecasts included. */
    kpca_drawn_row *last_rows;
    uint64_t printed;
} kpca_stream_run;

void kpca_filter_page(kpca_text *html, json_t *summary, const kpca_text *figures);

#endif
