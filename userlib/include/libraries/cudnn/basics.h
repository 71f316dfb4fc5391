/* SPDX-License-Identifier: MIT */
/* cuDNN's statuses, handles and tensors. */
#ifndef VGPU_CUDNN_BASICS_H
#define VGPU_CUDNN_BASICS_H

#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdint.h>

#define CUDNN_MAJOR 9
#define CUDNN_MINOR 19
#define CUDNN_PATCHLEVEL 0
#define CUDNN_VERSION (CUDNN_MAJOR * 10000 + CUDNN_MINOR * 100 + CUDNN_PATCHLEVEL)
#define CUDNN_DIM_MAX 8

/* The thousands give the kind of error, and the rest a detail. */
#define VGPU_CUDNN_STATUSES(X)                         \
	X(SUCCESS, 0)                                  \
	X(NOT_INITIALIZED, 1001)                       \
	X(BAD_PARAM, 2000)                             \
	X(INVALID_VALUE, 2001)                         \
	X(BAD_PARAM_NULL_POINTER, 2002)                \
	X(BAD_PARAM_MISALIGNED_POINTER, 2003)          \
	X(BAD_PARAM_NOT_FINALIZED, 2004)               \
	X(BAD_PARAM_OUT_OF_BOUND, 2005)                \
	X(BAD_PARAM_SHAPE_MISMATCH, 2008)              \
	X(BAD_PARAM_ATTRIBUTE_TYPE, 2010)              \
	X(NOT_SUPPORTED, 3000)                         \
	X(INTERNAL_ERROR, 4000)                        \
	X(INTERNAL_ERROR_HOST_ALLOCATION_FAILED, 4003) \
	X(EXECUTION_FAILED, 5000)
#define VGPU_CUDNN_STATUS(name, number) CUDNN_STATUS_##name = (number),

typedef enum {
	VGPU_CUDNN_STATUSES(VGPU_CUDNN_STATUS)
	CUDNN_STATUS_ALLOC_FAILED = CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED,
} cudnnStatus_t;

typedef enum {
	CUDNN_DATA_FLOAT,
	CUDNN_DATA_DOUBLE,
	CUDNN_DATA_HALF,
	CUDNN_DATA_INT8,
	CUDNN_DATA_INT32,
	CUDNN_DATA_UINT8 = 6,
	CUDNN_DATA_BFLOAT16 = 9,
	CUDNN_DATA_INT64,
} cudnnDataType_t;

/* The order in memory. Lengths are always given as batch, channels, and then those of space. */
typedef enum {
	CUDNN_TENSOR_NCHW,
	CUDNN_TENSOR_NHWC,
	CUDNN_TENSOR_NCHW_VECT_C,
} cudnnTensorFormat_t;

typedef struct cudnnContext *cudnnHandle_t;
typedef struct cudnnTensorStruct *cudnnTensorDescriptor_t;
typedef struct cudnnFilterStruct *cudnnFilterDescriptor_t;

#define VGPU_CUDNN VGPU_CUDA_API cudnnStatus_t

VGPU_CUDA_API size_t cudnnGetVersion(void);
VGPU_CUDA_API size_t cudnnGetCudartVersion(void);
VGPU_CUDNN cudnnGetProperty(libraryPropertyType property, int *value);
VGPU_CUDA_API const char *cudnnGetErrorString(cudnnStatus_t status);
/* Why this thread's last call failed. Reading it clears it. */
VGPU_CUDA_API void cudnnGetLastErrorString(char *message, size_t size);

VGPU_CUDNN cudnnCreate(cudnnHandle_t *handle);
VGPU_CUDNN cudnnDestroy(cudnnHandle_t handle);
VGPU_CUDNN cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);
VGPU_CUDNN cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream);

VGPU_CUDNN cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t *tensor);
VGPU_CUDNN cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t tensor);
VGPU_CUDNN cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format,
				      cudnnDataType_t type, int n, int c, int h, int w);
VGPU_CUDNN cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t type,
				      int rank, const int lengths[], const int strides[]);
VGPU_CUDNN cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, int room,
				      cudnnDataType_t *type, int *rank, int lengths[],
				      int strides[]);

VGPU_CUDNN cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t *filter);
VGPU_CUDNN cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t filter);
VGPU_CUDNN cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
				      cudnnTensorFormat_t format, int k, int c, int h, int w);
VGPU_CUDNN cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
				      cudnnTensorFormat_t format, int rank, const int lengths[]);
VGPU_CUDNN cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter, int room,
				      cudnnDataType_t *type, cudnnTensorFormat_t *format, int *rank,
				      int lengths[]);

#endif
