// SPDX-License-Identifier: MIT
/* A sparse vector x with a dense one, y. */
#include <string.h>

#include "sparse.h"

struct vectors {
	struct sparse x;
	struct dense y;
	struct vlib_scalar alpha, beta;
	bool conjugates;
	cudaDataType compute;
	struct answer result;
};

/* The bits are moved as they are. */
static void move(struct vlib_op *op, const struct vectors *v, bool is_gather)
{
	void *x = map_values(op, "x", is_gather ? VLIB_WRITE : VLIB_READ, &v->x);
	void *y = map_dense(op, "y", (is_gather ? VLIB_READ : VLIB_WRITE) | VLIB_PARTLY, &v->y);
	const size_t size = vlib_type_size(v->x.type);
	struct walk walk = start_walk(op, "x", &v->x);

	while (walk_on(&walk)) {
		void *packed = x + walk.entry.at * size, *spread = y + walk.entry.row * size;

		memmove(is_gather ? packed : spread, is_gather ? spread : packed, size);
	}
}

static void run_gather(struct vlib_op *op, const void *arguments)
{
	move(op, arguments, true);
}

static void run_scatter(struct vlib_op *op, const void *arguments)
{
	move(op, arguments, false);
}

static void run_axpby(struct vlib_op *op, const void *arguments)
{
	const struct vectors *v = arguments;
	const double complex alpha = vlib_scalar_value(op, "alpha", &v->alpha);
	const double complex beta = vlib_scalar_value(op, "beta", &v->beta);
	const void *x = map_values(op, "x", VLIB_READ, &v->x);
	void *y = map_dense(op, "y", beta ? VLIB_UPDATE : VLIB_WRITE, &v->y);
	double complex *sum = vlib_scratch(op, v->y.rows, sizeof(*sum));
	struct walk walk = start_walk(op, "x", &v->x);

	while (walk_on(&walk))
		sum[walk.entry.row] += times(alpha, load(v->x.type, x, walk.entry.at));
	for (int64_t i = 0; i < v->y.rows; i++)
		update(v->y.type, y, i, sum[i], beta);
}

static void run_dot(struct vlib_op *op, const void *arguments)
{
	const struct vectors *v = arguments;
	const void *x = map_values(op, "x", VLIB_READ, &v->x);
	const void *y = map_dense(op, "y", VLIB_READ | VLIB_PARTLY, &v->y);
	struct walk walk = start_walk(op, "x", &v->x);
	double complex sum = 0;

	while (walk_on(&walk)) {
		const double complex value = load(v->x.type, x, walk.entry.at);

		sum += times(v->conjugates ? conj(value) : value,
			     load(v->y.type, y, walk.entry.row));
	}
	give_answer(op, &v->result, v->compute, sum);
}

static cusparseStatus_t take_vectors(const char *call, cusparseHandle_t handle, struct vectors *v,
				     cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y)
{
	NEED_OBJECT(handle, HANDLE);
	NEED_OBJECT(x, SPARSE_VECTOR);
	NEED_OBJECT(y, DENSE_VECTOR);
	*v = (struct vectors){ .x = *SPARSE(x), .y = *DENSE(y), .compute = DENSE(y)->type };
	REQUIRE(v->x.rows == v->y.rows, "the vectors' sizes do not agree");
	SUPPORT(v->x.type == v->y.type, "the vectors' types do not agree");
	if (!is_float_or_double(v->compute))
		v->compute = vlib_type_is_complex(v->compute) ? CUDA_C_32F : CUDA_R_32F;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
				cusparseSpVecDescr_t x)
{
	const char *call = __func__;
	struct vectors v;

	return take_vectors(call, handle, &v, x, y) ?: LAUNCH(run_gather, v, (double)v.x.nnz);
}

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
				 cusparseDnVecDescr_t y)
{
	const char *call = __func__;
	struct vectors v;

	return take_vectors(call, handle, &v, x, y) ?: LAUNCH(run_scatter, v, (double)v.x.nnz);
}

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
			       cusparseConstSpVecDescr_t x, const void *beta,
			       cusparseDnVecDescr_t y)
{
	const char *call = __func__;
	struct vectors v;

	TRY(take_vectors(call, handle, &v, x, y));
	SUPPORT(v.y.type != CUDA_R_8I && v.y.type != CUDA_R_32I,
		"the vectors cannot be of integers");
	TRY(take_scalar(call, handle, &v.alpha, "alpha", alpha, v.compute));
	TRY(take_scalar(call, handle, &v.beta, "beta", beta, v.compute));
	return LAUNCH(run_axpby, v, (double)v.y.rows);
}

static cusparseStatus_t take_dot(const char *call, cusparseHandle_t handle, struct vectors *v,
				 cusparseOperation_t op, cusparseConstSpVecDescr_t x,
				 cusparseConstDnVecDescr_t y, cudaDataType compute)
{
	TRY(take_vectors(call, handle, v, x, y) ?: check_operation(call, op, v->x.type));
	REQUIRE(op != CUSPARSE_OPERATION_TRANSPOSE, "a vector can only be conjugated");
	SUPPORT(compute == v->compute || (v->x.type == CUDA_R_8I && compute == CUDA_R_32I),
		"%s cannot be computed in %s", vlib_type_name(v->x.type), vlib_type_name(compute));
	v->compute = compute;
	v->conjugates = op;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpVV_bufferSize(cusparseHandle_t handle, cusparseOperation_t op,
					 cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
					 const void *result, cudaDataType compute, size_t *bytes)
{
	struct vectors v;

	return take_dot(__func__, handle, &v, op, x, y, compute) ?: give_work_size(__func__, bytes);
}

cusparseStatus_t cusparseSpVV(cusparseHandle_t handle, cusparseOperation_t op,
			      cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
			      void *result, cudaDataType compute, void *work)
{
	vgpuStreamCaptureStatus capture = vgpuStreamCaptureStatusNone;
	const char *call = __func__;
	struct vectors v;

	TRY(take_dot(call, handle, &v, op, x, y, compute));
	TRY(take_answer(call, handle, &v.result, result));
	/* In a graph, a result on the host is written at each launch, as a copy's would be. */
	vgpuStreamGetCaptureInfo((vgpuStream_t)handle->stream, &capture, NULL, NULL, NULL, NULL);
	return LAUNCH(run_dot, v, capture ? (double)v.x.nnz : work_for(&v.result, (double)v.x.nnz));
}
