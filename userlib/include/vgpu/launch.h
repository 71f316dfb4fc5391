/* SPDX-License-Identifier: MIT */
/* Kernel launches and the occupancy calculator. */
#ifndef VGPU_API_LAUNCH_H
#define VGPU_API_LAUNCH_H

#include "error.h"

/* @args points at each argument in turn; they are copied before the call returns. */
VGPU_API vgpuError_t vgpuLaunchKernel(vgpuFunction_t function, vgpuDim3 grid, vgpuDim3 block,
				      void **args, size_t sharedBytes, vgpuStream_t stream);
/* All blocks are resident together and can synchronise, or the launch fails. */
VGPU_API vgpuError_t vgpuLaunchCooperativeKernel(vgpuFunction_t function, vgpuDim3 grid,
						 vgpuDim3 block, void **args, size_t sharedBytes,
						 vgpuStream_t stream);

#define vgpuLaunchCooperative 1u
/*
 * The kernel itself waits for the one before it in the stream, with griddepcontrol. It still starts
 * only when that has ended, but `vgpu check` takes the two to overlap.
 */
#define vgpuLaunchDependent 2u

typedef struct vgpuKernelParams {
	vgpuFunction_t function;
	vgpuDim3 grid;
	vgpuDim3 block;
	size_t sharedBytes;
	/* Either @args, or the parameters already laid out in @buffer. */
	void **args;
	const void *buffer;
	size_t bufferSize;
	unsigned int flags;
	/* What the kernel reads in %envreg4 to %envreg7. */
	uint32_t env[4];
	/* Blocks of a cluster. All 0 leaves that to the kernel, which may have no clusters. */
	vgpuDim3 cluster;
	uint32_t reserved[6];
} vgpuKernelParams;

VGPU_API vgpuError_t vgpuLaunchKernelEx(const vgpuKernelParams *params, vgpuStream_t stream);

VGPU_API vgpuError_t vgpuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
								   vgpuFunction_t function,
								   int blockSize,
								   size_t sharedBytes);

/* @sharedBytesFor, if not NULL, replaces @sharedBytes. @blockSizeLimit is 0 for none. */
VGPU_API vgpuError_t vgpuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize,
							vgpuFunction_t function,
							size_t (*sharedBytesFor)(int blockSize),
							size_t sharedBytes, int blockSizeLimit);
VGPU_API vgpuError_t vgpuOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes,
							       vgpuFunction_t function, int blocks,
							       int blockSize);

/*
 * For a launch like @params, whose arguments do not matter: how many clusters the device keeps
 * resident, and how many blocks a cluster could have. A launch with no clusters has 0 resident.
 */
VGPU_API vgpuError_t vgpuOccupancyMaxActiveClusters(int *clusters, const vgpuKernelParams *params);
VGPU_API vgpuError_t vgpuOccupancyMaxPotentialClusterSize(int *blocks,
							  const vgpuKernelParams *params);

#endif
