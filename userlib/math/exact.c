// SPDX-License-Identifier: MIT
/* Functions that take numbers apart and put them together, with one rounding at most. */
#include "real.h"

INLINE int clamp(int value, int low, int high)
{
	return fmin(fmax(value, low), high);
}

float __vgpu_ldexpf(float x, int n)
{
	return x * power_of_two(clamp(n, -300, 300));
}

/* The steps down leave the last to do all the rounding. */
double __vgpu_ldexp(double x, int n)
{
	for (int i = 0; i < 2; i++) {
		int step = n > 1023 ? 1023 : n < -1022 ? -1022 + 53 : 0;

		x *= power_of_two(step);
		n -= step;
	}
	return x * power_of_two(clamp(n, -1022, 1023));
}

INLINE bool has_exponent(double x)
{
	return x != 0 && fabs(x) < INFINITY;
}

INLINE int exponent_of(double x)
{
	bool subnormal = fabs(x) < 0x1p-1022;

	return (int)(bits_of(subnormal ? x * 0x1p54 : x) >> 52 & 0x7ff) - (subnormal ? 1077 : 1023);
}

int __vgpu_exponent(double x)
{
	return has_exponent(x) ? exponent_of(x) + 1 : 0;
}

int __vgpu_ilogb(double x)
{
	return has_exponent(x) ? exponent_of(x) : isinf(x) ? INT32_MAX : INT32_MIN;
}

double __vgpu_logb(double x)
{
	return has_exponent(x) ? exponent_of(x) : x == 0 ? -INFINITY : x * x;
}

struct division {
	double rest;
	uint32_t quotient;
};

/* Long division, 50 bits at a time. */
INLINE struct division divide_out(double x, double y, bool to_nearest)
{
	double rest = fabs(x), divisor = fabs(y);
	uint32_t low = 0;

	if (!(rest < INFINITY && divisor > 0))
		return (struct division){ isnan(x) || isnan(y) ? x + y : INVALID, 0 };
	while (rest >= divisor) {
		double part = divisor, times;
		int shift = 0;

		if (rest > divisor * 0x1p51) {
			shift = exponent_of(rest) - exponent_of(divisor) - 50;
			part = __vgpu_ldexp(divisor, shift);
		}
		times = trunc(__nvvm_div_rz_d(rest, part));
		rest = fma(-times, part, rest);
		low += shift < 32 ? (uint64_t)times << shift : 0;
	}
	if (to_nearest && (2 * rest > divisor || (2 * rest == divisor && low % 2))) {
		rest -= divisor;
		low++;
	}
	return (struct division){ signbit(x) ? -rest : rest, low };
}

double __vgpu_fmod(double x, double y)
{
	return divide_out(x, y, false).rest;
}

double __vgpu_remainder(double x, double y)
{
	return divide_out(x, y, true).rest;
}

int __vgpu_quotient(double x, double y)
{
	return divide_out(x, y, true).quotient & INT32_MAX;
}

/* Numbers of one sign are in the order of their bits. */
#define NEXTAFTER(name, type, to_bits, from_bits)                             \
	type name(type x, type y)                                             \
	{                                                                     \
		if (isnan(x) || isnan(y))                                     \
			return x + y;                                         \
		if (x == y)                                                   \
			return y;                                             \
		if (x == 0)                                                   \
			return copysign(from_bits(1), y);                     \
		return from_bits(to_bits(x) + ((x < y) == (x > 0) ? 1 : -1)); \
	}

NEXTAFTER(__vgpu_nextafter, double, bits_of, double_of)
NEXTAFTER(__vgpu_nextafterf, float, bits_of_float, float_of)
