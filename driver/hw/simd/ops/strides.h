/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Which integer operations keep a value compact, and integer comparison, for lanes of LANE_BITS.
 * The including file defines that, and the types ulane, slane, vlane and vslane.
 */
#ifndef VGPU_HW_SIMD_STRIDES_H
#define VGPU_HW_SIMD_STRIDES_H

#include "../lanes.h"

#define LANES (VGPU_LANES32 * 32 / LANE_BITS)
#define NR_VECTORS (VGPU_GANG_ROWS / LANES)
#define SIGN_BIT ((ulane)1 << (LANE_BITS - 1))
#define LAST_LANE (VGPU_ROW_LANES - 1)

/* A bit for each row in which @condition, an expression of the vector index i, holds. */
#define rows_where(condition) vgpu_lanes_where(LANE_BITS, condition)

static __always_inline u32 lane_bits(vslane mask)
{
	return LANE_BITS == 32 ? vgpu_bits32((vs32)mask) : vgpu_bits64((vs64)mask);
}

static __always_inline vlane first_lanes(const struct vgpu_value *value, u32 i)
{
	return ((const vlane *)value->rows)[i];
}

static __always_inline vlane last_lanes(const struct vgpu_value *value, u32 i)
{
	return first_lanes(value, i) + (ulane)value->stride * LAST_LANE;
}

static __always_inline ulane uniform_lane(const struct vgpu_value *value)
{
	return *(const ulane *)value->rows;
}

/* Flipping this bit lets a signed comparison order the values. */
static __always_inline ulane order_bias(bool is_signed)
{
	return is_signed ? 0 : SIGN_BIT;
}

/* Whether each active row rises or falls without wrapping around. */
static __always_inline bool is_monotonic(const struct vgpu_gang *gang,
					 const struct vgpu_value *value, bool is_signed)
{
	const ulane bias = order_bias(is_signed), steepest = SIGN_BIT / VGPU_ROW_LANES;
	u32 falling;

	if (!value->stride)
		return true;
	if ((ulane)value->stride + steepest > 2 * steepest)
		return false;
	falling = rows_where((vslane)(first_lanes(value, i) ^ bias) >
			     (vslane)(last_lanes(value, i) ^ bias));
	return !((value->stride < 0 ? ~falling : falling) & gang->rows);
}

static inline bool sum_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
			    s64 *stride)
{
	*stride = (u64)src[0]->stride + src[1]->stride;
	return true;
}

static inline bool difference_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				   s64 *stride)
{
	*stride = (u64)src[0]->stride - src[1]->stride;
	return true;
}

static inline bool product_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				s64 *stride)
{
	const struct vgpu_value *sloped = src[0], *factor = src[1];

	if (factor->stride)
		swap(sloped, factor);
	*stride = (u64)sloped->stride * uniform_lane(factor);
	return !sloped->stride || factor->form.shape == VGPU_UNIFORM;
}

static inline bool shl_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
			    s64 *stride)
{
	u32 count = *(const u32 *)src[1]->rows;

	*stride = count < LANE_BITS ? (u64)src[0]->stride << count : 0;
	return src[1]->form.shape == VGPU_UNIFORM;
}

/* Either the stride has no bits to lose, or the lanes of a row differ only in those that go. */
static __always_inline bool shr_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				     s64 *stride, bool is_signed)
{
	const struct vgpu_value *value = src[0];
	u32 count = *(const u32 *)src[1]->rows;
	ulane lost;

	if (src[1]->form.shape != VGPU_UNIFORM || count >= LANE_BITS ||
	    !is_monotonic(gang, value, is_signed))
		return false;
	lost = ((ulane)1 << count) - 1;
	*stride = value->stride & lost ? 0 : value->stride >> count;
	if (*stride)
		return true;
	return !(~rows_where(((first_lanes(value, i) ^ last_lanes(value, i)) & ~lost) == 0) &
		 gang->rows);
}

static inline bool shr_s_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
			      s64 *stride)
{
	return shr_rule(gang, src, stride, true);
}

static inline bool shr_u_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
			      s64 *stride)
{
	return shr_rule(gang, src, stride, false);
}

/* The bits in which the lanes of a monotonic row may differ. */
static __always_inline vlane moving_bits(const struct vgpu_value *value, u32 i)
{
	vlane bits = first_lanes(value, i) ^ last_lanes(value, i);

	VGPU_UNROLL
	for (u32 shift = 1; shift < LANE_BITS; shift *= 2)
		bits |= bits >> shift;
	return bits & (ulane)((u64)value->stride | -(u64)value->stride);
}

enum cover {
	COVERS_NONE,
	COVERS_ALL,
	COVERS_SOME
};

/* How the operand without a stride covers the moving bits of the other. */
static inline enum cover find_cover(const struct vgpu_gang *gang, struct vgpu_value *const *src)
{
	const struct vgpu_value *sloped = src[0], *bits = src[1];
	u32 none = 0, all = 0;

	if (bits->stride)
		swap(sloped, bits);
	if (bits->stride || !is_monotonic(gang, sloped, false))
		return COVERS_SOME;
	for (u32 i = 0; i < NR_VECTORS; i++) {
		vlane moving = moving_bits(sloped, i), covered = moving & first_lanes(bits, i);

		none |= lane_bits(covered == 0) << i * LANES;
		all |= lane_bits(covered == moving) << i * LANES;
	}
	if (!(~none & gang->rows))
		return COVERS_NONE;
	return ~all & gang->rows ? COVERS_SOME : COVERS_ALL;
}

static inline bool and_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
			    s64 *stride)
{
	enum cover cover = find_cover(gang, src);

	*stride = cover == COVERS_ALL ? src[0]->stride | src[1]->stride : 0;
	return cover != COVERS_SOME;
}

