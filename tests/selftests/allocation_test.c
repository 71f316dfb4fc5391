// SPDX-License-Identifier: MIT
/* Each allocation and each copy of every call fails in turn, by the kernel's fault injection. */

#include "lib/requests.h"
#include "selftest.h"

#define FAIL_NTH "/proc/thread-self/fail-nth"

/* Settings that let every allocation fail, and quietly. */
static const struct {
	const char *path;
	const char *value;
} settings[] = {
	{ DEBUGFS "/failslab/ignore-gfp-wait", "N" },
	{ DEBUGFS "/failslab/verbose", "0" },
	{ DEBUGFS "/fail_page_alloc/ignore-gfp-wait", "N" },
	{ DEBUGFS "/fail_page_alloc/ignore-gfp-highmem", "N" },
	{ DEBUGFS "/fail_page_alloc/min-order", "0" },
	{ DEBUGFS "/fail_page_alloc/verbose", "0" },
	{ DEBUGFS "/fail_usercopy/verbose", "0" },
};

FIXTURE(allocation)
{
	char saved[ARRAY_SIZE(settings)][16];
	int control;
};

FIXTURE_SETUP(allocation)
{
	REQUIRE(exists(settings[0].path), "the kernel has no fault injection");
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		char *old;

		if (!exists(settings[i].path))
			continue;
		old = read_file(settings[i].path, NULL);
		snprintf(self->saved[i], sizeof(self->saved[i]), "%s", old);
		free(old);
		checked(write_text(settings[i].path, settings[i].value));
	}
	self->control = checked(open(FAIL_NTH, O_RDWR));
}

FIXTURE_TEARDOWN_PARENT(allocation)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		if (self->saved[i][0])
			write_text(settings[i].path, self->saved[i]);
	}
}

static void arm(int control, int nth)
{
	char text[16];

	checked(pwrite(control, text, snprintf(text, sizeof(text), "%d", nth), 0));
}

/* Returns whether the failure has happened. Reading and writing the file can use it up too. */
static bool disarm(int control)
{
	char left[16] = "";
	bool spent = pread(control, left, sizeof(left) - 1, 0) > 0 && left[0] == '0';

	while (pwrite(control, "0", 1, 0) < 0)
		;
	return spent;
}

static bool is_injected(int err)
{
	return err == -ENOMEM || err == -EFAULT;
}

static bool still_usable(struct client *client, const struct props *props, struct request *request,
			 enum drm_vgpu_ioctl_id id)
{
	request_init(request, id, props);
	return !request_call(client->fd, request) &&
	       (id != DRM_VGPU_SUBMIT || !job_run(client, EMPTY_JOB));
}

/* A fresh client each time, since a second call would find the first one's memory in place. */
static int fail_each(int control, enum drm_vgpu_ioctl_id id)
{
	struct request request;
	int refusals = 0;
	bool spent = true;

	for (int nth = 1; spent; nth++) {
		struct client client = client_open();
		struct props props = props_create(&client);
		int err;

		request_init(&request, id, &props);
		arm(control, nth);
		err = request_call(client.fd, &request);
		spent = disarm(control);

		must(!err || (spent && is_injected(err)));
		/* DRM's last copy fails only after the call has had its effect. */
		if (err == -ENOMEM) {
			must(queue_state(client.fd, client.queue, NULL).submitted == 0);
			must(still_usable(&client, &props, &request, id));
			refusals++;
		}
		client_close(&client);
	}
	return refusals;
}

TEST_F(allocation, in_every_ioctl)
{
	const unsigned int allocating = 1 << DRM_VGPU_BO_CREATE | 1 << DRM_VGPU_BO_USERPTR |
					1 << DRM_VGPU_VM_BIND | 1 << DRM_VGPU_PROGRAM_LOAD |
					1 << DRM_VGPU_QUEUE_CREATE | 1 << DRM_VGPU_SUBMIT;
	int fd = checked(device_open(0));
	__u64 used = memory_used(fd);

	for (int id = 0; id < NR_REQUESTS; id++) {
		int refusals = fail_each(self->control, id);

		TH_LOG("%s: %d allocations failed", request_names[id], refusals);
		EXPECT_EQ(allocating >> id & 1, refusals > 0);
		EXPECT_EQ(used, memory_used(fd));
		EXPECT_EQ(0, read_number("/proc/self/status", "VmPin:"));
	}
}

TEST_F(allocation, in_open_and_close)
{
	bool spent = true;
	int refusals = 0;
	char path[64];

	checked(device_path(0, path, sizeof(path)));
	for (int nth = 1; spent; nth++) {
		int fd;

		arm(self->control, nth);
		fd = open(path, O_RDWR);
		close(fd);
		spent = disarm(self->control);
		refusals += fd < 0;
		EXPECT_TRUE(fd >= 0 || spent);
	}
	EXPECT_GT(refusals, 5);
	let_device_run();
}

TEST_F(allocation, in_export_and_import)
{
	struct client client = client_open();
	bool spent = true;
	int refusals = 0;

	for (int nth = 1; spent; nth++) {
		int bo = checked(bo_create(client.fd, getpagesize()));
		int other = checked(device_open(0)), dma_buf, imported;

		arm(self->control, nth);
		dma_buf = bo_export(client.fd, bo);
		imported = dma_buf < 0 ? dma_buf : bo_import(other, dma_buf);
		spent = disarm(self->control);
		refusals += imported < 0;
		EXPECT_TRUE(imported > 0 || spent);

		close(dma_buf);
		close(other);
		checked(bo_close(client.fd, bo));
	}
	EXPECT_GT(refusals, 5);
	EXPECT_TRUE(client_works(&client));
}

TEST_F(allocation, in_another_drivers_buffer_draws_no_warning)
{
	long long warnings = read_number("/sys/kernel/warn_count", "");
	struct client client = client_open();
	bool spent = true;
	int refusals = 0;

	checked(write_text(DEBUGFS "/clear_warn_once", "1"));
	for (int nth = 1; spent; nth++) {
		int memfd, dma_buf = udmabuf_create(MEMORY_SIZE, &memfd), bo, err;

		REQUIRE(dma_buf >= 0, "the kernel has no udmabuf");
		arm(self->control, nth);
		bo = bo_import(client.fd, dma_buf);
		err = bo < 0 ? bo : vm_bind(client.fd, bo, 0, ELSEWHERE, MEMORY_SIZE, 0);
		spent = disarm(self->control);
		refusals += err < 0;
		EXPECT_TRUE(!err || spent);

		vm_unbind(client.fd, ELSEWHERE, MEMORY_SIZE);
		bo_close(client.fd, bo);
		close(dma_buf);
		close(memfd);
	}
	EXPECT_GT(refusals, 5);
	EXPECT_EQ(warnings, read_number("/sys/kernel/warn_count", ""));
}
