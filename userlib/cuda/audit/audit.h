/* SPDX-License-Identifier: MIT */
#ifndef VGPU_CUDA_AUDIT_H
#define VGPU_CUDA_AUDIT_H

#include <link.h>

/* For each object that the program starts with. It may start the program again. */
void make_room_for_tls(const struct link_map *object);

#endif
