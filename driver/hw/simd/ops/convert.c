// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Conversions between f32, f64 and integers. A NaN becomes 0 from f32 to 32 bits, and else the
 * integer with only its top bit set.
 */
#include "floats.h"

#define TO_FLOAT(name, bits, type, from, by_fpu, expression) \
	VGPU_LOOP_FN(name, bits, type, from, expression)     \
	VGPU_FLOAT_HANDLER(name, bits, 1, by_fpu, 0, 0)

/* C's casts round to zero, and the math library rounds to nearest. */
#define TO_INTEGER(name, bits, type, from, expression)   \
	VGPU_LOOP_FN(name, bits, type, from, expression) \
	VGPU_FLOAT_HANDLER(name, bits, 1, VGPU_ROUNDED_BY_HAND, VGPU_ROUND_ZERO, VGPU_ROUND_NEAREST)

static __always_inline vf32 whole32(vf32 x, u32 mod)
{
	/* The conversion that follows drops the fraction itself. */
	return mod == VGPU_ROUND_ZERO ? x :
					vgpu_round32(vgpu_flush32(x, mod), VGPU_FLOAT_ROUND(mod));
}

static __always_inline vf64 whole64(vf64 x, u32 mod)
{
	return mod == VGPU_ROUND_ZERO ? x :
					vgpu_round64(vgpu_flush64(x, mod), VGPU_FLOAT_ROUND(mod));
}

/* Processors disagree on values out of range, so none reaches them. */
static __always_inline vs32 truncate_where(vs32 mask, vf32 x)
{
	return __builtin_convertvector((vf32)((vs32)x & mask), vs32);
}

static __always_inline vs32 s32_from_f32(vf32 x)
{
	return truncate_where(vgpu_abs32(x) < 0x1p31f, x) | ((x >= 0x1p31f) & S32_MAX) |
	       ((x <= -0x1p31f) & S32_MIN);
}

static __always_inline vs32 u32_from_f32(vf32 x)
{
	vs32 high = x >= 0x1p31f, over = x >= 0x1p32f;
	vf32 rest = x - (vf32)(high & (vs32)vgpu_float32(0x1p31f));

	return truncate_where((x > 0) & ~over, rest) | (high & S32_MIN) | over;
}

/* Clamps a value, rounds it, and leaves it in the low word by adding 1.5 * 2^52. */
static __always_inline vu64 word_from_f64(vf64 x, u32 mod, double low, double high)
{
	vf64 within = vgpu_round64(vgpu_flush64(x, mod), VGPU_FLOAT_ROUND(mod));

	within = vgpu_choose64(within > low, within, low - (vf64){});
	within = vgpu_choose64(within < high, within, high - (vf64){});
	return vgpu_select64(vgpu_unordered64(x, x), vgpu_splat64(VGPU_SIGN32),
			     (vu64)(within + 0x1.8p52));
}

static __always_inline vu32 words_from_f64(struct vgpu_doubles x, u32 mod, double low, double high)
{
	return vgpu_low_words(word_from_f64(x.first, mod, low, high),
			      word_from_f64(x.second, mod, low, high));
}

/* There are no vector instructions for integers of 64 bits. */
static noinline vu64 long_from_f64(vf64 x, bool is_signed)
{
	vu64 result;

	for (u32 i = 0; i < VGPU_LANES64; i++) {
		if (is_signed)
			result[i] = x[i] >= 0x1p63 ? S64_MAX : x[i] > -0x1p63 ? (s64)x[i] : S64_MIN;
		else
			result[i] = x[i] >= 0x1p64 ? U64_MAX : x[i] > 0 ? (u64)x[i] : 0;
	}
	return vgpu_select64(vgpu_unordered64(x, x), vgpu_splat64(VGPU_SIGN64), result);
}

static __always_inline vf64 f64_from_f32(hf32 x, u32 mod)
{
	vf64 wide = vgpu_f64_from_f32(x);

	return mod & VGPU_FLOAT_FTZ ? vgpu_zero_where64(vgpu_abs64(wide) < 0x1p-126, wide) : wide;
}

static __always_inline vu64 long_from_f32(hf32 x, u32 mod, bool is_signed)
{
	return long_from_f64(whole64(f64_from_f32(x, mod), mod), is_signed);
}

/* What is flushed is found as in flush_result(). Both processors treat NaNs as a GPU does. */
static __always_inline vf32 f32_from_f64(struct vgpu_doubles x, u32 mod)
{
	vf32 result = vgpu_narrow(x.first, x.second);

	if (mod & VGPU_FLOAT_FTZ) {
		vf32 twice = vgpu_narrow(x.first + x.first, x.second + x.second);

		result = vgpu_zero_where32(vgpu_abs32(twice) < 0x1p-125f, result);
	}
	return vgpu_saturate32(result, mod);
}

