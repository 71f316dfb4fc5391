// SPDX-License-Identifier: MIT
/* Goes through the entries of a sparse matrix in device memory. */
#include "matrix.h"

static void *advance(void *address, int item, int64_t stride, size_t size)
{
	return (void *)((uintptr_t)address + (uintptr_t)item * stride * size);
}

struct sparse sparse_item(const struct sparse *batch, int item)
{
	struct sparse a = *batch;

	a.offsets = advance(a.offsets, item, a.offset_stride, index_size(&a));
	a.indices = advance(a.indices, item, a.index_stride, index_size(&a));
	a.values = advance(a.values, item, a.value_stride, vlib_type_size(a.type));
	return a;
}

void *map_values(struct vlib_op *op, const char *name, unsigned int access, const struct sparse *a)
{
	return vlib_array(op, name, access, a->values, vlib_type_size(a->type), value_count(a));
}

void *map_offsets(struct vlib_op *op, unsigned int access, const struct sparse *a)
{
	if (a->format == CUSPARSE_FORMAT_COO)
		return vlib_array(op, "the indices", access, a->offsets, index_size(a), a->nnz);
	return vlib_array(op, "the offsets", access, a->offsets, index_size(a), major_count(a) + 1);
}

void *map_indices(struct vlib_op *op, unsigned int access, const struct sparse *a)
{
	return vlib_array(op, "the indices", access, a->indices, index_size(a), a->nnz);
}

int64_t get_index(const struct sparse *a, const void *array, int64_t at)
{
	if (a->index_type == CUSPARSE_INDEX_64I)
		return (int64_t)(((const volatile uint64_t *)array)[at] - a->base);
	if (a->index_type == CUSPARSE_INDEX_32I)
		return (int64_t)((const volatile int32_t *)array)[at] - a->base;
	return (int64_t)((const volatile uint16_t *)array)[at] - a->base;
}

void put_index(struct vlib_op *op, const struct sparse *a, void *array, int64_t at, int64_t index)
{
	if (index > largest_index(a))
		vlib_fault(
			op, vgpuErrorIllegalAddress,
			"the result has an index or an offset of %lld, which %zu bits cannot hold",
			(long long)index + a->base, 8 * index_size(a));
	if (a->index_type == CUSPARSE_INDEX_64I)
		((int64_t *)array)[at] = index + a->base;
	else if (a->index_type == CUSPARSE_INDEX_32I)
		((int32_t *)array)[at] = (int32_t)(index + a->base);
	else
		((uint16_t *)array)[at] = index + a->base;
}

/* Offsets may not fall, so no block is met twice and a walk has at most nnz of them. */
static int64_t read_offset(const struct walk *walk, int64_t major)
{
	const struct sparse *a = walk->matrix;
	int64_t offset = get_index(a, walk->offsets, major);

	if (offset < walk->end || offset > a->nnz)
		vlib_fault(walk->op, vgpuErrorIllegalAddress,
			   "offset %lld of %s is %lld, which is not from %lld to %lld",
			   (long long)major, walk->name, (long long)offset + a->base,
			   (long long)walk->end + a->base, (long long)a->nnz + a->base);
	return offset;
}

struct walk start_walk(struct vlib_op *op, const char *name, const struct sparse *a)
{
	struct walk walk = { .op = op, .name = name, .matrix = a, .major = -1 };

	/* An empty matrix need have no arrays. */
	if (!a->nnz)
		return walk;
	walk.offsets = map_offsets(op, VLIB_READ, a);
	walk.indices = a->has_only_rows ? NULL : map_indices(op, VLIB_READ, a);
	walk.end = a->format == CUSPARSE_FORMAT_COO ? a->nnz : read_offset(&walk, 0);
	walk.next = a->format == CUSPARSE_FORMAT_COO ? 0 : walk.end;
	return walk;
}

static int64_t read_index(const struct walk *walk, const void *array, int64_t count)
{
	return vlib_index(walk->op, walk->name, get_index(walk->matrix, array, walk->next), count);
}

static bool find_block(struct walk *walk)
{
	const struct sparse *a = walk->matrix;

	if (a->format == CUSPARSE_FORMAT_COO || !a->nnz) {
		if (walk->next == walk->end)
			return false;
		walk->major = read_index(walk, walk->offsets, a->rows);
	}
	while (walk->next == walk->end) {
		if (++walk->major == major_count(a))
			return false;
		walk->end = read_offset(walk, walk->major + 1);
	}
	if (walk->indices)
		walk->minor = read_index(walk, walk->indices,
					 a->format == CUSPARSE_FORMAT_CSC ? a->rows : a->cols);
	return true;
}

static void step_within_block(struct walk *walk)
{
	const int64_t side = walk->matrix->block, slow = walk->within / side,
		      fast = walk->within % side;
	const bool is_by_rows = walk->matrix->block_order == CUSPARSE_ORDER_ROW;

	walk->entry = (struct entry){ .row = walk->major * side + (is_by_rows ? slow : fast),
				      .col = walk->minor * side + (is_by_rows ? fast : slow),
				      .at = walk->next * side * side + walk->within };
	walk->within = (walk->within + 1) % (side * side);
	walk->next += !walk->within;
}

bool walk_on(struct walk *walk)
{
	if (!walk->within && !find_block(walk))
		return false;
	if (walk->matrix->block > 1)
		step_within_block(walk);
	else if (walk->matrix->format == CUSPARSE_FORMAT_CSC)
		walk->entry = (struct entry){ walk->minor, walk->major, walk->next++ };
	else
		walk->entry = (struct entry){ walk->major, walk->minor, walk->next++ };
	return true;
}
