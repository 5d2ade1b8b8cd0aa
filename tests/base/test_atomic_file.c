#include "base/atomic_file.h"
#include "support/check.h"
#include "support/scratch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "test data "
#define OLD MAGIC "old"

static void start_writing(kpca_atomic_file *file, const char *path)
{
    assert_ok(kpca_atomic_open(file, path, MAGIC, NULL));
    assert_true(fputs("the new contents", file->stream) >= 0);
}

static void the_old_file_stands_until_the_commit(void **state)
{
    (void)state;
    const char *path = scratch_write("file", OLD);
    kpca_atomic_file file;
    start_writing(&file, path);
    kpca_atomic_discard(&file);
    assert_string_equal(scratch_read(path, NULL), OLD);

    start_writing(&file, path);
    assert_int_equal(fflush(file.stream), 0);
    assert_string_equal(scratch_read(path, NULL), OLD);
    assert_ok(kpca_atomic_commit(&file, NULL));
    assert_string_equal(scratch_read(path, NULL), "the new contents");
}

static void a_link_is_followed_and_permissions_are_kept(void **state)
{
    (void)state;
    const char *path = scratch_write("private", OLD);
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
    const char *path = scratch_write("full", OLD);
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
    assert_string_equal(scratch_read(path, NULL), OLD);
}

static void folders_and_missing_parents_are_refused(void **state)
{
    (void)state;
    kpca_atomic_file file;
    kpca_error err;
    assert_int_equal(kpca_atomic_open(&file, scratch_path("."), MAGIC, &err), KPCA_ERR_IO);
    assert_contains(err.message, "not a regular file");
    assert_int_equal(kpca_atomic_open(&file, scratch_path("no/file"), MAGIC, &err), KPCA_ERR_IO);
    assert_contains(err.message, "No such file");
}

static void only_an_empty_file_or_one_of_the_same_kind_is_replaced(void **state)
{
    (void)state;
    assert_ok(kpca_atomic_check(scratch_write("kind", ""), MAGIC, NULL));
    assert_ok(kpca_atomic_check(scratch_write("kind", MAGIC), MAGIC, NULL));
    const char *const others[] = {"x,y\n1,2\n", "test", "test database", "\n"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        kpca_error err;
        const char *path = scratch_write("kind", others[i]);
        assert_int_equal(kpca_atomic_check(path, MAGIC, &err), KPCA_ERR_IO);
        assert_contains(err.message, "it is not a test data file");
        assert_string_equal(scratch_read(path, NULL), others[i]);
    }
}

static void a_read_only_file_is_kept_even_from_root(void **state)
{
    (void)state;
    kpca_error err;
    const char *path = scratch_write("read-only", OLD);
    assert_int_equal(chmod(path, 0444), 0);
    assert_int_equal(kpca_atomic_check(path, MAGIC, &err), KPCA_ERR_IO);
    assert_contains(err.message, "it is read-only");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stands_until_the_commit),
        cmocka_unit_test(a_link_is_followed_and_permissions_are_kept),
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(folders_and_missing_parents_are_refused),
        cmocka_unit_test(only_an_empty_file_or_one_of_the_same_kind_is_replaced),
        cmocka_unit_test(a_read_only_file_is_kept_even_from_root),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
