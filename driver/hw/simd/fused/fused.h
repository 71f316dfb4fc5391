/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * How the handler of a row of program/patterns.h is written. It takes the commonest circumstances
 * of its chain. In all others it calls the plain handlers, one after another, so it never has to
 * raise a fault itself, and most need no frame.
 */
#ifndef VGPU_HW_SIMD_FUSED_H
#define VGPU_HW_SIMD_FUSED_H

#include "../../program/patterns.h"
#include "../lanes.h"

/* What a row may give for its builds, and whether this is one of them. */
#define VGPU_BUILT_ALL true
#define VGPU_BUILT_SPECIALISED VGPU_SPECIALISES
#define VGPU_BUILT_WITH_FMA (VGPU_SPECIALISES && VGPU_HAS_FMA)

/* @op is the first member of a struct vgpu_fused_op. */
#define VGPU_FUSED_HANDLER(name) \
	void VGPU_SIMD(vgpu_fused_##name)(struct vgpu_gang * gang, const struct vgpu_op *op)

#define VGPU_DECLARE_FUSED(name, ...) vgpu_handler VGPU_SIMD(vgpu_fused_##name);
VGPU_PATTERNS(VGPU_DECLARE_FUSED)

/* The inputs of an access whose address is base + index * scale. */
enum {
	VGPU_INPUT_INDEX,
	VGPU_INPUT_SCALE,
	VGPU_INPUT_BASE
};

static __always_inline const struct vgpu_fused_op *vgpu_fused(const struct vgpu_op *op)
{
	return (const struct vgpu_fused_op *)op;
}

/* For an input that is not a predicate. */
static __always_inline struct vgpu_value *vgpu_input(const struct vgpu_gang *gang,
						     const struct vgpu_op *op, int n)
{
	return (struct vgpu_value *)((u8 *)gang->values + vgpu_fused(op)->input[n]);
}

/* The first lane of the base of an index. */
static __always_inline u64 vgpu_index_base(const struct vgpu_gang *gang, const struct vgpu_op *op)
{
	return *(const u64 *)vgpu_input(gang, op, VGPU_INPUT_BASE)->rows;
}

/* The plain operation that is @distance before the last of the chain. */
static __always_inline const struct vgpu_op *vgpu_earlier(const struct vgpu_gang *gang,
							  const struct vgpu_op *op, u32 distance)
{
	return &gang->program->ops[op->pc - distance];
}

#endif
