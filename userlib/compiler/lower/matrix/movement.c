// SPDX-License-Identifier: MIT
/* ldmatrix, stmatrix and movmatrix. */
#include "matrix.h"

#define ROW_BYTES 16

/* The rows that an instruction moves. Lane n gives the address of row n. */
struct rows {
	enum vgpu_space space;
	struct ir_value *addresses;
	uint32_t offset;
};

static struct rows get_rows(struct lower *l, unsigned int index)
{
	struct rows rows;

	rows.space = get_address(l, index, take_space(l), &rows.addresses, &rows.offset);
	return rows;
}

/* The lanes past those of the @nr_tiles may have any address. */
static void check_alignment(struct lower *l, const struct rows *rows, unsigned int nr_tiles)
{
	struct ir_value *low = rows->space <= VGPU_SPACE_CONST ? EMIT(l, LO, rows->addresses) :
								 rows->addresses;
	struct ir_value *counts = emit_compare(l, PTX_U32, VGPU_CMP_LT, emit_lane_bits(l, 3, 2),
					       constant(l, nr_tiles));

	low = emit_int_const(l, INT_AND, PTX_U32,
			     emit_int_const(l, INT_ADD, PTX_U32, low, rows->offset), ROW_BYTES - 1);
	low = EMIT(l, SEL_B32, low, constant(l, 0), counts);
	trap_unless(l, emit_compare(l, PTX_U32, VGPU_CMP_EQ, low, constant(l, 0)),
		    VGPU_TRAP_MISALIGNED);
}

/* The address of element @index, of @size bytes, in row @first + @row. */
static struct ir_value *emit_place(struct lower *l, const struct rows *rows, unsigned int first,
				   struct ir_value *row, struct ir_value *index, unsigned int size)
{
	row = emit_int_const(l, INT_ADD, PTX_U32, row, first);
	if (rows->space <= VGPU_SPACE_CONST)
		return EMIT(l, MADW_U32, index, constant(l, size),
			    emit_wide_from_lane(l, rows->addresses, row));
	return emit_scaled(l, index, size, emit_from_lane(l, rows->addresses, row));
}

/* Where the lane's quarter of its row of tile @tile starts, if a quarter has @size bytes. */
static struct ir_value *emit_quarter(struct lower *l, const struct rows *rows, unsigned int tile,
				     unsigned int size)
{
	struct ir_value *row = emit_lane_bits(l, 2, 3);

	return emit_place(l, rows, tile * TILE_LINES, row, emit_lane_bits(l, 0, 2), size);
}

static struct ir_value *emit_row_load(struct lower *l, const struct rows *rows,
				      enum vgpu_opcode opcode, struct ir_value *place,
				      unsigned int more)
{
	return emit(l, opcode, rows->space, rows->offset + more, VALUES(place));
}

/* Transposes a tile of 16-bit elements. */
static struct ir_value *emit_transpose(struct lower *l, struct ir_value *value)
{
	struct ir_value *pair = emit_lane_bits(l, 0, 2), *within = emit_lane_bits(l, 3, 2);
	struct ir_value *first = emit_from_lane(l, value, emit_quad_lane(l, pair, 2, 0, within));
	struct ir_value *second = emit_from_lane(l, value, emit_quad_lane(l, pair, 2, 1, within));
	struct ir_value *selector = emit_scaled(l, emit_lane_bits(l, 2, 1),
						PRMT_HIGH_HALVES - PRMT_LOW_HALVES,
						constant(l, PRMT_LOW_HALVES));

	return EMIT(l, PRMT, first, second, selector);
}

static struct ir_value *emit_with_byte(struct lower *l, struct ir_value *word, unsigned int index,
				       struct ir_value *byte)
{
	return EMIT(l, BFI, byte, word, constant(l, 8ull * index), constant(l, 8));
}

/* The lane's four elements of a row of 16, whose @bits each are packed at its start, as bytes. */
static struct ir_value *load_bytes(struct lower *l, const struct rows *rows, unsigned int tile,
				   unsigned int bits)
{
	struct ir_value *place = emit_quarter(l, rows, tile, bits / 2);
	struct ir_value *packed = constant(l, 0), *bytes = constant(l, 0);

	if (bits == 8)
		return emit_row_load(l, rows, VGPU_OP_LD_B32, place, 0);
	for (unsigned int i = 0; i < bits / 2; i++)
		packed = emit_with_byte(l, packed, i,
					emit_row_load(l, rows, VGPU_OP_LD_U8, place, i));
	for (unsigned int i = 0; i < 4; i++)
		bytes = emit_with_byte(l, bytes, i, emit_field(l, packed, i * bits, bits, false));
	return bytes;
}

/* Transposes 16 rows of 16 bytes, in two tiles. Byte i of a lane comes from row 4 * (lane % 4) + i. */
static void transpose_bytes(struct lower *l, struct ir_value *tiles[2])
{
	struct ir_value *is_upper = emit_compare(l, PTX_U32, VGPU_CMP_EQ, emit_lane_bits(l, 1, 1),
						 constant(l, 0));
	struct ir_value *start = emit_int_const(l, INT_MUL, PTX_U32, emit_lane_bits(l, 2, 2), 8);
	struct ir_value *columns[2] = { constant(l, 0), constant(l, 0) };

	for (unsigned int half = 0; half < 2; half++) {
		struct ir_value *word = emit_int_const(l, INT_ADD, PTX_U32, emit_lane_bits(l, 4, 1),
						       2ull * half);

		for (unsigned int i = 0; i < 4; i++) {
			struct ir_value *lane = emit_quad_lane(l, emit_lane_bits(l, 0, 1), 4, i,
							       word);
			struct ir_value *upper = emit_from_lane(l, tiles[0], lane);
			struct ir_value *row = EMIT(l, SEL_B32, upper,
						    emit_from_lane(l, tiles[1], lane), is_upper);

			columns[half] = emit_with_byte(l, columns[half], i,
						       EMIT(l, SHR_U32, row, start));
		}
	}
	tiles[0] = columns[0];
	tiles[1] = columns[1];
}

