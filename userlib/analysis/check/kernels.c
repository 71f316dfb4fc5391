// SPDX-License-Identifier: MIT
/* The observer: keeps the state of each resident block, and hands its steps to the checks. */
#include "check.h"
#include "opcodes.h"

/* What a struct record can tell apart. */
#define MAX_AGENTS ((1u << 30) - 1)
_Static_assert(VGPU_MAX_INSNS <= 1 << 20, "a struct record can name each instruction");

u32 agent_add(struct checker *checker, const struct grid *grid, const u32 index[3])
{
	size_t count = checker->nr_agents++;

	if (count == MAX_AGENTS) {
		tool_log_gap(checker->tool.log->header,
			     "ran more blocks than the checker can number");
		abort();
	}
	checker->agents = check_grow(checker->agents, count, sizeof(struct agent));
	checker->agents[count] = (struct agent){ .grid = grid,
						 .index = { index[0], index[1], index[2] } };
	return checker->nr_agents;
}

const struct agent *agent_of(struct checker *checker, struct record record)
{
	return &checker->agents[record.agent - 1];
}

struct record step_record(const struct step *step, u32 lane)
{
	return (struct record){ .agent = step->block->agent,
				.time = step->block->time,
				.pc = step->pc,
				.thread = step->view->warp * VGPU_WARP_SIZE + lane };
}

u64 step_operand(const struct step *step, u32 n, u32 lane)
{
	return vgpu_warp_operand(step->view, step->pc, n, lane);
}

static struct block *take_block(struct checker *checker, const struct vgpu_warp_view *view)
{
	for (struct block **link = &checker->resident; *link; link = &(*link)->next) {
		struct block *block = *link;

		if (block->engine_grid == view->grid && block->sm == view->sm &&
		    block->slot == view->block_slot) {
			*link = block->next;
			return block;
		}
	}
	return NULL;
}

static struct block *put_first(struct block *block)
{
	block->next = block->checker->resident;
	block->checker->resident = block;
	return block;
}

static struct checker *lock_checker(struct vgpu_observer *observer)
{
	struct checker *checker = container_of(observer, struct checker, observer);

	mutex_lock(&checker->lock);
	return checker;
}

/* Takes the lock, which leave() drops. */
static struct block *enter(struct vgpu_observer *observer, const struct vgpu_warp_view *view)
{
	return put_first(take_block(lock_checker(observer), view));
}

static void leave(const struct block *block)
{
	mutex_unlock(&block->checker->lock);
}

static void block_free(struct block *block)
{
	if (!block)
		return;
	sync_forget(block);
	async_forget(block);
	cluster_leave(block);
	for (u32 i = 0; i < block->nr_warps; i++) {
		speculation_free(block->warps[i].speculation);
		shadow_free(&block->warps[i].local);
		free(block->warps[i].taints);
		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++)
			free(block->warps[i].threads[lane].pending);
	}
	shadow_free(&block->shared);
	free(block->local_gaps);
	free(block);
}

/* The grids of one launch run one after the other. */
static struct grid *grid_of(struct checker *checker, const struct vgpu_grid *engine)
{
	const struct vgpu_launch *launch = engine->launch;
	struct operation *operation = streams_launch(checker, vgpu_tool_launch_id(launch->env));

	if (!operation->grid || !operation->grid->blocks_left) {
		operation->grid = check_alloc(sizeof(struct grid));
		*operation->grid = (struct grid){
			.operation = operation,
			.program = program_of(checker, launch->program),
			.function = launch->function,
			.block = { launch->block[0], launch->block[1], launch->block[2] },
			.blocks_left = engine->nr_blocks,
		};
	}
	operation->grid->blocks_left--;
	return operation->grid;
}

static void block_start(struct vgpu_observer *observer, const struct vgpu_warp_view *view)
{
	const struct vgpu_launch *launch = view->grid->launch;
	u32 nr_threads = launch->block[0] * launch->block[1] * launch->block[2];
	u32 nr_warps = DIV_ROUND_UP(nr_threads, VGPU_WARP_SIZE);
	struct block *block = check_alloc(sizeof(*block) + nr_warps * sizeof(struct warp));
	struct checker *checker = lock_checker(observer);
	struct vgpu_warp_view before = *view;

	/* A fault leaves its blocks behind. */
	block_free(take_block(checker, view));
	block->checker = checker;
	block->engine_grid = view->grid;
	block->sm = view->sm;
	block->slot = view->block_slot;
	block->grid = grid_of(checker, view->grid);
	block->agent = agent_add(checker, block->grid, view->block);
	before.block_slot--;
	cluster_join(block, view->rank ? put_first(take_block(checker, &before)) : NULL);
	block->nr_warps = nr_warps;
	block->live_warps = U32_MAX >> (VGPU_MAX_BLOCK_WARPS - nr_warps);
	block->shared.size = block->grid->program->image->functions[launch->function].shared_size +
			     launch->dynamic_shared_size;
	for (u32 i = 0; i < nr_warps; i++)
		block->warps[i].local.size = (size_t)VGPU_WARP_SIZE * launch->local_size;
	put_first(block);
	leave(block);
}

static void block_end(struct vgpu_observer *observer, const struct vgpu_warp_view *view)
{
	struct checker *checker = lock_checker(observer);
	struct block *block = take_block(checker, view);

	cluster_note_end(block);
	block_free(block);
	mutex_unlock(&checker->lock);
	tool_log_note_progress(checker->tool.log);
}

/* A warp that ends counts as having arrived at the barrier of its cluster. */
static void check_exit(const struct step *step)
{
	converge_exit(step);
	if (step->block->cluster->nr_blocks == 1)
		return;
	cluster_note_exit(step);
	if (step->lanes == step->view->alive)
		sync_cluster_arrive(step->block, step->view->warp, true);
}

