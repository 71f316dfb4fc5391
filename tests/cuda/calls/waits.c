// SPDX-License-Identifier: MIT
/*
 * Which calls wait for a kernel that is running. The kernel spins until a gate is opened, which
 * happens when the call has returned, or else when another thread runs out of patience.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../kernels.h"
#include "calls.h"

#define SMALL 64
#define LARGE (4 << 20)

/* hold(int *flags): waits for flags[0], then sets flags[1]. */
#define HOLD_PTX                                               \
	PTX_HEADER ".visible .entry hold(.param .u64 flags)\n" \
		   "{\n"                                       \
		   ".reg .b32 %r;\n"                           \
		   ".reg .b64 %rd;\n"                          \
		   ".reg .pred %p;\n"                          \
		   "ld.param.u64 %rd, [flags];\n"              \
		   "again: ld.volatile.u32 %r, [%rd];\n"       \
		   "setp.eq.u32 %p, %r, 0;\n"                  \
		   "@%p bra again;\n"                          \
		   "st.volatile.u32 [%rd+4], 1;\n"             \
		   "ret;\n"                                    \
		   "}\n"

cudaError_t cudaMemcpy_ptds(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind);
cudaError_t cudaMemset_ptds(void *dst, int value, size_t size);

enum {
	DEVICE,
	PINNED,
	REGISTERED,
	MANAGED,
	PAGEABLE,
	KINDS
};

static const char *const kinds[] = { "device", "pinned", "registered", "managed", "pageable" };
static char *memory[KINDS];
static CUfunction hold;
static CUstream other;
static int *flags;

static struct {
	char label[256];
	pthread_t opener;
	sem_t returned;
} gate;

/*
 * Patience decides only how long a run takes, and how sure it is to notice a fault. So it is long
 * where the recording has the call return, and short where it has the call wait.
 */
static long patience_ms(void)
{
	const char *recording = getenv("RECORDING");
	char line[sizeof(gate.label) + 16];

	if (!recording)
		return 150;
	snprintf(line, sizeof(line), "\n%s: waits\n", gate.label);
	return strstr(recording, line) ? 10 : 20000;
}

static void *open_gate(void *unused)
{
	struct timespec deadline;
	long ns;

	clock_gettime(CLOCK_REALTIME, &deadline);
	ns = deadline.tv_nsec + patience_ms() * 1000000;
	deadline = (struct timespec){ deadline.tv_sec + ns / 1000000000, ns % 1000000000 };
	sem_timedwait(&gate.returned, &deadline);
	__atomic_store_n(&flags[0], 1, __ATOMIC_SEQ_CST);
	return NULL;
}

static void close_gate(void)
{
	flags[0] = flags[1] = 0;
	MUST(sem_init(&gate.returned, 0, 0));
	MUST(pthread_create(&gate.opener, NULL, open_gate, NULL));
}

static int launch_hold(CUstream on)
{
	return cuLaunchKernel(hold, 1, 1, 1, 1, 1, 1, 0, on, (void *[]){ &flags }, NULL);
}

static void report(int error)
{
	bool waited = __atomic_load_n(&flags[1], __ATOMIC_SEQ_CST);

	sem_post(&gate.returned);
	pthread_join(gate.opener, NULL);
	if (error)
		printf("%s: error %d\n", gate.label, error);
	else
		printf("%s: %s\n", gate.label, waited ? "waits" : "returns");
	MUST(cudaDeviceSynchronize());
}

#define LABEL(...) snprintf(gate.label, sizeof(gate.label), __VA_ARGS__)
#define LABELLED(busy, call) (close_gate(), MUST(launch_hold(busy)), report(call))
#define BEHIND(busy, call) (LABEL("%s busy, %s", #busy, #call), LABELLED(busy, call))

