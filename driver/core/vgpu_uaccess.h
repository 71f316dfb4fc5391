/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Copying the uAPI's extensible structs, arrays and messages. Call these with no lock held. */
#ifndef VGPU_UACCESS_H
#define VGPU_UACCESS_H

#include <linux/types.h>

#include "vgpu_drm.h"

void *vgpu_copy_bytes_in(u64 pointer, size_t size);

void *vgpu_copy_array_in(const struct drm_vgpu_array *array, size_t size, u32 max_count);

int vgpu_copy_struct_in(void *data, size_t size, u64 pointer, u32 user_size);

int vgpu_copy_struct_out(u64 pointer, u32 room, const void *data, size_t size);

void vgpu_copy_message_out(const struct drm_vgpu_message *message, const char *text);

#endif
