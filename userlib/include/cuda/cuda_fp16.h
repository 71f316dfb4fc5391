/* SPDX-License-Identifier: MIT */
/* Half precision: __half and __half2, on the compiler's own _Float16. */
#ifndef VGPU_CUDA_FP16_H
#define VGPU_CUDA_FP16_H

#pragma GCC system_header

#include "cuda_runtime.h"

/* clang-format off */
typedef struct __align__(2) { unsigned short x; } __half_raw;
typedef struct __align__(4) { unsigned short x, y; } __half2_raw;

#ifdef __cplusplus
#define __VGPU_MEMBER __host__ __device__ __VGPU_INLINE
#define __VGPU_HALF_FROM(T) __VGPU_MEMBER __half(T x) : __value((_Float16)x) {}

/* A cast to a small integer saturates, which one by way of a float would not. */
#define __VGPU_HALF_TO(T, low, high)							\
	explicit __VGPU_MEMBER operator T() const					\
	{ float x = __value; return x != x ? 0 : x < low ? low : x > high ? high : (T)x; }

struct __half {
	_Float16 __value;

	__half() = default;
	__VGPU_HALF_FROM(_Float16) __VGPU_HALF_FROM(float) __VGPU_HALF_FROM(double)
	__VGPU_HALF_FROM(int) __VGPU_HALF_FROM(unsigned int)
	__VGPU_HALF_FROM(long) __VGPU_HALF_FROM(unsigned long)
	__VGPU_HALF_FROM(long long) __VGPU_HALF_FROM(unsigned long long)
	__VGPU_MEMBER __half(__half_raw raw) : __value(__builtin_bit_cast(_Float16, raw)) {}
	__VGPU_MEMBER operator __half_raw() const { return __builtin_bit_cast(__half_raw, __value); }
	__VGPU_MEMBER operator float() const { return __value; }
	__VGPU_HALF_TO(signed char, -128, 127) __VGPU_HALF_TO(unsigned char, 0, 255)
	__VGPU_HALF_TO(char, ((char)-1 < 0 ? -128 : 0), ((char)-1 < 0 ? 127 : 255))
	__VGPU_HALF_TO(short, -32768, 32767) __VGPU_HALF_TO(unsigned short, 0, 65535)
};

struct __align__(4) __half2 {
	__half x, y;

