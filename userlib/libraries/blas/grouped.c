// SPDX-License-Identifier: MIT
/* Groups of batched products. Each group is a call of its own. */
#include "blas.h"

/* The program's arrays have an entry for each group, and those of pointers for each problem. */
struct groups {
	const char *name;
	const cublasOperation_t *transa, *transb;
	const void *m, *n, *k, *alpha, *A, *lda, *B, *ldb, *beta, *C, *ldc, *sizes;
	int64_t count;
	size_t size_of_sizes;
	cudaDataType types[3];
	cublasComputeType_t precision;
};

static int64_t size_at(const struct groups *groups, const void *sizes, int64_t i)
{
	return groups->size_of_sizes == sizeof(int) ? ((const int *)sizes)[i] :
						      ((const int64_t *)sizes)[i];
}

static struct operand matrices(const char *name, const void *array, uint64_t first, int64_t ld,
			       cudaDataType type)
{
	return (struct operand){
		name,		(void *)((uintptr_t)array + first * sizeof(void *)),
		.ld = ld,	.type = type,
		.has_ld = true, .is_indirect = true
	};
}

static cublasStatus_t describe(struct call *call, const struct groups *groups, int64_t i,
			       uint64_t first)
{
	size_t scalar = vlib_type_size(
		scale_type_of(groups->precision, vlib_type_is_complex(groups->types[2])));

	if (!scalar)
		return UNSUPPORTED(groups->name, "%d is not a compute type", groups->precision);
	call_init(call, groups->name, &blas_gemm);
	call->transa = groups->transa[i];
	call->transb = groups->transb[i];
	call->m = size_at(groups, groups->m, i);
	call->n = size_at(groups, groups->n, i);
	call->k = size_at(groups, groups->k, i);
	call->batchCount = size_at(groups, groups->sizes, i);
	call->A = matrices("A", groups->A, first, size_at(groups, groups->lda, i),
			   groups->types[0]);
	call->B = matrices("B", groups->B, first, size_at(groups, groups->ldb, i),
			   groups->types[1]);
	call->C = matrices("C", groups->C, first, size_at(groups, groups->ldc, i),
			   groups->types[2]);
	call->alpha = (struct operand){ "alpha", groups->alpha + i * scalar, .type = UNKNOWN_TYPE };
	call->beta = (struct operand){ "beta", groups->beta + i * scalar, .type = UNKNOWN_TYPE };
	call->computeType = groups->precision;
	call->has_types = true;
	return call->batchCount < 0 ? INVALID(call->name, "a group's size is negative") :
				      call_check(call);
}

/* The first pass only checks, so that a call which is refused has launched nothing. */
static cublasStatus_t multiply_groups(cublasHandle_t handle, const struct groups *groups)
{
	cublasStatus_t status = check_handle(groups->name, handle, HANDLE);
	struct call call;

	if (status || !groups->count)
		return status;
	if (groups->count < 0 || !groups->transa || !groups->transb || !groups->m || !groups->n ||
	    !groups->k || !groups->alpha || !groups->lda || !groups->ldb || !groups->beta ||
	    !groups->ldc || !groups->sizes)
		return INVALID(groups->name, "group_count is negative, or an array is NULL");
	if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
		return UNSUPPORTED(groups->name, "the pointer mode must be the host's");
	for (int pass = 0; pass < 2; pass++) {
		for (uint64_t i = 0, first = 0; i < (uint64_t)groups->count; i++) {
			status = describe(&call, groups, i, first);
			if (!status && pass)
				status = call_launch(&call, handle->stream);
			if (status)
				return status;
			first += call.batchCount;
		}
	}
	return CUBLAS_STATUS_SUCCESS;
}

/* clang-format off */
#define GROUPED(symbol, T, Size, TYPE, PRECISION, ...)							\
	cublasStatus_t symbol(cublasHandle_t handle, const cublasOperation_t *transa,			\
			      const cublasOperation_t *transb, const Size *m, const Size *n, const Size *k, \
			      const T *alpha, const T *const *A TYPE(a), const Size *lda,		\
			      const T *const *B TYPE(b), const Size *ldb, const T *beta,		\
			      T *const *C TYPE(c), const Size *ldc, Size count, const Size *sizes PRECISION()) \
	{												\
		return multiply_groups(handle, &(struct groups){ #symbol, transa, transb, m, n, k, alpha, A,	\
				       lda, B, ldb, beta, C, ldc, sizes, count, sizeof(Size), __VA_ARGS__ });	\
	}
#define NOTHING(...)
#define A_TYPE(name) , cudaDataType name
#define A_PRECISION() , cublasComputeType_t precision
#define ALL_GROUPED(Size, suffix)									\
	GROUPED(cublasSgemmGroupedBatched##suffix, float, Size, NOTHING, NOTHING,			\
		{ CUDA_R_32F, CUDA_R_32F, CUDA_R_32F }, CUBLAS_COMPUTE_32F)				\
	GROUPED(cublasDgemmGroupedBatched##suffix, double, Size, NOTHING, NOTHING,			\
		{ CUDA_R_64F, CUDA_R_64F, CUDA_R_64F }, CUBLAS_COMPUTE_64F)				\
	GROUPED(cublasGemmGroupedBatchedEx##suffix, void, Size, A_TYPE, A_PRECISION, { a, b, c }, precision)

ALL_GROUPED(int, )
ALL_GROUPED(int64_t, _64)
/* clang-format on */
