// SPDX-License-Identifier: MIT
/* Makes and frees memory objects, and buffers in particular. */
#include "image.h"

/* From this size on, a released object is freed as soon as its commands end. */
#define PROMPT_FREE_SIZE (1 << 20)

static bool at_most_one(cl_mem_flags flags)
{
	return !(flags & (flags - 1));
}

bool mem_flags_are_valid(cl_mem_flags flags)
{
	return !(flags & ~(MEM_DEVICE_ACCESS | MEM_HOST_ACCESS | MEM_HOST_POINTER)) &&
	       at_most_one(flags & MEM_DEVICE_ACCESS) && at_most_one(flags & MEM_HOST_ACCESS) &&
	       (!(flags & CL_MEM_USE_HOST_PTR) || at_most_one(flags & MEM_HOST_POINTER));
}

cl_int mem_check_new(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
		     const void *host_ptr)
{
	if (!object_is(context, OBJECT_CONTEXT))
		return CL_INVALID_CONTEXT;
	if (properties && properties[0])
		return CL_INVALID_PROPERTY;
	if (!mem_flags_are_valid(flags))
		return CL_INVALID_VALUE;
	if (!host_ptr != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
		return CL_INVALID_HOST_PTR;
	return CL_SUCCESS;
}

static void free_memory(cl_mem mem)
{
	/* No command uses it, and no command is in the legacy stream: this waits for nothing. */
	context_enter(mem->context, 0);
	vgpuFreeAsync(mem->device, NULL);
	context_leave();
	if (!(mem->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)))
		free(mem->host);
}

static void mem_destroy(void *object)
{
	cl_mem mem = object;

	image_free(mem);
	mem_free_mappings(mem);
	if (mem->device && !mem->parent)
		free_memory(mem);
	object_drop(mem->parent);
	object_drop(mem->context);
}

cl_mem mem_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size)
{
	cl_mem mem = object_create(sizeof(*mem), OBJECT_MEMORY, mem_destroy);

	if (!mem)
		return NULL;
	mem->context = object_hold(context);
	mem->type = type;
	mem->flags = flags;
	mem->size = size;
	return mem;
}

cl_int mem_initialize(cl_mem mem, vgpuRegion dst, vgpuRegion src, vgpuExtent extent)
{
	vgpuMemcpy3DParams copy = { dst, src, extent, .kind = vgpuMemcpyDefault };
	vgpuError_t result;

	context_enter(mem->context, 0);
	result = vgpuMemcpy3D(&copy);
	context_leave();
	return context_check(mem->context, result);
}

/*
 * The application's memory is shadowed and never pinned. Pinning fails beyond a small limit, and
 * libvgpu refuses copies that run over the end of a pinned range, which OpenCL allows.
 */
static vgpuError_t allocate(cl_mem mem)
{
	vgpuError_t result;
	void *device = NULL;

	context_enter(mem->context, 0);
	if (mem->flags & CL_MEM_ALLOC_HOST_PTR) {
		result = vgpuMallocManaged(&device, mem->size, vgpuMemAttachGlobal);
		mem->host = device;
	} else {
		result = vgpuMalloc(&device, mem->size);
	}
	context_leave();
	mem->device = device;
	return result;
}

cl_int mem_allocate(cl_mem mem, void *host_ptr)
{
	vgpuError_t result;

	if (mem->flags & CL_MEM_USE_HOST_PTR)
		mem->host = host_ptr;
	result = allocate(mem);
	if (result == vgpuErrorMemoryAllocation) {
		/* Commands may be holding objects that have been released. */
		context_wait(mem->context);
		result = allocate(mem);
	}
	if (result || !(mem->flags & CL_MEM_USE_HOST_PTR))
		return context_check(mem->context, result);
	return mem_initialize(mem, (vgpuRegion){ .pointer = mem->device },
			      (vgpuRegion){ .pointer = host_ptr }, (vgpuExtent){ mem->size, 1, 1 });
}

cl_int mem_share(cl_mem mem, cl_mem parent, size_t offset)
{
	cl_mem_flags device = mem->flags & MEM_DEVICE_ACCESS, host = mem->flags & MEM_HOST_ACCESS;
	cl_mem_flags device_limit = parent->flags & MEM_DEVICE_ACCESS;
	cl_mem_flags host_limit = parent->flags & MEM_HOST_ACCESS;

	if ((mem->flags & MEM_HOST_POINTER) ||
	    (device && (device_limit & ~CL_MEM_READ_WRITE) && device != device_limit) ||
	    ((host & ~CL_MEM_HOST_NO_ACCESS) && host_limit && host != host_limit))
		return CL_INVALID_VALUE;
	mem->flags = (device ?: device_limit) | (host ?: host_limit) |
		     (parent->flags & MEM_HOST_POINTER);
	mem->parent = object_hold(parent);
	mem->offset = offset;
	mem->device = parent->device + offset;
	return CL_SUCCESS;
}

