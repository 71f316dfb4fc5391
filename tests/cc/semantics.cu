// SPDX-License-Identifier: MIT
/*
 * What C++ leaves undefined or LLVM gets wrong, and a GPU does plainly.
 * With nvcc on an NVIDIA GPU this passes too, but for the parts under __VGPU_CC__.
 */
#include <float.h>

#include "device.cuh"

__managed__ int cells[16];

static void finish(void)
{
	CHECK_CUDA(cudaGetLastError());
	CHECK_CUDA(cudaDeviceSynchronize());
}

__global__ void float_over_int(int *word, float *real)
{
	*word = 1;
	*real = 2.0f;
	cells[1] = *word;
}

__global__ void wide_copy(int4 *out, int first, int row)
{
	__shared__ __align__(16) float tile[8];

	((int4 *)tile)[row] = make_int4(0, 0, 0, 0);
	for (int i = 0; i < 4; i++)
		tile[i] = first + i;
	*out = ((int4 *)tile)[row];
}

static void type_punning(void)
{
	float4 *out;

	float_over_int<<<1, 1>>>(cells, (float *)cells);
	CHECK_CUDA(cudaMallocManaged(&out, sizeof(*out)));
	wide_copy<<<1, 1>>>((int4 *)out, 5, 0);
	finish();
	CHECK_EQ(cells[1], 0x40000000);
	CHECK(out->x == 5 && out->w == 8);
	CHECK_CUDA(cudaFree(out));
}

__host__ __device__ int put(int *where, int value)
{
	*where = value;
}

__device__ float3 put_if_odd(int *where, int value)
{
	if (value % 2) {
		*where = value;
		return make_float3(1, 2, 3);
	}
}

static void missing_return(void)
{
	CHECK_DEVICE((put(cells, 7), cells[0] + 1), 8);
	CHECK_THREADS(4, (cells[t] = 0, put_if_odd(cells + t, 10 + t), cells[t]),
		      t % 2 ? 10 + t : 0);
}

template <class To, class From> __device__ To cast(From value)
{
	return (To)value;
}

/* As a literal, as a constant that the optimiser finds, and as a variable. */
#define CHECK_CAST(To, value, want) \
	CHECK_THREADS(3, t == 0 ? (To)(value) : t == 1 ? cast<To>(value) : (To)opaque(value), want)

static void casts_saturate(void)
{
	CHECK_CAST(int, 3e9f, INT_MAX);
	CHECK_CAST(int, -1e20, INT_MIN);
	CHECK_CAST(int, NAN, 0);
	CHECK_CAST(int, (double)NAN, INT_MIN);
	CHECK_CAST(unsigned int, -1.0f, 0);
	CHECK_CAST(unsigned int, FLT_MAX, UINT_MAX);
	CHECK_CAST(long long, INFINITY, LLONG_MAX);
	CHECK_CAST(unsigned char, 300.0f, 44);
	CHECK_CAST(unsigned char, -3.0f, 0);
	CHECK_CAST(short, 1e6, 16960);
}

static void wide_integers(void)
{
	CHECK_DEVICE((double)((__int128)opaque(3000000000000) * -3000000000000) == -9e24, 1);
	CHECK_DEVICE((float)((unsigned __int128)opaque(3) << 100) == 0x3p100f, 1);
	CHECK_DEVICE((unsigned __int128)opaque(0x5p64) >> 64, 5);
	CHECK_DEVICE((__int128)opaque(-0x5p64f) >> 64, -5);
	CHECK_DEVICE(((__int128)opaque(35) << 70) / ((__int128)opaque(7) << 68), 20);
}

template <int bits> __device__ unsigned int low_bits(void)
{
	return (1u << bits) - 1;
}

template <class T> __device__ T shift_right(T value, int count)
{
	return value >> count;
}

static void shifts_lose_all_bits(void)
{
	CHECK_DEVICE(low_bits<5>(), 31);
	CHECK_DEVICE(low_bits<32>(), UINT_MAX);
	CHECK_DEVICE(low_bits<200>(), UINT_MAX);
	CHECK_DEVICE(-8 >> 33, -1);
	CHECK_DEVICE(shift_right(~0u, opaque(32)), 0);
#ifdef __VGPU_CC__
	CHECK_DEVICE(shift_right(opaque(~0u), 32), 0);
	CHECK_DEVICE(shift_right(opaque(-8ll), 64), -1);
#endif
}

