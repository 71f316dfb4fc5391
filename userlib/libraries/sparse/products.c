// SPDX-License-Identifier: MIT
/* Products of a sparse and a dense operand, and of two dense ones at a sparse one's entries. */
#include "sparse.h"

enum product_kind {
	SPMV = 1,
	SPMM = 2,
	SDDMM = 4
};

/* The types that go together, and the calls that take them */
static const struct {
	cudaDataType a, b, c, compute;
	unsigned int calls;
} mixtures[] = {
	{ CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, SPMV | SPMM | SDDMM },
	{ CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, SPMV | SPMM | SDDMM },
	{ CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, SPMV | SPMM | SDDMM },
	{ CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, SPMV | SPMM | SDDMM },
	{ CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, SPMV | SPMM | SDDMM },
	{ CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, SPMV | SPMM | SDDMM },
	{ CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, SPMV | SPMM },
	{ CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, SPMV | SPMM },
	{ CUDA_C_16F, CUDA_C_16F, CUDA_C_16F, CUDA_C_32F, SPMV | SPMM },
	{ CUDA_C_16BF, CUDA_C_16BF, CUDA_C_16BF, CUDA_C_32F, SPMV | SPMM },
	{ CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, SPMV | SPMM },
	{ CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, SPMV | SPMM },
	{ CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, SPMV | SPMM },
	{ CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, SPMV | SPMM },
	{ CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, SPMV },
};

static cusparseStatus_t check_types(const char *call, enum product_kind kind, cudaDataType a,
				    cudaDataType b, cudaDataType c, cudaDataType compute)
{
	for (size_t i = 0; i < ARRAY_SIZE(mixtures); i++)
		if (mixtures[i].a == a && mixtures[i].b == b && mixtures[i].c == c &&
		    mixtures[i].compute == compute && mixtures[i].calls & kind)
			return CUSPARSE_STATUS_SUCCESS;
	return vlib_refuse(call, CUSPARSE_STATUS_NOT_SUPPORTED,
			   "%s by %s into %s cannot be computed in %s", vlib_type_name(a),
			   vlib_type_name(b), vlib_type_name(c), vlib_type_name(compute));
}

/* A bit for each algorithm that suits the format. */
static unsigned int algorithms_of(enum product_kind kind, cusparseFormat_t format)
{
	if (format == CUSPARSE_FORMAT_COO)
		return kind == SPMV ?
			       1 << CUSPARSE_SPMV_COO_ALG1 | 1 << CUSPARSE_SPMV_COO_ALG2 :
			       1 << CUSPARSE_SPMM_COO_ALG1 | 1 << CUSPARSE_SPMM_COO_ALG2 |
				       1 << CUSPARSE_SPMM_COO_ALG3 | 1 << CUSPARSE_SPMM_COO_ALG4;
	if (format == CUSPARSE_FORMAT_BSR)
		return kind == SPMV ? 1 << CUSPARSE_SPMV_BSR_ALG1 : 1 << CUSPARSE_SPMM_BSR_ALG1;
	return kind == SPMV ? 1 << CUSPARSE_SPMV_CSR_ALG1 | 1 << CUSPARSE_SPMV_CSR_ALG2 :
			      1 << CUSPARSE_SPMM_CSR_ALG1 | 1 << CUSPARSE_SPMM_CSR_ALG2 |
				      1 << CUSPARSE_SPMM_CSR_ALG3;
}

/* SpMM is c = alpha op(s) op(b) + beta c, and SDDMM is s = alpha op(c) op(b) + beta s. */
struct product {
	struct sparse s;
	struct dense b, c;
	cusparseOperation_t op_a, op_b;
	struct vlib_scalar alpha, beta;
};

static bool conjugates(cusparseOperation_t operation)
{
	return operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
}

static struct dense seen_through(cusparseOperation_t operation, struct dense a)
{
	return operation == CUSPARSE_OPERATION_NON_TRANSPOSE ? a : transposed(a);
}

