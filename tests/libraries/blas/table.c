// SPDX-License-Identifier: MIT
/* The table of calls, as data. */
#include "trial.h"

#include <cublas.h>

/* clang-format off */
#define TYPE_OF(T) _Generic((T *)0, float *: CUDA_R_32F, double *: CUDA_R_64F, cuComplex *: CUDA_C_32F,	\
	cuDoubleComplex *: CUDA_C_64F, struct __half *: CUDA_R_16F, struct __nv_bfloat16 *: CUDA_R_16BF,	\
	int *: CUDA_R_32I, default: -1)

#define OLD_ARGUMENT(kind, T, name) OLD_##kind(T, #name)
#define OLD_VALUE(T, name) , (intptr_t)argument_of(trial, VALUE, name)
#define OLD_LD(T, name) , (intptr_t)argument_of(trial, LD, name)
#define OLD_INC(T, name) , (intptr_t)argument_of(trial, INC, name)
#define OLD_ENUM(T, name) , letter(name, (intptr_t)argument_of(trial, ENUM, name))
#define OLD_SCALAR(T, name) , *(T *)argument_of(trial, SCALAR, name)
#define OLD_IN(T, name) , argument_of(trial, IN, name)
#define OLD_OUT(T, name) , argument_of(trial, OUT, name)
#define OLD_RESULT(T, name)

static char letter(const char *name, int value)
{
	return (name[0] == 't' ? "NtC?????" : name[0] == 'u' ? "Lu??????" : name[0] == 's' ? "lR??????" : "nU??????")[value];
}

#define CALL_OLD(name, list, T, R) cublas##name(__BLAS_WITHOUT_COMMA(list(OLD_ARGUMENT, T, R, int)))
#define DEFINE_OLD(name, routine, list, T, R) \
	static int old_##name(struct trial *trial) { CALL_OLD(name, list, T, R); return cublasGetError(); }
#define DEFINE_OLD_RESULT(name, routine, list, T, R)					\
	static int old_##name(struct trial *trial)					\
	{										\
		*(R *)argument_of(trial, RESULT, "result") = CALL_OLD(name, list, T, R); \
		return cublasGetError();						\
	}

__BLAS_CALLS(__BLAS_SKIP, __BLAS_SKIP, __BLAS_SKIP, __BLAS_SKIP, DEFINE_OLD, DEFINE_OLD_RESULT)

#define PARAMETER(kind, T, name) { kind, #name, TYPE_OF(T) },
#define ROW(name, routine, list, T, R, ...) { #name, #routine, { __VA_ARGS__ }, { list(PARAMETER, T, R, int) } },
#define NARROW_ROW(name, ...) ROW(name, __VA_ARGS__, cublas##name)
#define WIDE_ROW(name, ...) ROW(name, __VA_ARGS__, cublas##name, cublas##name##_64)
#define V2_NARROW_ROW(name, ...) ROW(name, __VA_ARGS__, cublas##name##_v2)
#define V2_ROW(name, ...) ROW(name, __VA_ARGS__, cublas##name##_v2, cublas##name##_v2_64)
#define OLD_ROW(name, ...) ROW(name, __VA_ARGS__, cublas##name##_v2, cublas##name##_v2_64, old_##name)
#define XT_ROW(name, ...) ROW(Xt##name, __VA_ARGS__, cublasXt##name)
/* Its header cannot go with the old interface's. */
#define DECLARE_XT(name, ...) void cublasXt##name(void);

__BLAS_XT_CALLS(DECLARE_XT)

const struct call calls[] = { __BLAS_CALLS(NARROW_ROW, WIDE_ROW, V2_NARROW_ROW, V2_ROW, OLD_ROW, OLD_ROW) {} };
const struct call xt_calls[] = { __BLAS_XT_CALLS(XT_ROW) {} };
/* clang-format on */
