// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Atomic operations. One thread runs a whole cluster, so those on shared memory need no lock; on
 * global memory they are the processor's, and so hold against other SMs and against the host.
 */
#include "atomic.h"
#include "translate.h"

/* Not an operation of the ISA's: it has opcodes of its own. */
#define ATOMIC_CAS (VGPU_ATOMIC_FADD + 1)

/* A gang that has tried this often in a row to change one word, in vain, waits for a lock. */
#define FUTILE_LIMIT 3

/* Lanes that have one address try this often to make one update of it. */
#define MAX_JOINT_TRIES 8

/* All but @op is a constant wherever these functions are used. */
struct atomic {
	u32 op;
	u32 bits;
	bool has_result;
};

/* One warp's lanes of the operands. For CAS, @value is what to compare with. */
struct operands {
	void *result;
	const void *value;
	const void *swap;
};

static __always_inline u64 get_lane(const void *lanes, u32 lane, u32 bits)
{
	if (bits == 64)
		return ((const u64 *)lanes)[lane];
	return bits == 32 ? ((const u32 *)lanes)[lane] : (u16)((const u32 *)lanes)[lane];
}

/* Lets @lanes work on @word one after another, and returns what they leave. */
static __always_inline u64 apply(struct atomic what, const struct operands *operands, u32 lanes,
				 u64 word, bool global, u64 *seen)
{
	for_each_bit(lane, lanes) {
		u64 x = get_lane(operands->value, lane, what.bits);

		if (what.has_result)
			seen[lane] = word;
		if (what.op == ATOMIC_CAS)
			word = word == x ? get_lane(operands->swap, lane, what.bits) : word;
		else if (what.op == VGPU_ATOMIC_FADD)
			word = what.bits == 32 ? add_f32(word, x, global) :
						 add_f64(word, x, global);
		else
			word = vgpu_combine(what.op, what.bits, word, x);
	}
	return word;
}

/* What an instruction's updates have come to so far. */
struct outcome {
	bool changed;
	/* Times that another processor came between a load and its exchange. */
	u32 retries;
};

#define UPDATE(type)                                                                \
	({                                                                          \
		type *word = memory, old = __atomic_load_n(word, __ATOMIC_ACQUIRE); \
		type new = apply(what, operands, lanes, old, global, seen);         \
		bool differs = new != old, done = true;                             \
                                                                                    \
		if (!global)                                                        \
			*word = new;                                                \
		else if (differs || releases)                                       \
			done = vgpu_os_try_cmpxchg_once(word, &old, new);           \
		outcome->changed |= done && differs;                                \
		outcome->retries += !done;                                          \
		done;                                                               \
	})

/* Runs lanes that have one address as one update. Returns false if it must be tried again. */
static __always_inline bool update(struct atomic what, void *memory,
				   const struct operands *operands, u32 lanes, bool global,
				   bool releases, u64 *seen, struct outcome *outcome)
{
	if (what.bits == 16)
		return UPDATE(u16);
	return what.bits == 32 ? UPDATE(u32) : UPDATE(u64);
}

/* One lane on global memory. Returns false if it has had to give up. */
static __always_inline bool update_alone(struct atomic what, void *memory,
					 const struct operands *operands, u32 lane, bool releases,
					 u64 *seen, struct outcome *outcome)
{
	if (what.op == VGPU_ATOMIC_ADD && vgpu_os_atomics_are_bounded()) {
		u64 x = get_lane(operands->value, lane, what.bits);

		seen[lane] = what.bits == 64 ? vgpu_os_fetch_add64(memory, x) :
					       vgpu_os_fetch_add32(memory, x);
		outcome->changed |= x != 0;
		return true;
	}
	while (!update(what, memory, operands, BIT(lane), true, releases, seen, outcome))
		if (outcome->retries >= VGPU_MAX_RETRIES)
			return false;
	return true;
}

static __always_inline bool have_one_address(const struct vgpu_translated_lanes *at)
{
	u32 first = at->offset[__builtin_ctz(at->lanes)], same = 0;

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
		same |= vgpu_bits32(((const vu32 *)at->offset)[i] == first) << i * VGPU_LANES32;
	return !(at->lanes & ~same);
}

/* Returns false if it has had to give up. */
static __always_inline bool update_lanes(struct atomic what, const struct vgpu_translated_lanes *at,
					 const struct operands *operands, bool releases,
					 struct outcome *outcome)
{
	u32 left = at->lanes;
	u8 *host = at->host;
	/* The result may be an operand's register, which a retry needs again. */
	u64 seen[VGPU_WARP_SIZE];

