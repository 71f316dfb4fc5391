// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Which gang of an SM runs next.
 *
 * A group runs to its end and the next blocks take its place, so that one set of registers stays in
 * the cache. Only when a gang yields or a turn grows long do the other groups get theirs, and empty
 * ones are filled then. Blocks that wait for each other thus all become resident, and all go on.
 */
#include "../observer.h"
#include "slots.h"

/* In the costs of runs. */
#define STEP_BUDGET 4000
#define QUANTUM 200000

/* Moves the group's turn on to a gang that can run, starting from gang @from. */
static struct vgpu_gang *find_gang(const struct vgpu_sm *sm, struct vgpu_group *group, u32 from)
{
	u32 count = sm->layout.group_gangs;

	for (u32 i = 0; i < count; i++, from++) {
		group->turn = from < count ? from : from - count;
		if (group->gangs[group->turn].state == VGPU_GANG_RUNNING)
			return &group->gangs[group->turn];
	}
	return NULL;
}

/* Moves the SM's turn on to a group that has blocks or can get some. */
static struct vgpu_group *find_group(struct vgpu_sm *sm)
{
	for (u32 i = 0; i < sm->layout.nr_groups; i++) {
		struct vgpu_group *group = &sm->groups[sm->turn];

		if (group->nr_live_gangs || vgpu_group_admit(sm, group))
			return group;
		sm->turn = (sm->turn + 1) % sm->layout.nr_groups;
	}
	return NULL;
}

static void end_turn(struct vgpu_sm *sm, struct vgpu_group *group)
{
	group->turn = (group->turn + 1) % sm->layout.group_gangs;
	sm->turn = (sm->turn + 1) % sm->layout.nr_groups;
	sm->quantum = 0;
}

static void retire_gang(struct vgpu_sm *sm, struct vgpu_group *group)
{
	sm->idle_turns = 0;
	if (--group->nr_live_gangs)
		return;
	vgpu_notify(group->gangs, block_end);
	if (!--sm->nr_resident)
		sm->quantum = 0;
}

/* Such a group is in no deadlock, even if none of its gangs can run. */
static bool has_suspended_gang(const struct vgpu_sm *sm, const struct vgpu_group *group)
{
	for (u32 n = 0; vgpu_observers(sm->launch) && n < sm->layout.group_gangs; n++)
		if (group->gangs[n].state == VGPU_GANG_SUSPENDED)
			return true;
	return false;
}

static enum vgpu_sm_status deadlock(struct vgpu_group *group)
{
	struct vgpu_gang *gang = group->gangs;

	while (gang->state != VGPU_GANG_BLOCKED)
		gang++;
	vgpu_gang_deadlock(gang);
	return VGPU_SM_FAULT;
}

static vgpu_runner *choose_loop(const struct vgpu_sm *sm)
{
	const struct vgpu_program *program = sm->launch->program;

	if (vgpu_observers(sm->launch) || sm->counters || program->has_transactions)
		return program->build->run_stepped;
	return program->build->run;
}

static enum vgpu_sm_status step_in_turns(struct vgpu_sm *sm)
{
	vgpu_runner *run = choose_loop(sm);
	u32 stalled_turns = 0;

	for (int budget = STEP_BUDGET; budget > 0;) {
		struct vgpu_group *group = find_group(sm);
		struct vgpu_gang *gang;
		int before = budget;

		if (!group)
			return VGPU_SM_DONE;
		gang = find_gang(sm, group, group->turn);
		if (unlikely(!gang)) {
			if (!has_suspended_gang(sm, group))
				return deadlock(group);
			end_turn(sm, group);
			if (++stalled_turns == sm->layout.nr_groups)
				return VGPU_SM_STALLED;
			continue;
		}
		stalled_turns = 0;
		run(gang, &budget);
		sm->quantum += before - budget--;

		if (gang->state == VGPU_GANG_FAULTED)
			return VGPU_SM_FAULT;
		if (VGPU_OS_HAS_OBSERVERS && gang->state == VGPU_GANG_SUSPENDED)
			return VGPU_SM_SUSPENDED;
		if (gang->state == VGPU_GANG_DONE)
			retire_gang(sm, group);
		if (gang->state == VGPU_GANG_YIELDED) {
			gang->state = VGPU_GANG_RUNNING;
			end_turn(sm, group);
			if (++sm->idle_turns < 2 * sm->layout.nr_groups * sm->layout.group_gangs)
				continue;
			sm->idle_turns = 0;
			return VGPU_SM_POLLING;
		}
		if (sm->quantum >= QUANTUM) {
			sm->idle_turns = 0;
			end_turn(sm, group);
		}
	}
	return VGPU_SM_BUSY;
}

/*
 * Fills the SM, and finds the warp slots that can step and those of them that have just resumed.
 * Returns a deadlocked group, or NULL.
 */
static struct vgpu_group *find_ready_warps(struct vgpu_sm *sm, u64 *ready, u64 *resumed)
{
	u32 count = sm->layout.group_gangs;

