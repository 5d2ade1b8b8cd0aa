#include "report/folder.h"

#include "base/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char STAGING[] = ".kpca-staging";
static const char READY[] = ".kpca-ready";
static const char OUTGOING[] = ".kpca-outgoing";
static const char PROBE[] = ".kpca-probe";

enum {
    LOCK_RETRY_MS = 10
};

kpca_status kpca_write_failure(const kpca_destination *destination, const char *name, int cause,
                               kpca_error *err)
{
    if (cause == ENOMEM) {
        return kpca_out_of_memory(err);
    }
    if (cause == EINTR) {
        return kpca_fail(err, KPCA_ERR_IO, "interrupted; %s is as it was", destination->directory);
    }
    return kpca_fail(err, KPCA_ERR_IO,
                     "cannot write %s%s%s: %s; use a folder that is writable and has room",
                     destination->directory, name ? "/" : "", name ? name : "", strerror(cause));
}

static int copy_path(char path[PATH_MAX], const char *source)
{
    if (source[0] == '\0') {
        return ENOENT;
    }
    return snprintf(path, PATH_MAX, "%s", source) < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Opens the path or else its nearest ancestor that exists, to which it is cut. */
static int open_nearest(char *path)
{
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (directory < 0 && errno == ENOENT && path[0] != '\0') {
        char *slash = strrchr(path, '/');
        const char *top = slash ? "/" : ".";
        *(slash ? slash : path) = '\0';
        directory = open(path[0] != '\0' ? path : top, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    return directory;
}

kpca_status kpca_folder_probe(const kpca_destination *destination, kpca_error *err)
{
    char path[PATH_MAX];
    int failure = copy_path(path, destination->directory);
    if (!failure) {
        const int directory = open_nearest(path);
        if (directory < 0 || (mkdirat(directory, PROBE, 0700) != 0 && errno != EEXIST)) {
            failure = errno;
        }
        if (directory >= 0) {
            (void)unlinkat(directory, PROBE, AT_REMOVEDIR);
            (void)close(directory);
        }
    }
    return failure ? kpca_write_failure(destination, NULL, failure, err) : KPCA_OK;
}

kpca_status kpca_folder_make(const kpca_destination *destination, kpca_error *err)
{
    char path[PATH_MAX];
    int failure = copy_path(path, destination->directory);
    for (size_t end = 0; !failure && destination->directory[end] != '\0';) {
        end += 1 + strcspn(path + end + 1, "/");
        path[end] = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST) {
            failure = errno;
        }
        path[end] = destination->directory[end];
    }
    return failure ? kpca_write_failure(destination, NULL, failure, err) : KPCA_OK;
}

static int open_inner(int directory, const char *name)
{
    return openat(directory, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

typedef enum {
    DELETE,
    MOVE
} file_action;

/* A file that is not there is no failure. */
static int move_or_delete(int from, const char *name, int to, file_action action)
{
    const int result = action == MOVE ? renameat(from, name, to, name) : unlinkat(from, name, 0);
    return result == 0 || errno == ENOENT ? 0 : errno;
}

typedef struct {
    int inner, directory;
    file_action action;
} emptying;

static int remove_unless_summary(const char *name, void *state)
{
    const emptying *self = state;
    return strcmp(name, KPCA_SUMMARY_NAME) == 0
               ? 0
               : move_or_delete(self->inner, name, self->directory, self->action);
}

/* Empties a hidden folder, if it exists; the summary goes last, as a sign that the rest is there.
 * Returns an errno value, or 0. */
static int empty_inner(int directory, const char *name, file_action action)
{
    emptying self = {open_inner(directory, name), directory, action};
    if (self.inner < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    int failure = kpca_visit_folder(self.inner, remove_unless_summary, &self);
    if (!failure) {
        failure = move_or_delete(self.inner, KPCA_SUMMARY_NAME, directory, action);
    }
    (void)close(self.inner);
    return failure;
}

static int dissolve(int directory, const char *name, file_action action)
{
    const int failure = empty_inner(directory, name, action);
    if (!failure && unlinkat(directory, name, AT_REMOVEDIR) != 0 && errno != ENOENT) {
        return errno;
    }
    return failure;
}

/* Leaves one whole set of files and no hidden folder. It may be killed at any step, and rerun. */
static int settle(int directory)
{
    const bool ready = faccessat(directory, READY, F_OK, 0) == 0;
    int failure = ready ? empty_inner(directory, READY, MOVE) : 0;
    if (!failure) {
        failure = dissolve(directory, OUTGOING, ready ? DELETE : MOVE);
    }
    return failure ? failure : dissolve(directory, ready ? READY : STAGING, DELETE);
}

/* On a file system without locks, runs are not kept apart. */
static int lock(const kpca_folder *folder)
{
    while (flock(folder->directory, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (kpca_interrupted(folder->destination)) {
            return EINTR;
        }
        (void)poll(NULL, 0, LOCK_RETRY_MS);
    }
    return 0;
}

kpca_status kpca_folder_open(kpca_folder *folder, const kpca_destination *destination,
                             kpca_error *err)
{
    *folder = (kpca_folder){.destination = destination, .staging = -1};
    folder->directory = open(destination->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->directory < 0) {
        return kpca_fail(err, KPCA_ERR_IO, "cannot open the folder %s: %s; name a results folder",
                         destination->directory, strerror(errno));
    }
    int failure = lock(folder);
    if (!failure) {
        failure = settle(folder->directory);
    }
    return failure ? kpca_write_failure(destination, NULL, failure, err) : KPCA_OK;
}

static int make_inner(int directory, const char *name)
{
    return mkdirat(directory, name, 0777) == 0 ? open_inner(directory, name) : -1;
}

kpca_status kpca_folder_stage(kpca_folder *folder, kpca_error *err)
{
    folder->staging = make_inner(folder->directory, STAGING);
    return folder->staging < 0 ? kpca_write_failure(folder->destination, NULL, errno, err)
                               : KPCA_OK;
}

/* Returns an errno value, or 0. */
static int write_new_file(int directory, const char *name,
                          void (*write)(FILE *out, const void *contents), const void *contents)
{
    const int descriptor = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    FILE *out = fdopen(descriptor, "w");
    if (!out) {
        (void)close(descriptor);
        return ENOMEM;
    }
    char buffer[1 << 15];
    (void)setvbuf(out, buffer, _IOFBF, sizeof buffer);
    errno = EIO;
    write(out, contents);
    const bool failed = ferror(out);
    return fclose(out) != 0 || failed ? errno : 0;
}

kpca_status kpca_folder_write(const kpca_folder *folder, const char *name,
                              void (*write)(FILE *out, const void *contents), const void *contents,
                              kpca_error *err)
{
    const int failure = kpca_interrupted(folder->destination)
                            ? EINTR
                            : write_new_file(folder->staging, name, write, contents);
    return failure ? kpca_write_failure(folder->destination, name, failure, err) : KPCA_OK;
}

static void write_text(FILE *out, const void *contents)
{
    const kpca_text *text = contents;
    (void)fwrite(text->data, 1, text->length, out);
}

kpca_status kpca_folder_put(const kpca_folder *folder, const char *name, const kpca_text *text,
                            kpca_error *err)
{
    return text->failed ? kpca_out_of_memory(err)
                        : kpca_folder_write(folder, name, write_text, text, err);
}

/* The summary leaves first, since it stands for a whole run. */
static int move_out(int directory, const kpca_file_list *files)
{
    const int outgoing = make_inner(directory, OUTGOING);
    if (outgoing < 0) {
        return errno;
    }
    int failure = 0;
    if (kpca_file_list_find(files, KPCA_SUMMARY_NAME)) {
        failure = move_or_delete(directory, KPCA_SUMMARY_NAME, outgoing, MOVE);
    }
    for (size_t i = 0; i < files->count && !failure; i++) {
        failure = move_or_delete(directory, files->items[i].name, outgoing, MOVE);
    }
    (void)close(outgoing);
    return failure;
}

/* Nothing waits for the disk: only a power cut could lose what was written, the run is repeated
 * from its settings, and the checksums show the damage. */
kpca_status kpca_folder_commit(kpca_folder *folder, const kpca_file_list *outgoing, kpca_error *err)
{
    const int directory = folder->directory;
    int failure = kpca_interrupted(folder->destination) ? EINTR : move_out(directory, outgoing);
    if (!failure) {
        failure = renameat(directory, STAGING, directory, READY) == 0 ? settle(directory) : errno;
    }
    if (failure) {
        return kpca_write_failure(folder->destination, NULL, failure, err);
    }
    (void)close(folder->staging);
    folder->staging = -1;
    return KPCA_OK;
}

void kpca_folder_close(kpca_folder *folder)
{
    if (folder->staging >= 0) {
        (void)close(folder->staging);
        (void)settle(folder->directory);
    }
    if (folder->directory >= 0) {
        (void)close(folder->directory);
    }
}
