// SPDX-License-Identifier: MIT
/* Each kind of object of libvgpu but those of graphs, at ten times its usual number. */
#include <sys/mman.h>

#include "../runtime/harness.h"
#include "scale.h"

#define PAGE ((size_t)getpagesize())

static vgpuStream_t stream;
static vgpuEvent_t gate;
static int *number;

static void synchronize(void)
{
	OK(vgpuDeviceSynchronize());
}

static void make_stream(int index)
{
	objects[index] = new_stream(0);
}

static void launch_in_stream(int index)
{
	OK(launch("nothing", 1, 1, objects[index], NULL));
}

/* The legacy stream and a free each concern all streams. */
static void use_stream_alone(int index)
{
	void *memory;

	launch_in_stream(index);
	OK(launch("nothing", 1, 1, NULL, NULL));
	OK(vgpuMalloc(&memory, 1));
	OK(vgpuFree(memory));
}

static void end_stream(int index)
{
	OK(vgpuStreamDestroy(objects[index]));
}

static void close_user_gate(void)
{
	OK(vgpuEventCreateUser(&gate));
}

static void open_user_gate(void)
{
	OK(vgpuEventDestroy(gate));
	synchronize();
}

static void abandon_busy_stream(int index)
{
	make_stream(index);
	OK(vgpuStreamWaitEvent(objects[index], gate, 0));
	end_stream(index);
}

static void do_nothing(void *unused)
{
}

static void call_in_stream(int index)
{
	OK(vgpuLaunchHostFunc(objects[index], do_nothing, NULL));
}

static void call_back(int index)
{
	OK(vgpuLaunchHostFunc(NULL, do_nothing, NULL));
}

KIND(streams, 100, make_stream, launch_in_stream, end_stream, .finish = synchronize)
KIND(idle_streams, 100, make_stream, use_stream_alone, end_stream, .finish = synchronize)
KIND(destroyed_busy_streams, 30, abandon_busy_stream, .begin = close_user_gate,
     .finish = open_user_gate)
KIND(callbacks_in_streams, 30, make_stream, call_in_stream, end_stream, .finish = synchronize)
KIND(callbacks, 200, call_back, .finish = synchronize)

static void make_event(int index)
{
	objects[index] = new_event(0);
}

static void use_event(int index)
{
	OK(vgpuEventRecord(objects[index], NULL));
	OK(vgpuEventSynchronize(objects[index]));
}

static void end_event(int index)
{
	OK(vgpuEventDestroy(objects[index]));
}

KIND(events, 200, make_event, use_event, end_event)

static size_t small_size(int index)
{
	return (size_t)(index % 7 + 1) * 200;
}

static void make_small(int index)
{
	OK(vgpuMalloc(&objects[index], small_size(index)));
}

static void make_large(int index)
{
	OK(vgpuMalloc(&objects[index], 2 * MIB));
}

static void make_managed(int index)
{
	OK(vgpuMallocManaged(&objects[index], small_size(index), vgpuMemAttachGlobal));
}

static void make_pinned(int index)
{
	OK(vgpuMallocHost(&objects[index], small_size(index)));
}

static void free_device(int index)
{
	OK(vgpuFree(objects[index]));
}

static void free_pinned(int index)
{
	OK(vgpuFreeHost(objects[index]));
}

/* It leaves a hole that the next is too large for. */
static void enlarge(int index)
{
	if (index % 2)
		return;
	free_device(index);
	OK(vgpuMalloc(&objects[index], 2000));
}

static void make_async(int index)
{
	OK(vgpuMallocAsync(&objects[index], small_size(index), stream));
}

static void free_async(int index)
{
	OK(vgpuFreeAsync(objects[index], stream));
}

static void renew_async(int index)
{
	free_async(index);
	make_async(index);
}

static void hold_stream(void)
{
	stream = new_stream(0);
	close_user_gate();
	OK(vgpuStreamWaitEvent(stream, gate, 0));
}

static void let_stream_go(void)
{
	open_user_gate();
	OK(vgpuStreamDestroy(stream));
}

