/* SPDX-License-Identifier: MIT */
/* Arrays, and the texture and surface objects through which kernels reach them. */
#ifndef VGPU_API_TEXTURE_H
#define VGPU_API_TEXTURE_H

#include "copy.h"

typedef struct vgpu_array *vgpuArray_t;

/* What PTX's tex, tld4 and txq take, and also its suld, sust and suq. */
typedef unsigned long long vgpuTextureObject_t;

/* Texels along an axis of a 1-D, 2-D and 3-D texture, and of linear memory; layers; bytes in all. */
#define VGPU_MAX_TEXTURE_1D 131072
#define VGPU_MAX_TEXTURE_2D 65536
#define VGPU_MAX_TEXTURE_3D 16384
#define VGPU_MAX_TEXTURE_LINEAR (1 << 28)
#define VGPU_MAX_TEXTURE_LAYERS 2048
#define VGPU_MAX_TEXTURE_BYTES (1 << 30)

typedef enum vgpuChannelFormatKind {
	vgpuChannelFormatKindSigned = 0,
	vgpuChannelFormatKindUnsigned = 1,
	vgpuChannelFormatKindFloat = 2,
} vgpuChannelFormatKind;

/* A texel has 1, 2 or 4 channels of 8, 16 or 32 bits; a float has 16 or 32. */
typedef struct vgpuChannelFormat {
	vgpuChannelFormatKind kind;
	unsigned int bits;
	unsigned int channels;
} vgpuChannelFormat;

#define vgpuArrayLayered 1u
#define vgpuArraySurfaceLoadStore 2u
#define vgpuArrayCubemap 4u
#define vgpuArrayTextureGather 8u

/* Sizes are in texels, and 0 for an axis that is not there. Layers and faces count as depth. */
typedef struct vgpuArrayDesc {
	vgpuChannelFormat format;
	unsigned int flags;
	size_t width;
	size_t height;
	size_t depth;
	uint64_t reserved[2];
} vgpuArrayDesc;

VGPU_API vgpuError_t vgpuMallocArray(vgpuArray_t *array, const vgpuArrayDesc *desc);
/* Waits for the context's work, like vgpuFree(). Accepts NULL. */
VGPU_API vgpuError_t vgpuFreeArray(vgpuArray_t array);
/* @memory is the device memory that holds the texels, for copies. Either result may be NULL. */
VGPU_API vgpuError_t vgpuArrayGetInfo(vgpuArrayDesc *desc, vgpuRegion *memory, vgpuArray_t array);

typedef enum vgpuResourceType {
	vgpuResourceTypeArray = 0,
	/* One row, read by index. Beyond its ends it gives zeroes. */
	vgpuResourceTypeLinear = 2,
	/* Memory of any shape that an array can have; one row may be as long as linear memory. */
	vgpuResourceTypePitched = 3,
} vgpuResourceType;

/* Either @array, or @memory with its @shape. Memory and pitches are aligned to a texel. */
typedef struct vgpuResourceDesc {
	vgpuResourceType type;
	vgpuArray_t array;
	vgpuRegion memory;
	vgpuArrayDesc shape;
	uint64_t reserved[4];
} vgpuResourceDesc;

/* Wrap and mirror need normalised coordinates, and mean clamp without them. */
typedef enum vgpuAddressMode {
	vgpuAddressModeWrap = 0,
	vgpuAddressModeClamp = 1,
	vgpuAddressModeMirror = 2,
	vgpuAddressModeBorder = 3,
} vgpuAddressMode;

typedef enum vgpuFilterMode {
	vgpuFilterModePoint = 0,
	vgpuFilterModeLinear = 1,
} vgpuFilterMode;

typedef struct vgpuSampler {
	vgpuAddressMode addressMode[3];
	vgpuFilterMode filterMode;
	int normalizedCoords;
} vgpuSampler;

typedef enum vgpuReadMode {
	vgpuReadModeElementType = 0,
	/* Integers of 8 and 16 bits read as floats in [0, 1] or [-1, 1]. */
	vgpuReadModeNormalizedFloat = 1,
} vgpuReadMode;

typedef struct vgpuTextureDesc {
	vgpuSampler sampler;
	vgpuReadMode readMode;
	/* The texel outside. A texture that reads as integers takes the bits of these. */
	float borderColor[4];
	/* Only kept. */
	uint32_t hints[6];
	uint64_t reserved[1];
} vgpuTextureDesc;

/* With no @desc it makes a surface. The resource must outlive the kernels that use the object. */
VGPU_API vgpuError_t vgpuCreateTextureObject(vgpuTextureObject_t *object,
					     const vgpuResourceDesc *resource,
					     const vgpuTextureDesc *desc);
/* Waits for the context's work. Accepts 0. */
VGPU_API vgpuError_t vgpuDestroyTextureObject(vgpuTextureObject_t object);
/* Either result may be NULL. */
VGPU_API vgpuError_t vgpuGetTextureObjectDesc(vgpuResourceDesc *resource, vgpuTextureDesc *desc,
					      vgpuTextureObject_t object);

/*
 * For APIs whose samplers stand apart from their images: the value that tex takes after the object,
 * in the place of the object's own sampler.
 */
VGPU_API vgpuError_t vgpuGetSamplerBits(unsigned long long *bits, const vgpuSampler *sampler);

#endif
