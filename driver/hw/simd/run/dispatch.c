// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The interpreter's loop. */
#include "count.h"
#include "../ops/flow.h"
#include "../fused/specialised.h"
#include "../tm/tm.h"

/*
 * Handlers write whole registers. Under divergence, a register that parked lanes may still need is
 * therefore swapped for a spare, whose active lanes are merged in afterwards.
 */
static noinline void execute_keeping(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	struct vgpu_value *spares = vgpu_fixed_value(gang, VGPU_VALUE_SPARE);
	union vgpu_mask *spare_mask = vgpu_fixed_predicate(gang, VGPU_PREDICATE_SPARE);
	struct vgpu_op *redirected = &gang->redirected;

	*redirected = *op;
	gang->original = op;
	for_each_bit(n, op->keep) {
		if (op->predicates & BIT(n)) {
			redirected->operand[n] = (u8 *)spare_mask - (u8 *)gang->predicates;
		} else {
			spares[n].size = vgpu_operand(gang, op, n)->size;
			redirected->operand[n] = (u8 *)&spares[n] - (u8 *)gang->values;
		}
	}
	op->handler(gang, redirected);
	if (unlikely(gang->state == VGPU_GANG_FAULTED))
		return;
	for_each_bit(n, op->keep & ~op->predicates)
		VGPU_SIMD(vgpu_merge)(gang, vgpu_operand(gang, op, n), &spares[n]);
	for_each_bit(n, op->keep & op->predicates) {
		ru32 *dst = (ru32 *)vgpu_predicate(gang, op, n);

		for (u32 i = 0; i < VGPU_MASK_VECTORS; i++)
			dst[i] ^= (dst[i] ^ ((ru32 *)spare_mask)[i]) & ((ru32 *)&gang->active)[i];
	}
}

static __always_inline bool must_keep(const struct vgpu_gang *gang, const struct vgpu_op *op)
{
	return op->keep && gang->needed >> op->result_bit & 1;
}

static __always_inline void execute(struct vgpu_gang *gang, const struct vgpu_op *op,
				    const struct vgpu_op *end)
{
	gang->stop = end;
	if (!gang->diverged) {
		for (; op < gang->stop; op += op->advance)
			op->handler(gang, op);
		return;
	}
	for (; op < gang->stop; op += op->advance) {
		if (must_keep(gang, op))
			execute_keeping(gang, op);
		else
			op->handler(gang, op);
	}
}

/* Whether the current path can go through an instruction that waits. If not, it is parked. */
static __always_inline bool may_pass(struct vgpu_gang *gang, const struct vgpu_op *op,
				     bool observed)
{
	if (gang->granted)
		return true;
	if (op->kind == VGPU_KIND_BARRIER) {
		if (gang->alone && !gang->diverged && vgpu_is_plain_barrier(gang, op))
			return true;
		vgpu_barrier_wait(gang, op);
		return false;
	}
	if (!observed && (!gang->diverged || vgpu_warp_sync_complete(gang, op)))
		return true;
	vgpu_warp_sync_wait(gang, op);
	return false;
}

/* Between runs: changes to a path that has become the first. Returns false if none is ready. */
static __always_inline bool settle(struct vgpu_gang *gang)
{
	if (unlikely(gang->state != VGPU_GANG_RUNNING))
		return false;
	if (likely(gang->key < gang->next_key))
		return true;
	if (!vgpu_path_resume(gang))
		return false;
	vgpu_summarise(gang);
	return true;
}

/* Goes from the end of a run to the start of another. Returns false if the gang cannot go on. */
static __always_inline bool leave(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	if (unlikely(gang->state == VGPU_GANG_FAULTED))
		return false;
	gang->spin += run->spin;
	if (run->exit == VGPU_RUN_BRA_IF)
		vgpu_branch(gang, run->end);
	else if (run->exit == VGPU_RUN_BRA)
		vgpu_jump(gang, run->end);
	else if (run->exit == VGPU_RUN_FLOW)
		run->end->handler(gang, run->end);
	else
		gang->key++;
	return run->exit == VGPU_RUN_CONTINUE || settle(gang);
}

/* At the start of a turn. A gang that was stopped goes on with the very path that it had. */
static __always_inline bool wake(struct vgpu_gang *gang)
{
	if (gang->key == VGPU_KEY_NONE)
		return settle(gang);
	vgpu_summarise(gang);
	return true;
}

