// SPDX-License-Identifier: MIT
/* A valid request with one field spoiled is refused, with the right errno and no effect. */

#include "lib/requests.h"
#include "selftest.h"

#define KERNEL_POINTER 0xffff888000000000ull
#define UNMAPPED 0x1000ull
#define LAST_PAGES (-(__u64)MEMORY_SIZE)
#define NO_HANDLE 0x7fffffffu

struct spoiler {
	enum drm_vgpu_ioctl_id id;
	const char *text;
	size_t offset;
	size_t size;
	__u64 value;
	int error;
};

#define SPOIL(ID, field, value, error)          \
	{ DRM_VGPU_##ID,                        \
	  #field " = " #value,                  \
	  offsetof(struct request, field),      \
	  sizeof(((struct request *)0)->field), \
	  value,                                \
	  error }
#define SPOIL_FLAGS(ID, field) SPOIL(ID, field, 4, EINVAL), SPOIL(ID, field, 1u << 31, EINVAL)
#define SPOIL_HANDLE(ID, field)                                           \
	SPOIL(ID, field, 0, ENOENT), SPOIL(ID, field, NO_HANDLE, ENOENT), \
		SPOIL(ID, field, ~0u, ENOENT)
#define SPOIL_POINTER(ID, field)                                                      \
	SPOIL(ID, field, UNMAPPED, EFAULT), SPOIL(ID, field, KERNEL_POINTER, EFAULT), \
		SPOIL(ID, field, -8ull, EFAULT)
#define SPOIL_ARRAY(array)                                     \
	SPOIL_POINTER(SUBMIT, submit.array.pointer),           \
		SPOIL(SUBMIT, submit.array.count, 257, E2BIG), \
		SPOIL(SUBMIT, submit.array.count, ~0u, E2BIG), \
		SPOIL(SUBMIT, submit.array.stride, 0, EINVAL), \
		SPOIL(SUBMIT, submit.array.stride, 4, EINVAL), \
		SPOIL(SUBMIT, submit.array.stride, ~0u, EINVAL)
#define SPOIL_LAUNCH(field, value) SPOIL(SUBMIT, job.launch.packet.field, value, EINVAL)

