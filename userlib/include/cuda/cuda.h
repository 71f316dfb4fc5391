/* SPDX-License-Identifier: MIT */
/* The calls of the driver API that vgpu's libcuda implements. */
#ifndef VGPU_CUDA_CUDA_H
#define VGPU_CUDA_CUDA_H

#include "api/driver_device.h"
#include "api/driver_graph.h"
#include "api/driver_memory.h"
#include "api/driver_names.h"
#include "api/driver_tensor.h"
#include "api/driver_texture.h"

#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDA_CB

/* Errors */
VGPU_CUDA_API CUresult cuGetErrorName(CUresult error, const char **name);
VGPU_CUDA_API CUresult cuGetErrorString(CUresult error, const char **text);

/* Devices and contexts */
VGPU_CUDA_API CUresult cuInit(unsigned int flags);
VGPU_CUDA_API CUresult cuDriverGetVersion(int *version);
VGPU_CUDA_API CUresult cuDeviceGet(CUdevice *device, int ordinal);
VGPU_CUDA_API CUresult cuDeviceGetCount(int *count);
VGPU_CUDA_API CUresult cuDeviceGetName(char *name, int size, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceTotalMem(size_t *size, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceGetProperties(CUdevprop *prop, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
					    CUdevice device);
VGPU_CUDA_API CUresult cuDeviceGetPCIBusId(char *text, int size, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *text);
VGPU_CUDA_API CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer);
VGPU_CUDA_API CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute,
					       CUdevice device, CUdevice peer);
VGPU_CUDA_API CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device);
VGPU_CUDA_API CUresult cuDevicePrimaryCtxRelease(CUdevice device);
VGPU_CUDA_API CUresult cuDevicePrimaryCtxReset(CUdevice device);
VGPU_CUDA_API CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags);
VGPU_CUDA_API CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags,
						  int *active);
VGPU_CUDA_API CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *params,
				   unsigned int flags, CUdevice device);
VGPU_CUDA_API CUresult cuCtxDestroy(CUcontext context);
VGPU_CUDA_API CUresult cuCtxPushCurrent(CUcontext context);
VGPU_CUDA_API CUresult cuCtxPopCurrent(CUcontext *context);
VGPU_CUDA_API CUresult cuCtxSetCurrent(CUcontext context);
VGPU_CUDA_API CUresult cuCtxGetCurrent(CUcontext *context);
VGPU_CUDA_API CUresult cuCtxGetId(CUcontext context, unsigned long long *id);
VGPU_CUDA_API CUresult cuCtxGetApiVersion(CUcontext context, unsigned int *version);
VGPU_CUDA_API CUresult cuCtxGetDevice(CUdevice *device);
VGPU_CUDA_API CUresult cuCtxSynchronize(void);
VGPU_CUDA_API CUresult cuCtxGetFlags(unsigned int *flags);
VGPU_CUDA_API CUresult cuCtxSetFlags(unsigned int flags);
VGPU_CUDA_API CUresult cuCtxSetLimit(CUlimit limit, size_t value);
VGPU_CUDA_API CUresult cuCtxGetLimit(size_t *value, CUlimit limit);
VGPU_CUDA_API CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest);
VGPU_CUDA_API CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags);
VGPU_CUDA_API CUresult cuCtxDisablePeerAccess(CUcontext peer);
VGPU_CUDA_API CUresult cuCtxSetCacheConfig(CUfunc_cache config);
VGPU_CUDA_API CUresult cuCtxGetCacheConfig(CUfunc_cache *config);
VGPU_CUDA_API CUresult cuCtxSetSharedMemConfig(CUsharedconfig config);
VGPU_CUDA_API CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config);
VGPU_CUDA_API CUresult cuCtxResetPersistingL2Cache(void);
VGPU_CUDA_API CUresult cuProfilerStart(void);
VGPU_CUDA_API CUresult cuProfilerStop(void);

/* Memory */
VGPU_CUDA_API CUresult cuMemAlloc(CUdeviceptr *address, size_t size);
VGPU_CUDA_API CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width,
				       size_t height, unsigned int element_size);
