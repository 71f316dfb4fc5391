/* SPDX-License-Identifier: MIT */
/*
 * The table of cuBLAS's calls that compute. Their prototypes in all three interfaces, their entry
 * points and the calls in their tests are made from it.
 *
 * A list of parameters gives X(kind, type, name) for each. It has the type T of the elements, a
 * second type R and the type I of sizes. These are the kinds:
 *
 *	VALUE, ENUM	a value; the old interface has a letter for an enum
 *	SCALAR		const type *, which the pointer mode places; a value in the old interface
 *	RESULT		type *, which the pointer mode places; the old interface returns it
 *	IN, OUT		const type *, type *: an operand
 *	INS, OUTS	an array of pointers to such, one for each problem of a batch
 *	LD, INC		the leading dimension of that matrix, the increment of that vector
 *	STRIDE, TYPE	the elements between that operand's problems, the type of its elements
 */
#ifndef VGPU_CUBLAS_CALLS_H
#define VGPU_CUBLAS_CALLS_H

/* clang-format off */
/* Parts of lists. */
#define __BLAS_OP(X, op)		X(ENUM, cublasOperation_t, op)
#define __BLAS_UPLO(X)			X(ENUM, cublasFillMode_t, uplo)
#define __BLAS_SIDE(X)			X(ENUM, cublasSideMode_t, side)
#define __BLAS_TRIANGLE(X)		__BLAS_UPLO(X) __BLAS_OP(X, transa) X(ENUM, cublasDiagType_t, diag)
#define __BLAS_N(X, I)			X(VALUE, I, n)
#define __BLAS_MN(X, I)			X(VALUE, I, m) X(VALUE, I, n)
#define __BLAS_NK(X, I)			X(VALUE, I, n) X(VALUE, I, k)
#define __BLAS_BATCH(X, I)		X(VALUE, I, batchCount)
#define __BLAS_TYPE(X, a)		X(TYPE, cudaDataType, a)
#define __BLAS_STRIDE(X, a)		X(STRIDE, long long, a)
#define __BLAS_EXECUTION(X)		X(VALUE, cudaDataType, executionType)
#define __BLAS_COMPUTE(X)		X(VALUE, cublasComputeType_t, computeType) X(VALUE, cublasGemmAlgo_t, algo)
#define __BLAS_VIN(X, T, I, v)		X(IN, T, v) X(INC, I, v)
#define __BLAS_VOUT(X, T, I, v)		X(OUT, T, v) X(INC, I, v)
#define __BLAS_VIN_EX(X, I, v)		X(IN, void, v) __BLAS_TYPE(X, v) X(INC, I, v)
#define __BLAS_VOUT_EX(X, I, v)		X(OUT, void, v) __BLAS_TYPE(X, v) X(INC, I, v)
#define __BLAS_IN(X, T, I, a)		X(IN, T, a) X(LD, I, a)
#define __BLAS_OUT(X, T, I, a)		X(OUT, T, a) X(LD, I, a)
#define __BLAS_INS(X, T, I, a)		X(INS, T, a) X(LD, I, a)
#define __BLAS_OUTS(X, T, I, a)		X(OUTS, T, a) X(LD, I, a)
#define __BLAS_IN_EX(X, I, a)		X(IN, void, a) __BLAS_TYPE(X, a) X(LD, I, a)
#define __BLAS_OUT_EX(X, I, a)		X(OUT, void, a) __BLAS_TYPE(X, a) X(LD, I, a)
#define __BLAS_XY(X, T, I)		__BLAS_VIN(X, T, I, x) __BLAS_VIN(X, T, I, y)
#define __BLAS_X_BETA_Y(X, T, I)	__BLAS_VIN(X, T, I, x) X(SCALAR, T, beta) __BLAS_VOUT(X, T, I, y)
#define __BLAS_ALPHA_A(X, T, I)		X(SCALAR, T, alpha) __BLAS_IN(X, T, I, A)
#define __BLAS_B_BETA_C(X, T, R, I)	__BLAS_IN(X, T, I, B) X(SCALAR, R, beta) __BLAS_OUT(X, T, I, C)
#define __BLAS_PRODUCT(X, T, I)		__BLAS_OP(X, transa) __BLAS_OP(X, transb) __BLAS_MN(X, I) X(VALUE, I, k) X(SCALAR, T, alpha)
#define __BLAS_RANK_K(X, T, I)		__BLAS_UPLO(X) __BLAS_OP(X, transa) __BLAS_NK(X, I) X(SCALAR, T, alpha)

