// SPDX-License-Identifier: MIT
/*
 * Keeps the results of wgmma from a program until it has waited for them.
 *
 * A thread numbers its groups of products from 1, and counts those that it has committed and those
 * that are complete. An accumulator gets its new value at once, so that products can be chained.
 * Beside it lie the number of the group that wrote it, and the value from before that. A statement
 * that unit/flight.c has found to be exposed sees the old value while the group is not complete.
 */
#include "../unit/flight.h"
#include "pending.h"
#include "state.h"

/* No thread commits more groups than this between two waits, and the counts are compared signed. */
#define MAX_GROUPS_LEFT (1u << 30)

struct accumulator {
	struct ir_variable group, old;
};

struct pending_state {
	struct flight_plan plan;
	struct ir_variable nr_committed, nr_complete;
	/* By register. */
	struct accumulator *accumulators;
	/* Of the instruction at hand. There is none yet while the parameters are written. */
	enum flight_role role;
	bool is_exposed;
};

void emit_notice(struct lower *l, enum vgpuNotice notice, struct ir_value *a)
{
	if (l->c->notices)
		EMIT(l, NOTIFY, constant(l, notice), a, constant(l, 0));
}

/* The checker must see a product start where the program starts it. */
void plan_products(struct lower *l, struct instance *in)
{
	struct arena *scratch = &l->c->scratch;
	struct flight_plan plan;

	if (!has_products(in->function))
		return;
	if (!l->c->notices)
		in->order = postpone_products(scratch, in->function);
	if (!plan_flight(scratch, in->function, &plan))
		return;
	in->pending = NEW(scratch, struct pending_state);
	in->pending->plan = plan;
	in->pending->accumulators = NEW_ARRAY(scratch, struct accumulator,
					      in->function->nr_registers);
}

static struct ir_value *emit_open_group(struct lower *l, struct pending_state *state)
{
	return EMIT(l, ADD_B32, read_variable(l, &state->nr_committed), constant(l, 1));
}

void commit_products(struct lower *l)
{
	struct pending_state *state = l->in->pending;

	emit_notice(l, vgpuNoticeMatrixCommit, constant(l, 0));
	if (state)
		write_variable(l, &state->nr_committed, emit_open_group(l, state));
}

void wait_for_products(struct lower *l, uint64_t nr_left)
{
	struct ir_value *left = constant(l, nr_left < MAX_GROUPS_LEFT ? nr_left : MAX_GROUPS_LEFT);
	struct pending_state *state = l->in->pending;
	struct ir_value *awaited;

	emit_notice(l, vgpuNoticeMatrixWait, left);
	if (!state)
		return;
	awaited = EMIT(l, SUB_B32, read_variable(l, &state->nr_committed), left);
	write_variable(l, &state->nr_complete,
		       EMIT(l, MAX_S32, read_variable(l, &state->nr_complete), awaited));
}

void pending_start_instruction(struct lower *l)
{
	size_t at = l->now.statement - l->in->function->statements;
	struct pending_state *state = l->in->pending;

	state->role = state->plan.roles[at];
	state->is_exposed = state->plan.is_exposed[at];
	if (state->role == ROLE_CALL)
		write_variable(l, &state->nr_complete, emit_open_group(l, state));
}

static struct ir_value *emit_is_pending(struct lower *l, struct accumulator *accumulator)
{
	struct ir_value *group = read_variable(l, &accumulator->group);

	return EMIT_MOD(l, SETP_S32, VGPU_CMP_GT, group,
			read_variable(l, &l->in->pending->nr_complete));
}

struct ir_value *pending_read(struct lower *l, const struct ptx_register *reg,
			      struct ir_value *value)
{
	struct pending_state *state = l->in->pending;
	struct accumulator *accumulator = &state->accumulators[reg->index];
	struct ir_value *is_pending;

	if (!state->is_exposed || !state->plan.is_accumulator[reg->index])
		return value;
	is_pending = emit_is_pending(l, accumulator);
	emit_notice(l, vgpuNoticeMatrixResult,
		    EMIT(l, SEL_B64, constant(l, true), constant(l, false), is_pending));
	return EMIT(l, SEL_B32, read_variable(l, &accumulator->old), value, is_pending);
}

static void write_later(struct lower *l, struct accumulator *to, struct ir_value *group,
			struct ir_value *old)
{
	PUSH(&l->c->scratch, l->writes, { &to->group, group });
	PUSH(&l->c->scratch, l->writes, { &to->old, old });
}

void pending_note_write(struct lower *l, const struct ptx_register *reg)
{
	struct pending_state *state = l->in->pending;
	struct accumulator *to = &state->accumulators[reg->index], *from;
	struct ir_value *is_pending, *group, *old;

	if (!state->plan.is_accumulator[reg->index])
		return;
	switch (state->role) {
	case ROLE_PRODUCT:
		is_pending = emit_is_pending(l, to);
		old = read_variable(l, &l->in->registers[reg->index]);
		old = EMIT(l, SEL_B32, read_variable(l, &to->old), old, is_pending);
		return write_later(l, to, emit_open_group(l, state), old);
	case ROLE_COPY:
		from = &state->accumulators[l->now.statement->operands[1].reg->index];
		group = read_variable(l, &from->group);
		return write_later(l, to, group, read_variable(l, &from->old));
	default:
		return write_later(l, to, constant(l, 0), constant(l, 0));
	}
}
