// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The life of a transaction. Lanes that are in one never share a path with lanes that are not. They
 * go through the stepped loop, which lets this file check each step and take a second look at faults.
 */
#include "../../observer.h"
#include "../../simd/ops/flow.h"
#include "transaction.h"

/*
 * Stale reads can make a transaction loop. So it is validated whenever the number of periods in
 * which it has run doubles, and is a fault after the last. A period is in the costs of runs,
 * so it does not depend on how many lanes take part or on the length of their logs.
 */
#define PERIOD (1u << 14)
#define MAX_AGE (1u << 9)

/* Begins a transaction for each active lane, or nests in the one that it has. */
void VGPU_SIMD(vgpu_tm_begin)(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	const struct vgpu_tm_lane fresh = {
		/* Pairs with the release at the end of a commit. */
		.time = smp_load_acquire(&gang->sm->grid->tm_clock->time),
		.retry_key = vgpu_key_at(gang->key, op->imm),
		.pc = op->pc,
	};
	struct vgpu_tm *tm = gang->tm;
	bool nested = vgpu_mask_has(&tm->open, vgpu_mask_first(&gang->active));

	for_each_bit(warp, gang->warps) {
		for_each_bit(bit, gang->active.warp[warp]) {
			struct vgpu_tm_lane *tx = &tm->lanes[warp * VGPU_WARP_SIZE + bit];

			if (nested)
				tx->nesting++;
			else
				*tx = fresh;
		}
	}
	vgpu_mask_add(&tm->open, &gang->active);
	gang->key++;
}

static __always_inline bool is_inside(const struct vgpu_gang *gang)
{
	union vgpu_mask lanes = gang->active;

	return vgpu_mask_keep(&lanes, &gang->tm->open);
}

/* Whether the active lanes are in transactions. */
bool VGPU_SIMD(vgpu_tm_is_inside)(const struct vgpu_gang *gang)
{
	return is_inside(gang);
}

void VGPU_SIMD(vgpu_tm_close)(struct vgpu_gang *gang, const union vgpu_mask *lanes, bool committed)
{
	struct vgpu_tm *tm = gang->tm;

	vgpu_mask_remove(&tm->open, lanes);
	vgpu_mask_remove(&tm->unaged, lanes);
	vgpu_mask_remove(&tm->held, lanes);
	if (gang->sm->counters) {
		for_each_mask_lane(lane, lanes) {
			struct vgpu_counters *counters = &gang->sm->counters[tm->lanes[lane].pc];

			counters->commits += committed;
			counters->aborts += !committed;
		}
	}
	if (lanes->warp[0])
		vgpu_notify(gang, transaction_end, lanes->warp[0], committed);
}

void VGPU_SIMD(vgpu_tm_abort)(struct vgpu_gang *gang, const union vgpu_mask *lanes)
{
	const struct vgpu_tm_lane *txs = gang->tm->lanes;
	union vgpu_mask left = *lanes;

	VGPU_SIMD(vgpu_tm_close)(gang, &left, false);
	vgpu_mask_remove(&gang->active, &left);
	while (vgpu_mask_any(&left)) {
		u64 key = txs[vgpu_mask_first(&left)].retry_key;
		union vgpu_mask same = {};

		for (u32 warp = 0; warp < VGPU_GANG_WARPS; warp++) {
			u32 bits = 0;

			for_each_bit(bit, left.warp[warp])
				bits |= (u32)(txs[warp * VGPU_WARP_SIZE + bit].retry_key == key)
					<< bit;
			same.warp[warp] = bits;
		}
		vgpu_path_park(gang, &same, key, VGPU_PATH_READY);
		vgpu_mask_remove(&left, &same);
	}
	vgpu_summarise(gang);
	if (gang->warps)
		return;
	gang->key = VGPU_KEY_NONE;
	gang->cursor = NULL;
}

/* For lanes in transactions. One lane at a time, which bounds the work; the others come back. */
void VGPU_SIMD(vgpu_tm_abandon)(struct vgpu_gang *gang)
{
	u32 lane = vgpu_mask_first(&gang->active);
	union vgpu_mask first = {}, others = gang->active;

	gang->key++;
	if (VGPU_SIMD(vgpu_tm_is_valid)(gang, lane))
		vgpu_mask_set(&first, lane);
	vgpu_mask_remove(&others, &first);
	VGPU_SIMD(vgpu_tm_close)(gang, &first, false);
	VGPU_SIMD(vgpu_tm_abort)(gang, &others);
}

/* A fault stands only if its lane has seen memory as it once was. Else the whole path tries again. */
static void review_fault(struct vgpu_gang *gang)
{
	if (VGPU_SIMD(vgpu_tm_is_valid)(gang, gang->sm->fault_lane))
		return;
	gang->sm->fault = (struct vgpu_fault){};
	gang->state = VGPU_GANG_RUNNING;
	VGPU_SIMD(vgpu_tm_abort)(gang, &gang->active);
}

