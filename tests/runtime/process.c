// SPDX-License-Identifier: MIT
/* What concerns a whole process. This one never uses libvgpu; its children do. */
#include <dirent.h>
#include <malloc.h>
#include <sys/socket.h>

#include "harness.h"

static int count_entries(const char *path)
{
	DIR *dir = opendir(path);
	int count = 0;

	CHECK(dir);
	while (readdir(dir))
		count++;
	closedir(dir);
	return count;
}

static bool is_local(void)
{
	vgpuDeviceProp prop;

	OK(vgpuGetDeviceProperties(&prop, 0));
	return !strcmp(prop.backend, "local");
}

static void use_the_device(void)
{
	int *number = device_ints(1);

	OK(append(number, 4, NULL));
	CHECK_EQ(read_int(number), 4);
}

CHILD_CASE(a_missing_device_is_named)
{
	int count = -1;
	void *memory;

	setenv("VGPU_DEVICE", "quantum", 1);
	FAILS(vgpuMalloc(&memory, 1), InitializationError, "VGPU_DEVICE");
	setenv("VGPU_DEVICE", "drm", 1);
	if (!access("/sys/module/vgpu", F_OK))
		return;
	FAILS(vgpuGetDeviceCount(&count), NoDevice, "render node");
	CHECK_EQ(count, 0);
}

CHILD_CASE(exhausted_memory_comes_back)
{
	void *blocks[64];
	int count = 0;

	setenv("VGPU_DEVICE", "local", 1);
	setenv("VGPU_MEMORY_MB", "32", 1);
	while (vgpuMalloc(&blocks[count], 3 * MIB) == vgpuSuccess)
		CHECK(++count < 64);
	FAILS(vgpuPeekAtLastError(), MemoryAllocation, "has 0 free");
	CHECK_EQ(count, 8);
	while (count)
		OK(vgpuFree(blocks[--count]));
	use_the_device();
}

CHILD_CASE(a_timeout_names_the_ways_out)
{
	setenv("VGPU_TIMEOUT_MS", "100", 1);
	close_gate(NULL);
	FAILS(vgpuDeviceSynchronize(), LaunchTimeout, "kernel wait_for");
	CHECK_CONTAINS(vgpuGetLastErrorMessage(), "VGPU_TIMEOUT_MS");
	CHECK_CONTAINS(vgpuGetLastErrorMessage(), is_local() ? "unset" : "--device=local");
	OK(vgpuDeviceReset());
	use_the_device();
}

CHILD_CASE(loading_a_library_leaves_children_free)
{
	int threads = count_entries("/proc/self/task"), files = count_entries("/proc/self/fd");
	vgpuLibrary_t library;

	OK(vgpuLibraryLoadSources(&library, &(vgpuSource){ .ptx = kernels_ptx }, 1));
	CHECK_EQ(count_entries("/proc/self/task"), threads);
	CHECK_EQ(count_entries("/proc/self/fd"), files);
	in_child(use_the_device);
}

static vgpuStream_t parents_stream;

static void find_it_unusable(void)
{
	void *memory;

	FAILS(vgpuMalloc(&memory, 1), InitializationError, "forked");
	FAILS(vgpuStreamSynchronize(parents_stream), InitializationError, "forked");
	FAILS(vgpuDeviceReset(), InitializationError, "forked");
	/* The leak checker cannot see what the parent's other threads held. */
	_exit(0);
}

CHILD_CASE(the_child_of_a_user_gets_errors)
{
	int *number = managed_ints(1), *gate;

	parents_stream = new_stream(0);
	gate = close_gate(parents_stream);
	OK(append(number, 1, parents_stream));
	in_child(find_it_unusable);
	open_gate(gate);
	CHECK_EQ(read_int(number), 1);
}

static void never_return(void *unused)
{
	for (;;)
		pause();
}

static vgpuLibrary_t unloaded_at_exit;

