/* SPDX-License-Identifier: MIT */
/* Functions of the small integers that a word holds, and those for dynamic programming. */
#ifndef VGPU_CUDA_DEVICE_PACKED_H
#define VGPU_CUDA_DEVICE_PACKED_H

#include "../api/qualifiers.h"

/* clang-format off */
/*
 * Two or four small integers in a word. A template, so that a program pays only for those it uses.
 * @result is a function of the parts x and y, of type T; @limit clamps it to T, @sum adds the parts.
 */
#define __VGPU_PACKED(name, T, result, limit, sum)					\
	template <typename __T = T>							\
	__VGPU_DEVICE unsigned int name(unsigned int a, unsigned int b = 0)		\
	{										\
		const int bits = 8 * sizeof(T), mask = (1 << bits) - 1;			\
		const int low = (T)-1 < 0 ? -(mask + 1) / 2 : 0;			\
		unsigned int r = 0;							\
		for (int at = 0; at < 32; at += bits) {					\
			int x = (__T)(a >> at), y = (__T)(b >> at), v = result;		\
			if (limit)							\
				v = v < low ? low : v > low + mask ? low + mask : v;	\
			r += (unsigned int)(v & mask) << (sum ? 0 : at);		\
		}									\
		return r;								\
	}

#define __VGPU_PACKED_COMPARE(name, T, op)						\
	__VGPU_PACKED(__vcmp##name, T, -(x op y), 0, 0) __VGPU_PACKED(__vset##name, T, x op y, 0, 0)

#define __VGPU_PACKED_OF_SIGN(s, T)							\
	__VGPU_PACKED(__vmax##s, T, x > y ? x : y, 0, 0)				\
	__VGPU_PACKED(__vmin##s, T, x < y ? x : y, 0, 0)				\
	__VGPU_PACKED(__vavg##s, T, (x + y + (x + y >= 0)) >> 1, 0, 0)			\
	__VGPU_PACKED(__vabsdiff##s, T, x > y ? x - y : y - x, 0, 0)			\
	__VGPU_PACKED(__vsad##s, T, x > y ? x - y : y - x, 0, 1)			\
	__VGPU_PACKED_COMPARE(gt##s, T, >) __VGPU_PACKED_COMPARE(ge##s, T, >=)		\
	__VGPU_PACKED_COMPARE(lt##s, T, <) __VGPU_PACKED_COMPARE(le##s, T, <=)

#define __VGPU_PACKED_OF_WIDTH(n, S, U)							\
	__VGPU_PACKED_OF_SIGN(s##n, S) __VGPU_PACKED_OF_SIGN(u##n, U)			\
	__VGPU_PACKED_COMPARE(eq##n, U, ==) __VGPU_PACKED_COMPARE(ne##n, U, !=)		\
	__VGPU_PACKED(__vadd##n, U, x + y, 0, 0) __VGPU_PACKED(__vsub##n, U, x - y, 0, 0) \
	__VGPU_PACKED(__vaddss##n, S, x + y, 1, 0) __VGPU_PACKED(__vsubss##n, S, x - y, 1, 0) \
	__VGPU_PACKED(__vaddus##n, U, x + y, 1, 0) __VGPU_PACKED(__vsubus##n, U, x - y, 1, 0) \
	__VGPU_PACKED(__vneg##n, S, -x, 0, 0) __VGPU_PACKED(__vnegss##n, S, -x, 1, 0)	\
	__VGPU_PACKED(__vabs##n, S, x < 0 ? -x : x, 0, 0)				\
	__VGPU_PACKED(__vabsss##n, S, x < 0 ? -x : x, 1, 0)				\
	__VGPU_PACKED(__vhaddu##n, U, (x + y) >> 1, 0, 0)

__VGPU_PACKED_OF_WIDTH(2, short, unsigned short)
__VGPU_PACKED_OF_WIDTH(4, signed char, unsigned char)

/*
 * For each part of type T, the greatest or the least of @a, @b and @c, or with @add of @a + @b and @c.
 * With @relu, 0 stands for a negative one.
 */
template <typename T, bool greatest, bool add, bool relu>
__VGPU_BOTH unsigned int __vgpu_extreme(unsigned int a, unsigned int b, unsigned int c)
{
	unsigned int r = 0;

	for (unsigned int at = 0; at < 32; at += 8 * sizeof(T)) {
		T x = a >> at, y = b >> at, z = c >> at;

		x = add ? (T)((unsigned int)x + y) : (x > y) == greatest ? x : y;
		x = (x > z) == greatest ? x : z;
		r |= (relu && x < 0 ? 0 : x & ~0u >> (32 - 8 * sizeof(T))) << at;
	}
	return r;
}

#define __VGPU_EXTREME3(m, greatest, suffix, Word, T, relu)				\
	template <typename U = T> __VGPU_BOTH Word __vi##m##3_##suffix(Word a, Word b, Word c) \
	{ return __vgpu_extreme<U, greatest, false, relu>(a, b, c); }			\
	template <typename U = T> __VGPU_BOTH Word __viadd##m##_##suffix(Word a, Word b, Word c) \
	{ return __vgpu_extreme<U, greatest, true, relu>(a, b, c); }

#define __VGPU_EXTREME_RELU(m, greatest, suffix, Word, T)				\
	__VGPU_EXTREME3(m, greatest, suffix##_relu, Word, T, true)			\
	template <typename U = T> __VGPU_BOTH Word __vi##m##_##suffix##_relu(Word a, Word b) \
	{ return __vgpu_extreme<U, greatest, false, true>(a, b, b); }

/* The flags say whether @a was chosen. */
#define __VGPU_EXTREME_OF_SIGN(m, greatest, s, Word, Half)				\
	__VGPU_EXTREME3(m, greatest, s##32, Word, Word, false)				\
	__VGPU_EXTREME3(m, greatest, s##16x2, unsigned int, Half, false)		\
	template <typename U = Word> __VGPU_BOTH Word __vib##m##_##s##32(Word a, Word b, bool *first) \
	{										\
		Word r = __vgpu_extreme<U, greatest, false, false>(a, b, b);		\
		*first = r == a;							\
		return r;								\
	}										\
	template <typename U = Half> __VGPU_BOTH unsigned int				\
	__vib##m##_##s##16x2(unsigned int a, unsigned int b, bool *high, bool *low)	\
	{										\
		unsigned int r = __vgpu_extreme<U, greatest, false, false>(a, b, b);	\
		*high = !((r ^ a) >> 16);						\
		*low = !((r ^ a) << 16);						\
		return r;								\
	}

#define __VGPU_EXTREMES(m, greatest)							\
	__VGPU_EXTREME_OF_SIGN(m, greatest, s, int, short)				\
	__VGPU_EXTREME_OF_SIGN(m, greatest, u, unsigned int, unsigned short)		\
	__VGPU_EXTREME_RELU(m, greatest, s32, int, int)					\
	__VGPU_EXTREME_RELU(m, greatest, s16x2, unsigned int, short)

__VGPU_EXTREMES(max, true)
__VGPU_EXTREMES(min, false)
/* clang-format on */

#endif
