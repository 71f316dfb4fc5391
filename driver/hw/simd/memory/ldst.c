// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loads and stores, each by the fastest way that the shape of its address allows. */
#include "access.h"

/* The registers that a load writes or a store reads. */
struct registers {
	struct vgpu_source of[4];
};

static __always_inline struct registers take_registers(struct vgpu_gang *gang,
						       const struct vgpu_op *op,
						       struct vgpu_ldst what)
{
	const u32 bits = vgpu_ldst_bits(what);
	struct registers regs = {};

	VGPU_UNROLL
	for (u32 n = 0; n < what.count; n++) {
		if (what.store)
			regs.of[n] = vgpu_source(gang, vgpu_operand(gang, op, 1 + n));
		else
			regs.of[n] = (struct vgpu_source){
				vgpu_set_varying(vgpu_operand(gang, op, n), bits),
				VGPU_WARP_BYTES(bits)
			};
	}
	return regs;
}

static __always_inline struct vgpu_warp_lanes lanes_of(const struct registers *regs, u32 warp,
						       struct vgpu_ldst what)
{
	struct vgpu_warp_lanes lanes = {};

	VGPU_UNROLL
	for (u32 n = 0; n < what.count; n++)
		lanes.of[n] = (u8 *)vgpu_source_warp(regs->of[n], warp);
	return lanes;
}

/* A stack slot: the same place in every thread's local memory. */
static __always_inline void ldst_slot(struct vgpu_gang *gang, const struct vgpu_op *op,
				      struct vgpu_ldst what, u32 offset)
{
	const size_t pitch = vgpu_local_pitch(gang);
	struct registers regs = take_registers(gang, op, what);
	u8 *slot = gang->local + offset / 4 * pitch + offset % 4;

	for_each_bit(warp, gang->warps) {
		struct vgpu_warp_lanes lanes = lanes_of(&regs, warp, what);
		u8 *memory = slot + warp * VGPU_WARP_BYTES(32);

		if (what.size >= sizeof(u32)) {
			vgpu_ldst_slot(what, memory, pitch, lanes, gang->active.warp[warp]);
			continue;
		}
		for_each_bit(lane, gang->active.warp[warp])
			vgpu_ldst_local_lane(what, memory + lane * 4, pitch, lanes, lane);
	}
}

static __always_inline bool ldst_uniform(struct vgpu_gang *gang, const struct vgpu_request *request,
					 struct vgpu_ldst what)
{
	struct vgpu_window window;
	u32 offset;

	if (!vgpu_translate_uniform(gang, request, &window, &offset))
		return false;
	if (window.space == VGPU_SPACE_LOCAL) {
		ldst_slot(gang, request->op, what, offset & vgpu_window_mask(&window, gang->local));
		return true;
	}
	if (what.store || (window.space == VGPU_SPACE_SHARED && gang->sm->layout.group_blocks > 1))
		return false;
	VGPU_UNROLL
	for (u32 n = 0; n < what.count; n++)
		vgpu_broadcast(vgpu_operand(gang, request->op, n), vgpu_ldst_bits(what),
			       vgpu_load_element(what, window.host + offset + n * what.size));
	return true;
}

/* The common case, for which the loops over a whole gang are written out. */
static __always_inline bool is_plain_word(struct vgpu_ldst what)
{
	return what.count == 1 && what.size >= sizeof(u32);
}

/* All lanes of a row load from one address, so the result is compact too. */
static __always_inline void load_rows(struct vgpu_gang *gang, const struct vgpu_op *op,
				      struct vgpu_ldst what, u8 *host)
{
	const u32 *offsets = gang->sm->scratch;
	struct vgpu_warp_lanes regs = {};

	VGPU_UNROLL
	for (u32 n = 0; n < what.count; n++)
		regs.of[n] = vgpu_set_rows(vgpu_operand(gang, op, n), vgpu_ldst_bits(what), 0);
	if (is_plain_word(what) && gang->warps == VGPU_ALL_WARPS) {
		VGPU_UNROLL
		for (size_t row = 0; row < VGPU_GANG_ROWS; row++)
			vgpu_ldst_lane(what, host + offsets[row], regs, row);
		return;
	}
	for_each_bit(warp, gang->warps) {
		VGPU_UNROLL
		for (size_t i = 0; i < VGPU_WARP_ROWS; i++)
			vgpu_ldst_lane(what, host + offsets[warp * VGPU_WARP_ROWS + i], regs,
				       warp * VGPU_WARP_ROWS + i);
	}
}

