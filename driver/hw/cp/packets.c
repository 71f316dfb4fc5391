// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The command parser: what makes a packet well-formed. */
#include "packets.h"

/* The fields that every launch packet has. */
#define SHORTEST_LAUNCH offsetof(struct vgpu_packet_launch, cluster)

static int check_launch(const struct vgpu_packet *header, char *why)
{
	const struct vgpu_packet_launch *packet = (const void *)header;

	if (packet->param_offset < SHORTEST_LAUNCH || packet->param_offset > header->size ||
	    packet->param_offset % 8)
		return vgpu_refuse(why, -EINVAL, "the parameters cannot start at byte %u",
				   packet->param_offset);
	if (packet->child_pool_size > VGPU_MAX_CHILD_POOL_SIZE ||
	    packet->child_pool_size % VGPU_CHILD_CHUNK_SIZE)
		return vgpu_refuse(
			why, -EINVAL,
			"a pool of %u bytes for children is not a multiple of %u up to %u",
			packet->child_pool_size, VGPU_CHILD_CHUNK_SIZE, VGPU_MAX_CHILD_POOL_SIZE);
	if (packet->tx_log_size > VGPU_MAX_TX_LOG_SIZE)
		return vgpu_refuse(why, -EINVAL, "a transaction's log of %u words is more than %u",
				   packet->tx_log_size, VGPU_MAX_TX_LOG_SIZE);
	if (packet->counters % VGPU_COUNTERS_ALIGN)
		return vgpu_refuse(why, -EINVAL, "counters cannot start at %#llx",
				   packet->counters);
	if (packet->param_offset >= sizeof(*packet) && packet->pad)
		return vgpu_refuse(why, -EINVAL, "padding is not zero");
	return 0;
}

static int check_box(const char *what, const struct vgpu_packet_region *region, u64 width,
		     u32 height, u32 depth, char *why)
{
	u64 bytes, rows, slices, end;

	if (!width || !height || !depth)
		return 0;
	if (check_mul_overflow(width, (u64)height * depth, &bytes) || bytes > VGPU_MMU_LIMIT ||
	    check_mul_overflow(region->row_pitch, (u64)height - 1, &rows) ||
	    check_mul_overflow(region->slice_pitch, (u64)depth - 1, &slices) ||
	    check_add_overflow(region->address, width, &end) ||
	    check_add_overflow(end, rows, &end) || check_add_overflow(end, slices, &end) ||
	    end > VGPU_MMU_LIMIT)
		return vgpu_refuse(why, -EINVAL, "the %s does not fit in the address space", what);
	return 0;
}

static int check_copy(const struct vgpu_packet *header, char *why)
{
	const struct vgpu_packet_copy *copy = (const void *)header;

	if (check_box("source", &copy->src, copy->width, copy->height, copy->depth, why))
		return -EINVAL;
	return check_box("destination", &copy->dst, copy->width, copy->height, copy->depth, why);
}

static int check_fill(const struct vgpu_packet *header, char *why)
{
	const struct vgpu_packet_fill *fill = (const void *)header;
	u32 size = fill->pattern_size;

	if (!is_power_of_2(size) || size > sizeof(fill->pattern))
		return vgpu_refuse(why, -EINVAL, "a pattern cannot have %u bytes", size);
	if (!IS_ALIGNED(fill->width, size))
		return vgpu_refuse(why, -EINVAL,
				   "a row of %llu bytes is not a multiple of the pattern's %u",
				   fill->width, size);
	if (fill->pad || memchr_inv(fill->pattern + size, 0, sizeof(fill->pattern) - size))
		return vgpu_refuse(why, -EINVAL, "padding is not zero");
	return check_box("destination", &fill->dst, fill->width, fill->height, fill->depth, why);
}

static_assert(offsetof(struct vgpu_packet_timestamp, address) ==
		      offsetof(struct vgpu_packet_fence, address),
	      "both are read as a timestamp");

static int check_store(const struct vgpu_packet *header, char *why)
{
	const struct vgpu_packet_timestamp *store = (const void *)header;

	if (store->address % 8)
		return vgpu_refuse(why, -EINVAL, "address %#llx is not a multiple of 8",
				   store->address);
	return 0;
}

static const struct packet_format {
	u32 size;
	u32 flags;
	int (*check)(const struct vgpu_packet *header, char *why);
} formats[] = {
	[VGPU_PACKET_LAUNCH] = { SHORTEST_LAUNCH, VGPU_LAUNCH_COOPERATIVE, check_launch },
	[VGPU_PACKET_COPY] = { sizeof(struct vgpu_packet_copy), 0, check_copy },
	[VGPU_PACKET_FILL] = { sizeof(struct vgpu_packet_fill), 0, check_fill },
	[VGPU_PACKET_TIMESTAMP] = { sizeof(struct vgpu_packet_timestamp), 0, check_store },
	[VGPU_PACKET_FENCE] = { sizeof(struct vgpu_packet_fence), 0, check_store },
};

static bool sets_unknown_fields(const struct vgpu_packet *packet, u32 known)
{
	u32 end = packet->size;

	if (packet->type == VGPU_PACKET_LAUNCH) {
		end = ((const struct vgpu_packet_launch *)packet)->param_offset;
		known = min_t(u32, end, sizeof(struct vgpu_packet_launch));
	}
	return memchr_inv((const u8 *)packet + known, 0, end - known);
}

/**
 * vgpu_packet_check() - Check a packet, as far as that can be done without its program
 * @packet: 8-byte aligned and out of the client's reach, but not trusted.
 * @size: The bytes from there to the end of the job.
 * @why: Gets a sentence if it is refused.
 *
 * Return: 0 or -EINVAL.
 */
int vgpu_packet_check(const struct vgpu_packet *packet, size_t size, char why[VGPU_REJECTION_SIZE])
{
	const struct packet_format *format;

	if (size < sizeof(*packet) || packet->size > size)
		return vgpu_refuse(why, -EINVAL, "it runs past the end of the job");
	if (!packet->type || packet->type >= ARRAY_SIZE(formats))
		return vgpu_refuse(why, -EINVAL, "type %u is unknown", packet->type);

	format = &formats[array_index_nospec(packet->type, ARRAY_SIZE(formats))];
	if (packet->size < format->size || packet->size % 8)
		return vgpu_refuse(why, -EINVAL, "its size, %u, is not a multiple of 8 from %u up",
				   packet->size, format->size);
	if (packet->flags & ~format->flags)
		return vgpu_refuse(why, -EINVAL, "flags %#x are unknown",
				   packet->flags & ~format->flags);
	if (format->check(packet, why))
		return -EINVAL;
	if (sets_unknown_fields(packet, format->size))
		return vgpu_refuse(why, -EINVAL, "it sets fields that this device does not know");
	return 0;
}
