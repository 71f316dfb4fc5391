// SPDX-License-Identifier: MIT
/* mov, and conversions between address spaces. */
#include "state.h"

#define MOVABLE (TYPE(PRED) | TYPES_BITS | TYPES_INTEGER | TYPES_BYTE | TYPES_FLOAT | TYPES_HALF)

/* The type of each of the 2 or 4 parts of a @whole. */
static enum ptx_type part_type(struct lower *l, enum ptx_type whole, unsigned int count)
{
	unsigned int bits = count == 2 || count == 4 ? ptx_type_bits(whole) / count : 0;

	if (bits < 8)
		reject(l, VGPU_PTX_INVALID, "a .%s does not have %u parts", ptx_type_name(whole),
		       count);
	if (bits == 32)
		return PTX_B32;
	return bits == 16 ? PTX_B16 : PTX_B8;
}

static void unpack(struct lower *l, enum ptx_type type, const struct ptx_operand *parts)
{
	enum ptx_type part = part_type(l, type, parts->nr_elements);
	struct ir_value *whole = get_raw(l, 1, type);

	for (unsigned int i = 0; i < parts->nr_elements; i++) {
		unsigned int at = i * ptx_type_bits(part);
		struct ir_value *word = whole;

		if (file_of(type) == IR_D)
			word = at < 32 ? EMIT(l, LO, whole) : EMIT(l, HI, whole);
		if (at % 32)
			word = EMIT(l, SHR_U32, word, constant(l, at % 32));
		write_operand(l, &parts->elements[i], part, word);
	}
}

static void pack(struct lower *l, enum ptx_type type, const struct ptx_operand *parts)
{
	enum ptx_type part = part_type(l, type, parts->nr_elements);
	struct ir_value *words[2] = {};

	for (unsigned int i = 0; i < parts->nr_elements; i++) {
		struct ir_value *value = read_raw(l, &parts->elements[i], part);
		unsigned int at = i * ptx_type_bits(part);

		if (at % 32)
			value = EMIT(l, BFI, value, words[at / 32], constant(l, at % 32),
				     constant(l, ptx_type_bits(part)));
		words[at / 32] = value;
	}
	set_dst(l, 0, type, words[1] ? EMIT(l, PACK, words[0], words[1]) : words[0]);
}

static void move_vector(struct lower *l, enum ptx_type type, unsigned int count)
{
	const struct ptx_operand *to = vector_operand(l, 0, count);
	struct ptx_operand special = *operand(l, 1);
	static const char *const components[] = { "x", "y", "z", "w" };

	for (unsigned int i = 0; i < count; i++) {
		const struct ptx_operand *from = &special;

		special.selector = components[i];
		if (special.kind != PTX_OPERAND_NAME)
			from = &vector_operand(l, 1, count)[i];
		write_operand(l, &to[i], type, read_raw(l, from, type));
	}
}

/* A .b128 as two parts, or as the 2 or 4 that stand in its place. */
static const struct ptx_operand *parts_of_b128(struct lower *l, unsigned int index,
					       unsigned int *count)
{
	const struct ptx_operand *whole = operand(l, index);

	*count = whole->kind == PTX_OPERAND_VECTOR && whole->nr_elements == 4 ? 4 : 2;
	if (whole->kind == PTX_OPERAND_VECTOR && whole->nr_elements > 1)
		return vector_operand(l, index, *count);
	return halves_of(l, vector_operand(l, index, 1));
}

static void move_b128(struct lower *l)
{
	unsigned int nr_to, nr_from;
	const struct ptx_operand *to = parts_of_b128(l, 0, &nr_to);
	const struct ptx_operand *from = parts_of_b128(l, 1, &nr_from);

	for (size_t i = 0; i < 2; i++) {
		struct ir_value *half = nr_from == 2 ?
						read_raw(l, &from[i], PTX_B64) :
						EMIT(l, PACK, read_raw(l, &from[2 * i], PTX_B32),
						     read_raw(l, &from[2 * i + 1], PTX_B32));

		if (nr_to == 2) {
			write_operand(l, &to[i], PTX_B64, half);
		} else {
			write_operand(l, &to[2 * i], PTX_B32, EMIT(l, LO, half));
			write_operand(l, &to[2 * i + 1], PTX_B32, EMIT(l, HI, half));
		}
	}
}

