// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lays an SM's memory out for a launch, and starts blocks in it. */
#include "../async.h"
#include "../observer.h"
#include "../tm.h"
#include "slots.h"

/* Taking several groups' blocks at once keeps SMs off each other's cache lines. */
#define MAX_CLAIMED_GROUPS 32

static const struct vgpu_image_function *kernel_of(const struct vgpu_launch *launch)
{
	return &launch->program->image.functions[launch->function];
}

static u32 block_threads(const struct vgpu_launch *launch)
{
	return launch->block[0] * launch->block[1] * launch->block[2];
}

static u32 block_shared(const struct vgpu_launch *launch)
{
	return vgpu_shared_allocation(launch->profile,
				      kernel_of(launch)->shared_size + launch->dynamic_shared_size);
}

u32 vgpu_sm_residency(const struct vgpu_launch *launch)
{
	u32 cluster = vgpu_cluster_blocks(launch);
	struct vgpu_occupancy fit = vgpu_occupancy(launch->profile, block_threads(launch),
						   block_shared(launch), 0);

	return cluster > 1 ? DIV_ROUND_UP(fit.blocks, cluster) * cluster : fit.blocks;
}

/* Bytes for the rows and the lanes of a register. */
static size_t register_size(const struct vgpu_layout *layout, size_t lane_size)
{
	return (1 + layout->gang_width) * VGPU_WARP_SIZE * lane_size;
}

static size_t predicates_size(const struct vgpu_program *program)
{
	return ALIGN((program->image.header->nr_p + VGPU_NR_FIXED_PREDICATES) *
			     sizeof(union vgpu_mask),
		     VGPU_SM_ALIGN);
}

/* Lays out @resident blocks of the threads, shared memory and clusters that @layout gives. */
static void plan_blocks(const struct vgpu_launch *launch, u32 resident, struct vgpu_layout *layout)
{
	const struct vgpu_program *program = launch->program;
	const struct vgpu_image_header *header = program->image.header;
	u32 widest = vgpu_observers(launch) ? 1 : launch->gang_warps ?: VGPU_GANG_WARPS;
	struct vgpu_sm_size tm;

	layout->block_warps = DIV_ROUND_UP(layout->block_threads, VGPU_WARP_SIZE);
	layout->group_blocks = layout->cluster_blocks > 1		   ? 1 :
			       min(widest / layout->block_warps, resident) ?:
									     1;
	layout->group_gangs = DIV_ROUND_UP(layout->block_warps, widest);
	layout->gang_width = min(widest, layout->block_warps * layout->group_blocks);
	layout->nr_groups = DIV_ROUND_UP(resident, layout->group_blocks);
	layout->nr_values = header->nr_r + header->nr_d + VGPU_NR_FIXED_VALUES +
			    program->nr_constants32 + program->nr_constants64;

	tm = vgpu_tm_gang_size(launch, layout->gang_width);
	layout->gang.control = layout->nr_values * sizeof(struct vgpu_value) +
			       launch->call_depth * sizeof(u32[VGPU_GANG_LANES]) + tm.control;
	layout->gang.data = sizeof(struct vgpu_rendezvous) + predicates_size(program) +
			    header->nr_r * register_size(layout, 4) +
			    (header->nr_d + VGPU_NR_FIXED_VALUES) * register_size(layout, 8) +
			    (size_t)launch->local_size * layout->gang_width * VGPU_WARP_SIZE +
			    tm.data;
	layout->group.control =
		ALIGN(layout->group_gangs * (sizeof(struct vgpu_gang) + layout->gang.control) +
			      layout->group_blocks * sizeof(struct vgpu_block),
		      VGPU_SM_ALIGN);
	/* The blocks' queues of asynchronous operations come last. */
	layout->group.control += layout->group_blocks *
				 vgpu_async_queue_size(launch, layout->block_warps);
	layout->group.data = (size_t)layout->group_blocks * layout->block_shared +
			     layout->group_gangs * layout->gang.data;
}

