/* Draws a run's figures with the gnuplot scripts that the binary carries. */
#ifndef KPCA_REPORT_GNUPLOT_H
#define KPCA_REPORT_GNUPLOT_H

#include "report/folder.h"

#include <jansson.h>

typedef struct {
    const kpca_folder *folder;
    json_t *summary; /* For the names on the axes. */
    const kpca_outputs *outputs;
    const kpca_file_list *tables; /* The figures of these tables are drawn. */
    bool tables_staged;           /* Or else the CSVs are in the folder itself. */
} kpca_drawing_request;

/* Stages all the figures, or none. If the fault is gnuplot's, sets *note_code. */
kpca_status kpca_draw_figures(const kpca_drawing_request *request, const kpca_runtime *runtime,
                              const char **note_code, kpca_error *err);

#endif
