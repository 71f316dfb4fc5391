// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The loops and handlers of one instruction set, as the rest of the engine sees them. */
#include "../fused/fused.h"
#include "../memory/async.h"
#include "count.h"
#include "loop.h"

#define HANDLER(NAME, name, number, ...) [number] = VGPU_SIMD(vgpu_op_##name),

static vgpu_handler *const handlers[] = { VGPU_OPCODES(HANDLER) };

#define FUSED_HANDLER(name, builds, ...) VGPU_BUILT_##builds ? VGPU_SIMD(vgpu_fused_##name) : NULL,

static vgpu_handler *const fused_handlers[] = { VGPU_PATTERNS(FUSED_HANDLER) };

const struct vgpu_simd_build VGPU_SIMD(vgpu_build) = {
	.run = VGPU_SIMD(vgpu_run_fast),
	.run_stepped = VGPU_SIMD(vgpu_run_stepped),
	.fetch = VGPU_SIMD(vgpu_fetch),
	.step = VGPU_SIMD(vgpu_step),
	.conflicts = VGPU_SIMD(vgpu_count_conflicts),
	.reduce = VGPU_SIMD(vgpu_reduce),
	.handlers = handlers,
	.fused_handlers = fused_handlers,
	.has_slow_floats = !VGPU_HAS_FMA || VGPU_LANES32 < VGPU_ROW_LANES,
};