static void plan(const struct vgpu_launch *launch, struct vgpu_layout *layout)
{
	u64 nr_blocks = (u64)launch->grid[0] * launch->grid[1] * launch->grid[2];

	layout->cluster_blocks = vgpu_cluster_blocks(launch);
	layout->has_ranked_addresses = layout->cluster_blocks > 1 &&
				       kernel_of(launch)->flags & VGPU_FUNCTION_RANKED_ADDRESSES;
	/* An observer that drives has a slot of its own for each cluster. */
	if (vgpu_observer_with(vgpu_observers(launch), drive))
		nr_blocks = layout->cluster_blocks;
	layout->block_threads = block_threads(launch);
	layout->block_shared = block_shared(launch);
	plan_blocks(launch, min_t(u64, vgpu_sm_residency(launch), nr_blocks), layout);
}

static size_t known_costs_size(const struct vgpu_launch *launch)
{
	return launch->counters ? sizeof(struct vgpu_known_cost) << VGPU_KNOWN_COST_BITS : 0;
}

static struct vgpu_sm_size size_of(const struct vgpu_launch *launch,
				   const struct vgpu_layout *layout)
{
	return (struct vgpu_sm_size){
		.control = sizeof(struct vgpu_sm) + layout->nr_groups * layout->group.control +
			   vgpu_tm_batch_size(launch) + known_costs_size(launch),
		.data = layout->nr_groups * layout->group.data,
	};
}

struct vgpu_sm_size vgpu_sm_size(const struct vgpu_launch *launch)
{
	struct vgpu_layout layout;

	plan(launch, &layout);
	return size_of(launch, &layout);
}

struct vgpu_sm_size vgpu_sm_size_of_any(const struct vgpu_launch *launch)
{
	struct vgpu_sm_size most = {}, own = vgpu_sm_size(launch);

	for (u32 warps = 1; warps <= VGPU_MAX_BLOCK_WARPS; warps++) {
		struct vgpu_layout layout = { .block_threads = warps * VGPU_WARP_SIZE,
					      .cluster_blocks = 1 };

		plan_blocks(launch,
			    vgpu_occupancy(launch->profile, layout.block_threads, 0, 0).blocks,
			    &layout);
		most.control = max(most.control, size_of(launch, &layout).control);
		most.data = max(most.data, size_of(launch, &layout).data);
	}
	/* Rounding the resident blocks up to whole groups less than doubles them. */
	most.data += 2 * launch->profile->sm_shared_size;
	return (struct vgpu_sm_size){ max(most.control, own.control), max(most.data, own.data) };
}

/* Gives @count values of @size bytes a lane their memory, @spacing apart. They start uniform. */
static struct vgpu_value *place_values(struct vgpu_value *value, u32 count, u32 size, void *memory,
				       size_t spacing)
{
	for (u32 i = 0; i < count; i++)
		*value++ = (struct vgpu_value){ .rows = memory + i * spacing, .size = size };
	return value;
}

/* Returns the end of the registers. */
static u8 *place_registers(struct vgpu_gang *gang, u8 *data)
{
	const struct vgpu_program *program = gang->program;
	const struct vgpu_image_header *header = program->image.header;
	size_t narrow = register_size(&gang->sm->layout, 4), wide = 2 * narrow;
	u32 nr_wide = header->nr_d + VGPU_NR_FIXED_VALUES;
	struct vgpu_value *value = gang->values;

	gang->rendezvous = (struct vgpu_rendezvous *)data;
	data += sizeof(*gang->rendezvous);
	gang->predicates = (union vgpu_mask *)data;
	memset(vgpu_fixed_predicate(gang, VGPU_PREDICATE_FALSE), 0, sizeof(union vgpu_mask));
	memset(vgpu_fixed_predicate(gang, VGPU_PREDICATE_TRUE), 0xff, sizeof(union vgpu_mask));
	data += predicates_size(program);

	value = place_values(value, header->nr_r, 4, data, narrow);
	data += header->nr_r * narrow;
	value = place_values(value, nr_wide, 8, data, wide);
	value = place_values(value, program->nr_constants32, 4, program->constants32,
			     sizeof(*program->constants32));
	place_values(value, program->nr_constants64, 8, program->constants64,
		     sizeof(*program->constants64));
	return data + nr_wide * wide;
}

