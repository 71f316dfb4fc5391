// SPDX-License-Identifier: MIT
/* An innocent client, and the machine itself, go on whatever others run. */

#include <sched.h>

#include "selftest.h"

#define ATTACKS 1000
#define ATTACKERS 2
#define ATTACKS_A_ROUND 4
#define PREEMPTION DEBUGFS "/sched/preempt"

/* As many blocks as the device can hold, all of which must run together. */
static bool grid_sync_works(struct client *client, __u32 value)
{
	enum {
		COUNTER = MEMORY_WORDS - 16,
		MOST_THREADS = 4096,
		THREADS = 2
	};
	__u32 blocks = query_info(client->fd).nr_sms * VGPU_SM_BLOCKS;
	struct params params = { .out = WORD(0), .in = WORD(COUNTER), .value = value };
	struct job job;
	__u32 n;

	if (blocks > MOST_THREADS / THREADS)
		blocks = MOST_THREADS / THREADS;
	n = blocks * THREADS;
	job = launch_job(client, KERNEL_GRID_SYNC, blocks, THREADS, params);
	job.launch.packet.header.flags = VGPU_LAUNCH_COOPERATIVE;
	client->memory[COUNTER] = 0;
	if (job_run(client, job))
		return false;

	for (__u32 i = 0; i < n; i++) {
		if (client->memory[n + i] != value + n - 1 - i)
			return false;
	}
	return true;
}

static void attack(const struct image *image, int number)
{
	static const enum kernel kernels[] = { KERNEL_HANG, KERNEL_ADD, KERNEL_HANG, KERNEL_TRAP };
	enum kernel kernel = kernels[number % ARRAY_SIZE(kernels)];
	struct client client = { .fd = checked(device_open(0)) };

	client.program = checked(program_load(client.fd, image->data, image->size));
	client.queue = client_add_queue(&client);
	if (kernel == KERNEL_HANG)
		checked(set_timeout(client.fd, 1));

	must(job_run(&client, launch_job(&client, kernel, 2, 32, (struct params){})) ==
	     (kernel == KERNEL_HANG ? -ETIMEDOUT : -EIO));
	close(client.fd);
}

TEST(thousand_hangs_and_faults)
{
	int *done = map_anonymous(sizeof(*done), MAP_SHARED);
	struct client innocent = client_open();
	pid_t attackers[ATTACKERS];
	__u32 rounds = 0;

	for (int i = 0; i < ATTACKERS; i++) {
		struct image image;

		attackers[i] = spawn();
		if (attackers[i])
			continue;
		assemble_kernels(&image);
		for (int number = 0; number < ATTACKS / ATTACKERS; number++) {
			attack(&image, number);
			__atomic_add_fetch(done, 1, __ATOMIC_RELAXED);
		}
		_exit(0);
	}

	while (__atomic_load_n(done, __ATOMIC_RELAXED) < ATTACKS) {
		siginfo_t ended = {};

		checked(waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT));
		ASSERT_EQ(0, ended.si_status);
		/* Keeps pace with the attacks, rather than taking the CPUs from them. */
		if (rounds * ATTACKS_A_ROUND > __atomic_load_n(done, __ATOMIC_RELAXED)) {
			usleep(10000);
			continue;
		}
		ASSERT_TRUE(client_works(&innocent));
		ASSERT_TRUE(grid_sync_works(&innocent, ++rounds));
	}
	for (int i = 0; i < ATTACKERS; i++)
		EXPECT_EQ(0, reap(attackers[i]));
	TH_LOG("the innocent client checked %u rounds", rounds);
	EXPECT_EQ(0, queue_state(innocent.fd, innocent.queue, NULL).state);
}

/* One CPU, and a kernel that is as slow as it can be to take it from anybody. */
FIXTURE(no_preemption)
{
	char mode[16];
	bool offline[CPU_SETSIZE];
};

static int set_online(int cpu, const char *state)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	return write_text(path, state);
}

FIXTURE_SETUP(no_preemption)
{
	const char *model = "as built";
	cpu_set_t online;

	if (exists(PREEMPTION)) {
		char *modes = read_file(PREEMPTION, NULL);

		must(sscanf(strchr(modes, '('), "(%15[a-z]", self->mode) == 1);
		/* Where newer kernels have lazy preemption, they offer nothing less. */
		model = strstr(modes, "none") ? "none" : "lazy";
		free(modes);
		checked(write_text(PREEMPTION, model));
	}

	checked(sched_getaffinity(0, sizeof(online), &online));
	for (int cpu = 1; cpu < CPU_SETSIZE; cpu++)
		self->offline[cpu] = CPU_ISSET(cpu, &online) && !set_online(cpu, "0");
	TH_LOG("%ld CPUs, preemption %s", sysconf(_SC_NPROCESSORS_ONLN), model);
}

FIXTURE_TEARDOWN_PARENT(no_preemption)
{
	for (int cpu = 1; cpu < CPU_SETSIZE; cpu++) {
		if (self->offline[cpu])
			set_online(cpu, "1");
	}
	if (self->mode[0])
		write_text(PREEMPTION, self->mode);
}

/*
 * This process can run only where an SM gives up the CPU, which also ends a grace period. An SM
 * that did not would stop the test here, until the kernel reported a lockup.
 */
TEST_F(no_preemption, endless_work_lets_the_system_run)
{
	struct client client = client_open();
	struct job jobs[] = {
		launch_job(&client, KERNEL_HANG, VGPU_MAX_GRID_X, 1024, (struct params){}),
		launch_job(&client, KERNEL_WAIT, VGPU_MAX_GRID_X, 1,
			   (struct params){ .out = WORD(0), .in = WORD(1) }),
		gate_job(&client),
		fill_job(WORD(2), 0, 4),
		copy_job(WORD(2), WORD(3), 1),
	};

	/* With pitches of 0, these do the same row again and again. */
	jobs[3].fill.height = ~0u;
	jobs[3].fill.depth = 4096;
	jobs[4].copy.height = ~0u;
	jobs[4].copy.depth = 4096;

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		long long start = fdinfo_number(client.fd, "drm-engine-compute:");
		__u32 queue = client_add_queue(&client);
		int fence = job_start(&client, queue, jobs[i]);

		await(fdinfo_number(client.fd, "drm-engine-compute:") - start > 50000000);
		let_device_run();
		ASSERT_EQ(0, queue_destroy(client.fd, queue));
		EXPECT_EQ(-ECANCELED, fence_finish(fence));
	}
}
