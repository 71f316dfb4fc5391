// SPDX-License-Identifier: MIT
/* The older calls for convolution, which take descriptors of tensors and filters. */
#include "dnn.h"

struct cudnnConvolutionStruct {
	struct geometry geometry;
	int groups;
};

cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t *convolution)
{
	TRY(create_object(__func__, convolution, CONVOLUTION, sizeof(**convolution)));
	(*convolution)->groups = 1;
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t convolution)
{
	return destroy_object(__func__, convolution, CONVOLUTION);
}

static cudnnStatus_t describe(const char *call, cudnnConvolutionDescriptor_t convolution, int rank,
			      const int *pads, const int *strides, const int *dilations,
			      cudnnConvolutionMode_t mode)
{
	struct geometry geometry = { mode, rank };

	REQUIRE_OBJECT(call, convolution, CONVOLUTION);
	REQUIRE(call, pads && strides && dilations, BAD_PARAM, "an array is NULL");
	for (int axis = 0; axis < rank && axis < MAX_SPACE; axis++) {
		geometry.pads_before[axis] = pads[axis];
		geometry.pads_after[axis] = pads[axis];
		geometry.strides[axis] = strides[axis];
		geometry.dilations[axis] = dilations[axis];
	}
	TRY(check_geometry(call, &geometry));
	convolution->geometry = geometry;
	return CUDNN_STATUS_SUCCESS;
}

/* Sums are never narrower than floats, whatever @type allows. */
cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
					      const int pads[], const int strides[],
					      const int dilations[], cudnnConvolutionMode_t mode,
					      cudnnDataType_t type)
{
	return describe(__func__, convolution, rank, pads, strides, dilations, mode);
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int pad_h,
					      int pad_w, int stride_h, int stride_w, int dilation_h,
					      int dilation_w, cudnnConvolutionMode_t mode,
					      cudnnDataType_t type)
{
	return describe(__func__, convolution, 2, (int[]){ pad_h, pad_w },
			(int[]){ stride_h, stride_w }, (int[]){ dilation_h, dilation_w }, mode);
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups)
{
	REQUIRE_OBJECT(__func__, convolution, CONVOLUTION);
	REQUIRE(__func__, groups > 0, BAD_PARAM, "there must be a group");
	convolution->groups = groups;
	return CUDNN_STATUS_SUCCESS;
}

