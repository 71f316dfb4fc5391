// SPDX-License-Identifier: GPL-2.0 OR MIT
/* f16 and bf16, which are computed in a wider type. Here a half is the low 16 bits of a lane. */
#include "floats.h"

#define HALF_SIGN 0x8000
#define HALF_NAN 0x7fff

static __always_inline vf32 from_f16(vu32 x, u32 mod)
{
	vf32 value = vgpu_f32_from_f16(x);

	return mod & VGPU_FLOAT_FTZ ? vgpu_zero_where32(vgpu_abs32(value) < 0x1p-14f, value) :
				      value;
}

static __always_inline vf32 from_bf16(vu32 x, u32 mod)
{
	return vgpu_flush32((vf32)(x << 16), mod);
}

/* The lanes of @x whose magnitude a directed rounding makes larger. */
static __always_inline vs32 rounds_away(vf32 x, u32 mod)
{
	if (VGPU_FLOAT_ROUND(mod) == VGPU_ROUND_ZERO)
		return (vs32){};
	return VGPU_FLOAT_ROUND(mod) == VGPU_ROUND_UP ? (vs32)x >= 0 : (vs32)x < 0;
}

/* Drops @count bits of @size, the magnitude of @x. */
static __always_inline vu32 round_off(vu32 size, vu32 count, vf32 x, u32 mod)
{
	vu32 dropped = vgpu_shl32(vgpu_splat32(1), count) - 1;

	if (VGPU_FLOAT_ROUND(mod) == VGPU_ROUND_NEAREST)
		return vgpu_shr32(size + dropped / 2 + (vgpu_shr32(size, count) & 1), count);
	return vgpu_shr32(size + (dropped & (vu32)rounds_away(x, mod)), count);
}

static __always_inline vu32 finish(vu32 size, vf32 x)
{
	return vgpu_select32(vgpu_unordered32(x, x), vgpu_splat32(HALF_NAN),
			     size | ((vu32)x >> 16 & HALF_SIGN));
}

/* Flushes what stays below @normal when it is rounded to nearest with @bits of precision. */
static __always_inline vf32 prepare(vf32 x, u32 mod, float normal, int bits)
{
	if (mod & VGPU_FLOAT_FTZ)
		x = vgpu_zero_where32(vgpu_abs32(x) < normal - normal / (2 << bits), x);
	return vgpu_saturate32(x, mod);
}

static __always_inline vu32 f16_magnitude(vf32 x, u32 mod)
{
	vu32 size = (vu32)vgpu_abs32(x), field = size >> 23,
	     limit = vgpu_splat32(VGPU_F16_INFINITY);
	vu32 significand = (size & (VGPU_NORMAL32 - 1)) | ((vu32)(field != 0) & VGPU_NORMAL32);
	vu32 count = vgpu_select32((vs32)field < 100, vgpu_splat32(26), 126 - field);
	vs32 subnormal = (vs32)size < VGPU_F16_REBIAS + (s32)VGPU_NORMAL32;
	vu32 rounded = round_off(vgpu_select32(subnormal, significand, size - VGPU_F16_REBIAS),
				 vgpu_select32(subnormal, count, vgpu_splat32(13)), x, mod);

	if (VGPU_FLOAT_ROUND(mod) != VGPU_ROUND_NEAREST)
		limit += (vu32)(~rounds_away(x, mod) & (size != VGPU_INFINITY32));
	return vgpu_select32((vs32)rounded < (vs32)limit, rounded, limit);
}

static __always_inline vu32 to_f16(vf32 x, u32 mod)
{
	x = prepare(x, mod, 0x1p-14f, 11);
#if VGPU_HAS_F16
	if (VGPU_FLOAT_ROUND(mod) == VGPU_ROUND_NEAREST)
		return finish(vgpu_f16_from_f32(x), x);
#endif
	return finish(f16_magnitude(x, mod), x);
}

static __always_inline vu32 to_bf16(vf32 x, u32 mod)
{
	x = prepare(x, mod, 0x1p-126f, 8);
	return finish(round_off((vu32)vgpu_abs32(x), vgpu_splat32(16), x, mod), x);
}

/* The product is exact in f32. */
static __always_inline vu32 fma_f16(vu32 a, vu32 b, vu32 c, u32 mod)
{
	return to_f16(vgpu_odd_sum32(from_f16(a, mod) * from_f16(b, mod), from_f16(c, mod)), mod);
}

static __always_inline vs32 join_masks(vs64 first, vs64 second)
{
	return (vs32)vgpu_low_words((vu64)first, (vu64)second);
}

static __always_inline vf32 narrow_to_odd(vf64 first, vf64 second)
{
	vf32 near = vgpu_narrow(first, second);
	struct vgpu_doubles back = vgpu_widen(vgpu_abs32(near));
	vs32 less = join_masks(vgpu_abs64(first) < back.first, vgpu_abs64(second) < back.second);
	vs32 more = join_masks(vgpu_abs64(first) > back.first, vgpu_abs64(second) > back.second);

	return (vf32)vgpu_make_odd32((vu32)near, less | more, less);
}

/* The product needs the range of f64. */
static __always_inline vu32 fma_bf16(vu32 a, vu32 b, vu32 c, u32 mod)
{
	struct vgpu_doubles x = vgpu_widen(from_bf16(a, mod)), y = vgpu_widen(from_bf16(b, mod));
	struct vgpu_doubles z = vgpu_widen(from_bf16(c, mod));

	return to_bf16(narrow_to_odd(vgpu_odd_sum64(x.first * y.first, z.first),
				     vgpu_odd_sum64(x.second * y.second, z.second)),
		       mod);
}

u32 VGPU_SIMD(vgpu_add_halves)(u32 a, u32 b, bool are_bf16)
{
	const u32 f16_one = 0x3c00, bf16_one = 0x3f80;

	if (are_bf16)
		return fma_bf16(vgpu_splat32(a), vgpu_splat32(bf16_one), vgpu_splat32(b), 0)[0];
	return fma_f16(vgpu_splat32(a), vgpu_splat32(f16_one), vgpu_splat32(b), 0)[0];
}

static __always_inline vu32 f32_from_f16(vu32 x, u32 mod)
{
	vf32 value = vgpu_saturate32(from_f16(x, mod), mod);

	return vgpu_select32(vgpu_unordered32(value, value), vgpu_splat32(VGPU_NAN32), (vu32)value);
}

#define HALF_OP(name, count, expression)               \
	VGPU_LOOP_FN(name, 32, vu32, vu32, expression) \
	VGPU_FLOAT_HANDLER(name, 32, count, VGPU_ROUNDED_BY_HAND, 0, 0)
#define BOTH_HALVES(fma)                               \
	(fma(a, VGPU_SOURCE(1), VGPU_SOURCE(2), mod) | \
	 fma(a >> 16, VGPU_SOURCE(1) >> 16, VGPU_SOURCE(2) >> 16, mod) << 16)

HALF_OP(fma_f16x2, 3, BOTH_HALVES(fma_f16))
HALF_OP(fma_bf16x2, 3, BOTH_HALVES(fma_bf16))
HALF_OP(cvt_f32_f16, 1, f32_from_f16(a, mod))
HALF_OP(cvt_f16_f32, 1, to_f16(vgpu_flush32((vf32)a, mod), mod))
HALF_OP(cvt_bf16_f32, 1, to_bf16(vgpu_flush32((vf32)a, mod), mod))
