/* SPDX-License-Identifier: MIT */
/* What the parts of cuDNN share. */
#ifndef VGPU_LIBRARIES_DNN_H
#define VGPU_LIBRARIES_DNN_H

#include <cudnn.h>

#include "library.h"

enum object_kind {
	HANDLE = 1,
	TENSOR,
	FILTER,
	CONVOLUTION,
	BACKEND,
};

/* The most axes of space. A tensor has two more: the batch and the channels. */
#define MAX_SPACE 3
#define MAX_RANK (2 + MAX_SPACE)

struct tensor {
	cudnnDataType_t type;
	int64_t rank, lengths[CUDNN_DIM_MAX], strides[CUDNN_DIM_MAX];
};

struct cudnnContext {
	cudaStream_t stream;
};

struct cudnnTensorStruct {
	struct tensor tensor;
};

struct cudnnFilterStruct {
	struct tensor tensor;
	cudnnTensorFormat_t format;
};

/* handles.c */

/* As vlib_refuse(), and keeps the text for cudnnGetLastErrorString(). */
cudnnStatus_t refuse(const char *call, cudnnStatus_t status, const char *format, ...)
	VLIB_PRINTF(3);

#define REQUIRE(call, condition, status, ...)                                    \
	do {                                                                     \
		if (!(condition))                                                \
			return refuse(call, CUDNN_STATUS_##status, __VA_ARGS__); \
	} while (0)
#define REQUIRE_OBJECT(call, object, kind)                                                       \
	REQUIRE(call, vlib_object_is(object, kind), BAD_PARAM, "%s is NULL, or not of its kind", \
		#object)
/* For a result that goes to the host. NULL passes. */
#define REQUIRE_ON_HOST(call, pointer)                 \
	do {                                           \
		if (!VLIB_CAN_WRITE(call, pointer))    \
			return CUDNN_STATUS_BAD_PARAM; \
	} while (0)
#define TRY(call)                               \
	do {                                    \
		cudnnStatus_t failure = (call); \
                                                \
		if (failure)                    \
			return failure;         \
	} while (0)

/* @result is the address of the caller's pointer. */
cudnnStatus_t create_object(const char *call, void *result, enum object_kind kind, size_t size);
cudnnStatus_t destroy_object(const char *call, void *object, enum object_kind kind);
cudnnStatus_t launch(const char *call, cudnnHandle_t handle, vlib_run_t run, const void *arguments,
		     size_t size, double work);

/* tensor.c */

/* For any that a descriptor may hold. */
cudnnStatus_t check_tensor(const char *call, const struct tensor *tensor);
/* For one to compute on: 3 to 5 axes of floats. */
cudnnStatus_t check_operand(const char *call, const char *name, const struct tensor *tensor);
/* Without gaps, in the order of the format. */
void pack_tensor(struct tensor *tensor, cudnnTensorFormat_t format);
int64_t count_elements(const struct tensor *tensor);
/* The type in which a tensor is worked on, and which its alpha and beta have: double or float. */
cudaDataType working_type(const struct tensor *tensor);
cudnnStatus_t read_scalar(const char *call, const struct tensor *tensor, const void *pointer,
			  double *value);

/* A tensor that an operation writes: out = alpha * result + beta * out. */
struct blend {
	double alpha, beta;
};

/* Gives the elements packed and of the working type. That may be the device's memory itself. */
const void *read_tensor(struct vlib_op *op, const char *name, const struct tensor *tensor,
			const void *address);
/* Zeroed room for a result in that form, which write_tensor() may change as it stores it. */
void *room_for(struct vlib_op *op, const struct tensor *tensor);
void write_tensor(struct vlib_op *op, const char *name, const struct tensor *tensor, void *address,
		  void *result, struct blend blend);

/* convolve.c */

struct geometry {
	cudnnConvolutionMode_t mode;
	int64_t rank;
	int64_t pads_before[MAX_SPACE], pads_after[MAX_SPACE];
	int64_t strides[MAX_SPACE], dilations[MAX_SPACE];
};

enum operand {
	X,
	W,
	Y,
	NR_OPERANDS,
};

/* One operand is computed from the other two: y forward, and the gradient of x or of w backward. */
struct convolution {
	enum operand result;
	struct geometry geometry;
	struct tensor tensors[NR_OPERANDS];
	struct blend blend;
	const void *addresses[NR_OPERANDS];
};

cudnnStatus_t check_geometry(const char *call, const struct geometry *geometry);
/* Gives the lengths of y. */
cudnnStatus_t measure_output(const char *call, const struct geometry *geometry,
			     const struct tensor *x, const struct tensor *w,
			     int64_t lengths[MAX_RANK]);
/* All but the addresses. The number of groups follows from the channels of x and w. */
cudnnStatus_t check_convolution(const char *call, const struct convolution *convolution);
cudnnStatus_t launch_convolution(const char *call, cudnnHandle_t handle,
				 const struct convolution *convolution);

#endif
