// SPDX-License-Identifier: MIT
/* What is shared outlives the process, the file and the device, and holds the module. */

#include <poll.h>
#include <sys/ioctl.h>

#include <linux/dma-buf.h>
#include <linux/sync_file.h>

#include "lib/requests.h"
#include "selftest.h"

MODULE_FIXTURE(lifetime, "")

static struct sync_fence_info describe(int fence)
{
	struct sync_fence_info part = {};
	struct sync_file_info info = { .num_fences = 1, .sync_fence_info = POINTER(&part) };

	checked(call(fence, SYNC_IOC_FILE_INFO, &info));
	return part;
}

/* The names come from the module's code. Newer kernels stop asking it once a fence has signalled. */
static bool has_our_names(int fence)
{
	struct sync_fence_info part = describe(fence);

	return !strcmp(part.driver_name, DRM_VGPU_NAME) && !strcmp(part.obj_name, DRM_VGPU_NAME);
}

TEST_F(lifetime, sync_files)
{
	struct client client = client_open();
	int done = job_start(&client, client.queue, EMPTY_JOB);
	int running = start_endless(&client);
	int waiting = job_start_after(&client, client_add_queue(&client), EMPTY_JOB, running);
	bool attached;

	EXPECT_TRUE(has_our_names(running));
	EXPECT_TRUE(has_our_names(waiting));
	client_close(&client);
	device_unbind();
	await(fence_status(waiting));

	attached = has_our_names(done);
	if (attached)
		EXPECT_EQ(-EWOULDBLOCK, module_try_unload());
	if (kernel_is_at_least(7, 3))
		module_unload();

	EXPECT_EQ(1, describe(done).status);
	EXPECT_EQ(-ECANCELED, describe(running).status);
	close(done);
	close(running);

	/* A job that never reached a ring holds the module just as well. */
	if (attached)
		EXPECT_EQ(-EWOULDBLOCK, module_try_unload());
	EXPECT_EQ(attached, has_our_names(waiting));
	EXPECT_EQ(-ECANCELED, describe(waiting).status);
	close(waiting);
	module_unload();
}

TEST_F(lifetime, dma_buf)
{
	struct client client = client_open();
	struct drm_vgpu_submit_buffer buffer = { client.bo, DRM_VGPU_BUFFER_WRITE };
	struct job job = fill_job(MEMORY, 0xabcd, MEMORY_SIZE);
	struct drm_vgpu_submit args = job_args(client.queue, &job);
	struct dma_buf_export_sync_file fences = { .flags = DMA_BUF_SYNC_RW };
	struct dma_buf_sync sync = { DMA_BUF_SYNC_START | DMA_BUF_SYNC_READ };
	int dma_buf = checked(bo_export(client.fd, client.bo));
	__u32 *words;

	args.buffers = ARRAY_OF(&buffer, 1);
	ASSERT_EQ(0, fence_finish(job_start_with(&client, args, -1)));
	client_close(&client);
	device_unbind();
	EXPECT_EQ(-EWOULDBLOCK, module_try_unload());

	EXPECT_EQ(MEMORY_SIZE, lseek(dma_buf, 0, SEEK_END));
	EXPECT_EQ(1, poll(&(struct pollfd){ .fd = dma_buf, .events = POLLOUT }, 1, 0));
	EXPECT_EQ(0, call(dma_buf, DMA_BUF_IOCTL_SYNC, &sync));
	ASSERT_EQ(0, call(dma_buf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &fences));
	EXPECT_EQ(0, fence_finish(fences.fd));
	words = mmap(NULL, MEMORY_SIZE, PROT_READ, MAP_SHARED, dma_buf, 0);
	ASSERT_NE(MAP_FAILED, words);
	EXPECT_EQ(0xabcd, words[MEMORY_WORDS - 1]);

	device_bind();
	client = client_open();
	ASSERT_EQ(0, vm_bind(client.fd, checked(bo_import(client.fd, dma_buf)), 0, ELSEWHERE,
			     MEMORY_SIZE, 0));
	close(dma_buf);
	munmap(words, MEMORY_SIZE);
	EXPECT_EQ(0, job_run(&client, copy_job(WORD(0), ELSEWHERE, 4)));
	EXPECT_EQ(0xabcd, client.memory[0]);
	client_close(&client);
	module_unload();
}

