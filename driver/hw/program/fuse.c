// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finds the instructions that need not be dispatched. */
#include "decoder.h"

static bool is_constant(u32 operand)
{
	return operand & VGPU_OPERAND_CONSTANT;
}

/* Returns by how much the madw at @pc shifts its index, or -1 if it is no such madw. */
static int index_shift(const struct decoder *d, u32 pc)
{
	const struct vgpu_insn *madw = &d->insns[pc];
	u32 scale;

	if ((madw->opcode != VGPU_OP_MADW_S32 && madw->opcode != VGPU_OP_MADW_U32) ||
	    !is_constant(madw->operand[2]))
		return -1;
	scale = d->program->image.constants[madw->operand[2] & ~VGPU_OPERAND_CONSTANT];
	return is_power_of_2(scale) && scale <= U16_MAX ? ilog2(scale) : -1;
}

/*
 * Returns which operand of the instruction at @pc is the result of the one before, if that is the
 * result's only use; else -1.
 */
static int only_use(struct decoder *d, u32 pc, u32 run)
{
	const struct reg_use *result = reg_at(d, pc - 1, 0);
	const char *signature = info_at(d, pc)->signature;
	bool dead = result->read_in != run;
	int found = -1;

	for (u32 n = 0; signature[n]; n++) {
		if (reg_at(d, pc, n) != result)
			continue;
		if (found >= 0)
			return -1;
		if (vgpu_is_destination(signature[n]))
			dead = true;
		else
			found = n;
	}
	return dead && !result->outlives_runs ? found : -1;
}

static bool absorb_madw(struct decoder *d, u32 pc, u32 run)
{
	struct vgpu_access_info access = vgpu_opcode_access(d->insns[pc].opcode);
	struct vgpu_op *op = &d->program->ops[pc], *madw = op - 1;
	int shift = index_shift(d, pc - 1), use;

	if ((access.access != VGPU_ACCESS_READ && access.access != VGPU_ACCESS_WRITE) ||
	    shift < ilog2(access.size))
		return false;
	use = only_use(d, pc, run);
	if (use < 0 || info_at(d, pc)->signature[use] != 'a')
		return false;
	op->indexed = true;
	op->index_is_signed = madw->opcode == VGPU_OP_MADW_S32;
	op->index_shift = shift;
	op->operand[VGPU_OPERAND_INDEX] = madw->operand[1];
	op->operand[VGPU_OPERAND_BASE] = madw->operand[3];
	return true;
}

static bool absorb_shift(struct decoder *d, u32 pc, u32 run)
{
	struct vgpu_op *op = &d->program->ops[pc], *shift = op - 1;
	int use;

	if ((shift->opcode != VGPU_OP_SHL_B32 && shift->opcode != VGPU_OP_SHR_U32) ||
	    (op->opcode != VGPU_OP_ADD_B32 && op->opcode != VGPU_OP_AND_B32 &&
	     op->opcode != VGPU_OP_OR_B32 && op->opcode != VGPU_OP_XOR_B32))
		return false;
	use = only_use(d, pc, run);
	if (use < 0)
		return false;
	op->absorbs = shift->opcode == VGPU_OP_SHL_B32 ? VGPU_ABSORBS_SHL : VGPU_ABSORBS_SHR;
	op->operand[VGPU_OPERAND_FUSED] = shift->operand[1];
	op->operand[VGPU_OPERAND_FUSED + 1] = shift->operand[2];
	op->operand[VGPU_OPERAND_FUSED + 2] = op->operand[use == 1 ? 2 : 1];
	return true;
}

static bool absorb_negation(struct decoder *d, u32 pc, u32 run)
{
	struct vgpu_op *op = &d->program->ops[pc], *neg = op - 1;
	int use;

	if (neg->opcode != VGPU_OP_NEG_F32 || op->opcode != VGPU_OP_FMA_F32 || neg->mod || op->mod)
		return false;
	use = only_use(d, pc, run);
	if (use < 0)
		return false;
	op->absorbs = use == 3 ? VGPU_ABSORBS_NEG_ADDEND : VGPU_ABSORBS_NEG_FACTOR;
	for (int n = 1; n <= 3; n++)
		op->operand[VGPU_OPERAND_FUSED + n - 1] = n == use ? neg->operand[1] :
								     op->operand[n];
	return true;
}

static bool absorb(struct decoder *d, u32 pc, u32 run)
{
	/* Only quick handlers know how to absorb arithmetic. */
	return absorb_madw(d, pc, run) ||
	       (d->program->build->specialise &&
		(absorb_shift(d, pc, run) || absorb_negation(d, pc, run)));
}

static void choose_handler(struct decoder *d, u32 pc, u32 run)
{
	struct vgpu_run *home = &d->program->runs[d->run_of[pc]];
	const struct vgpu_simd_build *build = d->program->build;
	struct vgpu_op *op = &d->program->ops[pc];

	if (op != home->first && absorb(d, pc, run)) {
		if (op - 1 == home->first)
			home->skips = true;
		else
			op[-2].advance = 2;
	}
	if (build->specialise)
		op->handler = build->specialise(op) ?: op->handler;
}

/* Goes backwards, so that it knows which registers are read again. */
void vgpu_fuse(struct decoder *d)
{
	u32 run = 1;

	for (u32 pc = d->nr_insns; pc--;) {
		const char *signature = info_at(d, pc)->signature;

		choose_handler(d, pc, run);
		for (u32 n = 0; signature[n]; n++) {
			struct reg_use *reg = reg_at(d, pc, n);

			if (reg)
				reg->read_in = vgpu_is_destination(signature[n]) ? 0 : run;
		}
		run += !!(d->marks[pc] & VGPU_MARK_LEADER);
	}
}
