// SPDX-License-Identifier: MIT
/* Builds the device for one grid, and turns its clock. */
#include <unistd.h>

#include "model.h"
#include "tools.h"

/* Turns of an SM in one step of the engine, which notices a kill only between steps. */
#define STEP_BUDGET 2000
#define EXIT_TROUBLE 125

/* The engine's thread cannot run exit handlers, which wait for it. */
static void *need(void *memory)
{
	if (!memory) {
		fputs("vgpu sim: out of memory for the model\n", stderr);
		vgpu_tools_give_up("left the model without memory");
		_exit(EXIT_TROUBLE);
	}
	return memory;
}

void *sim_alloc(size_t count, size_t size)
{
	return need(calloc(count ?: 1, size ?: 1));
}

static void init_lsu(const struct sim_config *config, struct sim_lsu *lsu)
{
	lsu->due = SIM_NEVER;
	lsu->link.rate = config->link_bandwidth;
	lsu->miss_registers = sim_alloc(config->miss_registers, sizeof(*lsu->miss_registers));
	sim_cache_init(&lsu->l1, config->l1_size / config->line_size, config->l1_ways);
	lsu->owners = sim_alloc(lsu->l1.nr_sets * lsu->l1.pitch, sizeof(*lsu->owners));
}

static struct sim_sm *sm_create(struct sim_gpu *gpu, u32 index, u32 nr_insns)
{
	const struct sim_config *config = gpu->config;
	struct sim_sm *sm = sim_alloc(1, sizeof(*sm));

	sm->gpu = gpu;
	sm->index = index;
	sm->next_ready = SIM_NEVER;
	sm->policy_state =
		sim_alloc(1, gpu->policy->state_size + nr_insns * gpu->policy->insn_state_size);
	sm->units[SIM_ALU].rate = config->alu_lanes;
	sm->units[SIM_SFU].rate = config->sfu_lanes;
	sm->units[SIM_FP64].rate = config->fp64_lanes;
	for (u32 i = 0; i < config->schedulers; i++) {
		sm->issuers[i].last = SIM_MAX_WARPS - 1;
		sm->issuers[i].doing = SIM_IDLE;
		for (u32 slot = i; slot < SIM_MAX_WARPS; slot += config->schedulers)
			sm->issuers[i].slots |= BIT_ULL(slot);
	}
	init_lsu(config, &sm->lsu);
	return sm;
}

static void sm_destroy(struct sim_sm *sm)
{
	for (u32 i = 0; i < SIM_MAX_WARPS; i++) {
		if (sm->blocks[i].engine && !sm->blocks[i].rank)
			vgpu_block_slot_destroy(sm->blocks[i].engine);
		free(sm->warps[i].scoreboard);
		free(sm->warps[i].victims);
	}
	sim_cache_free(&sm->lsu.l1);
	free(sm->lsu.owners);
	free(sm->lsu.miss_registers);
	free(sm->policy_state);
	free(sm);
}

/* The first blocks are dealt round. Each later cluster takes the places of one that ends. */
static struct sim_block *block_at(const struct sim_gpu *gpu, u32 place)
{
	return &gpu->sms[place % gpu->nr_sms]->blocks[place / gpu->nr_sms];
}

static void add_block(struct sim_gpu *gpu, u32 place, struct sim_block block)
{
	struct sim_sm *sm = gpu->sms[place % gpu->nr_sms];
	u32 first_slot = place / gpu->nr_sms * gpu->block_warps;

	block.sm = sm;
	block.slots = (BIT_ULL(gpu->block_warps) - 1) << first_slot;
	*block_at(gpu, place) = block;
	for_each_member(slot, block.slots)
		sm->warps[slot] = (struct sim_warp){
			.slot = slot,
			.index = block.rank * gpu->block_warps + slot - first_slot,
			.scoreboard = sim_alloc(gpu->nr_registers, sizeof(u64)),
			.victims = sim_alloc(ALIGN(gpu->config->victim_tags, SIM_TAG_GROUP),
					     sizeof(u32)),
			.block = block_at(gpu, place),
		};
}

static void add_cluster(struct sim_gpu *gpu, u32 place, u32 size, struct vgpu_sm *host)
{
	struct vgpu_block_slot *engine =
		need(vgpu_block_slot_create(host, place % gpu->nr_sms, place / gpu->nr_sms * size));

	for (u32 rank = 0; rank < size; rank++)
		add_block(gpu, place + rank,
			  (struct sim_block){ .engine = engine,
					      .rank = rank,
					      .next = block_at(gpu, place + (rank + 1) % size) });
	sim_cluster_start(block_at(gpu, place));
}

/* As with a block that is too large, the SMs are taken to hold one cluster all the same. */
static void make_room(struct sim_gpu *gpu, u32 size)
{
	gpu->occupancy.blocks = DIV_ROUND_UP(size, gpu->nr_sms);
	gpu->occupancy.is_too_large = true;
	if (gpu->occupancy.blocks * gpu->block_warps <= SIM_MAX_WARPS)
		return;
	fprintf(stderr,
		"vgpu sim: a cluster of %u such blocks needs more SMs than the model's %u\n", size,
		gpu->nr_sms);
	vgpu_tools_give_up("launched a cluster that is too large for the model");
	_exit(EXIT_TROUBLE);
}

