// SPDX-License-Identifier: MIT
/* How much memory a job takes. It is counted, so that the device may be of any size. */
#include <malloc.h>

#include "harness.h"

static vgpuEvent_t hold(vgpuStream_t stream)
{
	vgpuEvent_t gate;

	OK(vgpuEventCreateUser(&gate));
	OK(vgpuStreamWaitEvent(stream, gate, 0));
	return gate;
}

static void use_small_device(const char *mib)
{
	setenv("VGPU_DEVICE", "local", 1);
	setenv("VGPU_MEMORY_MB", mib, 1);
	setenv("VGPU_SMS", "1", 1);
}

/* Adds 1 to *@total, by way of the end of a buffer that lasts only for that. */
static void count_through_scratch(int *total, size_t size, vgpuStream_t stream)
{
	int *scratch, *last;

	OK(vgpuMallocAsync((void **)&scratch, size, stream));
	last = scratch + size / sizeof(int) - 1;
	OK(vgpuMemcpyAsync(last, total, sizeof(int), vgpuMemcpyDefault, stream));
	OK(launch("add", 1, 1, stream, ARGS(&last, INT(1))));
	OK(vgpuMemcpyAsync(total, last, sizeof(int), vgpuMemcpyDefault, stream));
	OK(vgpuFreeAsync(scratch, stream));
}

static uint64_t pool_high_mark(void)
{
	uint64_t high, zero = 0;
	vgpuMemPool_t pool;

	OK(vgpuDeviceSynchronize());
	OK(vgpuDeviceGetDefaultMemPool(&pool, 0));
	OK(vgpuMemPoolGetAttribute(pool, vgpuMemPoolAttrReservedMemHigh, &high));
	OK(vgpuMemPoolSetAttribute(pool, vgpuMemPoolAttrReservedMemHigh, &zero));
	return high;
}

CHILD_CASE(a_pool_reuses_queued_frees_of_any_size)
{
	vgpuStream_t stream = new_stream(0);
	vgpuEvent_t gate = hold(stream);
	int *total = managed_ints(1);
	void *parts[16];

	for (size_t mib = 1; mib <= 16; mib++)
		count_through_scratch(total, mib * MIB, stream);
	OK(vgpuEventSignal(gate));
	CHECK(pool_high_mark() <= 64 * MIB);
	CHECK_EQ(*total, 16);

	/* One large free is cut up, and the parts make a whole again. */
	gate = hold(stream);
	count_through_scratch(total, 16 * MIB, stream);
	for (int i = 0; i < 16; i++)
		OK(vgpuMallocAsync(&parts[i], MIB, stream));
	for (int i = 0; i < 16; i++)
		OK(vgpuFreeAsync(parts[i * 7 % 16], stream));
	count_through_scratch(total, 16 * MIB, stream);
	OK(vgpuEventSignal(gate));
	CHECK_EQ(pool_high_mark(), 16 * MIB);
	CHECK_EQ(*total, 18);
}

static void dawdle(void *unused)
{
	usleep(50000);
}

CHILD_CASE(a_full_pool_waits_for_queued_frees)
{
	vgpuStream_t one, other;
	int *total;

	use_small_device("32");
	total = device_ints(2);
	one = new_stream(0);
	other = new_stream(0);
	OK(vgpuLaunchHostFunc(one, dawdle, NULL));
	count_through_scratch(total, 20 * MIB, one);
	count_through_scratch(total + 1, 22 * MIB, other);
	OK(vgpuGetLastError());
	CHECK(read_int(total) == 1 && read_int(total + 1) == 1);
}

static uint64_t graph_reserved(void)
{
	uint64_t reserved;

	OK(vgpuDeviceGetGraphMemAttribute(0, vgpuGraphMemAttrReservedMemCurrent, &reserved));
	return reserved;
}

static vgpuGraphExec_t end_capture(vgpuStream_t stream)
{
	vgpuGraphExec_t exec;
	vgpuGraph_t graph;

	OK(vgpuStreamEndCapture(stream, &graph));
	OK(vgpuGraphInstantiate(&exec, graph, 0));
	OK(vgpuGraphDestroy(graph));
	return exec;
}

CHILD_CASE(graphs_share_memory_that_is_not_live)
{
	vgpuStream_t stream = new_stream(0);
	int *total = managed_ints(1);
	vgpuGraphExec_t exec;

	for (int graph = 0; graph < 4; graph++) {
		OK(vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal));
		for (size_t mib = 1; mib <= 16; mib++)
			count_through_scratch(total, mib * MIB, stream);
		exec = end_capture(stream);
		OK(vgpuGraphLaunch(exec, stream));
		OK(vgpuGraphLaunch(exec, stream));
	}
	OK(vgpuStreamSynchronize(stream));
	CHECK_EQ(*total, 128);
	CHECK(graph_reserved() <= 64 * MIB);
	OK(vgpuDeviceGraphMemTrim(0));
	CHECK_EQ(graph_reserved(), 0);
}

