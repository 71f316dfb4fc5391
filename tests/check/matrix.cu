// SPDX-License-Identifier: MIT
/* wgmma, which reads shared memory and writes registers until it has been waited for. */
#include "cases.h"

#define WARPGROUP 128
/* Eight rows of 16 halves, which serve as b and as each eight rows of a. */
#define TILE_WORDS 64

#define PRODUCT(d, tile)                                                                    \
	asm volatile("wgmma.fence.sync.aligned;"                                            \
		     "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, " \
		     "%4, %4, 1, 1, 1, 0, 0;"                                               \
		     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                       \
		     : "l"(__cvta_generic_to_shared(tile) / 16 | 8 << 16)                   \
		     : "memory")
#define COMMIT() asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory")
#define WAIT(d, n)                                                    \
	asm volatile("wgmma.wait_group.sync.aligned %4;"              \
		     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) \
		     : "n"(n)                                         \
		     : "memory")

static __device__ void publish(void)
{
	asm volatile("fence.proxy.async;" ::: "memory");
	__syncthreads();
}

static __device__ void fill(int *tile, const int *in)
{
	if (tid < TILE_WORDS)
		tile[tid] = in[tid];
	publish();
}

CASE(factor_not_ready, "data-race", 1, WARPGROUP)
{
	__shared__ __align__(128) int tile[TILE_WORDS];
	float d[4] = {};

	if (tid < TILE_WORDS)
		tile[tid] = in[tid]; /* here */
	if (!bug)
		publish();
	PRODUCT(d, tile); /* here */
	COMMIT();
	WAIT(d, 0);
	out[tid] = d[0];
}

CASE(factor_reused_too_soon, "missing-wait", 1, WARPGROUP)
{
	__shared__ __align__(128) int tile[TILE_WORDS];
	float d[4] = {};

	fill(tile, in);
	PRODUCT(d, tile); /* here */
	COMMIT();
	WAIT(d, bug);
	__syncthreads();
	if (tid < TILE_WORDS)
		tile[tid] = 0x3c00; /* here */
	WAIT(d, 0);
	out[tid] = d[0];
}

/* The wait of one warp is for the whole warpgroup. */
CASE(factor_reused_by_one_thread, "missing-wait", 1, WARPGROUP)
{
	__shared__ __align__(128) int tile[TILE_WORDS];
	float d[4] = {};

	fill(tile, in);
	PRODUCT(d, tile); /* here */
	COMMIT();
	WAIT(d, bug);
	if (tid == 40)
		tile[0] = 0x3c00; /* here */
	WAIT(d, 0);
	out[tid] = d[0];
}

CASE(factor_of_another_warpgroup, "missing-wait", 1, 2 * WARPGROUP)
{
	__shared__ __align__(128) int tile[TILE_WORDS];
	float d[4] = {};

	fill(tile, in);
	PRODUCT(d, tile); /* here */
	COMMIT();
	WAIT(d, 0);
	if (!bug)
		__syncthreads();
	if (tid == 40)
		tile[0] = 0x3c00; /* here */
	out[tid] = d[0];
}

CASE(descriptor_past_the_tile, "out-of-bounds", 1, WARPGROUP)
{
	__shared__ __align__(128) int tile[TILE_WORDS];
	float d[4] = {};

	fill(tile, in);
	PRODUCT(d, tile + (bug ? 4 : 0)); /* here */
	COMMIT();
	WAIT(d, 0);
	out[tid] = d[0];
}

CASE(result_not_waited_for, "missing-wait", 1, WARPGROUP)
{
	__shared__ __align__(128) int tile[TILE_WORDS];
	float first[4] = {}, second[4] = {};

	fill(tile, in);
	PRODUCT(first, tile);
	COMMIT();
	PRODUCT(second, tile);
	COMMIT();
	WAIT(first, 1);
	out[tid] = __float_as_int(bug ? second[0] : first[0]); /* here */
	WAIT(second, 0);
	out[WARPGROUP + tid] = second[1];
}

CASE(product_not_committed, "missing-wait", 1, WARPGROUP)
{
	__shared__ __align__(128) int tile[TILE_WORDS];
	float d[4] = {};

	fill(tile, in);
	PRODUCT(d, tile);
	if (!bug)
		COMMIT();
	WAIT(d, 0);
	out[tid] = __float_as_int(d[0]); /* here */
}
