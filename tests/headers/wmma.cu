// SPDX-License-Identifier: MIT
/* <mma.h>: a product for each type and shape, with the layouts in turn. */
#include <cuda_bf16.h>
#include <mma.h>

#include "digest.cuh"

using namespace nvcuda::wmma;

#define STRIDE 128
#define ELEMENTS (32 * STRIDE)

template <int M, int N, int K, class T, class Memory, class C, class D, class A, class B>
__global__ void multiply(const Memory *left, const Memory *right, const C *start, D *sums,
			 layout_t layout, int *sizes)
{
	fragment<matrix_a, M, N, K, T, A> a;
	fragment<matrix_b, M, N, K, T, B> b;
	fragment<accumulator, M, N, K, C> c;
	fragment<accumulator, M, N, K, D> d;

	load_matrix_sync(a, left, STRIDE);
	load_matrix_sync(b, right, STRIDE);
	load_matrix_sync(c, start, STRIDE, layout);
	if constexpr (K == 128) {
		bmma_sync(d, a, b, c);
		bmma_sync(d, a, b, d, experimental::bmmaBitOpAND);
	} else {
		if constexpr (K == 8)
			for (float &element : a.x)
				element = __float_to_tf32(element);
		mma_sync(d, a, b, c);
		fill_fragment(b, 3);
		mma_sync(d, a, b, d);
	}
	for (int i = 0; i < d.num_elements; i++)
		d.x[i] += d.x[i];
	store_matrix_sync(sums, d, STRIDE, layout);
	sizes[0] = a.num_elements * 100 + a.num_storage_elements;
	sizes[1] = b.num_elements * 100 + b.num_storage_elements;
	sizes[2] = d.num_elements;
}

template <class T> T *random_matrix(void)
{
	T *matrix = zeros<T>(ELEMENTS);

	for (int i = 0; i < ELEMENTS; i++)
		matrix[i] = (T)0.5f ? (T)((int)(next_random() % 2001 - 1000) / 300.0f) :
				      (T)(int)(next_random() % 100000000 - 50000000);
	return matrix;
}

template <int M, int N, int K, class T, class Memory, class C, class D, class A, class B>
void show(const char *name, layout_t layout)
{
	Memory *left = random_matrix<Memory>(), *right = random_matrix<Memory>();
	C *start = random_matrix<C>();
	D *sums = zeros<D>(ELEMENTS);
	int *sizes = zeros<int>(3);

	multiply<M, N, K, T, Memory, C, D, A, B>
		<<<1, 32>>>(left, right, start, sums, layout, sizes);
	finish();
	printf("%08x %d %d %d %s\n", digest(sums, ELEMENTS * sizeof(D)), sizes[0], sizes[1],
	       sizes[2], name);
}

#define SHOW(layout, ...) show<__VA_ARGS__>(#__VA_ARGS__, layout)

int main(void)
{
	using namespace experimental::precision;

	SHOW(mem_row_major, 16, 16, 16, half, half, float, float, row_major, col_major);
	SHOW(mem_col_major, 32, 8, 16, half, half, half, half, col_major, col_major);
	SHOW(mem_row_major, 8, 32, 16, half, half, half, float, row_major, row_major);
	SHOW(mem_col_major, 16, 16, 16, half, half, float, half, col_major, row_major);
	SHOW(mem_row_major, 16, 16, 16, nv_bfloat16, nv_bfloat16, float, float, row_major,
	     row_major);
	SHOW(mem_col_major, 32, 8, 16, nv_bfloat16, nv_bfloat16, float, float, row_major,
	     col_major);
	SHOW(mem_row_major, 8, 32, 16, nv_bfloat16, nv_bfloat16, float, float, col_major,
	     row_major);
	SHOW(mem_row_major, 16, 16, 16, signed char, signed char, int, int, row_major, col_major);
	SHOW(mem_col_major, 32, 8, 16, unsigned char, unsigned char, int, int, col_major,
	     row_major);
	SHOW(mem_row_major, 8, 32, 16, signed char, signed char, int, int, col_major, col_major);
	SHOW(mem_row_major, 16, 16, 8, precision::tf32, float, float, float, row_major, col_major);
	SHOW(mem_col_major, 8, 8, 4, double, double, double, double, col_major, row_major);
	SHOW(mem_row_major, 8, 8, 32, s4, int, int, int, row_major, col_major);
	SHOW(mem_col_major, 8, 8, 32, u4, int, int, int, row_major, col_major);
	SHOW(mem_row_major, 8, 8, 128, b1, int, int, int, row_major, col_major);
}