/* Ages one active lane, if any is due. One at a time, since a validation may take long. */
static bool age_lane(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	union vgpu_mask due = gang->active, one = {};
	struct vgpu_tm *tm = gang->tm;
	u32 lane, age;

	if (op->opcode == VGPU_OP_TX_COMMIT || !vgpu_mask_keep(&due, &tm->unaged))
		return false;
	lane = vgpu_mask_first(&due);
	vgpu_mask_set(&one, lane);
	vgpu_mask_remove(&tm->unaged, &one);
	age = ++tm->lanes[lane].age;
	if (age == MAX_AGE)
		vgpu_gang_fault(gang, op, lane, VGPU_FAULT_TX_ENDLESS, 0);
	else if (is_power_of_2(age) && !VGPU_SIMD(vgpu_tm_is_fresh)(gang, lane))
		VGPU_SIMD(vgpu_tm_abort)(gang, &one);
	return true;
}

/* Keeps what stale reads lead to from an observer. Returns whether any lane aborted. */
static bool abort_stale_lanes(struct vgpu_gang *gang)
{
	/* Pairs with the release at the end of a commit. */
	u64 time = smp_load_acquire(&gang->sm->grid->tm_clock->time);
	union vgpu_mask lanes = gang->active, stale = {};

	vgpu_mask_remove(&lanes, &gang->tm->held);
	for_each_mask_lane(lane, &lanes) {
		if (gang->tm->lanes[lane].time != time && !VGPU_SIMD(vgpu_tm_is_fresh)(gang, lane))
			vgpu_mask_set(&stale, lane);
		gang->tm->lanes[lane].time = time;
	}
	if (!vgpu_mask_any(&stale))
		return false;
	VGPU_SIMD(vgpu_tm_abort)(gang, &stale);
	return true;
}

/* Raises a fault if the active lanes may not run @op in their transactions. */
static bool refuse(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	enum vgpu_fault_reason reason = VGPU_FAULT_TX_UNBALANCED;
	u32 lane = vgpu_mask_first(&gang->active);

	if (op->kind == VGPU_KIND_BARRIER || op->kind == VGPU_KIND_WARP ||
	    op->kind == VGPU_KIND_MATRIX || op->kind == VGPU_KIND_ASYNC ||
	    op->kind == VGPU_KIND_MBARRIER || op->opcode == VGPU_OP_LAUNCH ||
	    op->opcode == VGPU_OP_CLUSTER_CANCEL) {
		reason = VGPU_FAULT_TX_FORBIDDEN;
	} else if (op->opcode == VGPU_OP_RET) {
		/* An abort needs the return addresses of the call that it goes back into. */
		while (lane < VGPU_GANG_LANES &&
		       VGPU_KEY_DEPTH(gang->tm->lanes[lane].retry_key) < VGPU_KEY_DEPTH(gang->key))
			lane = vgpu_mask_next(&gang->active, lane + 1);
		if (lane == VGPU_GANG_LANES)
			return false;
	} else if (op->opcode != VGPU_OP_EXIT) {
		return false;
	}
	vgpu_gang_fault(gang, op, lane, reason, 0);
	return true;
}

/* At the start of a run. Where lanes in transactions have met others, those wait for their turn. */
static void separate(struct vgpu_gang *gang)
{
	union vgpu_mask inside = gang->active, others = gang->active;

	vgpu_mask_remove(&others, &gang->tm->open);
	if (vgpu_mask_keep(&inside, &gang->tm->open) && vgpu_mask_any(&others)) {
		vgpu_path_park(gang, &others, gang->key, VGPU_PATH_READY);
		gang->active = inside;
	}
	vgpu_summarise(gang);
}

/*
 * Leaves the current path with lanes of which all or none are in transactions. Returns whether their
 * next step concerns transactions, and so needs the calls below.
 */
bool VGPU_SIMD(vgpu_tm_select)(struct vgpu_gang *gang)
{
	if (!gang->cursor)
		separate(gang);
	return is_inside(gang) || vgpu_next_op(gang)->opcode == VGPU_OP_TX_COMMIT;
}

/* Returns false if @op must not run: some lanes have been checked or aborted instead, or faulted. */
bool VGPU_SIMD(vgpu_tm_before_step)(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	if (op->opcode == VGPU_OP_TX_COMMIT && !is_inside(gang)) {
		vgpu_gang_fault(gang, op, vgpu_mask_first(&gang->active), VGPU_FAULT_TX_UNBALANCED,
				0);
		return false;
	}
	if (!gang->cursor && age_lane(gang, op))
		return false;
	if (vgpu_observers(gang->sm->launch) && abort_stale_lanes(gang))
		return false;
	return !refuse(gang, op);
}

/* The active lanes but for those that have lost, and only wait at a commit to try again. */
union vgpu_mask VGPU_SIMD(vgpu_tm_running_lanes)(const struct vgpu_gang *gang)
{
	union vgpu_mask lanes = gang->active;

	vgpu_mask_remove(&lanes, &gang->tm->held);
	return lanes;
}

/* Ends every step, and may take its fault back. @work is the cost of the run that it began, or 0. */
void VGPU_SIMD(vgpu_tm_after_step)(struct vgpu_gang *gang, u32 work)
{
	struct vgpu_tm *tm = gang->tm;

	if (unlikely(gang->state == VGPU_GANG_FAULTED) && is_inside(gang))
		review_fault(gang);
	tm->work += work;
	if (tm->work >= PERIOD) {
		tm->work = 0;
		tm->unaged = tm->open;
	}
}
