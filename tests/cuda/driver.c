// SPDX-License-Identifier: MIT
/* What libcuda adds to libvgpu. */
#include <dlfcn.h>
#include <unistd.h>

#include "cuda/cuda.h"
#include "kernels.h"

/* Comes first, as nothing can undo cuInit(). */
static void starts_nothing_by_itself(void)
{
	CUdeviceptr address;
	const char *name;
	int count;

	CHECK_EQ(cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
	OK(cuGetErrorName(CUDA_ERROR_NOT_INITIALIZED, &name));
	CHECK_STR(name, "CUDA_ERROR_NOT_INITIALIZED");
	CHECK_EQ(cuGetErrorString(12345, &name), CUDA_ERROR_INVALID_VALUE);
	CHECK_EQ(cuInit(1), CUDA_ERROR_INVALID_VALUE);
	OK(cuInit(0));
	CHECK_EQ(cuMemAlloc(&address, 4), CUDA_ERROR_INVALID_CONTEXT);
	CHECK_EQ(cuStreamSynchronize(NULL), CUDA_ERROR_INVALID_CONTEXT);
}

/* Gives the case a fresh context, and four ints in it that hold 5. */
static CUdeviceptr begin(void)
{
	CUdeviceptr data;
	CUcontext context;

	OK(cuInit(0));
	OK(cuCtxGetCurrent(&context));
	if (context)
		OK(cuCtxDestroy(context));
	OK(cuCtxCreate(&context, NULL, 0, 0));
	OK(cuMemAlloc(&data, 16));
	OK(cuMemsetD32(data, 5, 4));
	return data;
}

static int last_of(CUdeviceptr data)
{
	int value;

	OK(cuMemcpyDtoH(&value, data + 12, 4));
	return value;
}

static CUresult launch(void *kernel, CUdeviceptr data, int amount, CUstream stream)
{
	return cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, stream, (void *[]){ &data, &amount },
			      NULL);
}

static CUfunction kernel_of(const void *image, const char *name)
{
	CUfunction function;
	CUmodule module;

	OK(cuModuleLoadData(&module, image));
	OK(cuModuleGetFunction(&function, module, name));
	return function;
}

static void launches_with_either_form_of_parameters(void)
{
	struct {
		CUdeviceptr data;
		int amount;
	} params = { begin(), 20 };
	size_t size = 12;
	void *extra[] = { CU_LAUNCH_PARAM_BUFFER_POINTER, &params, CU_LAUNCH_PARAM_BUFFER_SIZE,
			  &size, CU_LAUNCH_PARAM_END };
	CUfunction add = kernel_of(ADD_PTX, "add");

	OK(launch(add, params.data, 1, NULL));
	OK(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, NULL, NULL, extra));
	CHECK_EQ(last_of(params.data), 26);
	CHECK_EQ(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, NULL, extra, extra),
		 CUDA_ERROR_INVALID_VALUE);
	CHECK_EQ(cuLaunchKernel(add, 0, 1, 1, 4, 1, 1, 0, NULL, NULL, extra),
		 CUDA_ERROR_INVALID_VALUE);
}

static void explains_bad_images(void)
{
	CUjit_option options[] = { CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES };
	char log[200], damaged[32] = "\x50\xed\x55\xba\1\0\x10\0\x10";
	void *values[] = { log, (void *)sizeof(log) };
	CUmodule module;

	begin();
	CHECK_EQ(cuModuleLoadDataEx(&module, PTX_HEADER "nonsense", 2, options, values),
		 CUDA_ERROR_INVALID_PTX);
	CHECK_CONTAINS(log, "nonsense");
	CHECK_EQ(values[1], strlen(log));
	CHECK_EQ(cuModuleLoadData(&module, "\177ELF"), CUDA_ERROR_NO_BINARY_FOR_GPU);
	CHECK_EQ(cuModuleLoadData(&module, damaged), CUDA_ERROR_INVALID_IMAGE);
	CHECK_EQ(cuModuleLoadData(&module, ""), CUDA_ERROR_INVALID_IMAGE);
	CHECK_EQ(cuModuleLoadData(&module, NULL), CUDA_ERROR_INVALID_VALUE);
	CHECK_EQ(cuModuleLoad(&module, "no-such-file.ptx"), CUDA_ERROR_FILE_NOT_FOUND);
	CHECK_EQ(cuModuleLoad(&module, "."), CUDA_ERROR_FILE_NOT_FOUND);
}