static void multiply(struct vlib_op *op, const struct product *p, int item)
{
	const struct dense b = seen_through(p->op_b, dense_item(&p->b, item)),
			   c = dense_item(&p->c, item);
	const struct sparse a = sparse_item(&p->s, item);
	const void *values = map_values(op, "A", VLIB_READ, &a);
	const struct panel from = read_panel(op, "the dense operand", &b, conjugates(p->op_b));
	const struct panel sum = make_panel(op, c.rows, c.cols, from.is_complex);
	struct walk walk = start_walk(op, "A", &a);

	while (walk_on(&walk)) {
		const double complex value = load(a.type, values, walk.entry.at);

		if (p->op_a == CUSPARSE_OPERATION_NON_TRANSPOSE)
			add_row(&sum, walk.entry.row, value, &from, walk.entry.col);
		else
			add_row(&sum, walk.entry.col, conjugates(p->op_a) ? conj(value) : value,
				&from, walk.entry.row);
	}
	write_panel(op, "the result", &c, &sum, vlib_scalar_value(op, "alpha", &p->alpha),
		    vlib_scalar_value(op, "beta", &p->beta));
}

static void sample(struct vlib_op *op, const struct product *p, int item)
{
	const double complex alpha = vlib_scalar_value(op, "alpha", &p->alpha);
	const double complex beta = vlib_scalar_value(op, "beta", &p->beta);
	const struct dense a = seen_through(p->op_a, dense_item(&p->c, item));
	const struct dense b = transposed(seen_through(p->op_b, dense_item(&p->b, item)));
	const struct panel rows = read_panel(op, "A", &a, false);
	const struct panel columns = read_panel(op, "B", &b, false);
	const struct sparse c = sparse_item(&p->s, item);
	void *values = map_values(op, "C", beta ? VLIB_UPDATE : VLIB_WRITE, &c);
	struct walk walk = start_walk(op, "C", &c);

	while (walk_on(&walk))
		update(c.type, values, walk.entry.at,
		       times(alpha, dot_rows(&rows, walk.entry.row, &columns, walk.entry.col)),
		       beta);
}

static void run_batch(struct vlib_op *op, const struct product *p,
		      void (*run)(struct vlib_op *op, const struct product *p, int item))
{
	const void *mark = vlib_scratch_mark(op);

	for (int item = 0; item < p->s.batch; item++) {
		run(op, p, item);
		vlib_scratch_release(op, mark);
	}
}

static void run_multiply(struct vlib_op *op, const void *arguments)
{
	run_batch(op, arguments, multiply);
}

static void run_sample(struct vlib_op *op, const void *arguments)
{
	run_batch(op, arguments, sample);
}

static cusparseStatus_t launch_product(const char *call, cusparseHandle_t handle, vlib_run_t run,
				       const struct product *p)
{
	const double size = (double)p->b.rows * (double)p->b.cols +
			    (double)p->c.rows * (double)p->c.cols;

	return LAUNCH(run, *p,
		      ((double)value_count(&p->s) * (double)p->c.cols + size) * p->s.batch);
}

/* The arguments of a generic call. SDDMM has its C in @s and its A in @c. */
struct request {
	enum product_kind kind;
	cusparseOperation_t op_a, op_b;
	const void *alpha, *beta, *s, *b, *c;
	cudaDataType compute;
	unsigned int algorithm;
};

static cusparseStatus_t check_multiply(const char *call, const struct request *r,
				       const struct product *p)
{
	const struct dense b = seen_through(p->op_b, p->b);
	const int64_t rows = p->s.rows * p->s.block, cols = p->s.cols * p->s.block;

	TRY(check_operation(call, p->op_a, p->s.type));
	REQUIRE(r->algorithm < 32 && (algorithms_of(r->kind, p->s.format) | 1) >> r->algorithm & 1,
		"the algorithm %u does not suit the format", r->algorithm);
	REQUIRE(p->c.rows == (p->op_a ? cols : rows) && b.rows == (p->op_a ? rows : cols) &&
			b.cols == p->c.cols,
		"the operands' sizes do not agree");
	SUPPORT(p->s.format != CUSPARSE_FORMAT_BSR || !p->op_a,
		"a BSR matrix cannot be transposed");
	SUPPORT(r->kind != SPMM || p->s.block_order == CUSPARSE_ORDER_ROW,
		"the blocks must be stored by rows");
	return check_types(call, r->kind, p->s.type, b.type, p->c.type, r->compute);
}

