/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The table of patterns, from which the fused operations of a program are derived. */
#ifndef VGPU_HW_PATTERNS_H
#define VGPU_HW_PATTERNS_H

#include "decoded.h"

/**
 * DOC: Patterns
 *
 * A chain is a series of neighbouring instructions in which the result of each is read only by the
 * next. A pattern names a chain, and a handler that does the work of it in one dispatch. A pattern
 * of one instruction gives that instruction a specialised handler.
 *
 * A row is X(name, builds, condition, opcodes...):
 *
 * name
 *	Its handler is VGPU_FUSED_HANDLER(name), in simd/fused/.
 * builds
 *	Which builds of simd/ have that handler: one of the VGPU_BUILT_* of simd/fused/fused.h.
 * condition
 *	A function of patterns.c that says whether the handler can take this chain.
 * opcodes
 *	In the order of the code. All but the last have one result and no side effect, and may be
 *	VGPU_EITHER() of two. Each takes the result before it as its first source, or as the second
 *	if the two commute. VGPU_THROUGH() names other sources instead, a bit for each from 0.
 *
 * Of the rows that fit, the first is taken, so a longer or narrower one stands before the others.
 */
#define VGPU_EITHER(opcode, other) ((opcode) | (other) << 16)
#define VGPU_THROUGH(opcode, sources) ((opcode) | (u64)(sources) << 32)

#define VGPU_OP_ANY_MADW VGPU_EITHER(VGPU_OP_MADW_S32, VGPU_OP_MADW_U32)
#define VGPU_OP_FMA_FACTOR VGPU_THROUGH(VGPU_OP_FMA_F32, BIT(0) | BIT(1))
#define VGPU_OP_FMA_ADDEND VGPU_THROUGH(VGPU_OP_FMA_F32, BIT(2))