static void checks_all_of_a_text(void)
{
	char bad[] = PTX_HEADER ".entry good() { ret; }\n"
				".func unused() { .reg .f32 f; fma.f32 f, f, f, f; }\n";
	CUjit_option options[] = { CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES };
	char log[200];
	void *values[] = { log, (void *)sizeof(log) };
	CUlibrary library;
	CUlinkState state;
	CUmodule module;

	begin();
	CHECK_EQ(cuModuleLoadDataEx(&module, bad, 2, options, values), CUDA_ERROR_INVALID_PTX);
	CHECK_CONTAINS(log, "ptx:5: fma.f32: it lacks one of .rn .rz .rm .rp");
	CHECK_EQ(cuModuleLoadData(&module, ".version 99.0\n.target sm_75\n"),
		 CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
	CHECK_EQ(cuModuleLoadData(&module, PTX_HEADER ".extern .func f(); .func g() { call f; }"),
		 CUDA_ERROR_INVALID_PTX);

	OK(cuLibraryLoadData(&library, bad, NULL, NULL, 0, NULL, NULL, 0));
	CHECK_EQ(cuLibraryGetModule(&module, library), CUDA_ERROR_INVALID_PTX);
	OK(cuLibraryUnload(library));

	OK(cuLinkCreate(0, NULL, NULL, &state));
	CHECK_EQ(cuLinkAddData(state, CU_JIT_INPUT_PTX, bad, sizeof(bad), "bad", 0, NULL, NULL),
		 CUDA_ERROR_INVALID_PTX);
	OK(cuLinkDestroy(state));
}

static void valid_ptx_that_vgpu_lacks_stops_only_its_kernel(void)
{
	static const char ptx[] = ".version 9.0\n.target sm_100a\n.address_size 64\n"
				  ".entry good() { ret; }\n"
				  ".entry lacking() { tcgen05.wait::ld.sync.aligned; }\n";
	CUdeviceptr data = begin();
	CUfunction function;
	CUmodule module;

	OK(cuModuleLoadData(&module, ptx));
	OK(cuModuleGetFunction(&function, module, "good"));
	OK(launch(function, data, 0, NULL));
	CHECK_EQ(cuModuleGetFunction(&function, module, "lacking") ?:
								     launch(function, data, 0, NULL),
		 CUDA_ERROR_INVALID_PTX);
}

static void links(void)
{
	char user[] = PTX_HEADER ".extern .global .u32 answer;\n"
				 ".visible .entry get(.param .u64 data, .param .u32 unused) {\n"
				 ".reg .b32 %r; .reg .b64 %rd; ld.param.u64 %rd, [data];\n"
				 "ld.global.u32 %r, [answer]; st.u32 [%rd+12], %r; ret; }\n";
	char owner[] = PTX_HEADER ".visible .global .u32 answer = 42;\n";
	CUdeviceptr data = begin();
	CUfunction function;
	CUlinkState state;
	void *image;

	OK(cuLinkCreate(0, NULL, NULL, &state));
	CHECK_EQ(cuLinkComplete(state, &image, NULL), CUDA_ERROR_NO_BINARY_FOR_GPU);
	OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, user, sizeof(user), "user", 0, NULL, NULL));
	OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, owner, strlen(owner), "owner", 0, NULL, NULL));
	CHECK_EQ(cuLinkAddData(state, CU_JIT_INPUT_NVVM, owner, 1, "", 0, NULL, NULL),
		 CUDA_ERROR_NOT_SUPPORTED);
	OK(cuLinkComplete(state, &image, NULL));
	function = kernel_of(image, "get");
	OK(cuLinkDestroy(state));
	OK(launch(function, data, 0, NULL));
	CHECK_EQ(last_of(data), 42);
}

