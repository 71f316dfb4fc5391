// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Accesses of 16 bytes that other processors never see in parts. Not every processor promises that
 * of a load or a store, so in global memory all of them are a compare-and-swap.
 */
#include "../../os/cas128.h"
#include "atomic.h"
#include "ldst.h"

static bool are_equal(struct vgpu_b128 a, struct vgpu_b128 b)
{
	return a.low == b.low && a.high == b.high;
}

static struct vgpu_b128 get_b128(const struct vgpu_source halves[2], u32 warp, u32 lane)
{
	return (struct vgpu_b128){ ((const u64 *)vgpu_source_warp(halves[0], warp))[lane],
				   ((const u64 *)vgpu_source_warp(halves[1], warp))[lane] };
}

/* One lane's access. A load swaps a value for itself, and a store insists. */
struct swap {
	struct vgpu_b128 expected;
	struct vgpu_b128 desired;
	bool insists;
};

/* Returns false if it has had to give up. */
static bool swap_atomically(struct vgpu_b128 *memory, struct swap swap, struct vgpu_b128 *old,
			    u32 *retries)
{
	if (swap.insists)
		swap.expected = (struct vgpu_b128){ READ_ONCE(memory->low),
						    READ_ONCE(memory->high) };
	while (!vgpu_os_try_cas128(memory, swap.expected, swap.desired, old) ||
	       (swap.insists && !are_equal(*old, swap.expected))) {
		if (++*retries >= VGPU_MAX_RETRIES)
			return false;
		if (swap.insists)
			swap.expected = *old;
	}
	return true;
}

/* For memory that no other SM can write. In local memory, a lane's words are @pitch apart. */
static void swap_plainly(u8 *memory, u32 pitch, bool may_write, struct swap swap,
			 struct vgpu_b128 *old)
{
	struct vgpu_ldst what = { .count = 2, .size = sizeof(u64) };

	vgpu_ldst_local_lane(what, memory, pitch,
			     (struct vgpu_warp_lanes){ { (u8 *)&old->low, (u8 *)&old->high } }, 0);
	if (!may_write || !(swap.insists || are_equal(*old, swap.expected)))
		return;
	what.store = true;
	vgpu_ldst_local_lane(what, memory, pitch,
			     (struct vgpu_warp_lanes){
				     { (u8 *)&swap.desired.low, (u8 *)&swap.desired.high } },
			     0);
}

static bool is_contended(struct vgpu_gang *gang, const struct vgpu_op *op,
			 const struct vgpu_window *window)
{
	const struct vgpu_mapping *mapping;

	if (window->space != VGPU_SPACE_GLOBAL)
		return false;
	mapping = vgpu_find_mapping(gang->sm, op, window->base);
	return mapping && mapping->writable;
}

static noinline void run_b128(struct vgpu_gang *gang, const struct vgpu_op *op,
			      enum vgpu_access access)
{
	const u32 nr_results = access == VGPU_ACCESS_WRITE ? 0 : 2;
	const u32 nr_values = access == VGPU_ACCESS_READ ? 0 : 2 + nr_results;
	const struct vgpu_request request = { op, vgpu_operand(gang, op, nr_results), access,
					      sizeof(struct vgpu_b128) };
	struct vgpu_source values[4];
	struct vgpu_translated_lanes at;
	u64 *results[2];
	u32 retries = 0;

	for (u32 i = 0; i < nr_values; i++)
		values[i] = vgpu_source(gang, vgpu_operand(gang, op, nr_results + 1 + i));
	vgpu_translate_begin(gang, &request, &at);
	for (u32 i = 0; i < nr_results; i++)
		results[i] = vgpu_set_varying(vgpu_operand(gang, op, i), 64);
	while (VGPU_SIMD(vgpu_translate_next)(gang, &request, &at)) {
		bool contended = is_contended(gang, op, &at.window);

		for_each_bit(lane, at.lanes) {
			struct swap swap = { .insists = access == VGPU_ACCESS_WRITE };
			void *memory = at.host + at.offset[lane];
			struct vgpu_b128 old;

			if (nr_values) {
				swap.expected = get_b128(values, at.warp, lane);
				swap.desired = get_b128(values + nr_values - 2, at.warp, lane);
			}
			if (!contended) {
				swap_plainly(memory, at.pitch, nr_values, swap, &old);
			} else if (!swap_atomically(memory, swap, &old, &retries)) {
				vgpu_gang_fault(gang, op, at.warp * VGPU_WARP_SIZE + lane,
						VGPU_FAULT_TIMEOUT,
						at.window.base + at.offset[lane]);
				return;
			}
			for (u32 i = 0; i < nr_results; i++)
				results[i][at.warp * VGPU_WARP_SIZE + lane] = i ? old.high :
										  old.low;
		}
	}
	gang->extra_cost += retries * VGPU_RETRY_COST;
}

VGPU_HANDLER(ld_b128)
{
	run_b128(gang, op, VGPU_ACCESS_READ);
	/* A load from memory that this context cannot write is a plain one. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
}

VGPU_HANDLER(st_b128)
{
	run_b128(gang, op, VGPU_ACCESS_WRITE);
}

VGPU_HANDLER(cas_b128)
{
	run_b128(gang, op, VGPU_ACCESS_ATOMIC);
}
