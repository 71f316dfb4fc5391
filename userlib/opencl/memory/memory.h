/* SPDX-License-Identifier: MIT */
/*
 * Memory objects. Each is one range of memory that all devices of its context reach, so nothing
 * ever migrates. The host sees it at @host, which is the same memory for CL_MEM_ALLOC_HOST_PTR,
 * or else a shadow with the same layout that maps and unmaps copy to and from.
 */
#ifndef VGPU_OPENCL_MEMORY_H
#define VGPU_OPENCL_MEMORY_H

#include "../command/command.h"

#define MEM_DEVICE_ACCESS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define MEM_HOST_ACCESS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define MEM_HOST_POINTER (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

/* A box of bytes in a memory object, or with no object in the host's memory. */
struct box {
	cl_mem mem;
	vgpuRegion region;
};

struct image;

struct _cl_mem {
	struct object base;
	cl_context context;
	cl_mem_object_type type;
	cl_mem_flags flags;
	/* It was made with a list of properties, which can only be empty. */
	bool has_properties;
	size_t size;
	char *device;
	/* The buffer that it is a part of, and where. */
	cl_mem parent;
	size_t offset;
	/* Only in an object without a parent. A shadow of our own is made by the first map. */
	char *_Atomic host;
	/* Under the context's lock. */
	LIST_HEAD(, mapping) mappings;
	/* For tsearch(): the newest of them at each address of the host. */
	void *mapped;
	atomic_uint nr_mappings;

	struct image *image;
};

static inline bool is_buffer(cl_mem mem)
{
	return object_is(mem, OBJECT_MEMORY) && mem->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool is_image(cl_mem mem)
{
	return mem && object_is(mem, OBJECT_MEMORY) && mem->type != CL_MEM_OBJECT_BUFFER;
}

bool mem_flags_are_valid(cl_mem_flags flags);
/* Checks what every call that creates a memory object is given. */
cl_int mem_check_new(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
		     const void *host_ptr);
cl_mem mem_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size);
/* Gives it memory of its own. With CL_MEM_COPY_HOST_PTR, the caller then calls mem_initialize(). */
cl_int mem_allocate(cl_mem mem, void *host_ptr);
cl_int mem_initialize(cl_mem mem, vgpuRegion dst, vgpuRegion src, vgpuExtent extent);
/* Makes it a part of @parent instead, whose flags it inherits. */
cl_int mem_share(cl_mem mem, cl_mem parent, size_t offset);
/* Where the host sees its first byte; NULL if out of memory. */
char *mem_host(cl_mem mem);
void mem_free_mappings(cl_mem mem);

/* Checks a request, and that @mem is of the right kind and in the queue's context. */
cl_int request_check_mem(const struct request *request, cl_mem mem, bool (*is_kind)(cl_mem mem));
/* Finds a range of a buffer, as a box of one row. */
cl_int buffer_range(struct box *box, cl_mem buffer, size_t offset, size_t size);

/* These take what has been checked but for the host's access and for overlap. */
cl_int enqueue_copy(const struct request *request, struct box dst, struct box src,
		    vgpuExtent extent);
cl_int enqueue_fill(const struct request *request, struct box dst, vgpuExtent extent,
		    const void *pattern, size_t pattern_size);
void *enqueue_map(const struct request *request, struct box box, vgpuExtent extent,
		  cl_map_flags flags, cl_int *errcode_ret);

#endif
