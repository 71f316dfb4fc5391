// SPDX-License-Identifier: MIT
/* Entries for pools and for virtual memory management. */
#include <fcntl.h>
#include <unistd.h>

#include "fixtures.h"

/* A multiple of every GPU's granularity. */
#define CHUNK (2 << 20)
#define DESCRIPTOR CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR

static word default_pool(void)
{
	CUmemoryPool found = NULL;

	MUST(cuDeviceGetDefaultMemPool(&found, 0));
	return named("default_pool", (word)found);
}

static word pool_arg(void)
{
	return ARG("pool", pool(), NULL, default_pool());
}

static word location_pointer(void)
{
	struct cudaMemLocation location = location_arg();

	return or_null("where", keep(&location, sizeof(location)));
}

static word access_arg(void)
{
	return or_null("descs",
		       NEW(struct cudaMemAccessDesc, location_arg(), range("access", 3, 0, 4)));
}

static word handle_type(void)
{
	return ARG("type", DESCRIPTOR, 0, 2, 4, 0x100);
}

ENTRY("cudaMallocAsync cuMemAllocAsync", NULL, out_handle("pointer"),
      ARG("size", SIZE, 0, HUGE_SIZE), stream_arg());
ENTRY("cudaMallocFromPoolAsync cuMemAllocFromPoolAsync", NULL, out_handle("pointer"),
      ARG("size", SIZE, 0, 128 << 20), pool_arg(), stream_arg());
ENTRY("cudaDeviceGetDefaultMemPool cuDeviceGetDefaultMemPool cudaDeviceGetMemPool "
      "cuDeviceGetMemPool",
      NULL, (default_pool(), out_handle("pool")), ordinal_arg("device"));

static void restore_pool(word to)
{
	cuDeviceSetMemPool(0, POINTER(to));
}

static word current_pool(word value)
{
	OWN("default_pool", restore_pool, default_pool());
	return value;
}

static void show_current_pool(void)
{
	CUmemoryPool found = NULL;

	cuDeviceGetMemPool(&found, 0);
	say(" pool=%s", name_of((word)found));
}

static void destroy_pool(void)
{
	cuMemPoolDestroy(POINTER(result_of("pool")));
}

ENTRY("cudaDeviceSetMemPool cuDeviceSetMemPool", show_current_pool, ordinal_arg("device"),
      current_pool(pool_arg()));
ENTRY("cudaMemPoolCreate cuMemPoolCreate", destroy_pool, out_handle("pool"),
      or_null("props", NEW(struct cudaMemPoolProps, range("allocation", 1, 0, 3), handle_type(),
			   location_arg(), POINTER(ARG("security", NULL, pageable())),
			   ARG("limit", 64 << 20, 0, 1), ARG("usage", 0, 0x100),
			   { ARG("reserved", 0, 1) })));
ENTRY("cudaMemPoolDestroy cuMemPoolDestroy", NULL, given_up(pool_arg()));
ENTRY("cudaMemPoolTrimTo cuMemPoolTrimTo", NULL, pool_arg(), ARG("keep", 0, HUGE_SIZE));

static void show_pool_attributes(void)
{
	for (int i = 1; owned("pool") && i <= CU_MEMPOOL_ATTR_RELEASE_THRESHOLD; i++) {
		uint64_t value = 0;

		cuMemPoolGetAttribute(POINTER(pool()), i, &value);
		say(" %lu", value);
	}
}

ENTRY("cudaMemPoolSetAttribute cuMemPoolSetAttribute", show_pool_attributes,
      or_null("pool", pool()), range("attribute", 4, 0, 9), or_null("value", NEW(uint64_t, 0)));
ENTRY("cudaMemPoolSetAttribute/nonzero", show_pool_attributes, pool(), range("attribute", 4, 1, 8),
      NEW(uint64_t, 5));
ENTRY("cudaMemPoolGetAttribute cuMemPoolGetAttribute", NULL, or_null("pool", pool()),
      range("attribute", 4, 0, 9), out_size("value"));
ENTRY("cudaMemPoolGetAttribute/used", NULL, (pooled(), pool()), ARG("attribute", 7, 8),
      out_size("value"));
ENTRY("cudaMemPoolSetAccess cuMemPoolSetAccess", NULL, or_null("pool", pool()), access_arg(),
      ARG("count", 1, 0));
ENTRY("cudaMemPoolGetAccess cuMemPoolGetAccess", NULL, out_int("access"), pool_arg(),
      location_pointer());

static word exported_pool(void)
{
	int fd = 0;

	MUST(cuMemPoolExportToShareableHandle(&fd, POINTER(pool()), DESCRIPTOR, 0));
	return OWN("fd", close, fd);
}

static word other_file(void)
{
	return OWN("file", close, open(PTX_FILE, O_RDONLY));
}

static word imported_pool(void)
{
	CUmemoryPool made = NULL;

	MUST(cuMemPoolImportFromShareableHandle(&made, POINTER(exported_pool()), DESCRIPTOR, 0));
	return (word)made;
}