VGPU_CUDA_API CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned int flags);
VGPU_CUDA_API CUresult cuMemFree(CUdeviceptr address);
VGPU_CUDA_API CUresult cuMemGetInfo(size_t *available, size_t *total);
VGPU_CUDA_API CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr address);
VGPU_CUDA_API CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute,
					     CUdeviceptr address);
VGPU_CUDA_API CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute *attributes,
					      void **values, CUdeviceptr address);
VGPU_CUDA_API CUresult cuMemAllocHost(void **pointer, size_t size);
VGPU_CUDA_API CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned int flags);
VGPU_CUDA_API CUresult cuMemFreeHost(void *pointer);
VGPU_CUDA_API CUresult cuMemHostRegister(void *pointer, size_t size, unsigned int flags);
VGPU_CUDA_API CUresult cuMemHostUnregister(void *pointer);
VGPU_CUDA_API CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *host,
						 unsigned int flags);
VGPU_CUDA_API CUresult cuMemHostGetFlags(unsigned int *flags, void *host);
VGPU_CUDA_API CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice,
				   CUmemLocation location);
VGPU_CUDA_API CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUmemLocation location,
					  unsigned int flags, CUstream stream);
VGPU_CUDA_API CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size,
					      unsigned int flags);
VGPU_CUDA_API CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address);
VGPU_CUDA_API CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle,
					  unsigned int flags);
VGPU_CUDA_API CUresult cuIpcCloseMemHandle(CUdeviceptr address);
VGPU_CUDA_API CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream);
VGPU_CUDA_API CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size, CUmemoryPool pool,
					       CUstream stream);
VGPU_CUDA_API CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream);
VGPU_CUDA_API CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device);
VGPU_CUDA_API CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool);
VGPU_CUDA_API CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *props);
VGPU_CUDA_API CUresult cuMemPoolDestroy(CUmemoryPool pool);
VGPU_CUDA_API CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keep);
VGPU_CUDA_API CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
					     void *value);
VGPU_CUDA_API CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
					     void *value);
VGPU_CUDA_API CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *descs,
					  size_t count);
VGPU_CUDA_API CUresult cuMemPoolGetAccess(CUmemAccess_flags *access, CUmemoryPool pool,
					  CUmemLocation *location);
VGPU_CUDA_API CUresult cuMemPoolExportToShareableHandle(void *fd, CUmemoryPool pool,
							CUmemAllocationHandleType type,
							unsigned long long flags);
VGPU_CUDA_API CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *fd,
							  CUmemAllocationHandleType type,
							  unsigned long long flags);
VGPU_CUDA_API CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address);
VGPU_CUDA_API CUresult cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool,
					      CUmemPoolPtrExportData *data);
VGPU_CUDA_API CUresult cuMemGetAllocationGranularity(size_t *size, const CUmemAllocationProp *prop,
						     CUmemAllocationGranularity_flags option);
VGPU_CUDA_API CUresult cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t alignment,
					   CUdeviceptr hint, unsigned long long flags);
VGPU_CUDA_API CUresult cuMemAddressFree(CUdeviceptr address, size_t size);
VGPU_CUDA_API CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
				   const CUmemAllocationProp *prop, unsigned long long flags);
VGPU_CUDA_API CUresult cuMemRelease(CUmemGenericAllocationHandle handle);
VGPU_CUDA_API CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle,
						   void *mapped);
VGPU_CUDA_API CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *prop,
							      CUmemGenericAllocationHandle handle);
VGPU_CUDA_API CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset,
				CUmemGenericAllocationHandle handle, unsigned long long flags);
VGPU_CUDA_API CUresult cuMemUnmap(CUdeviceptr address, size_t size);
VGPU_CUDA_API CUresult cuMemSetAccess(CUdeviceptr address, size_t size,
				      const CUmemAccessDesc *descs, size_t count);
VGPU_CUDA_API CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
				      CUdeviceptr address);
