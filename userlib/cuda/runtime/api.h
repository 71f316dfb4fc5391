/* SPDX-License-Identifier: MIT */
/* What libcudart's files share. */
#ifndef VGPU_CUDA_RUNTIME_API_PRIVATE_H
#define VGPU_CUDA_RUNTIME_API_PRIVATE_H

#include "core.h"
#include "cuda/driver_types.h"

/* 13000 or 12090: the file for the major version defines it. */
extern const int runtime_version;

/* Every entry point returns through this. It keeps an error for cudaGetLastError(). */
cudaError_t finish_call(const char *name, vgpuError_t error);

vgpuError_t get_properties(struct cudaDeviceProp *prop, int device);
/* The same in the first @size bytes of CUDA 12's layout. */
vgpuError_t get_properties_12(void *prop, size_t size, int device);

vgpuError_t copy_3d_params(vgpuMemcpy3DParams *copy, const struct cudaMemcpy3DParms *params);
vgpuError_t to_symbol_params(vgpuMemcpy3DParams *copy, const void *symbol, const void *src,
			     size_t size, size_t offset, enum cudaMemcpyKind kind);
vgpuError_t from_symbol_params(vgpuMemcpy3DParams *copy, void *dst, const void *symbol, size_t size,
			       size_t offset, enum cudaMemcpyKind kind);
vgpuError_t kernel_params(vgpuKernelParams *params, const void *kernel, dim3 grid, dim3 block,
			  size_t shared_size);
vgpuError_t add_node(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
		     const cudaGraphEdgeData *edges, size_t count,
		     struct cudaGraphNodeParams *params);

#endif
