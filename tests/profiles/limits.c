// SPDX-License-Identifier: MIT
/*
 * Prints the limits of the device and of kernels, and what follows from them. limits.expected is
 * what this printed on an NVIDIA H200.
 */
#include <stdlib.h>

#include "../cuda/calls/calls.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define KIB 1024
/* More values than any GPU has registers. */
#define CROWDED 300

/* A kernel that holds @live values at once, and has @shared bytes of static shared memory. */
static CUresult make_kernel(CUfunction *kernel, const char *target, const char *directives,
			    int live, int shared)
{
	CUmodule module;
	CUresult result;
	size_t size;
	char *ptx;
	FILE *text = open_memstream(&ptx, &size);

	fprintf(text,
		".version 8.0\n.target %s\n.address_size 64\n"
		".visible .entry k(.param .u64 p) %s {\n"
		".reg .u64 %%p; .reg .u32 %%r<%d>; ld.param.u64 %%p, [p];\n",
		target, directives, live);
	for (int i = 0; i < live; i++)
		fprintf(text, "ld.volatile.global.u32 %%r%d, [%%p];\n", i);
	if (shared)
		fprintf(text, ".shared .align 4 .b8 s[%d]; st.volatile.shared.u32 [s+%d], %%r0;\n",
			shared, shared - 4);
	for (int i = 0; i < live; i++)
		fprintf(text, "st.volatile.global.u32 [%%p], %%r%d;\n", i);
	fputs("}\n", text);
	fclose(text);
	*kernel = NULL;
	result = cuModuleLoadData(&module, ptx) ?: cuModuleGetFunction(kernel, module, "k");
	free(ptx);
	return result ?: cuFuncLoad(*kernel);
}

static int attribute(CUfunction kernel, CUfunction_attribute which)
{
	int value;

	MUST(cuFuncGetAttribute(&value, which, kernel));
	return value;
}

static int blocks(CUfunction kernel, int threads, int shared)
{
	int count;

	MUST(cuOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel, threads, shared));
	return count;
}

static CUresult launch(CUfunction kernel, int threads, int shared)
{
	void *args[] = { &data };

	return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, shared, NULL, args, NULL) ?:
		       cuCtxSynchronize();
}

static CUresult opt_in(CUfunction kernel, int shared)
{
	return cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared);
}

static int device(CUdevice_attribute which)
{
	int value;

	MUST(cuDeviceGetAttribute(&value, which, 0));
	return value;
}

#define SHOW_DEVICE(name) printf("%s = %d\n", #name, device(CU_DEVICE_ATTRIBUTE_##name))

static void of_the_device(void)
{
	SHOW_DEVICE(COMPUTE_CAPABILITY_MAJOR);
	SHOW_DEVICE(COMPUTE_CAPABILITY_MINOR);
	SHOW_DEVICE(MAX_BLOCKS_PER_MULTIPROCESSOR);
	SHOW_DEVICE(MAX_THREADS_PER_MULTIPROCESSOR);
	SHOW_DEVICE(MAX_REGISTERS_PER_MULTIPROCESSOR);
	SHOW_DEVICE(MAX_REGISTERS_PER_BLOCK);
	SHOW_DEVICE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
	SHOW_DEVICE(MAX_SHARED_MEMORY_PER_BLOCK);
	SHOW_DEVICE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
	SHOW_DEVICE(RESERVED_SHARED_MEMORY_PER_BLOCK);
	SHOW_DEVICE(CLUSTER_LAUNCH);
	SHOW_DEVICE(TENSOR_MAP_ACCESS_SUPPORTED);
	SHOW_DEVICE(MEM_SYNC_DOMAIN_COUNT);
}

/* The sizes are each GPU's own. */
static void persisting_cache(void)
{
	size_t most = device(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE), size;

	SHOW(most > 0);
	SHOW(device(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE) > 100 << 20);
	SHOW(cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, most));
	MUST(cuCtxGetLimit(&size, CU_LIMIT_PERSISTING_L2_CACHE_SIZE));
	SHOW(size == most);
}

static void versions(void)
{
	static const char *const targets[] = { "sm_52", "sm_80", "sm_90", "sm_90a" };
	CUfunction kernel;

	for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
		MUST(make_kernel(&kernel, targets[i], "", 1, 0));
		printf("%s: PTX %d, binary %d\n", targets[i],
		       attribute(kernel, CU_FUNC_ATTRIBUTE_PTX_VERSION),
		       attribute(kernel, CU_FUNC_ATTRIBUTE_BINARY_VERSION));
	}
}

