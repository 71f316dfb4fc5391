/* SPDX-License-Identifier: MIT */
/* The calls of the runtime API that vgpu's libcudart implements. */
#ifndef VGPU_CUDA_API_RUNTIME_CALLS_H
#define VGPU_CUDA_API_RUNTIME_CALLS_H

#include "runtime_types.h"
#include "runtime_surface.h"
#include "runtime_texture.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "runtime_per_thread.h"
#endif

#define CUDART_VERSION 13000

/* Errors */
VGPU_CUDA_API cudaError_t cudaGetLastError(void);
VGPU_CUDA_API cudaError_t cudaPeekAtLastError(void);
VGPU_CUDA_API const char *cudaGetErrorName(cudaError_t error);
VGPU_CUDA_API const char *cudaGetErrorString(cudaError_t error);

/* Devices */
VGPU_CUDA_API cudaError_t cudaDriverGetVersion(int *version);
VGPU_CUDA_API cudaError_t cudaRuntimeGetVersion(int *version);
VGPU_CUDA_API cudaError_t cudaGetDeviceCount(int *count);
VGPU_CUDA_API cudaError_t cudaGetDevice(int *device);
VGPU_CUDA_API cudaError_t cudaSetDevice(int device);
VGPU_CUDA_API cudaError_t cudaInitDevice(int device, unsigned int device_flags, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop);
VGPU_CUDA_API cudaError_t cudaSetDeviceFlags(unsigned int flags);
VGPU_CUDA_API cudaError_t cudaGetDeviceFlags(unsigned int *flags);
VGPU_CUDA_API cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute,
						 int device);
VGPU_CUDA_API cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device);
VGPU_CUDA_API cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text);
VGPU_CUDA_API cudaError_t cudaDeviceSynchronize(void);
VGPU_CUDA_API cudaError_t cudaDeviceReset(void);
VGPU_CUDA_API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
VGPU_CUDA_API cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit);
VGPU_CUDA_API cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer);
VGPU_CUDA_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaDeviceDisablePeerAccess(int peer);
VGPU_CUDA_API cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute,
						    int device, int peer);
VGPU_CUDA_API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config);
VGPU_CUDA_API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config);
VGPU_CUDA_API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
VGPU_CUDA_API cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config);
VGPU_CUDA_API cudaError_t cudaCtxResetPersistingL2Cache(void);
VGPU_CUDA_API cudaError_t cudaThreadSynchronize(void);
VGPU_CUDA_API cudaError_t cudaThreadExit(void);
VGPU_CUDA_API cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
VGPU_CUDA_API cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit);
VGPU_CUDA_API cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);
VGPU_CUDA_API cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config);
VGPU_CUDA_API cudaError_t
cudaGetDriverEntryPoint(const char *name, void **entry, unsigned long long flags,
			enum cudaDriverEntryPointQueryResult *result VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaGetDriverEntryPointByVersion(
	const char *name, void **entry, unsigned int version, unsigned long long flags,
	enum cudaDriverEntryPointQueryResult *result VGPU_DEFAULT(0));

/* Memory */
VGPU_CUDA_API cudaError_t cudaMalloc(void **pointer, size_t size);
VGPU_CUDA_API cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width,
					  size_t height);
VGPU_CUDA_API cudaError_t cudaMalloc3D(struct cudaPitchedPtr *box, struct cudaExtent extent);
VGPU_CUDA_API cudaError_t cudaMallocManaged(void **pointer, size_t size,
					    unsigned int flags VGPU_DEFAULT(cudaMemAttachGlobal));
VGPU_CUDA_API cudaError_t cudaFree(void *pointer);
VGPU_CUDA_API cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
VGPU_CUDA_API cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
						   const void *pointer);
VGPU_CUDA_API cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol);
VGPU_CUDA_API cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);
VGPU_CUDA_API cudaError_t cudaMallocHost(void **pointer, size_t size);
VGPU_CUDA_API cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaFreeHost(void *pointer);
VGPU_CUDA_API cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaHostUnregister(void *pointer);
VGPU_CUDA_API cudaError_t cudaHostGetDevicePointer(void **pointer, void *host, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaHostGetFlags(unsigned int *flags, void *host);
VGPU_CUDA_API cudaError_t
cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size VGPU_DEFAULT(0),
			 unsigned int flags VGPU_DEFAULT(cudaMemAttachSingle));
VGPU_CUDA_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer);
VGPU_CUDA_API cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle,
					       unsigned int flags);
