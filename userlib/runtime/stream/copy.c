// SPDX-License-Identifier: MIT
/*
 * Copies and fills. The device does those whose memory it can reach. The host does the rest through
 * the memory's alias, so pageable memory is copied once: in the caller's thread if that has to wait
 * anyway, and otherwise in the stream's.
 */
#include <string.h>

#include "copy.h"
#include "measure.h"
#include "tool.h"

/* Up to this, pageable memory for a busy stream is copied twice rather than waited for. */
#define STAGING_LIMIT (64 * KIB)

/* One side of a copy. */
struct side {
	/* With the alias for a pointer. */
	vgpuRegion host;
	/* NULL for pageable memory. */
	struct block *block;
	/* Masks of the clients that have all of it bound. */
	uint64_t readers, writers;
};

/* Work for the host, which holds a reference to each block. */
struct host_copy {
	struct side dst, src;
	vgpuExtent extent;
};

struct host_fill {
	struct side dst;
	vgpuMemset3DParams params;
};

/* The bytes from a box's first to its last. */
static vgpuError_t measure(const vgpuRegion *region, const vgpuExtent *extent, size_t *span)
{
	size_t rows, slice, slices;

	if (extent->height > 1 && region->rowPitch < extent->width)
		return fail(vgpuErrorInvalidPitchValue, "a pitch of %zu is less than a row of %zu",
			    region->rowPitch, extent->width);
	if (extent->height > UINT32_MAX || extent->depth > UINT32_MAX ||
	    __builtin_mul_overflow(extent->height - 1, region->rowPitch, &rows) ||
	    __builtin_add_overflow(rows, extent->width, &slice) ||
	    __builtin_mul_overflow(extent->depth - 1, region->slicePitch, &slices) ||
	    __builtin_add_overflow(slices, slice, span) || *span > PTRDIFF_MAX)
		return fail(vgpuErrorInvalidValue, "the extent is too large");
	if (extent->depth > 1 && region->slicePitch < slice)
		return fail(vgpuErrorInvalidPitchValue,
			    "a pitch of %zu is less than a slice of %zu", region->slicePitch,
			    slice);
	return vgpuSuccess;
}

static vgpuError_t resolve(struct side *side, const vgpuRegion *region, const vgpuExtent *extent,
			   bool must_be_known, const char *name)
{
	const struct allocation *allocation = allocation_find(region->pointer);
	const char *start = region->pointer;
	struct coverage coverage;
	size_t span;
	vgpuError_t err = measure(region, extent, &span);

	*side = (struct side){ .host = *region };
	if (err)
		return err;
	if (!start)
		return fail_null(name);
	if (!allocation && must_be_known) {
		vgpuSetLastError(vgpuErrorInvalidValue, "%s, %p, is not allocated device memory",
				 name, start);
		return tool_refused(VGPU_TOOL_TRANSFER, start);
	}
	if (!allocation)
		return vgpuSuccess;

	coverage = allocation_cover(allocation, start, span);
	if (coverage.size < span) {
		vgpuSetLastError(vgpuErrorInvalidValue,
				 "%s, %p, has only %zu bytes left of the %zu needed", name, start,
				 coverage.size, span);
		return tool_refused(VGPU_TOOL_TRANSFER, start);
	}
	side->readers = coverage.readers;
	side->writers = coverage.writers;
	side->block = allocation->block;
	side->host.pointer = NULL;
	if (side->block->alias)
		side->host.pointer = side->block->alias + (start - side->block->address);
	return vgpuSuccess;
}

static vgpuError_t resolve_copy(struct host_copy *copy, const vgpuMemcpy3DParams *params)
{
	vgpuMemcpyKind kind = params->kind;
	bool both = kind == vgpuMemcpyDeviceToDevice;

	copy->extent = params->extent;
	if ((unsigned int)kind > vgpuMemcpyDefault)
		return fail(vgpuErrorInvalidMemcpyDirection, "%d is not a kind of copy", kind);
	if (params->flags & ~vgpuMemcpyDeferred)
		return fail_flags(params->flags);
	if (check_reserved(params->reserved, sizeof(params->reserved)))
		return last_error();
	if (extent_is_empty(&params->extent))
		return vgpuSuccess;
	if (resolve(&copy->dst, &params->dst, &params->extent,
		    both || kind == vgpuMemcpyHostToDevice, "the destination"))
		return last_error();
	return resolve(&copy->src, &params->src, &params->extent,
		       both || kind == vgpuMemcpyDeviceToHost, "the source");
}

