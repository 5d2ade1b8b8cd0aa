#include "report/manifest.h"

#include "report/input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

kpca_status kpca_manifest_read(const kpca_folder *folder, kpca_file_list *list, kpca_error *err)
{
    list->count = 0;
    kpca_text text = {0};
    const int failure = kpca_read_file(folder->directory, KPCA_MANIFEST_NAME, &text);
    for (char *rest = failure ? NULL : text.data; rest;) {
        char *space = NULL;
        const uint32_t checksum = (uint32_t)strtoul(strsep(&rest, "\n"), &space, 16);
        /* The list may come from anyone, and must not reach outside the folder. */
        if (space[0] == ' ' && space[1] != '.' && !strchr(space, '/')) {
            kpca_file_list_add(list, space + 1, checksum);
        }
    }
    kpca_text_free(&text);
    return failure == ENOMEM ? kpca_out_of_memory(err) : KPCA_OK;
}

static void write_lines(FILE *out, const void *contents)
{
    const kpca_file_list *list = contents;
    for (size_t i = 0; i < list->count; i++) {
        (void)fprintf(out, "%08" PRIx32 " %s\n", list->items[i].checksum, list->items[i].name);
    }
}

kpca_status kpca_manifest_stage(const kpca_folder *folder, const kpca_file_list *staying,
                                const kpca_file_list *incoming, kpca_error *err)
{
    kpca_file_list list = *staying;
    for (size_t i = 0; i < incoming->count; i++) {
        const char *name = incoming->items[i].name;
        uint32_t checksum = 0;
        const int failure = kpca_file_checksum(folder->staging, name, &checksum);
        if (!failure) {
            kpca_file_list_add(&list, name, checksum);
        } else if (failure != ENOENT) {
            return kpca_write_failure(folder->destination, name, failure, err);
        }
    }
    return kpca_folder_write(folder, KPCA_MANIFEST_NAME, write_lines, &list, err);
}
