// SPDX-License-Identifier: MIT
// The source of the stored objects. It uses each thing that an object asks of vgpu's libraries.
#include <cstdio>

__constant__ int factor;
__managed__ int total;
__device__ int offset = 5;

template <typename T> __global__ void scale(T *numbers)
{
	T *scratch = (T *)malloc(sizeof(T));

	*scratch = numbers[threadIdx.x] * factor + offset;
	atomicAdd(&total, (int)sqrtf(*scratch * *scratch));
	free(scratch);
	__syncthreads();
	if (threadIdx.x == 0)
		printf("the device has %d\n", total);
}

int main()
{
	const float numbers[4] = { 1, 2, 3, 4 };
	const int three = 3;
	float *copy;

	cudaMalloc(&copy, sizeof(numbers));
	cudaMemcpy(copy, numbers, sizeof(numbers), cudaMemcpyHostToDevice);
	cudaMemcpyToSymbol(factor, &three, sizeof(three));
	scale<<<1, 4>>>(copy);
	if (cudaDeviceSynchronize() != cudaSuccess)
		return 1;
	printf("the host has %d\n", total);
}
