// SPDX-License-Identifier: MIT
/* What can be seen from outside: fdinfo, sysfs, tracepoints, debugfs and vgpu top. */

#include <sys/prctl.h>
#include <sys/stat.h>

#include "selftest.h"

#define INSTANCE TRACING "/instances/vgpu-selftest"
#define TOP "../libexec/vgpu/vgpu-top"

CLIENT_FIXTURE(watch)

TEST_F(watch, fdinfo_counts_memory)
{
	__u32 bo = checked(bo_create(self->fd, 2 * MEMORY_SIZE));

	EXPECT_EQ(3 * MEMORY_SIZE, fdinfo_number(self->fd, "drm-total-memory:"));
	EXPECT_EQ(3 * MEMORY_SIZE, fdinfo_number(self->fd, "drm-resident-memory:"));
	EXPECT_EQ(0, fdinfo_number(self->fd, "drm-shared-memory:"));
	checked(bo_export(self->fd, bo));
	EXPECT_EQ(2 * MEMORY_SIZE, fdinfo_number(self->fd, "drm-shared-memory:"));

	EXPECT_EQ(0, fdinfo_number(self->fd, "drm-total-slots:"));
	ASSERT_TRUE(client_works(&self->client));
	EXPECT_EQ(memory_used(self->fd) - 3 * MEMORY_SIZE,
		  fdinfo_number(self->fd, "drm-total-slots:"));
	EXPECT_GT(fdinfo_number(self->fd, "drm-total-slots:"), 0);
}

TEST_F(watch, fdinfo_counts_active_memory)
{
	struct client *client = &self->client;
	struct drm_vgpu_submit_buffer buffer = { client->bo, DRM_VGPU_BUFFER_WRITE };
	struct job job = gate_job(client);
	struct drm_vgpu_submit args = job_args(client->queue, &job);
	int fence;

	EXPECT_EQ(0, fdinfo_number(checked(device_open(0)), "drm-active-memory:"));
	EXPECT_EQ(0, fdinfo_number(self->fd, "drm-active-memory:"));
	args.buffers = ARRAY_OF(&buffer, 1);
	fence = job_start_with(client, args, -1);
	EXPECT_EQ(MEMORY_SIZE, fdinfo_number(self->fd, "drm-active-memory:"));

	client->memory[GATE_OPEN] = 1;
	ASSERT_EQ(0, fence_finish(fence));
	EXPECT_EQ(0, fdinfo_number(self->fd, "drm-active-memory:"));
}

TEST_F(watch, sysfs_describes_the_device)
{
	const struct drm_vgpu_info info = query_info(self->fd);

	EXPECT_EQ(info.nr_sms, read_number(DEVICE_SYSFS "/sms", ""));
	EXPECT_EQ(info.timeout_ms, read_number(DEVICE_SYSFS "/timeout_ms", ""));
	EXPECT_EQ(query_limits(self->fd).user_memory >> 20,
		  read_number(DEVICE_SYSFS "/user_memory_mb", ""));
	await(memory_used(self->fd) == MEMORY_SIZE);
	EXPECT_EQ(MEMORY_SIZE, read_number(DEVICE_SYSFS "/memory_used", ""));
}

TEST_F(watch, fdinfo_counts_only_own_time)
{
	struct client idle = client_open();

	EXPECT_EQ(0, fdinfo_number(self->fd, "drm-engine-compute:"));
	start_endless(&self->client);
	await(fdinfo_number(self->fd, "drm-engine-compute:") > 10000000);
	EXPECT_EQ(0, fdinfo_number(idle.fd, "drm-engine-compute:"));
	EXPECT_EQ(query_info(self->fd).nr_sms,
		  fdinfo_number(self->fd, "drm-engine-capacity-compute:"));
}

/* Returns the place after the first @text in @at, which it needs to have. */
static const char *after(const char *at, const char *text)
{
	const char *found = strstr(at, text);

	if (!found)
		fprintf(stderr, "# no \"%s\" in:\n%s", text, at);
	must(found);
	return found + strlen(text);
}

