// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The fast loop, which goes a run at a time and has no hooks. */
#include "loop.h"

static noinline void execute_keeping(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	vgpu_execute_keeping(gang, op);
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
		if (vgpu_must_keep(gang, op))
			execute_keeping(gang, op);
		else
			op->handler(gang, op);
	}
}

void VGPU_SIMD(vgpu_run_fast)(struct vgpu_gang *gang, int *budget)
{
	const struct vgpu_run *runs = gang->program->runs;
	bool going = vgpu_start_turn(gang);
	int left = *budget;

	while (going && left > 0) {
		const struct vgpu_run *run = &runs[VGPU_KEY_RUN(gang->key)];

		left -= run->cost;
		if (run->waits && !vgpu_may_pass(gang, run->first, false)) {
			going = vgpu_switch_path(gang);
			continue;
		}
		execute(gang, run->first + run->skips, run->end);
		left -= gang->extra_cost;
		gang->extra_cost = 0;
		going = vgpu_leave_run(gang, run);
	}
	*budget = left;
}
