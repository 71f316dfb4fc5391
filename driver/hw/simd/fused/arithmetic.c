// SPDX-License-Identifier: GPL-2.0 OR MIT
/* 32-bit arithmetic that reads compact operands as they are, without spelling them out. */
#include "../ops/floats.h"
#include "specialised.h"

#if VGPU_SPECIALISES

typedef vu32 vector_fn(vu32 a, vu32 b, vu32 c);

/* A constant wherever these functions are used. */
struct recipe {
	vector_fn *fn;
	/* Its sources are so many operands, from this one on. */
	int count;
	int first;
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
		const struct vgpu_value *value = vgpu_operand(gang, op, recipe.first + n);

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

/* The last arguments are those of the recipe. */
#define FAST_HANDLER(name, otherwise, ...)                                          \
	static noinline void name(struct vgpu_gang *gang, const struct vgpu_op *op) \
	{                                                                           \
		if (!map(gang, op, (struct recipe){ __VA_ARGS__ }))                 \
			otherwise(gang, op);                                        \
	}

static __always_inline vf32 fused(vu32 a, vu32 b, vu32 c)
{
	return vgpu_fma32((vf32)a, (vf32)b, (vf32)c, VGPU_ROUND_NEAREST);
}

/* The loose handler is for results whose NaNs stay hidden. */
#define FAST_FLOAT(name, count, expression)                                                    \
	VECTOR_FN(name, expression)                                                            \
	FAST_HANDLER(fast_##name, VGPU_SIMD(vgpu_op_##name), name##_vector, count, 1, true, 0) \
	FAST_HANDLER(loose_##name, VGPU_SIMD(vgpu_op_##name), name##_vector, count, 1, false, 0)

FAST_FLOAT(add_f32, 2, (vf32)a + (vf32)b)
FAST_FLOAT(sub_f32, 2, (vf32)a - (vf32)b)
FAST_FLOAT(mul_f32, 2, ((vf32)a) * ((vf32)b))
FAST_FLOAT(fma_f32, 3, fused(a, b, c))
FAST_FLOAT(abs_f32, 1, vgpu_abs32((vf32)a))
FAST_FLOAT(neg_f32, 1, -(vf32)a)

/* These two are in every exponential of nvcc's. A NaN becomes 0. */
VECTOR_FN(saturated_sub,
	  vgpu_lesser32(vgpu_greater32((vf32)a - (vf32)b, (vf32){}), vgpu_float32(1)))
FAST_HANDLER(fast_saturated_sub, VGPU_SIMD(vgpu_op_sub_f32), saturated_sub_vector, 2, 1, false, 0)

static void fast_rounded_fma(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	vgpu_fpu_set_rounding(VGPU_FLOAT_ROUND(op->mod));
	fast_fma_f32(gang, op);
	vgpu_fpu_set_rounding(VGPU_ROUND_NEAREST);
}

/* The primitive is right unless the limit is a NaN, or the zero that would lose a tie. */
#define FAST_LIMIT(name, primitive, losing_zero)                                           \
	VECTOR_FN(name, primitive((vf32)a, (vf32)b))                                       \
	static void fast_##name(struct vgpu_gang *gang, const struct vgpu_op *op)          \
	{                                                                                  \
		u32 limit = *(const u32 *)vgpu_operand(gang, op, 2)->rows;                 \
                                                                                           \
		if (limit == (losing_zero) || (limit & ~VGPU_SIGN32) > VGPU_INFINITY32 ||  \
		    !map(gang, op, (struct recipe){ name##_vector, 2, 1, false, BIT(1) })) \
			VGPU_SIMD(vgpu_op_##name)(gang, op);                               \
	}

FAST_LIMIT(min_f32, vgpu_lesser32, 0)
FAST_LIMIT(max_f32, vgpu_greater32, VGPU_SIGN32)

#define FAST_INTEGER(name, count, uniform, expression)                                       \
	VECTOR_FN(name, expression)                                                          \
	FAST_HANDLER(fast_##name, VGPU_SIMD(vgpu_op_##name), name##_vector, count, 1, false, \
		     uniform)

FAST_INTEGER(mul_b32, 2, 0, (a * b))
FAST_INTEGER(and_b32, 2, 0, (a & b))
FAST_INTEGER(or_b32, 2, 0, a | b)
FAST_INTEGER(xor_b32, 2, 0, a ^ b)
FAST_INTEGER(shr_u32, 2, BIT(1), vgpu_shr32(a, b))
FAST_INTEGER(shf_l, 3, BIT(2), vgpu_shl32(b, c & 31) | vgpu_shr32(a, 32 - (c & 31)))
FAST_INTEGER(shf_r, 3, BIT(2), vgpu_shr32(a, c & 31) | vgpu_shl32(b, 32 - (c & 31)))

/* Sums are as common among indices as among data. */
static __always_inline bool add_rows(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	const struct vgpu_value *a = vgpu_operand(gang, op, 1), *b = vgpu_operand(gang, op, 2);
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

static void fast_add_b32(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	if (!add_rows(gang, op) &&
	    !map(gang, op, (struct recipe){ add_b32_vector, 2, 1, false, 0 }))
		VGPU_SIMD(vgpu_op_add_b32)(gang, op);
}

/* An instruction and the one that it has absorbed, which in single steps has had its own. */
#define FUSED_HANDLER(name, first, second, fn, fixes_nans, uniform)                          \
	static noinline void name##_apart(struct vgpu_gang *gang, const struct vgpu_op *op)  \
	{                                                                                    \
		if (!gang->cursor)                                                           \
			VGPU_SIMD(vgpu_op_##first)(gang, vgpu_absorbed(gang, op));           \
		VGPU_SIMD(vgpu_op_##second)(gang, op);                                       \
	}                                                                                    \
	static void name(struct vgpu_gang *gang, const struct vgpu_op *op)                   \
	{                                                                                    \
		if (gang->cursor ||                                                          \
		    !map(gang, op,                                                           \
			 (struct recipe){ fn, 3, VGPU_OPERAND_FUSED, fixes_nans, uniform })) \
			name##_apart(gang, op);                                              \
	}

/* A shift whose result goes only into this instruction, as in hashes and fields. */
#define FAST_SHIFTED(name, operator)                                                      \
	VECTOR_FN(shl_##name, vgpu_shl32(a, b) operator c)                                \
	VECTOR_FN(shr_##name, vgpu_shr32(a, b) operator c)                                \
	FUSED_HANDLER(fast_shl_##name, shl_b32, name, shl_##name##_vector, false, BIT(1)) \
	FUSED_HANDLER(fast_shr_##name, shr_u32, name, shr_##name##_vector, false, BIT(1))

FAST_SHIFTED(and_b32, &)
FAST_SHIFTED(or_b32, |)
FAST_SHIFTED(xor_b32, ^)
FAST_SHIFTED(add_b32, +)

VECTOR_FN(fnma, fused((vu32) - (vf32)a, b, c))
VECTOR_FN(fms, fused(a, b, (vu32) - (vf32)c))
FUSED_HANDLER(fast_fnma, neg_f32, fma_f32, fnma_vector, true, 0)
FUSED_HANDLER(loose_fnma, neg_f32, fma_f32, fnma_vector, false, 0)
FUSED_HANDLER(fast_fms, neg_f32, fma_f32, fms_vector, true, 0)
FUSED_HANDLER(loose_fms, neg_f32, fma_f32, fms_vector, false, 0)

static const struct variants {
	u16 opcode;
	vgpu_handler *fast;
	vgpu_handler *loose;
	/* With the shift before it absorbed. */
	vgpu_handler *shl;
	vgpu_handler *shr;
} variants[] = {
	{ VGPU_OP_ADD_F32, .fast = fast_add_f32, .loose = loose_add_f32 },
	{ VGPU_OP_SUB_F32, .fast = fast_sub_f32, .loose = loose_sub_f32 },
	{ VGPU_OP_MUL_F32, .fast = fast_mul_f32, .loose = loose_mul_f32 },
	{ VGPU_OP_FMA_F32, .fast = fast_fma_f32, .loose = loose_fma_f32 },
	{ VGPU_OP_ABS_F32, .fast = fast_abs_f32, .loose = loose_abs_f32 },
	{ VGPU_OP_NEG_F32, .fast = fast_neg_f32, .loose = loose_neg_f32 },
	{ VGPU_OP_MIN_F32, .fast = fast_min_f32 },
	{ VGPU_OP_MAX_F32, .fast = fast_max_f32 },
	{ VGPU_OP_MUL_B32, .fast = fast_mul_b32 },
	{ VGPU_OP_SHR_U32, .fast = fast_shr_u32 },
	{ VGPU_OP_SHF_L, .fast = fast_shf_l },
	{ VGPU_OP_SHF_R, .fast = fast_shf_r },
	{ VGPU_OP_AND_B32, .fast = fast_and_b32, .shl = fast_shl_and_b32, .shr = fast_shr_and_b32 },
	{ VGPU_OP_OR_B32, .fast = fast_or_b32, .shl = fast_shl_or_b32, .shr = fast_shr_or_b32 },
	{ VGPU_OP_XOR_B32, .fast = fast_xor_b32, .shl = fast_shl_xor_b32, .shr = fast_shr_xor_b32 },
	{ VGPU_OP_ADD_B32, .fast = fast_add_b32, .shl = fast_shl_add_b32, .shr = fast_shr_add_b32 },
};

vgpu_handler *VGPU_SIMD(vgpu_specialise_arithmetic)(const struct vgpu_op *op)
{
	if (op->opcode == VGPU_OP_SUB_F32 && op->mod == VGPU_FLOAT_SAT)
		return fast_saturated_sub;
	if (VGPU_HAS_FMA && op->opcode == VGPU_OP_FMA_F32 && op->mod &&
	    op->mod == VGPU_FLOAT_ROUND(op->mod))
		return fast_rounded_fma;
	if (op->mod)
		return NULL;
	if (op->absorbs == VGPU_ABSORBS_NEG_FACTOR)
		return op->hides_nans ? loose_fnma : fast_fnma;
	if (op->absorbs == VGPU_ABSORBS_NEG_ADDEND)
		return op->hides_nans ? loose_fms : fast_fms;
	for (const struct variants *of = variants; of < variants + ARRAY_SIZE(variants); of++) {
		if (of->opcode != op->opcode)
			continue;
		if (op->absorbs)
			return op->absorbs == VGPU_ABSORBS_SHL ? of->shl : of->shr;
		return op->hides_nans && of->loose ? of->loose : of->fast;
	}
	return NULL;
}

#endif
