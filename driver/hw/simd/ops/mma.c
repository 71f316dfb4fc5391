// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Products of 8x8 tiles, with the arithmetic of Hopper's tensor cores.
 *
 * The products and the addend are exact, but all are cut to 25 bits after the binary point of the
 * one with the largest exponent before they are summed, or to 13 if the factors have 8 bits. A
 * product's exponent is the sum of its factors', and is not normalised. An f32 result is truncated,
 * and an f16 one rounded to nearest.
 */
#include "floats.h"

#define TILE 8
/* The four lanes that hold a row or a column have two registers each. */
#define QUAD 4
#define WORDS (2 * QUAD)
#define ROW_VECTORS DIV_ROUND_UP(TILE, VGPU_LANES32)
/* A line is a row or a column, padded with zeros if a vector is longer. */
#define LINE (ROW_VECTORS * VGPU_LANES32)
#define MAX_PER_WORD 4
/* The sources that come before c. */
#define FACTOR_SOURCES 4
#define SUM_BITS 25
#define F8_SUM_BITS 13
#define EXPONENT_OF_ZERO (-1000)

struct format {
	int exponent_bits;
	int fraction_bits;
	/* The size of an element. It lies at the top of that, as tf32 does. */
	int bits;
	/* With the largest exponent, what is less than this part of 2^23 is still a number. */
	u32 finite_fractions;
};

static const struct format f16 = { 5, 10, 16, 0 }, bf16 = { 8, 7, 16, 0 }, tf32 = { 8, 10, 32, 0 },
			   f32 = { 8, 23, 32, 0 }, e5m2 = { 5, 2, 8, 0 },
			   e4m3 = { 4, 3, 8, 7 << 20 };

/* How floats are multiplied. All but the formats of 8 bits is known when a handler is compiled. */
struct rule {
	const struct format *out, *a, *b;
	u32 per_word;
	/* What the terms keep after the point. */
	int sum_bits;
};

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
	vs32 subnormal = field == 0;
	vs32 special = (field == 2 * bias(format) + 1) & (fraction >= format->finite_fractions);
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

static __always_inline vu32 align(struct terms x, vs32 top, struct rule rule)
{
	vs32 shift = larger(x.exponent - top, (vs32){} - 64) + rule.sum_bits;

	return (vu32) __builtin_convertvector(x.significand * (vf32)((shift + 127) << 23), vs32);
}

/*
 * Packs sum * 2^(@top - the rule's sum_bits), unless @probe is not finite. Zero has no sign. An f32
 * keeps no more bits than the sum has after the point.
 */
static __always_inline u32 pack(s64 sum, int top, float probe, struct rule rule)
{
	const struct format *format = rule.out;
	const u32 sign = 1u << (format->bits - 1), infinity = sign - (1u << format->fraction_bits);
	u64 size = sum < 0 ? -sum : sum;
	int exponent, shift;

	if (probe - probe != 0)
		return probe > 0 ? infinity : probe < 0 ? sign | infinity : sign - 1;
	if (!size)
		return 0;
	if (rule.sum_bits < format->fraction_bits)
		size &= ~(U64_MAX >> __builtin_clzll(size) >> (rule.sum_bits + 1));
	exponent = max(top - rule.sum_bits + 63 - __builtin_clzll(size), 1 - bias(format));
	shift = exponent - format->fraction_bits - (top - rule.sum_bits);
	if (format == &f16 && shift > 0)
		size += (1ull << (shift - 1)) - 1 + (size >> shift & 1);
	size = shift > 0 ? size >> shift : size << -shift;
	size += (u64)(exponent + bias(format) - 1) << format->fraction_bits;
	return min_t(u64, size, infinity) | (sum < 0 && size ? sign : 0);
}

/* The factors of one row of a: a line of the first elements of its words, then the second. */
struct factors {
	float significand[MAX_PER_WORD * LINE] __aligned(sizeof(vf32));
	s32 exponent[MAX_PER_WORD * LINE];
};

/*
 * The factors of some columns of b. To spare the stack, a float of 8 bits has its exponent in the
 * low half of its significand.
 */
union columns {
	struct terms wide[2 * WORDS];
	vu32 narrow[MAX_PER_WORD * WORDS];
};

static __always_inline void set_column_terms(union columns *b, u32 k, struct terms terms,
					     struct rule rule)
{
	if (rule.per_word < MAX_PER_WORD)
		b->wide[k] = terms;
	else
		b->narrow[k] = (vu32)terms.significand | ((vu32)terms.exponent & U16_MAX);
}

