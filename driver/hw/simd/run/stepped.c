// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The stepped loop, for launches with an observer, counters or transactions. It runs the plain
 * operations, one for each instruction, so every result and every address is there to be seen. The
 * gang's cursor says how far it has come in the current run.
 */
#include "../../observer.h"
#include "count.h"
#include "loop.h"

/* How many warps and lanes take part in an instruction. */
struct tally {
	u32 warps;
	u32 lanes;
};

static noinline void execute_keeping(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	gang->redirected.op = *op;
	vgpu_execute_keeping(gang, op);
}

static __always_inline void execute(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	if (gang->diverged && vgpu_must_keep(gang, op))
		execute_keeping(gang, op);
	else
		op->handler(gang, op);
}

static __always_inline struct vgpu_counters *counters_of(const struct vgpu_gang *gang,
							 const struct vgpu_op *op)
{
	return &gang->sm->counters[op->pc];
}

/* For an instruction that does not leave its run. */
static __always_inline void count(struct vgpu_gang *gang, const struct vgpu_op *op,
				  struct vgpu_counters *counters, struct tally tally)
{
	counters->warps += tally.warps;
	counters->lanes += tally.lanes;
	if (op->address_operand)
		VGPU_SIMD(vgpu_count_access)(gang, op, counters);
}

static __always_inline void count_any(struct vgpu_gang *gang, const struct vgpu_op *op,
				      struct tally tally)
{
	/* Lanes that branch to their end may never reach it, depending on the rest of the gang. */
	if (op->opcode == VGPU_OP_EXIT || op->opcode == VGPU_OP_RET)
		return;
	count(gang, op, counters_of(gang, op), tally);
	if (op->opcode == VGPU_OP_BRA_IF)
		VGPU_SIMD(vgpu_count_branch)(gang, op, counters_of(gang, op));
}

/* Puts the cursor into the run, unless it is there. Returns false if the path has to wait. */
static __always_inline bool enter(struct vgpu_gang *gang, const struct vgpu_run *run, bool observed)
{
	if (gang->cursor)
		return true;
	if (run->waits && !vgpu_may_pass(gang, run->first, observed))
		return false;
	gang->cursor = run->first;
	return true;
}

/* With the cursor at the end of the run. This and the next two return whether the gang can go on. */
static __always_inline bool leave(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	gang->cursor = NULL;
	gang->extra_cost = 0;
	return vgpu_leave_run(gang, run);
}

/* After an instruction inside the run. One that leaves the run is a step of its own. */
static bool advance(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	if (++gang->cursor < run->end || run->exit > VGPU_RUN_CONTINUE)
		return gang->state == VGPU_GANG_RUNNING;
	return leave(gang, run);
}

static bool step(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	if (gang->cursor == run->end)
		return leave(gang, run);
	execute(gang, gang->cursor);
	return advance(gang, run);
}

/* Counters need no pause between steps, and the lanes stay the same to the end of the run. */
static __always_inline bool count_run(struct vgpu_gang *gang, const struct vgpu_run *run,
				      int *budget)
{
	const struct tally tally = { vgpu_count_lanes(gang->warps), vgpu_active_lanes(gang) };
	const struct vgpu_op *op = gang->cursor;
	struct vgpu_counters *counters = counters_of(gang, op);

	for (gang->stop = (unsigned long)run->end; (unsigned long)op < gang->stop; op++) {
		count(gang, op, counters++, tally);
		execute(gang, op);
	}
	if (run->exit > VGPU_RUN_CONTINUE && gang->state != VGPU_GANG_FAULTED)
		count_any(gang, op, tally);
	*budget -= run->cost + gang->extra_cost;
	return leave(gang, run);
}

static noinline void count_in_transaction(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	const union vgpu_mask lanes = VGPU_SIMD(vgpu_tm_running_lanes)(gang);
	struct tally tally = {};

	for_each_bit(warp, gang->warps) {
		tally.warps += !!lanes.warp[warp];
		tally.lanes += vgpu_count_lanes(lanes.warp[warp]);
	}
	count_any(gang, op, tally);
}

/* Returns the cost of the step, in which some lanes may abort instead of running the instruction. */
static __always_inline u32 step_in_transaction(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	const struct vgpu_op *op = gang->cursor ?: run->first;
	u32 cost = 0, work = 0;

	if (VGPU_SIMD(vgpu_tm_before_step)(gang, op) &&
	    (!vgpu_observers(gang->sm->launch) || vgpu_announce(gang, op, true))) {
		if (gang->sm->counters)
			count_in_transaction(gang, op);
		work = gang->cursor ? 0 : run->cost;
		gang->cursor = op;
		if (VGPU_SIMD(vgpu_tm_access)(gang, op, &cost))
			advance(gang, run);
		else
			step(gang, run);
	}
	VGPU_SIMD(vgpu_tm_after_step)(gang, work);
	cost += 1 + work + gang->extra_cost;
	gang->extra_cost = 0;
	return cost;
}

/* Lanes that nothing watches until they begin a transaction. Returns the cost of their one run. */
static __always_inline u32 run_unwatched(struct vgpu_gang *gang)
{
	int left = 1;

	VGPU_SIMD(vgpu_run_fast)(gang, &left);
	return 1 - left;
}

/* An abort may have left the gang with no current path. */
static __always_inline bool can_go_on(struct vgpu_gang *gang)
{
	return gang->state == VGPU_GANG_RUNNING &&
	       (gang->key != VGPU_KEY_NONE || vgpu_switch_path(gang));
}

/* For an observer the budget is in instructions; otherwise it is in costs, as in the fast loop. */
void VGPU_SIMD(vgpu_run_stepped)(struct vgpu_gang *gang, int *budget)
{
	const bool observed = vgpu_observers(gang->sm->launch);

	for (bool going = gang->cursor || vgpu_start_turn(gang); going && *budget > 0;) {
		const struct vgpu_run *run = vgpu_current_run(gang);

		if (vgpu_has_logs(gang) && VGPU_SIMD(vgpu_tm_select)(gang)) {
			*budget -= step_in_transaction(gang, run);
			going = can_go_on(gang);
		} else if (!observed && !gang->sm->counters) {
			*budget -= run_unwatched(gang);
			going = can_go_on(gang);
		} else if (!enter(gang, run, observed)) {
			going = vgpu_switch_path(gang);
			*budget -= observed ? !going : run->cost;
		} else if (observed) {
			going = vgpu_announce(gang, gang->cursor, false) && step(gang, run);
			--*budget;
		} else {
			going = count_run(gang, run, budget);
		}
	}
}

const struct vgpu_op *VGPU_SIMD(vgpu_fetch)(struct vgpu_gang *gang)
{
	bool going = gang->cursor || vgpu_start_turn(gang);

	/* The next path may be in a transaction, which takes whole steps. */
	while (going && !enter(gang, vgpu_current_run(gang), true))
		going = vgpu_switch_path(gang) && !vgpu_has_logs(gang);
	return gang->cursor;
}

void VGPU_SIMD(vgpu_step)(struct vgpu_gang *gang)
{
	step(gang, vgpu_current_run(gang));
}
