// SPDX-License-Identifier: MIT
/* The allocations of global memory. A freed one is remembered until its addresses are used again. */
#include <search.h>

#include "check.h"

/* How far from an allocation an address is still said to be near it. */
#define NEAR (64 << 10)

/* Ranges that overlap are equal. */
static int compare(const void *left, const void *right)
{
	const struct region *a = left, *b = right;

	if (a->address < b->address)
		return b->address - a->address >= a->size ? -1 : 0;
	return a->address - b->address >= b->size;
}

static struct region *overlapping(const struct region_set *set, u64 address, u64 size)
{
	struct region key, **found;

	key.address = address;
	key.size = size;
	found = tfind(&key, &set->by_address, compare);
	return found ? *found : NULL;
}

static struct region *find(struct region_set *set, u64 address)
{
	const struct region *last = set->last_found;

	if (!last || address - last->address >= last->size)
		set->last_found = overlapping(set, address, 1);
	return set->last_found;
}

struct region *region_at(struct checker *checker, u64 address)
{
	struct region *region = find(&checker->allocations, address);

	return region && region->kind == VGPU_TOOL_HEAP ?
		       find(&checker->chunks, address) ?: region :
		       region;
}

struct region *region_near(struct checker *checker, u64 address)
{
	struct region *at = region_at(checker, address), *region = NULL;
	const struct region_set *set = at ? &checker->chunks : &checker->allocations;

	if (at && at->kind != VGPU_TOOL_HEAP)
		return at;
	for (u64 distance = 1; !region && distance <= min_t(u64, NEAR, address); distance *= 2)
		region = overlapping(set, address - distance, distance) ?:
				 overlapping(set, address, distance + 1);
	return region ?: at;
}

void region_free(struct region *region)
{
	region->freed = true;
	shadow_free(&region->shadow);
	free(region->users);
	region->users = NULL;
	region->nr_users = 0;
	region->room_for_users = 0;
}

static void forget(struct region_set *set, u64 address, u64 size)
{
	struct region *old;

	set->last_found = NULL;
	while ((old = overlapping(set, address, size))) {
		tdelete(old, &set->by_address, compare);
		region_free(old);
		free(old->name);
		free(old);
	}
}

static struct region *add(struct region_set *set, u64 address, u64 size,
			  enum vgpu_tool_memory_kind kind)
{
	struct region region = {
		.address = address,
		.size = size,
		.kind = kind,
		.shadow = { size, NULL, kind != VGPU_TOOL_DEVICE },
	};
	bool added;

	forget(set, address, size);
	return check_intern(&set->by_address, &region, sizeof(region), compare, &added);
}

void regions_allocate(struct checker *checker, const struct vgpu_tool_memory *memory)
{
	struct region *region;

	if (!memory->size)
		return;
	forget(&checker->chunks, memory->address, memory->size);
	region = add(&checker->allocations, memory->address, memory->size, memory->kind);
	if (memory->name)
		region->name = check_need(strdup(memory->name));
	else if (memory->kind != VGPU_TOOL_INTERNAL && memory->kind != VGPU_TOOL_HEAP)
		region->allocated_at = report_caller();
}

/* An empty chunk gets one byte, by which it can be found when it is freed. */
void regions_add_chunk(struct checker *checker, u64 address, u64 size, struct record allocated_by)
{
	const struct region *heap = find(&checker->allocations, address);

	if (heap && heap->kind == VGPU_TOOL_HEAP && size <= heap->size)
		add(&checker->chunks, address, size ?: 1, VGPU_TOOL_DEVICE)->allocated_by =
			allocated_by;
}

static bool precedes_retirement(struct checker *checker, const struct region *region,
				struct record record)
{
	const struct operation *use = agent_of(checker, record)->grid->operation;

	if (use->point.stream == region->retirement->point.stream)
		return use->point.number < region->retirement->point.number;
	return !operation_place(checker, region->retirement) ||
	       operation_precedes(use, region->retirement);
}

