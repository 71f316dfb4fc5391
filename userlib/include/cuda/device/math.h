/* SPDX-License-Identifier: MIT */
/*
 * The math functions of device code: an instruction where there is one, and else a call of vgpu's
 * math library, which vgpu-cc links.
 *
 * This must come before <cmath>. clang lets device code call a constexpr function such as
 * std::sin(float), which would end in the host's libm, unless it has already seen a device one.
 */
#ifndef VGPU_CUDA_DEVICE_MATH_H
#define VGPU_CUDA_DEVICE_MATH_H

#include <features.h>

#include "intrinsics.h"
#include "libm.h"
#include "packed.h"

/* clang-format off */
template <bool, typename T> struct __vgpu_if {};
template <typename T> struct __vgpu_if<true, T> { typedef T type; };

/*
 * A function that only CUDA has is a template, so that it gives way to a program's own of that name.
 * One that the host's C library has cannot be, or that would win in __host__ __device__ code.
 */
#define __VGPU_C
#define __VGPU_CUDA template <typename = void>
#if __GLIBC_PREREQ(2, 41)
#define __VGPU_SINCE_2_41 __VGPU_C
#else
#define __VGPU_SINCE_2_41 __VGPU_CUDA
#endif
#if __GLIBC_PREREQ(2, 42)
#define __VGPU_SINCE_2_42 __VGPU_C
#else
#define __VGPU_SINCE_2_42 __VGPU_CUDA
#endif

/* Lists of parameters. */
#define __VGPU_X(T) T x
#define __VGPU_XY(T) T x, T y
#define __VGPU_XYZ(T) T x, T y, T z
#define __VGPU_XYZW(T) T x, T y, T z, T w
#define __VGPU_N_X(T) int n, T x
#define __VGPU_X_N(T) T x, int n
#define __VGPU_X_LONG(T) T x, long n
#define __VGPU_X_INT_OUT(T) T x, int *out
#define __VGPU_X_OUT(T) T x, T *out
#define __VGPU_XY_INT_OUT(T) T x, T y, int *out
#define __VGPU_X_SIN_COS(T) T x, T *s, T *c
#define __VGPU_ARRAY(T) int count, const T *all

/* Defines namef(), name(float) and name(double). @Whose is one of the prefixes above. */
#define __VGPU_MATH(Whose, name, Float, Double, parameters, of_float, of_double)	\
	Whose __VGPU_DEVICE Float name##f(parameters(float)) { return of_float; }	\
	Whose __VGPU_DEVICE Float name(parameters(float)) { return of_float; }		\
	Whose __VGPU_DEVICE Double name(parameters(double)) { return of_double; }
#define __VGPU_REAL(Whose, name, parameters, of_float, of_double) \
	__VGPU_MATH(Whose, name, float, double, parameters, of_float, of_double)
#define __VGPU_GIVING(Whose, Result, name, parameters, result) \
	__VGPU_MATH(Whose, name, Result, Result, parameters, result, result)

