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

/* The modifiers .ftz and .sat, where @mod has them: vgpu_flush32(), vgpu_flush64() and so on. */
#define VGPU_FLOAT_MODIFIERS(n)                                                           \
	static __always_inline vf##n vgpu_flush##n(vf##n x, u32 mod)                      \
	{                                                                                 \
		if (!(mod & VGPU_FLOAT_FTZ))                                              \
			return x;                                                         \
		return vgpu_zero_where##n(((vu##n)x & VGPU_INFINITY##n) == 0, x);         \
	}                                                                                 \
	static __always_inline vf##n vgpu_saturate##n(vf##n x, u32 mod)                   \
	{                                                                                 \
		if (!(mod & VGPU_FLOAT_SAT))                                              \
			return x;                                                         \
		return (vf##n)((vs##n)vgpu_choose##n(x < 1, x, (vf##n){} + 1) & (x > 0)); \
	}

VGPU_FLOAT_MODIFIERS(32)
VGPU_FLOAT_MODIFIERS(64)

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
			vgpu_fpu_set_rounding(round);                                      \
		vgpu_map(gang, op, bits, count, name##_any_warp, op->mod, NULL);           \
		if (round != VGPU_ROUND_NEAREST)                                           \
			vgpu_fpu_set_rounding(VGPU_ROUND_NEAREST);                         \
	}                                                                                  \
	static noinline void name##_also(struct vgpu_gang *gang, const struct vgpu_op *op) \
	{                                                                                  \
		vgpu_map(gang, op, bits, count, name, also, NULL);                         \
	}                                                                                  \
	void VGPU_SIMD(vgpu_op_##name)(struct vgpu_gang * gang, const struct vgpu_op *op)  \
	{                                                                                  \
		if (likely(op->mod == (common)))                                           \
			vgpu_map(gang, op, bits, count, name, common, NULL);               \
		else if ((also) != (common) && op->mod == (also))                          \
			name##_also(gang, op);                                             \
		else                                                                       \
			name##_any(gang, op);                                              \
	}

/* half.c: the sum of two f16 or two bf16, rounded to nearest. */
u32 VGPU_SIMD(vgpu_add_halves)(u32 a, u32 b, bool are_bf16);

#endif