/* Tells the warps of gang @n which block they are in. Spare warps repeat the last block's. */
static void place_warps(struct vgpu_gang *gang, const struct vgpu_group *group, u32 n)
{
	const struct vgpu_layout *layout = &gang->sm->layout;

	for (u32 i = 0; i < VGPU_GANG_WARPS; i++) {
		u32 warp = n * layout->gang_width + i;
		u32 block = min(warp / layout->block_warps, layout->group_blocks - 1);

		gang->warp[i] = (struct vgpu_warp){ .block = &group->blocks[block],
						    .index = warp - block * layout->block_warps };
		for (u32 row = 0; row < VGPU_WARP_ROWS; row++)
			gang->shared_offset[i * VGPU_WARP_ROWS + row] = block *
									layout->block_shared;
	}
}

static void build_group(struct vgpu_sm *sm, struct vgpu_group *group, u32 rank)
{
	const struct vgpu_layout *layout = &sm->layout;
	size_t index = group - sm->groups;
	u8 *shared = sm->data + index * layout->group.data;
	u8 *data = shared + (size_t)layout->group_blocks * layout->block_shared;
	size_t queue_size = vgpu_async_queue_size(sm->launch, layout->block_warps);
	u8 *control;

	group->gangs = (void *)(sm + 1) + index * layout->group.control;
	control = (u8 *)(group->gangs + layout->group_gangs);
	group->blocks = (void *)control + layout->group_gangs * layout->gang.control;

	for (u32 i = 0; i < layout->group_gangs; i++) {
		struct vgpu_gang *gang = &group->gangs[i];

		memset(gang, 0, offsetof(struct vgpu_gang, paths));
		gang->sm = sm;
		gang->program = sm->launch->program;
		gang->entry = gang->program->entries[sm->launch->function];
		gang->width = layout->gang_width;
		gang->alone = layout->group_gangs * layout->cluster_blocks == 1 &&
			      !vgpu_observers(sm->launch);
		gang->values = (void *)control + i * layout->gang.control;
		gang->returns = (void *)(gang->values + layout->nr_values);
		gang->shared = shared;
		gang->local = place_registers(gang, data + i * layout->gang.data);
		place_warps(gang, group, i);
		vgpu_tm_init_gang(gang, (u8 *)gang->values + layout->gang.control,
				  data + (i + 1) * layout->gang.data);
	}
	for (u32 i = 0; i < layout->group_blocks; i++) {
		group->blocks[i].gang = group->gangs;
		group->blocks[i].rank = rank;
		group->blocks[i].cluster = group - rank;
		group->blocks[i].async = queue_size ? (void *)group->gangs + layout->group.control -
							      (i + 1) * queue_size :
						      NULL;
		group->blocks[i].first_warp = i * layout->block_warps;
	}
}

struct vgpu_sm *vgpu_sm_start(void *control, void *data, struct vgpu_grid *grid, u32 index)
{
	const struct vgpu_launch *launch = grid->launch;
	struct vgpu_sm *sm = control;

	memset(sm, 0, offsetof(struct vgpu_sm, scratch));
	sm->grid = grid;
	sm->launch = launch;
	sm->data = data;
	sm->index = index;
	sm->param_size = kernel_of(launch)->param_size;
	plan(launch, &sm->layout);
	memset(sm->groups, 0, sm->layout.nr_groups * sizeof(*sm->groups));
	sm->tm_batch = (void *)(sm + 1) + sm->layout.nr_groups * sm->layout.group.control;
	/* A commit may run past its words in speculation, and must find no pointers there. */
	memset(sm->tm_batch, 0, vgpu_tm_batch_size(launch));
	sm->known_costs = (void *)sm->tm_batch + vgpu_tm_batch_size(launch);
	for (size_t i = 0; i < known_costs_size(launch) / sizeof(*sm->known_costs); i++)
		sm->known_costs[i].kind = 0;
	memcpy(&sm->sregs[VGPU_SREG_NTID_X], launch->block, sizeof(launch->block));
	memcpy(&sm->sregs[VGPU_SREG_NCTAID_X], launch->grid, sizeof(launch->grid));
	memcpy(&sm->sregs[VGPU_SREG_ENV0], launch->env, sizeof(launch->env));
	for (u32 axis = 0; axis < 3; axis++)
		sm->sregs[VGPU_SREG_CLUSTER_NCTAID_X + axis] = launch->cluster[axis] ?: 1;
	sm->sregs[VGPU_SREG_EXPLICIT_CLUSTER] = !!launch->cluster[0];
	sm->sregs[VGPU_SREG_SMID] = index;
	sm->sregs[VGPU_SREG_NSMID] = grid->nr_sms;
	sm->sregs[VGPU_SREG_GRIDID] = grid->id;
	sm->sregs[VGPU_SREG_DYNAMIC_SHARED_SIZE] = launch->dynamic_shared_size;
	sm->sregs[VGPU_SREG_SHARED_SIZE] = kernel_of(launch)->shared_size +
					   launch->dynamic_shared_size;
	sm->sregs[VGPU_SREG_LOCAL_SIZE] = launch->local_size;
	/* Clusters can have many times the gangs that a step has time to build. */
	for (u32 i = 0; sm->layout.cluster_blocks > 1 && i < sm->layout.nr_groups; i++) {
		build_group(sm, &sm->groups[i], i % sm->layout.cluster_blocks);
		vgpu_os_relax();
	}
	return sm;
}