static inline bool or_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src, s64 *stride)
{
	enum cover cover = find_cover(gang, src);

	*stride = cover == COVERS_NONE ? src[0]->stride | src[1]->stride : 0;
	return cover != COVERS_SOME;
}

static inline bool xor_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
			    s64 *stride)
{
	enum cover cover = find_cover(gang, src);
	u64 kept = src[0]->stride | src[1]->stride;

	*stride = cover == COVERS_NONE ? kept : -kept;
	return cover != COVERS_SOME;
}

/* The rows in which a < b at the first lane, and those in which it is so at the last. */
struct row_ends {
	u32 first;
	u32 last;
};

static __always_inline struct row_ends ends_below(const struct vgpu_value *a,
						  const struct vgpu_value *b, bool is_signed)
{
	const ulane bias = order_bias(is_signed);

	return (struct row_ends){
		rows_where((vslane)(first_lanes(a, i) ^ bias) < (vslane)(first_lanes(b, i) ^ bias)),
		rows_where((vslane)(last_lanes(a, i) ^ bias) < (vslane)(last_lanes(b, i) ^ bias)),
	};
}

/* A minimum or maximum is compact where one source wins in all lanes. */
static __always_inline bool extreme_rule(const struct vgpu_gang *gang,
					 struct vgpu_value *const *src, s64 *stride, bool is_signed,
					 bool is_max)
{
	if (!is_monotonic(gang, src[0], is_signed) || !is_monotonic(gang, src[1], is_signed))
		return false;
	for (int low = 0; low < 2; low++) {
		struct row_ends beaten = ends_below(src[!low], src[low], is_signed);

		*stride = src[low ^ is_max]->stride;
		if (!((beaten.first | beaten.last) & gang->rows))
			return true;
	}
	return false;
}

#define EXTREME_RULE(name, is_signed, is_max)                                                      \
	static bool name(const struct vgpu_gang *gang, struct vgpu_value *const *src, s64 *stride) \
	{                                                                                          \
		return extreme_rule(gang, src, stride, is_signed, is_max);                         \
	}

EXTREME_RULE(min_s_rule, true, false)
EXTREME_RULE(min_u_rule, false, false)
EXTREME_RULE(max_s_rule, true, true)
EXTREME_RULE(max_u_rule, false, true)

static __always_inline u32 lanes_equal(const void *a, const void *b, u32 unused)
{
	return rows_where(((const vlane *)a)[i] == ((const vlane *)b)[i]);
}

static __always_inline u32 lanes_below(const void *a, const void *b, u32 is_signed)
{
	const ulane bias = order_bias(is_signed);

	return rows_where((vslane)(((const vlane *)a)[i] ^ bias) <
			  (vslane)(((const vlane *)b)[i] ^ bias));
}

/* Past this many rows that straddle a comparison, spelling the values out is quicker. */
#define MAX_STRADDLING_ROWS 4

/* Compares monotonic rows by their ends: a < b, or a == b. Returns false if it could not. */
static __always_inline bool compare_rows(const struct vgpu_gang *gang, union vgpu_mask *dst,
					 const struct vgpu_value *a, const struct vgpu_value *b,
					 bool equal, bool is_signed, u32 flip)
{
	const ulane bias = order_bias(is_signed);
	struct row_ends below;
	u32 holds, straddling;

	if (!is_monotonic(gang, a, is_signed) || !is_monotonic(gang, b, is_signed))
		return false;
	below = ends_below(a, b, is_signed);
	holds = below.first;
	straddling = below.first ^ below.last;
	if (equal) {
		struct row_ends above = ends_below(b, a, is_signed);

		holds = ~(below.first | above.first);
		straddling |= above.first ^ above.last;
	}
	straddling &= gang->rows;
	if (vgpu_count_lanes(straddling) > MAX_STRADDLING_ROWS)
		return false;
	vgpu_mask_from_rows(dst, holds ^ flip);
	for_each_bit(row, straddling) {
		ulane x = ((const ulane *)a->rows)[row], y = ((const ulane *)b->rows)[row];
		u32 bits = 0;

		for (u32 lane = 0; lane < VGPU_ROW_LANES; lane++, x += a->stride, y += b->stride)
			bits |= (equal ? x == y : (slane)(x ^ bias) < (slane)(y ^ bias)) << lane;
		dst->row[row] = bits ^ flip;
	}
	return true;
}

static __always_inline void compare(struct vgpu_gang *gang, const struct vgpu_op *op,
				    bool is_signed)
{
	const u32 all = VGPU_CMP_LT | VGPU_CMP_EQ | VGPU_CMP_GT;
	struct vgpu_value *a = vgpu_operand(gang, op, 1), *b = vgpu_operand(gang, op, 2);
	union vgpu_mask *dst = vgpu_predicate(gang, op, 0);
	/* Two or three outcomes are the opposite of the one or none that are left. */
	u32 flip = op->mod & (op->mod - 1) ? ~0u : 0, outcome = (op->mod ^ flip) & all;
	u32 shape = a->form.shape | b->form.shape;

	if (outcome == VGPU_CMP_GT)
		swap(a, b);
	if (unlikely(!outcome))
		vgpu_mask_from_rows(dst, flip);
	else if (shape & VGPU_STRIDED && !(shape & VGPU_VARYING) &&
		 compare_rows(gang, dst, a, b, outcome == VGPU_CMP_EQ, is_signed, flip))
		return;
	else if (outcome == VGPU_CMP_EQ)
		vgpu_test(gang, dst, a, b, lanes_equal, 0, flip);
	else
		vgpu_test(gang, dst, a, b, lanes_below, is_signed, flip);
}

#endif
