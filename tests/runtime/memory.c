// SPDX-License-Identifier: MIT
/* Allocation, copies and fills. */
#include "harness.h"

static bool host_can_read(const void *pointer)
{
	int ends[2];
	bool readable;

	CHECK(!pipe(ends));
	readable = write(ends[1], pointer, 1) == 1;
	close(ends[0]);
	close(ends[1]);
	return readable;
}

static size_t free_memory(void)
{
	size_t available;

	OK(vgpuMemGetInfo(&available, NULL));
	return available;
}

DEVICE_CASE(small_allocations_lie_side_by_side)
{
	char *a, *b, *c;

	OK(vgpuMalloc((void **)&a, 1));
	OK(vgpuMalloc((void **)&b, 300));
	CHECK_EQ((uintptr_t)a % 256, 0);
	CHECK_EQ(b - a, 256);
	OK(vgpuFree(a));
	OK(vgpuMalloc((void **)&c, 200));
	CHECK(c == a);
	OK(vgpuMalloc((void **)&c, 0));
	CHECK(!c);
	CHECK(!host_can_read(b));
	CHECK(host_can_read(managed_ints(1)));
}

DEVICE_CASE(random_allocations_never_overlap)
{
	struct {
		unsigned char *memory;
		size_t size;
	} slots[64] = {};
	unsigned int seed = 1;

	for (int round = 0; round < 3000; round++) {
		int i = rand_r(&seed) % 64;

		for (size_t at = 0; at < slots[i].size; at += 128)
			CHECK_EQ(slots[i].memory[at], i);
		OK(vgpuFreeHost(slots[i].memory));
		slots[i].size = rand_r(&seed) % (round % 100 ? 60000 : 3 * MIB) + 1;
		OK(vgpuMallocHost((void **)&slots[i].memory, slots[i].size));
		memset(slots[i].memory, i, slots[i].size);
	}
}

DEVICE_CASE(bad_frees_are_named)
{
	int *device = device_ints(100), *host, local;

	OK(vgpuMallocHost((void **)&host, 4));
	FAILS(vgpuFree(device + 1), InvalidValue, "4 bytes into");
	FAILS(vgpuFree(&local), InvalidValue, "not allocated");
	FAILS(vgpuFree(host), InvalidValue, "pinned host");
	FAILS(vgpuFreeAsync(host, NULL), InvalidValue, "pinned host");
	FAILS(vgpuFreeHost(device), InvalidValue, "device memory");
	OK(vgpuFree(NULL));
	OK(vgpuFree(device));
	FAILS(vgpuFree(device), InvalidValue, "already freed");
	FAILS(vgpuMalloc(NULL, 1), InvalidValue, "NULL");
	FAILS(vgpuMallocManaged((void **)&host, 1, 0), InvalidValue, "flags");
}

DEVICE_CASE(too_much_memory_is_refused)
{
	size_t total, pitch;
	void *memory;

	OK(vgpuMemGetInfo(NULL, &total));
	FAILS(vgpuMalloc(&memory, total + 1), MemoryAllocation, "out of memory");
	FAILS(vgpuMalloc(&memory, SIZE_MAX), MemoryAllocation, "out of memory");
	FAILS(vgpuMallocPitch(&memory, &pitch, SIZE_MAX / 2, 4), MemoryAllocation, "out of memory");
	CHECK(!memory);
	device_ints(1);
}

DEVICE_CASE(free_and_reset_give_memory_back)
{
	size_t before = free_memory();
	void *memory;

	OK(vgpuMalloc(&memory, 8 * MIB));
	CHECK_EQ(before - free_memory(), 8 * MIB);
	OK(vgpuFree(memory));
	CHECK_EQ(free_memory(), before);
	OK(launch("store", 1, 1, NULL, ARGS(&(int *){ managed_ints(1) }, INT(1))));
	device_ints(MIB);
	OK(vgpuDeviceReset());
	CHECK_EQ(free_memory(), before);
}

DEVICE_CASE(pointers_have_attributes)
{
	int *device = device_ints(10), *managed = managed_ints(1), *host, local;
	vgpuPointerAttributes got;
	unsigned int flags;

	OK(vgpuHostAlloc((void **)&host, 4, vgpuHostAllocPortable));
	OK(vgpuPointerGetAttributes(&got, device + 3));
	CHECK(got.type == vgpuMemoryTypeDevice && got.base == device && got.size == 40);
	CHECK(got.devicePointer == device + 3 && !got.hostPointer && got.device == 0);
	OK(vgpuPointerGetAttributes(&got, managed));
	CHECK(got.type == vgpuMemoryTypeManaged && got.hostPointer == managed);
	OK(vgpuPointerGetAttributes(&got, host));
	CHECK_EQ(got.type, vgpuMemoryTypeHost);
	OK(vgpuHostGetFlags(&flags, host));
	CHECK(flags & vgpuHostAllocPortable);
	OK(vgpuPointerGetAttributes(&got, &local));
	CHECK(got.type == vgpuMemoryTypeUnregistered && got.device == -2);
}

