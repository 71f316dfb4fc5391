/* SPDX-License-Identifier: MIT */
/*
 * The operands of cuSPARSE, and how an operation reads and writes them.
 *
 * Every format and type is read by one walk, which takes each index from device memory once and
 * checks it. The arithmetic is done in double precision, on copies that no other stream can change.
 */
#ifndef VGPU_SPARSE_MATRIX_H
#define VGPU_SPARSE_MATRIX_H

#include <complex.h>
#include <cusparse.h>

#include "library.h"

/* The sizes are counted in blocks, which are 1 by 1 in all formats but BSR. */
struct sparse {
	cusparseFormat_t format;
	int64_t rows, cols, nnz, block;
	cusparseOrder_t block_order;
	/* For COO, @offsets has the rows. */
	void *offsets, *indices, *values;
	cusparseIndexType_t index_type;
	cusparseIndexBase_t base;
	cudaDataType type;
	/* It has no array of columns, and every entry is in the first, as in a vector. */
	bool has_only_rows;
	cusparseFillMode_t fill;
	cusparseDiagType_t diagonal;
	int batch;
	int64_t offset_stride, index_stride, value_stride;
};

/* A dense vector is a matrix of one column. */
struct dense {
	int64_t rows, cols, ld;
	cusparseOrder_t order;
	void *values;
	cudaDataType type;
	int batch;
	int64_t stride;
};

/* C's complex arithmetic would give a real infinity an imaginary NaN, which then spreads. */
static inline double complex times(double complex a, double complex b)
{
	return cimag(a) || cimag(b) ? a * b : creal(a) * creal(b);
}

static inline double complex over(double complex a, double complex b)
{
	return cimag(a) || cimag(b) ? a / b : creal(a) / creal(b);
}

static inline double complex load(cudaDataType type, const void *array, int64_t at)
{
	if (type == CUDA_R_32F)
		return ((const float *)array)[at];
	if (type == CUDA_R_64F)
		return ((const double *)array)[at];
	return vlib_load(type, array + at * vlib_type_size(type));
}

static inline void store(cudaDataType type, void *array, int64_t at, double complex value)
{
	if (type == CUDA_R_32F)
		((float *)array)[at] = (float)creal(value);
	else if (type == CUDA_R_64F)
		((double *)array)[at] = creal(value);
	else
		vlib_store(type, array + at * vlib_type_size(type), value);
}

/* With @beta 0, the element is not read. */
static inline void update(cudaDataType type, void *array, int64_t at, double complex value,
			  double complex beta)
{
	store(type, array, at, beta ? value + times(beta, load(type, array, at)) : value);
}

/* walk.c */

static inline size_t index_size(const struct sparse *a)
{
	return 1 << a->index_type;
}

/* The largest index or offset that the type holds, counted from 0 */
static inline int64_t largest_index(const struct sparse *a)
{
	if (a->index_type == CUSPARSE_INDEX_16U)
		return UINT16_MAX - (int)a->base;
	return (a->index_type == CUSPARSE_INDEX_32I ? INT32_MAX : INT64_MAX) - (int)a->base;
}

/* The rows or columns that have offsets */
static inline int64_t major_count(const struct sparse *a)
{
	return a->format == CUSPARSE_FORMAT_CSC ? a->cols : a->rows;
}

static inline int64_t value_count(const struct sparse *a)
{
	return a->nnz * a->block * a->block;
}

/* @at is the place of its value in the matrix's array. */
struct entry {
	int64_t row, col, at;
};

struct walk {
	struct entry entry;

	struct vlib_op *op;
	const char *name;
	const struct sparse *matrix;
	const void *offsets, *indices;
	/* The next block, the end of its row of blocks, and the next place within it */
	int64_t next, end, within;
	int64_t major, minor;
};

struct walk start_walk(struct vlib_op *op, const char *name, const struct sparse *a);
bool walk_on(struct walk *walk);

