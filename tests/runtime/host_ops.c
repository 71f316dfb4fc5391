// SPDX-License-Identifier: MIT
/* Host operations: their order, their ranges and faults, and their nodes. */
#include <pthread.h>
#include <sched.h>

#include "harness.h"

#define UPDATE (vgpuHostOpRead | vgpuHostOpWrite)

struct append {
	int *number;
	int digit;
};

static pthread_t last_runner;

static void *map(vgpuHostOp_t op, const void *address, size_t size, unsigned int access)
{
	vgpuHostOpRange range = { "x", address, size, 1, 0, access, sizeof(int) };
	void *host;

	vgpuHostOpMap(&host, op, &range);
	return host;
}

static void run_append(vgpuHostOp_t op, const void *argument)
{
	const struct append *append = argument;
	int *number = map(op, append->number, sizeof(int), UPDATE);

	last_runner = pthread_self();
	if (number)
		*number = *number * 10 + append->digit;
}

static vgpuError_t launch_op(vgpuHostOpFn_t function, const void *argument, size_t size,
			     unsigned int flags, vgpuStream_t stream)
{
	return vgpuLaunchHostOp(
		&(vgpuHostOpParams){ "op", function, argument, size, flags, NULL, {} }, stream);
}

static vgpuError_t host_append(int *number, int digit, unsigned int flags, vgpuStream_t stream)
{
	struct append append = { number, digit };

	return launch_op(run_append, &append, sizeof(append), flags, stream);
}

DEVICE_CASE(runs_between_kernels)
{
	vgpuStream_t stream = new_stream(0);
	int *number = device_ints(1), *gate = close_gate(stream);

	OK(append(number, 1, stream));
	OK(host_append(number, 2, 0, stream));
	OK(host_append(number, 3, vgpuHostOpBrief, stream));
	OK(append(number, 4, stream));
	OK(host_append(number, 5, vgpuHostOpBrief, NULL));
	NOT_READY(vgpuStreamQuery(NULL));
	open_gate(gate);
	CHECK_EQ(read_int(number), 12345);
	CHECK(!pthread_equal(last_runner, pthread_self()));
}

DEVICE_CASE(is_run_by_its_caller_if_brief_or_awaited)
{
	int *number = managed_ints(1);

	OK(host_append(number, 1, vgpuHostOpBrief, NULL));
	CHECK(pthread_equal(last_runner, pthread_self()));
	OK(append(number, 2, NULL));
	OK(host_append(number, 3, vgpuHostOpWait, NULL));
	CHECK_EQ(*number, 123);
}

static void run_slow_increment(vgpuHostOp_t op, const void *argument)
{
	volatile int *number = map(op, *(int *const *)argument, sizeof(int), UPDATE);
	int before = *number;

	sched_yield();
	*number = before + 1;
}

static void *increment_often(void *number)
{
	for (int i = 0; i < 300; i++)
		launch_op(run_slow_increment, &number, sizeof(number), i % 3, NULL);
	return NULL;
}

DEVICE_CASE(never_overlaps_in_one_stream)
{
	int *number = device_ints(1);
	pthread_t threads[3];

	for (int i = 0; i < 3; i++)
		CHECK(!pthread_create(&threads[i], NULL, increment_often, number));
	for (int i = 0; i < 3; i++)
		pthread_join(threads[i], NULL);
	CHECK_EQ(read_int(number), 900);
}

static void run_map(vgpuHostOp_t op, const void *range)
{
	void *host;

	if (!vgpuHostOpMap(&host, op, range) && host)
		*(volatile char *)host;
}

static vgpuError_t try_range(vgpuHostOpRange range)
{
	range.name = "x";
	return launch_op(run_map, &range, sizeof(range), 0, NULL) ?: vgpuDeviceSynchronize();
}

#define FAULTS(name, text, ...)                                                            \
	do {                                                                               \
		char *memory = (char *)device_ints(100);                                   \
		(void)memory;                                                              \
		FAILS(try_range((vgpuHostOpRange){ .address = __VA_ARGS__ }), name, text); \
		FAILS(vgpuDeviceSynchronize(), name, "in op: x, ");                        \
		clean_up();                                                                \
	} while (0)

static void *freed_memory(void)
{
	int *memory = device_ints(1);

	OK(vgpuFree(memory));
	return memory;
}

static void *read_only_memory(void)
{
	static char page[65536] __attribute__((aligned(65536)));

	OK(vgpuHostRegister(page, 4096, vgpuHostRegisterReadOnly));
	return page;
}

static void *memory_of_another_context(void)
{
	vgpuContext_t context;
	int *memory;

	OK(vgpuCtxCreate(&context, 0, 0));
	memory = device_ints(1);
	OK(vgpuCtxPopCurrent(&context));
	return memory;
}