/* Level 1 */
#define __BLAS_NORM(X, T, R, I)		__BLAS_N(X, I) __BLAS_VIN(X, T, I, x) X(RESULT, R, result)
#define __BLAS_INDEX(X, T, R, I)	__BLAS_NORM(X, T, I, I)
#define __BLAS_DOT(X, T, R, I)		__BLAS_N(X, I) __BLAS_XY(X, T, I) X(RESULT, T, result)
#define __BLAS_SCAL(X, T, R, I)		__BLAS_N(X, I) X(SCALAR, R, alpha) __BLAS_VOUT(X, T, I, x)
#define __BLAS_AXPY(X, T, R, I)		__BLAS_N(X, I) X(SCALAR, T, alpha) __BLAS_VIN(X, T, I, x) __BLAS_VOUT(X, T, I, y)
#define __BLAS_COPY(X, T, R, I)		__BLAS_N(X, I) __BLAS_VIN(X, T, I, x) __BLAS_VOUT(X, T, I, y)
#define __BLAS_SWAP(X, T, R, I)		__BLAS_N(X, I) __BLAS_VOUT(X, T, I, x) __BLAS_VOUT(X, T, I, y)
#define __BLAS_ROT(X, T, R, I)		__BLAS_SWAP(X, T, R, I) X(SCALAR, R, c) X(SCALAR, T, s)
#define __BLAS_REAL_ROT(X, T, R, I)	__BLAS_SWAP(X, T, R, I) X(SCALAR, R, c) X(SCALAR, R, s)
#define __BLAS_ROTM(X, T, R, I)		__BLAS_SWAP(X, T, R, I) X(IN, T, param)
#define __BLAS_ROTG(X, T, R, I)		X(OUT, T, a) X(OUT, T, b) X(OUT, R, c) X(OUT, T, s)
#define __BLAS_ROTMG(X, T, R, I)	X(OUT, T, d1) X(OUT, T, d2) X(OUT, T, x1) X(IN, T, y1) X(OUT, T, param)

#define __BLAS_RESULT_EX(X)		X(RESULT, void, result) __BLAS_TYPE(X, result) __BLAS_EXECUTION(X)
#define __BLAS_ALPHA_EX(X, I)		__BLAS_N(X, I) X(SCALAR, void, alpha) __BLAS_TYPE(X, alpha)
#define __BLAS_NORM_EX(X, T, R, I)	__BLAS_N(X, I) __BLAS_VIN_EX(X, I, x) __BLAS_RESULT_EX(X)
#define __BLAS_INDEX_EX(X, T, R, I)	__BLAS_N(X, I) __BLAS_VIN_EX(X, I, x) X(RESULT, I, result)
#define __BLAS_DOT_EX(X, T, R, I)	__BLAS_N(X, I) __BLAS_VIN_EX(X, I, x) __BLAS_VIN_EX(X, I, y) __BLAS_RESULT_EX(X)
#define __BLAS_SCAL_EX(X, T, R, I)	__BLAS_ALPHA_EX(X, I) __BLAS_VOUT_EX(X, I, x) __BLAS_EXECUTION(X)
#define __BLAS_AXPY_EX(X, T, R, I)	__BLAS_ALPHA_EX(X, I) __BLAS_VIN_EX(X, I, x) __BLAS_VOUT_EX(X, I, y) __BLAS_EXECUTION(X)
#define __BLAS_COPY_EX(X, T, R, I)	__BLAS_N(X, I) __BLAS_VIN_EX(X, I, x) __BLAS_VOUT_EX(X, I, y)
#define __BLAS_SWAP_EX(X, T, R, I)	__BLAS_N(X, I) __BLAS_VOUT_EX(X, I, x) __BLAS_VOUT_EX(X, I, y)
#define __BLAS_ROT_EX(X, T, R, I)	__BLAS_SWAP_EX(X, T, R, I) X(SCALAR, void, c) X(SCALAR, void, s) __BLAS_TYPE(X, s) \
					__BLAS_EXECUTION(X)
#define __BLAS_ROTM_EX(X, T, R, I)	__BLAS_SWAP_EX(X, T, R, I) X(IN, void, param) __BLAS_TYPE(X, param) __BLAS_EXECUTION(X)
#define __BLAS_ROTG_EX(X, T, R, I)	X(OUT, void, a) X(OUT, void, b) __BLAS_TYPE(X, b) \
					X(OUT, void, c) X(OUT, void, s) __BLAS_TYPE(X, s) __BLAS_EXECUTION(X)
#define __BLAS_ROTMG_EX(X, T, R, I)	X(OUT, void, d1) __BLAS_TYPE(X, d1) X(OUT, void, d2) __BLAS_TYPE(X, d2) \
					X(OUT, void, x1) __BLAS_TYPE(X, x1) X(IN, void, y1) __BLAS_TYPE(X, y1) \
					X(OUT, void, param) __BLAS_TYPE(X, param) __BLAS_EXECUTION(X)

