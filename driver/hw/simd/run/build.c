// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The loops and handlers of one instruction set, as the rest of the engine sees them. */
#include "../fused/specialised.h"
#include "count.h"
#include "loop.h"

#if VGPU_SPECIALISES
static vgpu_handler *specialise(const struct vgpu_op *op)
{
	return VGPU_SIMD(vgpu_specialise_arithmetic)(op) ?: VGPU_SIMD(vgpu_specialise_memory)(op);
}
#endif

#define HANDLER(NAME, name, number, ...) [number] = VGPU_SIMD(vgpu_op_##name),

static vgpu_handler *const handlers[] = { VGPU_OPCODES(HANDLER) };

const struct vgpu_simd_build VGPU_SIMD(vgpu_build) = {
	.run = VGPU_SIMD(vgpu_run_fast),
	.run_stepped = VGPU_SIMD(vgpu_run_stepped),
	.fetch = VGPU_SIMD(vgpu_fetch),
	.step = VGPU_SIMD(vgpu_step),
	.conflicts = VGPU_SIMD(vgpu_count_conflicts),
#if VGPU_SPECIALISES
	.specialise = specialise,
#endif
	.handlers = handlers,
};