static void prepare(void)
{
	CUmodule module;

	MUST(cuModuleLoadData(&module, HOLD_PTX));
	MUST(cuModuleGetFunction(&hold, module, "hold"));
	MUST(cuFuncLoad(hold));
	MUST(cuFuncLoad(add));
	MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
	/* Never freed, so that it can be read after any call. */
	flags = aligned_alloc(4096, 4096);
	MUST(cudaHostRegister(flags, 4096, 0));
	MUST(cudaMalloc((void **)&memory[DEVICE], 2 * LARGE));
	MUST(cudaMallocHost((void **)&memory[PINNED], 4096));
	MUST(cudaMallocManaged((void **)&memory[MANAGED], 4096, cudaMemAttachGlobal));
	memory[REGISTERED] = aligned_alloc(4096, 4096);
	MUST(cudaHostRegister(memory[REGISTERED], 4096, 0));
	memory[PAGEABLE] = calloc(2, LARGE);
	/* NVIDIA's driver loads kernels of its own for these, which waits. */
	for (int kind = DEVICE; kind < PAGEABLE; kind++) {
		MUST(cudaMemset(memory[kind], 0, 2 * SMALL));
		MUST(cudaMemcpy(memory[kind], memory[DEVICE] + SMALL, SMALL, cudaMemcpyDefault));
	}
	MUST(cudaDeviceSynchronize());
}

static void copies_by(const char *form, CUstream busy,
		      cudaError_t (*copy)(void *, const void *, size_t, enum cudaMemcpyKind))
{
	prepare();
	for (int from = 0; from < KINDS; from++) {
		for (int to = 0; to < KINDS; to++) {
			LABEL("%s, %s to %s", form, kinds[from], kinds[to]);
			LABELLED(busy,
				 copy(memory[to], memory[from] + SMALL, SMALL, cudaMemcpyDefault));
		}
	}
	for (int kind = cudaMemcpyHostToHost; kind < cudaMemcpyDefault; kind++) {
		for (int of = PINNED; of <= MANAGED; of += MANAGED - PINNED) {
			LABEL("%s, within %s memory, kind %d", form, kinds[of], kind);
			LABELLED(busy, copy(memory[of], memory[of] + SMALL, SMALL, kind));
		}
	}
	LABEL("%s, nothing", form);
	LABELLED(busy, copy(memory[PAGEABLE], memory[DEVICE], 0, cudaMemcpyDefault));
	LABEL("%s, 64 KiB of pageable memory", form);
	LABELLED(busy, copy(memory[DEVICE], memory[PAGEABLE], 64 << 10, cudaMemcpyDefault));
	LABEL("%s, 4 MiB of pageable memory", form);
	LABELLED(busy, copy(memory[DEVICE], memory[PAGEABLE], LARGE, cudaMemcpyDefault));
}

static cudaError_t copy_async(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind)
{
	return cudaMemcpyAsync(dst, src, size, kind, stream);
}

static void plain_copies(void)
{
	copies_by("cudaMemcpy", CU_STREAM_LEGACY, cudaMemcpy);
}

static void per_thread_copies(void)
{
	copies_by("cudaMemcpy_ptds", CU_STREAM_PER_THREAD, cudaMemcpy_ptds);
}

static void async_copies(void)
{
	copies_by("cudaMemcpyAsync", stream, copy_async);
}

static void fills(void)
{
	prepare();
	for (int kind = DEVICE; kind < PAGEABLE; kind++) {
		LABEL("cudaMemset, %s", kinds[kind]);
		LABELLED(CU_STREAM_LEGACY, cudaMemset(memory[kind], 0, SMALL));
		LABEL("cudaMemset_ptds, %s", kinds[kind]);
		LABELLED(CU_STREAM_PER_THREAD, cudaMemset_ptds(memory[kind], 0, SMALL));
		LABEL("cudaMemsetAsync, %s", kinds[kind]);
		LABELLED(stream, cudaMemsetAsync(memory[kind], 0, SMALL, stream));
	}
}

