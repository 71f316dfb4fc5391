// SPDX-License-Identifier: MIT
/* Entries for allocation, pointers, managed memory and memory that processes share. */
#include <sys/mman.h>

#include "fixtures.h"

static word amount(void)
{
	return ARG("size", SIZE, 0, 1, HUGE_SIZE, SIZE_MAX);
}

static void free_result(void)
{
	cuMemFree(result_of("pointer"));
}

static void show_host_flags(void)
{
	void *pointer = POINTER(result_of("pointer") ?: owned("pages"));
	unsigned int set = 0;

	if (pointer && !cuMemHostGetFlags(&set, pointer))
		say(" flags=%#x", set);
}

ENTRY("cudaMalloc cuMemAlloc_v2", free_result, out_handle("pointer"), amount());
ENTRY("cudaMallocHost cuMemAllocHost_v2", show_host_flags, out_handle("pointer"), amount());
ENTRY("cudaHostAlloc cuMemHostAlloc", show_host_flags, out_handle("pointer"), amount(),
      flags("flags", 0, 4));
/* Managed memory is not asked for in huge amounts, which can hang a GPU. */
ENTRY("cudaMallocManaged cuMemAllocManaged", free_result, out_handle("pointer"),
      ARG("size", SIZE, 0, 1), range("flags", 1, 0, 4));
ENTRY("cudaMallocPitch", free_result, out_handle("pointer"), out_size("pitch"),
      ARG("width", 100, 0, 513, HUGE_SIZE), ARG("height", 4, 0, HUGE_SIZE));
ENTRY("cuMemAllocPitch_v2", free_result, out_handle("pointer"), out_size("pitch"),
      ARG("width", 100, 0, 513, HUGE_SIZE), ARG("height", 4, 0, HUGE_SIZE),
      ARG("element", 4, 0, 1, 2, 3, 8, 16, 32));

static int call_with_extent(void *call, const word *a)
{
	return ((int (*)(word, struct cudaExtent))call)(a[0], *(struct cudaExtent *)a[1]);
}

static void show_box(const void *value)
{
	const struct cudaPitchedPtr *box = value;

	say("%s,%zu,%zu,%zu", name_of((word)box->ptr), box->pitch, box->xsize, box->ysize);
}

ENTRY("cudaMalloc3D", free_result, output("pointer", sizeof(struct cudaPitchedPtr), show_box),
      (call_through(call_with_extent), NEW(struct cudaExtent, ARG("width", 100, 0),
					   ARG("height", 4, 0), ARG("depth", 2, 0, 1ul << 40))));

static word own_pinned(void)
{
	void *made = NULL;

	MUST(cuMemHostAlloc(&made, SIZE, CU_MEMHOSTALLOC_PORTABLE));
	return OWN("own_pinned", cuMemFreeHost, made);
}

static word own_managed(void)
{
	CUdeviceptr made = 0;

	MUST(cuMemAllocManaged(&made, SIZE, CU_MEM_ATTACH_GLOBAL));
	return OWN("own_managed", cuMemFree, made);
}

