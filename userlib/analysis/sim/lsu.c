// SPDX-License-Identifier: MIT
/*
 * The load/store unit and L1. A miss reserves its line and a miss register at once, and later loads
 * of that line wait with it. While no way, register or link is to be had, the whole unit waits.
 *
 * As on Fermi, a global store evicts its line and goes on to L2, and a local one stays in L1.
 */
#include "model.h"

static u32 all_sectors(const struct sim_gpu *gpu)
{
	return BIT(gpu->config->line_size / SIM_SECTOR_SIZE) - 1;
}

/* Returns whether the request that is due can leave now. If not, it is due when it can. */
static bool can_send(struct sim_lsu *lsu, u64 now)
{
	lsu->due = max(lsu->due, lsu->next_send);
	return lsu->due <= now;
}

static void hold_miss_register(u64 *heap, u32 count, u64 until)
{
	u32 at = 0;

	for (u32 child = 1; child < count; at = child, child = 2 * child + 1) {
		child += child + 1 < count && heap[child + 1] < heap[child];
		if (heap[child] >= until)
			break;
		heap[at] = heap[child];
	}
	heap[at] = until;
}

static u64 send(struct sim_sm *sm, enum vgpu_access kind, const struct sim_l2_address *l2_address,
		u32 sectors, u32 repeats)
{
	struct sim_gpu *gpu = sm->gpu;
	struct sim_lsu *lsu = &sm->lsu;
	u64 time = sim_memory_access(gpu, kind, l2_address, sectors, repeats);

	sim_port_book(&lsu->link, gpu->now, sim_bytes(sectors));
	hold_miss_register(lsu->miss_registers, gpu->config->miss_registers, time);
	lsu->next_send = max(lsu->miss_registers[0], sim_port_free(&lsu->link));
	return kind == VGPU_ACCESS_WRITE ? time + gpu->config->l2_latency : time;
}

/* Whether the line is among the warp's victim tags. It is not afterwards. */
static bool take_victim(const struct sim_gpu *gpu, struct sim_warp *warp, u32 line)
{
	u32 found = sim_find_tag(warp->victims, gpu->config->victim_tags, line);

	if (found)
		warp->victims[found - 1] = 0;
	return found;
}

static u64 *owner_of(const struct sim_lsu *lsu, const struct sim_line *way)
{
	return &lsu->owners[way - lsu->l1.lines];
}

/* A line is among the victims once at most: it was taken out when the warp brought it back. */
static void add_victim(struct sim_sm *sm, const struct sim_line *way, u32 line)
{
	u64 name = *owner_of(&sm->lsu, way);
	struct sim_warp *owner = &sm->warps[name % SIM_MAX_WARPS];

	if (owner->age != name / SIM_MAX_WARPS || !line)
		return;
	owner->victims[owner->next_victim] = line;
	if (++owner->next_victim == sm->gpu->config->victim_tags)
		owner->next_victim = 0;
}

/* Returns NULL if the unit has to wait. */
static struct sim_line *allocate(struct sim_sm *sm, u32 set, u32 line)
{
	struct sim_lsu *lsu = &sm->lsu;
	struct sim_line *way = sim_cache_victim(&lsu->l1, set, sm->gpu->now);
	u32 old = *sim_cache_tag(&lsu->l1, way);

	if (way->ready > sm->gpu->now) {
		lsu->due = way->ready;
		return NULL;
	}
	if (way->dirty) {
		struct sim_l2_address l2_address = sim_map_to_l2(sm->gpu, old);

		send(sm, VGPU_ACCESS_WRITE, &l2_address, way->dirty, 0);
		way->dirty = 0;
		if (!can_send(lsu, sm->gpu->now))
			return NULL;
	}
	add_victim(sm, way, old);
	sim_cache_fill(&lsu->l1, way, line);
	*owner_of(lsu, way) = lsu->warp_age * SIM_MAX_WARPS + lsu->warp->slot;
	return way;
}

static void count_load(struct sim_sm *sm, enum sim_outcome outcome)
{
	struct sim_gpu *gpu = sm->gpu;
	struct sim_lsu *lsu = &sm->lsu;

	gpu->counters.l1_intra_warp_hits += outcome == SIM_INTRA_WARP_HIT;
	gpu->counters.l1_inter_warp_hits += outcome == SIM_INTER_WARP_HIT;
	gpu->counters.l1_misses += outcome >= SIM_MISS;
	gpu->counters.l1_lost_lines += outcome == SIM_LOST;
	if (gpu->policy->looked_up && lsu->warp->age == lsu->warp_age) {
		lsu->lookup.outcome = outcome;
		gpu->policy->looked_up(sm, lsu->warp, &lsu->lookup);
	}
}

static bool uses_l1(const struct sim_lsu *lsu, const struct sim_request *request)
{
	return request->is_local || lsu->insn->is_cached_load;
}

/* These two return when the request is complete, or 0 if it is not served. */
static u64 serve_from_l1(struct sim_sm *sm, const struct sim_request *request)
{
	struct sim_lsu *lsu = &sm->lsu;
	u32 line = sim_translate(sm->gpu, request->line);
	struct sim_line *way;

	lsu->lookup.line = line;
	lsu->set = sim_cache_set(&lsu->l1, sim_spread(line));
	way = sim_cache_find(&lsu->l1, lsu->set, line);
	if (!way || !uses_l1(lsu, request)) {
		if (way)
			sim_cache_drop(&lsu->l1, way);
		lsu->l2_address = sim_map_to_l2(sm->gpu, line);
		return 0;
	}
	if (lsu->access.kind != VGPU_ACCESS_READ)
		way->dirty |= request->sectors;
	else
		count_load(sm, *owner_of(lsu, way) / SIM_MAX_WARPS == lsu->warp_age ?
				       SIM_INTRA_WARP_HIT :
				       SIM_INTER_WARP_HIT);
	return max(way->ready, lsu->due + sm->gpu->config->l1_latency);
}

