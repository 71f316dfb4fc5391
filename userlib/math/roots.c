// SPDX-License-Identifier: MIT
/* Cube roots and the lengths of vectors. */
#include "exp_log.h"

/* The cube root of a positive and finite @x. The low part is a step of Newton's method. */
INLINE struct pair cube_root(double x)
{
	struct factors parts = split_positive(x);
	double third = rint(parts.exponent * (1.0 / 3));
	double near = parts.mantissa * power_of_two((int)fma(third, -3.0, parts.exponent));
	double root = ex2(lg2(near) * (1.0f / 3)), unit = power_of_two((int)third);
	struct pair cube;

	root = fma(near / (root * root) - root, 1.0 / 3, root);
	cube = scale(exact_product(root, root), root);
	return PAIR(root * unit, (near - cube.high - cube.low) / (3 * root * root) * unit);
}

double __vgpu_cbrt(double x)
{
	return is_positive_and_finite(fabs(x)) ? copysign(rounded(cube_root(fabs(x))), x) : x;
}

double __vgpu_rcbrt(double x)
{
	if (!is_positive_and_finite(fabs(x)))
		return 1 / x;
	return copysign(rounded(divide(widen(1), cube_root(fabs(x)))), x);
}

INLINE double short_cube_root(float x)
{
	double root = copysign(ex2(lg2(fabs(x)) * (1.0f / 3)), x);

	return x == 0 || isinf(x) ? x : fma(x / (root * root) - root, 1.0 / 3, root);
}

float __vgpu_cbrtf(float x)
{
	return short_cube_root(x);
}

float __vgpu_rcbrtf(float x)
{
	return 1 / short_cube_root(x);
}

/* A power of two that keeps the squares of numbers up to @largest in range. */
INLINE double unit_for(double largest)
{
	return largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
}

INLINE struct pair square_of(double x)
{
	return exact_product(x, x);
}

/* An infinity counts for more than a NaN, here and below. */
double __vgpu_length(double x, double y, double z, double w, int inverse)
{
	double largest = fmax(fmax(fabs(x), fabs(y)), fmax(fabs(z), fabs(w)));
	double unit = unit_for(largest);
	struct pair sum = add(add(square_of(x * unit), square_of(y * unit)),
			      add(square_of(z * unit), square_of(w * unit)));
	struct pair root = square_root(sum);

	if (isinf(largest) || sum.high == 0)
		return inverse ? 1 / largest : largest;
	return inverse ? rounded(divide(widen(1), root)) * unit : rounded(root) / unit;
}

double __vgpu_hypot(double x, double y)
{
	double largest = fmax(fabs(x), fabs(y)), unit = unit_for(largest);

	x *= unit;
	y *= unit;
	return isinf(largest) ? largest : sqrt(fma(x, x, y * y)) / unit;
}

float __vgpu_hypotf(float x, float y)
{
	double length = sqrt(fma((double)x, (double)x, (double)y * y));

	return isinf(fmax(fabs(x), fabs(y))) ? (float)INFINITY : (float)length;
}
