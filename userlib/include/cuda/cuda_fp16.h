/* SPDX-License-Identifier: MIT */
/* Half precision: __half and __half2, on the compiler's own _Float16. */
#ifndef VGPU_CUDA_FP16_H
#define VGPU_CUDA_FP16_H

#pragma GCC system_header

#include "cuda_runtime.h"
#include "narrow/rounding.h"

/* Libraries test for this name to learn that the types are declared. */
#define __CUDA_FP16_TYPES_EXIST__

/* clang-format off */
typedef struct __align__(2) { unsigned short x; } __half_raw;
typedef struct __align__(4) { unsigned short x, y; } __half2_raw;

#ifdef __cplusplus
#define __VGPU_HALF_FROM(T) __VGPU_MEMBER __half(T x) : __x(__builtin_bit_cast(unsigned short, (_Float16)x)) {}

struct __half {
	unsigned short __x;

	__half() = default;
	__VGPU_HALF_FROM(_Float16) __VGPU_HALF_FROM(float) __VGPU_HALF_FROM(double)
	__VGPU_LARGE_INTEGERS(__VGPU_HALF_FROM)
	__VGPU_RAW_MEMBERS(__half, __half_raw)
	__VGPU_MEMBER operator float() const { return __builtin_bit_cast(_Float16, __x); }
	/* A cast to a small integer saturates, which one by way of a float would not. */
	__VGPU_SMALL_INTEGERS(__VGPU_TO_INTEGER)
};

struct __align__(4) __half2 {
	__half x, y;

	__half2() = default;
	__VGPU_MEMBER constexpr __half2(__half low, __half high) : x(low), y(high) {}
	__VGPU_MEMBER __half2(__half2_raw raw) : x(__half_raw{ raw.x }), y(__half_raw{ raw.y }) {}
	__VGPU_MEMBER operator __half2_raw() const { return __builtin_bit_cast(__half2_raw, *this); }
};

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#ifdef __clang__
#define __VGPU_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __VGPU_UNFUSED
#endif

#define __VGPU_HALF_BASIC(name, op)							\
	__VGPU_BOTH __half name(__half a, __half b)					\
	{ return (_Float16)(__vgpu_value(a) op __vgpu_value(b)); }			\
	__VGPU_BOTH __half name##_rn(__half a, __half b)				\
	{ __VGPU_UNFUSED return (_Float16)(__vgpu_value(a) op __vgpu_value(b)); }

__VGPU_BOTH _Float16 __vgpu_value(__half h) { return __builtin_bit_cast(_Float16, h); }
__VGPU_HALF_BASIC(__hadd, +) __VGPU_HALF_BASIC(__hsub, -)
__VGPU_HALF_BASIC(__hmul, *) __VGPU_HALF_BASIC(__hdiv, /)

#ifdef __CUDA__
#define __VGPU_HALF_FMA(suffix, op)							\
	__VGPU_DEVICE __half __hfma##suffix(__half a, __half b, __half c)		\
	{										\
		__asm__(op " %0, %1, %2, %3;" : "=h"(c.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x)); \
		return c;								\
	}

__VGPU_HALF_FMA(, "fma.rn.f16")
__VGPU_HALF_FMA(_sat, "fma.rn.sat.f16")
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__VGPU_HALF_FMA(_relu, "fma.rn.relu.f16")
#endif
#endif

#define __VGPU_H __half
#define __VGPU_H2 __half2
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __VGPU_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __VGPU_NO_PAIR_OPERATORS
#endif
#include "narrow/arithmetic.h"

__VGPU_HALF_CONVERSIONS(half)

static inline __half __float2half_rn(float x) { return x; }

#ifdef __CUDA__
#define __VGPU_TO_HALF(name, op, T)							\
	__VGPU_DEVICE __half name(__VGPU_TYPE_##T x)					\
	{ short r; __asm__(op " %0, %1;" : "=h"(r) : __VGPU_REG_##T(x)); return __short_as_half(r); }

#define __VGPU_HALF_INTEGER(name, suffix, mode, type, T)				\
	__VGPU_TO_HALF(__##name##2half_##suffix, "cvt" mode ".f16" type, T)		\
	__VGPU_DEVICE __VGPU_TYPE_##T __half2##name##_##suffix(__half h)		\
	{ return __float2##name##_##suffix(h); }

#define __VGPU_HALF_SHORT(name, suffix, T, low, high)					\
	__VGPU_DEVICE __half __##name##2half_##suffix(T x) { return __int2half_##suffix(x); } \
	__VGPU_DEVICE T __half2##name##_##suffix(__half h)				\
	{ return min(max(__half2int_##suffix(h), low), high); }

#define __VGPU_HALF_ROUNDED(suffix, mode)						\
	__VGPU_TO_HALF(__float2half_##suffix, "cvt" mode ".f16.f32", f)			\
	__VGPU_HALF_INTEGER(int, suffix, mode, ".s32", i)				\
	__VGPU_HALF_INTEGER(uint, suffix, mode, ".u32", u)				\
	__VGPU_HALF_INTEGER(ll, suffix, mode, ".s64", l)				\
	__VGPU_HALF_INTEGER(ull, suffix, mode, ".u64", m)				\
	__VGPU_HALF_SHORT(short, suffix, short, -32768, 32767)				\
	__VGPU_HALF_SHORT(ushort, suffix, unsigned short, 0, 65535)

__VGPU_ROUNDING_MODES(__VGPU_HALF_ROUNDED)

__VGPU_PAIR_FMA(_sat)

/* For these, a float's result is too near the middle of two halves at some argument. */
#define __VGPU_HALF_WIDE_MATH(name) \
	__VGPU_HALF1(__VGPU_DEVICE, h##name, h2##name, __vgpu_settle_half(__vgpu_##name((float)a)))

__VGPU_DEVICE __half __vgpu_settle_half(double x) { return x != x ? CUDART_NAN_FP16 : __half(x); }

__VGPU_HALF_WIDE_MATH(log) __VGPU_HALF_WIDE_MATH(log10) __VGPU_HALF_WIDE_MATH(exp)
__VGPU_HALF_WIDE_MATH(exp2) __VGPU_HALF_WIDE_MATH(sin) __VGPU_HALF_WIDE_MATH(cos)
__VGPU_HALF1(__VGPU_DEVICE, htanh_approx, h2tanh_approx, __float2half_rz(__tanhf(a)))

#define __VGPU_HALF_ATOMIC(T, Bits, type, reg)						\
	template <typename = void> __VGPU_DEVICE T atomicAdd(T *p, T value)		\
	{										\
		Bits old;								\
		__asm__ volatile("atom.add.noftz." type " %0, [%1], %2;" : "=" reg(old)	\
				 : "l"(p), reg(__builtin_bit_cast(Bits, value)) : "memory"); \
		return __builtin_bit_cast(T, old);					\
	}

__VGPU_HALF_ATOMIC(__half, short, "f16", "h")
__VGPU_HALF_ATOMIC(__half2, int, "f16x2", "r")
#endif

#undef __VGPU_H
#undef __VGPU_H2
#endif
/* clang-format on */

#endif
