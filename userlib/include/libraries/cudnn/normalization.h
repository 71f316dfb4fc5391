/* SPDX-License-Identifier: MIT */
/* cuDNN's batch normalisation. The descriptor `each` is that of the scale, the bias and the statistics. */
#ifndef VGPU_CUDNN_NORMALIZATION_H
#define VGPU_CUDNN_NORMALIZATION_H

#include "basics.h"

#define CUDNN_BN_MIN_EPSILON 0.0

/* The first has statistics for each element of a sample, and the others for each channel. */
typedef enum {
	CUDNN_BATCHNORM_PER_ACTIVATION,
	CUDNN_BATCHNORM_SPATIAL,
	CUDNN_BATCHNORM_SPATIAL_PERSISTENT,
} cudnnBatchNormMode_t;

/* Only the first is implemented. */
typedef enum {
	CUDNN_BATCHNORM_OPS_BN,
	CUDNN_BATCHNORM_OPS_BN_ACTIVATION,
	CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION,
} cudnnBatchNormOps_t;

typedef struct cudnnActivationStruct *cudnnActivationDescriptor_t;

VGPU_CUDNN cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t each, cudnnTensorDescriptor_t x,
					 cudnnBatchNormMode_t mode);

VGPU_CUDNN cudnnBatchNormalizationForwardInference(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
						   const void *alpha, const void *beta,
						   cudnnTensorDescriptor_t x_shape, const void *x,
						   cudnnTensorDescriptor_t y_shape, void *y,
						   cudnnTensorDescriptor_t each, const void *scale,
						   const void *bias, const void *mean,
						   const void *variance, double epsilon);
VGPU_CUDNN cudnnBatchNormalizationForwardTraining(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
	cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t y_shape, void *y,
	cudnnTensorDescriptor_t each, const void *scale, const void *bias, double momentum,
	void *running_mean, void *running_variance, double epsilon, void *saved_mean,
	void *saved_factor);
VGPU_CUDNN cudnnBatchNormalizationBackward(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
					   const void *alpha, const void *beta,
					   const void *parameter_alpha, const void *parameter_beta,
					   cudnnTensorDescriptor_t x_shape, const void *x,
					   cudnnTensorDescriptor_t dy_shape, const void *dy,
					   cudnnTensorDescriptor_t dx_shape, void *dx,
					   cudnnTensorDescriptor_t each, const void *scale,
					   void *dscale, void *dbias, double epsilon,
					   const void *saved_mean, const void *saved_factor);

VGPU_CUDNN cudnnBatchNormalizationForwardTrainingEx(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha,
	const void *beta, cudnnTensorDescriptor_t x_shape, const void *x,
	cudnnTensorDescriptor_t z_shape, const void *z, cudnnTensorDescriptor_t y_shape, void *y,
	cudnnTensorDescriptor_t each, const void *scale, const void *bias, double momentum,
	void *running_mean, void *running_variance, double epsilon, void *saved_mean,
	void *saved_factor, cudnnActivationDescriptor_t activation, void *work, size_t work_size,
	void *reserve, size_t reserve_size);
VGPU_CUDNN cudnnBatchNormalizationBackwardEx(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha,
	const void *beta, const void *parameter_alpha, const void *parameter_beta,
	cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t y_shape,
	const void *y, cudnnTensorDescriptor_t dy_shape, const void *dy,
	cudnnTensorDescriptor_t dz_shape, void *dz, cudnnTensorDescriptor_t dx_shape, void *dx,
	cudnnTensorDescriptor_t each, const void *scale, const void *bias, void *dscale,
	void *dbias, double epsilon, const void *saved_mean, const void *saved_factor,
	cudnnActivationDescriptor_t activation, void *work, size_t work_size, void *reserve,
	size_t reserve_size);
VGPU_CUDNN cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
	cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t z, cudnnTensorDescriptor_t y,
	cudnnTensorDescriptor_t each, cudnnActivationDescriptor_t activation, size_t *size);
VGPU_CUDNN cudnnGetBatchNormalizationBackwardExWorkspaceSize(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
	cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t y, cudnnTensorDescriptor_t dy,
	cudnnTensorDescriptor_t dz, cudnnTensorDescriptor_t dx, cudnnTensorDescriptor_t each,
	cudnnActivationDescriptor_t activation, size_t *size);
VGPU_CUDNN cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
	cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
	cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t x, size_t *size);

#endif
