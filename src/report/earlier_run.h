/* The run that a folder already holds. Its files may be replaced; all others are the user's.
 *
 * A file is the run's if the hidden list has its checksum. The list may have been left behind in
 * copying, release 1.0 listed no figures, and users draw figures by hand with our scripts, so such
 * files are known by their contents. */
#ifndef KPCA_REPORT_EARLIER_RUN_H
#define KPCA_REPORT_EARLIER_RUN_H

#include "report/folder.h"

typedef struct {
    json_t *summary;             /* NULL unless the folder has a whole one of this program. */
    const kpca_outputs *outputs; /* Of the summary's command, or NULL. */
    bool has_list;
    kpca_file_list written; /* What it wrote: by the list, or else the tables that are there. */
    kpca_file_list intact;  /* Its files that are there, and hold nothing of the user's. */
} kpca_earlier_run;

/* Release the summary with json_decref, whatever the outcome. */
kpca_status kpca_earlier_run_read(const kpca_folder *folder, kpca_earlier_run *run,
                                  kpca_error *err);

/* Refuses a run of which a table or the summary is missing, or is not as it was written. */
kpca_status kpca_earlier_run_verify(const kpca_folder *folder, const kpca_earlier_run *run,
                                    kpca_error *err);

/* Refuses if an input or a file of the user's has one of the incoming names. */
kpca_status kpca_check_names_are_free(const kpca_folder *folder, const kpca_earlier_run *run,
                                      const kpca_file_list *incoming, kpca_error *err);

/* Whether the file is one of the destination's inputs. */
bool kpca_is_input(const kpca_folder *folder, const char *name);

#endif
