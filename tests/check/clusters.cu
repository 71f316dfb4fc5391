// SPDX-License-Identifier: MIT
/* Clusters, and launches that overlap. */
#include "cases.h"

#define PTX(text) asm volatile(text ::: "memory")
#define CLUSTER_SYNC PTX("barrier.cluster.arrive; barrier.cluster.wait;")
#define rank (blockIdx.x % 2)

static void launch(void (*kernel)(ARRAYS), int blocks, cudaLaunchAttribute attribute, ARRAYS)
{
	cudaLaunchConfig_t config = { (unsigned int)blocks, 64, 0, NULL, &attribute, 1 };

	cudaLaunchKernelEx(&config, kernel, in, out, raw);
}

static cudaLaunchAttribute attribute(cudaLaunchAttributeID id, unsigned int number)
{
	cudaLaunchAttribute made = { id };

	made.val.clusterDim = { number, 1, 1 };
	return made;
}

#undef CASE
/* Its blocks have 64 threads, and are in clusters of two. */
#define CASE(name, kind, blocks)                                                                 \
	template <bool bug> __global__ void name(ARRAYS);                                        \
	HOST_CASE(name, kind)                                                                    \
	{                                                                                        \
		launch(name<bug>, blocks, attribute(cudaLaunchAttributeClusterDimension, 2), in, \
		       out, raw);                                                                \
	}                                                                                        \
	template <bool bug> __global__ void name(ARRAYS)

static __device__ int *in_block(int *shared, unsigned int other)
{
	asm("mapa.u64 %0, %0, %1;" : "+l"(shared) : "r"(other));
	return shared;
}

CASE(barrier_of_a_block_for_a_cluster, "data-race", 4)
{
	__shared__ int tile[64];

	CLUSTER_SYNC;
	tile[tid] = in[gid]; /* here */
	if (bug)
		__syncthreads();
	else
		CLUSTER_SYNC;
	out[gid] = in_block(tile, rank ^ 1)[tid]; /* here */
	CLUSTER_SYNC;
}

CASE(read_before_the_wait, "data-race", 2)
{
	out[gid] = 1; /* here */
	PTX("barrier.cluster.arrive;");
	if (!bug)
		PTX("barrier.cluster.wait;");
	raw[gid] = out[gid ^ 64]; /* here */
	if (bug)
		PTX("barrier.cluster.wait;");
}

CASE(relaxed_arrival_without_a_fence, "data-race", 2)
{
	out[gid] = 1; /* here */
	if (!bug)
		PTX("fence.acq_rel.cluster;");
	PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
	raw[gid] = out[gid ^ 64]; /* here */
}

CASE(barrier_of_another_cluster, "data-race", 4)
{
	out[gid] = 1; /* here */
	CLUSTER_SYNC;
	raw[gid] = out[gid ^ (bug ? 128 : 64)]; /* here */
}

CASE(atomic_within_a_cluster, "data-race", 4)
{
	int *sum = &out[bug ? 0 : blockIdx.x / 2];

	asm volatile("red.relaxed.cluster.add.u32 [%0], 1;" ::"l"(sum)); /* here */
}

CASE(fence_within_a_cluster, "data-race", 4)
{
	volatile int *flag = &out[0];

	if (gid == 0) {
		out[1] = 1; /* here */
		PTX("fence.acq_rel.cluster;");
		*flag = 1;
	} else if (gid == (bug ? 128 : 64)) {
		while (!*flag)
			;
		raw[0] = out[1]; /* here */
	}
}

CASE(past_another_blocks_array, "out-of-bounds", 2)
{
	__shared__ int tile[64];

	CLUSTER_SYNC;
	in_block(tile, rank ^ 1)[tid + bug] = 1; /* here */
	CLUSTER_SYNC;
}

CASE(unwritten_in_another_block, "uninitialized", 2)
{
	__shared__ int tile[64];

	if (!bug || rank)
		tile[tid] = in[gid];
	CLUSTER_SYNC;
	out[gid] = 2 * in_block(tile, rank ^ 1)[tid]; /* here */
	CLUSTER_SYNC;
}

CASE(block_not_started, "absent-block", 2)
{
	__shared__ int tile[64];

	if (!bug)
		PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
	in_block(tile, rank ^ 1)[tid] = 1; /* here */
	CLUSTER_SYNC;
}

/* Whichever block runs first, one of these two finds the other gone, and the other does not. */
template <bool bug, int reader> __device__ void read_and_leave(ARRAYS)
{
	__shared__ int count;

	count = 0;
	CLUSTER_SYNC;
	if (rank == reader)
		atomicAdd(in_block(&count, !reader), 1);
	if (!bug)
		CLUSTER_SYNC;
}

CASE(first_block_leaves_early, "absent-block", 2)
{
	read_and_leave<bug, 1>(in, out, raw);
}

CASE(second_block_leaves_early, "absent-block", 2)
{
	read_and_leave<bug, 0>(in, out, raw);
}

CASE(block_that_awaits_a_count, "absent-block", 2)
{
	__shared__ int count;

	count = 0;
	CLUSTER_SYNC;
	atomicAdd(in_block(&count, rank ^ 1), 1);
	while (!bug && *(volatile int *)&count < 64)
		;
}

CASE(no_such_block, "absent-block", 2)
{
	__shared__ int tile[64];

	CLUSTER_SYNC;
	in_block(tile, rank + bug)[tid] = 1; /* here */
	CLUSTER_SYNC;
}

__global__ void produce(ARRAYS)
{
	PTX("griddepcontrol.launch_dependents;");
	out[tid] = in[tid]; /* here */
}

template <bool bug> __global__ void consume(ARRAYS)
{
	if (!bug)
		PTX("griddepcontrol.wait;");
	raw[tid] = out[tid]; /* here */
}

HOST_CASE(dependent_launch_does_not_wait, "data-race")
{
	produce<<<1, 64>>>(in, out, raw);
	launch(consume<bug>, 1, attribute(cudaLaunchAttributeProgrammaticStreamSerialization, 1),
	       in, out, raw);
}
