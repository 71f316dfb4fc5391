// SPDX-License-Identifier: MIT
/*
 * Rewrites of integer arithmetic. Every instruction costs the engine about the same, so the aim is
 * fewer of them, above all in addresses: an index is extended, scaled and added by one madw.
 */
#include "simplify.h"

static bool is_wide(const struct ir_insn *insn)
{
	return insn->dst[0]->file == IR_D;
}

static uint64_t all_ones(const struct ir_insn *insn)
{
	return is_wide(insn) ? UINT64_MAX : UINT32_MAX;
}

/*
 * The sum with a constant that gives @value. The next value of a loop's counter is not looked
 * through, since the old one would then outlive it and cost a copy.
 */
static struct ir_insn *offset_from(const struct simplifier *s, const struct ir_value *value)
{
	struct ir_insn *sum = def_with_constant(value, value->file == IR_D ? VGPU_OP_ADD_B64 :
									     VGPU_OP_ADD_B32);

	if (sum && value->id < s->nr_old_values && s->feeds_phi[value->id] &&
	    ir_def_as(sum->src[0], IR_PHI))
		return NULL;
	return sum;
}

void fold_offset(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_insn *sum = offset_from(s, insn->src[0]);
	uint64_t offset = sum ? sum->src[1]->bits + (int32_t)insn->imm : 0;

	if (!sum || (is_wide(sum) && (int64_t)offset != (int32_t)offset))
		return;
	insn->src[0] = sum->src[0];
	insn->imm = offset;
}

/* The r that @value extends in the given way, or NULL. */
static struct ir_value *narrow_form(struct simplifier *s, struct ir_value *value, bool is_signed)
{
	struct ir_insn *same = def_as(value, is_signed ? VGPU_OP_SEXT : VGPU_OP_ZEXT);
	struct ir_insn *other = def_as(value, is_signed ? VGPU_OP_ZEXT : VGPU_OP_SEXT);

	if (ir_is_constant(value))
		return (value->bits + (is_signed ? 1u << 31 : 0)) >> 32 ?
			       NULL :
			       number(s, (uint32_t)value->bits);
	if (other && !(possible_bits(other->src[0]) >> 31))
		return other->src[0];
	return same ? same->src[0] : NULL;
}

static struct ir_value *wide_product(struct simplifier *s, struct ir_value *a, struct ir_value *b,
				     struct ir_value *addend)
{
	for (int is_signed = 1; is_signed >= 0; is_signed--) {
		struct ir_value *x = narrow_form(s, a, is_signed),
				*y = narrow_form(s, b, is_signed);

		if (x && y)
			return build(s, is_signed ? VGPU_OP_MADW_S32 : VGPU_OP_MADW_U32, 0, 0,
				     VALUES(x, y, addend));
	}
	return NULL;
}

static struct ir_insn *plain_madw(const struct ir_value *value)
{
	struct ir_insn *madw = def_as(value, VGPU_OP_MADW_S32) ?: def_as(value, VGPU_OP_MADW_U32);

	return madw && equals(madw->src[2], 0) ? madw : NULL;
}

static struct ir_value *rewrite_add(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_value *a = insn->src[0], *b = insn->src[1], *sum = NULL;
	struct ir_insn *inner = offset_from(s, a);

	if (equals(b, 0))
		return a;
	if (inner && ir_is_constant(b))
		return build(s, insn->opcode, 0, 0,
			     VALUES(inner->src[0], number(s, inner->src[1]->bits + b->bits)));
	for (uint32_t i = 0; is_wide(insn) && i < 2; i++) {
		inner = plain_madw(insn->src[i]);
		if (inner)
			return build(s, inner->opcode, 0, 0,
				     VALUES(inner->src[0], inner->src[1], insn->src[!i]));
	}
	for (uint32_t i = 0; is_wide(insn) && !sum && i < 2; i++)
		if (!ir_is_constant(insn->src[i]))
			sum = wide_product(s, insn->src[i], number(s, 1), insn->src[!i]);
	return sum;
}

