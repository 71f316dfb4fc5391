// SPDX-License-Identifier: MIT
/* Faults and hangs, real and on demand: who dies, who is told, and what is left to look at. */

#include <linux/netlink.h>

#include "selftest.h"
#include "vgpu_dump.h"

#define DUMP DEVICE_SYSFS "/devcoredump/data"

CLIENT_FIXTURE(recovery)

static struct job hang_job(const struct client *client)
{
	checked(set_timeout(client->fd, 20));
	return launch_job(client, KERNEL_HANG, 1, 40, (struct params){});
}

static bool new_client_works(void)
{
	struct client client = client_open();
	bool works = client_works(&client);

	client_close(&client);
	return works;
}

TEST_F(recovery, fault_names_its_place)
{
	struct client *client = &self->client;
	/* Only the last thread, number 19 of block 2, is past the end. */
	struct params params = { .out = WORD(MEMORY_WORDS - 59), .in = WORD(0) };
	struct drm_vgpu_queue_state state;
	struct vgpu_fault fault;

	EXPECT_EQ(-EIO, job_run(client, launch_job(client, KERNEL_ADD, 3, 20, params)));
	state = queue_state(self->fd, client->queue, &fault);
	EXPECT_EQ(DRM_VGPU_STATE_DEAD | DRM_VGPU_STATE_GUILTY, state.state);
	EXPECT_EQ(1, state.first_failed);
	EXPECT_EQ(VGPU_FAULT_ADDRESS, fault.reason);
	EXPECT_EQ(VGPU_PACKET_LAUNCH, fault.packet);
	EXPECT_EQ(client->program, fault.program);
	EXPECT_EQ(KERNEL_ADD, fault.function);
	EXPECT_EQ(2, fault.block[0]);
	EXPECT_EQ(19, fault.thread[0]);
	EXPECT_EQ(VGPU_ACCESS_WRITE, fault.access);
	EXPECT_EQ(MEMORY + MEMORY_SIZE, fault.address);
}

TEST_F(recovery, only_the_guilty_context_dies)
{
	struct client *guilty = &self->client, innocent = client_open();
	__u32 sibling = client_add_queue(guilty);
	int gate = job_start(&innocent, innocent.queue, gate_job(&innocent));
	int beside = job_start(guilty, sibling, endless_job(guilty, WORD(2)));
	int hang = job_start_after(guilty, guilty->queue, hang_job(guilty), gate);
	int later = job_start(guilty, guilty->queue, store_job(WORD(0), 1));
	int dependant = job_start_after(&innocent, innocent.queue, store_job(WORD(0), 1), hang);
	struct vgpu_fault fault;

	innocent.memory[GATE_OPEN] = 1;
	EXPECT_EQ(-ETIMEDOUT, fence_finish(hang));
	EXPECT_EQ(-ECANCELED, fence_finish(later));
	EXPECT_EQ(-ECANCELED, fence_finish(beside));
	EXPECT_EQ(-ECANCELED, fence_finish(dependant));
	EXPECT_EQ(0, guilty->memory[0] | innocent.memory[0]);

	EXPECT_EQ(DRM_VGPU_STATE_DEAD, queue_state(self->fd, sibling, &fault).state);
	EXPECT_EQ(VGPU_FAULT_TIMEOUT, fault.reason);
	EXPECT_EQ(KERNEL_HANG, fault.function);
	EXPECT_EQ(-ECANCELED, job_post(guilty, sibling, EMPTY_JOB));

	EXPECT_EQ(0, queue_state(innocent.fd, innocent.queue, NULL).state);
	EXPECT_TRUE(client_works(&innocent));
	EXPECT_TRUE(new_client_works());
}

