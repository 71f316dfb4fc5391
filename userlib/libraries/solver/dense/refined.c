// SPDX-License-Identifier: MIT
/*
 * The solvers that may factor in a lower precision and then refine. These factor in the full one,
 * and so have nothing to refine.
 */
#include "dense.h"

/* What the number of iterations is if the matrix is singular */
#define FAILED_TO_FACTOR (-5)

static const char *check_system(const struct problem *p)
{
	CHECK(m, p->m >= 0);
	CHECK(n, p->n >= 0 && p->n <= p->m);
	CHECK(nrhs, p->nrhs >= 0);
	CHECK(lda, spans(p->a.ld, p->m));
	CHECK(ldb, spans(p->b.ld, p->m));
	CHECK(ldx, spans(p->u.ld, p->n));
	return NULL;
}

static const char *check_square(const struct problem *p)
{
	return p->n < 0 ? "n" : check_system(p);
}

static struct matrix read_copy(struct vlib_op *op, const char *name, const struct problem *p,
			       struct operand operand, int64_t cols)
{
	const struct matrix from = map_operand(op, name, VLIB_READ, p->type, operand, 0, p->m,
					       cols);
	const struct matrix copy = scratch_matrix(op, p->type, from.rows, from.cols);

	copy_matrix(&copy, &from);
	return copy;
}

static int finish(struct vlib_op *op, const struct problem *p, const struct matrix *solution,
		  int info)
{
	const struct matrix x = map_operand(op, "X", VLIB_WRITE, p->type, p->u, 0, p->n, p->nrhs);

	if (info)
		fill_with_nan(&x);
	else
		copy_matrix(&x, solution);
	*(int *)p->answer = info ? FAILED_TO_FACTOR : 0;
	return info;
}

static int run_gesv(struct vlib_op *op, const struct problem *p, int64_t item)
{
	const struct matrix a = read_copy(op, "A", p, p->a, p->n),
			    b = read_copy(op, "B", p, p->b, p->nrhs);
	int info, *pivots = vlib_scratch(op, p->n, sizeof(*pivots));

	info = LAPACK(a.type, getrf_work, a.rows, a.cols, a.data, a.ld, pivots) ?:
		       LAPACK(a.type, getrs_work, 'N', a.rows, b.cols, a.data, a.ld, pivots, b.data,
			      b.ld);
	if (p->pivots)
		write_pivots(op, p, pivots, a.rows);
	return finish(op, p, &b, info);
}

static int run_gels(struct vlib_op *op, const struct problem *p, int64_t item)
{
	const struct matrix a = read_copy(op, "A", p, p->a, p->n),
			    b = read_copy(op, "B", p, p->b, p->nrhs);
	int lwork;
	void *work = block_work(op, p->type, p->n + p->nrhs, &lwork);

	if (!is_finite(&a, 0) || !is_finite(&b, 0))
		return finish(op, p, &b, 1);
	return finish(op, p, &b,
		      LAPACK(a.type, gels_work, 'N', a.rows, a.cols, b.cols, a.data, a.ld, b.data,
			     b.ld, work, lwork));
}

static const struct routine gesv = { "n nrhs A lda pivots B ldb X ldx", check_square, run_gesv,
				     CUSOLVER_STATUS_IRS_PARAMS_INVALID };
static const struct routine gels = { "m n nrhs A lda B ldb X ldx", check_system, run_gels,
				     CUSOLVER_STATUS_IRS_PARAMS_INVALID };

static cusolverStatus_t give_bytes(const char *call, cusolverDnHandle_t handle, const char *bad,
				   size_t *bytes)
{
	NEED_OBJECT(handle, DENSE_HANDLE);
	REQUIRE_OR(IRS_PARAMS_INVALID, !bad, "the argument %s is not valid", bad);
	return give_work_sizes(call, bytes, bytes);
}

static cusolverStatus_t check_work(const char *call, size_t bytes, const int *iterations)
{
	REQUIRE_OR(INVALID_WORKSPACE, bytes >= WORK_SIZE, "the workspace is too small");
	NEED_ON_HOST(iterations);
	return CUSOLVER_STATUS_SUCCESS;
}

#define SYSTEM(t, rows)                                                                        \
	.type = TYPE_##t, .m = (rows), .n = n, .nrhs = nrhs, .a = { a, lda }, .b = { b, ldb }, \
	.u = { x, ldx }

#define CALLS(t, low, T)                                                                           \
	cusolverStatus_t cusolverDn##t##low##gesv_bufferSize(HANDLE, int n, int nrhs, T *a,        \
							     int lda, int *pivots, T *b, int ldb,  \
							     T *x, int ldx, void *work,            \
							     size_t *bytes)                        \
	{                                                                                          \
		return give_bytes(__func__, handle,                                                \
				  check_square(&(struct problem){ SYSTEM(t, n) }), bytes);         \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##low##gesv(HANDLE, int n, int nrhs, T *a, int lda,          \
						  int *pivots, T *b, int ldb, T *x, int ldx,       \
						  void *work, size_t bytes, int *iterations,       \
						  int *info)                                       \
	{                                                                                          \
		TRY(check_work(__func__, bytes, iterations));                                      \
		return SUBMIT(gesv, SYSTEM(t, n), .pivots = pivots, .answer = iterations,          \
			      .info = info);                                                       \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##low##gels_bufferSize(HANDLE, int m, int n, int nrhs, T *a, \
							     int lda, T *b, int ldb, T *x,         \
							     int ldx, void *work, size_t *bytes)   \
	{                                                                                          \
		return give_bytes(__func__, handle,                                                \
				  check_system(&(struct problem){ SYSTEM(t, m) }), bytes);         \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##low##gels(HANDLE, int m, int n, int nrhs, T *a, int lda,   \
						  T *b, int ldb, T *x, int ldx, void *work,        \
						  size_t bytes, int *iterations, int *info)        \
	{                                                                                          \
		TRY(check_work(__func__, bytes, iterations));                                      \
		return SUBMIT(gels, SYSTEM(t, m), .answer = iterations, .info = info);             \
	}

__VGPU_DN_REFINED_TYPES(CALLS)
