/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The profiles that the engine can play. It knows their limits, and never a generation. */
#ifndef VGPU_HW_PROFILE_H
#define VGPU_HW_PROFILE_H

#include "os/os.h"
#include "vgpu_profile.h"

/* The engine's own ceilings: an SM has an array of block slots, and a u64 has a bit for each warp. */
#define VGPU_BLOCK_SLOTS 32
#define VGPU_WARP_SLOTS 64

/* That of a context which asks for no other. */
extern const struct vgpu_profile vgpu_base_profile;

bool vgpu_profile_fits(const struct vgpu_profile *profile);

#endif
