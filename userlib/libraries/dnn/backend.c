// SPDX-License-Identifier: MIT
/* The life of the backend API's descriptors, and running a plan. */
#include "backend.h"

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t kind,
					   cudnnBackendDescriptor_t *result)
{
	enum operand computed = Y;

	switch (kind) {
	case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR:
		computed = W;
		break;
	case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR:
		computed = X;
		break;
	case CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR:
	case CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR ... CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR:
	case CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR ... CUDNN_BACKEND_KNOB_INFO_DESCRIPTOR:
	case CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR ... CUDNN_BACKEND_TENSOR_DESCRIPTOR:
		break;
	default:
		return refuse(
			__func__, CUDNN_STATUS_NOT_SUPPORTED,
			"descriptors of kind %d are not implemented; a graph can have only a convolution",
			kind);
	}
	TRY(create_object(__func__, result, BACKEND, sizeof(struct descriptor)));
	*(struct descriptor *)*result = (struct descriptor){
		.kind = kind,
		.vector_count = 1,
		.operation = { .result = computed, .blend.alpha = 1 },
		.nr_engines = 1,
	};
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor)
{
	return destroy_object(__func__, descriptor, BACKEND);
}

static struct convolution convolution_of(const struct operation *operation)
{
	struct convolution convolution = { operation->result, operation->geometry,
					   .blend = operation->blend };

	for (int i = 0; i < NR_OPERANDS; i++)
		convolution.tensors[i] = operation->operands[i].tensor;
	return convolution;
}

static cudnnStatus_t finish_tensor(const char *call, struct descriptor *descriptor)
{
	struct tensor *tensor = &descriptor->tensor.tensor;

	tensor->rank = count_values(descriptor, CUDNN_ATTR_TENSOR_DIMENSIONS);
	REQUIRE(call, tensor->rank == count_values(descriptor, CUDNN_ATTR_TENSOR_STRIDES),
		BAD_PARAM, "a tensor needs as many strides as lengths");
	REQUIRE(call,
		descriptor->vector_count == 1 && !descriptor->is_virtual &&
			!descriptor->is_by_value && !descriptor->reordering,
		NOT_SUPPORTED,
		"virtual, vectorised, reordered and by-value tensors are not implemented");
	return check_tensor(call, tensor);
}

static cudnnStatus_t finish(const char *call, struct descriptor *descriptor)
{
	struct convolution convolution = convolution_of(&descriptor->operation);

	switch (descriptor->kind) {
	case CUDNN_BACKEND_TENSOR_DESCRIPTOR:
		return finish_tensor(call, descriptor);
	case CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR:
		return check_geometry(call, &convolution.geometry);
	case CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR ... CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR:
		return check_convolution(call, &convolution);
	case CUDNN_BACKEND_ENGINE_DESCRIPTOR:
		REQUIRE(call, !descriptor->engine, BAD_PARAM, "the only engine is 0");
		return CUDNN_STATUS_SUCCESS;
	case CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR:
		REQUIRE(call,
			count_values(descriptor, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS) ==
				count_values(descriptor, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS),
			BAD_PARAM, "a pack needs as many addresses as ids");
		return CUDNN_STATUS_SUCCESS;
	default:
		return CUDNN_STATUS_SUCCESS;
	}
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t object)
{
	struct descriptor *descriptor = object;

	REQUIRE(__func__, descriptor, BAD_PARAM_NULL_POINTER, "descriptor is NULL");
	REQUIRE_OBJECT(__func__, descriptor, BACKEND);
	if (descriptor->is_final)
		return CUDNN_STATUS_SUCCESS;
	TRY(check_attributes(__func__, descriptor));
	TRY(finish(__func__, descriptor));
	descriptor->is_final = true;
	return CUDNN_STATUS_SUCCESS;
}

static bool is_final(const struct descriptor *descriptor, cudnnBackendDescriptorType_t kind)
{
	return vlib_object_is(descriptor, BACKEND) && descriptor->kind == kind &&
	       descriptor->is_final;
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan_object,
				  cudnnBackendDescriptor_t pack_object)
{
	const struct descriptor *plan = plan_object, *pack = pack_object;
	struct convolution convolution;

	REQUIRE(__func__,
		is_final(plan, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR) &&
			is_final(pack, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR),
		BAD_PARAM, "it takes a final plan and a final variant pack");
	convolution = convolution_of(&plan->operation);
	for (int i = 0; i < count_values(pack, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS); i++)
		for (int operand = 0; operand < NR_OPERANDS; operand++)
			if (pack->ids[i] == plan->operation.operands[operand].id)
				convolution.addresses[operand] = pack->addresses[i];
	return launch_convolution(__func__, handle, &convolution);
}
