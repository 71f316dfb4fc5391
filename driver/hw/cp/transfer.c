// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The packets that only move bytes: copy, fill, timestamp and fence. */
#include "transfer.h"

/* A step moves no more than either of these. */
#define CHUNK_BYTES (256u << 10)
#define CHUNK_ROWS 1024
/* A fill repeats its own first bytes, as many as stay in the cache. */
#define FILL_BLOCK_BYTES (16u << 10)

/* What copies and fills have in common. A copy has @src, and a fill has @fill. */
struct box {
	const struct vgpu_packet_region *dst;
	const struct vgpu_packet_region *src;
	const struct vgpu_packet_fill *fill;
	u64 width;
	u32 height;
	u32 depth;
};

static struct box box_of(const struct vgpu_packet *packet)
{
	const struct vgpu_packet_copy *copy = (const void *)packet;
	const struct vgpu_packet_fill *fill = (const void *)packet;

	if (packet->type == VGPU_PACKET_COPY)
		return (struct box){ &copy->dst,  &copy->src,	NULL,
				     copy->width, copy->height, copy->depth };
	return (struct box){ &fill->dst, NULL, fill, fill->width, fill->height, fill->depth };
}

/**
 * vgpu_transfer_begin() - Start on a copy or fill
 * @transfer: State that no thread is using.
 * @packet: A checked packet, which stays until the last step has ended.
 */
void vgpu_transfer_begin(struct vgpu_transfer *transfer, const struct vgpu_packet *packet)
{
	struct box box = box_of(packet);

	transfer->packet = packet;
	transfer->size = box.width * box.height * box.depth;
	transfer->chunk = min_t(u64, box.width, CHUNK_BYTES / CHUNK_ROWS) * CHUNK_ROWS;
	transfer->next = 0;
}

/**
 * vgpu_transfer_left() - Tell how much of a copy or fill could go to another thread
 * @transfer: One that has begun.
 *
 * Return: The bytes that no step has taken.
 */
u64 vgpu_transfer_left(const struct vgpu_transfer *transfer)
{
	return transfer->size - READ_ONCE(transfer->next);
}

/* Returns where @address is and cuts *@size to what follows it there, or faults and returns NULL. */
static u8 *translate(const struct vgpu_mmu_table *table, struct vgpu_fault *fault, u64 address,
		     u64 *size, enum vgpu_access access)
{
	const struct vgpu_mapping *mapping = vgpu_mmu_find(table, address);
	u64 offset;

	if (!mapping || (access == VGPU_ACCESS_WRITE && !mapping->writable)) {
		*fault = (struct vgpu_fault){
			.reason = mapping ? VGPU_FAULT_READ_ONLY : VGPU_FAULT_ADDRESS,
			.access = access,
			.space = VGPU_SPACE_GLOBAL,
			.size = *size,
			.address = address,
		};
		return NULL;
	}
	offset = array_index_nospec(address - mapping->address, mapping->size);
	*size = min(*size, mapping->size - offset);
	return mapping->host + offset;
}

static void fill_span(const struct vgpu_packet_fill *fill, u8 *dst, u64 column, u64 size)
{
	u64 done = min_t(u64, size, fill->pattern_size);

	if (!memchr_inv(fill->pattern, fill->pattern[0], fill->pattern_size)) {
		memset(dst, fill->pattern[0], size);
		return;
	}

	for (u64 i = 0; i < done; i++)
		dst[i] = fill->pattern[(column + i) & (fill->pattern_size - 1)];
	while (done < size) {
		u64 more = min_t(u64, min(done, size - done), FILL_BLOCK_BYTES);

		memcpy(dst + done, dst, more);
		done += more;
	}
}

static u64 row_address(const struct box *box, const struct vgpu_packet_region *region, u64 row)
{
	return region->address + row / box->height * region->slice_pitch +
	       row % box->height * region->row_pitch;
}

/* Moves bytes from @position on, to the end of a row or mapping at most. Returns how many, or 0. */
static u64 move_span(const struct vgpu_mmu_table *table, struct vgpu_fault *fault,
		     const struct box *box, u64 position, u64 end)
{
	u64 row = position / box->width, column = position % box->width;
	u64 size = min(end - position, box->width - column);
	const u8 *src = NULL;
	u8 *dst;

	if (box->src) {
		src = translate(table, fault, row_address(box, box->src, row) + column, &size,
				VGPU_ACCESS_READ);
		if (!src)
			return 0;
	}
	dst = translate(table, fault, row_address(box, box->dst, row) + column, &size,
			VGPU_ACCESS_WRITE);
	if (!dst)
		return 0;

	if (!src)
		fill_span(box->fill, dst, column, size);
	else if (dst < src + size && src < dst + size)
		memmove(dst, src, size);
	else
		memcpy(dst, src, size); /* the kernel's memmove() is slower */
	return size;
}

/**
 * vgpu_transfer_step() - Take the next chunk of a copy or fill, and move it
 * @transfer: One that has begun.
 * @table: The address space.
 * @fault: Gets the bad access, if there is one.
 *
 * Context: In a slice, with no lock held.
 * Return: VGPU_SM_BUSY if chunks are left, VGPU_SM_DONE or VGPU_SM_FAULT.
 */
enum vgpu_sm_status vgpu_transfer_step(struct vgpu_transfer *transfer,
				       const struct vgpu_mmu_table *table, struct vgpu_fault *fault)
{
	struct box box = box_of(transfer->packet);
	u64 position = READ_ONCE(transfer->next);
	u64 end;

	do {
		end = min(position + transfer->chunk, transfer->size);
	} while (!try_cmpxchg(&transfer->next, &position, end));

	while (position < end) {
		u64 moved = move_span(table, fault, &box, position, end);

		if (!moved)
			return VGPU_SM_FAULT;
		position += moved;
	}
	return end == transfer->size ? VGPU_SM_DONE : VGPU_SM_BUSY;
}

/**
 * vgpu_store_step() - Run a timestamp or fence packet
 * @packet: A checked packet.
 * @table: The address space.
 * @fault: Gets the bad access, if there is one.
 *
 * Context: In a slice, with no lock held.
 * Return: VGPU_SM_DONE or VGPU_SM_FAULT.
 */
enum vgpu_sm_status vgpu_store_step(const struct vgpu_packet *packet,
				    const struct vgpu_mmu_table *table, struct vgpu_fault *fault)
{
	const struct vgpu_packet_timestamp *timestamp = (const void *)packet;
	const struct vgpu_packet_fence *fence = (const void *)packet;
	u64 value = packet->type == VGPU_PACKET_FENCE ? fence->value : vgpu_os_now_ns();
	u64 size = sizeof(value);
	u64 *dst = (u64 *)translate(table, fault, timestamp->address, &size, VGPU_ACCESS_WRITE);

	if (!dst)
		return VGPU_SM_FAULT;
	/* Pairs with the acquire of a host thread that polls the word. */
	smp_store_release(dst, value);
	return VGPU_SM_DONE;
}
