/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Handing the work of a queue to a thread. */
#ifndef VGPU_HW_CP_DISPATCH_H
#define VGPU_HW_CP_DISPATCH_H

#include "queue.h"

void vgpu_dispatch(struct vgpu_hw_queue *queue, u32 *polls);

#endif
