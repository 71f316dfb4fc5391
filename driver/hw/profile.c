// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "profile.h"
#include "sm.h"

const struct vgpu_profile vgpu_base_profile = VGPU_BASE_PROFILE;

static bool shared_memory_fits(const struct vgpu_profile *profile)
{
	u64 block_size = (u64)profile->block_shared_size + profile->reserved_shared_size;

	return profile->sm_shared_size <= VGPU_MAX_SHARED_SIZE &&
	       block_size <= profile->sm_shared_size && is_power_of_2(profile->shared_granule) &&
	       profile->shared_granule >= VGPU_SM_ALIGN &&
	       profile->sm_shared_size % profile->shared_granule == 0;
}

/**
 * vgpu_profile_fits() - Hold a profile against the engine's ceilings.
 * @profile: The profile.
 *
 * Return: Whether an SM can hold all that @profile promises, and that includes its largest block.
 */
bool vgpu_profile_fits(const struct vgpu_profile *profile)
{
	return profile->sm_blocks >= 1 && profile->sm_blocks <= VGPU_BLOCK_SLOTS &&
	       profile->sm_warps >= VGPU_MAX_BLOCK_WARPS && profile->sm_warps <= VGPU_WARP_SLOTS &&
	       shared_memory_fits(profile) &&
	       profile->cluster_blocks <= profile->large_cluster_blocks &&
	       profile->large_cluster_blocks <= VGPU_MAX_CLUSTER_BLOCKS && !profile->pad;
}
