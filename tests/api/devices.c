// SPDX-License-Identifier: MIT
/* Entries for errors, versions, devices and contexts. */
#include "fixtures.h"

static int call_for_text(void *call, const word *arguments)
{
	const char *text = ((const char *(*)(int))call)((int)arguments[0]);

	return !text || !*text ? -1 : !strcmp(text, "unrecognized error code");
}

static word error_arg(void)
{
	if (!is_driver_call())
		call_through(call_for_text);
	return ARG("error", 1, 0, 700, 12345, -1);
}

ENTRY("cudaGetErrorName cudaGetErrorString", NULL, error_arg());
ENTRY("cuGetErrorName", NULL, error_arg(), out_text("name"));
ENTRY("cuGetErrorString", NULL, error_arg(), out_any("text"));
ENTRY("cudaGetLastError cudaPeekAtLastError", NULL, 0);

ENTRY("cuInit", NULL, flags("flags", 0, 1));
ENTRY("cudaDriverGetVersion cudaRuntimeGetVersion cuDriverGetVersion", NULL, out_int("version"));
ENTRY("cuGetExportTable", NULL, out_any("table"), or_null("id", NEW(CUuuid, "no such table")));

static word call_name(void)
{
	return ARG("name", "cuMemAlloc", NULL, "", "cuNothing", "cuMemAlloc_v2", "cudaMalloc");
}

static word version_arg(void)
{
	return ARG("version", 12000, 0, 1000, 99000);
}

ENTRY("cuGetProcAddress", NULL, call_name(), out_handle("entry"), version_arg(),
      range("flags", 0, 1, 4));
ENTRY("cuGetProcAddress_v2 cudaGetDriverEntryPointByVersion", NULL, call_name(),
      out_handle("entry"), version_arg(), range("flags", 0, 1, 4), out_int("status"));
ENTRY("cuGetProcAddress_v2/later", NULL, (word) "cuGraphAddNode", out_handle("entry"),
      ARG("version", 12020, 12010, 11000), 0, out_int("status"));
ENTRY("cudaGetDriverEntryPoint", NULL, call_name(), out_handle("entry"), range("flags", 0, 1, 4),
      out_int("status"));

ENTRY("cudaGetDeviceCount cuDeviceGetCount", NULL, out_int("count"));
ENTRY("cudaGetDevice cuCtxGetDevice", NULL, out_int("device"));
ENTRY("cuCtxGetDevice_v2", NULL, out_int("device"), context_arg("context"));
ENTRY("cudaSetDevice", NULL, ordinal_arg("device"));
ENTRY("cuDeviceGet", NULL, out_int("device"), ordinal_arg("ordinal"));
ENTRY("cudaChooseDevice", NULL, out_int("device"),
      or_null("prop", NEW(struct cudaDeviceProp, .major = 7)));
ENTRY("cudaGetDeviceProperties cudaGetDeviceProperties_v2@12 ~cudaGetDeviceProperties@12 "
      "cuDeviceGetProperties cuDeviceGetUuid_v2 ~cuDeviceGetUuid cuDeviceTotalMem_v2",
      NULL, out_any("result"), ordinal_arg("device"));
ENTRY("cuDeviceComputeCapability", NULL, out_any("major"), out_any("minor"), ordinal_arg("device"));
ENTRY("cuDeviceGetName cuDeviceGetPCIBusId cudaDeviceGetPCIBusId", NULL, out_any("text"),
      ARG("size", 64, 4, 0, -1), ordinal_arg("device"));
ENTRY("cudaDeviceGetAttribute cuDeviceGetAttribute", NULL, out_int("value"),
      ARG("attribute", 10, 1, 5, 8, 9, 0, -1, 9999), ordinal_arg("device"));
ENTRY("cudaDeviceGetAttribute/each cuDeviceGetAttribute/each", NULL, out_any("value"),
      range("attribute", 1, 2, 150), 0);