DEVICE_CASE(registered_ranges_may_share_a_page)
{
	static int array[4096];
	int *low = array + 7, *high = array + 3000, *device;

	OK(vgpuHostRegister(low, (high - low) * sizeof(int), 0));
	OK(vgpuHostRegister(high, 40, 0));
	FAILS(vgpuHostRegister(high - 1, 8, 0), HostMemoryAlreadyRegistered, "already");
	OK(vgpuHostGetDevicePointer((void **)&device, low, 0));
	OK(launch("store", 23, 128, NULL, ARGS(&device, INT(3))));
	OK(vgpuHostUnregister(low));
	CHECK(low[0] == 3 && low[23 * 128 - 1] == 3);
	OK(launch("store", 1, 10, NULL, ARGS(&high, INT(4))));
	OK(vgpuHostUnregister(high));
	CHECK_EQ(high[9], 4);
	FAILS(vgpuHostUnregister(high), HostMemoryNotRegistered, "no registered range");
}

static void *allocate_kind(int kind, size_t size)
{
	static unsigned char pageable[2][3 * MIB];
	static int turn;
	void *memory = pageable[turn++ % 2];

	if (kind == 1)
		OK(vgpuMallocHost(&memory, size));
	else if (kind == 2)
		memory = managed_ints(size / sizeof(int));
	else if (kind == 3)
		memory = device_ints(size / sizeof(int));
	return memory;
}

DEVICE_CASE(every_kind_copies_to_every_kind)
{
	static unsigned char in[70000], out[sizeof(in)];
	vgpuStream_t stream = new_stream(vgpuStreamNonBlocking);

	for (int pair = 0; pair < 32; pair++) {
		void *from = allocate_kind(pair & 3, sizeof(in));
		void *to = allocate_kind(pair >> 2 & 3, sizeof(in));

		for (size_t i = 0; i < sizeof(in); i++)
			in[i] = i * 7 + pair;
		OK(vgpuMemcpy(from, in, sizeof(in), vgpuMemcpyDefault));
		if (pair & 16)
			OK(vgpuMemcpyAsync(to, from, sizeof(in), vgpuMemcpyDefault, stream));
		else
			OK(vgpuMemcpy(to, from, sizeof(in), vgpuMemcpyDefault));
		OK(vgpuStreamSynchronize(stream));
		OK(vgpuMemcpy(out, to, sizeof(in), vgpuMemcpyDefault));
		CHECK(!memcmp(in, out, sizeof(in)));
	}
}

DEVICE_CASE(bad_copies_are_named)
{
	int *device = device_ints(4), host[8];

	FAILS(vgpuMemcpy(device, host, 17, vgpuMemcpyHostToDevice), InvalidValue, "only 16 bytes");
	FAILS(vgpuMemcpy(device, host, 4, vgpuMemcpyDeviceToHost), InvalidValue, "the source");
	FAILS(vgpuMemcpy(NULL, host, 4, vgpuMemcpyDefault), InvalidValue, "NULL");
	FAILS(vgpuMemcpy(device, host, 4, 9), InvalidMemcpyDirection, "9");
	FAILS(vgpuMemcpy2D(device, 2, host, 4, 4, 2, vgpuMemcpyDefault), InvalidPitchValue,
	      "pitch");
	FAILS(vgpuMemcpy2D(device, SIZE_MAX / 2, host, 4, 4, 5, vgpuMemcpyDefault), InvalidValue,
	      "too large");
	FAILS(vgpuMemset(host, 0, 4), InvalidValue, "not allocated");
	FAILS(vgpuMemset(device, 0, 17), InvalidValue, "only 16 bytes");
	OK(vgpuMemcpy(NULL, NULL, 0, vgpuMemcpyHostToDevice));
}

DEVICE_CASE(boxes_are_copied_and_filled)
{
	unsigned char host[4][5][8], back[4][5][8];
	vgpuRegion packed = { host, 8, 40 }, first = { device_ints(40), 8, 40 };
	vgpuRegion second = { device_ints(100), 16, 100 };
	vgpuMemset3DParams fill = { second, { 4, 2, 2 }, 2, .pattern = { 0xab, 0xcd } };
	vgpuExtent all = { 8, 5, 4 };

	for (size_t i = 0; i < sizeof(host); i++)
		((unsigned char *)host)[i] = i;
	OK(vgpuMemcpy3D(&(vgpuMemcpy3DParams){ first, packed, all, .kind = vgpuMemcpyDefault }));
	OK(vgpuMemcpy3D(&(vgpuMemcpy3DParams){ second, first, all, .kind = vgpuMemcpyDefault }));
	fill.dst.pointer = (char *)second.pointer + 100 + 16 + 2;
	OK(vgpuMemset3D(&fill));
	packed.pointer = back;
	OK(vgpuMemcpy3D(&(vgpuMemcpy3DParams){ packed, second, all, .kind = vgpuMemcpyDefault }));

	for (int i = 0; i < 16; i++)
		host[1 + i / 8][1 + i / 4 % 2][2 + i % 4] = i % 2 ? 0xcd : 0xab;
	CHECK(!memcmp(host, back, sizeof(host)));
	fill.patternSize = 8;
	FAILS(vgpuMemset3D(&fill), InvalidValue, "pattern");
}

