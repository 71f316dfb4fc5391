// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Which gang of an SM runs next.
 *
 * A group runs to its end and the next blocks take its place, so that one set of registers stays in
 * the cache. Only when a gang yields or a turn grows long do the other groups get theirs, and empty
 * ones are filled then. Blocks that wait for each other thus all become resident, and all go on.
 * The groups of a cluster take their turn together, and pass it among themselves at barriers.
 */
#include "../observer.h"
#include "slots.h"

/* In the costs of runs. */
#define STEP_BUDGET 4000
#define QUANTUM 200000

/* Moves the group's turn on to a gang that can run. */
static struct vgpu_gang *find_gang_in(const struct vgpu_sm *sm, struct vgpu_group *group)
{
	u32 count = sm->layout.group_gangs;

	for (u32 i = 0, from = group->turn; i < count; i++, from++) {
		group->turn = from < count ? from : from - count;
		if (group->gangs[group->turn].state == VGPU_GANG_RUNNING)
			return &group->gangs[group->turn];
	}
	return NULL;
}

static void pass_rank_turn(const struct vgpu_sm *sm, struct vgpu_group *cluster)
{
	if (++cluster->rank_turn == sm->layout.cluster_blocks)
		cluster->rank_turn = 0;
}

/* Likewise for a cluster. Here and below, @cluster is its first group. */
static struct vgpu_gang *find_gang(const struct vgpu_sm *sm, struct vgpu_group *cluster)
{
	for (u32 i = 0; i < sm->layout.cluster_blocks; i++) {
		struct vgpu_gang *gang = find_gang_in(sm, &cluster[cluster->rank_turn]);

		if (likely(gang))
			return gang;
		pass_rank_turn(sm, cluster);
	}
	return NULL;
}

/* Moves the SM's turn on to a cluster that has blocks or can get some. */
static struct vgpu_group *find_cluster(struct vgpu_sm *sm)
{
	for (u32 i = 0; i < sm->layout.nr_groups; i += sm->layout.cluster_blocks) {
		struct vgpu_group *cluster = &sm->groups[sm->turn];

		if (cluster->nr_live_groups || vgpu_group_admit(sm, cluster))
			return cluster;
		sm->turn = (sm->turn + sm->layout.cluster_blocks) % sm->layout.nr_groups;
	}
	return NULL;
}

static void end_turn(struct vgpu_sm *sm, struct vgpu_group *cluster)
{
	struct vgpu_group *group = &cluster[cluster->rank_turn];

	group->turn = (group->turn + 1) % sm->layout.group_gangs;
	pass_rank_turn(sm, cluster);
	sm->turn = (sm->turn + sm->layout.cluster_blocks) % sm->layout.nr_groups;
	sm->quantum = 0;
}

static void retire_gang(struct vgpu_sm *sm, struct vgpu_group *group)
{
	sm->idle_turns = 0;
	if (--group->nr_live_gangs)
		return;
	vgpu_notify(group->gangs, block_end);
	group->blocks->cluster->nr_live_groups--;
	if (!--sm->nr_resident)
		sm->quantum = 0;
}

static struct vgpu_gang *gang_in_state(const struct vgpu_sm *sm, struct vgpu_group *cluster,
				       enum vgpu_gang_state state)
{
	for (u32 rank = 0; rank < sm->layout.cluster_blocks; rank++)
		for (u32 n = 0; n < sm->layout.group_gangs; n++)
			if (cluster[rank].gangs[n].state == state)
				return &cluster[rank].gangs[n];
	return NULL;
}

/* Such a cluster is in no deadlock, even if none of its gangs can run. */
static bool has_suspended_gang(const struct vgpu_sm *sm, struct vgpu_group *cluster)
{
	return vgpu_observers(sm->launch) && gang_in_state(sm, cluster, VGPU_GANG_SUSPENDED);
}

