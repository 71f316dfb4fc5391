// SPDX-License-Identifier: MIT
/* cp.async: copies by lane, and the groups that they and bulk copies are waited for in. */
#include "async.h"

struct ir_value *shared_operand(struct lower *l, unsigned int index, enum vgpu_space space)
{
	struct access access = get_access(l, index, space, 0);

	space = VGPU_MEM_SPACE(access.mod);
	if (space == VGPU_SPACE_GENERIC)
		access.base = EMIT(l, LO, access.base);
	else if (space != VGPU_SPACE_SHARED && space != VGPU_SPACE_CLUSTER)
		reject(l, VGPU_PTX_INVALID, "operand %u must be in shared memory", index + 1);
	return EMIT(l, ADD_B32, access.base, constant(l, access.offset));
}

struct ir_value *generic_operand(struct lower *l, unsigned int index, enum vgpu_space space)
{
	struct access access = get_access(l, index, space, 0);

	space = VGPU_MEM_SPACE(access.mod);
	if (space > VGPU_SPACE_CONST)
		access.base = to_generic(l, space, EMIT(l, ZEXT, access.base));
	return EMIT(l, ADD_B64, access.base, constant(l, (int32_t)access.offset));
}

void emit_until_done(struct lower *l, enum vgpu_opcode opcode, unsigned int mod,
		     struct ir_value *const *sources, size_t nr_sources)
{
	struct ir_block *again = new_block(l);

	start_block(l, again);
	branch_if(l, emit(l, opcode, mod, 0, sources, nr_sources), true, again);
}

static void copy_by_lane(struct lower *l)
{
	static const enum vgpu_opcode opcodes[] = { VGPU_OP_ASYNC_COPY_B32, VGPU_OP_ASYNC_COPY_B64,
						    VGPU_OP_ASYNC_COPY_B128 };
	bool has_policy = take_cache_hints(l), to_shared = take_space(l) == VGPU_SPACE_SHARED;
	uint64_t size = literal_operand(l, 2);
	struct ir_value *target, *wanted = constant(l, size);
	struct access from;

	if (!to_shared || take_space(l) != VGPU_SPACE_GLOBAL ||
	    (size != 4 && size != 8 && size != 16))
		refuse(l, "it must copy 4, 8 or 16 bytes from global to shared memory");
	target = shared_operand(l, 0, VGPU_SPACE_SHARED);
	from = get_access(l, 1, VGPU_SPACE_GLOBAL, 0);
	if (has_policy)
		operand(l, nr_operands(l) - 1);
	if (nr_operands(l) > 3u + has_policy) {
		const struct ptx_operand *limit = operand(l, 3);

		if (limit->kind == PTX_OPERAND_REGISTER && limit->reg->type == PTX_PRED)
			wanted = EMIT(l, SEL_B32, constant(l, 0), wanted, get_src(l, 3, PTX_PRED));
		else
			wanted = get_src(l, 3, PTX_U32);
	}
	emit(l, opcodes[size / 8], 0, from.offset, VALUES(from.base, target, wanted));
}

/* Returns false if the instruction is none of those for groups. */
static bool lower_group(struct lower *l, unsigned int mod)
{
	enum {
		NONE = -1,
		COMMIT,
		WAIT,
		WAIT_ALL
	} form = take_choice(l, "commit_group wait_group wait_all");
	uint64_t left = form == WAIT ? literal_operand(l, 0) : 0;

	if (form == COMMIT || form == WAIT_ALL)
		emit(l, VGPU_OP_ASYNC_COMMIT, mod, 0, NULL, 0);
	if (form == WAIT && mod && take_flag(l, "read"))
		mod |= VGPU_WAIT_READ;
	if (form == WAIT || form == WAIT_ALL)
		emit_until_done(l, VGPU_OP_ASYNC_WAIT, mod,
				VALUES(constant(l, left < UINT32_MAX ? left : UINT32_MAX)));
	return form != NONE;
}

static void lower_cp(struct lower *l)
{
	bool is_bulk = take_flag(l, "bulk");

	need_choice(l, "async");
	if (lower_group(l, is_bulk ? VGPU_WAIT_BULK : 0))
		return;
	if (is_bulk)
		lower_bulk(l);
	else if (take_flag(l, "mbarrier"))
		lower_copy_arrive(l);
	else
		copy_by_lane(l);
}

const struct lower_rule lower_copy_rules[] = {
	{ "cp", lower_cp,
	  .limits = "no .cp_mask, .cta_group::2 or .im2col::w; prefetches do nothing" },
	{},
};
