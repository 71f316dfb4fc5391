// SPDX-License-Identifier: MIT
/*
 * mma.block_scale, in which each line of a factor is cut into 1, 2 or 4 blocks with a scale each.
 * The product of a pair of blocks is computed alone, and then scaled and summed as an f64, which
 * holds the product of any two scales.
 */
#include "matrix.h"

/* After d, a, b and c, and the two of a sparse product. */
#define FIRST_SCALE_OPERAND 4
#define F64_FRACTION_BITS_IN_HIGH 20
#define F64_BIAS 1023
#define F64_HIGH_NAN 0x7ff80000u
#define UE8M0_BIAS 127
#define UE8M0_NAN 0xff

/* A register of scales from each lane, and which lane of a quad and which of its bytes count. */
struct scales {
	struct ir_value *data, *byte, *thread;
};

struct scaling {
	unsigned int nr_blocks;
	bool is_e4m3;
	struct scales a, b;
};

static struct scales get_scales(struct lower *l, unsigned int index)
{
	const struct ptx_operand *choice = vector_operand(l, index + 1, 2);
	struct scales scales = { get_src(l, index, PTX_B32) };

	scales.byte = read_operand(l, &choice[0], PTX_U16);
	scales.thread = read_operand(l, &choice[1], PTX_U16);
	return scales;
}

static struct scaling get_scaling(struct lower *l, const struct product *product)
{
	int size = take_choice(l, "scale_vec::1X scale_vec::2X scale_vec::4X");
	unsigned int first = FIRST_SCALE_OPERAND + 2 * product->is_sparse;
	bool is_packed = product->a == ELEMENT_E2M1_PACKED;
	struct scaling scaling = { size < 0 ? 1u + is_packed : 1u << size,
				   need_choice(l, "ue8m0 ue4m3") };

	if ((scaling.nr_blocks > 1) != is_packed || product->c != ELEMENT_F32 ||
	    product->d != ELEMENT_F32)
		refuse(l, "the scales do not go with the types of the matrices");
	scaling.a = get_scales(l, first);
	scaling.b = get_scales(l, first + 2);
	return scaling;
}

/* The scale of @block among those that a lane gave in @word, as an f64. */
static struct ir_value *emit_scale(struct lower *l, const struct scaling *scaling,
				   const struct scales *scales, struct ir_value *word,
				   unsigned int block)
{
	struct ir_value *start = emit_scaled(l, scales->byte, 8, constant(l, 8ull * block));
	struct ir_value *bits = EMIT(l, BFE_U32, word, start,
				     constant(l, scaling->is_e4m3 ? 7 : 8));
	struct ir_value *high;

	if (scaling->is_e4m3)
		return EMIT(l, CVT_F64_F32,
			    emit_from_half(l, PTX_F16, emit_as_f16x2(l, ELEMENT_E4M3, bits, 0), 0,
					   0));
	high = emit_scaled(l, bits, 1u << F64_FRACTION_BITS_IN_HIGH,
			   constant(l, (F64_BIAS - UE8M0_BIAS) << F64_FRACTION_BITS_IN_HIGH));
	high = EMIT(l, SEL_B32, constant(l, F64_HIGH_NAN), high,
		    emit_compare(l, PTX_U32, VGPU_CMP_EQ, bits, constant(l, UE8M0_NAN)));
	return EMIT(l, PACK, constant(l, 0), high);
}

/* A block is all of a line, one of its two registers, or two lanes' part of one. */
static struct tile emit_block(struct lower *l, struct tile part, unsigned int block,
			      unsigned int nr_blocks)
{
	unsigned int step = block * 2 / nr_blocks;

	if (nr_blocks > 1)
		part.a[!step] = constant(l, 0);
	if (nr_blocks > 2)
		part.a[step] = EMIT(l, SEL_B32, part.a[step], constant(l, 0),
				    emit_compare(l, PTX_U32, VGPU_CMP_EQ, emit_lane_bits(l, 1, 1),
						 constant(l, block % 2)));
	return part;
}

/* A pair of lanes of a quad has the scales of its row in both tiles, and one those of its column. */
static void multiply_blocks(struct lower *l, const struct product *product,
			    const struct scaling *scaling, const struct tile *tile,
			    unsigned int tile_index, struct ir_value *sums[2])
{
	struct ir_value *giver = emit_scaled(l, scaling->a.thread, 2, constant(l, tile_index));
	struct ir_value *row, *columns[2];

	row = emit_from_lane(l, scaling->a.data,
			     emit_quad_lane(l, emit_lane_bits(l, 2, 3), 1, 0, giver));
	for (unsigned int i = 0; i < 2; i++) {
		giver = emit_quad_lane(l, emit_lane_bits(l, 0, 2), 2, i, scaling->b.thread);
		columns[i] = emit_from_lane(l, scaling->b.data, giver);
		sums[i] = EMIT(l, CVT_F64_F32, sums[i]);
	}
	for (unsigned int block = 0; block < scaling->nr_blocks; block++) {
		struct ir_value *of_row = emit_scale(l, scaling, &scaling->a, row, block);
		struct tile part = emit_block(l, *tile, block, scaling->nr_blocks);
		struct ir_value *terms[] = { constant(l, 0), constant(l, 0) };

		multiply_tile(l, product, &part, terms);
		for (unsigned int i = 0; i < 2; i++) {
			struct ir_value *scale =
				EMIT(l, MUL_F64, of_row,
				     emit_scale(l, scaling, &scaling->b, columns[i], block));

			sums[i] = EMIT(l, FMA_F64, EMIT(l, CVT_F64_F32, terms[i]), scale, sums[i]);
		}
	}
	for (unsigned int i = 0; i < 2; i++)
		sums[i] = EMIT(l, CVT_F32_F64, sums[i]);
}

void multiply_scaled(struct lower *l, const struct product *product, const struct tile tiles[2],
		     struct fragment *sums)
{
	struct scaling scaling = get_scaling(l, product);

	for (size_t i = 0; i < 2; i++)
		multiply_blocks(l, product, &scaling, &tiles[i], i, &sums->values[2 * i]);
}
