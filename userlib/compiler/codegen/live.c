// SPDX-License-Identifier: MIT
/* Leaves SSA form, and finds where each value is live by walking back from its uses. */
#include "codegen.h"
#include "live.h"

/* Blocks that the walks may visit, in all: only many values that live very long come near. */
#define MAX_WALK 400000000u

struct mention {
	uint32_t time;
	const struct ir_block *block;
	struct mention *next;
};

struct block_times {
	uint32_t start, end;
	/* The value that the rest is about, and from and until when it is live in the block. */
	const struct ir_value *value;
	uint32_t from, until;
};

/* How many of each come before an instruction has read its sources. */
struct counts {
	uint32_t runs, calls, recursive_calls;
};

struct liveness {
	struct ir_function *function;
	struct web *webs;
	struct mention **defs, **uses;
	struct block_times *blocks;
	DECLARE_VECTOR(struct counts) counts;
	DECLARE_VECTOR(uint32_t) touched, work;
	uint32_t walked;
};

/*
 * Each phi gets a carrier of its own, which every predecessor writes last. That is right on any
 * edge and in any order, and coalescing removes most of it. A carrier has no def.
 */
void replace_phis(struct ir_function *function)
{
	for_each_block(block, function) {
		for_each_phi(phi, block) {
			struct ir_value *carrier = ir_new_value(function, phi->dst[0]->file);

			for (uint32_t i = 0; i < phi->nr_srcs; i++) {
				struct ir_insn *last = block->in.at[i]->from->last;
				struct ir_cursor at = ir_before(function, last);

				/* A brx may have several edges to the block. */
				if (!last->prev || !last->prev->nr_dsts ||
				    last->prev->dst[0] != carrier)
					ir_add_copy(&at, carrier, phi->src[i]);
			}
			phi->opcode = IR_COPY;
			phi->nr_srcs = 1;
			phi->src[0] = carrier;
		}
	}
	function->form = IR_FORM_COPIES;
}

static void mention(struct liveness *live, struct mention **list, const struct ir_insn *insn,
		    uint32_t time)
{
	struct mention *new = NEW(live->function->scratch, struct mention);

	*new = (struct mention){ time, insn->block, *list };
	*list = new;
}

static void add_segment(struct liveness *live, struct web *web, struct segment segment)
{
	const struct counts *first = &live->counts.at[segment.start / 2];
	const struct counts *last = &live->counts.at[(segment.end - 1) / 2];

	/* NOLINTBEGIN(clang-analyzer-core.NullDereference): a segment has an instruction. */
	web->crosses_run |= segment.start % 2 == 0 || first->runs != last->runs;
	web->crosses_call |= first->calls != last->calls;
	web->crosses_recursion |= first->recursive_calls != last->recursive_calls;
	/* NOLINTEND(clang-analyzer-core.NullDereference) */
	segments_insert(live->function->scratch, &web->live, segment);
}

static void number_insn(struct liveness *live, const struct compilation *c, const struct unit *unit,
			struct ir_insn *insn, struct counts *counts)
{
	unsigned int flags = ir_info(insn->opcode)->flags;
	uint32_t time = 2 * live->counts.count;

	counts->runs += !!(flags & VGPU_OPF_WAIT);
	PUSH(live->function->scratch, live->counts, *counts);
	counts->runs += !!(flags & VGPU_OPF_FLOW);
	if (ir_is_call(insn)) {
		counts->calls++;
		counts->recursive_calls += c->units.at[insn->imm]->cycle == unit->cycle;
	}
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		if (!ir_is_constant(insn->src[i]))
			mention(live, &live->uses[insn->src[i]->id], insn, time);
	for (uint32_t i = 0; i < insn->nr_dsts; i++) {
		live->webs[insn->dst[i]->id].value = insn->dst[i];
		if (insn->dst[i]->def)
			mention(live, &live->defs[insn->dst[i]->id], insn, time + 1);
	}
}

