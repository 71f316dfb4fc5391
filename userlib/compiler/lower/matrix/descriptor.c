// SPDX-License-Identifier: MIT
/*
 * The factors that wgmma reads from shared memory, where a descriptor says that they are.
 *
 * Such a matrix is made of patterns of eight rows, of 16, 32, 64 or 128 bytes each. A row is a
 * stretch of one line or, in a transposed matrix, one element of each of several lines. The swizzle
 * then permutes the chunks of 16 bytes in a row: it changes bits 4 and up of an address by bits 7
 * and up.
 */
#include "matrix.h"

#define CHUNK_SHIFT 4
#define CHUNK (1u << CHUNK_SHIFT)
#define SWIZZLE_SOURCE_SHIFT 7

/* The descriptor's fields, which count chunks. The first two are in its low half. */
#define FIELD_BITS 14
#define START_FIELD 0
#define LEADING_FIELD 16
#define STRIDE_FIELD 0
#define BASE_FIELD 17
#define BASE_BITS 3
#define MODE_FIELD 30
#define MODE_BITS 2

static struct ir_value *emit_bytes(struct lower *l, struct ir_value *half, unsigned int field)
{
	return emit_int_const(l, INT_SHL, PTX_U32, emit_field(l, half, field, FIELD_BITS, false),
			      CHUNK_SHIFT);
}

/* Modes 0 to 3 have rows of 1, 8, 4 and 2 chunks. Returns the logarithm of that. */
static struct ir_value *emit_row_order(struct lower *l, struct ir_value *high)
{
	struct ir_value *mode = emit_field(l, high, MODE_FIELD, MODE_BITS, false);

	return emit_int_const(l, INT_AND, PTX_U32, EMIT(l, SUB_B32, constant(l, 0), mode), 3);
}

/* In a transposed tile the lane has two rows of each register, and one element of each. */
static struct ir_value *emit_lane_offset(struct lower *l, const struct shared_matrix *matrix)
{
	struct ir_value *line = emit_lane_bits(l, 2, 3), *word = emit_lane_bits(l, 0, 2);

	if (matrix->is_transposed)
		return emit_int_const(l, INT_MUL, PTX_U32,
				      EMIT(l, MAD_B32, word, matrix->pitch, line), 2);
	return emit_scaled(l, word, 4, EMIT(l, MUL_B32, line, matrix->pitch));
}

struct shared_matrix get_shared_matrix(struct lower *l, unsigned int index, bool is_transposed)
{
	struct ir_value *descriptor = get_src(l, index, PTX_U64);
	struct ir_value *low = EMIT(l, LO, descriptor), *high = EMIT(l, HI, descriptor);
	struct ir_value *leading = emit_bytes(l, low, LEADING_FIELD);
	struct ir_value *stride = emit_bytes(l, high, STRIDE_FIELD);
	struct shared_matrix matrix = { .is_transposed = is_transposed,
					.order = emit_row_order(l, high),
					.across = stride,
					.along = leading };

	if (is_transposed) {
		struct ir_value *is_plain = emit_compare(l, PTX_U32, VGPU_CMP_EQ, matrix.order,
							 constant(l, 0));

		matrix.across = EMIT(l, SEL_B32, stride, leading, is_plain);
		matrix.along = EMIT(l, SEL_B32, leading, stride, is_plain);
	}
	matrix.pitch = EMIT(l, SHL_B32, constant(l, CHUNK), matrix.order);
	matrix.swizzled = emit_int_const(l, INT_SUB, PTX_U32, matrix.pitch, CHUNK);
	matrix.origin = emit_int_const(l, INT_SHL, PTX_U32,
				       emit_field(l, high, BASE_FIELD, BASE_BITS, false),
				       CHUNK_SHIFT);
	matrix.start = EMIT(l, ADD_B32, emit_bytes(l, low, START_FIELD),
			    emit_lane_offset(l, &matrix));
	matrix.start = EMIT(l, ADD_B32, matrix.start, EMIT(l, LO, own_shared_address(l, 0)));
	return matrix;
}

/* The offset of chunk @index of a row that goes on in further patterns, @step bytes apart. */
static struct ir_value *emit_chunk_offset(struct lower *l, const struct shared_matrix *matrix,
					  struct ir_value *index, struct ir_value *step)
{
	struct ir_value *bytes = emit_int_const(l, INT_SHL, PTX_U32, index, CHUNK_SHIFT);

	return EMIT(l, MAD_B32, EMIT(l, SHR_U32, index, matrix->order), step,
		    EMIT(l, AND_B32, bytes, matrix->swizzled));
}

static struct ir_value *emit_read(struct lower *l, const struct shared_matrix *matrix,
				  enum vgpu_opcode opcode, struct ir_value *address)
{
	struct ir_value *row = emit_int_const(l, INT_SHR, PTX_U32, address,
					      SWIZZLE_SOURCE_SHIFT - CHUNK_SHIFT);

	address = EMIT_TABLE(l, LOP3, TABLE_A ^ (TABLE_B & TABLE_C), address,
			     EMIT(l, SUB_B32, row, matrix->origin), matrix->swizzled);
	return emit(l, opcode, VGPU_SPACE_SHARED, 0, VALUES(address));
}

static struct ir_value *load_register(struct lower *l, const struct shared_matrix *matrix,
				      struct ir_value *tile, struct ir_value *step)
{
	struct ir_value *address, *low;

	if (!matrix->is_transposed) {
		address = EMIT(l, ADD_B32, matrix->start,
			       emit_chunk_offset(l, matrix, step, matrix->along));
		return emit_read(l, matrix, VGPU_OP_LD_B32,
				 EMIT(l, MAD_B32, tile, matrix->across, address));
	}
	address = EMIT(l, ADD_B32, EMIT(l, MAD_B32, step, matrix->along, matrix->start),
		       emit_chunk_offset(l, matrix, tile, matrix->across));
	low = emit_read(l, matrix, VGPU_OP_LD_U16, address);
	return emit_pair(l, low,
			 emit_read(l, matrix, VGPU_OP_LD_U16,
				   EMIT(l, ADD_B32, address, matrix->pitch)));
}

void load_tile(struct lower *l, const struct shared_matrix *matrix, struct ir_value *tile,
	       unsigned int depth, struct ir_value **registers)
{
	for (unsigned int step = 0; step < depth; step++)
		registers[step] = load_register(l, matrix, tile, constant(l, step));
}
