// SPDX-License-Identifier: MIT
/*
 * The gamma function and its logarithm. Near 0 they come by gamma(x + 1) = x gamma(x) from a
 * polynomial at 1 or 2. Far out they come from Stirling's formula, and for a negative x by
 * gamma(x) gamma(-x) = -pi / (x sin(pi x)).
 */
#include "exp_log.h"

#define FAR 10

/* lgamma() of a positive @x, as (x - 1/2) (log(x) - 1) + (log(2 pi) - 1) / 2 and a little. */
INLINE struct pair stirling(double x)
{
	const struct pair constant = { 0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56 };
	struct pair product = multiply(exact_sum(x, -0.5), add(precise_log(x), widen(-1)));

	if (isinf(product.high))
		return widen(INFINITY);
	return add(product, add(constant, widen(POLYNOMIAL(stirling, 1 / (x * x)) / x)));
}

/* The product of @fraction + k for each whole k from @first to before @end. */
INLINE double rising(double fraction, double first, double end)
{
	struct pair product = widen(1);

#pragma nounroll
	for (double k = first; k < end; k++)
		product = multiply(product, ordered_sum(k, fraction));
	return rounded(product);
}

OUTLINE double __vgpu_tgamma(double x)
{
	double whole = rint(x), fraction = x - whole, near, product;

	if (x == 0 || !(x < INFINITY))
		return x == 0 ? 1 / x : x;
	if (x < 0 && whole == x)
		return INVALID;
	if (fabs(x) >= FAR) {
		struct pair log = stirling(fabs(x));
		double power = shifted_exp(x > 0 ? log : negate(log), x > 0 ? 0 : 128);

		return x > 0 ? power : power * (-PI.high / (x * __vgpu_sinpi(x))) * 0x1p-128;
	}
	near = __vgpu_exp(fraction * POLYNOMIAL(lgamma_at_2, fraction));
	product = rising(fraction, fmin(whole, 2.0), fmax(whole, 2.0));
	return whole < 2 ? near / product : near * product;
}

OUTLINE double __vgpu_lgamma(double x)
{
	double whole = rint(x), fraction = x - whole;

	if (isnan(x))
		return x;
	if (isinf(x) || (x <= 0 && whole == x))
		return INFINITY;
	if (fabs(x) >= FAR) {
		struct pair log = stirling(fabs(x));

		return x > 0 ? log.high :
			       __vgpu_log(PI.high / fabs(x * __vgpu_sinpi(x))) - log.low - log.high;
	}
	if (whole >= 2)
		return fma(fraction, POLYNOMIAL(lgamma_at_2, fraction),
			   __vgpu_log(rising(fraction, 2, whole)));
	return fma(fraction, POLYNOMIAL(lgamma_at_1, fraction),
		   0 - __vgpu_log(fabs(rising(fraction, whole, 1))));
}
