#include "report/earlier_run.h"

#include "base/json_text.h"
#include "base/program.h"
#include "report/input.h"
#include "report/json.h"
#include "report/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum {
    DRAWING_SECONDS = 60 /* A script writes a figure's formats within this time. */
};

static bool look_up(const kpca_folder *folder, const char *name, struct stat *file)
{
    return fstatat(folder->directory, name, file, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool exists(const kpca_folder *folder, const char *name)
{
    struct stat file;
    return look_up(folder, name, &file);
}

static kpca_status read_summary(const kpca_folder *folder, json_t **summary, kpca_error *err)
{
    kpca_text text = {0};
    const int failure = kpca_read_file(folder->directory, KPCA_SUMMARY_NAME, &text);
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

/* A link is the user's, whatever it leads to. */
static bool is_regular(const kpca_folder *folder, const char *name)
{
    struct stat file;
    return look_up(folder, name, &file) && S_ISREG(file.st_mode);
}

static bool has_checksum(const kpca_folder *folder, const kpca_listed_file *file)
{
    uint32_t checksum = 0;
    return kpca_file_checksum(folder->directory, file->name, &checksum) == 0 &&
           checksum == file->checksum;
}

/* A power cut can leave a file empty, and then there is nothing to lose. */
static bool is_empty(const kpca_folder *folder, const char *name)
{
    struct stat file;
    return look_up(folder, name, &file) && file.st_size == 0;
}

static void find_listed_files(const kpca_folder *folder, kpca_earlier_run *run)
{
    for (size_t i = 0; i < run->written.count; i++) {
        const kpca_listed_file *file = &run->written.items[i];
        if (is_regular(folder, file->name) &&
            (has_checksum(folder, file) || is_empty(folder, file->name))) {
            kpca_file_list_add(&run->intact, file->name, file->checksum);
        }
    }
}

static bool bears_mark(const kpca_folder *folder, const char *name, const char *mark)
{
    return is_regular(folder, name) &&
           kpca_file_has_mark(folder->directory, name, mark, strlen(mark), SIZE_MAX);
}

/* By the header, as far as that is spelled out in the table's row. */
static void find_unlisted_tables(const kpca_folder *folder, kpca_earlier_run *run)
{
    kpca_file_list_add(&run->written, KPCA_SUMMARY_NAME, 0);
    kpca_file_list_add(&run->intact, KPCA_SUMMARY_NAME, 0);
    for (const kpca_table_output *table = run->outputs->tables; table->name; table++) {
        const size_t length = strcspn(table->columns, "V");
        if (is_regular(folder, table->name) &&
            kpca_file_has_mark(folder->directory, table->name, table->columns, length, length)) {
            kpca_file_list_add(&run->written, table->name, 0);
            kpca_file_list_add(&run->intact, table->name, 0);
        }
    }
}

/* Whether gnuplot drew this file along with the figure's other formats, as our scripts do. A copy
 * without the list may have left formats behind. */
static bool is_drawn_by_script(const kpca_folder *folder, const kpca_earlier_run *run,
                               const char *figure, const kpca_figure_format *format)
{
    const kpca_listed_file file = kpca_figure_file(figure, format);
    struct stat own;
    if (!look_up(folder, file.name, &own) || !bears_mark(folder, file.name, format->mark)) {
        return false;
    }
    for (size_t f = 0; f < KPCA_FORMATS; f++) {
        const kpca_listed_file sibling = kpca_figure_file(figure, &kpca_figure_formats[f]);
        struct stat other;
        if (look_up(folder, sibling.name, &other)
                ? difftime(own.st_mtime, other.st_mtime) > DRAWING_SECONDS
                : run->has_list) {
            return false;
        }
    }
    return true;
}

static void find_unlisted_figures(const kpca_folder *folder, kpca_earlier_run *run)
{
    for (const kpca_figure_output *figure = run->outputs->figures; figure->name; figure++) {
        for (size_t f = 0; f < KPCA_FORMATS; f++) {
            const kpca_figure_format *format = &kpca_figure_formats[f];
            const kpca_listed_file file = kpca_figure_file(figure->name, format);
            if (kpca_figure_applies(figure, &run->written) &&
                is_drawn_by_script(folder, run, figure->name, format)) {
                kpca_file_list_add(&run->intact, file.name, 0);
            }
        }
    }
}

/* Release 1.0 listed the page with a checksum of 0. */
static void find_unlisted_page(const kpca_folder *folder, kpca_earlier_run *run)
{
    static const char mark[] = ": kernel PCA report</title>";
    const kpca_listed_file *listed = kpca_file_list_find(&run->written, KPCA_PAGE_NAME);
    if (run->outputs->page && (!listed || listed->checksum == 0) &&
        bears_mark(folder, KPCA_PAGE_NAME, mark)) {
        kpca_file_list_add(&run->intact, KPCA_PAGE_NAME, 0);
    }
}

kpca_status kpca_earlier_run_read(const kpca_folder *folder, kpca_earlier_run *run, kpca_error *err)
{
    *run = (kpca_earlier_run){0};
    kpca_status status = kpca_manifest_read(folder, &run->written, err);
    if (status == KPCA_OK) {
        status = read_summary(folder, &run->summary, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    find_listed_files(folder, run);
    /* The hidden list outlives `rm *`, and then says nothing about files of the same names. */
    run->has_list = run->intact.count > 0;
    run->written.count = run->has_list ? run->written.count : 0;

    run->outputs = kpca_outputs_of(kpca_json_string_at(run->summary, "command"));
    if (run->outputs) {
        if (!run->has_list) {
            find_unlisted_tables(folder, run);
        }
        find_unlisted_figures(folder, run);
        find_unlisted_page(folder, run);
    }
    return KPCA_OK;
}

static kpca_status verify_file(const kpca_folder *folder, const kpca_earlier_run *run,
                               const char *name, kpca_error *err)
{
    const char *directory = folder->destination->directory;
    const kpca_listed_file *listed = kpca_file_list_find(&run->written, name);
    if (!exists(folder, name)) {
        return kpca_fail(err, KPCA_ERR_INPUT, "%s/%s is missing; repeat the run", directory, name);
    }
    if (run->has_list && listed && !has_checksum(folder, listed)) {
        return kpca_fail(
            err, KPCA_ERR_INPUT,
            "%s/%s was changed, or is from another run; move it and repeat the run, or "
            "delete %s/" KPCA_MANIFEST_NAME " to draw the files as they are",
            directory, name, directory);
    }
    return KPCA_OK;
}

kpca_status kpca_earlier_run_verify(const kpca_folder *folder, const kpca_earlier_run *run,
                                    kpca_error *err)
{
    kpca_status status = verify_file(folder, run, KPCA_SUMMARY_NAME, err);
    for (const kpca_table_output *table = run->outputs->tables; table->name && status == KPCA_OK;
         table++) {
        /* An earlier release may not have had every table that is written today. */
        const bool expected = kpca_file_list_find(&run->written, table->name) ||
                              (!run->has_list && !table->applies && !table->find);
        if (expected && !table->not_drawn) {
            status = verify_file(folder, run, table->name, err);
        }
    }
    return status;
}

bool kpca_is_input(const kpca_folder *folder, const char *name)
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

kpca_status kpca_check_names_are_free(const kpca_folder *folder, const kpca_earlier_run *run,
                                      const kpca_file_list *incoming, kpca_error *err)
{
    const char *directory = folder->destination->directory;
    for (size_t i = 0; i < incoming->count; i++) {
        const char *name = incoming->items[i].name;
        if (kpca_is_input(folder, name)) {
            return kpca_fail(err, KPCA_ERR_IO,
                             "the results would overwrite the input %s/%s; choose another --out",
                             directory, name);
        }
        if (!kpca_file_list_find(&run->intact, name) && exists(folder, name)) {
            return kpca_fail(err, KPCA_ERR_IO,
                             "%s/%s %s, and the results need its name; move or delete it, or use "
                             "another folder",
                             directory, name,
                             kpca_file_list_find(&run->written, name)
                                 ? "has changed since a run wrote it"
                                 : "is not an earlier run's file");
        }
    }
    return KPCA_OK;
}
