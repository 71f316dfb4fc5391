// SPDX-License-Identifier: MIT
/* Barriers, and the instructions by which the lanes of a warp work together. */
#include "state.h"

static struct ir_value *active_mask(struct lower *l)
{
	return emit(l, VGPU_OP_ACTIVEMASK, 0, 0, NULL, 0);
}

/* The forms from before .sync work on whichever lanes are active. */
static struct ir_value *member_mask(struct lower *l, unsigned int index)
{
	return take_flag(l, "sync") ? get_src(l, index, PTX_B32) : active_mask(l);
}

static struct ir_value *is_zero(struct lower *l, struct ir_value *value, bool negated)
{
	return EMIT_MOD(l, SETP_U32, negated ? VGPU_CMP_GT : VGPU_CMP_EQ, value, constant(l, 0));
}

/* Writes d, or d|p. */
static void set_pair(struct lower *l, struct ir_value *value, struct ir_value *predicate)
{
	const struct ptx_operand *to = operand(l, 0);

	if (to->kind == PTX_OPERAND_PAIR) {
		write_operand(l, &to->elements[1], PTX_PRED, predicate);
		to = &to->elements[0];
	}
	write_operand(l, to, PTX_B32, value);
}

static void reduce_at_barrier(struct lower *l)
{
	enum {
		POPC,
		AND,
		OR
	} op = need_choice(l, "popc and or");
	enum ptx_type type = take_type(l, op == POPC ? TYPE(U32) : TYPE(PRED));
	bool has_count = nr_operands(l) > 3;
	struct ir_value *number = get_src(l, 1, PTX_U32);
	struct ir_value *threads = has_count ? get_src(l, 2, PTX_U32) : constant(l, 0);
	struct ir_value *count = EMIT_MOD(l, BAR_COUNT, op == AND, number, threads,
					  get_src(l, 2 + has_count, PTX_PRED));

	set_dst(l, 0, type, op == POPC ? count : is_zero(l, count, op == OR));
}

static void lower_bar(struct lower *l)
{
	enum {
		SYNC,
		ARRIVE,
		RED
	} form;
	struct ir_value *number, *threads;

	if (take_flag(l, "cluster"))
		return lower_cluster_barrier(l);
	form = need_choice(l, "sync arrive red");
	take_flag(l, "cta");
	take_flag(l, "aligned");
	if (form == RED)
		return reduce_at_barrier(l);
	number = get_src(l, 0, PTX_U32);
	if (form == SYNC && take_flag(l, "warp")) {
		EMIT(l, WARP_SYNC, number);
		return;
	}
	threads = form == ARRIVE || nr_operands(l) > 1 ? get_src(l, 1, PTX_U32) : constant(l, 0);
	emit(l, form == SYNC ? VGPU_OP_BAR : VGPU_OP_BAR_ARRIVE, 0, 0, VALUES(number, threads));
}

static void lower_vote(struct lower *l)
{
	enum {
		BALLOT,
		ANY,
		ALL,
		UNI
	} mode = need_choice(l, "ballot any all uni");
	enum ptx_type type = take_type(l, mode == BALLOT ? TYPE(B32) : TYPE(PRED));
	struct ir_value *predicate = get_src(l, 1, PTX_PRED), *mask = member_mask(l, 2);
	struct ir_value *answer = EMIT_MOD(l, BALLOT, mode == ALL, predicate, mask);

	if (mode != BALLOT)
		answer = is_zero(l, answer, mode == ANY);
	if (mode == UNI)
		answer = EMIT_TABLE(l, PLOP, TABLE_A | TABLE_B, answer,
				    is_zero(l, EMIT_MOD(l, BALLOT, true, predicate, mask), false));
	set_dst(l, 0, type, answer);
}

static void lower_shfl(struct lower *l)
{
	enum vgpu_shfl mode = need_choice(l, "idx up down bfly");
	enum ptx_type type = take_type(l, TYPE(B32));
	struct ir_value *value = EMIT_MOD(l, SHFL, mode, get_src(l, 1, type), get_src(l, 2, type),
					  get_src(l, 3, type), member_mask(l, 4));

	set_pair(l, value, result(value, 1));
}