static u64 serve_from_l2(struct sim_sm *sm, const struct sim_request *request)
{
	struct sim_gpu *gpu = sm->gpu;
	struct sim_lsu *lsu = &sm->lsu;
	u32 line = lsu->l2_address.line;
	struct sim_line *way;
	bool was_lost;

	if (!uses_l1(lsu, request)) {
		gpu->counters.l1_bypasses += lsu->access.kind == VGPU_ACCESS_READ;
		return send(sm, lsu->access.kind, &lsu->l2_address, request->sectors,
			    request->repeats);
	}
	way = allocate(sm, lsu->set, line);
	if (!way)
		return 0;
	was_lost = lsu->warp->age == lsu->warp_age && take_victim(gpu, lsu->warp, line);
	if (lsu->access.kind != VGPU_ACCESS_READ) {
		way->dirty = request->sectors;
		return gpu->now + gpu->config->l1_latency;
	}
	count_load(sm, was_lost ? SIM_LOST : SIM_MISS);
	way->ready = send(sm, VGPU_ACCESS_READ, &lsu->l2_address, all_sectors(gpu), 0);
	return way->ready;
}

static void finish(struct sim_sm *sm, u64 free)
{
	struct sim_lsu *lsu = &sm->lsu;
	struct sim_memory *memory = &sm->gpu->memory;

	lsu->due = SIM_NEVER;
	lsu->free = free;
	sim_wake(sm, free);
	memory->drained = max(memory->drained, lsu->done);
	/* A warp need not wait for its last access before it exits. */
	if (lsu->warp->age != lsu->warp_age)
		return;
	lsu->warp->drained = max(lsu->warp->drained, lsu->done);
	if (lsu->insn->is_async_copy)
		lsu->warp->groups[0].open = max(lsu->warp->groups[0].open, lsu->done);
	sim_warp_write(sm, lsu->warp, lsu->insn, lsu->done, true);
}

/* Nobody else uses L1, so hits run ahead of the clock. Only what goes to L2 waits for its cycle. */
void sim_lsu_continue(struct sim_sm *sm)
{
	struct sim_lsu *lsu = &sm->lsu;

	for (; lsu->lookup.index < lsu->access.nr_requests; lsu->lookup.index++, lsu->due++) {
		const struct sim_request *request = &lsu->access.requests[lsu->lookup.index];
		u64 done = lsu->has_missed ? 0 : serve_from_l1(sm, request);

		if (!done && can_send(lsu, sm->gpu->now))
			done = serve_from_l2(sm, request);
		lsu->has_missed = !done;
		if (!done)
			return;
		lsu->done = max(lsu->done, done);
	}
	finish(sm, lsu->due);
}

/* The warp goes on once its accesses are complete, and word of it has come back from L2. */
static void fence(struct sim_sm *sm, struct sim_warp *warp)
{
	const struct sim_config *config = sm->gpu->config;
	bool is_wide = warp->insn->code->mod != VGPU_SCOPE_BLOCK;

	warp->resumes = max(warp->drained,
			    sm->gpu->now + (is_wide ? config->l2_latency : config->shared_latency));
	warp->resume_reason = SIM_MEMORY;
}

/* Returns the cycles for which shared and constant memory keep the unit. */
static u64 serve_on_chip(const struct sim_config *config, struct sim_lsu *lsu, u64 now)
{
	const struct sim_access *access = &lsu->access;
	u64 cycles = (u64)access->bank_turns * config->bank_interval;
	/* The way to another SM is about as long as that to L2. */
	u32 latency = access->is_remote ? config->l2_latency : config->shared_latency;

	lsu->done = access->bank_turns ? now + cycles - config->bank_interval + latency : 0;
	cycles += access->constant_turns;
	if (access->constant_turns)
		lsu->done = max(lsu->done, now + cycles - 1 + config->constant_latency);
	return cycles;
}

void sim_lsu_start(struct sim_sm *sm, struct sim_warp *warp)
{
	struct sim_lsu *lsu = &sm->lsu;
	struct sim_access *access = &lsu->access;
	u64 now = sm->gpu->now, cycles;

	lsu->warp = warp;
	lsu->warp_age = warp->age;
	lsu->insn = warp->insn;
	if (!warp->insn->has_address) {
		if (warp->insn->code->opcode == VGPU_OP_FENCE)
			fence(sm, warp);
		else if (warp->insn->code->opcode == VGPU_OP_ASYNC_COMMIT ||
			 warp->insn->code->opcode == VGPU_OP_ASYNC_WAIT)
			sim_groups_issue(warp, sm->gpu->image);
		lsu->done = now + warp->insn->latency;
		finish(sm, now + 1);
		return;
	}

	sim_coalesce(sm, warp, access);
	cycles = serve_on_chip(sm->gpu->config, lsu, now);
	lsu->lookup = (struct sim_lookup){ .pc = warp->pc,
					   .nr_lanes = warp->nr_lanes,
					   .nr_lines = access->nr_requests };
	lsu->free = SIM_NEVER;
	lsu->due = now + cycles;
	sim_warp_write(sm, warp, warp->insn, SIM_NEVER, true);
	sim_lsu_continue(sm);
}
