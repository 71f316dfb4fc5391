/* SPDX-License-Identifier: MIT */
/* Cooperative groups: the grid, the cluster, the block, and groups of lanes of one warp. */
#ifndef VGPU_CUDA_COOPERATIVE_GROUPS_H
#define VGPU_CUDA_COOPERATIVE_GROUPS_H

#pragma GCC system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
#define __VGPU_METHOD __device__ __VGPU_INLINE

/* clang-format off */
namespace cooperative_groups {

__VGPU_DEVICE unsigned int __lane() { return __nvvm_read_ptx_sreg_laneid(); }
__VGPU_DEVICE unsigned int __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__VGPU_DEVICE unsigned int __rank_in_block()
{
	return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/* The block, or some lanes of a warp. */
class thread_group {
public:
	unsigned int __mask; /* 0 for the block */

	__VGPU_METHOD explicit thread_group(unsigned int mask) : __mask(mask) {}
	__VGPU_METHOD unsigned int size() const { return __mask ? __popc(__mask) : __block_size(); }
	__VGPU_METHOD unsigned int num_threads() const { return size(); }
	__VGPU_METHOD unsigned int thread_rank() const
	{
		return __mask ? __popc(__mask & ((1u << __lane()) - 1)) : __rank_in_block();
	}
	__VGPU_METHOD void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }
};

class thread_block : public thread_group {
public:
	__VGPU_METHOD thread_block() : thread_group(0) {}
	__VGPU_DEVICE unsigned int size() { return __block_size(); }
	__VGPU_DEVICE unsigned int num_threads() { return __block_size(); }
	__VGPU_DEVICE unsigned int thread_rank() { return __rank_in_block(); }
	__VGPU_DEVICE void sync() { __syncthreads(); }
	__VGPU_DEVICE dim3 group_index() { return blockIdx; }
	__VGPU_DEVICE dim3 thread_index() { return threadIdx; }
	__VGPU_DEVICE dim3 group_dim() { return blockDim; }
	__VGPU_DEVICE dim3 dim_threads() { return blockDim; }
};

/*
 * What groups of lanes can do. @Group says which lane has a rank (__lane_of), and turns a mask of
 * lanes into one of ranks (__to_ranks).
 */
template <class Group> class __lane_group : public thread_group {
	unsigned int __index, __siblings;

	__VGPU_METHOD const Group &__self() const { return static_cast<const Group &>(*this); }

public:
	__VGPU_METHOD __lane_group(unsigned int mask, unsigned int index, unsigned int siblings)
		: thread_group(mask), __index(index), __siblings(siblings) {}
	__VGPU_METHOD void sync() const { __syncwarp(__mask); }
	__VGPU_METHOD unsigned int meta_group_rank() const { return __index; }
	__VGPU_METHOD unsigned int meta_group_size() const { return __siblings; }
	__VGPU_METHOD int any(int vote) const { return __any_sync(__mask, vote); }
	__VGPU_METHOD int all(int vote) const { return __all_sync(__mask, vote); }
	__VGPU_METHOD unsigned int ballot(int vote) const
	{
		return __self().__to_ranks(__ballot_sync(__mask, vote));
	}
	template <class T> __VGPU_METHOD unsigned int match_any(T value) const
	{
		return __self().__to_ranks(__match_any_sync(__mask, value));
	}
	template <class T> __VGPU_METHOD unsigned int match_all(T value, int &same) const
	{
		return __self().__to_ranks(__match_all_sync(__mask, value, &same));
	}
	template <class T> __VGPU_METHOD T shfl(T value, unsigned int rank) const
	{
		return __vgpu__shfl(__mask, value, __self().__lane_of(rank % __self().size()), 32);
	}
	template <class T> __VGPU_METHOD T shfl_up(T value, unsigned int delta) const
	{
		unsigned int rank = __self().thread_rank();

		return shfl(value, rank >= delta ? rank - delta : rank);
	}
	template <class T> __VGPU_METHOD T shfl_down(T value, unsigned int delta) const
	{
		unsigned int rank = __self().thread_rank();

		return shfl(value, rank + delta < __self().size() ? rank + delta : rank);
	}
};

class coalesced_group : public __lane_group<coalesced_group> {
public:
	using __lane_group::__lane_group;

