// SPDX-License-Identifier: MIT
/* Thrust, CUB and libcu++, from whichever copy is on the include path. */
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/complex>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include "digest.cuh"

#define COUNT 20000
#define THREADS 128

static __global__ void sum_blocks(const unsigned int *in, unsigned int *total)
{
	typedef cub::BlockReduce<unsigned int, THREADS> reduce;
	__shared__ reduce::TempStorage room;
	__shared__ cuda::barrier<cuda::thread_scope_block> barrier;
	__shared__ unsigned int tile[THREADS];
	cuda::std::complex<float> i(0, 1);
	unsigned int sum;

	if (!threadIdx.x)
		init(&barrier, THREADS);
	__syncthreads();
	cuda::memcpy_async(tile + threadIdx.x, in + blockIdx.x * THREADS + threadIdx.x,
			   sizeof(*tile), barrier);
	barrier.arrive_and_wait();
	sum = reduce(room).Sum(tile[THREADS - 1 - threadIdx.x] * threadIdx.x) + (int)(i * i).real();
	if (!threadIdx.x)
		cuda::atomic_ref<unsigned int, cuda::thread_scope_device>(*total).fetch_add(sum);
}

int main(void)
{
	unsigned int *keys = zeros<unsigned int>(COUNT), *sums = zeros<unsigned int>(COUNT);
	size_t size = 0;

	for (int i = 0; i < COUNT; i++)
		keys[i] = next_random();

	thrust::device_vector<unsigned int> sorted(keys, keys + COUNT);

	thrust::sort(sorted.begin(), sorted.end());
	thrust::copy(sorted.begin(), sorted.end(), keys);
	printf("%08x sorted\n", digest(keys, COUNT * sizeof(*keys)));

	MUST(cub::DeviceScan::ExclusiveSum(nullptr, size, keys, sums, COUNT));
	MUST(cub::DeviceScan::ExclusiveSum(zeros<char>(size), size, keys, sums, COUNT));
	finish();
	printf("%08x scanned\n", digest(sums, COUNT * sizeof(*sums)));

	sum_blocks<<<COUNT / THREADS, THREADS>>>(keys, sums);
	finish();
	printf("%08x reduced\n", *sums);
}
