#include "base/linux.h"
#include "base/machine.h"
#include "support/check.h"
#include "support/scratch.h"

#include <math.h>
#include <sys/stat.h>

static void make_folder(const char *name)
{
    assert_int_equal(mkdir(scratch_path(name), 0700), 0);
}

static void version_2_takes_the_tightest_ancestor(void **state)
{
    (void)state;
    make_folder("v2");
    make_folder("v2/pod");
    make_folder("v2/pod/job");
    scratch_write("v2/pod/cpu.max", "150000 100000\n");
    scratch_write("v2/pod/memory.max", "max\n");
    scratch_write("v2/pod/job/cpu.max", "max 100000\n");
    scratch_write("v2/pod/job/memory.max", "536870912\n");
    const kpca_cgroup_limits limits =
        kpca_read_cgroup_limits(scratch_write("groups", "0::/pod/job\n"), scratch_path("v2"));
    assert_close(limits.cores, 1.5, 0);
    assert_close(limits.memory, 536870912, 0);
}

/* In a container the group's own folder is mounted as the root. */
static void version_1_is_read_at_the_mount_too(void **state)
{
    (void)state;
    make_folder("v1");
    make_folder("v1/cpu,cpuacct");
    make_folder("v1/memory");
    scratch_write("v1/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    scratch_write("v1/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    scratch_write("v1/memory/memory.limit_in_bytes", "1000000\n");
    const char *groups = scratch_write("groups", "4:memory:/box/1\n2:cpu,cpuacct:/box/1\nodd\n");
    const kpca_cgroup_limits limits = kpca_read_cgroup_limits(groups, scratch_path("v1"));
    assert_close(limits.cores, 3, 0);
    assert_close(limits.memory, 1e6, 0);
}

static void no_groups_mean_no_limits(void **state)
{
    (void)state;
    const kpca_cgroup_limits limits = kpca_read_cgroup_limits(scratch_path("none"), "/");
    assert_true(isinf(limits.cores) && isinf(limits.memory));
    assert_false(kpca_machine_can_hold(1e18));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_takes_the_tightest_ancestor),
        cmocka_unit_test(version_1_is_read_at_the_mount_too),
        cmocka_unit_test(no_groups_mean_no_limits),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
