// SPDX-License-Identifier: MIT
/* OpenCL's names for the functions of vgpu's math library (userlib/math/), and those made of them. */
#include "cuda/device/libm.h"

#define OF_LIBRARY(name) UNARY(float, name, __vgpu_##name##f(x)) UNARY(double, name, __vgpu_##name(x))
#define OF_LIBRARY_2(name) \
	BINARY(float, name, __vgpu_##name##f(x, y)) BINARY(double, name, __vgpu_##name(x, y))
/* Both precisions by one expression. */
#define OF_REALS(name, expression) UNARY(float, name, expression) UNARY(double, name, expression)
#define OF_REALS_2(name, expression) BINARY(float, name, expression) BINARY(double, name, expression)

/* clang-format off */
OF_LIBRARY(exp) OF_LIBRARY(exp10) OF_LIBRARY(expm1) OF_LIBRARY(log10) OF_LIBRARY(log1p)
OF_LIBRARY(tan) OF_LIBRARY(sinpi) OF_LIBRARY(cospi) OF_LIBRARY(asin) OF_LIBRARY(acos)
OF_LIBRARY(atan) OF_LIBRARY(sinh) OF_LIBRARY(cosh) OF_LIBRARY(tanh) OF_LIBRARY(asinh)
OF_LIBRARY(acosh) OF_LIBRARY(atanh) OF_LIBRARY(cbrt) OF_LIBRARY(erf)
OF_LIBRARY_2(pow) OF_LIBRARY_2(atan2) OF_LIBRARY_2(hypot) OF_LIBRARY_2(nextafter)

/* math.cl has these for floats. */
UNARY(double, exp2, __vgpu_exp2(x)) UNARY(double, log, __vgpu_log(x))
UNARY(double, log2, __vgpu_log2(x)) UNARY(double, sin, __vgpu_sin(x))
UNARY(double, cos, __vgpu_cos(x))

OF_REALS(erfc, __vgpu_erfc(x)) OF_REALS(tgamma, __vgpu_tgamma(x))
OF_REALS(lgamma, __vgpu_lgamma(x)) OF_REALS(logb, __vgpu_logb(x))
OF_REALS(asinpi, __vgpu_asin(x) / M_PI) OF_REALS(acospi, __vgpu_acos(x) / M_PI)
OF_REALS(atanpi, __vgpu_atan(x) / M_PI) OF_REALS_2(atan2pi, __vgpu_atan2(x, y) / M_PI)
OF_REALS(tanpi, __vgpu_sinpi(x) / __vgpu_cospi(x))
OF_REALS_2(fmod, __vgpu_fmod(x, y)) OF_REALS_2(remainder, __vgpu_remainder(x, y))
OF_REALS_2(fdim, x <= y ? 0 : x - y)
/* It is exp(y log(x)), also where that makes a NaN. */
OF_REALS_2(powr, x < 0 || isnan(y * (x == 0 ? INFINITY : x - 1)) ? NAN : pow(fabs(x), y))

UNARY(float, half_exp, exp(x)) UNARY(float, half_exp2, exp2(x)) UNARY(float, half_exp10, exp10(x))
UNARY(float, half_log, log(x)) UNARY(float, half_log2, log2(x)) UNARY(float, half_log10, log10(x))
UNARY(float, half_sin, sin(x)) UNARY(float, half_cos, cos(x)) UNARY(float, half_tan, tan(x))
UNARY(float, half_sqrt, sqrt(x)) UNARY(float, half_rsqrt, rsqrt(x)) BINARY(float, half_powr, powr(x, y))
/* clang-format on */

#define SPLIT_WITH_INT(n, first, second, type, name)                                \
	BUILTIN type##n name(type##n x, int##n y)                                   \
	{                                                                           \
		return (type##n)(name(x.first, y.first), name(x.second, y.second)); \
	}

#define WITH_INT(type, name, expression) \
	BUILTIN type name(type x, int y) \
	{                                \
		return expression;       \
	}                                \
	EACH_SPLIT(SPLIT_WITH_INT, type, name)

WITH_INT(float, ldexp, __vgpu_ldexpf(x, y))
WITH_INT(double, ldexp, __vgpu_ldexp(x, y))

#define SPLIT_EXPONENTS(n, first, second, type)                   \
	BUILTIN type##n ldexp(type##n x, int y)                   \
	{                                                         \
		return ldexp(x, (int##n)y);                       \
	}                                                         \
	BUILTIN int##n ilogb(type##n x)                           \
	{                                                         \
		return (int##n)(ilogb(x.first), ilogb(x.second)); \
	}

HELPER double root(double x, int n)
{
	if (n % 2)
		return copysign(__vgpu_root(fabs(x), n), x);
	return n && x >= 0 ? __vgpu_root(fabs(x), n) : NAN;
}

#define EXPONENTS(type)                                          \
	WITH_INT(type, pown, __vgpu_pow(x, y))                   \
	WITH_INT(type, rootn, root(x, y))                        \
	BUILTIN int ilogb(type x)                                \
	{                                                        \
		return isnan(x) ? FP_ILOGBNAN : __vgpu_ilogb(x); \
	}                                                        \
	EACH_SPLIT(SPLIT_EXPONENTS, type)

EACH_REAL(EXPONENTS)

/* The functions with a second result. Each stores @stored, and then gives @result. */
#define SPLIT_STORING(n, first, second, type, name, Out, space)   \
	BUILTIN type##n name(type##n x, space Out##n *place)      \
	{                                                         \
		type##n result;                                   \
		Out##n all;                                       \
		Out one;                                          \
		for (int i = 0; i < n; all[i++] = one)            \
			result[i] = name(x[i], &one);             \
		*place = all;                                     \
		return result;                                    \
	}

#define STORING(space, type, name, Out, stored, result) \
	BUILTIN type name(type x, space Out *place)     \
	{                                               \
		Out out = stored;                       \
		*place = out;                           \
		return result;                          \
	}                                               \
	EACH_SPLIT(SPLIT_STORING, type, name, Out, space)

HELPER int sign_of_gamma(double x)
{
	if (x > 0 || x == floor(x))
		return x > 0;
	return floor(x / 2) * 2 == floor(x) ? 1 : -1;
}

HELPER int quotient_of(double x, double y)
{
	return (__vgpu_quotient(x, y) & 127) * (signbit(x) == signbit(y) ? 1 : -1);
}

#define SPLIT_REMQUO(n, first, second, type, space)                          \
	BUILTIN type##n remquo(type##n x, type##n y, space int##n *quotient) \
	{                                                                    \
		int##n all;                                                  \
		for (int i = 0; i < n; i++)                                  \
			all[i] = quotient_of(x[i], y[i]);                    \
		*quotient = all;                                             \
		return remainder(x, y);                                      \
	}

#define SECOND_RESULTS(space, type, below_one)                                                   \
	STORING(space, type, sincos, type, cos(x), sin(x))                                       \
	STORING(space, type, frexp, int, __vgpu_exponent(x), ldexp(x, -out))                     \
	STORING(space, type, lgamma_r, int, sign_of_gamma(x), lgamma(x))                         \
	STORING(space, type, modf, type, trunc(x), x == out ? copysign((type)0, x) : x - out)    \
	STORING(space, type, fract, type, floor(x),                                              \
		isinf(x) ? 1 / x : x == 0 || isnan(x) ? x : fmin(x - out, below_one))            \
	BUILTIN type remquo(type x, type y, space int *quotient)                                 \
	{                                                                                        \
		*quotient = quotient_of(x, y);                                                   \
		return remainder(x, y);                                                          \
	}                                                                                        \
	EACH_SPLIT(SPLIT_REMQUO, type, space)

EACH_SPACE(SECOND_RESULTS, float, 0x1.fffffep-1f)
EACH_SPACE(SECOND_RESULTS, double, 0x1.fffffffffffffp-1)
