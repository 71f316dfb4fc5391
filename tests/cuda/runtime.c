// SPDX-License-Identifier: MIT
/* What libcudart adds to libvgpu: keys, struct conversions, default streams and the last error. */
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/cuda.h"
#include "registered.h"

cudaError_t cudaStreamGetId_ptsz(cudaStream_t stream, unsigned long long *id);
cudaError_t cudaMemcpy_ptds(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind);

static void keeps_the_last_error(void)
{
	cudaGetLastError();
	CHECK_EQ(cudaSetDevice(99), cudaErrorInvalidDevice);
	OK(cudaSetDevice(0));
	CHECK_EQ(cuDeviceGetCount(NULL), CUDA_ERROR_INVALID_VALUE);
	CHECK_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
	CHECK_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
	OK(cudaGetLastError());
	CHECK_STR(cudaGetErrorName(cudaErrorECCUncorrectable), "cudaErrorECCUncorrectable");
	CHECK_STR(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory");
	CHECK_STR(cudaGetErrorString(12345), "unrecognized error code");
}

static void describes_the_device(void)
{
	struct cudaDeviceProp prop;
	char bus[16];
	int device;

	OK(cudaGetDeviceProperties(&prop, 0));
	CHECK_CONTAINS(prop.name, "vgpu");
	CHECK_EQ(prop.major * 10 + prop.minor, 75);
	CHECK_EQ(prop.maxThreadsDim[2], 64);
	CHECK_EQ(prop.maxGridSize[0], 0x7fffffff);
	CHECK_EQ(prop.sharedMemPerBlockOptin, 65536);
	CHECK(prop.totalGlobalMem && prop.clockRate && prop.multiProcessorCount);
	CHECK_EQ(cudaGetDeviceProperties(&prop, 99), cudaErrorInvalidDevice);
	CHECK_EQ(cudaGetDeviceProperties(NULL, 0), cudaErrorInvalidValue);

	OK(cudaDeviceGetPCIBusId(bus, sizeof(bus), 0));
	OK(cudaDeviceGetByPCIBusId(&device, bus));
	CHECK_EQ(device, 0);
	CHECK_EQ(cudaDeviceGetByPCIBusId(&device, "0000:ee:00.0"), cudaErrorInvalidDevice);
}

/* The offsets and the size are those of CUDA 12.9's cudaDeviceProp. */
static void speaks_cuda_12(void)
{
	void *library = dlopen("libcudart.so.12", RTLD_NOW);
	int (*properties)(void *prop, int device);
	int (*prefetch)(void *pointer, size_t size, int device, cudaStream_t stream);
	__typeof__(cudaLaunchKernel) *launch;
	int prop[1032 / 4 + 1], *data = counted(), amount = 1;

	CHECK(library);
	properties = dlvsym(library, "cudaGetDeviceProperties_v2", "libcudart.so.12");
	prefetch = dlvsym(library, "cudaMemPrefetchAsync", "libcudart.so.12");
	launch = dlvsym(library, "cudaLaunchKernel", "libcudart.so.12");
	CHECK(properties && prefetch && launch);

	memset(prop, -1, sizeof(prop));
	OK(properties(prop, 0));
	CHECK_EQ(prop[308 / 4], 32);
	CHECK_EQ(prop[360 / 4], 7);
	CHECK_EQ(prop[624 / 4], 1024);
	CHECK_EQ(prop[696 / 4], 65536);
	CHECK_EQ(prop[744 / 4], 1);
	CHECK_EQ(prop[1028 / 4], 0);
	CHECK_EQ(prop[1032 / 4], -1);

	OK(prefetch(data, 16, cudaCpuDeviceId, NULL));
	CHECK_EQ(launch(&add, one, (dim3){ 1025, 1, 1 }, (void *[]){ &data, &amount }, 0, NULL),
		 cudaErrorInvalidConfiguration);
	OK(cudaFree(data));
}

static void copies_to_and_from_symbols(void)
{
	int *data = counted(), value = 100, back = 0;
	size_t size;

	OK(cudaMemcpyToSymbol(&bias, &value, 4, 0, cudaMemcpyHostToDevice));
	OK(launch_add(data, 10, NULL));
	OK(cudaMemcpyFromSymbol(&back, &bias, 4, 0, cudaMemcpyDeviceToHost));
	CHECK_EQ(back, 100);
	CHECK_EQ(data[3], 113);
	OK(cudaGetSymbolSize(&size, &bias));
	CHECK_EQ(size, 4);

	CHECK_EQ(cudaMemcpyToSymbol(&bias, &value, 4, 1, cudaMemcpyHostToDevice),
		 cudaErrorInvalidValue);
	CHECK_EQ(cudaMemcpyToSymbol(&bias, &value, 4, 0, cudaMemcpyDeviceToHost),
		 cudaErrorInvalidMemcpyDirection);
	CHECK_EQ(cudaMemcpyToSymbol(&value, &value, 4, 0, cudaMemcpyHostToDevice),
		 cudaErrorInvalidSymbol);

	/* A reset gives the variable its first value again. */
	OK(cudaDeviceReset());
	OK(cudaMemcpyFromSymbol(&back, &bias, 4, 0, cudaMemcpyDeviceToHost));
	CHECK_EQ(back, 0);
}

static void copies_boxes(void)
{
	unsigned char host[3][4][8], back[3][4][8] = {};
	struct cudaMemcpy3DParms in = {
		.srcPtr = { host, 8, 8, 4 },
		.srcPos = { 2, 1, 1 },
		.dstPos = { 1, 0, 0 },
		.extent = { 3, 2, 2 },
		.kind = cudaMemcpyHostToDevice,
	};
	struct cudaMemcpy3DParms out = {
		.dstPtr = { back, 8, 8, 4 },
		.extent = { 8, 4, 3 },
		.kind = cudaMemcpyDeviceToHost,
	};

	for (size_t i = 0; i < sizeof(host); i++)
		((unsigned char *)host)[i] = i;
	OK(cudaMalloc3D(&in.dstPtr, out.extent));
	OK(cudaMemset3D(in.dstPtr, 0xee, out.extent));
	OK(cudaMemcpy3D(&in));
	out.srcPtr = in.dstPtr;
	OK(cudaMemcpy3D(&out));
	for (int i = 0; i < 96; i++) {
		int x = i % 8, y = i / 8 % 4, z = i / 32;
		bool inside = x >= 1 && x < 4 && y < 2 && z < 2;

		CHECK_EQ(back[z][y][x], inside ? host[z + 1][y + 1][x + 1] : 0xee);
	}

	in.srcPos.x = 6;
	CHECK_EQ(cudaMemcpy3D(&in), cudaErrorInvalidValue);
	in.extent.width = 9;
	CHECK_EQ(cudaMemcpy3D(&in), cudaErrorInvalidPitchValue);
	OK(cudaFree(in.dstPtr.ptr));
}

static void has_a_stream_for_each_thread(void)
{
	unsigned long long legacy, mine, twin;
	int *data = counted(), back[4];

	OK(cudaStreamGetId(NULL, &legacy));
	OK(cudaStreamGetId(cudaStreamPerThread, &mine));
	OK(cudaStreamGetId_ptsz(NULL, &twin));
	CHECK(twin == mine && twin != legacy);
	OK(launch_add(data, 5, cudaStreamPerThread));
	OK(cudaMemcpy_ptds(back, data, sizeof(back), cudaMemcpyDefault));
	CHECK_EQ(back[3], 8);
	OK(cudaFree(data));
}

static void checks_hints(void)
{
	struct cudaMemLocation device = { cudaMemLocationTypeDevice, 0 };
	struct cudaMemLocation absent = { cudaMemLocationTypeDevice, 99 };
	enum cudaFuncCache cache;
	int *data = counted();

	OK(cudaMemPrefetchAsync(data, 16, device, 0, NULL));
	OK(cudaMemAdvise(data, 16, cudaMemAdviseSetReadMostly, absent));
	OK(cudaStreamAttachMemAsync(NULL, data, 0, cudaMemAttachGlobal));
	CHECK_EQ(cudaMemPrefetchAsync(data, 16, absent, 0, NULL), cudaErrorInvalidDevice);
	CHECK_EQ(cudaMemPrefetchAsync(&cache, 4, device, 0, NULL), cudaErrorInvalidValue);
	CHECK_EQ(cudaMemPrefetchAsync(data, 1 << 30, device, 0, NULL), cudaErrorInvalidValue);
	OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
	OK(cudaDeviceGetCacheConfig(&cache));
	CHECK_EQ(cache, cudaFuncCachePreferL1);
	OK(cudaFree(data));
}

static void takes_launch_attributes(void)
{
	cudaLaunchAttribute attribute = { .id = cudaLaunchAttributeCooperative,
					  .val.cooperative = 1 };
	cudaLaunchConfig_t config = { one, four, 0, NULL, &attribute, 1 };
	int *data = counted(), amount = 2;
	void *args[] = { &data, &amount };
	struct cudaFuncAttributes found;

	OK(cudaLaunchKernelExC(&config, &add, args));
	OK(cudaDeviceSynchronize());
	CHECK_EQ(data[1], 3);
	config.gridDim.x = 1 << 20;
	CHECK_EQ(cudaLaunchKernelExC(&config, &add, args), cudaErrorCooperativeLaunchTooLarge);
	attribute = (cudaLaunchAttribute){ .id = cudaLaunchAttributeClusterDimension,
					   .val.clusterDim = { 2, 1, 1 } };
	CHECK_EQ(cudaLaunchKernelExC(&config, &add, args), cudaErrorNotSupported);
	CHECK_EQ(cudaLaunchKernel(&amount, one, one, args, 0, NULL),
		 cudaErrorInvalidDeviceFunction);

	OK(cudaFuncSetAttribute(&add, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
	OK(cudaFuncGetAttributes(&found, &add));
	CHECK_EQ(found.maxDynamicSharedSizeBytes, 60000);
	CHECK_EQ(found.maxThreadsPerBlock, 1024);
	OK(cudaFree(data));
}

static void makes_pools(void)
{
	struct cudaMemPoolProps props = {
		.allocType = cudaMemAllocationTypePinned,
		.location = { cudaMemLocationTypeDevice, 0 },
	};
	struct cudaPointerAttributes found;
	enum cudaMemAccessFlags access;
	cudaMemPool_t pool;
	void *pointer;

	OK(cudaMemPoolCreate(&pool, &props));
	OK(cudaMemPoolGetAccess(&access, pool, &props.location));
	CHECK_EQ(access, cudaMemAccessFlagsProtReadWrite);
	OK(cudaMallocFromPoolAsync(&pointer, 1000, pool, NULL));
	OK(cudaPointerGetAttributes(&found, pointer));
	CHECK(found.type == cudaMemoryTypeDevice && found.devicePointer == pointer);
	OK(cudaFreeAsync(pointer, NULL));
	OK(cudaMemPoolDestroy(pool));
	props.location.type = cudaMemLocationTypeHostNuma;
	CHECK_EQ(cudaMemPoolCreate(&pool, &props), cudaErrorNotSupported);
}

static void forgets_what_is_unregistered(void)
{
	static char key;
	int *data = counted(), amount = 1;
	void *args[] = { &data, &amount };

	for (int i = 0; i < 3; i++) {
		void **handle = __cudaRegisterFatBinary(ADD_PTX);

		__cudaRegisterFunction(handle, &key, NULL, i < 2 ? "add" : "absent");
		CHECK_EQ(cudaLaunchKernel(&key, one, four, args, 0, NULL),
			 i < 2 ? cudaSuccess : cudaErrorNoKernelImageForDevice);
		__cudaUnregisterFatBinary(handle);
		CHECK_EQ(cudaLaunchKernel(&key, one, four, args, 0, NULL),
			 cudaErrorInvalidDeviceFunction);
	}
	OK(cudaDeviceSynchronize());
	CHECK_EQ(data[0], 2);
	OK(cudaFree(data));
}

static void shares_kernels_with_the_driver_api(void)
{
	CUresult (*launch)(void *, unsigned int, unsigned int, unsigned int, unsigned int,
			   unsigned int, unsigned int, unsigned int, CUstream, void **, void **);
	int *data = counted(), amount = 1;
	void *args[] = { &data, &amount };
	cudaFunction_t function;
	cudaKernel_t kernel;

	OK(cudaGetDriverEntryPoint("cuLaunchKernel", (void **)&launch, cudaEnableDefault, NULL));
	CHECK(launch);
	OK(cudaGetFuncBySymbol(&function, &add));
	OK(cudaGetKernel(&kernel, &add));
	OK(launch(function, 1, 1, 1, 4, 1, 1, 0, NULL, args, NULL));
	OK(launch(kernel, 1, 1, 1, 4, 1, 1, 0, NULL, args, NULL));
	OK(cuCtxSynchronize());
	CHECK_EQ(data[2], 4);
	OK(cudaFree(data));
}

static char fresh_key;

static void *launch_fresh(void *data)
{
	cudaStream_t stream = cudaStreamPerThread;
	cudaError_t error = cudaSuccess;
	int amount = 1;

	for (int i = 0; !error && i < 10; i++)
		error = cudaLaunchKernel(&fresh_key, one, four, (void *[]){ &data, &amount }, 0,
					 stream);
	return error || cudaStreamSynchronize(stream) ? NULL : data;
}

static void loads_once_for_many_threads(void)
{
	void **handle = __cudaRegisterFatBinary(ADD_PTX);
	pthread_t threads[16];

	__cudaRegisterFunction(handle, &fresh_key, NULL, "add");
	for (int i = 0; i < 16; i++)
		OK(pthread_create(&threads[i], NULL, launch_fresh, counted()));
	for (int i = 0; i < 16; i++) {
		int *data;

		OK(pthread_join(threads[i], (void **)&data));
		CHECK(data && data[3] == 13);
		OK(cudaFree(data));
	}
	__cudaUnregisterFatBinary(handle);
}

static void refuses_a_forked_child(void)
{
	int *data = counted(), status;
	pid_t child = fork();

	if (!child)
		_exit(launch_add(data, 1, NULL));
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK(WIFEXITED(status));
	CHECK_EQ(WEXITSTATUS(status), cudaErrorInitializationError);
	OK(cudaFree(data));
}

static void tells_the_versions(void)
{
	int driver = 0, runtime = 0;

	OK(cudaDriverGetVersion(&driver));
	OK(cudaRuntimeGetVersion(&runtime));
	CHECK_EQ(driver, 13000);
	CHECK_EQ(runtime, 13000);
}

TAP_MAIN(TAP_CASE(keeps_the_last_error), TAP_CASE(describes_the_device), TAP_CASE(speaks_cuda_12),
	 TAP_CASE(copies_to_and_from_symbols), TAP_CASE(copies_boxes),
	 TAP_CASE(has_a_stream_for_each_thread), TAP_CASE(checks_hints),
	 TAP_CASE(takes_launch_attributes), TAP_CASE(makes_pools),
	 TAP_CASE(forgets_what_is_unregistered), TAP_CASE(shares_kernels_with_the_driver_api),
	 TAP_CASE(loads_once_for_many_threads), TAP_CASE(refuses_a_forked_child),
	 TAP_CASE(tells_the_versions))
