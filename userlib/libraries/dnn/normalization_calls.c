// SPDX-License-Identifier: MIT
/* The calls for batch normalisation. */
#include <string.h>

#include "normalize.h"

/* The arguments that must be checked before a job takes them. Forward, @dy is x's. */
struct given {
	cudnnBatchNormMode_t mode;
	const void *alpha, *beta;
	cudnnTensorDescriptor_t x, dy, out, each;
};

static cudnnStatus_t check_ops(const char *call, cudnnBatchNormOps_t ops)
{
	REQUIRE(call, ops == CUDNN_BATCHNORM_OPS_BN, NOT_SUPPORTED,
		"an activation after the normalisation is not implemented");
	return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t derive_statistics(const char *call, struct tensor *each,
				       const struct tensor *x, cudnnBatchNormMode_t mode)
{
	REQUIRE(call, (unsigned int)mode <= CUDNN_BATCHNORM_SPATIAL_PERSISTENT, BAD_PARAM,
		"%d is no mode", mode);
	*each = *x;
	if (each->type != CUDNN_DATA_DOUBLE)
		each->type = CUDNN_DATA_FLOAT;
	for (int axis = 0; axis < each->rank; axis++)
		if (!axis || (axis > 1 && mode != CUDNN_BATCHNORM_PER_ACTIVATION))
			each->lengths[axis] = 1;
	pack_tensor(each, CUDNN_TENSOR_NCHW);
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t each, cudnnTensorDescriptor_t x,
					    cudnnBatchNormMode_t mode)
{
	REQUIRE_OBJECT(__func__, each, TENSOR);
	REQUIRE_OBJECT(__func__, x, TENSOR);
	return derive_statistics(__func__, &each->tensor, &x->tensor, mode);
}

static bool is_like(const struct tensor *a, const struct tensor *b)
{
	return a->type == b->type && a->rank == b->rank &&
	       !memcmp(a->lengths, b->lengths, a->rank * sizeof(a->lengths[0]));
}

static cudnnStatus_t take(const char *call, const struct given *given, struct normalization *job)
{
	REQUIRE_OBJECT(call, given->x, TENSOR);
	REQUIRE_OBJECT(call, given->dy, TENSOR);
	REQUIRE_OBJECT(call, given->out, TENSOR);
	REQUIRE_OBJECT(call, given->each, TENSOR);
	job->x_shape = given->x->tensor;
	job->dy_shape = given->dy->tensor;
	job->out_shape = given->out->tensor;
	TRY(check_operand(call, "x", &job->x_shape));
	REQUIRE(call,
		is_like(&job->x_shape, &job->dy_shape) && is_like(&job->x_shape, &job->out_shape),
		BAD_PARAM, "a tensor has not the type and the lengths of x");
	TRY(derive_statistics(call, &job->each, &job->x_shape, given->mode));
	REQUIRE(call, is_like(&job->each, &given->each->tensor), BAD_PARAM,
		"the descriptor of the scale is not the one that cudnnDeriveBNTensorDescriptor() gives");
	job->each = given->each->tensor;

	REQUIRE(call, job->epsilon >= CUDNN_BN_MIN_EPSILON, BAD_PARAM, "epsilon is negative");
	REQUIRE(call, job->x && job->out && job->scale, BAD_PARAM,
		"the address of a tensor is NULL");
	TRY(read_scalar(call, &job->each, given->alpha, &job->blend.alpha));
	return read_scalar(call, &job->each, given->beta, &job->blend.beta);
}

static cudnnStatus_t start(const char *call, cudnnHandle_t handle, vlib_run_t run,
			   const struct normalization *job)
{
	return launch(call, handle, run, job, sizeof(*job),
		      50.0 * (double)count_elements(&job->x_shape));
}

static cudnnStatus_t go_forward(const char *call, cudnnHandle_t handle, vlib_run_t run,
				const struct given *given, struct normalization *job)
{
	TRY(take(call, given, job));
	REQUIRE(call, job->bias, BAD_PARAM, "bias is NULL");
	return start(call, handle, run, job);
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
	cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t y_shape, void *y,
	cudnnTensorDescriptor_t each, const void *scale, const void *bias, const void *mean,
	const void *variance, double epsilon)
{
	struct normalization job = {
		.x = x,
		.out = y,
		.scale = scale,
		.bias = bias,
		.epsilon = epsilon,
		.running_mean = (void *)mean,
		.running_variance = (void *)variance,
	};

	REQUIRE(__func__, mean, BAD_PARAM, "mean is NULL");
	return go_forward(__func__, handle, run_inference,
			  &(struct given){ mode, alpha, beta, x_shape, x_shape, y_shape, each },
			  &job);
}

cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha,
	const void *beta, cudnnTensorDescriptor_t x_shape, const void *x,
	cudnnTensorDescriptor_t z_shape, const void *z, cudnnTensorDescriptor_t y_shape, void *y,
	cudnnTensorDescriptor_t each, const void *scale, const void *bias, double momentum,
	void *running_mean, void *running_variance, double epsilon, void *saved_mean,
	void *saved_factor, cudnnActivationDescriptor_t activation, void *work, size_t work_size,
	void *reserve, size_t reserve_size)
{
	struct normalization job = {
		.x = x,
		.out = y,
		.scale = scale,
		.bias = bias,
		.epsilon = epsilon,
		.momentum = momentum,
		.running_mean = running_mean,
		.running_variance = running_variance,
		.saved_mean = saved_mean,
		.saved_factor = saved_factor,
	};

	TRY(check_ops(__func__, ops));
	return go_forward(__func__, handle, run_training,
			  &(struct given){ mode, alpha, beta, x_shape, x_shape, y_shape, each },
			  &job);
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
	cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t y_shape, void *y,
	cudnnTensorDescriptor_t each, const void *scale, const void *bias, double momentum,
	void *running_mean, void *running_variance, double epsilon, void *saved_mean,
	void *saved_factor)
{
	return cudnnBatchNormalizationForwardTrainingEx(handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha,
							beta, x_shape, x, NULL, NULL, y_shape, y,
							each, scale, bias, momentum, running_mean,
							running_variance, epsilon, saved_mean,
							saved_factor, NULL, NULL, 0, NULL, 0);
}

