// SPDX-License-Identifier: MIT
/* Turns the commands on buffers into those on boxes. */
#include "memory.h"

/* One side of a copy of a rectangle: a buffer or the host's memory. */
struct rect {
	cl_mem buffer;
	const void *host;
	const size_t *origin;
	size_t row_pitch, slice_pitch;
};

static vgpuExtent row_of(size_t size)
{
	return (vgpuExtent){ size, 1, 1 };
}

static cl_int find_range(struct box *box, const struct request *request, cl_mem buffer,
			 size_t offset, size_t size)
{
	return request_check_mem(request, buffer, is_buffer) ?:
		       buffer_range(box, buffer, offset, size);
}

static cl_int transfer(const struct request *request, cl_mem buffer, size_t offset, size_t size,
		       const void *pointer)
{
	struct box device, host = { NULL, { (void *)pointer, size, size } };
	cl_int err = find_range(&device, request, buffer, offset, size);

	if (err)
		return err;
	if (!pointer)
		return CL_INVALID_VALUE;
	if (request->type == CL_COMMAND_READ_BUFFER)
		return enqueue_copy(request, host, device, row_of(size));
	return enqueue_copy(request, device, host, row_of(size));
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			   size_t size, void *pointer, cl_uint nr_waits, const cl_event *waits,
			   cl_event *event)
{
	struct request request = {
		queue, CL_COMMAND_READ_BUFFER, blocking, nr_waits, waits, event
	};

	return transfer(&request, buffer, offset, size, pointer);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			    size_t size, const void *pointer, cl_uint nr_waits,
			    const cl_event *waits, cl_event *event)
{
	struct request request = {
		queue, CL_COMMAND_WRITE_BUFFER, blocking, nr_waits, waits, event
	};

	return transfer(&request, buffer, offset, size, pointer);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset,
			   size_t dst_offset, size_t size, cl_uint nr_waits, const cl_event *waits,
			   cl_event *event)
{
	struct request request = { queue, CL_COMMAND_COPY_BUFFER, false, nr_waits, waits, event };
	struct box from, to;
	cl_int err = find_range(&from, &request, src, src_offset, size) ?:
			     find_range(&to, &request, dst, dst_offset, size);

	if (err)
		return err;
	return size ? enqueue_copy(&request, to, from, row_of(size)) : CL_INVALID_VALUE;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
			   size_t pattern_size, size_t offset, size_t size, cl_uint nr_waits,
			   const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_FILL_BUFFER, false, nr_waits, waits, event };
	struct box box;
	cl_int err = find_range(&box, &request, buffer, offset, size);

	if (err)
		return err;
	if (!pattern || !pattern_size || pattern_size > BASE_ALIGN ||
	    ((pattern_size | offset | size) & (pattern_size - 1)))
		return CL_INVALID_VALUE;
	return enqueue_fill(&request, box, row_of(size), pattern, pattern_size);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
			 cl_map_flags flags, size_t offset, size_t size, cl_uint nr_waits,
			 const cl_event *waits, cl_event *event, cl_int *errcode_ret)
{
	struct request request = { queue, CL_COMMAND_MAP_BUFFER, blocking, nr_waits, waits, event };
	struct box box;
	cl_int err = find_range(&box, &request, buffer, offset, size);

	if (err || !size)
		return refuse(err ?: CL_INVALID_VALUE, errcode_ret);
	return enqueue_map(&request, box, row_of(size), flags, errcode_ret);
}

/* The offset of byte @x of row @y of slice @z; false if there is no such number. */
static bool offset_of(size_t *offset, const vgpuRegion *pitches, size_t x, size_t y, size_t z)
{
	return !__builtin_mul_overflow(y, pitches->rowPitch, &y) &&
	       !__builtin_mul_overflow(z, pitches->slicePitch, &z) &&
	       !__builtin_add_overflow(x, y, offset) && !__builtin_add_overflow(*offset, z, offset);
}

static cl_int find_rect(struct box *box, const struct rect *rect, const size_t *size)
{
	vgpuRegion region = { NULL, rect->row_pitch ?: size[0], 0 };
	const size_t *origin = rect->origin;
	size_t slice, start, span;

	if (!origin || region.rowPitch < size[0] ||
	    __builtin_mul_overflow(region.rowPitch, size[1], &slice))
		return CL_INVALID_VALUE;
	region.slicePitch = rect->slice_pitch ?: slice;
	if (region.slicePitch < slice || region.slicePitch % region.rowPitch ||
	    !offset_of(&start, &region, origin[0], origin[1], origin[2]) ||
	    !offset_of(&span, &region, size[0], size[1] - 1, size[2] - 1))
		return CL_INVALID_VALUE;
	if (rect->buffer ? buffer_range(box, rect->buffer, start, span) : !rect->host)
		return CL_INVALID_VALUE;
	region.pointer = (rect->buffer ? rect->buffer->device : (char *)rect->host) + start;
	*box = (struct box){ rect->buffer, region };
	return CL_SUCCESS;
}

static cl_int copy_rect(const struct request *request, const struct rect *dst,
			const struct rect *src, const size_t *size)
{
	struct box from, to;

	if (!size || !size[0] || !size[1] || !size[2] || find_rect(&from, src, size) ||
	    find_rect(&to, dst, size))
		return CL_INVALID_VALUE;
	if (from.mem == to.mem && from.region.rowPitch != to.region.rowPitch &&
	    from.region.slicePitch != to.region.slicePitch)
		return CL_INVALID_VALUE;
	return enqueue_copy(request, to, from, (vgpuExtent){ size[0], size[1], size[2] });
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
			       const size_t *origin, const size_t *host_origin, const size_t *size,
			       size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
			       size_t host_slice_pitch, void *pointer, cl_uint nr_waits,
			       const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_READ_BUFFER_RECT, blocking, nr_waits, waits,
				   event };
	struct rect from = { buffer, NULL, origin, row_pitch, slice_pitch };
	struct rect to = { NULL, pointer, host_origin, host_row_pitch, host_slice_pitch };

	return request_check_mem(&request, buffer, is_buffer) ?:
								copy_rect(&request, &to, &from, size);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				const size_t *origin, const size_t *host_origin, const size_t *size,
				size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
				size_t host_slice_pitch, const void *pointer, cl_uint nr_waits,
				const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_WRITE_BUFFER_RECT, blocking, nr_waits, waits,
				   event };
	struct rect from = { NULL, pointer, host_origin, host_row_pitch, host_slice_pitch };
	struct rect to = { buffer, NULL, origin, row_pitch, slice_pitch };

	return request_check_mem(&request, buffer, is_buffer) ?:
								copy_rect(&request, &to, &from, size);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src, cl_mem dst,
			       const size_t *src_origin, const size_t *dst_origin,
			       const size_t *size, size_t src_row_pitch, size_t src_slice_pitch,
			       size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint nr_waits,
			       const cl_event *waits, cl_event *event)
{
	struct request request = {
		queue, CL_COMMAND_COPY_BUFFER_RECT, false, nr_waits, waits, event
	};
	struct rect from = { src, NULL, src_origin, src_row_pitch, src_slice_pitch };
	struct rect to = { dst, NULL, dst_origin, dst_row_pitch, dst_slice_pitch };
	cl_int err = request_check_mem(&request, src, is_buffer) ?:
			     request_check_mem(&request, dst, is_buffer);

	return err ?: copy_rect(&request, &to, &from, size);
}
