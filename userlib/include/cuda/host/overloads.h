/* SPDX-License-Identifier: MIT */
/* The runtime's C++ overloads: typed pointers, symbols by reference, and kernels by name. */
#ifndef VGPU_CUDA_HOST_OVERLOADS_H
#define VGPU_CUDA_HOST_OVERLOADS_H

#include "../api/runtime_calls.h"

/* clang-format off */
#define __VGPU_CALL(name, parameters, target, arguments) \
	static inline cudaError_t name parameters { return ::target arguments; }
#define __VGPU_TYPED(name, parameters, arguments) \
	template <class T> __VGPU_CALL(name, parameters, name, arguments)

__VGPU_TYPED(cudaMalloc, (T **p, size_t size), ((void **)(void *)p, size))
__VGPU_TYPED(cudaMallocManaged, (T **p, size_t size, unsigned int flags = cudaMemAttachGlobal),
	     ((void **)(void *)p, size, flags))
__VGPU_TYPED(cudaMallocPitch, (T **p, size_t *pitch, size_t width, size_t height),
	     ((void **)(void *)p, pitch, width, height))
__VGPU_TYPED(cudaMallocAsync, (T **p, size_t size, cudaStream_t stream),
	     ((void **)(void *)p, size, stream))
__VGPU_TYPED(cudaMallocFromPoolAsync, (T **p, size_t size, cudaMemPool_t pool, cudaStream_t stream),
	     ((void **)(void *)p, size, pool, stream))
__VGPU_TYPED(cudaHostAlloc, (T **p, size_t size, unsigned int flags),
	     ((void **)(void *)p, size, flags))
__VGPU_TYPED(cudaHostGetDevicePointer, (T **p, void *host, unsigned int flags),
	     ((void **)(void *)p, host, flags))
template <class T>
__VGPU_CALL(cudaMallocHost, (T **p, size_t size, unsigned int flags = 0),
	    cudaHostAlloc, ((void **)(void *)p, size, flags))
template <class T>
__VGPU_CALL(cudaMallocAsync, (T **p, size_t size, cudaMemPool_t pool, cudaStream_t stream),
	    cudaMallocFromPoolAsync, ((void **)(void *)p, size, pool, stream))
__VGPU_CALL(cudaEventCreate, (cudaEvent_t *event, unsigned int flags),
	    cudaEventCreateWithFlags, (event, flags))

#define __VGPU_SYMBOL ((const void *)&symbol)
#define __VGPU_SYMBOL_RANGE(direction) \
	size_t size, size_t offset = 0, enum cudaMemcpyKind kind = cudaMemcpy##direction

__VGPU_TYPED(cudaGetSymbolAddress, (void **p, const T &symbol), (p, __VGPU_SYMBOL))
__VGPU_TYPED(cudaGetSymbolSize, (size_t *size, const T &symbol), (size, __VGPU_SYMBOL))
__VGPU_TYPED(cudaMemcpyToSymbol,
	     (const T &symbol, const void *from, __VGPU_SYMBOL_RANGE(HostToDevice)),
	     (__VGPU_SYMBOL, from, size, offset, kind))
__VGPU_TYPED(cudaMemcpyFromSymbol, (void *to, const T &symbol, __VGPU_SYMBOL_RANGE(DeviceToHost)),
	     (to, __VGPU_SYMBOL, size, offset, kind))
__VGPU_TYPED(cudaMemcpyToSymbolAsync,
	     (const T &symbol, const void *from, __VGPU_SYMBOL_RANGE(HostToDevice),
	      cudaStream_t stream = 0),
	     (__VGPU_SYMBOL, from, size, offset, kind, stream))
__VGPU_TYPED(cudaMemcpyFromSymbolAsync,
	     (void *to, const T &symbol, __VGPU_SYMBOL_RANGE(DeviceToHost), cudaStream_t stream = 0),
	     (to, __VGPU_SYMBOL, size, offset, kind, stream))

#define __VGPU_KERNEL ((const void *)kernel)
#define __VGPU_TYPED_LAUNCH(name)							\
	__VGPU_TYPED(name, (T *kernel, dim3 grid, dim3 block, void **arguments,		\
			    size_t shared = 0, cudaStream_t stream = 0),		\
		     (__VGPU_KERNEL, grid, block, arguments, shared, stream))

__VGPU_TYPED_LAUNCH(cudaLaunchKernel)
__VGPU_TYPED_LAUNCH(cudaLaunchCooperativeKernel)
__VGPU_TYPED(cudaFuncGetAttributes, (struct cudaFuncAttributes *attributes, T *kernel),
	     (attributes, __VGPU_KERNEL))
__VGPU_TYPED(cudaFuncSetAttribute, (T *kernel, enum cudaFuncAttribute attribute, int value),
	     (__VGPU_KERNEL, attribute, value))
__VGPU_TYPED(cudaFuncSetCacheConfig, (T *kernel, enum cudaFuncCache config),
	     (__VGPU_KERNEL, config))
__VGPU_TYPED(cudaFuncSetSharedMemConfig, (T *kernel, enum cudaSharedMemConfig config),
	     (__VGPU_KERNEL, config))
__VGPU_TYPED(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
	     (int *blocks, T kernel, int threads, size_t shared),
	     (blocks, __VGPU_KERNEL, threads, shared))
__VGPU_TYPED(cudaOccupancyMaxActiveClusters, (int *n, T *kernel, const cudaLaunchConfig_t *config),
	     (n, __VGPU_KERNEL, config))