/* The stream gets nowhere until all launches have returned, so one that waited would never end. */
CHILD_CASE(no_launch_waits_for_memory_that_another_graph_keeps)
{
	vgpuGraphExec_t passing, keeping;
	void *scratch, *kept;
	vgpuStream_t stream;
	vgpuEvent_t gate;

	OK(vgpuStreamCreate(&stream));
	OK(vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal));
	OK(vgpuMallocAsync(&scratch, 4096, stream));
	OK(vgpuMemsetAsync(scratch, 1, 4096, stream));
	OK(vgpuFreeAsync(scratch, stream));
	passing = end_capture(stream);
	OK(vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal));
	OK(vgpuMallocAsync(&kept, 4096, stream));
	OK(vgpuMemsetAsync(kept, 2, 4096, stream));
	keeping = end_capture(stream);

	/* The first round leaves both with the same memory. */
	OK(vgpuGraphLaunch(passing, stream));
	OK(vgpuStreamSynchronize(stream));
	OK(vgpuGraphLaunch(keeping, stream));
	OK(vgpuFree(kept));

	OK(vgpuEventCreateUser(&gate));
	OK(vgpuStreamWaitEvent(stream, gate, 0));
	for (int round = 0; round < 3; round++) {
		OK(vgpuGraphLaunch(passing, stream));
		OK(vgpuGraphLaunch(keeping, stream));
		OK(vgpuGraphLaunch(passing, stream));
		OK(vgpuFreeAsync(kept, stream));
	}
	OK(vgpuEventSignal(gate));
	OK(vgpuStreamSynchronize(stream));
}

CHILD_CASE(live_graph_allocations_are_apart)
{
	vgpuStream_t stream = new_stream(0), other = new_stream(0);
	int *total = device_ints(1), *kept[200];
	vgpuGraphExec_t passing, keeping;

	OK(vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal));
	count_through_scratch(total, sizeof(int), stream);
	passing = end_capture(stream);
	OK(vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal));
	for (int i = 0; i < 200; i++) {
		OK(vgpuMallocAsync((void **)&kept[i], sizeof(int), stream));
		OK(launch("store", 1, 1, stream, ARGS(&kept[i], INT(100 + i))));
	}
	keeping = end_capture(stream);

	/* The second takes the first one's memory, which must then find some other. */
	OK(vgpuGraphLaunch(passing, stream));
	OK(vgpuGraphLaunch(keeping, stream));
	OK(vgpuGraphLaunch(passing, other));
	CHECK_EQ(read_int(total), 2);
	for (int i = 0; i < 200; i++)
		CHECK_EQ(read_int(kept[i]), 100 + i);
	CHECK(graph_reserved() <= 200 * (size_t)getpagesize() + 2 * MIB);
}

static void run_large_frames(bool one_by_one)
{
	size_t available, all;
	void *half;
	int *total;

	use_small_device("128");
	total = device_ints(1);
	for (int i = 0; i < 24; i++) {
		vgpuStream_t stream = new_stream(0);

		OK(launch("large_frame", 1, 1024, stream, ARGS(&total, &i)));
		if (one_by_one)
			OK(vgpuStreamSynchronize(stream));
	}
	CHECK_EQ(read_int(total), 24);
	OK(vgpuMalloc(&half, 64 * MIB));
	OK(vgpuFree(half));
	OK(vgpuMemGetInfo(&available, &all));
	CHECK(available > all / 2);
}

CHILD_CASE(idle_streams_give_up_their_stacks)
{
	run_large_frames(true);
}

CHILD_CASE(busy_streams_take_turns_with_stacks)
{
	run_large_frames(false);
}

CHILD_CASE(a_small_module_is_small)
{
	vgpuFunction_t function;
	vgpuModule_t module;
	size_t before;

	OK(launch("nothing", 1, 1, NULL, NULL));
	before = mallinfo2().uordblks;
	for (int i = 0; i < 100; i++) {
		OK(vgpuModuleLoadData(&module, PTX_HEADER ".visible .entry tiny() { ret; }\n"));
		OK(vgpuModuleGetFunction(&function, module, "tiny"));
		OK(vgpuFuncLoad(function));
	}
	CHECK(mallinfo2().uordblks <= before + 100 * (size_t)64 * 1024);
}

/* A stencil may load a few words beyond its array, and not use them. */
CHILD_CASE(large_allocations_lie_end_to_end)
{
	int *out = managed_ints(1), *first = device_ints(MIB), *second = device_ints(MIB);

	CHECK(second == first + MIB);
	OK(launch("load_at", 1, 1, NULL, ARGS(&out, &second, INT(-1))));
	OK(launch("load_at", 1, 1, NULL, ARGS(&out, &first, INT(MIB))));
	OK(vgpuFree(first));
	OK(launch("load_at", 1, 1, NULL, ARGS(&out, &second, INT(-1))));
	FAILS(vgpuDeviceSynchronize(), IllegalAddress, "read of 4 bytes");
}

TAP_MAIN(TAP_CASE(a_pool_reuses_queued_frees_of_any_size),
	 TAP_CASE(a_full_pool_waits_for_queued_frees),
	 TAP_CASE(graphs_share_memory_that_is_not_live), TAP_CASE(live_graph_allocations_are_apart),
	 TAP_CASE(no_launch_waits_for_memory_that_another_graph_keeps),
	 TAP_CASE(idle_streams_give_up_their_stacks), TAP_CASE(busy_streams_take_turns_with_stacks),
	 TAP_CASE(a_small_module_is_small), TAP_CASE(large_allocations_lie_end_to_end))
