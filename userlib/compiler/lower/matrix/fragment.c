// SPDX-License-Identifier: MIT
/* The registers of a matrix, and how the lanes of a warp get at each other's. */
#include "matrix.h"

/* A literal is a float where an element is a whole register. */
static enum ptx_type register_type(enum element type)
{
	return type == ELEMENT_F64 ? PTX_F64 : type == ELEMENT_F32 ? PTX_F32 : PTX_B32;
}

struct fragment get_fragment(struct lower *l, unsigned int index, enum element type,
			     unsigned int count)
{
	const struct ptx_operand *elements = vector_operand(l, index, count);
	struct fragment fragment = { .type = type, .count = count };

	for (unsigned int i = 0; i < count; i++)
		fragment.values[i] = read_operand(l, &elements[i], register_type(type));
	return fragment;
}

void set_fragment(struct lower *l, unsigned int index, const struct fragment *fragment)
{
	const struct ptx_operand *elements = vector_operand(l, index, fragment->count);

	for (unsigned int i = 0; i < fragment->count; i++)
		write_operand(l, &elements[i], register_type(fragment->type), fragment->values[i]);
}

struct fragment convert_sums(struct lower *l, const struct fragment *from, enum element type)
{
	struct fragment to = { .type = type };

	if (from->type == type)
		return *from;
	to.count = type == ELEMENT_F32 ? from->count * 2 : from->count / 2;
	for (size_t i = 0; i < to.count; i++)
		to.values[i] =
			type == ELEMENT_F32 ?
				emit_from_half(l, PTX_F16, from->values[i / 2], i % 2, 0) :
				emit_pair(l, emit_to_half(l, PTX_F16, from->values[2 * i], 0),
					  emit_to_half(l, PTX_F16, from->values[2 * i + 1], 0));
	return to;
}

struct ir_value *emit_lane_bits(struct lower *l, unsigned int start, unsigned int bits)
{
	struct ir_value *lane = emit_sreg(l, VGPU_SREG_LANEID);

	return emit_int_const(l, INT_AND, PTX_U32, emit_int_const(l, INT_SHR, PTX_U32, lane, start),
			      (1u << bits) - 1);
}

struct ir_value *emit_scaled(struct lower *l, struct ir_value *value, unsigned int factor,
			     struct ir_value *more)
{
	return EMIT(l, MAD_B32, value, constant(l, factor), more);
}

struct ir_value *emit_quad_lane(struct lower *l, struct ir_value *quad, unsigned int factor,
				unsigned int offset, struct ir_value *within)
{
	struct ir_value *first = emit_scaled(l, quad, factor * QUAD_LANES,
					     constant(l, (uint64_t)offset * QUAD_LANES));

	return EMIT(l, ADD_B32, first, within);
}

struct ir_value *emit_from_lane(struct lower *l, struct ir_value *value, struct ir_value *lane)
{
	return EMIT_MOD(l, SHFL, VGPU_SHFL_IDX, value, lane, constant(l, VGPU_WARP_SIZE - 1),
			constant(l, ~0u));
}

struct ir_value *emit_wide_from_lane(struct lower *l, struct ir_value *value, struct ir_value *lane)
{
	struct ir_value *low = emit_from_lane(l, EMIT(l, LO, value), lane);

	return EMIT(l, PACK, low, emit_from_lane(l, EMIT(l, HI, value), lane));
}

void emit_converge(struct lower *l)
{
	EMIT(l, WARP_SYNC, constant(l, ~0u));
}
