// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The fast loop, which goes through the fused operations a run at a time, and has no hooks. */
#include "loop.h"

static noinline void execute_keeping(struct vgpu_gang *gang, const struct vgpu_fused_op *fused)
{
	gang->redirected = *fused;
	vgpu_execute_keeping(gang, &fused->op);
}

static __always_inline void execute(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	const struct vgpu_fused_op *fused = run->fused;

	gang->stop = (unsigned long)run->fused_end;
	if (!gang->diverged) {
		for (; (unsigned long)fused < gang->stop; fused++)
			fused->op.handler(gang, &fused->op);
		return;
	}
	for (; (unsigned long)fused < gang->stop; fused++) {
		if (vgpu_must_keep(gang, &fused->op))
			execute_keeping(gang, fused);
		else
			fused->op.handler(gang, &fused->op);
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
		execute(gang, run);
		left -= gang->extra_cost;
		gang->extra_cost = 0;
		going = vgpu_leave_run(gang, run);
	}
	*budget = left;
}