	__VGPU_METHOD unsigned int __lane_of(unsigned int rank) const
	{
		return __fns(__mask, 0, rank + 1);
	}
	__VGPU_METHOD unsigned int __to_ranks(unsigned int lanes) const
	{
		unsigned int ranks = 0;

		for (unsigned int rest = __mask, bit = 1; rest; rest &= rest - 1, bit <<= 1)
			ranks |= lanes & rest & -rest ? bit : 0;
		return ranks;
	}
};

template <unsigned int Size, class Parent = void> class thread_block_tile;

template <unsigned int Size>
class thread_block_tile<Size, void> : public __lane_group<thread_block_tile<Size>> {
	static_assert(Size && Size <= 32 && !(Size & (Size - 1)),
		      "with vgpu-cc, a tile has 1, 2, 4, 8, 16 or 32 threads");

	__VGPU_DEVICE unsigned int __first() { return __lane() & -Size; }

public:
	__VGPU_METHOD thread_block_tile(unsigned int index, unsigned int siblings)
		: __lane_group<thread_block_tile>(~0u >> (32 - Size) << __first(), index, siblings) {}
	__VGPU_DEVICE constexpr unsigned int size() { return Size; }
	__VGPU_DEVICE constexpr unsigned int num_threads() { return Size; }
	__VGPU_DEVICE unsigned int thread_rank() { return __lane() % Size; }
	__VGPU_DEVICE unsigned int __lane_of(unsigned int rank) { return __first() + rank; }
	__VGPU_METHOD unsigned int __to_ranks(unsigned int lanes) const
	{
		return (lanes & this->__mask) >> __first();
	}
	template <class T> __VGPU_METHOD T shfl_xor(T value, unsigned int bits) const
	{
		return __vgpu__shfl_xor(this->__mask, value, bits, Size);
	}
};

template <unsigned int Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
public:
	using thread_block_tile<Size>::thread_block_tile;
};

__VGPU_DEVICE dim3 __threads_of(dim3 blocks)
{
	return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
}

