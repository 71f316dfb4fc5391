// SPDX-License-Identifier: MIT
/* Each limit refuses at the number that the driver reports, and only the user who reached it. */

#include <sys/resource.h>

#include "selftest.h"

#define MIB (1ull << 20)

/* Reaching the real numbers would take minutes under emulation. */
static const struct {
	const char *name;
	const char *value;
} lowered[] = {
	{ "user_contexts", "10" },	{ "user_queues", "25" },
	{ "user_buffers", "20" },	{ "user_jobs", "90" },
	{ "user_job_size", "1000000" }, { "user_program_size", "3500000" },
	{ "context_queues", "10" },	{ "context_programs", "15" },
	{ "context_bindings", "30" },
};

FIXTURE(limits)
{
	int fd;
	struct drm_vgpu_limits limits;
};

FIXTURE_SETUP(limits)
{
	for (size_t i = 0; i < ARRAY_SIZE(lowered); i++) {
		char path[128];

		snprintf(path, sizeof(path), DEVICE_DEBUGFS "/limits/%s", lowered[i].name);
		checked(write_text(path, lowered[i].value));
	}
	self->fd = checked(device_open_as(ALICE));
	self->limits = query_limits(self->fd);
}

FIXTURE_TEARDOWN_PARENT(limits)
{
	device_unbind();
	device_bind();
}

TEST(defaults_are_those_of_the_manual)
{
	const struct drm_vgpu_limits found = query_limits(checked(device_open(0)));
	const struct drm_vgpu_limits documented = {
		.user_contexts = 256,
		.user_queues = 2048,
		.user_buffers = 65536,
		.user_jobs = 16384,
		.context_queues = 512,
		.context_programs = 16384,
		.context_bindings = 32768,
		.queue_jobs = 1024,
		.submit_size = 256 << 10,
		.submit_syncs = 256,
		.submit_buffers = 256,
		.user_program_size = 1024 * MIB,
		.user_job_size = 64 * MIB,
		.user_memory = found.user_memory,
	};

	EXPECT_EQ(0, memcmp(&found, &documented, sizeof(found)));
}

static bool bob_is_unharmed(void)
{
	struct client bob = client_adopt(checked(device_open_as(BOB)));
	bool works = client_works(&bob);

	client_close(&bob);
	return works;
}

TEST_F(limits, contexts)
{
	__u32 count = 1;
	int fd, last = -1;

	while ((fd = device_open_as(ALICE)) >= 0) {
		last = fd;
		count++;
	}
	EXPECT_EQ(-EMFILE, fd);
	EXPECT_EQ(self->limits.user_contexts, count);
	EXPECT_TRUE(bob_is_unharmed());

	close(last);
	EXPECT_GE(device_open_as(ALICE), 0);
}

static __u32 create_all_queues(int fd)
{
	__u32 count = 0;
	int handle;

	while ((handle = queue_create(fd, DRM_VGPU_PRIORITY_NORMAL)) > 0)
		count++;
	must(handle == -ENOSPC);
	return count;
}

TEST_F(limits, queues)
{
	__u32 count = create_all_queues(self->fd), more;

	EXPECT_EQ(self->limits.context_queues, count);
	while ((more = create_all_queues(checked(device_open_as(ALICE)))))
		count += more;
	EXPECT_EQ(self->limits.user_queues, count);
	EXPECT_TRUE(bob_is_unharmed());

	ASSERT_EQ(0, queue_destroy(self->fd, 1));
	EXPECT_EQ(1, create_all_queues(self->fd));
}

/* An image of one instruction, and notes. */
struct tiny_image {
	struct vgpu_image_header header;
	struct vgpu_image_function function;
	struct vgpu_insn insn;
};

static const struct tiny_image tiny = {
	.header = { .magic = VGPU_IMAGE_MAGIC, .version = 1, .nr_functions = 1, .nr_insns = 1 },
	.function.flags = VGPU_FUNCTION_KERNEL,
	.insn.opcode = VGPU_OP_EXIT,
};