TEST_F(watch, tracepoints_follow_a_job)
{
	static const char *const life[] = {
		"vgpu_bind:",	  "address=0x10000000",	 "vgpu_job_submit:",   "seqno=1",
		"vgpu_job_ring:", "vgpu_job_start:",	 "vgpu_job_done:",     "seqno=1 error=0",
		"vgpu_unbind:",	  "vgpu_context_fault:", "address=0x10000000", "seqno=2 error=-5",
	};
	const char *at;
	char *trace;

	REQUIRE(exists(TRACING "/instances"), "the kernel has no tracing");
	rmdir(INSTANCE);
	checked(mkdir(INSTANCE, 0700));
	checked(write_text(INSTANCE "/trace_clock", "global"));
	checked(write_text(INSTANCE "/events/vgpu/enable", "1"));

	EXPECT_EQ(0, vm_bind(self->fd, self->client.bo, 0, ELSEWHERE, MEMORY_SIZE, 0));
	EXPECT_TRUE(client_works(&self->client));
	EXPECT_EQ(0, vm_unbind(self->fd, ELSEWHERE, MEMORY_SIZE));
	EXPECT_EQ(-EIO, job_run(&self->client, store_job(ELSEWHERE, 1)));

	trace = read_file(INSTANCE "/trace", NULL);
	checked(rmdir(INSTANCE));
	at = trace;
	for (size_t i = 0; i < ARRAY_SIZE(life); i++)
		at = after(at, life[i]);
	free(trace);
}

TEST_F(watch, debugfs_shows_rings)
{
	struct client *client = &self->client;
	char *rings = NULL;

	ASSERT_EQ(0, job_post(client, client->queue, gate_job(client)));
	ASSERT_EQ(0, job_post(client, client->queue, fill_job(WORD(0), 1, 4)));
	do {
		free(rings);
		rings = read_file(DEVICE_DEBUGFS "/rings", NULL);
	} while (!strstr(rings, "tail 2"));

	EXPECT_TRUE(strstr(rings, "watch_test["));
	EXPECT_TRUE(strstr(rings, "submitted 2, head 0, tail 2"));
	EXPECT_TRUE(strstr(rings, "job 1: at packet 0 of 1 (launch)"));
	EXPECT_TRUE(strstr(rings, "job 2: at packet 0 of 1 (fill)"));
	free(rings);
}

TEST_F(watch, debugfs_shows_address_spaces)
{
	char *spaces;

	ASSERT_EQ(0, vm_bind(self->fd, self->client.bo, 0, ELSEWHERE, MEMORY_SIZE,
			     DRM_VGPU_BIND_READ_ONLY));
	spaces = read_file(DEVICE_DEBUGFS "/address_spaces", NULL);
	EXPECT_TRUE(strstr(spaces, "000010000000-000010010000 r-"));
	EXPECT_TRUE(strstr(spaces, "700000000000-700000010000 rw"));
	free(spaces);
}

/* Gives the output of "vgpu top" from the build that these tests are in, for free(). */
static char *run_top(void)
{
	int output = checked(memfd_create("top", 0));
	pid_t child = spawn();
	char path[64];

	if (!child) {
		dup2(output, STDOUT_FILENO);
		execl(TOP, TOP, "--delay=0.2", NULL);
		_exit(127);
	}
	must(!reap(child));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", output);
	return read_file(path, NULL);
}

TEST_F(watch, top_ranks_clients)
{
	struct client dead = client_open(), busy = client_open();
	char expected[128], *table = NULL;
	const char *row;
	double load;
	char *rest;

	REQUIRE(exists(TOP), "vgpu top is not built");
	checked(prctl(PR_SET_NAME, "evil\033[2J"));
	checked(dup(busy.fd));
	checked(device_open_primary(0));
	checked(bo_create(busy.fd, 3 << 20));
	ASSERT_EQ(-EIO, job_run(&dead, store_job(0, 0)));
	start_endless(&busy);

	do {
		free(table);
		table = run_top();
		snprintf(expected, sizeof(expected), "COMMAND\n%7d root         0 ", getpid());
		row = after(table, expected);
		load = strtod(row, &rest);
	} while (load == 0);

	EXPECT_TRUE(load <= 100);
	EXPECT_EQ(0, strncmp(rest, "     3.1M", 9));
	row = after(row, "      1 alive evil?[2J\n");
	row = after(row, "  0.0    64.0K     0.0K      1 alive evil?[2J\n");
	row = after(row, "    64.0K     0.0K      1 dead  evil?[2J\n");
	EXPECT_STREQ("", row);
	free(table);
}
