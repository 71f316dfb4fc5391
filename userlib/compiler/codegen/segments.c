// SPDX-License-Identifier: MIT
/* Sets of the times at which a web or a register is in use. */
#include <string.h>

#include "live.h"

static const struct segment *segment_at(const struct segments *segments, uint32_t index)
{
	return &segments->at[index < segments->gap ? index :
						     index + segments->capacity - segments->count];
}

/* The index of the first segment that ends after @time. */
static uint32_t first_after(const struct segments *segments, uint32_t time)
{
	uint32_t low = 0, high = segments->count;

	if (!high || segment_at(segments, high - 1)->end <= time)
		return high;
	if (segments->gap && segment_at(segments, segments->gap - 1)->start <= time)
		low = segments->gap - 1;
	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (segment_at(segments, middle)->end <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool segments_conflict(const struct segments *large, const struct segments *small)
{
	for (uint32_t i = 0; i < small->count; i++) {
		const struct segment *segment = segment_at(small, i);

		for (uint32_t j = first_after(large, segment->start);
		     j < large->count && segment_at(large, j)->start < segment->end; j++)
			if (segment_at(large, j)->content != segment->content)
				return true;
	}
	return false;
}

static void move_gap(struct segments *segments, uint32_t to)
{
	uint32_t room = segments->capacity - segments->count, from = segments->gap;
	struct segment *at = segments->at;

	if (to < from)
		memmove(at + to + room, at + to, (from - to) * sizeof(*at));
	else if (to > from)
		memmove(at + from, at + from + room, (to - from) * sizeof(*at));
	segments->gap = to;
}

void segments_insert(struct arena *arena, struct segments *segments, struct segment new)
{
	if (segments->count == segments->capacity) {
		segments->gap = segments->count;
		RESERVE(arena, *segments, segments->count + 1);
	}
	move_gap(segments, first_after(segments, new.start));
	for (; segments->gap < segments->count; segments->count--) {
		const struct segment *next = segment_at(segments, segments->gap);

		if (next->start >= new.end)
			break;
		if (next->start < new.start)
			new.start = next->start;
		raise_to(&new.end, next->end);
	}
	segments->at[segments->gap++] = new;
	segments->count++;
}

void segments_add(struct arena *arena, struct segments *large, const struct segments *small)
{
	for (uint32_t i = 0; i < small->count; i++)
		segments_insert(arena, large, *segment_at(small, i));
}

void segments_tally(const struct segments *segments, int weight, int *changes)
{
	for (uint32_t i = 0; i < segments->count; i++) {
		changes[segment_at(segments, i)->start] += weight;
		changes[segment_at(segments, i)->end] -= weight;
	}
}