/* Takes the modifiers that all three have. Returns the index of the shape among @shapes. */
static int take_tile_shape(struct lower *l, const char *shapes)
{
	need_choice(l, "sync");
	need_choice(l, "aligned");
	return need_choice(l, shapes);
}

static unsigned int take_count(struct lower *l, const char *choices)
{
	return 1u << need_choice(l, choices);
}

static void lower_movmatrix(struct lower *l)
{
	take_tile_shape(l, "m8n8");
	take_type(l, TYPE(B16));
	need_choice(l, "trans");
	set_dst(l, 0, PTX_B32, emit_transpose(l, get_src(l, 1, PTX_B32)));
}

static void load_halves(struct lower *l, const struct rows *rows, struct fragment *tiles)
{
	bool transposes = take_flag(l, "trans");

	take_type(l, TYPE(B16));
	tiles->count = take_count(l, "x1 x2 x4");
	check_alignment(l, rows, tiles->count);
	for (unsigned int i = 0; i < tiles->count; i++) {
		tiles->values[i] = load_bytes(l, rows, i, 8);
		if (transposes)
			tiles->values[i] = emit_transpose(l, tiles->values[i]);
	}
}

static void load_narrow(struct lower *l, const struct rows *rows, bool is_square,
			struct fragment *tiles)
{
	unsigned int bits = 8;

	if (!is_square || !take_flag(l, "b8")) {
		need_choice(l, "b8x16");
		bits = need_choice(l, "b4x16_p64 b6x16_p32") ? 6 : 4;
	}
	if (is_square)
		need_choice(l, "trans");
	tiles->count = is_square ? 2 * take_count(l, "x1 x2") : take_count(l, "x1 x2 x4");
	check_alignment(l, rows, tiles->count);
	for (unsigned int i = 0; i < tiles->count; i++)
		tiles->values[i] = load_bytes(l, rows, i, bits);
	for (unsigned int i = 0; is_square && i < tiles->count; i += 2)
		transpose_bytes(l, &tiles->values[i]);
}

static void lower_ldmatrix(struct lower *l)
{
	enum {
		HALVES,
		WIDE,
		SQUARE
	};
	int shape = take_tile_shape(l, "m8n8 m8n16 m16n16");
	struct fragment tiles = { .type = ELEMENT_S32 };
	struct rows rows = get_rows(l, 1);

	if (shape == HALVES)
		load_halves(l, &rows, &tiles);
	else
		load_narrow(l, &rows, shape == SQUARE, &tiles);
	set_fragment(l, 0, &tiles);
}

/* A tile of 16 by 8 bytes, transposed. A lane has two neighbours of each of two of its rows. */
static void store_bytes(struct lower *l, const struct rows *rows, unsigned int tile,
			struct ir_value *value)
{
	struct ir_value *pair = emit_int_const(l, INT_MUL, PTX_U32, emit_lane_bits(l, 0, 2), 2);

	for (unsigned int i = 0; i < 2; i++) {
		struct ir_value *place = emit_place(l, rows, tile * TILE_LINES + i, pair,
						    emit_lane_bits(l, 2, 3), 1);

		for (unsigned int half = 0; half < 2; half++)
			emit(l, VGPU_OP_ST_B8, rows->space, rows->offset + half * TILE_LINES,
			     VALUES(place, emit_field(l, value, 16 * half + 8 * i, 8, false)));
	}
}

static void lower_stmatrix(struct lower *l)
{
	bool has_bytes = take_tile_shape(l, "m8n8 m16n8"), transposes = take_flag(l, "trans");
	struct fragment tiles = get_fragment(l, 1, ELEMENT_S32, take_count(l, "x1 x2 x4"));
	struct rows rows = get_rows(l, 0);

	take_type(l, has_bytes ? TYPE(B8) : TYPE(B16));
	if (has_bytes && !transposes)
		refuse(l, "this shape needs .trans");
	if (rows.space != VGPU_SPACE_SHARED && rows.space != VGPU_SPACE_GENERIC)
		refuse(l, "its address must be in shared memory");
	check_alignment(l, &rows, tiles.count);
	for (unsigned int i = 0; i < tiles.count; i++) {
		struct ir_value *value = tiles.values[i];

		if (has_bytes) {
			store_bytes(l, &rows, i, value);
			continue;
		}
		if (transposes)
			value = emit_transpose(l, value);
		emit(l, VGPU_OP_ST_B32, rows.space, rows.offset,
		     VALUES(emit_quarter(l, &rows, i, 4), value));
	}
	emit_converge(l);
}

const struct lower_rule lower_movement_rules[] = {
	{ "ldmatrix", lower_ldmatrix },
	{ "stmatrix", lower_stmatrix },
	{ "movmatrix", lower_movmatrix },
	{},
};
