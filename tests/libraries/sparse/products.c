// SPDX-License-Identifier: MIT
/* Products, all of them exact. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "sample.h"

#define ALPHA(type) scalar(type, 2 - I)
#define BETA(type) scalar(type, -1 + 2 * I)

static cusparseOperation_t last_operation(cudaDataType type)
{
	return type_is_complex(type) ? ADJOINT : TRANSPOSED;
}

/* A form that NVIDIA's library refuses is noted as that. */
static void note_result(int status, struct dense result, const char *call, struct sparse a, int op)
{
	char label[64];

	snprintf(label, sizeof(label), "%s type %d format %d op %d", call, a.type, a.format, op);
	if (status)
		note_number(status, "%s", label);
	else
		note_dense(result, label);
}

static void multiply_vector(struct sparse shape, cusparseOperation_t op)
{
	const struct sparse a = make_sparse(shape);
	const struct dense x = make_vector(a.type, (op ? a.rows : a.cols) * a.block);
	const struct dense y = make_vector(a.type, (op ? a.cols : a.rows) * a.block);
	int status;

#define ARGUMENTS handle, op, ALPHA(a.type), a.descr, x.vector, BETA(a.type), y.vector, a.type, 0
	status = cusparseSpMV_bufferSize(ARGUMENTS, &bytes) ?: cusparseSpMV(ARGUMENTS, work);
#undef ARGUMENTS
	note_result(status, y, "SpMV", a, op);
}

static void multiply_matrix(struct sparse shape, cusparseOperation_t op_a, cusparseOperation_t op_b,
			    cusparseOrder_t order_b, cusparseOrder_t order_c, int batch_b,
			    int batch_c)
{
	const struct sparse a = make_sparse(shape);
	const int m = (op_a ? a.cols : a.rows) * a.block, k = (op_a ? a.rows : a.cols) * a.block,
		  n = 5;
	const struct dense b = make_matrix(a.type, op_b ? n : k, op_b ? k : n, order_b, batch_b);
	const struct dense c = make_matrix(a.type, m, n, order_c, batch_c);
	int status;

#define ARGUMENTS \
	handle, op_a, op_b, ALPHA(a.type), a.descr, b.matrix, BETA(a.type), c.matrix, a.type, 0
	status = cusparseSpMM_bufferSize(ARGUMENTS, &bytes)	  ?:
			 cusparseSpMM_preprocess(ARGUMENTS, work) ?:
								    cusparseSpMM(ARGUMENTS, work);
#undef ARGUMENTS
	note_result(status, c, "SpMM", a, op_a * 10 + op_b);
}

static void products(cudaDataType type)
{
	static const cusparseFormat_t formats[] = { CSR, CSC, COO, BSR };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct sparse a = { .format = formats[i], .type = type, .rows = 7, .cols = 9 };

		a.block = a.format == BSR ? 2 : 1;
		for (cusparseOperation_t op = PLAIN; op <= last_operation(type); op++) {
			a.base = op % 2;
			a.is_wide = a.format != BSR && op == TRANSPOSED;
			multiply_vector(a, op);
			multiply_matrix(a, op, PLAIN, BY_COLUMNS, BY_COLUMNS, 1, 1);
			a.has_column_blocks = op;
			multiply_matrix(a, PLAIN, op, BY_ROWS, BY_ROWS, 1, 1);
		}
		a = (struct sparse){
			.format = a.format, .type = type, .rows = 4, .cols = 5, .block = a.block
		};
		multiply_matrix(a, PLAIN, PLAIN, BY_ROWS, BY_COLUMNS, 1, 1);
		multiply_matrix(a, PLAIN, TRANSPOSED, BY_COLUMNS, BY_ROWS, 1, 1);
		a.batch = 3;
		multiply_matrix(a, PLAIN, PLAIN, BY_COLUMNS, BY_COLUMNS, 1, 3);
		multiply_matrix(a, PLAIN, PLAIN, BY_COLUMNS, BY_COLUMNS, 3, 3);
		a.shares_arrays = true;
		multiply_matrix(a, PLAIN, PLAIN, BY_ROWS, BY_ROWS, 3, 3);
	}
}
TYPED_CASE(products)

