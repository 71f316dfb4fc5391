/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/* Which GPU the device plays: a compute capability, and the limits that follow from it. */
#ifndef _UAPI_VGPU_PROFILE_H
#define _UAPI_VGPU_PROFILE_H

#include "vgpu_packets.h"

/**
 * struct vgpu_profile - The limits of one generation of GPU. Fields may be appended.
 * @capability: The compute capability, as 10 * major + minor. The engine never looks at it.
 * @sm_blocks: Blocks that an SM keeps resident.
 * @sm_warps: Warps that an SM keeps resident.
 * @sm_registers: Registers of 32 bits in an SM. The engine does not run out of them.
 * @sm_shared_size: Bytes of shared memory in an SM.
 * @block_shared_size: The most of those that one block can have.
 * @default_shared_size: The most that the APIs give a block whose kernel has not asked for more.
 * @shared_granule: A block's shared memory is rounded up to this power of two.
 * @reserved_shared_size: Bytes of shared memory that a block has besides, for the system's use.
 *	A launch may include them. The engine sets none aside for one that does not.
 * @register_granule: A warp's registers are rounded up to a multiple of this; 0 is 1.
 * @register_files: @sm_registers are in so many equal files, and a warp's are all in one; 0 is 1.
 * @cluster_blocks: The most blocks in a cluster, or 0 if there are no clusters.
 * @large_cluster_blocks: The most that the APIs allow a kernel which has asked for more.
 * @pad: Zero.
 */
struct vgpu_profile {
	__u32 capability;
	__u32 sm_blocks;
	__u32 sm_warps;
	__u32 sm_registers;
	__u32 sm_shared_size;
	__u32 block_shared_size;
	__u32 default_shared_size;
	__u32 shared_granule;
	__u32 reserved_shared_size;
	__u32 register_granule;
	__u32 register_files;
	__u32 cluster_blocks;
	__u32 large_cluster_blocks;
	__u32 pad;
};

/* The oldest GPU that vgpu plays. Code that must run on every profile is compiled for it. */
#define VGPU_BASE_CAPABILITY 75

/* clang-format off */
#define VGPU_BASE_PROFILE { \
	.capability = VGPU_BASE_CAPABILITY, \
	.sm_blocks = VGPU_SM_BLOCKS, \
	.sm_warps = VGPU_SM_WARPS, \
	.sm_registers = 64 << 10, \
	.sm_shared_size = VGPU_SM_SHARED_SIZE, \
	.block_shared_size = VGPU_SM_SHARED_SIZE, \
	.default_shared_size = 48 << 10, \
	.shared_granule = 256, \
	.register_granule = 256, \
	.register_files = 4, \
}

/* What the GPUs from 8.0 on have in common. */
#define VGPU_LATER_PROFILE(number, blocks, warps, shared_kib, cluster, large_cluster) { \
	.capability = (number), \
	.sm_blocks = (blocks), \
	.sm_warps = (warps), \
	.sm_registers = 64 << 10, \
	.sm_shared_size = (shared_kib) << 10, \
	.block_shared_size = ((shared_kib) - 1) << 10, \
	.default_shared_size = 48 << 10, \
	.shared_granule = 128, \
	.reserved_shared_size = 1 << 10, \
	.register_granule = 256, \
	.register_files = 4, \
	.cluster_blocks = (cluster), \
	.large_cluster_blocks = (large_cluster), \
}

/* The GPUs that libvgpu plays, oldest first, to initialise an array of struct vgpu_profile. */
#define VGPU_PROFILES { \
	VGPU_BASE_PROFILE, \
	VGPU_LATER_PROFILE(80,  32, 64, 164, 0, 0), \
	VGPU_LATER_PROFILE(86,  16, 48, 100, 0, 0), \
	VGPU_LATER_PROFILE(89,  24, 48, 100, 0, 0), \
	VGPU_LATER_PROFILE(90,  32, 64, 228, 8, 16), \
	VGPU_LATER_PROFILE(100, 32, 64, 228, 8, 16), \
	VGPU_LATER_PROFILE(120, 24, 48, 100, 8, 8), \
}
/* clang-format on */

