// SPDX-License-Identifier: MIT
/* One cycle of an SM's schedulers: which warps can issue, which do, and why none does. */
#include "model.h"

static bool is_free(const struct sim_sm *sm, enum sim_unit unit)
{
	if (unit == SIM_LSU)
		return sm->lsu.free <= sm->gpu->now;
	return sim_port_is_free(&sm->units[unit], sm->gpu->now);
}

/* Those of @ready whose unit is free and that the policy lets go. Says why others cannot. */
static u64 eligible(struct sim_sm *sm, u64 ready, enum sim_slot *reason)
{
	const struct sim_gpu *gpu = sm->gpu;

	for (enum sim_unit unit = 0; unit < SIM_NR_UNITS; unit++) {
		if (!(ready & sm->needs[unit]) || is_free(sm, unit))
			continue;
		ready &= ~sm->needs[unit];
		*reason = unit == SIM_LSU ? SIM_LSU_BUSY : SIM_UNIT_BUSY;
		sim_wake(sm, unit == SIM_LSU ? sm->lsu.free : sim_port_free(&sm->units[unit]));
	}
	if (ready & sm->loads && gpu->policy->may_load && sm->fair_until <= gpu->now) {
		u64 held = ready & sm->loads & ~gpu->policy->may_load(sm);

		if (held)
			*reason = SIM_THROTTLED;
		ready &= ~held;
	}
	return ready;
}

static u32 longest_waiting(const struct sim_sm *sm, u64 ready)
{
	u32 best = __builtin_ctzll(ready);

	for_each_member(slot, ready)
		if (sm->ready_at[slot] < sm->ready_at[best])
			best = slot;
	return best;
}

static void execute(struct sim_sm *sm, struct sim_warp *warp)
{
	const struct sim_insn *insn = warp->insn;
	struct sim_gpu *gpu = sm->gpu;

	sm->nr_issued++;
	gpu->counters.thread_instructions += warp->nr_lanes;
	gpu->counters.unmodelled_instructions += insn->is_unmodelled;
	warp->resumes = gpu->now + (insn->is_control ? gpu->config->branch_latency : 0);
	warp->resume_reason = SIM_BRANCH;
	if (insn->unit == SIM_LSU) {
		vgpu_block_slot_tag(warp->block->engine, warp);
		sim_lsu_start(sm, warp);
	} else {
		sim_port_book(&sm->units[insn->unit], gpu->now, VGPU_WARP_SIZE);
		sim_warp_write(sm, warp, insn, gpu->now + insn->latency, false);
	}
	vgpu_block_slot_step(warp->block->engine, warp->index, gpu->now);
	sim_warp_advance(sm, warp);
}

static enum sim_slot waiting_reason(const struct sim_sm *sm, u64 slots)
{
	enum sim_slot reason = SIM_MEMORY;

	while (reason < SIM_IDLE && !(sm->waiting[reason] & slots))
		reason++;
	return reason;
}

static enum sim_slot issue_from(struct sim_sm *sm, struct sim_issuer *issuer)
{
	const struct sim_gpu *gpu = sm->gpu;
	u64 ready = sm->ready & issuer->slots;
	u32 left = gpu->config->issue_width;
	enum sim_slot reason = SIM_IDLE;

	if (!ready)
		return waiting_reason(sm, issuer->slots);
	ready = eligible(sm, ready, &reason);
	if (!ready)
		return reason;
	issuer->last = sm->fair_until > gpu->now ? longest_waiting(sm, ready) :
						   gpu->policy->choose(sm, ready, issuer->last);
	/* Schedulers take turns at being asked first for a unit that cannot serve them all. */
	if (sm->warps[issuer->last].insn->unit != SIM_ALU ||
	    gpu->config->alu_lanes < VGPU_WARP_SIZE * gpu->config->schedulers)
		sm->first_issuer = (issuer - sm->issuers + 1) % gpu->config->schedulers;
	do {
		execute(sm, &sm->warps[issuer->last]);
	} while (--left && !gpu->has_faulted &&
		 eligible(sm, sm->ready & BIT_ULL(issuer->last), &reason));
	return SIM_ISSUED;
}

void sim_issue(struct sim_sm *sm)
{
	struct sim_gpu *gpu = sm->gpu;
	u32 count = gpu->config->schedulers, turn = sm->first_issuer;
	bool has_issued = false;

	if (sm->next_ready <= gpu->now)
		sim_warps_wake(sm);
	sm->due = sm->next_ready;
	for (u32 i = 0; i < count && !gpu->has_faulted; i++) {
		struct sim_issuer *issuer = &sm->issuers[turn];

		gpu->counters.slots[issuer->doing] += gpu->now - issuer->since;
		issuer->since = gpu->now;
		issuer->doing = issue_from(sm, issuer);
		has_issued |= issuer->doing == SIM_ISSUED;
		turn = turn + 1 < count ? turn + 1 : 0;
	}
	if (has_issued)
		sm->due = gpu->now + 1;
}
