// SPDX-License-Identifier: MIT
/* Descriptors, and each call with bad arguments. */
#include "../sweep.h"
#include "sample.h"

#define H OR_NULL(handle)
#define SIZE(n) VARY(n, -1, 0)
#define OP(name) VARY(name, 1, 2, 3)
#define COMPUTE VARY(type, CUDA_R_64F)
#define INDEX(name) VARY(name, 0, CUSPARSE_INDEX_16U, CUSPARSE_INDEX_64I)
#define BASE VARY(base, 2)
#define ALPHA OR_NULL(&alpha)
#define BETA OR_NULL(&beta)
/* NULL, or an operand of another size */
#define OPERAND(name, other) OR_OTHER(name, NULL, other)

static const int m = 4, n = 4, nnz = 4, ld = 4, base, op_a, op_b, algorithm, direction, policy;
static const int type = CUDA_R_32F, narrow = CUSPARSE_INDEX_32I, order = BY_COLUMNS, block = 2;
static const float alpha = 1, beta;
static void *offsets, *indices, *values, *out_offsets, *out_indices, *out, *in;
static cusparseSpMatDescr_t a, c, odd_a;
static cusparseDnMatDescr_t b, d, odd_b;
static cusparseDnVecDescr_t x, y, odd_x;
static cusparseMatDescr_t descr, symmetric;