VGPU_CUDA_API cudaError_t cudaIpcCloseMemHandle(void *pointer);
VGPU_CUDA_API cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
						  cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
VGPU_CUDA_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
VGPU_CUDA_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
VGPU_CUDA_API cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool,
					    const struct cudaMemPoolProps *props);
VGPU_CUDA_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
VGPU_CUDA_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep);
VGPU_CUDA_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool,
						  enum cudaMemPoolAttr attribute, void *value);
VGPU_CUDA_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool,
						  enum cudaMemPoolAttr attribute, void *value);
VGPU_CUDA_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool,
					       const struct cudaMemAccessDesc *descs, size_t count);
VGPU_CUDA_API cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *access, cudaMemPool_t pool,
					       struct cudaMemLocation *location);
VGPU_CUDA_API cudaError_t cudaMemPoolExportToShareableHandle(void *fd, cudaMemPool_t pool,
							     enum cudaMemAllocationHandleType type,
							     unsigned int flags);
VGPU_CUDA_API cudaError_t cudaMemPoolImportFromShareableHandle(
	cudaMemPool_t *pool, void *fd, enum cudaMemAllocationHandleType type, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *data,
						   void *pointer);
VGPU_CUDA_API cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
						   struct cudaMemPoolPtrExportData *data);

/* Copies and fills */
VGPU_CUDA_API cudaError_t cudaMemcpy(void *dst, const void *src, size_t size,
				     enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t size,
					  enum cudaMemcpyKind kind,
					  cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemcpy2D(void *dst, size_t dst_pitch, const void *src,
				       size_t src_pitch, size_t width, size_t height,
				       enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaMemcpy2DAsync(void *dst, size_t dst_pitch, const void *src,
					    size_t src_pitch, size_t width, size_t height,
					    enum cudaMemcpyKind kind,
					    cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *params);
VGPU_CUDA_API cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *params,
					    cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemcpyPeer(void *dst, int dst_device, const void *src, int src_device,
					 size_t size);
VGPU_CUDA_API cudaError_t cudaMemcpyPeerAsync(void *dst, int dst_device, const void *src,
					      int src_device, size_t size,
					      cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *params);
VGPU_CUDA_API cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *params,
						cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t
cudaMemcpyToSymbol(const void *symbol, const void *src, size_t size, size_t offset VGPU_DEFAULT(0),
		   enum cudaMemcpyKind kind VGPU_DEFAULT(cudaMemcpyHostToDevice));
VGPU_CUDA_API cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size,
						  size_t offset, enum cudaMemcpyKind kind,
						  cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t
cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset VGPU_DEFAULT(0),
		     enum cudaMemcpyKind kind VGPU_DEFAULT(cudaMemcpyDeviceToHost));
VGPU_CUDA_API cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size,
						    size_t offset, enum cudaMemcpyKind kind,
						    cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemset(void *dst, int value, size_t size);
VGPU_CUDA_API cudaError_t cudaMemsetAsync(void *dst, int value, size_t size,
					  cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemset2D(void *dst, size_t pitch, int value, size_t width,
				       size_t height);
VGPU_CUDA_API cudaError_t cudaMemset2DAsync(void *dst, size_t pitch, int value, size_t width,
					    size_t height, cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemset3D(struct cudaPitchedPtr box, int value,
				       struct cudaExtent extent);
VGPU_CUDA_API cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr box, int value,
					    struct cudaExtent extent,
					    cudaStream_t stream VGPU_DEFAULT(0));

/* Arrays, textures and surfaces */
VGPU_CUDA_API struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
								 enum cudaChannelFormatKind kind);

/* Streams and events */
VGPU_CUDA_API cudaError_t cudaStreamCreate(cudaStream_t *stream);
VGPU_CUDA_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags,
						       int priority);
VGPU_CUDA_API cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
VGPU_CUDA_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaStreamSynchronize(cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaStreamQuery(cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags);
VGPU_CUDA_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority);
VGPU_CUDA_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id);
VGPU_CUDA_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device);
VGPU_CUDA_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream,
						 cudaLaunchAttributeID attribute,
						 const cudaLaunchAttributeValue *value);
VGPU_CUDA_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream,
						 cudaLaunchAttributeID attribute,
						 cudaLaunchAttributeValue *value);
VGPU_CUDA_API cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src);
VGPU_CUDA_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
					      unsigned int flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
						void *data, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
					     void *data);
