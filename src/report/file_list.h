/* Names of files in a results folder, each with a checksum once it is known. */
#ifndef KPCA_REPORT_FILE_LIST_H
#define KPCA_REPORT_FILE_LIST_H

#include "report/outputs.h"

enum {
    KPCA_NAME_SIZE = 48,
    KPCA_MOST_FILES = 160 /* tests/report/test_manifest.c checks that both suffice. */
};

enum {
    KPCA_PNG,
    KPCA_SVG,
    KPCA_PDF,
    KPCA_FORMATS
};

typedef struct {
    char name[KPCA_NAME_SIZE];
    uint32_t checksum;
} kpca_listed_file;

typedef struct {
    size_t count;
    kpca_listed_file items[KPCA_MOST_FILES];
} kpca_file_list;

/* Adds the name, or if it is there, replaces its checksum. */
void kpca_file_list_add(kpca_file_list *list, const char *name, uint32_t checksum);

/* NULL if the name is not listed. */
const kpca_listed_file *kpca_file_list_find(const kpca_file_list *list, const char *name);

typedef struct {
    const char *extension;
    const char *mark;   /* What gnuplot, or cairo for it, writes near the start of such a file. */
    const char *ending; /* What a whole file ends in, but for newlines. */
} kpca_figure_format;

extern const kpca_figure_format kpca_figure_formats[KPCA_FORMATS];

kpca_listed_file kpca_figure_file(const char *figure, const kpca_figure_format *format);

/* Adds each format of each figure whose table is in `tables`. The lists may be one. */
void kpca_file_list_add_figures(kpca_file_list *list, const kpca_outputs *outputs,
                                const kpca_file_list *tables);

/* The files of a run, with every figure that it may get. If `run` is NULL, those of the
 * usual run. */
void kpca_file_list_of_run(kpca_file_list *list, const kpca_outputs *outputs, const void *run);

bool kpca_table_applies(const kpca_table_output *table, const void *run);
bool kpca_figure_applies(const kpca_figure_output *figure, const kpca_file_list *tables);

#endif
