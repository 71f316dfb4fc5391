// SPDX-License-Identifier: MIT
/* How the SMs share the processors with the rest of the system, and with its sleep. */

#include <glob.h>
#include <sched.h>
#include <time.h>

#include "selftest.h"

#define NSEC_PER_SEC 1000000000ll
#define SLEEPS 6

CLIENT_FIXTURE(cpu)

static long long busy_ns(int fd)
{
	return fdinfo_number(fd, "drm-engine-compute:");
}

/* Softirqs and other tasks wait for the end of an FPU section. An injected hang has tiny steps. */
TEST_F(cpu, fpu_section_is_shorter_than_a_slice)
{
	unsigned int sections, slices;
	char *calls;

	REQUIRE(calls_start("kernel_fpu_end vgpu_slice_run "),
		"the kernel cannot trace these functions");
	inject("hang");
	ASSERT_EQ(0, job_post(&self->client, self->client.queue, store_job(WORD(0), 1)));
	await(busy_ns(self->fd) > 20000000);

	/* Under QEMU, patching a function that another processor is running can crash the guest. */
	ASSERT_EQ(0, queue_destroy(self->fd, self->client.queue));
	calls = calls_finish();
	sections = occurrences(calls, "kernel_fpu_end <-");
	slices = occurrences(calls, "vgpu_slice_run <-");
	TH_LOG("%u sections in %u slices", sections, slices);
	EXPECT_GT(sections, 2 * (slices + query_info(self->fd).nr_sms));
	free(calls);
}

/* Ending a trace waits for a grace period of Tasks RCU, which mere preemption does not end. */
TEST_F(cpu, busy_sms_keep_no_tracer_waiting)
{
	int fence;

	REQUIRE(calls_start("vgpu_file_open "), "the kernel cannot trace this function");
	fence = start_endless(&self->client);
	free(calls_finish());
	EXPECT_EQ(0, fence_status(fence));
}

/* Finds the threads of device 0, and gives their number. */
static int find_threads(pid_t threads[CPU_SETSIZE])
{
	glob_t found;
	int count = 0;

	must(!glob("/proc/[0-9]*/comm", 0, NULL, &found));
	for (size_t i = 0; i < found.gl_pathc; i++) {
		int fd = open(found.gl_pathv[i], O_RDONLY);
		char name[16];

		if (read(fd, name, sizeof(name)) > 7 && !memcmp(name, "vgpu.0/", 7))
			threads[count++] = strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
		close(fd);
	}
	globfree(&found);
	return count;
}

static void move_to(const char *procs, pid_t thread)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", thread);
	checked(write_text(procs, text));
}

/* The 39th field of its stat. */
static long last_cpu(pid_t thread)
{
	char path[64], *stat, *at;
	long cpu;

	snprintf(path, sizeof(path), "/proc/%d/stat", thread);
	stat = read_file(path, NULL);
	at = strrchr(stat, ')');
	for (int field = 2; field < 39; field++)
		at = strchr(at + 1, ' ');
	cpu = strtol(at, NULL, 10);
	free(stat);
	return cpu;
}

TEST_F(cpu, cpuset_confines_the_sms)
{
	static const char *const cpus[] = { "0", "1" };
	pid_t threads[CPU_SETSIZE];
	int count = find_threads(threads);

	REQUIRE(sysconf(_SC_NPROCESSORS_ONLN) > 1, "there is only one CPU");
	REQUIRE(cgroup_create("cpuset"), "there is no cpuset controller");
	ASSERT_GT(count, 0);
	for (int i = 0; i < count; i++)
		move_to(CGROUP "/cgroup.procs", threads[i]);
	start_endless(&self->client);

	for (int cpu = 0; cpu < ARRAY_SIZE(cpus); cpu++) {
		checked(write_text(CGROUP "/cpuset.cpus", cpus[cpu]));
		let_device_run();
		for (int i = 0; i < count; i++)
			EXPECT_EQ(cpu, last_cpu(threads[i]));
	}

	for (int i = 0; i < count; i++)
		move_to("/sys/fs/cgroup/cgroup.procs", threads[i]);
	checked(rmdir(CGROUP));
}

/* Files from the host, over 9p, do not survive the suspend of devices. */
static const char *sleep_level(void)
{
	return getenv("VGPU_PM_TEST") ?: "freezer";
}

static long long now_ns(void)
{
	struct timespec now;

	checked(clock_gettime(CLOCK_MONOTONIC, &now));
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* The job keeps one SM busy, so it cannot have run for longer than the system was awake. */
TEST_F(cpu, job_pauses_for_sleep_and_goes_on)
{
	struct client *client = &self->client;
	struct params params = { .out = WORD(0) };
	long long start = now_ns(), ran, watched, awake;
	__u32 count;
	int fence;

	REQUIRE(system_can_sleep(), "the kernel has no pm_test");
	fence = job_start(client, client->queue, launch_job(client, KERNEL_COUNT, 1, 1, params));
	await(client->memory[0]);

	system_sleep(sleep_level(), 2);
	ran = busy_ns(self->fd);
	watched = read_number(DEVICE_DEBUGFS "/rings", ", ran ");
	/* Linux 6.12 waits in a delay loop, which an emulated processor calibrates badly. */
	awake = now_ns() - start - NSEC_PER_SEC / 2;
	TH_LOG("ran for %lld ms, awake for at most %lld", ran / 1000000, awake / 1000000);
	EXPECT_LE(ran, awake);
	EXPECT_GT(watched, 0);
	EXPECT_LE(watched, awake);

	count = client->memory[0];
	await(client->memory[0] != count);
	EXPECT_EQ(0, fence_status(fence));
}

static void hang(void)
{
	struct client client = client_open();

	checked(set_timeout(client.fd, 5));
	must(job_run(&client, endless_job(&client, WORD(0))) == -ETIMEDOUT);
	client_close(&client);
}

static void leave_while_running(void)
{
	struct client client = client_open();
	int fence = start_endless(&client);

	client_close(&client);
	must(fence_finish(fence) == -ECANCELED);
}

TEST_F(cpu, sleep_under_load)
{
	void (*const loads[])(void) = { let_device_run, hang, leave_while_running };
	volatile struct {
		unsigned int rounds[ARRAY_SIZE(loads)];
		bool over;
	} *shared = map_anonymous(sizeof(*shared), MAP_SHARED);
	pid_t children[ARRAY_SIZE(loads)];
	int gate;

	REQUIRE(system_can_sleep(), "the kernel has no pm_test");
	gate = job_start(&self->client, self->client.queue, gate_job(&self->client));
	for (size_t i = 0; i < ARRAY_SIZE(loads); i++) {
		children[i] = spawn();
		if (children[i])
			continue;
		for (; !shared->over; shared->rounds[i]++)
			loads[i]();
		_exit(0);
	}

	for (int sleeps = 0; sleeps < SLEEPS; sleeps++) {
		size_t i = sleeps % ARRAY_SIZE(loads);
		unsigned int rounds = shared->rounds[i];

		await(shared->rounds[i] != rounds || waitpid(children[i], NULL, WNOHANG));
		system_sleep(sleep_level(), 0);
	}
	shared->over = true;
	for (size_t i = 0; i < ARRAY_SIZE(loads); i++)
		EXPECT_EQ(0, reap(children[i]));

	self->client.memory[GATE_OPEN] = 1;
	EXPECT_EQ(0, fence_finish(gate));
}
