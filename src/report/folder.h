/* A folder in which a set of files is replaced as a whole.
 *
 * New files are written to a hidden folder. Then the old ones move out, one rename marks the new
 * ones as ready, and they move in; so the folder never holds files of both sets. Whoever opens the
 * folder after a kill undoes the change, or if the new files were ready, completes it. */
#ifndef KPCA_REPORT_FOLDER_H
#define KPCA_REPORT_FOLDER_H

#include "report/file_list.h"
#include "report/report.h"

typedef struct {
    const kpca_destination *destination;
    int directory;
    int staging; /* Where new files go; -1 before kpca_folder_stage. */
} kpca_folder;

/* Whether the destination could be made and written to. Leaves nothing behind. */
kpca_status kpca_folder_probe(const kpca_destination *destination, kpca_error *err);

kpca_status kpca_folder_make(const kpca_destination *destination, kpca_error *err);

/* Waits until no other process has the folder open. Close it, whatever the outcome. */
kpca_status kpca_folder_open(kpca_folder *folder, const kpca_destination *destination,
                             kpca_error *err);
kpca_status kpca_folder_stage(kpca_folder *folder, kpca_error *err);

/* These stage a whole file: what `write` makes of the contents, or a text. */
kpca_status kpca_folder_write(const kpca_folder *folder, const char *name,
                              void (*write)(FILE *out, const void *contents), const void *contents,
                              kpca_error *err);
kpca_status kpca_folder_put(const kpca_folder *folder, const char *name, const kpca_text *text,
                            kpca_error *err);

/* Removes the outgoing files, where they exist, and puts the staged ones in place. */
kpca_status kpca_folder_commit(kpca_folder *folder, const kpca_file_list *outgoing,
                               kpca_error *err);

/* Drops whatever was staged and not committed. */
void kpca_folder_close(kpca_folder *folder);

/* The status and message for a write that failed with errno `cause`. name may be NULL. */
kpca_status kpca_write_failure(const kpca_destination *destination, const char *name, int cause,
                               kpca_error *err);

static inline bool kpca_interrupted(const kpca_destination *destination)
{
    return destination->interrupted && *destination->interrupted;
}

#endif
