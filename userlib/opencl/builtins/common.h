/* SPDX-License-Identifier: MIT */
/* Macros that define a built-in function for many types. */
#ifndef VGPU_OPENCL_COMMON_H
#define VGPU_OPENCL_COMMON_H

#include "abi.h"
#include "vgpu/notices.h"

#define BUILTIN __attribute__((overloadable, always_inline))
#define HELPER static __attribute__((overloadable, always_inline))

/* Each vector's width, and the two parts that it splits into. */
/* clang-format off */
#define EACH_SPLIT(X, ...) \
	X(2, lo, hi, __VA_ARGS__) X(3, s01, s2, __VA_ARGS__) X(4, lo, hi, __VA_ARGS__) \
	X(8, lo, hi, __VA_ARGS__) X(16, lo, hi, __VA_ARGS__)
/* clang-format on */

#define SPLIT_1(n, first, second, type, name)                    \
	BUILTIN type##n name(type##n x)                          \
	{                                                        \
		return (type##n)(name(x.first), name(x.second)); \
	}

#define SPLIT_2(n, first, second, type, name)                                       \
	BUILTIN type##n name(type##n x, type##n y)                                  \
	{                                                                           \
		return (type##n)(name(x.first, y.first), name(x.second, y.second)); \
	}

/* These define a function of a scalar type by an expression, and of its vectors by that. */
#define UNARY(type, name, expression) \
	BUILTIN type name(type x)     \
	{                             \
		return expression;    \
	}                             \
	EACH_SPLIT(SPLIT_1, type, name)

#define BINARY(type, name, expression)    \
	BUILTIN type name(type x, type y) \
	{                                 \
		return expression;        \
	}                                 \
	EACH_SPLIT(SPLIT_2, type, name)

/* X(type, ...) for the vectors of a type, and also for the type itself. */
/* clang-format off */
#define EACH_VECTOR(X, type, ...) \
	X(type##2, __VA_ARGS__) X(type##3, __VA_ARGS__) X(type##4, __VA_ARGS__) \
	X(type##8, __VA_ARGS__) X(type##16, __VA_ARGS__)
/* clang-format on */
#define EACH_WIDTH(X, type, ...) X(type, __VA_ARGS__) EACH_VECTOR(X, type, __VA_ARGS__)

#define EACH_NARROW_INTEGER(X) X(char) X(uchar) X(short) X(ushort)
#define EACH_WIDE_INTEGER(X) X(int) X(uint) X(long) X(ulong)
#define EACH_INTEGER(X) EACH_NARROW_INTEGER(X) EACH_WIDE_INTEGER(X)
#define EACH_REAL(X) X(float) X(double)
/* Those that a kernel can write to. */
#define EACH_SPACE(X, ...) X(private, __VA_ARGS__) X(local, __VA_ARGS__) X(global, __VA_ARGS__)

#endif
