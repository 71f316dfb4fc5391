// SPDX-License-Identifier: MIT
/* Integer arithmetic. Types of 16 bits are computed in 32. */
#include "arith.h"

#define TYPES_PACKED (TYPE(U16X2) | TYPE(S16X2))

#define EITHER_SIGN(NAME) \
	{ VGPU_OP_##NAME##_B32, VGPU_OP_##NAME##_B32, VGPU_OP_##NAME##_B64, VGPU_OP_##NAME##_B64 }
#define BY_SIGN(NAME) \
	{ VGPU_OP_##NAME##_U32, VGPU_OP_##NAME##_S32, VGPU_OP_##NAME##_U64, VGPU_OP_##NAME##_S64 }

static const enum vgpu_opcode int_opcodes[][4] = {
	[INT_ADD] = EITHER_SIGN(ADD), [INT_SUB] = EITHER_SIGN(SUB), [INT_MUL] = EITHER_SIGN(MUL),
	[INT_MULHI] = BY_SIGN(MULHI), [INT_DIV] = BY_SIGN(DIV),	    [INT_REM] = BY_SIGN(REM),
	[INT_MIN_OF] = BY_SIGN(MIN),  [INT_MAX_OF] = BY_SIGN(MAX),  [INT_AND] = EITHER_SIGN(AND),
	[INT_OR] = EITHER_SIGN(OR),   [INT_XOR] = EITHER_SIGN(XOR), [INT_SHL] = EITHER_SIGN(SHL),
	[INT_SHR] = BY_SIGN(SHR),
};

struct ir_value *emit_int(struct lower *l, enum int_op op, enum ptx_type type, struct ir_value *a,
			  struct ir_value *b)
{
	return emit(l, int_opcodes[op][2 * is_wide(type) + ptx_type_is_signed(type)], 0, 0,
		    VALUES(a, b));
}

struct ir_value *emit_int_const(struct lower *l, enum int_op op, enum ptx_type type,
				struct ir_value *a, uint64_t b)
{
	return emit_int(l, op, type, a, constant(l, b));
}

struct ir_value *emit_select(struct lower *l, enum ptx_type type, struct ir_value *if_true,
			     struct ir_value *if_false, struct ir_value *condition)
{
	return emit(l, is_wide(type) ? VGPU_OP_SEL_B64 : VGPU_OP_SEL_B32, 0, 0,
		    VALUES(if_true, if_false, condition));
}

struct ir_value *emit_widen(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	if (is_wide(type))
		return value;
	return emit(l, ptx_type_is_signed(type) ? VGPU_OP_SEXT : VGPU_OP_ZEXT, 0, 0, VALUES(value));
}

struct ir_value *emit_saturate(struct lower *l, enum ptx_type type, struct ir_value *value,
			       unsigned int bits, bool is_signed)
{
	bool from_signed = ptx_type_is_signed(type);
	uint64_t max = ~0ull >> (64 - bits + is_signed);

	if (from_signed && (!is_signed || bits < ptx_type_bits(type)))
		value = emit_int_const(l, INT_MAX_OF, type, value, is_signed ? ~max : 0);
	if (bits - is_signed < ptx_type_bits(type) - from_signed)
		value = emit_int_const(l, INT_MIN_OF, type, value, max);
	return value;
}

struct ir_value *emit_field(struct lower *l, struct ir_value *value, unsigned int start,
			    unsigned int bits, bool is_signed)
{
	if (start + bits == 32)
		return emit_int_const(l, INT_SHR, is_signed ? PTX_S32 : PTX_U32, value, start);
	return emit(l, is_signed ? VGPU_OP_BFE_S32 : VGPU_OP_BFE_U32, 0, 0,
		    VALUES(value, constant(l, start), constant(l, bits)));
}

struct ir_value *emit_pair(struct lower *l, struct ir_value *low, struct ir_value *high)
{
	return EMIT(l, PRMT, low, high, constant(l, PRMT_LOW_HALVES));
}

static struct ir_value *emit_saturated(struct lower *l, enum int_op op, struct ir_value *a,
				       struct ir_value *b)
{
	struct ir_value *exact = emit_int(l, op, PTX_S64, EMIT(l, SEXT, a), EMIT(l, SEXT, b));

	return EMIT(l, LO, emit_saturate(l, PTX_S64, exact, 32, true));
}

static void finish_add(struct lower *l, enum ptx_type type, enum int_op op, struct ir_value *a,
		       struct ir_value *b)
{
	if (type == PTX_S32 && take_flag(l, "sat"))
		set_dst(l, 0, type, emit_saturated(l, op, a, b));
	else
		finish_sum(l, type, op, a, b, false);
}

static void lower_add(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_INTEGER);

	finish_add(l, type, rule_arg(l), get_raw(l, 1, type), get_raw(l, 2, type));
}

static struct ir_value *take_relu(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	if (type == PTX_S32 && take_flag(l, "relu"))
		return EMIT(l, MAX_S32, value, constant(l, 0));
	return value;
}

static void lower_binary(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_INTEGER);
	enum int_op op = rule_arg(l);
	struct ir_value *value = emit_int(l, op, type, get_src(l, 1, type), get_src(l, 2, type));

	if (op == INT_MIN_OF || op == INT_MAX_OF)
		value = take_relu(l, type, value);
	set_dst(l, 0, type, value);
}

