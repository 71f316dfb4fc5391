/* SPDX-License-Identifier: MIT */
/*
 * Where values are live. Instruction n of the layout reads at time 2n and writes at 2n + 1, so a
 * destination can take the register of a source that dies.
 */
#ifndef VGPU_COMPILER_CODEGEN_LIVE_H
#define VGPU_COMPILER_CODEGEN_LIVE_H

#include "../ir/ir.h"

struct segment {
	uint32_t start, end;
	/* The id of the value that is held, through any copies. Equal ones may overlap. */
	uint32_t content;
};

/*
 * Disjoint, and in order. The free room is a gap where the last one was added, since the next is
 * nearly always added close by.
 */
struct segments {
	struct segment *at;
	uint32_t count, capacity, gap;
};

/* Values that will share a register. */
struct web {
	/* Leads to the web that this one has joined. */
	struct web *joined;
	struct segments live;
	/* NULL if the value is not in the code. */
	struct ir_value *value;
	bool crosses_run, crosses_call, crosses_recursion;
};

struct compilation;
struct unit;

/* live.c. Returns a web for each value id, in scratch memory. */
struct web *find_live_ranges(const struct compilation *c, const struct unit *unit);

/* segments.c. What is added must not conflict. */
bool segments_conflict(const struct segments *large, const struct segments *small);
void segments_insert(struct arena *arena, struct segments *segments, struct segment new);
void segments_add(struct arena *arena, struct segments *large, const struct segments *small);
/* Adds @weight to @changes where each segment starts, and takes it away where that ends. */
void segments_tally(const struct segments *segments, int weight, int *changes);

/* coalesce.c */
struct web *web_root(struct web *web);
void coalesce_copies(struct ir_function *function, struct web *webs);

#endif