struct sparse sparse_item(const struct sparse *batch, int item);
void *map_values(struct vlib_op *op, const char *name, unsigned int access, const struct sparse *a);
void *map_offsets(struct vlib_op *op, unsigned int access, const struct sparse *a);
void *map_indices(struct vlib_op *op, unsigned int access, const struct sparse *a);
/*
 * Both count from 0, whatever the matrix's base. The first checks nothing, and the second faults if
 * the matrix's type cannot hold the index.
 */
int64_t get_index(const struct sparse *a, const void *array, int64_t at);
void put_index(struct vlib_op *op, const struct sparse *a, void *array, int64_t at, int64_t index);

/* entries.c: a copy of a sparse matrix in scratch memory. */

struct entries {
	int64_t rows, cols, count;
	struct entry *list;
	/* By an entry's @at. NULL if only the pattern is wanted. */
	double complex *values;
	/* Where each row starts in @list, and the last one ends, once the entries are grouped */
	int64_t *starts;
};

struct entries make_entries(struct vlib_op *op, int64_t rows, int64_t cols, int64_t room);
void add_entry(struct entries *entries, int64_t row, int64_t col, double complex value);
struct entries read_pattern(struct vlib_op *op, const char *name, const struct sparse *a);
struct entries read_entries(struct vlib_op *op, const char *name, const struct sparse *a);
void transpose_entries(struct entries *entries, bool conjugate);
/* Both keep the order of equals. The first sorts by row and column, and the second only by row. */
void sort_entries(struct entries *entries);
void group_entries(struct vlib_op *op, struct entries *entries);

/* These write grouped entries to @c. For CSC, they are those of the transpose. */
void write_offsets(struct vlib_op *op, const struct sparse *c, const struct entries *entries);
void write_entries(struct vlib_op *op, const struct sparse *c, const struct entries *entries,
		   double complex beta);

/*
 * multiply.c. The operands are grouped, and the product is also sorted. That of patterns has
 * only its @count and @starts.
 */

struct entries multiply_entries(struct vlib_op *op, const struct entries *a,
				const struct entries *b);
int64_t count_products(const struct entries *a, const struct entries *b);

/* panel.c: a copy of a dense matrix in scratch memory, row by row. */

struct panel {
	int64_t rows, cols;
	/* An element is one double, or two. */
	bool is_complex;
	double *parts;
};

/* The same memory, seen as the transpose */
struct dense transposed(struct dense a);
struct dense dense_item(const struct dense *batch, int item);
void *map_dense(struct vlib_op *op, const char *name, unsigned int access, const struct dense *a);

static inline int64_t dense_at(const struct dense *a, int64_t row, int64_t col)
{
	return a->order == CUSPARSE_ORDER_ROW ? row * a->ld + col : col * a->ld + row;
}

struct panel make_panel(struct vlib_op *op, int64_t rows, int64_t cols, bool is_complex);
struct panel read_panel(struct vlib_op *op, const char *name, const struct dense *a,
			bool conjugate);
/* c = alpha * panel + beta * c */
void write_panel(struct vlib_op *op, const char *name, const struct dense *c,
		 const struct panel *panel, double complex alpha, double complex beta);
/* The panels of these are alike in @cols and @is_complex. */
void add_row(const struct panel *to, int64_t row, double complex factor, const struct panel *from,
	     int64_t from_row);
void divide_row(const struct panel *panel, int64_t row, double complex divisor);
double complex dot_rows(const struct panel *a, int64_t row_a, const struct panel *b, int64_t row_b);

/* triangle.c. A pivot is the first row whose diagonal element cannot be divided by, or -1. */

/* Solves op(A) X = B with the triangle that @a names. @x has B at first. Returns the pivot. */
int64_t solve_triangle(struct vlib_op *op, const struct sparse *a, cusparseOperation_t operation,
		       const struct panel *x);
int64_t find_missing_diagonal(struct vlib_op *op, const struct sparse *a);

/* A pivot of at most @tolerance is replaced by @value. */
struct boost {
	bool is_on;
	double tolerance;
	double complex value;
};

/* The factors take the place of the values, and drop what has no place. These return the pivot. */
int64_t factor_lu(struct vlib_op *op, const struct sparse *a, const struct boost *boost);
int64_t factor_cholesky(struct vlib_op *op, const struct sparse *a);

#endif
