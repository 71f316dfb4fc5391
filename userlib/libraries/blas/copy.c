// SPDX-License-Identifier: MIT
/* Copies of vectors and matrices between the host and the device. */
#include "blas.h"

/* A vector is a matrix of one row. */
struct copy {
	int64_t rows, columns, size;
	const void *from;
	int64_t from_ld;
	void *to;
	int64_t to_ld;
};

static cublasStatus_t copy_matrix(const char *call, struct copy copy, vgpuMemcpyKind kind,
				  const cudaStream_t *stream)
{
	vgpuMemcpy3DParams params = { .dst.pointer = copy.to,
				      .src.pointer = (void *)copy.from,
				      .extent = { 0, copy.columns, 1 },
				      .kind = kind };

	if (copy.rows < 0 || copy.columns < 0 || copy.size <= 0 || copy.from_ld <= 0 ||
	    copy.to_ld <= 0)
		return INVALID(call, "a count is negative, or a size or a step is not positive");
	if (!copy.rows || !copy.columns)
		return CUBLAS_STATUS_SUCCESS;
	if (__builtin_mul_overflow(copy.rows, copy.size, &params.extent.width) ||
	    __builtin_mul_overflow(copy.from_ld, copy.size, &params.src.rowPitch) ||
	    __builtin_mul_overflow(copy.to_ld, copy.size, &params.dst.rowPitch))
		return INVALID(call, "the matrix is too large");
	if (copy.from_ld == copy.rows && copy.to_ld == copy.rows &&
	    params.extent.width <= SIZE_MAX / copy.columns) {
		params.extent = (vgpuExtent){ params.extent.width * copy.columns, 1, 1 };
		params.src.rowPitch = params.extent.width;
		params.dst.rowPitch = params.extent.width;
	}
	return vlib_copy(call, &params, stream) ? CUBLAS_STATUS_MAPPING_ERROR :
						  CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t copy_vector(const char *call, struct copy copy, vgpuMemcpyKind kind,
				  const cudaStream_t *stream)
{
	if (copy.columns < 0)
		return vlib_refuse(call, CUBLAS_STATUS_MAPPING_ERROR, "n is negative");
	return copy_matrix(call, copy, kind, stream);
}

/* clang-format off */
#define SIDES(Size) Size bytes, const void *from, Size from_ld, void *to, Size to_ld
#define COPY(rows, columns) (struct copy){ rows, columns, bytes, from, from_ld, to, to_ld }
#define COPIES(Way, kind, Size, suffix)									\
	cublasStatus_t cublas##Way##Vector##suffix(Size n, SIDES(Size))					\
	{ return copy_vector(__func__, COPY(1, n), kind, NULL); }					\
	cublasStatus_t cublas##Way##VectorAsync##suffix(Size n, SIDES(Size), cudaStream_t stream)	\
	{ return copy_vector(__func__, COPY(1, n), kind, &stream); }					\
	cublasStatus_t cublas##Way##Matrix##suffix(Size m, Size n, SIDES(Size))				\
	{ return copy_matrix(__func__, COPY(m, n), kind, NULL); }					\
	cublasStatus_t cublas##Way##MatrixAsync##suffix(Size m, Size n, SIDES(Size), cudaStream_t stream) \
	{ return copy_matrix(__func__, COPY(m, n), kind, &stream); }

COPIES(Set, vgpuMemcpyHostToDevice, int, )
COPIES(Set, vgpuMemcpyHostToDevice, int64_t, _64)
COPIES(Get, vgpuMemcpyDeviceToHost, int, )
COPIES(Get, vgpuMemcpyDeviceToHost, int64_t, _64)
/* clang-format on */