	__half2() = default;
	__VGPU_MEMBER __half2(__half low, __half high) : x(low), y(high) {}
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

__VGPU_BOTH __half __float2half(float x) { return x; }
__VGPU_BOTH __half __double2half(double x) { return x; }
__VGPU_BOTH float __half2float(__half h) { return h; }
__VGPU_BOTH short __half_as_short(__half h) { return __builtin_bit_cast(short, h); }
__VGPU_BOTH unsigned short __half_as_ushort(__half h) { return __half_as_short(h); }
__VGPU_BOTH __half __short_as_half(short bits) { return __builtin_bit_cast(__half, bits); }
__VGPU_BOTH __half __ushort_as_half(unsigned short bits) { return __short_as_half(bits); }
__VGPU_BOTH signed char __half2char_rz(__half h) { return (signed char)h; }
__VGPU_BOTH unsigned char __half2uchar_rz(__half h) { return (unsigned char)h; }
__VGPU_BOTH __half2 make_half2(__half x, __half y) { return { x, y }; }
__VGPU_BOTH __half2 __halves2half2(__half x, __half y) { return { x, y }; }
__VGPU_BOTH __half2 __half2half2(__half h) { return { h, h }; }
__VGPU_BOTH __half2 __float2half2_rn(float x) { return { x, x }; }
__VGPU_BOTH __half2 __floats2half2_rn(float x, float y) { return { x, y }; }
__VGPU_BOTH __half2 __float22half2_rn(float2 v) { return { v.x, v.y }; }
__VGPU_BOTH float2 __half22float2(__half2 v) { return { v.x, v.y }; }
__VGPU_BOTH __half2 __lowhigh2highlow(__half2 v) { return { v.y, v.x }; }

#define __VGPU_HALF_PART(name, part)							\
	__VGPU_BOTH float __##name##2float(__half2 v) { return v.part; }		\
	__VGPU_BOTH __half __##name##2half(__half2 v) { return v.part; }		\
	__VGPU_BOTH __half2 __##name##2half2(__half2 v) { return { v.part, v.part }; }	\
	__VGPU_BOTH __half2 __##name##s2half2(__half2 a, __half2 b) { return { a.part, b.part }; }

__VGPU_HALF_PART(low, x)
__VGPU_HALF_PART(high, y)

/* A function of halves and its twin for pairs. */
#define __VGPU_HALF1(Where, name, name2, result)					\
	Where __half name(__half a) { return result; }					\
	Where __half2 name2(__half2 a) { return { name(a.x), name(a.y) }; }
#define __VGPU_HALF2(name, name2, result)						\
	__VGPU_BOTH __half name(__half a, __half b) { return result; }			\
	__VGPU_BOTH __half2 name2(__half2 a, __half2 b) { return { name(a.x, b.x), name(a.y, b.y) }; }

__VGPU_BOTH __half __vgpu_saturate(__half h) { return __builtin_fminf(__builtin_fmaxf(h, 0), 1); }

#define __VGPU_HALF_OPERATOR(T, op, function)						\
	__VGPU_BOTH T operator op(T a, T b) { return function(a, b); }			\
	__VGPU_BOTH T &operator op##=(T &a, T b) { return a = function(a, b); }

#ifdef __clang__
#define __VGPU_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __VGPU_UNFUSED
#endif

#define __VGPU_HALF_ARITHMETIC(name, name2, op)						\
	__VGPU_HALF2(name, name2, (_Float16)(a.__value op b.__value))			\
	__VGPU_HALF2(name##_rn, name2##_rn,						\
		     ({ __VGPU_UNFUSED (_Float16)(a.__value op b.__value); }))		\
	__VGPU_HALF2(name##_sat, name2##_sat, __vgpu_saturate(name(a, b)))		\
	__VGPU_HALF_OPERATOR(__half, op, name) __VGPU_HALF_OPERATOR(__half2, op, name2)

__VGPU_HALF_ARITHMETIC(__hadd, __hadd2, +)
__VGPU_HALF_ARITHMETIC(__hsub, __hsub2, -)
__VGPU_HALF_ARITHMETIC(__hmul, __hmul2, *)
__VGPU_HALF_ARITHMETIC(__hdiv, __h2div, /)
__VGPU_HALF2(__hmin, __hmin2, __builtin_fminf(a, b))
__VGPU_HALF2(__hmax, __hmax2, __builtin_fmaxf(a, b))
/* As arithmetic, these give the one NaN. */
#define __VGPU_HALF_SIGN(op) \
	(a.__value != a.__value ? CUDART_NAN_FP16 : __short_as_half(__half_as_short(a) op))
__VGPU_HALF1(__VGPU_BOTH, __hneg, __hneg2, __VGPU_HALF_SIGN(^ 0x8000))
__VGPU_HALF1(__VGPU_BOTH, __habs, __habs2, __VGPU_HALF_SIGN(& 0x7fff))
__VGPU_HALF1(__VGPU_BOTH, operator-, operator-, __hneg(a))
__VGPU_HALF1(__VGPU_BOTH, operator+, operator+, a)

#define __VGPU_HALF_STEP(T, op, by)							\
	__VGPU_BOTH T &operator op(T &a) { return a += by; }				\
	__VGPU_BOTH T operator op(T &a, int) { T old = a; op a; return old; }

__VGPU_HALF_STEP(__half, ++, __half(1)) __VGPU_HALF_STEP(__half2, ++, __half2(1, 1))
__VGPU_HALF_STEP(__half, --, __half(-1)) __VGPU_HALF_STEP(__half2, --, __half2(-1, -1))

__VGPU_BOTH bool __hisnan(__half a) { return a.__value != a.__value; }
__VGPU_BOTH int __hisinf(__half a) { return __builtin_isinf((float)a) ? (float)a > 0 ? 1 : -1 : 0; }
__VGPU_BOTH __half2 __hisnan2(__half2 a) { return { __hisnan(a.x), __hisnan(a.y) }; }
__VGPU_HALF2(__hmin_nan, __hmin2_nan, __hisnan(a) || __hisnan(b) ? CUDART_NAN_FP16 : __hmin(a, b))
__VGPU_HALF2(__hmax_nan, __hmax2_nan, __hisnan(a) || __hisnan(b) ? CUDART_NAN_FP16 : __hmax(a, b))

/* @u is empty, or u for the form that is also true of a NaN. */
#define __VGPU_HALF_TEST(name, u, result)						\
	__VGPU_BOTH bool __h##name##u(__half a, __half b) { return result; }		\
	__VGPU_BOTH __half2 __h##name##u##2(__half2 a, __half2 b)			\
	{ return { __h##name##u(a.x, b.x), __h##name##u(a.y, b.y) }; }			\
	__VGPU_BOTH unsigned int __h##name##u##2_mask(__half2 a, __half2 b)		\
	{ return __h##name##u(a.x, b.x) * 0xffffu | __h##name##u(a.y, b.y) * 0xffff0000u; } \
	__VGPU_BOTH bool __hb##name##u##2(__half2 a, __half2 b)				\
	{ return __h##name##u(a.x, b.x) && __h##name##u(a.y, b.y); }

#define __VGPU_HALF_COMPARE(name, op, u)						\
	__VGPU_HALF_TEST(name, , !__hisnan(a) && !__hisnan(b) && a.__value op b.__value) \
	__VGPU_HALF_TEST(name, u, __hisnan(a) || __hisnan(b) || a.__value op b.__value)	\
	__VGPU_BOTH bool operator op(__half a, __half b) { return a.__value op b.__value; } \
	__VGPU_BOTH bool operator op(__half2 a, __half2 b) { return a.x op b.x && a.y op b.y; }

__VGPU_HALF_COMPARE(eq, ==, u) __VGPU_HALF_COMPARE(ne, !=, u) __VGPU_HALF_COMPARE(lt, <, u)
__VGPU_HALF_COMPARE(le, <=, u) __VGPU_HALF_COMPARE(gt, >, u) __VGPU_HALF_COMPARE(ge, >=, u)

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

#define __VGPU_HALF_FMA(suffix, op)							\
	__VGPU_DEVICE __half __hfma##suffix(__half a, __half b, __half c)		\
	{										\
		short r;								\
		__asm__(op " %0, %1, %2, %3;" : "=h"(r) : "h"(__half_as_short(a)),	\
			"h"(__half_as_short(b)), "h"(__half_as_short(c)));		\
		return __short_as_half(r);						\
	}										\
	__VGPU_DEVICE __half2 __hfma2##suffix(__half2 a, __half2 b, __half2 c)		\
	{ return { __hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y) }; }

__VGPU_HALF_FMA(, "fma.rn.f16")
__VGPU_HALF_FMA(_sat, "fma.rn.sat.f16")
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__VGPU_HALF_FMA(_relu, "fma.rn.relu.f16")
#endif

/* @a * @b + @c, of complex numbers. */
__VGPU_DEVICE __half2 __hcmadd(__half2 a, __half2 b, __half2 c)
{
	return { __hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)) };
}

#define __VGPU_HALF_MATH(name) __VGPU_HALF1(__VGPU_DEVICE, h##name, h2##name, name##f(a))
/* For these, a float's result is too near the middle of two halves at some argument. */
#define __VGPU_HALF_WIDE_MATH(name) \
	__VGPU_HALF1(__VGPU_DEVICE, h##name, h2##name, __vgpu_settle_half(__vgpu_##name((float)a)))

__VGPU_DEVICE __half __vgpu_settle_half(double x) { return x != x ? CUDART_NAN_FP16 : __half(x); }

__VGPU_HALF_MATH(ceil) __VGPU_HALF_MATH(floor) __VGPU_HALF_MATH(trunc) __VGPU_HALF_MATH(rint)
__VGPU_HALF_MATH(sqrt) __VGPU_HALF_MATH(rsqrt) __VGPU_HALF_MATH(tanh) __VGPU_HALF_MATH(exp10)
__VGPU_HALF_MATH(log2) __VGPU_HALF_WIDE_MATH(log) __VGPU_HALF_WIDE_MATH(log10)
__VGPU_HALF_WIDE_MATH(exp) __VGPU_HALF_WIDE_MATH(exp2) __VGPU_HALF_WIDE_MATH(sin)
__VGPU_HALF_WIDE_MATH(cos)
__VGPU_HALF1(__VGPU_DEVICE, hrcp, h2rcp, 1 / (float)a)
__VGPU_HALF1(__VGPU_DEVICE, htanh_approx, h2tanh_approx, __float2half_rz(__tanhf(a)))

#define __VGPU_HALF_SHUFFLE(name) __VGPU_SHUFFLE_OF(__half, name) __VGPU_SHUFFLE_OF(__half2, name)

__VGPU_HALF_SHUFFLE(__shfl) __VGPU_HALF_SHUFFLE(__shfl_up)
__VGPU_HALF_SHUFFLE(__shfl_down) __VGPU_HALF_SHUFFLE(__shfl_xor)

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
#endif
/* clang-format on */

#endif