__global__ void branch_on_unset(void)
{
	int unset;

	cells[0] = 1;
	if (unset)
		cells[2] = 1;
	else
		cells[3] = 1;
	cells[1] = 2;
}

static void unset_variables(void)
{
	memset(cells, 0, sizeof(cells));
	branch_on_unset<<<1, 1>>>();
	finish();
	CHECK_EQ(cells[0] + cells[1] + cells[2] + cells[3], 4);
}

union payload {
	struct {
		char tag;
		long long count;
	} tagged;
	int words[4];
};

struct wrapped {
	int first;
	payload rest;
};

struct fields {
	unsigned int low : 20, high : 3;
	char after;
	long long wide : 40;
};

/* A change at a variable index makes these work on a copy of the argument. */
__global__ void bump(payload p, int index)
{
	p.words[index]++;
	memcpy(cells, &p, sizeof(p));
}

__global__ void bump_byte(fields f, int index)
{
	((char *)&f)[index]++;
	memcpy(cells, &f, sizeof(f));
}

__device__ __noinline__ wrapped wrap(payload p, int index)
{
	p.words[index]++;
	return { 9, p };
}

__device__ payload count_from(int first)
{
	payload p;

	for (int i = 0; i < 4; i++)
		p.words[i] = 0x1010101 * (first + i);
	return p;
}

static void arguments_keep_all_bytes(void)
{
	const int words[] = { 0x11111111, 0x22222222, 0x33333333, 0x44444444 };
	payload p;
	fields f;

	memcpy(&p, words, sizeof(p));
	bump<<<1, 1>>>(p, 3);
	finish();
	for (int i = 0; i < 4; i++)
		CHECK_EQ(cells[i], words[i] + (i == 3));
	memcpy(&f, words, sizeof(f));
	bump_byte<<<1, 1>>>(f, 0);
	finish();
	for (int i = 0; i < 4; i++)
		CHECK_EQ(cells[i], words[i] + (i == 0));
	CHECK_THREADS(4, count_from(1).words[t], 0x1010101 * (t + 1));
	CHECK_THREADS(4, wrap(count_from(1), t).rest.words[t], 0x1010101 * (t + 1) + 1);
	CHECK_THREADS(4, opaque(&wrap)(count_from(1), 3).rest.words[t],
		      0x1010101 * (t + 1) + (t == 3));
}

__device__ const int scale = 3;
static __device__ constexpr int steps[2] = { 5, 6 };
extern __constant__ const int limits[2] = { 7, 8 };
/* More than constant memory holds. */
__device__ const int large[20000] = { 1, 2 };

template <class T> static int first_of(const T &symbol)
{
	int first;

	CHECK_CUDA(cudaMemcpyFromSymbol(&first, symbol, sizeof(first)));
	CHECK_CUDA(cudaMemcpyToSymbol(symbol, &first, sizeof(first)));
	return first;
}

static void constant_symbols(void)
{
	CHECK_THREADS(2, scale * steps[t] + limits[t] + large[t], t ? 28 : 23);
	CHECK_DEVICE(__isGlobal(opaque(large)), 1);
	CHECK_EQ(first_of(scale), 3);
	CHECK_EQ(first_of(steps), 5);
	CHECK_EQ(first_of(limits), 7);
	CHECK_EQ(first_of(large), 1);
}

static __managed__ int early_managed = 1;
static __device__ int early_device = 2;

/* It stands before any use by the host. */
__global__ void use_early(void)
{
	early_managed += 10;
	early_device += 20;
}

static void static_variables(void)
{
	int *table[] = { &cells[1], &early_managed, NULL };

	use_early<<<1, 1>>>();
	finish();
	CHECK_EQ(*table[1], 11);
	CHECK(table[0] == cells + 1);
	CHECK_EQ(first_of(early_device), 22);
}

__global__ void add(int amount)
{
	atomicAdd(cells, amount);
}

static void host_lambda(void)
{
	auto step = [](int amount) {
		add<<<1, 1>>>(amount);
		return cudaDeviceSynchronize();
	};

	cells[0] = 3;
	CHECK_CUDA(step(4));
	CHECK_EQ(cells[0], 7);
}

TAP_MAIN(TAP_CASE(type_punning), TAP_CASE(missing_return), TAP_CASE(casts_saturate),
	 TAP_CASE(wide_integers), TAP_CASE(shifts_lose_all_bits), TAP_CASE(unset_variables),
	 TAP_CASE(arguments_keep_all_bytes), TAP_CASE(constant_symbols), TAP_CASE(static_variables),
	 TAP_CASE(host_lambda))
