/* SPDX-License-Identifier: MIT */
/* Floats of 8, 6 and 4 bits, alone and in vectors. They have conversions and no arithmetic. */
#ifndef VGPU_CUDA_FP8_H
#define VGPU_CUDA_FP8_H

#pragma GCC system_header

#include "cuda_bf16.h"

/* Libraries test for these names to learn that the types are declared. */
#define __CUDA_FP8_TYPES_EXIST__
#define __CUDA_FP6_TYPES_EXIST__
#define __CUDA_FP4_TYPES_EXIST__

/* clang-format off */
typedef unsigned char __nv_fp8_storage_t, __nv_fp6_storage_t, __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp8x2_storage_t, __nv_fp6x2_storage_t, __nv_fp4x4_storage_t;
typedef unsigned int __nv_fp8x4_storage_t, __nv_fp6x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
/* A sign, @E bits of exponent and @M of fraction. Above the bits @Top are infinities and NaNs. */
template <int E, int M, unsigned int Top> struct __vgpu_format {
	enum { bias = (1 << (E - 1)) - 1, sign = 1 << (E + M), infinity = E == 5 ? Top + 1 : sign };

	__VGPU_BOTH unsigned int encode(double x, __nv_saturation_t saturate = __NV_SATFINITE,
					cudaRoundMode mode = cudaRoundNearest)
	{
		unsigned int bits = __vgpu_magnitude(x, bias, M, mode);

		/* A format with no NaN has its greatest number there. */
		if (x != x)
			return sign - 1;
		return __vgpu_is_negative(x) * sign | (bits <= Top ? bits : Top + !saturate);
	}

	__VGPU_BOTH float decode(unsigned int bits)
	{
		unsigned int size = bits & (sign - 1), exponent = size >> M ?: 1;
		float unit = __builtin_bit_cast(float, (exponent + 127 - bias - M) << 23);
		float x = size == infinity ? __builtin_inff() : (size - ((exponent - 1) << M)) * unit;

		if (size > Top && size != infinity)
			return __builtin_bit_cast(float, 0x7fffffff);
		return bits & sign ? -x : x;
	}
};

typedef __vgpu_format<4, 3, 0x7e> __vgpu_e4m3;
typedef __vgpu_format<5, 2, 0x7b> __vgpu_e5m2;
typedef __vgpu_format<2, 3, 0x1f> __vgpu_e2m3;
typedef __vgpu_format<3, 2, 0x1f> __vgpu_e3m2;
typedef __vgpu_format<2, 1, 0x7> __vgpu_e2m1;

/* A power of two from 2^-127 on, as a scale for the others. It has no sign and no zero. */
struct __vgpu_e8m0 {
	__VGPU_BOTH unsigned int encode(double x, __nv_saturation_t saturate = __NV_SATFINITE,
					cudaRoundMode mode = cudaRoundPosInf)
	{
		unsigned int bits = __vgpu_magnitude(__builtin_fabs(x), 128, 0,
						     mode == cudaRoundPosInf ? mode : cudaRoundZero);

		return x != x ? 0xff : bits > 0xff ? 0xfe + !saturate : bits - !!bits;
	}

	__VGPU_BOTH float decode(unsigned int bits)
	{
		bits &= 0xff;
		return __builtin_bit_cast(float, bits == 0xff ? 0x7fff0000 : bits << 23 ?: 1 << 22);
	}
};

__VGPU_BOTH __half_raw __vgpu_half_raw(float x) { return x != x ? CUDART_NAN_FP16 : __half(x); }

/* From each wider type and its pair. @result is the bits for the double x, and the rest parameters. */
#define __VGPU_TO_NARROW(name, Pair, width, result, ...)				\
	__VGPU_TO_NARROW_FROM(double, double, double2, double2, v, v.x, v.y,		\
			      name, Pair, width, result, __VA_ARGS__)			\
	__VGPU_TO_NARROW_FROM(float, float, float2, float2, v, v.x, v.y,		\
			      name, Pair, width, result, __VA_ARGS__)			\
	__VGPU_TO_NARROW_FROM(halfraw, __half_raw, halfraw2, __half2_raw, (float)__half(v), \
			      __low2float(__half2(v)), __high2float(__half2(v)),	\
			      name, Pair, width, result, __VA_ARGS__)			\
	__VGPU_TO_NARROW_FROM(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw, \
			      (float)__nv_bfloat16(v), __low2float(__nv_bfloat162(v)),	\
			      __high2float(__nv_bfloat162(v)), name, Pair, width, result, __VA_ARGS__)

