/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The instruction table as data. Nothing here crosses between kernel and userspace: each side
 * compiles its own array from VGPU_OPCODE_INFO_ROWS.
 */
#ifndef _UAPI_VGPU_OPCODE_INFO_H
#define _UAPI_VGPU_OPCODE_INFO_H

#include "vgpu_isa.h"
#include "vgpu_packets.h"

/* What an instruction does. */
enum vgpu_op_kind {
	VGPU_KIND_NONE, /* not an instruction of the ISA */
	VGPU_KIND_FLOW, /* an edge of the control-flow graph or of the call graph, or exit */
	VGPU_KIND_BARRIER, /* meets other warps of the block or the cluster */
	VGPU_KIND_WARP, /* meets the lanes in its last operand, a mask */
	VGPU_KIND_STATE, /* asks or tells the machine something */
	VGPU_KIND_TRANSACTION,
	VGPU_KIND_LOAD,
	VGPU_KIND_STORE,
	VGPU_KIND_ATOMIC, /* combines a word of memory with an operand */
	VGPU_KIND_CAS, /* compares and swaps */
	VGPU_KIND_FENCE,
	VGPU_KIND_BITS, /* moves, selects or masks bits, so it can ignore some of a source's */
	VGPU_KIND_INTEGER,
	VGPU_KIND_F32, /* arithmetic on f32, to which all NaNs are alike */
	VGPU_KIND_F64,
	VGPU_KIND_HALF,
	VGPU_KIND_CONVERT,
	VGPU_KIND_MATRIX, /* needs a whole warp */
	VGPU_KIND_TEXTURE,
	VGPU_KIND_ASYNC, /* starts asynchronous operations, or groups them, or waits for groups */
	VGPU_KIND_MBARRIER,
};

/* The part of a GPU that would execute an instruction, which decides how long it takes. */
enum vgpu_op_unit {
	VGPU_UNIT_ALU,
	VGPU_UNIT_MUL_64, /* the high half of a 64-bit product */
	VGPU_UNIT_DIV_32,
	VGPU_UNIT_DIV_64,
	VGPU_UNIT_DIV_F32, /* also square roots */
	VGPU_UNIT_DIV_F64,
	VGPU_UNIT_FP64,
	VGPU_UNIT_SFU, /* the special-function unit */
	VGPU_UNIT_LSU, /* the load/store unit */
	VGPU_UNIT_TEX,
	VGPU_UNIT_TENSOR,
	VGPU_UNIT_SYSTEM, /* none: it is vgpu's own, or a GPU does it in software */
};

/**
 * struct vgpu_opcode_info - One row of the instruction table.
 * @name: The mnemonic, with underscores for dots; NULL for a number that is no opcode.
 * @signature: A letter for each operand.
 * @mod_kind: What its modifiers mean.
 * @imm_kind: What its immediate means.
 * @flags: Its side effects, as VGPU_OPF_*; 0 if it is a function of its operands.
 * @kind: What it does.
 * @unit: What executes it.
 * @size: Bytes that each lane accesses at its address operand; 0 if it has none.
 * @flops: Floating-point operations that a profile counts for each lane.
 * @commutes: Its first two sources may trade places.
 */
struct vgpu_opcode_info {
	const char *name;
	const char *signature;
	enum vgpu_mod_kind mod_kind;
	enum vgpu_imm_kind imm_kind;
	__u32 flags;
	enum vgpu_op_kind kind;
	enum vgpu_op_unit unit;
	__u8 size;
	__u8 flops;
	__u8 commutes;
};

/* clang-format off */
#define VGPU_INFO_ENCODING(NAME, mnemonic, number, operands, mod, imm, class) \
	[number] = { .name = #mnemonic, .signature = operands, .mod_kind = VGPU_MOD_##mod, \
		     .imm_kind = VGPU_IMM_##imm, .flags = VGPU_CLASS_##class,
#define VGPU_INFO_PROPERTIES(what, where, ...) \
		     .kind = VGPU_KIND_##what, .unit = VGPU_UNIT_##where, __VA_ARGS__ },
/* clang-format on */

/* The initialisers of an array of struct vgpu_opcode_info, by opcode. */
#define VGPU_OPCODE_INFO_ROWS VGPU_INSTRUCTIONS(VGPU_INFO_ENCODING, VGPU_INFO_PROPERTIES)

/* What an instruction does at its address operand, if it has one and goes there at once. */
static inline enum vgpu_access vgpu_access_of(const struct vgpu_opcode_info *info)
{
	switch (info->kind) {
	case VGPU_KIND_LOAD:
		return VGPU_ACCESS_READ;
	case VGPU_KIND_STORE:
		return VGPU_ACCESS_WRITE;
	case VGPU_KIND_ATOMIC:
	case VGPU_KIND_CAS:
		return VGPU_ACCESS_ATOMIC;
	default:
		return VGPU_ACCESS_NONE;
	}
}

#endif
