// SPDX-License-Identifier: MIT
/* The descriptors of tensors and filters. */
#include "dnn.h"

/* Without @strides it is packed. A call that fails leaves @result as it was. */
static cudnnStatus_t describe(const char *call, struct tensor *result, cudnnDataType_t type,
			      int rank, const int *lengths, const int *strides,
			      cudnnTensorFormat_t format)
{
	struct tensor tensor = { type, rank };

	REQUIRE(call, rank > 0 && lengths, BAD_PARAM, "a tensor needs the length of an axis");
	REQUIRE(call, rank <= CUDNN_DIM_MAX, NOT_SUPPORTED, "a tensor has at most %d axes",
		CUDNN_DIM_MAX);
	REQUIRE(call, (unsigned int)format <= CUDNN_TENSOR_NCHW_VECT_C, BAD_PARAM,
		"%d is no format", format);
	REQUIRE(call, format != CUDNN_TENSOR_NCHW_VECT_C, NOT_SUPPORTED,
		"channels in vectors are not implemented");
	for (int axis = 0; axis < rank; axis++) {
		tensor.lengths[axis] = lengths[axis];
		tensor.strides[axis] = strides ? strides[axis] : 0;
	}
	if (!strides)
		pack_tensor(&tensor, format);
	TRY(check_tensor(call, &tensor));
	*result = tensor;
	return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t report(const char *call, const struct tensor *tensor, int room,
			    cudnnDataType_t *type, int *rank, int *lengths, int *strides)
{
	REQUIRE(call, room >= 0 && type && rank && lengths, BAD_PARAM, "a result has no place");
	REQUIRE_ON_HOST(call, type);
	REQUIRE_ON_HOST(call, rank);
	REQUIRE_ON_HOST(call, lengths);
	REQUIRE_ON_HOST(call, strides);
	*type = tensor->type;
	*rank = (int)tensor->rank;
	for (int axis = 0; axis < room && axis < tensor->rank; axis++) {
		lengths[axis] = (int)tensor->lengths[axis];
		if (strides)
			strides[axis] = (int)tensor->strides[axis];
	}
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t *tensor)
{
	return create_object(__func__, tensor, TENSOR, sizeof(**tensor));
}

cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t tensor)
{
	return destroy_object(__func__, tensor, TENSOR);
}

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format,
					 cudnnDataType_t type, int n, int c, int h, int w)
{
	REQUIRE_OBJECT(__func__, tensor, TENSOR);
	return describe(__func__, &tensor->tensor, type, 4, (int[]){ n, c, h, w }, NULL, format);
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t type,
					 int rank, const int lengths[], const int strides[])
{
	REQUIRE_OBJECT(__func__, tensor, TENSOR);
	REQUIRE(__func__, strides, BAD_PARAM, "strides is NULL");
	return describe(__func__, &tensor->tensor, type, rank, lengths, strides, CUDNN_TENSOR_NCHW);
}

cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, int room,
					 cudnnDataType_t *type, int *rank, int lengths[],
					 int strides[])
{
	REQUIRE_OBJECT(__func__, tensor, TENSOR);
	return report(__func__, &tensor->tensor, room, type, rank, lengths, strides);
}

cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t *filter)
{
	return create_object(__func__, filter, FILTER, sizeof(**filter));
}

cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t filter)
{
	return destroy_object(__func__, filter, FILTER);
}

static cudnnStatus_t describe_filter(const char *call, cudnnFilterDescriptor_t filter,
				     cudnnDataType_t type, cudnnTensorFormat_t format, int rank,
				     const int *lengths)
{
	REQUIRE_OBJECT(call, filter, FILTER);
	TRY(describe(call, &filter->tensor, type, rank, lengths, NULL, format));
	filter->format = format;
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
					 cudnnTensorFormat_t format, int k, int c, int h, int w)
{
	return describe_filter(__func__, filter, type, format, 4, (int[]){ k, c, h, w });
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
					 cudnnTensorFormat_t format, int rank, const int lengths[])
{
	return describe_filter(__func__, filter, type, format, rank, lengths);
}

cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter, int room,
					 cudnnDataType_t *type, cudnnTensorFormat_t *format,
					 int *rank, int lengths[])
{
	REQUIRE_OBJECT(__func__, filter, FILTER);
	REQUIRE(__func__, format, BAD_PARAM, "format is NULL");
	REQUIRE_ON_HOST(__func__, format);
	*format = filter->format;
	return report(__func__, &filter->tensor, room, type, rank, lengths, NULL);
}
