// SPDX-License-Identifier: MIT
/* Exponentials, logarithms and powers. */
#include "exp_log.h"

double __vgpu_exp(double x)
{
	return shifted_exp(widen(x), 0);
}

double __vgpu_exp2(double x)
{
	return shifted_exp(scale(LN_2, x), 0);
}

double __vgpu_exp10(double x)
{
	return shifted_exp(scale(LN_10, x), 0);
}

double __vgpu_expm1(double x)
{
	return x > 40 ? __vgpu_exp(x) : copysign(precise_expm1(limit(x, 40)).high, x);
}

/* The two constants add up to log2(e). Both are positive, so an infinite @x stays infinite. */
float __vgpu_expf(float x)
{
	/* A sum with this has the exponent field of 2^whole in its last bits. */
	const float rounder = 0x1.8p23f + 127;
	float field = fmin(fmax(fma(x, 0x1.715476p0f, rounder), rounder - 126), rounder + 127);
	float rest = fma(x, 0x1.4ae0cp-26f, fma(x, 0x1.715476p0f, rounder - field));

	return ex2(rest) * float_of((uint32_t)bits_of_float(field) << 23);
}

float __vgpu_exp10f(float x)
{
	return short_exp2_less(limit(x * (LN_10.high * LOG2_E.high), 200), 0);
}

float __vgpu_expm1f(float x)
{
	return copysign((float)short_exp2_less(limit(x * LOG2_E.high, 200), 1), x);
}

double __vgpu_log(double x)
{
	return is_positive_and_finite(x) ? rounded(quick_log(x)) : special_log(x);
}

double __vgpu_log2(double x)
{
	struct pair log = quick_log(x);

	log = ordered_sum(log.high, log.low);
	return is_positive_and_finite(x) ? rounded(multiply(log, LOG2_E)) : special_log(x);
}

/* Precise, so that a power of ten gives a whole number. */
double __vgpu_log10(double x)
{
	return is_positive_and_finite(x) ? rounded(multiply(precise_log(x), LOG10_E)) :
					   special_log(x);
}

double __vgpu_log1p(double x)
{
	struct pair sum = exact_sum(1, x);

	return is_positive_and_finite(sum.high) ? copysign(log_of_pair(sum), x) :
						  special_log(sum.high);
}

/* The instruction is right for all that short_log2() does not take. */
INLINE float scaled_log2(float x, double factor)
{
	return x > 0 && x < (float)INFINITY ? (float)(short_log2(x) * factor) : lg2(x);
}

float __vgpu_logf(float x)
{
	return scaled_log2(x, LN_2.high);
}

float __vgpu_log2f(float x)
{
	return scaled_log2(x, 1);
}

float __vgpu_log10f(float x)
{
	return scaled_log2(x, LN_2.high * LOG10_E.high);
}

float __vgpu_log1pf(float x)
{
	float log = x > -1 && x < (float)INFINITY ? (float)(short_log2(1.0 + x) * LN_2.high) :
						    lg2(1 + x);

	return fabs(x) < 0x1p-24f ? x : log;
}

/* The power of a negative @x, given that of its size. */
INLINE double negative_power(double x, double y, double of_size)
{
	if (rint(y) != y)
		return x == 0 || isinf(x) ? of_size : INVALID;
	return is_odd(y) ? -of_size : of_size;
}

double __vgpu_pow(double x, double y)
{
	double size = fabs(x), power;
	struct pair log = is_positive_and_finite(size) ? precise_log(size) :
							 widen(special_log(size));

	power = size == 1 || y == 0 ? 1 : shifted_exp(scale(log, y), 0);
	return signbit(x) ? negative_power(x, y, power) : power;
}

float __vgpu_powf(float x, float y)
{
	float size = fabs(x), power;
	double log = size > 0 && size < (float)INFINITY ? short_log2(size) : lg2(size);

	power = size == 1 || y == 0 ? 1 : (float)short_exp2_less(limit(log * y, 200), 0);
	return signbit(x) ? negative_power(x, y, power) : power;
}

double __vgpu_root(double x, int n)
{
	if (!is_positive_and_finite(x))
		return n < 0 ? 1 / x : x;
	return shifted_exp(divide(precise_log(x), widen(n)), 0);
}
