/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Handlers for the commonest instructions in their commonest circumstances, chosen when a program
 * is decoded. Each makes no call but to hand all else over to the ordinary handler, so it needs no
 * frame. Only a build that has VGPU_SPECIALISES has them.
 */
#ifndef VGPU_HW_SIMD_SPECIALISED_H
#define VGPU_HW_SIMD_SPECIALISED_H

#include "../lanes.h"

/* Each returns NULL if it has nothing better for @op. */
vgpu_handler *VGPU_SIMD(vgpu_specialise_arithmetic)(const struct vgpu_op *op);
vgpu_handler *VGPU_SIMD(vgpu_specialise_memory)(const struct vgpu_op *op);

#endif
