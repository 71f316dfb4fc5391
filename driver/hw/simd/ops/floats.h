/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What the handlers of floats share.
 *
 * The processor's IEEE arithmetic does the rounding, in its own rounding mode. All in which
 * processors differ from a GPU, or from each other, is done by hand: NaNs, flushing to zero and
 * results out of an integer's range. Estimates such as rcpps differ between vendors and are not
 * used.
 */
#ifndef VGPU_HW_SIMD_FLOATS_H
#define VGPU_HW_SIMD_FLOATS_H

#include "../../os/fpu_mode.h"
#include "../lanes.h"

#define VGPU_SIGN32 0x80000000u
#define VGPU_INFINITY32 0x7f800000u
#define VGPU_NORMAL32 0x00800000u
#define VGPU_NAN32 0x7fffffffu

#define VGPU_SIGN64 0x8000000000000000ull
#define VGPU_INFINITY64 0x7ff0000000000000ull
#define VGPU_NORMAL64 0x0010000000000000ull
#define VGPU_NAN64 0xfff8000000000000ull

/* The helpers that are the same for both widths: vgpu_abs32(), vgpu_abs64() and so on. */
#define VGPU_FLOAT_HELPERS(n)                                                                     \
	static __always_inline vf##n vgpu_choose##n(vs##n mask, vf##n yes, vf##n no)              \
	{                                                                                         \
		return (vf##n)vgpu_select##n(mask, (vu##n)yes, (vu##n)no);                        \
	}                                                                                         \
	static __always_inline vf##n vgpu_abs##n(vf##n x)                                         \
	{                                                                                         \
		return (vf##n)((vu##n)x & ~VGPU_SIGN##n);                                         \
	}                                                                                         \
	/* @x is not negative. */                                                                 \
	static __always_inline vf##n vgpu_with_sign##n(vf##n x, vf##n of)                         \
	{                                                                                         \
		return (vf##n)((vu##n)x | ((vu##n)of & VGPU_SIGN##n));                            \
	}                                                                                         \
	static __always_inline vf##n vgpu_zero_where##n(vs##n mask, vf##n x)                      \
	{                                                                                         \
		return (vf##n)((vu##n)x & ~((vu##n)mask >> 1));                                   \
	}                                                                                         \
	static __always_inline vf##n vgpu_flush##n(vf##n x, u32 mod)                              \
	{                                                                                         \
		if (!(mod & VGPU_FLOAT_FTZ))                                                      \
			return x;                                                                 \
		return vgpu_zero_where##n(((vu##n)x & VGPU_INFINITY##n) == 0, x);                 \
	}                                                                                         \
	static __always_inline vf##n vgpu_saturate##n(vf##n x, u32 mod)                           \
	{                                                                                         \
		if (!(mod & VGPU_FLOAT_SAT))                                                      \
			return x;                                                                 \
		return (vf##n)((vs##n)vgpu_choose##n(x < 1, x, (vf##n){} + 1) & (x > 0));         \
	}                                                                                         \
	/* Where @inexact, the odd one of @x and its neighbour, which is nearer zero if @less. */ \
	static __always_inline vu##n vgpu_make_odd##n(vu##n x, vs##n inexact, vs##n less)         \
	{                                                                                         \
		return (x + (vu##n)(inexact & less)) | ((vu##n)inexact & 1);                      \
	}                                                                                         \
	/* A sum rounded to odd rounds to a narrower type as the exact sum does. */               \
	static __always_inline vf##n vgpu_odd_sum##n(vf##n a, vf##n b)                            \
	{                                                                                         \
		vf##n sum = a + b, of_b = sum - a;                                                \
		vf##n error = (a - (sum - of_b)) + (b - of_b);                                    \
                                                                                                  \
		return (vf##n)vgpu_make_odd##n((vu##n)sum, vgpu_abs##n(error) > 0,                \
					       (error < 0) ^ (sum < 0));                          \
	}                                                                                         \
	/* Adding @whole, from which on all values are integers, drops a fraction. */             \
	static __always_inline vf##n vgpu_round_by_adding##n(vf##n x, u32 round, vf##n whole)     \
	{                                                                                         \
		const vs##n one = (vs##n)((vf##n){} + 1);                                         \
		vf##n size = vgpu_abs##n(x);                                                      \
		vf##n near = vgpu_choose##n(size < whole, (size + whole) - whole, size);          \
		vf##n below = near - (vf##n)((near > size) & one);                                \
		vs##n away = round == VGPU_ROUND_UP ? x > 0 : x < 0;                              \
                                                                                                  \
		if (round == VGPU_ROUND_NEAREST)                                                  \
			return vgpu_with_sign##n(near, x);                                        \
		if (round != VGPU_ROUND_ZERO)                                                     \
			below += (vf##n)(away & (below < size) & one);                            \
		return vgpu_with_sign##n(below, x);                                               \
	}

VGPU_FLOAT_HELPERS(32)
VGPU_FLOAT_HELPERS(64)

static __always_inline vf32 vgpu_float32(float x)
{
	return (vf32)vgpu_splat32((union {
					  float value;
					  u32 bits;
				  }){ x }
					  .bits);
}

static __always_inline vs32 vgpu_unordered32(vf32 a, vf32 b)
{
#if defined(VGPU_BUILD_AVX2)
	return (vs32)__builtin_ia32_cmpps256(a, b, 3);
#elif defined(__SSE2__)
	return (vs32)__builtin_ia32_cmpunordps(a, b);
#else
	return (a != a) | (b != b);
#endif
}

static __always_inline vs64 vgpu_unordered64(vf64 a, vf64 b)
{
#if defined(VGPU_BUILD_AVX2)
	return (vs64)__builtin_ia32_cmppd256(a, b, 3);
#elif defined(__SSE2__)
	return (vs64)__builtin_ia32_cmpunordpd(a, b);
#else
	return (a != a) | (b != b);
#endif
}

static __always_inline vf32 vgpu_sqrt32(vf32 x)
{
#if defined(VGPU_BUILD_AVX2)
	return __builtin_ia32_sqrtps256(x);
#elif defined(__SSE2__)
	return __builtin_ia32_sqrtps(x);
#else
	return VGPU_NEON(vf32, "fsqrt %0.4s, %1.4s", "w"(x));
#endif
}

static __always_inline vf64 vgpu_sqrt64(vf64 x)
{
#if defined(VGPU_BUILD_AVX2)
	return __builtin_ia32_sqrtpd256(x);
#elif defined(__SSE2__)
	return __builtin_ia32_sqrtpd(x);
#else
	return VGPU_NEON(vf64, "fsqrt %0.2d, %1.2d", "w"(x));
#endif
}

/* x86 numbers the rounding modes as the ISA does, but takes only a constant. */
#define VGPU_ROUND_WITH(builtin, x, round)                                \
	((round) == VGPU_ROUND_NEAREST ? builtin(x, VGPU_ROUND_NEAREST) : \
	 (round) == VGPU_ROUND_ZERO    ? builtin(x, VGPU_ROUND_ZERO) :    \
	 (round) == VGPU_ROUND_DOWN    ? builtin(x, VGPU_ROUND_DOWN) :    \
					 builtin(x, VGPU_ROUND_UP))

#define VGPU_FRINT(type, operands, x, round)                                           \
	((round) == VGPU_ROUND_NEAREST ? VGPU_NEON(type, "frintn " operands, "w"(x)) : \
	 (round) == VGPU_ROUND_ZERO    ? VGPU_NEON(type, "frintz " operands, "w"(x)) : \
	 (round) == VGPU_ROUND_DOWN    ? VGPU_NEON(type, "frintm " operands, "w"(x)) : \
					 VGPU_NEON(type, "frintp " operands, "w"(x)))

/* To an integral value. The processor must be rounding to nearest. */
static __always_inline vf32 vgpu_round32(vf32 x, u32 mod)
{
#ifdef VGPU_BUILD_AVX2
	return VGPU_ROUND_WITH(__builtin_ia32_roundps256, x, VGPU_FLOAT_ROUND(mod));
#elif defined(__aarch64__)
	return VGPU_FRINT(vf32, "%0.4s, %1.4s", x, VGPU_FLOAT_ROUND(mod));
#else
	return vgpu_round_by_adding32(x, VGPU_FLOAT_ROUND(mod), (vf32){} + 0x1p23f);
#endif
}

static __always_inline vf64 vgpu_round64(vf64 x, u32 mod)
{
#ifdef VGPU_BUILD_AVX2
	return VGPU_ROUND_WITH(__builtin_ia32_roundpd256, x, VGPU_FLOAT_ROUND(mod));
#elif defined(__aarch64__)
	return VGPU_FRINT(vf64, "%0.2d, %1.2d", x, VGPU_FLOAT_ROUND(mod));
#else
	return vgpu_round_by_adding64(x, VGPU_FLOAT_ROUND(mod), (vf64){} + 0x1p52);
#endif
}

/* The halves of a vector of f32 as f64, and back. */
struct vgpu_doubles {
	vf64 first;
	vf64 second;
};

#ifdef VGPU_BUILD_AVX2
#define VGPU_FIRST_HALF(x) __builtin_shufflevector(x, x, 0, 1, 2, 3)
#define VGPU_SECOND_HALF(x) __builtin_shufflevector(x, x, 4, 5, 6, 7)
#define VGPU_JOIN_HALVES(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7)
#else
#define VGPU_FIRST_HALF(x) __builtin_shufflevector(x, x, 0, 1)
#define VGPU_SECOND_HALF(x) __builtin_shufflevector(x, x, 2, 3)
#define VGPU_JOIN_HALVES(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3)
#endif

/* GCC 12 widens a half vector in pieces unless it is told the instruction. */
static __always_inline vf64 vgpu_widen_half(hf32 x)
{
#if defined(VGPU_BUILD_AVX2) && !defined(__clang__)
	return __builtin_ia32_cvtps2pd256(x);
#elif defined(__aarch64__)
	return VGPU_NEON(vf64, "fcvtl %0.2d, %1.2s", "w"(x));
#else
	return __builtin_convertvector(x, vf64);
#endif
}

static __always_inline struct vgpu_doubles vgpu_widen(vf32 x)
{
	return (struct vgpu_doubles){ vgpu_widen_half(VGPU_FIRST_HALF(x)),
				      vgpu_widen_half(VGPU_SECOND_HALF(x)) };
}

static __always_inline vf32 vgpu_narrow(vf64 first, vf64 second)
{
	return VGPU_JOIN_HALVES(__builtin_convertvector(first, hf32),
				__builtin_convertvector(second, hf32));
}

static __always_inline void vgpu_set_rounding(u32 round)
{
#ifdef __x86_64__
	vgpu_fpu_set_mode(VGPU_FPU_DEFAULT_MODE | round << 13);
#else
	vgpu_fpu_set_mode(VGPU_FPU_DEFAULT_MODE | (round & 1) << 23 | (round & 2) << 21);
#endif
}

/* Like VGPU_FN1(), but not unrolled, for long expressions. Source n is VGPU_SOURCE(n). */
#define VGPU_LOOP_FN(name, bits, type, from, expression)                             \
	static __always_inline void name(void *dst, const void *const *src, u32 mod) \
	{                                                                            \
		for (u32 i = 0; i < VGPU_WARP_BYTES(bits) / sizeof(type); i++) {     \
			const from a = ((const from *)src[0])[i];                    \
                                                                                     \
			((type *)dst)[i] = (type)(expression);                       \
		}                                                                    \
	}
#define VGPU_SOURCE(n) (((const typeof(a) *)src[n])[i])

/* Who sees to an instruction's rounding mode. */
#define VGPU_ROUNDED_BY_FPU true
#define VGPU_ROUNDED_BY_HAND false

/*
 * Defines a handler from the vgpu_warp_fn of the same name. It has loops of their own for the
 * modifiers @common and @also, which must need no change of the processor's mode. The call keeps
 * the arithmetic of the others between the two changes.
 */
#define VGPU_FLOAT_HANDLER(name, bits, count, by_fpu, common, also)                        \
	static noinline void name##_any_warp(void *dst, const void *const *src, u32 mod)   \
	{                                                                                  \
		name(dst, src, mod);                                                       \
	}                                                                                  \
	static noinline void name##_any(struct vgpu_gang *gang, const struct vgpu_op *op)  \
	{                                                                                  \
		u32 round = (by_fpu) ? VGPU_FLOAT_ROUND(op->mod) : VGPU_ROUND_NEAREST;     \
                                                                                           \
		if (round != VGPU_ROUND_NEAREST)                                           \
			vgpu_set_rounding(round);                                          \
		vgpu_map(gang, op, bits, count, name##_any_warp, op->mod, NULL);           \
		if (round != VGPU_ROUND_NEAREST)                                           \
			vgpu_set_rounding(VGPU_ROUND_NEAREST);                             \
	}                                                                                  \
	static noinline void name##_also(struct vgpu_gang *gang, const struct vgpu_op *op) \
	{                                                                                  \
		vgpu_map(gang, op, bits, count, name, also, NULL);                         \
	}                                                                                  \
	VGPU_HANDLER(name)                                                                 \
	{                                                                                  \
		if (likely(op->mod == (common)))                                           \
			vgpu_map(gang, op, bits, count, name, common, NULL);               \
		else if ((also) != (common) && op->mod == (also))                          \
			name##_also(gang, op);                                             \
		else                                                                       \
			name##_any(gang, op);                                              \
	}

/* soft_fma.c: for processors without the instruction. Any NaN may stand for an invalid result. */
u64 vgpu_soft_fma64(u64 a, u64 b, u64 c, u32 round);

#endif
