// SPDX-License-Identifier: MIT
/*
 * wgmma, of which the compiler's notices tell. Its reads of shared memory last until a wait covers
 * them. They are recorded as the work of a channel (see async.c), under the warpgroup's first thread
 * and with the number of their group for a time. The four warps commit alike, so the wait of any one
 * covers the reads of all.
 */
#include "check.h"

static struct record record_of_group(const struct step *step, u32 group)
{
	struct record record = step_record(step, 0);

	record.agent = async_channel(step->block, &step->block->product_channel);
	record.thread &= -(VGPU_WARPGROUP_WARPS * VGPU_WARP_SIZE);
	record.time = group;
	return record;
}

void matrix_read(const struct step *step, const struct vgpu_access_view *view)
{
	struct access access = { .step = step, .checker = step->checker };
	size_t offset;

	for_each_lane(lane, step->lanes) {
		access.record = record_of_group(step, step->warp->nr_product_groups);
		access.space = view->space[lane];
		access.address = view->address[lane];
		access_range(&access, view->size, &offset);
		/* What a product makes of undefined factors is not followed. */
		access.record = step_record(step, lane);
		taint_load(&access, view->size, 0);
	}
}

static void report_early_use(const struct step *step, u32 lane)
{
	report(step->checker,
	       &(struct report){ MISSING_WAIT, .sides = { { "use", step_record(step, lane) } } },
	       "the result of a wgmma is used before a wgmma.wait_group covers it");
}

void matrix_notice(const struct step *step, u32 lane, enum vgpuNotice notice, u64 argument)
{
	struct warp *warp = step->warp;
	const u32 count = warp->nr_product_groups;

	if (notice == vgpuNoticeMatrixResult && argument)
		report_early_use(step, lane);
	/* The rest is of the whole warp. */
	if (step->lanes & (BIT(lane) - 1))
		return;
	if (notice == vgpuNoticeMatrixReads)
		warp->reads_factors = argument;
	else if (notice == vgpuNoticeMatrixCommit)
		warp->nr_product_groups++;
	else if (notice == vgpuNoticeMatrixWait && argument < count)
		sync_cover_thread(step->checker, &warp->vclock,
				  record_of_group(step, count - argument));
}
