// SPDX-License-Identifier: MIT
/*
 * Asynchronous operations. A copy by lane goes through the load/store unit like a load that nothing
 * depends on. A transfer goes straight to L2. Whoever waits for one resumes when it is complete.
 */
#include "model.h"
#include "vgpu_async.h"

static u64 *signal_time(const struct sim_warp *warp, u32 barrier)
{
	struct sim_block *block = warp->block;

	for_each_in_cluster(peer, warp->block) if (peer->rank == VGPU_ADDRESS_RANK(barrier))
		block = peer;
	return &block->signalled[barrier / sizeof(u64) % ARRAY_SIZE(block->signalled)];
}

static void wait_until(struct sim_warp *warp, u64 time)
{
	if (time <= warp->resumes)
		return;
	warp->resumes = time;
	warp->resume_reason = SIM_MEMORY;
}

/* The unit works in order, so by now it knows when the warp's earlier copies will be complete. */
void sim_groups_issue(struct sim_warp *warp, const struct vgpu_image *image)
{
	const struct vgpu_insn *code = warp->insn->code;
	struct sim_groups *groups = &warp->groups[code->mod & VGPU_WAIT_BULK];
	u64 left = 0;

	if (code->opcode == VGPU_OP_ASYNC_COMMIT) {
		groups->committed[groups->count++ % SIM_MAX_GROUPS] = groups->open;
		return;
	}
	if (code->operand[1] & VGPU_OPERAND_CONSTANT)
		left = image->constants[code->operand[1] & ~VGPU_OPERAND_CONSTANT];
	left = min_t(u64, left, SIM_MAX_GROUPS - 1);
	if (left < groups->count)
		wait_until(warp, groups->committed[(groups->count - left - 1) % SIM_MAX_GROUPS]);
}

void sim_async_start(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
		     const struct vgpu_async_view *operation)
{
	struct sim_warp *warp = view->tag;
	u64 *time;

	if (warp->insn->code->opcode != VGPU_OP_ASYNC_ARRIVE)
		return;
	time = signal_time(warp, operation->barrier);
	*time = max(*time, warp->groups[0].open);
}

/* Returns when the last of the bytes has come or gone. */
static u64 move_globally(struct sim_gpu *gpu, enum vgpu_access kind, u64 address, u32 size)
{
	u64 done = 0;

	for (u64 end = address + size, next; address < end; address = next) {
		u64 line = address >> gpu->line_shift, start = line << gpu->line_shift;
		struct sim_l2_address l2_address = sim_map_to_l2(gpu, sim_translate(gpu, line));
		u32 sectors;

		next = min(end, start + gpu->config->line_size);
		sectors = BIT(DIV_ROUND_UP(next - start, SIM_SECTOR_SIZE)) -
			  BIT((address - start) / SIM_SECTOR_SIZE);
		done = max(done, sim_memory_access(gpu, kind, &l2_address, sectors, 1));
	}
	return done;
}

void sim_async_piece(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
		     const struct vgpu_async_view *operation, const struct vgpu_piece_view *piece)
{
	struct sim_warp *warp = view->tag;
	struct sim_gpu *gpu = warp->block->sm->gpu;
	u64 done = gpu->now + gpu->config->l2_latency, *time;

	if (operation->wait == VGPU_ASYNC_BY_GROUP)
		return;
	if (operation->wait == VGPU_ASYNC_BY_BULK_GROUP) {
		bool reduces = VGPU_TRANSFER_REDUCTION(warp->insn->code->mod);

		done = max(done,
			   move_globally(gpu, reduces ? VGPU_ACCESS_ATOMIC : VGPU_ACCESS_WRITE,
					 piece->to.address, piece->size));
		time = &warp->groups[1].open;
	} else {
		if (piece->from.space == VGPU_SPACE_GLOBAL)
			done = max(done, move_globally(gpu, VGPU_ACCESS_READ, piece->from.address,
						       piece->read_size));
		time = signal_time(warp, operation->barrier);
	}
	*time = max(*time, done);
	gpu->memory.drained = max(gpu->memory.drained, done);
}

void sim_mbarrier(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
		  enum vgpu_mbarrier_event event, u32 barrier, u32 lanes)
{
	if (event == VGPU_MBARRIER_PASSES)
		wait_until(view->tag, *signal_time(view->tag, barrier));
}
