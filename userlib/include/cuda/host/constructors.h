/* SPDX-License-Identifier: MIT */
/* The make_ functions of the runtime's structures, for C and C++. */
#ifndef VGPU_CUDA_HOST_CONSTRUCTORS_H
#define VGPU_CUDA_HOST_CONSTRUCTORS_H

#include "../api/runtime_types.h"

__VGPU_BOTH struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
	struct cudaExtent extent = { width, height, depth };

	return extent;
}

__VGPU_BOTH struct cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
	struct cudaPos position = { x, y, z };

	return position;
}

__VGPU_BOTH struct cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width,
						      size_t height)
{
	struct cudaPitchedPtr pitched = { pointer, pitch, width, height };

	return pitched;
}

#endif