static void a_link_error_names_its_inputs(void)
{
	char text[] = PTX_HEADER ".visible .global .u32 twice;\n", log[200];
	CUjit_option options[] = { CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES };
	void *values[] = { log, (void *)sizeof(log) }, *image;
	CUlinkState state;

	begin();
	OK(cuLinkCreate(2, options, values, &state));
	OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, text, sizeof(text), "one.ptx", 0, NULL, NULL));
	OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, text, sizeof(text), "two.ptx", 0, NULL, NULL));
	CHECK_EQ(cuLinkComplete(state, &image, NULL), CUDA_ERROR_INVALID_PTX);
	OK(cuLinkDestroy(state));
	CHECK_CONTAINS(log, "two.ptx:4: twice is also defined at one.ptx:4");
}

/* Programs still ship PTX that CUDA 4 made. */
static void runs_ptx_for_the_first_gpus(void)
{
	static const char ptx[] = ".version 1.4\n.target sm_10, map_f64_to_f32\n"
				  ".entry old(.param .u64 data, .param .s32 amount) {\n"
				  ".reg .u32 %r<2>; .reg .u64 %rd; .reg .f32 %f;\n"
				  "ld.param.u64 %rd, [data]; cvt.s32.u16 %r0, %ntid.x;\n"
				  "cvt.rn.f32.s32 %f, %r0; mad.f32 %f, %f, %f, %f;\n"
				  "cvt.rzi.s32.f32 %r1, %f; st.global.u32 [%rd+12], %r1; exit; }\n";
	CUdeviceptr data = begin();

	OK(launch(kernel_of(ptx, "old"), data, 0, NULL));
	CHECK_EQ(last_of(data), 20);
}

/* The manual leaves this undefined, but common reductions count on it. */
static void shuffles_zero_from_an_absent_lane(void)
{
	static const char ptx[] = PTX_HEADER ".entry sum(.param .u64 data, .param .u32 amount) {\n"
					     ".reg .b32 %r<3>; .reg .b64 %rd; .reg .pred %p;\n"
					     "mov.u32 %r0, %tid.x; add.u32 %r1, %r0, 10;\n"
					     "setp.ne.u32 %p, %r0, 0; @%p bra done;\n"
					     "shfl.sync.down.b32 %r2, %r1, 2, 31, 1;\n"
					     "ld.param.u64 %rd, [data]; st.u32 [%rd+12], %r2;\n"
					     "done: ret; }\n";
	CUdeviceptr data = begin();

	OK(launch(kernel_of(ptx, "sum"), data, 0, NULL));
	CHECK_EQ(last_of(data), 0);
}

static void uses_a_library_in_each_context(void)
{
	CUlibrary library;
	CUdeviceptr bias;
	CUkernel kernel;

	begin();
	OK(cuLibraryLoadData(&library, ADD_PTX, NULL, NULL, 0, NULL, NULL, 0));
	CHECK_EQ(cuLibraryGetKernel(&kernel, library, "absent"), CUDA_ERROR_NOT_FOUND);
	OK(cuLibraryGetKernel(&kernel, library, "add"));
	for (int i = 0; i < 2; i++) {
		CUdeviceptr data = begin();

		OK(launch(kernel, data, 1, NULL));
		CHECK_EQ(last_of(data), 6);
		OK(cuLibraryGetGlobal(&bias, NULL, library, "bias"));
		OK(cuStreamWriteValue32(NULL, bias, 10, 0));
		OK(launch(kernel, data, 0, NULL));
		CHECK_EQ(last_of(data), 16);
	}
	OK(cuLibraryUnload(library));
}