KIND(small_allocations, 500, make_small, enlarge, free_device)
KIND(large_allocations, 10, make_large, NULL, free_device)
KIND(managed_allocations, 500, make_managed, NULL, free_device)
KIND(pinned_allocations, 500, make_pinned, NULL, free_pinned)
KIND(pool_allocations, 500, make_async, renew_async, free_async, hold_stream, NULL, let_stream_go)

static void make_pool(int index)
{
	OK(vgpuMemPoolCreate((vgpuMemPool_t *)&objects[index], &(vgpuMemPoolProps){}));
}

/* Each wait trims pools. Only some get a block, which the driver would take long to clear. */
static void use_pool(int index)
{
	void *memory;

	OK(vgpuMallocFromPoolAsync(&memory, index % 20 == 0, objects[index], NULL));
	OK(vgpuFreeAsync(memory, NULL));
	OK(vgpuStreamSynchronize(NULL));
}

static void end_pool(int index)
{
	OK(vgpuMemPoolDestroy(objects[index]));
}

KIND(pools, 100, make_pool, use_pool, end_pool)

static char *pages;

static void map_pages(void)
{
	pages = mmap(NULL, nr_objects * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		     -1, 0);
	CHECK(pages != MAP_FAILED);
}

static void unmap_pages(void)
{
	munmap(pages, nr_objects * PAGE);
}

static void register_page(int index)
{
	objects[index] = pages + (nr_objects - 1 - index) * PAGE;
	OK(vgpuHostRegister(objects[index], PAGE, 0));
}

static void unregister_page(int index)
{
	OK(vgpuHostUnregister(objects[index]));
}

KIND(registered_ranges, 100, register_page, NULL, unregister_page, map_pages, NULL, unmap_pages)

static vgpuMemHandle_t handle;

static void create_handle(void)
{
	OK(vgpuMemCreate(&handle, VGPU_MEM_GRANULARITY, 0));
}

static void release_handle(void)
{
	OK(vgpuMemRelease(handle));
}

static void reserve(int index)
{
	OK(vgpuMemAddressReserve(&objects[index], VGPU_MEM_GRANULARITY, 0, NULL));
}

static void map_handle(int index)
{
	OK(vgpuMemMap(objects[index], VGPU_MEM_GRANULARITY, 0, handle));
	OK(vgpuMemSetAccess(objects[index], VGPU_MEM_GRANULARITY, 0, vgpuMemAccessFlagsProtRead));
}

static void unreserve(int index)
{
	OK(vgpuMemUnmap(objects[index], VGPU_MEM_GRANULARITY));
	OK(vgpuMemAddressFree(objects[index], VGPU_MEM_GRANULARITY));
}

KIND(mappings, 100, reserve, map_handle, unreserve, create_handle, NULL, release_handle)

static void export_memory(int index)
{
	vgpuIpcHandle exported;

	OK(vgpuIpcGetMemHandle(&exported, objects[index]));
}

static void make_shared_event(int index)
{
	objects[index] = new_event(vgpuEventInterprocess | vgpuEventDisableTiming);
}

static void export_event(int index)
{
	vgpuIpcHandle exported;

	OK(vgpuIpcGetEventHandle(&exported, objects[index]));
}

KIND(memory_handles, 10, make_large, export_memory, free_device)
KIND(event_handles, 30, make_shared_event, export_event, end_event)

static const vgpuArrayDesc shape = { { .bits = 8, .channels = 1 }, .width = 64 };

static void make_array(int index)
{
	OK(vgpuMallocArray((vgpuArray_t *)&objects[index], &shape));
}

static void end_array(int index)
{
	OK(vgpuFreeArray(objects[index]));
}

static void make_number(void)
{
	number = device_ints(64);
}

static void free_number(void)
{
	OK(vgpuFree(number));
}

static void make_texture(int index)
{
	vgpuResourceDesc resource = { vgpuResourceTypeLinear, .memory.pointer = number,
				      .shape = shape };
	vgpuTextureObject_t texture;

	OK(vgpuCreateTextureObject(&texture, &resource, NULL));
	objects[index] = (void *)(uintptr_t)texture;
}

