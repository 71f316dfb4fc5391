// SPDX-License-Identifier: MIT
/* Batch normalisation. */
#include "tensors.h"

static void note(const struct tensor *tensor, const char *what)
{
	note_close(tensor->type.stored, tensor->data, tensor->count, tensor->type.tolerance,
		   "%s %s", tensor->type.name, what);
}

static void try(struct type type, cudnnTensorFormat_t format, const int *lengths,
		cudnnBatchNormMode_t mode)
{
	struct tensor x = make_tensor(type, format, lengths),
		      y = make_tensor(type, format, lengths);
	struct tensor dy = make_tensor(type, format, lengths),
		      dx = make_tensor(type, format, lengths);
	struct tensor scale, bias, mean, variance, saved_mean, factor, dscale, dbias;
	struct tensor *small[] = { &scale,	&bias,	 &mean,	  &variance,
				   &saved_mean, &factor, &dscale, &dbias };
	const void *one = scalar(type, 1), *zero = scalar(type, 0), *half = scalar(type, 0.5);
	cudnnTensorDescriptor_t each, whole = x.descriptor;
	int each_lengths[5] = {}, strides[5], rank;
	cudnnHandle_t handle = make_handle();
	size_t sizes[3] = {};
	cudnnDataType_t each_type;
	void *spaces[3];

	MUST(cudnnCreateTensorDescriptor(&each));
	MUST(cudnnDeriveBNTensorDescriptor(each, whole, mode));
	MUST(cudnnGetTensorNdDescriptor(each, 5, &each_type, &rank, each_lengths, strides));
	for (size_t i = 0; i < ARRAY_SIZE(small); i++)
		*small[i] = make_tensor(each_type == CUDNN_DATA_DOUBLE ? DOUBLE : FLOAT,
					CUDNN_TENSOR_NCHW, each_lengths);
	MUST(cudaMemset(variance.data, 0, variance.count * type_size(variance.type.stored)));

	MUST(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
		handle, mode, CUDNN_BATCHNORM_OPS_BN, whole, whole, whole, each, NULL, &sizes[0]));
	MUST(cudnnGetBatchNormalizationBackwardExWorkspaceSize(handle, mode, CUDNN_BATCHNORM_OPS_BN,
							       whole, whole, whole, NULL, whole,
							       each, NULL, &sizes[1]));
	MUST(cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
		handle, mode, CUDNN_BATCHNORM_OPS_BN, NULL, whole, &sizes[2]));
	for (int i = 0; i < 3; i++)
		MUST(cudaMalloc(&spaces[i], sizes[i]));

	MUST(cudnnBatchNormalizationForwardTrainingEx(
		handle, mode, CUDNN_BATCHNORM_OPS_BN, one, zero, whole, x.data, NULL, NULL, whole,
		y.data, each, scale.data, bias.data, 0.25, mean.data, variance.data, 1e-2,
		saved_mean.data, factor.data, NULL, spaces[0], sizes[0], spaces[2], sizes[2]));
	note(&y, "trained");
	note(&mean, "running mean");
	note(&variance, "running variance");
	note(&saved_mean, "saved mean");
	note(&factor, "saved factor");
	MUST(cudnnBatchNormalizationBackwardEx(handle, mode, CUDNN_BATCHNORM_OPS_BN, one, zero, one,
					       zero, whole, x.data, NULL, NULL, whole, dy.data,
					       NULL, NULL, whole, dx.data, each, scale.data, NULL,
					       dscale.data, dbias.data, 1e-2, saved_mean.data,
					       factor.data, NULL, spaces[1], sizes[1], spaces[2],
					       sizes[2]));
	note(&dx, "dx");
	note(&dscale, "dscale");
	note(&dbias, "dbias");

	MUST(cudnnBatchNormalizationForwardInference(handle, mode, half, one, whole, x.data, whole,
						     y.data, each, scale.data, bias.data, mean.data,
						     variance.data, 1e-2));
	note(&y, "inferred and blended");
	MUST(cudnnBatchNormalizationForwardTraining(handle, mode, half, zero, whole, dy.data, whole,
						    y.data, each, scale.data, bias.data, 1, NULL,
						    NULL, 0.5, NULL, NULL));
	note(&y, "trained with nothing kept");
	MUST(cudnnBatchNormalizationBackward(handle, mode, half, half, half, one, whole, x.data,
					     whole, dy.data, whole, dx.data, each, scale.data,
					     dscale.data, dbias.data, 0.5, NULL, NULL));
	note(&dx, "dx blended");
	note(&dscale, "dscale blended");
}

RECORDED_CASE(batch_normalization)
{
	try(FLOAT, CUDNN_TENSOR_NCHW, (int[]){ 4, 3, 5, 6, 0 }, CUDNN_BATCHNORM_SPATIAL);
	try(DOUBLE, CUDNN_TENSOR_NCHW, (int[]){ 2, 3, 2, 3, 4 }, CUDNN_BATCHNORM_SPATIAL);
	try(FLOAT, CUDNN_TENSOR_NCHW, (int[]){ 9, 5, 2, 2, 0 }, CUDNN_BATCHNORM_PER_ACTIVATION);
	try(HALF, CUDNN_TENSOR_NHWC, (int[]){ 4, 8, 3, 3, 0 }, CUDNN_BATCHNORM_SPATIAL);
}

RECORDED_CASE(normalization_arguments)
{
	struct tensor x = make_tensor(FLOAT, CUDNN_TENSOR_NCHW, (int[]){ 4, 3, 2, 2, 0 });
	struct tensor each = make_tensor(FLOAT, CUDNN_TENSOR_NCHW, (int[]){ 1, 3, 1, 1, 0 });
	cudnnHandle_t handle = make_handle();
	const void *one = scalar(FLOAT, 1);

#define TRAIN(mode, y, statistics, bias, mean, epsilon)                                       \
	cudnnBatchNormalizationForwardTraining(handle, mode, one, one, x.descriptor, x.data,  \
					       y.descriptor, x.data, statistics.descriptor,   \
					       each.data, bias, 1, mean, NULL, epsilon, NULL, \
					       NULL)

	NOTE_STATUS(TRAIN(7, x, each, each.data, NULL, 0.1));
	NOTE_STATUS(TRAIN(CUDNN_BATCHNORM_SPATIAL, each, each, each.data, NULL, 0.1));
	NOTE_STATUS(TRAIN(CUDNN_BATCHNORM_SPATIAL, x, x, each.data, NULL, 0.1));
	NOTE_STATUS(TRAIN(CUDNN_BATCHNORM_SPATIAL, x, each, NULL, NULL, 0.1));
	NOTE_STATUS(TRAIN(CUDNN_BATCHNORM_SPATIAL, x, each, each.data, each.data, 0.1));
	NOTE_STATUS(TRAIN(CUDNN_BATCHNORM_SPATIAL, x, each, each.data, NULL, -1));
}