VGPU_CUDA_API cudaError_t cudaEventCreate(cudaEvent_t *event);
VGPU_CUDA_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaEventDestroy(cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event,
						   cudaStream_t stream VGPU_DEFAULT(0),
						   unsigned int flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaEventQuery(cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end);
VGPU_CUDA_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle);

/* Kernels */
VGPU_CUDA_API cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
					   size_t shared_size, cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block,
						      void **args, size_t shared_size,
						      cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
					      void **args);
VGPU_CUDA_API cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel);
VGPU_CUDA_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *kernel);
VGPU_CUDA_API cudaError_t cudaFuncGetName(const char **name, const void *kernel);
VGPU_CUDA_API cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset,
					       size_t *size);
VGPU_CUDA_API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
						const void *kernel);
VGPU_CUDA_API cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute,
					       int value);
VGPU_CUDA_API cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel,
							  enum cudaFuncAttribute attribute,
							  int value, int device);
VGPU_CUDA_API cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config);
VGPU_CUDA_API cudaError_t cudaFuncSetSharedMemConfig(const void *kernel,
						     enum cudaSharedMemConfig config);
VGPU_CUDA_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
									const void *kernel,
									int block_size,
									size_t shared_size);
VGPU_CUDA_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
	int *blocks, const void *kernel, int block_size, size_t shared_size, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
							 const cudaLaunchConfig_t *config);
VGPU_CUDA_API cudaError_t cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *kernel,
							       const cudaLaunchConfig_t *config);
VGPU_CUDA_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_size,
								    const void *kernel, int blocks,
								    int block_size);
VGPU_CUDA_API cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image,
					      enum cudaJitOption *jit_options, void **jit_values,
					      unsigned int jit_count,
					      enum cudaLibraryOption *options, void **values,
					      unsigned int count);
VGPU_CUDA_API cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
						  enum cudaJitOption *jit_options,
						  void **jit_values, unsigned int jit_count,
						  enum cudaLibraryOption *options, void **values,
						  unsigned int count);
VGPU_CUDA_API cudaError_t cudaLibraryUnload(cudaLibrary_t library);
VGPU_CUDA_API cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library,
					       const char *name);
VGPU_CUDA_API cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library,
					       const char *name);
VGPU_CUDA_API cudaError_t cudaLibraryGetManaged(void **pointer, size_t *size, cudaLibrary_t library,
						const char *name);

/* Graphs and capture */
VGPU_CUDA_API cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags);
VGPU_CUDA_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
VGPU_CUDA_API cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
VGPU_CUDA_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
						   cudaGraph_t clone);
VGPU_CUDA_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
VGPU_CUDA_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
					    size_t *count);
VGPU_CUDA_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
						size_t *count);
VGPU_CUDA_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path,
						 unsigned int flags);
VGPU_CUDA_API cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle,
							   cudaGraph_t graph,
							   unsigned int initial VGPU_DEFAULT(0),
							   unsigned int flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst,
							    cudaGraphNode_t src);
VGPU_CUDA_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
							  cudaLaunchAttributeID attribute,
							  cudaLaunchAttributeValue *value);
VGPU_CUDA_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
							  cudaLaunchAttributeID attribute,
							  const cudaLaunchAttributeValue *value);
VGPU_CUDA_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
						     unsigned int count VGPU_DEFAULT(1));
VGPU_CUDA_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
						    unsigned int count VGPU_DEFAULT(1),
						    unsigned int flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data,
					       cudaHostFn_t destroy, unsigned int count,
					       unsigned int flags);
VGPU_CUDA_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object,
						unsigned int count VGPU_DEFAULT(1));
VGPU_CUDA_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object,
					       unsigned int count VGPU_DEFAULT(1));
VGPU_CUDA_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
					       unsigned long long flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
							unsigned long long flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
							 cudaGraphInstantiateParams *params);
VGPU_CUDA_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
VGPU_CUDA_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags);
VGPU_CUDA_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
					      cudaGraphExecUpdateResultInfo *info);
VGPU_CUDA_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
						  unsigned int enabled);
VGPU_CUDA_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
						  unsigned int *enabled);
VGPU_CUDA_API cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);
VGPU_CUDA_API cudaError_t cudaDeviceGraphMemTrim(int device);
VGPU_CUDA_API cudaError_t cudaDeviceGetGraphMemAttribute(int device,
							 enum cudaGraphMemAttributeType attribute,
							 void *value);
VGPU_CUDA_API cudaError_t cudaDeviceSetGraphMemAttribute(int device,
							 enum cudaGraphMemAttributeType attribute,
							 void *value);
