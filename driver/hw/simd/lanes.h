/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * How a handler is written: it says what happens to the 32 lanes of one warp, and the functions
 * here apply that to the rows of compact operands or to each active warp.
 *
 * A handler may write any lane of its destinations, and computes on whatever idle lanes hold; the
 * dispatcher takes care of the lanes that must keep their values.
 */
#ifndef VGPU_HW_SIMD_LANES_H
#define VGPU_HW_SIMD_LANES_H

#include "arch/arch.h"

#define VGPU_HANDLER(name) \
	void VGPU_SIMD(vgpu_op_##name)(struct vgpu_gang * gang, const struct vgpu_op *op)

#define VGPU_DECLARE_HANDLER(NAME, name, ...) VGPU_HANDLER(name);
VGPU_OPCODES(VGPU_DECLARE_HANDLER)

#define VGPU_MAX_SOURCES 4

/* Bytes in a warp's lanes, or a gang's rows. */
#define VGPU_WARP_BYTES(bits) (VGPU_WARP_SIZE * (bits) / 8)

/* A bit for each of a warp's lanes of @bits, from @condition, an expression of the vector's index i. */
#define vgpu_lanes_where(bits, condition)                                 \
	({                                                                \
		vs32 masks[VGPU_WARP_VECTORS * (bits) / 32];              \
                                                                          \
		VGPU_UNROLL                                               \
		for (u32 i = 0; i < VGPU_WARP_VECTORS * (bits) / 32; i++) \
			masks[i] = (vs32)(condition);                     \
		vgpu_warp_bits(masks, bits);                              \
	})

/* Spells out the lanes of a compact value for @warps. */
void VGPU_SIMD(vgpu_expand)(struct vgpu_value *value, u32 warps);

/* The same for the active warps of the @count operands after an instruction's first. */
void VGPU_SIMD(vgpu_expand_sources)(const struct vgpu_gang *gang, const struct vgpu_op *op,
				    int count);

/* Gives the active lanes of @dst the values of @src; its other living lanes keep theirs. */
void VGPU_SIMD(vgpu_merge)(const struct vgpu_gang *gang, struct vgpu_value *dst,
			   struct vgpu_value *src);

/* Fills in the gang's list of active lanes. */
void VGPU_SIMD(vgpu_list_lanes)(struct vgpu_gang *gang);

static __always_inline u32 vgpu_active_lanes(const struct vgpu_gang *gang)
{
	u32 lanes = 0;

	if (gang->warps == gang->full_warps)
		return vgpu_count_lanes(gang->warps) * VGPU_WARP_SIZE;
	for (u32 i = 0; i < VGPU_GANG_WARPS; i++)
		lanes += vgpu_count_lanes(gang->active.warp[i]);
	return lanes;
}

/**
 * struct vgpu_source - The lanes of a source, warp by warp
 * @lanes: Those of the first warp.
 * @step: Bytes from one warp's lanes to the next; 0 if the value is uniform.
 *
 * It stays valid when its register is given a new form.
 */
struct vgpu_source {
	const u8 *lanes;
	size_t step;
};

static __always_inline struct vgpu_source vgpu_source(const struct vgpu_gang *gang,
						      struct vgpu_value *value)
{
	if (unlikely(value->form.stale & gang->warps))
		VGPU_SIMD(vgpu_expand)(value, gang->warps);
	return (struct vgpu_source){ value->rows + value->form.step, value->form.step };
}

static __always_inline const void *vgpu_source_warp(struct vgpu_source source, u32 warp)
{
	return source.lanes + warp * source.step;
}

/* Makes a destination varying and returns its lanes. Take the sources first. */
static __always_inline void *vgpu_set_varying(struct vgpu_value *value, u32 bits)
{
	value->form = (struct vgpu_form){ VGPU_WARP_BYTES(bits), VGPU_VARYING, 0 };
	return value->rows + VGPU_WARP_BYTES(bits);
}

/* Makes a destination compact and returns its rows. */
static __always_inline void *vgpu_set_rows(struct vgpu_value *value, u32 bits, s64 stride)
{
	value->stride = bits == 32 ? (s32)stride : stride;
	value->form = (struct vgpu_form){ VGPU_WARP_BYTES(bits),
					  value->stride ? VGPU_STRIDED : VGPU_ROWWISE,
					  VGPU_ALL_WARPS };
	return value->rows;
}

/* Makes a destination uniform and returns its rows, all of which must be set. */
static __always_inline void *vgpu_set_uniform(struct vgpu_value *value)
{
	value->stride = 0;
	value->form = (struct vgpu_form){ 0, VGPU_UNIFORM, 0 };
	return value->rows;
}

static __always_inline void vgpu_broadcast(struct vgpu_value *value, u32 bits, u64 x)
{
	vu64 *rows = vgpu_set_uniform(value);

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_BYTES(bits) / sizeof(*rows); i++)
		rows[i] = bits == 32 ? (vu64)vgpu_splat32(x) : vgpu_splat64(x);
}