static void copies_rectangles(void)
{
	unsigned short back[3][4] = {};
	CUDA_MEMCPY2D copy = {
		.srcMemoryType = CU_MEMORYTYPE_DEVICE,
		.dstMemoryType = CU_MEMORYTYPE_HOST,
		.dstHost = back,
		.dstPitch = 8,
		.dstXInBytes = 2,
		.dstY = 1,
		.WidthInBytes = 4,
		.Height = 2,
	};

	begin();
	OK(cuMemAllocPitch(&copy.srcDevice, &copy.srcPitch, 4, 2, 4));
	OK(cuMemsetD2D16(copy.srcDevice, copy.srcPitch, 0xabcd, 2, 2));
	CHECK_EQ(cuMemsetD16(copy.srcDevice + 1, 0, 1), CUDA_ERROR_INVALID_VALUE);
	OK(cuMemcpy2D(&copy));
	for (int i = 0; i < 12; i++)
		CHECK_EQ(back[i / 4][i % 4], i >= 4 && (i % 4 == 1 || i % 4 == 2) ? 0xabcd : 0);
	copy.dstPitch = 2;
	CHECK_EQ(cuMemcpy2D(&copy), CUDA_ERROR_INVALID_VALUE);
}

static void describes_pointers(void)
{
	CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
	CUdeviceptr data = begin(), base;
	unsigned int type;
	size_t size;

	OK(cuMemGetAddressRange(&base, &size, data + 5));
	CHECK(base == data && size == 16);
	OK(cuPointerGetAttribute(&type, attribute, data));
	CHECK_EQ(type, CU_MEMORYTYPE_DEVICE);
	CHECK_EQ(cuPointerGetAttribute(&type, attribute, (uintptr_t)&size),
		 CUDA_ERROR_INVALID_VALUE);
	OK(cuPointerGetAttributes(1, &attribute, (void *[]){ &type }, (uintptr_t)&size));
	CHECK_EQ(type, 0);
}