static word exported_pointer(void)
{
	CUmemPoolPtrExportData *data = POINTER(NEW(CUmemPoolPtrExportData, ""));

	exported_pool();
	MUST(cuMemPoolExportPointer(data, given_up(pooled())));
	return (word)data;
}

ENTRY("cudaMemPoolExportToShareableHandle cuMemPoolExportToShareableHandle", NULL, out_any("fd"),
      pool_arg(), handle_type(), flags("flags", 0, 1));
ENTRY("cudaMemPoolImportFromShareableHandle cuMemPoolImportFromShareableHandle", destroy_pool,
      out_handle("pool"), ARG("fd", exported_pool(), -1, other_file()), handle_type(),
      flags("flags", 0, 1));
ENTRY("cudaMemPoolExportPointer cuMemPoolExportPointer", NULL, out_any("data"),
      ARG("pointer", (exported_pool(), pooled()), NULL, device()));
ENTRY("cudaMemPoolImportPointer cuMemPoolImportPointer", NULL, out_any("pointer"),
      ARG("pool", imported_pool(), NULL, pool()), or_null("data", exported_pointer()));

static word properties(void)
{
	struct cudaMemLocation location = location_arg();

	return or_null("prop", NEW(CUmemAllocationProp, range("allocation", 1, 0, 2), handle_type(),
				   { (int)location.type, location.id },
				   POINTER(ARG("metadata", NULL, pageable()))));
}

static word physical_with(int handle_types)
{
	CUmemAllocationProp prop = { 1, handle_types, { CU_MEM_LOCATION_TYPE_DEVICE, 0 } };
	CUmemGenericAllocationHandle made = 0;

	MUST(cuMemCreate(&made, CHUNK, &prop, 0));
	return OWN("physical", cuMemRelease, made);
}

static word physical(void)
{
	return physical_with(DESCRIPTOR);
}

static void unreserve(word address)
{
	cuMemUnmap(address, CHUNK);
	cuMemAddressFree(address, 2 * CHUNK);
}

static word reserved(void)
{
	CUdeviceptr made = 0;

	MUST(cuMemAddressReserve(&made, 2 * CHUNK, 0, 0, 0));
	return OWN("reserved", unreserve, made);
}

static word mapped(void)
{
	word address = reserved();

	MUST(cuMemMap(address, CHUNK, 0, physical(), 0));
	return address;
}

static word mapped_arg(void)
{
	return ARG("address", mapped(), 0, mapped() + 16, reserved(), device());
}

static word chunk_size(word normal)
{
	return ARG("size", normal, 0, 100, normal * 2);
}

static word exported_memory(void)
{
	int fd = 0;

	MUST(cuMemExportToShareableHandle(&fd, physical(), DESCRIPTOR, 0));
	return OWN("fd", close, fd);
}

static void show_properties(const void *value)
{
	const CUmemAllocationProp *prop = value;

	say("%d,%d,%d,%d", prop->type, prop->requestedHandleTypes, prop->location.type,
	    prop->location.id);
}

static void release_result(void)
{
	cuMemRelease(result_of("handle"));
}

ENTRY("cuMemGetAllocationGranularity", NULL, out_any("size"), properties(),
      range("option", 0, 1, 2));
ENTRY("cuMemAddressReserve", NULL, out_handle("address"), chunk_size(CHUNK),
      ARG("alignment", 0, 3, 16, 4 * CHUNK), ARG("hint", 0, 100), flags("flags", 0, 1));
ENTRY("cuMemAddressFree", NULL, given_up(ARG("address", reserved(), 0, mapped(), device())),
      chunk_size(2 * CHUNK));
ENTRY("cuMemCreate", release_result, out_handle("handle"), chunk_size(CHUNK), properties(),
      flags("flags", 0, 1));
ENTRY("cuMemRelease", NULL, or_null("handle", given_up(physical())));
ENTRY("cuMemRetainAllocationHandle", release_result, out_handle("handle"), mapped_arg());
ENTRY("cuMemGetAllocationPropertiesFromHandle", NULL,
      output("prop", sizeof(CUmemAllocationProp), show_properties),
      ARG("handle", physical(), 0, physical_with(0)));
ENTRY("cuMemMap", NULL, ARG("address", reserved(), 0, reserved() + 16, mapped(), device()),
      chunk_size(CHUNK), ARG("offset", 0, 100, CHUNK), or_null("handle", physical()),
      flags("flags", 0, 1));
ENTRY("cuMemUnmap", NULL, mapped_arg(), chunk_size(CHUNK));
ENTRY("cuMemSetAccess", NULL, mapped_arg(), chunk_size(CHUNK), access_arg(), ARG("count", 1, 0));
ENTRY("cuMemGetAccess", NULL, out_size("access"), location_pointer(), mapped_arg());
ENTRY("cuMemExportToShareableHandle", NULL, out_any("fd"),
      ARG("handle", physical(), 0, physical_with(0)), handle_type(), flags("flags", 0, 1));
ENTRY("cuMemImportFromShareableHandle", release_result, out_any("handle"),
      ARG("fd", exported_memory(), -1, other_file()), handle_type());