/*
 * Blocks that are taken and not started must not be ones that resident blocks could wait for, so
 * an SM takes more than it can start at once only far from the grid's first wave and its end.
 */
static bool claim_blocks(struct vgpu_sm *sm)
{
	struct vgpu_grid *grid = sm->grid;
	u64 count = sm->layout.group_blocks, wave = count * sm->layout.nr_groups * grid->nr_sms;

	if (sm->grid_is_empty)
		return false;
	if (sm->layout.cluster_blocks > 1)
		count = sm->layout.cluster_blocks;
	else if (grid->nr_blocks < count * grid->nr_sms)
		count = DIV_ROUND_UP(grid->nr_blocks, grid->nr_sms);
	else if (sm->end_block > wave && !vgpu_observers(sm->launch))
		count *= clamp_t(u64, (grid->nr_blocks - sm->end_block) / (4 * wave), 1,
				 MAX_CLAIMED_GROUPS);
	sm->next_block = vgpu_os_fetch_add64(&grid->next_block, count);
	sm->next_block = min(sm->next_block, grid->nr_blocks);
	sm->end_block = min(sm->next_block + count, grid->nr_blocks);
	sm->grid_is_empty = sm->end_block == grid->nr_blocks;
	return sm->next_block < sm->end_block;
}

/* Finds the x, y and z of place @number in a box of @shape. */
static __always_inline void unfold(u64 number, const u32 shape[3], u32 index[3])
{
	u64 row = number < shape[0] ? 0 : number / shape[0];

	index[0] = number - row * shape[0];
	/* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no grid is empty. */
	index[2] = row < shape[1] ? 0 : (u32)row / shape[1];
	index[1] = row - (u64)index[2] * shape[1];
}

/* Blocks are numbered cluster by cluster. */
static noinline void find_clustered_block(const struct vgpu_sm *sm, u64 number, u32 index[3])
{
	const u32 *cluster = &sm->sregs[VGPU_SREG_CLUSTER_NCTAID_X];
	u32 nr_clusters[3], within[3];

	for (u32 axis = 0; axis < 3; axis++)
		nr_clusters[axis] = sm->launch->grid[axis] / cluster[axis];
	unfold(number / sm->layout.cluster_blocks, nr_clusters, index);
	unfold(number % sm->layout.cluster_blocks, cluster, within);
	for (u32 axis = 0; axis < 3; axis++)
		index[axis] = index[axis] * cluster[axis] + within[axis];
}

/**
 * vgpu_cancel_cluster() - Take the grid's next cluster, and never start it
 * @sm: An SM of the grid.
 *
 * Return: The result of cluster.cancel.
 */
u64 vgpu_cancel_cluster(struct vgpu_sm *sm)
{
	struct vgpu_grid *grid = sm->grid;
	u32 index[3];
	u64 number;

	if (READ_ONCE(grid->next_block) >= grid->nr_blocks)
		return VGPU_NO_CLUSTER;
	number = vgpu_os_fetch_add64(&grid->next_block, sm->layout.cluster_blocks);
	if (number >= grid->nr_blocks)
		return VGPU_NO_CLUSTER;
	find_clustered_block(sm, number, index);
	return index[0] | (u64)index[1] << 32 | (u64)index[2] << 48;
}

