#include "support/outcome.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

const char *after_notes(const char *err)
{
    while ((strncmp(err, "note [", 6) == 0 || strncmp(err, "warning [", 9) == 0) &&
           strchr(err, '\n')) {
        err = strchr(err, '\n') + 1;
    }
    return err;
}

void check_refused(run_result result, int status, const char *part, const char *file, int line)
{
    (void)check_status(result, status, file, line);
    const char *message = after_notes(result.err);
    check_contains(message, part, file, line);
    const char *newline = strchr(message, '\n');
    if (result.out[0] != '\0' || !newline || newline[1] != '\0') {
        print_error("expected one line on stderr alone, not:\n%s%s", result.out, result.err);
        _fail(file, line);
    }
}

const char *file_text(const char *name)
{
    return scratch_read(scratch_path(name), NULL);
}

bool file_exists(const char *name)
{
    return access(scratch_path(name), F_OK) == 0;
}

static uint64_t entry_sum; /* nftw passes no state. */

static int add_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info;
    (void)walk;
    uLong checksum = crc32_z(0, (const Bytef *)path, strlen(path));
    FILE *file = type == FTW_F ? fopen(path, "rb") : NULL;
    while (file && !feof(file) && !ferror(file)) {
        Bytef block[4096];
        checksum = crc32_z(checksum, block, fread(block, 1, sizeof block, file));
    }
    entry_sum += checksum + 1;
    return file ? fclose(file) : 0;
}

uint64_t fingerprint(const char *name)
{
    entry_sum = 0;
    (void)nftw(scratch_path(name), add_entry, 16, FTW_PHYS);
    return entry_sum;
}

size_t widest_line(const char *text)
{
    size_t widest = 0;
    size_t width = 0;
    for (const char *c = text; *c; c++) {
        width = *c == '\n' ? 0 : width + ((*c & 0xC0) != 0x80);
        widest = width > widest ? width : widest;
    }
    return widest;
}

const char *stand_in_for_gnuplot(const char *script)
{
    static char path[8192];
    (void)mkdir(scratch_path("bin"), 0777);
    assert_int_equal(chmod(scratch_write("bin/gnuplot", script), 0777), 0);
    (void)snprintf(path, sizeof path, "PATH=%s:%s", scratch_path("bin"), getenv("PATH"));
    return path;
}