static void lower_packed(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_PACKED);
	bool is_signed = type == PTX_S16X2;
	bool relu = is_signed && rule_arg(l) != INT_ADD && take_flag(l, "relu");
	struct ir_value *a = get_src(l, 1, PTX_B32), *b = get_src(l, 2, PTX_B32), *halves[2];

	for (unsigned int i = 0; i < 2; i++) {
		halves[i] = emit_int(l, rule_arg(l), PTX_S32,
				     emit_field(l, a, 16 * i, 16, is_signed),
				     emit_field(l, b, 16 * i, 16, is_signed));
		if (relu)
			halves[i] = EMIT(l, MAX_S32, halves[i], constant(l, 0));
	}
	set_dst(l, 0, PTX_B32, emit_pair(l, halves[0], halves[1]));
}

static struct ir_value *emit_wide_product(struct lower *l, enum ptx_type type, struct ir_value *a,
					  struct ir_value *b)
{
	return emit(l, ptx_type_is_signed(type) ? VGPU_OP_MADW_S32 : VGPU_OP_MADW_U32, 0, 0,
		    VALUES(a, b, constant(l, 0)));
}

/* The product of operands 1 and 2, and in @type that of the result. */
static struct ir_value *take_product(struct lower *l, enum ptx_type *type)
{
	enum {
		LOW,
		HIGH,
		WIDE
	} part = need_choice(l, "lo hi wide");
	enum ptx_type from = take_type(l, TYPES_INTEGER);
	bool is_signed = ptx_type_is_signed(from), narrow = ptx_type_bits(from) == 16;
	struct ir_value *a, *b;

	*type = from;
	if (part == LOW)
		return emit_int(l, INT_MUL, from, get_raw(l, 1, from), get_raw(l, 2, from));
	a = get_src(l, 1, from);
	b = get_src(l, 2, from);
	if (part == HIGH && narrow)
		return emit_int_const(l, INT_SHR, from, EMIT(l, MUL_B32, a, b), 16);
	if (part == HIGH)
		return emit_int(l, INT_MULHI, from, a, b);
	if (is_wide(from))
		refuse(l, ".wide needs a type of 16 or 32 bits");
	if (narrow) {
		*type = is_signed ? PTX_S32 : PTX_U32;
		return EMIT(l, MUL_B32, a, b);
	}
	*type = is_signed ? PTX_S64 : PTX_U64;
	return emit_wide_product(l, from, a, b);
}

static struct ir_value *take_product24(struct lower *l, enum ptx_type *type)
{
	bool high = need_choice(l, "lo hi");
	struct ir_value *factors[2], *product;

	*type = take_type(l, TYPE(S32) | TYPE(U32));
	for (unsigned int i = 0; i < 2; i++)
		factors[i] = emit_field(l, get_src(l, 1 + i, *type), 0, 24, *type == PTX_S32);
	if (!high)
		return EMIT(l, MUL_B32, factors[0], factors[1]);
	product = emit_wide_product(l, *type, factors[0], factors[1]);
	return EMIT(l, LO, emit_int_const(l, INT_SHR, PTX_U64, product, 16));
}

enum product_flags {
	PRODUCT_24_BITS = 1,
	PRODUCT_ADDS = 2,
	PRODUCT_CARRIES = 4,
};

