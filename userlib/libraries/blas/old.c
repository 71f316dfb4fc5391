// SPDX-License-Identifier: MIT
/* The old interface, <cublas.h>, on the present one. */
#include <ctype.h>
#include <string.h>

#include "blas.h"

#include <cublas.h>

static cublasHandle_t the_handle;
/* Of the last call that computes. */
static _Atomic cublasStatus_t last_status;

/* The first call that needs it makes it. */
static cublasStatus_t find_handle(cublasHandle_t *handle)
{
	cublasHandle_t made;
	cublasStatus_t status;

	*handle = __atomic_load_n(&the_handle, __ATOMIC_ACQUIRE);
	if (*handle)
		return CUBLAS_STATUS_SUCCESS;
	status = cublasCreate_v2(&made);
	if (status)
		return status;
	if (__atomic_compare_exchange_n(&the_handle, handle, made, false, __ATOMIC_ACQ_REL,
					__ATOMIC_ACQUIRE))
		*handle = made;
	else
		vlib_object_destroy(made);
	return CUBLAS_STATUS_SUCCESS;
}

static cublasHandle_t handle(void)
{
	cublasHandle_t found;

	find_handle(&found);
	return found;
}

cublasStatus_t cublasInit(void)
{
	return find_handle(&(cublasHandle_t){ NULL });
}

cublasStatus_t cublasShutdown(void)
{
	cublasHandle_t old = __atomic_exchange_n(&the_handle, NULL, __ATOMIC_ACQ_REL);

	return old ? cublasDestroy_v2(old) : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetError(void)
{
	cublasStatus_t status = last_status;

	last_status = CUBLAS_STATUS_SUCCESS;
	return status;
}

cublasStatus_t cublasGetVersion(int *version)
{
	return cublasGetVersion_v2(NULL, version);
}

cublasStatus_t cublasSetKernelStream(cudaStream_t stream)
{
	return cublasSetStream_v2(handle(), stream);
}

cublasStatus_t cublasAlloc(int count, int size, void **memory)
{
	if (count <= 0 || size <= 0 || !memory)
		return INVALID(__func__, "n or elemSize is not positive, or the pointer is NULL");
	if (vlib_start(__func__))
		return CUBLAS_STATUS_NOT_INITIALIZED;
	return vgpuMalloc(memory, (size_t)count * size) ? CUBLAS_STATUS_ALLOC_FAILED :
							  CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasFree(void *memory)
{
	if (vlib_start(__func__))
		return CUBLAS_STATUS_NOT_INITIALIZED;
	return vgpuFree(memory) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

/* A letter's place among @letters is the enum's value. One that is not there is no value. */
static int value_of(char letter, const char *letters)
{
	const char *found = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;

	return found ? found - letters : -1;
}

/* clang-format off */
#define LETTERS_transa "NTC"
#define LETTERS_transb "NTC"
#define LETTERS_uplo "LU"
#define LETTERS_side "LR"
#define LETTERS_diag "NU"

#define DECLARE_OLD(kind, T, name) __BLAS_OLD_##kind(T, kind##_##name)
#define PASS(kind, T, name) , PASS_##kind(name, kind##_##name)
#define PASS_ENUM(name, value) value_of(value, LETTERS_##name)
#define PASS_SCALAR(name, value) &value
#define PASS_RESULT(name, value) &result
#define PASS_VALUE(name, value) value
#define PASS_IN PASS_VALUE
#define PASS_OUT PASS_VALUE
#define PASS_LD PASS_VALUE
#define PASS_INC PASS_VALUE

#define PARAMETERS(list, T, R) __BLAS_WITHOUT_COMMA(list(DECLARE_OLD, T, R, int))
#define OLD(name, routine, list, T, R)							\
	void cublas##name(PARAMETERS(list, T, R))					\
	{ last_status = cublas##name##_v2(handle() list(PASS, T, R, int)); }
#define OLD_RESULT(name, routine, list, T, R)						\
	R cublas##name(PARAMETERS(list, T, R))						\
	{										\
		R result = { 0 };							\
		last_status = cublas##name##_v2(handle() list(PASS, T, R, int));	\
		return result;								\
	}
#define OLD_TRMM(name, routine, list, T, R)						\
	void cublas##name(PARAMETERS(list, T, R))					\
	{ last_status = cublas##name##_v2(handle() list(PASS, T, R, int), OUT_B, LD_B); }
#define OLD_COMPLEX_ROTG(name, routine, list, T, R)					\
	void cublas##name(T *a, T b, R *c, T *s)					\
	{ last_status = cublas##name##_v2(handle(), a, &b, c, s); }

__BLAS_CALLS(__BLAS_SKIP, __BLAS_SKIP, __BLAS_SKIP, __BLAS_SKIP, OLD, OLD_RESULT)
__BLAS_ALL(OLD_TRMM, trmm, trmm, __BLAS_TRSM)
__BLAS_REAL(OLD, rotg, rotg, __BLAS_ROTG)
__BLAS_COMPLEX(OLD_COMPLEX_ROTG, rotg, rotg, __BLAS_ROTG)
__BLAS_REAL(OLD, rotmg, rotmg, __BLAS_ROTMG)
/* clang-format on */
