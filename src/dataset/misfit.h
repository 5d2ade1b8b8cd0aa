/* The message for a cell that does not suit its column. */
#ifndef KPCA_DATASET_MISFIT_H
#define KPCA_DATASET_MISFIT_H

#include "csv/cell.h"
#include "dataset/coding.h"

typedef struct {
    const char *file, *column_name, *text;
    size_t line, position;
    kpca_notation notation;
    const char *remedy; /* For a stray word, to follow "correct it"; may be empty. */
} kpca_misfit;

/* `expected` is a number, a date or a quantity in `unit`. Returns KPCA_ERR_INPUT. */
kpca_status kpca_refuse_cell(const kpca_misfit *misfit, kpca_cell_kind expected, const char *unit,
                             kpca_error *err);

#endif
