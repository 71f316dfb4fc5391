// SPDX-License-Identifier: MIT
/* Barriers in shared memory. vgpu_async.h has their format. */
#include "async.h"

static struct ir_value *get_barrier(struct lower *l, unsigned int index)
{
	take_type(l, TYPE(B64));
	return shared_operand(l, index, take_space(l));
}

/* One thread of the host runs a whole cluster, so the order matters only to tools. */
static unsigned int take_order(struct lower *l, enum vgpu_order otherwise)
{
	return VGPU_MEM_ORDER(take_ordering(l, otherwise)) == VGPU_ORDER_RELAXED ?
		       VGPU_WAIT_RELAXED :
		       0;
}

static struct ir_value *negated(struct lower *l, struct ir_value *value)
{
	return EMIT(l, SUB_B32, constant(l, 0), value);
}

/* Without .noinc, the phase first gets one more arrival to wait for. */
void lower_copy_arrive(struct lower *l)
{
	struct ir_value *barrier = get_barrier(l, 0);

	need_choice(l, "arrive");
	if (!take_flag(l, "noinc"))
		EMIT_MOD(l, MBARRIER_ARRIVE, VGPU_WAIT_RELAXED, barrier, constant(l, UINT32_MAX),
			 constant(l, 0));
	emit_until_done(l, VGPU_OP_ASYNC_ARRIVE, 0, VALUES(barrier));
}

static void init(struct lower *l)
{
	const uint64_t both = 1ull << VGPU_MBARRIER_PENDING_SHIFT |
			      1ull << VGPU_MBARRIER_EXPECTED_SHIFT;
	const struct access barrier = { VGPU_SPACE_SHARED, get_barrier(l, 0) };
	struct ir_value *count = EMIT(l, AND_B32, negated(l, get_src(l, 1, PTX_U32)),
				      constant(l, VGPU_MBARRIER_COUNT_MASK));
	struct ir_value *state = EMIT(l, MUL_B64, EMIT(l, ZEXT, count), constant(l, both));

	emit_store(l, &barrier, IR_D, sizeof(uint64_t), &state);
}

static void inval(struct lower *l)
{
	get_barrier(l, 0);
}

static void arrive_as(struct lower *l, unsigned int mod)
{
	struct ir_value *barrier = get_barrier(l, 1), *count = constant(l, 1);
	struct ir_value *bytes = constant(l, 0);

	mod |= take_order(l, VGPU_ORDER_RELEASE);
	take_flag(l, "noComplete");
	if (take_flag(l, "expect_tx"))
		bytes = get_src(l, 2, PTX_U32);
	else if (nr_operands(l) > 2)
		count = get_src(l, 2, PTX_U32);
	set_dst(l, 0, PTX_B64, EMIT_MOD(l, MBARRIER_ARRIVE, mod, barrier, count, bytes));
}

static void arrive(struct lower *l)
{
	arrive_as(l, 0);
}

static void arrive_drop(struct lower *l)
{
	arrive_as(l, VGPU_WAIT_DROP);
}

static void count_bytes(struct lower *l, struct ir_value *bytes)
{
	EMIT_MOD(l, MBARRIER_ARRIVE, take_order(l, VGPU_ORDER_RELAXED), get_barrier(l, 0),
		 constant(l, 0), bytes);
}

static void expect_bytes(struct lower *l)
{
	count_bytes(l, get_src(l, 1, PTX_U32));
}

static void complete_bytes(struct lower *l)
{
	count_bytes(l, negated(l, get_src(l, 1, PTX_U32)));
}

static struct ir_value *field(struct lower *l, struct ir_value *state, unsigned int shift)
{
	return EMIT(l, SHR_U32, EMIT(l, HI, state), constant(l, shift - 32));
}

/* A try_wait may give up at any time, so it is a test_wait. */
static void test(struct lower *l)
{
	struct ir_value *barrier = get_barrier(l, 1), *parity;

	if (take_flag(l, "parity"))
		parity = get_src(l, 2, PTX_U32);
	else
		parity = field(l, get_src(l, 2, PTX_B64), VGPU_MBARRIER_PHASE_SHIFT);
	if (nr_operands(l) > 3)
		operand(l, 3);
	set_dst(l, 0, PTX_PRED,
		EMIT_MOD(l, MBARRIER_TEST, take_order(l, VGPU_ORDER_ACQUIRE), barrier, parity));
}

static void pending_count(struct lower *l)
{
	struct ir_value *state = get_src(l, 1, take_type(l, TYPE(B64)));

	set_dst(l, 0, PTX_U32,
		EMIT(l, AND_B32, negated(l, field(l, state, VGPU_MBARRIER_PENDING_SHIFT)),
		     constant(l, VGPU_MBARRIER_COUNT_MASK)));
}

static void lower_mbarrier(struct lower *l)
{
	static void (*const forms[])(struct lower *l) = {
		init,		inval, arrive, arrive_drop,   expect_bytes,
		complete_bytes, test,  test,   pending_count,
	};

	forms[need_choice(l, "init inval arrive arrive_drop expect_tx complete_tx test_wait "
			     "try_wait pending_count")](l);
}

const struct lower_rule lower_mbarrier_rules[] = {
	{ "mbarrier", lower_mbarrier },
	{},
};
