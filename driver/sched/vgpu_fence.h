/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The fence of a job. */
#ifndef VGPU_FENCE_H
#define VGPU_FENCE_H

#include <linux/dma-fence.h>

struct dma_fence *vgpu_fence_alloc(void);
void vgpu_fence_init(struct dma_fence *fence, u64 context, u64 seqno);
void vgpu_fence_signal(struct dma_fence *fence, int error);

bool vgpu_fence_failed(struct dma_fence *fence);

#endif