static void lower_product(struct lower *l)
{
	enum ptx_type type;
	struct ir_value *product = rule_arg(l) & PRODUCT_24_BITS ? take_product24(l, &type) :
								   take_product(l, &type);

	if (rule_arg(l) & PRODUCT_CARRIES)
		finish_sum(l, type, INT_ADD, product, get_raw(l, 3, type), true);
	else if (rule_arg(l) & PRODUCT_ADDS)
		finish_add(l, type, INT_ADD, product, get_raw(l, 3, type));
	else
		set_dst(l, 0, type, product);
}

static void lower_neg(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_SIGNED);

	set_dst(l, 0, type, emit_int(l, INT_SUB, type, constant(l, 0), get_raw(l, 1, type)));
}

static void lower_abs(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_SIGNED);
	struct ir_value *a = get_src(l, 1, type);

	if (is_wide(type))
		set_dst(l, 0, type, EMIT(l, MAX_S64, a, EMIT(l, SUB_B64, constant(l, 0), a)));
	else
		set_dst(l, 0, type, EMIT(l, ABS_S32, a));
}

static void lower_sad(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_INTEGER);
	struct ir_value *a = get_src(l, 1, type), *b = get_src(l, 2, type);
	struct ir_value *larger = emit_int(l, INT_MAX_OF, type, a, b);
	struct ir_value *distance = emit_int(l, INT_SUB, type, larger,
					     emit_int(l, INT_MIN_OF, type, a, b));

	set_dst(l, 0, type, emit_int(l, INT_ADD, type, distance, get_raw(l, 3, type)));
}

static bool take_signedness(struct lower *l)
{
	return take_type(l, TYPE(S32) | TYPE(U32)) == PTX_S32;
}

static void lower_dp4a(struct lower *l)
{
	unsigned int signs = take_signedness(l) ? VGPU_SIGNED_A : 0;

	signs |= take_signedness(l) ? VGPU_SIGNED_B : 0;
	set_dst(l, 0, PTX_B32,
		EMIT_MOD(l, DP4A, signs, get_src(l, 1, PTX_B32), get_src(l, 2, PTX_B32),
			 get_src(l, 3, PTX_B32)));
}

static void lower_dp2a(struct lower *l)
{
	unsigned int start = 16 * need_choice(l, "lo hi");
	bool a_signed = take_signedness(l), b_signed = take_signedness(l);
	struct ir_value *a = get_src(l, 1, PTX_B32), *b = get_src(l, 2, PTX_B32);
	struct ir_value *sum = get_src(l, 3, PTX_B32);

	for (unsigned int i = 0; i < 2; i++)
		sum = EMIT(l, MAD_B32, emit_field(l, a, 16 * i, 16, a_signed),
			   emit_field(l, b, start + 8 * i, 8, b_signed), sum);
	set_dst(l, 0, PTX_B32, sum);
}

const struct lower_rule lower_int_rules[] = {
	{ "add", lower_add, TYPES_INTEGER, INT_ADD, NULL },
	{ "sub", lower_add, TYPES_INTEGER, INT_SUB, NULL },
	{ "mul", lower_product, TYPES_INTEGER, 0, NULL },
	{ "mad", lower_product, TYPES_INTEGER, PRODUCT_ADDS, NULL },
	{ "madc", lower_product, 0, PRODUCT_CARRIES, NULL },
	{ "mul24", lower_product, 0, PRODUCT_24_BITS, NULL },
	{ "mad24", lower_product, 0, PRODUCT_24_BITS | PRODUCT_ADDS, NULL },
	{ "div", lower_binary, TYPES_INTEGER, INT_DIV, NULL },
	{ "rem", lower_binary, 0, INT_REM, NULL },
	{ "min", lower_binary, TYPES_INTEGER, INT_MIN_OF, NULL },
	{ "max", lower_binary, TYPES_INTEGER, INT_MAX_OF, NULL },
	{ "add", lower_packed, TYPES_PACKED, INT_ADD, NULL },
	{ "min", lower_packed, TYPES_PACKED, INT_MIN_OF, NULL },
	{ "max", lower_packed, TYPES_PACKED, INT_MAX_OF, NULL },
	{ "neg", lower_neg, TYPES_SIGNED, 0, NULL },
	{ "abs", lower_abs, TYPES_SIGNED, 0, NULL },
	{ "sad", lower_sad, 0, 0, NULL },
	{ "dp4a", lower_dp4a, 0, 0, NULL },
	{ "dp2a", lower_dp2a, 0, 0, NULL },
	{},
};
