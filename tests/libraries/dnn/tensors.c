// SPDX-License-Identifier: MIT
#include "tensors.h"

struct tensor make_tensor(struct type type, cudnnTensorFormat_t format, const int *lengths)
{
	struct tensor tensor = { type, .count = format == CUDNN_TENSOR_NHWC ? lengths[1] : 1 };

	while (tensor.rank < 5 && lengths[tensor.rank])
		tensor.rank++;
	for (int axis = tensor.rank; axis--;) {
		bool is_innermost = axis == 1 && format == CUDNN_TENSOR_NHWC;

		tensor.lengths[axis] = lengths[axis];
		tensor.strides[axis] = is_innermost ? 1 : tensor.count;
		tensor.count *= is_innermost ? 1 : lengths[axis];
	}
	tensor.data = device_integers(type.stored, tensor.count, 2);
	MUST(cudnnCreateTensorDescriptor(&tensor.descriptor));
	MUST(cudnnSetTensorNdDescriptor(tensor.descriptor, type.theirs, tensor.rank, tensor.lengths,
					tensor.strides));
	return tensor;
}

cudnnHandle_t make_handle(void)
{
	cudnnHandle_t handle;

	MUST(cudnnCreate(&handle));
	return handle;
}

const void *scalar(struct type type, double value)
{
	cudaDataType stored = type.stored == CUDA_R_64F ? CUDA_R_64F : CUDA_R_32F;
	void *memory = host_integers(stored, 1, 0);

	put_element(stored, memory, 0, value);
	return memory;
}