static __always_inline struct terms column_terms(const union columns *b, u32 k, struct rule rule)
{
	if (rule.per_word < MAX_PER_WORD)
		return b->wide[k];
	return (struct terms){ (vf32)(b->narrow[k] & ~(u32)U16_MAX),
			       (vs32)(b->narrow[k] << 16) >> 16 };
}

static __always_inline struct terms product(const struct factors *a, const union columns *b, u32 k,
					    struct rule rule)
{
	const u32 n = k + k / WORDS * (LINE - WORDS);
	const struct terms terms = column_terms(b, k, rule);

	return (struct terms){ a->significand[n] * terms.significand,
			       a->exponent[n] + terms.exponent };
}

/* Row @row of the result, for the columns of vector @v, whose factors are @b. */
static __always_inline void float_row(struct tile *tile, u32 row, u32 v, const union columns *b,
				      struct rule rule)
{
	const u32 count = WORDS * rule.per_word;
	struct terms c = unpack(tile->c[row].vector[v], 0, rule.out);
	/* The hardware aligns to no exponent below this. */
	vs32 top = larger(c.exponent, (vs32){} - bias(rule.out) - 6);
	vf32 probe = c.significand;
	/* Two sums, because all the terms together can overflow a lane. */
	vu32 even, odd = {};
	struct factors a;

	for (u32 i = 0; i < rule.per_word * ROW_VECTORS; i++) {
		struct terms some = unpack(tile->a[row].vector[i % ROW_VECTORS], i / ROW_VECTORS,
					   rule.a);

		((vf32 *)a.significand)[i] = some.significand;
		((vs32 *)a.exponent)[i] = some.exponent;
	}
	for (u32 k = 0; k < count; k++) {
		top = larger(top, product(&a, b, k, rule).exponent);
		probe += product(&a, b, k, rule).significand;
	}
	even = align(c, top, rule);
	for (u32 k = 0; k < count; k += 2) {
		even += align(product(&a, b, k, rule), top, rule);
		odd += align(product(&a, b, k + 1, rule), top, rule);
	}
	for (u32 i = 0; i < TILE / ROW_VECTORS; i++)
		tile->c[row].word[v * VGPU_LANES32 + i] = pack((s64)(s32)even[i] + (s32)odd[i],
							       top[i], probe[i], rule);
}

static __always_inline void float_rows(struct tile *tile, u32 first, u32 end, struct rule rule)
{
	union columns b;

	for (u32 v = 0; v < ROW_VECTORS; v++) {
		for (u32 k = 0; k < WORDS * rule.per_word; k++)
			set_column_terms(&b, k,
					 unpack(tile->b[k % WORDS].vector[v], k / WORDS, rule.b),
					 rule);
		for (u32 row = first; row < end; row++)
			float_row(tile, row, v, &b, rule);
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

/* Each of these computes the rows from @first up to @end. */
typedef void multiply_fn(struct tile *tile, u32 first, u32 end, u32 mod);

static void multiply_s32_b8(struct tile *tile, u32 first, u32 end, u32 mod)
{
	for (u32 row = first; row < end; row++)
		for (u32 v = 0; v < ROW_VECTORS; v++)
			tile->c[row].vector[v] = integer_row(tile, row, v, mod);
}

#define MULTIPLY_FLOATS(out, in, ...)                                                              \
	static noinline void multiply_##out##_##in(struct tile *tile, u32 first, u32 end, u32 mod) \
	{                                                                                          \
		float_rows(tile, first, end, (struct rule){ &(out), __VA_ARGS__ });                \
	}
#define F8_FORMATS mod &VGPU_E5M2_A ? &e5m2 : &e4m3, mod &VGPU_E5M2_B ? &e5m2 : &e4m3

MULTIPLY_FLOATS(f16, f16, &f16, &f16, 2, SUM_BITS)
MULTIPLY_FLOATS(f32, f16, &f16, &f16, 2, SUM_BITS)
MULTIPLY_FLOATS(f32, bf16, &bf16, &bf16, 2, SUM_BITS)
MULTIPLY_FLOATS(f32, tf32, &tf32, &tf32, 1, SUM_BITS)
MULTIPLY_FLOATS(f16, f8, F8_FORMATS, MAX_PER_WORD, F8_SUM_BITS)
MULTIPLY_FLOATS(f32, f8, F8_FORMATS, MAX_PER_WORD, F8_SUM_BITS)

/* What tells the instructions apart. */
struct product {
	multiply_fn *multiply;
	u32 nr_results;
	/* The bits of a that an index places, or 0 if a is dense. */
	u32 indexed_bits;
};

/* @src is two registers of a and two of b. */
static void multiply_dense(struct tile *tile, const struct vgpu_source *src, u32 warp,
			   const struct product *product, u32 mod)
{
	for (u32 r = 0; r < 2; r++) {
		const u32 *a = vgpu_source_warp(src[r], warp),
			  *b = vgpu_source_warp(src[2 + r], warp);

		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
			tile->a[lane / QUAD].word[r * QUAD + lane % QUAD] = a[lane];
			tile->b[r * QUAD + lane % QUAD].word[lane / QUAD] = b[lane];
		}
	}
	product->multiply(tile, 0, TILE, mod);
}

/* The parts of @bits each that @indices pick from two words of the columns of vector @v. */
static __always_inline vu32 pick(const union line words[2], u32 v, u32 indices, u32 bits)
{
	vu32 picked = {};

	for (u32 at = 0; at < 32; at += bits, indices >>= 2) {
		u32 start = (indices & 3) * bits + (bits == 8 ? at / 16 * 32 : 0);

		picked |= words[start / 32].vector[v] >> start % 32 << (32 - bits) >>
			  (32 - bits - at);
	}
	return picked;
}

/* @src is a pair of a, two pairs of b, and the indices. Each row gets a dense b of its own. */
static noinline void multiply_sparse(struct tile *tile, const struct vgpu_source *src, u32 warp,
				     const struct product *product, u32 mod)
{
	const u64 *a = vgpu_source_warp(src[0], warp);
	const u32 *indices = vgpu_source_warp(src[3], warp);
	union line b[2 * WORDS] = {};

	for (u32 r = 0; r < 4; r++) {
		const u64 *pairs = vgpu_source_warp(src[1 + r / 2], warp);

		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++)
			b[r * QUAD + lane % QUAD].word[lane / QUAD] = pairs[lane] >> r % 2 * 32;
	}
	for (u32 row = 0; row < TILE; row++) {
		for (size_t w = 0; w < WORDS; w++) {
			u32 lane = row * QUAD + w % QUAD, own = indices[lane] >> w / QUAD * 16;

			tile->a[row].word[w] = a[lane] >> w / QUAD * 32;
			for (u32 v = 0; v < ROW_VECTORS; v++)
				tile->b[w].vector[v] = product->indexed_bits == 8 ?
							       pick(&b[2 * w], v, own, 8) :
							       pick(&b[2 * w], v, own, 16);
		}
		product->multiply(tile, row, row + 1, mod);
	}
}

