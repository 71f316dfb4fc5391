/* SPDX-License-Identifier: MIT */
/* An array that is spread over several devices. */
#ifndef VGPU_CUDALIBXT_H
#define VGPU_CUDALIBXT_H

#include <cuda_runtime.h>

#define CUDA_XT_DESCRIPTOR_VERSION 0x01000000
#define MAX_CUDA_DESCRIPTOR_GPUS 64

typedef enum libFormat_t {
	LIB_FORMAT_CUFFT,
	LIB_FORMAT_UNDEFINED,
} libFormat;

typedef struct cudaXtDesc_t {
	int version;
	int nGPUs;
	/* For each part: its device, its address there, and its bytes. */
	int GPUs[MAX_CUDA_DESCRIPTOR_GPUS];
	void *data[MAX_CUDA_DESCRIPTOR_GPUS];
	size_t size[MAX_CUDA_DESCRIPTOR_GPUS];
	void *cudaXtState;
} cudaXtDesc;

typedef struct cudaLibXtDesc_t {
	int version;
	cudaXtDesc *descriptor;
	libFormat library;
	/* How the elements are dealt out: a cufftXtSubFormat. */
	int subFormat;
	void *libDescriptor;
} cudaLibXtDesc;

#endif