static cusparseStatus_t check_sample(const char *call, const struct request *r,
				     const struct product *p)
{
	const struct dense a = seen_through(p->op_a, p->c), b = seen_through(p->op_b, p->b);

	TRY(check_operation(call, p->op_a, a.type));
	NEED_UP_TO(r->algorithm, CUSPARSE_SDDMM_ALG_DEFAULT);
	REQUIRE(a.rows == p->s.rows * p->s.block && b.cols == p->s.cols * p->s.block &&
			a.cols == b.rows,
		"the operands' sizes do not agree");
	SUPPORT(p->s.format == CUSPARSE_FORMAT_CSR || p->s.format == CUSPARSE_FORMAT_BSR,
		"the format must be CSR or BSR");
	/* NVIDIA's manual says so too. Its library goes on, and gives wrong results. */
	SUPPORT(!conjugates(p->op_a) && !conjugates(p->op_b), "an operand cannot be conjugated");
	SUPPORT(a.cols % p->s.block == 0, "the inner size must be a multiple of the blocks' side");
	return check_types(call, SDDMM, a.type, b.type, p->s.type, r->compute);
}

static cusparseStatus_t check_request(const char *call, cusparseHandle_t handle,
				      const struct request *r, struct product *p)
{
	const enum object_kind dense = r->kind == SPMV ? DENSE_VECTOR : DENSE_MATRIX;

	NEED_OBJECT(handle, HANDLE);
	REQUIRE(vlib_object_is(r->s, SPARSE_MATRIX) && vlib_object_is(r->b, dense) &&
			vlib_object_is(r->c, dense),
		"a descriptor is not valid");
	REQUIRE(r->alpha && r->beta, "alpha or beta is NULL");
	*p = (struct product){ *SPARSE(r->s), *DENSE(r->b), *DENSE(r->c), r->op_a, r->op_b };
	TRY(check_operation(call, p->op_b, p->b.type));
	REQUIRE(p->s.batch == p->b.batch && p->s.batch == p->c.batch,
		"the batches' sizes do not agree");
	return r->kind == SDDMM ? check_sample(call, r, p) : check_multiply(call, r, p);
}

static cusparseStatus_t take_scalars(const char *call, cusparseHandle_t handle, struct product *p,
				     const void *alpha, const void *beta, cudaDataType type)
{
	TRY(take_scalar(call, handle, &p->alpha, "alpha", alpha, type));
	return take_scalar(call, handle, &p->beta, "beta", beta, type);
}

static cusparseStatus_t submit(const char *call, cusparseHandle_t handle, const struct request *r)
{
	struct product p;

	TRY(check_request(call, handle, r, &p));
	TRY(take_scalars(call, handle, &p, r->alpha, r->beta, r->compute));
	return launch_product(call, handle, r->kind == SDDMM ? run_sample : run_multiply, &p);
}

/* A product's three calls. @operands is the bracketed list that they have in common. */
#define PRODUCT(name, operands, ...)                                                              \
	cusparseStatus_t cusparse##name##_bufferSize(cusparseHandle_t handle, LIST operands,      \
						     cudaDataType compute,                        \
						     cusparse##name##Alg_t algorithm,             \
						     size_t *bytes)                               \
	{                                                                                         \
		struct product p;                                                                 \
                                                                                                  \
		TRY(check_request(__func__, handle,                                               \
				  &(struct request){ __VA_ARGS__, compute, algorithm }, &p));     \
		return give_work_size(__func__, bytes);                                           \
	}                                                                                         \
	cusparseStatus_t cusparse##name##_preprocess(cusparseHandle_t handle, LIST operands,      \
						     cudaDataType compute,                        \
						     cusparse##name##Alg_t algorithm, void *work) \
	{                                                                                         \
		struct product p;                                                                 \
                                                                                                  \
		return check_request(__func__, handle,                                            \
				     &(struct request){ __VA_ARGS__, compute, algorithm }, &p);   \
	}                                                                                         \
	cusparseStatus_t cusparse##name(cusparseHandle_t handle, LIST operands,                   \
					cudaDataType compute, cusparse##name##Alg_t algorithm,    \
					void *work)                                               \
	{                                                                                         \
		return submit(__func__, handle,                                                   \
			      &(struct request){ __VA_ARGS__, compute, algorithm });              \
	}

