/* SPDX-License-Identifier: MIT */
/*
 * The math library of device code, for CUDA and OpenCL alike. It is compiled to LLVM bitcode, from
 * which clang takes what a program calls. Documentation/numerics.md says what it promises.
 *
 * An interpreter pays about the same for each instruction, a division included, and more for a
 * branch or a load. So the common functions are straight, and use no tables. Nothing is contracted:
 * an fma() is written where one is meant.
 *
 * This header has what C's <math.h> would give.
 */
#ifndef VGPU_MATH_REAL_H
#define VGPU_MATH_REAL_H

#include <stdbool.h>
#include <stdint.h>

#include "cuda/device/libm.h"
#include "polynomials.h"

#define INLINE static inline __attribute__((always_inline))
/* For what is rare or long, so that each caller does not get a copy. */
#define OUTLINE __attribute__((noinline))

#define INFINITY __builtin_inf()
/* The NaN that a GPU makes from doubles. */
#define INVALID (-__builtin_nan(""))

#define fabs __builtin_elementwise_abs
#define fma __builtin_elementwise_fma
#define fmin __builtin_elementwise_min
#define fmax __builtin_elementwise_max
#define rint __builtin_elementwise_rint
#define trunc __builtin_elementwise_trunc
#define sqrt __builtin_elementwise_sqrt
#define copysign(x, y) _Generic((x), float: copysign_float, double: copysign_double)(x, y)
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit

/* The approximate instructions. */
#define ex2 __nvvm_ex2_approx_f
#define lg2 __nvvm_lg2_approx_f

#define POLYNOMIAL(name, x)                                                    \
	({                                                                     \
		int term = sizeof(name##_terms) / sizeof(name##_terms[0]) - 1; \
		__auto_type variable = (x);                                    \
		__typeof__(variable) horner = name##_terms[term];              \
		_Pragma("unroll") while (term--)                               \
			horner = fma(horner, variable, name##_terms[term]);    \
		horner;                                                        \
	})

#define REINTERPRET(name, To, From) \
	INLINE To name(From value)  \
	{                           \
		union {             \
			From given; \
			To result;  \
		} both = { value }; \
		return both.result; \
	}

REINTERPRET(bits_of, int64_t, double)
REINTERPRET(double_of, double, int64_t)
REINTERPRET(bits_of_float, int32_t, float)
REINTERPRET(float_of, float, int32_t)

/* LLVM's own takes four instructions, and leaves the sign of a NaN alone. */
#define COPYSIGN(type, suffix, reg)                                                       \
	INLINE type copysign_##type(type x, type y)                                       \
	{                                                                                 \
		__asm__("copysign." suffix " %0, %1, %2;" : "=" reg(x) : reg(y), reg(x)); \
		return x;                                                                 \
	}

COPYSIGN(float, "f32", "f")
COPYSIGN(double, "f64", "d")

/* A NaN stays. */
INLINE double limit(double x, double size)
{
	return isnan(x) ? x : fmin(fmax(x, -size), size);
}

/* For an @exponent from -1022 to 1023. */
INLINE double power_of_two(int exponent)
{
	return double_of((uint64_t)(exponent + 1023) << 52);
}

/* Of a whole number. */
INLINE bool is_odd(double x)
{
	return rint(x * 0.5) != x * 0.5 && !isinf(x);
}

#endif
