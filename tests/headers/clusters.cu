// SPDX-License-Identifier: MIT
/* Clusters in cooperative groups, and the other qualifiers and functions of compute capability 9.0. */
#include <cooperative_groups.h>

#include "digest.cuh"

namespace cg = cooperative_groups;

#define THREADS 48
#define BLOCKS 24
#define FACTS 16

static __device__ int fold(dim3 value)
{
	return value.x * 10000 + value.y * 100 + value.z;
}

template <int Width> __global__ void __cluster_dims__(Width, 3) positions(int *out)
{
	cg::cluster_group cluster = cg::this_cluster();
	cg::grid_group grid = cg::this_grid();
	int facts[FACTS] = {
		(int)cluster.thread_rank(),	(int)cluster.block_rank(),
		(int)cluster.num_threads(),	(int)cluster.num_blocks(),
		fold(cluster.block_index()),	fold(cluster.dim_blocks()),
		fold(cluster.thread_index()),	fold(cluster.dim_threads()),
		(int)grid.cluster_rank(),	(int)grid.num_clusters(),
		fold(grid.cluster_index()),	fold(grid.dim_clusters()),
		fold(grid.thread_index()),	fold(grid.dim_threads()),
		(int)__clusterDimIsSpecified(),
	};

	memcpy(out + grid.thread_rank() * FACTS, facts, sizeof(facts));
}

static __global__ void __cluster_dims__(2, 2, 1) __launch_bounds__(THREADS) neighbours(int *out)
{
	__shared__ int own[THREADS], visits;
	cg::cluster_group cluster = cg::this_cluster();
	int *next = cluster.map_shared_rank(own, (cluster.block_rank() + 1) % 4);

	out += cg::this_grid().thread_rank() * FACTS;
	own[cg::this_thread_block().thread_rank()] = cg::this_grid().thread_rank();
	cg::invoke_one(cg::this_thread_block(), [&] { visits = 0; });
	cluster.sync();
	out[0] = next[threadIdx.x];
	out[1] = cluster.query_shared_rank(next);
	out[2] = __isCtaShared(next) + 2 * __isClusterShared(next);
	atomicAdd(cluster.map_shared_rank(&visits, threadIdx.x % 3), 1);
	cluster.barrier_wait(cluster.barrier_arrive());
	out[3] = visits;
}

struct table {
	int values[40];
};

static __device__ __noinline__ int look_up(const table *in, int index)
{
	return in->values[index % 40] + 1000 * __isGridConstant(in);
}

static __global__ void __maxnreg__(40)
	constants(const __grid_constant__ int one, const __grid_constant__ table in, int *out)
{
	cudaGridDependencySynchronize();
	out[threadIdx.x + 4] = look_up(&in, threadIdx.x + one);
	atomicAdd((float4 *)out, make_float4(1, 2, 3, threadIdx.x));
	cudaTriggerProgrammaticLaunchCompletion();
}

static void show(const char *name, int *out)
{
	finish();
	printf("%08x %s\n", digest(out, BLOCKS * THREADS * FACTS * sizeof(int)), name);
	memset(out, 0, BLOCKS * THREADS * FACTS * sizeof(int));
}

int main(void)
{
	int *out = zeros<int>(BLOCKS * THREADS * FACTS);
	cudaFuncAttributes attributes;
	table in;

	for (int &value : in.values)
		value = next_random() % 1000;
	constants<<<1, THREADS>>>(1, in, out);
	show("constants", out);
	positions<2><<<dim3(2, 6, 2), dim3(8, 3, 2)>>>(out);
	show("positions", out);
	neighbours<<<dim3(2, 6, 2), dim3(8, 3, 2)>>>(out);
	show("neighbours", out);
	MUST(cudaFuncGetAttributes(&attributes, positions<2>));
	printf("%d x %d x %d\n", attributes.requiredClusterWidth, attributes.requiredClusterHeight,
	       attributes.requiredClusterDepth);
}
