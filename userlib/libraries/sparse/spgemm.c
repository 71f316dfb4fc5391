// SPDX-License-Identifier: MIT
/*
 * Products and sums whose results are sparse. The caller learns the number of entries from one
 * call, makes room, and gets them from another. Each call works from the operands alone.
 */
#include "sparse.h"

struct cusparseSpGEMMDescr {
	int64_t products;
};

struct pair {
	struct sparse a, b, c;
	struct vlib_scalar alpha, beta;
	/* Where a call that is waited for puts what it has counted */
	int64_t *count;
	struct answer nnz;
};

static struct entries read_rows(struct vlib_op *op, const char *name, const struct sparse *a,
				bool has_values)
{
	struct entries entries = has_values ? read_entries(op, name, a) : read_pattern(op, name, a);

	group_entries(op, &entries);
	return entries;
}

static void run_count_products(struct vlib_op *op, const void *arguments)
{
	const struct pair *p = arguments;
	const struct entries a = read_rows(op, "A", &p->a, false),
			     b = read_rows(op, "B", &p->b, false);

	*p->count = count_products(&a, &b);
}

static void run_count_entries(struct vlib_op *op, const void *arguments)
{
	const struct pair *p = arguments;
	const struct entries a = read_rows(op, "A", &p->a, false),
			     b = read_rows(op, "B", &p->b, false);

	*p->count = multiply_entries(op, &a, &b).count;
}

static void run_product(struct vlib_op *op, const void *arguments)
{
	const struct pair *p = arguments;
	const double complex alpha = vlib_scalar_value(op, "alpha", &p->alpha);
	const struct entries a = read_rows(op, "A", &p->a, true),
			     b = read_rows(op, "B", &p->b, true);
	const struct entries c = multiply_entries(op, &a, &b);

	for (int64_t i = 0; i < c.count; i++)
		c.values[i] = times(alpha, c.values[i]);
	write_entries(op, &p->c, &c, vlib_scalar_value(op, "beta", &p->beta));
}

#define PARAMETERS                                                                           \
	cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,         \
		const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, \
		const void *beta, cusparseSpMatDescr_t c, cudaDataType compute,              \
		cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descr
#define ARGUMENTS handle, op_a, op_b, alpha, a, b, beta, c, compute, algorithm, descr

