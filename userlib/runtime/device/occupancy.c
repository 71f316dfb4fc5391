// SPDX-License-Identifier: MIT
/* What an SM of the GPU that is played would hold. The engine holds at least as much. */
#include "device.h"

uint32_t registers_for(const struct vgpu_profile *profile, size_t warps)
{
	uint32_t registers = MAX_THREAD_REGISTERS;

	while (registers > 1 && vgpu_register_warps(profile, registers) < warps)
		registers--;
	return registers;
}

/*
 * NVIDIA's compiler may need fewer registers for a kernel than ours has taken. So they never forbid
 * a launch, and one block always fits.
 */
struct vgpu_occupancy occupancy_on(const struct vgpu_profile *profile, size_t threads,
				   size_t shared, uint32_t registers)
{
	size_t warps = round_up(threads, VGPU_WARP_SIZE) / VGPU_WARP_SIZE;

	if (registers && vgpu_register_warps(profile, registers) < warps)
		registers = registers_for(profile, warps);
	return vgpu_occupancy(profile, threads, shared + profile->reserved_shared_size, registers);
}

/* The sizes, in KiB, at which an SM can divide its memory between shared memory and cache. */
static const uint32_t carveouts[] = { 8, 16, 32, 64, 100, 132, 164, 196 };

uint32_t shared_carveout(const struct vgpu_profile *profile, int percent, size_t shared)
{
	size_t wanted = max_size(shared + profile->reserved_shared_size,
				 (size_t)profile->sm_shared_size * percent / 100);

	if (profile->capability == VGPU_BASE_CAPABILITY)
		wanted = max_size(wanted, 32 * KIB);
	for (size_t i = 0; percent >= 0 && i < ARRAY_SIZE(carveouts); i++)
		if (wanted <= carveouts[i] * KIB)
			return min_size(carveouts[i] * KIB, profile->sm_shared_size);
	return profile->sm_shared_size;
}