VGPU_CUDA_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream,
						 enum cudaStreamCaptureMode mode);
VGPU_CUDA_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
							const cudaGraphNode_t *dependencies,
							const cudaGraphEdgeData *edges,
							size_t count,
							enum cudaStreamCaptureMode mode);
VGPU_CUDA_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
VGPU_CUDA_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
						enum cudaStreamCaptureStatus *status);
VGPU_CUDA_API cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode);

/* Nodes of graphs */
VGPU_CUDA_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
						 const cudaGraphNode_t *dependencies, size_t count,
						 const struct cudaKernelNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
						       const struct cudaKernelNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphExecKernelNodeSetParams(
	cudaGraphExec_t exec, cudaGraphNode_t node, const struct cudaKernelNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
						 const cudaGraphNode_t *dependencies, size_t count,
						 const struct cudaMemcpy3DParms *params);
VGPU_CUDA_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
						       const struct cudaMemcpy3DParms *params);
VGPU_CUDA_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec,
							   cudaGraphNode_t node,
							   const struct cudaMemcpy3DParms *params);
VGPU_CUDA_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
						   const cudaGraphNode_t *dependencies,
						   size_t count, void *dst, const void *src,
						   size_t size, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst,
							 const void *src, size_t size,
							 enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec,
							     cudaGraphNode_t node, void *dst,
							     const void *src, size_t size,
							     enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
							 const cudaGraphNode_t *dependencies,
							 size_t count, const void *symbol,
							 const void *src, size_t size,
							 size_t offset, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
							       const void *symbol, const void *src,
							       size_t size, size_t offset,
							       enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
	cudaGraphExec_t exec, cudaGraphNode_t node, const void *symbol, const void *src,
	size_t size, size_t offset, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
							   const cudaGraphNode_t *dependencies,
							   size_t count, void *dst,
							   const void *symbol, size_t size,
							   size_t offset, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
								 const void *symbol, size_t size,
								 size_t offset,
								 enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
								     cudaGraphNode_t node,
								     void *dst, const void *symbol,
								     size_t size, size_t offset,
								     enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
						 const cudaGraphNode_t *dependencies, size_t count,
						 const struct cudaMemsetParams *params);
VGPU_CUDA_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
						       const struct cudaMemsetParams *params);
VGPU_CUDA_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec,
							   cudaGraphNode_t node,
							   const struct cudaMemsetParams *params);
VGPU_CUDA_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
					       const cudaGraphNode_t *dependencies, size_t count,
					       const struct cudaHostNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
						     const struct cudaHostNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
							 const struct cudaHostNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
						      const cudaGraphNode_t *dependencies,
						      size_t count, cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec,
							       cudaGraphNode_t node,
							       cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
						    const cudaGraphNode_t *dependencies,
						    size_t count, cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec,
							     cudaGraphNode_t node,
							     cudaEvent_t event);
VGPU_CUDA_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
						     const cudaGraphNode_t *dependencies,
						     size_t count, cudaGraph_t child);
VGPU_CUDA_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec,
							       cudaGraphNode_t node,
							       cudaGraph_t child);
VGPU_CUDA_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
						  const cudaGraphNode_t *dependencies, size_t count,
						  void *pointer);
VGPU_CUDA_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
						   const cudaGraphNode_t *dependencies,
						   size_t count,
						   struct cudaMemAllocNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
						const cudaGraphNode_t *dependencies, size_t count);
VGPU_CUDA_API cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node,
						 struct cudaGraphNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
						     struct cudaGraphNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type);
VGPU_CUDA_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
						       struct cudaKernelNodeParams *result);
VGPU_CUDA_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
						       struct cudaMemcpy3DParms *result);
VGPU_CUDA_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
						       struct cudaMemsetParams *result);
VGPU_CUDA_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
						     struct cudaHostNodeParams *result);
VGPU_CUDA_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
							 struct cudaMemAllocNodeParams *result);
VGPU_CUDA_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node,
							  cudaGraph_t *result);
VGPU_CUDA_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node,
							   cudaEvent_t *result);
VGPU_CUDA_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *result);
VGPU_CUDA_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *result);

/* Calls whose parameters are those of CUDA 13, and differ from CUDA 12's */
VGPU_CUDA_API cudaError_t cudaMemAdvise(const void *pointer, size_t size,
					enum cudaMemoryAdvise advice,
					struct cudaMemLocation location);
VGPU_CUDA_API cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size,
					       struct cudaMemLocation location, unsigned int flags,
					       cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
					   const cudaGraphNode_t *dependencies,
					   const cudaGraphEdgeData *edges, size_t count,
					   struct cudaGraphNodeParams *params);
