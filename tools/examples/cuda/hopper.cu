// SPDX-License-Identifier: MIT
/*
 * A matrix product as Hopper's libraries compute it, with warps that each do one job. One thread has
 * the tensor memory accelerator (TMA) copy tiles into a ring of stages in shared memory. Two
 * warpgroups, of four warps each, multiply them there with wgmma. Two mbarriers for each stage say
 * when it is full, and when it is free again. It needs sm_90a.
 */
#include <cuda.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdint.h>

#include "example.cuh"

/* C = A * B, where B is stored transposed. The TMA fills the tiles at the edges with zeroes. */
#define M 248
#define N 184
#define K 360

/* What one wgmma multiplies. */
#define ROWS 64
#define COLUMNS 64
#define STEP 16
/* A row of a tile has 128 bytes, which is the width of the swizzle. */
#define DEPTH 64
#define STAGES 3
#define WARPGROUP 128
#define CONSUMERS 2
#define THREADS (CONSUMERS * WARPGROUP + 32)
/* The swizzle repeats after eight rows, and a tile must start where it does. */
#define PATTERN (8 * DEPTH * sizeof(__half))

struct stage {
	__half a[CONSUMERS * ROWS][DEPTH];
	__half b[COLUMNS][DEPTH];
};

struct ring {
	stage stages[STAGES];
	uint64_t full[STAGES], free[STAGES];
};

static __device__ uint32_t shared(const void *pointer)
{
	return __cvta_generic_to_shared(pointer);
}

static __device__ void init_barrier(uint64_t *barrier, int arrivals)
{
	asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(barrier)), "r"(arrivals));
}

/* Waits until the barrier has been completed for the @round-th time, counted from 0. */
static __device__ void wait_for(uint64_t *barrier, int round)
{
	for (int done = 0; !done;)
		asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
			     "  selp.b32 %0, 1, 0, p; }"
			     : "=r"(done)
			     : "r"(shared(barrier)), "r"(round % 2)
			     : "memory");
}

static __device__ void start_copy(void *to, const CUtensorMap *map, int k, int row, uint64_t *full)
{
	asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
		     " [%0], [%1, {%2, %3}], [%4];"
		     :
		     : "r"(shared(to)), "l"(map), "r"(k), "r"(row), "r"(shared(full))
		     : "memory");
}

static __device__ void produce(ring *ring, const CUtensorMap *a, const CUtensorMap *b)
{
	for (int n = 0; n * DEPTH < K; n++) {
		stage *to = &ring->stages[n % STAGES];
		uint64_t *full = &ring->full[n % STAGES];

		if (n >= STAGES)
			wait_for(&ring->free[n % STAGES], n / STAGES - 1);
		asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
			     :
			     : "r"(shared(full)), "n"(sizeof(stage))
			     : "memory");
		start_copy(to->a, a, n * DEPTH, blockIdx.y * CONSUMERS * ROWS, full);
		start_copy(to->b, b, n * DEPTH, blockIdx.x * COLUMNS, full);
	}
}

/* In units of 16 bytes: where a matrix starts, and how far its patterns are apart. Then the swizzle. */
static __device__ uint64_t describe(const __half *start)
{
	return (shared(start) & 0x3ffff) / 16 | PATTERN / 16 << 32 | 1ull << 62;
}

#define FOUR(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define ALL(d)                                                                                  \
	FOUR(d, 0), FOUR(d, 4), FOUR(d, 8), FOUR(d, 12), FOUR(d, 16), FOUR(d, 20), FOUR(d, 24), \
		FOUR(d, 28)

typedef float accumulator[ROWS * COLUMNS / WARPGROUP];

static __device__ __forceinline__ void start_product(accumulator &d, const __half *a,
						     const __half *b)
{
	asm volatile(
		"wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {"
		"%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
		"%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
		"}, %32, %33, 1, 1, 1, 0, 0;"
		: ALL(d)
		: "l"(describe(a)), "l"(describe(b)));
}

