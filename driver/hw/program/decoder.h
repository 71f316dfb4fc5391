/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the decoder knows of a program while it works. */
#ifndef VGPU_HW_DECODER_H
#define VGPU_HW_DECODER_H

#include "decoded.h"
#include "../opcodes.h"

#define MAX_REGS 1024
static_assert(VGPU_MAX_R_REGS <= MAX_REGS && VGPU_MAX_D_REGS <= MAX_REGS &&
	      VGPU_MAX_P_REGS <= MAX_REGS);

/* A path can be parked here. */
#define VGPU_MARK_LEADER BIT(0)
#define VGPU_MARK_TARGET BIT(1)
/* In the invariant start of a kernel, and the first instruction after that. */
#define VGPU_MARK_INVARIANT BIT(2)
#define VGPU_MARK_VARIANT BIT(3)

/**
 * struct reg_use - What the decoder knows of a register
 * @written_in: One more than the first instruction of the last run that wrote it.
 * @outlives_runs: Some run reads it before writing it, so parked lanes may need it.
 * @nr_writers: Instructions that write it, counted up to 2.
 * @invariant: Its one writer is in the invariant start of a kernel.
 * @shows_nans: While walking backwards: the bits of a NaN in it are read before it is written
 *     again.
 * @read_in: While walking backwards: the run in which it is read before it is written again.
 * @tracked: Its bit in a set of registers; 0 if it has none.
 */
struct reg_use {
	u32 written_in;
	bool outlives_runs;
	u8 nr_writers;
	bool invariant;
	bool shows_nans;
	u32 read_in;
	u64 tracked;
};

/**
 * struct decoder - What lasts only while a program is decoded
 * @program: The result.
 * @insns: Of its image.
 * @nr_insns: Of @insns.
 * @nr_accesses: The last &vgpu_op.site that was given out.
 * @marks: By instruction: its VGPU_MARK_* bits.
 * @run_of: By instruction: the run that it is in.
 * @slot: By constant: one more than its place among those of the r and of the d width.
 * @regs: By file and number.
 */
struct decoder {
	struct vgpu_program *program;
	const struct vgpu_insn *insns;
	u32 nr_insns;
	u32 nr_accesses;
	u8 *marks;
	u32 *run_of;
	u16 (*slot)[2];
	struct reg_use regs[VGPU_NR_FILES][MAX_REGS];
};

static inline const struct vgpu_opcode_info *info_at(const struct decoder *d, u32 pc)
{
	vgpu_relax_at(pc);
	return vgpu_opcode_lookup(d->insns[pc].opcode);
}

/* The register that is operand @n of an instruction, or NULL for a constant. */
static inline struct reg_use *reg_at(struct decoder *d, u32 pc, u32 n)
{
	const struct vgpu_insn *insn = &d->insns[pc];
	char letter = vgpu_opcode_lookup(insn->opcode)->signature[n];

	if (insn->operand[n] & VGPU_OPERAND_CONSTANT)
		return NULL;
	return &d->regs[vgpu_operand_file(insn, letter)][insn->operand[n]];
}

/* liveness.c */
int vgpu_find_needs(struct decoder *d);

/* invariants.c */
void vgpu_find_invariants(struct decoder *d);

/* fuse.c */
int vgpu_fuse(struct decoder *d);

#endif
