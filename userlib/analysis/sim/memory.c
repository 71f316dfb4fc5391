// SPDX-License-Identifier: MIT
/*
 * What all SMs share: physical addresses, L2 and DRAM. L2 holds lines by sector, writes back, and
 * allocates on a write without reading. A slice and a channel each serve their requests in order.
 */
#include "model.h"

#define PAGE_BITS 12
#define FIRST_ROOM 64

void sim_memory_init(struct sim_gpu *gpu)
{
	const struct sim_config *config = gpu->config;
	struct sim_memory *memory = &gpu->memory;

	memory->room = FIRST_ROOM;
	memory->pages = sim_alloc(memory->room, sizeof(*memory->pages));
	memory->partitions = sim_alloc(config->partitions, sizeof(*memory->partitions));
	for (u32 i = 0; i < config->partitions; i++) {
		struct sim_partition *partition = &memory->partitions[i];

		sim_cache_init(&partition->l2,
			       config->l2_size / config->partitions / config->line_size,
			       config->l2_ways);
		partition->port.rate = config->l2_bandwidth;
		partition->channel.rate = config->dram_bandwidth;
	}
}

void sim_memory_free(struct sim_gpu *gpu)
{
	for (u32 i = 0; i < gpu->config->partitions; i++)
		sim_cache_free(&gpu->memory.partitions[i].l2);
	free(gpu->memory.partitions);
	free(gpu->memory.pages);
}

static struct sim_page *find_page(const struct sim_memory *memory, u64 number)
{
	u32 at = number * 0x9e3779b97f4a7c15ull >> 32;

	for (;; at++) {
		struct sim_page *page = &memory->pages[at & (memory->room - 1)];

		if (page->number == number || !page->number)
			return page;
	}
}

static void grow_pages(struct sim_memory *memory)
{
	struct sim_page *old = memory->pages;

	memory->room *= 2;
	memory->pages = sim_alloc(memory->room, sizeof(*old));
	for (u32 i = 0; i < memory->room / 2; i++)
		if (old[i].number)
			*find_page(memory, old[i].number) = old[i];
	free(old);
}

/* Virtual addresses differ from run to run, so a page gets the next frame when it is first used. */
u32 sim_translate(struct sim_gpu *gpu, u64 line)
{
	struct sim_memory *memory = &gpu->memory;
	u32 shift = PAGE_BITS - gpu->line_shift, frame;
	struct sim_page *page = find_page(memory, (line >> shift) + 1);

	if (!page->number)
		*page = (struct sim_page){ (line >> shift) + 1, memory->nr_pages++ };
	frame = page->frame;
	if (memory->nr_pages > memory->room / 8)
		grow_pages(memory);
	return (frame << shift | (line & (BIT(shift) - 1))) + 1;
}

/* A port's rate is that of all partitions together, so a byte costs one of them that many units. */
static inline u64 transfer(const struct sim_gpu *gpu, struct sim_port *port, u64 time, u32 sectors)
{
	return sim_port_queue(port, time, sim_bytes(sectors) * gpu->config->partitions);
}

/* The host's caches cannot hold all of L2's tags, and have some time to fetch these. */
struct sim_l2_address sim_map_to_l2(const struct sim_gpu *gpu, u32 line)
{
	u32 key = sim_spread(line), count = gpu->config->partitions;
	struct sim_partition *partition = &gpu->memory.partitions[key % count];
	const struct sim_cache *l2 = &partition->l2;
	u32 set = sim_cache_set(l2, key / count);

	__builtin_prefetch(&l2->tags[set]);
	__builtin_prefetch(&l2->lines[set]);
	__builtin_prefetch(&l2->lines[set + l2->nr_ways / 2]);
	__builtin_prefetch(&l2->lines[set + l2->nr_ways - 1]);
	return (struct sim_l2_address){ partition, set, line };
}

u64 sim_memory_access(struct sim_gpu *gpu, enum vgpu_access kind,
		      const struct sim_l2_address *l2_address, u32 sectors, u32 repeats)
{
	const struct sim_config *config = gpu->config;
	struct sim_partition *partition = l2_address->partition;
	struct sim_line *way = sim_cache_find(&partition->l2, l2_address->set, l2_address->line);
	u64 time = transfer(gpu, &partition->port, gpu->now, sectors);
	u32 missing;

	if (!way) {
		way = sim_cache_victim(&partition->l2, l2_address->set, time);
		if (way->dirty)
			time = transfer(gpu, &partition->channel, time, way->dirty);
		gpu->counters.dram_write_bytes += sim_bytes(way->dirty);
		sim_cache_fill(&partition->l2, way, l2_address->line);
	}
	missing = sectors & ~way->valid;
	way->valid |= sectors;
	way->dirty |= kind == VGPU_ACCESS_READ ? 0 : sectors;
	if (kind == VGPU_ACCESS_WRITE)
		return time;

	if (missing) {
		way->ready = max(way->ready, transfer(gpu, &partition->channel, time, missing) +
						     config->dram_latency);
		gpu->counters.dram_read_bytes += sim_bytes(missing);
	}
	gpu->counters.l2_misses += !!missing;
	gpu->counters.l2_hits += !missing;
	time = max(time + config->l2_latency, way->ready);
	if (kind == VGPU_ACCESS_READ)
		return time;
	/* Whatever else wants the line waits until the atomics are through. */
	way->ready = time + (u64)repeats * config->atomic_interval;
	return way->ready - config->atomic_interval;
}
