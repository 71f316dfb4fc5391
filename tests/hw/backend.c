// SPDX-License-Identifier: MIT
/* backend.h means the same on both backends. */
#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend.h"
#include "fixture.h"
#include "kernels.h"

#define BASE 0x10000000ull
#define SIZE (64u << 10)
#define WORD(n) (BASE + sizeof(uint32_t) * (n))
#define NR_THREADS 6

struct client {
	struct vgpu_be_context *context;
	struct vgpu_be_queue *queue;
	struct vgpu_be_buffer *buffer;
	uint32_t *words;
	uint32_t program;
};

static struct vgpu_be_device *devices[VGPU_BE_MAX_DEVICES];
static int nr_devices;
/* On the first device and on the last. */
static struct client one, two;
static char why[VGPU_BE_WHY_SIZE];

static struct vgpu_be_queue *add_queue(struct client *client)
{
	struct vgpu_be_queue *queue;

	CHECK_EQ(vgpu_be_queue_create(client->context, VGPU_BE_PRIORITY_NORMAL, &queue), 0);
	return queue;
}

static void open_client(struct client *client, struct vgpu_be_device *device)
{
	size_t size;
	const void *image = kernels_image(&size);

	CHECK_EQ(vgpu_be_context_create(device, NULL, &client->context, why), 0);
	CHECK_EQ(vgpu_be_program_create(client->context, image, size, &client->program, why), 0);
	CHECK_EQ(vgpu_be_buffer_create(client->context, SIZE, &client->buffer), 0);
	CHECK_EQ(vgpu_be_bind(client->buffer, 0, SIZE, BASE, true), 0);
	client->words = client->buffer->alias;
	client->queue = add_queue(client);
}

static void close_client(struct client *client)
{
	vgpu_be_queue_destroy(client->queue);
	CHECK_EQ(vgpu_be_unbind(client->context, BASE, SIZE), 0);
	vgpu_be_buffer_destroy(client->buffer);
	vgpu_be_context_destroy(client->context);
}

static void set_up(void)
{
	setenv("VGPU_DEVICES", "2", 0);
	nr_devices = vgpu_be_discover(devices, why);
	if (nr_devices < 0)
		FAIL("%s", why);
	open_client(&one, devices[0]);
	open_client(&two, devices[nr_devices - 1]);
}

static void tear_down(void)
{
	close_client(&one);
	close_client(&two);
	while (nr_devices)
		vgpu_be_device_destroy(devices[--nr_devices]);
}

static int try_submit(struct vgpu_be_queue *queue, const void *packet, struct vgpu_be_point after,
		      struct vgpu_be_point *point)
{
	const struct vgpu_packet *header = packet;
	struct vgpu_be_job job = { packet, header ? header->size : 0, &after, 1 };
	char reason[VGPU_BE_WHY_SIZE];

	point->timeline = queue->timeline;
	return vgpu_be_submit(queue, &job, &point->value, reason);
}

static const struct vgpu_be_point past;

static struct vgpu_be_point submit(struct vgpu_be_queue *queue, const void *packet,
				   struct vgpu_be_point after)
{
	struct vgpu_be_point point;

	CHECK_EQ(try_submit(queue, packet, after, &point), 0);
	return point;
}

static struct vgpu_be_point count(struct client *client, struct vgpu_be_queue *queue,
				  uint64_t address, struct vgpu_be_point after)
{
	struct launch launch = make_launch(client->program, KERNEL_COUNT, 1, 1, address, 0);

	return submit(queue, &launch, after);
}

/* A running job that ends when word 1 is set. */
static struct vgpu_be_point block(struct client *client, struct vgpu_be_queue *queue)
{
	struct launch launch = make_launch(client->program, KERNEL_AWAIT, 1, 1, WORD(0), WORD(1));
	struct vgpu_be_point point = submit(queue, &launch, past);

	await_word(&client->words[0], 1);
	return point;
}

static int finish(struct vgpu_be_point point)
{
	return vgpu_be_wait(point, VGPU_BE_FOREVER);
}

