// SPDX-License-Identifier: MIT
/* Matrices that are empty, untidy or wrong. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sample.h"

#define TYPE CUDA_R_32F
#define NARROW CUSPARSE_INDEX_32I
#define INTS(...) to_device((int[]){ __VA_ARGS__ }, sizeof((int[]){ __VA_ARGS__ }))

static const float two = 2, three = 3;

static void use(cusparseSpMatDescr_t a, int rows, int cols, const char *label)
{
	const struct dense x = make_vector(TYPE, cols), y = make_vector(TYPE, rows);
	const struct dense b = make_matrix(TYPE, cols, 2, BY_COLUMNS, 1),
			   c = make_matrix(TYPE, rows, 2, BY_COLUMNS, 1);

	note_number(cusparseSpMV(handle, PLAIN, &two, a, x.vector, &three, y.vector, TYPE, 0, work),
		    "%s SpMV", label);
	note_dense(y, label);
	note_number(cusparseSpMM(handle, PLAIN, PLAIN, &two, a, b.matrix, &three, c.matrix, TYPE, 0,
				 work),
		    "%s SpMM", label);
	note_dense(c, label);
}

RECORDED_CASE(empty_matrices)
{
	int *zeros = INTS(0, 0, 0, 0, 0);
	cusparseSpMatDescr_t a;
	struct dense b;

	start_sparse();
	MUST(cusparseCreateCsr(&a, 0, 4, 0, zeros, NULL, NULL, NARROW, NARROW, 0, TYPE));
	use(a, 0, 4, "no rows");
	MUST(cusparseCreateCsr(&a, 3, 0, 0, zeros, NULL, NULL, NARROW, NARROW, 0, TYPE));
	use(a, 3, 0, "no columns");
	MUST(cusparseCreateCoo(&a, 3, 4, 0, NULL, NULL, NULL, NARROW, 0, TYPE));
	use(a, 3, 4, "COO");
	MUST(cusparseCreateCsr(&a, 3, 4, 0, zeros, NULL, NULL, NARROW, NARROW, 0, TYPE));
	use(a, 3, 4, "CSR");
	b = make_matrix(TYPE, 3, 4, BY_ROWS, 1);
	MUST(cusparseSparseToDense(handle, a, b.matrix, 0, work));
	note_dense(b, "SparseToDense");
}

/* Columns out of order, and one that repeats. */
RECORDED_CASE(untidy_matrices)
{
	void *values = device_integers(TYPE, 6, 3), *columns = INTS(3, 0, 3, 2, 1, 0);
	cusparseSpMatDescr_t a;

	start_sparse();
	MUST(cusparseCreateCsr(&a, 3, 4, 6, INTS(0, 3, 3, 6), columns, values, NARROW, NARROW, 0,
			       TYPE));
	use(a, 3, 4, "CSR");
	MUST(cusparseCreateCoo(&a, 3, 4, 6, INTS(0, 0, 0, 2, 2, 2), columns, values, NARROW, 0,
			       TYPE));
	use(a, 3, 4, "COO");
}

/* What PyTorch and CuPy do with a product or a sum that has no entries. */
RECORDED_CASE(empty_results)
{
	int *zeros = INTS(0, 0, 0, 0), *offsets = INTS(7, 7, 7, 7), count = -1;
	cusparseSpMatDescr_t a, c;
	cusparseSpGEMMDescr_t gemm;
	cusparseMatDescr_t descr;
	int64_t rows, cols, nnz;
	const float zero = 0;

	start_sparse();
	MUST(cusparseCreateCsr(&a, 3, 3, 1, INTS(0, 1, 1, 1), INTS(2), work, NARROW, NARROW, 0,
			       TYPE));
	MUST(cusparseCreateCsr(&c, 3, 3, 0, NULL, NULL, NULL, NARROW, NARROW, 0, TYPE));
	MUST(cusparseSpGEMM_createDescr(&gemm));
#define ARGUMENTS handle, PLAIN, PLAIN, &two, a, a, &zero, c, TYPE, 0, gemm
	MUST(cusparseSpGEMM_workEstimation(ARGUMENTS, &bytes, NULL));
	MUST(cusparseSpGEMM_workEstimation(ARGUMENTS, &bytes, (char *)work + 1024));
	MUST(cusparseSpGEMM_compute(ARGUMENTS, &bytes, NULL));
	MUST(cusparseSpGEMM_compute(ARGUMENTS, &bytes, (char *)work + WORK_BYTES / 2));
	MUST(cusparseSpMatGetSize(c, &rows, &cols, &nnz));
	MUST(cusparseCsrSetPointers(c, offsets, NULL, NULL));
	NOTE_STATUS(cusparseSpGEMM_copy(ARGUMENTS));
#undef ARGUMENTS
	note_number(nnz, "SpGEMM nnz");
	note_bits(offsets, sizeof(int[4]), "SpGEMM");

	offsets = INTS(7, 7, 7, 7);
	MUST(cusparseCreateMatDescr(&descr));
	MUST(cusparseXcsrgeam2Nnz(handle, 3, 3, descr, 0, zeros, NULL, descr, 0, zeros, NULL, descr,
				  offsets, &count, work));
	note_number(count, "csrgeam2 nnz");
	note_bits(offsets, sizeof(int[4]), "csrgeam2");
	MUST(cusparseScsrgeam2(handle, 3, 3, &two, descr, 0, NULL, zeros, NULL, &two, descr, 0,
			       NULL, zeros, NULL, descr, NULL, offsets, NULL, work));
	MUST(cudaDeviceSynchronize());
}

#define N 6

