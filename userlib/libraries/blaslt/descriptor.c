// SPDX-License-Identifier: MIT
/* Handles, descriptors and their attributes. */
#include <string.h>

#include "lt.h"

#define USUAL_ALIGNMENT 256
#define USUAL_CACHE 8192
/* NVIDIA's has this attribute, and gives it no name. */
#define RESERVED_ATTRIBUTE 16

enum object_kind {
	HANDLE = 1,
	DESCRIPTOR,
};

struct __attribute__((may_alias)) preference {
	uint64_t workspace, implementations;
	uint32_t search, reductions, alignments[4];
	float waves;
};

/* A handle of cuBLAS serves too, and neither holds anything that is needed here. */
cublasStatus_t check_handle(const char *call, cublasLtHandle_t handle)
{
	if (!handle)
		return vlib_refuse(call, CUBLAS_STATUS_NOT_INITIALIZED, "the handle is NULL");
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t create(const char *call, void **object, enum object_kind kind, size_t size)
{
	if (CHECK_PLACE(call, object))
		return CUBLAS_STATUS_INVALID_VALUE;
	*object = vlib_object_create(kind, size);
	return *object ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
	if (vlib_start(__func__))
		return CUBLAS_STATUS_NOT_INITIALIZED;
	return create(__func__, (void **)handle, HANDLE, 1);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
	if (!vlib_object_is(handle, HANDLE))
		return vlib_refuse(__func__, CUBLAS_STATUS_NOT_INITIALIZED,
				   "the handle has not been created, or has been destroyed");
	vlib_object_destroy(handle);
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_attribute(const char *call, const void *desc,
				      const struct attribute *table, size_t count,
				      unsigned int number)
{
	if (!desc)
		return INVALID(call, "the descriptor is NULL");
	if (number >= count || !table[number].size)
		return INVALID(call, "%d is not an attribute", number);
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_value(const char *call, const struct attribute *attribute,
				  const void *value, size_t size)
{
	if (size != attribute->size)
		return INVALID(call, "the attribute has %zu bytes, not %zu", attribute->size, size);
	return CHECK_PLACE(call, value);
}

cublasStatus_t attribute_set(const char *call, void *desc, const struct attribute *table,
			     size_t count, unsigned int number, const void *value, size_t size)
{
	cublasStatus_t status = check_attribute(call, desc, table, count, number) ?:
					check_value(call, &table[number], value, size);

	if (!status)
		memcpy(desc + table[number].offset, value, size);
	return status;
}

cublasStatus_t attribute_get(const char *call, const void *desc, const struct attribute *table,
			     size_t count, unsigned int number, void *value, size_t size,
			     size_t *written)
{
	cublasStatus_t status = check_attribute(call, desc, table, count, number);

	if (!VLIB_CAN_WRITE(call, written))
		return CUBLAS_STATUS_INVALID_VALUE;
	/* With a size of 0, the program only asks for the size. */
	if (!status && (size || !written))
		status = check_value(call, &table[number], value, size);
	if (!status && size)
		memcpy(value, desc + table[number].offset, size);
	if (!status && written)
		*written = table[number].size;
	return status;
}

static cublasStatus_t initialise(const char *call, void *desc, size_t room, const void *first,
				 size_t size)
{
	if (CHECK_PLACE(call, desc))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (room < size)
		return vlib_refuse(call, CUBLAS_STATUS_ALLOC_FAILED, "the descriptor is too small");
	memcpy(desc, first, size);
	return CUBLAS_STATUS_SUCCESS;
}

/* clang-format off */
#define LIST(...) __VA_ARGS__
#define DESCRIPTOR_CALLS(Name, Attribute, type, parameters, arguments, ...)				\
	_Static_assert(sizeof(struct type) <= sizeof(cublasLt##Name##Opaque_t), "it must fit");		\
	cublasStatus_t cublasLt##Name##Init_internal(cublasLt##Name##_t desc, size_t size LIST parameters) \
	{												\
		return initialise(__func__, desc, size, &(struct type){ __VA_ARGS__ }, sizeof(struct type)); \
	}												\
	cublasStatus_t cublasLt##Name##Create(cublasLt##Name##_t *desc LIST parameters)			\
	{												\
		return create(__func__, (void **)desc, DESCRIPTOR, sizeof(**desc)) ?:			\
		       cublasLt##Name##Init(*desc LIST arguments);					\
	}												\
	cublasStatus_t cublasLt##Name##Destroy(cublasLt##Name##_t desc)					\
	{												\
		if (desc && !vlib_object_is(desc, DESCRIPTOR))						\
			return INVALID(__func__, "it has not been created, or has been destroyed");	\
		vlib_object_destroy(desc);								\
		return CUBLAS_STATUS_SUCCESS;								\
	}												\
	cublasStatus_t cublasLt##Name##SetAttribute(cublasLt##Name##_t desc, Attribute number,		\
						    const void *value, size_t size)			\
	{												\
		return attribute_set(__func__, desc, type##_attributes, ARRAY_SIZE(type##_attributes),	\
				     number, value, size);						\
	}												\
	cublasStatus_t cublasLt##Name##GetAttribute(cublasLt##Name##_t desc, Attribute number,		\
						    void *value, size_t size, size_t *written)		\
	{												\
		return attribute_get(__func__, desc, type##_attributes, ARRAY_SIZE(type##_attributes),	\
				     number, value, size, written);					\
	}

#define OF_LAYOUT(name, field) [CUBLASLT_MATRIX_LAYOUT_##name] = ATTRIBUTE(layout, field)
static const struct attribute layout_attributes[] = {
	OF_LAYOUT(TYPE, type), OF_LAYOUT(ORDER, order), OF_LAYOUT(ROWS, rows), OF_LAYOUT(COLS, columns),
	OF_LAYOUT(LD, ld), OF_LAYOUT(BATCH_COUNT, batch_count), OF_LAYOUT(STRIDED_BATCH_OFFSET, stride),
	OF_LAYOUT(PLANE_OFFSET, plane_offset), OF_LAYOUT(BATCH_MODE, batch_mode),
};

DESCRIPTOR_CALLS(MatrixLayout, cublasLtMatrixLayoutAttribute_t, layout,
		 (, cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld), (, type, rows, columns, ld),
		 .type = type, .rows = rows, .columns = columns, .ld = ld, .batch_count = 1)

#define OF_MATMUL(name, field) [CUBLASLT_MATMUL_DESC_##name] = ATTRIBUTE(matmul_desc, field)
#define SCALE(name, field) OF_MATMUL(name##_SCALE_POINTER, field.address), OF_MATMUL(name##_SCALE_MODE, field.mode)
static const struct attribute matmul_desc_attributes[] = {
	OF_MATMUL(COMPUTE_TYPE, precision), OF_MATMUL(SCALE_TYPE, scale_type),
	OF_MATMUL(POINTER_MODE, pointer_mode), OF_MATMUL(ALPHA_VECTOR_BATCH_STRIDE, alpha_stride),
	OF_MATMUL(TRANSA, transa), OF_MATMUL(TRANSB, transb), OF_MATMUL(TRANSC, transc),
	OF_MATMUL(FILL_MODE, fill_mode), OF_MATMUL(EPILOGUE, epilogue),
	OF_MATMUL(BIAS_POINTER, bias), OF_MATMUL(BIAS_BATCH_STRIDE, bias_stride),
	OF_MATMUL(BIAS_DATA_TYPE, bias_type), OF_MATMUL(EPILOGUE_AUX_POINTER, aux),
	OF_MATMUL(EPILOGUE_AUX_LD, aux_ld), OF_MATMUL(EPILOGUE_AUX_BATCH_STRIDE, aux_stride),
	OF_MATMUL(EPILOGUE_AUX_DATA_TYPE, aux_type), OF_MATMUL(EPILOGUE_AUX_AMAX_POINTER, aux_amax),
	OF_MATMUL(AMAX_D_POINTER, d_amax), SCALE(A, a_scale), SCALE(B, b_scale), SCALE(C, c_scale),
	SCALE(D, d_scale), SCALE(EPILOGUE_AUX, aux_scale), SCALE(D_OUT, d_out_scale),
	OF_MATMUL(SM_COUNT_TARGET, sm_count), OF_MATMUL(FAST_ACCUM, accumulates_fast),
	[RESERVED_ATTRIBUTE] = ATTRIBUTE(matmul_desc, reserved),
};

DESCRIPTOR_CALLS(MatmulDesc, cublasLtMatmulDescAttributes_t, matmul_desc,
		 (, cublasComputeType_t precision, cudaDataType scale), (, precision, scale),
		 .precision = precision, .scale_type = scale, .fill_mode = CUBLAS_FILL_MODE_FULL,
		 .epilogue = CUBLASLT_EPILOGUE_DEFAULT, .bias_type = -1, .aux_type = -1)

#define OF_TRANSFORM(name, field) [CUBLASLT_MATRIX_TRANSFORM_DESC_##name] = ATTRIBUTE(transform_desc, field)
static const struct attribute transform_desc_attributes[] = {
	OF_TRANSFORM(SCALE_TYPE, scale_type), OF_TRANSFORM(POINTER_MODE, pointer_mode),
	OF_TRANSFORM(TRANSA, transa), OF_TRANSFORM(TRANSB, transb),
};

DESCRIPTOR_CALLS(MatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t, transform_desc,
		 (, cudaDataType scale), (, scale), .scale_type = scale)

#define OF_PREFERENCE(name, field) [CUBLASLT_MATMUL_PREF_##name] = ATTRIBUTE(preference, field)
static const struct attribute preference_attributes[] = {
	OF_PREFERENCE(SEARCH_MODE, search), OF_PREFERENCE(MAX_WORKSPACE_BYTES, workspace),
	OF_PREFERENCE(REDUCTION_SCHEME_MASK, reductions), OF_PREFERENCE(MAX_WAVES_COUNT, waves),
	OF_PREFERENCE(MIN_ALIGNMENT_A_BYTES, alignments[0]), OF_PREFERENCE(MIN_ALIGNMENT_B_BYTES, alignments[1]),
	OF_PREFERENCE(MIN_ALIGNMENT_C_BYTES, alignments[2]), OF_PREFERENCE(MIN_ALIGNMENT_D_BYTES, alignments[3]),
	OF_PREFERENCE(IMPL_MASK, implementations),
};

DESCRIPTOR_CALLS(MatmulPreference, cublasLtMatmulPreferenceAttributes_t, preference, (), (),
		 .implementations = UINT64_MAX, .reductions = CUBLASLT_REDUCTION_SCHEME_MASK,
		 .alignments = { USUAL_ALIGNMENT, USUAL_ALIGNMENT, USUAL_ALIGNMENT, USUAL_ALIGNMENT })
/* clang-format on */

/* It is only kept. */
static _Atomic size_t cache_capacity = USUAL_CACHE;

cublasStatus_t cublasLtHeuristicsCacheSetCapacity(size_t capacity)
{
	cache_capacity = capacity;
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtHeuristicsCacheGetCapacity(size_t *capacity)
{
	if (CHECK_PLACE(__func__, capacity))
		return CUBLAS_STATUS_INVALID_VALUE;
	*capacity = cache_capacity;
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *value)
{
	return blas_property(__func__, type, value);
}

size_t cublasLtGetVersion(void)
{
	return blas_version();
}

size_t cublasLtGetCudartVersion(void)
{
	return blas_runtime_version();
}

const char *cublasLtGetStatusName(cublasStatus_t status)
{
	return blas_status_name(status);
}

const char *cublasLtGetStatusString(cublasStatus_t status)
{
	return blas_status_text(status);
}
