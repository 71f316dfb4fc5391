// SPDX-License-Identifier: MIT
/* Level 3: products of matrices, and triangular systems. */
#include <f77blas.h>

#include "../shared/product.h"
#include "routine.h"

/* The columns of C that add_triangle() works out at once. */
#define PANEL 64

static bool is_algorithm(cublasGemmAlgo_t algo)
{
	return (algo >= CUBLAS_GEMM_DEFAULT && algo <= CUBLAS_GEMM_ALGO23) ||
	       (algo >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algo <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
	       algo == CUBLAS_GEMM_AUTOTUNE;
}

static bool is_in_words(const struct operand *operand)
{
	return !((operand->ld | (operand->is_indirect ? 0 : (uintptr_t)operand->address)) % 4);
}

static cublasStatus_t shape_gemm(struct call *call)
{
	shape_transposed(&call->A, call->transa, call->m, call->k);
	shape_transposed(&call->B, call->transb, call->k, call->n);
	shape_matrix(&call->C, call->m, call->n, VLIB_UPDATE);
	call->is_empty = !call->m || !call->n;
	if (!is_algorithm(call->algo))
		return INVALID(call->name, "algo is %d, which is no algorithm", call->algo);
	if (call->batchCount < 0 && call->computeType)
		return vlib_refuse(call->name, CUBLAS_STATUS_EXECUTION_FAILED,
				   "batchCount is negative");
	if (call->C.type == CUDA_R_32I && !(is_in_words(&call->A) && is_in_words(&call->B)))
		return UNSUPPORTED(call->name,
				   "for integers, A, B, lda and ldb must be multiples of 4");
	return CUBLAS_STATUS_SUCCESS;
}

static void gemm(struct problem *p)
{
	multiply_matrices(p->op,
			  (struct product){ p->type, p->transa, p->transb, p->m, p->n, p->k,
					    p->scalars[0], p->scalars[1], p->A, p->B, p->C });
}

static cublasStatus_t shape_rank_k(struct call *call)
{
	shape_transposed(&call->A, call->transa, call->n, call->k);
	if (call->B.name)
		shape_transposed(&call->B, call->transa, call->n, call->k);
	shape_matrix(&call->C, call->n, call->n, VLIB_UPDATE | triangle_of(call));
	call->is_empty = !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

/* cuBLAS takes either kind of transposition for the one that the routine needs. */
static char *either(const struct problem *p, char *transposed)
{
	return p->transa == 'N' ? "N" : transposed;
}

/* From row @i of op(A) on. */
static struct view rows_from(const struct problem *p, struct view a, int i)
{
	a.data = p->transa == 'N' ? view_at(&a, p->type, i, 0) : view_at(&a, p->type, 0, i);
	return a;
}

/* Adds one triangle of a product to C. Each panel goes through scratch memory, to spare the other. */
static void add_triangle(struct problem *p, char *transposed, double _Complex alpha, struct view a,
			 struct view b)
{
	struct view panel = { vlib_scratch(p->op, (int64_t)p->n * PANEL, vlib_type_size(p->type)),
			      p->n };
	const void *mark = vlib_scratch_mark(p->op);
	bool is_upper = p->uplo == 'U';

	for (int64_t first = 0; first < p->n; first += PANEL) {
		int width = p->n - first < PANEL ? p->n - first : PANEL;
		int top = is_upper ? 0 : first, height = is_upper ? first + width : p->n - first;

		multiply_matrices(p->op,
				  (struct product){ p->type, *either(p, transposed),
						    p->transa == 'N' ? *transposed : 'N', height,
						    width, p->k, alpha, 0, rows_from(p, a, top),
						    rows_from(p, b, first), panel });
		vlib_scratch_release(p->op, mark);
		for (int j = first; j < first + width; j++) {
			int from = is_upper ? 0 : j, count = is_upper ? j + 1 : p->n - j;

			BLAS(p->type, axpy, &count, NUMBER(p->type, 1),
			     view_at(&panel, p->type, from - top, j - first), &(int){ 1 },
			     view_at(&p->C, p->type, from, j), &(int){ 1 });
		}
	}
}

/* Any update of rank k or 2k, by general products. BLAS's own routines do not sum in pieces. */
static void update_by_products(struct problem *p, bool is_twofold)
{
	bool is_hermitian = p->call->routine->flags & HERMITIAN;
	char *transposed = is_hermitian ? "C" : "T";
	double _Complex alpha = p->scalars[0];

	scale_view(&p->C, p->type, p->n, p->n, p->call->C.access, p->scalars[1]);
	add_triangle(p, transposed, alpha, p->A, p->call->B.name ? p->B : p->A);
	if (is_twofold)
		add_triangle(p, transposed, is_hermitian ? conj(alpha) : alpha, p->B, p->A);
	if (is_hermitian)
		make_diagonal_real(&p->C, p->type, p->n);
}

static void syrk(struct problem *p)
{
	if (needs_pieces(p->n, p->n, p->k))
		update_by_products(p, false);
	else
		BLAS(p->type, syrk, &p->uplo, either(p, "T"), &p->n, &p->k, ALPHA, MATRIX(A), BETA,
		     MATRIX(C));
}

static void herk(struct problem *p)
{
	if (needs_pieces(p->n, p->n, p->k))
		update_by_products(p, false);
	else
		BLAS_PAIR(p->type, syrk, herk, &p->uplo, either(p, "C"), &p->n, &p->k, ALPHA,
			  MATRIX(A), BETA, MATRIX(C));
}

static void syr2k(struct problem *p)
{
	if (needs_pieces(p->n, p->n, p->k))
		update_by_products(p, true);
	else
		BLAS(p->type, syr2k, &p->uplo, either(p, "T"), &p->n, &p->k, ALPHA, MATRIX(A),
		     MATRIX(B), BETA, MATRIX(C));
}

static void her2k(struct problem *p)
{
	if (needs_pieces(p->n, p->n, p->k))
		update_by_products(p, true);
	else
		BLAS_PAIR(p->type, syr2k, her2k, &p->uplo, either(p, "C"), &p->n, &p->k, ALPHA,
			  MATRIX(A), MATRIX(B), BETA, MATRIX(C));
}

static void syrkx(struct problem *p)
{
	update_by_products(p, false);
}

/* The result is C if there is one, and otherwise takes the place of B. */
static cublasStatus_t shape_sided(struct call *call)
{
	int64_t order = call->side == CUBLAS_SIDE_LEFT ? call->m : call->n;

	shape_matrix(&call->A, order, order, VLIB_READ | triangle_of(call));
	shape_matrix(&call->B, call->m, call->n, call->C.name ? VLIB_READ : VLIB_UPDATE);
	if (call->C.name)
		shape_matrix(&call->C, call->m, call->n,
			     call->beta.name ? VLIB_UPDATE : VLIB_WRITE);
	call->is_empty = !call->m || !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

static void symm(struct problem *p)
{
	BLAS(p->type, symm, &p->side, &p->uplo, &p->m, &p->n, ALPHA, MATRIX(A), MATRIX(B), BETA,
	     MATRIX(C));
}

static void hemm(struct problem *p)
{
	BLAS_PAIR(p->type, symm, hemm, &p->side, &p->uplo, &p->m, &p->n, ALPHA, MATRIX(A),
		  MATRIX(B), BETA, MATRIX(C));
}

static void trsm(struct problem *p)
{
	BLAS(p->type, trsm, &p->side, &p->uplo, &p->transa, &p->diag, &p->m, &p->n, ALPHA,
	     MATRIX(A), MATRIX(B));
}

static void trmm(struct problem *p)
{
	view_copy(&p->C, &p->B, p->type, p->m, p->n);
	BLAS(p->type, trmm, &p->side, &p->uplo, &p->transa, &p->diag, &p->m, &p->n, ALPHA,
	     MATRIX(A), MATRIX(C));
}

const struct routine blas_gemm = { shape_gemm, gemm, SCALES };
const struct routine blas_syrk = { shape_rank_k, syrk, SCALES };
const struct routine blas_herk = { shape_rank_k, herk, SCALES | HERMITIAN };
const struct routine blas_syr2k = { shape_rank_k, syr2k, SCALES };
const struct routine blas_her2k = { shape_rank_k, her2k, SCALES | HERMITIAN };
const struct routine blas_syrkx = { shape_rank_k, syrkx, SCALES };
const struct routine blas_herkx = { shape_rank_k, syrkx, SCALES | HERMITIAN };
const struct routine blas_symm = { shape_sided, symm, SCALES };
const struct routine blas_hemm = { shape_sided, hemm, SCALES };
const struct routine blas_trsm = { shape_sided, trsm, SCALES | REPLACES };
const struct routine blas_trmm = { shape_sided, trmm, SCALES | REPLACES };