static word pages(void)
{
	void *made = mmap(NULL, 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return OWN("pages", cuMemHostUnregister, made);
}

static word registered(void)
{
	word made = pages();

	MUST(cuMemHostRegister(POINTER(made), SIZE, 0));
	return made;
}

static word any_memory(word (*normal)(void))
{
	return ARG("pointer", normal(), NULL, normal() + 16, allocation(), own_pinned(),
		   own_managed(), registered(), pooled(), pageable(), freed(), table());
}

ENTRY("cudaFree cuMemFree_v2", NULL, given_up(any_memory(allocation)));
ENTRY("cudaFreeAsync cuMemFreeAsync", NULL, given_up(any_memory(pooled)), stream_arg());
ENTRY("cudaFreeHost cuMemFreeHost", NULL, given_up(any_memory(own_pinned)));
ENTRY("cudaHostUnregister cuMemHostUnregister", NULL, any_memory(registered));
ENTRY("cudaHostRegister cuMemHostRegister_v2 ~cuMemHostRegister", show_host_flags,
      ARG("pointer", pages(), NULL, registered(), registered() + 16, own_pinned(), allocation(),
	  own_managed()),
      ARG("size", SIZE, 0, 1), flags("flags", 0, 5));
ENTRY("cudaHostGetDevicePointer cuMemHostGetDevicePointer_v2", NULL, out_any("device"),
      any_memory(pinned), flags("flags", 0, 1));
ENTRY("cudaHostGetFlags cuMemHostGetFlags", NULL, out_int("flags"), any_memory(pinned));
ENTRY("cudaMemGetInfo cuMemGetInfo_v2", NULL, out_any("free"), out_any("total"));
ENTRY("cuMemGetAddressRange_v2", NULL, out_handle("base"), out_size("size"), any_memory(device));
ENTRY("cudaGetSymbolAddress", NULL, out_handle("pointer"), symbol_arg());
ENTRY("cudaGetSymbolSize", NULL, out_size("size"), symbol_arg());

static void show_pointer(const void *value)
{
	const struct cudaPointerAttributes *found = value;

	say("%d,%d,%s", found->type, found->device, name_of((word)found->devicePointer));
	say(",%s", name_of((word)found->hostPointer));
}

/* Small values as the bytes that were written, so that their width is compared too. */
static void show_pointer_attribute(const void *value)
{
	const unsigned char *bytes = value;
	word whole = *(const word *)value;

	if (bytes[7] != 0xa5 && whole > SIZE)
		say("%s", name_of(whole));
	else
		say("%lx", whole);
}

static word pointer_value(const char *label)
{
	return output(label, 32, show_pointer_attribute);
}

/* Those that are left out give a token, a serial number, or the size of an internal block. */
static word pointer_attribute(void)
{
	return ARG("attribute", 0, 1, 3, 4, 6, 8, 9, 10, 11, 12, 13) ?:
		       ARG("attribute", 2, 14, 16, 17, -1, 99);
}

ENTRY("cudaPointerGetAttributes", NULL,
      output("attributes", sizeof(struct cudaPointerAttributes), show_pointer), any_memory(device));
ENTRY("cuPointerGetAttribute", NULL, pointer_value("value"), pointer_attribute(),
      any_memory(device));
ENTRY("cuPointerGetAttribute/pinned", NULL, pointer_value("value"), pointer_attribute(), pinned());
ENTRY("cuPointerGetAttribute/managed", NULL, pointer_value("value"), pointer_attribute(),
      managed());
ENTRY("cuPointerGetAttribute/pooled", NULL, pointer_value("value"), pointer_attribute(), pooled());
ENTRY("cuPointerGetAttribute/serial", NULL, out_any("value"), ARG("attribute", 7, 15, 18, 19, 20),
      device());
ENTRY("cuPointerGetAttributes", NULL, ARG("count", 2, 0),
      or_null("attributes", LIST(int, pointer_attribute(), 9)),
      or_null("values", LIST(word, pointer_value("first"), pointer_value("second"))),
      any_memory(device));
ENTRY("cuPointerGetAttributes/pageable", NULL, 1, NEW(int, pointer_attribute()),
      NEW(word, pointer_value("value")), pageable());

/* It fits a register, in which it is passed. */
static word location_by_value(void)
{
	struct cudaMemLocation location = location_arg();
	word packed;

	memcpy(&packed, &location, sizeof(packed));
	return packed;
}

/* Pageable memory is not tried: whether it takes hints depends on the host's kernel. */
static word hinted(void)
{
	return ARG("pointer", own_managed(), NULL, own_managed() + 64, device(), pinned());
}

ENTRY("cudaMemAdvise ~cudaMemAdvise_v2@12 cuMemAdvise_v2", NULL, hinted(), size_arg(),
      range("advice", 3, 0, 7), location_by_value());
ENTRY("cudaMemAdvise/accessed", NULL, hinted(), size_arg(), 5, location_by_value());
ENTRY("cudaMemAdvise/unset", NULL, hinted(), size_arg(), 4, location_by_value());
ENTRY("cudaMemAdvise/read", NULL, hinted(), size_arg(), 1, location_by_value());
ENTRY("cudaMemAdvise@12 cuMemAdvise", NULL, hinted(), size_arg(), range("advice", 3, 0, 7),
      ARG("device", 0, -1, -2, 99));
ENTRY("cudaMemPrefetchAsync ~cudaMemPrefetchAsync_v2@12 cuMemPrefetchAsync_v2", NULL, hinted(),
      size_arg(), location_by_value(), flags("flags", 0, 1), stream_arg());
ENTRY("cudaMemPrefetchAsync@12 cuMemPrefetchAsync", NULL, hinted(), size_arg(),
      ARG("device", 0, -1, -2, 99), stream_arg());
ENTRY("cudaStreamAttachMemAsync cuStreamAttachMemAsync", NULL, stream_arg(), hinted(),
      ARG("size", 0, 64, SIZE, SIZE + 4), range("flags", 4, 0, 3));

static int call_with_handle(void *call, const word *a)
{
	return ((int (*)(word, CUipcMemHandle, word))call)(a[0], *(CUipcMemHandle *)a[1], a[2]);
}

static word by_value(word handle)
{
	call_through(call_with_handle);
	return handle;
}

static word own_memory_handle(void)
{
	CUipcMemHandle *handle = POINTER(NEW(CUipcMemHandle, ""));

	MUST(cuIpcGetMemHandle(handle, allocation()));
	return (word)handle;
}

static word shared_event(void)
{
	return new_event("shared_event", CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING, false);
}

static word own_event_handle(void)
{
	CUipcEventHandle *handle = POINTER(NEW(CUipcEventHandle, ""));

	MUST(cuIpcGetEventHandle(handle, POINTER(shared_event())));
	return (word)handle;
}

static word zeros(void)
{
	return NEW(CUipcMemHandle, "");
}

static word opened(void)
{
	CUdeviceptr made = 0;

	MUST(cuIpcOpenMemHandle(&made, *(CUipcMemHandle *)foreign_memory(), 1));
	return made;
}

ENTRY("cudaIpcGetMemHandle cuIpcGetMemHandle", NULL, out_any("handle"), any_memory(allocation));
ENTRY("cudaIpcOpenMemHandle cuIpcOpenMemHandle_v2 ~cuIpcOpenMemHandle", NULL, out_handle("pointer"),
      by_value(ARG("handle", foreign_memory(), own_memory_handle(), zeros())),
      flags("flags", 1, 2));
ENTRY("cudaIpcCloseMemHandle cuIpcCloseMemHandle", NULL,
      ARG("pointer", opened(), NULL, given_up(allocation()), pageable()));
ENTRY("cudaIpcGetEventHandle cuIpcGetEventHandle", NULL, out_any("handle"),
      ARG("event", shared_event(), NULL, event()));
ENTRY("cudaIpcOpenEventHandle cuIpcOpenEventHandle", NULL, out_handle("event"),
      by_value(ARG("handle", foreign_event(), own_event_handle(), zeros())));