static void sample_product(struct sparse shape, cusparseOperation_t op_a, cusparseOperation_t op_b,
			   cusparseOrder_t order)
{
	const struct sparse c = make_sparse(shape);
	const int m = c.rows * c.block, n = c.cols * c.block, k = 8;
	const struct dense a = make_matrix(c.type, op_a ? k : m, op_a ? m : k, order, c.batch);
	const struct dense b = make_matrix(c.type, op_b ? n : k, op_b ? k : n, BY_COLUMNS, c.batch);
	int status;

#define ARGUMENTS \
	handle, op_a, op_b, ALPHA(c.type), a.matrix, b.matrix, BETA(c.type), c.descr, c.type, 0
	status = cusparseSDDMM_bufferSize(ARGUMENTS, &bytes)	   ?:
			 cusparseSDDMM_preprocess(ARGUMENTS, work) ?:
								     cusparseSDDMM(ARGUMENTS, work);
#undef ARGUMENTS
	note_result(status,
		    (struct dense){ .type = c.type, .values = c.values, .count = c.value_count },
		    "SDDMM", c, op_a * 10 + op_b);
}

static void sampled(cudaDataType type)
{
	struct sparse c = { .type = type, .rows = 7, .cols = 6 };

	for (cusparseOperation_t op = PLAIN; op <= ADJOINT; op++) {
		sample_product(c, op, PLAIN, BY_COLUMNS);
		sample_product(c, PLAIN, op, BY_ROWS);
		c.base = c.is_wide = !op;
	}
	c.batch = 2;
	sample_product(c, PLAIN, PLAIN, BY_ROWS);
	c.batch = 1;
	for (c.format = CSC; c.format <= COO; c.format++)
		sample_product(c, PLAIN, PLAIN, BY_ROWS);
	c.format = BSR;
	c.block = 4;
	sample_product(c, PLAIN, PLAIN, BY_ROWS);
}
TYPED_CASE(sampled)

static void multiply_sparse(struct sparse a, struct sparse b, struct sparse c, double beta,
			    cusparseSpGEMMAlg_t algorithm)
{
	void *second = (char *)work + WORK_BYTES / 2, *third = (char *)work + WORK_BYTES / 4;
	int64_t rows, cols, nnz, products;
	cusparseSpGEMMDescr_t descr;
	size_t more_bytes;

#define ARGUMENTS                                                                             \
	handle, PLAIN, PLAIN, ALPHA(a.type), a.descr, b.descr, scalar(a.type, beta), c.descr, \
		a.type, algorithm, descr
	MUST(cusparseSpGEMM_createDescr(&descr));
	MUST(cusparseSpGEMM_workEstimation(ARGUMENTS, &bytes, NULL));
	MUST(cusparseSpGEMM_workEstimation(ARGUMENTS, &bytes, work));
	MUST(cusparseSpGEMM_getNumProducts(descr, &products));
	note_number(products, "products");
	if (algorithm >= CUSPARSE_SPGEMM_ALG2) {
		MUST(cusparseSpGEMM_estimateMemory(ARGUMENTS, 0.5F, &more_bytes, NULL, NULL));
		MUST(cusparseSpGEMM_estimateMemory(ARGUMENTS, 0.5F, &more_bytes, third, &bytes));
	} else {
		MUST(cusparseSpGEMM_compute(ARGUMENTS, &bytes, NULL));
	}
	MUST(cusparseSpGEMM_compute(ARGUMENTS, &bytes, second));
	MUST(cusparseSpMatGetSize(c.descr, &rows, &cols, &nnz));
	MUST(cusparseCsrSetPointers(c.descr, c.offsets, c.indices, c.values));
	MUST(cusparseSpGEMM_copy(ARGUMENTS));
#undef ARGUMENTS
	note_sparse(c, nnz, beta ? "SpGEMM with beta" : "SpGEMM");
	MUST(cusparseSpGEMM_destroyDescr(descr));
}

