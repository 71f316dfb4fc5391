// SPDX-License-Identifier: MIT
// The source of isa-1.image: *sum grows by the squares of the numbers below count.

extern "C" __global__ void squares(unsigned long long *sum, unsigned long long count)
{
	__shared__ unsigned long long of_warp[32];
	unsigned long long mine = 0;

	for (unsigned int i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
	     i += gridDim.x * blockDim.x)
		mine += (unsigned long long)((float)i * (float)i);
	for (int step = 16; step; step /= 2)
		mine += __shfl_down_sync(~0u, mine, step);
	if (threadIdx.x % 32 == 0)
		of_warp[threadIdx.x / 32] = mine;
	__syncthreads();
	if (threadIdx.x < blockDim.x / 32)
		atomicAdd(sum, of_warp[threadIdx.x]);
}