static struct ir_value *rewrite_sub(struct simplifier *s, struct ir_insn *insn)
{
	if (insn->src[0] == insn->src[1])
		return number(s, 0);
	if (!ir_is_constant(insn->src[1]))
		return NULL;
	return build(s, is_wide(insn) ? VGPU_OP_ADD_B64 : VGPU_OP_ADD_B32, 0, 0,
		     VALUES(insn->src[0], number(s, -insn->src[1]->bits)));
}

static struct ir_value *rewrite_mul(struct simplifier *s, struct ir_insn *insn)
{
	if (equals(insn->src[1], 0) || equals(insn->src[1], 1))
		return insn->src[!insn->src[1]->bits];
	return is_wide(insn) ? wide_product(s, insn->src[0], insn->src[1], number(s, 0)) : NULL;
}

/* OpenCL C scales the low half of an index by a shift up by 32 and a shorter one down. */
static struct ir_value *rewrite_shift(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_insn *up = def_with_constant(insn->src[0], VGPU_OP_SHL_B64);
	uint64_t count = insn->src[1]->bits;
	struct ir_value *low;

	if (!ir_is_constant(insn->src[1]))
		return NULL;
	if (!count)
		return insn->src[0];
	if (insn->opcode == VGPU_OP_SHL_B64 && count < 31)
		return wide_product(s, insn->src[0], number(s, 1u << count), number(s, 0));
	if (insn->opcode != VGPU_OP_SHR_S64 || !up || up->src[1]->bits != 32 || count > 32)
		return NULL;
	low = BUILD(s, SEXT, BUILD(s, LO, up->src[0]));
	return BUILD(s, SHL_B64, low, number(s, 32 - count));
}

static struct ir_value *rewrite_and(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_value *a = insn->src[0], *mask = insn->src[1];
	struct ir_insn *inner;

	if (a == mask || equals(mask, all_ones(insn)))
		return a;
	if (!ir_is_constant(mask))
		return NULL;
	if (is_wide(insn))
		return mask->bits == UINT32_MAX ? BUILD(s, ZEXT, BUILD(s, LO, a)) : NULL;
	if (!(possible_bits(a) & mask->bits))
		return number(s, 0);
	if (!(possible_bits(a) & ~mask->bits))
		return a;
	inner = def_with_constant(a, VGPU_OP_AND_B32);
	if (inner)
		return BUILD(s, AND_B32, inner->src[0],
			     number(s, inner->src[1]->bits & mask->bits));
	return NULL;
}

static struct ir_value *rewrite_or(struct simplifier *s, struct ir_insn *insn)
{
	return equals(insn->src[1], 0) ? insn->src[0] : NULL;
}

static struct ir_value *rewrite_extension(struct simplifier *s, struct ir_insn *insn)
{
	uint64_t length = insn->src[2]->bits;

	if (equals(insn->src[1], 0) && ir_is_constant(insn->src[2]) && length && length <= 32 &&
	    sign_copies(insn->src[0]) >= 32 - length)
		return insn->src[0];
	return NULL;
}

static struct ir_value *rewrite_lo(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_value *whole = insn->src[0];
	struct ir_insn *def = def_as(whole, VGPU_OP_PACK)	  ?:
				      def_as(whole, VGPU_OP_SEXT) ?:
								    def_as(whole, VGPU_OP_ZEXT);

	if (def)
		return def->src[0];
	def = def_with_constant(whole, VGPU_OP_SHR_U64) ?:
							  def_with_constant(whole, VGPU_OP_SHR_S64);
	if (!def || def->src[1]->bits < 32)
		return NULL;
	return build(s, def->opcode == VGPU_OP_SHR_U64 ? VGPU_OP_SHR_U32 : VGPU_OP_SHR_S32, 0, 0,
		     VALUES(BUILD(s, HI, def->src[0]), number(s, def->src[1]->bits - 32)));
}

