/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * All that the rest of the engine knows of transactional memory, whose code is in tm/. Without
 * CONFIG_DRM_VGPU_TM that folder is not built, and the verifier refuses a program that needs it.
 */
#ifndef VGPU_HW_TM_H
#define VGPU_HW_TM_H

#include "sm.h"

struct vgpu_gang;
struct vgpu_op;

/* The other instructions of transactions are for library code, which any program may call. */
static inline bool vgpu_needs_tm(u32 opcode)
{
	return opcode == VGPU_OP_TX_BEGIN || opcode == VGPU_OP_TX_COMMIT;
}

#ifdef CONFIG_DRM_VGPU_TM

#define VGPU_HAS_TM true

struct vgpu_sm_size vgpu_tm_gang_size(const struct vgpu_launch *launch, u32 width);
size_t vgpu_tm_batch_size(const struct vgpu_launch *launch);
void vgpu_tm_init_gang(struct vgpu_gang *gang, void *control_end, void *data_end);
u32 vgpu_tm_next_lanes(const struct vgpu_gang *gang);

#else

#define VGPU_HAS_TM false

static inline struct vgpu_sm_size vgpu_tm_gang_size(const struct vgpu_launch *launch, u32 width)
{
	return (struct vgpu_sm_size){};
}

static inline size_t vgpu_tm_batch_size(const struct vgpu_launch *launch)
{
	return 0;
}

static inline void vgpu_tm_init_gang(struct vgpu_gang *gang, void *control_end, void *data_end)
{
}

static inline u32 vgpu_tm_next_lanes(const struct vgpu_gang *gang)
{
	return 0;
}

#endif

/*
 * The rest is built for each instruction set, so a caller includes its header of simd/ first. Every
 * call is behind a test of VGPU_HAS_TM, which lets the compiler drop it.
 */
#ifdef VGPU_SIMD

/* The stepped loop calls these for a gang that has logs, in this order. */
bool VGPU_SIMD(vgpu_tm_select)(struct vgpu_gang *gang);
bool VGPU_SIMD(vgpu_tm_before_step)(struct vgpu_gang *gang, const struct vgpu_op *op);
union vgpu_mask VGPU_SIMD(vgpu_tm_running_lanes)(const struct vgpu_gang *gang);
bool VGPU_SIMD(vgpu_tm_access)(struct vgpu_gang *gang, const struct vgpu_op *op, u32 *cost);
void VGPU_SIMD(vgpu_tm_after_step)(struct vgpu_gang *gang, u32 work);

/* The instructions, for such a gang. */
void VGPU_SIMD(vgpu_tm_begin)(struct vgpu_gang *gang, const struct vgpu_op *op);
void VGPU_SIMD(vgpu_tm_commit)(struct vgpu_gang *gang);
void VGPU_SIMD(vgpu_tm_abandon)(struct vgpu_gang *gang);
bool VGPU_SIMD(vgpu_tm_is_inside)(const struct vgpu_gang *gang);

#endif

#endif
