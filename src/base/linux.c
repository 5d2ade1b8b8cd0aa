#include "base/linux.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

size_t kpca_allowed_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 0;
}

/* The positive number in word `word` (0 or 1) of a control file. "max", -1 and a missing file all
 * mean no limit. */
static double read_limit(const char *directory, const char *name, int word)
{
    char path[PATH_MAX];
    char line[64] = "";
    const int length = snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = length < (int)sizeof path ? fopen(path, "re") : NULL;
    if (!file) {
        return INFINITY;
    }
    const char *start = fgets(line, sizeof line, file);
    (void)fclose(file);
    if (start && word == 1) {
        start = strchr(start, ' ');
    }
    const long long value = start ? strtoll(start, NULL, 10) : 0;
    return value > 0 ? (double)value : INFINITY;
}

static double quota_in_cores(double quota, double period)
{
    return isfinite(period) ? quota / period : INFINITY;
}

static void tighten(kpca_cgroup_limits *limits, const char *directory, const char *controllers)
{
    double cores = INFINITY;
    double memory = INFINITY;
    if (controllers[0] == '\0') { /* Version 2 */
        cores = quota_in_cores(read_limit(directory, "cpu.max", 0),
                               read_limit(directory, "cpu.max", 1));
        memory = read_limit(directory, "memory.max", 0);
    } else if (strstr(controllers, "memory")) {
        memory = read_limit(directory, "memory.limit_in_bytes", 0);
    } else if (strstr(controllers, "cpu")) {
        cores = quota_in_cores(read_limit(directory, "cpu.cfs_quota_us", 0),
                               read_limit(directory, "cpu.cfs_period_us", 0));
    }
    limits->cores = fmin(limits->cores, cores);
    limits->memory = fmin(limits->memory, memory);
}

kpca_cgroup_limits kpca_read_cgroup_limits(const char *membership, const char *mount)
{
    kpca_cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file) {
        return limits;
    }
    char line[1024]; /* "id:controllers:/group" */
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group) {
            continue;
        }
        *group++ = '\0';
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            char directory[PATH_MAX];
            (void)snprintf(directory, sizeof directory, "%s/%s%s", mount, controllers, group);
            tighten(&limits, directory, controllers);
        }
    }
    (void)fclose(file);
    return limits;
}

kpca_cgroup_limits kpca_own_cgroup_limits(void)
{
    return kpca_read_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

void kpca_prefer_huge_pages(void *block, size_t bytes)
{
    const size_t huge_page = (size_t)2 << 20;
    if (bytes >= 2 * huge_page) {
        const size_t skip = huge_page - (uintptr_t)block % huge_page;
        (void)madvise((char *)block + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
    }
}

/* Naming the file will need /proc. */
int kpca_open_unnamed_file(const char *directory)
{
    return access("/proc/self/fd", X_OK) == 0
               ? open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
               : -1;
}

int kpca_name_file(int descriptor, const char *path)
{
    char source[64];
    (void)snprintf(source, sizeof source, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

int kpca_visit_folder(int folder, int (*visit)(const char *name, void *state), void *state)
{
    _Alignas(struct dirent64) char entries[8192];
    long length = 0;
    int failure = 0;
    while (!failure && (length = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
        for (long at = 0; at < length && !failure;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
                failure = visit(entry->d_name, state);
            }
            at += entry->d_reclen;
        }
    }
    return length < 0 ? errno : failure;
}

const char *kpca_program_path(void)
{
    return (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
}
