/* SPDX-License-Identifier: MIT */
/* __nv_bfloat16, which is the upper half of a float, and pairs of it. */
#ifndef VGPU_CUDA_BF16_H
#define VGPU_CUDA_BF16_H

#pragma GCC system_header

#include "cuda_fp16.h"

/* Libraries test for this name to learn that the types are declared. */
#define __CUDA_BF16_TYPES_EXIST__

/* clang-format off */
typedef struct __align__(2) { unsigned short x; } __nv_bfloat16_raw;
typedef struct __align__(4) { unsigned short x, y; } __nv_bfloat162_raw;

#ifdef __cplusplus
__VGPU_BOTH unsigned short __vgpu_to_bfloat(double x, cudaRoundMode mode = cudaRoundNearest)
{
	const unsigned int infinity = 0x7f80, bits = __vgpu_magnitude(x, 127, 7, mode);
	bool overflows = mode == cudaRoundNearest || __vgpu_rounds_away(x, mode) || __builtin_isinf(x);

	if (x != x)
		return 0x7fff;
	return __vgpu_is_negative(x) << 15 | (bits < infinity ? bits : infinity - !overflows);
}

__VGPU_BOTH unsigned short __vgpu_to_bfloat(float x)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
	unsigned short bits;

	__asm__("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
	return bits;
#else
	unsigned int bits = __builtin_bit_cast(unsigned int, x);

	return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

/* From 9.0 on this is one instruction, which keeps the top bits of a NaN. */
__VGPU_BOTH unsigned short __vgpu_double_to_bfloat(double x)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
	unsigned short bits;

	__asm__("cvt.rn.bf16.f64 %0, %1;" : "=h"(bits) : "d"(x));
	return bits;
#else
	return __vgpu_to_bfloat(x);
#endif
}

#define __VGPU_BFLOAT_FROM(T) \
	__VGPU_MEMBER __nv_bfloat16(T x) : __x(__vgpu_to_bfloat(__vgpu_sticky(x))) {}

struct __nv_bfloat16 {
	unsigned short __x;

	__nv_bfloat16() = default;
	__VGPU_MEMBER __nv_bfloat16(float x) : __x(__vgpu_to_bfloat(x)) {}
	__VGPU_MEMBER __nv_bfloat16(double x) : __x(__vgpu_double_to_bfloat(x)) {}
	__VGPU_LARGE_INTEGERS(__VGPU_BFLOAT_FROM)
	__VGPU_RAW_MEMBERS(__nv_bfloat16, __nv_bfloat16_raw)
	__VGPU_MEMBER operator float() const { return __builtin_bit_cast(float, (unsigned int)__x << 16); }
	__VGPU_SMALL_INTEGERS(__VGPU_TO_INTEGER) __VGPU_LARGE_INTEGERS(__VGPU_TO_INTEGER)
};

struct __align__(4) __nv_bfloat162 {
	__nv_bfloat16 x, y;

	__nv_bfloat162() = default;
	__VGPU_MEMBER constexpr __nv_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) : x(low), y(high) {}
	__VGPU_MEMBER __nv_bfloat162(__nv_bfloat162_raw raw)
		: x(__nv_bfloat16_raw{ raw.x }), y(__nv_bfloat16_raw{ raw.y }) {}
	__VGPU_MEMBER operator __nv_bfloat162_raw() const { return { x.__x, y.__x }; }
};

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define __VGPU_H __nv_bfloat16
#define __VGPU_H2 __nv_bfloat162

__VGPU_BOTH float __vgpu_value(__VGPU_H h) { return h; }

/*
 * A double holds the product. If it cannot hold the sum, one term is so small that only its sign can
 * matter, and then the double's last bit stands for it.
 */
__VGPU_BOTH __VGPU_H __vgpu_fuse(__VGPU_H a, __VGPU_H b, __VGPU_H c)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
	__asm__("fma.rn.bf16 %0, %1, %2, %3;" : "=h"(c.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x));
	return c;
#else
	double product = (double)(float)a * (float)b, addend = (float)c, sum = product + addend;
	double rest = __builtin_fabs(product) < __builtin_fabs(addend) ? product - (sum - addend) :
									 addend - (sum - product);
	long long bits = __builtin_bit_cast(long long, sum);

	if (__builtin_isfinite(sum) && rest && !(bits & 1))
		bits += (rest < 0) == (sum < 0) ? 1 : -1;
	return __builtin_bit_cast(double, bits);
#endif
}