static vgpuError_t resolve_fill(struct side *dst, const vgpuMemset3DParams *params)
{
	size_t size = params->patternSize;

	if (!is_power_of_two(size) || size > sizeof(params->pattern) || params->extent.width % size)
		return fail(vgpuErrorInvalidValue, "a pattern of %zu bytes cannot fill rows of %zu",
			    size, params->extent.width);
	if (check_reserved(params->reserved, sizeof(params->reserved)))
		return last_error();
	if (extent_is_empty(&params->extent))
		return vgpuSuccess;
	return resolve(dst, &params->dst, &params->extent, true, "the destination");
}

vgpuError_t copy_check(const vgpuMemcpy3DParams *params)
{
	struct host_copy copy;

	return resolve_copy(&copy, params);
}

vgpuError_t fill_check(const vgpuMemset3DParams *params)
{
	struct side dst;

	return resolve_fill(&dst, params);
}

static vgpuError_t check_usable(const struct side *side, bool write)
{
	if (!side->host.pointer)
		return fail(vgpuErrorInvalidValue, "the memory is a graph's, and is not allocated");
	if (side->block && side->block->shared && !(write ? side->writers : side->readers))
		return fail(vgpuErrorInvalidValue, "no context has been given that access to %p",
			    side->block->address);
	if (write && side->block && side->block->storage->read_only)
		return fail(vgpuErrorInvalidValue, "the destination is registered as read-only");
	return vgpuSuccess;
}

static bool is_device(const struct side *side)
{
	return side->block && side->block->kind == MEMORY_DEVICE;
}

static void hold(const struct side *side)
{
	if (side->block)
		block_get(side->block);
}

static char *row_of(const vgpuRegion *region, size_t y, size_t z)
{
	return (char *)region->pointer + z * region->slicePitch + y * region->rowPitch;
}

static void copy_rows(const vgpuRegion *dst, const vgpuRegion *src, const vgpuExtent *extent)
{
	for (size_t z = 0; z < extent->depth; z++)
		for (size_t y = 0; y < extent->height; y++)
			memmove(row_of(dst, y, z), row_of(src, y, z), extent->width);
}

static void run_copy(struct vgpu_stream *stream, void *argument)
{
	const struct host_copy *copy = argument;

	if (!stream->client->error) {
		uint64_t start = runtime.recorder ? measure_clock() : 0;

		runtime_unlock();
		copy_rows(&copy->dst.host, &copy->src.host, &copy->extent);
		runtime_lock();
		if (runtime.recorder)
			measure_host_copy(stream, copy->src.block, copy->dst.block, &copy->extent,
					  start);
	}
	block_put(copy->dst.block);
	block_put(copy->src.block);
}

static void fill_row(char *row, const vgpuMemset3DParams *params)
{
	size_t width = params->extent.width;

	memcpy(row, params->pattern, params->patternSize);
	for (size_t done = params->patternSize; done < width; done *= 2)
		memcpy(row + done, row, min_size(done, width - done));
}

static void run_fill(struct vgpu_stream *stream, void *argument)
{
	const struct host_fill *fill = argument;

	if (!stream->client->error) {
		runtime_unlock();
		for (size_t z = 0; z < fill->params.extent.depth; z++)
			for (size_t y = 0; y < fill->params.extent.height; y++)
				fill_row(row_of(&fill->dst.host, y, z), &fill->params);
		runtime_lock();
	}
	block_put(fill->dst.block);
}

static struct vgpu_packet_region packet_region(const vgpuRegion *region)
{
	return (struct vgpu_packet_region){ (uintptr_t)region->pointer, region->rowPitch,
					    region->slicePitch };
}

static vgpuError_t copy_on_device(struct vgpu_stream *stream, const vgpuRegion *dst,
				  const vgpuRegion *src, const vgpuExtent *extent)
{
	struct vgpu_packet_copy packet = {
		.header = { .type = VGPU_PACKET_COPY, .size = sizeof(packet) },
		.dst = packet_region(dst),
		.src = packet_region(src),
		.width = extent->width,
		.height = extent->height,
		.depth = extent->depth,
	};

	return stream_submit(stream, &packet.header) ?: tool_transfer(stream, dst, src, extent);
}