TEST_F(limits, programs)
{
	__u32 count = 0;
	int handle;

	while ((handle = program_load(self->fd, &tiny, sizeof(tiny))) > 0)
		count++;
	EXPECT_EQ(-ENOSPC, handle);
	EXPECT_EQ(self->limits.context_programs, count);

	ASSERT_EQ(0, program_destroy(self->fd, 7));
	EXPECT_EQ(7, program_load(self->fd, &tiny, sizeof(tiny)));
}

static int load_large_program(int fd)
{
	static union {
		struct tiny_image image;
		char bytes[sizeof(tiny) + MIB];
	} large;

	large.image = tiny;
	large.image.header.notes_size = MIB;
	return program_load(fd, &large, sizeof(large.bytes));
}

TEST_F(limits, programs_count_while_jobs_hold_them)
{
	struct client client = client_adopt(self->fd);
	int handle;

	ASSERT_EQ(0, job_post(&client, client.queue, gate_job(&client)));
	for (__u64 i = 0; i < self->limits.user_program_size / MIB; i++) {
		struct job job;

		client.program = checked(load_large_program(self->fd));
		job = launch_job(&client, 0, 1, 1, (struct params){});
		job.size = sizeof(job.launch.packet);
		job.launch.packet.header.size = job.size;
		ASSERT_EQ(0, job_post(&client, client.queue, job));
		ASSERT_EQ(0, program_destroy(self->fd, client.program));
	}
	EXPECT_EQ(-ENOSPC, load_large_program(self->fd));
	EXPECT_TRUE(bob_is_unharmed());

	client.memory[GATE_OPEN] = 1;
	await((handle = load_large_program(self->fd)) != -ENOSPC);
	EXPECT_GT(handle, 0);
}

/* No instruction of this image is valid, so only a charge before decoding can give ENOSPC. */
TEST_F(limits, programs_count_before_they_are_decoded)
{
	static struct {
		struct tiny_image image;
		struct vgpu_insn more[MIB / sizeof(struct vgpu_insn)];
	} large;

	large.image = tiny;
	large.image.header.nr_insns += MIB / sizeof(struct vgpu_insn);
	EXPECT_EQ(-ENOSPC, program_load(self->fd, &large, sizeof(large)));
	EXPECT_GT(load_large_program(self->fd), 0);
}

/* The image and its operations would fit, but not its constants once each has a copy a lane. */
TEST_F(limits, constants_count_before_they_are_decoded)
{
	static struct {
		struct vgpu_image_header header;
		struct vgpu_image_function function;
		__u64 constants[8192];
		struct vgpu_insn insns[8192];
	} large;

	large.header = tiny.header;
	large.header.nr_constants = ARRAY_SIZE(large.constants);
	large.header.nr_insns = ARRAY_SIZE(large.insns);
	EXPECT_EQ(-ENOSPC, program_load(self->fd, &large, sizeof(large)));
	for (int i = 0; i < 3; i++)
		EXPECT_GT(load_large_program(self->fd), 0);
}

TEST_F(limits, buffers)
{
	int dma_buf = checked(bo_export(self->fd, checked(bo_create(self->fd, MEMORY_SIZE))));
	int second = checked(device_open_as(ALICE));

	for (__u32 i = 1; i < self->limits.user_buffers; i++)
		ASSERT_GT(bo_create(self->fd, getpagesize()), 0);
	EXPECT_EQ(-ENOSPC, bo_create(second, MEMORY_SIZE));
	EXPECT_EQ(-ENOSPC, bo_import(second, dma_buf));
	EXPECT_EQ(-ENOSPC,
		  bo_userptr(second, map_anonymous(MEMORY_SIZE, MAP_PRIVATE), MEMORY_SIZE, 0));
	EXPECT_TRUE(bob_is_unharmed());

	ASSERT_EQ(0, bo_close(self->fd, 2));
	EXPECT_GT(bo_import(second, dma_buf), 0);
}

TEST_F(limits, bindings)
{
	__u32 bo = checked(bo_create(self->fd, MEMORY_SIZE));

	for (__u64 i = 0; i < self->limits.context_bindings; i++)
		ASSERT_EQ(0, vm_bind(self->fd, bo, 0, ELSEWHERE + i * MEMORY_SIZE, MEMORY_SIZE, 0));
	EXPECT_EQ(-ENOSPC, vm_bind(self->fd, bo, 0, MEMORY, MEMORY_SIZE, 0));

	ASSERT_EQ(0, vm_unbind(self->fd, ELSEWHERE, MEMORY_SIZE));
	EXPECT_EQ(0, vm_bind(self->fd, bo, 0, MEMORY, MEMORY_SIZE, 0));
}