static word bus_id(void)
{
	static char text[32];

	MUST(cuDeviceGetPCIBusId(text, sizeof(text), 0));
	return ARG("text", text, NULL, "", "nonsense", "0000:ee:1f.0");
}

ENTRY("cudaDeviceGetByPCIBusId cuDeviceGetByPCIBusId", NULL, out_int("device"), bus_id());

/* The recording is of a machine with one GPU, which has no peer. */
ENTRY("cudaDeviceCanAccessPeer cuDeviceCanAccessPeer", NULL, out_int("can"), ordinal_arg("device"),
      ordinal_arg("peer"));
ENTRY("cudaDeviceGetP2PAttribute cuDeviceGetP2PAttribute", NULL, out_int("value"),
      range("attribute", 2, 0, 1), ordinal_arg("device"), ordinal_arg("peer"));
ENTRY("cudaDeviceEnablePeerAccess", NULL, ordinal_arg("peer"), flags("flags", 0, 1));
ENTRY("cudaDeviceDisablePeerAccess", NULL, ordinal_arg("peer"));
ENTRY("cuCtxEnablePeerAccess", NULL, context_arg("peer"), flags("flags", 0, 1));
ENTRY("cuCtxDisablePeerAccess", NULL, context_arg("peer"));

static void restore_settings(void)
{
	cuDevicePrimaryCtxSetFlags(0, 0);
	cuCtxSetFlags(0);
	cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_NONE);
	cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
}

static word setting(word value)
{
	OWN("settings", restore_settings, -1);
	return value;
}

static word context_flags(void)
{
	return setting(ARG("flags", 4, 0, 1, 2, 3, 7, 8, 0x10, 0x80, 0x100, 0x80000000));
}

static void show_settings(void)
{
	unsigned int context = 0, primary = 0, runtime = 0;
	CUfunc_cache cache = 0;
	int active;

	cuCtxGetFlags(&context);
	cuDevicePrimaryCtxGetState(0, &primary, &active);
	cudaGetDeviceFlags(&runtime);
	cuCtxGetCacheConfig(&cache);
	say(" flags=%#x,%#x,%#x cache=%d", context, primary, runtime, cache);
}

ENTRY("cudaSetDeviceFlags cuCtxSetFlags", show_settings, context_flags());
ENTRY("cuDevicePrimaryCtxSetFlags_v2 ~cuDevicePrimaryCtxSetFlags", show_settings,
      ordinal_arg("device"), context_flags());
ENTRY("cudaInitDevice", show_settings, ordinal_arg("device"), context_flags(),
      flags("valid", 1, 2));
ENTRY("cudaGetDeviceFlags cuCtxGetFlags", NULL, out_int("flags"));
ENTRY("cuDevicePrimaryCtxGetState", NULL, ordinal_arg("device"), out_int("flags"),
      out_int("active"));
ENTRY("cudaDeviceSetCacheConfig cuCtxSetCacheConfig ~cudaThreadSetCacheConfig@12 "
      "cudaDeviceSetSharedMemConfig cuCtxSetSharedMemConfig",
      show_settings, setting(range("config", 1, -1, 4)));
ENTRY("cudaDeviceGetCacheConfig cuCtxGetCacheConfig ~cudaThreadGetCacheConfig@12 "
      "cudaDeviceGetSharedMemConfig cuCtxGetSharedMemConfig",
      NULL, out_int("config"));

static int limit;
static size_t old_limit;

static void restore_limit(void)
{
	cuCtxSetLimit(limit, old_limit);
}

static word limit_to_set(int which)
{
	limit = which;
	if (cuda_is_running && !cuCtxGetLimit(&old_limit, limit))
		OWN("limit", restore_limit, -1);
	return which;
}

static void show_limit(void)
{
	size_t value = 0;

	cuCtxGetLimit(&value, limit);
	say(" limit=%zu", value);
}

