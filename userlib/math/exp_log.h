/* SPDX-License-Identifier: MIT */
/* Exponentials and logarithms in the precisions that other functions are built from. */
#ifndef VGPU_MATH_EXP_LOG_H
#define VGPU_MATH_EXP_LOG_H

#include "pair.h"

#define SQRT_HALF_BITS 0x3fe6a09e667f3bcd
/* Adding this leaves the nearest integer in the low bits. */
#define ROUNDER 0x1.8p52

/* exp(x) is 2^exponent * (1 + high + low). */
struct exponential {
	struct pair excess;
	int exponent;
};

INLINE struct exponential split_exp(struct pair x)
{
	double shifted = fma(x.high, LOG2_E.high, ROUNDER), whole = shifted - ROUNDER;
	double rest = fma(whole, -LN_2.high, x.high), lost = fma(whole, -LN_2.low, x.low);
	double curve = rest * rest * POLYNOMIAL(exp, rest);

	return (struct exponential){ { rest, fma(lost, rest + curve, lost) + curve },
				     (int)bits_of(shifted) };
}

/* exp(@x) * 2^@shift, for a @shift of up to 200 either way. x.low is ignored if x is far out. */
INLINE double shifted_exp(struct pair x, int shift)
{
	struct exponential e =
		split_exp(PAIR(limit(x.high, 1100), fabs(x.high) < 1100 ? x.low : 0));
	struct pair sum = ordered_sum(1, e.excess.high);
	int exponent = e.exponent + shift, half = exponent >> 1;

	/* In two steps, to reach the subnormals and infinity. */
	return (sum.high + (sum.low + e.excess.low)) * power_of_two(half) *
	       power_of_two(exponent - half);
}

/* For an @x of at most 100 either way. */
INLINE struct pair precise_expm1(double x)
{
	struct exponential e = split_exp(widen(x));
	double power = power_of_two(e.exponent);
	struct pair sum = exact_sum(power - 1, power * e.excess.high);

	return ordered_sum(sum.high, fma(power, e.excess.low, sum.low));
}

/* x is 2^exponent * mantissa, with the mantissa between the roots of 1/2 and 2. */
struct factors {
	double mantissa, exponent;
};

INLINE struct factors split_normal(double x)
{
	int64_t exponent = (bits_of(x) - SQRT_HALF_BITS) >> 52;

	return (struct factors){ double_of(bits_of(x) - ((uint64_t)exponent << 52)),
				 (int)exponent };
}

INLINE struct factors split_positive(double x)
{
	bool subnormal = x < 0x1p-1022;
	struct factors factors = split_normal(subnormal ? x * 0x1p54 : x);

	factors.exponent -= subnormal ? 54 : 0;
	return factors;
}

/* The logarithms below take only such numbers. */
INLINE bool is_positive_and_finite(double x)
{
	return x > 0 && x < INFINITY;
}

/* The logarithm of any other. */
INLINE double special_log(double x)
{
	return x == 0 ? -INFINITY : sqrt(x);
}

/* log(m) is 2 atanh(s) for s = (m - 1) / (m + 1). This gives s. */
INLINE struct pair atanh_argument(double m)
{
	return divide(widen(m - 1), ordered_sum(2, m - 1));
}

/* To 55 bits. 2 s is f - s f, in which the rounding of s hardly matters. */
INLINE struct pair quick_log(double x)
{
	struct factors parts = split_positive(x);
	double f = parts.mantissa - 1, s = f / (f + 2), square = s * s;
	double high = fma(parts.exponent, LN_2.high, f);
	double low = fma(parts.exponent, LN_2.low, fma(parts.exponent, LN_2.high, -high) + f);

	return PAIR(high, fma(s, fma(square, POLYNOMIAL(log, square), -f), low));
}

/* To 64 bits. */
INLINE struct pair precise_log(double x)
{
	const struct pair two_thirds = { 0x1.5555555555555p-1, 0x1.5555555555555p-55 };
	struct factors parts = split_positive(x);
	struct pair s = atanh_argument(parts.mantissa), square = multiply(s, s);
	struct pair series = ordered_sum(two_thirds.high,
					 square.high * POLYNOMIAL(log_long, square.high));

	series.low += two_thirds.low;
	return add(scale(LN_2, parts.exponent),
		   add(PAIR(2 * s.high, 2 * s.low), multiply(multiply(square, s), series)));
}

INLINE double log_of_pair(struct pair x)
{
	struct pair log = quick_log(x.high);

	return log.high + (log.low + x.low / x.high);
}

/* The short ones are good to 32 bits or more, which leaves a float almost always rightly rounded. */
INLINE double short_log2(double x)
{
	struct factors parts = split_normal(x);
	double s = (parts.mantissa - 1) / (parts.mantissa + 1);

	return fma(s, POLYNOMIAL(log2_short, s * s), parts.exponent);
}

/* 2^@x - @less, for an @x of at most 1000 either way. */
INLINE double short_exp2_less(double x, double less)
{
	double shifted = x + ROUNDER, rest = x - (shifted - ROUNDER);
	double power = power_of_two((int)bits_of(shifted));

	return fma(power * rest, POLYNOMIAL(exp2_short, rest), power - less);
}

#endif