static const struct spoiler spoilers[] = {
	SPOIL(DEV_QUERY, dev_query.type, DRM_VGPU_QUERY_PROFILE + 1, EINVAL),
	SPOIL(DEV_QUERY, dev_query.type, ~0u, EINVAL),
	SPOIL(DEV_QUERY, dev_query.size, ~0u, EINVAL),
	SPOIL_POINTER(DEV_QUERY, dev_query.pointer),

	SPOIL(CONTEXT_SET, context_set.param, 1, EINVAL),
	SPOIL(CONTEXT_SET, context_set.pad, 1, EINVAL),

	SPOIL(PROFILE_SET, profile_set.pad, 1, EINVAL),
	SPOIL(PROFILE_SET, profile_set.profile, 0, EFAULT),
	SPOIL(PROFILE_SET, profile_set.size, 28, EINVAL),
	SPOIL(PROFILE_SET, profile_set.size, 4097, EINVAL),
	SPOIL(PROFILE_SET, profile.sm_blocks, 0, EINVAL),
	SPOIL(PROFILE_SET, profile.sm_blocks, 33, EINVAL),
	SPOIL(PROFILE_SET, profile.sm_warps, 31, EINVAL),
	SPOIL(PROFILE_SET, profile.sm_warps, 65, EINVAL),
	SPOIL(PROFILE_SET, profile.sm_shared_size, VGPU_MAX_SHARED_SIZE + 256, EINVAL),
	SPOIL(PROFILE_SET, profile.reserved_shared_size, 0xffffffff, EINVAL),
	SPOIL(PROFILE_SET, profile.shared_granule, 0, EINVAL),
	SPOIL(PROFILE_SET, profile.cluster_blocks, 1, EINVAL),
	SPOIL(PROFILE_SET, profile.large_cluster_blocks, VGPU_MAX_CLUSTER_BLOCKS + 1, EINVAL),
	SPOIL(PROFILE_SET, profile.pad, 1, EINVAL),

	SPOIL(BO_CREATE, bo_create.size, 0, EINVAL),
	SPOIL(BO_CREATE, bo_create.size, 1, EINVAL),
	SPOIL(BO_CREATE, bo_create.size, ~0ull, EINVAL),
	SPOIL(BO_CREATE, bo_create.size, LAST_PAGES, ENOSPC),
	SPOIL(BO_CREATE, bo_create.size, 1ull << 63, ENOSPC),
	SPOIL_FLAGS(BO_CREATE, bo_create.flags),

	SPOIL(BO_USERPTR, bo_userptr.address, 0, EFAULT),
	SPOIL(BO_USERPTR, bo_userptr.address, 1, EINVAL),
	SPOIL(BO_USERPTR, bo_userptr.address, KERNEL_POINTER, EFAULT),
	SPOIL(BO_USERPTR, bo_userptr.address, LAST_PAGES, EINVAL),
	SPOIL(BO_USERPTR, bo_userptr.size, 0, EINVAL),
	SPOIL(BO_USERPTR, bo_userptr.size, 100, EINVAL),
	SPOIL(BO_USERPTR, bo_userptr.size, LAST_PAGES, EINVAL),
	SPOIL(BO_USERPTR, bo_userptr.size, 1ull << 62, ENOMEM),
	SPOIL_FLAGS(BO_USERPTR, bo_userptr.flags),

	SPOIL_HANDLE(BO_MMAP_OFFSET, bo_mmap_offset.handle),
	SPOIL(BO_MMAP_OFFSET, bo_mmap_offset.pad, 1, EINVAL),

	SPOIL_HANDLE(VM_BIND, vm_bind.handle),
	SPOIL_FLAGS(VM_BIND, vm_bind.flags),
	SPOIL(VM_BIND, vm_bind.offset, 8, EINVAL),
	SPOIL(VM_BIND, vm_bind.offset, MEMORY_SIZE, EINVAL),
	SPOIL(VM_BIND, vm_bind.offset, LAST_PAGES, EINVAL),
	SPOIL(VM_BIND, vm_bind.address, 0, EINVAL),
	SPOIL(VM_BIND, vm_bind.address, ELSEWHERE + 8, EINVAL),
	SPOIL(VM_BIND, vm_bind.address, VGPU_WINDOW_SHARED - MEMORY_SIZE, EINVAL),
	SPOIL(VM_BIND, vm_bind.address, LAST_PAGES, EINVAL),
	SPOIL(VM_BIND, vm_bind.address, MEMORY, EEXIST),
	SPOIL(VM_BIND, vm_bind.address, MEMORY - MEMORY_SIZE, EEXIST),
	SPOIL(VM_BIND, vm_bind.size, 0, EINVAL),
	SPOIL(VM_BIND, vm_bind.size, 8, EINVAL),
	SPOIL(VM_BIND, vm_bind.size, 3 * MEMORY_SIZE, EINVAL),
	SPOIL(VM_BIND, vm_bind.size, LAST_PAGES, EINVAL),

	SPOIL(VM_UNBIND, vm_unbind.address, 0, EINVAL),
	SPOIL(VM_UNBIND, vm_unbind.address, MEMORY + 8, EINVAL),
	SPOIL(VM_UNBIND, vm_unbind.address, LAST_PAGES, EINVAL),
	SPOIL(VM_UNBIND, vm_unbind.address, ELSEWHERE, ENOENT),
	SPOIL(VM_UNBIND, vm_unbind.size, 0, EINVAL),
	SPOIL(VM_UNBIND, vm_unbind.size, 8, EINVAL),
	SPOIL(VM_UNBIND, vm_unbind.size, 2 * MEMORY_SIZE, ENOENT),
	SPOIL(VM_UNBIND, vm_unbind.size, LAST_PAGES, EINVAL),

	SPOIL_POINTER(PROGRAM_LOAD, program_load.image),
	SPOIL(PROGRAM_LOAD, program_load.size, 0, EINVAL),
	SPOIL(PROGRAM_LOAD, program_load.size, 101, EINVAL),
	SPOIL(PROGRAM_LOAD, program_load.size, VGPU_MAX_IMAGE_SIZE + 1, E2BIG),
	SPOIL(PROGRAM_LOAD, program_load.size, ~0ull, E2BIG),
	SPOIL_FLAGS(PROGRAM_LOAD, program_load.flags),
	SPOIL(PROGRAM_LOAD, program_load.message.pad, 1, EINVAL),
	SPOIL(PROGRAM_LOAD, image.data[0], 0, EINVAL),
	SPOIL(PROGRAM_LOAD, image.data[1], ~0ull, EINVAL),
	SPOIL(PROGRAM_LOAD, image.data[2], ~0ull, EINVAL),

	SPOIL_HANDLE(PROGRAM_DESTROY, program_destroy.handle),
	SPOIL(PROGRAM_DESTROY, program_destroy.pad, 1, EINVAL),

	SPOIL(QUEUE_CREATE, queue_create.priority, 3, EINVAL),
	SPOIL(QUEUE_CREATE, queue_create.priority, ~0u, EINVAL),
	SPOIL_FLAGS(QUEUE_CREATE, queue_create.flags),
	SPOIL(QUEUE_CREATE, queue_create.pad, 1, EINVAL),

	SPOIL_HANDLE(QUEUE_DESTROY, queue_destroy.handle),
	SPOIL(QUEUE_DESTROY, queue_destroy.pad, 1, EINVAL),

	SPOIL_HANDLE(QUEUE_STATE, queue_state.handle),
	SPOIL_POINTER(QUEUE_STATE, queue_state.fault),
	SPOIL(QUEUE_STATE, queue_state.fault_size, ~0u, EINVAL),
	SPOIL(QUEUE_STATE, queue_state.pad, 1, EINVAL),

	SPOIL_HANDLE(SUBMIT, submit.queue),
	SPOIL_FLAGS(SUBMIT, submit.flags),
	SPOIL_POINTER(SUBMIT, submit.packets),
	SPOIL(SUBMIT, submit.size, 1, EINVAL),
	SPOIL(SUBMIT, submit.size, sizeof(struct launch) - 8, EINVAL),
	SPOIL(SUBMIT, submit.size, VGPU_MAX_JOB_SIZE + 8, E2BIG),
	SPOIL(SUBMIT, submit.size, (1ull << 32) + sizeof(struct launch), E2BIG),
	SPOIL(SUBMIT, submit.message.pad, 1, EINVAL),
	SPOIL_ARRAY(syncs),
	SPOIL_HANDLE(SUBMIT, syncs[0].handle),
	SPOIL_HANDLE(SUBMIT, syncs[2].handle),
	SPOIL_FLAGS(SUBMIT, syncs[2].flags),
	SPOIL(SUBMIT, syncs[0].point, ~0ull, EINVAL),
	SPOIL_ARRAY(buffers),
	SPOIL_HANDLE(SUBMIT, buffers[1].handle),
	SPOIL_FLAGS(SUBMIT, buffers[1].flags),

	SPOIL_LAUNCH(header.type, 0),
	SPOIL_LAUNCH(header.type, 0xffff),
	SPOIL_LAUNCH(header.flags, 0x8000),
	SPOIL_LAUNCH(header.size, 0),
	SPOIL_LAUNCH(header.size, -8u),
	SPOIL_HANDLE(SUBMIT, job.launch.packet.program),
	SPOIL_LAUNCH(function, NR_KERNELS),
	SPOIL_LAUNCH(grid[0], 0),
	SPOIL_LAUNCH(grid[1], 0),
	SPOIL_LAUNCH(grid[2], 0),
	SPOIL_LAUNCH(grid[0], VGPU_MAX_GRID_X + 1),
	SPOIL_LAUNCH(grid[1], VGPU_MAX_GRID_Y + 1),
	SPOIL_LAUNCH(grid[2], VGPU_MAX_GRID_Z + 1),
	SPOIL_LAUNCH(block[0], 0),
	SPOIL_LAUNCH(block[1], VGPU_MAX_BLOCK_Y),
	SPOIL_LAUNCH(block[1], 1u << 29),
	SPOIL_LAUNCH(block[2], VGPU_MAX_BLOCK_Z + 1),
	SPOIL_LAUNCH(shared_size, VGPU_MAX_SHARED_SIZE + 1),
	SPOIL_LAUNCH(shared_size, ~0u),
	SPOIL_LAUNCH(local_size, 8),
	SPOIL_LAUNCH(local_size, -16u),
	SPOIL_LAUNCH(call_depth, ~0u),
	SPOIL_LAUNCH(param_offset, 0),
	SPOIL_LAUNCH(param_offset, sizeof(struct launch)),
	SPOIL_LAUNCH(param_offset, -8u),
};