#define __VGPU_BFLOAT(bits) __VGPU_H(__nv_bfloat16_raw{ bits })
/* A float has more than twice the digits, so to round its result again does no harm. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define __VGPU_BFLOAT_RESULT(op, ...) __vgpu_fuse(__VA_ARGS__)
#else
#define __VGPU_BFLOAT_RESULT(op, ...) ((float)a op (float)b)
#endif
#define __VGPU_BFLOAT_BASIC(name, op, ...)						\
	__VGPU_BOTH __VGPU_H name(__VGPU_H a, __VGPU_H b)				\
	{ return __VGPU_BFLOAT_RESULT(op, __VA_ARGS__); }				\
	__VGPU_BOTH __VGPU_H name##_rn(__VGPU_H a, __VGPU_H b) { return name(a, b); }

__VGPU_BFLOAT_BASIC(__hadd, +, a, __VGPU_BFLOAT(0x3f80), b)
__VGPU_BFLOAT_BASIC(__hsub, -, b, __VGPU_BFLOAT(0xbf80), a)
__VGPU_BFLOAT_BASIC(__hmul, *, a, b, __VGPU_BFLOAT(0x8000))
__VGPU_BOTH __VGPU_H __hdiv(__VGPU_H a, __VGPU_H b) { return (float)a / (float)b; }

#ifdef __CUDA__
__VGPU_DEVICE __VGPU_H __hfma(__VGPU_H a, __VGPU_H b, __VGPU_H c) { return __vgpu_fuse(a, b, c); }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__VGPU_DEVICE __VGPU_H __hfma_relu(__VGPU_H a, __VGPU_H b, __VGPU_H c)
{
	__asm__("fma.rn.relu.bf16 %0, %1, %2, %3;" : "=h"(c.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x));
	return c;
}
#endif
#endif

#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __VGPU_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __VGPU_NO_PAIR_OPERATORS
#endif
#include "narrow/arithmetic.h"

__VGPU_HALF_CONVERSIONS(bfloat16)

#define __VGPU_BFLOAT_INTEGER(name, T, suffix, mode, round)				\
	__VGPU_BOTH __VGPU_H __##name##2bfloat16_##suffix(T x)				\
	{ return __VGPU_BFLOAT(__vgpu_to_bfloat(__vgpu_sticky(x), mode)); }		\
	__VGPU_BOTH T __bfloat162##name##_##suffix(__VGPU_H h)				\
	{ return __vgpu_to_integer<T>(__builtin_##round(h)); }

#define __VGPU_BFLOAT_ROUNDED(...)							\
	__VGPU_BFLOAT_INTEGER(short, short, __VA_ARGS__)				\
	__VGPU_BFLOAT_INTEGER(ushort, unsigned short, __VA_ARGS__)			\
	__VGPU_BFLOAT_INTEGER(int, int, __VA_ARGS__)					\
	__VGPU_BFLOAT_INTEGER(uint, unsigned int, __VA_ARGS__)				\
	__VGPU_BFLOAT_INTEGER(ll, long long, __VA_ARGS__)				\
	__VGPU_BFLOAT_INTEGER(ull, unsigned long long, __VA_ARGS__)

#define __VGPU_BFLOAT_DIRECTED(suffix, mode, round)					\
	__VGPU_BFLOAT_ROUNDED(suffix, mode, round)					\
	__VGPU_BOTH __VGPU_H __float2bfloat16_##suffix(float x)				\
	{ return __VGPU_BFLOAT(__vgpu_to_bfloat(x, mode)); }

__VGPU_BOTH __VGPU_H __float2bfloat16_rn(float x) { return x; }
__VGPU_BFLOAT_ROUNDED(rn, cudaRoundNearest, rintf)
__VGPU_BFLOAT_DIRECTED(rz, cudaRoundZero, truncf)
__VGPU_BFLOAT_DIRECTED(ru, cudaRoundPosInf, ceilf)
__VGPU_BFLOAT_DIRECTED(rd, cudaRoundMinInf, floorf)

#ifdef __CUDA__
__VGPU_DEVICE __VGPU_H __hfma_sat(__VGPU_H a, __VGPU_H b, __VGPU_H c)
{
	return __vgpu_saturate(__hfma(a, b, c));
}

__VGPU_PAIR_FMA(_sat)
__VGPU_HALF_MATH(log) __VGPU_HALF_MATH(log10) __VGPU_HALF_MATH(exp) __VGPU_HALF_MATH(exp2)
__VGPU_HALF_MATH(sin) __VGPU_HALF_MATH(cos)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
__VGPU_HALF1(__VGPU_DEVICE, htanh_approx, h2tanh_approx,
	     ({ __asm__("tanh.approx.bf16 %0, %1;" : "=h"(a.__x) : "h"(a.__x)); a; }))
__VGPU_HALF_ATOMIC(__nv_bfloat16, short, "bf16", "h")
__VGPU_HALF_ATOMIC(__nv_bfloat162, int, "bf16x2", "r")
#else
__VGPU_HALF1(__VGPU_DEVICE, htanh_approx, h2tanh_approx, __tanhf(a))

#define __VGPU_BFLOAT_ATOMIC(T, Bits, add)						\
	template <typename = void> __VGPU_DEVICE T atomicAdd(T *p, T value)		\
	{										\
		Bits seen = 0, old;							\
		do {									\
			old = seen;							\
			seen = atomicCAS((Bits *)p, old, __builtin_bit_cast(Bits,	\
					 add(__builtin_bit_cast(T, old), value)));	\
		} while (seen != old);							\
		return __builtin_bit_cast(T, old);					\
	}

__VGPU_BFLOAT_ATOMIC(__nv_bfloat16, unsigned short, __hadd)
__VGPU_BFLOAT_ATOMIC(__nv_bfloat162, unsigned int, __hadd2)
#endif
#endif

#undef __VGPU_H
#undef __VGPU_H2
#endif
/* clang-format on */

#endif
