// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Products of 8x8 tiles, with the arithmetic of Hopper's tensor cores.
 *
 * The products and the addend are exact, but all are cut to 25 bits after the binary point of the
 * one with the largest exponent before they are summed. A product's exponent is the sum of its
 * factors', and is not normalised. An f32 result is truncated, and an f16 one rounded to nearest.
 */
#include "floats.h"

#define TILE 8
/* The four lanes that hold a row or a column have two registers each. */
#define QUAD 4
#define WORDS (2 * QUAD)
#define ROW_VECTORS DIV_ROUND_UP(TILE, VGPU_LANES32)
/* A line is a row or a column, padded with zeros if a vector is longer. */
#define LINE (ROW_VECTORS * VGPU_LANES32)
#define SUM_FRACTION_BITS 25
#define EXPONENT_OF_ZERO (-1000)

struct format {
	int exponent_bits;
	int fraction_bits;
	/* The size of an element. It lies at the top of that, as tf32 does. */
	int bits;
};

static const struct format f16 = { 5, 10, 16 }, bf16 = { 8, 7, 16 }, tf32 = { 8, 10, 32 },
			   f32 = { 8, 23, 32 };

/* One warp's operands, by row or column, and its results in place of @c. */
struct tile {
	union line {
		u32 word[LINE];
		vu32 vector[ROW_VECTORS];
	} a[TILE], b[WORDS], c[TILE];
};

/* significand * 2^exponent. The significand of an infinity or a NaN is that itself. */
struct terms {
	vf32 significand;
	vs32 exponent;
};

static __always_inline int bias(const struct format *format)
{
	return (1 << (format->exponent_bits - 1)) - 1;
}

static __always_inline struct terms unpack(vu32 words, u32 element, const struct format *format)
{
	vu32 top = words << (32 - format->bits * (element + 1));
	vs32 field = (vs32)(top << 1 >> (32 - format->exponent_bits));
	vu32 fraction = top << (1 + format->exponent_bits) >>
			(32 - format->fraction_bits) << (23 - format->fraction_bits);
	vs32 subnormal = field == 0, special = field == 2 * bias(format) + 1;
	vu32 one = (vu32)vgpu_float32(1);
	vf32 size = (vf32)(fraction | one | ((vu32)special & VGPU_INFINITY32)) -
		    (vf32)((vu32)subnormal & one);

	return (struct terms){ vgpu_with_sign32(vgpu_abs32(size), (vf32)top),
			       field - subnormal - bias(format) +
				       ((size == 0) & EXPONENT_OF_ZERO) };
}

static __always_inline vs32 larger(vs32 a, vs32 b)
{
	return (vs32)vgpu_select32(a > b, (vu32)a, (vu32)b);
}

static __always_inline vu32 align(struct terms x, vs32 top)
{
	vs32 shift = larger(x.exponent - top, (vs32){} - 64) + SUM_FRACTION_BITS;

	return (vu32) __builtin_convertvector(x.significand * (vf32)((shift + 127) << 23), vs32);
}

/* Packs sum * 2^(@top - SUM_FRACTION_BITS), unless @probe is not finite. Zero has no sign. */
static __always_inline u32 pack(s64 sum, int top, float probe, const struct format *format)
{
	const u32 sign = 1u << (format->bits - 1), infinity = sign - (1u << format->fraction_bits);
	u64 size = sum < 0 ? -sum : sum;
	int exponent, shift;

	if (probe - probe != 0)
		return probe > 0 ? infinity : probe < 0 ? sign | infinity : sign - 1;
	if (!size)
		return 0;
	exponent = max(top - SUM_FRACTION_BITS + 63 - __builtin_clzll(size), 1 - bias(format));
	shift = exponent - format->fraction_bits - (top - SUM_FRACTION_BITS);
	if (format == &f16 && shift > 0)
		size += (1ull << (shift - 1)) - 1 + (size >> shift & 1);
	size = shift > 0 ? size >> shift : size << -shift;
	size += (u64)(exponent + bias(format) - 1) << format->fraction_bits;
	return min_t(u64, size, infinity) | (sum < 0 && size ? sign : 0);
}

/* The factors of one row of a: a line of the first elements of its words, then the second. */
struct factors {
	float significand[2 * LINE] __aligned(sizeof(vf32));
	s32 exponent[2 * LINE];
};

static __always_inline struct terms product(const struct factors *a, const struct terms *b, u32 k)
{
	const u32 n = k + k / WORDS * (LINE - WORDS);

	return (struct terms){ a->significand[n] * b[k].significand,
			       a->exponent[n] + b[k].exponent };
}

/* Row @row of the result, for the columns of vector @v, whose factors are @b. */
static __always_inline void float_row(struct tile *tile, u32 row, u32 v, const struct terms *b,
				      const struct format *in, const struct format *out)
{
	const u32 count = WORDS * 32 / in->bits;
	struct terms c = unpack(tile->c[row].vector[v], 0, out);
	/* The hardware aligns to no exponent below this. */
	vs32 top = larger(c.exponent, (vs32){} - bias(out) - 6);
	vf32 probe = c.significand;
	/* Two sums, because all the terms together can overflow a lane. */
	vu32 even, odd = {};
	struct factors a;

	for (u32 i = 0; i < count / WORDS * ROW_VECTORS; i++) {
		struct terms some = unpack(tile->a[row].vector[i % ROW_VECTORS], i / ROW_VECTORS,
					   in);

		((vf32 *)a.significand)[i] = some.significand;
		((vs32 *)a.exponent)[i] = some.exponent;
	}
	for (u32 k = 0; k < count; k++) {
		top = larger(top, product(&a, b, k).exponent);
		probe += product(&a, b, k).significand;
	}
	even = align(c, top);
	for (u32 k = 0; k < count; k += 2) {
		even += align(product(&a, b, k), top);
		odd += align(product(&a, b, k + 1), top);
	}
	for (u32 i = 0; i < TILE / ROW_VECTORS; i++)
		tile->c[row].word[v * VGPU_LANES32 + i] = pack((s64)(s32)even[i] + (s32)odd[i],
							       top[i], probe[i], out);
}