__VGPU_DEVICE dim3 __thread_in(dim3 block)
{
	dim3 first = __threads_of(block);

	return dim3(first.x + threadIdx.x, first.y + threadIdx.y, first.z + threadIdx.z);
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP

class cluster_group {
public:
	struct arrival_token {};

	__VGPU_DEVICE unsigned int block_rank() { return __clusterRelativeBlockRank(); }
	__VGPU_DEVICE unsigned int num_blocks() { return __clusterSizeInBlocks(); }
	__VGPU_DEVICE unsigned int thread_rank() { return block_rank() * __block_size() + __rank_in_block(); }
	__VGPU_DEVICE unsigned int num_threads() { return num_blocks() * __block_size(); }
	__VGPU_DEVICE unsigned int size() { return num_threads(); }
	__VGPU_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
	__VGPU_DEVICE dim3 dim_blocks() { return __clusterDim(); }
	__VGPU_DEVICE dim3 thread_index() { return __thread_in(block_index()); }
	__VGPU_DEVICE dim3 dim_threads() { return __threads_of(dim_blocks()); }
	__VGPU_DEVICE arrival_token barrier_arrive() { __cluster_barrier_arrive(); return {}; }
	__VGPU_DEVICE void barrier_wait(arrival_token = {}) { __cluster_barrier_wait(); }
	__VGPU_DEVICE void sync() { barrier_wait(barrier_arrive()); }
	__VGPU_DEVICE unsigned int query_shared_rank(const void *p) { return __cluster_query_shared_rank(p); }
	template <class T> __VGPU_DEVICE T *map_shared_rank(T *p, int rank)
	{
		return (T *)__cluster_map_shared_rank((const void *)p, rank);
	}
};

__VGPU_DEVICE cluster_group this_cluster() { return {}; }
#endif

class grid_group {
	/* A cooperative launch leaves here the address of two words; the second is the barrier's. */
	__VGPU_DEVICE unsigned int *__workspace()
	{
		unsigned int high, low;

		__asm__("mov.u32 %0, %%envreg1;" : "=r"(high));
		__asm__("mov.u32 %0, %%envreg2;" : "=r"(low));
		return (unsigned int *)((unsigned long long)high << 32 | low);
	}

	/* The low half of the word counts the blocks that have come, and the high half the rounds. */
	__VGPU_DEVICE void __meet(unsigned int *word)
	{
		unsigned int before = atomicAdd(word, 1);

		if ((before & 0xffff) + 1 == num_blocks())
			atomicAdd(word, 0x10000 - (unsigned int)num_blocks());
		while (*(volatile unsigned int *)word >> 16 == before >> 16)
			;
	}

public:
	__VGPU_DEVICE bool is_valid() { return __workspace(); }
	__VGPU_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
	__VGPU_DEVICE unsigned long long block_rank()
	{
		return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
	}
	__VGPU_DEVICE unsigned long long size() { return num_blocks() * __block_size(); }
	__VGPU_DEVICE unsigned long long num_threads() { return size(); }
	__VGPU_DEVICE unsigned long long thread_rank()
	{
		return block_rank() * __block_size() + __rank_in_block();
	}
	__VGPU_DEVICE dim3 group_dim() { return gridDim; }
	__VGPU_DEVICE dim3 dim_blocks() { return gridDim; }
	__VGPU_DEVICE dim3 block_index() { return blockIdx; }
	__VGPU_DEVICE dim3 dim_threads() { return __threads_of(gridDim); }
	__VGPU_DEVICE dim3 thread_index() { return __thread_in(blockIdx); }
#ifdef _CG_HAS_CLUSTER_GROUP
	__VGPU_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
	__VGPU_DEVICE dim3 cluster_index() { return __clusterIdx(); }
	__VGPU_DEVICE unsigned long long num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
	__VGPU_DEVICE unsigned long long cluster_rank()
	{
		dim3 index = cluster_index(), all = dim_clusters();

		return (1ull * index.z * all.y + index.y) * all.x + index.x;
	}
#endif
	__VGPU_DEVICE void sync()
	{
		if (!is_valid())
			__assert_fail("grid.sync() needs cudaLaunchCooperativeKernel()", __FILE__,
				      __LINE__, "sync");
		__threadfence();
		__syncthreads();
		if (!__rank_in_block())
			__meet(__workspace() + 1);
		__syncthreads();
		__threadfence();
	}
};

__VGPU_DEVICE grid_group this_grid() { return {}; }
__VGPU_DEVICE thread_block this_thread_block() { return {}; }
__VGPU_DEVICE thread_block_tile<1> this_thread() { return { __rank_in_block(), __block_size() }; }
__VGPU_DEVICE coalesced_group coalesced_threads() { return { __activemask(), 0, 1 }; }

template <class Group> __VGPU_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __VGPU_DEVICE void synchronize(const Group &group) { group.sync(); }

template <class Group, class Function, class... Arguments>
__VGPU_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
	if (!group.thread_rank())
		function(static_cast<Arguments &&>(arguments)...);
}

template <unsigned int Size, class Parent>
__VGPU_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
	return { parent.thread_rank() / Size, (parent.size() + Size - 1) / Size };
}

__VGPU_DEVICE coalesced_group tiled_partition(const thread_group &parent, unsigned int size)
{
	unsigned int index = parent.thread_rank() / size, lanes = parent.__mask;

	if (!size || size > 32 || size & (size - 1))
		__assert_fail("a tile has 1, 2, 4, 8, 16 or 32 threads", __FILE__, __LINE__,
			      "tiled_partition");
	if (!lanes)
		lanes = ~0u >> (32 - min(32u, __block_size() - (__rank_in_block() & ~31)));
	return { __match_any_sync(lanes, index), index, (parent.size() + size - 1) / size };
}

template <class Group, class T>
__VGPU_DEVICE coalesced_group labeled_partition(const __lane_group<Group> &parent, T label)
{
	unsigned int mask = __match_any_sync(parent.__mask, label), first = mask & -mask;
	unsigned int leaders = __ballot_sync(parent.__mask, first == 1u << __lane());

	return { mask, (unsigned int)__popc(leaders & (first - 1)), (unsigned int)__popc(leaders) };
}

template <class Group>
__VGPU_DEVICE coalesced_group binary_partition(const __lane_group<Group> &parent, bool side)
{
	return { __match_any_sync(parent.__mask, (int)side), side, 2 };
}

}
/* clang-format on */
#endif

#endif
