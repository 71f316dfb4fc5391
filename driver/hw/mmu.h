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
struct vgpu_mmu_table;

/* Returns the mapping that holds @address, or NULL. */
const struct vgpu_mapping *vgpu_mmu_find(const struct vgpu_mmu_table *table, u64 address);

#endif
