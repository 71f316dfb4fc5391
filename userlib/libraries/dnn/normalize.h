/* SPDX-License-Identifier: MIT */
/* Batch normalisation: y = (x - mean) * factor * scale + bias, where factor = 1 / deviation. */
#ifndef VGPU_LIBRARIES_DNN_NORMALIZE_H
#define VGPU_LIBRARIES_DNN_NORMALIZE_H

#include "dnn.h"

struct normalization {
	/* @out is y forward, and dx backward. @each is the shape of the arrays after them. */
	struct tensor x_shape, dy_shape, out_shape, each;
	const void *x, *dy;
	void *out;
	const void *scale, *bias;
	struct blend blend, parameter_blend;
	double epsilon, momentum;
	/* Inference reads the first two, training writes all that are not NULL, and backward reads the last. */
	void *running_mean, *running_variance, *saved_mean, *saved_factor;
	void *dscale, *dbias;
};

/* Each takes a struct normalization. */
void run_inference(struct vlib_op *op, const void *arguments);
void run_training(struct vlib_op *op, const void *arguments);
void run_backward(struct vlib_op *op, const void *arguments);

#endif
