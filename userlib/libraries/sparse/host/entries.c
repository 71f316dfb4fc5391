// SPDX-License-Identifier: MIT
/* A sparse matrix as a list of entries: reading it, putting it in order and writing it. */
#include <stdlib.h>

#include "matrix.h"

struct entries make_entries(struct vlib_op *op, int64_t rows, int64_t cols, int64_t room)
{
	return (struct entries){ .rows = rows,
				 .cols = cols,
				 .list = vlib_scratch(op, room, sizeof(struct entry)),
				 .values = vlib_scratch(op, room, sizeof(double complex)) };
}

void add_entry(struct entries *entries, int64_t row, int64_t col, double complex value)
{
	entries->list[entries->count] = (struct entry){ row, col, entries->count };
	entries->values[entries->count++] = value;
}

struct entries read_pattern(struct vlib_op *op, const char *name, const struct sparse *a)
{
	struct entries entries = { .rows = a->rows * a->block, .cols = a->cols * a->block };
	struct walk walk = start_walk(op, name, a);

	entries.list = vlib_scratch(op, value_count(a), sizeof(*entries.list));
	while (walk_on(&walk))
		entries.list[entries.count++] = walk.entry;
	return entries;
}

struct entries read_entries(struct vlib_op *op, const char *name, const struct sparse *a)
{
	const void *values = map_values(op, name, VLIB_READ, a);
	struct entries entries = read_pattern(op, name, a);

	entries.values = vlib_scratch(op, value_count(a), sizeof(*entries.values));
	for (int64_t i = 0; i < value_count(a); i++)
		entries.values[i] = load(a->type, values, i);
	return entries;
}

void transpose_entries(struct entries *entries, bool conjugate)
{
	const int64_t rows = entries->rows;

	entries->rows = entries->cols;
	entries->cols = rows;
	entries->starts = NULL;
	for (struct entry *e = entries->list; e < entries->list + entries->count; e++) {
		*e = (struct entry){ e->col, e->row, e->at };
		if (conjugate)
			entries->values[e->at] = conj(entries->values[e->at]);
	}
}

static int compare_entries(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;
	const int64_t difference = a->row - b->row ?: a->col - b->col ?: a->at - b->at;

	return (difference > 0) - (difference < 0);
}

void sort_entries(struct entries *entries)
{
	qsort(entries->list, entries->count, sizeof(*entries->list), compare_entries);
}

void group_entries(struct vlib_op *op, struct entries *entries)
{
	int64_t *starts = vlib_scratch(op, entries->rows + 2, sizeof(*starts));
	const struct entry *from = entries->list;
	bool is_grouped = true;

	for (int64_t i = 0; i < entries->count; i++) {
		starts[from[i].row + 2]++;
		is_grouped &= !i || from[i - 1].row <= from[i].row;
	}
	for (int64_t row = 0; row < entries->rows; row++)
		starts[row + 2] += starts[row + 1];
	/* Placing the entries would move each start up to the next, which is where it belongs. */
	entries->starts = starts + is_grouped;
	if (is_grouped)
		return;
	entries->list = vlib_scratch(op, entries->count, sizeof(*from));
	for (int64_t i = 0; i < entries->count; i++)
		entries->list[starts[from[i].row + 1]++] = from[i];
}

void write_offsets(struct vlib_op *op, const struct sparse *c, const struct entries *entries)
{
	void *offsets = map_offsets(op, VLIB_WRITE, c);

	for (int64_t row = 0; row <= entries->rows; row++)
		put_index(op, c, offsets, row, entries->starts[row]);
}

void write_entries(struct vlib_op *op, const struct sparse *c, const struct entries *entries,
		   double complex beta)
{
	void *rows = NULL, *indices, *values = NULL;
	struct sparse used = *c;

	if (entries->count > c->nnz)
		vlib_fault(op, vgpuErrorIllegalAddress,
			   "the result has %lld entries, and room for %lld",
			   (long long)entries->count, (long long)c->nnz);
	used.nnz = entries->count;
	indices = map_indices(op, VLIB_WRITE, &used);
	if (entries->values)
		values = map_values(op, "the result", beta ? VLIB_UPDATE : VLIB_WRITE, &used);
	if (c->format == CUSPARSE_FORMAT_COO)
		rows = map_offsets(op, VLIB_WRITE, &used);
	else
		write_offsets(op, c, entries);
	for (int64_t i = 0; i < entries->count; i++) {
		put_index(op, c, indices, i, entries->list[i].col);
		if (rows)
			put_index(op, c, rows, i, entries->list[i].row);
		if (values)
			update(c->type, values, i, entries->values[entries->list[i].at], beta);
	}
}