static void registers(void)
{
	static const char *const directives[] = {
		"",
		".maxnreg 32",
		".maxnreg 33",
		".maxnreg 50",
		".maxnreg 72",
		".maxnreg 100",
		".maxnreg 168",
		".maxntid 1024",
		".maxntid 100, 7",
		".maxntid 256 .minnctapersm 3",
		".maxntid 96 .minnctapersm 7",
		".maxntid 1024 .minnctapersm 2",
		".maxntid 1024 .minnctapersm 3",
		".maxntid 256 .maxnreg 40",
	};

	for (size_t i = 0; i < ARRAY_SIZE(directives); i++) {
		int most, grid, best;
		CUfunction kernel;

		MUST(make_kernel(&kernel, "sm_80", directives[i], CROWDED, 0));
		most = attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
		MUST(cuOccupancyMaxPotentialBlockSize(&grid, &best, kernel, NULL, 0, 0));
		printf("'%s': %d registers, %d threads at most, %d at best; blocks", directives[i],
		       attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS), most, best);
		for (int threads = 1; threads <= most; threads += 32 + threads / 4)
			printf(" %d", blocks(kernel, threads, 0));
		putchar('\n');
	}
}

static void shared_memory(void)
{
	static const int sizes[] = { 0,
				     6272 - 400,
				     6273 - 400,
				     48 * KIB,
				     113 * KIB - 400,
				     113 * KIB - 399,
				     227 * KIB - 400,
				     227 * KIB - 399 };
	CUfunction kernel;
	size_t room;

	MUST(make_kernel(&kernel, "sm_80", "", 1, 400));
	SHOW(attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
	SHOW(attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
	SHOW(launch(kernel, 32, 48 * KIB - 400));
	SHOW(launch(kernel, 32, 48 * KIB - 399));
	SHOW(opt_in(kernel, 227 * KIB - 399));
	SHOW(opt_in(kernel, 227 * KIB - 400));
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		printf("%d bytes: %d blocks, launch %d\n", sizes[i], blocks(kernel, 32, sizes[i]),
		       launch(kernel, 32, sizes[i]));
	for (int count = 1; count <= 32; count = 2 * count + 1) {
		MUST(cuOccupancyAvailableDynamicSMemPerBlock(&room, kernel, count, 32));
		printf("%d blocks: %zu bytes\n", count, room);
	}
}

static void carveouts(void)
{
	static const int percents[] = { -1, 0, 1, 10, 25, 50, 75, 100 };
	CUfunction kernel;

	MUST(make_kernel(&kernel, "sm_80", "", 1, 0));
	for (size_t i = 0; i < ARRAY_SIZE(percents); i++) {
		MUST(cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
					percents[i]));
		printf("%d%%: %d %d %d blocks\n", percents[i], blocks(kernel, 32, 0),
		       blocks(kernel, 32, 7 * KIB), blocks(kernel, 32, 32 * KIB));
	}
}

static void large_static_memory(void)
{
	CUfunction kernel;

	SHOW(make_kernel(&kernel, "sm_90", "", 1, 48 * KIB + 4));
	SHOW(make_kernel(&kernel, "sm_90a", "", 1, 227 * KIB + 4));
	MUST(make_kernel(&kernel, "sm_90a", "", 1, 100 * KIB));
	SHOW(attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
	SHOW(attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
	SHOW(launch(kernel, 32, 0));
	SHOW(launch(kernel, 32, 4));
	SHOW(opt_in(kernel, 127 * KIB));
	SHOW(launch(kernel, 32, 127 * KIB));
}

/* Cooperative groups keep the barriers of large tiles there. */
static void reserved_memory(void)
{
	static const char ptx[] =
		".version 8.0\n.target sm_80\n.address_size 64\n"
		".extern .shared .align 4 .b8 rest[];\n"
		".visible .entry k(.param .u64 p) {\n"
		".reg .u64 %p; .reg .u32 %r<5>; .shared .u32 own;\n"
		"ld.param.u64 %p, [p]; mov.u32 %r0, %reserved_smem_offset_1;\n"
		"st.volatile.shared.u32 [own], 1; st.volatile.shared.u32 [rest], 20;\n"
		"st.volatile.shared.u32 [%r0], 300; st.volatile.shared.u32 [%r0+284], 4000;\n"
		"ld.volatile.shared.u32 %r1, [own]; ld.volatile.shared.u32 %r2, [rest];\n"
		"ld.volatile.shared.u32 %r3, [%r0]; ld.volatile.shared.u32 %r4, [%r0+284];\n"
		"add.u32 %r1, %r1, %r2; add.u32 %r1, %r1, %r3; add.u32 %r1, %r1, %r4;\n"
		"mov.u32 %r2, %reserved_smem_offset_cap; mov.u32 %r3, %reserved_smem_offset_begin;\n"
		"st.global.v4.u32 [%p], { %r1, %r0, %r2, %r3 };\n}\n";
	CUfunction kernel;
	CUmodule module;

	MUST(cuModuleLoadData(&module, ptx));
	MUST(cuModuleGetFunction(&kernel, module, "k"));
	SHOW(attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
	SHOW(opt_in(kernel, 227 * KIB - 16));
	SHOW(blocks(kernel, 32, 113 * KIB - 16));
	SHOW(launch(kernel, 1, 227 * KIB - 16));
	for (int i = 0; i < 4; i++)
		SHOW(value_at(data + sizeof(int) * i));
}

const struct scene scenes[] = {
	SCENE(of_the_device),	SCENE(versions),	 SCENE(registers),
	SCENE(shared_memory),	SCENE(carveouts),	 SCENE(large_static_memory),
	SCENE(reserved_memory), SCENE(persisting_cache), {},
};