static void judge_users(struct checker *checker, struct region *region)
{
	region->is_retirement_open = !operation_place(checker, region->retirement);
	for (size_t i = 0; i < region->nr_users; i++)
		if (!precedes_retirement(checker, region, region->users[i]))
			report(checker,
			       &(struct report){ USE_AFTER_FREE,
						 { { "access", region->users[i] } },
						 .has_address = true,
						 .space = VGPU_SPACE_GLOBAL,
						 .address = region->address },
			       "nothing orders an access before the free in another stream");
}

void regions_retire(struct checker *checker, u64 address, struct operation *retirement)
{
	struct region *region = find(&checker->allocations, address);

	if (!region)
		return;
	region->retirement = retirement;
	region->freed_at = report_caller();
	judge_users(checker, region);
}

/* One allocation of libvgpu may hold several variables. */
void regions_release(struct checker *checker, u64 address, u64 size)
{
	struct region *region = size ? overlapping(&checker->allocations, address, size) : NULL;
	u64 end = address + size;

	if (!region)
		return;
	if (region->is_retirement_open)
		judge_users(checker, region);
	region_free(region);
	forget(&checker->chunks, region->address, region->size);
	if (region->allocated_at && !region->freed_at)
		region->freed_at = report_caller();
	if (region->address > address)
		regions_release(checker, address, region->address - address);
	if (region->address + region->size < end)
		regions_release(checker, region->address + region->size,
				end - region->address - region->size);
}

static const struct operation *operation_of(struct checker *checker, const struct record *record)
{
	return agent_of(checker, *record)->grid->operation;
}

static int by_stream_and_age(const void *left, const void *right, void *checker)
{
	const struct record *a = left, *b = right;
	u64 first = operation_of(checker, a)->point.stream;
	u64 second = operation_of(checker, b)->point.stream;

	return first != second ? (first > second) - (first < second) :
				 (int)a->agent - (int)b->agent;
}

/* Keeps the last of each stream, unless @next comes after it, and makes room for as many again. */
static void prune_users(struct checker *checker, struct region *region,
			const struct operation *next)
{
	struct record *users = region->users;
	size_t count = region->nr_users, kept = 0;

	if (count)
		qsort_r(users, count, sizeof(*users), by_stream_and_age, checker);
	for (size_t i = 0; i < count; i++) {
		const struct operation *use = operation_of(checker, &users[i]);

		if ((i + 1 == count ||
		     operation_of(checker, &users[i + 1])->point.stream != use->point.stream) &&
		    !operation_precedes(use, next))
			users[kept++] = users[i];
	}
	region->nr_users = kept;
	region->room_for_users = 2 * kept + 1;
	region->users = check_resize(users, region->room_for_users * sizeof(*users));
}

static void add_user(struct checker *checker, struct region *region, const struct grid *grid,
		     struct record record)
{
	if (region->nr_users == region->room_for_users)
		prune_users(checker, region, grid->operation);
	region->users[region->nr_users++] = record;
	region->last_user = grid;
	region->used_by_kernel |= !!grid->program;
}

bool region_use(struct checker *checker, struct region *region, const struct grid *grid,
		const struct record *record)
{
	if (region->last_user != grid)
		add_user(checker, region, grid, *record);
	return !region->retirement || precedes_retirement(checker, region, *record);
}

static void report_leak(const void *node, VISIT visit, void *checker)
{
	const struct region *region = *(struct region *const *)node;
	struct report what = { LEAK, .site = region->allocated_at, .has_address = true,
			       .space = VGPU_SPACE_GLOBAL, .address = region->address };

	if ((visit != postorder && visit != leaf) || region->freed || region->retirement)
		return;
	if (region->allocated_by.agent)
		what.sides[0] = (struct side){ "malloc", region->allocated_by };
	if (what.site || what.sides[0].action)
		report(checker, &what, "%llu bytes were never freed",
		       (unsigned long long)region->size);
}

void regions_report_leaks(struct checker *checker)
{
	twalk_r(checker->allocations.by_address, report_leak, checker);
	twalk_r(checker->chunks.by_address, report_leak, checker);
}
