#include "base/atomic_file.h"
#include "support/check.h"
#include "support/scratch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void start_writing(kpca_atomic_file *file, const char *path)
{
    assert_ok(kpca_atomic_open(file, path, NULL));
    assert_true(fputs("the new contents", file->stream) >= 0);
}

static void the_old_file_stands_until_the_commit(void **state)
{
    (void)state;
    const char *path = scratch_write("file", "old");
    kpca_atomic_file file;
    start_writing(&file, path);
    kpca_atomic_discard(&file);
    assert_string_equal(scratch_read(path, NULL), "old");

    start_writing(&file, path);
    assert_int_equal(fflush(file.stream), 0);
    assert_string_equal(scratch_read(path, NULL), "old");
    assert_ok(kpca_atomic_commit(&file, NULL));
    assert_string_equal(scratch_read(path, NULL), "the new contents");
}

static void a_link_is_followed_and_permissions_are_kept(void **state)
{
    (void)state;
    const char *path = scratch_write("private", "old");
    assert_int_equal(chmod(path, 0600), 0);
    assert_int_equal(symlink(path, scratch_path("link")), 0);
    kpca_atomic_file file;
    start_writing(&file, scratch_path("link"));
    assert_ok(kpca_atomic_commit(&file, NULL));

    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    assert_int_equal(info.st_mode & 0777, 0600);
    assert_string_equal(scratch_read(path, NULL), "the new contents");
    assert_true(kpca_same_file(path, scratch_path("link")));
}

static void a_failed_write_leaves_the_old_file(void **state)
{
    (void)state;
    const char *path = scratch_write("full", "old");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    const struct rlimit tiny = {4, before.rlim_max};
    (void)signal(SIGXFSZ, SIG_IGN);

    kpca_atomic_file file;
    kpca_error err;
    start_writing(&file, path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &tiny), 0);
    const kpca_status status = kpca_atomic_commit(&file, &err);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(status, KPCA_ERR_IO);
    assert_contains(err.message, path);
    assert_string_equal(scratch_read(path, NULL), "old");
}

static void folders_and_missing_parents_are_refused(void **state)
{
    (void)state;
    kpca_atomic_file file;
    kpca_error err;
    assert_int_equal(kpca_atomic_open(&file, scratch_path("."), &err), KPCA_ERR_IO);
    assert_contains(err.message, "not a regular file");
    assert_int_equal(kpca_atomic_open(&file, scratch_path("no/file"), &err), KPCA_ERR_IO);
    assert_contains(err.message, "No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stands_until_the_commit),
        cmocka_unit_test(a_link_is_followed_and_permissions_are_kept),
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(folders_and_missing_parents_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