static void sparse_products(cudaDataType type)
{
	for (int base = 0; base < 2; base++) {
		const struct sparse a = make_sparse(
			(struct sparse){ .type = type, .rows = 7, .cols = 5, .base = base });
		const struct sparse b = make_sparse(
			(struct sparse){ .type = type, .rows = 5, .cols = 9, .base = base });
		const struct sparse c = make_result(
			(struct sparse){ .type = type, .rows = 7, .cols = 9, .base = base });

		multiply_sparse(a, b, c, 0, base ? CUSPARSE_SPGEMM_ALG3 : CUSPARSE_SPGEMM_DEFAULT);
		/* C now has the pattern of the product, as it must. */
		multiply_sparse(a, b, c, 3, CUSPARSE_SPGEMM_DEFAULT);
	}
}
TYPED_CASE(sparse_products)

static void block_products(cudaDataType type)
{
	for (int by_columns = 0; by_columns < 2; by_columns++) {
		const struct sparse a = make_sparse((struct sparse){ .format = BSR,
								     .type = type,
								     .rows = 4,
								     .cols = 5,
								     .block = 3,
								     .base = by_columns });
		const struct dense x = make_vector(type, 15), y = make_vector(type, 12);
		const struct dense b = make_matrix(type, 15, 15, BY_COLUMNS, 1),
				   c = make_matrix(type, 12, 4, BY_COLUMNS, 1);

		MUST(TYPED(type, bsrmv, handle, by_columns, PLAIN, a.rows, a.cols, a.nnz,
			   ALPHA(type), a.old_descr, a.values, a.offsets, a.indices, a.block,
			   x.values, BETA(type), y.values));
		note_dense(y, "bsrmv");
		MUST(TYPED(type, bsrmm, handle, by_columns, PLAIN, by_columns, a.rows, 4, a.cols,
			   a.nnz, ALPHA(type), a.old_descr, a.values, a.offsets, a.indices, a.block,
			   b.values, b.ld, BETA(type), c.values, c.ld));
		note_dense(c, "bsrmm");
	}
}
TYPED_CASE(block_products)

static void vectors(cudaDataType type)
{
	const struct dense values = make_vector(type, 4), y = make_vector(type, 9);
	void *indices = to_device((int64_t[]){ 9, 1, 4, 5 }, sizeof(int64_t[4]));
	void *result = scalar(type, 0);
	cusparseSpVecDescr_t x;

	MUST(cusparseCreateSpVec(&x, 9, 4, indices, values.values, CUSPARSE_INDEX_64I,
				 CUSPARSE_INDEX_BASE_ONE, type));
	for (int op = PLAIN; op <= (type_is_complex(type) ? ADJOINT : PLAIN); op += ADJOINT) {
		MUST(cusparseSpVV_bufferSize(handle, op, x, y.vector, result, type, &bytes));
		MUST(cusparseSpVV(handle, op, x, y.vector, result, type, work));
		note_exact(type, result, 1, "SpVV");
	}
	MUST(cusparseAxpby(handle, ALPHA(type), x, BETA(type), y.vector));
	note_dense(y, "Axpby");
	MUST(cusparseScatter(handle, x, y.vector));
	note_dense(y, "Scatter");
	MUST(cusparseGather(handle, make_vector(type, 9).vector, x));
	note_dense(values, "Gather");
}
TYPED_CASE(vectors)

static const cudaDataType all_types[] = { CUDA_R_32F, CUDA_R_64F,  CUDA_C_32F, CUDA_C_64F,
					  CUDA_R_16F, CUDA_R_16BF, CUDA_C_16F, CUDA_C_16BF,
					  CUDA_R_8I,  CUDA_R_32I };

#define TYPES ((int)ARRAY_SIZE(all_types))

struct operands {
	struct sparse a;
	struct dense x, y, b, c;
};

