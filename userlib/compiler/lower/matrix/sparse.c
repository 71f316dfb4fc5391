// SPDX-License-Identifier: MIT
/*
 * The metadata of a sparse product, in which two bits say where each byte, or each 16 bits, of a
 * belongs. One, two or all four lanes of a quad give those of its two rows; the ISA wants each lane
 * to have those of its own registers.
 *
 * With elements of up to a byte, a lane's word is for one register of one row. With wider ones it is
 * for one register of both rows, a half each.
 */
#include "matrix.h"

void get_indices(struct lower *l, const struct product *product, unsigned int index,
		 struct ir_value *indices[2])
{
	unsigned int depth = tile_depth(product->shape, product->a) / 2;
	bool by_bytes = element_bits(product->a) <= 8;
	unsigned int nr_givers = depth << by_bytes;
	struct ir_value *metadata = get_src(l, index, PTX_B32), *quad = emit_lane_bits(l, 2, 3);
	uint64_t selector = literal_operand(l, index + 1);

	if (selector >= QUAD_LANES / nr_givers)
		refuse(l, "its sparsity selector must be less than %u", QUAD_LANES / nr_givers);
	for (unsigned int tile = 0; tile < 2; tile++) {
		struct ir_value *start = emit_scaled(l, emit_lane_bits(l, 0, 2), by_bytes ? 8 : 4,
						     constant(l, by_bytes ? 0 : 16 * tile));
		struct ir_value *halves[] = { constant(l, 0), constant(l, 0) };

		for (unsigned int step = 0; step < depth; step++) {
			uint64_t giver = selector * nr_givers + (by_bytes ? 2 * step + tile : step);
			struct ir_value *lane = emit_quad_lane(l, quad, 1, 0, constant(l, giver));

			halves[step] = EMIT(l, SHR_U32, emit_from_lane(l, metadata, lane), start);
		}
		indices[tile] = emit_pair(l, halves[0], halves[1]);
	}
}
