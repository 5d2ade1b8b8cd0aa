#include "base/atomic_file.h"

#include "base/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static kpca_status give_up(kpca_atomic_file *file, int cause, kpca_error *err)
{
    kpca_atomic_discard(file);
    return kpca_fail(err, KPCA_ERR_IO,
                     "cannot write %s: %s; choose a place that exists, is writable and has room",
                     file->path, strerror(cause));
}

/* Gives the file its temporary name: by linking `unnamed`, or by creating it if that is -1.
 * Returns the descriptor, or -1. */
static int take_temporary_name(kpca_atomic_file *file, int unnamed)
{
    errno = EEXIST;
    for (int attempt = 0; attempt < 1000 && errno == EEXIST; attempt++) {
        if (snprintf(file->temporary, PATH_MAX, "%s.%ld-%d.tmp", file->destination, (long)getpid(),
                     attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            break;
        }
        const int result =
            unnamed >= 0 ? kpca_name_file(unnamed, file->temporary)
                         : open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (result >= 0) {
            file->named = true;
            return unnamed >= 0 ? unnamed : result;
        }
    }
    return -1;
}

static int open_unnamed(const char *destination)
{
    char directory[PATH_MAX] = ".";
    const char *slash = strrchr(destination, '/');
    if (slash) {
        (void)snprintf(directory, sizeof directory, "%.*s", (int)(slash - destination) + 1,
                       destination);
    }
    return kpca_open_unnamed_file(directory);
}

static bool starts_with(const char *path, const char *magic)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return false;
    }
    while (*magic && fgetc(stream) == (unsigned char)*magic) {
        magic++;
    }
    (void)fclose(stream);
    return *magic == '\0';
}

/* A rename asks only the folder's permission, so the file's own is checked here. */
static kpca_status check_replaceable(const char *path, const struct stat *existing,
                                     const char *magic, kpca_error *err)
{
    if ((existing->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
        (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && errno == EACCES)) {
        return kpca_fail(err, KPCA_ERR_IO,
                         "will not replace '%s': it is read-only; choose another name, or make it "
                         "writable",
                         path);
    }
    if (existing->st_size > 0 && !starts_with(path, magic)) {
        return kpca_fail(
            err, KPCA_ERR_IO,
            "will not replace '%s': it is not a %sfile; choose another name, or delete "
            "it first",
            path, magic);
    }
    return KPCA_OK;
}

kpca_status kpca_atomic_open(kpca_atomic_file *file, const char *path, const char *magic,
                             kpca_error *err)
{
    *file = (kpca_atomic_file){.path = path};
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (path[0] == '\0' || (exists && !S_ISREG(existing.st_mode))) {
        return kpca_fail(err, KPCA_ERR_IO, "cannot write '%s': it is not a regular file; name one",
                         path);
    }
    const kpca_status status = exists ? check_replaceable(path, &existing, magic, err) : KPCA_OK;
    if (status != KPCA_OK) {
        return status;
    }
    if (!realpath(path, file->destination) &&
        snprintf(file->destination, PATH_MAX, "%s", path) >= PATH_MAX) {
        return give_up(file, ENAMETOOLONG, err);
    }
    int descriptor = open_unnamed(file->destination);
    if (descriptor < 0) {
        descriptor = take_temporary_name(file, -1);
    }
    if (descriptor < 0) {
        return give_up(file, errno, err);
    }
    if (exists) {
        (void)fchmod(descriptor, existing.st_mode & 0777);
    }
    file->stream = fdopen(descriptor, "wb");
    if (!file->stream) {
        const int cause = errno;
        (void)close(descriptor);
        return give_up(file, cause, err);
    }
    return KPCA_OK;
}

kpca_status kpca_atomic_commit(kpca_atomic_file *file, kpca_error *err)
{
    const int descriptor = fileno(file->stream);
    if (fflush(file->stream) != 0 || ferror(file->stream) || fsync(descriptor) != 0 ||
        (!file->named && take_temporary_name(file, descriptor) < 0)) {
        return give_up(file, errno ? errno : EIO, err);
    }
    const int closed = fclose(file->stream);
    file->stream = NULL;
    if (closed != 0 || rename(file->temporary, file->destination) != 0) {
        return give_up(file, errno, err);
    }
    file->named = false;
    return KPCA_OK;
}

void kpca_atomic_discard(kpca_atomic_file *file)
{
    if (file->stream) {
        (void)fclose(file->stream);
        file->stream = NULL;
    }
    if (file->named) {
        (void)unlink(file->temporary);
        file->named = false;
    }
}

kpca_status kpca_atomic_check(const char *path, const char *magic, kpca_error *err)
{
    kpca_atomic_file trial;
    const kpca_status status = kpca_atomic_open(&trial, path, magic, err);
    kpca_atomic_discard(&trial);
    return status;
}

bool kpca_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