static void *submit_until_refused(void *arg)
{
	struct client *client = arg;
	long err;

	do {
		err = job_post(client, client->queue, EMPTY_JOB);
	} while (!err);
	return (void *)err;
}

TEST_F(lifetime, unbind_during_an_endless_kernel)
{
	struct client client = client_open(), other = client_open();
	struct props props = props_create(&client);
	__u32 room = query_limits(client.fd).queue_jobs;
	int fences[3] = { start_endless(&client) };
	struct request request;
	pthread_t thread;
	void *refusal;

	fences[1] = job_start(&client, client.queue, EMPTY_JOB);
	fences[2] = job_start_after(&other, other.queue, EMPTY_JOB, fences[1]);
	thread = start_thread(submit_until_refused, &client);
	await(queue_state(client.fd, client.queue, NULL).submitted == room);

	device_unbind();
	for (size_t i = 0; i < ARRAY_SIZE(fences); i++)
		EXPECT_EQ(-ENODEV, fence_finish(fences[i]));
	pthread_join(thread, &refusal);
	EXPECT_EQ(-ENODEV, (long)refusal);
	for (int id = 0; id < NR_REQUESTS; id++) {
		request_init(&request, id, &props);
		EXPECT_EQ(-ENODEV, request_call(client.fd, &request));
	}
	EXPECT_EQ(-ENODEV, device_open(0));
	EXPECT_NE(0, client.memory[0]);

	device_bind();
	let_device_run();
	EXPECT_EQ(-ENODEV, job_post(&client, client.queue, EMPTY_JOB));
}

TEST(producer_is_killed)
{
	struct client consumer = client_open();
	int sockets[2], produced, consumed;
	pid_t child;

	checked(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
	child = spawn();
	if (!child) {
		struct client producer = client_open();

		send_fd(sockets[1], start_endless(&producer));
		_exit(pause());
	}
	close(sockets[1]);
	produced = receive_fd(sockets[0]);
	consumed = job_start_after(&consumer, consumer.queue, store_job(WORD(0), 1), produced);

	kill(child, SIGKILL);
	EXPECT_EQ(-ECANCELED, fence_finish(produced));
	EXPECT_EQ(-ECANCELED, fence_finish(consumed));
	EXPECT_EQ(-SIGKILL, reap(child));
	EXPECT_EQ(0, consumer.memory[0]);
	EXPECT_TRUE(client_works(&consumer));
}

TEST_F(lifetime, hundred_loads)
{
	for (int cycle = 0; cycle < 100; cycle++) {
		struct client client;

		module_reload("");
		client = client_open();
		ASSERT_TRUE(client_works(&client));
		ASSERT_EQ(0, job_post(&client, client.queue,
				      cycle % 2 ? endless_job(&client, WORD(0)) : store_job(0, 0)));
		client_close(&client);
	}
}

TEST_F(lifetime, having_no_timeout_taints_the_kernel)
{
	const long long by_user = 1 << 6;
	long long before = read_number("/proc/sys/kernel/tainted", "");

	module_reload("timeout_ms=1");
	EXPECT_EQ(before, read_number("/proc/sys/kernel/tainted", ""));
	module_reload("timeout_ms=0");
	EXPECT_EQ(before | by_user, read_number("/proc/sys/kernel/tainted", ""));
}

TEST_F(lifetime, bad_parameters_are_refused)
{
	module_unload();
	EXPECT_EQ(-EINVAL, module_load("devices=0"));
	EXPECT_EQ(-EINVAL, module_load("devices=17"));
	EXPECT_EQ(-EINVAL, module_load("sms=257"));
}
