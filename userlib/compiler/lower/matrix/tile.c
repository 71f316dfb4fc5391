// SPDX-License-Identifier: MIT
/*
 * The product of one tile. What Hopper's tensor cores lack, NVIDIA's assembler builds from what
 * they have, and this takes the same steps wherever those decide the rounding.
 */
#include "matrix.h"

#define NR_REGISTERS(array) (sizeof(array) / sizeof((array)[0]))
#define DENSE_AND_SPARSE(NAME) { VGPU_OP_MMA_##NAME, VGPU_OP_MMA_SP_##NAME }

static enum vgpu_opcode tile_opcode(const struct product *product)
{
	static const enum vgpu_opcode to_32_bits[][2] = {
		[ELEMENT_F16] = DENSE_AND_SPARSE(F32_F16),
		[ELEMENT_BF16] = DENSE_AND_SPARSE(F32_BF16),
		[ELEMENT_TF32] = DENSE_AND_SPARSE(F32_TF32),
		[ELEMENT_S8] = DENSE_AND_SPARSE(S32_B8),
		[ELEMENT_U8] = DENSE_AND_SPARSE(S32_B8),
		[ELEMENT_E4M3] = DENSE_AND_SPARSE(F32_F8),
		[ELEMENT_E5M2] = DENSE_AND_SPARSE(F32_F8),
	};
	static const enum vgpu_opcode to_f16[][2] = { DENSE_AND_SPARSE(F16_F16),
						      DENSE_AND_SPARSE(F16_F8) };

	if (product->c == ELEMENT_F16)
		return to_f16[product->a != ELEMENT_F16][product->is_sparse];
	return to_32_bits[product->a][product->is_sparse];
}

static unsigned int tile_mod(const struct product *product)
{
	return (product->a == ELEMENT_S8 ? VGPU_SIGNED_A : 0) |
	       (product->b == ELEMENT_S8 ? VGPU_SIGNED_B : 0) |
	       (product->saturates ? VGPU_SIGNED_SAT : 0) |
	       (product->a == ELEMENT_E5M2 ? VGPU_E5M2_A : 0) |
	       (product->b == ELEMENT_E5M2 ? VGPU_E5M2_B : 0);
}

static struct ir_value *or_zero(struct lower *l, struct ir_value *value)
{
	return value ?: constant(l, 0);
}

static struct ir_value *emit_two(struct lower *l, struct ir_value *const *registers)
{
	return EMIT(l, PACK, or_zero(l, registers[0]), or_zero(l, registers[1]));
}

/* For the types that the ISA has an instruction for. */
static void multiply_directly(struct lower *l, const struct product *product,
			      const struct tile *tile, struct ir_value **sums)
{
	unsigned int width = tile_width(product->c);
	struct ir_value *sources[] = { or_zero(l, tile->a[0]),
				       or_zero(l, tile->a[1]),
				       or_zero(l, tile->b[0]),
				       or_zero(l, tile->b[1]),
				       sums[0],
				       sums[width - 1] };

	if (product->is_sparse) {
		sources[0] = emit_two(l, tile->a);
		sources[1] = emit_two(l, tile->b);
		sources[2] = emit_two(l, tile->b + 2);
		sources[3] = tile->indices;
	}
	sums[0] = emit(l, tile_opcode(product), tile_mod(product), 0, sources, 4 + width);
	if (width == 2)
		sums[1] = result(sums[0], 1);
}

static void multiply_f64(struct lower *l, const struct product *product, const struct tile *tile,
			 struct ir_value **sums)
{
	sums[0] = EMIT_MOD(l, MMA_F64, product->round, tile->a[0], tile->b[0], sums[0], sums[1]);
	sums[1] = result(sums[0], 1);
}

/* Some elements of a register, as a wider type. */
typedef struct ir_value *widen_fn(struct lower *l, enum element type, struct ir_value *word,
				  unsigned int index);

static void widen_registers(struct lower *l, widen_fn *widen, enum element type, unsigned int index,
			    struct ir_value **registers, size_t count)
{
	for (size_t i = 0; i < count && registers[i]; i++)
		registers[i] = widen(l, type, registers[i], index);
}

static struct tile widen_tile(struct lower *l, const struct product *product, struct tile tile,
			      widen_fn *widen, unsigned int index)
{
	widen_registers(l, widen, product->a, index, tile.a, NR_REGISTERS(tile.a));
	widen_registers(l, widen, product->b, index, tile.b, NR_REGISTERS(tile.b));
	return tile;
}

static struct ir_value *emit_complement(struct lower *l, enum element type, struct ir_value *word,
					unsigned int index)
{
	return emit_int_const(l, INT_XOR, PTX_U32, word, UINT32_MAX);
}

/* Integers of less than a byte, one of each byte at a time. Their sum cannot overflow. */
static void add_planes(struct lower *l, const struct product *product, const struct tile *tile,
		       struct ir_value **sums)
{
	struct product of_bytes = *product;

	of_bytes.a = product->a == ELEMENT_S4 ? ELEMENT_S8 : ELEMENT_U8;
	of_bytes.b = product->b == ELEMENT_S4 ? ELEMENT_S8 : ELEMENT_U8;
	of_bytes.saturates = false;
	for (unsigned int i = 0; i < 8 / element_bits(product->a); i++) {
		struct tile plane = widen_tile(l, product, *tile, emit_as_bytes, i);

		multiply_directly(l, &of_bytes, &plane, sums);
	}
}

