// SPDX-License-Identifier: MIT
/* From one format to another, sums, and sorting. */
#include <math.h>

#include "sample.h"

#define M 7
#define N 9

static void round_trip(struct sparse shape, cusparseOrder_t order)
{
	const struct sparse a = make_sparse(shape), c = make_result(shape);
	const struct dense b = make_matrix(a.type, M, N, order, 1);
	int64_t rows, cols, nnz;

	MUST(cusparseSparseToDense_bufferSize(handle, a.descr, b.matrix, 0, &bytes));
	MUST(cusparseSparseToDense(handle, a.descr, b.matrix, 0, work));
	note_dense(b, "SparseToDense");
	MUST(cusparseDenseToSparse_bufferSize(handle, b.matrix, c.descr, 0, &bytes));
	MUST(cusparseDenseToSparse_analysis(handle, b.matrix, c.descr, 0, work));
	MUST(cusparseSpMatGetSize(c.descr, &rows, &cols, &nnz));
	note_bits(c.offsets, 8 * sizeof(int), "offsets after the analysis");
	MUST(cusparseDenseToSparse_convert(handle, b.matrix, c.descr, 0, work));
	note_sparse(c, nnz, "DenseToSparse");
}

static void transpose(struct sparse shape, cusparseAction_t action)
{
	const struct sparse a = make_sparse(shape);
	struct sparse t;

	shape.format = CSC;
	t = make_result(shape);
#define ARGUMENTS                                                                            \
	handle, M, N, a.nnz, a.values, a.offsets, a.indices, t.values, t.offsets, t.indices, \
		a.type, action, a.base, CUSPARSE_CSR2CSC_ALG1
	MUST(cusparseCsr2cscEx2_bufferSize(ARGUMENTS, &bytes));
	MUST(cusparseCsr2cscEx2(ARGUMENTS, work));
#undef ARGUMENTS
	note_sparse(t, a.nnz, "Csr2cscEx2");
}

static void formats(cudaDataType type)
{
	for (cusparseFormat_t format = CSR; format <= COO; format++) {
		struct sparse shape = { .format = format, .type = type, .rows = M, .cols = N };

		round_trip(shape, BY_COLUMNS);
		shape.base = shape.is_wide = 1;
		round_trip(shape, BY_ROWS);
	}
	transpose((struct sparse){ .type = type, .rows = M, .cols = N }, CUSPARSE_ACTION_NUMERIC);
	transpose((struct sparse){ .type = type, .rows = M, .cols = N, .base = 1 },
		  CUSPARSE_ACTION_SYMBOLIC);
}
TYPED_CASE(formats)

RECORDED_CASE(narrow_formats)
{
	start_sparse();
	formats(CUDA_R_16F);
	formats(CUDA_R_8I);
}

static void add(struct sparse shape)
{
	const struct sparse a = make_sparse(shape), b = make_sparse(shape), c = make_result(shape);
	const cudaDataType type = a.type;
	int nnz;

#define ARGUMENTS                                                                                  \
	handle, M, N, scalar(type, 2 - I), a.old_descr, a.nnz, a.values, a.offsets, a.indices,     \
		scalar(type, -2), b.old_descr, b.nnz, b.values, b.offsets, b.indices, c.old_descr, \
		c.values, c.offsets, c.indices
	MUST(TYPED(type, csrgeam2_bufferSizeExt, ARGUMENTS, &bytes));
	MUST(cusparseXcsrgeam2Nnz(handle, M, N, a.old_descr, a.nnz, a.offsets, a.indices,
				  b.old_descr, b.nnz, b.offsets, b.indices, c.old_descr, c.offsets,
				  &nnz, work));
	note_bits(c.offsets, (M + 1) * sizeof(int), "csrgeam2Nnz");
	MUST(TYPED(type, csrgeam2, ARGUMENTS, work));
#undef ARGUMENTS
	note_sparse(c, nnz, "csrgeam2");
}

