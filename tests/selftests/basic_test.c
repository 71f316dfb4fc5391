// SPDX-License-Identifier: MIT
/* Each ioctl and packet does what the uAPI says. */

#include <time.h>

#include "selftest.h"

CLIENT_FIXTURE(basic)

TEST_F(basic, names_itself)
{
	char name[16] = "";
	struct drm_version version = { .name = name, .name_len = sizeof(name) - 1 };
	struct drm_vgpu_info info = query_info(self->fd);

	ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VERSION, &version));
	EXPECT_STREQ(DRM_VGPU_NAME, name);
	EXPECT_EQ(1, version.version_major);
	EXPECT_EQ(0, info.index);
	EXPECT_EQ(VGPU_ISA_VERSION, info.isa_version);
	EXPECT_EQ(getpagesize(), info.page_size);
	EXPECT_GE(info.nr_sms, 1);
	EXPECT_EQ(read_number("/sys/module/vgpu/parameters/timeout_ms", ""), info.timeout_ms);
}

TEST_F(basic, tells_its_profile)
{
	struct vgpu_profile profile = {};
	struct drm_vgpu_dev_query args = { .type = DRM_VGPU_QUERY_PROFILE,
					   .size = sizeof(profile),
					   .pointer = POINTER(&profile) };

	ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_DEV_QUERY, &args));
	EXPECT_EQ(75, profile.capability);
	EXPECT_EQ(16, profile.sm_blocks);
	EXPECT_EQ(32, profile.sm_warps);
	EXPECT_EQ(65536, profile.sm_shared_size);
	EXPECT_EQ(65536, profile.block_shared_size);
}

TEST_F(basic, plays_each_profile)
{
	static const struct vgpu_profile profiles[] = VGPU_PROFILES;
	struct vgpu_profile answer;
	struct drm_vgpu_dev_query query = { DRM_VGPU_QUERY_PROFILE, sizeof(answer),
					    POINTER(&answer) };

	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++) {
		struct drm_vgpu_profile_set set = { POINTER(&profiles[i]), sizeof(answer), 0 };
		struct job job = launch_job(&self->client, KERNEL_ADD, 4, 8,
					    (struct params){ .out = WORD(0), .in = WORD(0) });

		ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_PROFILE_SET, &set));
		ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_DEV_QUERY, &query));
		EXPECT_EQ(0, memcmp(&answer, &profiles[i], sizeof(answer)));
		job.launch.packet.shared_size = answer.block_shared_size;
		EXPECT_EQ(0, job_run(&self->client, job));
		job.launch.packet.shared_size += answer.reserved_shared_size + 1;
		EXPECT_EQ(-EINVAL, submit(self->fd, job_args(self->client.queue, &job)));
	}
}

TEST_F(basic, query_fits_any_size)
{
	struct drm_vgpu_dev_query args = { .type = DRM_VGPU_QUERY_INFO };
	__u8 room[sizeof(struct drm_vgpu_info) + 9];

	ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_DEV_QUERY, &args));
	EXPECT_EQ(sizeof(struct drm_vgpu_info), args.size);

	args.pointer = POINTER(room);
	for (__u32 size = 4; size < sizeof(room); size += 4) {
		memset(room, 0xff, sizeof(room));
		args.size = size;
		ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_DEV_QUERY, &args));
		EXPECT_EQ(0, room[size - 1]);
		EXPECT_EQ(0xff, room[size]);
	}
}

TEST_F(basic, buffer_lives_while_it_is_bound_or_mapped)
{
	__u64 before = memory_used(self->fd);
	__u32 bo = checked(bo_create(self->fd, MEMORY_SIZE));
	__u32 *words = bo_map(self->fd, bo, MEMORY_SIZE);

	ASSERT_EQ(0, vm_bind(self->fd, bo, 0, ELSEWHERE, MEMORY_SIZE, 0));
	ASSERT_EQ(0, bo_close(self->fd, bo));
	ASSERT_EQ(0, job_run(&self->client, store_job(ELSEWHERE, 7)));
	ASSERT_EQ(0, vm_unbind(self->fd, ELSEWHERE, MEMORY_SIZE));
	EXPECT_EQ(7, words[0]);
	EXPECT_EQ(before + MEMORY_SIZE, memory_used(self->fd));

	munmap(words, MEMORY_SIZE);
	EXPECT_EQ(before, memory_used(self->fd));
}

TEST_F(basic, split_mapping_keeps_its_pages)
{
	size_t page = getpagesize();
	__u32 bo = checked(bo_create(self->fd, 200 * page));
	__u8 *whole = bo_map(self->fd, bo, 200 * page);
	__u8 *split = bo_map(self->fd, bo, 200 * page);

	for (size_t i = 0; i < 200; i++)
		whole[i * page] = i;
	ASSERT_EQ(0, munmap(split, 3 * page));
	for (size_t i = 3; i < 200; i++)
		ASSERT_EQ(i, split[i * page]);
}

TEST_F(basic, parts_of_a_buffer_bind_apart)
{
	__u32 bo = checked(bo_create(self->fd, 3 * MEMORY_SIZE));
	__u32 *words = bo_map(self->fd, bo, 3 * MEMORY_SIZE);

	ASSERT_EQ(0, vm_bind(self->fd, bo, 2 * MEMORY_SIZE, ELSEWHERE, MEMORY_SIZE, 0));
	ASSERT_EQ(0, vm_bind(self->fd, bo, 0, ELSEWHERE + MEMORY_SIZE, MEMORY_SIZE, 0));
	ASSERT_EQ(0, job_run(&self->client, fill_job(ELSEWHERE + MEMORY_SIZE - 4, 9, 8)));
	EXPECT_EQ(9, words[3 * MEMORY_WORDS - 1]);
	EXPECT_EQ(9, words[0]);
	EXPECT_EQ(0, words[1]);
	EXPECT_EQ(0, words[MEMORY_WORDS]);
}

