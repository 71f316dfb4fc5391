// SPDX-License-Identifier: GPL-2.0 OR MIT
/* 32-bit arithmetic that reads compact operands as they are, without spelling them out. */
#include "../ops/floats.h"
#include "fused.h"

#if VGPU_SPECIALISES

typedef vu32 vector_fn(vu32 a, vu32 b, vu32 c);

/* A constant wherever these functions are used. */
struct recipe {
	vector_fn *fn;
	/* Of inputs. */
	int count;
	bool fixes_nans;
	/* A bit for each source that must be uniform. */
	u32 only_uniform;
};

/* The shapes of up to three sources as one number; those that are missing count as uniform. */
#define SHAPES(a, b, c) ((a) | (b) << 3 | (c) << 6)
#define SHAPE_OF(shapes, n) ((shapes) >> 3 * (n) & 7)

static noinline void fix_nans(vf32 *lanes, u32 warps)
{
	for_each_bit(warp, warps)
		for (u32 i = warp * VGPU_WARP_VECTORS; i < (warp + 1) * VGPU_WARP_VECTORS; i++)
			lanes[i] = vgpu_choose32(vgpu_unordered32(lanes[i], lanes[i]),
						 (vf32)vgpu_splat32(VGPU_NAN32), lanes[i]);
}

static __always_inline vs32 find_nans(const vu32 *warp)
{
	vs32 nans = {};

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i += 2)
		nans |= vgpu_unordered32((vf32)warp[i], (vf32)warp[i + 1]);
	return nans;
}

/* Bytes from one warp of a source to the next. */
static __always_inline size_t warp_step(u32 shape)
{
	if (shape == VGPU_VARYING)
		return VGPU_WARP_BYTES(32);
	return shape == VGPU_ROWWISE ? VGPU_WARP_ROWS * sizeof(u32) : 0;
}

/* Vector @i of a warp that is varying or rowwise. */
static __always_inline vu32 vector_at(const u8 *warp, u32 shape, size_t i)
{
	return shape == VGPU_VARYING ? ((const vu32 *)warp)[i] :
				       vgpu_spread_rows((const u32 *)warp, i);
}

/*
 * Computes the lanes from @first up to @end, and returns the lanes in which some result is a NaN.
 * The compiler must not see that the pointers move together: Intel's processors take an indexed
 * address as two operations, which halves the speed when they run two threads.
 */
static __always_inline vs32 map_span(struct recipe recipe, u32 shapes, const u8 *const *rows,
				     u32 *lanes, size_t first, size_t end)
{
	vu32 *out = (vu32 *)(lanes + first), fixed[3] = {}, in[3], results[VGPU_WARP_VECTORS];
	const u8 *next[3];
	vs32 nans = {};

	VGPU_UNROLL
	for (int n = 0; n < recipe.count; n++) {
		next[n] = SHAPE_OF(shapes, n) == VGPU_VARYING ?
				  rows[n] + (VGPU_GANG_ROWS + first) * sizeof(u32) :
				  rows[n] + first / VGPU_ROW_LANES * sizeof(u32);
		fixed[n] = vgpu_splat32(*(const u32 *)rows[n]);
	}
	do {
		VGPU_UNROLL
		for (size_t i = 0; i < VGPU_WARP_VECTORS; i++) {
			VGPU_UNROLL
			for (int n = 0; n < 3; n++) {
				const u32 shape = SHAPE_OF(shapes, n);

				in[n] = shape ? vector_at(next[n], shape, i) : fixed[n];
			}
			results[i] = recipe.fn(in[0], in[1], in[2]);
			out[i] = results[i];
		}
		if (recipe.fixes_nans)
			nans |= find_nans(results);
		VGPU_UNROLL
		for (int n = 0; n < recipe.count; n++) {
			next[n] += warp_step(SHAPE_OF(shapes, n));
			if (SHAPE_OF(shapes, n))
				OPTIMIZER_HIDE_VAR(next[n]);
		}
		out += VGPU_WARP_VECTORS;
		OPTIMIZER_HIDE_VAR(out);
	} while (out < (vu32 *)(lanes + end));
	return nans;
}

/* It goes from the first active warp to the last: skipping one costs about as much as doing it. */
static __always_inline void map_shapes(struct vgpu_gang *gang, const struct vgpu_op *op,
				       struct recipe recipe, u32 shapes, const u8 *const *rows)
{
	u32 *lanes = vgpu_set_varying(vgpu_operand(gang, op, 0), 32);
	vs32 nans = map_span(recipe, shapes, rows, lanes, gang->span_start, gang->span_end);

	if (recipe.fixes_nans && vgpu_any_set((vu32)nans))
		fix_nans((vf32 *)lanes, gang->warps);
}

static __always_inline bool allows(struct recipe recipe, u32 shapes)
{
	const u32 uniform = recipe.only_uniform | -BIT(recipe.count);

	return !(shapes & SHAPES(uniform & 1 ? 7 : 0, uniform & 2 ? 7 : 0, uniform & 4 ? 7 : 0));
}

