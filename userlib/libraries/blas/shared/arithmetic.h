/* SPDX-License-Identifier: MIT */
/* The four types in which BLAS computes. */
#ifndef VGPU_BLAS_ARITHMETIC_H
#define VGPU_BLAS_ARITHMETIC_H

#include <complex.h>
#include <cublas_api.h>

#include "library.h"

/* A scalar in one of them. A routine that wants a real one reads its first part. */
union number {
	float _Complex narrow;
	double _Complex wide;
};

static inline void *make_number(union number *number, cudaDataType type, double _Complex value)
{
	if (type == CUDA_R_32F || type == CUDA_C_32F)
		number->narrow = value;
	else
		number->wide = value;
	return number;
}

#define NUMBER(type, value) make_number(&(union number){}, type, value)

/* clang-format off */
/*
 * Calls the routine for @type. BLAS's Fortran interface takes everything by pointer, so that one
 * list of arguments serves all four.
 */
#define BY_TYPE(type, s, d, c, z, ...)			\
	((type) == CUDA_R_32F ? s(__VA_ARGS__) :	\
	 (type) == CUDA_R_64F ? d(__VA_ARGS__) :	\
	 (type) == CUDA_C_32F ? c(__VA_ARGS__) : z(__VA_ARGS__))
#define BLAS_PAIR(type, real, other, ...) BY_TYPE(type, s##real##_, d##real##_, c##other##_, z##other##_, __VA_ARGS__)
#define BLAS(type, name, ...) BLAS_PAIR(type, name, name, __VA_ARGS__)

/* For the few loops that BLAS lacks: runs the statements with T as the type in C. */
#define AS_TYPE(name, ...) { typedef name T; __VA_ARGS__ } break
#define WITH_TYPE(type, ...)						\
	do {								\
		switch (type) {						\
		case CUDA_R_32F: AS_TYPE(float, __VA_ARGS__);		\
		case CUDA_R_64F: AS_TYPE(double, __VA_ARGS__);		\
		case CUDA_C_32F: AS_TYPE(float _Complex, __VA_ARGS__);	\
		default: AS_TYPE(double _Complex, __VA_ARGS__);		\
		}							\
	} while (0)
#define AT(view, row, column) (((T *)(view).data)[(int64_t)(column) * (view).ld + (row)])
#define CONJUGATE(value) _Generic(value, float _Complex: conjf(value), double _Complex: conj(value), default: (value))
/* clang-format on */

static inline bool is_half(cudaDataType type)
{
	return type == CUDA_R_16F || type == CUDA_R_16BF;
}

/* The type of a product's alpha and beta, or -1 if @precision is not one. */
int scale_type_of(cublasComputeType_t precision, bool is_complex);
/* Whether a product of two such @inputs can give that @output. */
bool product_is_supported(cudaDataType inputs, cudaDataType output, cublasComputeType_t precision);
/* The type that holds both a @scale and, exactly, the sums of products of integers. */
cudaDataType arithmetic_for(cudaDataType scale);

/* status.c: what both libraries say of themselves. */
int blas_version(void);
size_t blas_runtime_version(void);
cublasStatus_t blas_property(const char *call, libraryPropertyType type, int *value);
const char *blas_status_name(cublasStatus_t status);
const char *blas_status_text(cublasStatus_t status);
cublasStatus_t blas_launch_status(vgpuError_t error);

/* As expressions whose value the static analyser can see. */
#define REFUSE(call, status, ...) (vlib_refuse(call, status, __VA_ARGS__), (cublasStatus_t)(status))
#define INVALID(call, ...) REFUSE(call, CUBLAS_STATUS_INVALID_VALUE, __VA_ARGS__)
#define UNSUPPORTED(call, ...) REFUSE(call, CUBLAS_STATUS_NOT_SUPPORTED, __VA_ARGS__)
#define IS_NULL(call, pointer) INVALID(call, "%s is NULL", #pointer)
/* The status for a place on the host that the call writes to. */
#define CHECK_PLACE(call, pointer)                                \
	(!(pointer)		       ? IS_NULL(call, pointer) : \
	 VLIB_CAN_WRITE(call, pointer) ? CUBLAS_STATUS_SUCCESS :  \
					 CUBLAS_STATUS_INVALID_VALUE)

#endif
