// SPDX-License-Identifier: MIT
/* Local devices, their contexts and their programs. */
#include <stdlib.h>
#include <unistd.h>

#include "cgroup.h"
#include "local.h"

static_assert(VGPU_BE_WHY_SIZE >= VGPU_REJECTION_SIZE, "the engine writes into our sentences");

static struct vgpu_program *find_program(void *owner, u32 handle)
{
	struct local_context *context = owner;
	struct vgpu_program *program = NULL;

	mutex_lock(&context->programs_lock);
	if (handle - 1 < context->nr_programs && context->programs[handle - 1])
		program = vgpu_program_get(context->programs[handle - 1]);
	mutex_unlock(&context->programs_lock);
	return program;
}

static int add_program(struct local_context *context, struct vgpu_program *program,
		       uint32_t *handle)
{
	uint32_t index = context->first_free;

	while (index < context->nr_programs && context->programs[index])
		index++;
	if (index == context->nr_programs) {
		struct vgpu_program **larger;

		larger = reallocarray(context->programs, index + 1, sizeof(*larger));
		if (!larger)
			return -ENOMEM;
		context->programs = larger;
		context->nr_programs++;
	}
	context->programs[index] = program;
	context->first_free = index + 1;
	*handle = index + 1;
	return 0;
}

static int program_create(struct vgpu_be_context *base, const void *image, size_t size,
			  uint32_t *handle, char *why)
{
	struct local_context *context = to_local(base, context);
	struct vgpu_program *program;
	int err;

	err = vgpu_program_create(image, size, context->device->simd, &program, why);
	if (!err) {
		mutex_lock(&context->programs_lock);
		err = add_program(context, program, handle);
		mutex_unlock(&context->programs_lock);
		if (err)
			vgpu_program_put(program);
	}
	return err == -ENOMEM ? vgpu_be_fail(why, err, "no memory for the program") : err;
}

static void program_destroy(struct vgpu_be_context *base, uint32_t handle)
{
	struct local_context *context = to_local(base, context);
	struct vgpu_program *program = NULL;

	mutex_lock(&context->programs_lock);
	if (handle - 1 < context->nr_programs) {
		swap(program, context->programs[handle - 1]);
		context->first_free = min(context->first_free, handle - 1);
	}
	mutex_unlock(&context->programs_lock);
	if (program)
		vgpu_program_put(program);
}

static int charge(void *owner, size_t bytes)
{
	struct local_context *context = owner;

	return vgpu_local_charge(context->device->budget, bytes);
}

static void uncharge(void *owner, size_t bytes)
{
	struct local_context *context = owner;

	vgpu_local_uncharge(context->device->budget, bytes);
}

static const struct vgpu_engine_ops engine_ops = {
	.job_done = vgpu_local_job_done,
	.context_halted = vgpu_local_context_halted,
	.find_program = find_program,
	.charge = charge,
	.uncharge = uncharge,
};

static int start_engine(struct local_device *device)
{
	int err = 0;

	mutex_lock(&device->lock);
	if (!device->engine)
		err = vgpu_engine_create(&device->config, &device->engine);
	mutex_unlock(&device->lock);
	return err;
}

static int context_create(struct vgpu_be_device *base, struct vgpu_observer *observer,
			  struct vgpu_be_context **result, char *why)
{
	struct local_device *device = to_local(base, device);
	struct local_context *context = calloc(1, sizeof(*context));
	struct vgpu_context_config config = { .owner = context,
					      .profile = &base->profile,
					      .observer = observer };
	int err = context ? start_engine(device) : -ENOMEM;

	if (!err)
		err = vgpu_context_create(device->engine, &config, &context->hw);
	if (err) {
		free(context);
		return vgpu_be_fail(why, err, "cannot start the engine: %s%s", strerror(-err),
				    vgpu_be_limit_behind(err));
	}

	context->base.device = base;
	context->device = device;
	context->is_observed = observer;
	INIT_LIST_HEAD(&context->queues);
	mutex_init(&context->programs_lock);
	*result = &context->base;
	return 0;
}

static void context_destroy(struct vgpu_be_context *base)
{
	struct local_context *context = to_local(base, context);

	vgpu_context_destroy(context->hw);
	for (uint32_t handle = 1; handle <= context->nr_programs; handle++)
		program_destroy(base, handle);
	free(context->programs);
	mutex_destroy(&context->programs_lock);
	free(context);
}

static bool context_fault(struct vgpu_be_context *base, struct vgpu_fault *fault)
{
	return vgpu_context_fault(to_local(base, context)->hw, fault);
}

static uint64_t memory_free(struct vgpu_be_context *base)
{
	struct local_budget *budget = to_local(base, context)->device->budget;

	return budget->size - READ_ONCE(budget->used);
}

static void device_destroy(struct vgpu_be_device *base)
{
	struct local_device *device = to_local(base, device);

	if (device->engine)
		vgpu_engine_destroy(device->engine);
	vgpu_local_budget_put(device->budget);
	vgpu_local_scheduler_put(device->scheduler);
	mutex_destroy(&device->lock);
	free(device);
}

