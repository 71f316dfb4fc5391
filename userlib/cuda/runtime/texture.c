// SPDX-License-Identifier: MIT
/* Arrays, and texture and surface objects. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"
#include "cuda/api/driver_memory.h"
#include "cuda/api/driver_texture.h"

#define MIPMAP_FIELDS_SIZE \
	(sizeof(struct vcu_texture_hints) - offsetof(struct vcu_texture_hints, max_anisotropy))

/* Channels that differ in size give a format that libvgpu refuses. */
static vgpuChannelFormat our_format(const struct cudaChannelFormatDesc *desc)
{
	const int bits[] = { desc->x, desc->y, desc->z, desc->w };
	vgpuChannelFormat format = { desc->f, desc->x };

	for (size_t i = 0; i < ARRAY_SIZE(bits); i++) {
		if (bits[i] && (bits[i] != desc->x || format.channels++ != i))
			format.bits = 0;
	}
	return format;
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
						   enum cudaChannelFormatKind kind)
{
	return (struct cudaChannelFormatDesc){ x, y, z, w, kind };
}

static struct cudaChannelFormatDesc their_format(vgpuChannelFormat format)
{
	int bits = (int)format.bits, wide = format.channels > 2 ? bits : 0;

	return cudaCreateChannelDesc(bits, format.channels > 1 ? bits : 0, wide, wide, format.kind);
}

static vgpuError_t make_array(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
			      struct cudaExtent extent, unsigned int flags)
{
	if (!format)
		return INVALID("format is NULL");
	return vgpuMallocArray(array, &(vgpuArrayDesc){ our_format(format), flags, extent.width,
							extent.height, extent.depth });
}

static vgpuError_t array_info(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
			      unsigned int *flags, cudaArray_const_t array)
{
	vgpuArrayDesc desc;
	vgpuError_t error = vgpuArrayGetInfo(&desc, NULL, (vgpuArray_t)array);

	if (error)
		return error;
	if (format)
		*format = their_format(desc.format);
	if (extent)
		*extent = (struct cudaExtent){ desc.width, desc.height, desc.depth };
	if (flags)
		*flags = desc.flags;
	return vgpuSuccess;
}

VCU_API cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
				    size_t width, size_t height, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	if (!error)
		error = make_array(array, format, (struct cudaExtent){ width, height }, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMalloc3DArray(cudaArray_t *array,
				      const struct cudaChannelFormatDesc *format,
				      struct cudaExtent extent, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: make_array(array, format, extent, flags));
}

VCU_API cudaError_t cudaFreeArray(cudaArray_t array)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vgpuFreeArray(array));
}

VCU_API cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format,
				     struct cudaExtent *extent, unsigned int *flags,
				     cudaArray_t array)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNBOUND | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: array_info(format, extent, flags, array));
}

VCU_API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format,
				       cudaArray_const_t array)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: NEED(format);

	return finish_call(__func__, error ?: array_info(format, NULL, NULL, array));
}

VCU_API cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
							 const struct cudaChannelFormatDesc *format,
							 int device)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE) ?: NEED(format);

	if (!error)
		error = vcu_linear_texture_width(width, our_format(format), device);
	return finish_call(__func__, error);
}

static vgpuResourceDesc our_resource(const struct cudaResourceDesc *desc)
{
	vgpuResourceDesc resource = { .type = desc->resType };

	if (desc->resType == cudaResourceTypeArray) {
		resource.array = desc->res.array.array;
	} else if (desc->resType == cudaResourceTypeLinear) {
		resource = vcu_linear_resource(desc->res.linear.devPtr,
					       our_format(&desc->res.linear.desc),
					       desc->res.linear.sizeInBytes);
	} else if (desc->resType == cudaResourceTypePitch2D) {
		resource.memory = (vgpuRegion){ desc->res.pitch2D.devPtr,
						desc->res.pitch2D.pitchInBytes };
		resource.shape = (vgpuArrayDesc){ our_format(&desc->res.pitch2D.desc), 0,
						  desc->res.pitch2D.width,
						  desc->res.pitch2D.height };
	}
	return resource;
}

