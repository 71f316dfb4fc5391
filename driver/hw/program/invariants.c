// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Finds the start of each kernel that gives the same results for every block, such as loads of
 * parameters and arithmetic on the thread's index. A gang runs it for its first block only.
 */
#include "decoder.h"

/* Whether it gives a gang the same results in every block, in registers that keep them. */
static bool is_invariant(struct decoder *d, u32 pc)
{
	const struct vgpu_opcode_info *info = info_at(d, pc);
	const struct vgpu_insn *insn = &d->insns[pc];

	if (info->flags && (vgpu_opcode_access(insn->opcode).access != VGPU_ACCESS_READ ||
			    VGPU_MEM_SPACE(insn->mod) != VGPU_SPACE_PARAM))
		return false;
	if (insn->opcode == VGPU_OP_SREG && insn->imm >= VGPU_SREG_CTAID_X &&
	    insn->imm <= VGPU_SREG_CTAID_Z)
		return false;
	for (u32 n = 0; info->signature[n]; n++) {
		const struct reg_use *reg = reg_at(d, pc, n);

		if (vgpu_is_destination(info->signature[n]) ? reg->nr_writers > 1 :
							      reg && !reg->invariant)
			return false;
	}
	return true;
}

/**
 * vgpu_find_invariants() - Mark the invariant start of each kernel
 * @d: The decoder, once it knows the targets of branches and the writers of registers.
 */
void vgpu_find_invariants(struct decoder *d)
{
	const struct vgpu_image *image = &d->program->image;

	for (u32 i = 0; i < image->header->nr_functions; i++) {
		u32 pc = image->functions[i].entry;

		if (!(image->functions[i].flags & VGPU_FUNCTION_KERNEL))
			continue;
		/* The function's last instruction is not invariant, so this ends inside it. */
		for (; !(d->marks[pc] & VGPU_MARK_TARGET) && is_invariant(d, pc); pc++) {
			d->marks[pc] |= VGPU_MARK_INVARIANT;
			for (u32 n = 0; vgpu_is_destination(info_at(d, pc)->signature[n]); n++)
				reg_at(d, pc, n)->invariant = true;
		}
		d->marks[pc] |= VGPU_MARK_VARIANT;
	}
}
