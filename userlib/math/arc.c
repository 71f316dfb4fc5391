// SPDX-License-Identifier: MIT
/* The inverses of the trigonometric functions. */
#include "pair.h"

/* asin(|x|) if @x is at most 1/2 either way, and else acos(|x|). */
INLINE struct pair small_arc(double x)
{
	bool near = fabs(x) <= 0.5;
	double square = near ? x * x : fma(fabs(x), -0.5, 0.5);
	double sine = near ? fabs(x) : 2 * sqrt(square);

	return PAIR(sine, sine * square * POLYNOMIAL(asin, square));
}

INLINE double subtract(struct pair a, struct pair b)
{
	return (a.high - b.high) + (a.low - b.low);
}

double __vgpu_asin(double x)
{
	struct pair arc = small_arc(x);

	return copysign(fabs(x) <= 0.5 ? rounded(arc) : subtract(HALF_PI, arc), x);
}

double __vgpu_acos(double x)
{
	struct pair arc = small_arc(x);

	if (fabs(x) <= 0.5)
		return subtract(HALF_PI, x < 0 ? negate(arc) : arc);
	return fabs(x) > 1 ? INVALID : x < 0 ? subtract(PI, arc) : rounded(arc);
}

/* The angle of the point (@x, |@y|), to the precision of a double if @precise. */
INLINE double angle_of(double y, double x, bool precise)
{
	bool steep = fabs(y) > fabs(x);
	double slope = (steep ? fabs(x) : fabs(y)) / (steep ? fabs(y) : fabs(x)), square;
	struct pair arc;

	/* Two zeroes, or two infinities. */
	if (fabs(x) == fabs(y))
		slope = x != 0;
	square = slope * slope;
	if (!precise) {
		double near = slope * POLYNOMIAL(atan_short, square);

		near = steep ? HALF_PI.high - near : near;
		return signbit(x) ? PI.high - near : near;
	}
	arc = PAIR(slope, slope * square * POLYNOMIAL(atan, square));
	if (steep)
		return subtract(HALF_PI, signbit(x) ? negate(arc) : arc);
	return signbit(x) ? subtract(PI, arc) : rounded(arc);
}

double __vgpu_atan2(double y, double x)
{
	return copysign(angle_of(y, x, true), y);
}

double __vgpu_atan(double x)
{
	return copysign(angle_of(x, 1, true), x);
}

float __vgpu_atan2f(float y, float x)
{
	return copysign((float)angle_of(y, x, false), y);
}

float __vgpu_atanf(float x)
{
	return copysign((float)angle_of(x, 1, false), x);
}

INLINE double other_side(double x)
{
	return sqrt(fma(x, -x, 1.0));
}

float __vgpu_asinf(float x)
{
	return copysign(angle_of(x, other_side(x), false), (double)x);
}

float __vgpu_acosf(float x)
{
	return angle_of(other_side(x), x, false);
}
