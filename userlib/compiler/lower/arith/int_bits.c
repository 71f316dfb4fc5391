// SPDX-License-Identifier: MIT
/* Logic, shifts and bit fields. */
#include "arith.h"

#define TYPES_WORD (TYPE(B32) | TYPE(B64))
#define TYPES_INTEGER_WORD (TYPE(S32) | TYPE(U32) | TYPE(S64) | TYPE(U64))

static void lower_logic(struct lower *l)
{
	static const uint8_t tables[] = { [INT_AND] = TABLE_A & TABLE_B,
					  [INT_OR] = TABLE_A | TABLE_B,
					  [INT_XOR] = TABLE_A ^ TABLE_B };
	enum ptx_type type = take_type(l, TYPES_BITS | TYPE(PRED));
	struct ir_value *a = get_raw(l, 1, type), *b = get_raw(l, 2, type);

	if (type == PTX_PRED)
		set_dst(l, 0, type, EMIT_TABLE(l, PLOP, tables[rule_arg(l)], a, b));
	else
		set_dst(l, 0, type, emit_int(l, rule_arg(l), type, a, b));
}

static struct ir_value *emit_not(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	if (type == PTX_PRED)
		return EMIT_TABLE(l, PLOP, ~TABLE_A, value);
	return emit_int_const(l, INT_XOR, type, value, ~0ull);
}

static void lower_not(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_BITS | TYPE(PRED));

	set_dst(l, 0, type, emit_not(l, type, get_raw(l, 1, type)));
}

static struct ir_value *emit_is_zero(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	return emit_compare(l, type, VGPU_CMP_EQ, value, constant(l, 0));
}

static void lower_cnot(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_BITS);
	struct ir_value *zero = emit_is_zero(l, type, get_src(l, 1, type));

	set_dst(l, 0, type, emit_select(l, type, constant(l, 1), constant(l, 0), zero));
}

static void lower_lop3(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPE(B32));
	struct ir_value *value = EMIT_TABLE(l, LOP3, literal_operand(l, 4), get_src(l, 1, type),
					    get_src(l, 2, type), get_src(l, 3, type));
	const struct ptx_operand *to = operand(l, 0);
	int combines = take_choice(l, "and or");

	if (combines < 0)
		return write_operand(l, to, type, value);
	if (to->kind != PTX_OPERAND_PAIR)
		refuse(l, "its result must be a register and a predicate, as in d|p");
	write_operand(l, &to->elements[0], type, value);
	write_operand(l, &to->elements[1], PTX_PRED,
		      EMIT_TABLE(l, PLOP, combines ? TABLE_A | TABLE_B : TABLE_A & TABLE_B,
				 emit_compare(l, PTX_U32, VGPU_CMP_GT, value, constant(l, 0)),
				 get_src(l, 5, PTX_PRED)));
}

static void lower_shift(struct lower *l)
{
	bool left = rule_arg(l) == INT_SHL;
	enum ptx_type type = take_type(l, left ? TYPES_BITS : TYPES_BITS | TYPES_INTEGER);
	struct ir_value *value = left ? get_raw(l, 1, type) : get_src(l, 1, type);

	set_dst(l, 0, type, emit_int(l, rule_arg(l), type, value, get_src(l, 2, PTX_U32)));
}

static void lower_shf(struct lower *l)
{
	enum vgpu_opcode opcode = need_choice(l, "l r") ? VGPU_OP_SHF_R : VGPU_OP_SHF_L;
	unsigned int clamp = need_choice(l, "wrap clamp");
	enum ptx_type type = take_type(l, TYPE(B32));

	set_dst(l, 0, type,
		emit(l, opcode, clamp, 0,
		     VALUES(get_src(l, 1, type), get_src(l, 2, type), get_src(l, 3, PTX_U32))));
}

static void lower_prmt(struct lower *l)
{
	/* The four selectors of each mode. */
	static const uint64_t modes[] = { 0x6543543243213210, 0x0123701267015670,
					  0x3333222211110000, 0x3333322232113210,
					  0x3210221011100000, 0x3232101032321010 };
	enum ptx_type type = take_type(l, TYPE(B32));
	int mode = take_choice(l, "f4e b4e rc8 ecl ecr rc16");
	struct ir_value *selector = get_src(l, 3, type);

	if (mode >= 0) {
		struct ir_value *shift = emit_int_const(l, INT_SHL, type,
							emit_field(l, selector, 0, 2, false), 4);

		selector = EMIT(l, LO, EMIT(l, SHR_U64, constant(l, modes[mode]), shift));
	}
	set_dst(l, 0, type, EMIT(l, PRMT, get_src(l, 1, type), get_src(l, 2, type), selector));
}