char *mem_host(cl_mem mem)
{
	char *shadow, *none = NULL;
	size_t offset = 0;

	for (; mem->parent; mem = mem->parent)
		offset += mem->offset;
	if (!mem->host) {
		shadow = aligned_alloc(BASE_ALIGN, round_up(mem->size, BASE_ALIGN));
		if (!shadow)
			return NULL;
		if (!atomic_compare_exchange_strong(&mem->host, &none, shadow))
			free(shadow);
	}
	return mem->host + offset;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
				    cl_mem_flags flags, size_t size, void *host_ptr,
				    cl_int *errcode_ret)
{
	cl_int err = mem_check_new(context, properties, flags, host_ptr);
	cl_mem mem;

	if (err)
		return refuse(err, errcode_ret);
	if (!size || size > device_max_alloc(context->devices[0]))
		return refuse(CL_INVALID_BUFFER_SIZE, errcode_ret);
	mem = mem_create(context, CL_MEM_OBJECT_BUFFER, flags, size);
	if (!mem)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	mem->has_properties = properties;
	err = mem_allocate(mem, host_ptr);
	if (!err && (flags & CL_MEM_COPY_HOST_PTR))
		err = mem_initialize(mem, (vgpuRegion){ .pointer = mem->device },
				     (vgpuRegion){ .pointer = host_ptr },
				     (vgpuExtent){ size, 1, 1 });
	return created(mem, err, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
		      cl_int *errcode_ret)
{
	return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

cl_int buffer_range(struct box *box, cl_mem buffer, size_t offset, size_t size)
{
	if (offset > buffer->size || size > buffer->size - offset)
		return context_error(buffer->context, CL_INVALID_VALUE,
				     "%zu bytes at offset %zu are not within a buffer of %zu", size,
				     offset, buffer->size);
	*box = (struct box){ buffer, { buffer->device + offset, size, size } };
	return CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
			 const void *info, cl_int *errcode_ret)
{
	const cl_buffer_region *region = info;
	struct box box;
	cl_mem mem;

	if (!is_buffer(parent) || parent->parent)
		return refuse(CL_INVALID_MEM_OBJECT, errcode_ret);
	if (!mem_flags_are_valid(flags) || type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
	    buffer_range(&box, parent, region->origin, region->size))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	if (!region->size)
		return refuse(CL_INVALID_BUFFER_SIZE, errcode_ret);
	if (region->origin % BASE_ALIGN)
		return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, errcode_ret);
	mem = mem_create(parent->context, CL_MEM_OBJECT_BUFFER, flags, region->size);
	if (!mem)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	return created(mem, mem_share(mem, parent, region->origin), errcode_ret);
}

cl_int clRetainMemObject(cl_mem mem)
{
	return object_retain(mem, OBJECT_MEMORY) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

/* Whether it matters when the last command that uses it is retired. */
static bool is_awaited(cl_mem mem)
{
	return mem &&
	       (mem->base.destructors || mem->size >= PROMPT_FREE_SIZE || is_awaited(mem->parent));
}

cl_int clReleaseMemObject(cl_mem mem)
{
	if (!object_is(mem, OBJECT_MEMORY) || !mem->base.refs)
		return CL_INVALID_MEM_OBJECT;
	if (!--mem->base.refs && mem->base.holds > 1 && is_awaited(mem))
		context_watch(mem->context);
	object_drop(mem);
	return CL_SUCCESS;
}

cl_int clSetMemObjectDestructorCallback(cl_mem mem,
					void(CL_CALLBACK *function)(cl_mem mem, void *data),
					void *data)
{
	if (!object_is(mem, OBJECT_MEMORY))
		return CL_INVALID_MEM_OBJECT;
	return object_add_destructor(mem, function, data);
}

cl_int clGetMemObjectInfo(cl_mem mem, cl_mem_info name, size_t size, void *value, size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!object_is(mem, OBJECT_MEMORY))
		return CL_INVALID_MEM_OBJECT;
	switch (name) {
	case CL_MEM_TYPE:
		return reply_as(&reply, cl_mem_object_type, mem->type);
	case CL_MEM_FLAGS:
		return reply_as(&reply, cl_mem_flags, mem->flags);
	case CL_MEM_SIZE:
		return reply_as(&reply, size_t, mem->size);
	case CL_MEM_HOST_PTR:
		return reply_as(&reply, void *,
				mem->flags &CL_MEM_USE_HOST_PTR ? mem_host(mem) : NULL);
	case CL_MEM_MAP_COUNT:
		return reply_as(&reply, cl_uint, mem->nr_mappings);
	case CL_MEM_REFERENCE_COUNT:
		return reply_as(&reply, cl_uint, mem->base.refs);
	case CL_MEM_CONTEXT:
		return reply_as(&reply, cl_context, mem->context);
	case CL_MEM_ASSOCIATED_MEMOBJECT:
		return reply_as(&reply, cl_mem, mem->parent);
	case CL_MEM_OFFSET:
		return reply_as(&reply, size_t, mem->offset);
	case CL_MEM_USES_SVM_POINTER:
		return reply_as(&reply, cl_bool, CL_FALSE);
	case CL_MEM_PROPERTIES:
		return reply_bytes(&reply, &(cl_mem_properties){ 0 },
				   mem->has_properties ? sizeof(cl_mem_properties) : 0);
	default:
		return CL_INVALID_VALUE;
	}
}
