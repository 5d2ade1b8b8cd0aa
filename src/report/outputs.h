/* What each command writes to its results folder. A new table or figure is one row in the command's
 * file, such as analyze_outputs.c. A new command adds such a file, and a line to outputs.c. */
#ifndef KPCA_REPORT_OUTPUTS_H
#define KPCA_REPORT_OUTPUTS_H

#include "base/notes.h"
#include "base/text.h"

#include <jansson.h>
#include <stdio.h>

#define KPCA_SUMMARY_NAME "summary.json"
#define KPCA_PAGE_NAME "report.html"

/* In all of these, `run` is the command's own result, such as a kpca_experiment. */

/* A column that the program adds to a table of the library's. */
typedef struct {
    const char *name;
    bool (*applies)(const void *run); /* NULL for every run. */
    void (*cell)(kpca_text *cell, const void *run, const kpca_table *table, size_t row);
} kpca_added_column;

typedef struct {
    const char *name;                 /* "spectrum.csv" */
    const char *columns;              /* Those of every run, as for kpca_csv_names. */
    bool (*applies)(const void *run); /* NULL for every run. */

    /* The rows come from one of these three. Errors are caught when the file is closed. */
    void (*write)(FILE *out, const void *run);
    bool (*restate)(FILE *out, json_t *summary); /* False if memory runs out. */
    const kpca_table *(*find)(const void *run,
                              const char *name); /* With its own header, or NULL. */

    const kpca_added_column *added;                   /* To a table that is found; may be NULL. */
    void (*more_columns)(FILE *out, const void *run); /* Continues the header; may be NULL. */
    bool rare;      /* Most runs do not find it, so its name need not be free beforehand. */
    bool not_drawn; /* `plot` does not miss it. */
} kpca_table_output;

/* scripts/figures/NAME.gp draws NAME.png, NAME.svg and NAME.pdf. */
typedef struct {
    const char *name;
    const char *table;           /* The figure applies to every run that wrote this table. */
    const char *title, *caption; /* For the page. The caption is a pattern for kpca_html_fill. */
    const char *unless;          /* A table that rules the figure out; may be NULL. */

    /* In place of `caption`, where that depends on the run. NULL keeps the figure off the page. */
    const char *(*caption_for)(json_t *summary);
} kpca_figure_output;

typedef struct {
    const char *command;               /* As its summary states it. */
    const kpca_table_output *tables;   /* Both lists end in a row with no name. */
    const kpca_figure_output *figures; /* In the page's order. */
    size_t (*rows)(const void *run);   /* Roughly, in its longest table. */

    /* NULL if memory runs out. notes may be NULL. */
    json_t *(*summary)(const void *run, const kpca_notes *notes);

    /* Appends report.html, around its section of figures. NULL if the command has no page. */
    void (*page)(kpca_text *html, json_t *summary, const kpca_text *figures);
} kpca_outputs;

extern const kpca_outputs kpca_experiment_outputs; /* Of a kpca_experiment. */
extern const kpca_outputs kpca_analyze_outputs;    /* Of a kpca_data_run. */
extern const kpca_outputs kpca_filter_outputs;     /* Of a kpca_stream_run. */

/* NULL if the command writes no folder. */
const kpca_outputs *kpca_outputs_of(const char *command);

#endif
