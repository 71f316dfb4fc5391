// SPDX-License-Identifier: MIT
/* Entries for modules, libraries, the linker, kernels and launches. */
#include "fixtures.h"

static const char bad_ptx[] = ".version 7.0\n.target sm_75\n.address_size 64\n.entry k() { ret }";

static word image(void)
{
	return ARG("image", ptx, NULL, "", "nonsense", bad_ptx, fatbin());
}

static word path(void)
{
	return ARG("path", PTX_FILE, NULL, "", "missing.ptx", "/dev/null");
}

static word name_arg(const char *normal)
{
	return ARG("name", normal, NULL, "", "nothing", "add", "table", "counter");
}

static struct jit_options {
	int names[3];
	word values[3];
	char log[256];
} *jit;

/* An error log, and one more option. */
static word jit_names(void)
{
	int option = (int)ARG("option", CU_JIT_OPTIMIZATION_LEVEL, 0, 1, 2, 8, 10, 11, 13, 14, -1,
			      9999);
	word value = ARG("option value",
			 option == CU_JIT_OPTIMIZATION_LEVEL ? 3 :
			 option <= 1			     ? 64 :
							       0,
			 0, 5);

	jit = POINTER(NEW(struct jit_options,
			  { CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, option },
			  { 0, sizeof(jit->log), value }));
	jit->values[0] = (word)jit->log;
	jit->values[0] = or_null("log", jit->values[0]);
	jit->values[1] = ARG("log size", jit->values[1], 0);
	return or_null("options", (word)jit->names);
}

static word jit_values(void)
{
	return or_null("values", (word)jit->values);
}

static word one_option(int name, word *values)
{
	*values = NEW(word, ARG("value", 0, 1, 2, 3, 75, 9999));
	return NEW(int, name);
}

static void unload_module(void)
{
	cuModuleUnload(POINTER(result_of("module")));
}

/* Loading may be put off until the code is needed. */
static void use_library(void)
{
	CUlibrary made = POINTER(result_of("library"));
	CUmodule module;

	say(" log=%d", !!jit->log[0]);
	say(" module=%d", cuLibraryGetModule(&module, made));
	say(" log=%d", !!jit->log[0]);
	cuLibraryUnload(made);
}

static word own_module(void)
{
	CUmodule made = NULL;

	MUST(cuModuleLoadData(&made, ptx));
	return (word)made;
}

static word own_library(void)
{
	CUlibrary made = NULL;

	MUST(cuLibraryLoadData(&made, ptx, NULL, NULL, 0, NULL, NULL, 0));
	return (word)made;
}

static word library_module(void)
{
	CUmodule found = NULL;

	MUST(cuLibraryGetModule(&found, POINTER(own_library())));
	return (word)found;
}

static word module_arg(void)
{
	return or_null("module", (word)shared.module);
}

static word library_arg(void)
{
	return or_null("library", (word)shared.library);
}

static word option_value;

#define JIT_OPTION(topic, name)                                                               \
	ENTRY("cuModuleLoadDataEx/" topic, unload_module, out_handle("module"), (word)ptx, 1, \
	      one_option(name, &option_value), option_value)
#define LIBRARY_OPTIONS(count)                                                      \
	jit_names(), jit_values(), ARG("count", 3, 0),                              \
		or_null("library options", NEW(int, ARG("library option", 1, 99))), \
		or_null("library values", NEW(word, 0)), ARG("library count", count, 0, 1)

ENTRY("cuModuleLoad", unload_module, out_handle("module"), path());
ENTRY("cuModuleLoadData", unload_module, out_handle("module"), image());
ENTRY("cuModuleLoadFatBinary", unload_module, out_handle("module"),
      ARG("image", fatbin(), NULL, ptx));
ENTRY("cuModuleLoadDataEx", unload_module, out_handle("module"), image(), ARG("count", 3, 0),
      jit_names(), jit_values());
JIT_OPTION("fallback", CU_JIT_FALLBACK_STRATEGY);
JIT_OPTION("registers", CU_JIT_MAX_REGISTERS);
JIT_OPTION("cache", CU_JIT_CACHE_MODE);

ENTRY("cuModuleUnload", NULL, ARG("module", own_module(), NULL, library_module()));
ENTRY("cuModuleGetLoadingMode", NULL, out_int("mode"));
ENTRY("cuModuleGetFunction", NULL, out_handle("function"), module_arg(), name_arg("add"));
ENTRY("cuModuleGetFunctionCount", NULL, out_int("count"), module_arg());
ENTRY("cuModuleEnumerateFunctions", NULL, out_handle("functions"), ARG("count", 1, 0, 2),
      module_arg());
