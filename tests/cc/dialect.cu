// SPDX-License-Identifier: MIT
/* What nvcc takes and clang alone refuses. With nvcc on an NVIDIA GPU this passes too. */
#include <omp.h>

#include "device.cuh"

struct point {
	int x;

	__device__ point() : x(0)
	{
	}
};

template <class T, int N> struct row {
	T at[N];
};

/* A constructor would wipe what the other thread has stored. */
template <int N> __device__ int shared_points(int t)
{
	__shared__ point points[N][2], one;
	static __shared__ row<point, N> more;
	__device__ __shared__ int cell;

	points[t][1].x = t + 1;
	more.at[t].x = 10 * t;
	if (t)
		one.x = cell = 100;
	__syncthreads();
	return points[!t][1].x + more.at[!t].x + one.x + cell + sizeof(points);
}

struct counter {
	int x = 0;
};

__shared__ counter of_the_file[2];

/* A comparison among a template's arguments is not the start of a variable's value. */
template <int N> __device__ constexpr row<int, N == 1> only(int value)
{
	return { { value } };
}

__device__ int aligned_shared(void)
{
	__shared__ alignas(256) char bytes[3];
	__shared__ alignas(alignof(double) * 64) counter built;

	built.x = bytes[0] = only<1>(7).at[0];
	return opaque((size_t)bytes) % 256 + opaque((size_t)&built) % 512 + built.x + bytes[0];
}

__device__ int other_shared(int t)
{
	extern __shared__ int sized[2];

	sized[t] = t + 1;
	if (t)
		of_the_file[1].x = 10;
	__syncthreads();
	return sized[!t] + of_the_file[1].x;
}

static void shared_variables(void)
{
	CHECK_DEVICE(aligned_shared(), 14);
	CHECK_THREADS(2, other_shared(t), 12 - t);
	CHECK_THREADS(2, shared_points<2>(t), t ? 217 : 228);
	CHECK_THREADS(2, shared_points<3>(t), t ? 225 : 236);
}

struct box {
	int content;

	__host__ __device__ box(int n);
	__host__ __device__ ~box();
	__host__ __device__ const int &get() const;
	__host__ __device__ int operator()(int n);
	__device__ int twice();
};

box::box(int n) : content(n)
{
}

box::~box()
{
}

const int &box::get() const
{
	return content;
}

int box::operator()(int n)
{
	return content + n;
}

int box::twice()
{
	return 2 * content;
}

template <class T> __host__ __device__ T negated(T value)
{
	return -value;
}

template float negated<float>(float);

__device__ int declared_for_device(int n);

int declared_for_device(int n)
{
	return n + 1;
}

static void qualifiers_carry_over(void)
{
	CHECK_DEVICE(declared_for_device(1), 2);
	CHECK_DEVICE(box(3).get() + box(4)(5) + box(6).twice() + negated(2.0f), 22);
	CHECK_EQ(box(3).get(), 3);
}

static int complaints;

static int complain(void)
{
	return ++complaints;
}

__host__ __device__ int checked(int n)
{
	if (n < 0)
		return complain() + atoi("1");
	return n;
}

__device__ int doubled(int n)
{
	return n + n + threadIdx.x;
}

template <int (*function)(int)> __global__ void apply(int *cell)
{
	*cell = function(*cell);
}

#ifdef __CUDA_ARCH__
__device__ int side(void)
{
	return 1;
}
#else
static int side(void)
{
	return 2;
}
#endif

__device__ int side_of_device(void)
{
	return side();
}

static void functions_of_the_other_side(void)
{
	int *cell;

	CHECK_DEVICE(side_of_device(), 1);
	CHECK_EQ(side(), 2);
	CHECK_DEVICE(checked(opaque(4)), 4);
	CHECK_EQ(checked(-1), 2);
	CHECK_CUDA(cudaMallocManaged(&cell, sizeof(*cell)));
	*cell = 4;
	apply<doubled><<<1, 1>>>(cell);
	CHECK_CUDA(cudaDeviceSynchronize());
	CHECK_EQ(*cell, 8);
	CHECK(doubled != NULL);
	CHECK_CUDA(cudaFree(cell));
}

__device__ int jumps_past_initialiser(int n)
{
	switch (n) {
	case 0:
		const int sum = max(n, 3) + 1;

		return sum;
	default:
		return 9;
	}
}

static void declarations(void)
{
	volatile int size = 5;
	int cleared[size] = { 0 };

	CHECK_EQ(cleared[0] | cleared[4], 0);
	CHECK_THREADS(2, jumps_past_initialiser(t), t ? 9 : 4);
}

__device__ int misplaced_unroll(int n)
{
#pragma unroll
	int sum = 0;

#pragma unroll 0
	for (int i = 0; i < n; i++)
		sum++;
#pragma unroll 4
	if (n)
		sum++;
	return sum;
}

__device__ unsigned int lane_and_thread(void)
{
	unsigned int lane, sum;

	asm("mov.u32 %0, %laneid;" : "=r"(lane));
	asm("{ .reg .u32 %own; mov.u32 %own, %tid.x;"
	    "mad.lo.u32 %0, %own, 100, %1; mov.u32 %own, %%laneid; }"
	    : "=r"(sum)
	    : "r"(lane));
	return sum;
}

static void pragmas_and_assembly(void)
{
	CHECK_DEVICE(misplaced_unroll(opaque(5)), 6);
	CHECK_THREADS(40, lane_and_thread(), 100 * t + t % 32);
}

template <class T> __device__ int axis(const T &position, int index)
{
	return (&position.x)[index];
}

__device__ int moved_block(int by)
{
	auto place = blockIdx;

	place.x += by;
	return place.x;
}

static void positions_are_vectors(void)
{
	CHECK_THREADS(3, moved_block(t), t);
	CHECK_THREADS(3, axis(blockDim, t) + axis(threadIdx, 0), t ? t + 1 : 3);
	CHECK_EQ((cudaDataType)CUDA_C_64F + (libraryPropertyType)PATCH_LEVEL, 7);
}

static __device__ int launches;

/* clang-format off */
extern "C"__global__ void count_launch(void)
/* clang-format on */
{
	atomicAdd(&launches, 1);
}

static void openmp(void)
{
	int numbers = 0, sum = 0;

#pragma omp parallel num_threads(4) reduction(+ : numbers)
	{
		numbers += 1 << omp_get_thread_num();
		count_launch<<<1, 1>>>();
	}
#pragma omp parallel for num_threads(2) schedule(dynamic) reduction(+ : sum)
	for (int i = 0; i < 10; i++)
		sum += i;
	CHECK_EQ(numbers, 15);
	CHECK_EQ(sum, 45);
	CHECK_DEVICE(launches + (_OPENMP > 0), 5);
}

TAP_MAIN(TAP_CASE(shared_variables), TAP_CASE(qualifiers_carry_over),
	 TAP_CASE(functions_of_the_other_side), TAP_CASE(declarations),
	 TAP_CASE(pragmas_and_assembly), TAP_CASE(positions_are_vectors), TAP_CASE(openmp))
