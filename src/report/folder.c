#include "report/folder.h"

#include <dirent.h>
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
    MOVE_IN
} file_fate;

static int meet_fate(int inner, const char *name, int directory, file_fate fate)
{
    const int result =
        fate == MOVE_IN ? renameat(inner, name, directory, name) : unlinkat(inner, name, 0);
    return result == 0 || errno == ENOENT ? 0 : errno;
}

/* Empties a hidden folder, if it exists; the summary goes last, as a sign that the rest is there.
 * Returns an errno value, or 0. getdents64 needs no memory, so that cleaning up cannot lack it. */
static int empty_inner(int directory, const char *name, file_fate fate)
{
    const int inner = open_inner(directory, name);
    if (inner < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    const char *summary = kpca_result_name(KPCA_FILE_SUMMARY);
    _Alignas(struct dirent64) char entries[8192];
    ssize_t length = 0;
    int failure = 0;
    while (!failure && (length = getdents64(inner, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < length && !failure;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            const char *file = entry->d_name;
            if (strcmp(file, ".") != 0 && strcmp(file, "..") != 0 && strcmp(file, summary) != 0) {
                failure = meet_fate(inner, file, directory, fate);
            }
            at += entry->d_reclen;
        }
    }
    if (!failure) {
        failure = length < 0 ? errno : meet_fate(inner, summary, directory, fate);
    }
    (void)close(inner);
    return failure;
}

static int dissolve(int directory, const char *name, file_fate fate)
{
    const int failure = empty_inner(directory, name, fate);
    if (!failure && unlinkat(directory, name, AT_REMOVEDIR) != 0 && errno != ENOENT) {
        return errno;
    }
    return failure;
}

/* Leaves one whole set of files and no hidden folder. It may be killed at any step, and rerun. */
static int settle(int directory)
{
    const bool ready = faccessat(directory, READY, F_OK, 0) == 0;
    int failure = ready ? empty_inner(directory, READY, MOVE_IN) : 0;
    if (!failure) {
        failure = dissolve(directory, OUTGOING, ready ? DELETE : MOVE_IN);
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

kpca_status kpca_folder_put(const kpca_folder *folder, const char *name, const kpca_text *contents,
                            uint32_t *checksum, kpca_error *err)
{
    if (contents->failed) {
        return kpca_out_of_memory(err);
    }
    kpca_output out;
    kpca_output_open(&out, folder->staging, name, folder->destination->interrupted);
    kpca_output_write(&out, contents->data, contents->length);
    const int failure = kpca_output_close(&out);
    if (checksum) {
        *checksum = out.checksum;
    }
    return failure ? kpca_write_failure(folder->destination, name, failure, err) : KPCA_OK;
}

/* In reverse, so that the summary, which is late in the list, leaves before the tables. */
static int move_out(int directory, const kpca_name_set *names)
{
    const int outgoing = make_inner(directory, OUTGOING);
    if (outgoing < 0) {
        return errno;
    }
    int failure = 0;
    for (size_t i = names->count; i > 0 && !failure; i--) {
        const char *name = names->items[i - 1];
        if (renameat(directory, name, outgoing, name) != 0 && errno != ENOENT) {
            failure = errno;
        }
    }
    (void)close(outgoing);
    return failure;
}

/* Nothing waits for the disk: only a power cut could lose what was written, the run is repeated
 * from its settings, and the checksums show the damage. */
kpca_status kpca_folder_commit(kpca_folder *folder, const kpca_name_set *outgoing, kpca_error *err)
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