/* Each kind only allows less precision. */
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
					  cudnnMathType_t math)
{
	REQUIRE_OBJECT(__func__, convolution, CONVOLUTION);
	REQUIRE(__func__, (unsigned int)math <= CUDNN_FMA_MATH, BAD_PARAM, "%d is no kind of math",
		math);
	return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t check_groups(const char *call, cudnnConvolutionDescriptor_t convolution,
				  cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w)
{
	REQUIRE_OBJECT(call, convolution, CONVOLUTION);
	REQUIRE_OBJECT(call, x, TENSOR);
	REQUIRE_OBJECT(call, w, FILTER);
	REQUIRE(call, x->tensor.lengths[1] == w->tensor.lengths[1] * convolution->groups, BAD_PARAM,
		"x must have the channels of w for each group");
	return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t give_lengths(const char *call, cudnnConvolutionDescriptor_t convolution,
				  cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w, int rank,
				  int *const places[MAX_RANK])
{
	int64_t lengths[MAX_RANK];

	TRY(check_groups(call, convolution, x, w));
	TRY(measure_output(call, &convolution->geometry, &x->tensor, &w->tensor, lengths));
	REQUIRE(call, rank == x->tensor.rank, BAD_PARAM, "y has as many axes as x");
	for (int axis = 0; axis < rank; axis++) {
		REQUIRE(call, places[axis], BAD_PARAM, "a result has no place");
		if (!vlib_can_write(call, "a length of the output", places[axis]))
			return CUDNN_STATUS_BAD_PARAM;
		*places[axis] = (int)lengths[axis];
	}
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
						    cudnnTensorDescriptor_t x,
						    cudnnFilterDescriptor_t w, int *n, int *c,
						    int *height, int *width)
{
	return give_lengths(__func__, convolution, x, w, 4,
			    (int *[MAX_RANK]){ n, c, height, width });
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
						    cudnnTensorDescriptor_t x,
						    cudnnFilterDescriptor_t w, int rank,
						    int lengths[])
{
	int *places[MAX_RANK] = {};

	for (int axis = 0; lengths && axis < rank && axis < MAX_RANK; axis++)
		places[axis] = &lengths[axis];
	return give_lengths(__func__, convolution, x, w, rank, places);
}

/* The arguments that all calls of a direction have. */
struct described {
	cudnnHandle_t handle;
	cudnnConvolutionDescriptor_t convolution;
	cudnnTensorDescriptor_t x, y;
	cudnnFilterDescriptor_t w;
	bool knows_algorithm;
};

static cudnnStatus_t gather(const char *call, struct described given,
			    struct convolution *convolution)
{
	REQUIRE_OBJECT(call, given.handle, HANDLE);
	REQUIRE_OBJECT(call, given.y, TENSOR);
	TRY(check_groups(call, given.convolution, given.x, given.w));
	convolution->geometry = given.convolution->geometry;
	convolution->tensors[X] = given.x->tensor;
	convolution->tensors[W] = given.w->tensor;
	convolution->tensors[Y] = given.y->tensor;
	TRY(check_convolution(call, convolution));
	REQUIRE(call, given.knows_algorithm, NOT_SUPPORTED, "there is no such algorithm");
	return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t convolve(const char *call, struct described given, const void *alpha,
			      const void *beta, struct convolution *convolution)
{
	TRY(gather(call, given, convolution));
	TRY(read_scalar(call, convolution->tensors, alpha, &convolution->blend.alpha));
	TRY(read_scalar(call, convolution->tensors, beta, &convolution->blend.beta));
	return launch_convolution(call, given.handle, convolution);
}

/* The parameter that describes each operand. */
#define TYPE_X cudnnTensorDescriptor_t x
#define TYPE_W cudnnFilterDescriptor_t w
#define TYPE_Y cudnnTensorDescriptor_t y
#define GIVEN(known) ((struct described){ handle, convolution, x, y, w, known })

#define DIRECTION(Name, Short, SHORT, A, B, OUT)                                                  \
	cudnnStatus_t cudnnGetConvolution##Name##Algorithm_v7(                                    \
		cudnnHandle_t handle, TYPE_##A, TYPE_##B,                                         \
		cudnnConvolutionDescriptor_t convolution, TYPE_##OUT, int room, int *count,       \
		cudnnConvolution##Short##AlgoPerf_t *choices)                                     \
	{                                                                                         \
		TRY(gather(__func__, GIVEN(true), &(struct convolution){}));                      \
		REQUIRE(__func__, room > 0 && count && choices, BAD_PARAM,                        \
			"there is no room for a result");                                         \
		REQUIRE_ON_HOST(__func__, count);                                                 \
		REQUIRE_ON_HOST(__func__, choices);                                               \
		*count = 1;                                                                       \
		*choices = (typeof(*choices)){ .algo = 1, .determinism = CUDNN_DETERMINISTIC };   \
		return CUDNN_STATUS_SUCCESS;                                                      \
	}                                                                                         \
	cudnnStatus_t cudnnGetConvolution##Name##WorkspaceSize(                                   \
		cudnnHandle_t handle, TYPE_##A, TYPE_##B,                                         \
		cudnnConvolutionDescriptor_t convolution, TYPE_##OUT,                             \
		cudnnConvolution##Short##Algo_t algorithm, size_t *size)                          \
	{                                                                                         \
		TRY(gather(__func__, GIVEN(algorithm < CUDNN_CONVOLUTION_##SHORT##_ALGO_COUNT),   \
			   &(struct convolution){}));                                             \
		REQUIRE(__func__, size, BAD_PARAM, "size is NULL");                               \
		REQUIRE_ON_HOST(__func__, size);                                                  \
		*size = 0;                                                                        \
		return CUDNN_STATUS_SUCCESS;                                                      \
	}                                                                                         \
	cudnnStatus_t cudnnConvolution##Name(cudnnHandle_t handle, const void *alpha, TYPE_##A,   \
					     const void *a, TYPE_##B, const void *b,              \
					     cudnnConvolutionDescriptor_t convolution,            \
					     cudnnConvolution##Short##Algo_t algorithm,           \
					     void *work, size_t work_size, const void *beta,      \
					     TYPE_##OUT, void *out)                               \
	{                                                                                         \
		struct convolution wanted = { OUT,                                                \
					      .addresses = { [A] = a, [B] = b, [OUT] = out } };   \
                                                                                                  \
		return convolve(__func__,                                                         \
				GIVEN(algorithm < CUDNN_CONVOLUTION_##SHORT##_ALGO_COUNT), alpha, \
				beta, &wanted);                                                   \
	}

DIRECTION(Forward, Fwd, FWD, X, W, Y)
DIRECTION(BackwardData, BwdData, BWD_DATA, W, Y, X)
DIRECTION(BackwardFilter, BwdFilter, BWD_FILTER, X, Y, W)
