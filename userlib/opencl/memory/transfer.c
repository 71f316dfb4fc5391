// SPDX-License-Identifier: MIT
/* The commands that copy, fill and map, on boxes of bytes. */
#include <search.h>

#include "memory.h"
#include "rules.h"

/* Up to this, a copy that need not wait is quicker done than handed to another thread. */
#define SMALL_COPY (64 << 10)

struct copy {
	vgpuMemcpy3DParams params;
	bool blocking;
};

struct mapping {
	LIST_ENTRY(mapping) link;
	/* The one before it at the same address. */
	struct mapping *older;
	vgpuRegion host, device;
	vgpuExtent extent;
	bool written;
};

cl_int request_check_mem(const struct request *request, cl_mem mem, bool (*is_kind)(cl_mem mem))
{
	cl_int err = request_check(request);

	if (err)
		return err;
	if (!is_kind(mem))
		return CL_INVALID_MEM_OBJECT;
	return mem->context == request->queue->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

static bool host_may(cl_mem mem, bool read, bool write)
{
	return !(mem->flags & (CL_MEM_HOST_NO_ACCESS | (read ? CL_MEM_HOST_WRITE_ONLY : 0) |
			       (write ? CL_MEM_HOST_READ_ONLY : 0)));
}

static vgpuError_t run_copy(cl_command_queue queue, void *payload, bool now)
{
	struct copy *copy = payload;
	const vgpuExtent *extent = &copy->params.extent;
	bool small = extent->width * extent->height * extent->depth <= SMALL_COPY;

	if (!now || !(copy->blocking || small))
		copy->params.flags = vgpuMemcpyDeferred;
	return vgpuMemcpy3DAsync(&copy->params, queue->stream);
}

static cl_int submit_copy(const struct request *request, struct box dst, struct box src,
			  vgpuExtent extent)
{
	bool needed = dst.region.pointer != src.region.pointer ||
		      dst.region.rowPitch != src.region.rowPitch ||
		      dst.region.slicePitch != src.region.slicePitch;
	cl_event command = command_create(request, needed ? run_copy : NULL, sizeof(struct copy),
					  2);

	if (!command)
		return CL_OUT_OF_HOST_MEMORY;
	*(struct copy *)command->payload = (struct copy){
		{ dst.region, src.region, extent, .kind = vgpuMemcpyDefault },
		request->blocking,
	};
	command_use(command, dst.mem);
	command_use(command, src.mem);
	return command_enqueue(command, request);
}

static uintptr_t row_start(const vgpuRegion *region, const vgpuExtent *extent, size_t row)
{
	return (uintptr_t)region->pointer + row / extent->height * region->slicePitch +
	       row % extent->height * region->rowPitch;
}

/* The rows of each box ascend, so this merges them. */
static bool overlap(const vgpuRegion *a, const vgpuRegion *b, const vgpuExtent *extent)
{
	size_t rows = extent->height * extent->depth;

	if (row_start(a, extent, rows - 1) + extent->width <= (uintptr_t)b->pointer ||
	    row_start(b, extent, rows - 1) + extent->width <= (uintptr_t)a->pointer)
		return false;
	for (size_t i = 0, j = 0; i < rows && j < rows;) {
		if (row_start(a, extent, i) + extent->width <= row_start(b, extent, j))
			i++;
		else if (row_start(b, extent, j) + extent->width <= row_start(a, extent, i))
			j++;
		else
			return true;
	}
	return false;
}

cl_int enqueue_copy(const struct request *request, struct box dst, struct box src,
		    vgpuExtent extent)
{
	if (dst.mem && src.mem) {
		if (overlap(&dst.region, &src.region, &extent))
			return CL_MEM_COPY_OVERLAP;
	} else if (!host_may(dst.mem ?: src.mem, src.mem, dst.mem)) {
		return CL_INVALID_OPERATION;
	}
	return submit_copy(request, dst, src, extent);
}

static vgpuError_t run_fill(cl_command_queue queue, void *payload, bool now)
{
	return vgpuMemset3DAsync(payload, queue->stream);
}

cl_int enqueue_fill(const struct request *request, struct box dst, vgpuExtent extent,
		    const void *pattern, size_t pattern_size)
{
	cl_event command = command_create(request, run_fill, sizeof(vgpuMemset3DParams), 1);
	vgpuMemset3DParams *fill;

	if (!command)
		return CL_OUT_OF_HOST_MEMORY;
	fill = command->payload;
	fill->dst = dst.region;
	fill->extent = extent;
	fill->patternSize = pattern_size;
	memcpy(fill->pattern, pattern, pattern_size);
	command_use(command, dst.mem);
	return command_enqueue(command, request);
}

static int by_pointer(const void *left, const void *right)
{
	uintptr_t a = (uintptr_t)((const struct mapping *)left)->host.pointer;
	uintptr_t b = (uintptr_t)((const struct mapping *)right)->host.pointer;

	return (a > b) - (a < b);
}

static void add_mapping(cl_mem mem, struct mapping *mapping)
{
	struct mapping **newest;

	pthread_mutex_lock(&mem->context->lock);
	newest = tsearch(mapping, &mem->mapped, by_pointer);
	mapping->older = newest && *newest != mapping ? *newest : NULL;
	if (newest)
		*newest = mapping;
	LIST_INSERT_HEAD(&mem->mappings, mapping, link);
	mem->nr_mappings++;
	pthread_mutex_unlock(&mem->context->lock);
}

/* A mapping that the tree had no memory for is only in the list. */
static struct mapping *unlink_mapping(cl_mem mem, const void *pointer)
{
	struct mapping key = { .host.pointer = (void *)pointer }, *mapping;
	struct mapping **newest = tfind(&key, &mem->mapped, by_pointer);

	mapping = newest ? *newest : LIST_FIRST(&mem->mappings);
	while (mapping && mapping->host.pointer != pointer)
		mapping = LIST_NEXT(mapping, link);
	if (!mapping)
		return NULL;
	if (newest && mapping->older)
		*newest = mapping->older;
	else
		tdelete(&key, &mem->mapped, by_pointer);
	LIST_REMOVE(mapping, link);
	mem->nr_mappings--;
	return mapping;
}

static struct mapping *take_mapping(cl_mem mem, const void *pointer)
{
	struct mapping *mapping;

	pthread_mutex_lock(&mem->context->lock);
	mapping = unlink_mapping(mem, pointer);
	pthread_mutex_unlock(&mem->context->lock);
	return mapping;
}

void buffer_add_rules(cl_mem buffer, struct rules *rules)
{
	/* Another argument may be a part of the same buffer that allows more. */
	cl_mem_flags flags = (buffer->parent ?: buffer)->flags;
	const struct mapping *mapping;

	if (flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
		rules_add(rules, flags & CL_MEM_READ_ONLY ? vgpuCheckReadOnly : vgpuCheckWriteOnly,
			  (uintptr_t)buffer->device, buffer->size);
	pthread_mutex_lock(&buffer->context->lock);
	for (cl_mem mem = buffer; mem; mem = mem->parent)
		LIST_FOREACH(mapping, &mem->mappings, link)
			rules_add(rules,
				  mapping->written ? vgpuCheckHostWrites : vgpuCheckHostReads,
				  (uintptr_t)mapping->device.pointer, mapping->extent.width);
	pthread_mutex_unlock(&buffer->context->lock);
}

void mem_free_mappings(cl_mem mem)
{
	while (!LIST_EMPTY(&mem->mappings))
		free(unlink_mapping(mem, LIST_FIRST(&mem->mappings)->host.pointer));
}

void *enqueue_map(const struct request *request, struct box box, vgpuExtent extent,
		  cl_map_flags flags, cl_int *errcode_ret)
{
	bool invalidate = flags == CL_MAP_WRITE_INVALIDATE_REGION;
	bool write = flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
	struct box host = { NULL, box.region };
	struct mapping *mapping;
	char *start;
	cl_int err;

	if (!invalidate && (flags & ~(CL_MAP_READ | CL_MAP_WRITE)))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	if (!host_may(box.mem, flags & CL_MAP_READ, write))
		return refuse(CL_INVALID_OPERATION, errcode_ret);
	start = mem_host(box.mem);
	mapping = start ? malloc(sizeof(*mapping)) : NULL;
	if (!mapping)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);

	host.region.pointer = start + ((char *)box.region.pointer - box.mem->device);
	*mapping = (struct mapping){ .host = host.region, box.region, extent, write || !flags };
	err = submit_copy(request, invalidate ? box : host, box, extent);
	if (err) {
		free(mapping);
		return refuse(err, errcode_ret);
	}
	add_mapping(box.mem, mapping);
	return created(host.region.pointer, CL_SUCCESS, errcode_ret);
}

static bool is_memory(cl_mem mem)
{
	return object_is(mem, OBJECT_MEMORY);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem mem, void *pointer, cl_uint nr_waits,
			       const cl_event *waits, cl_event *event)
{
	struct request request = {
		queue, CL_COMMAND_UNMAP_MEM_OBJECT, false, nr_waits, waits, event
	};
	cl_int err = request_check_mem(&request, mem, is_memory);
	struct mapping *mapping;
	struct box device;

	if (err)
		return err;
	mapping = take_mapping(mem, pointer);
	if (!mapping)
		return CL_INVALID_VALUE;
	device = (struct box){ mem, mapping->device };
	err = submit_copy(&request, device,
			  mapping->written ? (struct box){ NULL, mapping->host } : device,
			  mapping->extent);
	if (err)
		add_mapping(mem, mapping);
	else
		free(mapping);
	return err;
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *mems,
				  cl_mem_migration_flags flags, cl_uint nr_waits,
				  const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, false, nr_waits, waits,
				   event };
	cl_int err = request_check(&request);

	if (err)
		return err;
	if (!count || !mems ||
	    (flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)))
		return CL_INVALID_VALUE;
	for (cl_uint i = 0; !err && i < count; i++)
		err = request_check_mem(&request, mems[i], is_memory);
	return err ?: command_enqueue(command_create(&request, NULL, 0, 0), &request);
}
