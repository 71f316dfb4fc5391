// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Divergence, calls and the ends of threads. */
#include "../../async.h"
#include "../../sm/slots.h"
#include "flow.h"

void VGPU_SIMD(vgpu_yield)(struct vgpu_gang *gang, u64 key)
{
	if (unlikely(gang->program->has_async))
		vgpu_async_idle(gang);
	vgpu_path_park(gang, &gang->active, key, VGPU_PATH_YIELDED);
	gang->key = VGPU_KEY_NONE;
	gang->spin = 0;
}

/* Lanes that would only wait to exit do so at once: the others need then keep no registers. */
static void set_aside(struct vgpu_gang *gang, const union vgpu_mask *lanes, u64 key)
{
	const struct vgpu_run *run = &gang->program->runs[VGPU_KEY_RUN(key)];

	if ((run->exits || (run->returns && !VGPU_KEY_DEPTH(key))) && !gang->sm->launch->observer)
		vgpu_path_exit(gang, lanes);
	else
		vgpu_path_park(gang, lanes, key, VGPU_PATH_READY);
}

void VGPU_SIMD(vgpu_diverge)(struct vgpu_gang *gang, const union vgpu_mask *taken, u64 target)
{
	const ru32 *go = (const ru32 *)taken;
	ru32 *active = (ru32 *)&gang->active;
	u64 next = gang->key + 1;
	bool backward = target < next;
	union vgpu_mask later;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++) {
		((ru32 *)&later)[i] = backward ? active[i] & ~go[i] : go[i];
		active[i] &= ~((ru32 *)&later)[i];
	}
	set_aside(gang, &later, backward ? next : target);
	vgpu_summarise(gang);
	if (vgpu_should_yield(gang, target))
		VGPU_SIMD(vgpu_yield)(gang, target);
	else
		gang->key = backward ? target : next;
}

VGPU_HANDLER(bra)
{
	vgpu_jump(gang, op);
}

VGPU_HANDLER(bra_if)
{
	vgpu_branch(gang, op);
}

VGPU_HANDLER(yield)
{
	VGPU_SIMD(vgpu_yield)(gang, gang->key + 1);
}

VGPU_HANDLER(exit)
{
	/* In such a program it is a run of its own, which is then repeated. */
	if (unlikely(gang->program->has_async) && !vgpu_async_settle(gang))
		return;
	gang->key = VGPU_KEY_NONE;
	vgpu_path_exit(gang, &gang->active);
}

VGPU_HANDLER(trap)
{
	static const enum vgpu_fault_reason reasons[] = {
		[VGPU_TRAP_USER] = VGPU_FAULT_TRAP,
		[VGPU_TRAP_ASSERT] = VGPU_FAULT_ASSERT,
		[VGPU_TRAP_STACK_OVERFLOW] = VGPU_FAULT_STACK_OVERFLOW,
		[VGPU_TRAP_TX_FORBIDDEN] = VGPU_FAULT_TX_FORBIDDEN,
		[VGPU_TRAP_MISALIGNED] = VGPU_FAULT_MISALIGNED,
	};

	vgpu_gang_fault(gang, op, vgpu_mask_first(&gang->active), reasons[op->imm], 0);
}

/* Sends each active lane to its own run of @runs, at @depth. */
static void scatter(struct vgpu_gang *gang, const u32 *runs, u32 depth)
{
	union vgpu_mask left = gang->active;

	do {
		u32 run = runs[vgpu_mask_first(&left)];
		union vgpu_mask same = {};

		for_each_bit(warp, gang->warps) {
			const vu32 *lanes = (const vu32 *)&runs[warp * VGPU_WARP_SIZE];
			u32 bits = 0;

			for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
				bits |= vgpu_bits32(lanes[i] == run) << i * VGPU_LANES32;
			same.warp[warp] = bits & left.warp[warp];
		}
		gang->key = VGPU_PATH_KEY(depth, run);
		if (vgpu_mask_equal(&same, &gang->active))
			return;
		vgpu_path_park(gang, &same, gang->key, VGPU_PATH_READY);
		vgpu_mask_remove(&left, &same);
	} while (vgpu_mask_any(&left));
	gang->key = VGPU_KEY_NONE;
}

/* Returns the run that an indirect jump to @target leads to, or a negative number. */
typedef int target_fn(const struct vgpu_gang *gang, const struct vgpu_op *op, u64 target);

static __always_inline void jump_indirect(struct vgpu_gang *gang, const struct vgpu_op *op,
					  target_fn *find, u32 depth)
{
	const struct vgpu_value *targets = vgpu_operand(gang, op, 0);
	u64 known = vgpu_value_lane(targets, vgpu_mask_first(&gang->active));
	int run = find(gang, op, known);

	if (targets->form.shape == VGPU_UNIFORM && run >= 0) {
		gang->key = VGPU_PATH_KEY(depth, run);
		return;
	}
	for_each_bit(warp, gang->warps) {
		for_each_bit(bit, gang->active.warp[warp]) {
			u32 lane = warp * VGPU_WARP_SIZE + bit;
			u64 target = vgpu_value_lane(targets, lane);

			if (target != known)
				run = find(gang, op, target);
			known = target;
			if (run < 0) {
				vgpu_gang_fault(gang, op, lane, VGPU_FAULT_BAD_TARGET, target);
				return;
			}
			gang->sm->scratch[lane] = run;
		}
	}
	scatter(gang, gang->sm->scratch, depth);
}

