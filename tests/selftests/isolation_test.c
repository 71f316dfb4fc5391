// SPDX-License-Identifier: MIT
/* A client sees nothing of another, and the engine leaves no mark on a process. */

#include <fenv.h>
#include <sched.h>
#include <sys/syscall.h>

#include "lib/requests.h"
#include "selftest.h"

#define SECRET 0x5ec2e7u

CLIENT_FIXTURE(isolation)

static size_t count_words(const volatile __u32 *words, size_t count, __u32 low, __u32 high)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += words[i] >= low && words[i] <= high;
	return found;
}

TEST_F(isolation, address_spaces)
{
	struct client *victim = &self->client;

	ASSERT_EQ(0, vm_bind(self->fd, victim->bo, 0, ELSEWHERE, MEMORY_SIZE, 0));
	victim->memory[1] = SECRET;
	start_endless(victim);

	for (int way = 0; way < 3; way++) {
		struct client thief = client_open();
		const struct job ways[] = {
			copy_job(WORD(0), ELSEWHERE + 4, 4),
			launch_job(&thief, KERNEL_ADD, 1, 1,
				   (struct params){ .out = WORD(0), .in = ELSEWHERE + 4 }),
			fill_job(ELSEWHERE + 4, 0, 4),
		};

		EXPECT_EQ(0, job_run(&thief, copy_job(WORD(0), WORD(1), 4)));
		EXPECT_EQ(-EIO, job_run(&thief, ways[way]));
		EXPECT_EQ(0, thief.memory[0]);
		client_close(&thief);
	}
	EXPECT_EQ(SECRET, victim->memory[1]);
}

TEST_F(isolation, handles_and_offsets)
{
	struct drm_vgpu_bo_mmap_offset offset = { .handle = self->client.bo };
	struct job job = launch_job(&self->client, KERNEL_TRAP, 1, 1, (struct params){});
	int thief = checked(device_open(0));

	ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_BO_MMAP_OFFSET, &offset));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, MEMORY_SIZE, PROT_READ, MAP_SHARED, thief, offset.offset));
	EXPECT_EQ(-ENOENT, vm_bind(thief, self->client.bo, 0, MEMORY, MEMORY_SIZE, 0));
	EXPECT_EQ(-ENOENT, queue_destroy(thief, self->client.queue));
	EXPECT_EQ(-ENOENT,
		  submit(thief,
			 job_args(checked(queue_create(thief, DRM_VGPU_PRIORITY_LOW)), &job)));
}

static int scan(struct client *client, __u32 value)
{
	struct params params = { .out = WORD(0), .value = value };

	return job_run(client, launch_job(client, KERNEL_SCAN, 8, VGPU_WARP_SIZE / 8, params)) ?:
		       job_run(client, launch_job(client, KERNEL_SCAN, 1, VGPU_WARP_SIZE, params));
}

/* The victim is still there in even rounds, and its memory is free for reuse in odd ones. */
TEST(registers_shared_and_local_memory)
{
	const size_t words = SCAN_WORDS * VGPU_WARP_SIZE;

	for (int round = 0; round < 8; round++) {
		struct client victim = client_open(), thief = client_open();

		ASSERT_EQ(0, scan(&victim, SECRET));
		ASSERT_EQ(words, count_words(victim.memory, words, SECRET, SECRET));
		if (round % 2)
			client_close(&victim);

		ASSERT_EQ(0, scan(&thief, 0));
		EXPECT_EQ(0, count_words(thief.memory, words, SECRET, SECRET));
		/* The upper half of a pointer to kernel data. */
		EXPECT_EQ(0, count_words(thief.memory, words, 0xffff0000, 0xfffffffe));
		client_close(&thief);
	}
}

TEST_F(isolation, freed_buffers)
{
	const size_t size = 16 * MEMORY_SIZE;

	for (int round = 0; round < 4; round++) {
		__u32 bo = checked(bo_create(self->fd, size));
		__u32 *words = bo_map(self->fd, bo, size);

		ASSERT_EQ(size / 4, count_words(words, size / 4, 0, 0));
		memset(words, 0x5e, size);
		munmap(words, size);
		ASSERT_EQ(0, bo_close(self->fd, bo));
	}
}

#ifdef __x86_64__
#define EACH_REGISTER(text) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" text "\n.endr\n"