/* clang-format off */
#define VGPU_PATTERNS(X) \
	X(ld_word_by_index, SPECIALISED, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_B32) \
	X(st_word_by_index, SPECIALISED, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B32) \
	X(indexed_ld_u8, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_U8) \
	X(indexed_ld_s8, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_S8) \
	X(indexed_ld_u16, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_U16) \
	X(indexed_ld_s16, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_S16) \
	X(indexed_ld_b32, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_B32) \
	X(indexed_ld_b32x2, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_B32X2) \
	X(indexed_ld_b32x4, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_B32X4) \
	X(indexed_ld_b64, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_B64) \
	X(indexed_ld_b64x2, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_LD_B64X2) \
	X(indexed_st_b8, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B8) \
	X(indexed_st_b16, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B16) \
	X(indexed_st_b32, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B32) \
	X(indexed_st_b32x2, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B32X2) \
	X(indexed_st_b32x4, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B32X4) \
	X(indexed_st_b64, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B64) \
	X(indexed_st_b64x2, ALL, scales_index, VGPU_OP_ANY_MADW, VGPU_OP_ST_B64X2) \
	\
	X(shl_add, SPECIALISED, unmodified, VGPU_OP_SHL_B32, VGPU_OP_ADD_B32) \
	X(shl_and, SPECIALISED, unmodified, VGPU_OP_SHL_B32, VGPU_OP_AND_B32) \
	X(shl_or, SPECIALISED, unmodified, VGPU_OP_SHL_B32, VGPU_OP_OR_B32) \
	X(shl_xor, SPECIALISED, unmodified, VGPU_OP_SHL_B32, VGPU_OP_XOR_B32) \
	X(shr_add, SPECIALISED, unmodified, VGPU_OP_SHR_U32, VGPU_OP_ADD_B32) \
	X(shr_and, SPECIALISED, unmodified, VGPU_OP_SHR_U32, VGPU_OP_AND_B32) \
	X(shr_or, SPECIALISED, unmodified, VGPU_OP_SHR_U32, VGPU_OP_OR_B32) \
	X(shr_xor, SPECIALISED, unmodified, VGPU_OP_SHR_U32, VGPU_OP_XOR_B32) \
	X(fms_any_nan, SPECIALISED, hides_nans, VGPU_OP_NEG_F32, VGPU_OP_FMA_ADDEND) \
	X(fms, SPECIALISED, unmodified, VGPU_OP_NEG_F32, VGPU_OP_FMA_ADDEND) \
	X(fnma_any_nan, SPECIALISED, hides_nans, VGPU_OP_NEG_F32, VGPU_OP_FMA_FACTOR) \
	X(fnma, SPECIALISED, unmodified, VGPU_OP_NEG_F32, VGPU_OP_FMA_FACTOR) \
	\
	X(ld_word_by_offset, SPECIALISED, in_shared, VGPU_OP_LD_B32) \
	X(ld_word_by_address, SPECIALISED, has_wide_address, VGPU_OP_LD_B32) \
	X(st_word_by_offset, SPECIALISED, in_shared, VGPU_OP_ST_B32) \
	X(st_word_by_address, SPECIALISED, has_wide_address, VGPU_OP_ST_B32) \
	X(add_f32_any_nan, SPECIALISED, hides_nans, VGPU_OP_ADD_F32) \
	X(add_f32, SPECIALISED, unmodified, VGPU_OP_ADD_F32) \
	X(sub_f32_any_nan, SPECIALISED, hides_nans, VGPU_OP_SUB_F32) \
	X(sub_f32, SPECIALISED, unmodified, VGPU_OP_SUB_F32) \
	X(mul_f32_any_nan, SPECIALISED, hides_nans, VGPU_OP_MUL_F32) \
	X(mul_f32, SPECIALISED, unmodified, VGPU_OP_MUL_F32) \
	X(fma_f32_any_nan, SPECIALISED, hides_nans, VGPU_OP_FMA_F32) \
	X(fma_f32, SPECIALISED, unmodified, VGPU_OP_FMA_F32) \
	X(abs_f32_any_nan, SPECIALISED, hides_nans, VGPU_OP_ABS_F32) \
	X(abs_f32, SPECIALISED, unmodified, VGPU_OP_ABS_F32) \
	X(neg_f32_any_nan, SPECIALISED, hides_nans, VGPU_OP_NEG_F32) \
	X(neg_f32, SPECIALISED, unmodified, VGPU_OP_NEG_F32) \
	X(saturated_sub, SPECIALISED, only_saturates, VGPU_OP_SUB_F32) \
	X(rounded_fma, WITH_FMA, only_rounds, VGPU_OP_FMA_F32) \
	X(min_f32, SPECIALISED, unmodified, VGPU_OP_MIN_F32) \
	X(max_f32, SPECIALISED, unmodified, VGPU_OP_MAX_F32) \
	X(add_b32, SPECIALISED, unmodified, VGPU_OP_ADD_B32) \
	X(mul_b32, SPECIALISED, unmodified, VGPU_OP_MUL_B32) \
	X(and_b32, SPECIALISED, unmodified, VGPU_OP_AND_B32) \
	X(or_b32, SPECIALISED, unmodified, VGPU_OP_OR_B32) \
	X(xor_b32, SPECIALISED, unmodified, VGPU_OP_XOR_B32) \
	X(shr_u32, SPECIALISED, unmodified, VGPU_OP_SHR_U32) \
	X(shf_l, SPECIALISED, unmodified, VGPU_OP_SHF_L) \
	X(shf_r, SPECIALISED, unmodified, VGPU_OP_SHF_R)

#define VGPU_PATTERN_NUMBER(name, ...) VGPU_PATTERN_##name,
/* clang-format on */

enum {
	VGPU_PATTERNS(VGPU_PATTERN_NUMBER) VGPU_NR_PATTERNS
};

#define VGPU_MAX_CHAIN 4

/**
 * struct vgpu_chain - Instructions that have the opcodes of a pattern.
 * @program: Their program.
 * @first: The plain operation of the first.
 * @last: That of the last.
 * @fused: The operation that would stand for them. A condition that holds may add to it.
 */
struct vgpu_chain {
	const struct vgpu_program *program;
	const struct vgpu_op *first;
	const struct vgpu_op *last;
	struct vgpu_fused_op *fused;
};

/**
 * struct vgpu_pattern - A row of the table.
 * @condition: Whether its handler can take a chain.
 * @length: Of @opcodes.
 * @opcodes: With the bits of VGPU_EITHER() and VGPU_THROUGH().
 */
struct vgpu_pattern {
	bool (*condition)(const struct vgpu_chain *chain);
	u32 length;
	u64 opcodes[VGPU_MAX_CHAIN];
};

extern const struct vgpu_pattern vgpu_patterns[VGPU_NR_PATTERNS];

#endif