/* Makes @value live in a block until @until, and walks on if it comes from before the block. */
static void extend_to(struct liveness *live, const struct ir_value *value, uint32_t position,
		      uint32_t until)
{
	struct block_times *times = &live->blocks[position];

	if (times->value != value) {
		times->value = value;
		times->from = times->start;
		times->until = 0;
		PUSH(live->function->scratch, live->touched, position);
		PUSH(live->function->scratch, live->work, position);
	}
	raise_to(&times->until, until);
}

static void walk_back(struct liveness *live, const struct ir_value *value)
{
	const struct mention *def = live->defs[value->id];

	live->touched.count = 0;
	extend_to(live, value, def->block->position, def->time + 1);
	live->blocks[def->block->position].from = def->time;
	live->work.count = 0;
	for (const struct mention *use = live->uses[value->id]; use; use = use->next)
		extend_to(live, value, use->block->position, use->time + 1);
	while (live->work.count) {
		const struct ir_block *block = live->function->blocks.at[POP(live->work)];

		for (uint32_t i = 0; i < block->in.count; i++) {
			uint32_t from = block->in.at[i]->from->position;

			extend_to(live, value, from, live->blocks[from].end);
		}
		live->walked += block->in.count;
	}
	if (live->walked > MAX_WALK)
		fail(live->function->arena->failure, VGPU_PTX_LIMIT, live->function->name, 0,
		     "too many values are live across too many branches");
}

/* Whether the value's life in the block before goes straight on in this one. */
static bool continues(const struct liveness *live, const struct ir_value *value, uint32_t position)
{
	const struct block_times *times = &live->blocks[position];

	return position && position < live->function->blocks.count && times->value == value &&
	       times[-1].value == value && times[-1].until == times->from;
}

static void find_segments(struct liveness *live, struct web *web)
{
	walk_back(live, web->value);
	for (uint32_t i = 0; i < live->touched.count; i++) {
		uint32_t first = live->touched.at[i], last = first;

		if (continues(live, web->value, first))
			continue;
		while (continues(live, web->value, last + 1))
			last++;
		add_segment(live, web,
			    (struct segment){ live->blocks[first].from, live->blocks[last].until,
					      web->value->id });
	}
}

/* A carrier lives from its copy to the end of each predecessor, and from the start of its block. */
static void find_carrier_segments(struct liveness *live)
{
	for_each_block(block, live->function) {
		const struct block_times *times = &live->blocks[block->position];
		uint32_t time = times->start;

		for (struct ir_insn *insn = block->first; insn; insn = insn->next, time += 2) {
			if (insn->opcode != IR_COPY)
				continue;
			if (!insn->dst[0]->def)
				add_segment(live, &live->webs[insn->dst[0]->id],
					    (struct segment){ time + 1, times->end,
							      insn->src[0]->id });
			else
				add_segment(live, &live->webs[insn->src[0]->id],
					    (struct segment){ times->start, time + 1,
							      insn->dst[0]->id });
		}
	}
}

struct web *find_live_ranges(const struct compilation *c, const struct unit *unit)
{
	struct ir_function *function = unit->code;
	struct counts counts = {};
	struct liveness live = {
		.function = function,
		.webs = NEW_ARRAY(function->scratch, struct web, function->nr_values),
		.defs = NEW_ARRAY(function->scratch, struct mention *, function->nr_values),
		.uses = NEW_ARRAY(function->scratch, struct mention *, function->nr_values),
		.blocks = NEW_ARRAY(function->scratch, struct block_times,
				    function->blocks.count + 1),
	};

	for_each_block(block, function) {
		live.blocks[block->position].start = 2 * live.counts.count;
		for_each_insn(insn, block)
			number_insn(&live, c, unit, insn, &counts);
		live.blocks[block->position].end = 2 * live.counts.count;
	}
	for (uint32_t id = 0; id < function->nr_values; id++)
		if (live.defs[id])
			find_segments(&live, &live.webs[id]);
	find_carrier_segments(&live);
	return live.webs;
}
