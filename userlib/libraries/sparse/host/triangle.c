// SPDX-License-Identifier: MIT
/* Triangular solves, and the incomplete factorisations that make such triangles. */
#include <math.h>

#include "matrix.h"

static int64_t earlier_pivot(int64_t pivot, int64_t row)
{
	return pivot < 0 || row < pivot ? row : pivot;
}

/* Takes the rows that are solved out of this one. Returns its diagonal element. */
static double complex eliminate(const struct entries *a, int64_t row, bool is_lower,
				const struct panel *x)
{
	double complex diagonal = 0;

	for (int64_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
		const struct entry *e = &a->list[i];

		if (e->col == row)
			diagonal += a->values[e->at];
		else if ((e->col < row) == is_lower)
			add_row(x, row, -a->values[e->at], x, e->col);
	}
	return diagonal;
}

int64_t solve_triangle(struct vlib_op *op, const struct sparse *a, cusparseOperation_t operation,
		       const struct panel *x)
{
	const bool is_plain = operation == CUSPARSE_OPERATION_NON_TRANSPOSE;
	const bool is_lower = (a->fill == CUSPARSE_FILL_MODE_LOWER) == is_plain;
	struct entries entries = read_entries(op, "A", a);
	int64_t pivot = -1;

	if (!is_plain)
		transpose_entries(&entries, operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
	group_entries(op, &entries);
	for (int64_t step = 0; step < entries.rows; step++) {
		const int64_t row = is_lower ? step : entries.rows - 1 - step;
		const double complex diagonal = eliminate(&entries, row, is_lower, x);

		if (a->diagonal == CUSPARSE_DIAG_TYPE_UNIT)
			continue;
		if (!diagonal)
			pivot = earlier_pivot(pivot, row);
		divide_row(x, row, diagonal);
	}
	return pivot;
}

int64_t find_missing_diagonal(struct vlib_op *op, const struct sparse *a)
{
	struct walk walk = start_walk(op, "A", a);
	bool *is_there = vlib_scratch(op, a->rows * a->block, sizeof(*is_there));

	while (walk_on(&walk))
		is_there[walk.entry.row] |= walk.entry.row == walk.entry.col;
	for (int64_t row = 0; row < a->rows * a->block; row++)
		if (!is_there[row])
			return row;
	return -1;
}

struct factors {
	struct entries a;
	/* By column: the element of the row at hand, or NULL. */
	double complex **in_row;
	/* That of each finished row, or 0 where it has none */
	double complex *diagonal;
	const struct boost *boost;
};

/* Each finishes a row, and returns whether its pivot is good. */
static bool finish_lu_row(const struct factors *f, int64_t row)
{
	const struct entries *a = &f->a;
	double complex *pivot = f->in_row[row];

	for (int64_t i = a->starts[row]; i < a->starts[row + 1] && a->list[i].col < row; i++) {
		const int64_t k = a->list[i].col;
		double complex *factor = &a->values[a->list[i].at];

		*factor = over(*factor, f->diagonal[k]);
		for (int64_t j = a->starts[k + 1] - 1; j >= a->starts[k] && a->list[j].col > k; j--)
			if (f->in_row[a->list[j].col])
				*f->in_row[a->list[j].col] -= times(*factor,
								    a->values[a->list[j].at]);
	}
	if (pivot && f->boost->is_on && cabs(*pivot) <= f->boost->tolerance)
		*pivot = f->boost->value;
	return pivot && *pivot;
}

static bool finish_cholesky_row(const struct factors *f, int64_t row)
{
	const struct entries *a = &f->a;
	bool is_good = false;

	for (int64_t i = a->starts[row]; i < a->starts[row + 1] && a->list[i].col <= row; i++) {
		const int64_t k = a->list[i].col;
		double complex *element = &a->values[a->list[i].at];

		for (int64_t j = a->starts[k]; j < a->starts[k + 1] && a->list[j].col < k; j++)
			if (f->in_row[a->list[j].col])
				*element -= times(*f->in_row[a->list[j].col],
						  conj(a->values[a->list[j].at]));
		is_good = k == row && creal(*element) > 0;
		*element = k == row ? sqrt(creal(*element)) : over(*element, f->diagonal[k]);
	}
	return is_good;
}

static void mark_row(const struct factors *f, int64_t row, bool is_at_hand)
{
	for (int64_t i = f->a.starts[row]; i < f->a.starts[row + 1]; i++)
		f->in_row[f->a.list[i].col] = is_at_hand ? &f->a.values[f->a.list[i].at] : NULL;
}

static int64_t factor(struct vlib_op *op, const struct sparse *a, const struct boost *boost,
		      bool (*finish_row)(const struct factors *f, int64_t row))
{
	struct factors f = { .a = read_entries(op, "A", a), .boost = boost };
	void *values = map_values(op, "A", VLIB_WRITE, a);
	int64_t pivot = -1;

	sort_entries(&f.a);
	group_entries(op, &f.a);
	f.in_row = vlib_scratch(op, a->rows, sizeof(*f.in_row));
	f.diagonal = vlib_scratch(op, a->rows, sizeof(*f.diagonal));
	for (int64_t row = 0; row < a->rows; row++) {
		mark_row(&f, row, true);
		if (!finish_row(&f, row))
			pivot = earlier_pivot(pivot, row);
		f.diagonal[row] = f.in_row[row] ? *f.in_row[row] : 0;
		mark_row(&f, row, false);
	}
	for (int64_t i = 0; i < a->nnz; i++)
		store(a->type, values, i, f.a.values[i]);
	return pivot;
}

int64_t factor_lu(struct vlib_op *op, const struct sparse *a, const struct boost *boost)
{
	return factor(op, a, boost, finish_lu_row);
}

int64_t factor_cholesky(struct vlib_op *op, const struct sparse *a)
{
	return factor(op, a, NULL, finish_cholesky_row);
}
