// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writes down the state of a halted context. */
#include "queue.h"
#include "vgpu_dump.h"

/* Keeps all but the image within a MiB, which the driver reserves in advance. */
#define MAX_PATHS 12288

/* Counts on past the end of its room, so that one pass also measures. */
struct writer {
	u8 *buffer;
	size_t room;
	size_t size;
	u32 sm;
	u32 nr_paths;
};

static void put(struct writer *writer, const void *data, size_t size)
{
	size_t padded = ALIGN(size, 8);

	if (writer->size + padded <= writer->room) {
		memcpy(writer->buffer + writer->size, data, size);
		memset(writer->buffer + writer->size + size, 0, padded - size);
	}
	writer->size += padded;
}

static void put_section(struct writer *writer, enum vgpu_dump_type type, const void *data, u32 size)
{
	struct vgpu_dump_section section = { .type = type, .size = size };

	put(writer, &section, sizeof(section));
	put(writer, data, size);
}

static void put_path(void *arg, const struct vgpu_path_info *info)
{
	static const u8 states[] = {
		[VGPU_PATH_READY] = VGPU_DUMP_READY,
		[VGPU_PATH_YIELDED] = VGPU_DUMP_YIELDED,
		[VGPU_PATH_AT_WARP_SYNC] = VGPU_DUMP_AT_WARP_SYNC,
		[VGPU_PATH_AT_BARRIER] = VGPU_DUMP_AT_BARRIER,
	};
	struct writer *writer = arg;
	struct vgpu_dump_path path = {
		.sm = writer->sm,
		.block = { info->block[0], info->block[1], info->block[2] },
		.warp = info->warp,
		.mask = info->mask,
		.pc = info->pc,
		.call_depth = info->call_depth,
		.state = states[info->state],
	};

	if (writer->nr_paths++ < MAX_PATHS)
		put_section(writer, VGPU_DUMP_PATH, &path, sizeof(path));
}

static void put_queue(struct writer *writer, const struct vgpu_hw_queue *queue)
{
	const struct vgpu_hw_job *job = vgpu_queue_job(queue);
	const struct vgpu_packet *packet = (const void *)(job->packets + job->offset);
	const struct vgpu_image *image;
	struct vgpu_dump_job summary = {
		.number = queue->head + 1,
		.run_ns = job->run_ns,
		.packet = job->packet,
		.nr_packets = job->nr_packets,
	};

	put_section(writer, VGPU_DUMP_JOB, &summary, sizeof(summary));
	if (!job->nr_packets)
		return;
	put_section(writer, VGPU_DUMP_PACKET, packet, packet->size);
	if (packet->type != VGPU_PACKET_LAUNCH)
		return;

	image = vgpu_program_image(job->launches[job->launch].program);
	put_section(writer, VGPU_DUMP_IMAGE, image->header, image->size);
	for (writer->sm = 0; writer->sm < queue->nr_sms_started; writer->sm++) {
		if (queue->slots->slot[writer->sm].sm)
			vgpu_sm_visit_paths(queue->slots->slot[writer->sm].sm, put_path, writer);
		vgpu_os_relax();
	}
}

size_t vgpu_context_dump(struct vgpu_hw_context *context, void *buffer, size_t size)
{
	struct vgpu_dump_header header = { .magic = VGPU_DUMP_MAGIC, .version = VGPU_DUMP_VERSION };
	struct writer writer = { .buffer = buffer, .room = size };
	struct vgpu_engine *engine = context->engine;
	struct vgpu_hw_queue *queue;

	mutex_lock(&engine->lock);
	put(&writer, &header, sizeof(header));
	put_section(&writer, VGPU_DUMP_FAULT, &context->fault, sizeof(context->fault));

	while (context->guilty && context->guilty->nr_slices)
		vgpu_engine_wait_settled(engine);
	queue = context->guilty;
	if (queue) {
		/* Passing for a slice keeps the job in its ring while the lock is dropped. */
		queue->nr_slices++;
		mutex_unlock(&engine->lock);
		put_queue(&writer, queue);
		mutex_lock(&engine->lock);
		vgpu_engine_unpin(engine, &queue->nr_slices);
	}
	mutex_unlock(&engine->lock);
	return writer.size;
}