#define __VGPU_TO_NARROW_FROM(from, T, from2, T2, value, low, high, name, Pair, width, result, ...) \
	__VGPU_BOTH unsigned char __nv_cvt_##from##_to_##name(T v, __VA_ARGS__)		\
	{ double x = value; return result; }						\
	__VGPU_BOTH Pair __nv_cvt_##from2##_to_##name##x2(T2 v, __VA_ARGS__)		\
	{ double x = low; unsigned int first = result; x = high; return first | (result) << width; }

#define __VGPU_FROM_NARROW(name, width, result)						\
	__VGPU_BOTH __half_raw __nv_cvt_##name##_to_halfraw(unsigned char x,		\
							    __nv_##name##_interpretation_t kind) \
	{ return __vgpu_half_raw(result); }						\
	__VGPU_BOTH __half2_raw __nv_cvt_##name##x2_to_halfraw2(__nv_##name##x2_storage_t x, \
								__nv_##name##_interpretation_t kind) \
	{										\
		return { __nv_cvt_##name##_to_halfraw(x, kind).x,			\
			 __nv_cvt_##name##_to_halfraw(x >> width, kind).x };		\
	}

/* Only the NaN of a double keeps its sign, and what fits of its fraction. */
template <class T> __VGPU_BOTH unsigned int __vgpu_to_fp8(T, double x, __nv_saturation_t saturate,
							  __nv_fp8_interpretation_t kind)
{
	if (x != x && (__is_same(T, double) || __is_same(T, double2)))
		return __vgpu_is_negative(x) << 7 | 0x7e |
		       (kind == __NV_E4M3 || __builtin_bit_cast(long long, x) >> 50 & 1);
	return kind == __NV_E4M3 ? __vgpu_e4m3::encode(x, saturate) : __vgpu_e5m2::encode(x, saturate);
}

__VGPU_TO_NARROW(fp8, __nv_fp8x2_storage_t, 8, __vgpu_to_fp8(v, x, saturate, kind),
		 __nv_saturation_t saturate, __nv_fp8_interpretation_t kind)
__VGPU_TO_NARROW(fp6, __nv_fp6x2_storage_t, 8,
		 kind == __NV_E2M3 ? __vgpu_e2m3::encode(x, __NV_SATFINITE, mode) :
				     __vgpu_e3m2::encode(x, __NV_SATFINITE, mode),
		 __nv_fp6_interpretation_t kind, cudaRoundMode mode)
__VGPU_TO_NARROW(fp4, __nv_fp4x2_storage_t, 4, __vgpu_e2m1::encode(x, __NV_SATFINITE, mode),
		 __nv_fp4_interpretation_t, cudaRoundMode mode)
__VGPU_TO_NARROW(e8m0, __nv_fp8x2_storage_t, 8, __vgpu_e8m0::encode(x, saturate, mode),
		 __nv_saturation_t saturate, cudaRoundMode mode)
#define __nv_cvt_bfloat162raw_to_e8m0x2 __nv_cvt_bfloat16raw2_to_e8m0x2

__VGPU_FROM_NARROW(fp8, 8, kind == __NV_E4M3 ? __vgpu_e4m3::decode(x) : __vgpu_e5m2::decode(x))
__VGPU_FROM_NARROW(fp6, 8, kind == __NV_E2M3 ? __vgpu_e2m3::decode(x) : __vgpu_e3m2::decode(x))
__VGPU_FROM_NARROW(fp4, 4, __vgpu_e2m1::decode(x))

__VGPU_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x)
{
	return __nv_bfloat16(__vgpu_e8m0::decode(x));
}

__VGPU_BOTH __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x)
{
	return { __nv_cvt_e8m0_to_bf16raw(x).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x };
}