/* Level 2 */
#define __BLAS_GEMV(X, T, R, I)		__BLAS_OP(X, transa) __BLAS_MN(X, I) __BLAS_ALPHA_A(X, T, I) __BLAS_X_BETA_Y(X, T, I)
#define __BLAS_GBMV(X, T, R, I)		__BLAS_OP(X, transa) __BLAS_MN(X, I) X(VALUE, I, kl) X(VALUE, I, ku) \
					__BLAS_ALPHA_A(X, T, I) __BLAS_X_BETA_Y(X, T, I)
#define __BLAS_SYMV(X, T, R, I)		__BLAS_UPLO(X) __BLAS_N(X, I) __BLAS_ALPHA_A(X, T, I) __BLAS_X_BETA_Y(X, T, I)
#define __BLAS_SBMV(X, T, R, I)		__BLAS_UPLO(X) __BLAS_NK(X, I) __BLAS_ALPHA_A(X, T, I) __BLAS_X_BETA_Y(X, T, I)
#define __BLAS_SPMV(X, T, R, I)		__BLAS_UPLO(X) __BLAS_N(X, I) X(SCALAR, T, alpha) X(IN, T, AP) __BLAS_X_BETA_Y(X, T, I)
#define __BLAS_TRMV(X, T, R, I)		__BLAS_TRIANGLE(X) __BLAS_N(X, I) __BLAS_IN(X, T, I, A) __BLAS_VOUT(X, T, I, x)
#define __BLAS_TBMV(X, T, R, I)		__BLAS_TRIANGLE(X) __BLAS_NK(X, I) __BLAS_IN(X, T, I, A) __BLAS_VOUT(X, T, I, x)
#define __BLAS_TPMV(X, T, R, I)		__BLAS_TRIANGLE(X) __BLAS_N(X, I) X(IN, T, AP) __BLAS_VOUT(X, T, I, x)
#define __BLAS_GER(X, T, R, I)		__BLAS_MN(X, I) X(SCALAR, T, alpha) __BLAS_XY(X, T, I) __BLAS_OUT(X, T, I, A)
#define __BLAS_RANK_1(X, T, R, I)	__BLAS_UPLO(X) __BLAS_N(X, I) X(SCALAR, R, alpha) __BLAS_VIN(X, T, I, x)
#define __BLAS_SYR(X, T, R, I)		__BLAS_RANK_1(X, T, T, I) __BLAS_OUT(X, T, I, A)
#define __BLAS_HER(X, T, R, I)		__BLAS_RANK_1(X, T, R, I) __BLAS_OUT(X, T, I, A)
#define __BLAS_SPR(X, T, R, I)		__BLAS_RANK_1(X, T, R, I) X(OUT, T, AP)
#define __BLAS_SYR2(X, T, R, I)		__BLAS_RANK_1(X, T, T, I) __BLAS_VIN(X, T, I, y) __BLAS_OUT(X, T, I, A)
#define __BLAS_SPR2(X, T, R, I)		__BLAS_RANK_1(X, T, T, I) __BLAS_VIN(X, T, I, y) X(OUT, T, AP)

/* These have scalars of S and a result of R. */
#define __BLAS_GEMVS(X, S, T, R, I)	__BLAS_OP(X, transa) __BLAS_MN(X, I) X(SCALAR, S, alpha) __BLAS_INS(X, T, I, A) \
					X(INS, T, x) X(INC, I, x) X(SCALAR, S, beta) X(OUTS, R, y) X(INC, I, y) __BLAS_BATCH(X, I)
#define __BLAS_GEMVS_STRIDED(X, S, T, R, I) __BLAS_OP(X, transa) __BLAS_MN(X, I) X(SCALAR, S, alpha) \
					__BLAS_IN(X, T, I, A) __BLAS_STRIDE(X, A) __BLAS_VIN(X, T, I, x) __BLAS_STRIDE(X, x) \
					X(SCALAR, S, beta) __BLAS_VOUT(X, R, I, y) __BLAS_STRIDE(X, y) __BLAS_BATCH(X, I)
#define __BLAS_GEMV_BATCHED(X, T, R, I)	__BLAS_GEMVS(X, T, T, T, I)
#define __BLAS_GEMV_STRIDED(X, T, R, I)	__BLAS_GEMVS_STRIDED(X, T, T, T, I)
#define __BLAS_MIXED_BATCHED(X, T, R, I) __BLAS_GEMVS(X, float, T, R, I)
#define __BLAS_MIXED_STRIDED(X, T, R, I) __BLAS_GEMVS_STRIDED(X, float, T, R, I)

