// SPDX-License-Identifier: MIT
/*
 * Asynchronous operations, and the mbarriers that they signal.
 *
 * All that an operation will access is checked when it starts, as if by its thread. But it is
 * recorded as the work of a channel: an agent that nothing is ordered after until a wait has
 * covered the operation. So what the engine happens to do meanwhile makes no difference.
 */
#include <search.h>

#include "check.h"
#include "opcodes.h"
#include "vgpu_async.h"

/* A wait that leaves more groups pending than this counts as one that leaves so many. */
#define MAX_PENDING_GROUPS 63

/* Those of groups. A wait may cover only the reads of a transfer. */
enum channel {
	COPIES,
	TRANSFER_READS,
	TRANSFER_WRITES,
	NR_CHANNELS,
};

/* One kind of group of one thread. Its clock ticks at each commit and each async.arrive. */
struct groups {
	u32 time;
	u32 nr_commits;
	/* The times just after the latest commits, as a ring. */
	u32 commits[MAX_PENDING_GROUPS + 1];
};

struct async_block {
	/* Each is 0 until it is needed. */
	u32 channels[NR_CHANNELS];
	/* A tree of struct mbarrier. */
	void *barriers;
	/* The channel and time of the transfer that has just started. */
	struct record transfer;
	/* By warp and then by lane, for copies and for transfers; NULL until it has used one. */
	struct groups (*groups[VGPU_MAX_BLOCK_WARPS])[2];
};

/* What an operation will release. */
struct signal {
	struct signal *next;
	struct vclock *vclock;
};

struct mbarrier {
	u32 offset;
	/* What has been released to it: so far, and when its last phase ended. */
	struct vclock *arriving, *arrived;
	/* Of the operations that have yet to signal it, from the oldest, and how many have started. */
	struct signal *first, *last;
	u32 nr_started;
	/* By the rank of the block that starts them. */
	u32 channels[VGPU_MAX_CLUSTER_BLOCKS];
};

static struct async_block *async_of(struct block *block)
{
	if (!block->async)
		block->async = check_alloc(sizeof(*block->async));
	return block->async;
}

u32 async_channel(struct block *block, u32 *channel)
{
	struct checker *checker = block->checker;

	if (!*channel) {
		*channel = agent_add(checker, block->grid, (u32[3]){});
		checker->agents[*channel - 1] = checker->agents[block->agent - 1];
		checker->agents[*channel - 1].starter = block->agent;
	}
	return *channel;
}

static u32 group_channel(struct block *block, enum channel channel)
{
	return async_channel(block, &async_of(block)->channels[channel]);
}

static struct groups *groups_of(const struct step *step, u32 lane, bool of_transfers)
{
	struct groups(**groups)[2] = &async_of(step->block)->groups[step->view->warp];

	if (!*groups)
		*groups = check_alloc(VGPU_WARP_SIZE * sizeof(**groups));
	return &(*groups)[lane][of_transfers];
}

static int compare_barriers(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(u32));
}

static bool is_in_own_block(const struct step *step, u32 address)
{
	const struct grid *grid = step->block->grid;

	return VGPU_ADDRESS_RANK(address) == step->block->rank ||
	       !(grid->program->image->functions[grid->function].flags &
		 VGPU_FUNCTION_RANKED_ADDRESSES);
}

/* Returns NULL if the block of the barrier has exited. */
static struct mbarrier *barrier_at(const struct step *step, u32 address)
{
	struct block *block = is_in_own_block(step, address) ?
				      step->block :
				      cluster_peer(step->block, VGPU_ADDRESS_RANK(address));
	struct mbarrier key = { .offset = VGPU_ADDRESS_OFFSET(address) };
	bool added;

	return block ? check_intern(&async_of(block)->barriers, &key, sizeof(key), compare_barriers,
				    &added) :
		       NULL;
}

