// SPDX-License-Identifier: MIT
/* Devices that are made and removed at run time. */

#include "lib/requests.h"
#include "selftest.h"

#define ROUNDS 12

FIXTURE(configfs){};

FIXTURE_SETUP(configfs)
{
	REQUIRE(exists("/sys/kernel/config"), "the kernel has no configfs");
	folder_create("0");
}

FIXTURE_TEARDOWN_PARENT(configfs)
{
	for (int i = 0; i < MAX_DEVICES; i++) {
		char path[64];

		snprintf(path, sizeof(path), CONFIGFS "/%d", i);
		rmdir(path);
	}
}

TEST_F(configfs, device_has_its_own_settings)
{
	struct client first = client_open(), client;
	const struct drm_vgpu_info before = query_info(first.fd);

	EXPECT_EQ(before.timeout_ms, folder_read("0", "timeout_ms"));
	EXPECT_EQ(0, folder_read("0", "enabled"));
	EXPECT_EQ(-ENODEV, device_open(1));

	ASSERT_EQ(0, folder_write("0", "sms", "5\n"));
	ASSERT_EQ(0, folder_write("0", "memory_mb", "8"));
	ASSERT_EQ(0, folder_write("0", "user_memory_mb", "6"));
	ASSERT_EQ(0, folder_write("0", "timeout_ms", "20"));
	ASSERT_EQ(1, folder_enable("0"));
	ASSERT_EQ(1, folder_enable("0"));
	EXPECT_EQ(1, folder_read("0", "enabled"));
	EXPECT_EQ(5, read_number("/sys/devices/platform/vgpu.1/sms", ""));
	EXPECT_EQ(8, read_number("/sys/devices/platform/vgpu.1/memory_mb", ""));

	client = client_adopt(checked(device_open(1)));
	EXPECT_EQ(5, query_info(client.fd).nr_sms);
	EXPECT_EQ(-ENOSPC, bo_create(client.fd, 6 << 20));
	EXPECT_EQ(-ETIMEDOUT, job_run(&client, endless_job(&client, WORD(0))));
	EXPECT_EQ(before.nr_sms, query_info(first.fd).nr_sms);
	EXPECT_TRUE(client_works(&first));
}

TEST_F(configfs, settings_change_only_while_it_is_disabled)
{
	struct client old = client_adopt(checked(device_open(folder_enable("0")))), client;

	EXPECT_EQ(-EBUSY, folder_write("0", "sms", "3"));
	ASSERT_EQ(0, folder_write("0", "enabled", "0"));
	ASSERT_EQ(0, folder_write("0", "enabled", "0"));
	EXPECT_EQ(-ENODEV, device_open(1));

	EXPECT_EQ(0, folder_write("0", "sms", "3"));
	EXPECT_EQ(-ERANGE, folder_write("0", "sms", "257"));
	EXPECT_EQ(-EINVAL, folder_write("0", "sms", "-1"));
	EXPECT_EQ(-ERANGE, folder_write("0", "memory_mb", "4294967296"));
	EXPECT_EQ(-EINVAL, folder_write("0", "timeout_ms", "long"));
	EXPECT_EQ(-EINVAL, folder_write("0", "enabled", "perhaps"));

	client = client_adopt(checked(device_open(folder_enable("0"))));
	EXPECT_EQ(3, query_info(client.fd).nr_sms);
	EXPECT_TRUE(client_works(&client));
	EXPECT_EQ(-ENODEV, job_post(&old, old.queue, EMPTY_JOB));
}

TEST_F(configfs, numbers_run_out_and_are_used_again)
{
	for (int i = 1; i < MAX_DEVICES; i++) {
		char name[16];

		snprintf(name, sizeof(name), "%d", i);
		folder_create(name);
		ASSERT_EQ(i, folder_enable(name));
	}
	EXPECT_EQ(-ENOSPC, folder_write("0", "enabled", "1"));
	EXPECT_EQ(0, folder_read("0", "enabled"));
	folder_remove("7");
	EXPECT_EQ(7, folder_enable("0"));
}

TEST_F(configfs, folder_holds_the_module)
{
	ASSERT_EQ(-EWOULDBLOCK, module_try_unload());
}

struct hammer {
	unsigned int index;
	struct client client;
	struct props props;
	unsigned int calls;
};

/* Makes every kind of call, and opens the device and its files in sysfs, until it is gone. */
static void *hammer_device(void *arg)
{
	struct hammer *hammer = arg;
	struct request request;
	char path[64], text[32];
	int err = 0;

	snprintf(path, sizeof(path), "/sys/devices/platform/vgpu.%u/memory_used", hammer->index);
	for (int id = NR_REQUESTS - 1; err != -ENODEV; id = (id + NR_REQUESTS - 1) % NR_REQUESTS) {
		int attribute = open(path, O_RDONLY);

		request_init(&request, id, &hammer->props);
		err = request_call(hammer->client.fd, &request);
		close(device_open(hammer->index));
		must(read(attribute, text, sizeof(text)) != 0);
		close(attribute);
		__atomic_add_fetch(&hammer->calls, 1, __ATOMIC_RELAXED);
	}
	return NULL;
}

static void remove_under_load(const char *name, int round, const struct client *bystander)
{
	struct hammer hammer = { .index = folder_enable(name) };
	struct client busy = client_adopt(checked(device_open(hammer.index)));
	int dma_buf = checked(bo_export(busy.fd, busy.bo)), fence = start_endless(&busy), dependant;
	__u32 bo = checked(bo_import(bystander->fd, dma_buf));
	pthread_t thread;

	checked(vm_bind(bystander->fd, bo, 0, ELSEWHERE, MEMORY_SIZE, 0));
	dependant = job_start_after(bystander, bystander->queue, EMPTY_JOB, fence);
	hammer.client = client_adopt(checked(device_open(hammer.index)));
	hammer.props = props_create(&hammer.client);
	thread = start_thread(hammer_device, &hammer);
	await(__atomic_load_n(&hammer.calls, __ATOMIC_RELAXED) > round);

	if (round % 2) {
		checked(folder_write(name, "enabled", "0"));
	} else {
		folder_remove(name);
		folder_create(name);
	}
	pthread_join(thread, NULL);
	must(fence_finish(fence) == -ENODEV);
	must(fence_finish(dependant) == -ECANCELED);

	/* The buffer outlives its device, and is the last thing to hold it. */
	client_close(&hammer.client);
	client_close(&busy);
	close(dma_buf);
	bystander->memory[0] = 0;
	must(!job_run(bystander, copy_job(WORD(0), ELSEWHERE, 4)) && bystander->memory[0]);
	checked(vm_unbind(bystander->fd, ELSEWHERE, MEMORY_SIZE));
	checked(bo_close(bystander->fd, bo));
}

TEST_F(configfs, devices_come_and_go_while_clients_run)
{
	const char *const names[] = { "0", "1" };
	pid_t children[ARRAY_SIZE(names)];

	folder_create("1");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct client bystander;

		children[i] = spawn();
		if (children[i])
			continue;
		bystander = client_open();
		for (int round = 0; round < ROUNDS / ARRAY_SIZE(names); round++) {
			remove_under_load(names[i], round, &bystander);
			must(client_works(&bystander));
		}
		_exit(0);
	}
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		EXPECT_EQ(0, reap(children[i]));
}
