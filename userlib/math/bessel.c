// SPDX-License-Identifier: MIT
/*
 * Bessel's functions J, Y and I. Those of order 0 and 1 come from power series, summed in pairs
 * since their terms cancel, and far out from Hankel's expansion. Higher orders follow by recurrence.
 */
#include "exp_log.h"

/* From here on, the least term of Hankel's expansion is too small to matter. */
#define FAR 20
#define SQRT_PI 0x1.c5bf891b4ef6bp+0
#define SQRT_2_PI 0x1.40d931ff62706p+1

/* The sum of the terms sign^k (x/2)^(2k + n) / (k! (k + n)!), and of each times (H_k + H_k+n) / 2. */
struct series {
	struct pair plain, harmonic;
};

INLINE struct series power_series(int n, double x, double sign)
{
	struct pair ratio = exact_product(x * sign / 2, x / 2), term = widen(n ? x / 2 : 1);
	struct pair weight = widen(n / 2.0);
	struct series sums = { term, multiply(term, weight) };

#pragma nounroll
	for (double k = 1; fabs(term.high) > 0x1p-110; k++) {
		struct pair divisor = widen(k * (k + n));

		term = divide(multiply(term, ratio), divisor);
		weight = add(weight, divide(widen(k + n / 2.0), divisor));
		sums.plain = add(sums.plain, term);
		sums.harmonic = add(sums.harmonic, multiply(term, weight));
	}
	return sums;
}

/* To all the bits of a pair. */
INLINE struct pair full_log(double x)
{
	struct factors parts = split_positive(x);
	struct pair s = atanh_argument(parts.mantissa), square = multiply(s, s), sum = widen(0);

#pragma nounroll
	for (double odd = 41; odd > 0; odd -= 2)
		sum = add(multiply(sum, square), divide(widen(2), widen(odd)));
	return add(scale(LN_2, parts.exponent), multiply(sum, s));
}

/* The even and the odd terms of Hankel's expansion, each with signs that go as @sign^k. */
struct expansion {
	double even, odd;
};

INLINE struct expansion expand(int n, double x, double sign)
{
	double even = 0, odd = 0, term = 1;

#pragma nounroll
	for (double k = 1; fabs(term) > 0x1p-58; k += 2) {
		term *= (4 * n - (2 * k - 1) * (2 * k - 1)) / (8 * k) / x;
		odd += term;
		term *= sign * (4 * n - (2 * k + 1) * (2 * k + 1)) / (8 * k + 8) / x;
		even += term;
	}
	return (struct expansion){ 1 + even, odd };
}

/* J, a @lag of quadrants late. Y lags J by one, as does each order the one before. */
static OUTLINE double far_wave(int n, double x, int lag)
{
	double sine = __vgpu_sin(x), cosine = __vgpu_cos(x);
	double a = cosine + sine, b = sine - cosine, wave;
	struct expansion terms;

	if (isinf(x))
		return 0;
	terms = expand(n, x, -1);
	wave = lag & 1 ? terms.even * b + terms.odd * a : terms.even * a - terms.odd * b;
	return (lag & 2 ? -wave : wave) / (SQRT_PI * sqrt(x));
}

/* These two take an @n of 0 or 1, and an @x that is not negative. */
static OUTLINE double first_j(int n, double x)
{
	return x < FAR ? power_series(n, x, -1).plain.high : far_wave(n, x, n);
}

static OUTLINE double first_y(int n, double x)
{
	/* Euler's constant, less log(2). */
	const struct pair offset = { -0x1.dadb014541eb2p-4, -0x1.be095d05c0a81p-62 };
	struct series sums;
	struct pair sum;

	if (!(x < FAR))
		return far_wave(n, x, n + 1);
	if (x == 0 || (n && x < 0x1p-500))
		return -TWO_OVER_PI.high / fabs(x);
	sums = power_series(n, x, -1);
	sum = add(multiply(add(full_log(x), offset), sums.plain), negate(sums.harmonic));
	return rounded(multiply(add(sum, divide(widen(-n), widen(x))), TWO_OVER_PI));
}

/* Order @n, from orders 0 and 1. This is stable for Y, and for J while the order is below @x. */
INLINE double climb(int n, double x, double previous, double current)
{
#pragma nounroll
	for (int k = 1; k < n && !isinf(current); k++) {
		double next = fma(2.0 * k / x, current, -previous);

		previous = current;
		current = next;
	}
	return n ? current : previous;
}

/* J_n / J_from. Each order's ratio to the one before is a continued fraction, started far above. */
INLINE double decay(int from, int n, double x)
{
	double ratio = 0, product = 1;

#pragma nounroll
	for (double k = n + trunc(sqrt(64.0 * n)) + 8; k > from && product; k--) {
		ratio = x / fma(-x, ratio, 2 * k);
		product *= k <= n ? ratio : 1;
	}
	return product;
}

/* A GPU gives a NaN at 0 for every order above 1. */
double __vgpu_jn(int n, double x)
{
	double size = fabs(x), result;

	if (n < 0 || (n > 1 && x == 0))
		return INVALID;
	if (n < 2 || isnan(x)) {
		result = first_j(n & 1, size);
	} else {
		int stable = size < n ? (int)size : n;

		result = climb(stable, size, first_j(0, size), first_j(1, size));
		if (stable < n)
			result *= decay(stable, n, size);
	}
	return n & 1 && signbit(x) ? -result : result;
}

double __vgpu_yn(int n, double x)
{
	if (n < 0 || x < 0)
		return INVALID;
	if (n < 2)
		return first_y(n, x);
	return x == 0 ? -1 / x : climb(n, x, first_y(0, x), first_y(1, x));
}

OUTLINE double __vgpu_bessel_i(int n, double x)
{
	double size = limit(fabs(x), 1000), result;

	if (size < FAR) {
		result = power_series(n, size, 1).plain.high;
	} else {
		struct expansion terms = expand(n, size, 1);

		result = (terms.even - terms.odd) / (SQRT_2_PI * sqrt(size)) *
			 shifted_exp(widen(size), -16) * 0x1p16;
	}
	return n ? copysign(result, x) : result;
}