/* Level 3 */
#define __BLAS_GEMM(X, T, R, I)		__BLAS_PRODUCT(X, T, I) __BLAS_IN(X, T, I, A) __BLAS_B_BETA_C(X, T, T, I)
#define __BLAS_GEMM_BATCHED(X, T, R, I)	__BLAS_PRODUCT(X, T, I) __BLAS_INS(X, T, I, A) __BLAS_INS(X, T, I, B) \
					X(SCALAR, T, beta) __BLAS_OUTS(X, T, I, C) __BLAS_BATCH(X, I)
#define __BLAS_GEMM_STRIDED(X, T, R, I)	__BLAS_PRODUCT(X, T, I) __BLAS_IN(X, T, I, A) __BLAS_STRIDE(X, A) \
					__BLAS_IN(X, T, I, B) __BLAS_STRIDE(X, B) X(SCALAR, T, beta) \
					__BLAS_OUT(X, T, I, C) __BLAS_STRIDE(X, C) __BLAS_BATCH(X, I)
#define __BLAS_GEMM_TYPED(X, T, R, I)	__BLAS_PRODUCT(X, T, I) __BLAS_IN_EX(X, I, A) __BLAS_IN_EX(X, I, B) \
					X(SCALAR, T, beta) __BLAS_OUT_EX(X, I, C)
#define __BLAS_GEMM_EX(X, T, R, I)	__BLAS_GEMM_TYPED(X, T, R, I) __BLAS_COMPUTE(X)
#define __BLAS_GEMM_BATCHED_EX(X, T, R, I) __BLAS_PRODUCT(X, T, I) X(INS, T, A) __BLAS_TYPE(X, A) X(LD, I, A) \
					X(INS, T, B) __BLAS_TYPE(X, B) X(LD, I, B) X(SCALAR, T, beta) \
					X(OUTS, T, C) __BLAS_TYPE(X, C) X(LD, I, C) __BLAS_BATCH(X, I) __BLAS_COMPUTE(X)
#define __BLAS_GEMM_STRIDED_EX(X, T, R, I) __BLAS_PRODUCT(X, T, I) __BLAS_IN_EX(X, I, A) __BLAS_STRIDE(X, A) \
					__BLAS_IN_EX(X, I, B) __BLAS_STRIDE(X, B) X(SCALAR, T, beta) \
					__BLAS_OUT_EX(X, I, C) __BLAS_STRIDE(X, C) __BLAS_BATCH(X, I) __BLAS_COMPUTE(X)
#define __BLAS_HERK(X, T, R, I)		__BLAS_RANK_K(X, R, I) __BLAS_IN(X, T, I, A) X(SCALAR, R, beta) __BLAS_OUT(X, T, I, C)
#define __BLAS_SYRK(X, T, R, I)		__BLAS_HERK(X, T, T, I)
#define __BLAS_SYRK_EX(X, T, R, I)	__BLAS_RANK_K(X, T, I) __BLAS_IN_EX(X, I, A) X(SCALAR, T, beta) __BLAS_OUT_EX(X, I, C)
#define __BLAS_HER2K(X, T, R, I)	__BLAS_RANK_K(X, T, I) __BLAS_IN(X, T, I, A) __BLAS_B_BETA_C(X, T, R, I)
#define __BLAS_SYR2K(X, T, R, I)	__BLAS_HER2K(X, T, T, I)
#define __BLAS_SYMM(X, T, R, I)		__BLAS_SIDE(X) __BLAS_UPLO(X) __BLAS_MN(X, I) __BLAS_ALPHA_A(X, T, I) \
					__BLAS_B_BETA_C(X, T, T, I)
#define __BLAS_SOLVE(X, T, I)		__BLAS_SIDE(X) __BLAS_TRIANGLE(X) __BLAS_MN(X, I) X(SCALAR, T, alpha)
#define __BLAS_TRSM(X, T, R, I)		__BLAS_SOLVE(X, T, I) __BLAS_IN(X, T, I, A) __BLAS_OUT(X, T, I, B)
#define __BLAS_TRSM_BATCHED(X, T, R, I)	__BLAS_SOLVE(X, T, I) __BLAS_INS(X, T, I, A) __BLAS_OUTS(X, T, I, B) __BLAS_BATCH(X, I)
#define __BLAS_TRMM(X, T, R, I)		__BLAS_SOLVE(X, T, I) __BLAS_IN(X, T, I, A) __BLAS_IN(X, T, I, B) __BLAS_OUT(X, T, I, C)

/* Beyond BLAS */
#define __BLAS_GEAM(X, T, R, I)		__BLAS_OP(X, transa) __BLAS_OP(X, transb) __BLAS_MN(X, I) __BLAS_ALPHA_A(X, T, I) \
					X(SCALAR, T, beta) __BLAS_IN(X, T, I, B) __BLAS_OUT(X, T, I, C)
