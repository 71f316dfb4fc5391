// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The arithmetic of Hopper's tensor cores.
 *
 * The products and the addend are exact, but all are cut to 25 bits after the binary point of the
 * one with the largest exponent before they are summed, or to 13 if the factors have 8 bits. A
 * product's exponent is the sum of its factors', and is not normalised. An f32 result is truncated,
 * and an f16 one rounded to nearest.
 *
 * A first pass finds that largest exponent, the top, for each result. If it is moderate, every
 * product that counts is exact as an f32, and the second pass is a few operations for each. Other
 * rows, and those with an infinity or a NaN, keep significands and exponents apart.
 */
#include "mma.h"

#define SUM_BITS 25
#define F8_SUM_BITS 13
#define F32_FRACTION_BITS 23
#define F32_BIAS 127

/* So far out that no other factor brings a product's exponent back among those of numbers. */
#define EXPONENT_OF_ZERO (-1000)
#define EXPONENT_OF_SPECIAL 3000
#define LOWEST_NONZERO_TOP (EXPONENT_OF_ZERO / 2)
#define LOWEST_MODERATE_TOP (-100)
#define HIGHEST_MODERATE_TOP 120

struct format {
	int exponent_bits;
	int fraction_bits;
	/* The size of an element. It lies at the top of that, as tf32 does. */
	int bits;
	/* With the largest exponent, a fraction below this part of 2^23 is still a number. */
	int finite_fractions;
};

static const struct format f16 = { 5, 10, 16, 0 }, bf16 = { 8, 7, 16, 0 }, tf32 = { 8, 10, 32, 0 },
			   f32 = { 8, 23, 32, 0 }, e5m2 = { 5, 2, 8, 0 },
			   e4m3 = { 4, 3, 8, 7 << 20 };

struct rule {
	const struct format *out, *a, *b;
	/* The factors in a word. */
	u32 per_word;
	/* What the terms keep after the point. */
	int sum_bits;
};

/* significand * 2^exponent. The significand of an infinity or a NaN is that itself. */
struct terms {
	vf32 significand;
	vs32 exponent;
};

/* One element of each word of a row of a, to be taken one by one. */
union scalars {
	float value[LINE];
	s32 exponent[LINE];
	vu32 vector[ROW_VECTORS];
};

/* The state of one vector of columns in each row. */
struct sums {
	vs32 top[TILE];
	/* The even and the odd elements of the words, because all terms together can overflow. */
	vu32 part[2][TILE];
};

static __always_inline int bias(const struct format *format)
{
	return (1 << (format->exponent_bits - 1)) - 1;
}

static __always_inline vf32 power_of_two(vs32 exponent)
{
	return (vf32)((exponent + F32_BIAS) << F32_FRACTION_BITS);
}

/* The element at the top of a word, with zeroes below it. */
static __always_inline vu32 element_of(vu32 words, u32 element, const struct format *format)
{
	return words << (32 - format->bits * (element + 1)) &
	       ~0u << (31 - format->exponent_bits - format->fraction_bits);
}

static __always_inline vs32 is_special(vs32 size, const struct format *format)
{
	const int ones = 2 * bias(format) + 1;

	return size >= (ones << F32_FRACTION_BITS | format->finite_fractions)
			       << (8 - format->exponent_bits);
}

static __always_inline vs32 exponent_of(vu32 words, u32 element, const struct format *format)
{
	vs32 size = (vs32)element_of(words, element, format) & S32_MAX;

	return vgpu_max_s32(size >> (31 - format->exponent_bits), (vs32){} + 1) - bias(format) +
	       ((size == 0) & EXPONENT_OF_ZERO) + (is_special(size, format) & EXPONENT_OF_SPECIAL);
}

/* Of a finite element. It uses no subnormal f32 that the element is not, since those are slow. */
static __always_inline vf32 value_of(vu32 words, u32 element, const struct format *format)
{
	vu32 bits = element_of(words, element, format), size = bits & S32_MAX;
	const u32 rebias = (F32_BIAS - bias(format)) << F32_FRACTION_BITS;
	vu32 subnormal, smallest = vgpu_splat32(rebias + (1u << F32_FRACTION_BITS));

	if (!rebias)
		return (vf32)bits;
	size >>= 8 - format->exponent_bits;
	subnormal = (vu32)((vs32)size < 1 << F32_FRACTION_BITS);
	size += rebias + (subnormal & 1u << F32_FRACTION_BITS);
	return vgpu_with_sign32((vf32)size - (vf32)(subnormal & smallest), (vf32)bits);
}

static __always_inline struct terms unpack(vu32 words, u32 element, const struct format *format)
{
	vu32 bits = element_of(words, element, format), one = (vu32)vgpu_float32(1);
	vs32 size = (vs32)bits & S32_MAX, subnormal = size >> (31 - format->exponent_bits) == 0;
	vu32 fraction = bits << (1 + format->exponent_bits) >> (32 - F32_FRACTION_BITS);
	vf32 significand = (vf32)(fraction | one |
				  ((vu32)is_special(size, format) & VGPU_INFINITY32)) -
			   (vf32)((vu32)subnormal & one);

	return (struct terms){ vgpu_with_sign32(vgpu_abs32(significand), (vf32)bits),
			       exponent_of(words, element, format) };
}

