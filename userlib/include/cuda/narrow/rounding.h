/* SPDX-License-Identifier: MIT */
/* Rounding to the formats of 16 bits and fewer in plain integers, for the host and any GPU. */
#ifndef VGPU_CUDA_NARROW_ROUNDING_H
#define VGPU_CUDA_NARROW_ROUNDING_H

#pragma GCC system_header

#include "../api/runtime_launch.h"

#ifdef __cplusplus
/* clang-format off */
#define __VGPU_MEMBER __host__ __device__ __VGPU_INLINE

__VGPU_BOTH bool __vgpu_is_negative(double x) { return __builtin_bit_cast(long long, x) < 0; }

__VGPU_BOTH bool __vgpu_rounds_away(double x, cudaRoundMode mode)
{
	return mode == (__vgpu_is_negative(x) ? cudaRoundMinInf : cudaRoundPosInf);
}

/*
 * The bits of @x without its sign, in a format that has @fraction bits after the point and an
 * exponent of any width. So what is too large for a real format gives more than its greatest bits.
 */
__VGPU_BOTH unsigned int __vgpu_magnitude(double x, int bias, int fraction, cudaRoundMode mode)
{
	const unsigned long long one = 1ull << 52, bits = __builtin_bit_cast(unsigned long long, x);
	int stored = bits >> 52 & 0x7ff, exponent = stored - 1023 + bias;
	int lost = 52 - fraction + (exponent < 1 ? 1 - exponent : 0);
	unsigned long long digits = (bits & (one - 1)) | (stored ? one : 0), unit;

	lost = lost > 60 ? 60 : lost;
	unit = 1ull << lost;
	if (mode == cudaRoundNearest)
		digits += unit / 2 - 1 + (digits >> lost & 1);
	else if (__vgpu_rounds_away(x, mode))
		digits += unit - 1;
	return ((exponent < 1 ? 0 : exponent - 1) << fraction) + (unsigned int)(digits >> lost);
}

/* A double that rounds as the integer would: its last bit says whether any after it were set. */
template <class T> __VGPU_BOTH double __vgpu_sticky(T x)
{
	if (sizeof(T) < 8 || (double)x * (double)x < 9e30)
		return (double)x;
	return (double)((x & ~(T)0xfff) | (x & 0xfff ? 0x800 : 0));
}

/* A cast as a GPU makes it: it saturates, and a NaN is 0 unless there are 64 bits. */
template <class T> __VGPU_BOTH T __vgpu_to_integer(float x)
{
	const T top = (T)(1ull << (8 * sizeof(T) - 1)), low = (T)-1 < 0 ? top : 0, high = ~low;

	if (x != x)
		return sizeof(T) == 8 ? top : 0;
	return x <= (float)low ? low : x >= (float)high ? high : (T)x;
}

/* A volatile one is read and written by way of its bits. */
#define __VGPU_RAW_MEMBERS(T, Raw)							\
	__VGPU_MEMBER constexpr T(Raw raw) : __x(raw.x) {}				\
	__VGPU_MEMBER operator Raw() const { return { __x }; }				\
	__VGPU_MEMBER operator Raw() const volatile { return { __x }; }			\
	template <class = void> __VGPU_MEMBER void operator=(T value) volatile { __x = value.__x; }

#define __VGPU_SMALL_INTEGERS(X) X(char) X(signed char) X(unsigned char) X(short) X(unsigned short)
#define __VGPU_LARGE_INTEGERS(X) \
	X(int) X(unsigned int) X(long) X(unsigned long) X(long long) X(unsigned long long)
#define __VGPU_TO_INTEGER(T) \
	explicit __VGPU_MEMBER operator T() const { return __vgpu_to_integer<T>((float)*this); }
/* clang-format on */
#endif

#endif
