/* SPDX-License-Identifier: MIT */
/* What the programs of this folder share. Each prints what the same source, built by nvcc, printed. */
#ifndef VGPU_TESTS_HEADERS_DIGEST_H
#define VGPU_TESTS_HEADERS_DIGEST_H

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define MUST(call) must(#call, call)

static inline void must(const char *call, cudaError_t error)
{
	if (!error)
		return;
	printf("%s: %s\n", call, cudaGetErrorName(error));
	exit(1);
}

static inline void finish(void)
{
	MUST(cudaGetLastError());
	MUST(cudaDeviceSynchronize());
}

template <class T> T *zeros(size_t count)
{
	T *memory;

	MUST(cudaMallocManaged(&memory, count * sizeof(T)));
	memset((void *)memory, 0, count * sizeof(T));
	return memory;
}

static inline uint32_t digest(const void *data, size_t size)
{
	uint32_t hash = 2166136261;

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const unsigned char *)data)[i]) * 16777619;
	return hash;
}

static inline uint64_t next_random(void)
{
	static uint64_t state = 88172645463325252;

	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

#endif
