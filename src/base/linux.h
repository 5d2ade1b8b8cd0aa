/* Everything that we ask of Linux and that other systems spell differently or lack. A port replaces
 * linux.c alone. */
#ifndef KPCA_BASE_LINUX_H
#define KPCA_BASE_LINUX_H

#include <stdbool.h>
#include <stddef.h>

/* The processors that this process may run on; 0 if that is unknown. */
size_t kpca_allowed_processors(void);

typedef struct {
    double cores, memory; /* Infinite where there is no limit. */
} kpca_cgroup_limits;

/* The tightest limits on the groups that `membership` lists and on their ancestors, in a version 1
 * or 2 hierarchy at `mount`. */
kpca_cgroup_limits kpca_read_cgroup_limits(const char *membership, const char *mount);
kpca_cgroup_limits kpca_own_cgroup_limits(void);

/* Only a hint. */
void kpca_prefer_huge_pages(void *block, size_t bytes);

/* A new file in `directory` that has no name, open for writing; -1 if there can be none. */
int kpca_open_unnamed_file(const char *directory);

/* Gives such a file a name that is not in use. Returns 0, or -1 and sets errno. */
int kpca_name_file(int descriptor, const char *path);

/* Calls `visit` for each name in an open folder, but for "." and "..", until it returns an errno
 * value. Returns that, or 0. Unlike readdir it needs no memory, so cleaning up cannot lack any. */
int kpca_visit_folder(int folder, int (*visit)(const char *name, void *state), void *state);

/* The path by which this program was started; NULL if that is unknown. */
const char *kpca_program_path(void);

#endif
