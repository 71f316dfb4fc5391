/* SPDX-License-Identifier: MIT */
/* The runtime as kernels call it. The entry points are those that nvcc's device code uses. */
#ifndef VGPU_CUDA_DEVICE_LAUNCH_H
#define VGPU_CUDA_DEVICE_LAUNCH_H

#include "../api/runtime_calls.h"

#ifndef cudaStreamTailLaunch
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)
#endif

/* clang-format off */
#define __VGPU_ON_DEVICE(Result, name, parameters, arguments)				\
	extern "C" __device__ Result __cudaCDP2##name parameters;			\
	__VGPU_DEVICE Result cuda##name parameters { return __cudaCDP2##name arguments; }
#define __VGPU_DEVICE_CALL(...) __VGPU_ON_DEVICE(cudaError_t, __VA_ARGS__)

__VGPU_ON_DEVICE(void *, GetParameterBufferV2,
		 (void *kernel, dim3 grid, dim3 block, unsigned int shared),
		 (kernel, grid, block, shared))
__VGPU_ON_DEVICE(const char *, GetErrorString, (cudaError_t error), (error))
__VGPU_ON_DEVICE(const char *, GetErrorName, (cudaError_t error), (error))
__VGPU_DEVICE_CALL(LaunchDeviceV2, (void *buffer, cudaStream_t stream), (buffer, stream))
__VGPU_DEVICE_CALL(GetLastError, (), ())
__VGPU_DEVICE_CALL(PeekAtLastError, (), ())
__VGPU_DEVICE_CALL(GetDevice, (int *device), (device))
__VGPU_DEVICE_CALL(GetDeviceCount, (int *count), (count))
__VGPU_DEVICE_CALL(DeviceGetAttribute, (int *value, enum cudaDeviceAttr attribute, int device),
		   (value, attribute, device))
__VGPU_DEVICE_CALL(DeviceGetLimit, (size_t *value, enum cudaLimit limit), (value, limit))
__VGPU_DEVICE_CALL(Malloc, (void **p, size_t size), (p, size))
__VGPU_DEVICE_CALL(Free, (void *p), (p))
__VGPU_DEVICE_CALL(MemcpyAsync, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
				 cudaStream_t stream = 0), (to, from, size, kind, stream))
__VGPU_DEVICE_CALL(MemsetAsync, (void *to, int byte, size_t size, cudaStream_t stream = 0),
		   (to, byte, size, stream))
__VGPU_DEVICE_CALL(StreamCreateWithFlags, (cudaStream_t *stream, unsigned int flags),
		   (stream, flags))
__VGPU_DEVICE_CALL(StreamDestroy, (cudaStream_t stream), (stream))
__VGPU_DEVICE_CALL(StreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned int flags = 0),
		   (stream, event, flags))
__VGPU_DEVICE_CALL(EventCreateWithFlags, (cudaEvent_t *event, unsigned int flags), (event, flags))
__VGPU_DEVICE_CALL(EventRecord, (cudaEvent_t event, cudaStream_t stream = 0), (event, stream))
__VGPU_DEVICE_CALL(EventDestroy, (cudaEvent_t event), (event))

/* An error only where it is compiled: to clang, a lambda of the host is also one of the device. */
#define __VGPU_NO_WAIT __attribute__((error( \
	"since CUDA 12 a kernel cannot wait for its children; launch the rest in cudaStreamTailLaunch")))
#define __VGPU_NO_BUFFER __attribute__((error("in a kernel, vgpu launches only by <<<>>>")))
__device__ cudaError_t cudaDeviceSynchronize(void) __VGPU_NO_WAIT;
/* Thrust and CUB name these, and call them only for an algorithm that a kernel starts with -rdc. */
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void) __VGPU_NO_WAIT;
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size) __VGPU_NO_BUFFER;
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *buffer, dim3 grid, dim3 block,
					unsigned int shared, cudaStream_t stream) __VGPU_NO_BUFFER;

template <class T> __VGPU_DEVICE cudaError_t cudaMalloc(T **p, size_t size)
{
	return cudaMalloc((void **)(void *)p, size);
}
/* clang-format on */

#ifdef __CUDACC_RDC__
/*
 * What vgpu-cc makes of kernel<<<...>>> in device code. clang lets such code name a kernel only in
 * a constant expression, which a template's argument is.
 */
template <class Kernel, Kernel *kernel> struct __vgpu_launcher;

template <class... Parameters, void (*kernel)(Parameters...)>
struct __vgpu_launcher<void(Parameters...), kernel> {
	static constexpr void (*address)(Parameters...) = kernel;
	dim3 grid, block;
	size_t shared;
	cudaStream_t stream;

	__device__ __VGPU_INLINE __vgpu_launcher(dim3 blocks, dim3 threads, size_t bytes = 0,
						 cudaStream_t on = 0)
		: grid(blocks), block(threads), shared(bytes), stream(on)
	{
	}

	template <class T>
	__device__ __VGPU_INLINE size_t put(char *buffer, const T &argument, size_t offset)
	{
		offset = (offset + alignof(T) - 1) / alignof(T) * alignof(T);
		__builtin_memcpy(__builtin_assume_aligned(buffer + offset, alignof(T)),
				 (const void *)&argument, sizeof(T));
		return offset + sizeof(T);
	}

	/* With no buffer, the reason is in the thread's last error. */
	__device__ __VGPU_INLINE void operator()(Parameters... arguments)
	{
		char *buffer = (char *)cudaGetParameterBufferV2((void *)address, grid, block,
								shared);
		size_t offset = 0;

		if (!buffer)
			return;
		size_t in_order[] = { offset, (offset = put(buffer, arguments, offset))... };

		(void)in_order;
		cudaLaunchDeviceV2(buffer, stream);
	}
};
#endif

#endif