static vgpuError_t get_resource(struct cudaResourceDesc *desc, vgpuTextureObject_t object)
{
	vgpuResourceDesc resource;
	vgpuError_t error = NEED(desc) ?: vgpuGetTextureObjectDesc(&resource, NULL, object);

	if (error)
		return error;
	*desc = (struct cudaResourceDesc){ .resType = resource.type };
	if (resource.type == vgpuResourceTypeArray)
		desc->res.array.array = resource.array;
	else if (resource.type == vgpuResourceTypeLinear)
		desc->res.linear = (typeof(desc->res.linear)){ resource.memory.pointer,
							       their_format(resource.shape.format),
							       resource.memory.rowPitch };
	else
		desc->res.pitch2D = (typeof(desc->res.pitch2D)){
			resource.memory.pointer, their_format(resource.shape.format),
			resource.shape.width, resource.shape.height, resource.memory.rowPitch
		};
	return vgpuSuccess;
}

/* With no @desc, a surface. */
static vgpuError_t create(vgpuTextureObject_t *object, const struct cudaResourceDesc *theirs,
			  const struct cudaTextureDesc *desc)
{
	vgpuResourceDesc resource;
	struct vcu_texture_hints hints;
	vgpuTextureDesc ours = {};

	if (!theirs)
		return INVALID("the resource is NULL");
	resource = our_resource(theirs);
	if (!desc)
		return vcu_create_texture(object, &resource, NULL);
	if (desc->sRGB || desc->seamlessCubemap)
		return UNSUPPORTED("sRGB textures and seamless cubemaps are not implemented");
	ours.sampler.filterMode = desc->filterMode;
	ours.sampler.normalizedCoords = desc->normalizedCoords;
	ours.readMode = desc->readMode;
	memcpy(ours.sampler.addressMode, desc->addressMode, sizeof(desc->addressMode));
	memcpy(ours.borderColor, desc->borderColor, sizeof(desc->borderColor));
	hints.driver_flags =
		(desc->readMode ? 0 : CU_TRSF_READ_AS_INTEGER) |
		(desc->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
		(desc->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0);
	memcpy(&hints.max_anisotropy, &desc->maxAnisotropy, MIPMAP_FIELDS_SIZE);
	memcpy(ours.hints, &hints, sizeof(hints));
	return vcu_create_texture(object, &resource, &ours);
}

static vgpuError_t get_desc(struct cudaTextureDesc *desc, vgpuTextureObject_t object)
{
	struct vcu_texture_hints hints;
	vgpuTextureDesc ours;
	vgpuError_t error = NEED(desc) ?: vgpuGetTextureObjectDesc(NULL, &ours, object);

	if (error)
		return error;
	*desc = (struct cudaTextureDesc){ .filterMode = ours.sampler.filterMode,
					  .readMode = ours.readMode,
					  .normalizedCoords = ours.sampler.normalizedCoords };
	memcpy(desc->addressMode, ours.sampler.addressMode, sizeof(desc->addressMode));
	memcpy(desc->borderColor, ours.borderColor, sizeof(desc->borderColor));
	memcpy(&hints, ours.hints, sizeof(hints));
	memcpy(&desc->maxAnisotropy, &hints.max_anisotropy, MIPMAP_FIELDS_SIZE);
	desc->disableTrilinearOptimization = !!(hints.driver_flags &
						CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION);
	return vgpuSuccess;
}

VCU_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
					    const struct cudaResourceDesc *resource,
					    const struct cudaTextureDesc *desc,
					    const struct cudaResourceViewDesc *view)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_check_view(view);

	if (!error)
		error = NEED(desc);
	return finish_call(__func__, error ?: create(object, resource, desc));
}

VCU_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vgpuDestroyTextureObject(object));
}

VCU_API cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *desc,
						     cudaTextureObject_t object)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: get_resource(desc, object));
}

VCU_API cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *desc,
						    cudaTextureObject_t object)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: get_desc(desc, object));
}

VCU_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
					    const struct cudaResourceDesc *resource)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: create(object, resource, NULL));
}

VCU_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vgpuDestroyTextureObject(object));
}

VCU_API cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *desc,
						     cudaSurfaceObject_t object)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: get_resource(desc, object));
}
