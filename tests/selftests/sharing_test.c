// SPDX-License-Identifier: MIT
/* Memory that is not the client's alone: PRIME, implicit fences, user memory, several devices. */

#include <glob.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "selftest.h"

/* libdrm does not ship vgem's header. */
struct vgem_fence_attach {
	__u32 handle;
	__u32 flags;
	__u32 fence;
	__u32 pad;
};

struct vgem_fence_signal {
	__u32 fence;
	__u32 flags;
};

#define VGEM_FENCE_WRITE 1
#define VGEM_FENCE_ATTACH DRM_IOWR(DRM_COMMAND_BASE + 1, struct vgem_fence_attach)
#define VGEM_FENCE_SIGNAL DRM_IOW(DRM_COMMAND_BASE + 2, struct vgem_fence_signal)

CLIENT_FIXTURE(sharing)

static __u32 import_elsewhere(const struct client *client, int dma_buf)
{
	__u32 bo = checked(bo_import(client->fd, dma_buf));

	checked(vm_bind(client->fd, bo, 0, ELSEWHERE, MEMORY_SIZE, 0));
	return bo;
}

/* Whether the device reads and writes, at ELSEWHERE, both ends of the memory at @words. */
static bool shares(const struct client *client, volatile __u32 *words)
{
	words[MEMORY_WORDS - 1] = 0xfeed;
	return !job_run(client, copy_job(ELSEWHERE, ELSEWHERE + MEMORY_SIZE - 4, 4)) &&
	       words[0] == 0xfeed;
}

