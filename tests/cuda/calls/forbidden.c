// SPDX-License-Identifier: MIT
/* What a capture forbids, by its mode and the caller's thread, and what a callback may not do. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "calls.h"

static CUstream other, second;
static CUevent event, fresh;
static char host[8];
static void *pinned;
static int result;

static void prepare(void)
{
	MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
	MUST(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
	MUST(cudaEventCreate(&event));
	MUST(cudaEventCreate(&fresh));
	MUST(cudaEventRecord(event, second));
	MUST(cudaMallocHost(&pinned, 64));
	MUST(cuFuncLoad(add));
	MUST(cudaDeviceSynchronize());
}

static int status_of(CUstream of)
{
	CUstreamCaptureStatus status = 9;
	int error = cuStreamIsCapturing(of, &status);

	return error ? -error : (int)status;
}

static int end(CUstream of)
{
	return cudaStreamEndCapture(of, &(CUgraph){ NULL });
}

static int allocate(void)
{
	return cudaMalloc(&(void *){ NULL }, 4);
}

static int launch(CUstream on, unsigned int threads)
{
	return cuLaunchKernel(add, 1, 1, 1, threads, 1, 1, 0, on, (void *[]){ &data, &(int){ 1 } },
			      NULL);
}

static int (*attempt)(void);
static enum cudaStreamCaptureMode thread_mode;

static void *make_attempt(void *unused)
{
	enum cudaStreamCaptureMode mode = thread_mode;

	MUST(cudaThreadExchangeStreamCaptureMode(&mode));
	result = attempt();
	MUST(cudaThreadExchangeStreamCaptureMode(&mode));
	return NULL;
}

static void in_new_thread(void)
{
	pthread_t thread;

	MUST(pthread_create(&thread, NULL, make_attempt, NULL));
	MUST(pthread_join(thread, NULL));
}

/* Prints the call's error and the capture's, for each mode of the capture and then of the thread. */
static void in_each_mode(const char *name, int (*call)(void), CUstream captured)
{
	attempt = call;
	for (int foreign = 0; foreign < 2; foreign++) {
		printf("%s, %s thread:", name, foreign ? "another" : "the same");
		for (int modes = 0; modes < 9; modes++) {
			MUST(cudaStreamBeginCapture(captured, modes / 3));
			thread_mode = modes % 3;
			if (foreign)
				in_new_thread();
			else
				make_attempt(NULL);
			printf(" %d/%d", result, end(captured));
		}
		putchar('\n');
	}
}

#define CALL(name, call)      \
	static int name(void) \
	{                     \
		return call;  \
	}

CALL(sync_device, cudaDeviceSynchronize())
CALL(sync_stream, cudaStreamSynchronize(second))
CALL(sync_captured, cudaStreamSynchronize(other))
CALL(query_legacy, cudaStreamQuery(NULL))
CALL(query_event, cudaEventQuery(event))
CALL(query_fresh_event, cudaEventQuery(fresh))
CALL(copy_on_legacy, cudaMemcpy(host, (void *)data, 4, cudaMemcpyDefault))
CALL(set_limit, cudaDeviceSetLimit(cudaLimitStackSize, 2048))
CALL(free_nothing, cudaFree(NULL))
CALL(end_capture, end(other))

static int allocate_and_free(void)
{
	void *memory;

	return cudaMalloc(&memory, 4) ?: cudaFree(memory);
}

#define IN_EACH_MODE(call, captured) in_each_mode(#call " beside " #captured, call, captured)

static void modes(void)
{
	prepare();
	IN_EACH_MODE(allocate_and_free, other);
	IN_EACH_MODE(free_nothing, other);
	IN_EACH_MODE(sync_device, other);
	IN_EACH_MODE(sync_stream, other);
	IN_EACH_MODE(sync_captured, other);
	IN_EACH_MODE(query_event, other);
	IN_EACH_MODE(query_fresh_event, other);
	IN_EACH_MODE(set_limit, other);
	IN_EACH_MODE(query_legacy, other);
	IN_EACH_MODE(query_legacy, stream);
	IN_EACH_MODE(copy_on_legacy, stream);
	IN_EACH_MODE(end_capture, other);
}

static void during(const char *call, int error, CUstream captured)
{
	int status = status_of(captured);

	printf("%s = %d, status %d, end %d\n", call, error, status, end(captured));
}