/* Two bits differ if one is set and the other is not, one way round or the other. */
static void count_differences(struct lower *l, const struct product *product,
			      const struct tile *tile, struct ir_value **sums)
{
	struct tile not_a = *tile, not_b = *tile;

	widen_registers(l, emit_complement, product->a, 0, not_a.a, NR_REGISTERS(tile->a));
	widen_registers(l, emit_complement, product->b, 0, not_b.b, NR_REGISTERS(tile->b));
	add_planes(l, product, &not_a, sums);
	add_planes(l, product, &not_b, sums);
}

static void multiply_and_saturate(struct lower *l, const struct product *product,
				  const struct tile *tile, struct ir_value **sums)
{
	struct ir_value *terms[] = { constant(l, 0), constant(l, 0) };

	add_planes(l, product, tile, terms);
	for (unsigned int i = 0; i < 2; i++) {
		struct ir_value *total = EMIT(l, MADW_S32, terms[i], constant(l, 1),
					      emit_widen(l, PTX_S32, sums[i]));

		sums[i] = EMIT(l, LO, emit_saturate(l, PTX_S64, total, 32, true));
	}
}

/*
 * A pair of a sparse register of bytes picks from the four in one lane's register of b. As f16,
 * those take the registers of two neighbouring lanes.
 */
static void spread_columns(struct lower *l, enum element type, const struct tile *tile,
			   unsigned int pair, struct tile *halves)
{
	struct ir_value *owner = emit_scaled(l, emit_lane_bits(l, 1, 4), 2, constant(l, pair));
	struct ir_value *start = emit_int_const(l, INT_MUL, PTX_U32, emit_lane_bits(l, 0, 1), 16);

	for (size_t i = 0; i < NR_REGISTERS(tile->b); i++) {
		struct ir_value *word = emit_from_lane(l, tile->b[i], owner);

		halves->b[i] = emit_as_f16x2(l, type, EMIT(l, SHR_U32, word, start), 0);
	}
	halves->indices = emit_int_const(l, INT_SHR, PTX_U32, tile->indices, 4ull * pair);
}

/* Adds the product of floats of a byte: the first two of each register as f16, then the others. */
static void add_as_f16(struct lower *l, const struct product *product, const struct tile *tile,
		       struct ir_value **sums)
{
	struct product of_halves = *product;

	of_halves.a = ELEMENT_F16;
	of_halves.b = ELEMENT_F16;
	for (unsigned int pair = 0; pair < 2; pair++) {
		struct tile halves = widen_tile(l, product, *tile, emit_as_f16x2, pair);

		if (product->is_sparse)
			spread_columns(l, product->b, tile, pair, &halves);
		multiply_directly(l, &of_halves, &halves, sums);
	}
}

/* The lower or the upper e2m1 of each byte, where it lies if it has a byte to itself. */
static struct ir_value *emit_unpacked(struct lower *l, enum element type, struct ir_value *word,
				      unsigned int index)
{
	return emit_int_const(l, index ? INT_SHR : INT_SHL, PTX_U32, word, 2);
}

static void add_packed(struct lower *l, const struct product *product, const struct tile *tile,
		       struct ir_value **sums)
{
	struct product unpacked = *product;

	unpacked.a = ELEMENT_E2M1;
	unpacked.b = ELEMENT_E2M1;
	for (unsigned int i = 0; i < 2; i++) {
		struct tile plane = widen_tile(l, product, *tile, emit_unpacked, i);

		add_as_f16(l, &unpacked, &plane, sums);
	}
}

/* The addend joins the finished product, in an addition that rounds to nearest. */
static void multiply_small_floats(struct lower *l, const struct product *product,
				  const struct tile *tile, struct ir_value **sums)
{
	struct ir_value *terms[] = { constant(l, 0), constant(l, 0) };

	(product->a == ELEMENT_E2M1_PACKED ? add_packed : add_as_f16)(l, product, tile, terms);
	if (product->c == ELEMENT_F16) {
		sums[0] = emit_half_add(l, PTX_F16X2, terms[0], sums[0]);
		return;
	}
	for (unsigned int i = 0; i < 2; i++)
		sums[i] = EMIT(l, ADD_F32, terms[i], sums[i]);
}

void multiply_tile(struct lower *l, const struct product *product, const struct tile *tile,
		   struct ir_value **sums)
{
	if (product->a == ELEMENT_F64)
		multiply_f64(l, product, tile, sums);
	else if (product->xors)
		count_differences(l, product, tile, sums);
	else if (element_in(product->a, ELEMENTS_NIBBLE | ELEMENT(B1)))
		(product->saturates ? multiply_and_saturate : add_planes)(l, product, tile, sums);
	else if (element_in(product->a, ELEMENTS_SMALL | ELEMENT(E2M1_PACKED)) &&
		 product->family != FAMILY_WGMMA)
		multiply_small_floats(l, product, tile, sums);
	else
		multiply_directly(l, product, tile, sums);
}