/* The products of one stage are a group, and are still running when those of the next start. */
static __device__ __forceinline__ void consume(ring *ring, int consumer, accumulator &d)
{
	for (int n = 0; n * DEPTH < K; n++) {
		const stage *from = &ring->stages[n % STAGES];

		wait_for(&ring->full[n % STAGES], n / STAGES);
		asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
		for (int k = 0; k < DEPTH; k += STEP)
			start_product(d, &from->a[consumer * ROWS][k], &from->b[0][k]);
		asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
		/* Only now is the stage before this one no longer being read. */
		asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
		if (n)
			asm volatile("mbarrier.arrive.shared.b64 _, [%0];"
				     :
				     : "r"(shared(&ring->free[(n - 1) % STAGES]))
				     : "memory");
	}
	asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL(d)::"memory");
}

/* A warp has 16 rows. Of each 8 columns, a lane has two neighbours in each of two rows. */
static __device__ __forceinline__ void store(const accumulator &d, float *c)
{
	int top = blockIdx.y * CONSUMERS * ROWS + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
	int left = blockIdx.x * COLUMNS + threadIdx.x % 4 * 2;

#pragma unroll
	for (int i = 0; i < ROWS * COLUMNS / WARPGROUP; i++) {
		int row = top + i / 2 % 2 * 8, column = left + i / 4 * 8 + i % 2;

		if (row < M && column < N)
			c[row * N + column] = d[i];
	}
}

__global__ void multiply(const __grid_constant__ CUtensorMap a,
			 const __grid_constant__ CUtensorMap b, float *c)
{
	extern __shared__ __align__(PATTERN) ring rings[];

	if (!threadIdx.x) {
		for (int i = 0; i < STAGES; i++) {
			init_barrier(&rings->full[i], 1);
			init_barrier(&rings->free[i], CONSUMERS * WARPGROUP);
		}
		asm volatile("fence.proxy.async;" ::: "memory");
	}
	__syncthreads();
	if (threadIdx.x < CONSUMERS * WARPGROUP) {
		accumulator d = {};

		consume(rings, threadIdx.x / WARPGROUP, d);
		store(d, c);
	} else if (threadIdx.x == CONSUMERS * WARPGROUP) {
		produce(rings, &a, &b);
	}
}

static CUtensorMap map_of(__half *matrix, cuuint64_t rows, cuuint32_t tile_rows)
{
	const cuuint64_t size[] = { K, rows }, pitch[] = { K * sizeof(__half) };
	const cuuint32_t tile[] = { DEPTH, tile_rows }, steps[] = { 1, 1 };
	CUtensorMap map;

	if (cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, size, pitch,
				   tile, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
				   CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
				   CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)) {
		fputs("the tensor map is refused\n", stderr);
		exit(1);
	}
	return map;
}

static float plain_a[M][K], plain_b[N][K];

static void fill(__half *matrix, float (*plain)[K], int rows, int period)
{
	for (int i = 0; i < rows * K; i++) {
		matrix[i] = __float2half((i % period - period / 2) / 7.0f);
		plain[i / K][i % K] = __half2float(matrix[i]);
	}
}

int main(void)
{
	managed<__half> a(M * K), b(N * K);
	managed<float> c(M * N);
	uint32_t digest = 0, bits;
	int wrong = 0;

	fill(a, plain_a, M, 23);
	fill(b, plain_b, N, 19);
	CUDA(cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize,
				  sizeof(ring)));
	multiply<<<dim3(blocks_for(N, COLUMNS), blocks_for(M, CONSUMERS * ROWS)), THREADS,
		   sizeof(ring)>>>(map_of(a, M, CONSUMERS * ROWS), map_of(b, N, COLUMNS), c);
	wait_for_kernels();

	/* Tensor cores truncate as they sum, so the last bits are not those of a processor. */
	for (int i = 0; i < M * N; i++) {
		double sum = 0;

		for (int k = 0; k < K; k++)
			sum += plain_a[i / N][k] * plain_b[i % N][k];
		wrong += !(fabs(c[i] - sum) < 1e-3);
		memcpy(&bits, &c[i], sizeof(bits));
		digest = digest * 31 + bits;
	}
	printf("# the bits of the %d results have the digest %08x\n", M * N, digest);
	return report("a product with tensor copies and wgmma", wrong);
}
