// SPDX-License-Identifier: MIT
/*
 * A measured packet gets memory for two timestamps and its counters. That is read when the stream
 * releases it, so that nothing waits and streams overlap as they would have.
 */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../context/context.h"
#include "measure.h"
#include "prof.h"

/* In the device's memory. Counters follow. */
struct times {
	uint64_t start_ns;
	uint64_t end_ns;
} __attribute__((aligned(VGPU_COUNTERS_ALIGN)));

struct measurement {
	struct prof_operation operation;
	struct prof_program *program;
	uint32_t nr_sms;
};

/* Records the work that has ended, and waits for none. */
static void collect(void)
{
	for (int i = 0; i < MAX_CLIENTS; i++)
		if (runtime.clients[i])
			streams_collect(runtime.clients[i], SIZE_MAX);
}

uint64_t measure_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static struct prof_operation operation_on(const struct vgpu_stream *stream, enum prof_kind kind)
{
	return (struct prof_operation){ .kind = kind,
					.device = stream->client->device->index,
					.stream = stream->id };
}

static bool is_on_device(const struct block *block)
{
	return block && block->kind != MEMORY_HOST;
}

static enum prof_kind copy_kind(const struct block *src, const struct block *dst)
{
	return PROF_COPY + is_on_device(src) + 2 * is_on_device(dst);
}

void measure_host_copy(const struct vgpu_stream *stream, const struct block *src,
		       const struct block *dst, const vgpuExtent *extent, uint64_t start_ns)
{
	struct prof_operation copy = operation_on(stream, copy_kind(src, dst));

	copy.start_ns = start_ns;
	copy.end_ns = measure_clock();
	copy.bytes = extent->width * extent->height * extent->depth;
	prof_record_transfer(runtime.recorder, &copy);
}

/* libvgpu's own memory stands in for the pageable memory of a staged copy. */
static const struct block *block_at(uint64_t address)
{
	const struct allocation *allocation = allocation_find((void *)address);

	return allocation && allocation->role != ROLE_INTERNAL ? allocation->block : NULL;
}

static void note_occupancy(struct prof_operation *launch, const struct vgpu_profile *gpu)
{
	uint32_t threads = launch->block[0] * launch->block[1] * launch->block[2];
	struct vgpu_occupancy fit = vgpu_occupancy(gpu, threads, launch->bytes, 0);

	launch->resident_warps = fit.blocks * round_up(threads, VGPU_WARP_SIZE) / VGPU_WARP_SIZE;
	launch->sm_warps = gpu->sm_warps;
	launch->occupancy_limit = fit.limit;
}

static vgpuError_t describe_launch(struct measurement *measurement, struct client *client,
				   const struct vgpu_packet_launch *launch)
{
	struct loaded_program *program = client_find_program(client, launch->program);

	if (!program->recorded)
		program->recorded = prof_add_program(runtime.recorder, program->image,
						     program->image_size);
	if (!program->recorded)
		return fail(vgpuErrorMemoryAllocation, "no memory to profile the kernel");

	measurement->program = program->recorded;
	measurement->nr_sms = client->device->be->nr_sms;
	measurement->operation.bytes = program->shared_size + launch->shared_size;
	memcpy(measurement->operation.grid, launch->grid, sizeof(launch->grid));
	memcpy(measurement->operation.block, launch->block, sizeof(launch->block));
	note_occupancy(&measurement->operation, &client->device->be->profile);
	return vgpuSuccess;
}

static vgpuError_t describe(struct measurement *measurement, struct vgpu_stream *stream,
			    const struct vgpu_packet *packet)
{
	const struct vgpu_packet_copy *copy = (const void *)packet;
	const struct vgpu_packet_fill *fill = (const void *)packet;
	struct prof_operation *operation = &measurement->operation;

	if (packet->type == VGPU_PACKET_LAUNCH) {
		*operation = operation_on(stream, PROF_LAUNCH);
		return describe_launch(measurement, stream->client, (const void *)packet);
	}
	if (packet->type == VGPU_PACKET_FILL) {
		*operation = operation_on(stream, PROF_FILL);
		operation->bytes = fill->width * fill->height * fill->depth;
	} else {
		*operation = operation_on(stream, copy_kind(block_at(copy->src.address),
							    block_at(copy->dst.address)));
		operation->bytes = copy->width * copy->height * copy->depth;
	}
	return vgpuSuccess;
}

static vgpuError_t submit_between_timestamps(struct vgpu_stream *stream,
					     const struct vgpu_packet *packet, struct times *times)
{
	struct vgpu_packet_timestamp stamp = { { VGPU_PACKET_TIMESTAMP, 0, sizeof(stamp) }, 0 };
	size_t size = packet->size + 2 * sizeof(stamp);
	struct vgpu_packet_timestamp *first = zalloc(size), *last;
	struct vgpu_packet_launch *launch;
	vgpuError_t err;

	if (!first)
		return last_error();
	last = (void *)first + size - sizeof(stamp);
	*first = stamp;
	first->address = (uintptr_t)&times->start_ns;
	*last = stamp;
	last->address = (uintptr_t)&times->end_ns;
	launch = memcpy(first + 1, packet, packet->size);
	if (packet->type == VGPU_PACKET_LAUNCH)
		launch->counters = (uintptr_t)(times + 1);

	err = stream_submit_job(stream, first, size);
	free(first);
	return err;
}

/* Records and frees what a released allocation measured. */
static void record(const struct allocation *allocation, void *data)
{
	struct measurement *measurement = data;
	const struct times *times = allocation_alias(allocation);

	measurement->operation.start_ns = times->start_ns;
	measurement->operation.end_ns = times->end_ns;
	if (times->start_ns && measurement->program)
		prof_record_launch(runtime.recorder, measurement->program, &measurement->operation,
				   times + 1, measurement->nr_sms);
	else if (times->start_ns)
		prof_record_transfer(runtime.recorder, &measurement->operation);
	/* Another exit handler may still be using the device. */
	if (runtime.exiting)
		prof_flush(runtime.recorder);
	free(measurement);
}

vgpuError_t measure_submit(struct vgpu_stream *stream, const struct vgpu_packet *packet)
{
	struct allocation *memory = NULL;
	struct measurement *measurement;
	size_t size = sizeof(struct times);
	vgpuError_t err;

	if (packet->type == VGPU_PACKET_TIMESTAMP || packet->type == VGPU_PACKET_FENCE)
		return stream_submit_job(stream, packet, packet->size);

	stream_collect(stream);
	measurement = zalloc(sizeof(*measurement));
	if (!measurement)
		return last_error();
	err = describe(measurement, stream, packet);
	if (!err && measurement->program)
		size += prof_counters_size(measurement->program, measurement->nr_sms);
	if (!err)
		memory = internal_alloc(stream->client, size);
	err = memory ? submit_between_timestamps(stream, packet, (void *)memory->address) :
		       last_error();
	if (err) {
		allocation_release(memory);
		free(measurement);
		return err;
	}
	memory->on_release = record;
	memory->release_data = measurement;
	runtime.collect_measurements = collect;
	stream_retire(stream, memory);
	return vgpuSuccess;
}
