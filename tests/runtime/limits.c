// SPDX-License-Identifier: MIT
/* A process with closed standard streams, or with tight limits. Each case is a child. */
#include <fcntl.h>
#include <sys/resource.h>

#include "harness.h"

static void set_limit(int resource, rlim_t value)
{
	CHECK(!setrlimit(resource, &(struct rlimit){ value, value }));
}

static int *map_handle(vgpuMemHandle_t handle)
{
	void *range;

	OK(vgpuMemAddressReserve(&range, VGPU_MEM_GRANULARITY, 0, NULL));
	OK(vgpuMemMap(range, VGPU_MEM_GRANULARITY, 0, handle));
	OK(vgpuMemSetAccess(range, VGPU_MEM_GRANULARITY, 0, vgpuMemAccessFlagsProtReadWrite));
	return range;
}

static vgpuError_t open_all_that_can_be(void)
{
	vgpuMemHandle_t handle, twin;
	vgpuIpcHandle exported;
	vgpuMemPool_t pool;
	vgpuEvent_t event;
	void *memory;
	int fd;

	return vgpuMalloc(&memory, 1) || vgpuIpcGetMemHandle(&exported, memory) ||
			       vgpuMallocHost(&memory, 1) || launch("nothing", 1, 1, NULL, NULL) ||
			       vgpuEventCreateWithFlags(&event, vgpuEventInterprocess |
									vgpuEventDisableTiming) ||
			       vgpuIpcGetEventHandle(&exported, event) ||
			       vgpuIpcOpenEventHandle(&event, exported) ||
			       vgpuMemCreate(&handle, VGPU_MEM_GRANULARITY, 0) ||
			       vgpuMemExportToShareableHandle(&fd, handle) ||
			       vgpuMemImportFromShareableHandle(&twin, fd) ||
			       vgpuMemPoolCreate(&pool, &(vgpuMemPoolProps){ .handleTypes = 1 }) ||
			       vgpuMemPoolExportToShareableHandle(&fd, pool) ?
		       vgpuPeekAtLastError() :
		       vgpuSuccess;
}

/* The thread that answers other processes may have a descriptor for a moment. */
static bool stays_open(int fd)
{
	for (int tries = 0; tries < 1000; tries++, usleep(1000))
		if (fcntl(fd, F_GETFD) < 0)
			return false;
	return true;
}

CHILD_CASE(closed_standard_streams_stay_closed)
{
	int saved = dup(STDOUT_FILENO), taken = 0;
	vgpuError_t err;

	CHECK(saved >= 0);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		close(fd);
	err = open_all_that_can_be();
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		taken += stays_open(fd);
	CHECK_EQ(dup2(saved, STDOUT_FILENO), STDOUT_FILENO);
	OK(err);
	CHECK_EQ(taken, 0);
}

static bool is_local(void)
{
	vgpuDeviceProp prop;

	OK(vgpuGetDeviceProperties(&prop, 0));
	return !strcmp(prop.backend, "local");
}

CHILD_CASE(memory_may_be_larger_than_a_file)
{
	vgpuIpcHandle exported;
	int *device, *managed;

	set_limit(RLIMIT_FSIZE, MIB);
	device = device_ints(MIB) + MIB - 1;
	managed = managed_ints(MIB) + MIB - 1;
	*managed = 4;
	OK(append(managed, 2, NULL));
	OK(append(device, 7, NULL));
	CHECK(read_int(device) == 7 && *managed == 42);
	if (is_local())
		FAILS(vgpuIpcGetMemHandle(&exported, device + 1 - MIB), OperatingSystem,
		      "ulimit -f");
}

CHILD_CASE(buffers_need_no_descriptors)
{
	vgpuMemHandle_t handles[100], twin;
	vgpuIpcHandle exported;
	vgpuContext_t second;
	int fd;

	set_limit(RLIMIT_NOFILE, 32);
	for (int i = 0; i < 100; i++)
		OK(vgpuMemCreate(&handles[i], VGPU_MEM_GRANULARITY, 0));
	for (int i = 0; i < 100; i++) {
		OK(append(map_handle(handles[i]), i, NULL));
		OK(vgpuMemExportToShareableHandle(&fd, handles[i]));
		OK(vgpuMemImportFromShareableHandle(&twin, fd));
		close(fd);
		CHECK_EQ(read_int(map_handle(twin)), i);
	}
	for (int i = 0; i < 40; i++)
		OK(vgpuIpcGetMemHandle(&exported, device_ints(MIB / 2)));
	/* It gets a share of each. */
	OK(vgpuCtxCreate(&second, 0, 0));
	for (int i = 0; i < 16; i++)
		CHECK(dup(STDOUT_FILENO) >= 0);
}

CHILD_CASE(a_lack_of_descriptors_is_named)
{
	vgpuMemHandle_t handle;
	int fd, last = -1;

	set_limit(RLIMIT_NOFILE, 32);
	OK(vgpuMemCreate(&handle, VGPU_MEM_GRANULARITY, 0));
	while ((fd = dup(STDOUT_FILENO)) >= 0)
		last = fd;
	FAILS(vgpuMemExportToShareableHandle(&fd, handle), OperatingSystem, "ulimit -n");
	CHECK_EQ(read_int(device_ints(MIB)), 0);
	/* For a leak checker. */
	close(last);
}

static void run_out_of_addresses(void)
{
	const size_t limit = 1024 * MIB;
	size_t total;
	void *memory;

	setenv("VGPU_SMS", "2", 1);
	set_limit(RLIMIT_AS, limit);
	OK(append(device_ints(16 * MIB), 1, NULL));
	OK(vgpuMemGetInfo(NULL, &total));
	CHECK(!is_local() || total < limit / 2);
	FAILS(vgpuMalloc(&memory, limit), MemoryAllocation, "ulimit -v");
	FAILS(vgpuMemAddressReserve(&memory, limit, 0, NULL), MemoryAllocation, "ulimit -v");
}

static void a_lack_of_addresses_is_named(void)
{
#ifdef __SANITIZE_ADDRESS__
	tap_skip("the sanitizer needs terabytes of addresses");
#endif
	in_child(run_out_of_addresses);
}

TAP_MAIN(TAP_CASE(closed_standard_streams_stay_closed), TAP_CASE(memory_may_be_larger_than_a_file),
	 TAP_CASE(buffers_need_no_descriptors), TAP_CASE(a_lack_of_descriptors_is_named),
	 TAP_CASE(a_lack_of_addresses_is_named))