CLIENT_FIXTURE(arguments)

TEST(unspoiled_requests_succeed)
{
	struct request request;

	for (int id = 0; id < NR_REQUESTS; id++) {
		struct client client = client_open();
		struct props props = props_create(&client);

		request_init(&request, id, &props);
		NOTING(EXPECT_EQ(0, request_call(client.fd, &request)), "%s", request_names[id]);
		client_close(&client);
	}
}

TEST_F(arguments, spoiled_requests_are_refused)
{
	struct props props = props_create(&self->client);
	__u64 used = memory_used(self->fd);
	struct request request;

	for (size_t i = 0; i < ARRAY_SIZE(spoilers); i++) {
		const struct spoiler *spoiler = &spoilers[i];

		request_init(&request, spoiler->id, &props);
		memcpy((char *)&request + spoiler->offset, &spoiler->value, spoiler->size);
		NOTING(EXPECT_EQ(-spoiler->error, request_call(self->fd, &request)), "%s",
		       spoiler->text);
	}

	EXPECT_EQ(used, memory_used(self->fd));
	EXPECT_EQ(0, read_number("/proc/self/status", "VmPin:"));
	EXPECT_EQ(0, queue_state(self->fd, self->client.queue, NULL).submitted);
	EXPECT_EQ(-EINVAL, syncobj_to_fence(self->fd, props.syncobjs[1]));
	EXPECT_TRUE(client_works(&self->client));
}

