/* SPDX-License-Identifier: MIT */
/* What libcuda's files share. */
#ifndef VGPU_CUDA_DRIVER_API_PRIVATE_H
#define VGPU_CUDA_DRIVER_API_PRIVATE_H

#include "core.h"
#include "cuda/api/driver_graph.h"

#define POINTER(address) ((void *)(uintptr_t)(address))

/* Every entry point returns through this. */
CUresult finish_call(const char *name, vgpuError_t error);

vgpuError_t copy_3d_params(vgpuMemcpy3DParams *copy, const CUDA_MEMCPY3D *params);
vgpuError_t kernel_node(vgpuKernelParams *ours, const CUDA_KERNEL_NODE_PARAMS *params);
vgpuError_t load_sources(CUmodule *module, const struct vcu_sources *sources);
vgpuError_t load_image(CUmodule *module, const void *image, size_t size, const char *name);

#endif