static void start(void)
{
	float ones[64];

	for (int i = 0; i < 64; i++)
		ones[i] = 1;
	start_sparse();
	offsets = sweep_fixture((int[]){ 0, 1, 2, 3, 4, 4 }, sizeof(int[6]));
	out_offsets = sweep_fixture((int[]){ 0, 1, 2, 3, 4, 4 }, sizeof(int[6]));
	indices = sweep_fixture((int[]){ 0, 1, 2, 3 }, sizeof(int[4]));
	out_indices = sweep_fixture((int[]){ 0, 1, 2, 3 }, sizeof(int[4]));
	values = sweep_fixture(ones, sizeof(ones));
	in = sweep_fixture(ones, sizeof(ones));
	out = sweep_fixture(ones, sizeof(ones));
	MUST(cusparseCreateCsr(&a, m, n, nnz, offsets, indices, values, narrow, narrow, base,
			       type));
	MUST(cusparseCreateCsr(&odd_a, 5, 6, nnz, offsets, indices, values, narrow, narrow, base,
			       type));
	MUST(cusparseCreateCsr(&c, m, n, nnz, out_offsets, out_indices, out, narrow, narrow, base,
			       type));
	MUST(cusparseCreateDnMat(&b, m, n, ld, in, type, order));
	MUST(cusparseCreateDnMat(&d, m, n, ld, out, type, order));
	MUST(cusparseCreateDnMat(&odd_b, 5, 5, 5, in, type, order));
	MUST(cusparseCreateDnVec(&x, n, in, type));
	MUST(cusparseCreateDnVec(&y, n, out, type));
	MUST(cusparseCreateDnVec(&odd_x, 5, in, type));
	MUST(cusparseCreateMatDescr(&descr));
	MUST(cusparseCreateMatDescr(&symmetric));
	MUST(cusparseSetMatType(symmetric, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
}

RECORDED_CASE(settings)
{
	cusparsePointerMode_t mode;
	cudaStream_t stream, got;
	int value;

	start();
	for (int status = 0; status <= 12; status++) {
		note_text(cusparseGetErrorName(status), "name of %d", status);
		note_text(cusparseGetErrorString(status), "text of %d", status);
	}
	SWEEP(cusparseGetVersion, H, OR_NULL(&value));
	note_number(value, "version");
	SWEEP(cusparseGetProperty, VARY(MINOR_VERSION, 3), OR_NULL(&value));
	note_number(value, "minor version");
	MUST(cudaStreamCreate(&stream));
	SWEEP(cusparseSetStream, H, stream);
	SWEEP(cusparseGetStream, H, OR_NULL(&got));
	EXPECT(got == stream);
	SWEEP(cusparseSetPointerMode, H, VARY(1, 2));
	SWEEP(cusparseGetPointerMode, H, OR_NULL(&mode));
	SWEEP(cusparseSetMatType, OR_NULL(descr), VARY(3, 4));
	SWEEP(cusparseSetMatFillMode, OR_NULL(descr), VARY(1, 2));
	SWEEP(cusparseSetMatDiagType, OR_NULL(descr), VARY(1, 2));
	SWEEP(cusparseSetMatIndexBase, OR_NULL(descr), VARY(1, 2));
	SWEEP(cusparseGetMatType, OR_NULL(descr));
	SWEEP(cusparseGetMatFillMode, OR_NULL(descr));
	SWEEP(cusparseGetMatDiagType, OR_NULL(descr));
	SWEEP(cusparseGetMatIndexBase, OR_NULL(descr));
	SWEEP(cusparseDestroyMatDescr, OR_NULL(descr));
	SWEEP(cusparseCreateMatDescr, OR_NULL(&descr));
	SWEEP(cusparseDestroyCsrilu02Info, NULL);
	SWEEP(cusparseDestroyBsrsv2Info, NULL);
	SWEEP(cusparseSpSV_destroyDescr, NULL);
	SWEEP(cusparseSpSM_destroyDescr, NULL);
	SWEEP(cusparseSpGEMM_destroyDescr, NULL);
	SWEEP(cusparseDestroy, H);
	SWEEP(cusparseCreate, OR_NULL(&handle));
}

RECORDED_CASE(descriptor_arguments)
{
	cusparseSpMatDescr_t coo, csc, bsr, made;
	cusparseSpVecDescr_t v;
	int value;

	start();
#define TYPE VARY(type, CUDA_R_8U, CUDA_R_64I, 99)
#define COUNT VARY(nnz, -1, 0, 17)
#define ARRAYS OR_NULL(offsets), OR_NULL(indices), OPERAND(values, (char *)values + 1)
	SWEEP(cusparseCreateCsr, OR_NULL(&made), SIZE(m), VARY((int64_t)n, -1, 0, 1L << 32), COUNT,
	      ARRAYS, INDEX(narrow), INDEX(narrow), BASE, TYPE);
	SWEEP(cusparseCreateCsr, &made, VARY(m, 0), VARY(n, 0), 0, OR_NULL(offsets), NULL, NULL,
	      narrow, narrow, base, type);
	SWEEP(cusparseCreateCsc, OR_NULL(&made), SIZE(m), SIZE(n), COUNT, ARRAYS, INDEX(narrow),
	      INDEX(narrow), BASE, TYPE);
	SWEEP(cusparseCreateCoo, OR_NULL(&made), SIZE(m), SIZE(n), COUNT, ARRAYS, INDEX(narrow),
	      BASE, TYPE);
	SWEEP(cusparseCreateBsr, OR_NULL(&made), SIZE(m), SIZE(n), COUNT, VARY(block, 0, 1, 3),
	      VARY(block, -1), ARRAYS, INDEX(narrow), INDEX(narrow), BASE, TYPE, VARY(order, 0));
	SWEEP(cusparseCreateSpVec, OR_NULL(&v), SIZE(n), COUNT, OR_NULL(indices), OR_NULL(values),
	      INDEX(narrow), BASE, TYPE);
	SWEEP(cusparseCreateDnVec, OR_NULL(&x), SIZE(n), OR_NULL(values), TYPE);
	SWEEP(cusparseCreateDnVec, &y, 0, NULL, type);
	SWEEP(cusparseCreateDnMat, OR_NULL(&d), SIZE(m), SIZE(n), VARY(ld, 0, 3), OR_NULL(values),
	      TYPE, VARY(order, 0, 2));
	SWEEP(cusparseCreateDnMat, &d, 0, VARY(n, 0), VARY(ld, -1, 0), NULL, type, VARY(order, 2));
	MUST(cusparseCreateCoo(&coo, m, n, nnz, indices, indices, values, narrow, base, type));
	MUST(cusparseCreateCsc(&csc, m, n, nnz, offsets, indices, values, narrow, narrow, base,
			       type));
	MUST(cusparseCreateBsr(&bsr, m, n, nnz, 2, 2, offsets, indices, values, narrow, narrow,
			       base, type, order));
	MUST(cusparseCreateSpVec(&v, n, nnz, indices, values, narrow, base, type));
	MUST(cusparseCreateDnVec(&x, n, in, type));
	SWEEP(cusparseCsrSetPointers, OPERAND(a, coo), ARRAYS);
	SWEEP(cusparseCscSetPointers, OPERAND(csc, a), ARRAYS);
	SWEEP(cusparseCooSetPointers, OPERAND(coo, a), ARRAYS);
	SWEEP(cusparseSpMatSetValues, OR_NULL(a), OR_NULL(values));
	SWEEP(cusparseDnMatSetValues, OR_NULL(b), OR_NULL(values));
	SWEEP(cusparseDnVecSetValues, OR_NULL(x), OR_NULL(values));
	SWEEP(cusparseSpVecSetValues, OR_NULL(v), OR_NULL(values));
	SWEEP(cusparseCsrSetStridedBatch, OPERAND(a, coo), VARY(2, -1, 0), VARY(5, -1, 0, 1),
	      VARY(4, -1, 0, 1));
	SWEEP(cusparseCooSetStridedBatch, OPERAND(coo, a), VARY(2, -1, 0), VARY(4, -1, 0, 1));
	SWEEP(cusparseBsrSetStridedBatch, OPERAND(bsr, a), VARY(2, -1, 0), VARY(5, -1, 0, 1),
	      VARY(4, -1, 0, 1), VARY(16, -1, 0, 1));
	SWEEP(cusparseDnMatSetStridedBatch, OR_NULL(b), VARY(2, -1, 0), VARY(16, -1, 0, 1));
	SWEEP(cusparseDnMatSetStridedBatch, b, 1, VARY(16, -1, 1));
	SWEEP(cusparseCsrSetStridedBatch, a, 1, VARY(5, 1), VARY(4, 1));
	value = 1;
	SWEEP(cusparseSpMatSetAttribute, OR_NULL(a), VARY(0, 2), OPERAND(&value, &block),
	      VARY(4, 8));
	SWEEP(cusparseSpMatGetAttribute, OR_NULL(a), VARY(0, 2), OR_NULL(&value), VARY(4, 8));
	SWEEP(cusparseSpMatGetStridedBatch, OR_NULL(a), OR_NULL(&value));
	SWEEP(cusparseDestroySpMat, OR_NULL(a));
	SWEEP(cusparseDestroySpVec, OR_NULL(v));
	SWEEP(cusparseDestroyDnMat, OR_NULL(b));
	SWEEP(cusparseDestroyDnVec, OR_NULL(x));
}

RECORDED_CASE(product_arguments)
{
	cusparseSpMatDescr_t coo;

	start();
	MUST(cusparseCreateCoo(&coo, m, n, nnz, indices, indices, values, narrow, base, type));
#define SPMV                                                                               \
	H, OP(op_a), ALPHA, OPERAND(a, odd_a), OPERAND(x, odd_x), BETA, OPERAND(y, odd_x), \
		COMPUTE, VARY(algorithm, 1, 2, 3, 4, 5, 6, 7)
	SWEEP(cusparseSpMV_bufferSize, SPMV, OR_NULL(&bytes));
	SWEEP(cusparseSpMV, SPMV, work);
	SWEEP(cusparseSpMV, handle, op_a, &alpha, coo, x, &beta, y, type,
	      VARY(algorithm, 1, 2, 3, 4, 5, 6), work);
#define SPMM                                                                      \
	H, OP(op_a), OP(op_b), ALPHA, OPERAND(a, odd_a), OPERAND(b, odd_b), BETA, \
		OPERAND(d, odd_b), COMPUTE
	SWEEP(cusparseSpMM_bufferSize, SPMM, VARY(algorithm, 1, 2, 3, 4, 5, 6, 7, 12, 13, 14),
	      OR_NULL(&bytes));
	SWEEP(cusparseSpMM, SPMM, VARY(algorithm, 1, 4, 6, 7), work);
	SWEEP(cusparseSpMM, handle, op_a, op_b, &alpha, coo, b, &beta, d, type,
	      VARY(algorithm, 1, 2, 3, 4, 5, 6, 12, 13, 14), work);
#define SDDMM                                                                     \
	H, OP(op_a), OP(op_b), ALPHA, OPERAND(b, odd_b), OPERAND(b, odd_b), BETA, \
		OPERAND(c, odd_a), COMPUTE, VARY(algorithm, 1)
	SWEEP(cusparseSDDMM_bufferSize, SDDMM, OR_NULL(&bytes));
	SWEEP(cusparseSDDMM, SDDMM, work);
	MUST(cusparseDnMatSetStridedBatch(b, 2, 16));
	SWEEP(cusparseSpMM, handle, op_a, op_b, &alpha, a, b, &beta, d, type, algorithm, work);
	SWEEP(cusparseSDDMM, handle, op_a, op_b, &alpha, b, b, &beta, c, type, algorithm, work);
}

RECORDED_CASE(sparse_product_arguments)
{
	cusparseSpGEMMDescr_t gemm;
	cusparseSpMatDescr_t coo, wide;

	start();
	MUST(cusparseCreateCoo(&coo, m, n, nnz, indices, indices, values, narrow, base, type));
	MUST(cusparseCreateCsr(&wide, m, n, nnz, offsets, indices, values, narrow + 1, narrow + 1,
			       base, type));
	MUST(cusparseSpGEMM_createDescr(&gemm));
	SWEEP(cusparseSpGEMM_workEstimation, H, OP(op_a), OP(op_b), ALPHA, OPERAND(a, odd_a),
	      OR_OTHER(a, coo, wide), BETA, OPERAND(c, odd_a), COMPUTE,
	      VARY(algorithm, 1, 2, 3, 4, 5, 6), OR_NULL(gemm), OR_NULL(&bytes), NULL);
	SWEEP(cusparseSpGEMM_workEstimation, handle, op_a, op_b, &alpha, wide, wide, &beta, wide,
	      type, algorithm, gemm, &bytes, NULL);
}

RECORDED_CASE(vector_arguments)
{
	cusparseDnVecDescr_t doubles, few;
	cusparseSpVecDescr_t v;
	float result;

	start();
	MUST(cusparseCreateSpVec(&v, n, nnz, indices, values, narrow, base, type));
	MUST(cusparseCreateDnVec(&doubles, n, in, CUDA_R_64F));
	MUST(cusparseCreateDnVec(&few, 3, in, type));
#define DENSE OR_OTHER(y, NULL, odd_x, few, doubles)
	SWEEP(cusparseGather, H, DENSE, OR_NULL(v));
	SWEEP(cusparseScatter, H, OR_NULL(v), DENSE);
	SWEEP(cusparseAxpby, H, ALPHA, OR_NULL(v), BETA, DENSE);
	SWEEP(cusparseSpVV, H, OP(op_a), OR_NULL(v), DENSE, OR_NULL(&result), COMPUTE, work);
}

RECORDED_CASE(solve_arguments)
{
	cusparseSpSVDescr_t sv;
	cusparseSpSMDescr_t sm;

	start();
	MUST(cusparseSpSV_createDescr(&sv));
	MUST(cusparseSpSM_createDescr(&sm));
	SWEEP(cusparseSpSV_bufferSize, H, OP(op_a), ALPHA, OPERAND(a, odd_a), OPERAND(x, odd_x),
	      OPERAND(y, odd_x), COMPUTE, VARY(algorithm, 1), OR_NULL(sv), OR_NULL(&bytes));
	SWEEP(cusparseSpSV_analysis, H, op_a, ALPHA, OPERAND(a, odd_a), OPERAND(x, odd_x),
	      OPERAND(y, odd_x), COMPUTE, algorithm, OR_NULL(sv), work);
	MUST(cusparseSpSV_analysis(handle, op_a, &alpha, a, x, y, type, algorithm, sv, work));
	SWEEP(cusparseSpSV_solve, H, op_a, ALPHA, OR_NULL(a), OPERAND(x, odd_x), OPERAND(y, odd_x),
	      COMPUTE, algorithm, OR_NULL(sv));
	SWEEP(cusparseSpSV_updateMatrix, H, OR_NULL(sv), OR_NULL(values), VARY(0, 2));
	SWEEP(cusparseSpSM_bufferSize, H, OP(op_a), OP(op_b), ALPHA, OPERAND(a, odd_a),
	      OPERAND(b, odd_b), OPERAND(d, odd_b), COMPUTE, VARY(algorithm, 1), OR_NULL(sm),
	      OR_NULL(&bytes));
}

#define DESCR OPERAND(descr, symmetric)

RECORDED_CASE(conversion_arguments)
{
	int count;

	start();
	SWEEP(cusparseSparseToDense, H, OPERAND(a, odd_a), OR_NULL(d), VARY(algorithm, 1), work);
	SWEEP(cusparseDenseToSparse_bufferSize, H, OPERAND(b, odd_b), OR_NULL(c),
	      VARY(algorithm, 1), OR_NULL(&bytes));
	SWEEP(cusparseXcoo2csr, H, indices, SIZE(nnz), SIZE(m), out_offsets, BASE);
	SWEEP(cusparseXcsr2coo, H, offsets, SIZE(nnz), SIZE(m), out_indices, BASE);
	SWEEP(cusparseCreateIdentityPermutation, H, SIZE(n), out_indices);
	SWEEP(cusparseCsr2cscEx2, H, SIZE(m), SIZE(n), SIZE(nnz), OR_NULL(values), OR_NULL(offsets),
	      OR_NULL(indices), OR_NULL(out), OR_NULL(out_offsets), OR_NULL(out_indices),
	      VARY(type, CUDA_R_32I, 99), VARY(1, 2), BASE, VARY(1, 0, 2), work);
	SWEEP(cusparseCsr2cscEx2_bufferSize, H, SIZE(m), n, nnz, OR_NULL(values), OR_NULL(offsets),
	      indices, OR_NULL(out), OR_NULL(out_offsets), out_indices, type, 1, base, 1,
	      OR_NULL(&bytes));
	SWEEP(cusparseSnnz, H, VARY(direction, 2), SIZE(m), SIZE(n), OR_OTHER(descr, symmetric), in,
	      VARY(ld, 3), out_indices, &count);
	SWEEP(cusparseSnnz_compress, H, SIZE(m), OR_OTHER(descr, symmetric), values, offsets,
	      out_indices, &count, VARY(0, -1));
}

RECORDED_CASE(sort_arguments)
{
	start();
	SWEEP(cusparseXcoosort_bufferSizeExt, H, SIZE(m), SIZE(n), SIZE(nnz), OR_NULL(indices),
	      out_indices, OR_NULL(&bytes));
	SWEEP(cusparseXcsrsort_bufferSizeExt, H, SIZE(m), SIZE(n), SIZE(nnz), OR_NULL(offsets),
	      indices, OR_NULL(&bytes));
	SWEEP(cusparseXcsrsort, H, SIZE(m), SIZE(n), SIZE(nnz), OR_OTHER(descr, symmetric), offsets,
	      indices, out_indices, OR_NULL(work));
	SWEEP(cusparseXcoosortByRow, H, SIZE(m), SIZE(n), SIZE(nnz), indices, out_indices,
	      out_offsets, OR_NULL(work));
}

RECORDED_CASE(sum_arguments)
{
	int count;

	start();
	SWEEP(cusparseXcsrgeam2Nnz, H, SIZE(m), SIZE(n), DESCR, VARY(nnz, -1), offsets, indices,
	      descr, nnz, offsets, indices, DESCR, out_offsets, &count, work);
	SWEEP(cusparseScsrgeam2, H, SIZE(m), SIZE(n), ALPHA, DESCR, VARY(nnz, -1), values, offsets,
	      indices, BETA, descr, nnz, values, offsets, indices, DESCR, out, out_offsets,
	      out_indices, work);
	SWEEP(cusparseScsr2csr_compress, H, SIZE(m), SIZE(n), OR_OTHER(descr, symmetric), values,
	      indices, offsets, VARY(nnz, -1), to_device((int[]){ 1, 1, 1, 1 }, 16), out,
	      out_indices, out_offsets, VARY(0, -1));
}

RECORDED_CASE(block_arguments)
{
	const int ldb = 8, ldc = 8;
	bsrsv2Info_t sv;
	bsrsm2Info_t sm;
	int size;

	start();
	MUST(cusparseCreateBsrsv2Info(&sv));
	MUST(cusparseCreateBsrsm2Info(&sm));
#define BLOCKS(descr) descr, values, offsets, indices, VARY(block, 0, 1)
	SWEEP(cusparseSbsrmv, H, VARY(direction, 2), OP(op_a), SIZE(m), SIZE(n), nnz, ALPHA,
	      BLOCKS(DESCR), in, BETA, out);
	SWEEP(cusparseSbsrmm, H, VARY(direction, 2), OP(op_a), VARY(op_b, 1, 2), SIZE(m), SIZE(2),
	      SIZE(n), nnz, ALPHA, BLOCKS(DESCR), in, ldb, BETA, out, ldc);
	SWEEP(cusparseSbsrsv2_bufferSize, H, VARY(direction, 2), OP(op_a), SIZE(m), SIZE(nnz),
	      BLOCKS(OR_OTHER(descr, symmetric)), sv, &size);
	SWEEP(cusparseSbsrsm2_bufferSize, H, VARY(direction, 2), OP(op_a), OP(op_b), SIZE(m),
	      SIZE(n), SIZE(nnz), BLOCKS(OR_OTHER(descr, symmetric)), sm, &size);
	SWEEP(cusparseXbsrsv2_zeroPivot, H, OR_NULL(sv), OR_NULL(&size));
}

RECORDED_CASE(incomplete_arguments)
{
	csrilu02Info_t lu;
	csric02Info_t cholesky;
	int size;

	start();
	MUST(cusparseCreateCsrilu02Info(&lu));
	MUST(cusparseCreateCsric02Info(&cholesky));
	SWEEP(cusparseScsrilu02_bufferSize, H, SIZE(m), SIZE(nnz), OR_OTHER(descr, symmetric),
	      values, offsets, indices, lu, &size);
	SWEEP(cusparseScsric02_bufferSize, H, SIZE(m), SIZE(nnz), OR_OTHER(descr, symmetric),
	      values, offsets, indices, cholesky, &size);
	SWEEP(cusparseScsrilu02_analysis, H, VARY(m, -1), VARY(nnz, -1), OR_OTHER(descr, symmetric),
	      values, offsets, indices, lu, VARY(policy, 2), OR_NULL(work));
	SWEEP(cusparseXcsrilu02_zeroPivot, H, OR_NULL(lu), &size);
}
