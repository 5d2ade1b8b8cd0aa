/* Every file that a results folder can hold. */
#ifndef KPCA_REPORT_CATALOG_H
#define KPCA_REPORT_CATALOG_H

#include "report/report.h"

typedef enum {
    KPCA_FILE_TRAIN,
    KPCA_FILE_TEST,
    KPCA_FILE_TRAIN_TRUTH,
    KPCA_FILE_PSI,
    KPCA_FILE_SPECTRUM,
    KPCA_FILE_CONTRIBUTIONS,
    KPCA_FILE_ERRORS,
    KPCA_FILE_MARKS,
    KPCA_FILE_TRIALS,
    KPCA_FILE_SPECTRUM_BANDS,
    KPCA_FILE_ERROR_BANDS,
    KPCA_FILE_WIDTHS,
    KPCA_FILE_WIDTH_MAP,
    KPCA_FILE_FITTED,
    KPCA_FILE_SCORES,
    KPCA_FILE_CURVE,
    KPCA_FILE_POINTS,
    KPCA_TABLES, /* The files before this are CSVs. */
    KPCA_FILE_PAGE = KPCA_TABLES,
    KPCA_FILE_SUMMARY,
    KPCA_FILES
} kpca_file;

/* A set of files, one bit each. */
typedef uint32_t kpca_files;

static inline kpca_files kpca_file_bit(kpca_file file)
{
    return (kpca_files)1 << file;
}

static inline bool kpca_files_have(kpca_files files, kpca_file file)
{
    return (files & kpca_file_bit(file)) != 0;
}

const char *kpca_result_name(kpca_file file);

/* What a run writes: the sum of some of these parts. */
typedef enum {
    KPCA_PART_EXPERIMENT = 1,
    KPCA_PART_TRIALS = 2,
    KPCA_PART_ANALYSIS = 4,
    KPCA_PART_SCAN = 8,
    KPCA_PART_CURVE = 16
} kpca_part;

kpca_files kpca_files_of(unsigned parts);

/* The parts of a run that wrote these files. */
unsigned kpca_parts_of(kpca_files files);

/* scripts/figures/NAME.gp draws NAME.png, NAME.svg and NAME.pdf. */
typedef struct {
    const char *name;
    unsigned parts;
} kpca_drawing;

typedef struct {
    const char *extension;
    const char *ending; /* What a whole file ends in, but for newlines. */
} kpca_format;

enum {
    KPCA_FIGURES = 13,
    KPCA_FORMATS = 3,
    KPCA_NAME_SIZE = 32
};

extern const kpca_drawing kpca_figures[KPCA_FIGURES];
extern const kpca_format kpca_formats[KPCA_FORMATS];

typedef struct {
    size_t count;
    char items[KPCA_FILES + KPCA_FIGURES * KPCA_FORMATS + 1][KPCA_NAME_SIZE];
} kpca_name_set;

/* The names of these files, and of the figures of these parts in every format. */
kpca_name_set kpca_name_set_of(kpca_files files, unsigned figure_parts);
void kpca_name_set_add(kpca_name_set *names, const char *name);
bool kpca_name_set_has(const kpca_name_set *names, const char *name);

#endif