/* For a gang with idle lanes. The offsets are those of rows if @by_rows, and else of lanes. */
static __always_inline void ldst_listed(struct vgpu_gang *gang, struct vgpu_ldst what,
					const struct registers *regs, struct vgpu_translation at,
					bool by_rows)
{
	const struct vgpu_warp_lanes lanes = lanes_of(regs, 0, what);
	const u32 *offsets = gang->sm->scratch;
	/* A uniform source has only one warp of lanes. */
	const size_t wrap = what.store && !regs->of[0].step ? VGPU_WARP_SIZE - 1 : ~0ul;

	if (!gang->nr_listed)
		VGPU_SIMD(vgpu_list_lanes)(gang);
	for (const u8 *next = gang->listed, *end = next + gang->nr_listed; next < end; next++) {
		size_t lane = *next;
		long offset = by_rows ? offsets[lane / VGPU_ROW_LANES] +
						(long)(lane % VGPU_ROW_LANES) * at.stride :
					offsets[lane];

		vgpu_ldst_lane(what, at.host + offset, lanes, lane & wrap);
	}
}

/* Past this many rows that are only partly active, a list of the lanes is quicker. */
#define MAX_RAGGED_ROWS 8

static __always_inline u32 ragged_rows(const struct vgpu_gang *gang)
{
	union vgpu_mask idle;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++)
		((ru32 *)&idle)[i] = ~((const ru32 *)&gang->active)[i];
	return gang->rows & vgpu_mask_rows(&idle);
}

static __always_inline void ldst_strided(struct vgpu_ldst what, u8 *host, const u32 *offsets,
					 long stride, struct vgpu_warp_lanes lanes)
{
	for (size_t row = 0; row < VGPU_WARP_ROWS; row++) {
		vgpu_ldst_row(what, host + offsets[row], stride, lanes, 0);
		VGPU_UNROLL
		for (u32 n = 0; n < what.count; n++) {
			lanes.of[n] += VGPU_ROW_LANES * vgpu_ldst_bits(what) / 8;
			OPTIMIZER_HIDE_VAR(lanes.of[n]);
		}
	}
}

static __always_inline void ldst_rows(struct vgpu_gang *gang, const struct vgpu_op *op,
				      struct vgpu_ldst what, u8 *host, long stride)
{
	const bool dense = stride == what.count * what.size;
	/* A dense load may as well fill idle lanes too. */
	const u32 whole = dense && !what.store ? gang->warps : gang->full_warps;
	struct registers regs = take_registers(gang, op, what);
	const u32 *offsets = gang->sm->scratch;

	if (what.count == 1 && dense && whole == VGPU_ALL_WARPS && regs.of[0].step) {
		VGPU_UNROLL
		for (size_t row = 0; row < VGPU_GANG_ROWS; row++)
			vgpu_ldst_contiguous(what, host + offsets[row], lanes_of(&regs, 0, what),
					     row * VGPU_ROW_LANES, VGPU_ROW_LANES);
		return;
	}
	if (what.count == 1 && whole != gang->warps &&
	    vgpu_count_lanes(ragged_rows(gang)) > MAX_RAGGED_ROWS) {
		ldst_listed(gang, what, &regs, (struct vgpu_translation){ host, stride }, true);
		return;
	}
	for_each_bit(warp, gang->warps) {
		struct vgpu_warp_lanes lanes = lanes_of(&regs, warp, what);
		const u32 *offset = &offsets[warp * VGPU_WARP_ROWS];

		if (unlikely(!(whole & BIT(warp))) && dense && vgpu_can_store_masked(what)) {
			VGPU_UNROLL
			for (size_t i = 0; i < VGPU_WARP_ROWS; i++)
				vgpu_store_masked(host + offset[i], lanes, gang->active.warp[warp],
						  i);
		} else if (unlikely(!(whole & BIT(warp)))) {
			for_each_bit(lane, gang->active.warp[warp])
				vgpu_ldst_lane(what,
					       host + offset[lane / VGPU_ROW_LANES] +
						       lane % VGPU_ROW_LANES * stride,
					       lanes, lane);
		} else if (likely(dense)) {
			VGPU_UNROLL
			for (size_t i = 0; i < VGPU_WARP_ROWS; i++)
				vgpu_ldst_contiguous(what, host + offset[i], lanes,
						     i * VGPU_ROW_LANES, VGPU_ROW_LANES);
		} else {
			ldst_strided(what, host, offset, stride, lanes);
		}
	}
}

static __always_inline bool is_dense(const u32 *offsets, u32 size)
{
	vu32 wrong = {};

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
		wrong |= ((const vu32 *)offsets)[i] ^
			 (offsets[0] + (VGPU_IOTA32 + i * VGPU_LANES32) * size);
	return !vgpu_any_set(wrong);
}

#define MIN_LANES_TO_LOAD_ALL 16

static __always_inline void gather_or_scatter(struct vgpu_gang *gang, const struct vgpu_op *op,
					      struct vgpu_ldst what, u8 *host)
{
	struct registers regs = take_registers(gang, op, what);
	/* Idle lanes have a safe offset, and loading them costs less than a list of the others. */
	bool loads_all = !what.store && what.count == 1 &&
			 vgpu_active_lanes(gang) >=
				 vgpu_count_lanes(gang->warps) * MIN_LANES_TO_LOAD_ALL;

