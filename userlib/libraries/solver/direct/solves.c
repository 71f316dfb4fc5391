// SPDX-License-Identifier: MIT
/* cusolverSp's solves, in one call or in steps. The analysis is done with the factorisation. */
#include <float.h>
#include <math.h>

#include "direct.h"

HANDLE_CALLS(Sp, SPARSE_HANDLE)

/* What each kind of info holds */
struct steps {
	/* The sizes are 0 before the analysis. Only QR keeps a matrix, from its setup. */
	int rows, cols;
	struct csr matrix;
	double complex shift;
	const struct arithmetic *arithmetic;
	struct factors *factors;
};

static const struct arithmetic *arithmetic_of(cudaDataType type)
{
	return vlib_type_is_complex(type) ? &complex_arithmetic : &real_arithmetic;
}

static void clear_factors(struct steps *steps)
{
	if (steps->factors)
		steps->arithmetic->release(steps->factors);
	steps->factors = NULL;
}

static void clear_steps(struct steps *steps)
{
	clear_factors(steps);
	free_csr(&steps->matrix);
}

static cusolverStatus_t factor(const struct place *place, struct steps *steps, const struct csr *a,
			       const struct recipe *recipe)
{
	const char *call = place->call;

	clear_factors(steps);
	steps->arithmetic = arithmetic_of(place->type);
	steps->factors = steps->arithmetic->factor(a, recipe);
	NEED_MEMORY(steps->factors);
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t solve(const struct place *place, const struct steps *steps, const void *b,
			      void *x)
{
	const char *call = place->call;
	AUTO_FREE void *vector = NULL;

	TRY(read_vector(place, b, steps->rows, &vector));
	NEED_MEMORY(steps->arithmetic->solve(steps->factors, vector));
	return write_vector(place, x, vector, steps->cols);
}

static cusolverStatus_t solve_at_once(struct place place, cusolverSpHandle_t handle,
				      struct given given, cusparseMatDescr_t descr,
				      enum method method, const void *b, double tolerance,
				      int reorder, void *x, int *singularity)
{
	__attribute__((cleanup(clear_steps))) struct steps steps = { given.rows, given.cols };
	const char *call = place.call;

	TRY(take_given(&place, handle, &given, descr));
	REQUIRE(reorder >= 0 && reorder <= 3, "there is no reordering %d", reorder);
	NEED_ON_HOST(singularity);
	TRY(read_csr(&place, &given, &steps.matrix));
	TRY(factor(&place, &steps, &steps.matrix,
		   &(struct recipe){ method, reorder, .threshold = 1 }));
	*singularity = steps.arithmetic->find_pivot(steps.factors, tolerance);
	return solve(&place, &steps, b, x);
}

static cusolverStatus_t destroy_steps(const char *call, void *info)
{
	if (vlib_object_is(info, SPARSE_INFO))
		clear_steps(info);
	return destroy_object(call, info, SPARSE_INFO);
}

static cusolverStatus_t analyse(struct place place, cusolverSpHandle_t handle, struct given given,
				cusparseMatDescr_t descr, void *info)
{
	AUTO_FREE_CSR struct csr pattern = { 0 };
	const char *call = place.call;
	struct steps *steps = info;

	REQUIRE(cusparseGetMatType(descr) == CUSPARSE_MATRIX_TYPE_GENERAL,
		"the descriptor is not that of a general matrix");
	TRY(take_given(&place, handle, &given, descr));
	NEED_OBJECT(info, SPARSE_INFO);
	REQUIRE(given.rows >= given.cols, "there are fewer rows than columns");
	given.is_pattern = true;
	TRY(read_csr(&place, &given, &pattern));
	clear_steps(steps);
	*steps = (struct steps){ given.rows, given.cols };
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t take_analysed(struct place *place, cusolverSpHandle_t handle,
				      const struct steps *info, int rows, int cols)
{
	const char *call = place->call;

	TRY(take_handle(place, handle));
	NEED_OBJECT(info, SPARSE_INFO);
	REQUIRE(info->rows && info->rows == rows && info->cols == cols,
		"no matrix of this size has been analysed");
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t take_factored(struct place *place, cusolverSpHandle_t handle,
				      const struct steps *info)
{
	const char *call = place->call;

	TRY(take_handle(place, handle));
	NEED_OBJECT(info, SPARSE_INFO);
	REQUIRE(info->factors, "no matrix has been factored");
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t check_type(const struct place *place, const struct steps *steps)
{
	const char *call = place->call;

	REQUIRE(steps->arithmetic == arithmetic_of(place->type),
		"no matrix of this type has been given");
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t size_steps(struct place place, cusolverSpHandle_t handle, void *info,
				   int rows, int cols, size_t *internal_bytes, size_t *work_bytes)
{
	TRY(take_analysed(&place, handle, info, rows, cols));
	return give_work_sizes(place.call, internal_bytes, work_bytes);
}

static cusolverStatus_t factor_given(struct place place, cusolverSpHandle_t handle,
				     struct given given, cusparseMatDescr_t descr, void *info,
				     struct recipe recipe)
{
	AUTO_FREE_CSR struct csr a = { 0 };

	TRY(take_given(&place, handle, &given, descr));
	TRY(take_analysed(&place, handle, info, given.rows, given.cols));
	TRY(read_csr(&place, &given, &a));
	return factor(&place, info, &a, &recipe);
}

static cusolverStatus_t set_up_qr(struct place place, cusolverSpHandle_t handle, struct given given,
				  cusparseMatDescr_t descr, void *info, const void *shift)
{
	struct steps *steps = info;

	TRY(take_given(&place, handle, &given, descr));
	TRY(take_analysed(&place, handle, steps, given.rows, given.cols));
	clear_steps(steps);
	steps->arithmetic = NULL;
	TRY(read_csr(&place, &given, &steps->matrix));
	steps->arithmetic = arithmetic_of(place.type);
	steps->shift = vlib_load(place.type, shift);
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t factor_qr(struct place place, cusolverSpHandle_t handle, void *info,
				  int rows, int cols, const void *b, void *x)
{
	struct steps *steps = info;
	const char *call = place.call;

	TRY(take_analysed(&place, handle, steps, rows, cols));
	REQUIRE(steps->matrix.offsets, "no matrix has been set up");
	TRY(check_type(&place, steps));
	TRY(factor(&place, steps, &steps->matrix,
		   &(struct recipe){ BY_QR, .shift = steps->shift }));
	return b && x ? solve(&place, steps, b, x) : CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t find_pivot(struct place place, cusolverSpHandle_t handle, void *info,
				   double tolerance, int *position)
{
	const struct steps *steps = info;
	const char *call = place.call;

	TRY(take_factored(&place, handle, steps));
	NEED_ON_HOST(position);
	*position = steps->arithmetic->find_pivot(steps->factors, tolerance);
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t solve_factored(struct place place, cusolverSpHandle_t handle, void *info,
				       int rows, int cols, const void *b, void *x)
{
	TRY(take_analysed(&place, handle, info, rows, cols));
	TRY(take_factored(&place, handle, info));
	TRY(check_type(&place, info));
	return solve(&place, info, b, x);
}

static cusolverStatus_t extract(struct place *place, cusolverSpHandle_t handle,
				const struct steps *steps, struct csr *l, struct csr *u,
				int **order)
{
	const char *call = place->call;

	TRY(take_factored(place, handle, steps));
	REQUIRE_OR(ZERO_PIVOT, steps->arithmetic->find_pivot(steps->factors, -1) < 0,
		   "the matrix is singular");
	NEED_MEMORY(steps->arithmetic->extract(steps->factors, l, u, order));
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int *nnz_l, int *nnz_u,
					 csrluInfoHost_t info)
{
	AUTO_FREE_CSR struct csr l = { 0 }, u = { 0 };
	const char *call = __func__;
	AUTO_FREE int *order = NULL;

	TRY(extract(&(struct place){ call }, handle, (void *)info, &l, &u, &order));
	NEED_ON_HOST(nnz_l);
	NEED_ON_HOST(nnz_u);
	*nnz_l = l.offsets[l.rows];
	*nnz_u = u.offsets[u.rows];
	return CUSOLVER_STATUS_SUCCESS;
}

struct destination {
	cusparseMatDescr_t descr;
	void *values;
	int *offsets, *columns;
};

static cusolverStatus_t write_factor(const struct place *place, struct destination to,
				     const struct csr *a)
{
	const int nnz = a->offsets[a->rows], base = cusparseGetMatIndexBase(to.descr);
	const char *call = place->call;

	REQUIRE(base >= 0, "a descriptor is not valid");
	TRY(write_vector(place, to.values, a->values, nnz));
	TRY(write_indices(place, to.columns, a->columns, nnz, base));
	return write_indices(place, to.offsets, a->offsets, a->rows + 1LL, base);
}

static cusolverStatus_t give_factors(struct place place, cusolverSpHandle_t handle, void *info,
				     int *p, int *q, struct destination to_l,
				     struct destination to_u)
{
	AUTO_FREE_CSR struct csr l = { 0 }, u = { 0 };
	AUTO_FREE int *order = NULL;

	TRY(extract(&place, handle, info, &l, &u, &order) ?: check_type(&place, info));
	TRY(write_factor(&place, to_l, &l));
	TRY(write_factor(&place, to_u, &u));
	TRY(write_indices(&place, p, order, l.rows, 0));
	/* The columns keep their order. */
	for (int i = 0; i < l.rows; i++)
		order[i] = i;
	return write_indices(&place, q, order, l.rows, 0);
}

/* These use the names of the call and of its parameters. @where is Host, or nothing. */
#define HANDLE cusolverSpHandle_t handle
#define PATTERN int nnz, cusparseMatDescr_t descr, const int *offsets, const int *columns
#define MATRIX(T) \
	int nnz, cusparseMatDescr_t descr, const T *values, const int *offsets, const int *columns
#define IS_ON_DEVICE true
#define IS_ON_DEVICEHost false
#define PLACE(where, of) ((struct place){ __func__, IS_ON_DEVICE##where, .type = (of) }), handle
#define GIVEN(rows, values) ((struct given){ rows, n, nnz, 0, offsets, columns, values }), descr

#define INFO(Name, name, where, rows, ...)                                                \
	cusolverStatus_t cusolverSpCreate##Name##Info##where(name##Info##where##_t *info) \
	{                                                                                 \
		return create_object(__func__, info, SPARSE_INFO, sizeof(struct steps));  \
	}                                                                                 \
	cusolverStatus_t cusolverSpDestroy##Name##Info##where(name##Info##where##_t info) \
	{                                                                                 \
		return destroy_steps(__func__, info);                                     \
	}                                                                                 \
	cusolverStatus_t cusolverSpX##name##Analysis##where(HANDLE, __VA_ARGS__, PATTERN, \
							    name##Info##where##_t info)   \
	{                                                                                 \
		return analyse(PLACE(where, CUDA_R_64F), GIVEN(rows, NULL), info);        \
	}

INFO(Csrlu, csrlu, Host, n, int n)
INFO(Csrchol, csrchol, Host, n, int n)
INFO(Csrchol, csrchol, , n, int n)
INFO(Csrqr, csrqr, Host, m, int m, int n)
INFO(Csrqr, csrqr, , m, int m, int n)

/* What the three methods have alike. The last arguments are the parameters of the sizes. */
#define METHOD(t, T, R, name, method, where, B, rows, ...)                                        \
	cusolverStatus_t cusolverSp##t##csrlsv##name##where(HANDLE, int n, MATRIX(T), const T *b, \
							    R tolerance, int reorder, T *x,       \
							    int *singularity)                     \
	{                                                                                         \
		return solve_at_once(PLACE(where, TYPE_##t), GIVEN(n, values), method, b,         \
				     tolerance, reorder, x, singularity);                         \
	}                                                                                         \
	cusolverStatus_t cusolverSp##t##csr##name##BufferInfo##where(                             \
		HANDLE, __VA_ARGS__, MATRIX(T), csr##name##Info##where##_t info,                  \
		size_t *internal_bytes, size_t *work_bytes)                                       \
	{                                                                                         \
		return size_steps(PLACE(where, TYPE_##t), info, rows, n, internal_bytes,          \
				  work_bytes);                                                    \
	}                                                                                         \
	cusolverStatus_t cusolverSp##t##csr##name##ZeroPivot##where(                              \
		HANDLE, csr##name##Info##where##_t info, R tolerance, int *position)              \
	{                                                                                         \
		return find_pivot(PLACE(where, TYPE_##t), info, tolerance, position);             \
	}                                                                                         \
	cusolverStatus_t cusolverSp##t##csr##name##Solve##where(HANDLE, __VA_ARGS__, B *b, T *x,  \
								csr##name##Info##where##_t info,  \
								void *work)                       \
	{                                                                                         \
		return solve_factored(PLACE(where, TYPE_##t), info, rows, n, b, x);               \
	}

#define CALLS_IN(t, T, R, where)                                                                \
	METHOD(t, T, R, chol, BY_CHOLESKY, where, const T, n, int n)                            \
	METHOD(t, T, R, qr, BY_QR, where, T, m, int m, int n)                                   \
	cusolverStatus_t cusolverSp##t##csrcholFactor##where(HANDLE, int n, MATRIX(T),          \
							     csrcholInfo##where##_t info,       \
							     void *work)                        \
	{                                                                                       \
		return factor_given(PLACE(where, TYPE_##t), GIVEN(n, values), info,             \
				    (struct recipe){ BY_CHOLESKY });                            \
	}                                                                                       \
	cusolverStatus_t cusolverSp##t##csrqrSetup##where(HANDLE, int m, int n, MATRIX(T),      \
							  T shift, csrqrInfo##where##_t info)   \
	{                                                                                       \
		return set_up_qr(PLACE(where, TYPE_##t), GIVEN(m, values), info, &shift);       \
	}                                                                                       \
	cusolverStatus_t cusolverSp##t##csrqrFactor##where(HANDLE, int m, int n, int nnz, T *b, \
							   T *x, csrqrInfo##where##_t info,     \
							   void *work)                          \
	{                                                                                       \
		return factor_qr(PLACE(where, TYPE_##t), info, m, n, b, x);                     \
	}

#define CALLS(t, T, R)                                                                           \
	CALLS_IN(t, T, R, )                                                                      \
	CALLS_IN(t, T, R, Host)                                                                  \
	METHOD(t, T, R, lu, BY_LU, Host, const T, n, int n)                                      \
	cusolverStatus_t cusolverSp##t##csrluFactorHost(HANDLE, int n, MATRIX(T),                \
							csrluInfoHost_t info, R threshold,       \
							void *work)                              \
	{                                                                                        \
		return factor_given(PLACE(Host, TYPE_##t), GIVEN(n, values), info,               \
				    (struct recipe){ BY_LU,                                      \
						     .threshold = fmax(threshold, DBL_MIN) });   \
	}                                                                                        \
	cusolverStatus_t cusolverSp##t##csrluExtractHost(                                        \
		HANDLE, int *p, int *q, cusparseMatDescr_t descr_l, T *values_l, int *offsets_l, \
		int *columns_l, cusparseMatDescr_t descr_u, T *values_u, int *offsets_u,         \
		int *columns_u, csrluInfoHost_t info, void *work)                                \
	{                                                                                        \
		return give_factors(                                                             \
			PLACE(Host, TYPE_##t), info, p, q,                                       \
			(struct destination){ descr_l, values_l, offsets_l, columns_l },         \
			(struct destination){ descr_u, values_u, offsets_u, columns_u });        \
	}

__VGPU_SOLVER_TYPES(CALLS)