#define DURING(captured, mode, call) \
	(MUST(cudaStreamBeginCapture(captured, mode)), during(#call, call, captured))
/* "stream" is a blocking one, so the legacy stream would wait for it. */
#define RELAXED(call) DURING(stream, cudaStreamCaptureModeRelaxed, call)
#define GLOBAL(call) DURING(stream, cudaStreamCaptureModeGlobal, call)

static void nothing(void *unused)
{
}

static void legacy_stream(void)
{
	void *memory, *pooled, *managed;
	unsigned int flags;

	prepare();
	MUST(cudaMalloc(&memory, 4));
	MUST(cudaMallocManaged(&managed, 4, cudaMemAttachGlobal));
	RELAXED(status_of(NULL));
	RELAXED(status_of(CU_STREAM_PER_THREAD));
	RELAXED(cudaStreamGetFlags(NULL, &flags));
	RELAXED(cudaStreamGetPriority(NULL, &result));
	RELAXED(launch(NULL, 1));
	RELAXED(launch(CU_STREAM_PER_THREAD, 1));
	RELAXED(cudaEventRecord(fresh, NULL));
	RELAXED(cudaStreamWaitEvent(NULL, event, 0));
	RELAXED(cudaLaunchHostFunc(NULL, nothing, NULL));
	RELAXED(cudaMallocAsync(&pooled, 4, NULL));
	RELAXED(cudaMemPrefetchAsync(managed, 4, (struct cudaMemLocation){ 1, 0 }, 0, NULL));
	RELAXED(cudaMemcpy(host, host + 4, 4, cudaMemcpyHostToHost));
	RELAXED(cudaMemcpy(host, (void *)data, 0, cudaMemcpyDefault));
	RELAXED(cudaStreamBeginCapture(NULL, cudaStreamCaptureModeRelaxed));
	RELAXED(end(NULL));
	RELAXED(cudaFree(memory));
}

static void failures_in_a_capture(void)
{
	void *pooled;
	float ms;

	prepare();
	MUST(cudaMallocAsync(&pooled, 4, other));
	GLOBAL(launch(stream, 2000));
	GLOBAL(cudaMemsetAsync((void *)data, 0, 0, stream));
	GLOBAL(cudaMemcpyAsync((void *)data, NULL, 4, cudaMemcpyDefault, stream));
	GLOBAL(cudaMemcpyAsync(host, (void *)data, 4, cudaMemcpyDefault, stream));
	GLOBAL(cudaMemcpyAsync((void *)data, host, 4, cudaMemcpyDefault, stream));
	GLOBAL(cudaMemcpyAsync(host, host + 4, 4, cudaMemcpyDefault, stream));
	GLOBAL(cudaMemcpyAsync(pinned, pinned + 4, 4, cudaMemcpyDefault, stream));
	GLOBAL(cudaMemcpyAsync(host, (void *)data, 4, cudaMemcpyDefault, other));
	GLOBAL(cudaFreeAsync(pooled, stream));
	GLOBAL(cudaMalloc(NULL, 4));
	GLOBAL(cudaMalloc(&pooled, 0));
	GLOBAL(cudaFreeHost(NULL));
	GLOBAL(cudaStreamWaitEvent(stream, fresh, 0));
	GLOBAL(cudaEventRecord(fresh, stream) ?: cudaEventQuery(fresh));
	RELAXED(cudaEventRecord(fresh, stream) ?: cudaEventQuery(fresh));
	RELAXED(cudaEventRecord(fresh, stream) ?: cudaEventSynchronize(fresh));
	RELAXED(cudaEventRecord(fresh, stream) ?: cudaEventElapsedTime(&ms, event, fresh));
	RELAXED(cudaEventRecord(fresh, stream) ?: cudaStreamWaitEvent(NULL, fresh, 0));
	SHOW(cudaEventQuery(fresh));
	SHOW(cudaStreamWaitEvent(other, fresh, 0));
	GLOBAL(cudaStreamWaitEvent(stream, fresh, 0));
}

#define INVALIDATED(call) GLOBAL((allocate(), call))

static void after_invalidation(void)
{
	prepare();
	INVALIDATED(allocate());
	INVALIDATED(launch(stream, 1));
	INVALIDATED(launch(other, 1));
	INVALIDATED(launch(NULL, 1));
	INVALIDATED(cudaEventRecord(fresh, stream));
	INVALIDATED(cudaStreamWaitEvent(stream, event, 0));
	INVALIDATED(cudaStreamSynchronize(stream));
	INVALIDATED(cudaStreamQuery(stream));
	INVALIDATED(cudaDeviceSynchronize());
	INVALIDATED(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

/* Prints the call's error, and then each capture's. */
static void beside_two(const char *name, int (*call)(void))
{
	printf("%s:", name);
	for (int both = 0; both < 9; both++) {
		MUST(cudaStreamBeginCapture(other, both / 3));
		MUST(cudaStreamBeginCapture(stream, both % 3));
		printf(" %d", call());
		printf("/%d", end(other));
		printf("/%d", end(stream));
	}
	putchar('\n');
}

static int allocate_in_new_thread(void)
{
	attempt = allocate;
	in_new_thread();
	return result;
}

static void two_captures(void)
{
	prepare();
	beside_two("allocate", allocate);
	beside_two("allocate in another thread", allocate_in_new_thread);
	beside_two("synchronize", sync_device);
}

static void two_contexts(void)
{
	CUcontext created;

	prepare();
	MUST(cuCtxCreate(&created, NULL, 0, 0));
	for (int mode = 0; mode < 3; mode++) {
		DURING(other, mode, cuMemAlloc(&(CUdeviceptr){ 0 }, 4));
		DURING(other, mode, cuCtxSynchronize());
	}
}

static sem_t called;

static void make_calls(void *unused)
{
	SHOW(allocate());
	SHOW(cudaGetLastError());
	SHOW(launch(other, 1));
	SHOW(cuEventQuery(event));
	SHOW(cuCtxGetCurrent(&(CUcontext){ NULL }));
	sem_post(&called);
}

static void stream_callback(CUstream of, CUresult status, void *unused)
{
	make_calls(NULL);
}

static void callbacks(void)
{
	CUDA_HOST_NODE_PARAMS params = { make_calls };
	CUuserObject object;
	CUgraphNode node;

	prepare();
	MUST(sem_init(&called, 0, 0));
	puts("a stream callback");
	MUST(cuStreamAddCallback(stream, stream_callback, NULL, 0));
	sem_wait(&called);
	puts("a host node");
	MUST(cuGraphAddHostNode(&node, graph, NULL, 0, &params));
	MUST(cuGraphLaunch(instantiate(graph), stream));
	sem_wait(&called);
	puts("a destructor");
	MUST(cuUserObjectCreate(&object, NULL, make_calls, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
	MUST(cuUserObjectRelease(object, 1));
	sem_wait(&called);
	SHOW(value_at(data));
}

const struct scene scenes[] = {
	SCENE(modes),
	SCENE(legacy_stream),
	SCENE(failures_in_a_capture),
	SCENE(after_invalidation),
	SCENE(two_captures),
	SCENE(two_contexts),
	SCENE(callbacks),
	{},
};