VGPU_CUDA_API CUresult cuMemExportToShareableHandle(void *fd, CUmemGenericAllocationHandle handle,
						    CUmemAllocationHandleType type,
						    unsigned long long flags);
VGPU_CUDA_API CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle,
						      void *fd, CUmemAllocationHandleType type);

/* Copies and fills */
VGPU_CUDA_API CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size);
VGPU_CUDA_API CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size,
				     CUstream stream);
VGPU_CUDA_API CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
				    CUcontext src_context, size_t size);
VGPU_CUDA_API CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
					 CUcontext src_context, size_t size, CUstream stream);
VGPU_CUDA_API CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t size);
VGPU_CUDA_API CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t size,
					 CUstream stream);
VGPU_CUDA_API CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t size);
VGPU_CUDA_API CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t size, CUstream stream);
VGPU_CUDA_API CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t size);
VGPU_CUDA_API CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t size,
					 CUstream stream);
VGPU_CUDA_API CUresult cuMemcpy2D(const CUDA_MEMCPY2D *params);
VGPU_CUDA_API CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *params, CUstream stream);
VGPU_CUDA_API CUresult cuMemcpy3D(const CUDA_MEMCPY3D *params);
VGPU_CUDA_API CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *params, CUstream stream);
VGPU_CUDA_API CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *params);
VGPU_CUDA_API CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *params, CUstream stream);
VGPU_CUDA_API CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *params);
VGPU_CUDA_API CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count);
VGPU_CUDA_API CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count,
				       CUstream stream);
VGPU_CUDA_API CUresult cuMemsetD2D8(CUdeviceptr dst, size_t pitch, unsigned char value,
				    size_t width, size_t height);
VGPU_CUDA_API CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value,
					 size_t width, size_t height, CUstream stream);
VGPU_CUDA_API CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count);
VGPU_CUDA_API CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count,
					CUstream stream);
VGPU_CUDA_API CUresult cuMemsetD2D16(CUdeviceptr dst, size_t pitch, unsigned short value,
				     size_t width, size_t height);
VGPU_CUDA_API CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value,
					  size_t width, size_t height, CUstream stream);
VGPU_CUDA_API CUresult cuMemsetD32(CUdeviceptr dst, unsigned int value, size_t count);
VGPU_CUDA_API CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned int value, size_t count,
					CUstream stream);
VGPU_CUDA_API CUresult cuMemsetD2D32(CUdeviceptr dst, size_t pitch, unsigned int value,
				     size_t width, size_t height);
VGPU_CUDA_API CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned int value,
					  size_t width, size_t height, CUstream stream);

/* Streams and events */
VGPU_CUDA_API CUresult cuStreamCreate(CUstream *stream, unsigned int flags);
VGPU_CUDA_API CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned int flags,
						  int priority);
VGPU_CUDA_API CUresult cuStreamDestroy(CUstream stream);
VGPU_CUDA_API CUresult cuStreamSynchronize(CUstream stream);
VGPU_CUDA_API CUresult cuStreamQuery(CUstream stream);
VGPU_CUDA_API CUresult cuStreamGetFlags(CUstream stream, unsigned int *flags);
VGPU_CUDA_API CUresult cuStreamGetPriority(CUstream stream, int *priority);
VGPU_CUDA_API CUresult cuStreamGetId(CUstream stream, unsigned long long *id);
VGPU_CUDA_API CUresult cuStreamGetDevice(CUstream stream, CUdevice *device);
VGPU_CUDA_API CUresult cuStreamGetCtx(CUstream stream, CUcontext *context);
VGPU_CUDA_API CUresult cuStreamSetAttribute(CUstream stream, CUlaunchAttributeID attribute,
					    const CUlaunchAttributeValue *value);
VGPU_CUDA_API CUresult cuStreamGetAttribute(CUstream stream, CUlaunchAttributeID attribute,
					    CUlaunchAttributeValue *value);
VGPU_CUDA_API CUresult cuStreamCopyAttributes(CUstream dst, CUstream src);
VGPU_CUDA_API CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags);
VGPU_CUDA_API CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data,
					   unsigned int flags);
