/* SPDX-License-Identifier: MIT */
/* What the files that lower arithmetic share. */
#ifndef VGPU_COMPILER_ARITH_H
#define VGPU_COMPILER_ARITH_H

#include "../rule.h"

#define F32_SIGN 0x80000000u
#define F32_NORMAL 0x00800000u
#define F32_ONE 0x3f800000u
#define F32_INFINITY 0x7f800000u
#define F32_NAN 0x7fffffffu

#define F16_INFINITY 0x7c00u
#define HALF_SIGN 0x8000u
#define HALF_NAN 0x7fffu
#define PAIR(half) ((uint32_t)((half) * 0x10001u))

/* Selectors of prmt: the low halves of both sources, and the high ones. */
#define PRMT_LOW_HALVES 0x5410
#define PRMT_HIGH_HALVES 0x7632

static inline bool is_wide(enum ptx_type type)
{
	return ptx_type_bits(type) == 64;
}

enum int_op {
	INT_ADD,
	INT_SUB,
	INT_MUL,
	INT_MULHI,
	INT_DIV,
	INT_REM,
	INT_MIN_OF,
	INT_MAX_OF,
	INT_AND,
	INT_OR,
	INT_XOR,
	INT_SHL,
	INT_SHR,
};

/* int.c. These choose the instruction by the width and sign of @type. */
struct ir_value *emit_int(struct lower *l, enum int_op op, enum ptx_type type, struct ir_value *a,
			  struct ir_value *b);
struct ir_value *emit_int_const(struct lower *l, enum int_op op, enum ptx_type type,
				struct ir_value *a, uint64_t b);
struct ir_value *emit_select(struct lower *l, enum ptx_type type, struct ir_value *if_true,
			     struct ir_value *if_false, struct ir_value *condition);
/* An extended r that holds @type, as a d. */
struct ir_value *emit_widen(struct lower *l, enum ptx_type type, struct ir_value *value);
/* Clamps an extended value of @type to the range of an integer of @bits. */
struct ir_value *emit_saturate(struct lower *l, enum ptx_type type, struct ir_value *value,
			       unsigned int bits, bool is_signed);
/* Bits of an r, extended. */
struct ir_value *emit_field(struct lower *l, struct ir_value *value, unsigned int start,
			    unsigned int bits, bool is_signed);
struct ir_value *emit_pair(struct lower *l, struct ir_value *low, struct ir_value *high);

static inline struct ir_value *emit_word(struct lower *l, enum int_op op, struct ir_value *a,
					 uint32_t b)
{
	return emit_int_const(l, op, PTX_U32, a, b);
}

/* int_carry.c: the rest of an add, sub or mad, given its terms. */
void finish_sum(struct lower *l, enum ptx_type type, enum int_op op, struct ir_value *a,
		struct ir_value *b, bool carry_in);

/* compare.c: @outcomes is VGPU_CMP_*, and @type any integer type, f32 or f64. */
struct ir_value *emit_compare(struct lower *l, enum ptx_type type, unsigned int outcomes,
			      struct ir_value *a, struct ir_value *b);
struct ir_value *emit_is_nan(struct lower *l, enum ptx_type type, struct ir_value *value);

/* float.c */
unsigned int take_ftz(struct lower *l);
unsigned int take_sat(struct lower *l);
/* &enum vgpu_round for .rn and its kin, or -1. */
int take_rounding(struct lower *l);
unsigned int need_rounding(struct lower *l);
/* Replaces an f32 that is negative, or -0, with 0. */
struct ir_value *emit_relu(struct lower *l, struct ir_value *value);

struct extremum {
	enum vgpu_opcode opcode;
	unsigned int mod;
	bool keeps_nan;
	bool xorsign_abs;
};

/* The modifiers of min or max, and the operation itself on f32. */
struct extremum take_extremum(struct lower *l, enum vgpu_opcode opcode);
struct ir_value *emit_extremum(struct lower *l, const struct extremum *how, struct ir_value *a,
			       struct ir_value *b);

/* half.c */
static inline bool is_bfloat(enum ptx_type type)
{
	return type == PTX_BF16 || type == PTX_BF16X2;
}

static inline unsigned int nr_halves(enum ptx_type type)
{
	return ptx_type_bits(type) / 16;
}

static inline uint32_t half_one(enum ptx_type type)
{
	return is_bfloat(type) ? 0x3f80 : 0x3c00;
}

/* Half @index of @value as an f32, and back; @mod is of the kind VGPU_MOD_FLOAT. */
struct ir_value *emit_from_half(struct lower *l, enum ptx_type type, struct ir_value *value,
				unsigned int index, unsigned int mod);
struct ir_value *emit_to_half(struct lower *l, enum ptx_type type, struct ir_value *value,
			      unsigned int mod);
/* emit_relu() on each half. */
struct ir_value *emit_half_relu(struct lower *l, enum ptx_type type, struct ir_value *value);
/* Clamps an f32 to the finite values of a half. A NaN stays. */
struct ir_value *emit_finite_half(struct lower *l, enum ptx_type type, struct ir_value *value);

/* approx.c: lowers div, rcp or sqrt as @opcode, or returns false if it is to be rounded exactly. */
bool lower_if_approximate(struct lower *l, enum vgpu_opcode opcode);

/* narrow.c: returns false, having taken nothing, unless the cvt is one of that file's. */
bool lower_narrow_cvt(struct lower *l);

#endif
