/* SPDX-License-Identifier: MIT */
/* What the files of cuBLAS's entry points share. */
#ifndef VGPU_BLAS_H
#define VGPU_BLAS_H

#include "routines/routine.h"

enum object_kind {
	HANDLE = 1,
	XT_HANDLE,
};

struct cublasContext {
	cudaStream_t stream;
	cublasPointerMode_t pointer_mode;
	cublasAtomicsMode_t atomics_mode;
	cublasMath_t math_mode;
	cublasEmulationStrategy_t emulation;
	int sm_count;
};

/* handle.c */
cublasStatus_t check_handle(const char *call, const void *handle, enum object_kind kind);
/* Starts CUDA, and makes a zeroed handle. */
cublasStatus_t create_handle(const char *call, void **handle, enum object_kind kind, size_t size);

/* Defines the two calls that set and get a @field of a handle. @is_valid is a test of `value`. */
#define SETTING(prefix, Name, suffix, kind, Handle, Type, field, is_valid)                \
	cublasStatus_t prefix##Set##Name##suffix(Handle handle, Type value)               \
	{                                                                                 \
		cublasStatus_t status = check_handle(#prefix "Set" #Name, handle, kind);  \
		if (!status && !(is_valid))                                               \
			return INVALID(#prefix "Set" #Name, "the value is out of range"); \
		if (!status)                                                              \
			handle->field = value;                                            \
		return status;                                                            \
	}                                                                                 \
	cublasStatus_t prefix##Get##Name##suffix(Handle handle, Type *value)              \
	{                                                                                 \
		cublasStatus_t status = check_handle(#prefix "Get" #Name, handle, kind);  \
		if (!status)                                                              \
			status = CHECK_PLACE(#prefix "Get" #Name, value);                 \
		if (!status)                                                              \
			*value = handle->field;                                           \
		return status;                                                            \
	}

/* check.c: works out the rest of a call, and finds what is wrong with it. */
cublasStatus_t call_check(struct call *call);
/* types.c: a part of that. */
cublasStatus_t call_check_types(struct call *call);
/* run.c: of a call that has been checked. */
cublasStatus_t call_launch(const struct call *call, cudaStream_t stream);

/* entry.c */
void call_init(struct call *call, const char *name, const struct routine *routine);

/* clang-format off */
/* As X in a list of <cublas/calls.h>: declares a parameter, and puts it into `call`. */
#define DECLARE(kind, T, name) , __BLAS_IS_##kind(T) kind##_##name
#define TAKE(kind, T, name) TAKE_##kind(T, name, kind##_##name);

#define TYPE_OF(T) _Generic((T *)NULL, float *: CUDA_R_32F, double *: CUDA_R_64F,			\
	cuComplex *: CUDA_C_32F, cuDoubleComplex *: CUDA_C_64F, struct __half *: CUDA_R_16F,		\
	struct __nv_bfloat16 *: CUDA_R_16BF, int *: CUDA_R_32I, int64_t *: CUDA_R_64I, void *: UNKNOWN_TYPE)
#define UNKNOWN_TYPE ((cudaDataType)-1)

#define TAKE_VALUE(T, field, value)	call.field = value
#define TAKE_ENUM			TAKE_VALUE
#define TAKE_IN(T, field, value)	call.field.name = #field, call.field.address = value, call.field.type = TYPE_OF(T)
#define TAKE_OUT			TAKE_IN
#define TAKE_SCALAR			TAKE_IN
#define TAKE_RESULT			TAKE_IN
#define TAKE_INS(T, field, value)	TAKE_IN(T, field, value), call.field.is_indirect = true
#define TAKE_OUTS			TAKE_INS
#define TAKE_LD(T, field, value)	call.field.ld = value, call.field.has_ld = true
#define TAKE_INC			TAKE_LD
#define TAKE_STRIDE(T, field, value)	call.field.stride = value
#define TAKE_TYPE(T, field, value)	call.field.type = value, call.has_types = true
/* clang-format on */

#endif
