// SPDX-License-Identifier: MIT
/* Arrays, and texture and surface objects. */
#include "api.h"
#include "cuda/cuda.h"

static const struct {
	CUarray_format name;
	vgpuChannelFormatKind kind;
	unsigned int bits;
} formats[] = {
	{ CU_AD_FORMAT_UNSIGNED_INT8, vgpuChannelFormatKindUnsigned, 8 },
	{ CU_AD_FORMAT_UNSIGNED_INT16, vgpuChannelFormatKindUnsigned, 16 },
	{ CU_AD_FORMAT_UNSIGNED_INT32, vgpuChannelFormatKindUnsigned, 32 },
	{ CU_AD_FORMAT_SIGNED_INT8, vgpuChannelFormatKindSigned, 8 },
	{ CU_AD_FORMAT_SIGNED_INT16, vgpuChannelFormatKindSigned, 16 },
	{ CU_AD_FORMAT_SIGNED_INT32, vgpuChannelFormatKindSigned, 32 },
	{ CU_AD_FORMAT_HALF, vgpuChannelFormatKindFloat, 16 },
	{ CU_AD_FORMAT_FLOAT, vgpuChannelFormatKindFloat, 32 },
};

/* An unknown name gives a format that libvgpu refuses. */
static vgpuChannelFormat our_format(CUarray_format name, unsigned int channels)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (formats[i].name == name)
			return (vgpuChannelFormat){ formats[i].kind, formats[i].bits, channels };
	return (vgpuChannelFormat){ .channels = channels };
}

static CUarray_format format_name(vgpuChannelFormat format)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (formats[i].kind == format.kind && formats[i].bits == format.bits)
			return formats[i].name;
	return 0;
}

static vgpuError_t create_array(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
	vgpuArrayDesc ours = { our_format(desc->Format, desc->NumChannels), desc->Flags,
			       desc->Width, desc->Height, desc->Depth };

	return vgpuMallocArray(array, &ours);
}

static CUDA_ARRAY3D_DESCRIPTOR deepen(const CUDA_ARRAY_DESCRIPTOR *flat)
{
	return (CUDA_ARRAY3D_DESCRIPTOR){ .Width = flat->Width,
					  .Height = flat->Height,
					  .Format = flat->Format,
					  .NumChannels = flat->NumChannels };
}

VCU_API CUresult cuArrayCreate_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *desc)
{
	CUDA_ARRAY3D_DESCRIPTOR deep;
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: NEED(desc);

	if (!error)
		deep = deepen(desc);
	return finish_call(__func__, error ?: create_array(array, &deep));
}

VCU_API CUresult cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: NEED(desc);

	return finish_call(__func__, error ?: create_array(array, desc));
}

VCU_API CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR *desc, CUarray array)
{
	vgpuArrayDesc ours;
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	if (!error)
		error = vgpuArrayGetInfo(&ours, NULL, array);
	if (!error)
		error = NEED(desc);
	if (!error)
		*desc = (CUDA_ARRAY_DESCRIPTOR){
			.Width = ours.width,
			.Height = ours.height,
			.Format = format_name(ours.format),
			.NumChannels = ours.format.channels,
		};
	return finish_call(__func__, error);
}

VCU_API CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *desc, CUarray array)
{
	vgpuArrayDesc ours;
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	if (!error)
		error = vgpuArrayGetInfo(&ours, NULL, array);
	if (!error)
		error = NEED(desc);
	if (!error)
		*desc = (CUDA_ARRAY3D_DESCRIPTOR){
			.Width = ours.width,
			.Height = ours.height,
			.Format = format_name(ours.format),
			.NumChannels = ours.format.channels,
			.Depth = ours.depth,
			.Flags = ours.flags,
		};
	return finish_call(__func__, error);
}

static vgpuError_t destroy_array(CUarray array)
{
	return array ? vgpuFreeArray(array) :
		       REFUSE(vgpuErrorInvalidResourceHandle, "the array is NULL");
}

VCU_API CUresult cuArrayDestroy(CUarray array)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_IN_CALLBACK | VCU_UNSAFE);

	return finish_call(__func__, error ?: destroy_array(array));
}

VCU_API CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format,
						    unsigned int channels, CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_linear_texture_width(width, our_format(format, channels), device);
	return finish_call(__func__, error);
}

static vgpuError_t our_resource(vgpuResourceDesc *resource, const CUDA_RESOURCE_DESC *desc)
{
	if (!desc)
		return INVALID("the resource is NULL");
	if (desc->flags)
		return DISALLOWED("a resource has no flags");
	*resource = (vgpuResourceDesc){ .type = desc->resType };
	if (desc->resType == CU_RESOURCE_TYPE_ARRAY) {
		resource->array = desc->res.array.hArray;
		if (!resource->array)
			return INVALID("the array is NULL");
		return vgpuArrayGetInfo(&resource->shape, NULL, resource->array);
	}
	if (desc->resType == CU_RESOURCE_TYPE_LINEAR) {
		*resource = vcu_linear_resource(POINTER(desc->res.linear.devPtr),
						our_format(desc->res.linear.format,
							   desc->res.linear.numChannels),
						desc->res.linear.sizeInBytes);
	} else if (desc->resType == CU_RESOURCE_TYPE_PITCH2D) {
		resource->memory = (vgpuRegion){ POINTER(desc->res.pitch2D.devPtr),
						 desc->res.pitch2D.pitchInBytes };
		resource->shape = (vgpuArrayDesc){
			our_format(desc->res.pitch2D.format, desc->res.pitch2D.numChannels), 0,
			desc->res.pitch2D.width, desc->res.pitch2D.height
		};
	}
	return vgpuSuccess;
}

