/* SPDX-License-Identifier: MIT */
/*
 * What __half and __nv_bfloat16 have in common. Each one's header includes this, with __VGPU_H for
 * its type and __VGPU_H2 for the pair, once it has __vgpu_value() and its basic operations.
 */

#pragma GCC system_header

/* clang-format off */
#ifndef VGPU_CUDA_NARROW_ARITHMETIC_H
#define VGPU_CUDA_NARROW_ARITHMETIC_H

#define __VGPU_BITS_OF(h) __builtin_bit_cast(unsigned short, h)
#define __VGPU_OF_BITS(bits) __builtin_bit_cast(__VGPU_H, (unsigned short)(bits))
#define __VGPU_NAN __VGPU_OF_BITS(0x7fff)

#define __VGPU_HALF_PART(name, part, word)						\
	__VGPU_BOTH float __##name##2float(__VGPU_H2 v) { return (float)v.part; }	\
	__VGPU_BOTH __VGPU_H __##name##2##word(__VGPU_H2 v) { return v.part; }		\
	__VGPU_BOTH __VGPU_H2 __##name##2##word##2(__VGPU_H2 v) { return { v.part, v.part }; } \
	__VGPU_BOTH __VGPU_H2 __##name##s2##word##2(__VGPU_H2 a, __VGPU_H2 b)		\
	{ return { a.part, b.part }; }

/* The functions that have the type's name, which is @word, in their own. */
#define __VGPU_HALF_CONVERSIONS(word)							\
	__VGPU_BOTH __VGPU_H __float2##word(float x) { return __VGPU_H(x); }		\
	__VGPU_BOTH __VGPU_H __double2##word(double x) { return __VGPU_H(x); }		\
	__VGPU_BOTH float __##word##2float(__VGPU_H h) { return (float)h; }		\
	__VGPU_BOTH short __##word##_as_short(__VGPU_H h) { return __VGPU_BITS_OF(h); }	\
	__VGPU_BOTH unsigned short __##word##_as_ushort(__VGPU_H h) { return __VGPU_BITS_OF(h); } \
	__VGPU_BOTH __VGPU_H __short_as_##word(short bits) { return __VGPU_OF_BITS(bits); } \
	__VGPU_BOTH __VGPU_H __ushort_as_##word(unsigned short bits) { return __VGPU_OF_BITS(bits); } \
	__VGPU_BOTH signed char __##word##2char_rz(__VGPU_H h) { return (signed char)h; } \
	__VGPU_BOTH unsigned char __##word##2uchar_rz(__VGPU_H h) { return (unsigned char)h; } \
	__VGPU_BOTH __VGPU_H2 make_##word##2(__VGPU_H x, __VGPU_H y) { return { x, y }; } \
	__VGPU_BOTH __VGPU_H2 __halves2##word##2(__VGPU_H x, __VGPU_H y) { return { x, y }; } \
	__VGPU_BOTH __VGPU_H2 __##word##2##word##2(__VGPU_H h) { return { h, h }; }	\
	__VGPU_BOTH __VGPU_H2 __float2##word##2_rn(float x) { return { x, x }; }	\
	__VGPU_BOTH __VGPU_H2 __floats2##word##2_rn(float x, float y) { return { x, y }; } \
	__VGPU_BOTH __VGPU_H2 __float22##word##2_rn(float2 v) { return { v.x, v.y }; }	\
	__VGPU_BOTH float2 __##word##22float2(__VGPU_H2 v) { return { v.x, v.y }; }	\
	__VGPU_HALF_PART(low, x, word) __VGPU_HALF_PART(high, y, word)

/* A function of one value and its twin for pairs. */
#define __VGPU_HALF1(Where, name, name2, result)					\
	Where __VGPU_H name(__VGPU_H a) { return result; }				\
	Where __VGPU_H2 name2(__VGPU_H2 a) { return { name(a.x), name(a.y) }; }
#define __VGPU_PAIRWISE(name, name2)							\
	__VGPU_BOTH __VGPU_H2 name2(__VGPU_H2 a, __VGPU_H2 b)				\
	{ return { name(a.x, b.x), name(a.y, b.y) }; }
#define __VGPU_HALF2(name, name2, result)						\
	__VGPU_BOTH __VGPU_H name(__VGPU_H a, __VGPU_H b) { return result; }		\
	__VGPU_PAIRWISE(name, name2)