static cudaArray_t new_array(void)
{
	struct cudaChannelFormatDesc format = { 32, 0, 0, 0, cudaChannelFormatKindFloat };
	cudaArray_t array;

	MUST(cudaMallocArray(&array, &format, 16, 16, 0));
	return array;
}

static void other_copies(void)
{
	char *device, *pinned, *pageable;
	cudaArray_t array;

	prepare();
	device = memory[DEVICE], pinned = memory[PINNED], pageable = memory[PAGEABLE];
	array = new_array();
	BEHIND(stream, cudaMemcpy(pageable, device, SMALL, 4));
	BEHIND(other, cudaMemcpy(pageable, device, SMALL, 4));
	BEHIND(stream, cudaMemcpy(pageable, pageable + SMALL, SMALL, 4));
	BEHIND(stream, cudaMemcpy_ptds(pageable, device, SMALL, 4));
	BEHIND(NULL, cudaMemcpy_ptds(pageable, device, SMALL, 4));
	BEHIND(stream, cudaMemcpyPeer(device, 0, device + SMALL, 0, SMALL));
	BEHIND(stream, cudaMemcpy2DToArray(array, 0, 0, device, SMALL, SMALL, 2, 4));
	BEHIND(stream, cudaMemcpy2DToArray(array, 0, 0, pageable, SMALL, SMALL, 2, 4));
	BEHIND(stream, cudaMemcpy2DFromArray(pinned, SMALL, array, 0, 0, SMALL, 2, 4));
	BEHIND(stream, cudaMemcpy2DAsync(pinned, 32, pinned + 256, 32, 16, 2, 0, stream));
	BEHIND(stream, cudaMemcpy2DAsync(pinned, 32, pinned + 256, 32, 16, 2, 4, stream));
	BEHIND(stream, cudaMemcpy2DAsync(device, 32, pageable, 32, 16, 2, 4, stream));
	BEHIND(stream, cudaMemcpy2DAsync(pageable, 32, device, 32, 16, 2, 4, stream));
	BEHIND(stream, cuMemcpyAsync((CUdeviceptr)pinned, (CUdeviceptr)pinned + 64, 64, stream));
	BEHIND(stream, cuMemcpyHtoDAsync((CUdeviceptr)pinned, pinned + 64, 64, stream));
	BEHIND(stream, cuMemcpyDtoHAsync(pinned, (CUdeviceptr)pinned + 64, 64, stream));
	BEHIND(stream,
	       cuMemcpyDtoDAsync((CUdeviceptr)pinned, (CUdeviceptr)pinned + 64, 64, stream));
	BEHIND(stream, cuMemcpyDtoD((CUdeviceptr)pinned, (CUdeviceptr)device, 64));
	BEHIND(stream, cuMemcpyHtoD((CUdeviceptr)device, pageable, 64));
	BEHIND(stream, cudaMemcpyAsync(pageable, device, SMALL, 4, other));
}

static void allocations(void)
{
	void *device, *pinned, *managed, *pooled;
	cudaArray_t array = NULL;
	char *pages = aligned_alloc(4096, 4096);

	prepare();
	MUST(cudaMallocAsync(&pooled, SMALL, other));
	BEHIND(other, cudaMalloc(&device, SMALL));
	BEHIND(other, cudaFree(device));
	BEHIND(other, cudaFree(NULL));
	BEHIND(other, cudaMallocHost(&pinned, SMALL));
	BEHIND(other, cudaFreeHost(pinned));
	BEHIND(other, cudaMallocManaged(&managed, SMALL, cudaMemAttachGlobal));
	BEHIND(other, cudaFree(managed));
	BEHIND(other, cudaFree(pooled));
	BEHIND(other, cudaMallocAsync(&pooled, SMALL, other));
	BEHIND(other, cudaFreeAsync(pooled, other));
	MUST(cudaMalloc(&device, SMALL));
	BEHIND(other, cudaFreeAsync(device, other));
	BEHIND(other, cudaHostRegister(pages, 4096, 0));
	BEHIND(other, cudaHostUnregister(pages));
	BEHIND(other, !(array = new_array()));
	BEHIND(other, cudaFreeArray(array));
}

