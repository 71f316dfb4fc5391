// SPDX-License-Identifier: MIT
/* cuDNN's handles and descriptors. */
#include "tensors.h"

RECORDED_CASE(handles)
{
	cudnnHandle_t handle = make_handle();
	cudaStream_t stream;
	char message[256];
	int major;

	note_number(cudnnGetVersion() / 10000, "version");
	note_number(cudnnGetCudartVersion() >= 12000, "runtime");
	MUST(cudnnGetProperty(MAJOR_VERSION, &major));
	note_number(major, "major");
	NOTE_STATUS(cudnnGetProperty(7, &major));
	note_text(cudnnGetErrorString(CUDNN_STATUS_NOT_SUPPORTED), "a status");
	note_text(cudnnGetErrorString(77), "no status");
	MUST(cudnnSetStream(handle, cudaStreamPerThread));
	MUST(cudnnGetStream(handle, &stream));
	note_number(stream == cudaStreamPerThread, "stream");
	NOTE_STATUS(cudnnSetStream(NULL, NULL));
	for (int i = 0; i < 2; i++) {
		cudnnGetLastErrorString(message, sizeof(message));
		note_number(!!message[0], "has a reason");
	}
	NOTE_STATUS(cudnnCreate(NULL));
	NOTE_STATUS(cudnnDestroy(handle));
}

RECORDED_CASE(descriptors)
{
	int many[9] = { 1, 1, 1, 1, 1, 1, 1, 1, 1 }, got[11] = {};
	cudnnTensorDescriptor_t tensor;
	cudnnFilterDescriptor_t filter;
	cudnnTensorFormat_t format;
	cudnnDataType_t type;

	MUST(cudnnCreateTensorDescriptor(&tensor));
	MUST(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF, 2, 3, 4, 5));
	MUST(cudnnGetTensorNdDescriptor(tensor, 4, &type, got, got + 1, got + 5));
	got[9] = type;
	note_bits(got, sizeof(got), "tensor");
	NOTE_STATUS(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 0, 4,
					       5));
	NOTE_STATUS(cudnnSetTensor4dDescriptor(tensor, 9, CUDNN_DATA_FLOAT, 2, 3, 4, 5));
	NOTE_STATUS(
		cudnnSetTensor4dDescriptor(NULL, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5));
	NOTE_STATUS(cudnnSetTensorNdDescriptor(tensor, CUDNN_DATA_FLOAT, 9, many, many));
	NOTE_STATUS(cudnnSetTensorNdDescriptor(tensor, CUDNN_DATA_FLOAT, 0, many, many));
	NOTE_STATUS(cudnnSetTensorNdDescriptor(tensor, CUDNN_DATA_FLOAT, 4, many,
					       ((int[]){ 1, 0, 1, 1 })));
	NOTE_STATUS(cudnnDestroyTensorDescriptor(tensor));
	NOTE_STATUS(cudnnDestroyTensorDescriptor(NULL));

	MUST(cudnnCreateFilterDescriptor(&filter));
	MUST(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_DOUBLE, CUDNN_TENSOR_NHWC, 6, 7, 8, 9));
	MUST(cudnnGetFilterNdDescriptor(filter, 4, &type, &format, got, got + 1));
	got[9] = type;
	got[10] = format;
	note_bits(got, sizeof(got), "filter");
	NOTE_STATUS(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 6, -1,
					       8, 9));
	NOTE_STATUS(cudnnDestroyFilterDescriptor(filter));
}
