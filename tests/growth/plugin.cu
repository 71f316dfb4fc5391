// SPDX-License-Identifier: MIT
/* A library that plugins.c opens and closes again and again. */
__device__ int ballast[1 << 20];

static __global__ void answer(int *out)
{
	*out = ++ballast[0];
}

/* Returns how many times it has run since it was loaded, and the device's free memory. */
extern "C" __attribute__((visibility("default"))) int run(size_t *available)
{
	int *out, runs = 0;
	size_t all;

	if (cudaMalloc(&out, sizeof(*out)))
		return 0;
	answer<<<1, 1>>>(out);
	cudaMemcpy(&runs, out, sizeof(runs), cudaMemcpyDeviceToHost);
	return cudaFree(out) || cudaMemGetInfo(available, &all) ? 0 : runs;
}
