// SPDX-License-Identifier: MIT
/* The kernels that libvgpu's tests launch. */
#include <assert.h>
#include <stdio.h>

#define KERNEL extern "C" __global__ void

extern "C" __device__ void cudaGraphSetConditional(unsigned long long handle, unsigned int value);

__device__ int counter = 5;
__device__ int *counter_address = &counter;
__constant__ int table[4] = { 10, 20, 30, 40 };

static __device__ unsigned int thread_index()
{
	return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL nothing()
{
}

KERNEL store(int *out, int value)
{
	out[thread_index()] = value;
}

/* The digits of the result tell the order of the launches. */
KERNEL append(int *number, int digit)
{
	*number = *number * 10 + digit;
}

KERNEL add(int *values, int amount)
{
	values[thread_index()] += amount;
}

KERNEL wait_for(volatile int *flag)
{
	while (!*flag)
		;
}

KERNEL store_at(int *out, unsigned int block, unsigned int thread)
{
	if (blockIdx.x == block && threadIdx.x == thread)
		*out = 1;
}

KERNEL use_variables(int *out)
{
	*out = ++*counter_address + table[2];
}

KERNEL mixed_arguments(char a, double b, short c, long long *out)
{
	*out = a + (long long)b + c;
}

KERNEL __launch_bounds__(128) bounded()
{
}

KERNEL last_shared_word(int *out, int index)
{
	extern __shared__ int words[];

	words[index] = index;
	__syncthreads();
	*out = *(volatile int *)&words[index];
}

KERNEL read_env(unsigned int *out)
{
	asm("mov.u32 %0, %%envreg4;" : "=r"(out[0]));
	asm("mov.u32 %0, %%envreg7;" : "=r"(out[1]));
}

/* Every block waits for all the others, in the workspace that CUDA's grid groups use. */
KERNEL meet(int *arrived, int *seen)
{
	unsigned int high, low, *barrier, old;

	asm("mov.u32 %0, %%envreg1;" : "=r"(high));
	asm("mov.u32 %0, %%envreg2;" : "=r"(low));
	barrier = (unsigned int *)((unsigned long long)high << 32 | low) + 1;
	if (threadIdx.x)
		return;
	atomicAdd(arrived, 1);
	__threadfence();
	old = atomicAdd(barrier, blockIdx.x ? 1 : 0x80000000u - (gridDim.x - 1));
	while (!((old ^ *(volatile unsigned int *)barrier) & 0x80000000u))
		;
	seen[blockIdx.x] = *(volatile int *)arrived;
}

static __device__ __noinline__ int depth_of(int n)
{
	volatile int frame[8];

	frame[n % 8] = 1;
	return n ? depth_of(n - 1) + frame[n % 8] : 0;
}

KERNEL recurse(int *out, int n)
{
	*out = depth_of(n);
}

/* Each block of 1024 threads has 16 MiB of stacks. */
KERNEL large_frame(int *total, int index)
{
	volatile int frame[4096];

	frame[index] = 1;
	if (!thread_index())
		atomicAdd(total, frame[index]);
}

KERNEL load_at(int *out, const volatile int *in, int index)
{
	*out = in[index];
}

KERNEL set_condition(unsigned long long handle, unsigned int value)
{
	cudaGraphSetConditional(handle, value);
}

KERNEL count_down(unsigned long long handle, int *left)
{
	cudaGraphSetConditional(handle, --*left > 0);
}

/* The host lays the arguments out. */
KERNEL print_anything(const char *format, const char *args, int *result)
{
	asm volatile("{\n.param .b64 format, args;\n.param .b32 result;\n"
		     "st.param.b64 [format], %1;\nst.param.b64 [args], %2;\n"
		     "call (result), vprintf, (format, args);\nld.param.b32 %0, [result];\n}"
		     : "=r"(*result)
		     : "l"(format), "l"(args));
}

static __device__ __noinline__ void print_nested(const char *text)
{
	printf("%s %u\n", text, thread_index());
}

KERNEL print_threads()
{
	char text[] = "thread";

	print_nested(text);
}

KERNEL check_not(unsigned int bad)
{
	assert(thread_index() != bad);
}

KERNEL allocate(int **pointers, size_t size)
{
	int *memory = (int *)malloc(size);

	for (size_t i = 0; memory && i < size / sizeof(int); i += size / 64 + 1)
		memory[i] = thread_index();
	pointers[thread_index()] = memory;
}

KERNEL verify_and_free(int **pointers, size_t size, int *nr_wrong)
{
	int *memory = pointers[thread_index()];

	for (size_t i = 0; memory && i < size / sizeof(int); i += size / 64 + 1)
		if (memory[i] != thread_index())
			atomicAdd(nr_wrong, 1);
	free(memory);
}

struct shape {
	__device__ virtual ~shape()
	{
	}
	__device__ virtual int corners() = 0;
};

struct square : shape {
	__device__ int corners() override
	{
		return 4;
	}
};

KERNEL make_shape(shape **out)
{
	*out = new square;
}

KERNEL use_shape(shape **in, int *out)
{
	*out = (*in)->corners();
	delete *in;
}