__VGPU_TYPED(cudaOccupancyMaxPotentialClusterSize,
	     (int *n, T *kernel, const cudaLaunchConfig_t *config), (n, __VGPU_KERNEL, config))
__VGPU_TYPED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
	     (int *blocks, T kernel, int threads, size_t shared, unsigned int flags),
	     (blocks, __VGPU_KERNEL, threads, shared, flags))

/* Forms from before CUDA 13. */
static inline struct cudaMemLocation __vgpu_location(int device)
{
	struct cudaMemLocation location = {
		device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device
	};

	return location;
}

__VGPU_CALL(cudaMemPrefetchAsync, (const void *p, size_t size, int device, cudaStream_t stream = 0),
	    cudaMemPrefetchAsync, (p, size, __vgpu_location(device), 0, stream))
__VGPU_CALL(cudaMemAdvise, (const void *p, size_t size, enum cudaMemoryAdvise advice, int device),
	    cudaMemAdvise, (p, size, advice, __vgpu_location(device)))
__VGPU_CALL(cudaGraphInstantiate,
	    (cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphNode_t *, char *, size_t),
	    cudaGraphInstantiate, (executable, graph, 0))
__VGPU_CALL(cudaGraphAddDependencies,
	    (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count),
	    cudaGraphAddDependencies, (graph, from, to, NULL, count))

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
					      cudaGraphNode_t *culprit,
					      enum cudaGraphExecUpdateResult *result)
{
	cudaGraphExecUpdateResultInfo info = { cudaGraphExecUpdateError };
	cudaError_t error = cudaGraphExecUpdate(executable, graph, &info);

	if (culprit)
		*culprit = info.errorNode;
	if (result)
		*result = info.result;
	return error;
}

/* A vector of three has no format. */
#define __VGPU_CHANNELS(Type, T, count, kind)						\
	template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<Type>()		\
	{										\
		const int bits = 8 * sizeof(T);						\
		return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, \
					     count > 2 ? bits : 0, cudaChannelFormatKind##kind); \
	}
#define __VGPU_CHANNEL_FAMILY(name, T, kind)						\
	__VGPU_CHANNELS(T, T, 1, kind) __VGPU_CHANNELS(name##1, T, 1, kind)		\
	__VGPU_CHANNELS(name##2, T, 2, kind) __VGPU_CHANNELS(name##4, T, 4, kind)
#define __VGPU_CHANNEL_INTEGERS(name)							\
	__VGPU_CHANNEL_FAMILY(name, signed name, Signed)				\
	__VGPU_CHANNEL_FAMILY(u##name, unsigned name, Unsigned)

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
	return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

__VGPU_CHANNEL_INTEGERS(char) __VGPU_CHANNEL_INTEGERS(short) __VGPU_CHANNEL_INTEGERS(int)
__VGPU_CHANNEL_FAMILY(float, float, Float)
#ifdef __CHAR_UNSIGNED__
__VGPU_CHANNELS(char, char, 1, Unsigned)
#else
__VGPU_CHANNELS(char, char, 1, Signed)
#endif

#define __VGPU_HALF_CHANNELS(name, y, zw)						\
	static inline cudaChannelFormatDesc cudaCreateChannelDesc##name()		\
	{ return cudaCreateChannelDesc(16, y, zw, zw, cudaChannelFormatKindFloat); }

__VGPU_HALF_CHANNELS(Half, 0, 0) __VGPU_HALF_CHANNELS(Half1, 0, 0)
__VGPU_HALF_CHANNELS(Half2, 16, 0) __VGPU_HALF_CHANNELS(Half4, 16, 16)
	/* clang-format on */

	/* The largest block among those that keep most threads resident, and the grid that fills the device. */
	template <class SharedFor, class T>
	static inline cudaError_t
	cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, T kernel,
						       SharedFor shared_for, int limit = 0)
{
	struct cudaFuncAttributes attributes;
	int device, sms, blocks, most = 0;
	cudaError_t error;

	if (!grid || !block)
		return cudaErrorInvalidValue;
	if ((error = cudaGetDevice(&device)) ||
	    (error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device)) ||
	    (error = cudaFuncGetAttributes(&attributes, __VGPU_KERNEL)))
		return error;
	if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
		limit = attributes.maxThreadsPerBlock;
	*grid = *block = 0;
	for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
		error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, __VGPU_KERNEL,
								      threads, shared_for(threads));
		if (error)
			return error;
		if (blocks * threads > most) {
			most = blocks * threads;
			*grid = blocks * sms;
			*block = threads;
		}
	}
	return cudaSuccess;
}

struct __vgpu_fixed_size {
	size_t bytes;
	size_t operator()(int) const
	{
		return bytes;
	}
};

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, T kernel,
							     size_t shared = 0, int limit = 0)
{
	__vgpu_fixed_size fixed = { shared };

	return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, fixed, limit);
}

template <class T> static void __vgpu_delete(void *object)
{
	delete static_cast<T *>(object);
}

/* A user object that owns what `new` gave. */
template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned,
					       unsigned int count, unsigned int flags)
{
	return cudaUserObjectCreate(object, owned, __vgpu_delete<T>, count, flags);
}

#if __cplusplus >= 201103L
template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
					     void (*kernel)(Parameters...),
					     Arguments &&...arguments)
{
	return [&](Parameters... converted) {
		void *pointers[] = { (void *)&converted..., NULL };

		return cudaLaunchKernelExC(config, __VGPU_KERNEL, pointers);
	}(static_cast<Arguments &&>(arguments)...);
}
#endif

#endif