static void add_clusters(struct sim_gpu *gpu, struct vgpu_sm *host, const struct vgpu_grid *grid)
{
	u32 size = vgpu_cluster_blocks(grid->launch), room;

	if (size > gpu->nr_sms * gpu->occupancy.blocks)
		make_room(gpu, size);
	room = min_t(u64, grid->nr_blocks, gpu->nr_sms * gpu->occupancy.blocks);
	for (u32 place = 0; place + size <= room; place += size)
		add_cluster(gpu, place, size, host);
}

struct sim_gpu *sim_gpu_create(const struct sim_config *config, struct vgpu_sm *host,
			       const struct vgpu_grid *grid)
{
	const struct vgpu_launch *launch = grid->launch;
	const struct vgpu_image *image = vgpu_program_image(launch->program);
	struct sim_gpu *gpu = sim_alloc(1, sizeof(*gpu));

	gpu->config = config;
	gpu->policy = sim_scheduler_named(config->scheduler);
	gpu->image = image;
	gpu->insns = sim_decode(config, image);
	gpu->nr_registers = image->header->nr_r + image->header->nr_d + image->header->nr_p;
	gpu->block_warps = DIV_ROUND_UP(launch->block[0] * launch->block[1] * launch->block[2],
					VGPU_WARP_SIZE);
	gpu->local_size = launch->local_size;
	gpu->line_shift = ilog2(config->line_size);
	gpu->occupancy = sim_occupancy(config, image->header, image->size, gpu->block_warps,
				       image->functions[launch->function].shared_size +
					       launch->dynamic_shared_size);
	sim_memory_init(gpu);

	gpu->nr_sms = min_t(u64, config->sms, grid->nr_blocks);
	gpu->sms = sim_alloc(gpu->nr_sms, sizeof(*gpu->sms));
	gpu->due = sim_alloc(gpu->nr_sms, sizeof(*gpu->due));
	for (u32 i = 0; i < gpu->nr_sms; i++)
		gpu->sms[i] = sm_create(gpu, i, image->header->nr_insns);
	add_clusters(gpu, host, grid);
	return gpu;
}

void sim_gpu_destroy(struct sim_gpu *gpu)
{
	for (u32 i = 0; i < gpu->nr_sms; i++)
		sm_destroy(gpu->sms[i]);
	sim_memory_free(gpu);
	free(gpu->sms);
	free(gpu->due);
	free(gpu->insns);
	free(gpu);
}

/* Returns when the SM next has something to do. */
static u64 turn(struct sim_sm *sm, u64 now)
{
	if (sm->lsu.due <= now)
		sim_lsu_continue(sm);
	if (sm->due <= now)
		sim_issue(sm);
	return min(sm->due, sm->lsu.due);
}

static __attribute__((noreturn)) void stuck(const struct sim_gpu *gpu)
{
	fprintf(stderr, "vgpu sim: scheduler %s holds every warp back for good\n",
		gpu->policy->name);
	_exit(EXIT_TROUBLE);
}

enum vgpu_sm_status sim_gpu_run(struct sim_gpu *gpu)
{
	for (u32 turns = 0; turns < STEP_BUDGET;) {
		u64 now = gpu->now, next = SIM_NEVER;

		for (u32 i = 0; i < gpu->nr_sms; i++) {
			if (gpu->due[i] <= now) {
				if (gpu->has_faulted)
					return VGPU_SM_FAULT;
				gpu->due[i] = turn(gpu->sms[i], now);
				turns++;
			}
		}
		/* Only now, as a turn can wake another SM of its cluster. */
		for (u32 i = 0; i < gpu->nr_sms; i++)
			next = min(next, gpu->due[i]);
		if (gpu->has_faulted)
			return VGPU_SM_FAULT;
		if (next == SIM_NEVER && gpu->nr_resident_clusters)
			stuck(gpu);
		if (next == SIM_NEVER)
			return VGPU_SM_DONE;
		gpu->now = next;
	}
	return VGPU_SM_BUSY;
}

struct sim_counters sim_gpu_counters(const struct sim_gpu *gpu)
{
	const struct sim_config *config = gpu->config;
	struct sim_counters counters = gpu->counters;

	counters.cycles = max(gpu->now + 1, gpu->memory.drained);
	counters.slots[SIM_IDLE] += counters.cycles * (config->sms - gpu->nr_sms) *
				    config->schedulers;
	for (u32 i = 0; i < gpu->nr_sms; i++) {
		const struct sim_sm *sm = gpu->sms[i];

		counters.warp_instructions += sm->nr_issued;
		for (u32 n = 0; n < config->schedulers; n++)
			counters.slots[sm->issuers[n].doing] += counters.cycles -
								sm->issuers[n].since;
	}
	return counters;
}