#define __VGPU_HALF_ARITHMETIC(name, name2)						\
	__VGPU_PAIRWISE(name, name2) __VGPU_PAIRWISE(name##_rn, name2##_rn)		\
	__VGPU_HALF2(name##_sat, name2##_sat, __vgpu_saturate(name(a, b)))

/* A host's fmin() may take either of two zeros. */
#ifdef __CUDA_ARCH__
#define __VGPU_HALF_EXTREME(function, op) function(a, b)
#else
#define __VGPU_HALF_EXTREME(function, op)						\
	(__hisnan(a) ? __hisnan(b) ? __VGPU_NAN : b : __hisnan(b) ? a :			\
	 __heq(a, b) ? __VGPU_OF_BITS(__VGPU_BITS_OF(a) op __VGPU_BITS_OF(b)) : __VGPU_H(function(a, b)))
#endif

/* @u is empty, or u for the form that is also true of a NaN. */
#define __VGPU_HALF_TEST(name, u, result)						\
	__VGPU_BOTH bool __h##name##u(__VGPU_H a, __VGPU_H b) { return result; }	\
	__VGPU_PAIRWISE(__h##name##u, __h##name##u##2)					\
	__VGPU_BOTH unsigned int __h##name##u##2_mask(__VGPU_H2 a, __VGPU_H2 b)		\
	{ return __h##name##u(a.x, b.x) * 0xffffu | __h##name##u(a.y, b.y) * 0xffff0000u; } \
	__VGPU_BOTH bool __hb##name##u##2(__VGPU_H2 a, __VGPU_H2 b)			\
	{ return __h##name##u(a.x, b.x) && __h##name##u(a.y, b.y); }

#define __VGPU_HALF_COMPARE(name, op)							\
	__VGPU_HALF_TEST(name, , !__hisnan(a) && !__hisnan(b) && __vgpu_value(a) op __vgpu_value(b)) \
	__VGPU_HALF_TEST(name, u, __hisnan(a) || __hisnan(b) || __vgpu_value(a) op __vgpu_value(b))

#define __VGPU_HALF_OPERATOR(T, op, function)						\
	__VGPU_BOTH T operator op(T a, T b) { return function(a, b); }			\
	__VGPU_BOTH T &operator op##=(T &a, T b) { return a = function(a, b); }
#define __VGPU_HALF_STEP(T, op, by)							\
	__VGPU_BOTH T &operator op(T &a) { return a += by; }				\
	__VGPU_BOTH T operator op(T &a, int) { T old = a; op a; return old; }
#define __VGPU_HALF_RELATION(op)							\
	__VGPU_BOTH bool operator op(__VGPU_H a, __VGPU_H b)				\
	{ return __vgpu_value(a) op __vgpu_value(b); }
#define __VGPU_PAIR_RELATION(op, function) \
	__VGPU_BOTH bool operator op(__VGPU_H2 a, __VGPU_H2 b) { return function(a, b); }

#define __VGPU_PAIR_FMA(suffix)								\
	__VGPU_DEVICE __VGPU_H2 __hfma2##suffix(__VGPU_H2 a, __VGPU_H2 b, __VGPU_H2 c)	\
	{ return { __hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y) }; }
#define __VGPU_HALF_MATH(name) __VGPU_HALF1(__VGPU_DEVICE, h##name, h2##name, name##f(a))
#define __VGPU_HALF_SHUFFLE(name) __VGPU_SHUFFLE_OF(__VGPU_H, name) __VGPU_SHUFFLE_OF(__VGPU_H2, name)
#endif

__VGPU_BOTH __VGPU_H2 __lowhigh2highlow(__VGPU_H2 v) { return { v.y, v.x }; }
__VGPU_BOTH bool __hisnan(__VGPU_H a) { return __vgpu_value(a) != __vgpu_value(a); }
__VGPU_BOTH int __hisinf(__VGPU_H a) { return __builtin_isinf((float)a) ? (float)a > 0 ? 1 : -1 : 0; }
__VGPU_BOTH __VGPU_H2 __hisnan2(__VGPU_H2 a) { return { __hisnan(a.x), __hisnan(a.y) }; }

__VGPU_HALF_COMPARE(eq, ==) __VGPU_HALF_COMPARE(ne, !=) __VGPU_HALF_COMPARE(lt, <)
__VGPU_HALF_COMPARE(le, <=) __VGPU_HALF_COMPARE(gt, >) __VGPU_HALF_COMPARE(ge, >=)

__VGPU_HALF2(__hmin, __hmin2, __VGPU_HALF_EXTREME(__builtin_fminf, |))
__VGPU_HALF2(__hmax, __hmax2, __VGPU_HALF_EXTREME(__builtin_fmaxf, &))
__VGPU_HALF2(__hmin_nan, __hmin2_nan, __hisnan(a) || __hisnan(b) ? __VGPU_NAN : __hmin(a, b))
__VGPU_HALF2(__hmax_nan, __hmax2_nan, __hisnan(a) || __hisnan(b) ? __VGPU_NAN : __hmax(a, b))
__VGPU_BOTH __VGPU_H __vgpu_saturate(__VGPU_H h) { return __hmin(__hmax(h, __VGPU_H(0)), __VGPU_H(1)); }

__VGPU_HALF_ARITHMETIC(__hadd, __hadd2)
__VGPU_HALF_ARITHMETIC(__hsub, __hsub2)
__VGPU_HALF_ARITHMETIC(__hmul, __hmul2)
__VGPU_PAIRWISE(__hdiv, __h2div)

/* As arithmetic, these give the one NaN. */
__VGPU_HALF1(__VGPU_BOTH, __hneg, __hneg2,
	     __hisnan(a) ? __VGPU_NAN : __VGPU_OF_BITS(__VGPU_BITS_OF(a) ^ 0x8000))
__VGPU_HALF1(__VGPU_BOTH, __habs, __habs2,
	     __hisnan(a) ? __VGPU_NAN : __VGPU_OF_BITS(__VGPU_BITS_OF(a) & 0x7fff))

#ifndef __VGPU_NO_OPERATORS
__VGPU_HALF_OPERATOR(__VGPU_H, +, __hadd) __VGPU_HALF_OPERATOR(__VGPU_H, -, __hsub)
__VGPU_HALF_OPERATOR(__VGPU_H, *, __hmul) __VGPU_HALF_OPERATOR(__VGPU_H, /, __hdiv)
__VGPU_HALF_STEP(__VGPU_H, ++, __VGPU_H(1)) __VGPU_HALF_STEP(__VGPU_H, --, __VGPU_H(-1))
__VGPU_BOTH __VGPU_H operator+(__VGPU_H a) { return a; }
__VGPU_BOTH __VGPU_H operator-(__VGPU_H a) { return __hneg(a); }
__VGPU_HALF_RELATION(==) __VGPU_HALF_RELATION(!=) __VGPU_HALF_RELATION(<)
__VGPU_HALF_RELATION(<=) __VGPU_HALF_RELATION(>) __VGPU_HALF_RELATION(>=)
#endif

#ifndef __VGPU_NO_PAIR_OPERATORS
__VGPU_HALF_OPERATOR(__VGPU_H2, +, __hadd2) __VGPU_HALF_OPERATOR(__VGPU_H2, -, __hsub2)
__VGPU_HALF_OPERATOR(__VGPU_H2, *, __hmul2) __VGPU_HALF_OPERATOR(__VGPU_H2, /, __h2div)
__VGPU_HALF_STEP(__VGPU_H2, ++, __VGPU_H2(1, 1)) __VGPU_HALF_STEP(__VGPU_H2, --, __VGPU_H2(-1, -1))
__VGPU_BOTH __VGPU_H2 operator+(__VGPU_H2 a) { return a; }
__VGPU_BOTH __VGPU_H2 operator-(__VGPU_H2 a) { return __hneg2(a); }
__VGPU_PAIR_RELATION(==, __hbeq2) __VGPU_PAIR_RELATION(!=, __hbneu2) __VGPU_PAIR_RELATION(<, __hblt2)
__VGPU_PAIR_RELATION(<=, __hble2) __VGPU_PAIR_RELATION(>, __hbgt2) __VGPU_PAIR_RELATION(>=, __hbge2)
#endif

#ifdef __CUDA__
__VGPU_PAIR_FMA()
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__VGPU_PAIR_FMA(_relu)
#endif

/* @a * @b + @c, of complex numbers. */
__VGPU_DEVICE __VGPU_H2 __hcmadd(__VGPU_H2 a, __VGPU_H2 b, __VGPU_H2 c)
{
	return { __hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
		 __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)) };
}

__VGPU_HALF_MATH(ceil) __VGPU_HALF_MATH(floor) __VGPU_HALF_MATH(trunc) __VGPU_HALF_MATH(rint)
__VGPU_HALF_MATH(sqrt) __VGPU_HALF_MATH(rsqrt) __VGPU_HALF_MATH(tanh) __VGPU_HALF_MATH(exp10)
__VGPU_HALF_MATH(log2)
__VGPU_HALF1(__VGPU_DEVICE, hrcp, h2rcp, 1 / (float)a)

__VGPU_HALF_SHUFFLE(__shfl) __VGPU_HALF_SHUFFLE(__shfl_up)
__VGPU_HALF_SHUFFLE(__shfl_down) __VGPU_HALF_SHUFFLE(__shfl_xor)
#endif

#undef __VGPU_NO_OPERATORS
#undef __VGPU_NO_PAIR_OPERATORS
	/* clang-format on */