VGPU_CUDA_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
						   const cudaGraphNode_t *to,
						   const cudaGraphEdgeData *edges, size_t count);
VGPU_CUDA_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
						      const cudaGraphNode_t *from,
						      const cudaGraphNode_t *to,
						      const cudaGraphEdgeData *edges, size_t count);
VGPU_CUDA_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
					    cudaGraphNode_t *to, cudaGraphEdgeData *edges,
					    size_t *count);
VGPU_CUDA_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
						       cudaGraphEdgeData *edges, size_t *count);
VGPU_CUDA_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
							 cudaGraphNode_t *nodes,
							 cudaGraphEdgeData *edges, size_t *count);
VGPU_CUDA_API cudaError_t cudaStreamGetCaptureInfo(
	cudaStream_t stream, enum cudaStreamCaptureStatus *status,
	unsigned long long *id VGPU_DEFAULT(0), cudaGraph_t *graph VGPU_DEFAULT(0),
	const cudaGraphNode_t **dependencies VGPU_DEFAULT(0),
	const cudaGraphEdgeData **edges VGPU_DEFAULT(0), size_t *count VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
							      cudaGraphNode_t *dependencies,
							      const cudaGraphEdgeData *edges,
							      size_t count,
							      unsigned int flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device);

/* Arrays, textures and surfaces */
VGPU_CUDA_API cudaError_t cudaMallocArray(cudaArray_t *array,
					  const struct cudaChannelFormatDesc *format, size_t width,
					  size_t height VGPU_DEFAULT(0),
					  unsigned int flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMalloc3DArray(cudaArray_t *array,
					    const struct cudaChannelFormatDesc *format,
					    struct cudaExtent extent,
					    unsigned int flags VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaFreeArray(cudaArray_t array);
VGPU_CUDA_API cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format,
					   struct cudaExtent *extent, unsigned int *flags,
					   cudaArray_t array);
VGPU_CUDA_API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format,
					     cudaArray_const_t array);
VGPU_CUDA_API cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(
	size_t *width, const struct cudaChannelFormatDesc *format, int device);
VGPU_CUDA_API cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t dst_x, size_t dst_y,
					      const void *src, size_t pitch, size_t width,
					      size_t height, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t dst_x, size_t dst_y,
						   const void *src, size_t pitch, size_t width,
						   size_t height, enum cudaMemcpyKind kind,
						   cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemcpy2DFromArray(void *dst, size_t pitch, cudaArray_const_t src,
						size_t src_x, size_t src_y, size_t width,
						size_t height, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t pitch, cudaArray_const_t src,
						     size_t src_x, size_t src_y, size_t width,
						     size_t height, enum cudaMemcpyKind kind,
						     cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t
cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dst_x, size_t dst_y, cudaArray_const_t src,
			 size_t src_x, size_t src_y, size_t width, size_t height,
			 enum cudaMemcpyKind kind VGPU_DEFAULT(cudaMemcpyDeviceToDevice));
VGPU_CUDA_API cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t dst_x, size_t dst_y,
					    const void *src, size_t size, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t dst_x, size_t dst_y,
						 const void *src, size_t size,
						 enum cudaMemcpyKind kind,
						 cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t src_x,
					      size_t src_y, size_t size, enum cudaMemcpyKind kind);
VGPU_CUDA_API cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t src_x,
						   size_t src_y, size_t size,
						   enum cudaMemcpyKind kind,
						   cudaStream_t stream VGPU_DEFAULT(0));
VGPU_CUDA_API cudaError_t cudaMemcpyArrayToArray(
	cudaArray_t dst, size_t dst_x, size_t dst_y, cudaArray_const_t src, size_t src_x,
	size_t src_y, size_t size, enum cudaMemcpyKind kind VGPU_DEFAULT(cudaMemcpyDeviceToDevice));
VGPU_CUDA_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
						  const struct cudaResourceDesc *resource,
						  const struct cudaTextureDesc *desc,
						  const struct cudaResourceViewDesc *view);
VGPU_CUDA_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
VGPU_CUDA_API cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *desc,
							   cudaTextureObject_t object);
VGPU_CUDA_API cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *desc,
							  cudaTextureObject_t object);
VGPU_CUDA_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
						  const struct cudaResourceDesc *resource);
VGPU_CUDA_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
VGPU_CUDA_API cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *desc,
							   cudaSurfaceObject_t object);

#endif