ENTRY("cuModuleGetGlobal_v2", NULL, out_handle("address"), out_size("size"), module_arg(),
      name_arg("table"));
ENTRY("cudaLibraryLoadData cuLibraryLoadData", use_library, out_handle("library"), image(),
      LIBRARY_OPTIONS(1));
ENTRY("cudaLibraryLoadFromFile cuLibraryLoadFromFile", use_library, out_handle("library"), path(),
      LIBRARY_OPTIONS(0));
ENTRY("cudaLibraryUnload cuLibraryUnload", NULL, ARG("library", own_library(), NULL));
ENTRY("cudaLibraryGetKernel cuLibraryGetKernel", NULL, out_handle("kernel"), library_arg(),
      name_arg("add"));
ENTRY("cuLibraryGetModule", NULL, out_handle("module"), library_arg());
ENTRY("cudaLibraryGetGlobal cuLibraryGetGlobal", NULL, out_handle("address"), out_size("size"),
      library_arg(), name_arg("table"));
ENTRY("cudaLibraryGetManaged cuLibraryGetManaged", NULL, out_handle("address"), out_size("size"),
      library_arg(), name_arg("counter"));

static word linker(const char *text)
{
	CUlinkState made = NULL;

	MUST(cuLinkCreate(0, NULL, NULL, &made));
	if (text)
		MUST(cuLinkAddData(made, CU_JIT_INPUT_PTX, POINTER(text), strlen(text) + 1, "text",
				   0, NULL, NULL));
	return OWN("linker", cuLinkDestroy, made);
}

/* A value that suits the option. */
static word value_for(word option)
{
	int major = 0, minor = 0;

	MUST(cuDeviceComputeCapability(&major, &minor, 0));
	switch (*(int *)option) {
	case CU_JIT_MAX_REGISTERS:
	case CU_JIT_THREADS_PER_BLOCK:
	case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
	case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
		return NEW(word, 64);
	case CU_JIT_INFO_LOG_BUFFER:
	case CU_JIT_ERROR_LOG_BUFFER:
		return NEW(word, LIST(char, [63] = 0));
	case CU_JIT_TARGET:
		return NEW(word, 10 * major + minor);
	default:
		return NEW(word, 0);
	}
}

static word each_option(void)
{
	option_value = NEW(int, range("option", CU_JIT_OPTIMIZATION_LEVEL, -1, 36));
	return option_value;
}

#define EACH_OPTION                                            \
	ARG("count", 1, 0), or_null("options", each_option()), \
		or_null("values", value_for(option_value))

ENTRY("cuModuleLoadDataEx/each", unload_module, out_handle("module"), (word)ptx, EACH_OPTION);
ENTRY("cuLinkCreate_v2/each", NULL, EACH_OPTION, out_handle("state"));
ENTRY("cuLinkCreate_v2 ~cuLinkCreate", NULL, ARG("count", 3, 0), jit_names(), jit_values(),
      out_handle("state"));
ENTRY("cuLinkAddData_v2 ~cuLinkAddData", NULL, or_null("state", linker(NULL)),
      ARG("type", CU_JIT_INPUT_PTX, 0, 2, 3, 4, 99), or_null("data", (word)ptx),
      ARG("size", strlen(ptx) + 1, 0), ARG("name", "text", NULL), EACH_OPTION);
ENTRY("cuLinkAddData_v2/bad", NULL, linker(NULL), CU_JIT_INPUT_PTX, (word)bad_ptx, sizeof(bad_ptx),
      0, 0, 0, 0);
ENTRY("cuLinkAddFile_v2 ~cuLinkAddFile", NULL, or_null("state", linker(NULL)),
      ARG("type", CU_JIT_INPUT_PTX, 0, 99), path(), EACH_OPTION);
ENTRY("cuLinkComplete", NULL, ARG("state", linker(ptx), NULL, linker(NULL)), out_handle("image"),
      out_any("size"));
ENTRY("cuLinkDestroy", NULL, or_null("state", given_up(linker(NULL))));

static word kernel_arg(void)
{
	return or_null("kernel", (word)shared.kernel);
}

static word stub_arg(void)
{
	return ARG("function", &stub, NULL, shadow);
}

/* What is set on a function hides what is set on its kernel, so each API tunes one of its own. */
static CUfunction module_function(void)
{
	CUfunction found = NULL;

	MUST(cuModuleGetFunction(&found, shared.module, "add"));
	return found;
}