TEST_F(limits, bytes_of_jobs)
{
	struct client client = client_adopt(self->fd);
	/* One packet that is longer than the device knows, with a tail of zeroes. */
	struct vgpu_packet_fence *large = calloc(1, self->limits.submit_size);
	struct drm_vgpu_submit args = {
		.queue = client.queue,
		.flags = DRM_VGPU_SUBMIT_NO_WAIT,
		.packets = POINTER(large),
		.size = self->limits.submit_size,
	};
	__u64 size = sizeof(struct launch);
	int err;

	*large = store_job(WORD(0), 1).fence;
	large->header.size = args.size;
	ASSERT_EQ(0, job_post(&client, client.queue, gate_job(&client)));
	while (!(err = submit(self->fd, args)))
		size += args.size;
	EXPECT_EQ(-EBUSY, err);
	EXPECT_LE(size, self->limits.user_job_size);
	EXPECT_GT(size + args.size, self->limits.user_job_size);
	EXPECT_TRUE(bob_is_unharmed());
	free(large);
}

/* Jobs that a closed queue leaves waiting still count. */
TEST_F(limits, jobs_of_a_user)
{
	struct client client = client_adopt(self->fd), other = client_open();
	int gate = job_start(&other, other.queue, gate_job(&other));
	struct drm_vgpu_submit args = { .flags = DRM_VGPU_SUBMIT_NO_WAIT };

	for (int i = 0; i < 3; i++) {
		args.queue = client_add_queue(&client);
		close(job_start_after(&client, args.queue, EMPTY_JOB, gate));
		for (__u32 job = 1; job < self->limits.user_jobs / 3; job++)
			ASSERT_EQ(0, submit(self->fd, args));
		ASSERT_EQ(0, queue_destroy(self->fd, args.queue));
	}
	args.queue = client.queue;
	EXPECT_EQ(-EBUSY, submit(self->fd, args));
	EXPECT_TRUE(bob_is_unharmed());

	other.memory[GATE_OPEN] = 1;
	EXPECT_TRUE(client_works(&client));
}

TEST_F(limits, pinned_memory)
{
	const struct rlimit limit = { 4 * MEMORY_SIZE, 4 * MEMORY_SIZE };
	void *memory = map_anonymous(limit.rlim_cur, MAP_PRIVATE);
	int second = checked(device_open_as(ALICE)), bo;
	pid_t child;

	checked(setrlimit(RLIMIT_MEMLOCK, &limit));
	become(ALICE);
	bo = checked(bo_userptr(self->fd, memory, 3 * MEMORY_SIZE, 0));

	child = spawn();
	if (!child)
		_exit(bo_userptr(second, memory, 2 * MEMORY_SIZE, 0) != -ENOMEM);
	EXPECT_EQ(0, reap(child));

	ASSERT_EQ(0, bo_close(self->fd, bo));
	EXPECT_GT(bo_userptr(second, memory, 4 * MEMORY_SIZE, 0), 0);
}

MODULE_FIXTURE(small_device, "memory_mb=8 user_memory_mb=6")

TEST_F(small_device, memory)
{
	int alice = checked(device_open_as(ALICE)), bob = checked(device_open_as(BOB));
	int bo = checked(bo_create(alice, 6 * MIB));
	int dma_buf = checked(bo_export(alice, bo));

	EXPECT_EQ(6 * MIB, query_limits(alice).user_memory);
	EXPECT_EQ(-ENOSPC, bo_create(checked(device_open_as(ALICE)), MIB));
	EXPECT_EQ(-ENOSPC, bo_create(bob, 3 * MIB));
	EXPECT_GT(bo_create(bob, 2 * MIB), 0);

	/* Closing the file does not shake off the charge. */
	close(alice);
	EXPECT_EQ(8 * MIB, memory_used(bob));
	close(dma_buf);
	EXPECT_EQ(2 * MIB, memory_used(bob));
}