static struct ir_value *rewrite_hi(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_insn *def = def_as(insn->src[0], VGPU_OP_PACK);

	if (def)
		return def->src[1];
	if (def_as(insn->src[0], VGPU_OP_ZEXT))
		return number(s, 0);
	def = plain_madw(insn->src[0]);
	if (!def)
		return NULL;
	return build(s, def->opcode == VGPU_OP_MADW_S32 ? VGPU_OP_MULHI_S32 : VGPU_OP_MULHI_U32, 0,
		     0, def->src, 2);
}

static struct ir_value *rewrite_pack(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_insn *low = def_as(insn->src[0], VGPU_OP_LO);
	struct ir_insn *high = def_as(insn->src[1], VGPU_OP_HI);

	if (equals(insn->src[1], 0))
		return BUILD(s, ZEXT, insn->src[0]);
	return low && high && low->src[0] == high->src[0] ? low->src[0] : NULL;
}

/* Extending by sign keeps both orders, and extending by zeroes makes both the unsigned one. */
static struct ir_value *rewrite_wide_compare(struct simplifier *s, struct ir_insn *insn)
{
	for (int is_signed = 1; is_signed >= 0; is_signed--) {
		struct ir_value *a = narrow_form(s, insn->src[0], is_signed);
		struct ir_value *b = narrow_form(s, insn->src[1], is_signed);

		if (a && b)
			return build(s,
				     is_signed && insn->opcode == VGPU_OP_SETP_S64 ?
					     VGPU_OP_SETP_S32 :
					     VGPU_OP_SETP_U32,
				     insn->mod, 0, VALUES(a, b));
	}
	return NULL;
}

/* The processor converts only signed numbers in one step. */
static struct ir_value *rewrite_to_float(struct simplifier *s, struct ir_insn *insn)
{
	if (!(possible_bits(insn->src[0]) >> 31))
		insn->opcode = VGPU_OP_CVT_F32_S32;
	return NULL;
}

struct ir_value *rewrite_integer(struct simplifier *s, struct ir_insn *insn)
{
	static simplify_rule *const rules[] = {
		[VGPU_OP_ADD_B32] = rewrite_add,
		[VGPU_OP_ADD_B64] = rewrite_add,
		[VGPU_OP_SUB_B32] = rewrite_sub,
		[VGPU_OP_SUB_B64] = rewrite_sub,
		[VGPU_OP_MUL_B32] = rewrite_mul,
		[VGPU_OP_MUL_B64] = rewrite_mul,
		[VGPU_OP_SHL_B32] = rewrite_shift,
		[VGPU_OP_SHR_S32] = rewrite_shift,
		[VGPU_OP_SHR_U32] = rewrite_shift,
		[VGPU_OP_SHL_B64] = rewrite_shift,
		[VGPU_OP_SHR_S64] = rewrite_shift,
		[VGPU_OP_SHR_U64] = rewrite_shift,
		[VGPU_OP_AND_B32] = rewrite_and,
		[VGPU_OP_AND_B64] = rewrite_and,
		[VGPU_OP_OR_B32] = rewrite_or,
		[VGPU_OP_OR_B64] = rewrite_or,
		[VGPU_OP_XOR_B32] = rewrite_or,
		[VGPU_OP_XOR_B64] = rewrite_or,
		[VGPU_OP_BFE_S32] = rewrite_extension,
		[VGPU_OP_LO] = rewrite_lo,
		[VGPU_OP_HI] = rewrite_hi,
		[VGPU_OP_PACK] = rewrite_pack,
		[VGPU_OP_SETP_S64] = rewrite_wide_compare,
		[VGPU_OP_SETP_U64] = rewrite_wide_compare,
		[VGPU_OP_CVT_F32_U32] = rewrite_to_float,
	};

	return insn->opcode < ARRAY_SIZE(rules) && rules[insn->opcode] ?
		       rules[insn->opcode](s, insn) :
		       NULL;
}
