// SPDX-License-Identifier: MIT
/*
 * Transactions order threads as one lock would. The accesses of each count as made at its commit,
 * while it holds that lock, so those of an attempt that aborts race with nothing.
 *
 * Several attempts may be given the same chunk of the heap. So malloc and free also count only at
 * the commit, and until then the chunk is known only to its own thread.
 */
#include "check.h"

enum pending_kind {
	ACCESS,
	/* To a chunk that the transaction has allocated. */
	FIRST_ACCESS,
	MALLOC,
	FREE,
};

/* Of malloc and free, @access has only the caller and the address. */
struct pending_access {
	enum pending_kind kind;
	struct access access;
	u64 size;
	u8 value[MAX_ACCESS];
	/* Of a first access that writes, as for shadow_define(). */
	u32 undefined;
};

static struct thread *thread_of(const struct access *access)
{
	return &access->step->warp->threads[access->record.thread % VGPU_WARP_SIZE];
}

static struct pending_access *defer(enum pending_kind kind, const struct access *access, u64 size)
{
	struct thread *thread = thread_of(access);
	struct pending_access *pending;

	thread->pending = check_grow(thread->pending, thread->nr_pending, sizeof(*pending));
	pending = &thread->pending[thread->nr_pending++];
	*pending = (struct pending_access){ .kind = kind, .access = *access, .size = size };
	if (access->value)
		memcpy(pending->value, access->value, size);
	return pending;
}

void transaction_defer(const struct access *access, u32 size)
{
	defer(ACCESS, access, size);
}

void transaction_defer_heap(const struct step *step, struct record caller, bool allocates,
			    u64 address, u64 size)
{
	const struct access call = { caller, .step = step, .address = address };

	defer(allocates ? MALLOC : FREE, &call, size);
	thread_of(&call)->has_allocated |= allocates;
}

bool transaction_takes(const struct access *access, u32 size, enum vgpu_access kind)
{
	const struct thread *thread = thread_of(access);
	u32 count = thread->has_allocated ? thread->nr_pending : 0, undefined = U16_MAX;

	if (access->step->in_allocator || access->space != VGPU_SPACE_GLOBAL)
		return false;
	for (; count; count--) {
		const struct pending_access *earlier = &thread->pending[count - 1];
		u64 start = earlier->access.address;

		if (earlier->kind == MALLOC && access->address >= start &&
		    access->address + size <= start + earlier->size)
			break;
		if (earlier->access.writes && start / MAX_ACCESS == access->address / MAX_ACCESS)
			undefined &= ~((BIT(earlier->size) - 1) << start % MAX_ACCESS);
	}
	if (!count)
		return false;
	defer(FIRST_ACCESS, access, size)->undefined = kind == VGPU_ACCESS_WRITE ?
							       taint_store(access, size) :
							       0;
	if (kind == VGPU_ACCESS_READ)
		taint_load(access, size, undefined);
	else if (kind == VGPU_ACCESS_ATOMIC)
		taint_atomic(access, size, undefined);
	return true;
}

static void replay(const struct step *step, const struct pending_access *pending)
{
	struct access access = pending->access;

	if (pending->kind == MALLOC || pending->kind == FREE) {
		notices_heap(step->checker, access.record, pending->kind == MALLOC, access.address,
			     pending->size);
		return;
	}
	access.step = step;
	access.record.time = step->block->time;
	/* Against threads outside transactions, not even an atomic is atomic here. */
	access.record.strength = WEAK;
	if (access.value)
		access.value = pending->value;
	access_commit(&access, pending->size,
		      pending->kind == FIRST_ACCESS && access.writes ? &pending->undefined : NULL);
}

static void commit(const struct step *step, u32 lane)
{
	const struct thread *thread = &step->warp->threads[lane];

	sync_acquire(step, lane, &step->checker->transactions.lock);
	for (u32 i = 0; i < thread->nr_pending; i++)
		replay(step, &thread->pending[i]);
	sync_release(step, lane, &step->checker->transactions.lock);
}

void transaction_end(const struct step *step, bool committed)
{
	const struct grid *grid = step->block->grid, *last = step->checker->transactions.last_grid;
	struct vclock **lock = &step->checker->transactions.lock;

	/* What an earlier launch left says nothing new, and would only pile up. */
	if (*lock && last != grid && operation_precedes(last->operation, grid->operation))
		vclock_assign(lock, NULL);
	step->checker->transactions.last_grid = grid;
	for_each_lane(lane, step->lanes) {
		if (committed)
			commit(step, lane);
		step->warp->threads[lane].nr_pending = 0;
		step->warp->threads[lane].has_allocated = false;
	}
}
