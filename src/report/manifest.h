/* The hidden list of the files that a run wrote. Each line is a CRC-32, a space and a name. */
#ifndef KPCA_REPORT_MANIFEST_H
#define KPCA_REPORT_MANIFEST_H

#include "report/folder.h"

#define KPCA_MANIFEST_NAME ".kpca-checksums"

/* The list is empty if the folder has none. */
kpca_status kpca_manifest_read(const kpca_folder *folder, kpca_file_list *list, kpca_error *err);

/* Stages the list of the files that stay, and of those among `incoming` that are staged. */
kpca_status kpca_manifest_stage(const kpca_folder *folder, const kpca_file_list *staying,
                                const kpca_file_list *incoming, kpca_error *err);

#endif