VGPU_CUDA_API CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data);
VGPU_CUDA_API CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
					    unsigned int flags);
VGPU_CUDA_API CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
					    unsigned int flags);
VGPU_CUDA_API CUresult cuEventCreate(CUevent *event, unsigned int flags);
VGPU_CUDA_API CUresult cuEventDestroy(CUevent event);
VGPU_CUDA_API CUresult cuEventRecord(CUevent event, CUstream stream);
VGPU_CUDA_API CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned int flags);
VGPU_CUDA_API CUresult cuEventQuery(CUevent event);
VGPU_CUDA_API CUresult cuEventSynchronize(CUevent event);
VGPU_CUDA_API CUresult cuEventElapsedTime(float *ms, CUevent start, CUevent end);
VGPU_CUDA_API CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event);
VGPU_CUDA_API CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle);

/* Modules, linking and libraries */
VGPU_CUDA_API CUresult cuModuleLoad(CUmodule *module, const char *path);
VGPU_CUDA_API CUresult cuModuleLoadData(CUmodule *module, const void *image);
VGPU_CUDA_API CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned int count,
					  CUjit_option *options, void **values);
VGPU_CUDA_API CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image);
VGPU_CUDA_API CUresult cuModuleUnload(CUmodule module);
VGPU_CUDA_API CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode);
VGPU_CUDA_API CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name);
VGPU_CUDA_API CUresult cuModuleGetFunctionCount(unsigned int *count, CUmodule module);
VGPU_CUDA_API CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned int count,
						  CUmodule module);
VGPU_CUDA_API CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule module,
					 const char *name);
VGPU_CUDA_API CUresult cuLinkCreate(unsigned int count, CUjit_option *options, void **values,
				    CUlinkState *state);
VGPU_CUDA_API CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data,
				     size_t size, const char *name, unsigned int count,
				     CUjit_option *options, void **values);
VGPU_CUDA_API CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path,
				     unsigned int count, CUjit_option *options, void **values);
VGPU_CUDA_API CUresult cuLinkComplete(CUlinkState state, void **image, size_t *size);
VGPU_CUDA_API CUresult cuLinkDestroy(CUlinkState state);
VGPU_CUDA_API CUresult cuLibraryLoadData(CUlibrary *library, const void *image,
					 CUjit_option *jit_options, void **jit_values,
					 unsigned int jit_count, CUlibraryOption *options,
					 void **values, unsigned int count);
VGPU_CUDA_API CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path,
					     CUjit_option *jit_options, void **jit_values,
					     unsigned int jit_count, CUlibraryOption *options,
					     void **values, unsigned int count);
VGPU_CUDA_API CUresult cuLibraryUnload(CUlibrary library);
VGPU_CUDA_API CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name);
VGPU_CUDA_API CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library);
VGPU_CUDA_API CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *size, CUlibrary library,
					  const char *name);
VGPU_CUDA_API CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *size, CUlibrary library,
					   const char *name);

/* Kernels */
VGPU_CUDA_API CUresult cuLaunchKernel(CUfunction kernel, unsigned int grid_x, unsigned int grid_y,
				      unsigned int grid_z, unsigned int block_x,
				      unsigned int block_y, unsigned int block_z,
				      unsigned int shared_size, CUstream stream, void **args,
				      void **extra);
VGPU_CUDA_API CUresult cuLaunchCooperativeKernel(CUfunction kernel, unsigned int grid_x,
						 unsigned int grid_y, unsigned int grid_z,
						 unsigned int block_x, unsigned int block_y,
						 unsigned int block_z, unsigned int shared_size,
						 CUstream stream, void **args);
VGPU_CUDA_API CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction kernel,
					void **args, void **extra);
VGPU_CUDA_API CUresult cuFuncLoad(CUfunction kernel);
VGPU_CUDA_API CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute,
					  CUfunction kernel);
VGPU_CUDA_API CUresult cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute attribute,
					  int value);
