// SPDX-License-Identifier: MIT
/* The hyperbolic functions and their inverses. */
#include "exp_log.h"

/* From here on, exp(-x) is lost beside exp(x), and 1 beside x^2. */
#define LARGE_EXPONENT 20
#define LARGE_ARGUMENT 0x1p28

double __vgpu_sinh(double x)
{
	struct pair excess;

	if (!(fabs(x) < LARGE_EXPONENT))
		return copysign(shifted_exp(widen(fabs(x)), -1), x);
	excess = precise_expm1(fabs(x));
	return copysign(add(excess, divide(excess, add(excess, widen(1)))).high * 0.5, x);
}

double __vgpu_cosh(double x)
{
	struct pair power;

	if (!(fabs(x) < LARGE_EXPONENT))
		return shifted_exp(widen(fabs(x)), -1);
	power = add(precise_expm1(fabs(x)), widen(1));
	return add(power, divide(widen(1), power)).high * 0.5;
}

double __vgpu_tanh(double x)
{
	struct pair excess = precise_expm1(2 * limit(fabs(x), LARGE_EXPONENT));

	return copysign(rounded(divide(excess, add(excess, widen(2)))), x);
}

float __vgpu_sinhf(float x)
{
	double excess = short_exp2_less(limit(fabs(x) * LOG2_E.high, 200), 1);

	return copysign((float)((excess + excess / (excess + 1)) * 0.5), x);
}

float __vgpu_coshf(float x)
{
	double power = short_exp2_less(limit(x * LOG2_E.high, 200), 0);

	return (power + 1 / power) * 0.5;
}

float __vgpu_tanhf(float x)
{
	float size = fabs(x), square = x * x;
	float near = fma(size * square, POLYNOMIAL(tanh_float, square), size);
	float far = 1 - 2 / (ex2(size * (float)(2 * LOG2_E.high)) + 1);

	return copysign(size < 0.625f ? near : far, x);
}

/* log(@x + sqrt(@x^2 + @one)), where @one is 1 or -1. */
INLINE double area(double x, double one)
{
	if (x > LARGE_ARGUMENT)
		return isinf(x) ? x : add(precise_log(x), LN_2).high;
	return log_of_pair(add(widen(x), square_root(add(exact_product(x, x), widen(one)))));
}

double __vgpu_asinh(double x)
{
	return fabs(x) > 0x1p-28 ? copysign(area(fabs(x), 1), x) : x;
}

double __vgpu_acosh(double x)
{
	return x > 1 ? area(x, -1) : x == 1 ? 0 : sqrt(x - 1);
}

double __vgpu_atanh(double x)
{
	double size = fabs(x);

	if (!(size < 1))
		return copysign(size == 1 ? INFINITY : INVALID, x);
	if (size < 0x1p-28)
		return x;
	return copysign(0.5 * log_of_pair(divide(ordered_sum(1, size), ordered_sum(1, -size))), x);
}

INLINE float short_area(double x, double one)
{
	return short_log2(x + sqrt(fma(x, x, one))) * LN_2.high;
}

float __vgpu_asinhf(float x)
{
	return fabs(x) > 0x1p-13f && !isinf(x) ? copysign(short_area(fabs(x), 1), x) : x;
}

float __vgpu_acoshf(float x)
{
	return x >= 1 && !isinf(x) ? short_area(x, -1) : lg2(x - 1);
}

float __vgpu_atanhf(float x)
{
	if (!(fabs(x) < 1))
		return fabs(x) == 1 ? x * (float)INFINITY : (float)INVALID;
	return fabs(x) < 0x1p-13f ? x : short_log2((1.0 + x) / (1.0 - x)) * (LN_2.high / 2);
}
