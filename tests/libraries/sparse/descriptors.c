// SPDX-License-Identifier: MIT
/* Descriptors give back what they were made of. */
#include <stdio.h>

#include "sample.h"

static char *memory;

#define FIELDS(V)                                            \
	struct {                                             \
		int64_t rows, cols, nnz;                     \
		V *offsets, *indices, *values;               \
		cusparseIndexType_t offset_type, index_type; \
		cusparseIndexBase_t base;                    \
		cudaDataType type;                           \
		cusparseOrder_t order;                       \
	}

static long place_of(const void *pointer)
{
	return pointer ? (const char *)pointer - memory : -1;
}

#define NOTE(call, ...)                                                                        \
	do {                                                                                   \
		char text[128];                                                                \
		int status;                                                                    \
                                                                                               \
		f = (__typeof__(f)){ 0 };                                                      \
		status = call(__VA_ARGS__);                                                    \
		snprintf(text, sizeof(text), "%d: %ld %ld %ld, %ld %ld %ld, %d %d %d %d %d",   \
			 status, (long)f.rows, (long)f.cols, (long)f.nnz, place_of(f.offsets), \
			 place_of(f.indices), place_of(f.values), f.offset_type, f.index_type, \
			 f.base, f.type, f.order);                                             \
		note_text(text, #call);                                                        \
	} while (0)

#define ARRAYS memory + 64, memory + 128, memory + 256
#define WIDE CUSPARSE_INDEX_64I
#define SHAPE &f.rows, &f.cols, &f.nnz
#define GOT_ARRAYS &f.offsets, &f.indices, &f.values

#define TRY_ALL(Const, V)                                                                          \
	do {                                                                                       \
		cusparse##Const##SpMatDescr_t csr, csc, coo, bsr;                                  \
		cusparse##Const##SpVecDescr_t sparse;                                              \
		cusparse##Const##DnVecDescr_t vector;                                              \
		cusparse##Const##DnMatDescr_t matrix;                                              \
		FIELDS(V) f;                                                                       \
                                                                                                   \
		MUST(cusparseCreate##Const##Csr(&csr, 3, 4, 5, ARRAYS, WIDE, WIDE, 1,              \
						CUDA_C_32F));                                      \
		MUST(cusparseCreate##Const##Csc(&csc, 4, 5, 6, ARRAYS, WIDE, WIDE, 0,              \
						CUDA_R_64F));                                      \
		MUST(cusparseCreate##Const##Coo(&coo, 5, 6, 7, ARRAYS, WIDE, 1, CUDA_R_16F));      \
		MUST(cusparseCreate##Const##Bsr(&bsr, 6, 7, 8, 2, 2, ARRAYS, WIDE, WIDE, 1,        \
						CUDA_R_32F, BY_ROWS));                             \
		MUST(cusparseCreate##Const##SpVec(&sparse, 9, 2, memory + 8, memory + 16, WIDE, 1, \
						  CUDA_R_64F));                                    \
		MUST(cusparseCreate##Const##DnVec(&vector, 11, memory + 24, CUDA_C_32F));          \
		MUST(cusparseCreate##Const##DnMat(&matrix, 3, 4, 6, memory + 32, CUDA_R_64F,       \
						  BY_ROWS));                                       \
		NOTE(cusparse##Const##CsrGet, csr, SHAPE, GOT_ARRAYS, &f.offset_type,              \
		     &f.index_type, &f.base, &f.type);                                             \
		NOTE(cusparse##Const##CsrGet, coo, SHAPE, GOT_ARRAYS, &f.offset_type,              \
		     &f.index_type, &f.base, &f.type);                                             \
		NOTE(cusparse##Const##CscGet, csc, SHAPE, GOT_ARRAYS, &f.offset_type,              \
		     &f.index_type, &f.base, &f.type);                                             \
		NOTE(cusparse##Const##CooGet, coo, SHAPE, GOT_ARRAYS, &f.index_type, &f.base,      \
		     &f.type);                                                                     \
		NOTE(cusparse##Const##SpVecGet, sparse, &f.rows, &f.nnz, &f.indices, &f.values,    \
		     &f.index_type, &f.base, &f.type);                                             \
		NOTE(cusparse##Const##DnVecGet, vector, &f.rows, &f.values, &f.type);              \
		NOTE(cusparse##Const##DnMatGet, matrix, SHAPE, &f.values, &f.type, &f.order);      \
		NOTE(cusparse##Const##SpMatGetValues, bsr, &f.values);                             \
		NOTE(cusparse##Const##SpVecGetValues, sparse, &f.values);                          \
		NOTE(cusparse##Const##DnVecGetValues, vector, &f.values);                          \
		NOTE(cusparse##Const##DnMatGetValues, matrix, &f.values);                          \
		NOTE(cusparseSpMatGetSize, csc, SHAPE);                                            \
		NOTE(cusparseSpMatGetSize, bsr, SHAPE);                                            \
		NOTE(cusparseSpMatGetIndexBase, csr, &f.base);                                     \
		NOTE(cusparseSpVecGetIndexBase, sparse, &f.base);                                  \
		NOTE(cusparseSpMatGetFormat, bsr, (cusparseFormat_t *)&f.order);                   \
		NOTE(cusparseDnMatGetStridedBatch, matrix, (int *)&f.order, &f.nnz);               \
	} while (0)

RECORDED_CASE(getters)
{
	MUST(cudaMalloc((void **)&memory, 1024));
	TRY_ALL(, void);
	TRY_ALL(Const, const void);
}