/* Each case is a run of its own. */
static int find_case(const struct vgpu_gang *gang, const struct vgpu_op *op, u64 index)
{
	if (index >= op->imm)
		return -1;
	return VGPU_KEY_RUN(gang->key) + 1 + array_index_nospec((u32)index, op->imm);
}

VGPU_HANDLER(brx)
{
	jump_indirect(gang, op, find_case, VGPU_KEY_DEPTH(gang->key));
}

static bool push_return(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	u32 depth = VGPU_KEY_DEPTH(gang->key), limit = gang->sm->launch->call_depth;
	vu32 next = vgpu_splat32(VGPU_KEY_RUN(gang->key) + 1);

	if (depth >= limit) {
		vgpu_gang_fault(gang, op, vgpu_mask_first(&gang->active), VGPU_FAULT_STACK_OVERFLOW,
				0);
		return false;
	}
	depth = array_index_nospec(depth, limit);
	for_each_bit(warp, gang->warps) {
		vu32 *lanes = (vu32 *)&gang->returns[depth][warp * VGPU_WARP_SIZE];

		for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
			lanes[i] = vgpu_select32(vgpu_lanes32(gang->active.warp[warp], i), next,
						 lanes[i]);
	}
	return true;
}

VGPU_HANDLER(call)
{
	if (push_return(gang, op))
		gang->key = VGPU_PATH_KEY(VGPU_KEY_DEPTH(gang->key) + 1, op->imm);
}

static int find_callee(const struct vgpu_gang *gang, const struct vgpu_op *op, u64 id)
{
	const struct vgpu_program *program = gang->program;
	int function = vgpu_program_find(program, id);

	if (function < 0 || program->image.functions[function].flags & VGPU_FUNCTION_KERNEL)
		return -1;
	return program->entries[function];
}

VGPU_HANDLER(call_ind)
{
	if (push_return(gang, op))
		jump_indirect(gang, op, find_callee, VGPU_KEY_DEPTH(gang->key) + 1);
}

VGPU_HANDLER(ret)
{
	u32 depth = VGPU_KEY_DEPTH(gang->key);

	if (depth)
		scatter(gang, gang->returns[array_index_nospec(depth - 1, VGPU_MAX_CALL_DEPTH)],
			depth - 1);
	else
		VGPU_SIMD(vgpu_op_exit)(gang, op);
}

/*
 * The positions of the set bits of a byte, a byte each. Those in the high half of the byte follow
 * the @count that are in the low half, which goes through its 16 values.
 */
#define POSITIONS(low, count, high) ((low) | (u64)(high) << 8 * (count))
#define WITH_HIGH(high)                                                                           \
	POSITIONS(0x00, 0, high), POSITIONS(0x00, 1, high), POSITIONS(0x01, 1, high),             \
		POSITIONS(0x0100, 2, high), POSITIONS(0x02, 1, high), POSITIONS(0x0200, 2, high), \
		POSITIONS(0x0201, 2, high), POSITIONS(0x020100, 3, high),                         \
		POSITIONS(0x03, 1, high), POSITIONS(0x0300, 2, high), POSITIONS(0x0301, 2, high), \
		POSITIONS(0x030100, 3, high), POSITIONS(0x0302, 2, high),                         \
		POSITIONS(0x030200, 3, high), POSITIONS(0x030201, 3, high),                       \
		POSITIONS(0x03020100, 4, high)

static const u64 positions[] = {
	WITH_HIGH(0x00),   WITH_HIGH(0x04),	WITH_HIGH(0x05),     WITH_HIGH(0x0504),
	WITH_HIGH(0x06),   WITH_HIGH(0x0604),	WITH_HIGH(0x0605),   WITH_HIGH(0x060504),
	WITH_HIGH(0x07),   WITH_HIGH(0x0704),	WITH_HIGH(0x0705),   WITH_HIGH(0x070504),
	WITH_HIGH(0x0706), WITH_HIGH(0x070604), WITH_HIGH(0x070605), WITH_HIGH(0x07060504),
};

/* A loop over the bits of each warp would end unforeseeably, and keep loads from overlapping. */
void VGPU_SIMD(vgpu_list_lanes)(struct vgpu_gang *gang)
{
	size_t count = 0;

	VGPU_UNROLL
	for (u32 row = 0; row < VGPU_GANG_ROWS; row++) {
		u8 bits = gang->active.row[row];
		u64 lanes = positions[bits] + row * 0x0808080808080808ull;

		__builtin_memcpy(&gang->listed[count], &lanes, sizeof(lanes));
		count += vgpu_count_lanes(bits);
	}
	gang->nr_listed = count;
}