DEVICE_CASE(a_small_pageable_source_is_free_at_once)
{
	vgpuStream_t stream = new_stream(vgpuStreamNonBlocking);
	int *device = device_ints(1), *gate = close_gate(stream), value = 7;

	OK(vgpuMemcpyAsync(device, &value, sizeof(value), vgpuMemcpyHostToDevice, stream));
	value = 8;
	CHECK_EQ(read_int(device), 0);
	open_gate(gate);
	OK(vgpuMemcpyAsync(&value, device, sizeof(value), vgpuMemcpyDeviceToHost, stream));
	CHECK_EQ(value, 7);
}

DEVICE_CASE(a_deferred_copy_does_not_wait)
{
	vgpuStream_t stream = new_stream(vgpuStreamNonBlocking);
	int *device = device_ints(1), *gate = close_gate(stream), value = -1;
	vgpuMemcpy3DParams copy = { .dst.pointer = &value,
				    .src.pointer = device,
				    .extent = { 4, 1, 1 },
				    .flags = vgpuMemcpyDeferred };

	OK(append(device, 6, stream));
	OK(vgpuMemcpy3DAsync(&copy, stream));
	CHECK_EQ(value, -1);
	open_gate(gate);
	OK(vgpuStreamSynchronize(stream));
	CHECK_EQ(value, 6);
}

static uint64_t pool_size(vgpuMemPool_t pool, int attribute)
{
	uint64_t value;

	OK(vgpuMemPoolGetAttribute(pool, attribute, &value));
	return value;
}

DEVICE_CASE(a_pool_reuses_memory_only_in_order)
{
	vgpuStream_t one = new_stream(0), other = new_stream(0);
	int *gate = close_gate(one);
	void *first, *second, *third;
	vgpuMemPool_t pool;

	OK(vgpuDeviceGetDefaultMemPool(&pool, 0));
	OK(vgpuMallocAsync(&first, 1000, one));
	OK(vgpuFreeAsync(first, one));
	FAILS(vgpuFreeAsync(first, one), InvalidValue, "already freed");
	OK(vgpuMallocAsync(&second, 1000, other));
	OK(vgpuMallocAsync(&third, 900, one));
	CHECK(second != first && third == first);
	CHECK_EQ(pool_size(pool, vgpuMemPoolAttrUsedMemCurrent), 1900);
	OK(vgpuFreeAsync(second, other));
	OK(vgpuFreeAsync(third, one));
	open_gate(gate);
	OK(vgpuDeviceSynchronize());
	CHECK_EQ(pool_size(pool, vgpuMemPoolAttrReservedMemCurrent), 0);
	CHECK_EQ(pool_size(pool, vgpuMemPoolAttrUsedMemHigh), 1900);
}

DEVICE_CASE(a_pool_keeps_to_its_sizes)
{
	uint64_t threshold = UINT64_MAX;
	vgpuMemPool_t pool;
	int *memory, *more;

	OK(vgpuMemPoolCreate(&pool, &(vgpuMemPoolProps){ .maxSize = 4 * MIB }));
	OK(vgpuMemPoolSetAttribute(pool, vgpuMemPoolAttrReleaseThreshold, &threshold));
	OK(vgpuMallocFromPoolAsync((void **)&memory, 3 * MIB, pool, NULL));
	FAILS(vgpuMallocFromPoolAsync((void **)&more, 2 * MIB, pool, NULL), MemoryAllocation,
	      "limited");
	OK(vgpuFreeAsync(memory, NULL));
	OK(vgpuDeviceSynchronize());
	CHECK_EQ(pool_size(pool, vgpuMemPoolAttrReservedMemCurrent), 4 * MIB);
	OK(vgpuMemPoolTrimTo(pool, 0));
	CHECK_EQ(pool_size(pool, vgpuMemPoolAttrReservedMemCurrent), 0);

	/* An allocation outlives both its pool and its context. */
	OK(vgpuMallocFromPoolAsync((void **)&memory, 4, pool, NULL));
	OK(launch("store", 1, 1, NULL, ARGS(&memory, INT(4))));
	OK(vgpuMemPoolDestroy(pool));
	OK(vgpuDeviceReset());
	OK(append(memory, 2, NULL));
	CHECK_EQ(read_int(memory), 42);
	OK(vgpuFree(memory));
}