#define TRY(a, b, c)                                                    \
	do {                                                            \
		const u32 those = SHAPES(VGPU_##a, VGPU_##b, VGPU_##c); \
                                                                        \
		if (allows(recipe, those) && shapes == those) {         \
			map_shapes(gang, op, recipe, those, rows);      \
			return true;                                    \
		}                                                       \
	} while (0)

/* Returns false, having done nothing, unless it has a loop for the shapes of the sources. */
static __always_inline bool map(struct vgpu_gang *gang, const struct vgpu_op *op,
				struct recipe recipe)
{
	const u8 *rows[3];
	u32 shapes = 0;

	VGPU_UNROLL
	for (int n = 0; n < recipe.count; n++) {
		const struct vgpu_value *value = vgpu_input(gang, op, n);

		shapes |= value->form.shape << 3 * n;
		rows[n] = value->rows;
	}
	if (!(shapes & SHAPES(VGPU_VARYING, VGPU_VARYING, VGPU_VARYING)))
		return false;
	TRY(VARYING, VARYING, VARYING);
	TRY(VARYING, UNIFORM, VARYING);
	TRY(VARYING, VARYING, UNIFORM);
	TRY(VARYING, UNIFORM, UNIFORM);
	TRY(UNIFORM, VARYING, UNIFORM);
	TRY(UNIFORM, VARYING, VARYING);
	TRY(ROWWISE, VARYING, VARYING);
	TRY(VARYING, ROWWISE, VARYING);
	TRY(ROWWISE, VARYING, UNIFORM);
	TRY(VARYING, ROWWISE, UNIFORM);
	return false;
}

#define VECTOR_FN(name, expression)                                       \
	static __always_inline vu32 name##_vector(vu32 a, vu32 b, vu32 c) \
	{                                                                 \
		return (vu32)(expression);                                \
	}

/* The handler of one instruction. The last arguments are the rest of the recipe. */
#define SINGLE(name, plain, expression, ...)                                       \
	VECTOR_FN(name, expression)                                                \
	noinline VGPU_FUSED_HANDLER(name)                                          \
	{                                                                          \
		if (!map(gang, op, (struct recipe){ name##_vector, __VA_ARGS__ })) \
			VGPU_SIMD(vgpu_op_##plain)(gang, op);                      \
	}

/* The same for a chain of two, whose plain handlers are @first and @second. */
#define PAIR(name, first, second, expression, ...)                                          \
	VECTOR_FN(name, expression)                                                         \
	static noinline void name##_apart(struct vgpu_gang *gang, const struct vgpu_op *op) \
	{                                                                                   \
		VGPU_SIMD(vgpu_op_##first)(gang, vgpu_earlier(gang, op, 1));                \
		VGPU_SIMD(vgpu_op_##second)(gang, op);                                      \
	}                                                                                   \
	VGPU_FUSED_HANDLER(name)                                                            \
	{                                                                                   \
		if (!map(gang, op, (struct recipe){ name##_vector, __VA_ARGS__ }))          \
			name##_apart(gang, op);                                             \
	}

static __always_inline vu32 negated(vu32 x)
{
	vf32 result = -(vf32)x;

	return (vu32)result;
}

static __always_inline vf32 fused(vu32 a, vu32 b, vu32 c)
{
	return vgpu_fma32((vf32)a, (vf32)b, (vf32)c, VGPU_ROUND_NEAREST);
}

SINGLE(add_f32, add_f32, (vf32)a + (vf32)b, .count = 2, .fixes_nans = true)
SINGLE(sub_f32, sub_f32, (vf32)a - (vf32)b, .count = 2, .fixes_nans = true)
SINGLE(mul_f32, mul_f32, ((vf32)a) * ((vf32)b), .count = 2, .fixes_nans = true)
SINGLE(fma_f32, fma_f32, fused(a, b, c), .count = 3, .fixes_nans = true)
SINGLE(abs_f32, abs_f32, vgpu_abs32((vf32)a), .count = 1, .fixes_nans = true)
SINGLE(neg_f32, neg_f32, -(vf32)a, .count = 1, .fixes_nans = true)

/* For results whose NaNs stay hidden, and so may keep the processor's bits. */
SINGLE(add_f32_any_nan, add_f32, (vf32)a + (vf32)b, .count = 2)
SINGLE(sub_f32_any_nan, sub_f32, (vf32)a - (vf32)b, .count = 2)
SINGLE(mul_f32_any_nan, mul_f32, ((vf32)a) * ((vf32)b), .count = 2)
SINGLE(fma_f32_any_nan, fma_f32, fused(a, b, c), .count = 3)
SINGLE(abs_f32_any_nan, abs_f32, vgpu_abs32((vf32)a), .count = 1)
SINGLE(neg_f32_any_nan, neg_f32, -(vf32)a, .count = 1)

/* These two are in every exponential of nvcc's. A NaN becomes 0. */
SINGLE(saturated_sub, sub_f32,
       vgpu_lesser32(vgpu_greater32((vf32)a - (vf32)b, (vf32){}), vgpu_float32(1)), .count = 2)

VGPU_FUSED_HANDLER(rounded_fma)
{
	vgpu_fpu_set_rounding(VGPU_FLOAT_ROUND(op->mod));
	VGPU_SIMD(vgpu_fused_fma_f32)(gang, op);
	vgpu_fpu_set_rounding(VGPU_ROUND_NEAREST);
}

/* The primitives are right unless the limit is a NaN, or the zero that would lose a tie. */
static __always_inline bool map_limit(struct vgpu_gang *gang, const struct vgpu_op *op,
				      vector_fn *fn, u32 losing_zero)
{
	u32 limit = *(const u32 *)vgpu_input(gang, op, 1)->rows;

	return limit != losing_zero && (limit & ~VGPU_SIGN32) <= VGPU_INFINITY32 &&
	       map(gang, op, (struct recipe){ fn, .count = 2, .only_uniform = BIT(1) });
}

VECTOR_FN(min_f32, vgpu_lesser32((vf32)a, (vf32)b))
VECTOR_FN(max_f32, vgpu_greater32((vf32)a, (vf32)b))

VGPU_FUSED_HANDLER(min_f32)
{
	if (!map_limit(gang, op, min_f32_vector, 0))
		VGPU_SIMD(vgpu_op_min_f32)(gang, op);
}

VGPU_FUSED_HANDLER(max_f32)
{
	if (!map_limit(gang, op, max_f32_vector, VGPU_SIGN32))
		VGPU_SIMD(vgpu_op_max_f32)(gang, op);
}

SINGLE(mul_b32, mul_b32, (a * b), .count = 2)
SINGLE(and_b32, and_b32, (a & b), .count = 2)
SINGLE(or_b32, or_b32, a | b, .count = 2)
SINGLE(xor_b32, xor_b32, a ^ b, .count = 2)
SINGLE(shr_u32, shr_u32, vgpu_shr32(a, b), .count = 2, .only_uniform = BIT(1))
SINGLE(shf_l, shf_l, vgpu_shl32(b, c & 31) | vgpu_shr32(a, 32 - (c & 31)), .count = 3,
       .only_uniform = BIT(2))
SINGLE(shf_r, shf_r, vgpu_shr32(a, c & 31) | vgpu_shl32(b, 32 - (c & 31)), .count = 3,
       .only_uniform = BIT(2))

/* Sums are as common among indices as among data. */
static __always_inline bool add_rows(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	const struct vgpu_value *a = vgpu_input(gang, op, 0), *b = vgpu_input(gang, op, 1);
	const vu32 *x = (const vu32 *)a->rows, *y = (const vu32 *)b->rows;
	struct vgpu_value *dst = vgpu_operand(gang, op, 0);
	u32 shapes = a->form.shape | b->form.shape;
	vu32 *rows;

	if (shapes & VGPU_VARYING)
		return false;
	rows = shapes ? vgpu_set_rows(dst, 32, a->stride + b->stride) : vgpu_set_uniform(dst);
	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
		rows[i] = x[i] + y[i];
	return true;
}

VECTOR_FN(add_b32, a + b)

VGPU_FUSED_HANDLER(add_b32)
{
	const struct recipe recipe = { add_b32_vector, .count = 2 };

	if (!add_rows(gang, op) && !map(gang, op, recipe))
		VGPU_SIMD(vgpu_op_add_b32)(gang, op);
}

/* As in hashes and fields. */
PAIR(shl_add, shl_b32, add_b32, vgpu_shl32(a, b) + c, .count = 3, .only_uniform = BIT(1))
PAIR(shl_and, shl_b32, and_b32, vgpu_shl32(a, b) & c, .count = 3, .only_uniform = BIT(1))
PAIR(shl_or, shl_b32, or_b32, vgpu_shl32(a, b) | c, .count = 3, .only_uniform = BIT(1))
PAIR(shl_xor, shl_b32, xor_b32, vgpu_shl32(a, b) ^ c, .count = 3, .only_uniform = BIT(1))
PAIR(shr_add, shr_u32, add_b32, vgpu_shr32(a, b) + c, .count = 3, .only_uniform = BIT(1))
PAIR(shr_and, shr_u32, and_b32, vgpu_shr32(a, b) & c, .count = 3, .only_uniform = BIT(1))
PAIR(shr_or, shr_u32, or_b32, vgpu_shr32(a, b) | c, .count = 3, .only_uniform = BIT(1))
PAIR(shr_xor, shr_u32, xor_b32, vgpu_shr32(a, b) ^ c, .count = 3, .only_uniform = BIT(1))

/* Whichever factor is negated, the product is the same. */
PAIR(fnma, neg_f32, fma_f32, fused(negated(a), b, c), .count = 3, .fixes_nans = true)
PAIR(fms, neg_f32, fma_f32, fused(a, b, negated(c)), .count = 3, .fixes_nans = true)
PAIR(fnma_any_nan, neg_f32, fma_f32, fused(negated(a), b, c), .count = 3)
PAIR(fms_any_nan, neg_f32, fma_f32, fused(a, b, negated(c)), .count = 3)

#endif
