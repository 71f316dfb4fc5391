/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The packets that only move bytes. */
#ifndef VGPU_HW_CP_TRANSFER_H
#define VGPU_HW_CP_TRANSFER_H

#include "../sm.h"

/**
 * struct vgpu_transfer - A copy or fill in progress, which several threads can share
 *
 * Its bytes are numbered row by row, as if the rows of its box had no gaps between them.
 */
struct vgpu_transfer {
	/** @packet: The copy or fill. */
	const struct vgpu_packet *packet;

	/** @size: The bytes of the box. */
	u64 size;

	/** @chunk: How many a step moves. */
	u64 chunk;

	/** @next: The first byte that no thread has taken. Threads advance it atomically. */
	u64 next;
};

void vgpu_transfer_begin(struct vgpu_transfer *transfer, const struct vgpu_packet *packet);
u64 vgpu_transfer_left(const struct vgpu_transfer *transfer);
enum vgpu_sm_status vgpu_transfer_step(struct vgpu_transfer *transfer,
				       const struct vgpu_mmu_table *table,
				       struct vgpu_fault *fault);
enum vgpu_sm_status vgpu_store_step(const struct vgpu_packet *packet,
				    const struct vgpu_mmu_table *table, struct vgpu_fault *fault);

#endif
