/* SPDX-License-Identifier: MIT */
/* cuBLASLt's descriptors, and a product as it runs. */
#ifndef VGPU_BLASLT_H
#define VGPU_BLASLT_H

#include <cublasLt.h>

#include "../blas/shared/arithmetic.h"
#include "../blas/shared/operand.h"

/* Each lies in the program's opaque struct. Any value can be set, and is checked when it is used. */
struct __attribute__((may_alias)) layout {
	cudaDataType type;
	cublasLtOrder_t order;
	int64_t rows, columns, ld, stride, plane_offset;
	int32_t batch_count;
	cublasLtBatchMode_t batch_mode;
};

/* The scales of 8-bit floats. */
struct scale {
	const float *address;
	cublasLtMatmulMatrixScale_t mode;
} __attribute__((packed, aligned(4)));

struct __attribute__((may_alias)) matmul_desc {
	cublasComputeType_t precision;
	cudaDataType scale_type;
	cublasLtPointerMode_t pointer_mode;
	cublasOperation_t transa, transb, transc;
	cublasFillMode_t fill_mode;
	cublasLtEpilogue_t epilogue;
	/* A type of -1 follows from the matrices'. */
	int32_t bias_type, aux_type;
	void *bias, *aux;
	int64_t bias_stride, aux_ld, aux_stride, alpha_stride;
	float *d_amax, *aux_amax;
	struct scale a_scale, b_scale, c_scale, d_scale, aux_scale, d_out_scale;
	/* These are only kept. */
	int32_t sm_count, reserved;
	int8_t accumulates_fast;
};

struct __attribute__((may_alias)) transform_desc {
	cudaDataType scale_type;
	cublasLtPointerMode_t pointer_mode;
	cublasOperation_t transa, transb;
};

/* The bits of a cublasLtEpilogue_t. */
enum step {
	RELU = 2,
	BIAS = 4,
	RELU_GRADIENT = 8,
	BIAS_GRADIENT = 16,
	GELU = 32,
	GELU_GRADIENT = 64,
	AUX = 128,
	SUM_OF_A = 256,
	SUM_OF_B = 512,
};

/* All its matrices are in column-major order. */
struct matmul {
	struct matmul_desc desc;
	struct operand A, B, C, D, bias, aux;
	/* Factors for the rows and the columns of A times B, if the product has such. */
	struct operand row_factors, column_factors;
	struct vlib_scalar alpha, beta;
	int64_t m, n, k, batch_count;
	bool transposes[2], conjugates[2];
	cudaDataType arithmetic;
};

/* descriptor.c: for a descriptor's SetAttribute and GetAttribute. An unknown one has no size. */
struct attribute {
	size_t offset, size;
};

#define ATTRIBUTE(type, field) { offsetof(struct type, field), sizeof(((struct type *)0)->field) }

cublasStatus_t attribute_set(const char *call, void *desc, const struct attribute *table,
			     size_t count, unsigned int number, const void *value, size_t size);
cublasStatus_t attribute_get(const char *call, const void *desc, const struct attribute *table,
			     size_t count, unsigned int number, void *value, size_t size,
			     size_t *written);
cublasStatus_t check_handle(const char *call, cublasLtHandle_t handle);

/* layout.c: gives the matrix as it lies in memory, which for row-major order is its transpose. */
cublasStatus_t layout_operand(const char *call, const struct layout *layout, const char *name,
			      unsigned int access, struct operand *operand);

/* check.c: all that can be said without the pointers. */
cublasStatus_t matmul_describe(const char *call, struct matmul *matmul, cublasLtMatmulDesc_t desc,
			       cublasLtMatrixLayout_t const layouts[4]);
bool matmul_takes_types(cublasComputeType_t precision, cudaDataType scale,
			const cudaDataType types[4]);

/* The greatest magnitudes so far, over the problems of a batch. */
struct maxima {
	double d, aux;
};

/* epilogue.c: does to D what follows the product. */
void run_epilogue(struct vlib_op *op, const struct matmul *matmul, int64_t problem,
		  const struct view *a, const struct view *b, const struct view *d,
		  struct maxima *maxima);
/* The value of a scale that is one number, or 1 if there is none. */
double scale_value(struct vlib_op *op, const char *name, struct scale scale);

static inline bool is_fp8(cudaDataType type)
{
	return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2;
}

#endif