/* Freeing an earlier job makes the scheduler cancel the work that would have taken the fault. */
TEST(fault_right_after_other_jobs_is_not_lost)
{
	for (int round = 0; round < 20; round++) {
		struct client client = client_open();
		int fence;

		ASSERT_EQ(0, job_post(&client, client.queue, gate_job(&client)));
		for (int i = 0; i < round; i++)
			ASSERT_EQ(0, job_post(&client, client.queue, EMPTY_JOB));
		fence = job_start(&client, client.queue, store_job(0, 0));
		client.memory[GATE_OPEN] = 1;
		ASSERT_EQ(-EIO, fence_finish(fence));
		client_close(&client);
	}
}

TEST_F(recovery, waiting_is_not_running)
{
	struct client *client = &self->client, hog = client_open();
	int gate = job_start(&hog, hog.queue, gate_job(&hog));
	int fence;

	ASSERT_EQ(1, set_timeout(self->fd, 1));
	fence = job_start_after(client, client->queue, EMPTY_JOB, gate);
	usleep(50000);
	hog.memory[GATE_OPEN] = 1;
	EXPECT_EQ(0, fence_finish(fence));
}

TEST_F(recovery, destroying_a_queue_blames_nobody)
{
	struct client *client = &self->client;
	int fence = start_endless(client);
	__u32 count;

	ASSERT_EQ(0, queue_destroy(self->fd, client->queue));
	count = client->memory[0];
	EXPECT_EQ(-ECANCELED, fence_finish(fence));

	client->queue = client_add_queue(client);
	EXPECT_TRUE(client_works(client));
	EXPECT_EQ(count, client->memory[0]);
}

struct dump {
	struct vgpu_fault fault;
	size_t image_size;
	__u32 masks[2];
};

static struct dump take_dump(void)
{
	const struct vgpu_dump_header *header;
	struct dump dump = {};
	size_t size, at;
	char *data;

	await(exists(DUMP));
	data = read_file(DUMP, &size);
	checked(write_text(DUMP, "read"));
	await(!exists(DUMP));
	header = (void *)data;
	must(size > sizeof(*header) && header->magic == VGPU_DUMP_MAGIC);

	for (at = sizeof(*header); at < size;) {
		const struct vgpu_dump_section *section = (void *)(data + at);
		const struct vgpu_dump_path *path = (void *)(section + 1);

		if (section->type == VGPU_DUMP_FAULT)
			memcpy(&dump.fault, section + 1, sizeof(dump.fault));
		if (section->type == VGPU_DUMP_IMAGE)
			dump.image_size = section->size;
		if (section->type == VGPU_DUMP_PATH && path->warp < 2)
			dump.masks[path->warp] |= path->mask;
		at += sizeof(*section) + (section->size + 7) / 8 * 8;
	}
	must(at == size);
	free(data);
	return dump;
}

FIXTURE(dump){};

/* A fresh device has no dump from an earlier test on its way. */
FIXTURE_SETUP(dump)
{
	REQUIRE(exists("/sys/class/devcoredump"), "the kernel has no devcoredump");
	device_unbind();
	await(!exists(DUMP));
	device_bind();
}

FIXTURE_TEARDOWN(dump)
{
}

TEST_F(dump, of_a_hang)
{
	struct client client = client_open();
	struct dump dump;

	ASSERT_EQ(-ETIMEDOUT, job_run(&client, hang_job(&client)));
	dump = take_dump();
	EXPECT_EQ(VGPU_FAULT_TIMEOUT, dump.fault.reason);
	EXPECT_EQ(0xffffffff, dump.masks[0]);
	EXPECT_EQ(0xff, dump.masks[1]);
}

TEST_F(dump, of_a_fault_holds_a_large_program)
{
	const size_t notes_size = 3 << 20;
	struct vgpu_image_header *large = calloc(1, sizeof(struct image) + notes_size);
	struct client client = client_open();
	struct image image;
	struct dump dump;

	assemble_kernels(&image);
	memcpy(large, image.data, image.size);
	large->notes_size = notes_size;
	client.program = checked(program_load(client.fd, large, image.size + notes_size));
	ASSERT_EQ(-EIO,
		  job_run(&client, launch_job(&client, KERNEL_TRAP, 1, 1, (struct params){})));
	client_close(&client);

	dump = take_dump();
	EXPECT_EQ(VGPU_FAULT_TRAP, dump.fault.reason);
	EXPECT_EQ(image.size + notes_size, dump.image_size);
	free(large);
}

