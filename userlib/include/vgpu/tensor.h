/* SPDX-License-Identifier: MIT */
/* Tensor maps, by which a kernel of compute capability 9.0 or later copies tiles of an array. */
#ifndef VGPU_TENSOR_H
#define VGPU_TENSOR_H

#include "error.h"
#include "types.h"

#define VGPU_MAX_TENSOR_RANK 5
#define VGPU_TENSOR_MAP_SIZE 128

/* Its numbers are those of CUDA's cuTensorMapEncodeTiled(). Axis 0 is the innermost. */
typedef struct vgpuTensorDesc {
	void *address;
	uint64_t sizes[VGPU_MAX_TENSOR_RANK];
	/* Bytes from one place to the next along axis 1 and up. */
	uint64_t strides[VGPU_MAX_TENSOR_RANK - 1];
	/* The extent of a tile. For im2col it has two numbers: the channels and the pixels. */
	uint32_t box[VGPU_MAX_TENSOR_RANK];
	/* The distance between the places that are taken from it. */
	uint32_t steps[VGPU_MAX_TENSOR_RANK];
	/* For im2col, the margins of axis 1 and up. */
	int32_t lower[VGPU_MAX_TENSOR_RANK - 2], upper[VGPU_MAX_TENSOR_RANK - 2];
	uint32_t rank, dataType, interleave, swizzle, fillsNan, isIm2col;
	uint64_t reserved[2];
} vgpuTensorDesc;

/* A map is VGPU_TENSOR_MAP_SIZE bytes, which may be copied. A kernel needs them aligned to 64. */
VGPU_API vgpuError_t vgpuTensorMapEncode(void *map, const vgpuTensorDesc *desc);
VGPU_API vgpuError_t vgpuTensorMapReplaceAddress(void *map, void *address);

#endif