/* As many ones as @count, from the bottom. */
static struct ir_value *emit_ones(struct lower *l, enum ptx_type type, struct ir_value *count)
{
	return emit_not(l, type, emit_int(l, INT_SHL, type, constant(l, ~0ull), count));
}

/* Extends the lowest @count bits of a value as @type says. */
static struct ir_value *emit_low_bits(struct lower *l, enum ptx_type type, struct ir_value *value,
				      struct ir_value *count)
{
	struct ir_value *width = constant(l, ptx_type_bits(type));
	struct ir_value *rest = EMIT(l, SUB_B32, width, EMIT(l, MIN_U32, count, width));

	return emit_int(l, INT_SHR, type, emit_int(l, INT_SHL, type, value, rest), rest);
}

static void lower_bfe(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_INTEGER_WORD);
	struct ir_value *value = get_src(l, 1, type);
	struct ir_value *start = get_src(l, 2, PTX_U32), *count = get_src(l, 3, PTX_U32);

	if (is_wide(type))
		value = emit_low_bits(l, type, emit_int(l, INT_SHR, type, value, start), count);
	else
		value = emit(l, type == PTX_S32 ? VGPU_OP_BFE_S32 : VGPU_OP_BFE_U32, 0, 0,
			     VALUES(value, start, count));
	set_dst(l, 0, type, value);
}

static void lower_bfi(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_WORD);
	struct ir_value *field = get_src(l, 1, type), *base = get_src(l, 2, type);
	struct ir_value *start = get_src(l, 3, PTX_U32), *count = get_src(l, 4, PTX_U32);
	struct ir_value *mask, *changes;

	if (!is_wide(type)) {
		set_dst(l, 0, type, EMIT(l, BFI, field, base, start, count));
		return;
	}
	mask = EMIT(l, SHL_B64, emit_ones(l, type, count), start);
	changes = EMIT(l, XOR_B64, EMIT(l, SHL_B64, field, start), base);
	set_dst(l, 0, type, EMIT(l, XOR_B64, base, EMIT(l, AND_B64, changes, mask)));
}

static void lower_popc(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_WORD);
	struct ir_value *a = get_src(l, 1, type), *count;

	count = EMIT(l, POPC, is_wide(type) ? EMIT(l, LO, a) : a);
	if (is_wide(type))
		count = EMIT(l, ADD_B32, count, EMIT(l, POPC, EMIT(l, HI, a)));
	set_dst(l, 0, PTX_U32, count);
}

static struct ir_value *emit_clz(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	struct ir_value *high, *in_low;

	if (!is_wide(type))
		return EMIT(l, CLZ, value);
	high = EMIT(l, HI, value);
	in_low = EMIT(l, ADD_B32, EMIT(l, CLZ, EMIT(l, LO, value)), constant(l, 32));
	return EMIT(l, SEL_B32, in_low, EMIT(l, CLZ, high), emit_is_zero(l, PTX_U32, high));
}

static void lower_clz(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_WORD);

	set_dst(l, 0, PTX_U32, emit_clz(l, type, get_src(l, 1, type)));
}

static void lower_brev(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_WORD);
	struct ir_value *a = get_src(l, 1, type);
	struct ir_value *reversed = EMIT(l, BREV, is_wide(type) ? EMIT(l, HI, a) : a);

	if (is_wide(type))
		reversed = EMIT(l, PACK, reversed, EMIT(l, BREV, EMIT(l, LO, a)));
	set_dst(l, 0, type, reversed);
}

static void lower_bfind(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_INTEGER_WORD);
	unsigned int top = ptx_type_bits(type) - 1;
	struct ir_value *a = get_src(l, 1, type), *found;

	if (ptx_type_is_signed(type))
		a = emit_int(l, INT_XOR, type, a, emit_int_const(l, INT_SHR, type, a, top));
	found = emit_clz(l, type, a);
	if (take_flag(l, "shiftamt"))
		found = EMIT(l, SEL_B32, constant(l, ~0u), found, emit_is_zero(l, type, a));
	else
		found = EMIT(l, SUB_B32, constant(l, top), found);
	set_dst(l, 0, PTX_U32, found);
}

