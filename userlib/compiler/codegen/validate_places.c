// SPDX-License-Identifier: MIT
/*
 * Checks that no two values share a place while both are live. From each use it walks back along
 * every path, and the first write to the value's place that it meets must give that value. It
 * shares nothing with live.c, whose mistakes it has to find.
 */
#include "codegen.h"

/* An instruction, and its number in the layout. */
struct event {
	const struct ir_insn *insn;
	uint32_t time;
};

/* In the order of time. */
struct events {
	DECLARE_VECTOR(struct event) list;
};

struct block_span {
	uint32_t start, end;
	/* The last value that was followed back from its end. */
	const struct ir_value *followed;
};

struct checker {
	const struct unit *unit;
	const struct compilation *c;
	struct ir_function *function;
	/* The events of each place. */
	struct map writes;
	struct events calls;
	/* By value id, and by position. */
	struct events *uses;
	struct ir_value **values;
	struct block_span *spans;
	DECLARE_VECTOR(const struct ir_block *) work;
};

/* The files share the frame, but not their registers. */
static uint64_t place_key(const struct ir_value *value)
{
	uint64_t file = value->place.pool == IR_SPILLED ? 0 : value->file;

	return file << 40 | (uint64_t)value->place.pool << 32 | value->place.index;
}

static struct events *writes_to(struct checker *k, const struct ir_value *value)
{
	void **slot = map_slot(k->function->scratch, &k->writes, place_key(value));

	if (!*slot)
		*slot = NEW(k->function->scratch, struct events);
	return *slot;
}

static void add_event(struct checker *k, struct events *events, struct event event)
{
	PUSH(k->function->scratch, events->list, event);
}

static void note_insn(struct checker *k, struct event event)
{
	const struct ir_insn *insn = event.insn;

	if (ir_is_call(insn))
		add_event(k, &k->calls, event);
	for (uint32_t i = 0; i < insn->nr_srcs; i++) {
		if (!ir_is_constant(insn->src[i])) {
			k->values[insn->src[i]->id] = insn->src[i];
			add_event(k, &k->uses[insn->src[i]->id], event);
		}
	}
	for (uint32_t i = 0; i < insn->nr_dsts; i++) {
		for (uint32_t j = 0; j < i; j++)
			if (place_key(insn->dst[i]) == place_key(insn->dst[j]))
				ir_broken(k->function, insn->block, insn,
					  "two results share a place");
		add_event(k, writes_to(k, insn->dst[i]), event);
	}
}

static uint32_t count_before(const struct events *events, uint32_t time)
{
	uint32_t low = 0, high = events->list.count;

	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (events->list.at[middle].time < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool survives(const struct checker *k, const struct ir_value *value,
		     const struct ir_insn *call)
{
	const struct unit *callee = k->c->units.at[call->imm];

	if (value->place.pool != IR_POOL_LONG)
		return value->place.pool != IR_POOL_SHORT;
	return callee->cycle != k->unit->cycle &&
	       value->place.index >= callee->footprint.long_registers[value->file];
}

static void check_calls(const struct checker *k, const struct ir_value *value, uint32_t from,
			uint32_t until)
{
	for (uint32_t i = count_before(&k->calls, from), end = count_before(&k->calls, until);
	     i < end && value->place.pool != IR_SPILLED; i++) {
		const struct ir_insn *call = k->calls.list.at[i].insn;

		if (!survives(k, value, call))
			ir_broken(k->function, call->block, call,
				  "a call overwrites a value that is live");
	}
}

static bool defines(const struct ir_insn *insn, const struct ir_value *value)
{
	for (uint32_t i = 0; i < insn->nr_dsts; i++)
		if (insn->dst[i] == value)
			return true;
	return false;
}

/* A copy does no harm if it brings the value itself, or what the value is a copy of. */
static bool is_harmless(const struct ir_insn *write, const struct ir_value *value,
			const struct ir_insn *definition)
{
	if (write->opcode != IR_COPY)
		return false;
	return write->src[0] == value ||
	       (definition && definition->opcode == IR_COPY && definition->src[0] == write->src[0]);
}

/* @value is live in @block until @until. Returns since when; before that, it queues the blocks. */
static uint32_t follow_in_block(struct checker *k, const struct ir_value *value,
				const struct ir_block *block, uint32_t until)
{
	const struct events *writes = writes_to(k, value);
	uint32_t from = k->spans[block->position].start;
	uint32_t first = count_before(writes, from), end = count_before(writes, until), next = end;
	const struct ir_insn *definition = NULL;

	while (next > first && !defines(writes->list.at[next - 1].insn, value))
		next--;
	if (next > first) {
		definition = writes->list.at[next - 1].insn;
		from = writes->list.at[next - 1].time + 1;
	}
	for (; next < end; next++)
		if (!is_harmless(writes->list.at[next].insn, value, definition))
			ir_broken(k->function, block, writes->list.at[next].insn,
				  "it overwrites a value that is live");
	check_calls(k, value, from, until);
	if (!definition && !block->in.count)
		ir_broken(k->function, block, NULL, "a value is live before it is written");
	for (uint32_t i = 0; !definition && i < block->in.count; i++) {
		const struct ir_block *before = block->in.at[i]->from;

		if (k->spans[before->position].followed != value)
			PUSH(k->function->scratch, k->work, before);
		k->spans[before->position].followed = value;
	}
	return from;
}

/* The last use in a block covers the earlier ones. */
static void follow(struct checker *k, const struct ir_value *value, const struct events *uses)
{
	uint32_t covered = UINT32_MAX;

	for (uint32_t i = uses->list.count; i--;)
		if (uses->list.at[i].time < covered)
			covered = follow_in_block(k, value, uses->list.at[i].insn->block,
						  uses->list.at[i].time);
	while (k->work.count) {
		const struct ir_block *block = POP(k->work);

		follow_in_block(k, value, block, k->spans[block->position].end);
	}
}

void validate_places(const struct compilation *c, const struct unit *unit)
{
	struct ir_function *function = unit->code;
	struct checker k = {
		.unit = unit,
		.c = c,
		.function = function,
		.uses = NEW_ARRAY(function->scratch, struct events, function->nr_values),
		.values = NEW_ARRAY(function->scratch, struct ir_value *, function->nr_values),
		.spans = NEW_ARRAY(function->scratch, struct block_span, function->blocks.count),
	};
	uint32_t time = 0;

	for_each_block(block, function) {
		k.spans[block->position].start = time;
		for_each_insn(insn, block)
			note_insn(&k, (struct event){ insn, time++ });
		k.spans[block->position].end = time;
	}
	for (uint32_t id = 0; id < function->nr_values; id++)
		if (k.values[id])
			follow(&k, k.values[id], &k.uses[id]);
}
