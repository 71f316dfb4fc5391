// SPDX-License-Identifier: MIT
/* Brings a call's arrays to the host and checks them, and takes its results back. */
#include <string.h>

#include "direct.h"

cusolverStatus_t take_handle(struct place *place, cusolverSpHandle_t handle)
{
	const char *call = place->call;

	NEED_OBJECT(handle, SPARSE_HANDLE);
	place->stream = handle->stream;
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t take_given(struct place *place, cusolverSpHandle_t handle, struct given *a,
			    cusparseMatDescr_t descr)
{
	const char *call = place->call;

	TRY(take_handle(place, handle));
	REQUIRE_OR(MATRIX_TYPE_NOT_SUPPORTED,
		   cusparseGetMatType(descr) == CUSPARSE_MATRIX_TYPE_GENERAL,
		   "the descriptor is not that of a general matrix");
	REQUIRE(a->rows > 0 && a->cols > 0 && a->nnz > 0, "a size is not positive");
	a->base = cusparseGetMatIndexBase(descr);
	return CUSOLVER_STATUS_SUCCESS;
}

struct transfer {
	void *ours, *theirs;
	size_t size;
	int64_t count;
	enum vlib_access access;
};

static void copy(const struct transfer *t, void *theirs)
{
	if (t->access == VLIB_READ)
		memcpy(t->ours, theirs, t->count * t->size);
	else
		memcpy(theirs, t->ours, t->count * t->size);
}

static void run_transfer(struct vlib_op *op, const void *arguments)
{
	const struct transfer *t = arguments;

	copy(t, vlib_array(op, "an array", t->access, t->theirs, t->size, t->count));
}

static cusolverStatus_t transfer(const struct place *place, const struct transfer *t)
{
	const char *call = place->call;

	if (!t->count)
		return CUSOLVER_STATUS_SUCCESS;
	if (place->is_on_device)
		return launch(call, place->stream, run_transfer, t, sizeof(*t), VLIB_WAIT);
	REQUIRE(t->theirs && !vlib_is_on_device(t->theirs), "an array is not on the host");
	copy(t, t->theirs);
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t read_array(const struct place *place, const void *from, int64_t count,
				   size_t size, void *result)
{
	void *array = calloc(count + 1, size);
	const char *call = place->call;

	memcpy(result, &array, sizeof(array));
	NEED_MEMORY(array);
	return transfer(place, &(struct transfer){ array, (void *)from, size, count, VLIB_READ });
}

struct bad_index {
	const char *array;
	int at, value;
};

#define BAD_INDEX_FORMAT "element %d of the %s cannot be %d"

static void run_fault(struct vlib_op *op, const void *arguments)
{
	const struct bad_index *bad = arguments;

	vlib_fault(op, vgpuErrorIllegalAddress, BAD_INDEX_FORMAT, bad->at, bad->array, bad->value);
}

static cusolverStatus_t refuse_index(const struct place *place, struct bad_index bad)
{
	if (!place->is_on_device)
		return vlib_refuse(place->call, CUSOLVER_STATUS_INVALID_VALUE, BAD_INDEX_FORMAT,
				   bad.at, bad.array, bad.value);
	launch(place->call, place->stream, run_fault, &bad, sizeof(bad), VLIB_WAIT);
	return CUSOLVER_STATUS_EXECUTION_FAILED;
}

static cusolverStatus_t read_indices(const struct place *place, const char *name, const int *from,
				     int64_t count, int base, int last, int **result)
{
	TRY(read_array(place, from, count, sizeof(int), result));
	for (int *index = *result; index < *result + count; index++) {
		if (*index < base || *index - base > last)
			return refuse_index(place, (struct bad_index){ name, (int)(index - *result),
								       *index });
		*index -= base;
	}
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t read_csr(const struct place *place, const struct given *from, struct csr *a)
{
	*a = (struct csr){ from->rows, from->cols };
	TRY(read_indices(place, "offsets", from->offsets, a->rows + 1LL, from->base, from->nnz,
			 &a->offsets));
	for (int64_t i = 0; i <= a->rows; i++)
		if (i ? a->offsets[i] < a->offsets[i - 1] : a->offsets[0])
			return refuse_index(place,
					    (struct bad_index){ "offsets", (int)i,
								a->offsets[i] + from->base });
	TRY(read_indices(place, "columns", from->columns, a->offsets[a->rows], from->base,
			 a->cols - 1, &a->columns));
	return from->is_pattern ? CUSOLVER_STATUS_SUCCESS :
				  read_vector(place, from->values, a->offsets[a->rows], &a->values);
}

void free_csr(struct csr *a)
{
	free(a->offsets);
	free(a->columns);
	free(a->values);
	*a = (struct csr){ 0 };
}

cusolverStatus_t read_permutation(const struct place *place, const int *from, int count,
				  int **order)
{
	AUTO_FREE bool *is_taken = calloc(count, sizeof(*is_taken));
	const char *call = place->call;

	NEED_MEMORY(is_taken);
	TRY(read_indices(place, "permutation", from, count, 0, count - 1, order));
	for (int i = 0; i < count; i++) {
		if (is_taken[(*order)[i]])
			return refuse_index(place,
					    (struct bad_index){ "permutation", i, (*order)[i] });
		is_taken[(*order)[i]] = true;
	}
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t read_vector(const struct place *place, const void *from, int count, void **vector)
{
	const cudaDataType wide = wide_type(place->type);
	const char *call = place->call;
	AUTO_FREE void *narrow = NULL;

	TRY(read_array(place, from, count, vlib_type_size(place->type), &narrow));
	*vector = calloc(count + 1LL, vlib_type_size(wide));
	NEED_MEMORY(*vector);
	vlib_convert(wide, *vector, place->type, narrow, count);
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t write_vector(const struct place *place, void *to, const void *vector, int count)
{
	const size_t size = vlib_type_size(place->type);
	AUTO_FREE void *narrow = calloc(count + 1LL, size);
	const char *call = place->call;

	NEED_MEMORY(narrow);
	vlib_convert(place->type, narrow, wide_type(place->type), vector, count);
	return transfer(place, &(struct transfer){ narrow, to, size, count, VLIB_WRITE });
}

cusolverStatus_t write_indices(const struct place *place, int *to, int *indices, int64_t count,
			       int base)
{
	for (int64_t i = 0; i < count; i++)
		indices[i] += base;
	return transfer(place, &(struct transfer){ indices, to, sizeof(int), count, VLIB_WRITE });
}
