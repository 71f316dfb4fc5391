// SPDX-License-Identifier: MIT
/* Makes descriptors of matrices and vectors, and changes them. */
#include <string.h>

#include "sparse.h"

/* No memory has this many elements, and products of it with a size of one do not overflow. */
#define MAX_COUNT (1LL << 56)

bool is_float_or_double(cudaDataType type)
{
	return vlib_type_real(type) == CUDA_R_32F || vlib_type_real(type) == CUDA_R_64F;
}

cusparseStatus_t check_operation(const char *call, cusparseOperation_t operation, cudaDataType type)
{
	NEED_UP_TO(operation, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
	REQUIRE(operation != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE || vlib_type_is_complex(type),
		"a real operand cannot be conjugated");
	return CUSPARSE_STATUS_SUCCESS;
}

struct sparse csr_matrix(int rows, int cols, int nnz, cudaDataType type, const void *values,
			 const int *offsets, const int *indices)
{
	return (struct sparse){ .format = CUSPARSE_FORMAT_CSR,
				.rows = rows,
				.cols = cols,
				.nnz = nnz,
				.block = 1,
				.offsets = (void *)offsets,
				.indices = (void *)indices,
				.values = (void *)values,
				.index_type = CUSPARSE_INDEX_32I,
				.type = type,
				.batch = 1 };
}

struct dense column_matrix(int64_t rows, int64_t cols, int64_t ld, cudaDataType type,
			   const void *values)
{
	return (struct dense){ .rows = rows,
			       .cols = cols,
			       .ld = ld,
			       .order = CUSPARSE_ORDER_COL,
			       .values = (void *)values,
			       .type = type,
			       .batch = 1 };
}

cusparseStatus_t take_description(const char *call, struct sparse *a, cusparseMatDescr_t descr)
{
	NEED_OBJECT(descr, OLD_DESCRIPTOR);
	REQUIRE_OR(MATRIX_TYPE_NOT_SUPPORTED, descr->type == CUSPARSE_MATRIX_TYPE_GENERAL,
		   "the matrix's type must be general");
	REQUIRE(a->rows >= 0 && a->cols >= 0 && a->nnz >= 0, "a size is negative");
	a->base = descr->base;
	a->fill = descr->fill;
	a->diagonal = descr->diagonal;
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t check_block(const char *call, const struct sparse *a)
{
	const double side = (double)a->block;

	REQUIRE(a->block > 0 &&
			(double)(a->rows | a->cols | a->nnz | 1) * side * side < 2 * MAX_COUNT,
		"a block cannot have the side %lld", (long long)a->block);
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t take_blocks(const char *call, struct sparse *a, cusparseMatDescr_t descr,
			     cusparseDirection_t direction, int block)
{
	TRY(take_description(call, a, descr));
	NEED_UP_TO(direction, CUSPARSE_DIRECTION_COLUMN);
	a->format = CUSPARSE_FORMAT_BSR;
	a->block = block;
	a->block_order = direction == CUSPARSE_DIRECTION_ROW ? CUSPARSE_ORDER_ROW :
							       CUSPARSE_ORDER_COL;
	return check_block(call, a);
}

static cusparseStatus_t check_values(const char *call, cudaDataType type, const void *values)
{
	const cudaDataType real = vlib_type_real(type);

	REQUIRE(is_float_or_double(type) || real == CUDA_R_16F || real == CUDA_R_16BF ||
			type == CUDA_R_8I || type == CUDA_R_32I,
		"the elements cannot have the type %d", type);
	REQUIRE((uintptr_t)values % vlib_type_size(type) == 0, "the values are misaligned");
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t check_arrays(const char *call, const struct sparse *a)
{
	REQUIRE(((uintptr_t)a->offsets | (uintptr_t)a->indices) % index_size(a) == 0,
		"the indices are misaligned");
	return check_values(call, a->type, a->values);
}

static cusparseStatus_t check_order(const char *call, cusparseOrder_t order)
{
	REQUIRE(order == CUSPARSE_ORDER_COL || order == CUSPARSE_ORDER_ROW,
		"the order cannot be %d", order);
	return CUSPARSE_STATUS_SUCCESS;
}

static bool is_index_type(cusparseIndexType_t type)
{
	return type >= CUSPARSE_INDEX_16U && type <= CUSPARSE_INDEX_64I;
}

static cusparseStatus_t check_sizes(const char *call, const struct sparse *a)
{
	const int64_t most = a->index_type == CUSPARSE_INDEX_64I ? MAX_COUNT : INT32_MAX;

	REQUIRE(a->rows >= 0 && a->cols >= 0 && a->nnz >= 0, "a size is negative");
	REQUIRE(a->rows <= most && a->cols <= most && a->nnz <= most,
		"a size is too large for the indices' type");
	REQUIRE(a->format == CUSPARSE_FORMAT_COO || a->nnz <= largest_index(a),
		"nnz is too large for the offsets' type");
	REQUIRE((__int128)a->rows * a->cols >= a->nnz, "there are more entries than places");
	return check_block(call, a);
}

/* @offset_type is the type of both arrays if they agree, as they must. */
static cusparseStatus_t create_sparse(const char *call, void *descr, enum object_kind kind,
				      struct sparse a, cusparseIndexType_t offset_type)
{
	REQUIRE(is_index_type(offset_type) && is_index_type(a.index_type),
		"the indices' type is not valid");
	SUPPORT(offset_type == a.index_type, "the offsets and the indices have different types");
	NEED_UP_TO(a.base, CUSPARSE_INDEX_BASE_ONE);
	TRY(check_sizes(call, &a) ?: check_order(call, a.block_order) ?: check_arrays(call, &a));
	return create_object(call, descr, kind, &a, sizeof(a));
}

static cusparseStatus_t create_dense(const char *call, void *descr, enum object_kind kind,
				     struct dense a, cusparseOrder_t order)
{
	a.order = order;
	TRY(check_order(call, order) ?: check_values(call, a.type, a.values));
	REQUIRE(a.rows >= 0 && a.cols >= 0 && a.rows <= MAX_COUNT && a.cols <= MAX_COUNT,
		"a size is negative or too large");
	REQUIRE(a.ld >= (order == CUSPARSE_ORDER_COL ? a.rows : a.cols),
		"the leading dimension is too small");
	return create_object(call, descr, kind, &a, sizeof(a));
}

/* From the arguments of the call that uses it. */
#define MATRIX(kind, first, second, side, order, ...)       \
	((struct sparse){ .format = CUSPARSE_FORMAT_##kind, \
			  .rows = rows,                     \
			  .cols = cols,                     \
			  .nnz = nnz,                       \
			  .block = side,                    \
			  .block_order = order,             \
			  .offsets = (void *)(first),       \
			  .indices = (void *)(second),      \
			  .values = (void *)values,         \
			  .index_type = index_type,         \
			  .base = base,                     \
			  .type = type,                     \
			  .batch = 1,                       \
			  __VA_ARGS__ })

#define COMPRESSED(Const, V, name, kind)                                                       \
	cusparseStatus_t cusparseCreate##Const##name(                                          \
		cusparse##Const##SpMatDescr_t *descr, int64_t rows, int64_t cols, int64_t nnz, \
		V *offsets, V *indices, V *values, cusparseIndexType_t offset_type,            \
		cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type)   \
	{                                                                                      \
		return create_sparse(__func__, descr, SPARSE_MATRIX,                           \
				     MATRIX(kind, offsets, indices, 1, CUSPARSE_ORDER_ROW),    \
				     offset_type);                                             \
	}

#define CREATORS(Const, V)                                                                         \
	COMPRESSED(Const, V, Csr, CSR)                                                             \
	COMPRESSED(Const, V, Csc, CSC)                                                             \
	cusparseStatus_t cusparseCreate##Const##Coo(cusparse##Const##SpMatDescr_t *descr,          \
						    int64_t rows, int64_t cols, int64_t nnz,       \
						    V *row_indices, V *indices, V *values,         \
						    cusparseIndexType_t index_type,                \
						    cusparseIndexBase_t base, cudaDataType type)   \
	{                                                                                          \
		return create_sparse(__func__, descr, SPARSE_MATRIX,                               \
				     MATRIX(COO, row_indices, indices, 1, CUSPARSE_ORDER_ROW),     \
				     index_type);                                                  \
	}                                                                                          \
	cusparseStatus_t cusparseCreate##Const##Bsr(                                               \
		cusparse##Const##SpMatDescr_t *descr, int64_t rows, int64_t cols, int64_t nnz,     \
		int64_t block_rows, int64_t block_cols, V *offsets, V *indices, V *values,         \
		cusparseIndexType_t offset_type, cusparseIndexType_t index_type,                   \
		cusparseIndexBase_t base, cudaDataType type, cusparseOrder_t order)                \
	{                                                                                          \
		const char *call = __func__;                                                       \
                                                                                                   \
		REQUIRE(block_rows == block_cols, "the blocks are not square");                    \
		return create_sparse(call, descr, SPARSE_MATRIX,                                   \
				     MATRIX(BSR, offsets, indices, block_rows, order),             \
				     offset_type);                                                 \
	}                                                                                          \
	cusparseStatus_t cusparseCreate##Const##SpVec(cusparse##Const##SpVecDescr_t *descr,        \
						      int64_t size, int64_t nnz, V *indices,       \
						      V *values, cusparseIndexType_t index_type,   \
						      cusparseIndexBase_t base, cudaDataType type) \
	{                                                                                          \
		const int64_t rows = size, cols = 1;                                               \
                                                                                                   \
		return create_sparse(__func__, descr, SPARSE_VECTOR,                               \
				     MATRIX(COO, indices, NULL, 1, CUSPARSE_ORDER_ROW,             \
					    .has_only_rows = true),                                \
				     index_type);                                                  \
	}                                                                                          \
	cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *descr,        \
						      int64_t size, V *values, cudaDataType type)  \
	{                                                                                          \
		return create_dense(__func__, descr, DENSE_VECTOR,                                 \
				    column_matrix(size, 1, size, type, values),                    \
				    CUSPARSE_ORDER_COL);                                           \
	}                                                                                          \
	cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t *descr,        \
						      int64_t rows, int64_t cols, int64_t ld,      \
						      V *values, cudaDataType type,                \
						      cusparseOrder_t order)                       \
	{                                                                                          \
		return create_dense(__func__, descr, DENSE_MATRIX,                                 \
				    column_matrix(rows, cols, ld, type, values), order);           \
	}

