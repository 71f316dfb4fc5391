// SPDX-License-Identifier: MIT
/* The device runtime, as CUDA programs use it. */
#include "tap.h"

struct large {
	int words[900];
};

__managed__ int results[16];
__managed__ char text[64];
__device__ unsigned char bytes[40000];

static void finish(void)
{
	CHECK_EQ(cudaGetLastError(), cudaSuccess);
	CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

static void begin(void)
{
	memset(results, 0, sizeof(results));
}

__global__ void append(int digit)
{
	results[0] = results[0] * 10 + digit;
}

__global__ void nested(int digit)
{
	append<<<1, 1, 0, cudaStreamTailLaunch>>>(digit + 1);
	append<<<1, 1, 0, cudaStreamFireAndForget>>>(digit);
}

__global__ void in_order(void)
{
	cudaStream_t first, second;
	cudaEvent_t event;

	append<<<1, 1, 0, cudaStreamTailLaunch>>>(5);
	cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
	cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
	cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
	append<<<1, 1, 0, first>>>(1);
	nested<<<1, 1, 0, first>>>(2);
	cudaEventRecord(event, first);
	cudaStreamWaitEvent(second, event, 0);
	append<<<1, 1, 0, second>>>(4);
	cudaEventDestroy(event);
	cudaStreamDestroy(first);
	cudaStreamDestroy(second);
	results[1] = cudaGetLastError();
}

static void streams_keep_their_order(void)
{
	begin();
	in_order<<<1, 1>>>();
	append<<<1, 1>>>(6);
	finish();
	CHECK_EQ(results[0], 123456);
	CHECK_EQ(results[1], cudaSuccess);
}

__global__ void sum(char skew, struct large large)
{
	extern __shared__ int words[];

	words[threadIdx.x] = large.words[threadIdx.x] + skew;
	__syncthreads();
	atomicAdd(&results[0], words[blockDim.x - 1 - threadIdx.x]);
}

__global__ void pass_large(void)
{
	struct large large;

	for (int i = 0; i < 900; i++)
		large.words[i] = i * threadIdx.x;
	sum<<<1, 900, sizeof(large)>>>(1, large);
}

static void each_thread_has_its_own_parameters(void)
{
	begin();
	pass_large<<<1, 40>>>();
	finish();
	CHECK_EQ(results[0], (899 * 900 / 2) * (39 * 40 / 2) + 40 * 900);
}

__global__ void count_down(int left)
{
	results[0]++;
	if (left)
		count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}

static void a_chain_may_be_longer_than_the_pool(void)
{
	begin();
	count_down<<<1, 1>>>(4999);
	finish();
	CHECK_EQ(results[0], 5000);
}

__global__ void fail_in_odd_threads(void)
{
	append<<<1, threadIdx.x % 2 ? 2000 : 1>>>(0);
	results[threadIdx.x] = cudaPeekAtLastError();
	if (threadIdx.x != 1)
		return;

	const char *name = cudaGetErrorName(cudaGetLastError());

	for (int i = 0; (text[i] = name[i]); i++)
		;
	results[4] = cudaGetLastError();
}

static void errors_belong_to_a_thread(void)
{
	for (int round = 0; round < 2; round++) {
		begin();
		fail_in_odd_threads<<<1, 4>>>();
		finish();
		for (int i = 0; i < 4; i++)
			CHECK_EQ(results[i], i % 2 ? cudaErrorInvalidConfiguration : cudaSuccess);
		CHECK_EQ(results[4], cudaSuccess);
		CHECK_STR(text, "cudaErrorInvalidConfiguration");
	}
}

__global__ void count_sevens(unsigned char *heap)
{
	for (size_t i = 0; i < sizeof(bytes); i++)
		results[0] += bytes[i] == 7;
	results[2] = cudaFree(heap);
}

__global__ void move_memory(void)
{
	unsigned char *heap;

	cudaMalloc((void **)&heap, 30001);
	cudaMemsetAsync(heap, 7, 30001);
	cudaMemcpyAsync(bytes + 3, heap, 30001, cudaMemcpyDeviceToDevice);
	count_sevens<<<1, 1>>>(heap);
	cudaGetDevice(&results[3]);
	results[1] = cudaGetLastError();
}

static void kernels_allocate_and_copy(void)
{
	begin();
	results[3] = -1;
	move_memory<<<1, 1>>>();
	finish();
	CHECK_EQ(results[0], 30001);
	CHECK_EQ(results[1], cudaSuccess);
	CHECK_EQ(results[2], cudaSuccess);
	CHECK_EQ(results[3], 0);
}

__global__ void count(void)
{
	results[0]++;
}

__global__ void flood(void)
{
	count<<<1, 1>>>();
	atomicAdd(&results[cudaGetLastError() == cudaErrorLaunchPendingCountExceeded ? 2 : 1], 1);
}

static void a_full_pool_is_an_error(void)
{
	begin();
	CHECK_EQ(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4), cudaSuccess);
	flood<<<4, 256>>>();
	finish();
	CHECK(results[1] >= 4 && results[2] > 0);
	CHECK_EQ(results[0], results[1]);
}

__global__ void add_at(int *cell, int amount)
{
	atomicAdd(cell, amount);
}

constexpr auto add_at_address = add_at;

/* As nvcc does, this takes a launch's buffer before it works out the arguments. */
__device__ int launch_within(int depth)
{
	struct parameters {
		int *cell, amount;
	} *buffer = (parameters *)cudaGetParameterBufferV2((void *)add_at_address, 1, 1, 0);

	buffer->cell = &results[depth];
	buffer->amount = depth ? launch_within(depth - 1) : 1;
	cudaLaunchDeviceV2(buffer, 0);
	return depth + 2;
}

__global__ void launches_within_launches(void)
{
	launch_within(3);
	add_at<<<1, 1>>>(&results[4], launch_within(0));
	atomicAdd(&results[5], cudaGetLastError());
}

static void arguments_may_launch(void)
{
	const int threads = 70, want[] = { 2, 2, 3, 4, 2, 0 };

	/* Often enough to need the buffers again. */
	for (int round = 0; round < 12; round++) {
		begin();
		launches_within_launches<<<1, threads>>>();
		finish();
		for (int i = 0; i < 6; i++)
			CHECK_EQ(results[i], threads * want[i]);
	}
}

TAP_MAIN(TAP_CASE(arguments_may_launch), TAP_CASE(streams_keep_their_order),
	 TAP_CASE(each_thread_has_its_own_parameters),
	 TAP_CASE(a_chain_may_be_longer_than_the_pool), TAP_CASE(errors_belong_to_a_thread),
	 TAP_CASE(kernels_allocate_and_copy), TAP_CASE(a_full_pool_is_an_error))
