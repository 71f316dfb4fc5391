/* SPDX-License-Identifier: MIT */
/* What the runtime API and the driver API have in common. */
#ifndef VGPU_CUDA_API_HANDLES_H
#define VGPU_CUDA_API_HANDLES_H

#include <stddef.h>

#include "qualifiers.h"

#ifdef __cplusplus
#define VGPU_CUDA_API extern "C" __attribute__((visibility("default")))
#define VGPU_DEFAULT(value) = value
#else
#define VGPU_CUDA_API __attribute__((visibility("default")))
#define VGPU_DEFAULT(value)
#endif

/* A handle of one API serves in the other. The tags are part of C++ programs' symbol names. */
typedef struct CUstream_st *cudaStream_t, *CUstream;
typedef struct CUevent_st *cudaEvent_t, *CUevent;
typedef struct CUfunc_st *cudaFunction_t, *CUfunction;
typedef struct CUkern_st *cudaKernel_t, *CUkernel;
typedef struct CUlib_st *cudaLibrary_t, *CUlibrary;
typedef struct CUmemPoolHandle_st *cudaMemPool_t, *CUmemoryPool;
typedef struct CUgraph_st *cudaGraph_t, *CUgraph;
typedef struct CUgraphNode_st *cudaGraphNode_t, *CUgraphNode;
typedef struct CUgraphExec_st *cudaGraphExec_t, *CUgraphExec;
typedef struct CUuserObject_st *cudaUserObject_t, *CUuserObject;
typedef void (*cudaHostFn_t)(void *data), (*CUhostFn)(void *data);

typedef struct CUctx_st *CUcontext;

typedef struct CUuuid_st {
	char bytes[16];
} cudaUUID_t, CUuuid;

#endif