	if (at->window.space == VGPU_SPACE_SHARED) {
		for_each_bit(lane, left)
			update(what, host + at->offset[lane], operands, BIT(lane), false, false,
			       seen, outcome);
		left = 0;
	} else if (have_one_address(at)) {
		for (u32 i = 0; left && i < MAX_JOINT_TRIES; i++)
			if (update(what, host + at->offset[__builtin_ctz(left)], operands, left,
				   true, releases, seen, outcome))
				left = 0;
	}
	for_each_bit(lane, left)
		if (!update_alone(what, host + at->offset[lane], operands, lane, releases, seen,
				  outcome))
			return false;
	for_each_bit(lane, what.has_result ? at->lanes : 0) {
		if (what.bits == 64)
			((u64 *)operands->result)[lane] = seen[lane];
		else
			((u32 *)operands->result)[lane] = seen[lane];
	}
	return true;
}

static void note_outcome(struct vgpu_gang *gang, u64 address, bool changed)
{
	if (changed || address != gang->futile_address)
		gang->futile_atomics = 0;
	gang->futile_address = address;
	if (!changed && ++gang->futile_atomics >= FUTILE_LIMIT)
		gang->spin = VGPU_SPIN_LIMIT;
}

static __always_inline void run_atomic(struct vgpu_gang *gang, const struct vgpu_op *op,
				       struct atomic what)
{
	const u32 register_bits = what.bits == 64 ? 64 : 32, first = what.has_result;
	const struct vgpu_request request = { op, vgpu_operand(gang, op, first), VGPU_ACCESS_ATOMIC,
					      what.bits / 8 };
	const bool releases = VGPU_MEM_ORDER(op->mod) >= VGPU_ORDER_RELEASE;
	u64 address = vgpu_lane_address(request.address, op, vgpu_mask_first(&gang->active));
	struct vgpu_source values = vgpu_source(gang, vgpu_operand(gang, op, first + 1));
	struct vgpu_source swaps = values;
	struct vgpu_translated_lanes at;
	struct outcome outcome = {};
	u8 *results = NULL;

	if (what.op == ATOMIC_CAS)
		swaps = vgpu_source(gang, vgpu_operand(gang, op, first + 2));
	vgpu_translate_begin(gang, &request, &at);
	if (what.has_result)
		results = vgpu_set_varying(vgpu_operand(gang, op, 0), register_bits);
	while (VGPU_SIMD(vgpu_translate_next)(gang, &request, &at)) {
		const struct operands operands = {
			what.has_result ? results + at.warp * VGPU_WARP_BYTES(register_bits) : NULL,
			vgpu_source_warp(values, at.warp),
			vgpu_source_warp(swaps, at.warp),
		};

		if (!update_lanes(what, &at, &operands, releases, &outcome)) {
			vgpu_gang_fault(gang, op,
					at.warp * VGPU_WARP_SIZE + __builtin_ctz(at.lanes),
					VGPU_FAULT_TIMEOUT, address);
			return;
		}
	}
	gang->extra_cost += outcome.retries * VGPU_RETRY_COST;
	if (what.has_result)
		note_outcome(gang, address, outcome.changed);
}

/* Addition, the common case, gets a loop of its own. */
static __always_inline void run_chosen(struct vgpu_gang *gang, const struct vgpu_op *op, u32 bits,
				       bool has_result)
{
	if (VGPU_MEM_OP(op->mod) == VGPU_ATOMIC_ADD)
		run_atomic(gang, op, (struct atomic){ VGPU_ATOMIC_ADD, bits, has_result });
	else
		run_atomic(gang, op, (struct atomic){ VGPU_MEM_OP(op->mod), bits, has_result });
}

VGPU_HANDLER(atom_b32)
{
	run_chosen(gang, op, 32, true);
}

VGPU_HANDLER(atom_b64)
{
	run_chosen(gang, op, 64, true);
}

VGPU_HANDLER(red_b32)
{
	run_chosen(gang, op, 32, false);
}

VGPU_HANDLER(red_b64)
{
	run_chosen(gang, op, 64, false);
}

VGPU_HANDLER(cas_b16)
{
	run_atomic(gang, op, (struct atomic){ ATOMIC_CAS, 16, true });
}

VGPU_HANDLER(cas_b32)
{
	run_atomic(gang, op, (struct atomic){ ATOMIC_CAS, 32, true });
}

VGPU_HANDLER(cas_b64)
{
	run_atomic(gang, op, (struct atomic){ ATOMIC_CAS, 64, true });
}