/* What an SM runs out of. */
enum vgpu_sm_limit {
	VGPU_SM_LIMIT_WARPS,
	VGPU_SM_LIMIT_BLOCKS,
	VGPU_SM_LIMIT_SHARED,
	VGPU_SM_LIMIT_REGISTERS,
};

static inline const char *vgpu_sm_limit_name(enum vgpu_sm_limit limit)
{
	switch (limit) {
	case VGPU_SM_LIMIT_WARPS:
		return "warps";
	case VGPU_SM_LIMIT_BLOCKS:
		return "blocks";
	case VGPU_SM_LIMIT_SHARED:
		return "shared memory";
	case VGPU_SM_LIMIT_REGISTERS:
		return "registers";
	}
	return "unknown";
}

/**
 * struct vgpu_occupancy - How many blocks of a launch an SM keeps resident.
 * @blocks: That number; 0 if one block is too large.
 * @limit: The first &enum vgpu_sm_limit that forbids one more.
 */
struct vgpu_occupancy {
	__u32 blocks;
	__u32 limit;
};

/* What a block that asks for @size bytes of shared memory takes. */
static inline __u32 vgpu_shared_allocation(const struct vgpu_profile *profile, __u32 size)
{
	return (size + profile->shared_granule - 1) & ~(profile->shared_granule - 1);
}

/* How many warps an SM has registers for, if each thread has @registers, which is not 0. */
static inline __u32 vgpu_register_warps(const struct vgpu_profile *profile, __u32 registers)
{
	__u32 granule = profile->register_granule ? profile->register_granule : 1;
	__u32 files = profile->register_files ? profile->register_files : 1;
	__u32 granules = (registers * VGPU_WARP_SIZE - 1) / granule + 1;

	return profile->sm_registers / files / granule / granules * files;
}

/**
 * vgpu_occupancy() - Fit blocks into an SM.
 * @profile: The SM's limits.
 * @threads: Threads of a block, from 1 to VGPU_MAX_BLOCK_THREADS.
 * @shared_size: Bytes of shared memory of a block, static, dynamic and reserved; below 2 GiB.
 * @registers: Registers of a thread, below 65,536; 0 to leave them out of account.
 *
 * Return: How many blocks fit, and why no more do.
 */
static inline struct vgpu_occupancy vgpu_occupancy(const struct vgpu_profile *profile,
						   __u32 threads, __u32 shared_size,
						   __u32 registers)
{
	__u32 warps = (threads + VGPU_WARP_SIZE - 1) / VGPU_WARP_SIZE;
	/* By enum vgpu_sm_limit. */
	const __u32 fit[] = {
		/* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no block is empty. */
		profile->sm_warps / warps,
		profile->sm_blocks,
		shared_size ?
			profile->sm_shared_size / vgpu_shared_allocation(profile, shared_size) :
			~0u,
		registers ? vgpu_register_warps(profile, registers) / warps : ~0u,
	};
	struct vgpu_occupancy result = { fit[0], 0 };

	for (__u32 limit = 1; limit <= VGPU_SM_LIMIT_REGISTERS; limit++) {
		if (fit[limit] < result.blocks) {
			result.blocks = fit[limit];
			result.limit = limit;
		}
	}
	return result;
}

/**
 * vgpu_profile_sms() - Count the SMs that a context has
 * @profile: The GPU that it plays.
 * @nr_sms: The device's own number, which still bounds how many of a grid's run at a time.
 *
 * No GPU has fewer SMs than a cluster has blocks, and programs divide the one by the other.
 *
 * Return: That number.
 */
static inline __u32 vgpu_profile_sms(const struct vgpu_profile *profile, __u32 nr_sms)
{
	return nr_sms > profile->cluster_blocks ? nr_sms : profile->cluster_blocks;
}

#endif