/*
 * Copies one row, or several. Either side may be in a program's memory, where it is aligned only
 * to a lane.
 */
static __always_inline void vgpu_copy_lanes(void *dst, const void *src, u32 bytes)
{
	typedef vu32 unaligned __aligned(4);
	typedef ru32 unaligned_row __aligned(4);

	VGPU_UNROLL
	for (u32 i = 0; i < bytes / sizeof(vu32); i++)
		((unaligned *)dst)[i] = ((const unaligned *)src)[i];
	if (bytes % sizeof(vu32))
		((unaligned_row *)(dst + bytes))[-1] = ((const unaligned_row *)(src + bytes))[-1];
}

static __always_inline void vgpu_copy_warp(void *dst, const void *src, u32 bits)
{
	vgpu_copy_lanes(dst, src, VGPU_WARP_BYTES(bits));
}

/* Gives all lanes of each warp one number. */
static __always_inline void vgpu_set_per_warp(struct vgpu_value *value,
					      const u32 numbers[VGPU_GANG_WARPS])
{
	typedef u32 warp_rows VGPU_VECTOR(VGPU_WARP_ROWS * sizeof(u32));
	warp_rows *rows = vgpu_set_rows(value, 32, 0);

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_GANG_WARPS; i++)
		rows[i] = (warp_rows){} + numbers[i];
}

/* Computes 32 lanes of @dst from as many of each source. @dst may be one of the sources. */
typedef void vgpu_warp_fn(void *dst, const void *const *src, u32 mod);

/*
 * Called when all sources are compact and some has a stride. Says whether the result is compact
 * too, in the active rows, and with which stride.
 */
typedef bool vgpu_stride_fn(const struct vgpu_gang *gang, struct vgpu_value *const *src,
			    s64 *stride);

/* Compares 32 lanes, and returns a bit for each. */
typedef u32 vgpu_test_fn(const void *a, const void *b, u32 mod);

static __always_inline bool vgpu_has_stale_source(const struct vgpu_gang *gang,
						  const struct vgpu_op *op, int count)
{
	u32 stale = 0;

	VGPU_UNROLL
	for (int i = 0; i < count; i++)
		stale |= vgpu_operand(gang, op, 1 + i)->form.stale;
	return stale & gang->warps;
}

/* No source may be stale. */
static __always_inline void vgpu_map_warps(const struct vgpu_gang *gang, const struct vgpu_op *op,
					   u32 bits, int count, vgpu_warp_fn *fn, u32 mod)
{
	const void *src[VGPU_MAX_SOURCES];
	size_t step[VGPU_MAX_SOURCES];
	u32 warps = gang->warps;
	u8 *out;

	VGPU_UNROLL
	for (int i = 0; i < count; i++) {
		const struct vgpu_value *value = vgpu_operand(gang, op, 1 + i);

		step[i] = value->form.step;
		src[i] = value->rows + step[i];
	}
	out = vgpu_set_varying(vgpu_operand(gang, op, 0), bits);
	do {
		if (likely(warps & 1))
			fn(out, src, mod);
		out += VGPU_WARP_BYTES(bits);
		VGPU_UNROLL
		for (int i = 0; i < count; i++)
			src[i] += step[i];
	} while (warps >>= 1);
}

/* Returns false, having done nothing, unless the result is compact. */
static __always_inline bool vgpu_map_rows(struct vgpu_gang *gang, const struct vgpu_op *op,
					  u32 bits, int count, vgpu_warp_fn *fn, u32 mod,
					  vgpu_stride_fn *rule)
{
	struct vgpu_value *dst = vgpu_operand(gang, op, 0), *values[VGPU_MAX_SOURCES];
	const void *rows[VGPU_MAX_SOURCES];
	s64 stride = 0;
	u32 shape = 0;

	VGPU_UNROLL
	for (int i = 0; i < count; i++) {
		values[i] = vgpu_operand(gang, op, 1 + i);
		shape |= values[i]->form.shape;
	}
	if (shape & VGPU_VARYING ||
	    (shape & VGPU_STRIDED && !(rule && rule(gang, values, &stride))))
		return false;
	VGPU_UNROLL
	for (int i = 0; i < count; i++)
		rows[i] = values[i]->rows;
	fn(shape ? vgpu_set_rows(dst, bits, stride) : vgpu_set_uniform(dst), rows, mod);
	return true;
}

/*
 * Runs an instruction that has one destination of @bits and then @count sources that are not
 * predicates. @fn gets @mod; a constant there gives a loop that is specialised for it. @rule may
 * be NULL.
 */
static __always_inline void vgpu_map(struct vgpu_gang *gang, const struct vgpu_op *op, u32 bits,
				     int count, vgpu_warp_fn *fn, u32 mod, vgpu_stride_fn *rule)
{
	if (vgpu_map_rows(gang, op, bits, count, fn, mod, rule))
		return;
	if (unlikely(vgpu_has_stale_source(gang, op, count)))
		VGPU_SIMD(vgpu_expand_sources)(gang, op, count);
	vgpu_map_warps(gang, op, bits, count, fn, mod);
}

