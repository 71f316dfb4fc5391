// SPDX-License-Identifier: MIT
/* <cuda_pipeline.h>, barriers in shared memory, copies by groups, and NVTX. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvtx3.hpp>

#include "digest.cuh"

namespace cg = cooperative_groups;

#define THREADS 64
#define WORDS (16 * THREADS)

static __global__ void in_stages(const int *in, int *out)
{
	__shared__ __align__(16) int tile[3][4 * THREADS];
	int at = 4 * threadIdx.x;

	for (int stage = 0; stage < 3; stage++) {
		__pipeline_memcpy_async(&tile[stage][at], in + stage * 4 * THREADS + at, 4 << stage,
					stage * 3);
		__pipeline_commit();
	}
	for (int stage = 0; stage < 3; stage++) {
		__pipeline_wait_prior(2 - stage);
		for (int i = 0; i < 1 << stage; i++)
			out[stage * 4 * THREADS + at + i] = tile[stage][at + i];
	}
}

static __global__ void by_group(const int *in, int *out)
{
	__shared__ __align__(16) int tile[WORDS];
	cg::thread_block block = cg::this_thread_block();

	cg::memcpy_async(block, tile, in, 403 * sizeof(int));
	cg::memcpy_async(block, tile + 403, 500, in + 2, 600);
	cg::memcpy_async(block, (char *)(tile + 903), (const char *)in + 1, 121 * sizeof(int));
	cg::wait_prior<2>(block);
	out[threadIdx.x] = tile[402 - threadIdx.x];
	cg::wait(block);
	for (int i = THREADS + threadIdx.x; i < WORDS; i += THREADS)
		out[i] = tile[WORDS + THREADS - 1 - i];
}

static __global__ void with_barrier(const int *in, int *out)
{
	__shared__ int tile[THREADS];
#if __CUDA_ARCH__ >= 800
	__shared__ __mbarrier_t barrier;
	__mbarrier_token_t token;

	cg::invoke_one(cg::this_thread_block(), [&] { __mbarrier_init(&barrier, THREADS); });
	__syncthreads();
	__pipeline_memcpy_async(tile + threadIdx.x, in + threadIdx.x, sizeof(int));
	__pipeline_arrive_on(&barrier);
	token = __mbarrier_arrive(&barrier);
	while (!__mbarrier_try_wait(&barrier, token, 100))
		;
#else
	tile[threadIdx.x] = in[threadIdx.x];
	__syncthreads();
#endif
	out[threadIdx.x] = tile[THREADS - 1 - threadIdx.x];
}

static __global__ void add_bfloats(const int *, int *out)
{
	nv_bfloat162 pair = __floats2bfloat162_rn(threadIdx.x % 2, -0.5f);

	atomicAdd((nv_bfloat16 *)out + threadIdx.x % 3, __shfl_xor_sync(~0u, pair, 1).x);
	atomicAdd((nv_bfloat162 *)out + 2, pair);
}

static void show(const char *name, void (*kernel)(const int *in, int *out))
{
	nvtx3::scoped_range range{ name, nvtx3::rgb{ 1, 2, 3 } };
	int *in = zeros<int>(WORDS), *out = zeros<int>(WORDS);

	for (int i = 0; i < WORDS; i++)
		in[i] = next_random();
	kernel<<<1, THREADS>>>(in, out);
	finish();
	printf("%08x %s\n", digest(out, WORDS * sizeof(int)), name);
}

int main(void)
{
	NVTX3_FUNC_RANGE();
	nvtxEventAttributes_t event = { NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE };

	printf("%d bytes, depth %d\n", event.size, nvtxRangePushEx(&event));
	show("in stages", in_stages);
	show("by a group", by_group);
	show("with a barrier", with_barrier);
	show("atomic bfloats", add_bfloats);
	printf("depth %d\n", nvtxRangePop());
}