/* Holds a pattern in every vector register, giving way to the SMs, until *@counter has moved. */
static bool registers_survive(const volatile __u32 *counter)
{
	__u8 before[16][32], after[16][32];
	__u32 start = *counter;

	if (!__builtin_cpu_supports("avx"))
		return true;
	for (size_t i = 0; i < sizeof(before); i++)
		before[i / 32][i % 32] = i * 7 + start;

	/* clang-format off */
	asm volatile(EACH_REGISTER("vmovdqu 32*\\n(%[before]), %%ymm\\n")
		     "1: mov %[yield], %%eax\n"
		     "syscall\n"
		     "cmp %[start], (%[counter])\n"
		     "je 1b\n"
		     EACH_REGISTER("vmovdqu %%ymm\\n, 32*\\n(%[after])")
		     :
		     : [before] "r"(before), [after] "r"(after), [counter] "r"(counter),
		       [start] "r"(start), [yield] "i"(SYS_sched_yield)
		     : "rax", "rcx", "r11", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",
		       "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
		       "xmm15");
	/* clang-format on */
	return !memcmp(before, after, sizeof(before));
}
#else
#define EACH_REGISTER(text)                                                                 \
	".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27," \
	"28,29,30,31\n" text "\n.endr\n"

static bool registers_survive(const volatile __u32 *counter)
{
	__u8 before[32][16], after[32][16];
	__u32 start = *counter;

	for (size_t i = 0; i < sizeof(before); i++)
		before[i / 16][i % 16] = i * 7 + i / 256 + start;

	/* clang-format off */
	asm volatile(EACH_REGISTER("ldr q\\n, [%[before], 16*\\n]")
		     "1: mov x8, %[yield]\n"
		     "svc 0\n"
		     "ldr w0, [%[counter]]\n"
		     "cmp w0, %w[start]\n"
		     "b.eq 1b\n"
		     EACH_REGISTER("str q\\n, [%[after], 16*\\n]")
		     :
		     : [before] "r"(before), [after] "r"(after), [counter] "r"(counter),
		       [start] "r"(start), [yield] "i"(SYS_sched_yield)
		     : "x0", "x8", "cc", "memory", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7",
		       "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18",
		       "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29",
		       "v30", "v31");
	/* clang-format on */
	return !memcmp(before, after, sizeof(before));
}
#endif

/* The process shares each CPU in turn with an SM that changes modes and raises exceptions. */
TEST_F(isolation, floating_point_state)
{
	struct client *client = &self->client;
	struct params params = { .out = WORD(0) };
	cpu_set_t allowed, one;

	ASSERT_EQ(0, fesetround(FE_UPWARD));
	ASSERT_EQ(0, feclearexcept(FE_ALL_EXCEPT));
	ASSERT_EQ(0, job_post(client, client->queue,
			      launch_job(client, KERNEL_FLOAT, VGPU_MAX_GRID_X, 32, params)));
	checked(sched_getaffinity(0, sizeof(allowed), &allowed));

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, &allowed))
			continue;
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		checked(sched_setaffinity(0, sizeof(one), &one));
		for (int round = 0; round < 50; round++) {
			ASSERT_TRUE(registers_survive(client->memory));
			usleep(100);
		}
	}

	ASSERT_EQ(0, fetestexcept(FE_ALL_EXCEPT));
	EXPECT_EQ(FE_UPWARD, fegetround());
	{
		volatile float one_f = 1, tiny = 0x1p-140f;

		/* This goes by the vector unit's own mode, which fegetround() need not read. */
		EXPECT_TRUE(one_f + tiny > one_f);
	}
}

TEST(primary_node_does_no_work)
{
	struct client client = client_open();
	struct props props = props_create(&client);
	int primary = checked(device_open_primary(0));
	struct request request;

	for (int id = 0; id < NR_REQUESTS; id++) {
		request_init(&request, id, &props);
		NOTING(EXPECT_EQ(-EACCES, request_call(primary, &request)), "%s",
		       request_names[id]);
	}
	EXPECT_EQ(-EACCES, bo_import(primary, checked(bo_export(client.fd, client.bo))));
	EXPECT_EQ(-1, fdinfo_number(primary, "drm-engine-compute:"));
	EXPECT_GT(syncobj_create(primary), 0);
	EXPECT_TRUE(client_works(&client));
}

TEST(primary_node_uses_up_no_context)
{
	__u32 contexts = query_limits(checked(device_open(0))).user_contexts;

	for (__u32 i = 0; i <= contexts; i++)
		ASSERT_GE(device_open_primary(0), 0);
	let_device_run();
}