static enum vgpu_sm_status deadlock(const struct vgpu_sm *sm, struct vgpu_group *cluster)
{
	vgpu_gang_deadlock(gang_in_state(sm, cluster, VGPU_GANG_BLOCKED));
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
		struct vgpu_group *cluster = find_cluster(sm);
		struct vgpu_gang *gang;
		int before = budget;

		if (!cluster)
			return VGPU_SM_DONE;
		gang = find_gang(sm, cluster);
		if (unlikely(!gang)) {
			if (!has_suspended_gang(sm, cluster))
				return deadlock(sm, cluster);
			end_turn(sm, cluster);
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
			retire_gang(sm, &cluster[cluster->rank_turn]);
		if (gang->state == VGPU_GANG_YIELDED) {
			gang->state = VGPU_GANG_RUNNING;
			end_turn(sm, cluster);
			if (++sm->idle_turns < 2 * sm->layout.nr_groups * sm->layout.group_gangs)
				continue;
			sm->idle_turns = 0;
			return VGPU_SM_POLLING;
		}
		if (sm->quantum >= QUANTUM) {
			sm->idle_turns = 0;
			end_turn(sm, cluster);
		}
	}
	return VGPU_SM_BUSY;
}

/**
 * struct ready_warps - The warp slots of an observed SM that can step
 * @slots: In ascending order.
 * @count: Of @slots.
 * @resumed: The first that has just resumed, or U32_MAX.
 */
struct ready_warps {
	u16 *slots;
	u32 count;
	u32 resumed;
};

static void add_ready_warps(const struct vgpu_sm *sm, u32 group, struct ready_warps *ready)
{
	for (u32 n = 0; n < sm->layout.group_gangs; n++) {
		const struct vgpu_gang *gang = &sm->groups[group].gangs[n];
		u32 slot = group * sm->layout.group_gangs + n;

		if (gang->state != VGPU_GANG_RUNNING)
			continue;
		ready->slots[ready->count++] = slot;
		if (gang->suspended.op)
			ready->resumed = min(ready->resumed, slot);
	}
}

/* Fills the SM, and lists its warps that can step. Returns a deadlocked cluster, or NULL. */
static struct vgpu_group *find_ready_warps(struct vgpu_sm *sm, struct ready_warps *ready)
{
	static_assert(sizeof(sm->scratch) >= VGPU_MAX_RESIDENT_WARPS * sizeof(*ready->slots),
		      "the list is in the scratch, which is free between instructions");

	*ready = (struct ready_warps){ (u16 *)sm->scratch, 0, U32_MAX };
	for (u32 i = 0; i < sm->layout.nr_groups; i += sm->layout.cluster_blocks) {
		struct vgpu_group *cluster = &sm->groups[i];
		u32 before = ready->count;

		if (!cluster->nr_live_groups && !vgpu_group_admit(sm, cluster))
			continue;
		for (u32 rank = 0; rank < sm->layout.cluster_blocks; rank++)
			add_ready_warps(sm, i + rank, ready);
		if (ready->count == before && !has_suspended_gang(sm, cluster))
			return cluster;
	}
	return NULL;
}

static enum vgpu_sm_status step_as_picked(struct vgpu_sm *sm, struct vgpu_observer *picker)
{
	for (int steps = 0; steps < STEP_BUDGET; steps++) {
		struct ready_warps ready;
		struct vgpu_group *group = find_ready_warps(sm, &ready);
		/* One that has resumed was picked before it was suspended. */
		u32 slot = ready.resumed;
		struct vgpu_gang *gang;
		int budget = 1;

		if (group)
			return deadlock(sm, group);
		if (!ready.count)
			return sm->nr_resident ? VGPU_SM_STALLED : VGPU_SM_DONE;
		if (slot == U32_MAX) {
			u32 choice = picker->pick(picker, sm->index, ready.slots, ready.count);

			if (choice >= ready.count)
				return VGPU_SM_BUSY;
			slot = ready.slots[choice];
		}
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
