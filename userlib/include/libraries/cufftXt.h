/* SPDX-License-Identifier: MIT */
/* cuFFT's plans for any type of element, and for several devices. */
#ifndef VGPU_CUFFTXT_H
#define VGPU_CUFFTXT_H

#include "cudalibxt.h"
#include "cufft.h"

typedef enum cufftXtSubFormat_t {
	CUFFT_XT_FORMAT_INPUT,
	CUFFT_XT_FORMAT_OUTPUT,
	CUFFT_XT_FORMAT_INPLACE,
	CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
	CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
	CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
	CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
	CUFFT_FORMAT_UNDEFINED,
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
	CUFFT_COPY_HOST_TO_DEVICE,
	CUFFT_COPY_DEVICE_TO_HOST,
	CUFFT_COPY_DEVICE_TO_DEVICE,
	CUFFT_COPY_UNDEFINED,
} cufftXtCopyType;

#define VGPU_CUFFT_XT_MANY                                                                      \
	int rank, long long *n, long long *inembed, long long istride, long long idist,         \
		cudaDataType inputtype, long long *onembed, long long ostride, long long odist, \
		cudaDataType outputtype, long long batch, size_t *work, cudaDataType executiontype

VGPU_CUFFT cufftXtMakePlanMany(cufftHandle plan, VGPU_CUFFT_XT_MANY);
VGPU_CUFFT cufftXtGetSizeMany(cufftHandle plan, VGPU_CUFFT_XT_MANY);
VGPU_CUFFT cufftXtExec(cufftHandle plan, void *in, void *out, int direction);

VGPU_CUFFT cufftXtSetGPUs(cufftHandle plan, int count, int *devices);
VGPU_CUFFT cufftXtMalloc(cufftHandle plan, cudaLibXtDesc **array, cufftXtSubFormat format);
VGPU_CUFFT cufftXtFree(cudaLibXtDesc *array);
VGPU_CUFFT cufftXtMemcpy(cufftHandle plan, void *to, void *from, cufftXtCopyType type);
VGPU_CUFFT cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out,
				    int direction);
VGPU_CUFFT cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out,
				    int direction);

#endif
