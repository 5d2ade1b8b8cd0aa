/* The parts of the screens of analyze and fit. Each reads the summary alone, and adds nothing if
 * that lacks what it shows. */
#ifndef KPCA_CLI_DATA_SECTIONS_H
#define KPCA_CLI_DATA_SECTIONS_H

#include "cli/layout.h"
#include "report/findings.h"

/* data_setting.c: what was read, the kernel and the solver. */
void kpca_add_data_setting(kpca_text *text, json_t *summary);

/* data_answer.c, a sole target's signal and the error to expect; and what the model learned. */
void kpca_add_expectation(kpca_text *text, json_t *summary);
void kpca_add_explanation(kpca_text *text, json_t *summary);

/* data_tables.c. Each table is followed by an empty line. */
void kpca_add_class_table(kpca_text *text, json_t *summary);
void kpca_add_dimension_table(kpca_text *text, json_t *summary);
void kpca_add_error_table(kpca_text *text, json_t *summary);
void kpca_add_target_table(kpca_text *text, json_t *summary);
void kpca_add_variance_table(kpca_text *text, json_t *summary);

enum {
    KPCA_MOST_TARGETS_SHOWN = 12
};

#endif
