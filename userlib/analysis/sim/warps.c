// SPDX-License-Identifier: MIT
/* The life of a warp: it starts with its block, fetches, waits for the scoreboard, and exits. */
#include "model.h"

static void leave_sets(struct sim_sm *sm, u64 bit)
{
	sm->ready &= ~bit;
	for (u32 reason = SIM_MEMORY; reason <= SIM_BARRIER; reason++)
		sm->waiting[reason] &= ~bit;
}

/* Finds when the fetched instruction can issue. Its destinations, too, must have no write pending. */
static void check_scoreboard(struct sim_sm *sm, const struct sim_warp *warp)
{
	const struct sim_insn *insn = warp->insn;
	enum sim_slot reason = warp->resume_reason;
	u64 latest = 0, time = warp->resumes, bit = BIT_ULL(warp->slot);

	for (u32 i = 0; i < insn->nr_registers; i++)
		latest = max(latest, warp->scoreboard[insn->registers[i]]);
	if (latest >> 1 > time) {
		time = latest >> 1;
		reason = latest & 1 ? SIM_MEMORY : SIM_DEPENDENCY;
	}
	leave_sets(sm, bit);
	sm->ready_at[warp->slot] = max(time, sm->gpu->now);
	if (time <= sm->gpu->now) {
		sm->ready |= bit;
	} else {
		sm->waiting[reason] |= bit;
		sm->next_ready = min(sm->next_ready, time);
	}
	sim_wake(sm, max(time, sm->gpu->now));
}

void sim_warp_write(struct sim_sm *sm, struct sim_warp *warp, const struct sim_insn *insn, u64 time,
		    bool from_memory)
{
	for (u32 i = 0; i < insn->nr_destinations; i++)
		warp->scoreboard[insn->registers[i]] = time << 1 | from_memory;
	if (sm->waiting[SIM_MEMORY] & BIT_ULL(warp->slot))
		check_scoreboard(sm, warp);
}

void sim_warps_wake(struct sim_sm *sm)
{
	u64 waiting = sm->waiting[SIM_MEMORY] | sm->waiting[SIM_DEPENDENCY] |
		      sm->waiting[SIM_BRANCH];
	u64 now = sm->gpu->now, next = SIM_NEVER, woken = 0;

	for_each_member(slot, waiting) {
		u64 time = sm->ready_at[slot];

		woken |= (u64)(time <= now) << slot;
		next = min(next, time <= now ? SIM_NEVER : time);
	}
	leave_sets(sm, woken);
	sm->ready |= woken;
	sm->next_ready = next;
}

/* The warp that polls may be waiting for one that the policy would never let issue. */
static void relieve_starvation(struct sim_sm *sm)
{
	u64 now = sm->gpu->now, patience = sm->gpu->config->patience;

	for_each_member(slot, sm->ready)
		if (sm->ready_at[slot] + patience < now)
			sm->fair_until = now + patience;
}

static void retire(struct sim_sm *sm, struct sim_warp *warp)
{
	u8 *place = memchr(sm->by_age, warp->slot, sm->nr_resident);

	memmove(place, place + 1, sm->by_age + --sm->nr_resident - place);
	sm->resident &= ~BIT_ULL(warp->slot);
	warp->state = SIM_WARP_EXITED;
	warp->age = 0;
}

/* Returns whether others of its cluster may have been let go. */
static bool fetch(struct sim_sm *sm, struct sim_warp *warp)
{
	struct sim_gpu *gpu = sm->gpu;
	u64 bit = BIT_ULL(warp->slot);

	switch (vgpu_block_slot_fetch(warp->block->engine, warp->index, &warp->pc, &warp->lanes)) {
	case VGPU_FETCH_POLLING:
		relieve_starvation(sm);
		fallthrough;
	case VGPU_FETCH_READY:
		warp->state = SIM_WARP_FETCHED;
		warp->nr_lanes = warp->lanes == U32_MAX ? VGPU_WARP_SIZE : hweight32(warp->lanes);
		warp->insn = &gpu->insns[warp->pc];
		sm->needs[warp->insn->unit] |= bit;
		sm->loads |= warp->insn->is_cached_load ? bit : 0;
		check_scoreboard(sm, warp);
		break;
	case VGPU_FETCH_WAITING:
		if (warp->state == SIM_WARP_AT_BARRIER)
			return false;
		warp->state = SIM_WARP_AT_BARRIER;
		sm->waiting[SIM_BARRIER] |= bit;
		break;
	case VGPU_FETCH_EXITED:
		retire(sm, warp);
		break;
	case VGPU_FETCH_FAULT:
		gpu->has_faulted = true;
		return false;
	}
	if (gpu->policy->advanced)
		gpu->policy->advanced(sm, warp);
	return warp->state != SIM_WARP_FETCHED || warp->insn->may_release;
}

/* A warp that is let go can run straight into the next barrier, and complete that. */
static void release(struct sim_block *first)
{
	struct sim_gpu *gpu = first->sm->gpu;

	for (bool again = true; again && !gpu->has_faulted;) {
		again = false;
		for_each_in_cluster(block, first)
		{
			struct sim_sm *sm = block->sm;

			for_each_member(slot, sm->waiting[SIM_BARRIER] & block->slots)
				again |= fetch(sm, &sm->warps[slot]);
			if (sm != first->sm)
				gpu->due[sm->index] = min(gpu->due[sm->index], sm->due);
		}
	}
}

static void start_block(struct sim_sm *sm, const struct sim_block *block)
{
	struct sim_gpu *gpu = sm->gpu;

	sm->resident |= block->slots;
	for_each_member(slot, block->slots) {
		struct sim_warp *warp = &sm->warps[slot];

		warp->age = ++gpu->nr_started_warps;
		warp->resumes = gpu->now + 1;
		warp->resume_reason = SIM_BRANCH;
		warp->drained = 0;
		memset(warp->groups, 0, sizeof(warp->groups));
		memset(warp->scoreboard, 0, gpu->nr_registers * sizeof(*warp->scoreboard));
		memset(warp->victims, 0, gpu->config->victim_tags * sizeof(*warp->victims));
		sm->by_age[sm->nr_resident++] = slot;
		fetch(sm, warp);
	}
}

void sim_cluster_start(struct sim_block *first)
{
	if (!vgpu_block_slot_admit(first->engine))
		return;
	first->sm->gpu->nr_resident_clusters++;
	for_each_in_cluster(block, first) start_block(block->sm, block);
	release(first);
}

static bool has_ended(struct sim_block *first)
{
	for_each_in_cluster(block, first) if (block->sm->resident & block->slots) return false;
	return true;
}

void sim_warp_advance(struct sim_sm *sm, struct sim_warp *warp)
{
	struct sim_block *block = warp->block;
	bool may_release = warp->insn->may_release;
	u64 bit = BIT_ULL(warp->slot);

	sm->ready &= ~bit;
	sm->needs[warp->insn->unit] &= ~bit;
	sm->loads &= ~bit;
	if (fetch(sm, warp) || may_release)
		release(block);
	if (has_ended(block)) {
		sm->gpu->nr_resident_clusters--;
		sim_cluster_start(block);
	}
}
