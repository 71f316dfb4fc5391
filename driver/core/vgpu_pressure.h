/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Keeps a client that takes too much of the system's memory from harming others. */
#ifndef VGPU_PRESSURE_H
#define VGPU_PRESSURE_H

#include <linux/types.h>

struct mm_struct;

int vgpu_make_room(size_t size);

struct mm_struct *vgpu_mm_grab(void);
void vgpu_rss_add(struct mm_struct *mm, size_t size);
void vgpu_rss_sub(struct mm_struct *mm, size_t size);

#endif