VGPU_CUDA_API CUresult cuFuncSetCacheConfig(CUfunction kernel, CUfunc_cache config);
VGPU_CUDA_API CUresult cuFuncSetSharedMemConfig(CUfunction kernel, CUsharedconfig config);
VGPU_CUDA_API CUresult cuFuncGetModule(CUmodule *module, CUfunction kernel);
VGPU_CUDA_API CUresult cuFuncGetName(const char **name, CUfunction kernel);
VGPU_CUDA_API CUresult cuFuncGetParamInfo(CUfunction kernel, size_t index, size_t *offset,
					  size_t *size);
VGPU_CUDA_API CUresult cuKernelGetFunction(CUfunction *result, CUkernel kernel);
VGPU_CUDA_API CUresult cuKernelGetName(const char **name, CUkernel kernel);
VGPU_CUDA_API CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset,
					    size_t *size);
VGPU_CUDA_API CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute,
					    CUkernel kernel, CUdevice device);
VGPU_CUDA_API CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value,
					    CUkernel kernel, CUdevice device);
VGPU_CUDA_API CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config,
					      CUdevice device);
VGPU_CUDA_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction kernel,
								   int block_size,
								   size_t shared_size);
VGPU_CUDA_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
	int *blocks, CUfunction kernel, int block_size, size_t shared_size, unsigned int flags);
VGPU_CUDA_API CUresult cuOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size,
							CUfunction kernel,
							CUoccupancyB2DSize shared_size_for,
							size_t shared_size, int limit);
VGPU_CUDA_API CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size,
								 CUfunction kernel,
								 CUoccupancyB2DSize shared_size_for,
								 size_t shared_size, int limit,
								 unsigned int flags);
VGPU_CUDA_API CUresult cuOccupancyMaxActiveClusters(int *clusters, CUfunction kernel,
						    const CUlaunchConfig *config);
VGPU_CUDA_API CUresult cuOccupancyMaxPotentialClusterSize(int *blocks, CUfunction kernel,
							  const CUlaunchConfig *config);
VGPU_CUDA_API CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared_size,
							       CUfunction kernel, int blocks,
							       int block_size);

/* Graphs and capture */
VGPU_CUDA_API CUresult cuGraphCreate(CUgraph *graph, unsigned int flags);
VGPU_CUDA_API CUresult cuGraphDestroy(CUgraph graph);
VGPU_CUDA_API CUresult cuGraphClone(CUgraph *clone, CUgraph graph);
VGPU_CUDA_API CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count);
VGPU_CUDA_API CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned int flags);
VGPU_CUDA_API CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph,
					    const CUgraphNode *dependencies, size_t count,
					    const CUDA_KERNEL_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph,
					    const CUgraphNode *dependencies, size_t count,
					    const CUDA_MEMCPY3D *params, CUcontext context);
VGPU_CUDA_API CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph,
					    const CUgraphNode *dependencies, size_t count,
					    const CUDA_MEMSET_NODE_PARAMS *params,
					    CUcontext context);
VGPU_CUDA_API CUresult cuGraphAddHostNode(CUgraphNode *node, CUgraph graph,
					  const CUgraphNode *dependencies, size_t count,
					  const CUDA_HOST_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph,
						const CUgraphNode *dependencies, size_t count,
						CUgraph child);
VGPU_CUDA_API CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph,
					   const CUgraphNode *dependencies, size_t count);
VGPU_CUDA_API CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph,
						   unsigned long long flags);
VGPU_CUDA_API CUresult cuGraphExecDestroy(CUgraphExec exec);
VGPU_CUDA_API CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
						      const CUDA_KERNEL_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphUpload(CUgraphExec exec, CUstream stream);
VGPU_CUDA_API CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream);
VGPU_CUDA_API CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode);
VGPU_CUDA_API CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph);
VGPU_CUDA_API CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status);
VGPU_CUDA_API CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode);
VGPU_CUDA_API CUresult cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original,
					      CUgraph clone);
