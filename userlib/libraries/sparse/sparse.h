/* SPDX-License-Identifier: MIT */
/* What the entry points of cuSPARSE share. A helper's @call is the name of the entry point. */
#ifndef VGPU_SPARSE_H
#define VGPU_SPARSE_H

#include "host/matrix.h"

enum object_kind {
	HANDLE = 1,
	OLD_DESCRIPTOR,
	SPARSE_MATRIX,
	DENSE_MATRIX,
	SPARSE_VECTOR,
	DENSE_VECTOR,
	SPARSE_PRODUCT,
	VECTOR_SOLVE,
	MATRIX_SOLVE,
	PIVOTS,
};

struct cusparseContext {
	cudaStream_t stream;
	cusparsePointerMode_t pointer_mode;
};

struct cusparseMatDescr {
	cusparseMatrixType_t type;
	cusparseFillMode_t fill;
	cusparseDiagType_t diagonal;
	cusparseIndexBase_t base;
};

/* The descriptors of vectors are those of matrices under other names. */
#define SPARSE(descr) ((struct sparse *)(descr))
#define DENSE(descr) ((struct dense *)(descr))

/* Each of these returns from the function, which has a @call, unless all is well. */
#define REQUIRE_OR(status, condition, ...)                                                  \
	do {                                                                                \
		if (!(condition))                                                           \
			return vlib_refuse(call, 0, __VA_ARGS__), CUSPARSE_STATUS_##status; \
	} while (0)
#define REQUIRE(condition, ...) REQUIRE_OR(INVALID_VALUE, condition, __VA_ARGS__)
#define SUPPORT(condition, ...) REQUIRE_OR(NOT_SUPPORTED, condition, __VA_ARGS__)
#define NEED(pointer) REQUIRE(pointer, "%s is NULL", #pointer)
#define NEED_ON_HOST(pointer)                                 \
	do {                                                  \
		NEED(pointer);                                \
		if (!VLIB_CAN_WRITE(call, pointer))           \
			return CUSPARSE_STATUS_INVALID_VALUE; \
	} while (0)
#define NEED_SIZE(size) REQUIRE((size) >= 0, "%s is negative", #size)
#define NEED_UP_TO(value, last) \
	REQUIRE((unsigned int)(value) <= (last), "%s cannot be %d", #value, value)
#define NEED_OBJECT(object, kind) REQUIRE(vlib_object_is(object, kind), "%s is not valid", #object)
/* The older calls have another status for this. */
#define NEED_OLD_HANDLE(handle) \
	REQUIRE_OR(NOT_INITIALIZED, vlib_object_is(handle, HANDLE), "the handle is not valid")
#define TRY(expression)                                        \
	do {                                                   \
		const cusparseStatus_t failure = (expression); \
		if (failure)                                   \
			return failure;                        \
	} while (0)

/* Takes the brackets off a list of parameters that several calls share. */
#define LIST(...) __VA_ARGS__

/* What a bufferSize call answers. Nothing is kept there, but programs tell steps apart by NULL. */
#define WORK_BYTES 128

/* A number for the caller, which is on the device or on the host. */
struct answer {
	void *pointer;
	bool is_on_device;
};

/* handle.c */

cusparseStatus_t create_object(const char *call, void *result, enum object_kind kind,
			       const void *contents, size_t size);
cusparseStatus_t destroy_object(const char *call, const void *object, enum object_kind kind);
cusparseStatus_t give_work_size(const char *call, size_t *bytes);

#define LAUNCH(run, arguments, work) \
	launch(call, handle, run, &(arguments), sizeof(arguments), work)
cusparseStatus_t launch(const char *call, cusparseHandle_t handle, vlib_run_t run,
			const void *arguments, size_t size, double work);
cusparseStatus_t take_scalar(const char *call, cusparseHandle_t handle, struct vlib_scalar *scalar,
			     const char *name, const void *pointer, cudaDataType type);
cusparseStatus_t take_answer(const char *call, cusparseHandle_t handle, struct answer *answer,
			     void *pointer);
/* For launch(): an answer on the host has to be waited for. */
double work_for(const struct answer *answer, double work);
void give_answer(struct vlib_op *op, const struct answer *answer, cudaDataType type,
		 double complex value);

/* descriptors.c */

/* The matrix of an older call. */
struct sparse csr_matrix(int rows, int cols, int nnz, cudaDataType type, const void *values,
			 const int *offsets, const int *indices);
struct dense column_matrix(int64_t rows, int64_t cols, int64_t ld, cudaDataType type,
			   const void *values);
/* Checks the sizes of @a, and adds what @descr says, which must call it a general matrix. */
cusparseStatus_t take_description(const char *call, struct sparse *a, cusparseMatDescr_t descr);
/* The same, and makes it a matrix of blocks. */
cusparseStatus_t take_blocks(const char *call, struct sparse *a, cusparseMatDescr_t descr,
			     cusparseDirection_t direction, int block);
cusparseStatus_t check_operation(const char *call, cusparseOperation_t operation,
				 cudaDataType type);
bool is_float_or_double(cudaDataType type);

/* The letter in a call's name gives the type. */
#define TYPE_S CUDA_R_32F
#define TYPE_D CUDA_R_64F
#define TYPE_C CUDA_C_32F
#define TYPE_Z CUDA_C_64F

#endif
