// SPDX-License-Identifier: MIT
/* Between a tensor of any layout and type, and the packed array that is worked on. */
#include <complex.h>

#include "dnn.h"

/* More than any device holds, and little enough that no product of sizes overflows. */
#define MAX_SPAN 0x1p44

cudnnStatus_t check_tensor(const char *call, const struct tensor *tensor)
{
	double count = 1, span = 1;

	for (int axis = 0; axis < tensor->rank; axis++) {
		REQUIRE(call, tensor->lengths[axis] > 0 && tensor->strides[axis] >= 0, BAD_PARAM,
			"a tensor's lengths must be positive, and its strides not negative");
		count *= (double)tensor->lengths[axis];
		span += (double)(tensor->lengths[axis] - 1) * (double)tensor->strides[axis];
	}
	REQUIRE(call, count < MAX_SPAN && span < MAX_SPAN, NOT_SUPPORTED, "a tensor is too large");
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t check_operand(const char *call, const char *name, const struct tensor *tensor)
{
	REQUIRE(call, tensor->rank >= 3 && tensor->rank <= MAX_RANK, NOT_SUPPORTED,
		"%s must have 3 to %d axes", name, MAX_RANK);
	REQUIRE(call,
		tensor->type == CUDNN_DATA_FLOAT || tensor->type == CUDNN_DATA_DOUBLE ||
			tensor->type == CUDNN_DATA_HALF || tensor->type == CUDNN_DATA_BFLOAT16,
		NOT_SUPPORTED, "%s has type %d; only double, float, half and bf16 are implemented",
		name, tensor->type);
	return CUDNN_STATUS_SUCCESS;
}

void pack_tensor(struct tensor *tensor, cudnnTensorFormat_t format)
{
	/* Wraps for lengths that check_tensor() then refuses. */
	uint64_t stride = format == CUDNN_TENSOR_NHWC ? tensor->lengths[1] : 1;

	for (int64_t axis = tensor->rank - 1; axis >= 0; axis--) {
		if (axis == 1 && format == CUDNN_TENSOR_NHWC) {
			tensor->strides[axis] = 1;
		} else {
			tensor->strides[axis] = (int64_t)stride;
			stride *= tensor->lengths[axis];
		}
	}
}

int64_t count_elements(const struct tensor *tensor)
{
	int64_t count = 1;

	for (int axis = 0; axis < tensor->rank; axis++)
		count *= tensor->lengths[axis];
	return count;
}

static cudaDataType stored_type(const struct tensor *tensor)
{
	if (tensor->type == CUDNN_DATA_HALF)
		return CUDA_R_16F;
	return tensor->type == CUDNN_DATA_BFLOAT16 ? CUDA_R_16BF : working_type(tensor);
}

cudaDataType working_type(const struct tensor *tensor)
{
	return tensor->type == CUDNN_DATA_DOUBLE ? CUDA_R_64F : CUDA_R_32F;
}

cudnnStatus_t read_scalar(const char *call, const struct tensor *tensor, const void *pointer,
			  double *value)
{
	REQUIRE(call, pointer && !vlib_is_on_device(pointer), BAD_PARAM,
		"alpha and beta must be in the host's memory");
	*value = creal(vlib_load(working_type(tensor), pointer));
	return CUDNN_STATUS_SUCCESS;
}

/* How many elements in a row lie as they do in the packed array. */
static int64_t run_length(const struct tensor *tensor)
{
	int64_t length = 1;

	for (int64_t axis = tensor->rank - 1; axis >= 0; axis--) {
		if (tensor->lengths[axis] > 1 && tensor->strides[axis] != length)
			break;
		length *= tensor->lengths[axis];
	}
	return length;
}

/* Where an element of the packed array is in the tensor. */
static int64_t place_of(const struct tensor *tensor, int64_t index)
{
	int64_t place = 0;

	for (int64_t axis = tensor->rank - 1; axis >= 0; axis--) {
		place += index % tensor->lengths[axis] * tensor->strides[axis];
		index /= tensor->lengths[axis];
	}
	return place;
}

static char *reach(struct vlib_op *op, const char *name, unsigned int access,
		   const struct tensor *tensor, const void *address)
{
	int64_t count = count_elements(tensor), span = place_of(tensor, count - 1) + 1;

	return vlib_array(op, name, access | (span == count ? 0 : VLIB_PARTLY), address,
			  vlib_type_size(stored_type(tensor)), span);
}

void *room_for(struct vlib_op *op, const struct tensor *tensor)
{
	return vlib_scratch(op, count_elements(tensor), vlib_type_size(working_type(tensor)));
}

const void *read_tensor(struct vlib_op *op, const char *name, const struct tensor *tensor,
			const void *address)
{
	cudaDataType stored = stored_type(tensor), working = working_type(tensor);
	int64_t count = count_elements(tensor), length = run_length(tensor);
	const char *from = reach(op, name, VLIB_READ, tensor, address);
	char *packed;

	if (length == count && stored == working)
		return from;
	packed = room_for(op, tensor);
	for (int64_t i = 0; i < count; i += length)
		vlib_convert(working, packed + i * vlib_type_size(working), stored,
			     from + place_of(tensor, i) * vlib_type_size(stored), length);
	return packed;
}

/* With a beta of 0 the old value is not read, so it may be a NaN. */
static void mix(struct vlib_op *op, const char *name, const struct tensor *tensor,
		const void *address, void *result, struct blend blend)
{
	const void *old = blend.beta ? read_tensor(op, name, tensor, address) : NULL;

	for (int64_t i = count_elements(tensor); i--;) {
		if (tensor->type == CUDNN_DATA_DOUBLE)
			((double *)result)[i] = blend.alpha * ((double *)result)[i] +
						(old ? blend.beta * ((const double *)old)[i] : 0);
		else
			((float *)result)[i] =
				(float)(blend.alpha * ((float *)result)[i] +
					(old ? blend.beta * ((const float *)old)[i] : 0));
	}
}

void write_tensor(struct vlib_op *op, const char *name, const struct tensor *tensor, void *address,
		  void *result, struct blend blend)
{
	cudaDataType stored = stored_type(tensor), working = working_type(tensor);
	int64_t count = count_elements(tensor), length = run_length(tensor);
	char *to;

	if (blend.alpha != 1 || blend.beta)
		mix(op, name, tensor, address, result, blend);
	to = reach(op, name, VLIB_WRITE, tensor, address);
	for (int64_t i = 0; i < count; i += length)
		vlib_convert(stored, to + place_of(tensor, i) * vlib_type_size(stored), working,
			     (char *)result + i * vlib_type_size(working), length);
}