VGPU_CUDA_API CUresult cuGraphDestroyNode(CUgraphNode node);
VGPU_CUDA_API CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count);
VGPU_CUDA_API CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
					      const CUgraphNode *to, const CUgraphEdgeData *edges,
					      size_t count);
VGPU_CUDA_API CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
						 const CUgraphNode *to,
						 const CUgraphEdgeData *edges, size_t count);
VGPU_CUDA_API CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
				       CUgraphEdgeData *edges, size_t *count);
VGPU_CUDA_API CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes,
						  CUgraphEdgeData *edges, size_t *count);
VGPU_CUDA_API CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes,
						    CUgraphEdgeData *edges, size_t *count);
VGPU_CUDA_API CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle,
						      CUgraph graph, CUcontext context,
						      unsigned int initial, unsigned int flags);
VGPU_CUDA_API CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
						    CUDA_GRAPH_INSTANTIATE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags);
VGPU_CUDA_API CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph,
					 CUgraphExecUpdateResultInfo *info);
VGPU_CUDA_API CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node,
					     unsigned int enabled);
VGPU_CUDA_API CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node,
					     unsigned int *enabled);
VGPU_CUDA_API CUresult cuDeviceGraphMemTrim(CUdevice device);
VGPU_CUDA_API CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
						    void *value);
VGPU_CUDA_API CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
						    void *value);
VGPU_CUDA_API CUresult cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy,
					  unsigned int count, unsigned int flags);
VGPU_CUDA_API CUresult cuUserObjectRetain(CUuserObject object, unsigned int count);
VGPU_CUDA_API CUresult cuUserObjectRelease(CUuserObject object, unsigned int count);
VGPU_CUDA_API CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object,
					       unsigned int count, unsigned int flags);
VGPU_CUDA_API CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object,
						unsigned int count);
VGPU_CUDA_API CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
						   const CUgraphNode *dependencies,
						   const CUgraphEdgeData *edges, size_t count,
						   CUstreamCaptureMode mode);
VGPU_CUDA_API CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies,
							 const CUgraphEdgeData *edges, size_t count,
							 unsigned int flags);
VGPU_CUDA_API CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
					      cuuint64_t *id, CUgraph *graph,
					      const CUgraphNode **dependencies,
					      const CUgraphEdgeData **edges, size_t *count);
VGPU_CUDA_API CUresult cuGraphKernelNodeSetParams(CUgraphNode node,
						  const CUDA_KERNEL_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphKernelNodeGetParams(CUgraphNode node,
						  CUDA_KERNEL_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node,
						     CUlaunchAttributeID attribute,
						     CUlaunchAttributeValue *value);
VGPU_CUDA_API CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node,
						     CUlaunchAttributeID attribute,
						     const CUlaunchAttributeValue *value);
VGPU_CUDA_API CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode dst, CUgraphNode src);
VGPU_CUDA_API CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params);
VGPU_CUDA_API CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
						      const CUDA_MEMCPY3D *params,
						      CUcontext context);
VGPU_CUDA_API CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params);
VGPU_CUDA_API CUresult cuGraphAddBatchMemOpNode(CUgraphNode *node, CUgraph graph,
						const CUgraphNode *dependencies, size_t count,
						const CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode node,
						      const CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphExecBatchMemOpNodeSetParams(
	CUgraphExec exec, CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode node,
						      CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphMemsetNodeSetParams(CUgraphNode node,
						  const CUDA_MEMSET_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
						      const CUDA_MEMSET_NODE_PARAMS *params,
						      CUcontext context);
VGPU_CUDA_API CUresult cuGraphMemsetNodeGetParams(CUgraphNode node,
						  CUDA_MEMSET_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphHostNodeSetParams(CUgraphNode node,
						const CUDA_HOST_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
						    const CUDA_HOST_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph,
						 const CUgraphNode *dependencies, size_t count,
						 CUevent event);
VGPU_CUDA_API CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event);
VGPU_CUDA_API CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node,
							  CUevent event);
VGPU_CUDA_API CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event);
VGPU_CUDA_API CUresult cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph,
					       const CUgraphNode *dependencies, size_t count,
					       CUevent event);