/* The place of the @n-th one of @bits, counting from 1, by bisection. */
static struct ir_value *emit_nth_one(struct lower *l, struct ir_value *bits, struct ir_value *n)
{
	struct ir_value *place = constant(l, 0);

	for (unsigned int step = 16; step; step /= 2) {
		struct ir_value *further = EMIT(l, ADD_B32, place, constant(l, step));
		struct ir_value *ones = EMIT(l, POPC, emit_low_bits(l, PTX_U32, bits, further));

		place = EMIT(l, SEL_B32, further, place,
			     emit_compare(l, PTX_U32, VGPU_CMP_LT, ones, n));
	}
	return place;
}

/* A search downwards is one upwards in the mirror image. An offset of 0 looks at one bit. */
static void lower_fns(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPE(B32));
	struct ir_value *bits = get_src(l, 1, type), *offset = get_src(l, 3, PTX_S32);
	struct ir_value *down = emit_compare(l, PTX_S32, VGPU_CMP_LT, offset, constant(l, 0));
	struct ir_value *mirror = EMIT(l, SEL_B32, constant(l, 31), constant(l, 0), down);
	struct ir_value *n = EMIT(l, MAX_U32, EMIT(l, ABS_S32, offset), constant(l, 1));
	struct ir_value *range, *place, *missing;

	range = EMIT(l, SEL_B32, constant(l, 1), constant(l, ~0u), emit_is_zero(l, type, offset));
	range = EMIT(l, SHL_B32, range, EMIT(l, XOR_B32, get_src(l, 2, type), mirror));
	bits = EMIT(l, AND_B32, EMIT(l, SEL_B32, EMIT(l, BREV, bits), bits, down), range);
	place = EMIT(l, XOR_B32, emit_nth_one(l, bits, n), mirror);
	missing = emit_compare(l, PTX_U32, VGPU_CMP_LT, EMIT(l, POPC, bits), n);
	set_dst(l, 0, type, EMIT(l, SEL_B32, constant(l, ~0u), place, missing));
}

static struct ir_value *get_count(struct lower *l, unsigned int index, bool wrap)
{
	struct ir_value *count = get_src(l, index, PTX_U32);

	return wrap ? EMIT(l, AND_B32, count, constant(l, 31)) : count;
}

static void lower_bmsk(struct lower *l)
{
	bool wrap = need_choice(l, "clamp wrap");
	enum ptx_type type = take_type(l, TYPE(B32));
	struct ir_value *ones = emit_ones(l, type, get_count(l, 2, wrap));

	set_dst(l, 0, type, EMIT(l, SHL_B32, ones, get_count(l, 1, wrap)));
}

static void lower_szext(struct lower *l)
{
	bool wrap = need_choice(l, "clamp wrap");
	enum ptx_type type = take_type(l, TYPE(S32) | TYPE(U32));
	struct ir_value *a = get_src(l, 1, type);

	set_dst(l, 0, type, emit_low_bits(l, type, a, get_count(l, 2, wrap)));
}

const struct lower_rule lower_int_bits_rules[] = {
	{ "and", lower_logic, 0, INT_AND, NULL }, { "or", lower_logic, 0, INT_OR, NULL },
	{ "xor", lower_logic, 0, INT_XOR, NULL }, { "not", lower_not, 0, 0, NULL },
	{ "cnot", lower_cnot, 0, 0, NULL },	  { "lop3", lower_lop3, 0, 0, NULL },
	{ "shl", lower_shift, 0, INT_SHL, NULL }, { "shr", lower_shift, 0, INT_SHR, NULL },
	{ "shf", lower_shf, 0, 0, NULL },	  { "prmt", lower_prmt, 0, 0, NULL },
	{ "bfe", lower_bfe, 0, 0, NULL },	  { "bfi", lower_bfi, 0, 0, NULL },
	{ "popc", lower_popc, 0, 0, NULL },	  { "clz", lower_clz, 0, 0, NULL },
	{ "brev", lower_brev, 0, 0, NULL },	  { "bfind", lower_bfind, 0, 0, NULL },
	{ "fns", lower_fns, 0, 0, NULL },	  { "bmsk", lower_bmsk, 0, 0, NULL },
	{ "szext", lower_szext, 0, 0, NULL },	  {},
};
