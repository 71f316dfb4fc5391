// SPDX-License-Identifier: MIT
#include "rig.h"

struct rig rig;
struct client client;

static u32 count(u32 *counter)
{
	return __atomic_add_fetch(counter, 1, __ATOMIC_ACQ_REL);
}

static void job_started(void *owner)
{
	struct job *job = owner;

	set_word(&job->started, count(&rig.nr_started));
}

static void job_done(void *owner, int error)
{
	struct job *job = owner;
	const u32 *gate = job->gate;

	job->error = error;
	set_word(&job->done, count(&rig.nr_done));
	if (gate)
		await_word(gate, 1);
}

static void context_halted(void *owner, void *queue)
{
	struct client *self = owner;

	count(&self->nr_halts);
}

static struct vgpu_program *find_program(void *owner, u32 handle)
{
	return handle == PROGRAM ? vgpu_program_get(rig.program) : NULL;
}

static int charge(void *owner, size_t bytes)
{
	struct client *self = owner;

	if (bytes > self->budget - self->charged)
		return -ENOSPC;
	self->charged += bytes;
	self->nr_charges++;
	return 0;
}

static void uncharge(void *owner, size_t bytes)
{
	struct client *self = owner;

	self->charged -= bytes;
}

static void start(u32 nr_sms, u32 nr_threads, u32 timeout_ms)
{
	static const struct vgpu_engine_ops ops = {
		job_started, job_done, context_halted, find_program, charge, uncharge,
	};
	struct vgpu_engine_config config = {
		.ops = &ops,
		.name = "rig",
		.nr_sms = nr_sms,
		.nr_threads = nr_threads,
		.timeout_ms = timeout_ms,
	};
	char why[VGPU_REJECTION_SIZE] = "";
	size_t size;
	const void *image = kernels_image(&size);

	rig = (struct rig){};
	if (vgpu_program_create(image, size, vgpu_best_simd(), &rig.program, why))
		FAIL("%s", why);
	CHECK_EQ(vgpu_engine_create(&config, &rig.engine), 0);
	client_open(&client, 0);
}

void rig_set_up(void)
{
	start(3, 3, 0);
}

void rig_tear_down(void)
{
	client_close(&client);
	vgpu_engine_destroy(rig.engine);
	vgpu_program_put(rig.program);
}

void rig_restart(u32 nr_sms, u32 nr_threads, u32 timeout_ms)
{
	rig_tear_down();
	start(nr_sms, nr_threads, timeout_ms);
}

void client_open(struct client *self, u32 user)
{
	client_open_as(self, user, NULL);
}

void client_open_as(struct client *self, u32 user, const struct vgpu_profile *profile)
{
	struct vgpu_context_config config = {
		.owner = self, .user = user, .profile = profile, .observer = rig.observer
	};
	struct vgpu_mapping mapping = { BASE, MEMORY_SIZE, vgpu_os_zalloc(MEMORY_SIZE), true };

	*self = (struct client){ .bytes = mapping.host, .budget = SIZE_MAX };
	CHECK(mapping.host);
	CHECK_EQ(vgpu_context_create(rig.engine, &config, &self->context), 0);
	CHECK_EQ(vgpu_context_map(self->context, &mapping), 0);
	self->queue = client_add_queue(self, VGPU_HW_PRIORITY_NORMAL);
}

void client_close(struct client *self)
{
	vgpu_queue_destroy(self->queue);
	vgpu_context_destroy(self->context);
	vgpu_os_free(self->bytes);
	CHECK_EQ(self->charged, 0);
}

struct vgpu_hw_queue *client_add_queue(struct client *self, enum vgpu_hw_priority priority)
{
	struct vgpu_hw_queue *queue;

	CHECK_EQ(vgpu_queue_create(self->context, priority, NULL, &queue), 0);
	return queue;
}

struct vgpu_fault client_recover(struct client *self)
{
	struct vgpu_fault fault;

	await_word(&self->nr_halts, 1);
	vgpu_context_kill(self->context, VGPU_FAULT_NONE);
	CHECK(vgpu_context_fault(self->context, &fault));
	CHECK_EQ(READ_ONCE(self->nr_halts), 1);
	return fault;
}

void job_make(struct job *job, struct vgpu_hw_queue *queue, const void *packets, size_t size)
{
	char why[VGPU_REJECTION_SIZE];

	*job = (struct job){ .gate = job->gate };
	if (vgpu_job_create(queue, packets, size, job, &job->hw, why))
		FAIL("%s", why);
}

void job_submit(struct job *job, struct vgpu_hw_queue *queue, const void *packets, size_t size)
{
	job_make(job, queue, packets, size);
	CHECK_EQ(vgpu_queue_ring(queue, job->hw), 0);
}

void job_launch(struct job *job, struct vgpu_hw_queue *queue, struct launch launch)
{
	job_submit(job, queue, &launch, sizeof(launch));
}

int job_finish(struct job *job)
{
	await_word(&job->done, 1);
	vgpu_job_destroy(job->hw);
	return job->error;
}

void client_run(struct client *self, const void *packets, size_t size)
{
	struct vgpu_fault fault = {};
	struct job job = {};

	job_submit(&job, self->queue, packets, size);
	while (!READ_ONCE(job.done) && !vgpu_context_fault(self->context, &fault))
		vgpu_os_sleep_us(100);
	if (!READ_ONCE(job.done))
		FAIL("fault %u at instruction %u, address %#llx", fault.reason, fault.pc,
		     fault.address);
	CHECK_EQ(job_finish(&job), 0);
}

struct vgpu_fault client_run_to_fault(struct client *self, const void *packets, size_t size)
{
	struct vgpu_fault fault;
	struct job job = {};

	job_submit(&job, self->queue, packets, size);
	while (!READ_ONCE(job.done) && !READ_ONCE(self->nr_halts))
		vgpu_os_sleep_us(100);
	CHECK(!READ_ONCE(job.done));
	fault = client_recover(self);
	CHECK_EQ(job_finish(&job), -EFAULT);
	return fault;
}