static __u32 *map_shared(int fd)
{
	void *memory = mmap(NULL, MEMORY_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	must(memory != MAP_FAILED);
	return memory;
}

static int start_implicit(const struct client *client, __u32 queue, struct job job, __u32 bo,
			  __u32 flags)
{
	struct drm_vgpu_submit_buffer buffer = { bo, flags };
	struct drm_vgpu_submit args = job_args(queue, &job);

	args.buffers = ARRAY_OF(&buffer, 1);
	return job_start_with(client, args, -1);
}

static bool ready(int dma_buf, short events)
{
	return checked(poll(&(struct pollfd){ .fd = dma_buf, .events = events }, 1, 0));
}

TEST_F(sharing, between_processes)
{
	struct client *client = &self->client;
	int sockets[2];
	pid_t child;

	checked(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
	child = spawn();
	if (!child) {
		struct client consumer = client_adopt(checked(device_open_as(BOB)));
		struct job job = copy_job(ELSEWHERE + 8, ELSEWHERE, 8);
		int fence;

		become(BOB);
		import_elsewhere(&consumer, receive_fd(sockets[1]));
		fence = job_start_after(&consumer, consumer.queue, job, receive_fd(sockets[1]));
		send_fd(sockets[1], fence);
		_exit(!!fence_finish(fence));
	}

	close(sockets[1]);
	ASSERT_EQ(0, job_post(client, client->queue, gate_job(client)));
	send_fd(sockets[0], checked(bo_export(self->fd, client->bo)));
	send_fd(sockets[0], job_start(client, client->queue, store_job(WORD(0), 42)));
	EXPECT_EQ(0, fence_status(receive_fd(sockets[0])));

	client->memory[GATE_OPEN] = 1;
	EXPECT_EQ(0, reap(child));
	EXPECT_EQ(42, client->memory[2]);
}

TEST_F(sharing, export_maps_at_an_offset)
{
	__u32 bo = checked(bo_create(self->fd, 2 * MEMORY_SIZE));
	__u32 *words = bo_map(self->fd, bo, 2 * MEMORY_SIZE);
	int dma_buf = checked(bo_export(self->fd, bo));
	__u32 *half = mmap(NULL, MEMORY_SIZE, PROT_READ, MAP_SHARED, dma_buf, MEMORY_SIZE);

	ASSERT_NE(MAP_FAILED, half);
	words[MEMORY_WORDS] = 3;
	EXPECT_EQ(3, half[0]);
	EXPECT_EQ(bo, bo_import(self->fd, dma_buf));
}

TEST_F(sharing, imports_udmabuf)
{
	int memfd, dma_buf = udmabuf_create(MEMORY_SIZE, &memfd);
	struct drm_vgpu_bo_mmap_offset offset = {};

	REQUIRE(dma_buf >= 0, "the kernel has no udmabuf");
	offset.handle = import_elsewhere(&self->client, dma_buf);
	close(dma_buf);
	EXPECT_TRUE(shares(&self->client, map_shared(memfd)));
	EXPECT_EQ(-EINVAL, call(self->fd, DRM_IOCTL_VGPU_BO_MMAP_OFFSET, &offset));
}

TEST_F(sharing, exporter_is_told_of_cpu_access)
{
	int memfd, dma_buf = udmabuf_create(MEMORY_SIZE, &memfd);
	const char *access;
	char *calls;
	__u32 bo;

	REQUIRE(dma_buf >= 0, "the kernel has no udmabuf");
	REQUIRE(calls_start("begin_cpu_udmabuf end_cpu_udmabuf vgpu_job_started "),
		"the kernel cannot trace these functions");

	/* One binding is refused, one is removed, and one goes with the file. */
	bo = import_elsewhere(&self->client, dma_buf);
	EXPECT_EQ(-EEXIST, vm_bind(self->fd, bo, 0, MEMORY, MEMORY_SIZE, 0));
	EXPECT_EQ(0, vm_bind(self->fd, bo, 0, 2 * ELSEWHERE, MEMORY_SIZE, DRM_VGPU_BIND_READ_ONLY));
	EXPECT_TRUE(shares(&self->client, map_shared(memfd)));
	EXPECT_EQ(0, vm_unbind(self->fd, ELSEWHERE, MEMORY_SIZE));
	client_close(&self->client);

	calls = calls_finish();
	access = strstr(calls, "vgpu_job_started <-");
	ASSERT_NE(NULL, access);
	EXPECT_EQ(3, occurrences(calls, "begin_cpu_udmabuf <-"));
	EXPECT_EQ(3, occurrences(calls, "end_cpu_udmabuf <-"));
	EXPECT_EQ(0, occurrences(access, "begin_cpu_udmabuf <-"));
	EXPECT_EQ(2, occurrences(access, "end_cpu_udmabuf <-"));
	free(calls);
}

static int vgem_open(void)
{
	char path[64];
	glob_t found;

	module_request("vgem");
	if (glob("/sys/devices/*/vgem/drm/card*", 0, NULL, &found))
		return -1;
	snprintf(path, sizeof(path), "/dev/dri%s", strrchr(found.gl_pathv[0], '/'));
	globfree(&found);
	return open(path, O_RDWR);
}

TEST_F(sharing, imports_from_vgem)
{
	struct drm_mode_create_dumb dumb = { .width = MEMORY_WORDS, .height = 1, .bpp = 32 };
	int vgem = vgem_open(), dma_buf;

	REQUIRE(vgem >= 0, "the kernel has no vgem");
	ASSERT_EQ(0, call(vgem, DRM_IOCTL_MODE_CREATE_DUMB, &dumb));
	dma_buf = checked(bo_export(vgem, dumb.handle));
	close(vgem);

	import_elsewhere(&self->client, dma_buf);
	EXPECT_TRUE(shares(&self->client, map_shared(dma_buf)));
}

TEST_F(sharing, exports_to_vgem_and_waits_for_it)
{
	struct vgem_fence_attach attach = { .flags = VGEM_FENCE_WRITE };
	struct client *client = &self->client;
	int dma_buf = checked(bo_export(self->fd, client->bo));
	int vgem = vgem_open(), fence, status;

	REQUIRE(vgem >= 0, "the kernel has no vgem");
	attach.handle = checked(bo_import(vgem, dma_buf));
	ASSERT_EQ(0, call(vgem, VGEM_FENCE_ATTACH, &attach));
	fence = start_implicit(client, client->queue, store_job(WORD(0), 1), client->bo, 0);
	let_device_run();

	/* vgem gives up on its fence after ten seconds. */
	status = fence_status(fence);
	EXPECT_TRUE(!status || ready(dma_buf, POLLIN));
	call(vgem, VGEM_FENCE_SIGNAL, &(struct vgem_fence_signal){ .fence = attach.fence });
	EXPECT_EQ(0, fence_finish(fence));
	EXPECT_EQ(1, client->memory[0]);
}

TEST_F(sharing, implicit_fences_are_opt_in)
{
	struct client *writer = &self->client, reader = client_open();
	int dma_buf = checked(bo_export(self->fd, writer->bo));
	__u32 bo = import_elsewhere(&reader, dma_buf);
	struct job look = copy_job(WORD(0), ELSEWHERE + 4ull * GATE_OPEN, 4);
	int fence;

	ASSERT_EQ(0, job_post(writer, writer->queue, gate_job(writer)));
	EXPECT_TRUE(ready(dma_buf, POLLOUT));
	start_implicit(writer, writer->queue, EMPTY_JOB, writer->bo, DRM_VGPU_BUFFER_WRITE);
	EXPECT_FALSE(ready(dma_buf, POLLIN));

	EXPECT_EQ(0, job_run(&reader, look));
	fence = start_implicit(&reader, reader.queue, look, bo, 0);
	let_device_run();
	EXPECT_EQ(0, fence_status(fence));

	writer->memory[GATE_OPEN] = 1;
	EXPECT_EQ(0, fence_finish(fence));
	EXPECT_EQ(1, reader.memory[0]);
	EXPECT_TRUE(ready(dma_buf, POLLOUT));
}

/* Each queue's fence stays pending, so the reservation object grows through every size. */
TEST_F(sharing, buffer_listed_twice_is_written)
{
	struct client *client = &self->client;
	const struct drm_vgpu_submit_buffer twice[] = {
		{ client->bo, DRM_VGPU_BUFFER_WRITE },
		{ client->bo, 0 },
	};
	int dma_buf = checked(bo_export(self->fd, client->bo));
	struct drm_vgpu_submit args = { .buffers = ARRAY_OF(twice, 2) };

	start_implicit(client, client->queue, gate_job(client), client->bo, 0);
	EXPECT_TRUE(ready(dma_buf, POLLIN));
	for (int i = 0; i < 8; i++) {
		args.queue = client_add_queue(client);
		ASSERT_EQ(0, submit(self->fd, args));
	}
	EXPECT_FALSE(ready(dma_buf, POLLIN));
}

TEST_F(sharing, readers_hold_back_only_writers)
{
	struct client *client = &self->client;
	__u32 doomed = client_add_queue(client);
	int writer;

	start_implicit(client, doomed, endless_job(client, WORD(0)), client->bo, 0);
	EXPECT_EQ(0, fence_finish(start_implicit(client, client->queue, EMPTY_JOB, client->bo, 0)));
	writer = start_implicit(client, client->queue, EMPTY_JOB, client->bo,
				DRM_VGPU_BUFFER_WRITE);
	let_device_run();
	EXPECT_EQ(0, fence_status(writer));

	ASSERT_EQ(0, queue_destroy(self->fd, doomed));
	EXPECT_EQ(0, fence_finish(writer));
}

TEST_F(sharing, failed_writer_cancels_only_those_who_waited)
{
	struct client *client = &self->client;
	__u32 doomed = client_add_queue(client);
	int reader;

	start_implicit(client, doomed, endless_job(client, WORD(0)), client->bo,
		       DRM_VGPU_BUFFER_WRITE);
	reader = start_implicit(client, client->queue, EMPTY_JOB, client->bo, 0);
	ASSERT_EQ(0, queue_destroy(self->fd, doomed));
	EXPECT_EQ(-ECANCELED, fence_finish(reader));
	EXPECT_EQ(0, fence_finish(start_implicit(client, client->queue, EMPTY_JOB, client->bo, 0)));
}

TEST_F(sharing, read_only_binding)
{
	struct client *client = &self->client;
	struct params params = { .out = ELSEWHERE, .in = ELSEWHERE, .value = 1 };
	struct vgpu_fault fault;

	ASSERT_EQ(0, vm_bind(self->fd, client->bo, 0, ELSEWHERE, MEMORY_SIZE,
			     DRM_VGPU_BIND_READ_ONLY));
	client->memory[0] = 5;
	EXPECT_EQ(0, job_run(client, copy_job(WORD(1), ELSEWHERE, 4)));
	EXPECT_EQ(5, client->memory[1]);

	EXPECT_EQ(-EIO, job_run(client, launch_job(client, KERNEL_ADD, 1, 1, params)));
	queue_state(self->fd, client->queue, &fault);
	EXPECT_EQ(VGPU_FAULT_READ_ONLY, fault.reason);
	EXPECT_EQ(5, client->memory[0]);
}

TEST_F(sharing, user_memory_is_pinned_until_unbound)
{
	__u32 *words = map_anonymous(MEMORY_SIZE, MAP_PRIVATE);
	__u32 bo = checked(bo_userptr(self->fd, words, MEMORY_SIZE, 0));

	ASSERT_EQ(0, vm_bind(self->fd, bo, 0, ELSEWHERE, MEMORY_SIZE, 0));
	EXPECT_EQ(-EINVAL, bo_export(self->fd, bo));
	ASSERT_EQ(0, bo_close(self->fd, bo));
	EXPECT_EQ(MEMORY_SIZE, read_number("/proc/self/status", "VmPin:"));

	/* A fork must not leave the device with the child's copy. */
	if (!spawn())
		_exit(pause());
	EXPECT_TRUE(shares(&self->client, words));

	munmap(words, MEMORY_SIZE);
	EXPECT_EQ(0, job_run(&self->client, copy_job(WORD(0), ELSEWHERE, 4)));
	EXPECT_EQ(0xfeed, self->client.memory[0]);
	ASSERT_EQ(0, vm_unbind(self->fd, ELSEWHERE, MEMORY_SIZE));
	EXPECT_EQ(0, read_number("/proc/self/status", "VmPin:"));
}

TEST_F(sharing, user_memory_keeps_its_protection)
{
	__u32 *words = map_anonymous(MEMORY_SIZE, MAP_PRIVATE);
	__u32 bo;

	words[0] = 8;
	checked(mprotect(words, MEMORY_SIZE, PROT_READ));
	EXPECT_EQ(-EFAULT, bo_userptr(self->fd, words, MEMORY_SIZE, 0));
	EXPECT_EQ(-EFAULT, bo_userptr(self->fd, (void *)self->client.memory, MEMORY_SIZE, 0));

	bo = checked(bo_userptr(self->fd, words, MEMORY_SIZE, DRM_VGPU_USERPTR_READ_ONLY));
	EXPECT_EQ(-EACCES, vm_bind(self->fd, bo, 0, ELSEWHERE, MEMORY_SIZE, 0));
	ASSERT_EQ(0, vm_bind(self->fd, bo, 0, ELSEWHERE, MEMORY_SIZE, DRM_VGPU_BIND_READ_ONLY));
	EXPECT_EQ(0, job_run(&self->client, copy_job(WORD(0), ELSEWHERE, MEMORY_SIZE)));
	EXPECT_EQ(8, self->client.memory[0]);
	EXPECT_EQ(-EIO, job_run(&self->client, fill_job(ELSEWHERE, 1, MEMORY_SIZE)));
	EXPECT_EQ(8, words[0]);
}

MODULE_FIXTURE(unloading, "")

TEST_F(unloading, waits_for_the_jobs_of_a_closed_file)
{
	struct drm_mode_create_dumb dumb = { .width = MEMORY_WORDS, .height = 1, .bpp = 32 };
	struct vgem_fence_attach attach = { .flags = VGEM_FENCE_WRITE };
	int vgem = vgem_open(), dma_buf, fence;
	struct client client;

	REQUIRE(vgem >= 0, "the kernel has no vgem");
	ASSERT_EQ(0, call(vgem, DRM_IOCTL_MODE_CREATE_DUMB, &dumb));
	client = client_open();
	dma_buf = checked(bo_export(vgem, dumb.handle));
	attach.handle = dumb.handle;
	ASSERT_EQ(0, call(vgem, VGEM_FENCE_ATTACH, &attach));
	fence = start_implicit(&client, client.queue, EMPTY_JOB, import_elsewhere(&client, dma_buf),
			       0);
	client_close(&client);

	/* vgem gives up on its fence after ten seconds. */
	EXPECT_TRUE(module_try_unload() == -EWOULDBLOCK || fence_status(fence));
	close(vgem);
	close(dma_buf);
	EXPECT_EQ(-ECANCELED, fence_finish(fence));
	module_unload();
}

MODULE_FIXTURE(two_devices, "devices=2 sms=3")

TEST_F(two_devices, share_buffers_and_fences_but_not_fate)
{
	struct client first = client_open(), second = client_adopt(checked(device_open(1)));
	int fence;

	EXPECT_EQ(1, query_info(second.fd).index);
	EXPECT_EQ(3, query_info(second.fd).nr_sms);
	EXPECT_EQ(-ENODEV, device_open(2));
	import_elsewhere(&second, checked(bo_export(first.fd, first.bo)));

	ASSERT_EQ(0, job_post(&first, first.queue, gate_job(&first)));
	fence = job_start(&first, first.queue, store_job(WORD(0), 6));
	fence = job_start_after(&second, second.queue, copy_job(WORD(0), ELSEWHERE, 4), fence);
	first.memory[GATE_OPEN] = 1;
	EXPECT_EQ(0, fence_finish(fence));
	EXPECT_EQ(6, second.memory[0]);

	device_unbind();
	EXPECT_TRUE(shares(&second, first.memory));
	EXPECT_TRUE(client_works(&second));
}

TEST_F(two_devices, share_the_limit_on_pinned_memory)
{
	const struct rlimit limit = { 4 * MEMORY_SIZE, 4 * MEMORY_SIZE };
	void *memory = map_anonymous(limit.rlim_cur + MEMORY_SIZE, MAP_PRIVATE);
	int first = checked(device_open(0)), second = checked(device_open(1)), bo;

	checked(setrlimit(RLIMIT_MEMLOCK, &limit));
	EXPECT_GT(bo_userptr(checked(device_open_as(BOB)), memory, 5 * MEMORY_SIZE, 0), 0);

	become(ALICE);
	bo = checked(bo_userptr(first, memory, 3 * MEMORY_SIZE, 0));
	EXPECT_EQ(-ENOMEM, bo_userptr(second, memory, 2 * MEMORY_SIZE, 0));
	EXPECT_EQ(-EFAULT, bo_userptr(second, NULL, MEMORY_SIZE, 0));
	ASSERT_EQ(0, bo_close(first, bo));
	EXPECT_GT(bo_userptr(second, memory, 4 * MEMORY_SIZE, 0), 0);
}
