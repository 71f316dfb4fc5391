// SPDX-License-Identifier: MIT
/*
 * Transactions order threads as one lock would. The accesses of each count as made at its commit,
 * while it holds that lock, so those of an attempt that aborts race with nothing.
 */
#include "check.h"

struct pending_access {
	struct access access;
	u32 size;
	u8 value[MAX_ACCESS];
};

void transaction_defer(const struct access *access, u32 size)
{
	struct thread *thread =
		&access->step->warp->threads[access->record.thread % VGPU_WARP_SIZE];
	size_t count = thread->nr_pending++;

	if (!(count & (count - 1)))
		thread->pending = check_resize(thread->pending,
					       (2 * count + 1) * sizeof(*thread->pending));
	thread->pending[count] = (struct pending_access){ .access = *access, .size = size };
	if (access->value)
		memcpy(thread->pending[count].value, access->value, size);
}

static void commit(const struct step *step, u32 lane)
{
	const struct thread *thread = &step->warp->threads[lane];

	sync_acquire(step, lane, &step->checker->transactions.lock);
	for (u32 i = 0; i < thread->nr_pending; i++) {
		struct access access = thread->pending[i].access;

		access.step = step;
		access.record.time = step->block->time;
		/* Against threads outside transactions, not even an atomic is atomic here. */
		access.record.strength = WEAK;
		if (access.value)
			access.value = thread->pending[i].value;
		access_commit(&access, thread->pending[i].size);
	}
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
	}
}