PRODUCT(SpMV,
	(cusparseOperation_t op_a, const void *alpha, cusparseConstSpMatDescr_t a,
	 cusparseConstDnVecDescr_t x, const void *beta, cusparseDnVecDescr_t y),
	SPMV, op_a, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, beta, a, x, y)
PRODUCT(SpMM,
	(cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha,
	 cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta,
	 cusparseDnMatDescr_t c),
	SPMM, op_a, op_b, alpha, beta, a, b, c)
PRODUCT(SDDMM,
	(cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha,
	 cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta,
	 cusparseSpMatDescr_t c),
	SDDMM, op_a, op_b, alpha, beta, c, b, a)

static cusparseStatus_t multiply_blocks(const char *call, cusparseHandle_t handle,
					cusparseMatDescr_t descr, cusparseDirection_t direction,
					int block, const void *alpha, const void *beta,
					struct product p)
{
	NEED_OLD_HANDLE(handle);
	TRY(take_blocks(call, &p.s, descr, direction, block));
	REQUIRE(block > 1, "a block's side must be at least 2");
	REQUIRE(!p.op_a, "a BSR matrix cannot be transposed");
	NEED_UP_TO(p.op_b, CUSPARSE_OPERATION_TRANSPOSE);
	NEED_SIZE(p.c.cols);
	TRY(take_scalars(call, handle, &p, alpha, beta, p.s.type));
	if (!p.s.rows || !p.s.cols || !p.c.cols)
		return CUSPARSE_STATUS_SUCCESS;
	REQUIRE(p.b.ld >= p.b.rows && p.c.ld >= p.c.rows, "a leading dimension is too small");
	return launch_product(call, handle, run_multiply, &p);
}

#define BLOCK_PRODUCTS(t, T)                                                                       \
	cusparseStatus_t cusparse##t##bsrmv(                                                       \
		cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t op_a,  \
		int mb, int nb, int nnzb, const T *alpha, cusparseMatDescr_t descr,                \
		const T *values, const int *offsets, const int *columns, int block, const T *x,    \
		const T *beta, T *y)                                                               \
	{                                                                                          \
		const int64_t m = (int64_t)mb * block, n = (int64_t)nb * block;                    \
		const struct product p = { .s = csr_matrix(mb, nb, nnzb, TYPE_##t, values,         \
							   offsets, columns),                      \
					   .b = column_matrix(n, 1, n, TYPE_##t, x),               \
					   .c = column_matrix(m, 1, m, TYPE_##t, y),               \
					   .op_a = op_a };                                         \
                                                                                                   \
		return multiply_blocks(__func__, handle, descr, direction, block, alpha, beta, p); \
	}                                                                                          \
	cusparseStatus_t cusparse##t##bsrmm(                                                       \
		cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t op_a,  \
		cusparseOperation_t op_b, int mb, int n, int kb, int nnzb, const T *alpha,         \
		cusparseMatDescr_t descr, const T *values, const int *offsets, const int *columns, \
		int block, const T *b, int ldb, const T *beta, T *c, int ldc)                      \
	{                                                                                          \
		const int64_t m = (int64_t)mb * block, k = (int64_t)kb * block;                    \
		const struct product p = {                                                         \
			.s = csr_matrix(mb, kb, nnzb, TYPE_##t, values, offsets, columns),         \
			.b = column_matrix(op_b ? n : k, op_b ? k : n, ldb, TYPE_##t, b),          \
			.c = column_matrix(m, n, ldc, TYPE_##t, c),                                \
			.op_a = op_a,                                                              \
			.op_b = op_b                                                               \
		};                                                                                 \
                                                                                                   \
		return multiply_blocks(__func__, handle, descr, direction, block, alpha, beta, p); \
	}

__VGPU_SPARSE_TYPES(BLOCK_PRODUCTS)
