/* A whole file in memory, column by column, at eight bytes a cell. */
#ifndef KPCA_DATASET_STORE_H
#define KPCA_DATASET_STORE_H

#include "base/notes.h"
#include "base/runtime.h"
#include "csv/cell.h"
#include "csv/names.h"
#include "dataset/coding.h"

#include <string.h>

typedef enum {
    KPCA_ROLE_INPUT,
    KPCA_ROLE_TARGET,
    KPCA_ROLE_SIGNAL,
    KPCA_ROLE_IGNORED,

    /* Left out by a guess. */
    KPCA_ROLE_EMPTY,
    KPCA_ROLE_ROW_NUMBERS,
    KPCA_ROLE_IDENTIFIER,
    KPCA_ROLE_CONSTANT
} kpca_role;

enum {
    KPCA_KEPT_SPELLINGS = 4 /* Enough for class labels to be given back as the user wrote them. */
};

typedef struct {
    /* Until the column is typed: a bare value, NaN if missing, or a NaN that refers to a text.
     * Afterwards: NaN if missing, else the number or, for a category, the number of its text. */
    double *cells;
    size_t length, capacity;
    size_t counts[KPCA_CELL_KINDS]; /* Of the cells, as they first read. */
    size_t times;                   /* The dates among them that have no day. */
    bool times_of_day;              /* Those prevail; fixed once dates go bare. */
    kpca_notation notation;

    /* Every cell but the bare ones: numbers or, if `bare_dates`, dates that prevail in the column.
     * The first few numbers have their spellings here too. */
    kpca_dictionary texts;
    double spelled[KPCA_KEPT_SPELLINGS];
    size_t spelled_count;
    bool bare_dates;
    bool overflowed; /* Too many words for any use; the later cells are not told apart. */

    kpca_role role;
    bool categorical; /* The user says so. */
    bool typed;
    bool respelled; /* Some category has several spellings. */
    kpca_column_kind kind;
    char unit[KPCA_UNIT_SIZE];
} kpca_stored_column;

/* Start from {0}. */
typedef struct {
    kpca_phrase file;
    kpca_stored_column *columns;
    size_t width, rows;
    size_t *lines;
    kpca_names names;
    bool has_header, row_names, libsvm, zero_based;
    char delimiter;
} kpca_store;

/* Free the store also after a failure. */
kpca_status kpca_store_load(kpca_store *store, const char *path, const kpca_dialect *dialect,
                            const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err);
void kpca_store_free(kpca_store *store);

/* A quiet NaN has 51 bits to spare; the low 32 hold the text's number plus 1. */
static inline double kpca_text_cell(size_t number)
{
    const uint64_t bits = 0x7FF8000000000000U | (number + 1);
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

/* The text that an untyped cell refers to, or KPCA_NOT_FOUND. */
static inline size_t kpca_cell_text(double cell)
{
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits >> 32 == 0x7FF80000U ? (size_t)(bits & UINT32_MAX) - 1 : KPCA_NOT_FOUND;
}

static inline kpca_phrase kpca_store_name(const kpca_store *store, size_t column)
{
    return kpca_quoted(kpca_name_at(&store->names, column));
}

#endif
