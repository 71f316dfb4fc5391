// SPDX-License-Identifier: MIT
/* cublasLtMatmul: D = epilogue(alpha op(A) op(B) + beta C). */
#include "../blas/shared/product.h"
#include "lt.h"

/* The side of a block that has a scale. A column of such scales is padded to a multiple of 4. */
#define BLOCK 128
#define PADDING 4

/* One problem, in the type of the arithmetic. */
struct problem {
	struct vlib_op *op;
	const struct matmul *matmul;
	int64_t number;
	double _Complex alpha, beta;
	struct view a, b, c, d;
};

static struct view open_view(const struct problem *p, const struct operand *operand)
{
	return view_open(p->op, operand, p->number, p->matmul->arithmetic);
}

static char letter_of(const struct matmul *matmul, int input)
{
	return matmul->conjugates[input] ? 'C' : matmul->transposes[input] ? 'T' : 'N';
}

static void multiply(struct problem *p, struct view *sum, double _Complex beta)
{
	const struct matmul *matmul = p->matmul;
	int m = matmul->m, n = matmul->n, k = p->a.data ? matmul->k : 0;
	struct view a = { p->a.data, k ? p->a.ld : m }, b = { p->b.data, k ? p->b.ld : n };

	multiply_matrices(p->op, (struct product){ matmul->arithmetic, letter_of(matmul, 0),
						   letter_of(matmul, 1), m, n, k, p->alpha, beta, a,
						   b, *sum });
}

/* BLAS has one alpha for all elements, so the product comes first and on its own. */
static void multiply_with_factors(struct problem *p)
{
	const struct matmul *matmul = p->matmul;
	struct view rows = open_view(p, &matmul->row_factors);
	struct view columns = open_view(p, &matmul->column_factors);
	struct view product = { vlib_scratch(p->op, matmul->m * matmul->n,
					     vlib_type_size(matmul->arithmetic)),
				matmul->m };

	multiply(p, &product, 0);
	for (int64_t j = 0; j < matmul->n; j++)
		WITH_TYPE(
			matmul->arithmetic, for (int64_t i = 0; i < matmul->m; i++) {
				T factor = AT(rows, i, 0) * (columns.data ? AT(columns, j, 0) : 1);

				AT(p->d, i, j) = factor * AT(product, i, j) +
						 (p->c.data ? (T)p->beta * AT(p->c, i, j) : 0);
			});
}

/* A matrix of 8-bit floats has k down its columns, and its view is a copy in float. */
static void scale_blocks(struct vlib_op *op, const struct operand *matrix, const struct view *view,
			 struct scale scale)
{
	bool is_square = scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F;
	int64_t depth = (matrix->rows + BLOCK - 1) / BLOCK;
	int64_t ld = is_square ? (depth + PADDING - 1) / PADDING * PADDING : matrix->columns;
	const float *scales;
	float *elements = view->data;

	if (!is_square && scale.mode != CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F)
		return;
	scales = vlib_matrix(op, "the scales of the blocks", VLIB_READ, scale.address,
			     sizeof(float), is_square ? depth : ld,
			     is_square ? (matrix->columns + BLOCK - 1) / BLOCK : depth, ld);
	for (int64_t j = 0; j < matrix->columns; j++)
		for (int64_t i = 0; i < matrix->rows; i++)
			*elements++ *=
				scales[is_square ? j / BLOCK * ld + i / BLOCK : i / BLOCK * ld + j];
}

/* BLAS reads nothing that it would multiply by zero, so that may be unset or NULL. */
static void solve(struct problem *p, struct maxima *maxima)
{
	const struct matmul *matmul = p->matmul;
	const void *mark = vlib_scratch_mark(p->op);

	if (p->alpha || (matmul->desc.epilogue & (SUM_OF_A | SUM_OF_B))) {
		p->a = open_view(p, &matmul->A);
		p->b = open_view(p, &matmul->B);
		scale_blocks(p->op, &matmul->A, &p->a, matmul->desc.a_scale);
		scale_blocks(p->op, &matmul->B, &p->b, matmul->desc.b_scale);
	}
	if (p->beta)
		p->c = open_view(p, &matmul->C);
	p->d = open_view(p, &matmul->D);
	if (matmul->row_factors.access) {
		multiply_with_factors(p);
	} else {
		if (p->beta)
			view_copy(&p->d, &p->c, matmul->arithmetic, matmul->m, matmul->n);
		multiply(p, &p->d, p->beta);
	}
	run_epilogue(p->op, matmul, p->number, &p->a, &p->b, &p->d, maxima);
	view_close(&matmul->D, &p->d, matmul->arithmetic);
	vlib_scratch_release(p->op, mark);
}