#define WITH_TOLERANCE(type, name, value, ...)                                          \
	((type) == CUDA_R_32F ? cusparseS##name(__VA_ARGS__, value) :                   \
	 (type) == CUDA_R_64F ? cusparseD##name(__VA_ARGS__, value) :                   \
	 (type) == CUDA_C_32F ? cusparseC##name(__VA_ARGS__, (cuComplex){ value, 0 }) : \
				cusparseZ##name(__VA_ARGS__, (cuDoubleComplex){ value, 0 }))

/* NVIDIA's csr2csr_compress counts a large negative real, and then leaves its place unwritten. */
static struct sparse without_negative_reals(struct sparse a)
{
	void *values = to_host(a.values, a.nnz * type_size(a.type));

	for (int i = 0; !type_is_complex(a.type) && i < a.nnz; i++)
		put_element(a.type, values, i, cabs(get_element(a.type, values, i)));
	MUST(cudaMemcpy(a.values, values, a.nnz * type_size(a.type), cudaMemcpyHostToDevice));
	return a;
}

static void compress(struct sparse shape, float least)
{
	const struct sparse a = without_negative_reals(make_sparse(shape)), c = make_result(shape);
	int nnz, *counts = device_integers(CUDA_R_32I, M, 1);

	MUST(WITH_TOLERANCE(a.type, nnz_compress, least, handle, M, a.old_descr, a.values,
			    a.offsets, counts, &nnz));
	note_bits(counts, M * sizeof(int), "nnz_compress");
	MUST(WITH_TOLERANCE(a.type, csr2csr_compress, least, handle, M, N, a.old_descr, a.values,
			    a.indices, a.offsets, a.nnz, counts, c.values, c.indices, c.offsets));
	note_sparse(c, nnz, "csr2csr_compress");
}

/* CuPy's eliminate_zeros() depends on this. */
RECORDED_CASE(compress_not_finite)
{
	struct sparse a, c;
	int nnz, *counts = device_integers(CUDA_R_32I, M, 1);

	start_sparse();
	a = without_negative_reals(make_sparse((struct sparse){ .rows = M, .cols = N }));
	c = make_result((struct sparse){ .rows = M, .cols = N });
	MUST(cudaMemcpy(a.values, ((float[]){ NAN, INFINITY, -0.0F, 1e-40F }), sizeof(float[4]),
			cudaMemcpyHostToDevice));
	MUST(cusparseSnnz_compress(handle, M, a.old_descr, a.values, a.offsets, counts, &nnz, 0));
	MUST(cusparseScsr2csr_compress(handle, M, N, a.old_descr, a.values, a.indices, a.offsets,
				       a.nnz, counts, c.values, c.indices, c.offsets, 0));
	note_sparse(c, nnz, "csr2csr_compress");
	MUST(cusparseSnnz(handle, CUSPARSE_DIRECTION_ROW, 2, 2, a.old_descr, a.values, 2, counts,
			  &nnz));
	note_number(nnz, "nnz");
}

/* This is what the manual says, and what CuPy counts on. */
RECORDED_CASE(compress_negative)
{
	float *values = to_device((float[]){ -2, 0, -1 }, sizeof(float[3])), *kept;
	int *offsets = to_device((int[]){ 0, 3 }, sizeof(int[2]));
	int *columns = to_device((int[]){ 0, 1, 2 }, sizeof(int[3]));
	struct sparse c;
	int nnz;

	start_sparse();
	c = make_result((struct sparse){ .rows = 1, .cols = 3 });
	MUST(cusparseSnnz_compress(handle, 1, c.old_descr, values, offsets, work, &nnz, 0));
	note_number(nnz, "nnz");
	MUST(cusparseScsr2csr_compress(handle, 1, 3, c.old_descr, values, columns, offsets, 3, work,
				       c.values, c.indices, c.offsets, 0));
	kept = to_host(c.values, sizeof(float[2]));
	note_number(kept[0] == -2 && kept[1] == -1, "they are kept");
}

static void counts(cudaDataType type)
{
	for (int base = 0; base < 2; base++) {
		const struct sparse shape = { .type = type, .rows = M, .cols = N, .base = base };
		const struct dense a = make_matrix(type, M, N, BY_COLUMNS, 1);
		int nnz, *counts = device_integers(CUDA_R_32I, N + 1, 1);

		add(shape);
		compress(shape, 2.0F * (float)base);
		MUST(cusparseSetPointerMode(handle, base));
		MUST(TYPED(type, nnz, handle, base, M, N, make_result(shape).old_descr, a.values,
			   a.ld, counts, base ? counts + N : &nnz));
		MUST(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
		note_bits(counts, (N + 1) * sizeof(int), "nnz counts");
		note_bits(base ? counts + N : &nnz, sizeof(nnz), "nnz");
	}
}
TYPED_CASE(counts)

#define NNZ 40

static int *random_indices(int count)
{
	int indices[NNZ];

	for (int i = 0; i < NNZ; i++)
		indices[i] = (int)(next_random() % count);
	return to_device(indices, sizeof(indices));
}

static void note_indices(const int *indices, const int *permutation, const char *label)
{
	note_bits(indices, NNZ * sizeof(int), "%s", label);
	note_bits(permutation, NNZ * sizeof(int), "%s permutation", label);
}

/* Entries repeat, so this shows that the sorts are stable. */
RECORDED_CASE(sorting)
{
	int *rows = random_indices(M), *columns = random_indices(N), *order = random_indices(100);
	int *offsets = random_indices(1);
	cusparseMatDescr_t descr;

	start_sparse();
	MUST(cusparseCreateMatDescr(&descr));
	MUST(cusparseXcoosort_bufferSizeExt(handle, M, N, NNZ, rows, columns, &bytes));
	MUST(cusparseXcoosortByColumn(handle, M, N, NNZ, rows, columns, order, work));
	note_indices(rows, order, "by column");
	MUST(cusparseXcoo2csr(handle, columns, NNZ, N, offsets, CUSPARSE_INDEX_BASE_ZERO));
	note_bits(offsets, NNZ * sizeof(int), "coo2csr");
	rows = random_indices(M);
	MUST(cusparseXcscsort_bufferSizeExt(handle, M, N, NNZ, offsets, rows, &bytes));
	MUST(cusparseXcscsort(handle, M, N, NNZ, descr, offsets, rows, order, work));
	note_indices(rows, order, "cscsort");

	columns = random_indices(N);
	MUST(cusparseCreateIdentityPermutation(handle, NNZ, order));
	MUST(cusparseXcoosortByRow(handle, M, N, NNZ, rows, columns, order, work));
	note_indices(columns, order, "by row");
	MUST(cusparseXcoo2csr(handle, rows, NNZ, M, offsets, CUSPARSE_INDEX_BASE_ZERO));
	columns = random_indices(N);
	MUST(cusparseXcsrsort_bufferSizeExt(handle, M, N, NNZ, offsets, columns, &bytes));
	MUST(cusparseXcsrsort(handle, M, N, NNZ, descr, offsets, columns, order, work));
	note_indices(columns, order, "csrsort");

	for (int base = 0; base < 2; base++) {
		const struct sparse a =
			make_sparse((struct sparse){ .rows = M, .cols = N, .base = base });

		MUST(cusparseXcsr2coo(handle, a.offsets, a.nnz, M, rows, base));
		note_bits(rows, NNZ * sizeof(int), "csr2coo");
		MUST(cusparseXcoo2csr(handle, rows, a.nnz, M, offsets, base));
		note_bits(offsets, NNZ * sizeof(int), "coo2csr");
		MUST(cusparseXcoo2csr(handle, rows, 0, M, offsets, base));
		note_bits(offsets, (M + 1) * sizeof(int), "coo2csr of nothing");
	}
}
