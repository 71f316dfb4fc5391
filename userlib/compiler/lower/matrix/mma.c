// SPDX-License-Identifier: MIT
/* mma and the product of wmma, a tile at a time. */
#include "matrix.h"

#define METADATA_OPERAND 4

struct factors {
	struct fragment a, b;
	/* Of each tile of a, if that is sparse. */
	struct ir_value *indices[2];
};

/* The registers that a lane has of a tile of a. */
static unsigned int depth_of_a(const struct product *product)
{
	return tile_depth(product->shape, product->a) >> product->is_sparse;
}

/* Registers @first to @first + @count of a for one tile of the sums, and those of b beside them. */
static struct tile pick_tile(const struct product *product, const struct factors *factors,
			     unsigned int index, unsigned int first, unsigned int count)
{
	unsigned int height = product->shape.m / TILE_LINES, depth = depth_of_a(product);
	struct tile tile = { .indices = product->is_sparse ? factors->indices[index] : NULL };

	for (unsigned int i = 0; i < count; i++)
		tile.a[i] = factors->a.values[factor_register(height > 1, depth, index % height,
							      first + i)];
	for (unsigned int i = 0; i < count << product->is_sparse; i++)
		tile.b[i] = factors->b.values[factor_register(false, depth << product->is_sparse,
							      index / height, first + i)];
	return tile;
}

/* Adds the product to @sums. Its shape is no wider than tall. */
static void multiply_tiles(struct lower *l, const struct product *product,
			   const struct factors *factors, struct fragment *sums)
{
	unsigned int depth = depth_of_a(product), width = tile_width(sums->type);
	/* wmma sums tf32 in two steps, which truncate in between. */
	bool in_steps = product->a == ELEMENT_F64 ||
			(product->a == ELEMENT_TF32 && product->family == FAMILY_WMMA);
	unsigned int at_once = in_steps ? 1 : depth;

	for (unsigned int index = 0; index < sums->count / width; index++) {
		for (unsigned int step = 0; step < depth; step += at_once) {
			struct tile tile = pick_tile(product, factors, index, step, at_once);

			multiply_tile(l, product, &tile, &sums->values[(size_t)index * width]);
		}
	}
}

/* wmma has eight registers for any factor of f16, and repeats what is less. */
static struct factors get_factors(struct lower *l, const struct product *product)
{
	struct matrix_shape shape = product->shape;
	unsigned int of_a = shape.m / TILE_LINES * depth_of_a(product);
	unsigned int of_b = shape.n / TILE_LINES * tile_depth(shape, product->b);
	bool repeats = product->family == FAMILY_WMMA && product->a == ELEMENT_F16;
	struct factors factors = { get_fragment(l, 1, product->a, repeats ? MAX_FRAGMENT : of_a) };

	factors.b = get_fragment(l, 2, product->b, repeats ? MAX_FRAGMENT : of_b);
	if (product->is_sparse)
		get_indices(l, product, METADATA_OPERAND, factors.indices);
	return factors;
}

static void transpose(struct product *product, struct factors *factors)
{
	struct matrix_shape shape = product->shape;

	*factors = (struct factors){ factors->b, factors->a };
	product->shape = (struct matrix_shape){ shape.n, shape.m, shape.k };
	product->a = factors->a.type;
	product->b = factors->b.type;
}

void finish_product(struct lower *l, const struct product *as_named)
{
	struct product product = *as_named;
	unsigned int nr_sums = product.shape.m * product.shape.n / VGPU_WARP_SIZE;
	struct factors factors = get_factors(l, &product);
	struct fragment sums = get_fragment(l, 3, product.c,
					    nr_sums / elements_per_register(product.c));

	if (product.d == ELEMENT_F32)
		sums = convert_sums(l, &sums, ELEMENT_F32);
	product.c = sums.type;
	if (is_transposed(product.shape))
		transpose(&product, &factors);
	emit_converge(l);
	if (product.is_scaled) {
		const struct tile tiles[] = { pick_tile(&product, &factors, 0, 0, 2),
					      pick_tile(&product, &factors, 1, 0, 2) };

		multiply_scaled(l, &product, tiles, &sums);
	} else {
		multiply_tiles(l, &product, &factors, &sums);
	}
	sums = convert_sums(l, &sums, product.d);
	set_fragment(l, 0, &sums);
}

/* A kind is one of sm_120's. The last two pack their elements, and all but the first have scales. */
static void take_kind(struct lower *l, struct product *product)
{
	enum {
		NONE = -1,
		PLAIN,
		SCALED,
		PACKED
	};
	int kind = take_choice(l, "kind::f8f6f4 kind::mxf8f6f4 kind::mxf4 kind::mxf4nvf4");
	uint32_t allowed = kind >= PACKED ? ELEMENT(E2M1) : ELEMENTS_SMALL;

	if (kind == NONE)
		return;
	if (!element_in(product->a, allowed) || !element_in(product->b, allowed) ||
	    tile_depth(product->shape, ELEMENT_E2M1) >> product->is_sparse >> (kind >= PACKED) != 2)
		refuse(l, "its kind does not go with its shape or its types");
	if (kind >= PACKED) {
		product->a = ELEMENT_E2M1_PACKED;
		product->b = ELEMENT_E2M1_PACKED;
	}
	product->is_scaled = kind >= SCALED;
	if (product->is_scaled)
		need_choice(l, "block_scale");
}

static void lower_mma(struct lower *l)
{
	struct product product = { FAMILY_MMA, take_shape(l),
				   .is_sparse = take_flag(l, "sp sp::ordered_metadata") };
	bool by_column[2];

	product.d = take_element(l, ELEMENTS_SUM);
	product.a = take_element(l, ELEMENTS_FACTOR);
	product.b = take_element(l, ELEMENTS_FACTOR);
	product.c = take_element(l, ELEMENTS_SUM);
	take_kind(l, &product);
	complete_product(l, &product);
	for (unsigned int i = 0; i < 2; i++)
		by_column[i] = need_choice(l, "row col");
	if (product.shape.k == 4 && product.a == ELEMENT_F16)
		return finish_quad_pairs(l, &product, by_column);
	if (by_column[0] || !by_column[1])
		refuse(l, "this shape needs the layouts .row.col");
	finish_product(l, &product);
}

const struct lower_rule lower_mma_rules[] = {
	{ "mma", lower_mma },
	{},
};
