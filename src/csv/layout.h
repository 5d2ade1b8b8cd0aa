/* How a file is laid out: what it declares (formats/), or else what is guessed (guess/). */
#ifndef KPCA_CSV_LAYOUT_H
#define KPCA_CSV_LAYOUT_H

#include "csv/field.h"
#include "csv/tokenizer.h"
#include "csv/wording.h"

typedef enum {
    KPCA_FORMAT_PLAIN,    /* Delimited rows, whose layout was guessed. */
    KPCA_FORMAT_DECLARED, /* Delimited rows below a declaration: GSLIB and Orange. */
    KPCA_FORMAT_ARFF,     /* Also KEEL. */
    KPCA_FORMAT_LIBSVM
} kpca_format;

typedef enum {
    KPCA_DECLARED_INPUT,
    KPCA_DECLARED_TARGET,
    KPCA_DECLARED_UNUSED
} kpca_declared_role;

typedef struct {
    /* What it mostly holds in a plain file, or what another file declares; else MISSING. */
    kpca_field_kind kind;
    kpca_notation notation;
    kpca_declared_role role;
    char *omitted; /* What a sparse row leaves out; NULL for 0. */
} kpca_column_layout;

/* Start from {0}. */
typedef struct {
    kpca_format format;
    kpca_syntax syntax;
    size_t width;
    kpca_column_layout *columns;
    kpca_index names;
    kpca_arena arena; /* For whatever lasts as long as this layout. */

    size_t header_line; /* 0 if there is no header. */
    size_t first_line;  /* No row starts before it. */
    bool row_names;     /* The header has no field for the first column. */
    bool zero_based;    /* LIBSVM indices start at 0. */
    bool provisional;   /* No row has come yet, so more lines may change the guess. */

    /* For the notes. */
    bool numeric_header;
    size_t counting_line; /* Of a first row 0, 1, 2, ... that was taken as data; else 0. */
    kpca_listing skipped; /* Lines of titles, units and comments. */
    bool doubtful_skip;   /* One of them had the fields of a row. */
} kpca_layout;

/* What the caller knows of a file beforehand. {0} is a table that is read whole, with no hints. */
typedef struct {
    bool live;              /* Rows are wanted as they come, so a pipe's first row must do. */
    bool single_lines;      /* Each line is a row that needs its answer; a fault spoils just one. */
    bool may_be_one_column; /* Else lines such as 1,5 are always cut in two. */
    bool has_numbers;       /* A line of words alone is not a row. */

    /* For new rows, the training file's; else all 0. */
    size_t width;
    kpca_index names;       /* Of the inputs, if it had a header. */
    kpca_dictionary levels; /* Of all categories, in lower case. */
    kpca_dialect dialect;
    size_t libsvm_width; /* The label and the indices. */
    bool libsvm, zero_based;
} kpca_expectation;

/* Appends a column with its name, unless the arena fails. */
void kpca_layout_add(kpca_layout *layout, const char *name, kpca_column_layout column);
void kpca_layout_free(kpca_layout *layout);

/* The third column is called "column 3" if it has no name, and "a (3)" if "a" is taken. */
void kpca_names_add(kpca_index *names, const char *name, kpca_arena *arena);

/* A position or KPCA_NOT_FOUND. Flow rate, flow_rate and flowRate are similar. 1100, 1100.0 and R's
 * X1100 are loosely alike. */
size_t kpca_names_find(const kpca_index *names, const char *name, kpca_likeness loosest);

/* The number that a name such as 1100.5 or X1100.5 stands for, or NaN. */
double kpca_name_number(const char *name);

/* The length of the flags before a name in Orange's one-line header, as in mD#kind; else 0. */
size_t kpca_name_flags(const char *name);

/* Whether there is a header, and it has no name for the column. */
bool kpca_is_unnamed(const kpca_layout *layout, size_t position);
kpca_listing kpca_names_list(const kpca_index *names);

static inline const char *kpca_name_at(const kpca_index *names, size_t position)
{
    return names->keys[KPCA_EXACT].entries[position].text;
}

#endif
