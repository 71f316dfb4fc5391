/* SPDX-License-Identifier: MIT */
/* The tags of a set-associative cache that replaces the least recently used line. */
#ifndef VGPU_SIM_CACHE_H
#define VGPU_SIM_CACHE_H

#include "os/os.h"

/* Tags are compared this many at a time, so their arrays are padded to a multiple with zeroes. */
#define SIM_TAG_GROUP 4

struct sim_line {
	/* When its data is there. */
	u64 ready;
	u64 last_use : 48;
	/* A bit a sector. */
	u64 valid : 8;
	u64 dirty : 8;
};

struct sim_cache {
	/* By way, with sets @pitch apart: the line's number, from 1, or 0; and all else. */
	u32 *tags;
	struct sim_line *lines;
	u32 nr_sets;
	u32 nr_ways;
	u32 pitch;
	u64 nr_uses;
};

void sim_cache_init(struct sim_cache *cache, u32 nr_lines, u32 nr_ways);
void sim_cache_free(struct sim_cache *cache);

/* The place, from 1, of a tag that is there once at most; else 0. No branch depends on where. */
static inline u32 sim_find_tag(const u32 *tags, u32 count, u32 tag)
{
	typedef u32 group __attribute__((__vector_size__(4 * SIM_TAG_GROUP), __aligned__(4)));
	group places = { 1, 2, 3, 4 }, found = {};

	for (u32 i = 0; i < count; i += SIM_TAG_GROUP, places += SIM_TAG_GROUP)
		found |= places & (group)(*(const group *)&tags[i] == tag);
	return found[0] | found[1] | found[2] | found[3];
}

/*
 * GPUs hash addresses, so that a stride of a power of 2 does not land in one set. This only shuffles
 * the lines of an aligned range, so an array still fills all sets evenly.
 */
static inline u32 sim_spread(u32 line)
{
	line--;
	return line ^ line >> 5 ^ line >> 10 ^ line >> 15;
}

/* The first way of the set. */
static inline u32 sim_cache_set(const struct sim_cache *cache, u32 key)
{
	return key % cache->nr_sets * cache->pitch;
}

static inline u32 *sim_cache_tag(const struct sim_cache *cache, const struct sim_line *way)
{
	return &cache->tags[way - cache->lines];
}

/* Returns the line, as the one last used, or NULL. */
static inline struct sim_line *sim_cache_find(struct sim_cache *cache, u32 set, u32 line)
{
	u32 found = sim_find_tag(&cache->tags[set], cache->nr_ways, line);

	if (!found)
		return NULL;
	cache->lines[set + found - 1].last_use = ++cache->nr_uses;
	return &cache->lines[set + found - 1];
}

/* The least recently used way that is ready by @now, or else the one that will be ready first. */
static inline struct sim_line *sim_cache_victim(const struct sim_cache *cache, u32 set, u64 now)
{
	struct sim_line *ways = &cache->lines[set];
	u64 least = U64_MAX;
	u32 best = 0;

	for (u32 i = 0; i < cache->nr_ways; i++) {
		u64 is_late = -(u64)(ways[i].ready > now);
		u64 rank = (is_late & (BIT_ULL(63) | ways[i].ready)) |
			   (~is_late & ways[i].last_use);

		best = rank < least ? i : best;
		least = min(least, rank);
	}
	return &ways[best];
}

static inline void sim_cache_fill(struct sim_cache *cache, struct sim_line *way, u32 line)
{
	*sim_cache_tag(cache, way) = line;
	*way = (struct sim_line){ .last_use = ++cache->nr_uses };
}

static inline void sim_cache_drop(struct sim_cache *cache, struct sim_line *way)
{
	*sim_cache_tag(cache, way) = 0;
	*way = (struct sim_line){};
}

#endif
