// SPDX-License-Identifier: MIT
/* Reading the limits of control groups, from a folder that stands for /proc/self and /sys. */
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../userlib/backend/cgroup.h"
#include "tap.h"

#define NONE UINT64_MAX

static char top[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	return remove(path);
}

static void remove_all(void)
{
	nftw(top, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void start(void)
{
	if (top[0])
		remove_all();
	else
		CHECK(!atexit(remove_all));
	snprintf(top, sizeof(top), "%s/vgpu-cgroup-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	CHECK(mkdtemp(top) && !chdir(top));
}

static void put(const char *name, const char *text)
{
	char folder[PATH_MAX];
	FILE *file;

	for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
		snprintf(folder, sizeof(folder), "%.*s", (int)(slash - name), name);
		mkdir(folder, 0700);
	}
	file = fopen(name, "w");
	CHECK(file);
	fputs(text, file);
	CHECK(!fclose(file));
}

#define LIMITS_ARE(bytes, cpus)                                  \
	do {                                                     \
		CHECK_EQ(vgpu_cgroup_limits(".").memory, bytes); \
		CHECK_EQ(vgpu_cgroup_limits(".").nr_cpus, cpus); \
	} while (0)

static void the_tightest_of_nested_groups_counts(void)
{
	start();
	put("mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
			 "30 22 0:26 / my\\040groups rw shared:4 master:1 - cgroup2 cgroup2 rw\n");
	put("cgroup", "0::/pods/a:b/job\n");
	put("my groups/pods/a:b/job/memory.max", "max\n");
	put("my groups/pods/a:b/job/cpu.max", "max 100000\n");
	put("my groups/pods/other/memory.max", "1000\n");
	LIMITS_ARE(NONE, NONE);
	put("my groups/pods/memory.max", "8000\n");
	put("my groups/pods/cpu.max", "250000 100000\n");
	LIMITS_ARE(8000, 3);
	put("my groups/pods/a:b/memory.high", "7000\n");
	put("my groups/pods/a:b/job/memory.max", "9000\n");
	put("my groups/pods/a:b/job/cpu.max", "1000 100000\n");
	LIMITS_ARE(7000, 1);
}

static void a_container_has_its_limits_at_the_top(void)
{
	start();
	put("mountinfo", "30 22 0:26 / fs ro - cgroup2 cgroup rw,nsdelegate\n");
	put("cgroup", "0::/\n");
	put("fs/memory.max", "536870912\n");
	put("fs/cpu.max", "200000 100000\n");
	put("memory.max", "1\n");
	LIMITS_ARE(536870912, 2);
}

static void version_1_has_a_mount_for_each_controller(void)
{
	start();
	put("mountinfo", "31 22 0:27 /box/1 memory ro - cgroup none rw,memory\n"
			 "32 22 0:28 / cpu ro - cgroup none rw,cpu,cpuacct\n"
			 "33 22 0:29 / set ro - cgroup none rw,cpuset\n"
			 "34 22 0:27 /box/1/in wrong ro - cgroup none rw,memory\n"
			 "35 22 0:30 / unified ro - cgroup2 cgroup2 rw\n");
	put("cgroup", "5:cpuset:/narrow\n4:cpu,cpuacct:/box/2\n3:memory:/box/1/inner\n0::/\n");
	put("memory/inner/memory.limit_in_bytes", "9223372036854771712\n");
	put("memory/memory.limit_in_bytes", "4096\n");
	put("wrong/memory.limit_in_bytes", "1\n");
	put("cpu/box/2/cpu.cfs_quota_us", "-1\n");
	put("cpu/box/2/cpu.cfs_period_us", "100000\n");
	put("cpu/narrow/cpu.cfs_quota_us", "1\n");
	put("cpu/narrow/cpu.cfs_period_us", "1\n");
	LIMITS_ARE(4096, NONE);
	put("cpu/box/cpu.cfs_quota_us", "200000\n");
	put("cpu/box/cpu.cfs_period_us", "50000\n");
	LIMITS_ARE(4096, 4);
}

static void what_cannot_be_read_limits_nothing(void)
{
	start();
	LIMITS_ARE(NONE, NONE);
	put("mountinfo", " - cgroup2\n1 2 3 / fs rw - cgroup2\n1 2 3 / fs rw - cgroup2 none rw\n");
	put("cgroup", "\nnonsense\n0:\n0::/gone");
	put("fs/memory.max", "12k\n");
	put("fs/cpu.max", "100000 0\n");
	LIMITS_ARE(NONE, NONE);
}

TAP_MAIN(TAP_CASE(the_tightest_of_nested_groups_counts),
	 TAP_CASE(a_container_has_its_limits_at_the_top),
	 TAP_CASE(version_1_has_a_mount_for_each_controller),
	 TAP_CASE(what_cannot_be_read_limits_nothing))
