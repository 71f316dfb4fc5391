// SPDX-License-Identifier: MIT
/* The handle, the names of the statuses, and what every call does with its results. */
#include <string.h>

#include "sparse.h"

static const struct {
	const char *name, *text;
} statuses[] = {
#define STATUS(name, text) [CUSPARSE_STATUS_##name] = { "CUSPARSE_STATUS_" #name, text }
	STATUS(SUCCESS, "success"),
	STATUS(NOT_INITIALIZED, "initialization error"),
	STATUS(ALLOC_FAILED, "out of memory"),
	STATUS(INVALID_VALUE, "invalid value"),
	STATUS(ARCH_MISMATCH, "architecture mismatch"),
	STATUS(MAPPING_ERROR, "texture memory mapping error"),
	STATUS(EXECUTION_FAILED, "kernel launch failure"),
	STATUS(INTERNAL_ERROR, "internal error"),
	STATUS(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
	STATUS(ZERO_PIVOT, "zero pivot"),
	STATUS(NOT_SUPPORTED, "operation not supported"),
	STATUS(INSUFFICIENT_RESOURCES, "insufficient resources"),
#undef STATUS
};

static const char unknown_status[] = "unrecognized error code";

const char *cusparseGetErrorName(cusparseStatus_t status)
{
	return status < ARRAY_SIZE(statuses) ? statuses[status].name : unknown_status;
}

const char *cusparseGetErrorString(cusparseStatus_t status)
{
	return status < ARRAY_SIZE(statuses) ? statuses[status].text : unknown_status;
}

cusparseStatus_t create_object(const char *call, void *result, enum object_kind kind,
			       const void *contents, size_t size)
{
	void *object;

	NEED_ON_HOST(result);
	object = vlib_object_create(kind, size);
	REQUIRE_OR(ALLOC_FAILED, object, "the host is out of memory");
	if (contents)
		memcpy(object, contents, size);
	memcpy(result, &object, sizeof(object));
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t destroy_object(const char *call, const void *object, enum object_kind kind)
{
	REQUIRE(!object || vlib_object_is(object, kind),
		"that is not valid, or has been destroyed");
	vlib_object_destroy((void *)object);
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t give_work_size(const char *call, size_t *bytes)
{
	NEED_ON_HOST(bytes);
	*bytes = WORK_BYTES;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t launch(const char *call, cusparseHandle_t handle, vlib_run_t run,
			const void *arguments, size_t size, double work)
{
	/* A step of a walk takes about as long as this much dense arithmetic. */
	const double step = 20;

	if (vlib_launch(call, handle->stream, run, arguments, size,
			work == VLIB_WAIT ? work : work * step))
		return CUSPARSE_STATUS_EXECUTION_FAILED;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t take_scalar(const char *call, cusparseHandle_t handle, struct vlib_scalar *scalar,
			     const char *name, const void *pointer, cudaDataType type)
{
	const bool is_on_device = handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE;

	if (!vlib_scalar_init(scalar, call, name, pointer, type, is_on_device))
		return CUSPARSE_STATUS_INVALID_VALUE;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t take_answer(const char *call, cusparseHandle_t handle, struct answer *answer,
			     void *pointer)
{
	REQUIRE(pointer, "the place for the result is NULL");
	answer->pointer = pointer;
	answer->is_on_device = handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE ||
			       vlib_is_on_device(pointer);
	return CUSPARSE_STATUS_SUCCESS;
}

double work_for(const struct answer *answer, double work)
{
	return answer->is_on_device ? work : VLIB_WAIT;
}

void give_answer(struct vlib_op *op, const struct answer *answer, cudaDataType type,
		 double complex value)
{
	void *place = answer->pointer;

	if (answer->is_on_device)
		place = vlib_array(op, "the result", VLIB_WRITE, place, vlib_type_size(type), 1);
	vlib_store(type, place, value);
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int *value)
{
	static const int parts[] = { CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH };
	const char *call = __func__;

	NEED_UP_TO(type, PATCH_LEVEL);
	NEED_ON_HOST(value);
	*value = parts[type];
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle)
{
	if (vlib_start(__func__))
		return CUSPARSE_STATUS_NOT_INITIALIZED;
	return create_object(__func__, handle, HANDLE, NULL, sizeof(**handle));
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle)
{
	return destroy_object(__func__, handle, HANDLE);
}

#define GETTER(name, T, value)                                                 \
	cusparseStatus_t cusparseGet##name(cusparseHandle_t handle, T *result) \
	{                                                                      \
		const char *call = __func__;                                   \
                                                                               \
		NEED_OBJECT(handle, HANDLE);                                   \
		NEED_ON_HOST(result);                                          \
		*result = value;                                               \
		return CUSPARSE_STATUS_SUCCESS;                                \
	}

GETTER(Version, int, CUSPARSE_VERSION)
GETTER(Stream, cudaStream_t, handle->stream)
GETTER(PointerMode, cusparsePointerMode_t, handle->pointer_mode)

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream)
{
	const char *call = __func__;

	NEED_OBJECT(handle, HANDLE);
	handle->stream = stream;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode)
{
	const char *call = __func__;

	NEED_OBJECT(handle, HANDLE);
	NEED_UP_TO(mode, CUSPARSE_POINTER_MODE_DEVICE);
	handle->pointer_mode = mode;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *descr)
{
	return create_object(__func__, descr, OLD_DESCRIPTOR, NULL, sizeof(**descr));
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descr)
{
	return destroy_object(__func__, descr, OLD_DESCRIPTOR);
}

#define PROPERTY(name, T, field, last)                                                \
	cusparseStatus_t cusparseSetMat##name(cusparseMatDescr_t descr, T field)      \
	{                                                                             \
		const char *call = __func__;                                          \
                                                                                      \
		REQUIRE_OR(NOT_INITIALIZED, vlib_object_is(descr, OLD_DESCRIPTOR),    \
			   "the descriptor is not valid");                            \
		NEED_UP_TO(field, last);                                              \
		descr->field = field;                                                 \
		return CUSPARSE_STATUS_SUCCESS;                                       \
	}                                                                             \
	T cusparseGetMat##name(cusparseMatDescr_t descr)                              \
	{                                                                             \
		return vlib_object_is(descr, OLD_DESCRIPTOR) ? descr->field : (T)~0U; \
	}

PROPERTY(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
PROPERTY(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
PROPERTY(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
PROPERTY(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)
