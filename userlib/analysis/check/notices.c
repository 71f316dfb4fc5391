// SPDX-License-Identifier: MIT
/* What device code tells the checker: see vgpu/notices.h. */
#include "check.h"
#include "vgpu/notices.h"

/* The allocator's own lines would help nobody. */
static struct record caller_of(const struct step *step, u32 lane)
{
	struct record record = step_record(step, lane);

	if (step->in_allocator)
		record.pc = step->warp->pc;
	return record;
}

static void note_free(struct checker *checker, struct record caller, u64 address)
{
	struct report what = { BAD_FREE,
			       { { "free", caller } },
			       .has_address = true,
			       .space = VGPU_SPACE_GLOBAL,
			       .address = address };
	struct region *region = region_at(checker, address);

	if (!region || !region->allocated_by.agent || region->address != address) {
		report(checker, &what, "the pointer is not one that a kernel's malloc gave");
	} else if (region->freed) {
		what.problem = DOUBLE_FREE;
		report(checker, &what, "the memory is already free");
	} else {
		region_free(region);
		region->freed_by = caller;
	}
}

void notices_heap(struct checker *checker, struct record caller, bool allocates, u64 address,
		  u64 size)
{
	if (allocates)
		regions_add_chunk(checker, address, size, caller);
	else
		note_free(checker, caller, address);
}

static void note_gap(const struct step *step, u64 start, u64 size)
{
	size_t local_size = step->warp->local.size / VGPU_WARP_SIZE;
	struct block *block = step->block;

	if (start > local_size || size > local_size - start)
		return;
	if (!block->local_gaps)
		block->local_gaps = check_alloc(local_size * sizeof(bool));
	memset(block->local_gaps + start, true, size);
}

static void take_notice(const struct step *step, u32 lane)
{
	u64 a = step_operand(step, 1, lane), b = step_operand(step, 2, lane);
	u32 notice = step_operand(step, 0, lane);

	switch (notice) {
	case vgpuNoticeMalloc:
	case vgpuNoticeFree:
		if (step->in_transaction)
			transaction_defer_heap(step, caller_of(step, lane),
					       notice == vgpuNoticeMalloc, a, b);
		else
			notices_heap(step->checker, caller_of(step, lane),
				     notice == vgpuNoticeMalloc, a, b);
		break;
	case vgpuNoticeBarrier:
		step->warp->unordered = (a ? 0 : BIT(IN_GLOBAL)) | (b ? 0 : BIT(IN_SHARED));
		break;
	case vgpuNoticeBadIndex:
		report(step->checker,
		       &(struct report){ OUT_OF_BOUNDS,
					 .sides = { { "index", step_record(step, lane) } } },
		       "an index is outside its array");
		break;
	case vgpuNoticeLocalGap:
		note_gap(step, a, b);
		break;
	case vgpuNoticeMatrixReads:
	case vgpuNoticeMatrixCommit:
	case vgpuNoticeMatrixWait:
	case vgpuNoticeMatrixResult:
		matrix_notice(step, lane, notice, a);
		break;
	case vgpuNoticeLaunchDependents:
		sync_trigger(step->block);
		break;
	case vgpuNoticeAwaitLaunch:
		step->block->has_awaited_launch = true;
		break;
	default:
		break;
	}
}

void notices_step(const struct step *step)
{
	for_each_lane(lane, step->lanes)
		take_notice(step, lane);
}