CREATORS(, void)
CREATORS(Const, const void)

#define DESCRIPTOR(name, kind, AS)                                                              \
	cusparseStatus_t cusparseDestroy##name(cusparseConst##name##Descr_t descr)              \
	{                                                                                       \
		return destroy_object(__func__, descr, kind);                                   \
	}                                                                                       \
	cusparseStatus_t cusparse##name##SetValues(cusparse##name##Descr_t descr, void *values) \
	{                                                                                       \
		const char *call = __func__;                                                    \
                                                                                                \
		NEED_OBJECT(descr, kind);                                                       \
		TRY(check_values(call, AS(descr)->type, values));                               \
		AS(descr)->values = values;                                                     \
		return CUSPARSE_STATUS_SUCCESS;                                                 \
	}

DESCRIPTOR(SpMat, SPARSE_MATRIX, SPARSE)
DESCRIPTOR(SpVec, SPARSE_VECTOR, SPARSE)
DESCRIPTOR(DnMat, DENSE_MATRIX, DENSE)
DESCRIPTOR(DnVec, DENSE_VECTOR, DENSE)

static cusparseStatus_t set_pointers(const char *call, cusparseSpMatDescr_t descr,
				     cusparseFormat_t format, void *offsets, void *indices,
				     void *values)
{
	struct sparse a;

	NEED_OBJECT(descr, SPARSE_MATRIX);
	a = *SPARSE(descr);
	REQUIRE(a.format == format, "the matrix has another format");
	a.offsets = offsets;
	a.indices = indices;
	a.values = values;
	TRY(check_arrays(call, &a));
	*SPARSE(descr) = a;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t descr, void *offsets, void *indices,
					void *values)
{
	return set_pointers(__func__, descr, CUSPARSE_FORMAT_CSR, offsets, indices, values);
}

cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t descr, void *offsets, void *indices,
					void *values)
{
	return set_pointers(__func__, descr, CUSPARSE_FORMAT_CSC, offsets, indices, values);
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t descr, void *row_indices,
					void *indices, void *values)
{
	return set_pointers(__func__, descr, CUSPARSE_FORMAT_COO, row_indices, indices, values);
}

/* With a stride of 0, the items share an array. */
static cusparseStatus_t check_stride(const char *call, int batch, int64_t stride, __int128 count)
{
	REQUIRE(batch > 0, "a batch cannot have %d items", batch);
	REQUIRE(!stride || stride >= count, "a stride of %lld is too small", (long long)stride);
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t set_batch(const char *call, cusparseSpMatDescr_t descr,
				  cusparseFormat_t format, int batch, int64_t offset_stride,
				  int64_t index_stride, int64_t value_stride)
{
	struct sparse *a = SPARSE(descr);

	NEED_OBJECT(descr, SPARSE_MATRIX);
	REQUIRE(a->format == format ||
			(a->format == CUSPARSE_FORMAT_CSC && format == CUSPARSE_FORMAT_CSR),
		"the matrix has another format");
	TRY(check_stride(call, batch, offset_stride,
			 format == CUSPARSE_FORMAT_COO ? a->nnz : major_count(a) + 1));
	TRY(check_stride(call, batch, index_stride, a->nnz));
	TRY(check_stride(call, batch, value_stride, value_count(a)));
	a->batch = batch;
	a->offset_stride = offset_stride;
	a->index_stride = index_stride;
	a->value_stride = value_stride;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t descr, int batch, int64_t stride)
{
	return set_batch(__func__, descr, CUSPARSE_FORMAT_COO, batch, stride, stride, stride);
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t descr, int batch,
					    int64_t offset_stride, int64_t stride)
{
	return set_batch(__func__, descr, CUSPARSE_FORMAT_CSR, batch, offset_stride, stride,
			 stride);
}

cusparseStatus_t cusparseBsrSetStridedBatch(cusparseSpMatDescr_t descr, int batch,
					    int64_t offset_stride, int64_t index_stride,
					    int64_t value_stride)
{
	return set_batch(__func__, descr, CUSPARSE_FORMAT_BSR, batch, offset_stride, index_stride,
			 value_stride);
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t descr, int batch, int64_t stride)
{
	struct dense *a = DENSE(descr);
	const char *call = __func__;

	NEED_OBJECT(descr, DENSE_MATRIX);
	TRY(check_stride(call, batch, batch > 1 ? stride : 0, (__int128)a->rows * a->cols));
	a->batch = batch;
	a->stride = stride;
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t check_attribute(const char *call, cusparseConstSpMatDescr_t descr,
					cusparseSpMatAttribute_t attribute, const void *data,
					size_t size)
{
	NEED_OBJECT(descr, SPARSE_MATRIX);
	NEED_UP_TO(attribute, CUSPARSE_SPMAT_DIAG_TYPE);
	NEED_ON_HOST(data);
	REQUIRE(size == sizeof(int), "the attribute does not have %zu bytes", size);
	return CUSPARSE_STATUS_SUCCESS;
}

static void *attribute_of(struct sparse *a, cusparseSpMatAttribute_t attribute)
{
	return attribute == CUSPARSE_SPMAT_FILL_MODE ? (void *)&a->fill : (void *)&a->diagonal;
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t descr,
					   cusparseSpMatAttribute_t attribute, void *data,
					   size_t size)
{
	TRY(check_attribute(__func__, descr, attribute, data, size));
	memcpy(attribute_of(SPARSE(descr), attribute), data, size);
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t descr,
					   cusparseSpMatAttribute_t attribute, void *data,
					   size_t size)
{
	TRY(check_attribute(__func__, descr, attribute, data, size));
	memcpy(data, attribute_of(SPARSE(descr), attribute), size);
	return CUSPARSE_STATUS_SUCCESS;
}
