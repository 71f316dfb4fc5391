// SPDX-License-Identifier: MIT
/*
 * A matrix product that hides the time of its loads. While the block multiplies one pair of tiles,
 * cp.async is already bringing the next two into shared memory. It needs compute capability 8.0.
 */
#include "example.cuh"

/* C is M by N. No side is a multiple of its tile's, so the copies at the edges fill in zeroes. */
#define M 150
#define N 132
#define K 200

#define TILE 64
#define DEPTH 16
#define STAGES 3
/* Each thread copies 4 floats of each tile, and computes 4 by 4 results. */
#define THREADS (TILE * DEPTH / 4)

struct stage {
	float a[TILE][DEPTH];
	float b[DEPTH][TILE];
};

/* Starts to copy four floats from a matrix, or zeroes if they lie outside it. */
static __device__ void start_copy(float *to, const float *matrix, int row, int column, int rows,
				  int columns)
{
	bool inside = row < rows && column < columns;

	asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
		     :
		     : "r"((unsigned int)__cvta_generic_to_shared(to)),
		       "l"(inside ? matrix + row * columns + column : matrix), "r"(inside ? 16 : 0)
		     : "memory");
}

/* The copies of one stage are a group. Past the end of K it is empty, which keeps the count right. */
static __device__ void start_stage(stage *to, const float *a, const float *b, int k)
{
	int i = threadIdx.x * 4;

	if (k < K) {
		start_copy(&to->a[i / DEPTH][i % DEPTH], a, blockIdx.y * TILE + i / DEPTH,
			   k + i % DEPTH, M, K);
		start_copy(&to->b[i / TILE][i % TILE], b, k + i / TILE,
			   blockIdx.x * TILE + i % TILE, K, N);
	}
	asm volatile("cp.async.commit_group;" ::: "memory");
}

__global__ void multiply(const float *a, const float *b, float *c)
{
	__shared__ __align__(16) stage stages[STAGES];
	int top = threadIdx.x / (TILE / 4) * 4, left = threadIdx.x % (TILE / 4) * 4;
	float sums[4][4] = {};

	for (int n = 0; n < STAGES - 1; n++)
		start_stage(&stages[n], a, b, n * DEPTH);
	for (int n = 0; n * DEPTH < K; n++) {
		const stage *now = &stages[n % STAGES];

		/* A thread waits only for its own copies. The barrier then covers the others'. */
		asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
		__syncthreads();
		start_stage(&stages[(n + STAGES - 1) % STAGES], a, b, (n + STAGES - 1) * DEPTH);
		for (int k = 0; k < DEPTH; k++)
			for (int i = 0; i < 4; i++)
				for (int j = 0; j < 4; j++)
					sums[i][j] = fmaf(now->a[top + i][k], now->b[k][left + j],
							  sums[i][j]);
	}
	top += blockIdx.y * TILE;
	left += blockIdx.x * TILE;
	for (int i = 0; i < 4; i++)
		for (int j = 0; j < 4; j++)
			if (top + i < M && left + j < N)
				c[(top + i) * N + left + j] = sums[i][j];
}

int main(void)
{
	managed<float> a(M * K), b(K * N), c(M * N);
	double total = 0;
	int wrong = 0;

	for (int i = 0; i < M * K; i++)
		a[i] = (i % 23 - 11) / 7.0f;
	for (int i = 0; i < K * N; i++)
		b[i] = (i % 19 - 8) / 3.0f;
	multiply<<<dim3(blocks_for(N, TILE), blocks_for(M, TILE)), THREADS>>>(a, b, c);
	wait_for_kernels();

	for (int i = 0; i < M * N; i++) {
		float sum = 0;

		for (int k = 0; k < K; k++)
			sum = __builtin_fmaf(a[i / N * K + k], b[k * N + i % N], sum);
		wrong += c[i] != sum;
		total += c[i];
	}
	printf("# the %d results add up to %.6f\n", M * N, total);
	return report("a product in three stages of cp.async", wrong);
}