static __always_inline vu32 align(struct terms x, vs32 top, int sum_bits)
{
	vs32 shift = vgpu_max_s32(x.exponent - top, (vs32){} - 64) + sum_bits;

	return (vu32) __builtin_convertvector(x.significand * power_of_two(shift), vs32);
}

/*
 * Packs sum * 2^(@top - the rule's sum_bits). Zero has no sign. An f32 keeps no more bits than the
 * sum has after the point.
 */
static __always_inline u32 pack(s64 sum, int top, struct rule rule)
{
	const struct format *format = rule.out;
	const u32 sign = 1u << (format->bits - 1), infinity = sign - (1u << format->fraction_bits);
	u64 size = sum < 0 ? -sum : sum;
	int exponent, shift;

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

static u32 pack_special(float value, const struct format *format)
{
	const u32 sign = 1u << (format->bits - 1), infinity = sign - (1u << format->fraction_bits);

	return value > 0 ? infinity : value < 0 ? sign | infinity : sign - 1;
}

/* The hardware aligns to no exponent below this. */
static __always_inline vs32 raised(vs32 top, const struct format *out)
{
	return vgpu_max_s32(top, (vs32){} - bias(out) - 6);
}

/* The second pass for any numbers, on vector @v of a row. */
static noinline void sum_carefully(struct tile *tile, u32 row, u32 v, const vs32 *largest,
				   const struct rule *rule)
{
	const vs32 top = raised(*largest, rule->out);
	struct terms c = unpack(tile->c[row].vector[v], 0, rule->out);
	vu32 part[2] = { align(c, top, rule->sum_bits) };
	/* Is not finite if a term is not. */
	vf32 probe = c.significand;

	for (u32 element = 0; element < rule->per_word; element++) {
		union scalars significands, exponents;

		for (u32 i = 0; i < ROW_VECTORS; i++) {
			struct terms a = unpack(tile->a[row].vector[i], element, rule->a);

			significands.vector[i] = (vu32)a.significand;
			exponents.vector[i] = (vu32)a.exponent;
		}
		for (u32 w = 0; w < WORDS; w++) {
			struct terms term = unpack(tile->b[w].vector[v], element, rule->b);

			term.significand *= significands.value[w];
			term.exponent += exponents.exponent[w];
			probe += term.significand;
			part[element % 2] += align(term, top, rule->sum_bits);
		}
	}
	for (u32 i = 0; i < TILE / ROW_VECTORS; i++)
		tile->c[row].word[v * VGPU_LANES32 + i] =
			probe[i] - probe[i] != 0 ?
				pack_special(probe[i], rule->out) :
				pack((s64)(s32)part[0][i] + (s32)part[1][i], top[i], *rule);
}

static __always_inline void find_tops(const struct tile *tile, u32 first, u32 end, u32 v,
				      struct rule rule, struct sums *sums)
{
	for (u32 row = first; row < end; row++)
		sums->top[row] = exponent_of(tile->c[row].vector[v], 0, rule.out);
	for (u32 element = 0; element < rule.per_word; element++) {
		union scalars a[TILE];
		vs32 b[WORDS];

		for (u32 row = first; row < end; row++)
			for (u32 i = 0; i < ROW_VECTORS; i++)
				a[row].vector[i] = (vu32)exponent_of(tile->a[row].vector[i],
								     element, rule.a);
		VGPU_UNROLL
		for (u32 w = 0; w < WORDS; w++)
			b[w] = exponent_of(tile->b[w].vector[v], element, rule.b);
		for (u32 row = first; row < end; row++) {
			vs32 top = sums->top[row];

			VGPU_UNROLL
			for (u32 w = 0; w < WORDS; w++)
				top = vgpu_max_s32(top, a[row].exponent[w] + b[w]);
			sums->top[row] = top;
		}
	}
}

static __always_inline bool is_moderate(vs32 top)
{
	return !vgpu_bits32((top > HIGHEST_MODERATE_TOP) |
			    ((top < LOWEST_MODERATE_TOP) & (top >= LOWEST_NONZERO_TOP)));
}

/* What makes an integer of a term. Where all terms are zero, any number will do. */
static __always_inline vs32 scale_exponent(vs32 top, struct rule rule)
{
	return rule.sum_bits - vgpu_max_s32(raised(top, rule.out), (vs32){} + LOWEST_MODERATE_TOP);
}

static __always_inline vu32 cut(vf32 term, vf32 scale)
{
	return (vu32) __builtin_convertvector(term * scale, vs32);
}

/* The second pass. Its sums mean nothing in a row whose tops are not moderate. */
static __always_inline void sum_quickly(const struct tile *tile, u32 first, u32 end, u32 v,
					struct rule rule, struct sums *sums)
{
	for (u32 row = first; row < end; row++) {
		sums->part[0][row] = cut(value_of(tile->c[row].vector[v], 0, rule.out),
					 power_of_two(scale_exponent(sums->top[row], rule)));
		sums->part[1][row] = (vu32){};
	}
	for (u32 element = 0; element < rule.per_word; element++) {
		union scalars a[TILE];
		vf32 b[WORDS];

		for (u32 row = first; row < end; row++)
			for (u32 i = 0; i < ROW_VECTORS; i++)
				a[row].vector[i] = (vu32)value_of(tile->a[row].vector[i], element,
								  rule.a);
		VGPU_UNROLL
		for (u32 w = 0; w < WORDS; w++)
			b[w] = value_of(tile->b[w].vector[v], element, rule.b);
		for (u32 row = first; row < end; row++) {
			vf32 scale = power_of_two(scale_exponent(sums->top[row], rule));
			vu32 sum = sums->part[element % 2][row];

			VGPU_UNROLL
			for (u32 w = 0; w < WORDS; w++)
				sum += cut(a[row].value[w] * b[w], scale);
			sums->part[element % 2][row] = sum;
		}
	}
}

/*
 * As pack() to an f32, for moderate tops. The sum has up to 33 bits with its sign, which is that of
 * its half. A conversion rounds down once the bit after the first 24 is cleared.
 */
static __always_inline vu32 pack_quickly(vs32 even, vs32 odd, vs32 top, struct rule rule)
{
	vs32 negative = ((even & odd) + ((even ^ odd) >> 1)) >> 31;
	vu32 size = (((vu32)even + (vu32)odd) ^ (vu32)negative) - (vu32)negative;
	vf32 value = __builtin_convertvector(size & ~(size >> (F32_FRACTION_BITS + 1)), vf32) *
		     power_of_two(-scale_exponent(top, rule));

	return (vu32)vgpu_with_sign32(value, (vf32)negative) &
	       ~0u << max(F32_FRACTION_BITS - rule.sum_bits, 0);
}

static __always_inline void finish_rows(struct tile *tile, u32 first, u32 end, u32 v,
					struct rule rule, const struct sums *sums)
{
	const struct rule for_careful = rule;

	for (u32 row = first; row < end; row++) {
		vs32 even = (vs32)sums->part[0][row], odd = (vs32)sums->part[1][row];
		vs32 top = raised(sums->top[row], rule.out);

		if (unlikely(!is_moderate(sums->top[row])))
			sum_carefully(tile, row, v, &sums->top[row], &for_careful);
		else if (rule.out == &f32)
			tile->c[row].vector[v] = pack_quickly(even, odd, top, rule);
		else
			for (u32 i = 0; i < TILE / ROW_VECTORS; i++)
				tile->c[row].word[v * VGPU_LANES32 + i] =
					pack((s64)even[i] + odd[i], top[i], rule);
	}
}

/* Each pass is a function of its own, which keeps the frames on the kernel's stack small. */
#define PASS(pass, types, ...)                                                                     \
	static noinline void pass##_##types(struct tile *tile, u32 first, u32 end, u32 v, u32 mod, \
					    struct sums *sums)                                     \
	{                                                                                          \
		pass(tile, first, end, v, (struct rule){ __VA_ARGS__ }, sums);                     \
	}
