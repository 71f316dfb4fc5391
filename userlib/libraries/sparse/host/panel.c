// SPDX-License-Identifier: MIT
/* Dense operands, and arithmetic on the rows of their copies. */
#include "matrix.h"

struct dense transposed(struct dense a)
{
	const int64_t rows = a.rows;

	a.rows = a.cols;
	a.cols = rows;
	a.order = a.order == CUSPARSE_ORDER_ROW ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW;
	return a;
}

struct dense dense_item(const struct dense *batch, int item)
{
	struct dense a = *batch;

	a.values =
		(void *)((uintptr_t)a.values + (uintptr_t)item * a.stride * vlib_type_size(a.type));
	return a;
}

void *map_dense(struct vlib_op *op, const char *name, unsigned int access, const struct dense *a)
{
	const struct dense by_columns = a->order == CUSPARSE_ORDER_COL ? *a : transposed(*a);

	return vlib_matrix(op, name, access, a->values, vlib_type_size(a->type), by_columns.rows,
			   by_columns.cols, a->ld);
}

static int64_t row_length(const struct panel *panel)
{
	return panel->cols << panel->is_complex;
}

static double *row_of(const struct panel *panel, int64_t row)
{
	return panel->parts + row * row_length(panel);
}

static double complex get(const struct panel *panel, const double *row, int64_t col)
{
	return panel->is_complex ? __builtin_complex(row[2 * col], row[2 * col + 1]) : row[col];
}

static void put(const struct panel *panel, double *row, int64_t col, double complex value)
{
	row[col << panel->is_complex] = creal(value);
	if (panel->is_complex)
		row[2 * col + 1] = cimag(value);
}

struct panel make_panel(struct vlib_op *op, int64_t rows, int64_t cols, bool is_complex)
{
	struct panel panel = { .rows = rows, .cols = cols, .is_complex = is_complex };

	panel.parts = vlib_scratch(op, rows, row_length(&panel) * sizeof(double));
	return panel;
}

struct panel read_panel(struct vlib_op *op, const char *name, const struct dense *a, bool conjugate)
{
	const void *values = map_dense(op, name, VLIB_READ, a);
	const struct panel panel = make_panel(op, a->rows, a->cols, vlib_type_is_complex(a->type));

	for (int64_t i = 0; values && i < a->rows; i++) {
		for (int64_t j = 0; j < a->cols; j++) {
			const double complex value = load(a->type, values, dense_at(a, i, j));

			put(&panel, row_of(&panel, i), j, conjugate ? conj(value) : value);
		}
	}
	return panel;
}

void write_panel(struct vlib_op *op, const char *name, const struct dense *c,
		 const struct panel *panel, double complex alpha, double complex beta)
{
	void *values = map_dense(op, name, beta ? VLIB_UPDATE : VLIB_WRITE, c);

	for (int64_t i = 0; values && i < c->rows; i++)
		for (int64_t j = 0; j < c->cols; j++)
			update(c->type, values, dense_at(c, i, j),
			       times(alpha, get(panel, row_of(panel, i), j)), beta);
}

void add_row(const struct panel *to, int64_t row, double complex factor, const struct panel *from,
	     int64_t from_row)
{
	const double *x = row_of(from, from_row);
	const int64_t length = row_length(to);
	double *y = row_of(to, row);

	for (int64_t i = 0; i < length; i++)
		y[i] += creal(factor) * x[i];
	for (int64_t i = 0; to->is_complex && i < length; i += 2) {
		y[i] -= cimag(factor) * x[i + 1];
		y[i + 1] += cimag(factor) * x[i];
	}
}

void divide_row(const struct panel *panel, int64_t row, double complex divisor)
{
	double *y = row_of(panel, row);

	for (int64_t j = 0; j < panel->cols; j++)
		put(panel, y, j, over(get(panel, y, j), divisor));
}

double complex dot_rows(const struct panel *a, int64_t row_a, const struct panel *b, int64_t row_b)
{
	const double *x = row_of(a, row_a), *y = row_of(b, row_b);
	double complex sum = 0;

	for (int64_t j = 0; j < a->cols; j++)
		sum += times(get(a, x, j), get(b, y, j));
	return sum;
}
