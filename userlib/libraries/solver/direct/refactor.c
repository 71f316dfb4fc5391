// SPDX-License-Identifier: MIT
/*
 * cusolverRf. The caller has factored a matrix as A(p, q) = L U, and has more of that pattern.
 * Those are factored with no search for pivots, within the patterns of L and U.
 */
#include <cusolverRf.h>
#include <math.h>
#include <string.h>

#include "direct.h"

struct cusolverRfCommon {
	cusolverRfMatrixFormat_t format;
	cusolverRfUnitDiagonal_t diagonal;
	cusolverRfFactorization_t factor;
	cusolverRfTriangularSolve_t solve;
	cusolverRfResetValuesFastMode_t fast_mode;
	cusolverRfNumericBoostReport_t report;
	double zero, boost;
	/* L below the diagonal and U from there on, with each row sorted. Empty before a setup. */
	struct csr lu;
	/* Where each row's diagonal is */
	int *pivots;
};

#define ON_DEVICE (&(struct place){ __func__, true, .type = CUDA_R_64F })

static void clear(cusolverRfHandle_t handle)
{
	free_csr(&handle->lu);
	free(handle->pivots);
	handle->pivots = NULL;
}

cusolverStatus_t cusolverRfCreate(cusolverRfHandle_t *handle)
{
	TRY(create_object(__func__, handle, REFACTORING, sizeof(**handle)));
	(*handle)->solve = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1;
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverRfDestroy(cusolverRfHandle_t handle)
{
	const char *call = __func__;

	NEED_OBJECT(handle, REFACTORING);
	clear(handle);
	return destroy_object(call, handle, REFACTORING);
}

/* Appends the entries of a row of @from whose columns are from @first on and before @end. */
static int append_row(const struct csr *to, int count, const struct csr *from, int row, int first,
		      int end)
{
	for (int at = from->offsets[row]; at < from->offsets[row + 1]; at++) {
		if (from->columns[at] >= first && from->columns[at] < end)
			to->columns[count++] = from->columns[at];
	}
	return count;
}

static cusolverStatus_t join(const char *call, struct csr *lu, int *pivots, const struct csr *l,
			     const struct csr *u)
{
	for (int row = 0; row < lu->rows; row++) {
		pivots[row] = append_row(lu, lu->offsets[row], l, row, 0, row);
		lu->offsets[row + 1] = append_row(lu, pivots[row], u, row, row, lu->cols);
		for (int at = lu->offsets[row] + 1; at < lu->offsets[row + 1]; at++)
			REQUIRE(lu->columns[at - 1] < lu->columns[at],
				"the columns of row %d of L or U are not sorted", row);
		REQUIRE(pivots[row] < lu->offsets[row + 1] && lu->columns[pivots[row]] == row,
			"row %d of U has no diagonal", row);
	}
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t set_up(const struct place *place, cusolverRfHandle_t handle,
			       struct given given_l, struct given given_u)
{
	AUTO_FREE_CSR struct csr l = { 0 }, u = { 0 }, lu = { 0 };
	const int64_t room = (int64_t)given_l.nnz + given_u.nnz;
	const char *call = place->call;
	const int n = given_l.rows;
	AUTO_FREE int *pivots = NULL;

	NEED_OBJECT(handle, REFACTORING);
	REQUIRE(n > 0 && given_l.nnz >= 0 && given_u.nnz > 0 && room <= INT32_MAX,
		"a size is not valid");
	SUPPORT(handle->format == CUSOLVERRF_MATRIX_FORMAT_CSR, "CSC is not implemented");
	SUPPORT(handle->diagonal == CUSOLVERRF_UNIT_DIAGONAL_STORED_L ||
			handle->diagonal == CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L,
		"a unit diagonal in U is not implemented");
	given_l.is_pattern = given_u.is_pattern = true;
	TRY(read_csr(place, &given_l, &l) ?: read_csr(place, &given_u, &u));
	lu = (struct csr){ n, n, calloc(n + 1LL, sizeof(int)), calloc(room, sizeof(int)),
			   calloc(room, sizeof(double)) };
	pivots = calloc(n, sizeof(*pivots));
	NEED_MEMORY(lu.offsets && lu.columns && lu.values && pivots);
	TRY(join(call, &lu, pivots, &l, &u));
	clear(handle);
	handle->lu = lu;
	handle->pivots = pivots;
	lu = (struct csr){ 0 };
	pivots = NULL;
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t check_set_up(const char *call, cusolverRfHandle_t handle)
{
	NEED_OBJECT(handle, REFACTORING);
	REQUIRE_OR(INTERNAL_ERROR, handle->pivots, "no factors have been set up");
	return CUSOLVER_STATUS_SUCCESS;
}

/* Makes @places, which is by column, point to the elements of a row, or to nothing again. */
static void mark_row(const struct csr *lu, int row, double **places, const int *order,
		     bool is_at_hand)
{
	for (int at = lu->offsets[row]; at < lu->offsets[row + 1]; at++)
		places[order ? order[lu->columns[at]] : lu->columns[at]] =
			is_at_hand ? (double *)lu->values + at : NULL;
}

static cusolverStatus_t scatter(const char *call, const struct csr *lu, const struct csr *a,
				const int *p, const int *q)
{
	AUTO_FREE double **places = calloc(lu->cols, sizeof(*places));

	NEED_MEMORY(places);
	memset(lu->values, 0, lu->offsets[lu->rows] * sizeof(double));
	for (int row = 0; row < lu->rows; row++) {
		mark_row(lu, row, places, q, true);
		for (int at = a->offsets[p[row]]; at < a->offsets[p[row] + 1]; at++) {
			REQUIRE(places[a->columns[at]],
				"row %d of A has an entry that L and U lack", p[row]);
			*places[a->columns[at]] += ((double *)a->values)[at];
		}
		mark_row(lu, row, places, q, false);
	}
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t reset(const struct place *place, cusolverRfHandle_t handle,
			      struct given given, const int *p, const int *q)
{
	AUTO_FREE int *rows = NULL, *cols = NULL;
	AUTO_FREE_CSR struct csr a = { 0 };
	const char *call = place->call;

	TRY(check_set_up(call, handle));
	REQUIRE(given.rows == handle->lu.rows && given.nnz > 0,
		"a size is not that of the factors");
	TRY(read_csr(place, &given, &a));
	TRY(read_permutation(place, p, a.rows, &rows) ?: read_permutation(place, q, a.rows, &cols));
	return scatter(call, &handle->lu, &a, rows, cols);
}

#define MATRIX(x) int nnz_##x, int *offsets_##x, int *columns_##x, double *values_##x
#define GIVEN(x) ((struct given){ n, n, nnz_##x, 0, offsets_##x, columns_##x, values_##x })

/* As on a GPU, only the patterns of L and U are kept, with the values of A in them. */
cusolverStatus_t cusolverRfSetupHost(int n, MATRIX(a), MATRIX(l), MATRIX(u), int *p, int *q,
				     cusolverRfHandle_t handle)
{
	const struct place host = { __func__, .type = CUDA_R_64F };

	return set_up(&host, handle, GIVEN(l), GIVEN(u)) ?: reset(&host, handle, GIVEN(a), p, q);
}

cusolverStatus_t cusolverRfSetupDevice(int n, MATRIX(a), MATRIX(l), MATRIX(u), int *p, int *q,
				       cusolverRfHandle_t handle)
{
	TRY(set_up(ON_DEVICE, handle, GIVEN(l), GIVEN(u)));
	return reset(ON_DEVICE, handle, GIVEN(a), p, q);
}

cusolverStatus_t cusolverRfAnalyze(cusolverRfHandle_t handle)
{
	return check_set_up(__func__, handle);
}

cusolverStatus_t cusolverRfResetValues(int n, MATRIX(a), int *p, int *q, cusolverRfHandle_t handle)
{
	return reset(ON_DEVICE, handle, GIVEN(a), p, q);
}

static void eliminate(cusolverRfHandle_t handle, int row, double **places)
{
	const struct csr *lu = &handle->lu;
	double *values = lu->values;

	for (int at = lu->offsets[row]; at < handle->pivots[row]; at++) {
		const int k = lu->columns[at];

		values[at] /= values[handle->pivots[k]];
		for (int above = handle->pivots[k] + 1; above < lu->offsets[k + 1]; above++)
			if (places[lu->columns[above]])
				*places[lu->columns[above]] -= values[at] * values[above];
	}
}

cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t handle)
{
	AUTO_FREE double **places = NULL;
	const char *call = __func__;

	TRY(check_set_up(call, handle));
	places = calloc(handle->lu.cols, sizeof(*places));
	NEED_MEMORY(places);
	handle->report = CUSOLVERRF_NUMERIC_BOOST_NOT_USED;
	for (int row = 0; row < handle->lu.rows; row++) {
		double *pivot = (double *)handle->lu.values + handle->pivots[row];

		mark_row(&handle->lu, row, places, NULL, true);
		eliminate(handle, row, places);
		mark_row(&handle->lu, row, places, NULL, false);
		if (fabs(*pivot) > handle->zero)
			continue;
		handle->report = CUSOLVERRF_NUMERIC_BOOST_USED;
		if (!handle->boost)
			return CUSOLVER_STATUS_ZERO_PIVOT;
		*pivot = handle->boost;
	}
	return CUSOLVER_STATUS_SUCCESS;
}

static double dot(const struct csr *lu, int first, int end, const double *y)
{
	double sum = 0;

	for (int at = first; at < end; at++)
		sum += ((double *)lu->values)[at] * y[lu->columns[at]];
	return sum;
}

/* @x has the right-hand side at first. */
static void substitute(cusolverRfHandle_t handle, const int *p, const int *q, double *x, double *y)
{
	const struct csr *lu = &handle->lu;
	const int *pivots = handle->pivots;

	for (int row = 0; row < lu->rows; row++)
		y[row] = x[p[row]] - dot(lu, lu->offsets[row], pivots[row], y);
	for (int row = lu->rows - 1; row >= 0; row--) {
		y[row] -= dot(lu, pivots[row] + 1, lu->offsets[row + 1], y);
		y[row] /= ((double *)lu->values)[pivots[row]];
		x[q[row]] = y[row];
	}
}

cusolverStatus_t cusolverRfSolve(cusolverRfHandle_t handle, int *p, int *q, int nrhs, double *work,
				 int ldwork, double *x, int ldx)
{
	AUTO_FREE int *rows = NULL, *cols = NULL;
	AUTO_FREE void *vector = NULL, *y = NULL;
	const char *call = __func__;
	int n;

	TRY(check_set_up(call, handle));
	n = handle->lu.rows;
	REQUIRE(nrhs == 1, "there must be one right-hand side");
	REQUIRE(ldwork >= n && ldx >= n, "a leading dimension is too small");
	TRY(read_permutation(ON_DEVICE, p, n, &rows) ?: read_permutation(ON_DEVICE, q, n, &cols));
	TRY(read_vector(ON_DEVICE, x, n, &vector));
	y = calloc(n, sizeof(double));
	NEED_MEMORY(y);
	substitute(handle, rows, cols, vector, y);
	return write_vector(ON_DEVICE, x, vector, n);
}

/* The body of a call that does @statement if @is_valid. */
#define SETTING(is_valid, statement)                                  \
	{                                                             \
		const char *call = __func__;                          \
                                                                      \
		NEED_OBJECT(handle, REFACTORING);                     \
		REQUIRE(is_valid, "it is not so that %s", #is_valid); \
		statement;                                            \
		return CUSOLVER_STATUS_SUCCESS;                       \
	}

#define GIVE(field)                       \
	do {                              \
		NEED_ON_HOST(field);      \
		*(field) = handle->field; \
	} while (0)

/* clang-format off */
cusolverStatus_t cusolverRfSetMatrixFormat(cusolverRfHandle_t handle,
	cusolverRfMatrixFormat_t format, cusolverRfUnitDiagonal_t diagonal)
SETTING(format <= CUSOLVERRF_MATRIX_FORMAT_CSC && diagonal <= CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U,
	handle->format = format; handle->diagonal = diagonal)

cusolverStatus_t cusolverRfGetMatrixFormat(cusolverRfHandle_t handle,
	cusolverRfMatrixFormat_t *format, cusolverRfUnitDiagonal_t *diagonal)
SETTING(true, GIVE(format); GIVE(diagonal))

cusolverStatus_t cusolverRfSetNumericProperties(cusolverRfHandle_t handle, double zero,
						double boost)
SETTING(zero >= 0 && boost >= 0, handle->zero = zero; handle->boost = boost)

cusolverStatus_t cusolverRfGetNumericProperties(cusolverRfHandle_t handle, double *zero,
						double *boost)
SETTING(true, GIVE(zero); GIVE(boost))

cusolverStatus_t cusolverRfGetNumericBoostReport(cusolverRfHandle_t handle,
						 cusolverRfNumericBoostReport_t *report)
SETTING(true, GIVE(report))

cusolverStatus_t cusolverRfSetAlgs(cusolverRfHandle_t handle, cusolverRfFactorization_t factor,
				   cusolverRfTriangularSolve_t solve)
SETTING(factor == CUSOLVERRF_FACTORIZATION_ALG0 || solve != CUSOLVERRF_TRIANGULAR_SOLVE_ALG1,
	handle->factor = factor; handle->solve = solve)

cusolverStatus_t cusolverRfGetAlgs(cusolverRfHandle_t handle, cusolverRfFactorization_t *factor,
				   cusolverRfTriangularSolve_t *solve)
SETTING(true, GIVE(factor); GIVE(solve))

cusolverStatus_t cusolverRfSetResetValuesFastMode(cusolverRfHandle_t handle,
						  cusolverRfResetValuesFastMode_t mode)
SETTING(mode <= CUSOLVERRF_RESET_VALUES_FAST_MODE_ON, handle->fast_mode = mode)

cusolverStatus_t cusolverRfGetResetValuesFastMode(cusolverRfHandle_t handle,
						  cusolverRfResetValuesFastMode_t *fast_mode)
SETTING(true, GIVE(fast_mode))
	/* clang-format on */
