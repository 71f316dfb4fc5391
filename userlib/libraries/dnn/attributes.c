// SPDX-License-Identifier: MIT
/* The attributes of the backend API's descriptors. */
#include <stddef.h>
#include <string.h>

#include "backend.h"

enum need {
	OPTIONAL,
	NEEDED,
	/* It has one value, which can only be read. */
	COMPUTED,
};

struct attribute {
	const char *text;
	cudnnBackendAttributeName_t name;
	cudnnBackendDescriptorType_t owner;
	cudnnBackendAttributeType_t type;
	enum need need;
	/* The place of its values in the owner, and the bytes of one. */
	size_t offset, size;
	int most;
	/* For a descriptor: its kind, and where it has what the owner copies. */
	cudnnBackendDescriptorType_t inner;
	size_t inner_offset;
};

#define FIELD(field) offsetof(struct descriptor, field), sizeof(((struct descriptor *)0)->field)
#define KIND(kind) CUDNN_BACKEND_##kind##_DESCRIPTOR
#define ROW(name, owner, type, need, ...) \
	{ #name, CUDNN_ATTR_##name, KIND(owner), CUDNN_TYPE_##type, need, __VA_ARGS__ }

#define ONE(name, owner, type, need, field) ROW(name, owner, type, need, FIELD(field), 1)
#define LIST(name, owner, type, field, most) ROW(name, owner, type, NEEDED, FIELD(field[0]), most)
#define EMPTY(name, owner, type) ROW(name, owner, type, OPTIONAL)
#define NESTED(name, owner, need, field, inner, inner_field)               \
	ROW(name, owner, BACKEND_DESCRIPTOR, need, FIELD(field), 1, inner, \
	    offsetof(struct descriptor, inner_field))
#define WRAPS(name, owner, need, inner) NESTED(name, owner, need, operation, inner, operation)

/* A graph takes an operation of any direction. */
#define ANY_OPERATION KIND(OPERATION_CONVOLUTION_FORWARD)

#define OPERATION(prefix, owner, x, w, y)                                                        \
	ONE(prefix##_ALPHA, owner, DOUBLE, OPTIONAL, operation.blend.alpha),                     \
		ONE(prefix##_BETA, owner, DOUBLE, OPTIONAL, operation.blend.beta),               \
		NESTED(prefix##_CONV_DESC, owner, NEEDED, operation.geometry, KIND(CONVOLUTION), \
		       operation.geometry),                                                      \
		NESTED(prefix##x, owner, NEEDED, operation.operands[X], KIND(TENSOR), tensor),   \
		NESTED(prefix##w, owner, NEEDED, operation.operands[W], KIND(TENSOR), tensor),   \
		NESTED(prefix##y, owner, NEEDED, operation.operands[Y], KIND(TENSOR), tensor)

static const struct attribute attributes[] = {
	ONE(TENSOR_UNIQUE_ID, TENSOR, INT64, NEEDED, tensor.id),
	ONE(TENSOR_DATA_TYPE, TENSOR, DATA_TYPE, NEEDED, tensor.tensor.type),
	LIST(TENSOR_DIMENSIONS, TENSOR, INT64, tensor.tensor.lengths, CUDNN_DIM_MAX),
	LIST(TENSOR_STRIDES, TENSOR, INT64, tensor.tensor.strides, CUDNN_DIM_MAX),
	ONE(TENSOR_BYTE_ALIGNMENT, TENSOR, INT64, NEEDED, alignment),
	ONE(TENSOR_VECTOR_COUNT, TENSOR, INT64, OPTIONAL, vector_count),
	ONE(TENSOR_VECTORIZED_DIMENSION, TENSOR, INT64, OPTIONAL, vector_axis),
	ONE(TENSOR_IS_VIRTUAL, TENSOR, BOOLEAN, OPTIONAL, is_virtual),
	ONE(TENSOR_IS_BY_VALUE, TENSOR, BOOLEAN, OPTIONAL, is_by_value),
	ONE(TENSOR_REORDERING_MODE, TENSOR, TENSOR_REORDERING_MODE, OPTIONAL, reordering),

	ONE(CONVOLUTION_COMP_TYPE, CONVOLUTION, DATA_TYPE, NEEDED, sum_type),
	ONE(CONVOLUTION_CONV_MODE, CONVOLUTION, CONVOLUTION_MODE, NEEDED, operation.geometry.mode),
	ONE(CONVOLUTION_SPATIAL_DIMS, CONVOLUTION, INT64, NEEDED, operation.geometry.rank),
	LIST(CONVOLUTION_PRE_PADDINGS, CONVOLUTION, INT64, operation.geometry.pads_before,
	     MAX_SPACE),
	LIST(CONVOLUTION_POST_PADDINGS, CONVOLUTION, INT64, operation.geometry.pads_after,
	     MAX_SPACE),
	LIST(CONVOLUTION_FILTER_STRIDES, CONVOLUTION, INT64, operation.geometry.strides, MAX_SPACE),
	LIST(CONVOLUTION_DILATIONS, CONVOLUTION, INT64, operation.geometry.dilations, MAX_SPACE),

	OPERATION(OPERATION_CONVOLUTION_FORWARD, OPERATION_CONVOLUTION_FORWARD, _X, _W, _Y),
	OPERATION(OPERATION_CONVOLUTION_BWD_DATA, OPERATION_CONVOLUTION_BACKWARD_DATA, _DX, _W,
		  _DY),
	OPERATION(OPERATION_CONVOLUTION_BWD_FILTER, OPERATION_CONVOLUTION_BACKWARD_FILTER, _X, _DW,
		  _DY),

	ONE(OPERATIONGRAPH_HANDLE, OPERATIONGRAPH, HANDLE, OPTIONAL, handle),
	WRAPS(OPERATIONGRAPH_OPS, OPERATIONGRAPH, NEEDED, ANY_OPERATION),
	ONE(OPERATIONGRAPH_ENGINE_GLOBAL_COUNT, OPERATIONGRAPH, INT64, COMPUTED, nr_engines),

	ONE(ENGINEHEUR_MODE, ENGINEHEUR, HEUR_MODE, NEEDED, heuristic),
	ONE(ENGINEHEUR_SM_COUNT_TARGET, ENGINEHEUR, INT32, OPTIONAL, nr_sms),
	WRAPS(ENGINEHEUR_OPERATION_GRAPH, ENGINEHEUR, NEEDED, KIND(OPERATIONGRAPH)),
	WRAPS(ENGINEHEUR_RESULTS, ENGINEHEUR, COMPUTED, KIND(ENGINECFG)),

	WRAPS(ENGINE_OPERATION_GRAPH, ENGINE, NEEDED, KIND(OPERATIONGRAPH)),
	ONE(ENGINE_GLOBAL_INDEX, ENGINE, INT64, NEEDED, engine),
	EMPTY(ENGINE_KNOB_INFO, ENGINE, BACKEND_DESCRIPTOR),
	EMPTY(ENGINE_NUMERICAL_NOTE, ENGINE, NUMERICAL_NOTE),
	EMPTY(ENGINE_BEHAVIOR_NOTE, ENGINE, BEHAVIOR_NOTE),

	WRAPS(ENGINECFG_ENGINE, ENGINECFG, NEEDED, KIND(ENGINE)),
	EMPTY(ENGINECFG_KNOB_CHOICES, ENGINECFG, BACKEND_DESCRIPTOR),
	ONE(ENGINECFG_WORKSPACE_SIZE, ENGINECFG, INT64, COMPUTED, workspace_size),
	ONE(ENGINECFG_SHARED_MEMORY_USED, ENGINECFG, INT32, COMPUTED, shared_size),

	ONE(EXECUTION_PLAN_HANDLE, EXECUTION_PLAN, HANDLE, OPTIONAL, handle),
	WRAPS(EXECUTION_PLAN_ENGINE_CONFIG, EXECUTION_PLAN, NEEDED, KIND(ENGINECFG)),
	ONE(EXECUTION_PLAN_WORKSPACE_SIZE, EXECUTION_PLAN, INT64, COMPUTED, workspace_size),

	LIST(VARIANT_PACK_UNIQUE_IDS, VARIANT_PACK, INT64, ids, MAX_PACKED),
	LIST(VARIANT_PACK_DATA_POINTERS, VARIANT_PACK, VOID_PTR, addresses, MAX_PACKED),
	ONE(VARIANT_PACK_WORKSPACE, VARIANT_PACK, VOID_PTR, OPTIONAL, workspace),
};

_Static_assert(ARRAY_SIZE(attributes) <= MAX_ATTRIBUTES, "each row has a count");

#define for_each_attribute(attribute, kind)                                \
	for (const struct attribute *attribute = attributes;               \
	     attribute < attributes + ARRAY_SIZE(attributes); attribute++) \
		if (attribute->owner == (kind))

int count_values(const struct descriptor *descriptor, cudnnBackendAttributeName_t name)
{
	for_each_attribute(attribute, descriptor->kind)
		if (attribute->name == name)
			return descriptor->counts[attribute - attributes];
	return 0;
}

cudnnStatus_t check_attributes(const char *call, const struct descriptor *descriptor)
{
	for_each_attribute(attribute, descriptor->kind)
		REQUIRE(call,
			attribute->need != NEEDED || descriptor->counts[attribute - attributes],
			BAD_PARAM, "CUDNN_ATTR_%s is not set", attribute->text);
	return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t find(const char *call, const struct descriptor *descriptor,
			  cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
			  const struct attribute **found)
{
	REQUIRE_OBJECT(call, descriptor, BACKEND);
	for_each_attribute(attribute, descriptor->kind) {
		if (attribute->name != name)
			continue;
		REQUIRE(call,
			type == attribute->type ||
				(type == CUDNN_TYPE_FLOAT && attribute->type == CUDNN_TYPE_DOUBLE),
			BAD_PARAM_ATTRIBUTE_TYPE, "CUDNN_ATTR_%s has another type",
			attribute->text);
		*found = attribute;
		return CUDNN_STATUS_SUCCESS;
	}
	return refuse(call, CUDNN_STATUS_NOT_SUPPORTED,
		      "attribute %d of a descriptor of kind %d is not implemented", name,
		      descriptor->kind);
}

static cudnnStatus_t check_inner(const char *call, const struct attribute *attribute,
				 const struct descriptor *inner)
{
	REQUIRE_OBJECT(call, inner, BACKEND);
	REQUIRE(call,
		inner->kind == attribute->inner ||
			(attribute->inner == ANY_OPERATION && inner->kind >= ANY_OPERATION &&
			 inner->kind <= KIND(OPERATION_CONVOLUTION_BACKWARD_DATA)),
		BAD_PARAM, "CUDNN_ATTR_%s takes another kind of descriptor", attribute->text);
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t object,
				       cudnnBackendAttributeName_t name,
				       cudnnBackendAttributeType_t type, int64_t count,
				       const void *values)
{
	struct descriptor *descriptor = object;
	const struct attribute *attribute;
	double widened;

	TRY(find(__func__, descriptor, name, type, &attribute));
	REQUIRE(__func__, !descriptor->is_final, BAD_PARAM, "the descriptor is final");
	REQUIRE(__func__, attribute->need != COMPUTED, NOT_SUPPORTED,
		"CUDNN_ATTR_%s can only be read", attribute->text);
	REQUIRE(__func__, count >= 0 && (values || !count), BAD_PARAM, "the values are missing");
	REQUIRE(__func__, count <= attribute->most, NOT_SUPPORTED,
		"CUDNN_ATTR_%s is implemented for at most %d values", attribute->text,
		attribute->most);
	if (!count)
		return CUDNN_STATUS_SUCCESS;

	if (type == CUDNN_TYPE_FLOAT) {
		widened = *(const float *)values;
		values = &widened;
	} else if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
		const struct descriptor *inner = *(void *const *)values;

		TRY(check_inner(__func__, attribute, inner));
		REQUIRE(__func__, inner->is_final, BAD_PARAM_NOT_FINALIZED,
			"the value of CUDNN_ATTR_%s is not final", attribute->text);
		values = (const char *)inner + attribute->inner_offset;
	}
	memcpy((char *)descriptor + attribute->offset, values, count * attribute->size);
	descriptor->counts[attribute - attributes] = count;
	return CUDNN_STATUS_SUCCESS;
}

/* Only what wraps the whole operation can be made again from its owner's copy. */
static cudnnStatus_t fill_inner(const char *call, const struct attribute *attribute,
				const struct descriptor *owner, struct descriptor *inner)
{
	REQUIRE(call,
		attribute->size == sizeof(owner->operation) && attribute->inner != ANY_OPERATION,
		NOT_SUPPORTED, "reading CUDNN_ATTR_%s is not implemented", attribute->text);
	TRY(check_inner(call, attribute, inner));
	inner->operation = owner->operation;
	inner->is_final = true;
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t object,
				       cudnnBackendAttributeName_t name,
				       cudnnBackendAttributeType_t type, int64_t room,
				       int64_t *count, void *values)
{
	const struct descriptor *descriptor = object;
	const struct attribute *attribute = attributes;
	const char *field;
	int64_t there;

	TRY(find(__func__, descriptor, name, type, &attribute));
	REQUIRE(__func__, descriptor->is_final, NOT_INITIALIZED, "the descriptor is not final");
	there = attribute->most > 1 ? descriptor->counts[attribute - attributes] : attribute->most;
	field = (const char *)descriptor + attribute->offset;
	REQUIRE_ON_HOST(__func__, count);
	REQUIRE_ON_HOST(__func__, values);
	if (count)
		*count = there;
	if (room <= 0 || !there)
		return CUDNN_STATUS_SUCCESS;
	REQUIRE(__func__, values, BAD_PARAM, "the values have no place");
	if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR)
		return fill_inner(__func__, attribute, descriptor, *(void **)values);
	if (type == CUDNN_TYPE_FLOAT)
		vlib_convert(CUDA_R_32F, values, CUDA_R_64F, field, 1);
	else
		memcpy(values, field, (room < there ? room : there) * attribute->size);
	return CUDNN_STATUS_SUCCESS;
}