static void lower_mov(struct lower *l)
{
	int vector = take_choice(l, "v2 v4");
	enum ptx_type type = take_type(l, MOVABLE | (vector < 0 ? TYPE(B128) : 0));
	const struct ptx_operand *to = operand(l, 0), *from = operand(l, 1);

	if (type == PTX_B128)
		move_b128(l);
	else if (vector >= 0)
		move_vector(l, type, 2 << vector);
	else if (to->nr_elements > 1 && to->kind == PTX_OPERAND_VECTOR)
		unpack(l, type, to);
	else if (from->nr_elements > 1 && from->kind == PTX_OPERAND_VECTOR)
		pack(l, type, from);
	else
		write_operand(l, vector_operand(l, 0, 1), type,
			      read_raw(l, vector_operand(l, 1, 1), type));
}

static enum vgpu_space need_space(struct lower *l)
{
	enum vgpu_space space = take_space(l);

	if (space == VGPU_SPACE_GENERIC)
		refuse(l, "its space is missing or not supported");
	return space;
}

static void lower_cvta(struct lower *l)
{
	bool from_generic = take_flag(l, "to");
	enum vgpu_space space = need_space(l);
	struct ir_value *address = get_src(l, 1, take_type(l, TYPE(U64)));

	if (!from_generic && space == VGPU_SPACE_CONST)
		address = whole_constant_address(l, address);
	else if (!from_generic)
		address = to_generic(l, space, address);
	else if (space > VGPU_SPACE_CONST)
		address = EMIT(l, ZEXT, EMIT(l, LO, address));
	set_dst(l, 0, PTX_U64, address);
}

static struct ir_value *is_in_const(struct lower *l, struct ir_value *address)
{
	struct span span = constant_span(l->c);

	return EMIT_MOD(l, SETP_U64, VGPU_CMP_LT,
			EMIT(l, SUB_B64, address, constant(l, span.start)), constant(l, span.size));
}

static struct ir_value *is_in_window(struct lower *l, enum vgpu_space space,
				     struct ir_value *address)
{
	return EMIT_MOD(l, SETP_U32, VGPU_CMP_EQ, EMIT(l, HI, address),
			EMIT(l, HI, to_generic(l, space, constant(l, 0))));
}

/* A kernel's parameters count as global too. */
static struct ir_value *is_global(struct lower *l, struct ir_value *address)
{
	struct ir_value *is_below_windows = EMIT_MOD(l, SETP_U64, VGPU_CMP_LT, address,
						     constant(l, VGPU_WINDOW_SHARED));

	return EMIT_TABLE(l, PLOP, (TABLE_A & ~TABLE_B) | TABLE_C, is_below_windows,
			  is_in_const(l, address), is_in_window(l, VGPU_SPACE_PARAM, address));
}

static struct ir_value *is_in_own_block(struct lower *l, struct ir_value *address)
{
	return EMIT_TABLE(l, PLOP, TABLE_A & TABLE_B, is_in_window(l, VGPU_SPACE_SHARED, address),
			  has_own_rank(l, EMIT(l, LO, address)));
}

static void lower_isspacep(struct lower *l)
{
	enum vgpu_space space = need_space(l);
	struct ir_value *address = get_src(l, 1, PTX_U64);

	if (space == VGPU_SPACE_GLOBAL)
		set_dst(l, 0, PTX_PRED, is_global(l, address));
	else if (space == VGPU_SPACE_CONST)
		set_dst(l, 0, PTX_PRED, is_in_const(l, address));
	else if (space == VGPU_SPACE_SHARED && l->c->has_ranked_addresses)
		set_dst(l, 0, PTX_PRED, is_in_own_block(l, address));
	else
		set_dst(l, 0, PTX_PRED, is_in_window(l, space, address));
}

const struct lower_rule lower_move_rules[] = {
	{ "mov", lower_mov },
	{ "cvta", lower_cvta, .limits = "only .u64" },
	{ "isspacep", lower_isspacep },
	{},
};