/* Whatever is done to a barrier is atomic, and so races only with its init and with its reuse. */
static void access_barrier(const struct step *step, u32 lane, u32 address, bool writes)
{
	const bool is_own = is_in_own_block(step, address);
	struct access access = {
		.record = step_record(step, lane),
		.writes = writes,
		.step = step,
		.space = is_own ? VGPU_SPACE_SHARED : VGPU_SPACE_CLUSTER,
		.address = is_own ? VGPU_ADDRESS_OFFSET(address) : address,
		.checker = step->checker,
	};
	struct shadow *shadow;
	size_t offset;

	access.record.strength = writes ? ATOMIC : STRONG;
	shadow = access_range(&access, sizeof(u64), &offset);
	if (shadow && (u8)(shadow_undefined(shadow, offset) >> offset % 16) == U8_MAX)
		report(step->checker,
		       &(struct report){ UNINITIALIZED,
					 { { "use", access.record } },
					 .has_address = true,
					 .space = access.space,
					 .address = access.address },
		       "an mbarrier is used that has not been initialized");
}

/* Orders a channel's operations of one thread, up to @time, before whoever holds @vclock. */
static void cover(const struct step *step, u32 lane, enum channel channel, u32 time,
		  struct vclock **vclock)
{
	struct record record = step_record(step, lane);

	record.agent = group_channel(step->block, channel);
	record.time = time;
	sync_cover_thread(step->checker, vclock, record);
}

static void wait_for_groups(const struct step *step, u32 lane)
{
	const bool of_transfers = step->insn->mod & VGPU_WAIT_BULK;
	const struct groups *groups = groups_of(step, lane, of_transfers);
	u32 left = min_t(u64, step_operand(step, 1, lane), MAX_PENDING_GROUPS), time;
	struct vclock **vclock = &step->warp->threads[lane].vclock;

	if (left >= groups->nr_commits)
		return;
	time = groups->commits[(groups->nr_commits - left - 1) % ARRAY_SIZE(groups->commits)];
	cover(step, lane, of_transfers ? TRANSFER_READS : COPIES, time, vclock);
	if (of_transfers && !(step->insn->mod & VGPU_WAIT_READ))
		cover(step, lane, TRANSFER_WRITES, time, vclock);
	step->warp->own_vclocks |= BIT(lane);
}

void async_step(const struct step *step)
{
	for_each_lane(lane, step->lanes) {
		struct groups *groups;

		switch (step->insn->opcode) {
		case VGPU_OP_ASYNC_COMMIT:
			groups = groups_of(step, lane, step->insn->mod & VGPU_WAIT_BULK);
			groups->commits[groups->nr_commits++ % ARRAY_SIZE(groups->commits)] =
				++groups->time;
			break;
		case VGPU_OP_ASYNC_WAIT:
			wait_for_groups(step, lane);
			break;
		case VGPU_OP_MBARRIER_ARRIVE:
		case VGPU_OP_MBARRIER_TEST:
			access_barrier(step, lane, step_operand(step, 1, lane),
				       step->insn->opcode == VGPU_OP_MBARRIER_ARRIVE);
			break;
		}
	}
}

void async_start(const struct step *step, const struct vgpu_async_view *view)
{
	struct mbarrier *barrier = view->wait == VGPU_ASYNC_BY_BARRIER ?
					   barrier_at(step, view->barrier) :
					   NULL;
	struct record *transfer = &async_of(step->block)->transfer;
	struct signal *signal;

	if (!barrier)
		return;
	signal = check_alloc(sizeof(*signal));
	*(barrier->first ? &barrier->last->next : &barrier->first) = signal;
	barrier->last = signal;
	for_each_lane(lane, view->lanes) {
		access_barrier(step, lane, view->barrier, true);
		sync_pass_on(step, lane, &signal->vclock);
		if (step->insn->opcode == VGPU_OP_ASYNC_ARRIVE)
			cover(step, lane, COPIES, ++groups_of(step, lane, false)->time,
			      &signal->vclock);
	}
	if (step->insn->opcode == VGPU_OP_ASYNC_ARRIVE)
		return;
	*transfer = step_record(step, __builtin_ctz(view->lanes));
	transfer->agent = async_channel(step->block, &barrier->channels[step->block->rank]);
	transfer->time = ++barrier->nr_started;
	sync_cover_thread(step->checker, &signal->vclock, *transfer);
	transfer->time--;
}

