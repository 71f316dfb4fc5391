// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Divergence, calls and the ends of threads. */
#include "../../sm/slots.h"
#include "flow.h"

void VGPU_SIMD(vgpu_yield)(struct vgpu_gang *gang, u64 key)
{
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
	const vu32 *go = (const vu32 *)taken;
	vu32 *active = (vu32 *)&gang->active;
	u64 next = gang->key + 1;
	bool backward = target < next;
	union vgpu_mask later;

	for (u32 i = 0; i < sizeof(later) / sizeof(vu32); i++) {
		((vu32 *)&later)[i] = backward ? active[i] & ~go[i] : go[i];
		active[i] &= ~((vu32 *)&later)[i];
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

			for (u32 i = 0; i < VGPU_WARP_SIZE / VGPU_LANES32; i++)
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

		for (u32 i = 0; i < VGPU_WARP_SIZE / VGPU_LANES32; i++)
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

/* The positions of the set bits of a byte, a byte each. */
#define PLACE(bits, n) \
	((u64)((bits) >> (n) & 1) * (n) << 8 * __builtin_popcount((bits) % (1u << (n))))
#define PLACES(b)                                                                            \
	(PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | \
	 PLACE(b, 7))
#define PLACES4(b) PLACES(b), PLACES((b) + 1), PLACES((b) + 2), PLACES((b) + 3)
#define PLACES16(b) PLACES4(b), PLACES4((b) + 4), PLACES4((b) + 8), PLACES4((b) + 12)
#define PLACES64(b) PLACES16(b), PLACES16((b) + 16), PLACES16((b) + 32), PLACES16((b) + 48)

/* A loop over the bits of each warp would end unforeseeably, and keep loads from overlapping. */
void VGPU_SIMD(vgpu_list_lanes)(struct vgpu_gang *gang)
{
	static const u64 places[] = { PLACES64(0), PLACES64(64), PLACES64(128), PLACES64(192) };
	size_t count = 0;

	VGPU_UNROLL
	for (u32 row = 0; row < VGPU_GANG_ROWS; row++) {
		u8 bits = gang->active.row[row];
		u64 lanes = places[bits] + row * 0x0808080808080808ull;

		__builtin_memcpy(&gang->listed[count], &lanes, sizeof(lanes));
		count += vgpu_count_lanes(bits);
	}
	gang->nr_listed = count;
}
