/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A client's GPU address space, as the SMs read it. */
#ifndef VGPU_HW_MMU_H
#define VGPU_HW_MMU_H

#include "os/os.h"

/* Whole pages that are contiguous both for the GPU and for the engine. */
struct vgpu_mapping {
	u64 address;
	u64 size;
	u8 *host;
	bool writable;
};

/* A snapshot of an address space. It and its mappings are valid until the slice ends. */
struct vgpu_mmu_table {
	/* Slices that read it. All else is constant while it is published or has readers. */
	u32 nr_readers;
	u32 capacity;
	u32 nr_mappings;
	/* In ascending order. */
	struct vgpu_mapping mappings[];
};

struct vgpu_mmu_table *vgpu_mmu_alloc(u32 capacity);

u32 vgpu_mmu_search(const struct vgpu_mmu_table *table, u64 address);

/* Returns the mapping that holds @address, or NULL. */
const struct vgpu_mapping *vgpu_mmu_find(const struct vgpu_mmu_table *table, u64 address);

#endif