	if (gang->full_warps != gang->warps && !loads_all && (what.count == 1 || !what.store)) {
		ldst_listed(gang, what, &regs, (struct vgpu_translation){ host, 0 }, false);
		return;
	}
	for_each_bit(warp, gang->warps) {
		const u32 *offsets = &gang->sm->scratch[warp * VGPU_WARP_SIZE];
		struct vgpu_warp_lanes lanes = lanes_of(&regs, warp, what);

		if (what.count > 1) {
			for_each_bit(lane, gang->active.warp[warp])
				vgpu_ldst_lane(what, host + offsets[lane], lanes, lane);
		} else if (is_dense(offsets, what.size)) {
			vgpu_ldst_contiguous(what, host + offsets[0], lanes, 0, VGPU_WARP_SIZE);
		} else {
			VGPU_UNROLL
			for (size_t lane = 0; lane < VGPU_WARP_SIZE; lane++)
				vgpu_ldst_lane(what, host + offsets[lane], lanes, lane);
		}
	}
}

static __always_inline void ldst_lanes(struct vgpu_gang *gang, const struct vgpu_request *request,
				       struct vgpu_ldst what)
{
	struct vgpu_translated_lanes at;
	struct registers regs;

	vgpu_translate_begin(gang, request, &at);
	regs = take_registers(gang, request->op, what);
	while (VGPU_SIMD(vgpu_translate_next)(gang, request, &at)) {
		struct vgpu_warp_lanes lanes = lanes_of(&regs, at.warp, what);

		for_each_bit(lane, at.lanes) {
			if (at.pitch == sizeof(u32))
				vgpu_ldst_lane(what, at.host + at.offset[lane], lanes, lane);
			else
				vgpu_ldst_local_lane(what, at.host + at.offset[lane], at.pitch,
						     lanes, lane);
		}
	}
}

/* The general way needs many registers of the processor, so it is kept out of the common one. */
typedef void general_fn(struct vgpu_gang *gang, const struct vgpu_request *request);

static __always_inline void load_or_store(struct vgpu_gang *gang, const struct vgpu_op *op,
					  struct vgpu_ldst what, const struct vgpu_movers movers,
					  general_fn *general)
{
	const struct vgpu_request request =
		vgpu_ldst_request(op, what, vgpu_operand(gang, op, what.store ? 0 : what.count));
	struct vgpu_translation at = {};

	if (request.address->form.shape == VGPU_UNIFORM && ldst_uniform(gang, &request, what))
		return;
	if (VGPU_MEM_SPACE(op->mod) == VGPU_SPACE_SHARED)
		at = vgpu_translate_gang(gang, &request, VGPU_BY_OFFSET);
	else if (request.address->size == sizeof(u64) && !vgpu_would_tear(op, what))
		at = vgpu_translate_gang(gang, &request, VGPU_BY_ADDRESS);
	else if (VGPU_MEM_SPACE(op->mod) == VGPU_SPACE_CLUSTER)
		at = VGPU_SIMD(vgpu_tlb_miss)(gang, &request, VGPU_BY_OFFSET);

	if (at.host)
		vgpu_move(gang, &request, at, movers);
	else
		general(gang, &request);
}

static __always_inline void move_rows(struct vgpu_gang *gang, const struct vgpu_op *op,
				      struct vgpu_ldst what, struct vgpu_translation at)
{
	if (!what.store && !at.stride)
		load_rows(gang, op, what, at.host);
	else
		ldst_rows(gang, op, what, at.host, at.stride);
}

#define LDST(name, ...)                                                           \
	static const struct vgpu_ldst name = { __VA_ARGS__ };                     \
	noinline void VGPU_SIMD(vgpu_##name##_rows)(struct vgpu_gang * gang,      \
						    const struct vgpu_op *op,     \
						    struct vgpu_translation at)   \
	{                                                                         \
		move_rows(gang, op, name, at);                                    \
	}                                                                         \
	noinline void VGPU_SIMD(vgpu_##name##_lanes)(struct vgpu_gang * gang,     \
						     const struct vgpu_op *op,    \
						     struct vgpu_translation at)  \
	{                                                                         \
		gather_or_scatter(gang, op, name, at.host);                       \
	}                                                                         \
	static noinline void name##_general(struct vgpu_gang *gang,               \
					    const struct vgpu_request *request)   \
	{                                                                         \
		ldst_lanes(gang, request, name);                                  \
	}                                                                         \
	VGPU_HANDLER(name)                                                        \
	{                                                                         \
		vgpu_order_before(op, name);                                      \
		load_or_store(gang, op, name, VGPU_MOVERS(name), name##_general); \
		vgpu_order_after(op, name);                                       \
	}

VGPU_LOADS_AND_STORES(LDST)

/* One thread runs a whole cluster, so within one there is nothing to order. */
VGPU_HANDLER(fence)
{
	if (op->mod != VGPU_SCOPE_BLOCK && op->mod != VGPU_SCOPE_CLUSTER)
		__atomic_thread_fence(__ATOMIC_SEQ_CST);
}