static void lower_match(struct lower *l)
{
	bool all = need_choice(l, "any all");
	enum ptx_type type = take_type(l, TYPE(B32) | TYPE(B64));
	struct ir_value *mask = member_mask(l, 2), *agree;
	struct ir_value *same = emit(l, type == PTX_B32 ? VGPU_OP_MATCH_B32 : VGPU_OP_MATCH_B64, 0,
				     0, VALUES(get_src(l, 1, type), mask));

	if (!all)
		return set_dst(l, 0, PTX_B32, same);
	/* Lanes of the mask that have exited do not count. */
	agree = EMIT_MOD(l, SETP_U32, VGPU_CMP_EQ, same, EMIT(l, BALLOT, constant(l, true), mask));
	set_pair(l, EMIT(l, SEL_B32, same, constant(l, 0), agree), agree);
}

/* Makes the order of f32 that of s32, and the reverse. */
static struct ir_value *emit_ordered(struct lower *l, struct ir_value *value)
{
	return EMIT_TABLE(l, LOP3, TABLE_A ^ (TABLE_B & TABLE_C), value,
			  EMIT(l, SHR_S32, value, constant(l, 31)), constant(l, INT32_MAX));
}

/* A NaN goes to the end of the order at which it wins, with .NaN, or else loses. */
static void lower_redux_f32(struct lower *l)
{
	bool is_max = need_choice(l, "min max"), nan_is_top = is_max == take_flag(l, "NaN");
	struct ir_value *value = get_src(l, 1, take_type(l, TYPE(F32)));
	struct ir_value *nan = constant(l, nan_is_top ? INT32_MAX : 1u << 31), *key;

	if (take_flag(l, "abs"))
		value = EMIT(l, ABS_F32, value);
	key = EMIT(l, SEL_B32, nan, emit_ordered(l, value),
		   EMIT_MOD(l, SETP_F32, VGPU_CMP_NAN, value, value));
	key = EMIT_MOD(l, REDUX, is_max ? VGPU_ATOMIC_MAX_S : VGPU_ATOMIC_MIN_S, key,
		       member_mask(l, 2));
	set_dst(l, 0, PTX_F32,
		EMIT(l, SEL_B32, constant(l, INT32_MAX), emit_ordered(l, key),
		     EMIT_MOD(l, SETP_U32, VGPU_CMP_EQ, key, nan)));
}

static void lower_redux(struct lower *l)
{
	static const enum vgpu_atomic_op ops[][2] = {
		{ VGPU_ATOMIC_ADD, VGPU_ATOMIC_ADD },	  { VGPU_ATOMIC_MIN_U, VGPU_ATOMIC_MIN_S },
		{ VGPU_ATOMIC_MAX_U, VGPU_ATOMIC_MAX_S }, { VGPU_ATOMIC_AND, VGPU_ATOMIC_AND },
		{ VGPU_ATOMIC_OR, VGPU_ATOMIC_OR },	  { VGPU_ATOMIC_XOR, VGPU_ATOMIC_XOR },
	};
	int op = need_choice(l, "add min max and or xor");
	enum ptx_type type = take_type(l, TYPE(B32) | TYPE(U32) | TYPE(S32));

	set_dst(l, 0, type,
		EMIT_MOD(l, REDUX, ops[op][type == PTX_S32], get_src(l, 1, type),
			 member_mask(l, 2)));
}

/* The lowest lane is the leader. */
static void lower_elect(struct lower *l)
{
	struct ir_value *lanes = EMIT(l, BALLOT, constant(l, true), member_mask(l, 1));
	struct ir_value *leader = EMIT(l, CLZ, EMIT(l, BREV, lanes));

	set_pair(l, leader,
		 EMIT_MOD(l, SETP_U32, VGPU_CMP_EQ, leader, emit_sreg(l, VGPU_SREG_LANEID)));
}

static void lower_activemask(struct lower *l)
{
	set_dst(l, 0, take_type(l, TYPE(B32)), active_mask(l));
}

const struct lower_rule lower_sync_rules[] = {
	{ "bar", lower_bar },
	{ "barrier", lower_bar },
	{ "vote", lower_vote },
	{ "shfl", lower_shfl },
	{ "match", lower_match },
	{ "redux", lower_redux_f32, TYPE(F32) },
	{ "redux", lower_redux },
	{ "elect", lower_elect },
	{ "activemask", lower_activemask },
	{},
};