static const struct vgpu_be_ops local_ops = {
	.device_destroy = device_destroy,
	.context_create = context_create,
	.context_destroy = context_destroy,
	.context_fault = context_fault,
	.memory_free = memory_free,
	.program_create = program_create,
	.program_destroy = program_destroy,
	.memory = &vgpu_local_memory_ops,
	.queue = &vgpu_local_queue_ops,
	.sync = &vgpu_local_sync_ops,
};

static int refuse_simd(const char *choice, char *why)
{
	char names[64] = "";

	for (const struct vgpu_simd *simd = vgpu_simds; simd->name; simd++)
		snprintf(names + strlen(names), sizeof(names) - strlen(names), "%s%s",
			 simd == vgpu_simds ? "" : " or ", simd->name);
	return vgpu_be_fail(why, -EINVAL, "VGPU_SIMD is \"%.64s\", not %s", choice, names);
}

static int choose_simd(const struct vgpu_simd **simd, char *why)
{
	const char *choice = getenv("VGPU_SIMD") ?: "";

	*simd = *choice ? vgpu_find_simd(choice) : vgpu_best_simd();
	if (!*simd)
		return refuse_simd(choice, why);
	if (!(*simd)->is_supported())
		return vgpu_be_fail(why, -EINVAL, "VGPU_SIMD is %s, which this processor lacks",
				    choice);
	return 0;
}

/*
 * Half of the machine is left to the host. A control group kills what goes over its limit, so there
 * all devices share that half. Device memory takes its size in addresses twice.
 */
static uint32_t default_memory_mb(uint64_t group_limit, uint32_t nr_devices)
{
	uint64_t size = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize() / 2;
	struct rlimit addresses;

	if (group_limit / 2 < size)
		size = group_limit / 2 / nr_devices;
	if (!getrlimit(RLIMIT_AS, &addresses))
		size = min_t(u64, size, addresses.rlim_cur / 3);
	return max_t(u64, size >> 20, 1);
}

/* Describes a device as the environment asks, but for what it owns. */
static int configure(struct local_device *model, uint32_t memory_mb, uint32_t nr_cpus,
		     uint32_t timeout_ms, char *why)
{
	struct vgpu_engine_config *config = &model->config;

	*config = (struct vgpu_engine_config){
		.ops = &engine_ops,
		.name = "vgpu-sm",
		.nr_sms = min_t(u32, nr_cpus, VGPU_MAX_SMS),
		.timeout_ms = timeout_ms,
	};
	if (vgpu_be_env_number("VGPU_SMS", 1, VGPU_MAX_SMS, &config->nr_sms, why) ||
	    vgpu_be_env_number("VGPU_GANG_WARPS", 1, 8, &config->gang_warps, why) ||
	    vgpu_be_env_number("VGPU_MEMORY_MB", 1, U32_MAX, &memory_mb, why) ||
	    choose_simd(&model->simd, why))
		return -EINVAL;

	model->base = (struct vgpu_be_device){
		.ops = &local_ops,
		.backend = "local",
		.simd = model->simd->name,
		.profile = vgpu_base_profile,
		.timeout_ms = timeout_ms,
		.memory_size = (uint64_t)memory_mb << 20,
	};
	return 0;
}

static struct vgpu_be_device *device_create(const struct local_device *model)
{
	struct local_device *device = malloc(sizeof(*device));

	if (!device)
		return NULL;
	*device = *model;
	device->budget = vgpu_local_budget_create(device->base.memory_size);
	if (!device->budget) {
		free(device);
		return NULL;
	}
	device->config.spin_us = device->scheduler->may_spin ? LOCAL_SPIN_US : 0;
	refcount_inc(&device->scheduler->refs);
	mutex_init(&device->lock);
	return &device->base;
}

int vgpu_local_discover(struct vgpu_be_device **devices, uint32_t timeout_ms, uint32_t nr_sms,
			char *why)
{
	struct cgroup_limits limits = vgpu_cgroup_limits("/proc/self");
	uint32_t nr_cpus = min_t(u64, vgpu_os_nr_cpus(), limits.nr_cpus);
	struct local_device model = {};
	uint32_t wanted = 1, count;

	if (vgpu_be_env_number("VGPU_DEVICES", 1, VGPU_BE_MAX_DEVICES, &wanted, why) ||
	    configure(&model, default_memory_mb(limits.memory, wanted), nr_cpus, timeout_ms, why))
		return -EINVAL;
	model.config.nr_sms = nr_sms ?: model.config.nr_sms;
	model.config.nr_threads = min(nr_cpus, model.config.nr_sms);
	model.base.nr_sms = model.config.nr_sms;

	model.scheduler = vgpu_local_scheduler_create(nr_cpus > 1);
	if (!model.scheduler)
		return vgpu_be_fail(why, -ENOMEM, "no memory for a device");
	for (count = 0; count < wanted; count++) {
		devices[count] = device_create(&model);
		if (!devices[count])
			break;
	}
	vgpu_local_scheduler_put(model.scheduler);
	if (count == wanted)
		return count;

	while (count)
		device_destroy(devices[--count]);
	return vgpu_be_fail(why, -ENOMEM, "no memory for a device");
}
