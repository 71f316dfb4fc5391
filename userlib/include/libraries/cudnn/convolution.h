/* SPDX-License-Identifier: MIT */
/* cuDNN's older calls for convolution. y is the convolution of x with w, and dy its gradient. */
#ifndef VGPU_CUDNN_CONVOLUTION_H
#define VGPU_CUDNN_CONVOLUTION_H

#include "basics.h"

/* The first turns the filter round. */
typedef enum {
	CUDNN_CONVOLUTION,
	CUDNN_CROSS_CORRELATION,
} cudnnConvolutionMode_t;

typedef enum {
	CUDNN_DEFAULT_MATH,
	CUDNN_TENSOR_OP_MATH,
	CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION,
	CUDNN_FMA_MATH,
} cudnnMathType_t;

typedef enum {
	CUDNN_NON_DETERMINISTIC,
	CUDNN_DETERMINISTIC,
} cudnnDeterminism_t;

/* vgpu computes in one way, whichever is asked for. */
typedef enum {
	CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM,
	CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
	CUDNN_CONVOLUTION_FWD_ALGO_GEMM,
	CUDNN_CONVOLUTION_FWD_ALGO_DIRECT,
	CUDNN_CONVOLUTION_FWD_ALGO_FFT,
	CUDNN_CONVOLUTION_FWD_ALGO_FFT_TILING,
	CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD,
	CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED,
	CUDNN_CONVOLUTION_FWD_ALGO_COUNT,
} cudnnConvolutionFwdAlgo_t;

typedef enum {
	CUDNN_CONVOLUTION_BWD_DATA_ALGO_0,
	CUDNN_CONVOLUTION_BWD_DATA_ALGO_1,
	CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT,
	CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT_TILING,
	CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD,
	CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD_NONFUSED,
	CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT,
} cudnnConvolutionBwdDataAlgo_t;

typedef enum {
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0,
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1,
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT,
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3,
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD,
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD_NONFUSED,
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT_TILING,
	CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT,
} cudnnConvolutionBwdFilterAlgo_t;

typedef struct cudnnConvolutionStruct *cudnnConvolutionDescriptor_t;

VGPU_CUDNN cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t *convolution);
VGPU_CUDNN cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t convolution);
VGPU_CUDNN cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int pad_h,
					   int pad_w, int stride_h, int stride_w, int dilation_h,
					   int dilation_w, cudnnConvolutionMode_t mode,
					   cudnnDataType_t type);
VGPU_CUDNN cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
					   const int pads[], const int strides[],
					   const int dilations[], cudnnConvolutionMode_t mode,
					   cudnnDataType_t type);
VGPU_CUDNN cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups);
VGPU_CUDNN cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
				       cudnnMathType_t math);
VGPU_CUDNN cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
						 cudnnTensorDescriptor_t x,
						 cudnnFilterDescriptor_t w, int *n, int *c,
						 int *height, int *width);
VGPU_CUDNN cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
						 cudnnTensorDescriptor_t x,
						 cudnnFilterDescriptor_t w, int rank,
						 int lengths[]);

/* The calls of one direction, which computes out = alpha * f(a, b) + beta * out. */
#define VGPU_CUDNN_DIRECTION(Name, Short, A, B, Out)                                             \
	typedef struct cudnnConvolution##Short##AlgoPerfStruct {                                 \
		cudnnConvolution##Short##Algo_t algo;                                            \
		cudnnStatus_t status;                                                            \
		float time;                                                                      \
		size_t memory;                                                                   \
		cudnnDeterminism_t determinism;                                                  \
		cudnnMathType_t mathType;                                                        \
		int reserved[3];                                                                 \
	} cudnnConvolution##Short##AlgoPerf_t;                                                   \
	VGPU_CUDNN cudnnGetConvolution##Name##Algorithm_v7(                                      \
		cudnnHandle_t, A, B, cudnnConvolutionDescriptor_t, Out, int room, int *count,    \
		cudnnConvolution##Short##AlgoPerf_t *choices);                                   \
	VGPU_CUDNN cudnnGetConvolution##Name##WorkspaceSize(cudnnHandle_t, A, B,                 \
							    cudnnConvolutionDescriptor_t, Out,   \
							    cudnnConvolution##Short##Algo_t,     \
							    size_t *size);                       \
	VGPU_CUDNN cudnnConvolution##Name(cudnnHandle_t, const void *alpha, A, const void *a, B, \
					  const void *b, cudnnConvolutionDescriptor_t,           \
					  cudnnConvolution##Short##Algo_t, void *work,           \
					  size_t work_size, const void *beta, Out, void *out)

/* y from x and w; dx from w and dy; dw from x and dy. */
VGPU_CUDNN_DIRECTION(Forward, Fwd, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t,
		     cudnnTensorDescriptor_t);
VGPU_CUDNN_DIRECTION(BackwardData, BwdData, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t,
		     cudnnTensorDescriptor_t);
VGPU_CUDNN_DIRECTION(BackwardFilter, BwdFilter, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t,
		     cudnnFilterDescriptor_t);

#endif
