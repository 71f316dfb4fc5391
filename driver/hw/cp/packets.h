/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The command parser. */
#ifndef VGPU_HW_CP_PACKETS_H
#define VGPU_HW_CP_PACKETS_H

#include "../hw.h"

int vgpu_packet_check(const struct vgpu_packet *packet, size_t size, char why[VGPU_REJECTION_SIZE]);

#endif
