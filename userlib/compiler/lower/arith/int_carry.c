// SPDX-License-Identifier: MIT
/*
 * Sums with the carry flag. As in the hardware, a difference is a + ~b + 1, so the flag after it
 * is 1 if nothing was borrowed. That shows when a chain mixes add and sub.
 */
#include "arith.h"

void finish_sum(struct lower *l, enum ptx_type type, enum int_op op, struct ir_value *a,
		struct ir_value *b, bool carry_in)
{
	enum ptx_type word = is_wide(type) ? PTX_U64 : PTX_U32;
	bool carry_out = ptx_type_bits(type) >= 32 && take_flag(l, "cc");
	struct ir_value *carry, *partial, *sum, *carries;

	if (!carry_in && !carry_out) {
		set_dst(l, 0, type, emit_int(l, op, type, a, b));
		return;
	}
	if (ptx_type_bits(type) < 32)
		refuse(l, "a carry needs a type of 32 or 64 bits");
	carry = carry_in ? get_carry(l) : constant(l, op == INT_SUB);
	if (op == INT_SUB)
		b = emit_int_const(l, INT_XOR, word, b, ~0ull);
	partial = emit_int(l, INT_ADD, word, a, b);
	sum = emit_int(l, INT_ADD, word, partial, is_wide(type) ? EMIT(l, ZEXT, carry) : carry);
	set_dst(l, 0, type, sum);
	if (!carry_out)
		return;
	carries = emit_compare(l, word, VGPU_CMP_LT, partial, a);
	if (carry_in || op == INT_SUB)
		carries = EMIT_TABLE(l, PLOP, TABLE_A | TABLE_B, carries,
				     emit_compare(l, word, VGPU_CMP_LT, sum, partial));
	set_carry(l, EMIT(l, SEL_B32, constant(l, 1), constant(l, 0), carries));
}

static void lower_addc(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_INTEGER);

	finish_sum(l, type, rule_arg(l), get_src(l, 1, type), get_src(l, 2, type), true);
}

const struct lower_rule lower_int_carry_rules[] = {
	{ "addc", lower_addc, 0, INT_ADD, NULL },
	{ "subc", lower_addc, 0, INT_SUB, NULL },
	{},
};