static struct access end_of_piece(const struct step *step, const struct vgpu_async_view *view,
				  u32 lane, struct vgpu_place place, bool writes)
{
	const bool of_transfers = view->wait == VGPU_ASYNC_BY_BULK_GROUP;
	struct access access = {
		step_record(step, lane), .writes = writes,	   .step = step,
		.space = place.space,	 .address = place.address, .checker = step->checker
	};

	if (view->wait == VGPU_ASYNC_BY_BARRIER) {
		access.record = step->block->async->transfer;
	} else {
		access.record.agent = group_channel(step->block, !of_transfers ? COPIES :
								 writes	       ? TRANSFER_WRITES :
										 TRANSFER_READS);
		access.record.time = groups_of(step, lane, of_transfers)->time;
	}
	if (writes && opcode_info(step->insn->opcode)->mod_kind == VGPU_MOD_TRANSFER &&
	    VGPU_TRANSFER_REDUCTION(step->insn->mod))
		access.record.strength = ATOMIC;
	return access;
}

void async_piece(const struct step *step, const struct vgpu_async_view *view,
		 const struct vgpu_piece_view *piece)
{
	struct access read = end_of_piece(step, view, piece->lane, piece->from, false);
	struct access write = end_of_piece(step, view, piece->lane, piece->to, true);
	struct shadow *from = NULL, *to;
	u32 *origins = NULL;
	size_t from_offset = 0, offset;

	/*
	 * Lanes that copy the same word to one place store the same value, which its address stands for.
	 * Shared memory is a block's own, and is written anew between one bulk group and the next.
	 */
	if (view->wait != VGPU_ASYNC_BY_BARRIER && write.record.strength == WEAK) {
		u32 version = view->wait == VGPU_ASYNC_BY_GROUP ?
				      0 :
				      (write.record.agent * 4099 + write.record.time) * 0x9e3779b1u;

		origins = check_alloc(piece->size + sizeof(u32));
		for (u32 i = 0; i * sizeof(u32) < piece->read_size; i++)
			origins[i] = ~(piece->from.address + i * sizeof(u32)) + version;
		write.value = (const u8 *)origins;
	}
	if (piece->read_size)
		from = access_range(&read, piece->read_size, &from_offset);
	to = access_range(&write, piece->size, &offset);
	free(origins);
	if (!to)
		return;
	shadow_copy(to, offset, from, from_offset, piece->read_size);
	shadow_copy(to, offset + piece->read_size, NULL, 0, piece->size - piece->read_size);
}

static void take_signal(struct mbarrier *barrier)
{
	struct signal *signal = barrier->first;

	barrier->first = signal->next;
	vclock_join(&barrier->arriving, signal->vclock);
	vclock_assign(&signal->vclock, NULL);
	free(signal);
}

/* As for a strong read, a relaxed test acquires too. */
static void pass(const struct step *step, struct vclock *arrived)
{
	if (step->lanes == step->view->alive) {
		vclock_join(&step->warp->vclock, arrived);
		return;
	}
	for_each_lane(lane, step->lanes)
		vclock_join(&step->warp->threads[lane].vclock, arrived);
	step->warp->own_vclocks |= step->lanes;
}

void async_barrier_event(const struct step *step, enum vgpu_mbarrier_event event, u32 address)
{
	struct mbarrier *barrier = barrier_at(step, address);

	if (!barrier)
		return;
	switch (event) {
	case VGPU_MBARRIER_ARRIVES:
		if (step->insn->mod & VGPU_WAIT_RELAXED)
			sync_pass_on_fenced(step, __builtin_ctz(step->lanes), &barrier->arriving);
		else
			sync_pass_on(step, __builtin_ctz(step->lanes), &barrier->arriving);
		break;
	case VGPU_MBARRIER_SIGNALLED:
		take_signal(barrier);
		break;
	case VGPU_MBARRIER_PHASE_ENDS:
		vclock_assign(&barrier->arrived, barrier->arriving);
		break;
	case VGPU_MBARRIER_PASSES:
		pass(step, barrier->arrived);
		break;
	}
}

static void free_barrier(void *item)
{
	struct mbarrier *barrier = item;

	while (barrier->first)
		take_signal(barrier);
	vclock_assign(&barrier->arriving, NULL);
	vclock_assign(&barrier->arrived, NULL);
	free(barrier);
}

void async_forget(struct block *block)
{
	if (!block->async)
		return;
	tdestroy(block->async->barriers, free_barrier);
	for (size_t i = 0; i < ARRAY_SIZE(block->async->groups); i++)
		free(block->async->groups[i]);
	free(block->async);
}