/* Both halves convert exactly, so only their sum rounds. */
static __always_inline vf32 f32_from_u32(vu32 x)
{
	return __builtin_convertvector((vs32)(x >> 16), vf32) * 0x1p16f +
	       __builtin_convertvector((vs32)(x & 0xffff), vf32);
}

/* A word in the fraction of 2^52 is worth its own value. The sign of a zero is not the mode's. */
static __always_inline vf64 f64_from_word(vu64 word, double offset)
{
	vf64 value = (vf64)(word | (vu64)(0x1p52 - (vf64){})) - (0x1p52 + offset);

	return (vf64)((vs64)value & (value != 0));
}

static __always_inline vf64 f64_from_long(vu64 x, bool is_signed)
{
	u64 bias = is_signed ? VGPU_SIGN32 : 0;

	return f64_from_word(x >> 32 ^ bias, bias) * 0x1p32 + f64_from_word(x & U32_MAX, 0);
}

/* From 2^53 on, the low bits can only say that there is more, and so make one bit that fits. */
static __always_inline vf64 fitted_long(vu64 x, bool is_signed)
{
	vs64 large = (is_signed ? (x + (1ull << 53)) >> 54 : x >> 53) != 0;
	vu64 folded = (x | ((x & 0x7ff) + 0x7ff)) & ~0x7ffull;

	return f64_from_long(vgpu_select64(large, folded, x), is_signed);
}

static __always_inline vf32 f32_from_long(struct vgpu_doubles x, bool is_signed)
{
	return vgpu_narrow(fitted_long((vu64)x.first, is_signed),
			   fitted_long((vu64)x.second, is_signed));
}

VGPU_FN1(cvt_f32_s32, 32, vf32, vs32, vgpu_saturate32(__builtin_convertvector(a, vf32), mod))
VGPU_FLOAT_HANDLER(cvt_f32_s32, 32, 1, VGPU_ROUNDED_BY_FPU, 0, 0)
TO_FLOAT(cvt_f32_u32, 32, vf32, vu32, VGPU_ROUNDED_BY_FPU, vgpu_saturate32(f32_from_u32(a), mod))
TO_FLOAT(cvt_f32_s64, 32, vf32, struct vgpu_doubles, VGPU_ROUNDED_BY_FPU,
	 vgpu_saturate32(f32_from_long(a, true), mod))
TO_FLOAT(cvt_f32_u64, 32, vf32, struct vgpu_doubles, VGPU_ROUNDED_BY_FPU,
	 vgpu_saturate32(f32_from_long(a, false), mod))
TO_FLOAT(cvt_f32_f64, 32, vf32, struct vgpu_doubles, VGPU_ROUNDED_BY_FPU, f32_from_f64(a, mod))

TO_FLOAT(cvt_f64_s32, 64, vf64, hs32, VGPU_ROUNDED_BY_HAND,
	 vgpu_saturate64(vgpu_f64_from_s32(a), mod))
TO_FLOAT(cvt_f64_u32, 64, vf64, hu32, VGPU_ROUNDED_BY_HAND,
	 vgpu_saturate64(f64_from_word(vgpu_zext(a), 0), mod))
TO_FLOAT(cvt_f64_s64, 64, vf64, vu64, VGPU_ROUNDED_BY_FPU,
	 vgpu_saturate64(f64_from_long(a, true), mod))
TO_FLOAT(cvt_f64_u64, 64, vf64, vu64, VGPU_ROUNDED_BY_FPU,
	 vgpu_saturate64(f64_from_long(a, false), mod))
TO_FLOAT(cvt_f64_f32, 64, vf64, hf32, VGPU_ROUNDED_BY_HAND,
	 vgpu_saturate64(f64_from_f32(a, mod), mod))

TO_INTEGER(cvt_s32_f32, 32, vu32, vf32, s32_from_f32(whole32(a, mod)))
TO_INTEGER(cvt_u32_f32, 32, vu32, vf32, u32_from_f32(whole32(a, mod)))
TO_INTEGER(cvt_s32_f64, 32, vu32, struct vgpu_doubles, words_from_f64(a, mod, S32_MIN, S32_MAX))
TO_INTEGER(cvt_u32_f64, 32, vu32, struct vgpu_doubles, words_from_f64(a, mod, 0, U32_MAX))
TO_INTEGER(cvt_s64_f32, 64, vu64, hf32, long_from_f32(a, mod, true))
TO_INTEGER(cvt_u64_f32, 64, vu64, hf32, long_from_f32(a, mod, false))
TO_INTEGER(cvt_s64_f64, 64, vu64, vf64, long_from_f64(whole64(a, mod), true))
TO_INTEGER(cvt_u64_f64, 64, vu64, vf64, long_from_f64(whole64(a, mod), false))