static void give_maximum(struct vlib_op *op, const char *name, float *address, double value)
{
	if (address)
		*(float *)vlib_array(op, name, VLIB_WRITE, address, sizeof(float), 1) = value;
}

static void run(struct vlib_op *op, const void *arguments)
{
	const struct matmul *matmul = arguments;
	const struct matmul_desc *desc = &matmul->desc;
	struct problem p = { op, matmul, 0, vlib_scalar_value(op, "alpha", &matmul->alpha),
			     vlib_scalar_value(op, "beta", &matmul->beta) };
	struct maxima maxima = {};

	if (desc->a_scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F)
		p.alpha *= scale_value(op, "the scale of A", desc->a_scale) *
			   scale_value(op, "the scale of B", desc->b_scale);
	p.beta *= scale_value(op, "the scale of C", desc->c_scale);
	for (; p.number < matmul->batch_count; p.number++)
		solve(&p, &maxima);
	give_maximum(op, "the maximum of D", desc->d_amax, maxima.d);
	if (desc->epilogue & AUX)
		give_maximum(op, "the maximum of the aux", desc->aux_amax, maxima.aux);
}

static cublasStatus_t take_scalars(const char *call, struct matmul *matmul, const void *alpha,
				   const void *beta)
{
	static const float one = 1;
	const struct matmul_desc *desc = &matmul->desc;
	bool on_device = desc->pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;

	if (desc->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE) {
		matmul->row_factors.address = alpha;
		alpha = &one;
	}
	if (vlib_scalar_init(&matmul->alpha, call, "alpha", alpha, desc->scale_type, on_device) &&
	    vlib_scalar_init(&matmul->beta, call, "beta", beta, desc->scale_type, on_device))
		return CUBLAS_STATUS_SUCCESS;
	return CUBLAS_STATUS_INVALID_VALUE;
}

static bool may_be_nonzero(const struct vlib_scalar *scalar)
{
	return scalar->is_on_device || scalar->value;
}

static cublasStatus_t check_pointers(const char *call, const struct matmul *matmul)
{
	const struct operand *c = &matmul->C, *d = &matmul->D;

	if (!d->address || (!c->address && matmul->beta.value) ||
	    ((!matmul->A.address || !matmul->B.address) && matmul->k &&
	     may_be_nonzero(&matmul->alpha)))
		return INVALID(call, "a matrix that is needed is NULL");
	if (c->address == d->address && may_be_nonzero(&matmul->beta) &&
	    (c->ld != d->ld || c->type != d->type))
		return INVALID(call, "C and D are in one place, with different layouts");
	if (!matmul->desc.bias != !matmul->bias.access)
		return INVALID(
			call,
			"there must be a bias pointer if and only if the epilogue has a bias");
	if (matmul->aux.access && !matmul->aux.address)
		return UNSUPPORTED(call, "the epilogue needs an aux pointer");
	if (!matmul->m || !matmul->n || !matmul->batch_count)
		return vlib_refuse(call, CUBLAS_STATUS_EXECUTION_FAILED, "D is empty");
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, const void *alpha,
			      const void *A, cublasLtMatrixLayout_t Adesc, const void *B,
			      cublasLtMatrixLayout_t Bdesc, const void *beta, const void *C,
			      cublasLtMatrixLayout_t Cdesc, void *D, cublasLtMatrixLayout_t Ddesc,
			      const cublasLtMatmulAlgo_t *algo, void *workspace,
			      size_t workspaceSize, cudaStream_t stream)
{
	cublasLtMatrixLayout_t layouts[] = { Adesc, Bdesc, Cdesc ?: C ? NULL : Ddesc, Ddesc };
	cublasStatus_t status = check_handle(__func__, handle);
	struct matmul matmul;
	bool is_swapped;

	status = status ?: matmul_describe(__func__, &matmul, desc, layouts);
	for (size_t i = 0; i < ARRAY_SIZE(layouts) && !status; i++)
		if (((const struct layout *)layouts[i])->plane_offset)
			status = UNSUPPORTED(__func__, "planar matrices are not implemented");
	if (status)
		return status;
	is_swapped = matmul.A.name[0] == 'B';
	matmul.A.address = is_swapped ? B : A;
	matmul.B.address = is_swapped ? A : B;
	matmul.C.address = C;
	matmul.D.address = D;
	status = take_scalars(__func__, &matmul, alpha, beta) ?: check_pointers(__func__, &matmul);
	return status ?:
			blas_launch_status(vlib_launch(
				__func__, stream, run, &matmul, sizeof(matmul),
				(double)matmul.m * (double)matmul.n * (double)(matmul.k + 8) *
					(double)matmul.batch_count));
}