static void end_texture(int index)
{
	OK(vgpuDestroyTextureObject((uintptr_t)objects[index]));
}

KIND(arrays, 200, make_array, NULL, end_array)
KIND(textures, 200, make_texture, NULL, end_texture, make_number, NULL, free_number)

static const char tiny[] = PTX_HEADER ".global .u32 v0;\n.visible .entry k0() { ret; }\n";

static void run_in(vgpuModule_t module, int index)
{
	vgpuFunction_t function;
	char name[16];

	snprintf(name, sizeof(name), "v%d", index);
	OK(vgpuModuleGetGlobal(NULL, NULL, module, name));
	name[0] = 'k';
	OK(vgpuModuleGetFunction(&function, module, name));
	OK(vgpuLaunchKernel(function, vgpuMakeDim3(1, 1, 1), vgpuMakeDim3(1, 1, 1), NULL, 0, NULL));
}

static void make_module(int index)
{
	OK(vgpuModuleLoadData((vgpuModule_t *)&objects[index], tiny));
}

static void use_module(int index)
{
	run_in(objects[index], 0);
}

static void end_module(int index)
{
	OK(vgpuModuleUnload(objects[index]));
}

static void make_library(int index)
{
	OK(vgpuLibraryLoadSources((vgpuLibrary_t *)&objects[index], &(vgpuSource){ .ptx = tiny },
				  1));
}

static void use_library(int index)
{
	vgpuModule_t module;

	OK(vgpuLibraryGetModule(&module, objects[index]));
	run_in(module, 0);
}

static void end_library(int index)
{
	OK(vgpuLibraryUnload(objects[index]));
}

static struct {
	FILE *file;
	char *text;
	size_t size;
	vgpuModule_t module;
} source;

static void begin_source(void)
{
	source.file = open_memstream(&source.text, &source.size);
	CHECK(source.file);
	fputs(PTX_HEADER, source.file);
}

static void write_kernel(int index)
{
	fprintf(source.file, ".global .u32 v%d;\n.visible .entry k%d() { ret; }\n", index, index);
}

static void load_source(void)
{
	CHECK(!fclose(source.file));
	OK(vgpuModuleLoadData(&source.module, source.text));
	free(source.text);
}

static void use_kernel(int index)
{
	run_in(source.module, index);
}

static void unload_source(void)
{
	OK(vgpuModuleUnload(source.module));
}

KIND(modules, 50, make_module, use_module, end_module)
KIND(libraries, 50, make_library, use_library, end_library)
KIND(kernels_of_a_module, 100, write_kernel, use_kernel, NULL, begin_source, load_source,
     unload_source)

static void make_context(int index)
{
	OK(vgpuCtxCreate((vgpuContext_t *)&objects[index], 0, 0));
	device_ints(1);
	OK(vgpuCtxPopCurrent(NULL));
}

static void become_peer(int index)
{
	OK(vgpuCtxEnablePeerAccess(objects[index], 0));
}

static void end_context(int index)
{
	OK(vgpuCtxDestroy(objects[index]));
}

KIND(contexts, 5, make_context, NULL, end_context)
KIND(peers, 5, make_context, become_peer, end_context)

TAP_MAIN(TAP_CASE(streams), TAP_CASE(idle_streams), TAP_CASE(destroyed_busy_streams),
	 TAP_CASE(callbacks_in_streams), TAP_CASE(callbacks), TAP_CASE(events),
	 TAP_CASE(small_allocations), TAP_CASE(large_allocations), TAP_CASE(managed_allocations),
	 TAP_CASE(pinned_allocations), TAP_CASE(pool_allocations), TAP_CASE(pools),
	 TAP_CASE(registered_ranges), TAP_CASE(mappings), TAP_CASE(memory_handles),
	 TAP_CASE(event_handles), TAP_CASE(arrays), TAP_CASE(textures), TAP_CASE(modules),
	 TAP_CASE(libraries), TAP_CASE(kernels_of_a_module), TAP_CASE(contexts), TAP_CASE(peers))