static void restore_attributes(void)
{
	for (int i = 8; i <= 9; i++) {
		int value = i == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ? 48 << 10 : -1;

		cudaFuncSetAttribute(&stub, i, value);
		cuFuncSetAttribute(module_function(), i, value);
		cuKernelSetAttribute(i, value, shared.kernel, 0);
	}
	cuFuncSetCacheConfig(shared.function, CU_FUNC_CACHE_PREFER_NONE);
	cuKernelSetCacheConfig(shared.kernel, CU_FUNC_CACHE_PREFER_NONE, 0);
}

static word tuning(word value)
{
	OWN("attributes", restore_attributes, -1);
	return value;
}

static void show_tuning(void)
{
	for (int i = 8; i <= 9; i++) {
		int of_function = 0, of_kernel = 0;

		cuFuncGetAttribute(&of_function, i,
				   is_driver_call() ? module_function() : shared.function);
		cuKernelGetAttribute(&of_kernel, i, shared.kernel, 0);
		say(" %d,%d", of_function, of_kernel);
	}
}

/* Not the count of registers or the version of the machine code, which are the GPU's own. */
static word readable_attribute(void)
{
	return ARG("attribute", 0, 1, 2, 3, 5, 7, 8, 9, 10, 11, 15) | ARG("attribute", 0, -1, 99);
}

static void show_attributes(const void *value)
{
	const struct cudaFuncAttributes *found = value;

	say("%zu,%zu,%zu,%d,%d,%d,%d", found->sharedSizeBytes, found->constSizeBytes,
	    found->localSizeBytes, found->maxThreadsPerBlock, found->ptxVersion,
	    found->maxDynamicSharedSizeBytes, found->preferredShmemCarveout);
}

#define SETTING tuning(ARG("attribute", 8, 0, 4, 9, -1, 99)), ARG("value", 64, 0, -1, -2, 1 << 20)

ENTRY("cudaGetKernel cudaGetFuncBySymbol", NULL, out_any("handle"), stub_arg());
ENTRY("cuKernelGetFunction", NULL, out_handle("function"), kernel_arg());
ENTRY("cuFuncLoad", NULL, function_arg());
ENTRY("cuFuncGetModule", NULL, out_handle("module"), function_arg());
ENTRY("cudaFuncGetName cuFuncGetName", NULL, out_text("name"), function_arg());
ENTRY("cuKernelGetName", NULL, out_text("name"), kernel_arg());
ENTRY("cudaFuncGetParamInfo cuFuncGetParamInfo", NULL, function_arg(), range("index", 1, 0, 2),
      out_size("offset"), out_size("size"));
ENTRY("cuKernelGetParamInfo", NULL, kernel_arg(), range("index", 1, 0, 2), out_size("offset"),
      out_size("size"));
ENTRY("cudaFuncGetAttributes", NULL,
      output("attributes", sizeof(struct cudaFuncAttributes), show_attributes), function_arg());
ENTRY("cuFuncGetAttribute", NULL, out_int("value"), readable_attribute(), function_arg());
ENTRY("cuKernelGetAttribute", NULL, out_int("value"), readable_attribute(), kernel_arg(),
      ordinal_arg("device"));
ENTRY("cudaFuncSetAttribute", show_tuning, function_arg(), SETTING);
ENTRY("cuFuncSetAttribute", show_tuning, ARG("function", module_function(), NULL, shared.kernel),
      SETTING);
ENTRY("cudaFuncSetAttribute/carveout", show_tuning, (word)&stub, tuning(9),
      ARG("value", 50, -1, -2, 100, 101));
ENTRY("cudaKernelSetAttributeForDevice", show_tuning, kernel_arg(), SETTING, ordinal_arg("device"));
ENTRY("cuKernelSetAttribute", show_tuning, SETTING, kernel_arg(), ordinal_arg("device"));
ENTRY("cudaFuncSetCacheConfig cuFuncSetCacheConfig cudaFuncSetSharedMemConfig "
      "cuFuncSetSharedMemConfig",
      NULL, function_arg(), tuning(range("config", 1, -1, 4)));
ENTRY("cuKernelSetCacheConfig", NULL, kernel_arg(), tuning(range("config", 1, -1, 4)),
      ordinal_arg("device"));

static void show_sign(const void *value)
{
	say(*(const int *)value ? "some" : "none");
}

static word out_sign(const char *label)
{
	return output(label, sizeof(int), show_sign);
}

#define BLOCK_SIZE ARG("block", 64, 0, -1, 1025)
#define SHARED_SIZE ARG("shared", 0, 1024, 1 << 20)

ENTRY("cudaOccupancyMaxActiveBlocksPerMultiprocessor cuOccupancyMaxActiveBlocksPerMultiprocessor",
      NULL, out_sign("blocks"), function_arg(), BLOCK_SIZE, SHARED_SIZE);