static cusparseStatus_t check_operand(const char *call, const struct sparse *a,
				      const struct sparse *c)
{
	SUPPORT(a->format == CUSPARSE_FORMAT_CSR && a->batch == 1,
		"an operand is not one CSR matrix");
	SUPPORT(a->type == c->type && a->index_type == c->index_type,
		"the operands' types do not agree");
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t take_product(const char *call, struct pair *p, PARAMETERS)
{
	NEED_OBJECT(handle, HANDLE);
	NEED_OBJECT(descr, SPARSE_PRODUCT);
	NEED_OBJECT(a, SPARSE_MATRIX);
	NEED_OBJECT(b, SPARSE_MATRIX);
	NEED_OBJECT(c, SPARSE_MATRIX);
	NEED_UP_TO(op_a, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
	NEED_UP_TO(op_b, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
	NEED_UP_TO(algorithm, CUSPARSE_SPGEMM_ALG3);
	SUPPORT(!op_a && !op_b, "an operand cannot be transposed");
	*p = (struct pair){ .a = *SPARSE(a), .b = *SPARSE(b), .c = *SPARSE(c) };
	TRY(check_operand(call, &p->a, &p->c));
	TRY(check_operand(call, &p->b, &p->c));
	TRY(check_operand(call, &p->c, &p->c));
	SUPPORT(compute == p->c.type && compute != CUDA_R_8I && compute != CUDA_R_32I,
		"%s cannot be computed in %s", vlib_type_name(p->c.type), vlib_type_name(compute));
	REQUIRE(p->a.rows == p->c.rows && p->b.cols == p->c.cols && p->a.cols == p->b.rows,
		"the operands' sizes do not agree");
	TRY(take_scalar(call, handle, &p->alpha, "alpha", alpha, compute));
	return take_scalar(call, handle, &p->beta, "beta", beta, compute);
}

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *descr)
{
	return create_object(__func__, descr, SPARSE_PRODUCT, NULL, sizeof(**descr));
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t descr)
{
	return destroy_object(__func__, descr, SPARSE_PRODUCT);
}

cusparseStatus_t cusparseSpGEMM_workEstimation(PARAMETERS, size_t *bytes, void *work)
{
	const char *call = __func__;
	struct pair p;

	TRY(take_product(call, &p, ARGUMENTS));
	if (!work)
		return give_work_size(call, bytes);
	p.count = &descr->products;
	return LAUNCH(run_count_products, p, VLIB_WAIT);
}

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t descr, int64_t *products)
{
	const char *call = __func__;

	NEED_OBJECT(descr, SPARSE_PRODUCT);
	NEED_ON_HOST(products);
	*products = descr->products;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(PARAMETERS, float fraction, size_t *bytes,
					       void *work, size_t *compute_bytes)
{
	struct pair p;

	TRY(take_product(__func__, &p, ARGUMENTS));
	return give_work_size(__func__, work ? compute_bytes : bytes);
}

cusparseStatus_t cusparseSpGEMM_compute(PARAMETERS, size_t *bytes, void *work)
{
	const char *call = __func__;
	int64_t count = 0;
	struct pair p;

	TRY(take_product(call, &p, ARGUMENTS));
	if (!work)
		return give_work_size(call, bytes);
	p.count = &count;
	TRY(LAUNCH(run_count_entries, p, VLIB_WAIT));
	REQUIRE_OR(INSUFFICIENT_RESOURCES,
		   count < INT32_MAX || p.c.index_type == CUSPARSE_INDEX_64I,
		   "the product has too many entries for 32-bit offsets");
	SPARSE(c)->nnz = count;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_copy(PARAMETERS)
{
	const char *call = __func__;
	struct pair p;

	TRY(take_product(call, &p, ARGUMENTS));
	return LAUNCH(run_product, p, (double)(descr->products + p.a.nnz + p.b.nnz + p.c.rows));
}

/* alpha A + beta B is the product of (alpha I, beta I) with A on top of B. */
static struct entries add(struct vlib_op *op, const struct pair *p, bool has_values)
{
	const struct entries parts[] = { read_rows(op, "A", &p->a, has_values),
					 read_rows(op, "B", &p->b, has_values) };
	const int64_t rows = p->c.rows;
	struct entries scales = make_entries(op, rows, 2 * rows, 2 * rows);
	struct entries both = make_entries(op, 2 * rows, p->c.cols,
					   parts[0].count + parts[1].count);

	for (int i = 0; i < 2; i++) {
		const double complex scale = vlib_scalar_value(op, i ? "beta" : "alpha",
							       i ? &p->beta : &p->alpha);

		for (int64_t row = 0; row < rows; row++)
			add_entry(&scales, row, i * rows + row, scale);
		for (const struct entry *e = parts[i].list; e < parts[i].list + parts[i].count; e++)
			add_entry(&both, i * rows + e->row, e->col,
				  has_values ? parts[i].values[e->at] : 0);
	}
	if (!has_values)
		both.values = NULL;
	group_entries(op, &scales);
	group_entries(op, &both);
	return multiply_entries(op, &scales, &both);
}

static void run_count_sum(struct vlib_op *op, const void *arguments)
{
	const struct pair *p = arguments;
	const struct entries c = add(op, p, false);

	write_offsets(op, &p->c, &c);
	give_answer(op, &p->nnz, CUDA_R_32I, (double)c.count);
}

static void run_sum(struct vlib_op *op, const void *arguments)
{
	const struct pair *p = arguments;
	const struct entries c = add(op, p, true);

	write_entries(op, &p->c, &c, 0);
}

static cusparseStatus_t take_sum(const char *call, cusparseHandle_t handle, struct pair *p,
				 cusparseMatDescr_t a, cusparseMatDescr_t b, cusparseMatDescr_t c)
{
	NEED_OLD_HANDLE(handle);
	TRY(take_description(call, &p->a, a));
	TRY(take_description(call, &p->b, b));
	return take_description(call, &p->c, c);
}

/* From the arguments of the call that uses it. The call does not say how much room C has. */
#define SUM(type, values_a, values_b, values_c, columns_c)                    \
	{ .a = csr_matrix(m, n, nnz_a, type, values_a, offsets_a, columns_a), \
	  .b = csr_matrix(m, n, nnz_b, type, values_b, offsets_b, columns_b), \
	  .c = csr_matrix(m, n, INT32_MAX, type, values_c, offsets_c, columns_c) }

cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n,
				      cusparseMatDescr_t descr_a, int nnz_a, const int *offsets_a,
				      const int *columns_a, cusparseMatDescr_t descr_b, int nnz_b,
				      const int *offsets_b, const int *columns_b,
				      cusparseMatDescr_t descr_c, int *offsets_c, int *nnz_c,
				      void *work)
{
	struct pair p = SUM(CUDA_R_32F, NULL, NULL, NULL, NULL);
	const char *call = __func__;

	TRY(take_sum(call, handle, &p, descr_a, descr_b, descr_c));
	TRY(take_answer(call, handle, &p.nnz, nnz_c));
	if (!m || !n)
		p.a.nnz = p.b.nnz = 0;
	return LAUNCH(run_count_sum, p, work_for(&p.nnz, (double)m + nnz_a + nnz_b));
}

static cusparseStatus_t launch_sum(const char *call, cusparseHandle_t handle, struct pair *p,
				   const void *alpha, const void *beta)
{
	TRY(take_scalar(call, handle, &p->alpha, "alpha", alpha, p->c.type));
	TRY(take_scalar(call, handle, &p->beta, "beta", beta, p->c.type));
	if (!p->c.rows || !p->c.cols)
		return CUSPARSE_STATUS_SUCCESS;
	return LAUNCH(run_sum, *p, (double)(p->c.rows + p->a.nnz + p->b.nnz));
}

#define SUM_PARAMETERS(T)                                                                  \
	cusparseHandle_t handle, int m, int n, const T *alpha, cusparseMatDescr_t descr_a, \
		int nnz_a, const T *values_a, const int *offsets_a, const int *columns_a,  \
		const T *beta, cusparseMatDescr_t descr_b, int nnz_b, const T *values_b,   \
		const int *offsets_b, const int *columns_b, cusparseMatDescr_t descr_c

#define SUMS(t, T)                                                                                 \
	cusparseStatus_t cusparse##t##csrgeam2_bufferSizeExt(SUM_PARAMETERS(T), const T *values_c, \
							     const int *offsets_c,                 \
							     const int *columns_c, size_t *bytes)  \
	{                                                                                          \
		struct pair p = SUM(TYPE_##t, values_a, values_b, values_c, columns_c);            \
                                                                                                   \
		TRY(take_sum(__func__, handle, &p, descr_a, descr_b, descr_c));                    \
		return give_work_size(__func__, bytes);                                            \
	}                                                                                          \
	cusparseStatus_t cusparse##t##csrgeam2(SUM_PARAMETERS(T), T *values_c, int *offsets_c,     \
					       int *columns_c, void *work)                         \
	{                                                                                          \
		struct pair p = SUM(TYPE_##t, values_a, values_b, values_c, columns_c);            \
                                                                                                   \
		TRY(take_sum(__func__, handle, &p, descr_a, descr_b, descr_c));                    \
		return launch_sum(__func__, handle, &p, alpha, beta);                              \
	}

__VGPU_SPARSE_TYPES(SUMS)
