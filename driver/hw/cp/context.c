// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Contexts: whose they are, and what their queues have in common. */
#include "context.h"

#define FIRST_CAPACITY 16

static void free_tables(struct vgpu_hw_context *context)
{
	vgpu_os_free(context->table);
	vgpu_os_free(context->spare);
	mutex_destroy(&context->mmu_lock);
}

static int init_tables(struct vgpu_hw_context *context)
{
	mutex_init(&context->mmu_lock);
	context->table = vgpu_mmu_alloc(FIRST_CAPACITY);
	context->spare = vgpu_mmu_alloc(FIRST_CAPACITY);
	if (context->table && context->spare)
		return 0;
	free_tables(context);
	return -ENOMEM;
}

/* Takes *@unused if the user is new. */
static struct vgpu_hw_user *join_user(struct vgpu_engine *engine, u32 id,
				      struct vgpu_hw_user **unused)
{
	struct vgpu_hw_user *user;

	list_for_each_entry(user, &engine->users, node) {
		if (user->id == id) {
			user->nr_contexts++;
			return user;
		}
	}

	user = *unused;
	*unused = NULL;
	user->id = id;
	user->nr_contexts = 1;
	vgpu_share_init(&user->share, &engine->share, 0);
	list_add(&user->node, &engine->users);
	return user;
}

static int add_context(struct vgpu_hw_context *context)
{
	struct vgpu_hw_user *user = vgpu_os_zalloc(sizeof(*user));
	struct vgpu_engine *engine = context->engine;
	int err = -ENODEV;

	if (!user)
		return -ENOMEM;

	mutex_lock(&engine->lock);
	if (!engine->lost) {
		context->user = join_user(engine, context->config.user, &user);
		vgpu_share_init(&context->share, &context->user->share, 0);
		list_add_tail(&context->node, &engine->contexts);
		err = 0;
	}
	mutex_unlock(&engine->lock);
	vgpu_os_free(user);
	return err;
}

int vgpu_context_create(struct vgpu_engine *engine, const struct vgpu_context_config *config,
			struct vgpu_hw_context **result)
{
	const struct vgpu_profile *profile = config->profile ?: &vgpu_base_profile;
	struct vgpu_hw_context *context;
	int err;

	if (!vgpu_profile_fits(profile))
		return -EINVAL;
	context = vgpu_os_zalloc(sizeof(*context));
	if (!context)
		return -ENOMEM;
	context->engine = engine;
	context->config = *config;
	context->config.profile = NULL;
	context->profile = *profile;
	mutex_init(&context->profile_lock);
	context->timeout_ms = engine->config.timeout_ms;
	INIT_LIST_HEAD(&context->queues);

	err = init_tables(context);
	if (err)
		goto free_context;
	err = add_context(context);
	if (err)
		goto free_tables;
	for_each_observer(observer, vgpu_context_observers(context))
		if (observer->context_start)
			observer->context_start(observer, context);
	*result = context;
	return 0;

free_tables:
	free_tables(context);
free_context:
	mutex_destroy(&context->profile_lock);
	vgpu_os_free(context);
	return err;
}

void vgpu_context_destroy(struct vgpu_hw_context *context)
{
	struct vgpu_engine *engine = context->engine;
	struct vgpu_hw_user *user = context->user;

	for_each_observer(observer, vgpu_context_observers(context))
		if (observer->context_end)
			observer->context_end(observer, context);

	mutex_lock(&engine->lock);
	while (context->pins)
		vgpu_engine_wait_settled(engine);
	list_del(&context->node);
	if (--user->nr_contexts)
		user = NULL;
	else
		list_del(&user->node);
	mutex_unlock(&engine->lock);

	vgpu_os_free(user);
	free_tables(context);
	mutex_destroy(&context->profile_lock);
	vgpu_os_free(context);
}

void vgpu_context_set_timeout(struct vgpu_hw_context *context, u32 timeout_ms)
{
	u32 ceiling = context->engine->config.timeout_ms;

	if (!timeout_ms || (ceiling && timeout_ms > ceiling))
		timeout_ms = ceiling;
	WRITE_ONCE(context->timeout_ms, timeout_ms);
}

int vgpu_context_set_profile(struct vgpu_hw_context *context, const struct vgpu_profile *profile)
{
	if (!vgpu_profile_fits(profile))
		return -EINVAL;
	mutex_lock(&context->profile_lock);
	context->profile = *profile;
	mutex_unlock(&context->profile_lock);
	return 0;
}

void vgpu_context_profile(struct vgpu_hw_context *context, struct vgpu_profile *profile)
{
	mutex_lock(&context->profile_lock);
	*profile = context->profile;
	mutex_unlock(&context->profile_lock);
}

/**
 * vgpu_context_interrupt() - Have the running slices of a context end after their current step
 * @context: The context.
 *
 * It does not wait for them.
 *
 * Context: Under &vgpu_engine.lock.
 */
void vgpu_context_interrupt(struct vgpu_hw_context *context)
{
	lockdep_assert_held(&context->engine->lock);

	WRITE_ONCE(context->interrupts, context->interrupts + 1);
}

bool vgpu_context_fault(struct vgpu_hw_context *context, struct vgpu_fault *fault)
{
	bool dead;

	mutex_lock(&context->engine->lock);
	dead = context->dead;
	if (dead && fault)
		*fault = context->fault;
	mutex_unlock(&context->engine->lock);
	return dead;
}

u64 vgpu_context_busy_ns(struct vgpu_hw_context *context)
{
	u64 busy_ns;

	mutex_lock(&context->engine->lock);
	busy_ns = context->busy_ns;
	mutex_unlock(&context->engine->lock);
	return busy_ns;
}