static void check_control(const struct step *step)
{
	const struct grid *grid = step->block->grid;

	switch (step->insn->opcode) {
	case VGPU_OP_BRA_IF:
		converge_branch(step);
		break;
	case VGPU_OP_RET:
	case VGPU_OP_EXIT:
		if (step->insn->opcode == VGPU_OP_EXIT ||
		    program_is_in_kernel(grid->program, grid->function, step->pc))
			check_exit(step);
		break;
	case VGPU_OP_CLUSTER_WAIT:
		sync_cluster_wait(step);
		break;
	case VGPU_OP_BAR:
	case VGPU_OP_BAR_COUNT:
		converge_barrier(step);
		break;
	case VGPU_OP_FENCE:
		/* The allocator's fences must not stand in for the program's. */
		for_each_lane(lane, step->in_allocator ? 0 : step->lanes)
			sync_fence(step, lane, step->insn->mod);
		break;
	case VGPU_OP_ASYNC_COMMIT:
	case VGPU_OP_ASYNC_WAIT:
	case VGPU_OP_MBARRIER_ARRIVE:
	case VGPU_OP_MBARRIER_TEST:
		async_step(step);
		break;
	case VGPU_OP_NOTIFY:
		notices_step(step);
		break;
	default:
		if (opcode_info(step->insn->opcode)->kind == VGPU_KIND_WARP)
			converge_mask(step);
		break;
	}
}

static void observe_step(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			 const struct vgpu_step_view *next)
{
	struct block *block = enter(observer, view);
	const bool *in_allocator = block->grid->program->in_allocator;
	struct step step = {
		.checker = block->checker,
		.block = block,
		.warp = &block->warps[view->warp],
		.view = view,
		.pc = next->pc,
		.insn = next->insn,
		.lanes = next->lanes,
		.in_transaction = next->in_transaction,
		.in_allocator = in_allocator && in_allocator[next->pc],
	};

	if (!step.in_allocator)
		step.warp->pc = step.pc;
	if (step.warp->speculation)
		speculation_step(&step);
	if (next->access) {
		access_step(&step, next->access);
	} else {
		check_control(&step);
		taint_step(&step);
	}
	leave(block);
}

/* For a hook that is called during a step. Takes the lock, which leave() drops. */
static struct step rejoin(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			  u32 lanes)
{
	struct block *block = enter(observer, view);
	struct warp *warp = &block->warps[view->warp];

	return (struct step){
		.checker = block->checker,
		.block = block,
		.warp = warp,
		.view = view,
		.pc = warp->pc,
		.insn = &block->grid->program->image->insns[warp->pc],
		.lanes = lanes,
	};
}

static void texel(struct vgpu_observer *observer, const struct vgpu_warp_view *view, u32 lane,
		  u64 address, u32 size)
{
	const struct step step = rejoin(observer, view, BIT(lane));

	access_texel(&step, lane, address, size);
	leave(step.block);
}

static void observe_start(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			  const struct vgpu_async_view *operation)
{
	const struct step step = rejoin(observer, view, operation->lanes);

	async_start(&step, operation);
	leave(step.block);
}

static void observe_piece(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			  const struct vgpu_async_view *operation,
			  const struct vgpu_piece_view *piece)
{
	const struct step step = rejoin(observer, view, operation->lanes);

	async_piece(&step, operation, piece);
	leave(step.block);
}

static void observe_mbarrier(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			     enum vgpu_mbarrier_event event, u32 barrier, u32 lanes)
{
	const struct step step = rejoin(observer, view, lanes);

	async_barrier_event(&step, event, barrier);
	leave(step.block);
}

static void barrier_arrive(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			   u32 barrier)
{
	struct block *block = enter(observer, view);

	sync_barrier_arrive(block, view->warp, barrier);
	leave(block);
}

static void barrier_release(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			    u32 barrier, u32 warps)
{
	struct block *block = enter(observer, view);

	if (!barrier) {
		block->passed = (struct record){};
		block->absent = block->last_exit;
	}
	sync_barrier_release(block, barrier, warps);
	leave(block);
}

static void cluster_arrive(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			   bool releases)
{
	struct block *block = enter(observer, view);

	sync_cluster_arrive(block, view->warp, releases);
	leave(block);
}

static void cluster_release(struct vgpu_observer *observer, const struct vgpu_warp_view *view)
{
	struct block *block = enter(observer, view);

	sync_cluster_release(block->cluster);
	leave(block);
}

static void warp_sync(struct vgpu_observer *observer, const struct vgpu_warp_view *view, u32 lanes)
{
	struct block *block = enter(observer, view);
	struct warp *warp = &block->warps[view->warp];

	for_each_lane(lane, lanes) {
		warp->threads[lane].met = lanes;
		warp->threads[lane].gone = warp->exited;
	}
	sync_lanes(block, view->warp, lanes == view->alive ? U32_MAX : lanes);
	leave(block);
}

static void end_transactions(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
			     u32 lanes, bool committed)
{
	struct block *block = enter(observer, view);
	struct step step = {
		.checker = block->checker,
		.block = block,
		.warp = &block->warps[view->warp],
		.view = view,
		.lanes = lanes,
	};

	transaction_end(&step, committed);
	leave(block);
}

const struct vgpu_observer check_observer = {
	.block_start = block_start,
	.block_end = block_end,
	.step = observe_step,
	.texel = texel,
	.async_start = observe_start,
	.async_piece = observe_piece,
	.mbarrier = observe_mbarrier,
	.barrier_arrive = barrier_arrive,
	.barrier_release = barrier_release,
	.cluster_arrive = cluster_arrive,
	.cluster_release = cluster_release,
	.warp_sync = warp_sync,
	.transaction_end = end_transactions,
};
