// SPDX-License-Identifier: MIT
/* Makes images, with the textures and records through which kernels reach them. */
#include "image.h"

static bool is_layered(cl_mem_object_type type)
{
	return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static bool has_height(cl_mem_object_type type)
{
	return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
	       type == CL_MEM_OBJECT_IMAGE3D;
}

static bool has_slices(cl_mem_object_type type)
{
	return is_layered(type) || type == CL_MEM_OBJECT_IMAGE3D;
}

static cl_int read_size(size_t *size, const cl_image_desc *desc)
{
	cl_mem_object_type type = desc->image_type;
	size_t most = type == CL_MEM_OBJECT_IMAGE3D ? MAX_IMAGE_3D : MAX_IMAGE_2D;
	size_t slices = is_layered(type) ? desc->image_array_size : desc->image_depth;

	if (type < CL_MEM_OBJECT_IMAGE2D || type > CL_MEM_OBJECT_IMAGE1D_BUFFER ||
	    desc->num_mip_levels || desc->num_samples)
		return CL_INVALID_IMAGE_DESCRIPTOR;
	if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
		most = MAX_IMAGE_BUFFER;
	size[0] = desc->image_width;
	size[1] = has_height(type) ? desc->image_height : 1;
	size[2] = 1;
	if (has_slices(type))
		size[has_height(type) ? 2 : 1] = slices;
	if (!size[0] || !size[1] || !size[2])
		return CL_INVALID_IMAGE_DESCRIPTOR;
	if (size[0] > most || size[1] > most || size[2] > most ||
	    (is_layered(type) && slices > MAX_IMAGE_LAYERS))
		return CL_INVALID_IMAGE_SIZE;
	return CL_SUCCESS;
}

bool image_host_layout(vgpuRegion *region, cl_mem_object_type type, const size_t *size,
		       size_t pixel_size)
{
	size_t row = region->rowPitch ?: size[0] * pixel_size, slice;

	if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY && region->slicePitch) {
		if (region->slicePitch < row)
			return false;
		row = region->slicePitch;
		region->slicePitch = 0;
	}
	if (row < size[0] * pixel_size || __builtin_mul_overflow(row, size[1], &slice) ||
	    (region->slicePitch && region->slicePitch < slice))
		return false;
	region->rowPitch = row;
	region->slicePitch = region->slicePitch ?: slice;
	return !__builtin_mul_overflow(region->slicePitch, size[2], &slice);
}

