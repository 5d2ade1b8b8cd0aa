#include "report/manifest.h"

#include "base/json_text.h"
#include "report/input.h"
#include "report/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool exists(const kpca_folder *folder, const char *name)
{
    struct stat file;
    return fstatat(folder->directory, name, &file, AT_SYMLINK_NOFOLLOW) == 0;
}

kpca_status kpca_read_summary(const kpca_folder *folder, json_t **summary, kpca_error *err)
{
    kpca_text text = {0};
    const int failure =
        kpca_read_file(folder->directory, kpca_result_name(KPCA_FILE_SUMMARY), &text);
    *summary = NULL;
    kpca_status status = failure == ENOMEM ? kpca_out_of_memory(err) : KPCA_OK;
    if (!failure && text.length > 0) {
        status = kpca_json_read(summary, text.data, text.length, JSON_DECODE_INT_AS_REAL, err);
    }
    kpca_text_free(&text);
    if (strcmp(kpca_json_string_at(*summary, "program"), KPCA_PROGRAM_NAME) != 0) {
        json_decref(*summary);
        *summary = NULL;
    }
    return status;
}

static unsigned parts_in_summary(const kpca_folder *folder, json_t *summary)
{
    const char *command = kpca_json_string_at(summary, "command");
    if (strcmp(command, "experiment") == 0) {
        return KPCA_PART_EXPERIMENT | (kpca_json_at(summary, "trials") ? KPCA_PART_TRIALS : 0U);
    }
    if (strcmp(command, "analyze") == 0) {
        return KPCA_PART_ANALYSIS |
               (exists(folder, kpca_result_name(KPCA_FILE_WIDTH_MAP)) ? KPCA_PART_SCAN : 0U) |
               (exists(folder, kpca_result_name(KPCA_FILE_CURVE)) ? KPCA_PART_CURVE : 0U);
    }
    return 0;
}

/* Each line is a checksum, a space and a name. */
static void parse_checksums(char *lines, kpca_manifest *manifest)
{
    for (const char *line = strsep(&lines, "\n"); line; line = strsep(&lines, "\n")) {
        char *rest = NULL;
        const uint32_t checksum = (uint32_t)strtoul(line, &rest, 16);
        for (kpca_file file = 0; file < KPCA_FILES && *rest == ' '; file++) {
            if (strcmp(rest + 1, kpca_result_name(file)) == 0) {
                manifest->files |= kpca_file_bit(file);
                manifest->checksums[file] = checksum;
            }
        }
    }
    manifest->has_checksums = kpca_files_have(manifest->files, KPCA_FILE_SUMMARY);
}

/* The hidden list outlives `rm *`, and then says nothing about files of the same names. The search
 * starts at the summary, as the first tables can be large. */
static bool any_file_remains(const kpca_folder *folder, const kpca_manifest *manifest)
{
    for (size_t i = KPCA_FILES; i > 0; i--) {
        const kpca_file file = (kpca_file)(i - 1);
        uint32_t checksum = 0;
        if (kpca_files_have(manifest->files, file) &&
            kpca_file_checksum(folder->directory, kpca_result_name(file), &checksum) == 0 &&
            checksum == manifest->checksums[file]) {
            return true;
        }
    }
    return false;
}

kpca_status kpca_manifest_read(const kpca_folder *folder, kpca_manifest *manifest, kpca_error *err)
{
    *manifest = (kpca_manifest){0};
    kpca_text lines = {0};
    const int failure = kpca_read_file(folder->directory, KPCA_MANIFEST_NAME, &lines);
    if (!failure) {
        parse_checksums(lines.data, manifest);
    }
    kpca_text_free(&lines);
    if (failure == ENOMEM) {
        return kpca_out_of_memory(err);
    }
    if (manifest->has_checksums && any_file_remains(folder, manifest)) {
        return KPCA_OK;
    }
    *manifest = (kpca_manifest){0};
    json_t *summary = NULL;
    const kpca_status status = kpca_read_summary(folder, &summary, err);
    manifest->files = kpca_files_of(parts_in_summary(folder, summary));
    json_decref(summary);
    return status;
}

kpca_status kpca_manifest_stage(const kpca_folder *folder, const kpca_manifest *manifest,
                                kpca_error *err)
{
    kpca_text lines = {0};
    for (kpca_file file = 0; file < KPCA_FILES; file++) {
        if (kpca_files_have(manifest->files, file)) {
            kpca_text_printf(&lines, "%08" PRIx32 " %s\n", manifest->checksums[file],
                             kpca_result_name(file));
        }
    }
    const kpca_status status = kpca_folder_put(folder, KPCA_MANIFEST_NAME, &lines, NULL, err);
    kpca_text_free(&lines);
    return status;
}