/* The types have NVIDIA's names, which other headers declare and kernels' symbols spell. */
#define __VGPU_NARROW_TYPES(size, kind, width) \
	__VGPU_NARROW_STRUCTS(__nv_fp##size##_##kind, __nv_fp##size##x2_##kind, __nv_fp##size##x4_##kind, \
			      __nv_fp##size##x2_storage_t, __nv_fp##size##x4_storage_t, __vgpu_##kind, width)

#define __VGPU_NARROW_STRUCTS(One, Two, Four, Bits2, Bits4, Format, width)		\
	struct One {									\
		unsigned char __x;							\
		One() = default;							\
		explicit __VGPU_MEMBER One(double x) : __x(Format::encode(x)) {}	\
		explicit __VGPU_MEMBER One(float x) : One((double)x) {}			\
		explicit __VGPU_MEMBER One(__half x) : One((float)x) {}			\
		explicit __VGPU_MEMBER One(__nv_bfloat16 x) : One((float)x) {}		\
		template <class T, class = decltype(T() % 2, (T *)0 + T())>		\
		explicit __VGPU_MEMBER One(T x) : One(__vgpu_sticky(+x)) {}		\
		explicit __VGPU_MEMBER operator float() const { return Format::decode(__x); } \
		explicit __VGPU_MEMBER operator double() const { return (float)*this; }	\
		explicit __VGPU_MEMBER operator bool() const { return (float)*this; }	\
		explicit __VGPU_MEMBER operator __half() const { return __vgpu_half_raw((float)*this); } \
		explicit __VGPU_MEMBER operator __nv_bfloat16() const { return (float)*this; } \
		__VGPU_SMALL_INTEGERS(__VGPU_TO_INTEGER) __VGPU_LARGE_INTEGERS(__VGPU_TO_INTEGER) \
	};										\
	struct Two {									\
		Bits2 __x;								\
		Two() = default;							\
		explicit __VGPU_MEMBER Two(double2 v)					\
			: __x(Format::encode(v.x) | Format::encode(v.y) << width) {}	\
		explicit __VGPU_MEMBER Two(float2 v) : Two(double2{ v.x, v.y }) {}	\
		explicit __VGPU_MEMBER Two(__half2 v) : Two(__half22float2(v)) {}	\
		explicit __VGPU_MEMBER Two(__nv_bfloat162 v) : Two(__bfloat1622float2(v)) {} \
		explicit __VGPU_MEMBER operator float2() const				\
		{ return { Format::decode(__x), Format::decode(__x >> width) }; }	\
		explicit __VGPU_MEMBER operator __half2() const				\
		{ float2 v = (float2)*this; return { __vgpu_half_raw(v.x), __vgpu_half_raw(v.y) }; } \
		explicit __VGPU_MEMBER operator __nv_bfloat162() const			\
		{ return __float22bfloat162_rn((float2)*this); }			\
	};										\
	struct Four {									\
		Bits4 __x;								\
		Four() = default;							\
		template <class Pair> explicit __VGPU_MEMBER Four(Pair low, Pair high)	\
			: __x(Two(low).__x | (unsigned int)Two(high).__x << 2 * width) {} \
		explicit __VGPU_MEMBER Four(double4 v) : Four(double2{ v.x, v.y }, double2{ v.z, v.w }) {} \
		explicit __VGPU_MEMBER Four(float4 v) : Four(float2{ v.x, v.y }, float2{ v.z, v.w }) {} \
		explicit __VGPU_MEMBER operator float4() const				\
		{									\
			return { Format::decode(__x), Format::decode(__x >> width),	\
				 Format::decode(__x >> 2 * width), Format::decode(__x >> 3 * width) }; \
		}									\
	};

__VGPU_NARROW_TYPES(8, e4m3, 8)
__VGPU_NARROW_TYPES(8, e5m2, 8)
__VGPU_NARROW_TYPES(8, e8m0, 8)
__VGPU_NARROW_TYPES(6, e2m3, 8)
__VGPU_NARROW_TYPES(6, e3m2, 8)
__VGPU_NARROW_TYPES(4, e2m1, 4)
#endif
/* clang-format on */

#endif