TEST_F(arguments, bad_pointer_to_the_request)
{
	struct props props = props_create(&self->client);
	struct request request;

	for (int id = 0; id < NR_REQUESTS; id++) {
		request_init(&request, id, &props);
		EXPECT_EQ(-EFAULT, call(self->fd, request.number, (void *)UNMAPPED));
		EXPECT_EQ(-EFAULT, call(self->fd, request.number, (void *)KERNEL_POINTER));
	}
	EXPECT_EQ(-EINVAL, call(self->fd, request.number + 1, &request.args));
}

TEST_F(arguments, bad_pointer_to_the_message_keeps_the_errno)
{
	struct drm_vgpu_submit args = { .message = { KERNEL_POINTER, ~0u, 0 } };

	EXPECT_EQ(-ENOENT, submit(self->fd, args));
}

TEST_F(arguments, user_memory_with_a_hole)
{
	char *memory = map_anonymous(3 * MEMORY_SIZE, MAP_PRIVATE);

	checked(munmap(memory + MEMORY_SIZE, MEMORY_SIZE));
	EXPECT_EQ(-EFAULT, bo_userptr(self->fd, memory, 3 * MEMORY_SIZE, 0));
	EXPECT_EQ(0, read_number("/proc/self/status", "VmPin:"));
}

/* A fault that maps the buffer takes locks, so submit must not hold them while it copies. */
TEST_F(arguments, may_lie_in_a_buffer_of_the_job)
{
	struct drm_vgpu_submit_buffer *list = bo_map(self->fd, self->client.bo, MEMORY_SIZE);
	struct drm_vgpu_submit args = { .queue = self->client.queue, .buffers = ARRAY_OF(list, 2) };

	self->client.memory[0] = self->client.bo;
	self->client.memory[2] = self->client.bo;
	EXPECT_EQ(0, submit(self->fd, args));
}

TEST_F(arguments, bad_mappings)
{
	struct drm_vgpu_bo_mmap_offset args = { .handle = self->client.bo };

	ASSERT_EQ(0, call(self->fd, DRM_IOCTL_VGPU_BO_MMAP_OFFSET, &args));
	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, 2 * MEMORY_SIZE, PROT_READ, MAP_SHARED, self->fd, args.offset));
	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, MEMORY_SIZE, PROT_WRITE, MAP_PRIVATE, self->fd, args.offset));
	EXPECT_EQ(MAP_FAILED, mremap((void *)self->client.memory, MEMORY_SIZE, 2 * MEMORY_SIZE,
				     MREMAP_MAYMOVE));
}

TEST_F(arguments, largest_grid_runs_until_it_is_stopped)
{
	struct client *client = &self->client;
	struct params params = { .out = WORD(0), .in = WORD(1) };
	struct job job = launch_job(client, KERNEL_WAIT, VGPU_MAX_GRID_X, VGPU_MAX_BLOCK_X, params);
	int fence;

	job.launch.packet.grid[1] = VGPU_MAX_GRID_Y;
	job.launch.packet.grid[2] = VGPU_MAX_GRID_Z;
	fence = job_start(client, client->queue, job);
	await(client->memory[0] > 16 * VGPU_MAX_BLOCK_X);
	ASSERT_EQ(0, queue_destroy(self->fd, client->queue));
	EXPECT_EQ(-ECANCELED, fence_finish(fence));
}

/* Whether at submit or when it runs is the engine's choice. */
TEST(transfers_that_wrap_are_stopped)
{
	struct job jobs[] = {
		copy_job(WORD(0), WORD(1), ~0ull),
		copy_job(-4ull, WORD(0), 8),
		copy_job(WORD(0), -4ull, 8),
		fill_job(WORD(0), 0, -4ull),
		fill_job(-4ull, 0, 8),
		store_job(-8ull, 0),
		store_job(WORD(1), 0),
		timestamp_job(KERNEL_POINTER),
	};

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		struct client client = client_open();
		int err = job_post(&client, client.queue, jobs[i]);

		if (!err)
			await(queue_state(client.fd, client.queue, NULL).completed);
		NOTING(EXPECT_TRUE(err == -EINVAL ||
				   queue_state(client.fd, client.queue, NULL).failed),
		       "job %zu", i);
		client_close(&client);
	}
}
