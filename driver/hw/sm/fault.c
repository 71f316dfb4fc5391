// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where an SM's threads are, for faults and dumps. */
#include "cluster.h"

static void set_position(const struct vgpu_gang *gang, u32 pc, u32 lane, struct vgpu_fault *fault)
{
	fault->function = gang->sm->launch->function;
	fault->pc = pc;
	memcpy(fault->block, gang->warp[lane / VGPU_WARP_SIZE].block->index, sizeof(fault->block));
	vgpu_thread_index(gang, lane, fault->thread);
}

/**
 * vgpu_gang_fault() - Stop a gang, and with it the SM
 * @gang: The gang.
 * @op: The operation, or a copy of it.
 * @lane: The thread to blame, within the gang.
 * @reason: Why.
 * @address: The address or other number that goes with @reason.
 */
void vgpu_gang_fault(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
		     enum vgpu_fault_reason reason, u64 address)
{
	struct vgpu_fault *fault = &gang->sm->fault;

	set_position(gang, op->pc, lane, fault);
	gang->sm->fault_lane = lane;
	fault->reason = reason;
	fault->address = address;
	gang->state = VGPU_GANG_FAULTED;
	gang->stop = 0;
}

static enum vgpu_fault_reason access_problem(const struct vgpu_sm *sm, enum vgpu_space space,
					     enum vgpu_access access, u32 size, u64 address)
{
	const struct vgpu_mapping *mapping;

	if (address & (size - 1))
		return VGPU_FAULT_MISALIGNED;
	if (access == VGPU_ACCESS_READ)
		return VGPU_FAULT_ADDRESS;
	if (space == VGPU_SPACE_PARAM)
		return VGPU_FAULT_READ_ONLY;
	mapping = space == VGPU_SPACE_GLOBAL ? vgpu_mmu_find(sm->table, address) : NULL;
	return mapping && !mapping->writable ? VGPU_FAULT_READ_ONLY : VGPU_FAULT_ADDRESS;
}

/**
 * vgpu_gang_access_fault() - Work out why an access was refused, and raise that fault
 * @gang: The gang.
 * @op: The operation, or a copy of it.
 * @lane: The thread to blame, within the gang.
 * @space: As in the instruction.
 * @access: What it tried.
 * @size: Bytes a lane.
 * @address: In @space.
 */
void vgpu_gang_access_fault(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
			    enum vgpu_space space, enum vgpu_access access, u32 size, u64 address)
{
	struct vgpu_fault *fault = &gang->sm->fault;
	enum vgpu_space resolved = vgpu_resolve_space(space, &address);
	enum vgpu_fault_reason reason = access_problem(gang->sm, resolved, access, size, address);

	if (resolved == VGPU_SPACE_SHARED && reason == VGPU_FAULT_ADDRESS)
		reason = vgpu_shared_problem(gang, space, address);
	vgpu_gang_fault(gang, op, lane, reason, address);
	fault->space = resolved;
	fault->access = access;
	fault->size = size;
}

static u32 key_pc(const struct vgpu_gang *gang, u64 key)
{
	return gang->program->runs[VGPU_KEY_RUN(key)].first->pc;
}

/**
 * vgpu_gang_deadlock() - Raise the fault of a cluster in which no thread can go on
 * @gang: A blocked gang of that cluster.
 */
void vgpu_gang_deadlock(struct vgpu_gang *gang)
{
	bool on_path = gang->key != VGPU_KEY_NONE;

	vgpu_gang_fault(gang,
			&gang->program->ops[key_pc(gang, on_path ? gang->key : gang->paths[0].key)],
			vgpu_mask_first(on_path ? &gang->active : &gang->paths[0].mask),
			VGPU_FAULT_DEADLOCK, 0);
}

void vgpu_sm_fault(const struct vgpu_sm *sm, struct vgpu_fault *fault)
{
	*fault = sm->fault;
	fault->function = sm->launch->function;
	for (u32 i = 0; !fault->reason && i < sm->layout.nr_groups * sm->layout.group_gangs; i++) {
		const struct vgpu_group *group = &sm->groups[i / sm->layout.group_gangs];
		const struct vgpu_gang *gang;

		if (!group->nr_live_gangs)
			continue;
		gang = &group->gangs[i % sm->layout.group_gangs];
		if (gang->state != VGPU_GANG_RUNNING)
			continue;
		if (gang->key != VGPU_KEY_NONE)
			set_position(gang, key_pc(gang, gang->key), vgpu_mask_first(&gang->active),
				     fault);
		else if (gang->nr_paths)
			set_position(gang, key_pc(gang, gang->paths[0].key),
				     vgpu_mask_first(&gang->paths[0].mask), fault);
		else
			continue;
		return;
	}
}

struct visitor {
	void (*visit)(void *arg, const struct vgpu_path_info *path);
	void *arg;
};

static void visit_path(const struct visitor *visitor, const struct vgpu_gang *gang,
		       const struct vgpu_path *path, u32 pc)
{
	for (u32 i = 0; i < VGPU_GANG_WARPS; i++) {
		struct vgpu_path_info info = {
			.warp = gang->warp[i].index,
			.mask = path->mask.warp[i],
			.pc = pc,
			.call_depth = VGPU_KEY_DEPTH(path->key),
			.state = path->state,
		};

		if (!info.mask)
			continue;
		memcpy(info.block, gang->warp[i].block->index, sizeof(info.block));
		visitor->visit(visitor->arg, &info);
	}
}

static void visit_gang(const struct visitor *visitor, const struct vgpu_gang *gang)
{
	if (gang->key != VGPU_KEY_NONE) {
		struct vgpu_path active = { .mask = gang->active, .key = gang->key };

		if (gang->state == VGPU_GANG_BLOCKED)
			active.state = VGPU_PATH_AT_BARRIER;
		visit_path(visitor, gang, &active,
			   gang->state == VGPU_GANG_FAULTED ? gang->sm->fault.pc :
							      key_pc(gang, gang->key));
	}
	for (u32 i = 0; i < gang->nr_paths; i++)
		visit_path(visitor, gang, &gang->paths[i], key_pc(gang, gang->paths[i].key));
}

void vgpu_sm_visit_paths(const struct vgpu_sm *sm,
			 void (*visit)(void *arg, const struct vgpu_path_info *path), void *arg)
{
	const struct visitor visitor = { visit, arg };

	for (u32 i = 0; i < sm->layout.nr_groups; i++)
		for (u32 n = 0; sm->groups[i].nr_live_gangs && n < sm->layout.group_gangs; n++)
			visit_gang(&visitor, &sm->groups[i].gangs[n]);
}