CLIENT_FIXTURE(on_demand)

TEST_F(on_demand, hang)
{
	struct vgpu_fault fault;

	ASSERT_EQ(20, set_timeout(self->fd, 20));
	inject("hang\n");
	EXPECT_EQ(-ETIMEDOUT, job_run(&self->client, store_job(WORD(0), 1)));
	queue_state(self->fd, self->client.queue, &fault);
	EXPECT_EQ(VGPU_FAULT_TIMEOUT, fault.reason);
	EXPECT_TRUE(new_client_works());
}

TEST_F(on_demand, fault)
{
	struct vgpu_fault fault;

	inject("fault");
	EXPECT_EQ(-EIO, job_run(&self->client, store_job(WORD(0), 1)));
	queue_state(self->fd, self->client.queue, &fault);
	EXPECT_EQ(VGPU_FAULT_ADDRESS, fault.reason);
	EXPECT_TRUE(new_client_works());
}

TEST_F(on_demand, allocation)
{
	struct client *client = &self->client;

	inject("alloc");
	EXPECT_EQ(-ENOMEM, bo_create(self->fd, MEMORY_SIZE));
	EXPECT_GT(bo_create(self->fd, MEMORY_SIZE), 0);

	inject("alloc");
	EXPECT_EQ(-ENOMEM, job_post(client, client->queue, gate_job(client)));
	EXPECT_TRUE(client_works(client));
}

TEST_F(on_demand, can_be_withdrawn)
{
	inject("fault");
	inject("alloc");
	inject("none");
	EXPECT_TRUE(client_works(&self->client));
	EXPECT_EQ(-EINVAL, write_text(DEVICE_DEBUGFS "/inject", "melt"));
	EXPECT_EQ(-EINVAL, write_text(DEVICE_DEBUGFS "/inject", "hang and then some"));
}

TEST_F(on_demand, lost_device)
{
	int fence = start_endless(&self->client);
	struct vgpu_fault fault;

	inject("lose");
	EXPECT_EQ(-ENODEV, fence_finish(fence));
	EXPECT_EQ(-ENODEV, job_post(&self->client, self->client.queue, EMPTY_JOB));
	EXPECT_EQ(-ENODEV, bo_create(self->fd, MEMORY_SIZE));
	EXPECT_EQ(-ENODEV, device_open(0));
	EXPECT_EQ(DRM_VGPU_STATE_DEAD, queue_state(self->fd, self->client.queue, &fault).state);
	EXPECT_EQ(VGPU_FAULT_DEVICE_LOST, fault.reason);

	device_unbind();
	device_bind();
	EXPECT_TRUE(new_client_works());
}

/* Counts the waiting events of device 0 that have the variable @setting. */
static int count_uevents(int events, const char *setting)
{
	char event[4096];
	int count = 0;
	ssize_t size;

	while ((size = recv(events, event, sizeof(event), MSG_DONTWAIT)) > 0)
		count += strstr(event, "/vgpu.0/") &&
			 memmem(event, size, setting, strlen(setting) + 1);
	return count;
}

TEST(lost_device_asks_to_be_bound_again)
{
	const struct sockaddr_nl kernel = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int events = checked(socket(AF_NETLINK, SOCK_DGRAM, NETLINK_KOBJECT_UEVENT));

	REQUIRE(kernel_is_at_least(6, 15), "the kernel has no WEDGED event");
	checked(bind(events, (const struct sockaddr *)&kernel, sizeof(kernel)));
	inject("lose");
	inject("lose");
	EXPECT_EQ(1, count_uevents(events, "WEDGED=rebind"));

	device_unbind();
	device_bind();
	device_unbind();
	device_bind();
	EXPECT_EQ(0, count_uevents(events, "WEDGED=rebind"));
}