static void run_gang(struct vgpu_gang *gang, int *budget)
{
	const struct vgpu_run *runs = gang->program->runs;
	bool going = wake(gang);
	int left = *budget;

	while (going && left > 0) {
		const struct vgpu_run *run = &runs[VGPU_KEY_RUN(gang->key)];

		left -= run->cost;
		if (run->waits && !may_pass(gang, run->first, false)) {
			going = settle(gang);
			continue;
		}
		execute(gang, run->first + run->skips, run->end);
		left -= gang->toll;
		gang->toll = 0;
		going = leave(gang, run);
	}
	*budget = left;
}

/* Every instruction on its own, as in single steps, so that each access has its address. */
static void execute_counted(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	struct vgpu_counters *counters = &gang->sm->counters[vgpu_op_pc(gang->program, run->first)];
	u32 warps = vgpu_count_lanes(gang->warps), lanes = vgpu_active_lanes(gang);
	const struct vgpu_op *op = run->first;

	gang->stop = run->end;
	gang->cursor = op;
	for (; op < gang->stop; op++, counters++) {
		counters->warps += warps;
		counters->lanes += lanes;
		if (op->address_operand)
			VGPU_SIMD(vgpu_count_access)(gang, op, counters);
		if (gang->diverged && must_keep(gang, op))
			execute_keeping(gang, op);
		else
			op->handler(gang, op);
	}
	gang->cursor = NULL;

	/* Lanes that branch to their end may never reach it, depending on the rest of the gang. */
	if (run->exit <= VGPU_RUN_CONTINUE || gang->state == VGPU_GANG_FAULTED ||
	    op->opcode == VGPU_OP_EXIT || op->opcode == VGPU_OP_RET)
		return;
	counters->warps += warps;
	counters->lanes += lanes;
	if (run->exit == VGPU_RUN_BRA_IF)
		VGPU_SIMD(vgpu_count_branch)(gang, op, counters);
}

static void run_counted(struct vgpu_gang *gang, int *budget)
{
	for (bool going = wake(gang); going && *budget > 0;) {
		const struct vgpu_run *run = &gang->program->runs[VGPU_KEY_RUN(gang->key)];

		*budget -= run->cost;
		if (run->waits && !may_pass(gang, run->first, false)) {
			going = settle(gang);
			continue;
		}
		execute_counted(gang, run);
		*budget -= gang->toll;
		gang->toll = 0;
		going = leave(gang, run);
	}
}

static const struct vgpu_op *fetch(struct vgpu_gang *gang)
{
	for (bool going = gang->cursor || wake(gang); going && !gang->cursor;) {
		const struct vgpu_run *run = &gang->program->runs[VGPU_KEY_RUN(gang->key)];

		/* The next path may be in a transaction, which is not for this loop. */
		if (run->waits && !may_pass(gang, run->first, true))
			going = settle(gang) && !gang->tm;
		else
			gang->cursor = run->first;
	}
	return gang->cursor;
}

static void step(struct vgpu_gang *gang)
{
	const struct vgpu_run *run = &gang->program->runs[VGPU_KEY_RUN(gang->key)];
	const struct vgpu_op *op = gang->cursor;

	if (op < run->end) {
		execute(gang, op, ++gang->cursor);
		/* An instruction that leaves the run is a step of its own. */
		if (gang->cursor < run->end || run->exit > VGPU_RUN_CONTINUE)
			return;
	}
	gang->cursor = NULL;
	gang->toll = 0;
	leave(gang, run);
}

#if VGPU_SPECIALISES
static vgpu_handler *specialise(const struct vgpu_op *op)
{
	return VGPU_SIMD(vgpu_specialise_arithmetic)(op) ?: VGPU_SIMD(vgpu_specialise_memory)(op);
}
#endif

#define HANDLER(NAME, name, number, ...) [number] = VGPU_SIMD(vgpu_op_##name),

static vgpu_handler *const handlers[] = { VGPU_OPCODES(HANDLER) };

const struct vgpu_simd_build VGPU_SIMD(vgpu_build) = {
	.run = run_gang,
	.run_counted = run_counted,
	.fetch = fetch,
	.step = step,
	.run_transactional = VGPU_SIMD(vgpu_tm_run),
	.conflicts = VGPU_SIMD(vgpu_count_conflicts),
#if VGPU_SPECIALISES
	.specialise = specialise,
#endif
	.handlers = handlers,
};
