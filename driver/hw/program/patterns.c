// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The conditions that rows of the table of patterns name, and that table as data. */
#include "patterns.h"

static bool unmodified(const struct vgpu_chain *chain)
{
	for (const struct vgpu_op *op = chain->first; op <= chain->last; op++)
		if (op->mod)
			return false;
	return true;
}

static bool hides_nans(const struct vgpu_chain *chain)
{
	return unmodified(chain) && chain->last->hides_nans;
}

static bool only_saturates(const struct vgpu_chain *chain)
{
	return chain->last->mod == VGPU_FLOAT_SAT;
}

static bool only_rounds(const struct vgpu_chain *chain)
{
	return chain->last->mod && chain->last->mod == VGPU_FLOAT_ROUND(chain->last->mod);
}

static bool in_shared(const struct vgpu_chain *chain)
{
	return VGPU_MEM_SPACE(chain->last->mod) == VGPU_SPACE_SHARED;
}

static bool has_wide_address(const struct vgpu_chain *chain)
{
	return VGPU_MEM_SPACE(chain->last->mod) <= VGPU_SPACE_CONST;
}

/* The madw has a constant scale: a power of two that keeps the access aligned. */
static bool scales_index(const struct vgpu_chain *chain)
{
	const struct vgpu_image *image = &chain->program->image;
	u32 operand = image->insns[chain->first->pc].operand[2], scale;

	if (!(operand & VGPU_OPERAND_CONSTANT))
		return false;
	scale = image->constants[operand & ~VGPU_OPERAND_CONSTANT];
	if (!is_power_of_2(scale) || scale > U16_MAX ||
	    scale < vgpu_opcode_access(chain->last->opcode).size)
		return false;
	chain->fused->index_shift = ilog2(scale);
	chain->fused->index_is_signed = chain->first->opcode == VGPU_OP_MADW_S32;
	return true;
}

#define ROW(name, builds, condition, ...) \
	{ condition, sizeof((u64[]){ __VA_ARGS__ }) / sizeof(u64), { __VA_ARGS__ } },

const struct vgpu_pattern vgpu_patterns[VGPU_NR_PATTERNS] = { VGPU_PATTERNS(ROW) };
