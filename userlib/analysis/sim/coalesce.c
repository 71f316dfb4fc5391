// SPDX-License-Identifier: MIT
/* The coalescer: turns the addresses of a warp's lanes into lines, and into turns of the banks. */
#include "model.h"

#define WORD_SIZE 4
#define NR_BANKS 32
/* Above any address that can be mapped. */
#define LOCAL_BASE (1ull << 60)

struct coalescer {
	struct sim_access *access;
	u32 line_shift;
	/* A hash of the lines so far, which mostly saves the search. */
	u64 seen[4];
};

static __always_inline struct sim_request *add(struct coalescer *coalescer, u64 address,
					       bool is_local)
{
	struct sim_access *access = coalescer->access;
	struct sim_request *end = access->requests + access->nr_requests, *request = end;
	u64 line = address >> coalescer->line_shift, hash = line * 0x9e3779b97f4a7c15ull >> 56;

	if (coalescer->seen[hash / 64] & BIT_ULL(hash % 64)) {
		do
			request--;
		while (request > access->requests && request->line != line);
	}
	if (request == end || request->line != line) {
		request = end;
		*request = (struct sim_request){ .line = line, .is_local = is_local };
		coalescer->seen[hash / 64] |= BIT_ULL(hash % 64);
		access->nr_requests++;
	}
	request->sectors |= BIT((address - (line << coalescer->line_shift)) / SIM_SECTOR_SIZE);
	return request;
}

/* Local memory is interleaved by word, so that a warp's lanes share a line for each variable. */
static void add_local(struct coalescer *coalescer, u64 base, u32 lane, u32 offset, u32 size)
{
	for (u64 word = 0; word < DIV_ROUND_UP(size, WORD_SIZE); word++)
		add(coalescer,
		    base + ((offset / WORD_SIZE + word) * VGPU_WARP_SIZE + lane) * WORD_SIZE, true);
}

/* Of @lanes, those up to @lane that have its address. */
static u32 count_same(const struct vgpu_access_view *view, u32 lanes, u32 lane)
{
	u32 count = 0;

	for_each_member(other, lanes & (BIT_ULL(lane + 1) - 1))
		count += view->address[other] == view->address[lane];
	return count;
}

static u32 count_addresses(const struct vgpu_access_view *view, u32 lanes)
{
	u32 count = 0;

	for (; lanes; count++) {
		u64 address = view->address[__builtin_ctz(lanes)];

		for_each_member(lane, lanes)
			lanes &= ~((u32)(view->address[lane] == address) << lane);
	}
	return count;
}

/* Each lane of a bank takes a turn to read and another to write, even if they share a word. */
static u32 atomic_turns(const struct vgpu_access_view *view, u32 lanes)
{
	u32 load[NR_BANKS] = {}, most = 0;

	for_each_member(lane, lanes)
		most = max(most, ++load[view->address[lane] / WORD_SIZE % NR_BANKS]);
	return 2 * most;
}

void sim_coalesce(struct sim_sm *sm, const struct sim_warp *warp, struct sim_access *access)
{
	struct sim_gpu *gpu = sm->gpu;
	struct coalescer coalescer = { access, gpu->line_shift, {} };
	u64 local_base = LOCAL_BASE + ((u64)sm->index * SIM_MAX_WARPS + warp->slot) *
					      gpu->local_size * VGPU_WARP_SIZE;
	u32 index = warp->index, shared = 0, constant = 0;
	struct vgpu_access_view view;

	vgpu_block_slot_access(warp->block->engine, index, &view);
	access->kind = warp->insn->is_async_copy ? VGPU_ACCESS_READ : view.access;
	access->bank_turns = 0;
	access->is_remote = false;
	access->nr_requests = 0;
	for_each_member(lane, warp->lanes) {
		if (view.space[lane] == VGPU_SPACE_GLOBAL) {
			struct sim_request *request = add(&coalescer, view.address[lane], false);

			if (view.access == VGPU_ACCESS_ATOMIC)
				request->repeats = max_t(u32, request->repeats,
							 count_same(&view, warp->lanes, lane));
		} else if (view.space[lane] == VGPU_SPACE_SHARED) {
			shared |= BIT(lane);
		} else if (view.space[lane] == VGPU_SPACE_CLUSTER) {
			shared |= BIT(lane);
			access->is_remote = true;
		} else if (view.space[lane] == VGPU_SPACE_LOCAL) {
			add_local(&coalescer, local_base, lane, view.address[lane], view.size);
		} else {
			constant |= BIT(lane);
		}
	}
	access->constant_turns = count_addresses(&view, constant);
	if (shared) {
		u32 conflicts = vgpu_block_slot_conflicts(warp->block->engine, index, shared);

		gpu->counters.shared_conflicts += conflicts;
		access->bank_turns = view.access == VGPU_ACCESS_ATOMIC ?
					     atomic_turns(&view, shared) :
					     1 + conflicts;
	}
}
