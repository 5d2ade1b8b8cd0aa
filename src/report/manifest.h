/* Which files in a folder are a run's, and may be replaced; all others are the user's. */
#ifndef KPCA_REPORT_MANIFEST_H
#define KPCA_REPORT_MANIFEST_H

#include "report/folder.h"

#include <jansson.h>

#define KPCA_MANIFEST_NAME ".kpca-checksums"

typedef struct {
    kpca_files files; /* None if the folder holds no run. */
    bool has_checksums;
    uint32_t checksums[KPCA_FILES]; /* 0 for the page, which `plot` writes again. */
} kpca_manifest;

/* From the hidden list of checksums or, in a folder that was copied without it, from the summary.
 */
kpca_status kpca_manifest_read(const kpca_folder *folder, kpca_manifest *manifest, kpca_error *err);

kpca_status kpca_manifest_stage(const kpca_folder *folder, const kpca_manifest *manifest,
                                kpca_error *err);

/* *summary is NULL unless the folder has a whole summary.json of this program. */
kpca_status kpca_read_summary(const kpca_folder *folder, json_t **summary, kpca_error *err);

/* Refuses a run of these parts if an input or a file of the user's has the name of one of its
 * files or figures, even of those not drawn now: the next run would take it for a stale result.
 * Otherwise lists what must go, and leaves in *kept the earlier data that stay as inputs. */
kpca_status kpca_plan_replacement(const kpca_folder *folder, unsigned parts,
                                  kpca_name_set *outgoing, kpca_manifest *kept, kpca_error *err);

/* Refuses a folder in which a file of the run is missing, or is not as the run wrote it. */
kpca_status kpca_manifest_verify(const kpca_folder *folder, const kpca_manifest *manifest,
                                 kpca_error *err);

#endif
