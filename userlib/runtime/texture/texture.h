/* SPDX-License-Identifier: MIT */
/* Arrays and texture objects. */
#ifndef VGPU_RUNTIME_TEXTURE_H
#define VGPU_RUNTIME_TEXTURE_H

#include "../memory/memory.h"

struct vgpu_array {
	LIST_ENTRY(vgpu_array) link;
	vgpuArrayDesc desc;
	vgpuRegion memory;
	struct allocation *allocation;
};

static inline size_t texel_size(vgpuChannelFormat format)
{
	return (size_t)format.bits / 8 * format.channels;
}

/* @longest is the most texels of a shape that is one row. */
vgpuError_t shape_check(const vgpuArrayDesc *shape, size_t longest);

/* These leave the memory to allocations_close(). */
void arrays_close(struct client *client);
void textures_close(struct client *client);

#endif
