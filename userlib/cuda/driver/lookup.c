// SPDX-License-Identifier: MIT
/* cuGetProcAddress, and the refusal of NVIDIA's private interface. */
#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>

#include "api.h"
#include "cuda/cuda.h"

#define NEWEST_FORM 4

/* When the later form of a call came. Those that are not here came before CUDA 10. */
static const struct {
	const char *name;
	int version;
} arrivals[] = {
	{ "cuCtxCreate_v3", 11040 },
	{ "cuCtxCreate_v4", 12050 },
	{ "cuCtxGetDevice_v2", 13000 },
	{ "cuCtxSynchronize_v2", 13000 },
	{ "cuDeviceGetUuid_v2", 11040 },
	{ "cuDevicePrimaryCtxRelease_v2", 11000 },
	{ "cuDevicePrimaryCtxReset_v2", 11000 },
	{ "cuDevicePrimaryCtxSetFlags_v2", 11000 },
	{ "cuEventElapsedTime_v2", 12080 },
	{ "cuGetProcAddress_v2", 12000 },
	{ "cuGraphAddDependencies_v2", 12030 },
	{ "cuGraphAddKernelNode_v2", 12000 },
	{ "cuGraphAddNode_v2", 12030 },
	{ "cuGraphExecKernelNodeSetParams_v2", 12000 },
	{ "cuGraphExecUpdate_v2", 12000 },
	{ "cuGraphGetEdges_v2", 12030 },
	{ "cuGraphInstantiate_v2", 11000 },
	{ "cuGraphKernelNodeGetParams_v2", 12000 },
	{ "cuGraphKernelNodeSetParams_v2", 12000 },
	{ "cuGraphNodeGetDependencies_v2", 12030 },
	{ "cuGraphNodeGetDependentNodes_v2", 12030 },
	{ "cuGraphRemoveDependencies_v2", 12030 },
	{ "cuIpcOpenMemHandle_v2", 11000 },
	{ "cuMemAdvise_v2", 12020 },
	{ "cuMemPrefetchAsync_v2", 12020 },
	{ "cuMemcpy3DBatchAsync_v2", 13000 },
	{ "cuMemcpyBatchAsync_v2", 13000 },
	{ "cuStreamBatchMemOp_v2", 11070 },
	{ "cuStreamBeginCapture_v2", 10010 },
	{ "cuStreamGetCaptureInfo_v2", 11030 },
	{ "cuStreamGetCaptureInfo_v3", 12030 },
	{ "cuStreamGetCtx_v2", 12050 },
	{ "cuStreamUpdateCaptureDependencies_v2", 12030 },
	{ "cuStreamWaitValue32_v2", 11070 },
	{ "cuStreamWaitValue64_v2", 11070 },
	{ "cuStreamWriteValue32_v2", 11070 },
	{ "cuStreamWriteValue64_v2", 11070 },
};

static bool exists_in(const char *name, int version)
{
	for (size_t i = 0; i < ARRAY_SIZE(arrivals); i++)
		if (!strcmp(arrivals[i].name, name))
			return arrivals[i].version <= version;
	return true;
}

/* Only this library's own: dlsym() also looks in those that it needs. */
static void *find_export(const char *name, const char *suffix)
{
	void *self, *entry;
	char symbol[128];
	Dl_info where;

	if (strncmp(name, "cu", 2) != 0 || !isupper((unsigned char)name[2]) ||
	    !dladdr(arrivals, &where))
		return NULL;
	snprintf(symbol, sizeof(symbol), "%s%s", name, suffix);
	self = dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
	if (!self)
		return NULL;
	entry = dlsym(self, symbol);
	dlclose(self);
	return entry;
}

static void *find_call(const char *call, int version, bool per_thread)
{
	void *entry = NULL;
	char name[120];

	for (int form = NEWEST_FORM; !entry && form > 0; form--) {
		if (form > 1)
			snprintf(name, sizeof(name), "%s_v%d", call, form);
		else
			snprintf(name, sizeof(name), "%s", call);
		if (!exists_in(name, version))
			continue;
		if (per_thread)
			entry = find_export(name, "_ptsz") ?: find_export(name, "_ptds");
		if (!entry)
			entry = find_export(name, "");
	}
	return entry;
}

static vgpuError_t look_up(const char *call, void **entry, int version, cuuint64_t flags,
			   CUdriverProcAddressQueryResult *result)
{
	if (!call || !entry ||
	    flags > (CU_GET_PROC_ADDRESS_LEGACY_STREAM |
		     CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM))
		return INVALID("an argument is NULL, or the flags are unknown");
	if (version > VCU_CUDA_VERSION)
		return DISALLOWED("version %d is later than the driver's, %d", version,
				  VCU_CUDA_VERSION);
	/* A call is asked for by its plain name, with no suffix. */
	*entry = strchr(call, '_') ?
			 NULL :
			 find_call(call, version,
				   flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
	if (result)
		*result = *entry ? CU_GET_PROC_ADDRESS_SUCCESS :
				   CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
	return vgpuSuccess;
}

/* NVIDIA's runtime and closed libraries cannot work without these tables. Its compilers can. */
static vgpuError_t refuse_private_interface(const void *caller)
{
	Dl_info where = { .dli_fname = "the program" };

	dladdr(caller, &where);
	if (strstr(where.dli_fname, "libnvrtc") || strstr(where.dli_fname, "libnvJitLink"))
		return INVALID("there are no private tables");
	return UNSUPPORTED(
		"%s contains NVIDIA's CUDA runtime, which runs only on NVIDIA's driver. `vgpu run` replaces that, but not in a file that has been stripped of its symbols. If you built it, leave it unstripped, link it with `nvcc -cudart shared`, or build it with `vgpu build -- make`. NVIDIA's closed libraries cannot run on vgpu; it replaces the shared cuBLAS and its kin, but not their static forms.",
		where.dli_fname);
}

#undef cuGetProcAddress
VCU_API CUresult cuGetProcAddress(const char *call, void **entry, int version, cuuint64_t flags)
{
	vgpuError_t error = vcu_enter(VCU_EARLY) ?: look_up(call, entry, version, flags, NULL);

	if (!error && strchr(call, '_'))
		error = REFUSE(vgpuErrorSymbolNotFound, "ask for %s without its suffix", call);
	if (!error)
		error = *entry ? vgpuSuccess :
				 FAILURE(vgpuErrorSymbolNotFound, "there is no call %s", call);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGetProcAddress_v2(const char *call, void **entry, int version, cuuint64_t flags,
				     CUdriverProcAddressQueryResult *result)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: look_up(call, entry, version, flags, result));
}

VCU_API CUresult cuGetExportTable(const void **table, const CUuuid *id)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = refuse_private_interface(__builtin_return_address(0));
	return finish_call(__func__, error);
}