#define __BLAS_DGMM(X, T, R, I)		__BLAS_SIDE(X) __BLAS_MN(X, I) __BLAS_IN(X, T, I, A) __BLAS_VIN(X, T, I, x) \
					__BLAS_OUT(X, T, I, C)
#define __BLAS_TPTTR(X, T, R, I)	__BLAS_UPLO(X) __BLAS_N(X, I) X(IN, T, AP) __BLAS_OUT(X, T, I, A)
#define __BLAS_TRTTP(X, T, R, I)	__BLAS_UPLO(X) __BLAS_N(X, I) __BLAS_IN(X, T, I, A) X(OUT, T, AP)
#define __BLAS_INFOS(X, I)		X(OUT, int, infoArray) __BLAS_BATCH(X, I)
#define __BLAS_GETRF(X, T, R, I)	__BLAS_N(X, I) __BLAS_OUTS(X, T, I, A) X(OUT, int, pivots) __BLAS_INFOS(X, I)
#define __BLAS_GETRI(X, T, R, I)	__BLAS_N(X, I) __BLAS_INS(X, T, I, A) X(IN, int, pivots) __BLAS_OUTS(X, T, I, C) \
					__BLAS_INFOS(X, I)
#define __BLAS_MATINV(X, T, R, I)	__BLAS_N(X, I) __BLAS_INS(X, T, I, A) __BLAS_OUTS(X, T, I, C) __BLAS_INFOS(X, I)
#define __BLAS_GETRS(X, T, R, I)	__BLAS_OP(X, transa) __BLAS_N(X, I) X(VALUE, I, nrhs) __BLAS_INS(X, T, I, A) \
					X(IN, int, pivots) __BLAS_OUTS(X, T, I, B) X(VALUE, int *, info) __BLAS_BATCH(X, I)
#define __BLAS_GEQRF(X, T, R, I)	__BLAS_MN(X, I) __BLAS_OUTS(X, T, I, A) X(OUTS, T, tau) X(VALUE, int *, info) \
					__BLAS_BATCH(X, I)
#define __BLAS_GELS(X, T, R, I)		__BLAS_OP(X, transa) __BLAS_MN(X, I) X(VALUE, I, nrhs) __BLAS_OUTS(X, T, I, A) \
					__BLAS_OUTS(X, T, I, C) X(VALUE, int *, info) __BLAS_INFOS(X, I)

