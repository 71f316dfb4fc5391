// SPDX-License-Identifier: MIT
/* QR, and the making and applying of its Q. */
#include "dense.h"

static const char *check_geqrf(const struct problem *p)
{
	CHECK(m, p->m >= 0);
	CHECK(n, p->n >= 0);
	CHECK(lda, spans(p->a.ld, p->m));
	return NULL;
}

static int run_geqrf(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_operand(op, "A", FOR_LAPACK | VLIB_UPDATE, p->type,
						     p->a, 0, p->m, p->n);
	const struct matrix tau = map_operand(op, "tau", VLIB_WRITE, p->type, p->w, 0,
					      least(p->m, p->n), 1);
	int lwork;
	void *work = block_work(op, p->type, p->n, &lwork);

	return LAPACK(a.type, geqrf_work, a.rows, a.cols, a.data, a.ld, tau.data, work, lwork);
}

static const char *check_orgqr(const struct problem *p)
{
	CHECK(m, p->m >= 0);
	CHECK(n, p->n >= 0 && p->n <= p->m);
	CHECK(k, p->k >= 0 && p->k <= p->n);
	CHECK(lda, spans(p->a.ld, p->m));
	return NULL;
}

/* The reflectors lie below the diagonal of the first k columns. */
static struct matrix map_reflectors(struct vlib_op *op, const struct problem *p, int64_t rows)
{
	return map_operand(op, "A", VLIB_READ | VLIB_LOWER | VLIB_NO_DIAGONAL, p->type, p->a, 0,
			   rows, p->k);
}

static int run_orgqr(struct vlib_op *op, const struct problem *p, int64_t item)
{
	const struct matrix tau = map_operand(op, "tau", VLIB_READ, p->type, p->w, 0, p->k, 1);
	int lwork;
	void *work = block_work(op, p->type, p->n, &lwork);
	PUT_BACK struct matrix a = { 0 };

	map_reflectors(op, p, p->m);
	a = map_operand(op, "A", FOR_LAPACK | VLIB_WRITE, p->type, p->a, 0, p->m, p->n);
	return LAPACK_AS(a.type, orgqr_work, ungqr_work, a.rows, a.cols, tau.rows, a.data, a.ld,
			 tau.data, work, lwork);
}

static int64_t order_of_q(const struct problem *p)
{
	return p->side == CUBLAS_SIDE_LEFT ? p->m : p->n;
}

static const char *check_ormqr(const struct problem *p)
{
	CHECK(side, p->side <= CUBLAS_SIDE_RIGHT);
	CHECK(trans,
	      p->trans == CUBLAS_OP_N ||
		      p->trans == (vlib_type_is_complex(p->type) ? CUBLAS_OP_C : CUBLAS_OP_T));
	CHECK(m, p->m >= 0);
	CHECK(n, p->n >= 0);
	CHECK(k, p->k >= 0 && p->k <= order_of_q(p));
	CHECK(lda, spans(p->a.ld, order_of_q(p)));
	CHECK(ldc, spans(p->b.ld, p->m));
	return NULL;
}

static int run_ormqr(struct vlib_op *op, const struct problem *p, int64_t item)
{
	const struct matrix reflectors = map_reflectors(op, p, order_of_q(p));
	const struct matrix tau = map_operand(op, "tau", VLIB_READ, p->type, p->w, 0, p->k, 1);
	PUT_BACK const struct matrix c = map_operand(op, "C", FOR_LAPACK | VLIB_UPDATE, p->type,
						     p->b, 0, p->m, p->n);
	/* LAPACK changes the diagonal while it works, and other streams may be reading it. */
	const struct matrix a = scratch_matrix(op, p->type, reflectors.rows, reflectors.cols);
	int lwork;
	void *work = block_work(op, p->type, p->m + p->n - order_of_q(p), &lwork);

	copy_matrix(&a, &reflectors);
	return LAPACK_AS(a.type, ormqr_work, unmqr_work, "LR"[p->side], "NTC"[p->trans], c.rows,
			 c.cols, a.cols, a.data, a.ld, tau.data, c.data, c.ld, work, lwork);
}

static const struct routine geqrf = { "m n A lda", check_geqrf, run_geqrf };
static const struct routine orgqr = { "m n k A lda", check_orgqr, run_orgqr };
static const struct routine ormqr = { "side trans m n k A lda tau C ldc", check_ormqr, run_ormqr };

#define REFLECTORS(of) .type = (of), .m = m, .n = n, .a = { a, lda }, .w = { tau }, .info = info

#define CALLS(t, unitary, T)                                                                       \
	cusolverStatus_t cusolverDn##t##geqrf_bufferSize(HANDLE, int m, int n, T *a, int lda,      \
							 int *lwork)                               \
	{                                                                                          \
		return GIVE_LWORK(true);                                                           \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##geqrf(HANDLE, int m, int n, T *a, int lda, T *tau,         \
					      T *work, int lwork, int *info)                       \
	{                                                                                          \
		return SUBMIT(geqrf, REFLECTORS(TYPE_##t));                                        \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##unitary##gqr_bufferSize(HANDLE, int m, int n, int k,       \
								const T *a, int lda, const T *tau, \
								int *lwork)                        \
	{                                                                                          \
		return GIVE_LWORK(true);                                                           \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##unitary##gqr(HANDLE, int m, int n, int k, T *a, int lda,   \
						     const T *tau, T *work, int lwork, int *info)  \
	{                                                                                          \
		return SUBMIT(orgqr, REFLECTORS(TYPE_##t), .k = k);                                \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##unitary##mqr_bufferSize(                                   \
		HANDLE, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,       \
		const T *a, int lda, const T *tau, const T *c, int ldc, int *lwork)                \
	{                                                                                          \
		return GIVE_LWORK(true);                                                           \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##unitary##mqr(HANDLE, cublasSideMode_t side,                \
						     cublasOperation_t trans, int m, int n, int k, \
						     const T *a, int lda, const T *tau, T *c,      \
						     int ldc, T *work, int lwork, int *info)       \
	{                                                                                          \
		return SUBMIT(ormqr, REFLECTORS(TYPE_##t), .k = k, .side = side, .trans = trans,   \
			      .b = { c, ldc });                                                    \
	}

CALLS(S, or, float)
CALLS(D, or, double)
CALLS(C, un, cuComplex)
CALLS(Z, un, cuDoubleComplex)

cusolverStatus_t cusolverDnXgeqrf_bufferSize(HANDLE_64, int64_t m, int64_t n, cudaDataType type_a,
					     const void *a, int64_t lda, cudaDataType type_tau,
					     const void *tau, cudaDataType compute, SIZES)
{
	return GIVE_SIZES(type_tau == type_a && compute == type_a);
}

cusolverStatus_t cusolverDnXgeqrf(HANDLE_64, int64_t m, int64_t n, cudaDataType type_a, void *a,
				  int64_t lda, cudaDataType type_tau, void *tau,
				  cudaDataType compute, WORK, int *info)
{
	return SUBMIT(geqrf, REFLECTORS(type_a),
		      .has_mixed_types = type_tau != type_a || compute != type_a);
}
