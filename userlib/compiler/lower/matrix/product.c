// SPDX-License-Identifier: MIT
/* Which shapes and types a product may have. */
#include <stdio.h>

#include "matrix.h"

#define WARPGROUP_ROWS 64
#define WARPGROUP_MAX_COLUMNS 256
#define ELEMENTS_4_BITS (ELEMENTS_NIBBLE | ELEMENT(E2M1_PACKED))

/* With the factors that each shape takes. */
static const struct {
	struct matrix_shape shape;
	uint32_t dense, sparse, wmma;
} shapes[] = {
	{ { 8, 8, 4 }, ELEMENT(F16) | ELEMENT(F64), .wmma = ELEMENT(F64) },
	{ { 8, 8, 16 }, ELEMENTS_BYTE },
	{ { 8, 8, 32 }, ELEMENTS_NIBBLE, .wmma = ELEMENTS_NIBBLE },
	{ { 8, 8, 128 }, ELEMENT(B1), .wmma = ELEMENT(B1) },
	{ { 16, 8, 4 }, ELEMENT(TF32) | ELEMENT(F64) },
	{ { 16, 8, 8 }, ELEMENTS_HALF | ELEMENT(TF32) | ELEMENT(F64), ELEMENT(TF32) },
	{ { 16, 8, 16 },
	  ELEMENTS_HALF | ELEMENTS_BYTE | ELEMENTS_FP8 | ELEMENT(F64),
	  ELEMENTS_HALF | ELEMENT(TF32) },
	{ { 16, 8, 32 },
	  ELEMENTS_BYTE | ELEMENTS_NIBBLE | ELEMENTS_SMALL,
	  ELEMENTS_HALF | ELEMENTS_BYTE },
	{ { 16, 8, 64 }, ELEMENTS_4_BITS, ELEMENTS_BYTE | ELEMENTS_NIBBLE | ELEMENTS_SMALL },
	{ { 16, 8, 128 }, ELEMENT(B1), ELEMENTS_4_BITS },
	{ { 16, 8, 256 }, ELEMENT(B1) },
	{ { 16, 16, 8 }, .wmma = ELEMENT(TF32) },
	{ { 16, 16, 16 }, .wmma = ELEMENTS_HALF | ELEMENTS_BYTE },
	{ { 32, 8, 16 }, .wmma = ELEMENTS_HALF | ELEMENTS_BYTE },
	{ { 8, 32, 16 }, .wmma = ELEMENTS_HALF | ELEMENTS_BYTE },
};

/* The factors that go with each other, and their sums. */
static const struct {
	uint32_t factors, sums;
} partners[] = {
	{ ELEMENT(F16), ELEMENT(F16) | ELEMENT(F32) },
	{ ELEMENTS_SMALL, ELEMENT(F16) | ELEMENT(F32) },
	{ ELEMENT(BF16), ELEMENT(F32) },
	{ ELEMENT(TF32), ELEMENT(F32) },
	{ ELEMENT(E2M1_PACKED), ELEMENT(F32) },
	{ ELEMENT(F64), ELEMENT(F64) },
	{ ELEMENTS_BYTE, ELEMENT(S32) },
	{ ELEMENTS_NIBBLE, ELEMENT(S32) },
	{ ELEMENT(B1), ELEMENT(S32) },
};

static bool parse_shape(const char *word, struct matrix_shape *shape)
{
	int end = 0;

	/* NOLINTNEXTLINE(cert-err34-c): three digits cannot overflow. */
	return sscanf(word, "m%3un%3uk%3u%n", &shape->m, &shape->n, &shape->k, &end) == 3 &&
	       !word[end];
}

struct matrix_shape take_shape(struct lower *l)
{
	struct matrix_shape shape;

	need_choice(l, "sync");
	take_flag(l, "aligned");
	for (unsigned int i = 0; modifier(l, i); i++)
		if (parse_shape(modifier(l, i), &shape) && take_flag(l, modifier(l, i)))
			return shape;
	refuse(l, "its shape is missing");
}

/* A row of a is always two registers of each lane of a quad. */
static uint32_t factors_of_warpgroup(const struct product *product)
{
	struct matrix_shape shape = product->shape;

	if (shape.m != WARPGROUP_ROWS || !shape.n || shape.n % TILE_LINES ||
	    shape.n > WARPGROUP_MAX_COLUMNS)
		return 0;
	switch (product->is_sparse ? shape.k : 2 * shape.k) {
	case 16:
		return ELEMENT(TF32);
	case 32:
		return ELEMENTS_HALF;
	case 64:
		return ELEMENTS_FP8 | ELEMENTS_BYTE;
	case 512:
		return product->is_sparse ? 0 : ELEMENT(B1);
	default:
		return 0;
	}
}

uint32_t factors_of(const struct product *product)
{
	struct matrix_shape shape = product->shape;

	if (product->family == FAMILY_WGMMA)
		return factors_of_warpgroup(product);
	for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); i++) {
		if (shapes[i].shape.m != shape.m || shapes[i].shape.n != shape.n ||
		    shapes[i].shape.k != shape.k)
			continue;
		if (product->family == FAMILY_WMMA)
			return shapes[i].wmma;
		return product->is_sparse ? shapes[i].sparse : shapes[i].dense;
	}
	return 0;
}

void check_factor(struct lower *l, const struct product *product, enum element type)
{
	if (!element_in(type, factors_of(product)))
		refuse(l, "this shape is not supported for .%s", element_name(type));
}

static bool types_go_together(const struct product *product)
{
	for (size_t i = 0; i < sizeof(partners) / sizeof(partners[0]); i++)
		if (element_in(product->a, partners[i].factors))
			return element_in(product->b, partners[i].factors) &&
			       element_in(product->c, partners[i].sums) &&
			       element_in(product->d, partners[i].sums);
	return false;
}

void complete_product(struct lower *l, struct product *product)
{
	check_factor(l, product, product->a);
	if (!types_go_together(product))
		refuse(l, "the types of the matrices do not go together");
	check_factor(l, product, product->b);
	if (product->a == ELEMENT_B1) {
		product->xors = need_choice(l, "and xor");
		need_choice(l, "popc");
	} else if (product->a == ELEMENT_F64) {
		int round = take_rounding(l);

		product->round = round < 0 ? VGPU_ROUND_NEAREST : round;
	} else if (element_in(product->a, ELEMENTS_INTEGER)) {
		product->saturates = take_flag(l, "satfinite");
	}
}
