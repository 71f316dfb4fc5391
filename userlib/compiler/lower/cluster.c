// SPDX-License-Identifier: MIT
/* Clusters, with the ranks in shared addresses, and grids that depend on each other. */
#include "state.h"
#include "vgpu/notices.h"

#define OFFSET_MASK VGPU_ADDRESS_OFFSET(UINT32_MAX)

static struct ir_value *cluster_side(struct lower *l, uint32_t axis)
{
	return emit_sreg(l, VGPU_SREG_CLUSTER_NCTAID_X + axis);
}

struct ir_value *read_cluster_id(struct lower *l, uint32_t axis)
{
	return EMIT(l, DIV_U32, emit_sreg(l, VGPU_SREG_CTAID_X + axis), cluster_side(l, axis));
}

struct ir_value *read_nr_clusters(struct lower *l, uint32_t axis)
{
	return EMIT(l, DIV_U32, emit_sreg(l, VGPU_SREG_NCTAID_X + axis), cluster_side(l, axis));
}

struct ir_value *read_place_in_cluster(struct lower *l, uint32_t axis)
{
	return EMIT(l, REM_U32, emit_sreg(l, VGPU_SREG_CTAID_X + axis), cluster_side(l, axis));
}

struct ir_value *read_cluster_blocks(struct lower *l, uint32_t unused)
{
	return EMIT(l, MUL_B32, EMIT(l, MUL_B32, cluster_side(l, 0), cluster_side(l, 1)),
		    cluster_side(l, 2));
}

struct ir_value *read_is_explicit_cluster(struct lower *l, uint32_t unused)
{
	return EMIT_MOD(l, SETP_U32, VGPU_CMP_GT, emit_sreg(l, VGPU_SREG_EXPLICIT_CLUSTER),
			constant(l, 0));
}

static struct ir_value *start_of_rank(struct lower *l, struct ir_value *rank)
{
	return EMIT(l, SHL_B32, rank, constant(l, VGPU_RANK_SHIFT));
}

static struct ir_value *rank_of(struct lower *l, struct ir_value *address)
{
	return EMIT(l, SHR_U32, address, constant(l, VGPU_RANK_SHIFT));
}

struct ir_value *own_shared_address(struct lower *l, uint32_t offset)
{
	if (!l->c->has_ranked_addresses)
		return constant(l, offset);
	return EMIT(l, ZEXT,
		    EMIT(l, ADD_B32, start_of_rank(l, emit_sreg(l, VGPU_SREG_CLUSTER_RANK)),
			 constant(l, offset)));
}

struct ir_value *with_rank(struct lower *l, struct ir_value *address, struct ir_value *rank)
{
	return EMIT(l, ADD_B32, EMIT(l, AND_B32, address, constant(l, OFFSET_MASK)),
		    start_of_rank(l, rank));
}

struct ir_value *has_own_rank(struct lower *l, struct ir_value *address)
{
	return EMIT_MOD(l, SETP_U32, VGPU_CMP_EQ, rank_of(l, address),
			emit_sreg(l, VGPU_SREG_CLUSTER_RANK));
}

void lower_cluster_barrier(struct lower *l)
{
	enum vgpu_opcode opcode = VGPU_OP_CLUSTER_WAIT;

	take_flag(l, "aligned");
	if (need_choice(l, "arrive wait"))
		take_flag(l, "acquire");
	else if (take_choice(l, "release relaxed") > 0)
		opcode = VGPU_OP_CLUSTER_ARRIVE_RELAXED;
	else
		opcode = VGPU_OP_CLUSTER_ARRIVE;
	emit(l, opcode, 0, 0, NULL, 0);
}

/* A generic address has the shared one in its low half, so one rule serves both. */
static void lower_mapa(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPE(U32) | TYPE(U64));
	bool is_generic = !take_flag(l, "shared::cluster");
	struct ir_value *address = with_rank(l, get_src(l, 1, PTX_U32), get_src(l, 2, PTX_U32));

	if (type == PTX_U64)
		address = EMIT(l, ZEXT, address);
	if (type == PTX_U64 && is_generic)
		address = to_generic(l, VGPU_SPACE_CLUSTER, address);
	set_dst(l, 0, type, address);
}

static void lower_getctarank(struct lower *l)
{
	take_flag(l, "shared::cluster");
	take_type(l, TYPE(U32) | TYPE(U64));
	set_dst(l, 0, PTX_U32, rank_of(l, get_src(l, 1, PTX_U32)));
}

/* A dependent grid starts only when the one before it has ended, so only the checker needs these. */
static void lower_griddepcontrol(struct lower *l)
{
	enum vgpuNotice notice = need_choice(l, "launch_dependents wait") ?
					 vgpuNoticeAwaitLaunch :
					 vgpuNoticeLaunchDependents;

	if (l->c->notices)
		EMIT(l, NOTIFY, constant(l, notice), constant(l, 0), constant(l, 0));
}

const struct lower_rule lower_cluster_rules[] = {
	{ "griddepcontrol", lower_griddepcontrol, .limits = "dependent grids never overlap" },
	{ "mapa", lower_mapa },
	{ "getctarank", lower_getctarank },
	{},
};
