#include "csv/source.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static kpca_status cannot_read(const kpca_source *source, kpca_error *err)
{
    char reason[128];
    return kpca_fail(err, KPCA_ERR_IO, "cannot read %s: %s", source->name.text,
                     strerror_r(errno, reason, sizeof reason));
}

kpca_status kpca_source_open(kpca_source *source, const char *path, kpca_error *err)
{
    *source = (kpca_source){.name = kpca_file_name(path)};
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return cannot_read(source, err);
    }
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode)) {
        source->size = (double)facts.st_size;
    }
    source->file = gzdopen(descriptor, "rb");
    if (!source->file) {
        (void)close(descriptor);
        return kpca_out_of_memory(err);
    }
    return KPCA_OK;
}

kpca_status kpca_source_read(kpca_source *source, char *buffer, size_t size, size_t *got,
                             kpca_error *err)
{
    const int count = gzread(source->file, buffer, (unsigned)size);
    *got = count > 0 ? (size_t)count : 0;
    source->bytes += *got;

    /* gzread itself does not fail on a truncated file. */
    int code = Z_OK;
    (void)gzerror(source->file, &code);
    switch (code) {
    case Z_OK:
        return KPCA_OK;
    case Z_ERRNO:
        return cannot_read(source, err);
    case Z_MEM_ERROR:
        return kpca_out_of_memory(err);
    default:
        return kpca_fail(err, KPCA_ERR_INPUT, "%s: the gzip data is %s; copy or compress it again",
                         source->name.text, code == Z_BUF_ERROR ? "truncated" : "damaged");
    }
}

double kpca_source_progress(const kpca_source *source)
{
    return source->size > 0 ? fmin(1, (double)gzoffset(source->file) / source->size) : NAN;
}

void kpca_source_close(kpca_source *source)
{
    if (source->file) {
        (void)gzclose(source->file);
        source->file = NULL;
    }
}