static bool is_changed(const kpca_folder *folder, const kpca_manifest *manifest, kpca_file file)
{
    uint32_t checksum = 0;
    return manifest->has_checksums &&
           kpca_file_checksum(folder->directory, kpca_result_name(file), &checksum) == 0 &&
           checksum != manifest->checksums[file];
}

static bool is_input(const kpca_folder *folder, const char *name)
{
    const char *const *inputs = folder->destination->inputs;
    struct stat file;
    if (!inputs || fstatat(folder->directory, name, &file, 0) != 0) {
        return false;
    }
    for (size_t i = 0; inputs[i]; i++) {
        struct stat input;
        const int found = strcmp(inputs[i], "-") == 0 ? fstat(0, &input) : stat(inputs[i], &input);
        if (found == 0 && input.st_dev == file.st_dev && input.st_ino == file.st_ino) {
            return true;
        }
    }
    return false;
}

static bool is_folder(const kpca_folder *folder, const char *name)
{
    struct stat file;
    return fstatat(folder->directory, name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(file.st_mode);
}

static kpca_status check_vacancy(const kpca_folder *folder, const char *name,
                                 const kpca_name_set *outgoing, kpca_error *err)
{
    const char *directory = folder->destination->directory;
    if (kpca_name_set_has(outgoing, name) || !exists(folder, name)) {
        return KPCA_OK;
    }
    if (is_input(folder, name)) {
        return kpca_fail(err, KPCA_ERR_IO,
                         "the results would overwrite the input %s/%s; choose another --out",
                         directory, name);
    }
    return kpca_fail(err, KPCA_ERR_IO,
                     "%s/%s is not an earlier run's file, and the results need its name; move it, "
                     "or choose another --out",
                     directory, name);
}

kpca_status kpca_plan_replacement(const kpca_folder *folder, unsigned parts,
                                  kpca_name_set *outgoing, kpca_manifest *kept, kpca_error *err)
{
    kpca_status status = kpca_manifest_read(folder, kept, err);
    const unsigned earlier_parts = kpca_parts_of(kept->files);

    /* Users give these two names to their own data. */
    for (kpca_file file = KPCA_FILE_TRAIN; file <= KPCA_FILE_TEST; file++) {
        if (kpca_files_have(kept->files, file) && is_changed(folder, kept, file)) {
            kept->files &= ~kpca_file_bit(file);
        }
    }
    const kpca_name_set earlier = kpca_name_set_of(kept->files, earlier_parts);
    outgoing->count = 0;
    for (size_t i = 0; i < earlier.count; i++) {
        const char *name = earlier.items[i];
        if (exists(folder, name) && !is_folder(folder, name) && !is_input(folder, name)) {
            kpca_name_set_add(outgoing, name);
        }
    }
    for (kpca_file file = 0; file < KPCA_FILES; file++) {
        if (file > KPCA_FILE_TEST || !kept->has_checksums ||
            !is_input(folder, kpca_result_name(file))) {
            kept->files &= ~kpca_file_bit(file);
        }
    }
    const kpca_name_set incoming = kpca_name_set_of(kpca_files_of(parts), parts);
    for (size_t i = 0; i < incoming.count && status == KPCA_OK; i++) {
        status = check_vacancy(folder, incoming.items[i], outgoing, err);
    }
    return status;
}

kpca_status kpca_manifest_verify(const kpca_folder *folder, const kpca_manifest *manifest,
                                 kpca_error *err)
{
    const char *directory = folder->destination->directory;
    const kpca_files unused = kpca_file_bit(KPCA_FILE_PAGE) | kpca_file_bit(KPCA_FILE_TEST);
    const kpca_files files = kpca_files_of(kpca_parts_of(manifest->files)) & ~unused;
    for (kpca_file file = 0; file < KPCA_FILES; file++) {
        const char *name = kpca_result_name(file);
        if (kpca_files_have(files, file) && !exists(folder, name)) {
            return kpca_fail(err, KPCA_ERR_INPUT, "%s/%s is missing; repeat the run", directory,
                             name);
        }
        if (kpca_files_have(files, file) && is_changed(folder, manifest, file)) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s/%s was changed, or is from another run; repeat the run, or delete "
                             "%s/" KPCA_MANIFEST_NAME " to draw the files as they are",
                             directory, name, directory);
        }
    }
    return KPCA_OK;
}