DEVICE_CASE(mappings_make_one_range)
{
	size_t size = VGPU_MEM_GRANULARITY;
	int values[2] = { 1, 2 }, *across;
	vgpuMemHandle_t handle;
	char *range;

	OK(vgpuMemAddressReserve((void **)&range, 3 * size, 4 * size, NULL));
	CHECK_EQ((uintptr_t)range % (4 * size), 0);
	OK(vgpuMemCreate(&handle, size, 0));
	OK(vgpuMemMap(range, size, 0, handle));
	OK(vgpuMemMap(range + size, size, 0, handle));
	FAILS(vgpuMemMap(range, size, 0, handle), InvalidValue, "already mapped");
	OK(vgpuMemRelease(handle));
	FAILS(vgpuMemRelease(handle), InvalidValue, "released");

	across = (int *)(range + size) - 1;
	FAILS(vgpuMemcpy(across, values, 8, vgpuMemcpyDefault), InvalidValue, "access");
	OK(vgpuMemSetAccess(range, 2 * size, 0, vgpuMemAccessFlagsProtReadWrite));
	OK(vgpuMemcpy(across, values, 8, vgpuMemcpyDefault));
	OK(launch("add", 1, 2, NULL, ARGS(&across, INT(10))));
	CHECK_EQ(read_int((int *)range), 12);
	CHECK_EQ(read_int((int *)(range + 2 * size) - 1), 11);

	FAILS(vgpuMemAddressFree(range, 3 * size), InvalidValue, "still mapped");
	FAILS(vgpuMemUnmap(range, 3 * size), InvalidValue, "nothing is mapped");
	OK(vgpuMemSetAccess(range, size, 0, vgpuMemAccessFlagsProtRead));
	OK(launch("store", 1, 1, NULL, ARGS(&range, INT(0))));
	FAILS(vgpuDeviceSynchronize(), IllegalAddress, "read-only");
	OK(vgpuMemUnmap(range, 2 * size));
	OK(vgpuMemAddressFree(range, 3 * size));
}

/* A later release may give them a meaning. */
DEVICE_CASE(reserved_fields_must_be_zero)
{
	vgpuMemcpy3DParams copy = { .reserved = { [3] = 1 } };
	vgpuMemset3DParams fill = { .patternSize = 1, .reserved = { [3] = 1 } };
	vgpuMemPoolProps props = { .reserved = { [5] = 1 } };
	vgpuArrayDesc shape = { { .bits = 8, .channels = 1 }, .width = 1, .reserved = { [1] = 1 } };
	vgpuResourceDesc resource = { .reserved = { [3] = 1 } };
	vgpuKernelParams launch = { .reserved = { [5] = 1 } };
	vgpuSource source = { .ptx = PTX_HEADER, .reserved = { [2] = 1 } };
	vgpuTextureObject_t object;
	vgpuModule_t module;
	vgpuMemPool_t pool;
	vgpuArray_t array;

	FAILS(vgpuMemcpy3D(&copy), InvalidValue, "reserved");
	FAILS(vgpuMemset3D(&fill), InvalidValue, "reserved");
	FAILS(vgpuMemPoolCreate(&pool, &props), InvalidValue, "reserved");
	FAILS(vgpuMallocArray(&array, &shape), InvalidValue, "reserved");
	FAILS(vgpuCreateTextureObject(&object, &resource, NULL), InvalidValue, "reserved");
	FAILS(vgpuLaunchKernelEx(&launch, NULL), InvalidValue, "reserved");
	FAILS(vgpuModuleLoadSources(&module, &source, 1), InvalidValue, "reserved");
}

TAP_MAIN(TAP_CASE(small_allocations_lie_side_by_side), TAP_CASE(random_allocations_never_overlap),
	 TAP_CASE(bad_frees_are_named), TAP_CASE(too_much_memory_is_refused),
	 TAP_CASE(free_and_reset_give_memory_back), TAP_CASE(pointers_have_attributes),
	 TAP_CASE(registered_ranges_may_share_a_page), TAP_CASE(every_kind_copies_to_every_kind),
	 TAP_CASE(bad_copies_are_named), TAP_CASE(boxes_are_copied_and_filled),
	 TAP_CASE(a_small_pageable_source_is_free_at_once), TAP_CASE(a_deferred_copy_does_not_wait),
	 TAP_CASE(a_pool_reuses_memory_only_in_order), TAP_CASE(a_pool_keeps_to_its_sizes),
	 TAP_CASE(mappings_make_one_range), TAP_CASE(reserved_fields_must_be_zero))