TEST_F(basic, launch)
{
	EXPECT_TRUE(client_works(&self->client));
}

static __u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}

TEST_F(basic, packets_run_in_order)
{
	const struct job parts[] = {
		fill_job(WORD(0), 5, 64),
		launch_job(&self->client, KERNEL_ADD, 1, 16,
			   (struct params){ WORD(16), WORD(0), 1, 0 }),
		copy_job(WORD(32), WORD(16), 64),
		timestamp_job(WORD(48)),
		store_job(WORD(50), 77),
	};
	struct drm_vgpu_submit args = { .queue = self->client.queue };
	volatile __u32 *memory = self->client.memory;
	char packets[sizeof(parts)];
	__u64 start = now_ns(), stamp;

	args.packets = POINTER(packets);
	for (size_t i = 0; i < ARRAY_SIZE(parts); args.size += parts[i++].size)
		memcpy(packets + args.size, &parts[i].launch, parts[i].size);
	ASSERT_EQ(0, fence_finish(job_start_with(&self->client, args, -1)));

	for (__u32 i = 0; i < 16; i++)
		EXPECT_EQ(6 + i, memory[32 + i]);
	stamp = memory[48] | (__u64)memory[49] << 32;
	EXPECT_LE(start, stamp);
	EXPECT_LE(stamp, now_ns());
	EXPECT_EQ(77, memory[50]);
}

TEST_F(basic, jobs_are_numbered)
{
	struct drm_vgpu_submit args = { .queue = self->client.queue };
	struct drm_vgpu_queue_state state;
	struct vgpu_fault fault;

	for (__u64 i = 1; i <= 3; i++) {
		ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_SUBMIT, &args));
		EXPECT_EQ(i, args.seqno);
	}
	ASSERT_EQ(0, job_run(&self->client, EMPTY_JOB));

	state = queue_state(self->fd, self->client.queue, &fault);
	EXPECT_EQ(4, state.submitted);
	EXPECT_EQ(4, state.completed);
	EXPECT_EQ(0, state.failed | state.first_failed | state.state);
	EXPECT_EQ(VGPU_FAULT_NONE, fault.reason);
}

TEST_F(basic, job_keeps_its_program)
{
	struct client *client = &self->client;
	struct job add = launch_job(client, KERNEL_ADD, 1, 1,
				    (struct params){ MEMORY, MEMORY, 3, 0 });
	int fence;

	ASSERT_EQ(0, job_post(client, client->queue, gate_job(client)));
	fence = job_start(client, client->queue, add);
	ASSERT_EQ(0, program_destroy(self->fd, client->program));
	EXPECT_EQ(-ENOENT, job_post(client, client->queue, add));

	client->memory[GATE_OPEN] = 1;
	EXPECT_EQ(0, fence_finish(fence));
	EXPECT_EQ(3, client->memory[0]);
}

TEST_F(basic, refused_program_is_explained)
{
	char text[DRM_VGPU_MESSAGE_SIZE] = "";
	struct drm_vgpu_program_load args = { .message = { POINTER(text), sizeof(text), 0 } };
	struct image image;
	struct vgpu_insn *last;

	assemble_kernels(&image);
	last = (struct vgpu_insn *)((char *)image.data + image.size) - 1;
	last->opcode = 0xffff;
	args.image = POINTER(image.data);
	args.size = image.size;
	EXPECT_EQ(-EINVAL, call(self->fd, DRM_IOCTL_VGPU_PROGRAM_LOAD, &args));
	NOTING(EXPECT_TRUE(strstr(text, "opcode")), "it said: %s", text);

	memset(text, 'x', sizeof(text));
	args.message.size = 4;
	EXPECT_EQ(-EINVAL, call(self->fd, DRM_IOCTL_VGPU_PROGRAM_LOAD, &args));
	EXPECT_EQ(3, strlen(text));
	EXPECT_EQ('x', text[4]);
}

TEST_F(basic, refused_job_is_explained)
{
	struct job job = launch_job(&self->client, KERNEL_ADD, 1, 1025, (struct params){});
	struct drm_vgpu_submit args = job_args(self->client.queue, &job);
	char text[DRM_VGPU_MESSAGE_SIZE] = "";

	args.message = (struct drm_vgpu_message){ POINTER(text), sizeof(text), 0 };
	EXPECT_EQ(-EINVAL, submit(self->fd, args));
	NOTING(EXPECT_TRUE(strstr(text, "1025")), "it said: %s", text);
}

TEST_F(basic, timeout_can_only_be_lowered)
{
	__u32 ceiling = query_info(self->fd).timeout_ms;

	REQUIRE(ceiling, "the device has no timeout");
	EXPECT_EQ(1, set_timeout(self->fd, 1));
	EXPECT_EQ(ceiling, set_timeout(self->fd, 0));
	EXPECT_EQ(ceiling, set_timeout(self->fd, ceiling + 1));
	EXPECT_EQ(ceiling, set_timeout(self->fd, (1ull << 32) + 1));
}

TEST(needs_no_privilege)
{
	int fd = checked(device_open_as(ALICE));
	struct client client;

	become(ALICE);
	client = client_adopt(fd);
	EXPECT_GT(queue_create(fd, DRM_VGPU_PRIORITY_HIGH), 0);
	EXPECT_TRUE(client_works(&client));
}