/* Sets @dst to what @fn says of @a and @b, with the bits of @flip inverted in each warp. */
static __always_inline void vgpu_test(const struct vgpu_gang *gang, union vgpu_mask *dst,
				      struct vgpu_value *a, struct vgpu_value *b, vgpu_test_fn *fn,
				      u32 mod, u32 flip)
{
	struct vgpu_source x, y;
	u32 warps = gang->warps, *out = dst->warp;

	if ((a->form.shape | b->form.shape) <= VGPU_ROWWISE) {
		vgpu_mask_from_rows(dst, fn(a->rows, b->rows, mod) ^ flip);
		return;
	}
	x = vgpu_source(gang, a);
	y = vgpu_source(gang, b);
	do {
		if (likely(warps & 1))
			*out = fn(x.lanes, y.lanes, mod) ^ flip;
		out++;
		x.lanes += x.step;
		y.lanes += y.step;
	} while (warps >>= 1);
}

/*
 * These define a vgpu_warp_fn from an expression of mod and the sources a, b and c. @type is that
 * of the result, whose lanes have @bits, and @A, @B and @C are those of the sources. They are
 * vectors with equally many lanes, or all scalars.
 */
#define VGPU_FN1(name, bits, type, A, expression)                                    \
	static __always_inline void name(void *dst, const void *const *src, u32 mod) \
	{                                                                            \
		VGPU_UNROLL                                                          \
		for (u32 i = 0; i < VGPU_WARP_BYTES(bits) / sizeof(type); i++) {     \
			const A a = ((const A *)src[0])[i];                          \
                                                                                     \
			((type *)dst)[i] = (type)(expression);                       \
		}                                                                    \
	}

#define VGPU_FN2(name, bits, type, A, B, expression)                                 \
	static __always_inline void name(void *dst, const void *const *src, u32 mod) \
	{                                                                            \
		VGPU_UNROLL                                                          \
		for (u32 i = 0; i < VGPU_WARP_BYTES(bits) / sizeof(type); i++) {     \
			const A a = ((const A *)src[0])[i];                          \
			const B b = ((const B *)src[1])[i];                          \
                                                                                     \
			((type *)dst)[i] = (type)(expression);                       \
		}                                                                    \
	}

#define VGPU_FN3(name, bits, type, A, B, C, expression)                              \
	static __always_inline void name(void *dst, const void *const *src, u32 mod) \
	{                                                                            \
		VGPU_UNROLL                                                          \
		for (u32 i = 0; i < VGPU_WARP_BYTES(bits) / sizeof(type); i++) {     \
			const A a = ((const A *)src[0])[i];                          \
			const B b = ((const B *)src[1])[i];                          \
			const C c = ((const C *)src[2])[i];                          \
                                                                                     \
			((type *)dst)[i] = (type)(expression);                       \
		}                                                                    \
	}

/*
 * Defines the handler of an instruction from the vgpu_warp_fn of the same name. It is vgpu_map() in
 * three functions, of which only the one that makes a call needs a frame.
 */
#define VGPU_MAP_HANDLER(name, bits, count, rule)                                           \
	static noinline void name##_warps(struct vgpu_gang *gang, const struct vgpu_op *op) \
	{                                                                                   \
		vgpu_map_warps(gang, op, bits, count, name, op->mod);                       \
	}                                                                                   \
	static noinline void name##_stale(struct vgpu_gang *gang, const struct vgpu_op *op) \
	{                                                                                   \
		VGPU_SIMD(vgpu_expand_sources)(gang, op, count);                            \
		name##_warps(gang, op);                                                     \
	}                                                                                   \
	void VGPU_SIMD(vgpu_op_##name)(struct vgpu_gang * gang, const struct vgpu_op *op)   \
	{                                                                                   \
		if (vgpu_map_rows(gang, op, bits, count, name, op->mod, rule))              \
			return;                                                             \
		if (vgpu_has_stale_source(gang, op, count))                                 \
			name##_stale(gang, op);                                             \
		else                                                                        \
			name##_warps(gang, op);                                             \
	}

/* The function and the handler at once. */
#define VGPU_MAP1(name, bits, type, A, rule, expression) \
	VGPU_FN1(name, bits, type, A, expression)        \
	VGPU_MAP_HANDLER(name, bits, 1, rule)
#define VGPU_MAP2(name, bits, type, A, B, rule, expression) \
	VGPU_FN2(name, bits, type, A, B, expression)        \
	VGPU_MAP_HANDLER(name, bits, 2, rule)
#define VGPU_MAP3(name, bits, type, A, B, C, rule, expression) \
	VGPU_FN3(name, bits, type, A, B, C, expression)        \
	VGPU_MAP_HANDLER(name, bits, 3, rule)

#endif
