// SPDX-License-Identifier: MIT
/* The objects that calls are tried on. */
#include <dlfcn.h>
#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../cuda/kernels.h"
#include "fixtures.h"

#define TABLE_PTX ".visible .global .align 4 .b8 table[4096];\n"

void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaRegisterFunction(void **handle, const void *host, const char *device, const char *name,
			    int limit, void *thread, void *block, void *block_size, void *grid_size,
			    int *warp_size);
void __cudaRegisterVar(void **handle, void *host, const char *device, const char *name,
		       int external, size_t size, int constant, int global);

const char ptx[] = ADD_PTX TABLE_PTX;
const char library_ptx[] = ADD_PTX TABLE_PTX
	".visible .global .attribute(.managed) .align 4 .u32 counter;\n";
char stub, shadow[SIZE];
struct shared shared;

enum {
	DEVICE,
	SOURCE,
	PAGEABLE,
	PINNED,
	MANAGED,
	TABLE,
	ARRAY,
	SOURCE_ARRAY,
	LINE,
	SOURCE_LINE
};

static struct buffer {
	const char *name;
	word address;
	bool used;
} buffers[] = { { "device" }, { "source" }, { "pageable" },	{ "pinned" }, { "managed" },
		{ "table" },  { "array" },  { "source_array" }, { "line" },   { "source_line" } };

#define BUFFER_COUNT ((int)(sizeof(buffers) / sizeof(*buffers)))

void write_files(void)
{
	FILE *file = fopen(PTX_FILE, "w");

	if (!file || fputs(ptx, file) < 0 || fclose(file))
		err(2, PTX_FILE);
}

/* One uncompressed text, for compute capability 7.5. */
word fatbin(void)
{
	static struct {
		uint32_t header[4], entry[20];
		char text[(sizeof(ptx) + 7) & ~7];
	} __attribute__((aligned(
		8))) image = { { 0xba55ed50, 0x100001, sizeof(image) - sizeof(image.header) },
			       { 0x1010001, sizeof(image.entry), sizeof(image.text), 0, 0, 0x40,
				 0x70000, 75, 0, 0, 0x11, 0, 0, 0, 0, 0, 0x48 },
			       ADD_PTX TABLE_PTX };

	return (word)&image;
}

/* As a compiler's host code does it. */
static void register_code(void)
{
	word wrapper = LIST(word, 0x1466243b1, fatbin(), 0);
	void **handle = __cudaRegisterFatBinary(POINTER(wrapper));

	__cudaRegisterFunction(handle, &stub, "add", "add", -1, NULL, NULL, NULL, NULL, NULL);
	__cudaRegisterVar(handle, shadow, "table", "table", 0, SIZE, 0, 0);
	__cudaRegisterFatBinaryEnd(handle);
}

static void transfer(int which, unsigned char *bytes, bool to_buffer)
{
	word address = buffers[which].address;
	size_t width = which >= LINE ? SIZE : PITCH;
	CUmemorytype type = which >= ARRAY ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
	CUDA_MEMCPY2D in = {
		0,    0,       CU_MEMORYTYPE_HOST, bytes, 0,	 NULL,	      width, 0, 0, type,
		NULL, address, POINTER(address),   width, width, SIZE / width
	};
	CUDA_MEMCPY2D out = {
		0,     0, type, NULL,  address, POINTER(address), width, 0, 0, CU_MEMORYTYPE_HOST,
		bytes, 0, NULL, width, width,	SIZE / width
	};

	if (which < PAGEABLE || which > MANAGED)
		MUST(cuMemcpy2D(to_buffer ? &in : &out));
	else if (to_buffer)
		memcpy(POINTER(address), bytes, SIZE);
	else
		memcpy(bytes, POINTER(address), SIZE);
}

static unsigned char *pattern(int which)
{
	static unsigned char bytes[SIZE];

	for (int i = 0; i < SIZE; i++)
		bytes[i] = i % 251 + 17 * which;
	return bytes;
}

void restore_buffers(bool report)
{
	unsigned char bytes[SIZE] = {};

	for (int which = 0; which < BUFFER_COUNT; which++) {
		unsigned int hash = 0;

		if (!buffers[which].used)
			continue;
		buffers[which].used = false;
		transfer(which, bytes, false);
		if (!memcmp(bytes, pattern(which), SIZE))
			continue;
		for (int i = 0; i < SIZE; i++)
			hash = (hash * 31 + bytes[i]) % 65521;
		if (report)
			say(" %s#%04x", buffers[which].name, hash);
		transfer(which, pattern(which), true);
		MUST(cuCtxSynchronize());
	}
}