	*ready = 0;
	*resumed = 0;
	for (u32 i = 0; i < sm->layout.nr_groups; i++) {
		struct vgpu_group *group = &sm->groups[i];
		u64 warps = 0;

		if (!group->nr_live_gangs && !vgpu_group_admit(sm, group))
			continue;
		for (u32 n = 0; n < count; n++) {
			if (group->gangs[n].state != VGPU_GANG_RUNNING)
				continue;
			warps |= BIT_ULL(n);
			if (group->gangs[n].suspended.op)
				*resumed |= BIT_ULL(i * count + n);
		}
		if (!warps && !has_suspended_gang(sm, group))
			return group;
		*ready |= warps << i * count;
	}
	return NULL;
}

static enum vgpu_sm_status step_as_picked(struct vgpu_sm *sm, struct vgpu_observer *picker)
{
	for (int steps = 0; steps < STEP_BUDGET; steps++) {
		struct vgpu_group *group;
		struct vgpu_gang *gang;
		u64 ready, resumed;
		int budget = 1;
		u32 slot;

		group = find_ready_warps(sm, &ready, &resumed);
		if (group)
			return deadlock(group);
		if (!ready)
			return sm->nr_resident ? VGPU_SM_STALLED : VGPU_SM_DONE;
		/* One that has resumed was picked before it was suspended. */
		slot = resumed ? __ffs(resumed) : picker->pick(picker, sm->index, ready);
		if (slot >= VGPU_WARP_SLOTS || !(ready & BIT_ULL(slot)))
			return VGPU_SM_BUSY;
		group = &sm->groups[slot / sm->layout.group_gangs];
		gang = &group->gangs[slot % sm->layout.group_gangs];
		gang->program->build->run_stepped(gang, &budget);

		if (gang->state == VGPU_GANG_FAULTED)
			return VGPU_SM_FAULT;
		if (VGPU_OS_HAS_OBSERVERS && gang->state == VGPU_GANG_SUSPENDED)
			return VGPU_SM_SUSPENDED;
		if (gang->state == VGPU_GANG_DONE)
			retire_gang(sm, group);
		if (gang->state == VGPU_GANG_YIELDED)
			gang->state = VGPU_GANG_RUNNING;
	}
	return VGPU_SM_BUSY;
}

/* The first SM hosts the whole grid. */
static enum vgpu_sm_status step_as_driven(struct vgpu_sm *sm, struct vgpu_observer *driver)
{
	if (sm->index)
		return VGPU_SM_DONE;
	sm->nr_drives++;
	return driver->drive(driver, sm, sm->grid, &sm->drive_state);
}

static enum vgpu_sm_status step_observed(struct vgpu_sm *sm, struct vgpu_observer *list)
{
	for_each_observer(observer, list) {
		if (observer->drive)
			return step_as_driven(sm, observer);
		if (observer->pick)
			return step_as_picked(sm, observer);
	}
	return step_in_turns(sm);
}

static enum vgpu_sm_status step_counted(struct vgpu_sm *sm)
{
	u64 address = sm->launch->counters, nr_insns = sm->launch->program->image.header->nr_insns;
	const struct vgpu_mapping *mapping = vgpu_mmu_find(sm->table, address);
	u64 nr_counters = sm->grid->nr_sms * nr_insns;
	u64 size = nr_counters * sizeof(*sm->counters) + nr_insns * sizeof(*sm->samples);
	struct vgpu_counters *first;
	enum vgpu_sm_status status;

	if (!mapping || !mapping->writable || size > mapping->address + mapping->size - address) {
		sm->fault = (struct vgpu_fault){ .reason = VGPU_FAULT_ADDRESS,
						 .access = VGPU_ACCESS_WRITE,
						 .space = VGPU_SPACE_GLOBAL,
						 .size = min_t(u64, size, U32_MAX),
						 .address = address };
		return VGPU_SM_FAULT;
	}
	first = (void *)(mapping->host + (address - mapping->address));
	vgpu_os_stop_speculation();

	sm->counters = first + sm->index * nr_insns;
	sm->samples = sm->index ? NULL : (void *)(first + nr_counters);
	status = step_in_turns(sm);
	sm->counters = NULL;
	sm->samples = NULL;
	return status;
}

enum vgpu_sm_status vgpu_sm_step(struct vgpu_sm *sm, const struct vgpu_mmu_table *table)
{
	struct vgpu_observer *watcher = vgpu_observers(sm->launch);
	enum vgpu_sm_status status;

	if (sm->fault.reason)
		return VGPU_SM_FAULT;
	sm->table = table;
	if (watcher)
		status = step_observed(sm, watcher);
	else if (sm->launch->counters)
		status = step_counted(sm);
	else
		status = step_in_turns(sm);
	sm->table = NULL;
	vgpu_sm_flush_tlb(sm);
	return status;
}