ENTRY("cudaDeviceSetLimit cuCtxSetLimit ~cudaThreadSetLimit@12", show_limit,
      limit_to_set(ARG("limit", CU_LIMIT_STACK_SIZE, 3, 4, 5, -1, 99)),
      ARG("value", 2048, 2049, 1 << 20, HUGE_SIZE));
ENTRY("cudaDeviceSetLimit/heap", show_limit, limit_to_set(CU_LIMIT_MALLOC_HEAP_SIZE),
      ARG("value", 16 << 20, 0, 1000));
ENTRY("cudaDeviceSetLimit/fetch", show_limit, limit_to_set(CU_LIMIT_MAX_L2_FETCH_GRANULARITY),
      ARG("value", 32, 128, 129));
ENTRY("cudaDeviceGetLimit cuCtxGetLimit ~cudaThreadGetLimit@12", NULL, out_size("value"),
      ARG("limit", CU_LIMIT_MALLOC_HEAP_SIZE, 0, 3, 4, 5, -1, 99));
ENTRY("cudaDeviceGetStreamPriorityRange cuCtxGetStreamPriorityRange", NULL, out_int("least"),
      out_any("greatest"));

ENTRY("cudaDeviceSynchronize cuCtxSynchronize ~cudaThreadSynchronize@12 cudaProfilerStart "
      "cudaProfilerStop cuProfilerStart cuProfilerStop cudaCtxResetPersistingL2Cache "
      "cuCtxResetPersistingL2Cache",
      NULL, 0);
ENTRY("cuCtxSynchronize_v2", NULL, context_arg("context"));
ENTRY("cudaDeviceReset ~cudaThreadExit@12", NULL, spoils_process());
ENTRY("cuDevicePrimaryCtxReset_v2 ~cuDevicePrimaryCtxReset", NULL, ordinal_arg("device"),
      spoils_process());

static word retained(word ordinal)
{
	MUST(cuDevicePrimaryCtxRetain(&(CUcontext){ NULL }, 0));
	return ordinal;
}

ENTRY("cuDevicePrimaryCtxRetain", NULL, out_handle("context"), ordinal_arg("device"));
ENTRY("cuDevicePrimaryCtxRelease_v2 ~cuDevicePrimaryCtxRelease", NULL,
      retained(ordinal_arg("device")));

static void show_current(void)
{
	CUcontext current = NULL;

	cuCtxGetCurrent(&current);
	say(" current=%s", name_of((word)current));
}

static void show_created(void)
{
	unsigned int set = 0;

	show_current();
	cuCtxGetFlags(&set);
	say(" flags=%#x", set);
	cuCtxDestroy(POINTER(result_of("context")));
}

static word new_context(void)
{
	CUcontext made = NULL;

	MUST(cuCtxCreate(&made, NULL, 0, 0));
	MUST(cuCtxPopCurrent(&made));
	return (word)made;
}

ENTRY("cuCtxCreate_v4", show_created, out_handle("context"),
      ARG("params", NULL, NEW(CUctxCreateParams, NULL)), context_flags(), ordinal_arg("device"));
ENTRY("~cuCtxCreate_v3", show_created, out_handle("context"), 0, 0, 0, 0);
ENTRY("~cuCtxCreate_v2 ~cuCtxCreate", show_created, out_handle("context"), 0, 0);
ENTRY("cuCtxDestroy_v2 ~cuCtxDestroy", show_current,
      ARG("context", new_context(), NULL, shared.context));
ENTRY("cuCtxPushCurrent_v2 ~cuCtxPushCurrent cuCtxSetCurrent", show_current,
      context_arg("context"));
ENTRY("cuCtxPopCurrent_v2 ~cuCtxPopCurrent cuCtxGetCurrent", show_current, out_handle("context"));
ENTRY("cuCtxGetId", NULL, context_arg("context"), out_any("id"));
ENTRY("cuCtxGetApiVersion", NULL, context_arg("context"), out_int("version"));