static void start_block(const struct vgpu_sm *sm, struct vgpu_block *block, u64 number)
{
	if (likely(sm->layout.cluster_blocks == 1))
		unfold(number, sm->launch->grid, block->index);
	else
		find_clustered_block(sm, number, block->index);
	block->cluster_barrier = (struct vgpu_cluster_barrier){};
	block->live = U32_MAX >> (VGPU_MAX_BLOCK_WARPS - sm->layout.block_warps);
	block->busy = 0;
	if (unlikely(block->async))
		vgpu_async_queue_init(block->async, sm->layout.block_warps);
	block->at_warpgroups = 0;
}

static noinline void find_threads(const struct vgpu_layout *layout, struct vgpu_gang *gang,
				  u32 nr_warps)
{
	u32 last_lanes = U32_MAX >> -layout->block_threads % VGPU_WARP_SIZE;

	for (u32 i = 0; i < VGPU_GANG_WARPS; i++) {
		u32 lanes = gang->warp[i].index + 1u == layout->block_warps ? last_lanes : U32_MAX;

		gang->threads.warp[i] = i < nr_warps ? lanes : 0;
	}
	gang->nr_warps = nr_warps;
}

/* A gang that has ended has no paths and no waiting lanes, so those need no reset. */
static void start_gang(const struct vgpu_sm *sm, struct vgpu_gang *gang, u32 nr_warps)
{
	if (nr_warps != gang->nr_warps)
		find_threads(&sm->layout, gang, nr_warps);
	gang->alive = gang->threads;
	gang->active = gang->threads;
	gang->key = VGPU_PATH_KEY(0, gang->entry);
	/* An SM never starts more warps in a gang than it did the first time. */
	while (gang->program->runs[gang->entry].invariant && !vgpu_observers(sm->launch) &&
	       !sm->launch->counters)
		gang->entry++;
	gang->next_key = VGPU_KEY_NONE;
	gang->spin = 0;
	gang->state = VGPU_GANG_RUNNING;
}

static void start_group(struct vgpu_sm *sm, struct vgpu_group *group, u32 rank)
{
	const struct vgpu_layout *layout = &sm->layout;
	u32 nr_warps;

	if (!group->gangs)
		build_group(sm, group, rank);
	group->nr_blocks = min_t(u64, layout->group_blocks, sm->end_block - sm->next_block);
	for (u32 i = 0; i < group->nr_blocks; i++)
		start_block(sm, &group->blocks[i], sm->next_block++);
	nr_warps = group->nr_blocks * layout->block_warps;
	for (u32 i = 0; i < layout->group_gangs; i++)
		start_gang(sm, &group->gangs[i],
			   min(nr_warps - i * layout->gang_width, layout->gang_width));
	group->nr_live_gangs = layout->group_gangs;
	group->turn = 0;
	sm->nr_resident++;
	vgpu_notify(group->gangs, block_start);
}

/**
 * vgpu_group_admit() - Start the next blocks of the grid
 * @sm: The SM.
 * @first: The first group of one of its clusters, all of whose groups are empty.
 *
 * Return: False if there are none.
 */
bool vgpu_group_admit(struct vgpu_sm *sm, struct vgpu_group *first)
{
	if (sm->next_block == sm->end_block && !claim_blocks(sm))
		return false;
	for (u32 rank = 0; rank < sm->layout.cluster_blocks; rank++)
		start_group(sm, &first[rank], rank);
	first->nr_live_groups = sm->layout.cluster_blocks;
	first->rank_turn = 0;
	return true;
}

/**
 * vgpu_thread_index() - Find a thread's index within its block
 * @gang: Its gang.
 * @lane: Within the gang.
 * @index: Gets x, y and z.
 */
void vgpu_thread_index(const struct vgpu_gang *gang, u32 lane, u32 index[3])
{
	const u32 *block = gang->sm->launch->block;
	u32 thread = gang->warp[lane / VGPU_WARP_SIZE].index * VGPU_WARP_SIZE +
		     lane % VGPU_WARP_SIZE;

	index[0] = thread % block[0];
	index[1] = thread / block[0] % block[1];
	index[2] = thread / block[0] / block[1];
}