static void maps_memory_twice(void)
{
	CUmemAllocationProp prop = {
		.type = CU_MEM_ALLOCATION_TYPE_PINNED,
		.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
		.location = { CU_MEM_LOCATION_TYPE_DEVICE, 0 },
	};
	CUmemAccessDesc access = { prop.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
	CUmemGenericAllocationHandle handles[2];
	CUdeviceptr range;
	size_t size;
	int fd;

	begin();
	OK(cuMemGetAllocationGranularity(&size, &prop, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
	OK(cuMemAddressReserve(&range, 2 * size, 0, 0, 0));
	OK(cuMemCreate(&handles[0], size, &prop, 0));
	OK(cuMemExportToShareableHandle(&fd, handles[0], prop.requestedHandleTypes, 0));
	OK(cuMemImportFromShareableHandle(&handles[1], (void *)(intptr_t)fd,
					  prop.requestedHandleTypes));
	close(fd);
	for (int i = 0; i < 2; i++) {
		OK(cuMemMap(range + i * size, size, 0, handles[i], 0));
		OK(cuMemRelease(handles[i]));
	}
	OK(cuMemSetAccess(range, 2 * size, &access, 1));
	OK(cuMemsetD32(range, 7, 4));
	OK(launch(kernel_of(ADD_PTX, "add"), range + size, 1, NULL));
	CHECK_EQ(last_of(range), 8);
	OK(cuMemUnmap(range, 2 * size));
	OK(cuMemAddressFree(range, 2 * size));
}

static void captures_and_builds_graphs(void)
{
	CUdeviceptr data = begin();
	CUDA_MEMSET_NODE_PARAMS fill = { data, 0, 100, 4, 4, 1 };
	CUfunction add = kernel_of(ADD_PTX, "add");
	CUgraph graph, captured;
	CUgraphNode nodes[2];
	CUgraphExec exec;

	OK(cuStreamBeginCapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_GLOBAL));
	OK(launch(add, data, 1, CU_STREAM_PER_THREAD));
	OK(cuStreamEndCapture(CU_STREAM_PER_THREAD, &captured));
	OK(cuGraphCreate(&graph, 0));
	OK(cuGraphAddMemsetNode(&nodes[0], graph, NULL, 0, &fill, NULL));
	OK(cuGraphAddChildGraphNode(&nodes[1], graph, nodes, 1, captured));
	OK(cuGraphInstantiate(&exec, graph, 0));
	OK(cuGraphLaunch(exec, NULL));
	CHECK_EQ(last_of(data), 101);
	OK(cuGraphExecDestroy(exec));
	OK(cuGraphDestroy(graph));
	OK(cuGraphDestroy(captured));
}

static void asking_about_the_legacy_stream_spoils_no_capture(void)
{
	CUstreamCaptureStatus status;
	CUgraph graph;

	begin();
	OK(cuStreamBeginCapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_GLOBAL));
	CHECK_EQ(cuStreamIsCapturing(NULL, &status), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
	CHECK_EQ(cuStreamGetCaptureInfo(NULL, &status, NULL, NULL, NULL, NULL, NULL),
		 CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
	OK(cuStreamEndCapture(CU_STREAM_PER_THREAD, &graph));
	OK(cuGraphDestroy(graph));
}

static void finds_the_form_of_a_call(void)
{
	static const struct {
		const char *call;
		int version;
		int flags;
		const char *symbol;
	} forms[] = {
		{ "cuInit", 13000, 0, "cuInit" },
		{ "cuMemAlloc", 11000, 0, "cuMemAlloc_v2" },
		{ "cuCtxCreate", 11000, 0, "cuCtxCreate_v2" },
		{ "cuCtxCreate", 12000, 0, "cuCtxCreate_v3" },
		{ "cuCtxCreate", 13000, 0, "cuCtxCreate_v4" },
		{ "cuMemcpyHtoD", 13000, 2, "cuMemcpyHtoD_v2_ptds" },
		{ "cuLaunchKernel", 13000, 2, "cuLaunchKernel_ptsz" },
		{ "cuMemAlloc", 13000, 2, "cuMemAlloc_v2" },
		{ "cuGLInit", 13000, 0, "cuGLInit" },
	};
	CUdriverProcAddressQueryResult result;
	CUresult (*entry)(void);

	for (size_t i = 0; i < sizeof(forms) / sizeof(forms[0]); i++) {
		OK(cuGetProcAddress(forms[i].call, (void **)&entry, forms[i].version,
				    forms[i].flags, &result));
		if (result || !entry || entry != dlsym(RTLD_DEFAULT, forms[i].symbol))
			FAIL("%s is not found", forms[i].symbol);
	}
	CHECK_EQ(entry(), CUDA_ERROR_NOT_SUPPORTED);
	OK(cuGetProcAddress("cuserid", (void **)&entry, 13000, 0, &result));
	CHECK(!entry && result == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

static void tells_its_version(void)
{
	int version = 0;

	OK(cuDriverGetVersion(&version));
	CHECK_EQ(version, 13000);
}

TAP_MAIN(TAP_CASE(starts_nothing_by_itself), TAP_CASE(launches_with_either_form_of_parameters),
	 TAP_CASE(explains_bad_images), TAP_CASE(checks_all_of_a_text),
	 TAP_CASE(valid_ptx_that_vgpu_lacks_stops_only_its_kernel), TAP_CASE(links),
	 TAP_CASE(a_link_error_names_its_inputs), TAP_CASE(runs_ptx_for_the_first_gpus),
	 TAP_CASE(shuffles_zero_from_an_absent_lane), TAP_CASE(uses_a_library_in_each_context),
	 TAP_CASE(copies_rectangles), TAP_CASE(describes_pointers), TAP_CASE(maps_memory_twice),
	 TAP_CASE(captures_and_builds_graphs),
	 TAP_CASE(asking_about_the_legacy_stream_spoils_no_capture),
	 TAP_CASE(finds_the_form_of_a_call), TAP_CASE(tells_its_version))
