// SPDX-License-Identifier: MIT
/* The error function, its relatives and their inverses. erfcx(x) is exp(x^2) erfc(x). */
#include "exp_log.h"

#define SQRT_2 0x1.6a09e667f3bcdp+0
/* Of erf() at 0. */
#define SLOPE 0x1.20dd750429b6dp+0

/* For an @x of at most 1 either way. */
INLINE double near_erf(double x)
{
	return fma(x, POLYNOMIAL(erf, x * x), x);
}

/* For an @x from 1/2 on. */
static OUTLINE double far_erfcx(double x)
{
	return x < 2.5 ? POLYNOMIAL(erfcx_near, x - 1.5) : POLYNOMIAL(erfcx_far, 1 / (x * x)) / x;
}

/* exp(@factor * @x^2) * 2^@shift, for a @factor that is a power of two. */
static OUTLINE double gaussian(double x, double factor, int shift)
{
	return shifted_exp(exact_product(x * factor, x), shift);
}

double __vgpu_erfc(double x)
{
	double tail;

	if (fabs(x) < 0.5)
		return 1 - near_erf(x);
	tail = far_erfcx(fabs(x)) * gaussian(x, -1, 0);
	return x < 0 ? 2 - tail : tail;
}

double __vgpu_erf(double x)
{
	return fabs(x) < 1 ? near_erf(x) : copysign(1 - far_erfcx(fabs(x)) * gaussian(x, -1, 0), x);
}

float __vgpu_erff(float x)
{
	float near = fma(x, POLYNOMIAL(erf_float, x * x), x);
	float far = 1 - ex2(POLYNOMIAL(erfc_float, fmin(fabs(x), 4.0f) - 2));

	return fabs(x) >= 1 ? copysign(far, x) : near;
}

double __vgpu_erfcx(double x)
{
	if (fabs(x) < 0.5) {
		double power = gaussian(x, 1, 0);

		return fma(power, -near_erf(x), power);
	}
	return x > 0 ? far_erfcx(x) : gaussian(x, 1, 1) - far_erfcx(-x);
}

/* In the tail, the exponential would magnify the rounding of x / sqrt(2). */
double __vgpu_normcdf(double x)
{
	double scaled = x / -SQRT_2;

	return scaled < 0.5 ? 0.5 * __vgpu_erfc(scaled) : far_erfcx(scaled) * gaussian(x, -0.5, -1);
}

/*
 * The root of erf() = @x, which is also erfc() = @tail, for an @x that is not negative. The lesser of
 * the two must be exact. Each of Newton's @steps doubles the right bits of a guess that has 12. In the
 * tail they follow the logarithm of erfc(), with both sides scaled clear of the subnormals.
 */
static OUTLINE double erf_root(double x, double tail, int steps)
{
	double s, root;

	if (!(tail > 0))
		return tail == 0 ? INFINITY : isnan(tail) ? tail : INVALID;
	if (x < 0x1p-30)
		return x / SLOPE;
	s = sqrt(x < 0x1p-10 ? x * x : -__vgpu_log(tail * (1 + x)));
	root = s * POLYNOMIAL(erfinv, 2 / (2 + s));
#pragma nounroll
	while (steps--) {
		double bell = gaussian(root, -1, 100);

		if (x < 0.53) {
			root += (x - near_erf(root)) * 0x1p100 / (SLOPE * bell);
		} else {
			double scaled = far_erfcx(root), ratio = scaled * bell / (tail * 0x1p100);

			root += 2 * (ratio - 1) / (ratio + 1) * scaled / SLOPE;
		}
	}
	return root;
}

INLINE double inverse_erf(double x, int steps)
{
	return fabs(x) > 1 ? INVALID : copysign(erf_root(fabs(x), 1 - fabs(x), steps), x);
}

INLINE double inverse_erfc(double x, int steps)
{
	double root = erf_root(fabs(1 - x), x > 1 ? 2 - x : x, steps);

	return x > 1 && x <= 2 ? -root : root;
}

INLINE double inverse_normcdf(double x, int steps)
{
	return fma(inverse_erfc(2 * x, steps), -SQRT_2, 0.0);
}

#define INVERSE(name, function)         \
	double __vgpu_##name(double x)  \
	{                               \
		return function(x, 3);  \
	}                               \
	float __vgpu_##name##f(float x) \
	{                               \
		return function(x, 2);  \
	}

INVERSE(erfinv, inverse_erf)
INVERSE(erfcinv, inverse_erfc)
INVERSE(normcdfinv, inverse_normcdf)
