/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The performance counters of a launch that asks for them. */
#ifndef VGPU_HW_SIMD_COUNT_H
#define VGPU_HW_SIMD_COUNT_H

#include "../../sm/slots.h"
#include "../lanes.h"

/* All come before the instruction runs. */
u32 VGPU_SIMD(vgpu_count_conflicts)(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lanes);
void VGPU_SIMD(vgpu_count_access)(struct vgpu_gang *gang, const struct vgpu_op *op,
				  struct vgpu_counters *counters);
void VGPU_SIMD(vgpu_count_branch)(const struct vgpu_gang *gang, const struct vgpu_op *op,
				  struct vgpu_counters *counters);

#endif
