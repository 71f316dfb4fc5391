// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arithmetic on f32. */
#define LANE_BITS 32
#include "arithmetic.h"

FLOAT_OP(add_f32, 2, BY_FPU, a + b)
FLOAT_OP(sub_f32, 2, BY_FPU, a - b)
FLOAT_OP(mul_f32, 2, BY_FPU_SCALING, (a * b))
FLOAT_OP(fma_f32, 3, BY_FPU_SCALING, vgpu_fma32(a, b, c, VGPU_FLOAT_ROUND(mod)))
FLOAT_OP(div_f32, 2, BY_FPU_SCALING, a / b)
FLOAT_OP(sqrt_f32, 1, BY_FPU, vgpu_sqrt32(a))
FLOAT_OP(min_f32, 2, BY_HAND, minimum(a, b))
FLOAT_OP(max_f32, 2, BY_HAND, maximum(a, b))
FLOAT_OP(abs_f32, 1, BY_HAND, vgpu_abs32(a))
FLOAT_OP(neg_f32, 1, BY_HAND, -a)
FLOAT_OP(round_f32, 1, BY_HAND, vgpu_round32(a, VGPU_FLOAT_ROUND(mod)))

VGPU_HANDLER(setp_f32)
{
	compare(gang, op);
}