#define MULTIPLY(out, in, ...)                                                             \
	PASS(find_tops, out##_##in, &(out), __VA_ARGS__)                                   \
	PASS(sum_quickly, out##_##in, &(out), __VA_ARGS__)                                 \
	PASS(finish_rows, out##_##in, &(out), __VA_ARGS__)                                 \
	void VGPU_SIMD(vgpu_multiply_##out##_##in)(struct tile * tile, u32 first, u32 end, \
						   u32 mod)                                \
	{                                                                                  \
		struct sums sums;                                                          \
                                                                                           \
		for (u32 v = 0; v < ROW_VECTORS; v++) {                                    \
			find_tops_##out##_##in(tile, first, end, v, mod, &sums);           \
			sum_quickly_##out##_##in(tile, first, end, v, mod, &sums);         \
			finish_rows_##out##_##in(tile, first, end, v, mod, &sums);         \
		}                                                                          \
	}
#define F8_FORMATS mod &VGPU_E5M2_A ? &e5m2 : &e4m3, mod &VGPU_E5M2_B ? &e5m2 : &e4m3

MULTIPLY(f16, f16, &f16, &f16, 2, SUM_BITS)
MULTIPLY(f32, f16, &f16, &f16, 2, SUM_BITS)
MULTIPLY(f32, bf16, &bf16, &bf16, 2, SUM_BITS)
MULTIPLY(f32, tf32, &tf32, &tf32, 1, SUM_BITS)
MULTIPLY(f16, f8, F8_FORMATS, 4, F8_SUM_BITS)
MULTIPLY(f32, f8, F8_FORMATS, 4, F8_SUM_BITS)