static void multiply(struct sparse a)
{
	cusparseSpMV(handle, TRANSPOSED, &two, a.descr, make_vector(TYPE, N).vector, &two,
		     make_vector(TYPE, N).vector, TYPE, 0, work);
}

static void to_dense(struct sparse a)
{
	cusparseSparseToDense(handle, a.descr, make_matrix(TYPE, N, N, BY_ROWS, 1).matrix, 0, work);
}

static void sort(struct sparse a)
{
	cusparseXcsrsort(handle, N, N, a.nnz, a.old_descr, a.offsets, a.indices, work, work);
}

static void analyse(struct sparse a)
{
	csrilu02Info_t info;

	MUST(cusparseCreateCsrilu02Info(&info));
	cusparseScsrilu02_analysis(handle, N, a.nnz, a.old_descr, a.values, a.offsets, a.indices,
				   info, 0, work);
}

/* A fault ends the context, so each try has a process of its own. */
static bool faults(void (*call)(struct sparse a), cusparseFormat_t format, bool is_offset,
		   int place, int index)
{
	const pid_t child = fork();
	struct sparse a;
	int status;

	if (child)
		return waitpid(child, &status, 0) == child && !status;
	start_sparse();
	a = make_sparse(
		(struct sparse){ .format = format, .rows = N, .cols = N, .has_diagonal = true });
	MUST(cudaMemcpy((int *)(is_offset ? a.offsets : a.indices) + place, &index, sizeof(index),
			cudaMemcpyHostToDevice));
	call(a);
	exit(cudaDeviceSynchronize() != cudaErrorIllegalAddress);
}

/* What a GPU does with these depends on what lies next to the arrays. */
RECORDED_CASE(bad_indices)
{
	if (!is_replaying())
		return;
	EXPECT(faults(multiply, CSR, false, 2, N));
	EXPECT(faults(multiply, CSC, false, 2, -1));
	EXPECT(faults(multiply, COO, true, 2, N));
	EXPECT(faults(to_dense, CSR, true, 0, -1));
	EXPECT(faults(sort, CSR, true, 3, 0));
	EXPECT(faults(analyse, CSR, true, N, 1 << 30));
	EXPECT(!faults(multiply, CSR, false, 2, N - 1));
}

#define SHORT CUSPARSE_INDEX_16U

enum outcome {
	RIGHT,
	WRONG,
	FAULTED,
};

/* Converts a row of @cols, whose last @nnz elements are 1, in a process of its own. */
static enum outcome convert_short(int cols, int nnz, int base)
{
	const pid_t child = fork();
	uint16_t *offsets, *indices;
	cusparseDnMatDescr_t dense;
	cusparseSpMatDescr_t a;
	float *row;
	int status;

	if (child)
		return waitpid(child, &status, 0) == child && WIFEXITED(status) ?
			       WEXITSTATUS(status) :
			       WRONG;
	start_sparse();
	row = host_integers(TYPE, cols, 0);
	for (int i = cols - nnz; i < cols; i++)
		row[i] = 1;
	offsets = (void *)INTS(0);
	indices = device_integers(TYPE, nnz, 0);
	MUST(cusparseCreateDnMat(&dense, 1, cols, cols, to_device(row, cols * sizeof(*row)), TYPE,
				 BY_ROWS));
	MUST(cusparseCreateCsr(&a, 1, cols, 0, offsets, NULL, NULL, SHORT, SHORT, base, TYPE));
	if (!cusparseDenseToSparse_analysis(handle, dense, a, 0, work)) {
		MUST(cusparseCsrSetPointers(a, offsets, indices, device_integers(TYPE, nnz, 0)));
		cusparseDenseToSparse_convert(handle, dense, a, 0, work);
	}
	if (cudaDeviceSynchronize() == cudaErrorIllegalAddress)
		exit(FAULTED);
	offsets = to_host(offsets, 2 * sizeof(*offsets));
	indices = to_host(indices, nnz * sizeof(*indices));
	exit(offsets[1] == nnz + base && indices[nnz - 1] == cols - 1 + base ? RIGHT : WRONG);
}

RECORDED_CASE(short_indices_do_not_wrap)
{
	cusparseSpMatDescr_t a;

	if (!is_replaying())
		return;
	EXPECT(convert_short(65536, 65535, 0) == RIGHT);
	EXPECT(convert_short(65536, 65536, 0) == FAULTED);
	EXPECT(convert_short(65537, 1, 0) == FAULTED);
	EXPECT(convert_short(65535, 1, 1) == RIGHT);
	EXPECT(convert_short(65536, 1, 1) == FAULTED);
	start_sparse();
	MUST(cusparseCreateCsr(&a, 300, 300, 65535, work, work, work, SHORT, SHORT, 0, TYPE));
	EXPECT(cusparseCreateCsr(&a, 300, 300, 65536, work, work, work, SHORT, SHORT, 0, TYPE) ==
	       CUSPARSE_STATUS_INVALID_VALUE);
}

/* The host cannot write to these, so they are tried only on vgpu. */
RECORDED_CASE(host_results_on_the_device)
{
	cusparseSpMatDescr_t a;
	int64_t size;

	if (!is_replaying())
		return;
	start_sparse();
	a = make_sparse((struct sparse){ .format = CSR, .rows = N, .cols = N }).descr;
	EXPECT(cusparseSpMatGetSize(a, &size, &size, work) == CUSPARSE_STATUS_INVALID_VALUE);
	EXPECT(cusparseSparseToDense_bufferSize(handle, a,
						make_matrix(TYPE, N, N, BY_ROWS, 1).matrix, 0,
						work) == CUSPARSE_STATUS_INVALID_VALUE);
}
