// SPDX-License-Identifier: MIT
/* Gives back what a descriptor was made of. */
#include "sparse.h"

#define GIVE(result, value)           \
	do {                          \
		NEED_ON_HOST(result); \
		*(result) = (value);  \
	} while (0)

/* The body of a call. @gives are statements, in which the descriptor is @a. */
#define GETTER(kind, T, gives)                               \
	{                                                    \
		const struct T *a = (const struct T *)descr; \
		const char *call = __func__;                 \
                                                             \
		NEED_OBJECT(descr, kind);                    \
		gives;                                       \
		return CUSPARSE_STATUS_SUCCESS;              \
	}

#define GIVE_VALUES              \
	GIVE(values, a->values); \
	GIVE(type, a->type)
#define GIVE_ENTRIES                     \
	GIVE(nnz, a->nnz);               \
	GIVE(index_type, a->index_type); \
	GIVE(base, a->base);             \
	GIVE_VALUES
#define GIVE_SHAPE           \
	GIVE(rows, a->rows); \
	GIVE(cols, a->cols)
#define GIVE_MATRIX(kind, first)                                                       \
	REQUIRE(a->format == CUSPARSE_FORMAT_##kind, "the matrix has another format"); \
	GIVE(first, a->offsets);                                                       \
	GIVE(indices, a->indices);                                                     \
	GIVE_SHAPE;                                                                    \
	GIVE_ENTRIES

/* clang-format off */
/* @Q qualifies what the descriptor points to. */
#define COMPRESSED(Const, Q, name, kind) \
	cusparseStatus_t cusparse##Const##name##Get(cusparse##Const##SpMatDescr_t descr, \
		int64_t *rows, int64_t *cols, int64_t *nnz, Q void **offsets, Q void **indices, \
		Q void **values, cusparseIndexType_t *offset_type, \
		cusparseIndexType_t *index_type, cusparseIndexBase_t *base, cudaDataType *type) \
	GETTER(SPARSE_MATRIX, sparse, GIVE_MATRIX(kind, offsets); GIVE(offset_type, a->index_type))

#define VALUES(Const, Q, name, kind, T) \
	cusparseStatus_t cusparse##Const##name##GetValues(cusparse##Const##name##Descr_t descr, \
		Q void **values) \
	GETTER(kind, T, GIVE(values, a->values))

#define GETTERS(Const, Q) \
	COMPRESSED(Const, Q, Csr, CSR) \
	COMPRESSED(Const, Q, Csc, CSC) \
	cusparseStatus_t cusparse##Const##CooGet(cusparse##Const##SpMatDescr_t descr, \
		int64_t *rows, int64_t *cols, int64_t *nnz, Q void **row_indices, \
		Q void **indices, Q void **values, cusparseIndexType_t *index_type, \
		cusparseIndexBase_t *base, cudaDataType *type) \
	GETTER(SPARSE_MATRIX, sparse, GIVE_MATRIX(COO, row_indices)) \
	cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t descr, \
		int64_t *size, int64_t *nnz, Q void **indices, Q void **values, \
		cusparseIndexType_t *index_type, cusparseIndexBase_t *base, cudaDataType *type) \
	GETTER(SPARSE_VECTOR, sparse, \
	       GIVE(size, a->rows); GIVE(indices, a->offsets); GIVE_ENTRIES) \
	cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t descr, \
		int64_t *size, Q void **values, cudaDataType *type) \
	GETTER(DENSE_VECTOR, dense, GIVE(size, a->rows); GIVE_VALUES) \
	cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t descr, \
		int64_t *rows, int64_t *cols, int64_t *ld, Q void **values, cudaDataType *type, \
		cusparseOrder_t *order) \
	GETTER(DENSE_MATRIX, dense, \
	       GIVE_SHAPE; GIVE(ld, a->ld); GIVE_VALUES; GIVE(order, a->order)) \
	VALUES(Const, Q, SpMat, SPARSE_MATRIX, sparse) \
	VALUES(Const, Q, SpVec, SPARSE_VECTOR, sparse) \
	VALUES(Const, Q, DnMat, DENSE_MATRIX, dense) \
	VALUES(Const, Q, DnVec, DENSE_VECTOR, dense)

GETTERS(, )
GETTERS(Const, const)

cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t descr,
					   cusparseIndexBase_t *base)
GETTER(SPARSE_VECTOR, sparse, GIVE(base, a->base))

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t descr,
					   cusparseIndexBase_t *base)
GETTER(SPARSE_MATRIX, sparse, GIVE(base, a->base))

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t descr, cusparseFormat_t *format)
GETTER(SPARSE_MATRIX, sparse, GIVE(format, a->format))

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t descr, int64_t *rows, int64_t *cols,
				      int64_t *nnz)
GETTER(SPARSE_MATRIX, sparse,
       GIVE(rows, a->rows * a->block); GIVE(cols, a->cols * a->block); GIVE(nnz, value_count(a)))

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t descr, int *batch)
GETTER(SPARSE_MATRIX, sparse, GIVE(batch, a->batch))

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t descr, int *batch,
					      int64_t *stride)
GETTER(DENSE_MATRIX, dense, GIVE(batch, a->batch); GIVE(stride, a->stride))
	/* clang-format on */