/* A row is FORM(name, routine, list, T, R). These make the rows of a family. */
#define __BLAS_REAL(FORM, name, routine, list) \
	FORM(S##name, routine, list, float, float) FORM(D##name, routine, list, double, double)
#define __BLAS_COMPLEX(FORM, name, routine, list) \
	FORM(C##name, routine, list, cuComplex, float) FORM(Z##name, routine, list, cuDoubleComplex, double)
#define __BLAS_ALL(FORM, name, routine, list) \
	__BLAS_REAL(FORM, name, routine, list) __BLAS_COMPLEX(FORM, name, routine, list)
#define __BLAS_ANY(FORM, name, routine, list) FORM(name, routine, list, void, void)
#define __BLAS_MAGNITUDE(FORM, name) \
	__BLAS_REAL(FORM, name, name, __BLAS_NORM) \
	FORM(Sc##name, name, __BLAS_NORM, cuComplex, float) FORM(Dz##name, name, __BLAS_NORM, cuDoubleComplex, double)
#define __BLAS_EXTREME(FORM, name) \
	FORM(Is##name, name, __BLAS_INDEX, float, int) FORM(Id##name, name, __BLAS_INDEX, double, int) \
	FORM(Ic##name, name, __BLAS_INDEX, cuComplex, int) FORM(Iz##name, name, __BLAS_INDEX, cuDoubleComplex, int)
#define __BLAS_MIXED(FORM, name, list) \
	FORM(HSH##name, gemv, list, struct __half, struct __half) FORM(HSS##name, gemv, list, struct __half, float) \
	FORM(TST##name, gemv, list, struct __nv_bfloat16, struct __nv_bfloat16) \
	FORM(TSS##name, gemv, list, struct __nv_bfloat16, float)

/*
 * The form of a row says which symbols it has:
 *
 *	NARROW		cublasNAME
 *	WIDE		that, and cublasNAME_64 with sizes of 64 bits
 *	V2_NARROW	cublasNAME_v2
 *	V2		that, and cublasNAME_v2_64
 *	OLD		those two, and cublasNAME of the old interface
 *	OLD_RESULT	the same, where that returns an R
 */
#define __BLAS_CALLS(NARROW, WIDE, V2_NARROW, V2, OLD, OLD_RESULT)				\
	__BLAS_MAGNITUDE(OLD_RESULT, nrm2)							\
	__BLAS_MAGNITUDE(OLD_RESULT, asum)							\
	__BLAS_EXTREME(OLD_RESULT, amax)							\
	__BLAS_EXTREME(OLD_RESULT, amin)							\
	__BLAS_REAL(OLD_RESULT, dot, dot, __BLAS_DOT)						\
	OLD_RESULT(Cdotu, dot, __BLAS_DOT, cuComplex, cuComplex)				\
	OLD_RESULT(Cdotc, dotc, __BLAS_DOT, cuComplex, cuComplex)				\
	OLD_RESULT(Zdotu, dot, __BLAS_DOT, cuDoubleComplex, cuDoubleComplex)			\
	OLD_RESULT(Zdotc, dotc, __BLAS_DOT, cuDoubleComplex, cuDoubleComplex)			\
	__BLAS_REAL(OLD, scal, scal, __BLAS_SCAL)						\
	OLD(Cscal, scal, __BLAS_SCAL, cuComplex, cuComplex)					\
	OLD(Csscal, scal, __BLAS_SCAL, cuComplex, float)					\
	OLD(Zscal, scal, __BLAS_SCAL, cuDoubleComplex, cuDoubleComplex)				\
	OLD(Zdscal, scal, __BLAS_SCAL, cuDoubleComplex, double)					\
	__BLAS_ALL(OLD, axpy, axpy, __BLAS_AXPY)						\
	__BLAS_ALL(OLD, copy, copy, __BLAS_COPY)						\
	__BLAS_ALL(OLD, swap, swap, __BLAS_SWAP)						\
	__BLAS_ALL(OLD, rot, rot, __BLAS_ROT)							\
	OLD(Csrot, rot, __BLAS_REAL_ROT, cuComplex, float)					\
	OLD(Zdrot, rot, __BLAS_REAL_ROT, cuDoubleComplex, double)				\
	__BLAS_REAL(OLD, rotm, rotm, __BLAS_ROTM)						\
	__BLAS_ALL(V2_NARROW, rotg, rotg, __BLAS_ROTG)						\
	__BLAS_REAL(V2_NARROW, rotmg, rotmg, __BLAS_ROTMG)					\
	__BLAS_ANY(WIDE, Nrm2Ex, nrm2, __BLAS_NORM_EX)						\
	__BLAS_ANY(WIDE, AsumEx, asum, __BLAS_NORM_EX)						\
	__BLAS_ANY(WIDE, IamaxEx, amax, __BLAS_INDEX_EX)					\
	__BLAS_ANY(WIDE, IaminEx, amin, __BLAS_INDEX_EX)					\
	__BLAS_ANY(WIDE, DotEx, dot, __BLAS_DOT_EX)						\
	__BLAS_ANY(WIDE, DotcEx, dotc, __BLAS_DOT_EX)						\
	__BLAS_ANY(WIDE, ScalEx, scal, __BLAS_SCAL_EX)						\
	__BLAS_ANY(WIDE, AxpyEx, axpy, __BLAS_AXPY_EX)						\
	__BLAS_ANY(WIDE, CopyEx, copy, __BLAS_COPY_EX)						\
	__BLAS_ANY(WIDE, SwapEx, swap, __BLAS_SWAP_EX)						\
	__BLAS_ANY(WIDE, RotEx, rot, __BLAS_ROT_EX)						\
	__BLAS_ANY(WIDE, RotmEx, rotm, __BLAS_ROTM_EX)						\
	__BLAS_ANY(NARROW, RotgEx, rotg, __BLAS_ROTG_EX)					\
	__BLAS_ANY(NARROW, RotmgEx, rotmg, __BLAS_ROTMG_EX)					\
												\
	__BLAS_ALL(OLD, gemv, gemv, __BLAS_GEMV)						\
	__BLAS_ALL(OLD, gbmv, gbmv, __BLAS_GBMV)						\
	__BLAS_REAL(OLD, symv, symv, __BLAS_SYMV)						\
	__BLAS_COMPLEX(V2, symv, symv, __BLAS_SYMV)						\
	__BLAS_COMPLEX(OLD, hemv, hemv, __BLAS_SYMV)						\
	__BLAS_REAL(OLD, sbmv, hbmv, __BLAS_SBMV)						\
	__BLAS_COMPLEX(OLD, hbmv, hbmv, __BLAS_SBMV)						\
	__BLAS_REAL(OLD, spmv, hpmv, __BLAS_SPMV)						\
	__BLAS_COMPLEX(OLD, hpmv, hpmv, __BLAS_SPMV)						\
	__BLAS_ALL(OLD, trmv, trmv, __BLAS_TRMV)						\
	__BLAS_ALL(OLD, trsv, trsv, __BLAS_TRMV)						\
	__BLAS_ALL(OLD, tbmv, tbmv, __BLAS_TBMV)						\
	__BLAS_ALL(OLD, tbsv, tbsv, __BLAS_TBMV)						\
	__BLAS_ALL(OLD, tpmv, tpmv, __BLAS_TPMV)						\
	__BLAS_ALL(OLD, tpsv, tpsv, __BLAS_TPMV)						\
	__BLAS_REAL(OLD, ger, ger, __BLAS_GER)							\
	__BLAS_COMPLEX(OLD, geru, ger, __BLAS_GER)						\
	__BLAS_COMPLEX(OLD, gerc, gerc, __BLAS_GER)						\
	__BLAS_REAL(OLD, syr, syr, __BLAS_SYR)							\
	__BLAS_COMPLEX(V2, syr, syr, __BLAS_SYR)						\
	__BLAS_COMPLEX(OLD, her, her, __BLAS_HER)						\
	__BLAS_REAL(OLD, spr, hpr, __BLAS_SPR)							\
	__BLAS_COMPLEX(OLD, hpr, hpr, __BLAS_SPR)						\
	__BLAS_REAL(OLD, syr2, syr2, __BLAS_SYR2)						\
	__BLAS_COMPLEX(V2, syr2, syr2, __BLAS_SYR2)						\
	__BLAS_COMPLEX(OLD, her2, her2, __BLAS_SYR2)						\
	__BLAS_REAL(OLD, spr2, hpr2, __BLAS_SPR2)						\
	__BLAS_COMPLEX(OLD, hpr2, hpr2, __BLAS_SPR2)						\
	__BLAS_ALL(WIDE, gemvBatched, gemv, __BLAS_GEMV_BATCHED)				\
	__BLAS_ALL(WIDE, gemvStridedBatched, gemv, __BLAS_GEMV_STRIDED)				\
	__BLAS_MIXED(WIDE, gemvBatched, __BLAS_MIXED_BATCHED)					\
	__BLAS_MIXED(WIDE, gemvStridedBatched, __BLAS_MIXED_STRIDED)				\
												\
	__BLAS_ALL(OLD, gemm, gemm, __BLAS_GEMM)						\
	__BLAS_ALL(WIDE, gemmBatched, gemm, __BLAS_GEMM_BATCHED)				\
	__BLAS_ALL(WIDE, gemmStridedBatched, gemm, __BLAS_GEMM_STRIDED)				\
	__BLAS_COMPLEX(WIDE, gemm3m, gemm, __BLAS_GEMM)						\
	WIDE(Cgemm3mBatched, gemm, __BLAS_GEMM_BATCHED, cuComplex, float)			\
	WIDE(Cgemm3mStridedBatched, gemm, __BLAS_GEMM_STRIDED, cuComplex, float)		\
	WIDE(Hgemm, gemm, __BLAS_GEMM, struct __half, float)					\
	WIDE(HgemmBatched, gemm, __BLAS_GEMM_BATCHED, struct __half, float)			\
	WIDE(HgemmStridedBatched, gemm, __BLAS_GEMM_STRIDED, struct __half, float)		\
	WIDE(SgemmEx, gemm, __BLAS_GEMM_TYPED, float, float)					\
	WIDE(CgemmEx, gemm, __BLAS_GEMM_TYPED, cuComplex, float)				\
	WIDE(Cgemm3mEx, gemm, __BLAS_GEMM_TYPED, cuComplex, float)				\
	__BLAS_ANY(WIDE, GemmEx, gemm, __BLAS_GEMM_EX)						\
	__BLAS_ANY(WIDE, GemmBatchedEx, gemm, __BLAS_GEMM_BATCHED_EX)				\
	__BLAS_ANY(WIDE, GemmStridedBatchedEx, gemm, __BLAS_GEMM_STRIDED_EX)			\
	__BLAS_ALL(OLD, syrk, syrk, __BLAS_SYRK)						\
	__BLAS_COMPLEX(OLD, herk, herk, __BLAS_HERK)						\
	WIDE(CsyrkEx, syrk, __BLAS_SYRK_EX, cuComplex, float)					\
	WIDE(Csyrk3mEx, syrk, __BLAS_SYRK_EX, cuComplex, float)					\
	WIDE(CherkEx, herk, __BLAS_SYRK_EX, float, float)					\
	WIDE(Cherk3mEx, herk, __BLAS_SYRK_EX, float, float)					\
	__BLAS_ALL(OLD, syr2k, syr2k, __BLAS_SYR2K)						\
	__BLAS_COMPLEX(OLD, her2k, her2k, __BLAS_HER2K)						\
	__BLAS_ALL(WIDE, syrkx, syrkx, __BLAS_SYR2K)						\
	__BLAS_COMPLEX(WIDE, herkx, herkx, __BLAS_HER2K)					\
	__BLAS_ALL(OLD, symm, symm, __BLAS_SYMM)						\
	__BLAS_COMPLEX(OLD, hemm, hemm, __BLAS_SYMM)						\
	__BLAS_ALL(OLD, trsm, trsm, __BLAS_TRSM)						\
	__BLAS_ALL(WIDE, trsmBatched, trsm, __BLAS_TRSM_BATCHED)				\
	__BLAS_ALL(V2, trmm, trmm, __BLAS_TRMM)							\
												\
	__BLAS_ALL(WIDE, geam, geam, __BLAS_GEAM)						\
	__BLAS_ALL(WIDE, dgmm, dgmm, __BLAS_DGMM)						\
	__BLAS_ALL(NARROW, tpttr, tpttr, __BLAS_TPTTR)						\
	__BLAS_ALL(NARROW, trttp, trttp, __BLAS_TRTTP)						\
	__BLAS_ALL(NARROW, getrfBatched, getrf, __BLAS_GETRF)					\
	__BLAS_ALL(NARROW, getriBatched, getri, __BLAS_GETRI)					\
	__BLAS_ALL(NARROW, getrsBatched, getrs, __BLAS_GETRS)					\
	__BLAS_ALL(NARROW, matinvBatched, matinv, __BLAS_MATINV)				\
	__BLAS_ALL(NARROW, geqrfBatched, geqrf, __BLAS_GEQRF)					\
	__BLAS_ALL(NARROW, gelsBatched, gels, __BLAS_GELS)

/* cublasXtNAME, with sizes of size_t. */
#define __BLAS_XT_CALLS(XT)				\
	__BLAS_ALL(XT, gemm, gemm, __BLAS_GEMM)		\
	__BLAS_ALL(XT, syrk, syrk, __BLAS_SYRK)		\
	__BLAS_COMPLEX(XT, herk, herk, __BLAS_HERK)	\
	__BLAS_ALL(XT, syr2k, syr2k, __BLAS_SYR2K)	\
	__BLAS_COMPLEX(XT, her2k, her2k, __BLAS_HER2K)	\
	__BLAS_ALL(XT, syrkx, syrkx, __BLAS_SYR2K)	\
	__BLAS_COMPLEX(XT, herkx, herkx, __BLAS_HER2K)	\
	__BLAS_ALL(XT, symm, symm, __BLAS_SYMM)		\
	__BLAS_COMPLEX(XT, hemm, hemm, __BLAS_SYMM)	\
	__BLAS_ALL(XT, trsm, trsm, __BLAS_TRSM)		\
	__BLAS_ALL(XT, trmm, trmm, __BLAS_TRMM)

/* As X, this gives the type of each parameter, after a comma. */
#define __BLAS_PARAMETER(kind, T, name)	, __BLAS_IS_##kind(T)
#define __BLAS_IS_VALUE(T)		T
#define __BLAS_IS_ENUM(T)		T
#define __BLAS_IS_SCALAR(T)		const T *
#define __BLAS_IS_RESULT(T)		T *
#define __BLAS_IS_IN(T)			const T *
#define __BLAS_IS_OUT(T)		T *
#define __BLAS_IS_INS(T)		const T *const *
#define __BLAS_IS_OUTS(T)		T *const *
#define __BLAS_IS_LD(T)			T
#define __BLAS_IS_INC(T)		T
#define __BLAS_IS_STRIDE(T)		T
#define __BLAS_IS_TYPE(T)		T

/* For the old interface: a parameter's type and @name, if it has that parameter. */
#define __BLAS_OLD_VALUE(T, name)	, T name
#define __BLAS_OLD_ENUM(T, name)	, char name
#define __BLAS_OLD_SCALAR(T, name)	, T name
#define __BLAS_OLD_RESULT(T, name)
#define __BLAS_OLD_IN(T, name)		, const T *name
#define __BLAS_OLD_OUT(T, name)		, T *name
#define __BLAS_OLD_LD(T, name)		, T name
#define __BLAS_OLD_INC(T, name)		, T name

/* For a form that is of no interest, and for a list that has no handle before it. */
#define __BLAS_SKIP(name, routine, list, T, R)
#define __BLAS_REST(first, ...)		__VA_ARGS__
#define __BLAS_WITHOUT_COMMA(...)	__BLAS_REST(__VA_ARGS__)
/* clang-format on */

#endif
