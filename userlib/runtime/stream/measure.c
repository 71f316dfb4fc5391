// SPDX-License-Identifier: MIT
/*
 * A measured packet gets memory for two timestamps. That is read when the stream releases it, so
 * that nothing waits and streams overlap as they would have.
 *
 * The counters of a launch can take megabytes. It gets them only when it goes to the device, and is
 * held back while other launches have too many.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../context/context.h"
#include "../device/device.h"
#include "measure.h"
#include "prof.h"

#define COUNTERS_BUDGET (16 * MIB)
/* Until then its packet has this plus the address of its measurement, in place of theirs. */
#define UNPREPARED 1

/* In the device's memory. */
struct times {
	uint64_t start_ns;
	uint64_t end_ns;
};

struct measurement {
	struct prof_operation operation;
	struct prof_program *program;
	uint32_t nr_sms;
	struct allocation *counters;
};

/* Bytes of counters that launches hold. */
static size_t counters_held;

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

void measure_host_op(const struct vgpu_stream *stream, const char *name, uint64_t bytes,
		     uint64_t start_ns)
{
	struct prof_operation call = operation_on(stream, PROF_HOST_OP);

	call.start_ns = start_ns;
	call.end_ns = stream->client->error ? 0 : measure_clock();
	call.bytes = bytes;
	snprintf(call.name, sizeof(call.name), "%s", name);
	prof_record_transfer(runtime.recorder, &call);
}

/* libvgpu's own memory stands in for the pageable memory of a staged copy. */
static const struct block *block_at(uint64_t address)
{
	const struct allocation *allocation = allocation_find((void *)address);

	return allocation && allocation->role != ROLE_INTERNAL ? allocation->block : NULL;
}

static void note_occupancy(struct prof_operation *launch, const struct vgpu_profile *gpu,
			   uint32_t registers)
{
	uint32_t threads = launch->block[0] * launch->block[1] * launch->block[2];
	struct vgpu_occupancy fit = occupancy_on(gpu, threads, launch->bytes, registers);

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
	measurement->nr_sms = vgpu_be_nr_sms(client->device->be);
	measurement->operation.bytes = program->shared_size + launch->shared_size;
	memcpy(measurement->operation.grid, launch->grid, sizeof(launch->grid));
	memcpy(measurement->operation.block, launch->block, sizeof(launch->block));
	note_occupancy(&measurement->operation, &client->device->be->profile, program->registers);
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
					     const struct vgpu_packet *packet, struct times *times,
					     struct measurement *measurement)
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
		launch->counters = (uintptr_t)measurement + UNPREPARED;

	err = stream_submit_job(stream, first, size);
	free(first);
	return err;
}

vgpuError_t measure_prepare(struct vgpu_stream *stream, void *job, size_t size)
{
	struct vgpu_packet_launch *launch = job + ((struct vgpu_packet *)job)->size;
	struct measurement *measurement;
	bool is_idle;

	if ((void *)launch == job + size || launch->header.type != VGPU_PACKET_LAUNCH ||
	    !(launch->counters & UNPREPARED))
		return vgpuSuccess;
	measurement = (struct measurement *)(uintptr_t)(launch->counters - UNPREPARED);
	size = prof_counters_size(measurement->program, measurement->nr_sms);
	if (counters_held && counters_held + size > COUNTERS_BUDGET)
		collect();
	/* An idle stream must not wait for others, whose kernels may be waiting for this one. */
	is_idle = point_reached((struct point){ stream, stream->submitted });
	if (is_idle || counters_held + size <= COUNTERS_BUDGET)
		measurement->counters = internal_alloc(stream->client, size);
	if (!measurement->counters)
		return is_idle ? last_error() : vgpuErrorNotReady;
	counters_held += size;
	launch->counters = (uintptr_t)measurement->counters->address;
	return vgpuSuccess;
}

static void measurement_free(struct measurement *measurement)
{
	if (measurement->counters)
		counters_held -= prof_counters_size(measurement->program, measurement->nr_sms);
	allocation_release(measurement->counters);
	free(measurement);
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
				   allocation_alias(measurement->counters), measurement->nr_sms);
	else if (times->start_ns)
		prof_record_transfer(runtime.recorder, &measurement->operation);
	measurement_free(measurement);
}

vgpuError_t measure_submit(struct vgpu_stream *stream, const struct vgpu_packet *packet)
{
	struct allocation *memory = NULL;
	struct measurement *measurement;
	vgpuError_t err;

	if (packet->type == VGPU_PACKET_TIMESTAMP || packet->type == VGPU_PACKET_FENCE)
		return stream_submit_job(stream, packet, packet->size);

	stream_collect(stream);
	measurement = zalloc(sizeof(*measurement));
	if (!measurement)
		return last_error();
	err = describe(measurement, stream, packet);
	if (!err)
		memory = internal_alloc(stream->client, sizeof(struct times));
	err = memory ? submit_between_timestamps(stream, packet, (void *)memory->address,
						 measurement) :
		       last_error();
	if (err) {
		allocation_release(memory);
		measurement_free(measurement);
		return err;
	}
	memory->on_release = record;
	memory->release_data = measurement;
	stream_retire(stream, memory);
	return vgpuSuccess;
}