static void objects(void)
{
	struct cudaResourceDesc resource = { cudaResourceTypeArray };
	cudaTextureObject_t texture;
	CUgraphExec exec;
	CUmodule module;
	CUevent event;

	prepare();
	resource.res.array.array = new_array();
	add_kernel(graph, 1);
	BEHIND(other,
	       cudaCreateTextureObject(&texture, &resource, &(struct cudaTextureDesc){}, NULL));
	MUST(cuModuleLoadData(&module, ADD_PTX));
	BEHIND(other, cuModuleUnload(module));
	exec = instantiate(graph);
	BEHIND(other, cuGraphLaunch(exec, other));
	BEHIND(other, cuGraphLaunch(exec, other) || cuGraphExecDestroy(exec));
	MUST(cudaEventCreate(&event));
	BEHIND(other, cudaEventRecord(event, other) || cudaEventDestroy(event));
	BEHIND(stream, cudaStreamSynchronize(NULL));
	BEHIND(other, cudaStreamSynchronize(NULL));
	BEHIND(NULL, cudaStreamSynchronize(stream));
	BEHIND(NULL, cudaStreamSynchronize(other));
	BEHIND(NULL, cudaStreamSynchronize(cudaStreamPerThread));
	BEHIND(NULL, cudaStreamQuery(stream));
	BEHIND(stream, cudaStreamQuery(NULL));
	BEHIND(stream, cudaStreamDestroy(stream));
}

static void limits(void)
{
	prepare();
	BEHIND(other, cudaDeviceSetLimit(cudaLimitStackSize, 2048));
	BEHIND(other, cudaDeviceSetLimit(cudaLimitStackSize, 2048));
	BEHIND(other, cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));
	BEHIND(other, cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
	BEHIND(other, cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
	BEHIND(other, cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
	BEHIND(other, cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
	BEHIND(other, cudaDeviceReset());
}

/* The variable is read when CUDA starts, which is before a scene does. */
static void launch_blocking(const char *value)
{
	CUDA_KERNEL_NODE_PARAMS params = { NULL, 1, 1, 1, 1, 1, 1, 0, (void *[]){ &flags } };
	CUgraphNode node;
	CUgraphExec exec;

	setenv("CUDA_LAUNCH_BLOCKING", value, 1);
	set_up();
	prepare();
	LABEL("'%s', a launch", value);
	close_gate();
	report(launch_hold(other));
	if (strcmp(value, "1") != 0)
		return;

	params.func = hold;
	MUST(cuGraphAddKernelNode(&node, graph, NULL, 0, &params));
	exec = instantiate(graph);
	LABEL("'%s', a graph's launch", value);
	close_gate();
	report(cuGraphLaunch(exec, other));

	MUST(cuStreamBeginCapture(other, CU_STREAM_CAPTURE_MODE_GLOBAL));
	SHOW(launch_hold(other));
	SHOW(cuStreamEndCapture(other, &graph));
	flags = NULL;
	SHOW(launch_hold(other));
}

static void blocking_launches(void)
{
	static const char *const values[] = { "1", "0", "", "2", "true", "01", "1x", "-1", NULL };

	for (const char *const *value = values; *value; value++)
		in_new_process(launch_blocking, *value);
}

const struct scene scenes[] = {
	SCENE(plain_copies),
	SCENE(per_thread_copies),
	SCENE(async_copies),
	SCENE(fills),
	SCENE(other_copies),
	SCENE(allocations),
	SCENE(objects),
	SCENE(limits),
	BARE_SCENE(blocking_launches),
	{},
};
