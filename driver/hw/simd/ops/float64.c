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

VGPU_HANDLER(setp_f64)
{
	compare(gang, op);
}