DEVICE_CASE(faults_on_a_bad_range)
{
	static int on_host;

	OK(try_range((vgpuHostOpRange){ .address = device_ints(100), 40, 4, 120 }));
	OK(try_range((vgpuHostOpRange){ .address = NULL, 0, 4, 120 }));
	FAULTS(IllegalAddress, "past the end", memory, 41, 4, 120);
	FAULTS(IllegalAddress, "past the end", memory, 4, 3, SIZE_MAX / 2 + 1);
	FAULTS(IllegalAddress, "past the end", memory + 8, SIZE_MAX - 3, 1);
	FAULTS(IllegalAddress, "not allocated", NULL, 4, 1);
	FAULTS(IllegalAddress, "not allocated", &on_host, 4, 1);
	FAULTS(IllegalAddress, "not allocated", freed_memory(), 4, 1);
	FAULTS(IllegalAddress, "no such access", read_only_memory(), 4, 1, 0, vgpuHostOpWrite);
	FAULTS(IllegalAddress, "no such access", memory_of_another_context(), 4, 1);
	FAULTS(MisalignedAddress, "not aligned", memory + 2, 4, 1, .alignment = 4);
}

static void run_fault(vgpuHostOp_t op, const void *argument)
{
	vgpuHostOpFault(op, vgpuErrorLaunchFailure, "the matrix is upside down");
}

DEVICE_CASE(is_skipped_after_a_fault)
{
	int *number = managed_ints(1), *gate = close_gate(NULL);

	OK(launch_op(run_fault, NULL, 0, 0, NULL));
	OK(host_append(number, 1, 0, NULL));
	open_gate(gate);
	FAILS(vgpuDeviceSynchronize(), LaunchFailure, "failure in op: the matrix is upside down");
	CHECK_EQ(*number, 0);
}

/* By then the address has been freed, and given to a smaller allocation. */
DEVICE_CASE(reaches_memory_whose_free_is_queued)
{
	vgpuStream_t stream = new_stream(0);
	int *gate = close_gate(stream);
	vgpuHostOpRange range = { "x", NULL, 4096, 1, 0, UPDATE, 0 };
	void *smaller;

	OK(vgpuMallocAsync((void **)&range.address, range.width, stream));
	OK(launch_op(run_map, &range, sizeof(range), 0, stream));
	OK(vgpuFreeAsync((void *)range.address, stream));
	OK(vgpuMallocAsync(&smaller, 256, stream));
	CHECK(smaller == range.address);
	OK(vgpuFreeAsync(smaller, stream));
	open_gate(gate);
	OK(vgpuStreamSynchronize(stream));
	FAILS(try_range(range), IllegalAddress, "not allocated");
}

DEVICE_CASE(is_a_node_of_a_graph)
{
	vgpuStream_t stream = new_stream(0);
	int *number = device_ints(1), *scratch;
	vgpuGraphExec_t exec;
	vgpuGraph_t graph;

	OK(vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal));
	OK(host_append(number, 1, vgpuHostOpBrief, stream));
	OK(append(number, 2, stream));
	OK(vgpuMallocAsync((void **)&scratch, sizeof(int), stream));
	OK(vgpuMemsetAsync(scratch, 0, sizeof(int), stream));
	OK(host_append(scratch, 1, 0, stream));
	OK(vgpuFreeAsync(scratch, stream));
	OK(vgpuStreamEndCapture(stream, &graph));
	OK(vgpuGraphInstantiate(&exec, graph, 0));
	OK(vgpuGraphDestroy(graph));
	CHECK_EQ(read_int(number), 0);
	OK(vgpuGraphLaunch(exec, stream));
	OK(vgpuGraphLaunch(exec, stream));
	OK(vgpuGraphExecDestroy(exec));
	CHECK_EQ(read_int(number), 1212);
}

DEVICE_CASE(refuses_bad_requests)
{
	vgpuStream_t stream = new_stream(0);
	int *number = device_ints(1);
	vgpuGraph_t graph;

	FAILS(vgpuLaunchHostOp(NULL, NULL), InvalidValue, "params is NULL");
	FAILS(launch_op(NULL, NULL, 0, 0, NULL), InvalidValue, "function");
	FAILS(launch_op(run_fault, NULL, 8, 0, NULL), InvalidValue, "argument");
	FAILS(launch_op(run_fault, NULL, 0, 4, NULL), InvalidValue, "flags");
	OK(vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal));
	FAILS(host_append(number, 1, vgpuHostOpWait, stream), StreamCaptureUnsupported, "result");
	FAILS(vgpuStreamEndCapture(stream, &graph), StreamCaptureInvalidated, NULL);
}

TAP_MAIN(TAP_CASE(runs_between_kernels), TAP_CASE(is_run_by_its_caller_if_brief_or_awaited),
	 TAP_CASE(never_overlaps_in_one_stream), TAP_CASE(faults_on_a_bad_range),
	 TAP_CASE(is_skipped_after_a_fault), TAP_CASE(reaches_memory_whose_free_is_queued),
	 TAP_CASE(is_a_node_of_a_graph), TAP_CASE(refuses_bad_requests))