size_t image_slice_pitch(cl_mem mem)
{
	if (mem->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
		return mem->image->row_pitch;
	return has_slices(mem->type) ? mem->image->slice_pitch : 0;
}

static vgpuError_t create_texture(vgpuTextureObject_t *texture, cl_mem mem,
				  const struct image_record *record)
{
	static const vgpuChannelFormatKind kinds[] = {
		[CHANNEL_SINT] = vgpuChannelFormatKindSigned,
		[CHANNEL_UINT] = vgpuChannelFormatKindUnsigned,
		[CHANNEL_SNORM] = vgpuChannelFormatKindSigned,
		[CHANNEL_UNORM] = vgpuChannelFormatKindUnsigned,
		[CHANNEL_FLOAT] = vgpuChannelFormatKindFloat,
	};
	const struct format *format = &mem->image->format;
	vgpuResourceDesc resource = {
		.type = mem->parent ? vgpuResourceTypeLinear : vgpuResourceTypePitched,
		.memory = { mem->device, record->row_pitch, record->slice_pitch },
		.shape = {
			.format = { kinds[format->kind], 8 * format->channel_size, format->nr_channels },
			.flags = is_layered(mem->type) ? vgpuArrayLayered : 0,
			.width = record->size[0],
			.height = has_height(mem->type) ? record->size[1] : 0,
			.depth = has_slices(mem->type) ? record->size[2] : 0,
		},
	};
	vgpuTextureDesc desc = {};

	if (format->kind == CHANNEL_SNORM || format->kind == CHANNEL_UNORM)
		desc.readMode = vgpuReadModeNormalizedFloat;
	return vgpuCreateTextureObject(texture, &resource, &desc);
}

static struct image_record describe(cl_mem mem)
{
	const struct image *image = mem->image;
	struct image_record record = {
		.address = (uintptr_t)mem->device,
		.row_pitch = image->row_pitch,
		.slice_pitch = image_slice_pitch(mem) ?: image->slice_pitch,
		.size = { image->size[0], image->size[1], image->size[2] },
		.channel_order = image->name.image_channel_order,
		.channel_type = image->name.image_channel_data_type,
		.kind = image->format.kind,
		.channel_size = image->format.channel_size,
		.nr_channels = image->format.nr_channels,
	};

	if (mem->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
		record.size[1] = 1;
		record.size[2] = image->size[1];
	}
	return record;
}

static vgpuError_t publish_on(cl_mem mem, unsigned int device)
{
	vgpuTextureObject_t *texture = &mem->image->textures[device];
	struct image_record record = describe(mem);
	vgpuError_t result = create_texture(texture, mem, &record);

	for (unsigned int i = 0; !result && i < NR_SAMPLERS; i++) {
		vgpuSampler sampler = sampler_of_index(i, has_height(mem->type));
		unsigned long long bits = 0;

		result = vgpuGetSamplerBits(&bits, &sampler);
		record.textures[i] = *texture | bits;
	}
	return result ?:
			vgpuMemcpy(&mem->image->records[device], &record, sizeof(record),
				   vgpuMemcpyHostToDevice);
}

static cl_int publish(cl_mem mem)
{
	cl_context context = mem->context;
	vgpuError_t result = vgpuSuccess;

	for (cl_uint i = 0; !result && i < context->nr_devices; i++) {
		context_enter(context, i);
		if (!i)
			result = vgpuMalloc((void **)&mem->image->records,
					    context->nr_devices * sizeof(struct image_record));
		result = result ?: publish_on(mem, i);
		context_leave();
	}
	return context_check(context, result);
}

void image_free(cl_mem mem)
{
	for (cl_uint i = 0; mem->image && i < mem->context->nr_devices; i++) {
		context_enter(mem->context, i);
		vgpuDestroyTextureObject(mem->image->textures[i]);
		if (!i)
			vgpuFreeAsync(mem->image->records, NULL);
		context_leave();
	}
	free(mem->image);
}

/* Only an image in the application's memory keeps its pitches. */
static cl_int lay_out(cl_mem mem, vgpuRegion *host)
{
	struct image *image = mem->image;
	vgpuRegion own = {};

	if (!has_slices(mem->type))
		host->slicePitch = 0;
	if ((!host->pointer && (host->rowPitch || host->slicePitch)) ||
	    !image_host_layout(host, mem->type, image->size, image->pixel_size) ||
	    host->rowPitch % image->pixel_size || host->slicePitch % host->rowPitch)
		return CL_INVALID_IMAGE_DESCRIPTOR;
	if (mem->flags & CL_MEM_USE_HOST_PTR)
		own = *host;
	else
		image_host_layout(&own, mem->type, image->size, image->pixel_size);
	image->row_pitch = own.rowPitch;
	image->slice_pitch = own.slicePitch;
	mem->size = own.slicePitch * image->size[2];
	if (mem->size > VGPU_MAX_TEXTURE_BYTES)
		return context_error(mem->context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
				     "an image of %zu bytes is larger than the limit of %d",
				     mem->size, VGPU_MAX_TEXTURE_BYTES);
	return CL_SUCCESS;
}

static cl_int find_memory(cl_mem mem, cl_mem buffer, vgpuRegion host)
{
	const struct image *image = mem->image;
	vgpuExtent extent = { image->size[0] * image->pixel_size, image->size[1], image->size[2] };
	cl_int err;

	if (mem->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
		if (!is_buffer(buffer) || buffer->context != mem->context ||
		    buffer->size < mem->size)
			return CL_INVALID_IMAGE_DESCRIPTOR;
		return mem_share(mem, buffer, 0);
	}
	if (buffer)
		return mem->type == CL_MEM_OBJECT_IMAGE2D && is_buffer(buffer) ?
			       CL_INVALID_OPERATION :
			       CL_INVALID_IMAGE_DESCRIPTOR;
	err = mem_allocate(mem, host.pointer);
	if (err || !(mem->flags & CL_MEM_COPY_HOST_PTR))
		return err;
	return mem_initialize(mem,
			      (vgpuRegion){ mem->device, image->row_pitch, image->slice_pitch },
			      host, extent);
}

static cl_int set_up(cl_mem mem, const cl_image_format *name, const cl_image_desc *desc,
		     void *host_ptr)
{
	vgpuRegion host = { host_ptr, desc->image_row_pitch, desc->image_slice_pitch };
	struct image *image =
		calloc(1, sizeof(*image) + mem->context->nr_devices * sizeof(image->textures[0]));
	cl_int err;

	if (!image)
		return CL_OUT_OF_HOST_MEMORY;
	mem->image = image;
	err = format_find(&image->format, name) ?: read_size(image->size, desc);
	if (err)
		return err;
	image->name = *name;
	image->pixel_size = image->format.channel_size * image->format.nr_channels;
	err = lay_out(mem, &host) ?: find_memory(mem, desc->buffer, host);
	return err ?: publish(mem);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
				   cl_mem_flags flags, const cl_image_format *format,
				   const cl_image_desc *desc, void *host_ptr, cl_int *errcode_ret)
{
	cl_int err = mem_check_new(context, properties, flags, host_ptr);
	cl_mem mem;

	if (err || !desc)
		return refuse(err ?: CL_INVALID_IMAGE_DESCRIPTOR, errcode_ret);
	mem = mem_create(context, desc->image_type, flags, 0);
	if (!mem)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	mem->has_properties = properties;
	return created(mem, set_up(mem, format, desc, host_ptr), errcode_ret);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
		     const cl_image_desc *desc, void *host_ptr, cl_int *errcode_ret)
{
	return clCreateImageWithProperties(context, NULL, flags, format, desc, host_ptr,
					   errcode_ret);
}

/* The calls of OpenCL 1.1 have no descriptor to blame. */
static cl_mem create_old(cl_context context, cl_mem_flags flags, const cl_image_format *format,
			 const cl_image_desc *desc, void *host_ptr, cl_int *errcode_ret)
{
	cl_int err;
	cl_mem mem = clCreateImage(context, flags, format, desc, host_ptr, &err);

	return created(mem, err == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : err,
		       errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
		       size_t width, size_t height, size_t row_pitch, void *host_ptr,
		       cl_int *errcode_ret)
{
	cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch };

	return create_old(context, flags, format, &desc, host_ptr, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
		       size_t width, size_t height, size_t depth, size_t row_pitch,
		       size_t slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
	cl_image_desc desc = { CL_MEM_OBJECT_IMAGE3D,
			       width,
			       height,
			       depth > 1 ? depth : 0,
			       .image_row_pitch = row_pitch,
			       .image_slice_pitch = slice_pitch };

	return create_old(context, flags, format, &desc, host_ptr, errcode_ret);
}

cl_int clGetImageInfo(cl_mem mem, cl_image_info name, size_t size, void *value, size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };
	struct image_record record;

	if (!is_image(mem))
		return CL_INVALID_MEM_OBJECT;
	record = describe(mem);
	switch (name) {
	case CL_IMAGE_FORMAT:
		return reply_bytes(&reply, &mem->image->name, sizeof(mem->image->name));
	case CL_IMAGE_ELEMENT_SIZE:
		return reply_as(&reply, size_t, mem->image->pixel_size);
	case CL_IMAGE_ROW_PITCH:
		return reply_as(&reply, size_t, record.row_pitch);
	case CL_IMAGE_SLICE_PITCH:
		return reply_as(&reply, size_t, image_slice_pitch(mem));
	case CL_IMAGE_WIDTH:
		return reply_as(&reply, size_t, record.size[0]);
	case CL_IMAGE_HEIGHT:
		return reply_as(&reply, size_t, has_height(mem->type) ? record.size[1] : 0);
	case CL_IMAGE_DEPTH:
		return reply_as(&reply, size_t,
				mem->type == CL_MEM_OBJECT_IMAGE3D ? record.size[2] : 0);
	case CL_IMAGE_ARRAY_SIZE:
		return reply_as(&reply, size_t, is_layered(mem->type) ? record.size[2] : 0);
	case CL_IMAGE_BUFFER:
		return reply_as(&reply, cl_mem, mem->parent);
	case CL_IMAGE_NUM_MIP_LEVELS:
	case CL_IMAGE_NUM_SAMPLES:
		return reply_as(&reply, cl_uint, 0);
	default:
		return CL_INVALID_VALUE;
	}
}