static __always_inline void float_tile(struct tile *tile, const struct format *in,
				       const struct format *out)
{
	struct terms b[2 * WORDS];

	for (u32 v = 0; v < ROW_VECTORS; v++) {
		for (u32 k = 0; k < WORDS * 32u / in->bits; k++)
			b[k] = unpack(tile->b[k % WORDS].vector[v], k / WORDS, in);
		for (u32 row = 0; row < TILE; row++)
			float_row(tile, row, v, b, in, out);
	}
}

static __always_inline vs32 byte_of(vu32 words, u32 n, bool is_signed)
{
	words <<= 24 - 8 * n;
	return is_signed ? (vs32)words >> 24 : (vs32)(words >> 24);
}

static __always_inline vu32 integer_row(const struct tile *tile, u32 row, u32 v, u32 mod)
{
	vu32 c = tile->c[row].vector[v], total;
	vs32 sum = {};

	for (u32 k = 0; k < 4 * WORDS; k++)
		sum += byte_of(vgpu_splat32(tile->a[row].word[k / 4]), k % 4, mod & VGPU_SIGNED_A) *
		       byte_of(tile->b[k / 4].vector[v], k % 4, mod & VGPU_SIGNED_B);
	total = c + (vu32)sum;
	if (!(mod & VGPU_SIGNED_SAT))
		return total;
	return vgpu_select32((vs32)((total ^ c) & (total ^ (vu32)sum)) < 0, (c >> 31) + S32_MAX,
			     total);
}

static void multiply_s32_b8(struct tile *tile, u32 mod)
{
	for (u32 row = 0; row < TILE; row++)
		for (u32 v = 0; v < ROW_VECTORS; v++)
			tile->c[row].vector[v] = integer_row(tile, row, v, mod);
}

/* @src is two registers of a, two of b, and @nr_results of c. */
static void gather_tile(struct tile *tile, const struct vgpu_source *src, u32 nr_results, u32 warp)
{
	const u32 *c = vgpu_source_warp(src[4], warp);
	const u32 *next = vgpu_source_warp(src[3 + nr_results], warp);

	for (u32 r = 0; r < 2; r++) {
		const u32 *a = vgpu_source_warp(src[r], warp),
			  *b = vgpu_source_warp(src[2 + r], warp);

		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
			tile->a[lane / QUAD].word[r * QUAD + lane % QUAD] = a[lane];
			tile->b[r * QUAD + lane % QUAD].word[lane / QUAD] = b[lane];
		}
	}
	for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
		u32 *pair = &tile->c[lane / QUAD].word[2 * (size_t)(lane % QUAD)];

		pair[0] = c[lane];
		pair[1] = nr_results == 2 ? next[lane] : c[lane] >> 16;
	}
}

static void scatter_tile(const struct tile *tile, u32 *const *dst, u32 nr_results, u32 warp)
{
	for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
		const u32 *pair = &tile->c[lane / QUAD].word[2 * (size_t)(lane % QUAD)];

		dst[0][warp * VGPU_WARP_SIZE + lane] = nr_results == 2 ? pair[0] :
									 pair[0] | pair[1] << 16;
		if (nr_results == 2)
			dst[1][warp * VGPU_WARP_SIZE + lane] = pair[1];
	}
}

static noinline void multiply_tiles(struct vgpu_gang *gang, const struct vgpu_op *op,
				    u32 nr_results, void (*multiply)(struct tile *tile, u32 mod))
{
	struct vgpu_source src[6] = {};
	struct tile tile;
	u32 *dst[2] = {};

	if (LINE > TILE)
		memset(&tile, 0, sizeof(tile));
	for (u32 i = 0; i < 4 + nr_results; i++)
		src[i] = vgpu_source(gang, vgpu_operand(gang, op, nr_results + i));
	for (u32 i = 0; i < nr_results; i++)
		dst[i] = vgpu_set_varying(vgpu_operand(gang, op, i), 32);
	for_each_bit(warp, gang->warps) {
		gather_tile(&tile, src, nr_results, warp);
		multiply(&tile, op->mod);
		scatter_tile(&tile, dst, nr_results, warp);
	}
}

VGPU_HANDLER(mma_s32_b8)
{
	multiply_tiles(gang, op, 2, multiply_s32_b8);
}

#define FLOAT_MMA(out, in)                                                        \
	static noinline void multiply_##out##_##in(struct tile *tile, u32 mod)    \
	{                                                                         \
		float_tile(tile, &(in), &(out));                                  \
	}                                                                         \
	VGPU_HANDLER(mma_##out##_##in)                                            \
	{                                                                         \
		multiply_tiles(gang, op, (out).bits / 16, multiply_##out##_##in); \
	}

FLOAT_MMA(f16, f16)
FLOAT_MMA(f32, f16)
FLOAT_MMA(f32, bf16)
FLOAT_MMA(f32, tf32)