ENTRY("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags "
      "cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
      NULL, out_sign("blocks"), function_arg(), BLOCK_SIZE, SHARED_SIZE, flags("flags", 0, 2));
ENTRY("cuOccupancyMaxPotentialBlockSize", NULL, out_sign("grid"), out_sign("threads"),
      function_arg(), 0, SHARED_SIZE, BLOCK_SIZE);
ENTRY("cuOccupancyMaxPotentialBlockSizeWithFlags", NULL, out_sign("grid"), out_sign("threads"),
      function_arg(), 0, SHARED_SIZE, BLOCK_SIZE, flags("flags", 0, 2));
ENTRY("cudaOccupancyAvailableDynamicSMemPerBlock cuOccupancyAvailableDynamicSMemPerBlock", NULL,
      out_sign("size"), function_arg(), ARG("blocks", 2, 0, -1, 999), BLOCK_SIZE);

static int call_with_dimensions(void *call, const word *a)
{
	return ((int (*)(word, dim3, dim3, word, word, word))call)(a[0], (dim3){ a[1], a[2], a[3] },
								   (dim3){ a[4], a[5], a[6] }, a[7],
								   a[8], a[9]);
}

static word config(void)
{
	word attributes = or_null("attributes", launch_attribute());
	unsigned int count = ARG("count", 1, 0);

	if (is_driver_call())
		return or_null("config", NEW(CUlaunchConfig, GRID, BLOCK, SHARED_BYTES,
					     POINTER(stream_arg()), POINTER(attributes), count));
	return or_null("config", NEW(cudaLaunchConfig_t, { GRID }, { BLOCK }, SHARED_BYTES,
				     POINTER(stream_arg()), POINTER(attributes), count));
}

static word clustered_config(void)
{
	word shape = NEW(cudaLaunchAttribute, cudaLaunchAttributeClusterDimension,
			 .val.clusterDim = { 1, 1, 1 });
	unsigned int blocks = ARG("grid", 2, 0), threads = ARG("block", 32, 0);

	if (is_driver_call())
		return or_null("config", NEW(CUlaunchConfig, blocks, 1, 1, threads, 1, 1, 0, NULL,
					     POINTER(shape), 1));
	return or_null("config", NEW(cudaLaunchConfig_t, { blocks, 1, 1 }, { threads, 1, 1 }, 0,
				     NULL, POINTER(shape), 1));
}

/* The kernel's parameters take 12 bytes. */
static word packed_arguments(void)
{
	return LIST(word, ARG("key", CU_LAUNCH_PARAM_BUFFER_POINTER, 9),
		    or_null("buffer", LIST(word, device(), 5, 0, 0, 0, 0, 0, 0)),
		    ARG("second key", CU_LAUNCH_PARAM_BUFFER_SIZE, CU_LAUNCH_PARAM_END),
		    or_null("size pointer", NEW(size_t, ARG("size", 12, 0, 13, 16, 64))), 0);
}

ENTRY("cudaLaunchKernel cudaLaunchCooperativeKernel", NULL,
      (call_through(call_with_dimensions), function_arg()), GRID, BLOCK, kernel_arguments(),
      SHARED_BYTES, stream_arg());
ENTRY("cuLaunchKernel cuLaunchCooperativeKernel", NULL, function_arg(), GRID, BLOCK, SHARED_BYTES,
      stream_arg(), kernel_arguments(), 0);
ENTRY("cuLaunchKernel/extra", NULL, (word)shared.function, 1, 1, 1, 4, 1, 1, 0, 0,
      ARG("arguments", NULL, kernel_arguments()), packed_arguments());
ENTRY("cudaLaunchKernel/driver", NULL,
      (call_through(call_with_dimensions), (word)module_function()), 1, 1, 1, 4, 1, 1,
      kernel_arguments(), 0, 0);
ENTRY("cuLaunchCooperativeKernel/large", NULL, (word)shared.function, 1 << 20, 1, 1, 4, 1, 1, 0, 0,
      normally(kernel_arguments));
ENTRY("cudaLaunchKernelExC cuLaunchKernelEx", NULL, config(), function_arg(), kernel_arguments(),
      0);
ENTRY("cudaOccupancyMaxActiveClusters cuOccupancyMaxActiveClusters", NULL, out_sign("clusters"),
      function_arg(), clustered_config());
ENTRY("cudaOccupancyMaxPotentialClusterSize cuOccupancyMaxPotentialClusterSize", NULL,
      out_sign("blocks"), function_arg(), clustered_config());
