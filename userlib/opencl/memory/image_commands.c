// SPDX-License-Identifier: MIT
/* Turns the commands on images into those on boxes. */
#include "image.h"

static cl_int find_pixels(struct box *box, const struct request *request, cl_mem mem,
			  const size_t *origin, const size_t *size)
{
	cl_int err = request_check_mem(request, mem, is_image);
	const struct image *image;

	if (err || !origin || !size)
		return err ?: CL_INVALID_VALUE;
	image = mem->image;
	for (int i = 0; i < 3; i++)
		if (!size[i] || origin[i] > image->size[i] || size[i] > image->size[i] - origin[i])
			return CL_INVALID_VALUE;
	*box = (struct box){ mem,
			     { mem->device + origin[0] * image->pixel_size +
				       origin[1] * image->row_pitch +
				       origin[2] * image->slice_pitch,
			       image->row_pitch, image->slice_pitch } };
	return CL_SUCCESS;
}

static vgpuExtent extent_of(cl_mem mem, const size_t *size)
{
	return (vgpuExtent){ size[0] * mem->image->pixel_size, size[1], size[2] };
}

static cl_int transfer(const struct request *request, cl_mem mem, const size_t *origin,
		       const size_t *size, vgpuRegion memory)
{
	struct box device, host = { NULL, memory };
	cl_int err = find_pixels(&device, request, mem, origin, size);

	if (err)
		return err;
	if (!memory.pointer || (memory.slicePitch && !image_slice_pitch(mem)) ||
	    !image_host_layout(&host.region, mem->type, size, mem->image->pixel_size))
		return CL_INVALID_VALUE;
	if (request->type == CL_COMMAND_READ_IMAGE)
		return enqueue_copy(request, host, device, extent_of(mem, size));
	return enqueue_copy(request, device, host, extent_of(mem, size));
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem mem, cl_bool blocking,
			  const size_t *origin, const size_t *size, size_t row_pitch,
			  size_t slice_pitch, void *pointer, cl_uint nr_waits,
			  const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_READ_IMAGE, blocking, nr_waits, waits, event };

	return transfer(&request, mem, origin, size,
			(vgpuRegion){ pointer, row_pitch, slice_pitch });
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem mem, cl_bool blocking,
			   const size_t *origin, const size_t *size, size_t row_pitch,
			   size_t slice_pitch, const void *pointer, cl_uint nr_waits,
			   const cl_event *waits, cl_event *event)
{
	struct request request = {
		queue, CL_COMMAND_WRITE_IMAGE, blocking, nr_waits, waits, event
	};

	return transfer(&request, mem, origin, size,
			(vgpuRegion){ (void *)pointer, row_pitch, slice_pitch });
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src, cl_mem dst, const size_t *src_origin,
			  const size_t *dst_origin, const size_t *size, cl_uint nr_waits,
			  const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_COPY_IMAGE, false, nr_waits, waits, event };
	struct box from, to;
	cl_int err = find_pixels(&from, &request, src, src_origin, size) ?:
			     find_pixels(&to, &request, dst, dst_origin, size);

	if (err)
		return err;
	if (memcmp(&src->image->name, &dst->image->name, sizeof(src->image->name)) != 0)
		return CL_IMAGE_FORMAT_MISMATCH;
	return enqueue_copy(&request, to, from, extent_of(src, size));
}

static cl_int copy_with_buffer(const struct request *request, cl_mem mem, const size_t *origin,
			       const size_t *size, cl_mem buffer, size_t offset)
{
	struct box pixels, bytes;
	vgpuExtent extent;
	cl_int err = request_check_mem(request, buffer, is_buffer) ?:
			     find_pixels(&pixels, request, mem, origin, size);

	if (err || mem->parent == buffer)
		return err ?: CL_INVALID_MEM_OBJECT;
	extent = extent_of(mem, size);
	err = buffer_range(&bytes, buffer, offset, extent.width * extent.height * extent.depth);
	if (err)
		return err;
	bytes.region.rowPitch = extent.width;
	bytes.region.slicePitch = extent.width * extent.height;
	if (request->type == CL_COMMAND_COPY_IMAGE_TO_BUFFER)
		return enqueue_copy(request, bytes, pixels, extent);
	return enqueue_copy(request, pixels, bytes, extent);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem mem, cl_mem buffer,
				  const size_t *origin, const size_t *size, size_t offset,
				  cl_uint nr_waits, const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, false, nr_waits, waits,
				   event };

	return copy_with_buffer(&request, mem, origin, size, buffer, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem mem, size_t offset,
				  const size_t *origin, const size_t *size, cl_uint nr_waits,
				  const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, false, nr_waits, waits,
				   event };

	return copy_with_buffer(&request, mem, origin, size, buffer, offset);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem mem, const void *color,
			  const size_t *origin, const size_t *size, cl_uint nr_waits,
			  const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_FILL_IMAGE, false, nr_waits, waits, event };
	char pixel[MAX_PIXEL_SIZE];
	struct box box;
	cl_int err = find_pixels(&box, &request, mem, origin, size);

	if (err || !color)
		return err ?: CL_INVALID_VALUE;
	format_pack(&mem->image->format, color, pixel);
	return enqueue_fill(&request, box, extent_of(mem, size), pixel, mem->image->pixel_size);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem mem, cl_bool blocking, cl_map_flags flags,
			const size_t *origin, const size_t *size, size_t *row_pitch,
			size_t *slice_pitch, cl_uint nr_waits, const cl_event *waits,
			cl_event *event, cl_int *errcode_ret)
{
	struct request request = { queue, CL_COMMAND_MAP_IMAGE, blocking, nr_waits, waits, event };
	struct box box;
	cl_int err = find_pixels(&box, &request, mem, origin, size);

	if (err || !row_pitch || (!slice_pitch && image_slice_pitch(mem)))
		return refuse(err ?: CL_INVALID_VALUE, errcode_ret);
	*row_pitch = mem->image->row_pitch;
	if (slice_pitch)
		*slice_pitch = image_slice_pitch(mem);
	return enqueue_map(&request, box, extent_of(mem, size), flags, errcode_ret);
}
