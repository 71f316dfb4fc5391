/* SPDX-License-Identifier: MIT */
/* Numbers of about 106 bits, each kept as the sum of two doubles. None may be infinite. */
#ifndef VGPU_MATH_PAIR_H
#define VGPU_MATH_PAIR_H

#include "real.h"

struct pair {
	double high, low;
};

#define PAIR(high, low) ((struct pair){ high, low })
#define PI PAIR(0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53)
#define HALF_PI PAIR(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54)
#define TWO_OVER_PI PAIR(0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55)
#define LN_2 PAIR(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56)
#define LN_10 PAIR(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53)
#define LOG2_E PAIR(0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56)
#define LOG10_E PAIR(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57)

INLINE struct pair widen(double x)
{
	return PAIR(x, 0);
}

INLINE double rounded(struct pair a)
{
	return a.high + a.low;
}

INLINE struct pair negate(struct pair a)
{
	return PAIR(-a.high, -a.low);
}

/* For an @a that is 0, or no smaller than @b. */
INLINE struct pair ordered_sum(double a, double b)
{
	double sum = a + b;

	return PAIR(sum, a - sum + b);
}

INLINE struct pair exact_sum(double a, double b)
{
	double sum = a + b, from_b = sum - a;

	return PAIR(sum, (a - (sum - from_b)) + (b - from_b));
}

INLINE struct pair exact_product(double a, double b)
{
	double product = a * b;

	return PAIR(product, fma(a, b, -product));
}

INLINE struct pair add(struct pair a, struct pair b)
{
	struct pair sum = exact_sum(a.high, b.high);

	return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

INLINE struct pair scale(struct pair a, double b)
{
	struct pair product = exact_product(a.high, b);

	return PAIR(product.high, fma(a.low, b, product.low));
}

INLINE struct pair multiply(struct pair a, struct pair b)
{
	struct pair product = scale(a, b.high);

	return PAIR(product.high, fma(a.high, b.low, product.low));
}

INLINE struct pair divide(struct pair a, struct pair b)
{
	double quotient = a.high / b.high;
	double rest = fma(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low);

	return PAIR(quotient, rest / b.high);
}

/* Of a positive number. */
INLINE struct pair square_root(struct pair a)
{
	double root = sqrt(a.high);

	return PAIR(root, (fma(-root, root, a.high) + a.low) / (root + root));
}

#endif