static vgpuError_t get_resource(CUDA_RESOURCE_DESC *desc, vgpuTextureObject_t object)
{
	vgpuResourceDesc ours;
	vgpuError_t error = NEED(desc) ?: vgpuGetTextureObjectDesc(&ours, NULL, object);

	if (error)
		return error;
	*desc = (CUDA_RESOURCE_DESC){ .resType = ours.type };
	if (ours.type == vgpuResourceTypeArray)
		desc->res.array.hArray = ours.array;
	else if (ours.type == vgpuResourceTypeLinear)
		desc->res.linear = (typeof(desc->res.linear)){ (uintptr_t)ours.memory.pointer,
							       format_name(ours.shape.format),
							       ours.shape.format.channels,
							       ours.memory.rowPitch };
	else
		desc->res.pitch2D = (typeof(desc->res.pitch2D)){ (uintptr_t)ours.memory.pointer,
								 format_name(ours.shape.format),
								 ours.shape.format.channels,
								 ours.shape.width,
								 ours.shape.height,
								 ours.memory.rowPitch };
	return vgpuSuccess;
}

static vgpuError_t create_texture(CUtexObject *object, const CUDA_RESOURCE_DESC *theirs,
				  const CUDA_TEXTURE_DESC *desc)
{
	vgpuResourceDesc resource;
	vgpuTextureDesc ours = {};
	vgpuError_t error = NEED(desc) ?: our_resource(&resource, theirs);

	if (error)
		return error;
	if (desc->flags >= 2 * CU_TRSF_SEAMLESS_CUBEMAP)
		return vcu_only_flags(desc->flags, 2 * CU_TRSF_SEAMLESS_CUBEMAP - 1);
	if ((desc->flags & CU_TRSF_SEAMLESS_CUBEMAP) && !(resource.shape.flags & vgpuArrayCubemap))
		return INVALID("only a cubemap can be seamless");
	if (desc->flags & (CU_TRSF_SRGB | CU_TRSF_SEAMLESS_CUBEMAP))
		return UNSUPPORTED("sRGB textures and seamless cubemaps are not implemented");
	ours.sampler.filterMode = desc->filterMode;
	ours.sampler.normalizedCoords = !!(desc->flags & CU_TRSF_NORMALIZED_COORDINATES);
	/* In this API, whatever can be normalised is, unless the program says otherwise. */
	ours.readMode = !(desc->flags & CU_TRSF_READ_AS_INTEGER) && resource.shape.format.bits < 32;
	memcpy(ours.sampler.addressMode, desc->addressMode, sizeof(desc->addressMode));
	memcpy(ours.borderColor, desc->borderColor, sizeof(desc->borderColor));
	memcpy(ours.hints, &desc->flags, sizeof(struct vcu_texture_hints));
	return vcu_create_texture(object, &resource, &ours);
}

static vgpuError_t create_surface(CUsurfObject *object, const CUDA_RESOURCE_DESC *theirs)
{
	vgpuResourceDesc resource;

	return our_resource(&resource, theirs) ?: vcu_create_texture(object, &resource, NULL);
}

static vgpuError_t get_desc(CUDA_TEXTURE_DESC *desc, CUtexObject object)
{
	vgpuTextureDesc ours;
	vgpuError_t error = NEED(desc) ?: vgpuGetTextureObjectDesc(NULL, &ours, object);

	if (error)
		return error;
	*desc = (CUDA_TEXTURE_DESC){ .filterMode = ours.sampler.filterMode };
	memcpy(&desc->flags, ours.hints, sizeof(struct vcu_texture_hints));
	memcpy(desc->addressMode, ours.sampler.addressMode, sizeof(desc->addressMode));
	memcpy(desc->borderColor, ours.borderColor, sizeof(desc->borderColor));
	return vgpuSuccess;
}

VCU_API CUresult cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource,
				   const CUDA_TEXTURE_DESC *desc,
				   const CUDA_RESOURCE_VIEW_DESC *view)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vcu_check_view(view);

	return finish_call(__func__, error ?: create_texture(object, resource, desc));
}

VCU_API CUresult cuTexObjectDestroy(CUtexObject object)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vgpuDestroyTextureObject(object));
}

VCU_API CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *desc, CUtexObject object)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: get_resource(desc, object));
}

VCU_API CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *desc, CUtexObject object)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: get_desc(desc, object));
}

VCU_API CUresult cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: create_surface(object, resource));
}

VCU_API CUresult cuSurfObjectDestroy(CUsurfObject object)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vgpuDestroyTextureObject(object));
}

VCU_API CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *desc, CUsurfObject object)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: get_resource(desc, object));
}