/* It does not overflow, as the rows of a box that has been measured do not overlap. */
static size_t volume(const vgpuExtent *extent)
{
	return extent->width * extent->height * extent->depth;
}

static vgpuError_t copy_staged(struct vgpu_stream *stream, const vgpuMemcpy3DParams *params)
{
	const vgpuExtent *extent = &params->extent;
	vgpuRegion staged = { NULL, extent->width, extent->width * extent->height };
	struct allocation *staging = internal_alloc(stream->client, volume(extent));
	vgpuError_t err;

	if (!staging)
		return last_error();
	staged.pointer = allocation_alias(staging);
	copy_rows(&staged, &params->src, extent);
	staged.pointer = staging->address;
	err = copy_on_device(stream, &params->dst, &staged, extent);
	stream_retire(stream, staging);
	stream_collect(stream);
	return err;
}

static vgpuError_t copy_on_host(struct vgpu_stream *stream, const vgpuMemcpy3DParams *params,
				struct host_copy *copy, bool now)
{
	vgpuError_t err;

	hold(&copy->dst);
	hold(&copy->src);
	err = now ? stream_sync(stream) : stream_call(stream, run_copy, copy, sizeof(*copy));
	if (err) {
		block_put(copy->dst.block);
		block_put(copy->src.block);
	} else if (now) {
		run_copy(stream, copy);
	}
	return err   ?:
		       tool_transfer(now ? NULL : stream, &params->dst, &params->src,
				     &params->extent);
}

vgpuError_t copy_enqueue(struct vgpu_stream *stream, const vgpuMemcpy3DParams *params, bool wait)
{
	uint64_t client = client_bit(stream->client);
	struct host_copy copy;
	vgpuError_t err = resolve_copy(&copy, params);
	bool pageable;

	if (err || extent_is_empty(&params->extent))
		return err;
	err = check_usable(&copy.dst, true) ?: check_usable(&copy.src, false);
	if (err)
		return err;

	if (wait && !(is_device(&copy.dst) && is_device(&copy.src)))
		return copy_on_host(stream, params, &copy, true);
	if (copy.dst.writers & copy.src.readers & client)
		return copy_on_device(stream, &params->dst, &params->src, &params->extent);
	pageable = !copy.dst.block || !copy.src.block;
	if (!wait && (!pageable || (params->flags & vgpuMemcpyDeferred)))
		return copy_on_host(stream, params, &copy, false);
	if (!wait && (copy.dst.writers & client) && volume(&params->extent) <= STAGING_LIMIT &&
	    !point_reached(stream_tail(stream)))
		return copy_staged(stream, params);
	return copy_on_host(stream, params, &copy, true);
}

static vgpuError_t fill_on_device(struct vgpu_stream *stream, const vgpuMemset3DParams *params)
{
	struct vgpu_packet_fill packet = {
		.header = { .type = VGPU_PACKET_FILL, .size = sizeof(packet) },
		.dst = packet_region(&params->dst),
		.width = params->extent.width,
		.height = params->extent.height,
		.depth = params->extent.depth,
		.pattern_size = params->patternSize,
	};

	memcpy(packet.pattern, params->pattern, params->patternSize);
	return stream_submit(stream, &packet.header);
}

vgpuError_t fill_enqueue(struct vgpu_stream *stream, const vgpuMemset3DParams *params, bool wait)
{
	struct host_fill fill = { .params = *params };
	vgpuError_t err = resolve_fill(&fill.dst, params);

	if (err || extent_is_empty(&params->extent))
		return err;
	err = check_usable(&fill.dst, true);
	if (err)
		return err;
	if (fill.dst.writers & client_bit(stream->client)) {
		err = fill_on_device(stream, params);
		wait = wait && !is_device(&fill.dst);
	} else {
		err = stream_call(stream, run_fill, &fill, sizeof(fill));
		if (!err)
			hold(&fill.dst);
	}
	err = err ?: tool_transfer(stream, &params->dst, NULL, &params->extent);
	return err || !wait ? err : stream_sync(stream);
}
