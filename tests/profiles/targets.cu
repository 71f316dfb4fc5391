// SPDX-License-Identifier: MIT
/* Says which GPU the host sees and which code the device ran, with SMs as full as they can be. */
#include <cooperative_groups.h>

#define TEXT(...) #__VA_ARGS__
#define SPELL(...) TEXT(__VA_ARGS__)

__managed__ int arch, wrong;
__managed__ char suffix[2];

/* Every block must be resident to pass the barrier, and must find its own words afterwards. */
static __global__ void fill(int words)
{
	extern __shared__ int own[];

#ifdef __CUDA_ARCH__
	arch = __CUDA_ARCH__;
#endif
#if defined(__CUDA_ARCH_SPECIFIC__)
	*suffix = 'a';
#elif defined(__CUDA_ARCH_FAMILY_SPECIFIC__)
	*suffix = 'f';
#endif
	for (int i = threadIdx.x; i < words; i += blockDim.x)
		own[i] = i + blockIdx.x;
	cooperative_groups::this_grid().sync();
	for (int i = threadIdx.x; i < words; i += blockDim.x)
		if (own[words - 1 - i] != words - 1 - i + (int)blockIdx.x)
			atomicAdd(&wrong, 1);
}

static int fill_device(const cudaDeviceProp &device, int threads, size_t shared)
{
	int blocks, words = shared / sizeof(int);
	void *args[] = { &words };

	cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill, threads, shared);
	cudaLaunchCooperativeKernel(fill, blocks * device.multiProcessorCount, threads, args,
				    shared);
	return blocks;
}

int main(void)
{
	cudaFuncAttributes kernel;
	cudaDeviceProp device;

	cudaGetDeviceProperties(&device, 0);
	printf("%d.%d: ", device.major, device.minor);
	if (cudaFuncGetAttributes(&kernel, fill))
		return puts(cudaGetErrorName(cudaGetLastError())), 1;
	if (device.major >= 9 && device.multiProcessorCount < 8)
		return puts("fewer SMs than a cluster has blocks"), 1;
	cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize,
			     device.sharedMemPerBlockOptin);
	printf("%d blocks, ", fill_device(device, 32, 128));
	printf("%d warps, ", 8 * fill_device(device, 256, 128));
	printf("%zu KiB; ", fill_device(device, 64, device.sharedMemPerBlockOptin) *
					    device.sharedMemPerBlockOptin >>
				    10);
	if (cudaGetLastError() || cudaDeviceSynchronize() || wrong)
		return puts("failed"), 1;
	printf("ran %d%s of %s; PTX %d, binary %d\n", arch, suffix, SPELL(__CUDA_ARCH_LIST__),
	       kernel.ptxVersion, kernel.binaryVersion);
}
