// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Kernels that launch kernels. */
#include "../../children.h"
#include "translate.h"

/* Reads on from a generic address, as one lane sees memory. */
struct reader {
	struct vgpu_gang *gang;
	struct vgpu_request request;
	u32 lane;
	u64 address;
};

/* Reads as many of @count words as one window has, and returns how many. */
static u32 read_window(const struct reader *reader, u32 *words, u32 count)
{
	const struct vgpu_gang *gang = reader->gang;
	struct vgpu_window window;
	size_t pitch = sizeof(u32);
	u64 first, size;
	const u8 *host;

	if (reader->address % sizeof(u32) ||
	    !vgpu_find_window(gang, &reader->request, reader->address, &window))
		return 0;
	first = (reader->address - window.base) / sizeof(u32);
	size = window.size / sizeof(u32);
	if (first >= size)
		return 0;
	count = min_t(u64, count, size - first);

	host = window.host;
	if (window.space == VGPU_SPACE_SHARED) {
		host += gang->shared_offset[reader->lane / VGPU_ROW_LANES];
	} else if (window.space == VGPU_SPACE_LOCAL) {
		host += reader->lane * sizeof(u32);
		pitch = vgpu_local_pitch(gang);
	}
	for (u32 i = 0; i < count; i++)
		words[i] = *(const u32 *)(host + array_index_nospec(first + i, size) * pitch);
	return count;
}

static bool read_words(void *arg, u32 *words, u32 count)
{
	struct reader *reader = arg;

	while (count) {
		u32 done = read_window(reader, words, count);

		if (!done) {
			vgpu_gang_access_fault(reader->gang, reader->request.op, reader->lane,
					       VGPU_SPACE_GENERIC, VGPU_ACCESS_READ, sizeof(u32),
					       reader->address);
			return false;
		}
		reader->address += done * sizeof(u32);
		words += done;
		count -= done;
	}
	return true;
}

static enum vgpu_child_status launch_for_lane(struct reader *reader)
{
	struct vgpu_children *children = reader->gang->sm->grid->children;
	struct vgpu_child_launch descriptor;

	if (!children || !read_words(reader, (u32 *)&descriptor, sizeof(descriptor) / sizeof(u32)))
		return VGPU_CHILD_POOL_FULL;
	return vgpu_children_add(children, &descriptor, read_words, reader);
}

VGPU_HANDLER(launch)
{
	struct vgpu_value *address = vgpu_operand(gang, op, 1);
	u32 *status = vgpu_set_varying(vgpu_operand(gang, op, 0), 32);
	struct reader reader = { gang, { op, address, VGPU_ACCESS_READ, sizeof(u32) }, 0, 0 };

	for_each_bit(warp, gang->warps) {
		for_each_bit(lane, gang->active.warp[warp]) {
			reader.lane = warp * VGPU_WARP_SIZE + lane;
			reader.address = vgpu_value_lane(address, reader.lane);
			status[reader.lane] = launch_for_lane(&reader);
			if (gang->state == VGPU_GANG_FAULTED)
				return;
		}
	}
}
