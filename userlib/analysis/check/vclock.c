// SPDX-License-Identifier: MIT
/*
 * Vector clocks as Patricia tries that share their nodes. A join skips what two clocks share, so a
 * lock that has been through n threads takes log n steps to hand on, and not n.
 */
#include "check.h"

#define LEAF_ACTORS 32
#define LEAF_BIT (LEAF_ACTORS / 2)

struct vclock {
	size_t refs;
	/* Its actors start at @first, and agree in all above @bit, which chooses the child. */
	u64 first, bit;
	/* No other node ever has this number, which comes from @serials. */
	u64 serial;
	uint64_t *serials;
	/* That of one node which is known to add nothing to this one. */
	u64 includes;
	/* A leaf has a time for each actor in this mask, and any other node two children. */
	u32 actors;
	union {
		u64 time;
		struct vclock *child;
	} items[];
};

static bool spans(const struct vclock *node, u64 actor)
{
	return (actor ^ node->first) / 2 < node->bit;
}

static u64 leaf_time(const struct vclock *leaf, u32 index)
{
	if (!(leaf->actors & BIT(index)))
		return 0;
	return leaf->items[__builtin_popcount(leaf->actors & (BIT(index) - 1))].time;
}

uint64_t vclock_time(const struct vclock *node, uint64_t actor)
{
	for (; node && spans(node, actor); node = node->items[!!(actor & node->bit)].child)
		if (node->actors)
			return leaf_time(node, actor % LEAF_ACTORS);
	return 0;
}

static struct vclock *hold(struct vclock *node)
{
	node->refs++;
	return node;
}

static void drop(struct vclock *node)
{
	if (!node || --node->refs)
		return;
	for (int i = 0; !node->actors && i < 2; i++)
		drop(node->items[i].child);
	free(node);
}

static struct vclock *new_node(uint64_t *serials, u64 actor, u64 bit, u32 actors)
{
	size_t count = actors ? __builtin_popcount(actors) : 2;
	struct vclock *node = check_resize(NULL, sizeof(*node) + count * sizeof(*node->items));

	*node = (struct vclock){ 1, actor & ~(2 * bit - 1), bit, ++*serials, serials, 0, actors };
	return node;
}

/* Takes over the references to two nodes whose spans do not overlap. */
static struct vclock *new_branch(struct vclock *a, struct vclock *b)
{
	struct vclock *node = new_node(a->serials, a->first,
				       1ull << (63 - __builtin_clzll(a->first ^ b->first)), 0);

	node->items[a->first > b->first].child = a;
	node->items[a->first < b->first].child = b;
	return node;
}

static struct vclock *unite_leaves(struct vclock *a, struct vclock *b)
{
	bool a_suffices = true, b_suffices = true;
	u64 times[LEAF_ACTORS];
	struct vclock *leaf;
	size_t count = 0;

	for_each_lane(i, a->actors | b->actors) {
		u64 in_a = leaf_time(a, i), in_b = leaf_time(b, i);

		a_suffices &= in_a >= in_b;
		b_suffices &= in_b >= in_a;
		times[count++] = max(in_a, in_b);
	}
	if (a_suffices || b_suffices)
		return hold(a_suffices ? a : b);
	leaf = new_node(a->serials, a->first, LEAF_BIT, a->actors | b->actors);
	memcpy(leaf->items, times, count * sizeof(*times));
	return leaf;
}

static struct vclock *unite(struct vclock *a, struct vclock *b);

static bool has_children(const struct vclock *node, struct vclock *const children[2])
{
	return node->items[0].child == children[0] && node->items[1].child == children[1];
}

/* The span of @b is that of @a, or lies within one of its halves. */
static struct vclock *unite_children(struct vclock *a, struct vclock *b)
{
	struct vclock *children[2], *same = NULL;

	for (int i = 0; i < 2; i++) {
		if (a->bit == b->bit)
			children[i] = unite(a->items[i].child, b->items[i].child);
		else if (i == !!(b->first & a->bit))
			children[i] = unite(a->items[i].child, b);
		else
			children[i] = hold(a->items[i].child);
	}
	if (has_children(a, children))
		same = a;
	else if (a->bit == b->bit && has_children(b, children))
		same = b;
	if (!same)
		return new_branch(children[0], children[1]);
	drop(children[0]);
	drop(children[1]);
	return hold(same);
}

/* Returns a new reference. Of two equal nodes the older stays, so that clocks come to share it. */
static struct vclock *unite(struct vclock *a, struct vclock *b)
{
	struct vclock *sum;

	if (a == b || a->includes == b->serial)
		return hold(a);
	if (b->includes == a->serial)
		return hold(b);
	if (a->bit < b->bit || (a->bit == b->bit && a->serial > b->serial))
		return unite(b, a);
	if (!spans(a, b->first))
		return new_branch(hold(a), hold(b));
	sum = a->actors ? unite_leaves(a, b) : unite_children(a, b);
	sum->includes = sum == a ? b->serial : a->serial;
	return sum;
}

void vclock_assign(struct vclock **into, struct vclock *vclock)
{
	struct vclock *old = *into;

	*into = vclock ? hold(vclock) : NULL;
	drop(old);
}

void vclock_join(struct vclock **into, struct vclock *vclock)
{
	struct vclock *old = *into;

	if (!vclock)
		return;
	*into = old ? unite(old, vclock) : hold(vclock);
	drop(old);
}

void vclock_raise(uint64_t *serials, struct vclock **into, const struct vclock_entry *entries,
		  size_t count)
{
	while (count) {
		u64 first = entries->actor;
		struct vclock *leaf;
		u32 actors = 0;
		size_t size = 0;

		while (size < count && (entries[size].actor ^ first) < LEAF_ACTORS)
			actors |= BIT(entries[size++].actor % LEAF_ACTORS);
		leaf = new_node(serials, first, LEAF_BIT, actors);
		for (size_t i = 0; i < size; i++)
			leaf->items[i].time = entries[i].time;
		vclock_join(into, leaf);
		drop(leaf);
		entries += size;
		count -= size;
	}
}
