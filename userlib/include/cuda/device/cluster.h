/* SPDX-License-Identifier: MIT */
/* What came with compute capability 9.0: clusters of blocks, and grids that overlap. */
#ifndef VGPU_CUDA_DEVICE_CLUSTER_H
#define VGPU_CUDA_DEVICE_CLUSTER_H

#include "basics.h"

/* clang-format off */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define __VGPU_CLUSTER_VECTOR(name, reg)						\
	__VGPU_DEVICE dim3 __cluster##name()						\
	{										\
		return dim3(__nvvm_read_ptx_sreg_##reg##_x(), __nvvm_read_ptx_sreg_##reg##_y(), \
			    __nvvm_read_ptx_sreg_##reg##_z());				\
	}

__VGPU_CLUSTER_VECTOR(Dim, cluster_nctaid)
__VGPU_CLUSTER_VECTOR(RelativeBlockIdx, cluster_ctaid)
__VGPU_CLUSTER_VECTOR(GridDimInClusters, nclusterid)
__VGPU_CLUSTER_VECTOR(Idx, clusterid)
__VGPU_DEVICE unsigned int __clusterRelativeBlockRank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
__VGPU_DEVICE unsigned int __clusterSizeInBlocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }
__VGPU_DEVICE unsigned int __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }

__VGPU_DEVICE unsigned int __isCtaShared(const void *p) { return __isShared(p); }
__VGPU_DEVICE unsigned int __isClusterShared(const void *p) { return __nvvm_isspacep_shared_cluster(p); }
__VGPU_DEVICE unsigned int __cluster_query_shared_rank(const void *p)
{
	return __nvvm_getctarank((void *)p);
}
__VGPU_DEVICE void *__cluster_map_shared_rank(const void *p, unsigned int rank)
{
	void *mapped;

	__asm__("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(p), "r"(rank));
	return mapped;
}

#define __VGPU_ORDERED(name, op) __VGPU_DEVICE void name() { __asm__ volatile(op ";" ::: "memory"); }

__VGPU_ORDERED(__cluster_barrier_arrive, "barrier.cluster.arrive")
__VGPU_ORDERED(__cluster_barrier_arrive_relaxed, "barrier.cluster.arrive.relaxed")
__VGPU_ORDERED(__cluster_barrier_wait, "barrier.cluster.wait")
__VGPU_ORDERED(__threadfence_cluster, "fence.sc.cluster")
__VGPU_ORDERED(cudaGridDependencySynchronize, "griddepcontrol.wait")
__VGPU_ORDERED(cudaTriggerProgrammaticLaunchCompletion, "griddepcontrol.launch_dependents")
#endif
/* clang-format on */

#endif