static void unload(void)
{
	if (vgpuLibraryUnload(unloaded_at_exit))
		_exit(1);
}

CHILD_CASE(exit_does_not_wait_for_work)
{
	vgpuModule_t module;

	OK(vgpuLibraryLoadSources(&unloaded_at_exit, &(vgpuSource){ .ptx = kernels_ptx }, 1));
	CHECK(!atexit(unload));
	OK(vgpuLibraryGetModule(&module, unloaded_at_exit));
	OK(vgpuLaunchHostFunc(new_stream(0), never_return, NULL));
	close_gate(new_stream(0));
	OK(launch("nothing", 1, 1, NULL, NULL));
}

static void churn(int rounds)
{
	int *number = device_ints(1);
	vgpuEvent_t event = new_event(0);

	while (rounds--) {
		vgpuStream_t stream = new_stream(0);
		void *memory;

		OK(vgpuMallocAsync(&memory, 1000, stream));
		OK(append(number, 0, stream));
		OK(vgpuMemcpyAsync(number, &rounds, sizeof(int), vgpuMemcpyDefault, stream));
		OK(vgpuEventRecord(event, stream));
		OK(vgpuFreeAsync(memory, stream));
		OK(vgpuStreamDestroy(stream));
		OK(vgpuEventSynchronize(event));
	}
	OK(vgpuDeviceSynchronize());
}

static void churn_and_reset(void)
{
	churn(200);
	for (int i = 0; i < 3; i++) {
		OK(vgpuDeviceReset());
		churn(5);
	}
}

/* Objects stay reachable from their context, so a leak checker would not notice them. */
CHILD_CASE(nothing_grows_with_use)
{
	size_t heap;
	int files;

	/* The first time fills malloc's caches, which count as used. */
	churn_and_reset();
	heap = mallinfo2().uordblks;
	files = count_entries("/proc/self/fd");
	churn_and_reset();
	CHECK(mallinfo2().uordblks < heap + 32768);
	CHECK(count_entries("/proc/self/fd") <= files);
}

/* The two ends of a conversation between an exporter and an importer. */
static int channel[2];

struct offer {
	vgpuIpcHandle memory, event, pooled;
};

static void send_with(int fd, const struct offer *offer)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control = { { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	struct iovec iov = { (void *)offer, sizeof(*offer) };
	struct msghdr message = { .msg_iov = &iov,
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sizeof(control) };

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	CHECK_EQ(sendmsg(channel[0], &message, 0), sizeof(*offer));
	close(fd);
}

static int receive(struct offer *offer)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	struct iovec iov = { offer, sizeof(*offer) };
	struct msghdr message = { .msg_iov = &iov,
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };
	int fd;

	CHECK_EQ(recvmsg(channel[1], &message, 0), sizeof(*offer));
	memcpy(&fd, CMSG_DATA((struct cmsghdr *)control), sizeof(fd));
	return fd;
}

static void tell(int end)
{
	CHECK_EQ(write(channel[end], "", 1), 1);
}

static void listen_on(int end)
{
	char byte;

	CHECK_EQ(read(channel[end], &byte, 1), 1);
}

static pid_t start_importer(void (*importer)(void))
{
	pid_t child;

	CHECK(!socketpair(AF_UNIX, SOCK_SEQPACKET, 0, channel));
	child = start_child(importer);
	close(channel[1]);
	return child;
}

