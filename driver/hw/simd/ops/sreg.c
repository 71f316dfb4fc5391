// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a thread can ask about itself. */
#include "../../sm/slots.h"
#include "../lanes.h"

/* Of each lane, which takes an atomic addition and some divisions. */
#define CANCEL_COST 8

/* Thread indices stay the same for every block that a gang runs, so they are found once. */
static noinline void find_thread_indices(struct vgpu_gang *gang)
{
	const u32 *block = gang->sm->launch->block;
	bool in_rows = block[0] % VGPU_ROW_LANES == 0 || block[1] * block[2] == 1;
	u32 count = in_rows ? VGPU_GANG_ROWS : gang->width * VGPU_WARP_SIZE;
	u32 *out[3];

	for (u32 axis = 0; axis < 3; axis++) {
		struct vgpu_value *value = vgpu_fixed_value(gang, VGPU_VALUE_TID_X + axis);

		value->size = sizeof(u32);
		out[axis] = in_rows ? vgpu_set_rows(value, 32, axis == 0) :
				      vgpu_set_varying(value, 32);
	}
	for (u32 i = 0; i < count; i++) {
		u32 index[3];

		vgpu_thread_index(gang, in_rows ? i * VGPU_ROW_LANES : i, index);
		for (u32 axis = 0; axis < 3; axis++)
			out[axis][i] = index[axis];
	}
	gang->tid_known = true;
}

static void read_tid(struct vgpu_gang *gang, struct vgpu_value *dst, u32 axis)
{
	struct vgpu_op move;

	if (gang->sm->launch->block[axis] == 1) {
		vgpu_broadcast(dst, 32, 0);
		return;
	}
	if (unlikely(!gang->tid_known))
		find_thread_indices(gang);
	move.operand[0] = (u8 *)dst - (u8 *)gang->values;
	move.operand[1] = (u8 *)vgpu_fixed_value(gang, VGPU_VALUE_TID_X + axis) -
			  (u8 *)gang->values;
	VGPU_SIMD(vgpu_op_mov_b32)(gang, &move);
}

static void read_ctaid(const struct vgpu_gang *gang, struct vgpu_value *dst, u32 axis)
{
	u32 first = gang->warp[__builtin_ctz(gang->warps)].block->index[axis];
	u32 numbers[VGPU_GANG_WARPS], differ = 0;

	for (u32 i = 0; gang->sm->layout.group_blocks > 1 && i < VGPU_GANG_WARPS; i++) {
		/* The blocks of idle warps may never have been started. */
		numbers[i] = gang->warps & BIT(i) ? gang->warp[i].block->index[axis] : first;
		differ |= numbers[i] ^ first;
	}
	if (differ)
		vgpu_set_per_warp(dst, numbers);
	else
		vgpu_broadcast(dst, 32, first);
}

static void read_laneid(struct vgpu_value *dst)
{
	vu32 *rows = vgpu_set_rows(dst, 32, 1);

	for (u32 i = 0; i < VGPU_GANG_ROWS / VGPU_LANES32; i++)
		rows[i] = VGPU_IOTA32 % VGPU_WARP_ROWS * VGPU_ROW_LANES;
}

VGPU_HANDLER(sreg)
{
	struct vgpu_value *dst = vgpu_operand(gang, op, 0);
	u32 which = op->imm, numbers[VGPU_GANG_WARPS];

	if (which <= VGPU_SREG_TID_Z) {
		read_tid(gang, dst, which - VGPU_SREG_TID_X);
	} else if (which >= VGPU_SREG_CTAID_X && which <= VGPU_SREG_CTAID_Z) {
		read_ctaid(gang, dst, which - VGPU_SREG_CTAID_X);
	} else if (which == VGPU_SREG_LANEID) {
		read_laneid(dst);
	} else if (which == VGPU_SREG_WARPID) {
		for (u32 i = 0; i < VGPU_GANG_WARPS; i++)
			numbers[i] = gang->warp[i].index;
		vgpu_set_per_warp(dst, numbers);
	} else if (which == VGPU_SREG_CLUSTER_RANK) {
		vgpu_broadcast(dst, 32, gang->warp[0].block->rank);
	} else {
		vgpu_broadcast(dst, 32, gang->sm->sregs[which]);
	}
}

VGPU_HANDLER(activemask)
{
	vgpu_set_per_warp(vgpu_operand(gang, op, 0), gang->active.warp);
}

VGPU_HANDLER(clock)
{
	vgpu_broadcast(vgpu_operand(gang, op, 0), 64, gang->sm->clock ?: vgpu_os_now_ns());
}

VGPU_HANDLER(cluster_cancel)
{
	u64 *results = vgpu_set_varying(vgpu_operand(gang, op, 0), 64);

	for_each_bit(warp, gang->warps)
		for_each_bit(lane, gang->active.warp[warp])
			results[warp * VGPU_WARP_SIZE + lane] = vgpu_cancel_cluster(gang->sm);
	gang->extra_cost += vgpu_active_lanes(gang) * CANCEL_COST;
}

VGPU_HANDLER(notify)
{
}