/* Which types go together, and what each mixture gives. */
RECORDED_CASE(mixed_types)
{
	struct operands of[TYPES];

	start_sparse();
	for (int i = 0; i < TYPES; i++) {
		of[i].a = make_sparse((struct sparse){
			.type = all_types[i], .rows = 4, .cols = 4, .has_diagonal = true });
		of[i].x = make_vector(all_types[i], 4);
		of[i].y = make_vector(all_types[i], 4);
		of[i].b = make_matrix(all_types[i], 4, 4, BY_ROWS, 1);
		of[i].c = make_matrix(all_types[i], 4, 4, BY_ROWS, 1);
	}
	for (int i = 0; i < TYPES * TYPES * TYPES * TYPES; i++) {
		const struct operands *a = &of[i % TYPES], *b = &of[i / TYPES % TYPES],
				      *c = &of[i / TYPES / TYPES % TYPES];
		const cudaDataType compute = all_types[i / TYPES / TYPES / TYPES];
		const void *one = scalar(compute, 1), *zero = scalar(compute, 0);
		char label[32];

		if (a != b && b != c)
			continue;
		snprintf(label, sizeof(label), "%d %d %d %d", a->a.type, b->a.type, c->a.type,
			 compute);
		if (!cusparseSpMV(handle, PLAIN, one, a->a.descr, b->x.vector, zero, c->y.vector,
				  compute, 0, work))
			note_exact(c->y.type, c->y.values, 4, "SpMV %s", label);
		if (!cusparseSpMM(handle, PLAIN, PLAIN, one, a->a.descr, b->b.matrix, zero,
				  c->c.matrix, compute, 0, work))
			note_exact(c->c.type, c->c.values, c->c.count, "SpMM %s", label);
		if (!cusparseSDDMM_bufferSize(handle, PLAIN, PLAIN, one, a->b.matrix, b->b.matrix,
					      zero, c->a.descr, compute, 0, &bytes))
			note_number(0, "SDDMM %s", label);
	}
}

/* With beta 0 the result is not read, and scalars on the device are read in the stream's order. */
RECORDED_CASE(scalars)
{
	const cudaDataType type = CUDA_R_32F;
	float *scalars = to_device((float[]){ 0, 0 }, sizeof(float[2]));
	cusparsePointerMode_t mode;
	cudaGraphExec_t exec;
	cudaStream_t stream;
	cudaGraph_t graph;
	struct dense x, y;
	struct sparse a;

	start_sparse();
	a = make_sparse((struct sparse){ .type = type, .rows = 7, .cols = 9 });
	x = make_vector(type, 9);
	y = make_vector(type, 7);
	MUST(cudaMemset(y.values, 0xff, 7 * sizeof(float)));
	MUST(cudaStreamCreate(&stream));
	MUST(cusparseSetStream(handle, stream));
	MUST(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
	MUST(cusparseGetPointerMode(handle, &mode));
	note_number(mode, "mode");
	MUST(cusparseSpMV_preprocess(handle, PLAIN, scalars, a.descr, x.vector, scalars + 1,
				     y.vector, type, 0, work));
	MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	MUST(cusparseSpMV(handle, PLAIN, scalars, a.descr, x.vector, scalars + 1, y.vector, type, 0,
			  work));
	MUST(cudaStreamEndCapture(stream, &graph));
	MUST(cusparseDestroySpMat(a.descr));
	MUST(cudaGraphInstantiate(&exec, graph, 0));
	for (int i = 0; i < 2; i++) {
		MUST(cudaMemcpy(scalars, ((float[]){ 3, (float)i }), sizeof(float[2]),
				cudaMemcpyHostToDevice));
		MUST(cudaGraphLaunch(exec, stream));
		note_dense(y, "from a graph");
	}
}

RECORDED_CASE(captured_dot)
{
	const cudaDataType type = CUDA_R_32F;
	cusparseSpVecDescr_t x;
	cudaGraphExec_t exec;
	cudaStream_t stream;
	cudaGraph_t graph;
	float result = 77;
	struct dense y;

	start_sparse();
	y = make_vector(type, 9);
	MUST(cusparseCreateSpVec(&x, 9, 2, to_device((int[]){ 1, 8 }, sizeof(int[2])),
				 to_device((float[]){ 10, 100 }, sizeof(float[2])),
				 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
	MUST(cudaStreamCreate(&stream));
	MUST(cusparseSetStream(handle, stream));
	MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	MUST(cusparseSpVV(handle, PLAIN, x, y.vector, &result, type, work));
	MUST(cudaStreamEndCapture(stream, &graph));
	note_exact(type, &result, 1, "before the launch");
	MUST(cudaGraphInstantiate(&exec, graph, 0));
	MUST(cudaGraphLaunch(exec, stream));
	note_exact(type, &result, 1, "after it");
}