cudnnStatus_t cudnnBatchNormalizationBackwardEx(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha,
	const void *beta, const void *parameter_alpha, const void *parameter_beta,
	cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t y_shape,
	const void *y, cudnnTensorDescriptor_t dy_shape, const void *dy,
	cudnnTensorDescriptor_t dz_shape, void *dz, cudnnTensorDescriptor_t dx_shape, void *dx,
	cudnnTensorDescriptor_t each, const void *scale, const void *bias, void *dscale,
	void *dbias, double epsilon, const void *saved_mean, const void *saved_factor,
	cudnnActivationDescriptor_t activation, void *work, size_t work_size, void *reserve,
	size_t reserve_size)
{
	struct normalization job = {
		.x = x,
		.dy = dy,
		.out = dx,
		.scale = scale,
		.epsilon = epsilon,
		.dscale = dscale,
		.dbias = dbias,
		.saved_mean = (void *)saved_mean,
		.saved_factor = (void *)saved_factor,
	};

	TRY(check_ops(__func__, ops));
	TRY(take(__func__, &(struct given){ mode, alpha, beta, x_shape, dy_shape, dx_shape, each },
		 &job));
	REQUIRE(__func__, dy && dscale && dbias, BAD_PARAM, "the address of a gradient is NULL");
	TRY(read_scalar(__func__, &job.each, parameter_alpha, &job.parameter_blend.alpha));
	TRY(read_scalar(__func__, &job.each, parameter_beta, &job.parameter_blend.beta));
	return start(__func__, handle, run_backward, &job);
}

cudnnStatus_t cudnnBatchNormalizationBackward(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
	const void *parameter_alpha, const void *parameter_beta, cudnnTensorDescriptor_t x_shape,
	const void *x, cudnnTensorDescriptor_t dy_shape, const void *dy,
	cudnnTensorDescriptor_t dx_shape, void *dx, cudnnTensorDescriptor_t each, const void *scale,
	void *dscale, void *dbias, double epsilon, const void *saved_mean, const void *saved_factor)
{
	return cudnnBatchNormalizationBackwardEx(handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta,
						 parameter_alpha, parameter_beta, x_shape, x, NULL,
						 NULL, dy_shape, dy, NULL, NULL, dx_shape, dx, each,
						 scale, NULL, dscale, dbias, epsilon, saved_mean,
						 saved_factor, NULL, NULL, 0, NULL, 0);
}

/* The work is done in the host's memory. */
static cudnnStatus_t needs_no_space(const char *call, cudnnHandle_t handle, cudnnBatchNormOps_t ops,
				    size_t *size)
{
	REQUIRE_OBJECT(call, handle, HANDLE);
	REQUIRE(call, size, BAD_PARAM, "size is NULL");
	REQUIRE_ON_HOST(call, size);
	*size = 0;
	return check_ops(call, ops);
}

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
	cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t z, cudnnTensorDescriptor_t y,
	cudnnTensorDescriptor_t each, cudnnActivationDescriptor_t activation, size_t *size)
{
	return needs_no_space(__func__, handle, ops, size);
}

cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
	cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t y, cudnnTensorDescriptor_t dy,
	cudnnTensorDescriptor_t dz, cudnnTensorDescriptor_t dx, cudnnTensorDescriptor_t each,
	cudnnActivationDescriptor_t activation, size_t *size)
{
	return needs_no_space(__func__, handle, ops, size);
}

cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
	cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t x, size_t *size)
{
	return needs_no_space(__func__, handle, ops, size);
}