static void make_buffers(void)
{
	MUST(cuMemAlloc(POINTER(&buffers[DEVICE].address), SIZE));
	MUST(cuMemAlloc(POINTER(&buffers[SOURCE].address), SIZE));
	/* Larger than it is said to be, since nothing checks the bounds of pageable memory. */
	buffers[PAGEABLE].address = (word)memset(aligned_alloc(SIZE, 16 * SIZE), 0, 16 * SIZE);
	MUST(cuMemAllocHost(POINTER(&buffers[PINNED].address), SIZE));
	MUST(cuMemAllocManaged(POINTER(&buffers[MANAGED].address), SIZE, CU_MEM_ATTACH_GLOBAL));
	MUST(cudaGetSymbolAddress(POINTER(&buffers[TABLE].address), shadow));
	for (int which = ARRAY; which < BUFFER_COUNT; which++) {
		CUDA_ARRAY3D_DESCRIPTOR desc = { which < LINE ? PITCH / 4 : SIZE / 4,
						 which < LINE ? SIZE / PITCH : 0,
						 0,
						 CU_AD_FORMAT_FLOAT,
						 1,
						 which == ARRAY ? CUDA_ARRAY3D_SURFACE_LDST : 0 };

		MUST(cuArray3DCreate(POINTER(&buffers[which].address), &desc));
	}
	for (int which = 0; which < BUFFER_COUNT; which++)
		transfer(which, pattern(which), true);
}

static void launch_add(word data, CUstream on)
{
	MUST(cuLaunchKernel(shared.function, 1, 1, 1, 1, 1, 1, 0, on,
			    (void *[]){ &data, &(int){ 0 } }, NULL));
}

static void start_context(void)
{
	cuda_is_running = true;
	MUST(cuInit(0));
	MUST(cuDevicePrimaryCtxRetain(&shared.context, 0));
	MUST(cuCtxSetCurrent(shared.context));
}

void start_cuda(void)
{
	typeof(cudaFree) *free_12 = dlsym(dlopen("libcudart.so.12", RTLD_NOW), "cudaFree");

	register_code();
	start_context();
	MUST(cuStreamCreate(&shared.stream, 0));
	MUST(cuStreamCreate(&shared.other_stream, CU_STREAM_NON_BLOCKING));
	MUST(cudaGetFuncBySymbol(&shared.function, &stub));
	MUST(cuModuleLoadData(&shared.module, ptx));
	MUST(cuLibraryLoadData(&shared.library, library_ptx, NULL, NULL, 0, NULL, NULL, 0));
	MUST(cuLibraryGetKernel(&shared.kernel, shared.library, "add"));
	/* What is loaded on first use would otherwise depend on the order of the cases. */
	MUST(cuKernelGetFunction(&(CUfunction){ NULL }, shared.kernel));
	MUST(free_12(NULL));
	make_buffers();
	launch_add(buffers[DEVICE].address, shared.stream);
	MUST(cuCtxSynchronize());
}

void cause_fault(void)
{
	launch_add(8, shared.other_stream);
	must("the fault", cuStreamSynchronize(shared.other_stream) != CUDA_ERROR_ILLEGAL_ADDRESS);
}

const char *shared_name(word value)
{
	static const char *const names[] = { "primary", "stream", "other_stream", "module",
					     "library", "kernel", "function" };
	const void *handles[] = { shared.context, shared.stream, shared.other_stream, shared.module,
				  shared.library, shared.kernel, shared.function };
	static char text[32];

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if ((word)handles[i] == value)
			return names[i];
	for (int which = 0; which < BUFFER_COUNT; which++) {
		word offset = value - buffers[which].address;

		if (!offset)
			return buffers[which].name;
		if (which < ARRAY && offset < SIZE) {
			snprintf(text, sizeof(text), "%s+%d", buffers[which].name, (int)offset);
			return text;
		}
	}
	return value == (word)&stub ? "stub" : NULL;
}

#define BUFFER(name, which)                    \
	word name(void)                        \
	{                                      \
		buffers[which].used = true;    \
		return buffers[which].address; \
	}