TEST_F(small_device, block_slots_count_as_memory)
{
	struct client client = client_open();
	struct job job = launch_job(&client, KERNEL_HANG, 1, 1024, (struct params){});
	__u64 used = memory_used(client.fd);

	job.launch.packet.local_size = VGPU_MAX_LOCAL_SIZE;
	EXPECT_EQ(-ENOSPC, job_post(&client, client.queue, job));
	EXPECT_EQ(used, memory_used(client.fd));
	EXPECT_TRUE(client_works(&client));
}

FIXTURE(cgroup){};

FIXTURE_SETUP(cgroup)
{
	REQUIRE(cgroup_create("memory"), "there is no memory controller");
	cgroup_limit_memory("12M");
}

FIXTURE_TEARDOWN_PARENT(cgroup)
{
	rmdir(CGROUP);
}

static int take_buffer(const struct client *client)
{
	return bo_create(client->fd, MIB);
}

static int take_program(const struct client *client)
{
	return load_large_program(client->fd);
}

static int take_slots(const struct client *client)
{
	struct job job = launch_job(client, KERNEL_HANG, 1, 1024, (struct params){});

	job.launch.packet.local_size = MIB / 1024;
	return job_post(client, client_add_queue(client), job);
}

static int (*const takers[])(const struct client *) = { take_buffer, take_program, take_slots };

/* Takes at least 1 MiB a time until the kernel refuses or kills. Returns how often it could. */
static int take_all(int (*take)(const struct client *client))
{
	int *taken = map_anonymous(sizeof(*taken), MAP_SHARED | MAP_POPULATE);
	pid_t child = spawn();
	int status, err;

	if (!child) {
		struct client client = client_open();

		checked(write_text(CGROUP "/cgroup.procs", "0"));
		while ((err = take(&client)) >= 0 && *taken < 24)
			++*taken;
		_exit(err != -ENOMEM);
	}
	status = reap(child);
	must(!status || status == -SIGKILL);
	return *taken;
}

TEST_F(cgroup, limit_holds)
{
	for (size_t i = 0; i < ARRAY_SIZE(takers); i++) {
		int taken = take_all(takers[i]);

		EXPECT_GT(taken, 0);
		EXPECT_LE(taken, 12);
	}
}

static pid_t spawn_in_cgroup(void)
{
	pid_t child = spawn();

	if (!child)
		checked(write_text(CGROUP "/cgroup.procs", "0"));
	return child;
}

/* The bystander is the larger of the two, and needs a little more once the hog has had its fill. */
TEST_F(cgroup, hog_leaves_room_for_a_bystander)
{
	cgroup_limit_memory("64M");
	for (size_t i = 0; i < ARRAY_SIZE(takers); i++) {
		pid_t bystander = spawn_in_cgroup(), hog;
		int status;

		if (!bystander) {
			map_anonymous(48 * MIB, MAP_PRIVATE | MAP_POPULATE);
			raise(SIGSTOP);
			memset(map_anonymous(3 * MIB / 2, MAP_PRIVATE), 1, 3 * MIB / 2);
			_exit(0);
		}
		checked(waitpid(bystander, &status, WUNTRACED));

		hog = spawn_in_cgroup();
		if (!hog) {
			struct client client = client_open();
			int err;

			while ((err = takers[i](&client)) >= 0)
				;
			must(err == -ENOMEM);
			raise(SIGSTOP);
		}
		checked(waitpid(hog, &status, WUNTRACED));
		EXPECT_TRUE(WIFSTOPPED(status));

		kill(bystander, SIGCONT);
		NOTING(EXPECT_EQ(0, reap(bystander)), "with hog %zu", i);
		kill(hog, SIGKILL);
		reap(hog);
	}
}

/* The kernel's counters are exact only to some dozens of pages a CPU. */
TEST(oom_killer_sees_what_a_client_holds)
{
	for (size_t i = 0; i < ARRAY_SIZE(takers); i++) {
		struct client client = client_open();
		long long before = read_number("/proc/self/status", "RssShmem:");

		for (int taken = 0; taken < 8; taken++)
			checked(takers[i](&client));
		EXPECT_GT(read_number("/proc/self/status", "RssShmem:"), before + 6 * MIB);
		client_close(&client);
		await(read_number("/proc/self/status", "RssShmem:") < before + 2 * MIB);
	}
}
