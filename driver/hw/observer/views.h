/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Describes the engine's state in the terms of observer.h. */
#ifndef VGPU_HW_OBSERVER_VIEWS_H
#define VGPU_HW_OBSERVER_VIEWS_H

#include "../observer.h"
#include "../sm/slots.h"

void vgpu_view_access(const struct vgpu_gang *gang, const struct vgpu_op *op,
		      struct vgpu_access_view *view);

/* The result points to @access if the instruction has an address. */
struct vgpu_step_view vgpu_view_step(const struct vgpu_gang *gang, const struct vgpu_op *op,
				     bool in_transaction, struct vgpu_access_view *access);

#endif
