/* SPDX-License-Identifier: MIT */
/* What cuDNN's cases share. */
#ifndef VGPU_TESTS_DNN_TENSORS_H
#define VGPU_TESTS_DNN_TENSORS_H

#include <cudnn.h>

#include "recorded.h"

struct type {
	const char *name;
	cudnnDataType_t theirs;
	cudaDataType stored;
	double tolerance;
};

#define FLOAT ((struct type){ "float", CUDNN_DATA_FLOAT, CUDA_R_32F, 1e-5 })
#define DOUBLE ((struct type){ "double", CUDNN_DATA_DOUBLE, CUDA_R_64F, 1e-13 })
#define HALF ((struct type){ "half", CUDNN_DATA_HALF, CUDA_R_16F, 2e-3 })
#define BF16 ((struct type){ "bf16", CUDNN_DATA_BFLOAT16, CUDA_R_16BF, 2e-2 })

struct tensor {
	struct type type;
	int rank, lengths[5], strides[5], count;
	cudnnTensorDescriptor_t descriptor;
	void *data;
};

/* Packed in that format, with whole numbers from -2 to 2. The lengths end at a 0. */
struct tensor make_tensor(struct type type, cudnnTensorFormat_t format, const int *lengths);
cudnnHandle_t make_handle(void);
/* An alpha or a beta for tensors of the type. */
const void *scalar(struct type type, double value);

#endif