static void bad_settings_are_named(void)
{
	static const char *const settings[][2] = {
		{ "VGPU_SMS", "0" },	     { "VGPU_SMS", "-1" },	 { "VGPU_SIMD", "mmx" },
		{ "VGPU_TIMEOUT_MS", "1s" }, { "VGPU_GANG_WARPS", "9" }, { "VGPU_DEVICE", "gpu" },
	};
	char *device = strdup(getenv("VGPU_DEVICE") ?: "");
	struct vgpu_be_device *found[VGPU_BE_MAX_DEVICES];

	setenv("VGPU_DEVICE", "local", 1);
	for (size_t i = 0; i < sizeof(settings) / sizeof(settings[0]); i++) {
		setenv(settings[i][0], settings[i][1], 1);
		CHECK_EQ(vgpu_be_discover(found, why), -EINVAL);
		CHECK_CONTAINS(why, settings[i][0]);
		unsetenv(settings[i][0]);
	}
	setenv("VGPU_DEVICE", device, 1);
	if (*device)
		CHECK_STR(devices[0]->backend, device);
	free(device);
}

static size_t nr_tasks(void)
{
	glob_t tasks;
	size_t found;

	CHECK_EQ(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
	found = tasks.gl_pathc;
	globfree(&tasks);
	return found;
}

/* A second thread would run another queue's kernel at the same time. */
static void a_device_with_one_sm_has_one_thread(void)
{
	struct vgpu_be_device *found[VGPU_BE_MAX_DEVICES];
	int nr_found = vgpu_be_discover_local(found, 1, why);
	struct vgpu_be_context *context;
	size_t before = nr_tasks();

	CHECK(nr_found > 0);
	CHECK_EQ(found[0]->nr_sms, 1);
	CHECK_EQ(vgpu_be_context_create(found[0], NULL, &context, why), 0);
	CHECK_EQ(nr_tasks() - before, 1);
	vgpu_be_context_destroy(context);
	while (nr_found)
		vgpu_be_device_destroy(found[--nr_found]);
}

static void refusals_say_why_and_take_no_number(void)
{
	struct launch launch = make_launch(one.program, KERNEL_COUNT, 1, 2000, BASE, 0);
	struct vgpu_be_job job = { &launch, sizeof(launch), NULL, 0 };
	struct vgpu_be_buffer *buffer;
	uint64_t value, junk[16] = {};
	uint32_t handle;

	CHECK_EQ(vgpu_be_program_create(one.context, junk, sizeof(junk), &handle, why), -EINVAL);
	CHECK_CONTAINS(why, "not a vgpu program");
	CHECK_EQ(vgpu_be_submit(one.queue, &job, &value, why), -EINVAL);
	CHECK_CONTAINS(why, "block's x is 2000");
	CHECK_EQ(count(&one, one.queue, BASE, past).value, 1);

	vgpu_be_program_destroy(one.context, one.program);
	CHECK_EQ(vgpu_be_submit(one.queue, &job, &value, why), -ENOENT);
	CHECK_EQ(finish((struct vgpu_be_point){ one.queue->timeline, 1 }), 0);
	CHECK_EQ(one.words[0], 1);

	CHECK_EQ(vgpu_be_buffer_create(one.context, devices[0]->memory_size, &buffer),
		 strcmp(devices[0]->backend, "drm") ? -ENOMEM : -ENOSPC);
	CHECK_EQ(vgpu_be_buffer_import(one.context, STDOUT_FILENO, &buffer), -EINVAL);
	CHECK_EQ(vgpu_be_bind(one.buffer, 0, SIZE, BASE, true), -EEXIST);
}

static void count_in(struct client *client, struct vgpu_be_buffer *buffer)
{
	CHECK_EQ(vgpu_be_bind(buffer, 0, buffer->size, 2 * BASE, true), 0);
	CHECK_EQ(finish(count(client, client->queue, 2 * BASE, past)), 0);
	CHECK_EQ(vgpu_be_unbind(client->context, 2 * BASE, buffer->size), 0);
}

static void *reserve(int protection)
{
	void *memory = mmap(NULL, SIZE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(memory != MAP_FAILED);
	return memory;
}

static void every_view_of_a_buffer_is_the_same_memory(void)
{
	uint64_t free_before = vgpu_be_memory_free(one.context);
	struct vgpu_be_buffer *buffer, *shared, *twin, *imported;
	uint32_t *mapped = reserve(PROT_NONE);
	int fd;

	CHECK_EQ(vgpu_be_buffer_create(one.context, SIZE, &buffer), 0);
	CHECK(vgpu_be_memory_free(one.context) <= free_before - SIZE);
	CHECK_EQ(vgpu_be_buffer_share(buffer, two.context, &shared), 0);
	fd = vgpu_be_buffer_export(buffer);
	CHECK_EQ(vgpu_be_buffer_import(one.context, fd, &twin), 0);
	CHECK_EQ(vgpu_be_buffer_import(two.context, fd, &imported), 0);
	close(fd);
	CHECK_EQ(imported->size, SIZE);
	CHECK_EQ(vgpu_be_buffer_map(imported, SIZE, mapped), 0);

	count_in(&one, buffer);
	vgpu_be_buffer_destroy(buffer);
	count_in(&one, twin);
	vgpu_be_buffer_destroy(twin);
	count_in(&two, shared);
	vgpu_be_buffer_destroy(shared);
	count_in(&two, imported);
	CHECK_EQ(*(uint32_t *)imported->alias, 4);
	CHECK_EQ(*mapped, 4);
	munmap(mapped, SIZE);
	vgpu_be_buffer_destroy(imported);
}

static void user_memory_is_used_in_place(void)
{
	uint32_t *memory = reserve(PROT_READ | PROT_WRITE);
	struct vgpu_be_buffer *buffer, *shared;

	CHECK_EQ(vgpu_be_buffer_wrap(one.context, memory, SIZE, true, &buffer), 0);
	CHECK_EQ(vgpu_be_buffer_share(buffer, two.context, &shared), 0);
	CHECK_EQ(vgpu_be_buffer_export(buffer), -EINVAL);
	count_in(&one, buffer);
	count_in(&two, shared);
	CHECK_EQ(*memory, 2);
	vgpu_be_buffer_destroy(shared);
	vgpu_be_buffer_destroy(buffer);

	munmap(memory, SIZE);
	CHECK_EQ(vgpu_be_buffer_wrap(one.context, memory, SIZE, true, &buffer), -EFAULT);
}

static void a_job_waits_for_other_queues_and_devices(void)
{
	struct vgpu_be_queue *second = add_queue(&one);
	struct vgpu_be_point first = block(&one, one.queue);
	struct vgpu_be_point middle = count(&one, second, WORD(2), first);
	struct vgpu_be_point last = count(&two, two.queue, WORD(2), middle);

	CHECK_EQ(vgpu_be_wait(last, 0), -ETIME);
	CHECK_EQ(vgpu_be_wait(last, 20000000), -ETIME);
	CHECK_EQ(one.words[2] + two.words[2], 0);
	set_word(&one.words[1], 1);
	CHECK_EQ(finish(last), 0);
	CHECK_EQ(vgpu_be_wait(first, 0), 0);
	CHECK_EQ(one.words[2] + two.words[2], 2);
	vgpu_be_queue_destroy(second);
}

static void a_fault_fails_later_jobs_and_dependants(void)
{
	struct vgpu_be_point good = block(&one, one.queue), point;
	struct vgpu_be_point guilty = count(&one, one.queue, 64, past);
	struct vgpu_be_point later = count(&one, one.queue, WORD(2), past);
	struct vgpu_be_point dependant = count(&two, two.queue, WORD(2), guilty);
	struct vgpu_be_queue *fresh = add_queue(&two);
	struct vgpu_fault fault;

	set_word(&one.words[1], 1);
	CHECK_EQ(finish(later), -EIO);
	CHECK_EQ(finish(guilty), -EIO);
	CHECK_EQ(finish(good), 0);
	CHECK(vgpu_be_context_fault(one.context, &fault));
	CHECK_EQ(fault.address, 64);
	CHECK_EQ(try_submit(one.queue, NULL, past, &point), -EIO);

	CHECK_EQ(finish(dependant), -ECANCELED);
	CHECK_EQ(one.words[2] + two.words[2], 0);
	CHECK_EQ(try_submit(fresh, NULL, guilty, &point), -ECANCELED);
	CHECK(!vgpu_be_context_fault(two.context, &fault));
	CHECK_EQ(finish(count(&two, fresh, WORD(2), good)), 0);
	vgpu_be_queue_destroy(fresh);
}

static void a_timeline_outlives_its_queue(void)
{
	struct vgpu_be_queue *doomed = add_queue(&one);
	struct vgpu_be_point done = submit(doomed, NULL, past);
	struct vgpu_be_point running = block(&one, doomed);
	struct vgpu_be_point dependant = count(&one, one.queue, WORD(2), running);

	vgpu_be_timeline_get(doomed->timeline);
	vgpu_be_queue_destroy(doomed);
	CHECK_EQ(vgpu_be_wait(done, 0), 0);
	CHECK_EQ(vgpu_be_wait(running, 0), -ECANCELED);
	CHECK_EQ(finish(dependant), -ECANCELED);
	vgpu_be_timeline_put(done.timeline);
}

static void *release_when_full(void *nr_submitted)
{
	await_word(nr_submitted, VGPU_BE_QUEUE_DEPTH);
	set_word(&one.words[1], 1);
	return NULL;
}

static void a_full_queue_holds_back_and_loses_nothing(void)
{
	struct vgpu_be_point first = block(&one, one.queue), point = first;
	uint32_t nr_submitted = 1;
	pthread_t thread;

	pthread_create(&thread, NULL, release_when_full, &nr_submitted);
	while (point.value < 2 * VGPU_BE_QUEUE_DEPTH + 100) {
		point = count(&one, one.queue, WORD(2), past);
		if (point.value == VGPU_BE_QUEUE_DEPTH + 1)
			CHECK_EQ(vgpu_be_wait(first, 0), 0);
		set_word(&nr_submitted, point.value);
	}
	pthread_join(thread, NULL);
	CHECK_EQ(finish(point), 0);
	CHECK_EQ(one.words[2], point.value - 1);
}

/* Each round passes through a queue of its own and the one that all threads share. */
static void *churn(void *unused)
{
	struct launch launch = make_launch(one.program, KERNEL_COUNT, 3, 5, WORD(2), 0);
	int err = 0;

	for (int round = 0; round < 20 && !err; round++) {
		struct vgpu_be_point point = past;
		struct vgpu_be_queue *queue;

		err = vgpu_be_queue_create(one.context, round % 3, &queue);
		if (err)
			break;
		for (int i = 0; i < 10 && !err; i++)
			err = try_submit(i % 2 ? one.queue : queue, &launch, point, &point);
		err = err ?: finish(point);
		vgpu_be_queue_destroy(queue);
	}
	return (void *)(intptr_t)err;
}

static void threads_share_a_context(void)
{
	pthread_t threads[NR_THREADS];
	void *err;

	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&threads[i], NULL, churn, NULL);
	for (int i = 0; i < NR_THREADS; i++) {
		pthread_join(threads[i], &err);
		CHECK_EQ((intptr_t)err, 0);
	}
	CHECK_EQ(one.words[2], NR_THREADS * 20 * 10 * 15);
}

static void a_sync_carries_the_point_that_was_set_last(void)
{
	struct vgpu_be_sync *sync, *imported;
	struct vgpu_be_point held, later;
	int fd;

	CHECK_EQ(vgpu_be_sync_create(one.context, &sync), 0);
	fd = vgpu_be_sync_export(sync);
	CHECK_EQ(vgpu_be_sync_import(two.context, fd, &imported), 0);
	close(fd);

	CHECK_EQ(vgpu_be_sync_set(sync, block(&one, one.queue)), 0);
	CHECK_EQ(vgpu_be_sync_get(imported, &held), 0);
	CHECK_EQ(vgpu_be_sync_set(sync, past), 0);
	CHECK_EQ(vgpu_be_sync_get(imported, &later), 0);
	CHECK_EQ(vgpu_be_wait(later, 0), 0);
	vgpu_be_timeline_put(later.timeline);
	vgpu_be_sync_destroy(sync);
	vgpu_be_sync_destroy(imported);

	later = count(&two, two.queue, WORD(2), held);
	CHECK_EQ(vgpu_be_wait(later, 10000000), -ETIME);
	set_word(&one.words[1], 1);
	CHECK_EQ(finish(later), 0);
	CHECK_EQ(finish(held), 0);
	vgpu_be_timeline_put(held.timeline);
}

/* This program again: sets the sync on its standard input to a job that never ends. */
__attribute__((constructor)) static void be_producer(void)
{
	struct vgpu_be_sync *sync;

	if (!getenv("VGPU_TEST_PRODUCER"))
		return;
	set_up();
	if (vgpu_be_sync_import(one.context, STDIN_FILENO, &sync) ||
	    vgpu_be_sync_set(sync, block(&one, one.queue)))
		_exit(1);
	raise(SIGSTOP);
}

static void a_dead_producer_releases_its_consumer(void)
{
	struct vgpu_be_point point;
	struct vgpu_be_sync *sync;
	int fd, status;
	pid_t producer;

	CHECK_EQ(vgpu_be_sync_create(one.context, &sync), 0);
	fd = vgpu_be_sync_export(sync);
	setenv("VGPU_TEST_PRODUCER", "1", 1);
	producer = fork();
	if (!producer) {
		dup2(fd, STDIN_FILENO);
		execl("/proc/self/exe", "producer", NULL);
		_exit(1);
	}
	unsetenv("VGPU_TEST_PRODUCER");
	close(fd);
	waitpid(producer, &status, WUNTRACED);
	CHECK(WIFSTOPPED(status));

	CHECK_EQ(vgpu_be_sync_get(sync, &point), 0);
	status = vgpu_be_wait(point, 10000000);
	kill(producer, SIGKILL);
	waitpid(producer, NULL, 0);
	CHECK_EQ(status, -ETIME);
	CHECK_EQ(finish(point), -ECANCELED);
	vgpu_be_timeline_put(point.timeline);
	vgpu_be_sync_destroy(sync);
}

static int count_our_descriptors(void)
{
	char path[32], target[256];
	int found = 0;

	for (int fd = 0; fd < 256; fd++) {
		ssize_t length;

		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
		length = readlink(path, target, sizeof(target) - 1);
		target[length < 0 ? 0 : length] = '\0';
		found += strstr(target, "/dev/dri/") || strstr(target, "memfd:vgpu");
	}
	return found;
}

static void a_forked_child_inherits_nothing(void)
{
	pid_t child;
	int status;

	CHECK(count_our_descriptors() >= 2);
	child = fork();
	if (!child)
		_exit(count_our_descriptors() || !msync(one.words, SIZE, MS_ASYNC));
	waitpid(child, &status, 0);
	CHECK_EQ(status, 0);
	CHECK_EQ(finish(count(&one, one.queue, BASE, past)), 0);
}

FIXTURE_MAIN(set_up, tear_down, TAP_CASE(bad_settings_are_named),
	     TAP_CASE(a_device_with_one_sm_has_one_thread),
	     TAP_CASE(refusals_say_why_and_take_no_number),
	     TAP_CASE(every_view_of_a_buffer_is_the_same_memory),
	     TAP_CASE(user_memory_is_used_in_place),
	     TAP_CASE(a_job_waits_for_other_queues_and_devices),
	     TAP_CASE(a_fault_fails_later_jobs_and_dependants),
	     TAP_CASE(a_timeline_outlives_its_queue),
	     TAP_CASE(a_full_queue_holds_back_and_loses_nothing), TAP_CASE(threads_share_a_context),
	     TAP_CASE(a_sync_carries_the_point_that_was_set_last),
	     TAP_CASE(a_dead_producer_releases_its_consumer),
	     TAP_CASE(a_forked_child_inherits_nothing))
