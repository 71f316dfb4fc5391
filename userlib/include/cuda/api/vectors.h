/* SPDX-License-Identifier: MIT */
/* The vector types and dim3, for C and C++. */
#ifndef VGPU_CUDA_API_VECTORS_H
#define VGPU_CUDA_API_VECTORS_H

#include "qualifiers.h"

/* clang-format off */
#define __VGPU_VECTOR_FAMILIES(X)						\
	X(char, signed char) X(uchar, unsigned char)				\
	X(short, short) X(ushort, unsigned short)				\
	X(int, int) X(uint, unsigned int)					\
	X(long, long) X(ulong, unsigned long)					\
	X(longlong, long long) X(ulonglong, unsigned long long)			\
	X(float, float) X(double, double)

#define __VGPU_WIDE_VECTOR_FAMILIES(X)						\
	X(long, long) X(ulong, unsigned long)					\
	X(longlong, long long) X(ulonglong, unsigned long long) X(double, double)

/* Vectors of two and four are aligned to their size, up to 16 bytes. */
#define __VGPU_VECTORS(name, T)							\
	typedef struct name##1 { T x; } name##1;				\
	typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2;	\
	typedef struct name##3 { T x, y, z; } name##3;				\
	typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {	\
		T x, y, z, w;							\
	} name##4;

#define __VGPU_WIDE_VECTORS(name, T)						\
	typedef struct __align__(16) name##4_16a { T x, y, z, w; } name##4_16a;	\
	typedef struct __align__(32) name##4_32a { T x, y, z, w; } name##4_32a;

__VGPU_VECTOR_FAMILIES(__VGPU_VECTORS)
__VGPU_WIDE_VECTOR_FAMILIES(__VGPU_WIDE_VECTORS)

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __VGPU_CONSTEXPR constexpr
#else
#define __VGPU_CONSTEXPR
#endif

typedef struct dim3 {
	unsigned int x, y, z;
#ifdef __cplusplus
	__host__ __device__ __VGPU_INLINE __VGPU_CONSTEXPR
	dim3(unsigned int nx = 1, unsigned int ny = 1, unsigned int nz = 1) : x(nx), y(ny), z(nz) {}
	__host__ __device__ __VGPU_INLINE __VGPU_CONSTEXPR
	dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
	__host__ __device__ __VGPU_INLINE operator uint3() const
	{
		uint3 v = { x, y, z };

		return v;
	}
#endif
} dim3;
/* clang-format on */

#endif