static void import_memory_and_event(void)
{
	vgpuMemPool_t pool;
	struct offer offer;
	vgpuEvent_t event;
	int *number, *pooled;

	close(channel[0]);
	OK(vgpuMemPoolImportFromShareableHandle(&pool, receive(&offer)));
	OK(vgpuMemPoolImportPointer((void **)&pooled, pool, &offer.pooled));
	FAILS(vgpuIpcOpenEventHandle(&event, offer.memory), InvalidValue, "kind");
	OK(vgpuIpcOpenEventHandle(&event, offer.event));
	OK(vgpuIpcOpenMemHandle((void **)&number, offer.memory, 1));
	FAILS(vgpuFree(number), InvalidValue, "another process");
	NOT_READY(vgpuEventQuery(event));
	OK(vgpuStreamWaitEvent(NULL, event, 0));
	OK(append(number, 2, NULL));
	OK(launch("store", 1, 1, NULL, ARGS(&pooled, INT(5))));
	tell(1);
	OK(vgpuIpcCloseMemHandle(number));
	OK(vgpuFree(pooled));
	tell(1);
	listen_on(1);
	FAILS(vgpuIpcOpenEventHandle(&event, offer.event), InvalidResourceHandle, "gone");
}

CHILD_CASE(memory_events_and_pools_cross_processes)
{
	pid_t child = start_importer(import_memory_and_event);
	vgpuEvent_t event = new_event(vgpuEventInterprocess | vgpuEventDisableTiming);
	int *number, *pooled, *gate, fd;
	vgpuMemPool_t pool;
	struct offer offer;

	device_ints(1);
	number = device_ints(1);
	OK(vgpuMemPoolCreate(&pool, &(vgpuMemPoolProps){ .handleTypes = 1 }));
	OK(vgpuMallocFromPoolAsync((void **)&pooled, sizeof(int), pool, NULL));
	gate = close_gate(NULL);
	OK(append(number, 1, NULL));
	OK(vgpuEventRecord(event, NULL));
	OK(vgpuIpcGetMemHandle(&offer.memory, number));
	OK(vgpuIpcGetEventHandle(&offer.event, event));
	OK(vgpuMemPoolExportPointer(&offer.pooled, pooled));
	OK(vgpuMemPoolExportToShareableHandle(&fd, pool));
	send_with(fd, &offer);

	listen_on(0);
	open_gate(gate);
	listen_on(0);
	CHECK(read_int(number) == 12 && read_int(pooled) == 5);
	OK(vgpuEventDestroy(event));
	tell(0);
	await_child(child);
}

static int *map_whole(vgpuMemHandle_t handle)
{
	void *range;
	size_t size;

	OK(vgpuMemGetHandleInfo(handle, &size, NULL));
	OK(vgpuMemAddressReserve(&range, size, 0, NULL));
	OK(vgpuMemMap(range, size, 0, handle));
	OK(vgpuMemSetAccess(range, size, 0, vgpuMemAccessFlagsProtReadWrite));
	return range;
}

static void import_handle(void)
{
	vgpuMemHandle_t handle;
	struct offer offer;

	close(channel[0]);
	FAILS(vgpuMemImportFromShareableHandle(&handle, channel[1]), InvalidValue, "import");
	OK(vgpuMemImportFromShareableHandle(&handle, receive(&offer)));
	OK(append(map_whole(handle), 6, NULL));
	OK(vgpuDeviceSynchronize());
}

CHILD_CASE(a_memory_handle_crosses_processes)
{
	pid_t child = start_importer(import_handle);
	vgpuMemHandle_t handle;
	int fd;

	OK(vgpuMemCreate(&handle, VGPU_MEM_GRANULARITY, 0));
	OK(vgpuMemExportToShareableHandle(&fd, handle));
	send_with(fd, &(struct offer){});
	await_child(child);
	CHECK_EQ(read_int(map_whole(handle)), 6);
}

TAP_MAIN(TAP_CASE(a_missing_device_is_named), TAP_CASE(exhausted_memory_comes_back),
	 TAP_CASE(a_timeout_names_the_ways_out), TAP_CASE(loading_a_library_leaves_children_free),
	 TAP_CASE(the_child_of_a_user_gets_errors), TAP_CASE(exit_does_not_wait_for_work),
	 TAP_CASE(nothing_grows_with_use), TAP_CASE(memory_events_and_pools_cross_processes),
	 TAP_CASE(a_memory_handle_crosses_processes))