static void gather_sums(struct tile *tile, const struct vgpu_source *src, u32 nr_results, u32 warp)
{
	const u32 *c = vgpu_source_warp(src[0], warp);
	const u32 *next = vgpu_source_warp(src[nr_results - 1], warp);

	for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
		u32 *pair = &tile->c[lane / QUAD].word[2 * (size_t)(lane % QUAD)];

		pair[0] = c[lane];
		pair[1] = nr_results == 2 ? next[lane] : c[lane] >> 16;
	}
}

static void scatter_sums(const struct tile *tile, u32 *const *dst, u32 nr_results, u32 warp)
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
				    const struct product *product)
{
	const u32 nr_results = product->nr_results;
	struct vgpu_source src[FACTOR_SOURCES + 2] = {};
	struct tile tile;
	u32 *dst[2] = {};

	if (LINE > TILE)
		memset(&tile, 0, sizeof(tile));
	for (u32 i = 0; i < FACTOR_SOURCES + nr_results; i++)
		src[i] = vgpu_source(gang, vgpu_operand(gang, op, nr_results + i));
	for (u32 i = 0; i < nr_results; i++)
		dst[i] = vgpu_set_varying(vgpu_operand(gang, op, i), 32);
	for_each_bit(warp, gang->warps) {
		gather_sums(&tile, src + FACTOR_SOURCES, nr_results, warp);
		if (product->indexed_bits)
			multiply_sparse(&tile, src, warp, product, op->mod);
		else
			multiply_dense(&tile, src, warp, product, op->mod);
		scatter_sums(&tile, dst, nr_results, warp);
	}
}

#define MMA(types, nr_results, indexed_bits)                                                     \
	VGPU_HANDLER(mma_##types)                                                                \
	{                                                                                        \
		multiply_tiles(gang, op, &(struct product){ multiply_##types, nr_results, 0 });  \
	}                                                                                        \
	VGPU_HANDLER(mma_sp_##types)                                                             \
	{                                                                                        \
		multiply_tiles(gang, op,                                                         \
			       &(struct product){ multiply_##types, nr_results, indexed_bits }); \
	}

MMA(f16_f16, 1, 16)
MMA(f32_f16, 2, 16)
MMA(f32_bf16, 2, 16)
MMA(f32_tf32, 2, 16)
MMA(f16_f8, 1, 8)
MMA(f32_f8, 2, 8)
MMA(s32_b8, 2, 8)
