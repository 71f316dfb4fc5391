// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arithmetic on f64. */
#define LANE_BITS 64
#include "arithmetic.h"

FLOAT_OP(add_f64, 2, BY_FPU, a + b)
FLOAT_OP(sub_f64, 2, BY_FPU, a - b)
FLOAT_OP(mul_f64, 2, BY_FPU_SCALING, (a * b))
FLOAT_OP(fma_f64, 3, BY_FPU_SCALING, vgpu_fma64(a, b, c, VGPU_FLOAT_ROUND(mod)))
FLOAT_OP(div_f64, 2, BY_FPU_SCALING, a / b)
FLOAT_OP(sqrt_f64, 1, BY_FPU, vgpu_sqrt64(a))
FLOAT_OP(min_f64, 2, BY_HAND, minimum(a, b))
FLOAT_OP(max_f64, 2, BY_HAND, maximum(a, b))
FLOAT_OP(abs_f64, 1, BY_HAND, vgpu_abs64(a))
FLOAT_OP(neg_f64, 1, BY_HAND, -a)
FLOAT_OP(round_f64, 1, BY_HAND, vgpu_round64(a, VGPU_FLOAT_ROUND(mod)))

#define QUAD 4

union warp {
	double lane[VGPU_WARP_SIZE];
	vfloat vector[NR_VECTORS];
};

/* For vector @i of a warp: each lane's row of @a times its column @which of @b, added to @sum. */
static __always_inline vfloat sum_products(vfloat sum, const union warp *a, const union warp *b,
					   u32 i, u32 which, u32 mod)
{
	VGPU_UNROLL
	for (u32 k = 0; k < QUAD; k++) {
		vfloat x = {}, y = {}, next;

		VGPU_UNROLL
		for (u32 j = 0; j < VGPU_LANES64; j++) {
			size_t lane = (size_t)i * VGPU_LANES64 + j;

			x[j] = a->lane[lane / QUAD * QUAD + k];
			y[j] = b->lane[(lane % QUAD * 2 + which) * QUAD + k];
		}
		next = compute(fma_f64_op, true, (const void *const[]){ &y, &x, &sum }, 3, 0, mod);
		sum = unlikely(vgpu_bits64(is_nan(next))) ? fix_nan(next, y, x, sum) : next;
	}
	return sum;
}

/* The call keeps the arithmetic between the changes of the processor's mode. */
static noinline void multiply_tile(union warp sums[2], const struct vgpu_source src[4], u32 warp,
				   u32 mod)
{
	const union warp *a = vgpu_source_warp(src[0], warp), *b = vgpu_source_warp(src[1], warp);

	for (u32 which = 0; which < 2; which++) {
		const union warp *c = vgpu_source_warp(src[2 + which], warp);

		for (u32 i = 0; i < NR_VECTORS; i++)
			sums[which].vector[i] = sum_products(c->vector[i], a, b, i, which, mod);
	}
}

VGPU_HANDLER(mma_f64)
{
	const u32 round = VGPU_FLOAT_ROUND(op->mod);
	union warp *dst[2], sums[2];
	struct vgpu_source src[4];

	for (u32 i = 0; i < ARRAY_SIZE(src); i++)
		src[i] = vgpu_source(gang, vgpu_operand(gang, op, ARRAY_SIZE(dst) + i));
	for (u32 i = 0; i < ARRAY_SIZE(dst); i++)
		dst[i] = vgpu_set_varying(vgpu_operand(gang, op, i), 64);
	if (round != VGPU_ROUND_NEAREST)
		vgpu_fpu_set_rounding(round);
	for_each_bit(warp, gang->warps) {
		multiply_tile(sums, src, warp, op->mod);
		dst[0][warp] = sums[0];
		dst[1][warp] = sums[1];
	}
	if (round != VGPU_ROUND_NEAREST)
		vgpu_fpu_set_rounding(VGPU_ROUND_NEAREST);
}

VGPU_HANDLER(setp_f64)
{
	compare(gang, op);
}
