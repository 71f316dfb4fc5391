// SPDX-License-Identifier: MIT
/* The eigenvalues and right eigenvectors of any square matrix. */
#include "dense.h"

static const char *check_geev(const struct problem *p)
{
	CHECK(n, p->n >= 0);
	CHECK(lda, spans(p->a.ld, p->n));
	CHECK(ldvl, p->u.ld >= 1);
	CHECK(ldvr, spans(p->v.ld, p->jobz ? p->n : 0));
	return NULL;
}

static int decompose_real(struct vlib_op *op, char jobvr, const struct matrix *a,
			  const struct matrix *w, const struct matrix *v)
{
	const struct matrix parts = scratch_matrix(op, a->type, a->rows, 2);
	const int info = LAPACK_REAL(a->type, geev, 'N', jobvr, a->rows, a->data, a->ld, parts.data,
				     element(&parts, 0, 1), NULL, 1, v->data, v->ld);

	if (w->type == a->type) {
		copy_matrix(w, &parts);
		return info;
	}
	for (int i = 0; i < a->rows; i++)
		vlib_store(w->type, element(w, i, 0),
			   __builtin_complex(creal(value_at(&parts, i, 0)),
					     creal(value_at(&parts, i, 1))));
	return info;
}

static int decompose_complex(struct vlib_op *op, char jobvr, const struct matrix *a,
			     const struct matrix *w, const struct matrix *v)
{
	int lwork;
	void *work = block_work(op, a->type, a->rows, &lwork);
	void *reals = scratch_work(op, vlib_type_real(a->type), 2LL * a->rows, 0);

	return LAPACK_COMPLEX(a->type, geev_work, 'N', jobvr, a->rows, a->data, a->ld, w->data,
			      NULL, 1, v->data, v->ld, work, lwork, reals);
}

/* A real W has all the real parts, and then all the imaginary ones. */
static int run_geev(struct vlib_op *op, const struct problem *p, int64_t item)
{
	const cudaDataType complex_type = vlib_type_real(p->type) == CUDA_R_32F ? CUDA_C_32F :
										  CUDA_C_64F;
	PUT_BACK const struct matrix a = map_operand(op, "A", FOR_LAPACK | VLIB_UPDATE, p->type,
						     p->a, 0, p->n, p->n);
	const struct matrix w = map_operand(op, "W", VLIB_WRITE,
					    p->has_complex_w ? complex_type : p->type, p->w, 0,
					    p->n, p->has_complex_w ? 1 : 2);
	PUT_BACK const struct matrix v = map_operand(op, "VR", FOR_LAPACK | VLIB_WRITE, p->type,
						     p->v, 0, p->jobz ? p->n : 0, p->n);

	if (!is_finite(&a, 0)) {
		fill_with_nan(&w);
		fill_with_nan(&v);
		return a.rows;
	}
	if (a.type != complex_type)
		return decompose_real(op, "NV"[p->jobz], &a, &w, &v);
	return decompose_complex(op, "NV"[p->jobz], &a, &w, &v);
}

static const struct routine geev = { "", check_geev, run_geev, CUSOLVER_STATUS_INTERNAL_ERROR,
				     .is_spectral = true };

static cusolverStatus_t check_left(const char *call, cusolverEigMode_t jobvl)
{
	REQUIRE_OR(INTERNAL_ERROR, jobvl != CUSOLVER_EIG_MODE_VECTOR,
		   "cuSOLVER has no left eigenvectors");
	return CUSOLVER_STATUS_SUCCESS;
}

#define TYPES_AGREE                                                                          \
	(is_solver_type(type_a) && (type_w == type_a || vlib_type_real(type_w) == type_a) && \
	 type_vr == type_a && compute == type_a)
#define PROBLEM                                                                                   \
	.type = type_a, .has_mixed_types = !TYPES_AGREE,                                          \
	.has_complex_w = vlib_type_is_complex(type_w), .jobz = jobvr == CUSOLVER_EIG_MODE_VECTOR, \
	.n = n, .a = { a, lda }, .w = { w }, .u = { vl, ldvl }, .v = { vr, ldvr }

cusolverStatus_t cusolverDnXgeev_bufferSize(HANDLE_64, cusolverEigMode_t jobvl,
					    cusolverEigMode_t jobvr, int64_t n, cudaDataType type_a,
					    const void *a, int64_t lda, cudaDataType type_w,
					    const void *w, cudaDataType type_vl, const void *vl,
					    int64_t ldvl, cudaDataType type_vr, const void *vr,
					    int64_t ldvr, cudaDataType compute, SIZES)
{
	TRY(check_left(__func__, jobvl));
	return GIVE_SIZES(TYPES_AGREE && !check_geev(&(struct problem){ PROBLEM }));
}

cusolverStatus_t cusolverDnXgeev(HANDLE_64, cusolverEigMode_t jobvl, cusolverEigMode_t jobvr,
				 int64_t n, cudaDataType type_a, void *a, int64_t lda,
				 cudaDataType type_w, void *w, cudaDataType type_vl, void *vl,
				 int64_t ldvl, cudaDataType type_vr, void *vr, int64_t ldvr,
				 cudaDataType compute, WORK, int *info)
{
	return check_left(__func__, jobvl) ?: SUBMIT(geev, PROBLEM, .info = info);
}