/* C++ takes an integer for a double. */
#define __VGPU_OF_INTEGER(Result, name, parameters, ...)					\
	template <typename T>									\
	__VGPU_DEVICE typename __vgpu_if<__is_integral(T), Result>::type name(parameters(T))	\
	{ return name((double)x, ##__VA_ARGS__); }

#define __VGPU_MATH1(Whose, name, of_float, of_double) \
	__VGPU_REAL(Whose, name, __VGPU_X, of_float, of_double) __VGPU_OF_INTEGER(double, name, __VGPU_X)

/* With -ftz=true, a subnormal float is a zero to the library too. */
#ifdef __VGPU_FTZ__
#define __VGPU_FLUSH(x) __vgpu_settle(x)
#else
#define __VGPU_FLUSH(x) (x)
#endif
#ifdef __VGPU_FAST_MATH__
#define __VGPU_FAST(approximate, accurate) approximate
#else
#define __VGPU_FAST(approximate, accurate) accurate
#endif

#define __VGPU_CALL1(name) __vgpu_settle(__vgpu_##name##f(__VGPU_FLUSH(x)))
#define __VGPU_CALL2(name) __vgpu_settle(__vgpu_##name##f(__VGPU_FLUSH(x), __VGPU_FLUSH(y)))
#define __VGPU_LIBRARY1(Whose, name) __VGPU_MATH1(Whose, name, __VGPU_CALL1(name), __vgpu_##name(x))
#define __VGPU_LIBRARY_OR_FAST(name) \
	__VGPU_MATH1(, name, __VGPU_FAST(__##name##f(x), __VGPU_CALL1(name)), __vgpu_##name(x))
#define __VGPU_LIBRARY2(name) __VGPU_REAL(, name, __VGPU_XY, __VGPU_CALL2(name), __vgpu_##name(x, y))
/* The float's result is rounded from the double's. */
#define __VGPU_WIDE(Whose, name, parameters, result) \
	__VGPU_REAL(Whose, name, parameters, __vgpu_settle(result), result)
#define __VGPU_WIDE1(Whose, name, result) __VGPU_MATH1(Whose, name, __vgpu_settle(result), result)
#define __VGPU_BUILTIN1(name) __VGPU_MATH1(, name, __builtin_##name##f(x), __builtin_##name(x))
#define __VGPU_BUILTIN2(name) \
	__VGPU_REAL(, name, __VGPU_XY, __builtin_##name##f(x, y), __builtin_##name(x, y))

__VGPU_BUILTIN1(ceil) __VGPU_BUILTIN1(floor) __VGPU_BUILTIN1(trunc) __VGPU_BUILTIN1(rint)
__VGPU_BUILTIN1(nearbyint) __VGPU_BUILTIN1(fabs) __VGPU_BUILTIN1(sqrt)
__VGPU_BUILTIN2(fmin) __VGPU_BUILTIN2(fmax)
__VGPU_REAL(, copysign, __VGPU_XY, __vgpu_copysignf(y, x), __vgpu_copysign(y, x))
__VGPU_REAL(, fma, __VGPU_XYZ, __builtin_fmaf(x, y, z), __builtin_fma(x, y, z))
__VGPU_MATH1(, round, truncf(__fadd_rz(x, copysignf(0.5f, x))), trunc(__dadd_rz(x, copysign(0.5, x))))
__VGPU_REAL(, fdim, __VGPU_XY, x <= y ? 0 : x - y, x <= y ? 0 : x - y)

__VGPU_LIBRARY_OR_FAST(exp) __VGPU_LIBRARY_OR_FAST(exp10) __VGPU_LIBRARY_OR_FAST(log)
__VGPU_LIBRARY_OR_FAST(log2) __VGPU_LIBRARY_OR_FAST(log10) __VGPU_LIBRARY_OR_FAST(tanh)
__VGPU_LIBRARY_OR_FAST(sin) __VGPU_LIBRARY_OR_FAST(cos) __VGPU_LIBRARY_OR_FAST(tan)
__VGPU_LIBRARY1(, asin) __VGPU_LIBRARY1(, acos) __VGPU_LIBRARY1(, atan)
__VGPU_LIBRARY1(, sinh) __VGPU_LIBRARY1(, cosh) __VGPU_LIBRARY1(, asinh) __VGPU_LIBRARY1(, acosh)
__VGPU_LIBRARY1(, atanh) __VGPU_LIBRARY1(, expm1) __VGPU_LIBRARY1(, log1p)
__VGPU_LIBRARY1(, cbrt) __VGPU_LIBRARY1(, erf) __VGPU_LIBRARY2(atan2) __VGPU_LIBRARY2(hypot)
__VGPU_LIBRARY1(__VGPU_SINCE_2_41, sinpi) __VGPU_LIBRARY1(__VGPU_SINCE_2_41, cospi)
__VGPU_LIBRARY1(__VGPU_CUDA, rcbrt) __VGPU_LIBRARY1(__VGPU_CUDA, erfinv)
__VGPU_LIBRARY1(__VGPU_CUDA, erfcinv) __VGPU_LIBRARY1(__VGPU_CUDA, normcdfinv)
__VGPU_MATH1(, exp2, __vgpu_exp2f(x), __vgpu_exp2(x))
__VGPU_MATH1(__VGPU_SINCE_2_42, rsqrt, __vgpu_rsqrtf(x), 1 / sqrt(x))
__VGPU_REAL(, pow, __VGPU_XY, __VGPU_FAST(__powf(x, y), __VGPU_CALL2(pow)), __vgpu_pow(x, y))
/* With -ftz=true, the float after 0 is the least normal one. */
__VGPU_REAL(, nextafter, __VGPU_XY, x == 0 && fabsf(y) > 0 && __VGPU_FLUSH(__FLT_DENORM_MIN__) == 0 ?
	    copysignf(__FLT_MIN__, y) : __VGPU_CALL2(nextafter), __vgpu_nextafter(x, y))

__VGPU_WIDE1(, erfc, __vgpu_erfc(x)) __VGPU_WIDE1(, logb, __vgpu_logb(x))
__VGPU_WIDE1(, lgamma, __vgpu_lgamma(x)) __VGPU_WIDE1(, tgamma, __vgpu_tgamma(x))
__VGPU_WIDE1(, j0, __vgpu_jn(0, x)) __VGPU_WIDE1(, j1, __vgpu_jn(1, x))
__VGPU_WIDE1(, y0, __vgpu_yn(0, x)) __VGPU_WIDE1(, y1, __vgpu_yn(1, x))
__VGPU_WIDE(, jn, __VGPU_N_X, __vgpu_jn(n, x))
/* A GPU tells -0 from 0 only in doubles. */
__VGPU_REAL(, yn, __VGPU_N_X, __vgpu_settle(__vgpu_yn(n, x == 0 ? 0 : x)), __vgpu_yn(n, x))
__VGPU_WIDE(, fmod, __VGPU_XY, __vgpu_fmod(x, y))
__VGPU_WIDE(, remainder, __VGPU_XY, __vgpu_remainder(x, y))
__VGPU_WIDE1(__VGPU_CUDA, erfcx, __vgpu_erfcx(x))
__VGPU_WIDE1(__VGPU_CUDA, normcdf, __vgpu_normcdf(x))
__VGPU_WIDE1(__VGPU_CUDA, cyl_bessel_i0, __vgpu_bessel_i(0, x))
__VGPU_WIDE1(__VGPU_CUDA, cyl_bessel_i1, __vgpu_bessel_i(1, x))

/* The squares of floats are well within a double's range. An infinity counts for more than a NaN. */
template <typename = void> __VGPU_DEVICE double __vgpu_short_length(double x, double y, double z, double w)
{
	double largest = fmax(fmax(fabs(x), fabs(y)), fmax(fabs(z), fabs(w)));

	return __builtin_isinf(largest) ? largest : sqrt(x * x + y * y + z * z + w * w);
}

/* In a @unit that is a power of two. */
template <typename T> __VGPU_DEVICE double __vgpu_long_length(int count, const T *all, double unit = 1)
{
	double length = 0;

	for (int i = 0; i < count; i += 3)
		length = __vgpu_length(length, all[i] / unit, i + 1 < count ? all[i + 1] / unit : 0,
				       i + 2 < count ? all[i + 2] / unit : 0, false);
	return length;
}

template <typename T> __VGPU_DEVICE double __vgpu_inverse_length(int count, const T *all)
{
	double length = __vgpu_long_length(count, all);

	return __builtin_isinf(length) ? 1 / __vgpu_long_length(count, all, 65536) / 65536 : 1 / length;
}

#define __VGPU_LENGTH(name, parameters, ...)						\
	__VGPU_REAL(__VGPU_CUDA, name, parameters,					\
		    __vgpu_settle(__vgpu_short_length(__VA_ARGS__)), __vgpu_length(__VA_ARGS__, false))
#define __VGPU_INVERSE_LENGTH(name, parameters, ...)					\
	__VGPU_REAL(__VGPU_CUDA, name, parameters,					\
		    __vgpu_settle(1 / __vgpu_short_length(__VA_ARGS__)), __vgpu_length(__VA_ARGS__, true))

__VGPU_INVERSE_LENGTH(rhypot, __VGPU_XY, x, y, 0, 0)
__VGPU_LENGTH(norm3d, __VGPU_XYZ, x, y, z, 0) __VGPU_INVERSE_LENGTH(rnorm3d, __VGPU_XYZ, x, y, z, 0)
__VGPU_LENGTH(norm4d, __VGPU_XYZW, x, y, z, w) __VGPU_INVERSE_LENGTH(rnorm4d, __VGPU_XYZW, x, y, z, w)
__VGPU_WIDE(__VGPU_CUDA, norm, __VGPU_ARRAY, __vgpu_long_length(count, all))
__VGPU_WIDE(__VGPU_CUDA, rnorm, __VGPU_ARRAY, __vgpu_inverse_length(count, all))

/* A GPU keeps three bits of the quotient. */
__VGPU_DEVICE int __vgpu_signed_quotient(double x, double y)
{
	int low = __vgpu_quotient(x, y) & 7;

	return __builtin_signbit(x) == __builtin_signbit(y) ? low : -low;
}

__VGPU_REAL(, ldexp, __VGPU_X_N, __vgpu_settle(__vgpu_ldexpf(x, n)), __vgpu_ldexp(x, n))

/* @result is written once, with overloaded functions, for both precisions. */
#define __VGPU_EITHER(name, parameters, result) __VGPU_REAL(, name, parameters, result, result)

__VGPU_EITHER(scalbn, __VGPU_X_N, ldexp(x, n))
__VGPU_EITHER(scalbln, __VGPU_X_LONG, ldexp(x, n < -9999 ? -9999 : n > 9999 ? 9999 : (int)n))
__VGPU_EITHER(frexp, __VGPU_X_INT_OUT, (*out = __vgpu_exponent(x), ldexp(x, -*out)))
__VGPU_EITHER(modf, __VGPU_X_OUT, (*out = trunc(x), x == *out ? copysign(decltype(x)(0), x) : x - *out))
__VGPU_EITHER(remquo, __VGPU_XY_INT_OUT, (*out = __vgpu_signed_quotient(x, y), remainder(x, y)))
__VGPU_OF_INTEGER(double, ldexp, __VGPU_X_N, n) __VGPU_OF_INTEGER(double, scalbn, __VGPU_X_N, n)
__VGPU_OF_INTEGER(double, scalbln, __VGPU_X_LONG, n)
__VGPU_OF_INTEGER(double, frexp, __VGPU_X_INT_OUT, out)

#define __VGPU_WHOLE(Result, name, result) \
	__VGPU_GIVING(, Result, name, __VGPU_X, result) __VGPU_OF_INTEGER(Result, name, __VGPU_X)

__VGPU_WHOLE(int, ilogb, __vgpu_ilogb(x))
__VGPU_WHOLE(long, lrint, __double2ll_rn(x))
__VGPU_WHOLE(long long, llrint, __double2ll_rn(x))
__VGPU_WHOLE(long, lround, __double2ll_rz(round(x)))
__VGPU_WHOLE(long long, llround, __double2ll_rz(round(x)))
__VGPU_GIVING(, void, sincos, __VGPU_X_SIN_COS, (void)(*s = sin(x), *c = cos(x)))
__VGPU_GIVING(__VGPU_CUDA, void, sincospi, __VGPU_X_SIN_COS, (void)(*s = sinpi(x), *c = cospi(x)))

/* The C library's inner names for what <cmath> has as constexpr functions. */
#define __VGPU_TEST(name, builtin)					\
	__VGPU_DEVICE int name##f(float x) { return builtin(x); }	\
	__VGPU_DEVICE int name(double x) { return builtin(x); }

__VGPU_TEST(__isnan, __builtin_isnan) __VGPU_TEST(__isinf, __builtin_isinf)
__VGPU_TEST(__finite, __builtin_isfinite) __VGPU_TEST(__signbit, __builtin_signbit)

__VGPU_CUDA __VGPU_DEVICE float fdividef(float x, float y) { return x / y; }
__VGPU_CUDA __VGPU_DEVICE double fdivide(double x, double y) { return x / y; }
__VGPU_CUDA __VGPU_DEVICE float saturate(float x) { return __saturatef(x); }
__VGPU_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
__VGPU_DEVICE double nan(const char *) { return __builtin_nan(""); }
__VGPU_DEVICE float abs(float x) { return fabsf(x); }
__VGPU_DEVICE double abs(double x) { return fabs(x); }
__VGPU_DEVICE int abs(int x) { return x < 0 ? 0u - x : x; }
__VGPU_DEVICE long abs(long x) { return x < 0 ? 0ul - x : x; }
__VGPU_DEVICE long long abs(long long x) { return abs((long)x); }
__VGPU_DEVICE long labs(long x) { return abs(x); }
__VGPU_DEVICE long long llabs(long long x) { return abs(x); }

/* CUDA gives host code these too. */
#define __VGPU_MIN_MAX(prefix, T, A, B)							\
	__VGPU_BOTH T prefix##min(A a, B b) { return (T)a < (T)b ? a : b; }		\
	__VGPU_BOTH T prefix##max(A a, B b) { return (T)a > (T)b ? a : b; }
#define __VGPU_MIN_MAX_INTEGER(S)							\
	__VGPU_MIN_MAX(, S, S, S) __VGPU_MIN_MAX(, unsigned S, unsigned S, unsigned S)	\
	__VGPU_MIN_MAX(, unsigned S, S, unsigned S) __VGPU_MIN_MAX(, unsigned S, unsigned S, S)
#define __VGPU_MIN_MAX_REAL(T, A, B, f)							\
	__VGPU_BOTH T min(A a, B b) { return __builtin_fmin##f(a, b); }			\
	__VGPU_BOTH T max(A a, B b) { return __builtin_fmax##f(a, b); }

__VGPU_MIN_MAX_INTEGER(int) __VGPU_MIN_MAX_INTEGER(long) __VGPU_MIN_MAX_INTEGER(long long)
__VGPU_MIN_MAX(u, unsigned int, unsigned int, unsigned int)
__VGPU_MIN_MAX(ll, long long, long long, long long)
__VGPU_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
__VGPU_MIN_MAX_REAL(float, float, float, f) __VGPU_MIN_MAX_REAL(double, double, double, )
__VGPU_MIN_MAX_REAL(double, float, double, ) __VGPU_MIN_MAX_REAL(double, double, float, )

namespace std {
using ::abs; using ::acos; using ::acosh; using ::asin; using ::asinh; using ::atan; using ::atan2;
using ::atanh; using ::cbrt; using ::ceil; using ::copysign; using ::cos; using ::cosh; using ::erf;
using ::erfc; using ::exp; using ::exp2; using ::expm1; using ::fabs; using ::fdim; using ::floor;
using ::fma; using ::fmax; using ::fmin; using ::fmod; using ::frexp; using ::hypot; using ::ilogb;
using ::ldexp; using ::lgamma; using ::llrint; using ::llround; using ::log; using ::log10;
using ::log1p; using ::log2; using ::logb; using ::lrint; using ::lround; using ::modf;
using ::nearbyint; using ::nextafter; using ::pow; using ::remainder; using ::remquo; using ::rint;
using ::round; using ::scalbln; using ::scalbn; using ::sin; using ::sinh; using ::sqrt; using ::tan;
using ::tanh; using ::tgamma; using ::trunc;
}

/* A square is common, and one multiplication rounds it rightly. */
__VGPU_DEVICE double pow(double x, int n) { return n == 2 ? x * x : pow(x, (double)n); }
__VGPU_DEVICE double pow(float x, int n) { return pow((double)x, n); }
/* clang-format on */

#endif
