// SPDX-License-Identifier: MIT
/*
 * clusterlaunchcontrol, by which a cluster takes over the work of one that has not started. Its
 * response is opaque; here the low half is the result of cluster.cancel.
 */
#include "async.h"

#define RESPONSE_SIZE 16

static void respond(struct lower *l, struct ir_value *target, struct ir_value *barrier,
		    struct ir_value *response)
{
	emit_until_done(l, VGPU_OP_ASYNC_STORE, 0,
			VALUES(target, constant(l, RESPONSE_SIZE), response, constant(l, 0),
			       barrier));
}

static void respond_to_all(struct lower *l, struct ir_value *target, struct ir_value *barrier,
			   struct ir_value *response)
{
	struct ir_variable *left = new_variable(l, IR_R);
	struct ir_block *again = new_block(l);
	struct ir_value *rank;

	write_variable(l, left, read_cluster_blocks(l, 0));
	start_block(l, again);
	rank = EMIT(l, SUB_B32, read_variable(l, left), constant(l, 1));
	write_variable(l, left, rank);
	respond(l, with_rank(l, target, rank), with_rank(l, barrier, rank), response);
	branch_if(l, EMIT_MOD(l, SETP_U32, VGPU_CMP_GT, rank, constant(l, 0)), false, again);
}

static void try_cancel(struct lower *l)
{
	enum vgpu_space space = take_space(l);
	struct ir_value *target = shared_operand(l, 0, space),
			*barrier = shared_operand(l, 1, space);
	struct ir_value *response = emit(l, VGPU_OP_CLUSTER_CANCEL, 0, 0, NULL, 0);

	need_choice(l, "async");
	need_choice(l, "mbarrier::complete_tx::bytes");
	if (take_flag(l, "multicast::cluster::all"))
		respond_to_all(l, target, barrier, response);
	else
		respond(l, target, barrier, response);
}

static struct ir_value *first_block(struct lower *l, struct ir_value *response, unsigned int axis)
{
	if (!axis)
		return EMIT(l, LO, response);
	return EMIT(l, BFE_U32, EMIT(l, HI, response), constant(l, axis == 1 ? 0 : 16),
		    constant(l, 16));
}

static void query_cancel(struct lower *l)
{
	enum {
		X,
		Y,
		Z,
		ALL,
		IS_CANCELED
	} what = need_choice(l, "get_first_ctaid::x get_first_ctaid::y get_first_ctaid::z "
				"get_first_ctaid is_canceled");
	enum ptx_type type = take_type(l, what == IS_CANCELED ? TYPE(PRED) : TYPE(B32));
	struct ir_value *response = read_raw(l, halves_of(l, operand(l, 1)), PTX_B64);
	const struct ptx_operand *index;

	if (what == IS_CANCELED)
		return set_dst(l, 0, type,
			       EMIT_MOD(l, SETP_U64, VGPU_CMP_LT, response,
					constant(l, VGPU_NO_CLUSTER)));
	if (what != ALL)
		return set_dst(l, 0, type, first_block(l, response, what));
	need_choice(l, "v4");
	index = vector_operand(l, 0, 4);
	for (unsigned int axis = X; axis <= Z; axis++)
		write_operand(l, &index[axis], type, first_block(l, response, axis));
	write_operand(l, &index[3], type, constant(l, 0));
}

static void lower_clusterlaunchcontrol(struct lower *l)
{
	if (need_choice(l, "try_cancel query_cancel"))
		query_cancel(l);
	else
		try_cancel(l);
	take_type(l, TYPE(B128));
}

const struct lower_rule lower_cancel_rules[] = {
	{ "clusterlaunchcontrol", lower_clusterlaunchcontrol },
	{},
};