VGPU_CUDA_API CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event);
VGPU_CUDA_API CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node,
							CUevent event);
VGPU_CUDA_API CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event);
VGPU_CUDA_API CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node,
							  CUgraph child);
VGPU_CUDA_API CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *graph);
VGPU_CUDA_API CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph,
					      const CUgraphNode *dependencies, size_t count,
					      CUDA_MEM_ALLOC_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node,
						    CUDA_MEM_ALLOC_NODE_PARAMS *params);
VGPU_CUDA_API CUresult cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph,
					     const CUgraphNode *dependencies, size_t count,
					     CUdeviceptr address);
VGPU_CUDA_API CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address);
VGPU_CUDA_API CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params);
VGPU_CUDA_API CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node,
						CUgraphNodeParams *params);
VGPU_CUDA_API CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type);
VGPU_CUDA_API CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph,
				      const CUgraphNode *dependencies, const CUgraphEdgeData *edges,
				      size_t count, CUgraphNodeParams *params);

/* Arrays, textures and surfaces */
VGPU_CUDA_API CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *desc);
VGPU_CUDA_API CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *desc);
VGPU_CUDA_API CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *desc, CUarray array);
VGPU_CUDA_API CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *desc, CUarray array);
VGPU_CUDA_API CUresult cuArrayDestroy(CUarray array);
VGPU_CUDA_API CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format,
							  unsigned int channels, CUdevice device);
VGPU_CUDA_API CUresult cuMemcpyHtoA(CUarray dst, size_t offset, const void *src, size_t size);
VGPU_CUDA_API CUresult cuMemcpyHtoAAsync(CUarray dst, size_t offset, const void *src, size_t size,
					 CUstream stream);
VGPU_CUDA_API CUresult cuMemcpyAtoH(void *dst, CUarray src, size_t offset, size_t size);
VGPU_CUDA_API CUresult cuMemcpyAtoHAsync(void *dst, CUarray src, size_t offset, size_t size,
					 CUstream stream);
VGPU_CUDA_API CUresult cuMemcpyDtoA(CUarray dst, size_t offset, CUdeviceptr src, size_t size);
VGPU_CUDA_API CUresult cuMemcpyAtoD(CUdeviceptr dst, CUarray src, size_t offset, size_t size);
VGPU_CUDA_API CUresult cuMemcpyAtoA(CUarray dst, size_t dst_offset, CUarray src, size_t src_offset,
				    size_t size);
VGPU_CUDA_API CUresult cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource,
					 const CUDA_TEXTURE_DESC *desc,
					 const CUDA_RESOURCE_VIEW_DESC *view);
VGPU_CUDA_API CUresult cuTexObjectDestroy(CUtexObject object);
VGPU_CUDA_API CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *desc, CUtexObject object);
VGPU_CUDA_API CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *desc, CUtexObject object);
VGPU_CUDA_API CUresult cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource);
VGPU_CUDA_API CUresult cuSurfObjectDestroy(CUsurfObject object);
VGPU_CUDA_API CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *desc, CUsurfObject object);

/* Tensor maps */
VGPU_CUDA_API CUresult cuTensorMapEncodeTiled(
	CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
	const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
	const cuuint32_t *steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
	CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill);
VGPU_CUDA_API CUresult cuTensorMapEncodeIm2col(
	CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
	const cuuint64_t *sizes, const cuuint64_t *strides, const int *lower, const int *upper,
	cuuint32_t channels, cuuint32_t pixels, const cuuint32_t *steps,
	CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
	CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill);
VGPU_CUDA_API CUresult cuTensorMapReplaceAddress(CUtensorMap *map, void *address);

/* Finding calls */
VGPU_CUDA_API CUresult cuGetProcAddress(const char *call, void **entry, int version,
					cuuint64_t flags, CUdriverProcAddressQueryResult *result);
VGPU_CUDA_API CUresult cuGetExportTable(const void **table, const CUuuid *id);

#endif
