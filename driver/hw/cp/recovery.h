/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What follows a fault, a timeout or the loss of the device. */
#ifndef VGPU_HW_CP_RECOVERY_H
#define VGPU_HW_CP_RECOVERY_H

#include "queue.h"

void vgpu_queue_blame(struct vgpu_hw_queue *queue, struct vgpu_fault *fault, int error);
void vgpu_engine_kill_contexts(struct vgpu_engine *engine, enum vgpu_fault_reason reason);

#endif