BUFFER(device, DEVICE)
BUFFER(source, SOURCE)
BUFFER(pageable, PAGEABLE)
BUFFER(pinned, PINNED)
BUFFER(managed, MANAGED)
BUFFER(table, TABLE)
BUFFER(array, ARRAY)
BUFFER(source_array, SOURCE_ARRAY)
BUFFER(line, LINE)
BUFFER(source_line, SOURCE_LINE)

word allocation(void)
{
	CUdeviceptr made = 0;

	MUST(cuMemAlloc(&made, SIZE));
	return OWN("allocation", cuMemFree, made);
}

word freed(void)
{
	CUdeviceptr made = 0;

	MUST(cuMemAlloc(&made, SIZE));
	MUST(cuMemFree(made));
	return made;
}

word own_stream(void)
{
	CUstream made = NULL;

	if (owned("own_stream"))
		return owned("own_stream");
	MUST(cuStreamCreateWithPriority(&made, CU_STREAM_NON_BLOCKING, -1));
	return OWN("own_stream", cuStreamDestroy, made);
}

word new_event(const char *name, unsigned int flags, bool record)
{
	CUevent made = NULL;

	if (owned(name))
		return owned(name);
	MUST(cuEventCreate(&made, flags));
	if (record) {
		MUST(cuEventRecord(made, shared.other_stream));
		MUST(cuEventSynchronize(made));
	}
	return OWN(name, cuEventDestroy, made);
}

word event(void)
{
	return new_event("event", 0, false);
}

word recorded_event(void)
{
	return new_event("recorded_event", 0, true);
}

word pool(void)
{
	CUmemPoolProps props = { CU_MEM_ALLOCATION_TYPE_PINNED,
				 CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
				 { CU_MEM_LOCATION_TYPE_DEVICE, 0 },
				 .maxSize = 64 << 20 };
	CUmemoryPool made = NULL;

	if (owned("pool"))
		return owned("pool");
	MUST(cuMemPoolCreate(&made, &props));
	return OWN("pool", cuMemPoolDestroy, made);
}

word pooled(void)
{
	CUdeviceptr made = 0;

	MUST(cuMemAllocFromPoolAsync(&made, SIZE, POINTER(pool()), shared.other_stream));
	MUST(cuStreamSynchronize(shared.other_stream));
	return OWN("pooled", cuMemFree, made);
}

/* It has three empty nodes: "first", "second" which comes after that, and "lone". */
word graph(void)
{
	CUgraphNode first = NULL, second = NULL, lone = NULL;
	CUgraph made = NULL;

	if (owned("graph"))
		return owned("graph");
	MUST(cuGraphCreate(&made, 0));
	MUST(cuGraphAddEmptyNode(&first, made, NULL, 0));
	MUST(cuGraphAddEmptyNode(&second, made, &first, 1));
	MUST(cuGraphAddEmptyNode(&lone, made, NULL, 0));
	named("first", (word)first);
	named("second", (word)second);
	named("lone", (word)lone);
	return OWN("graph", cuGraphDestroy, made);
}

static struct {
	CUipcMemHandle memory;
	CUipcEventHandle event;
} exports;

/* Keeps the objects alive until the other end of standard input is closed. */
int serve_exports(void)
{
	CUdeviceptr memory = 0;
	CUevent made = NULL;

	start_context();
	MUST(cuMemAlloc(&memory, SIZE));
	MUST(cuEventCreate(&made, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
	MUST(cuIpcGetMemHandle(&exports.memory, memory));
	MUST(cuIpcGetEventHandle(&exports.event, made));
	return write(0, &exports, sizeof(exports)) < 0 || read(0, &exports, 1) < 0;
}

static void fetch_exports(void)
{
	static bool fetched;
	posix_spawn_file_actions_t actions;
	int ends[2];

	if (fetched || !cuda_is_running)
		return;
	MUST(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], 0);
	MUST(posix_spawn(NULL, "/proc/self/exe", &actions, NULL, (char *[]){ "calls", "-x", NULL },
			 environ));
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	MUST(read(ends[0], &exports, sizeof(exports)) != sizeof(exports));
	fetched = true;
}

word foreign_memory(void)
{
	fetch_exports();
	return (word)&exports.memory;
}

word foreign_event(void)
{
	fetch_exports();
	return (word)&exports.event;
}
