// SPDX-License-Identifier: MIT
/* The product of two sparse matrices, a row at a time (Gustavson's method). */
#include "matrix.h"

int64_t count_products(const struct entries *a, const struct entries *b)
{
	int64_t count = 0;

	for (const struct entry *e = a->list; e < a->list + a->count; e++)
		count += b->starts[e->col + 1] - b->starts[e->col];
	return count;
}

/* @places has, for each column, one more than the place of its last entry in @c. */
static void multiply_row(struct entries *c, int64_t row, const struct entries *a,
			 const struct entries *b, int64_t *places)
{
	const int64_t first = c->count;

	for (int64_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
		const struct entry *left = &a->list[i];

		for (int64_t j = b->starts[left->col]; j < b->starts[left->col + 1]; j++) {
			const struct entry *right = &b->list[j];
			int64_t *place = &places[right->col];

			if (*place <= first) {
				*place = ++c->count;
				if (c->list)
					c->list[*place - 1] = (struct entry){ row, right->col,
									      *place - 1 };
			}
			if (c->values)
				c->values[*place - 1] += times(a->values[left->at],
							       b->values[right->at]);
		}
	}
	if (c->list)
		sort_entries(
			&(struct entries){ .list = c->list + first, .count = c->count - first });
}

/* With no list in @c, this only counts. */
static void multiply_rows(struct vlib_op *op, struct entries *c, const struct entries *a,
			  const struct entries *b)
{
	int64_t *places = vlib_scratch(op, b->cols, sizeof(*places));

	c->starts = vlib_scratch(op, a->rows + 1, sizeof(*c->starts));
	for (int64_t row = 0; row < a->rows; row++) {
		multiply_row(c, row, a, b, places);
		c->starts[row + 1] = c->count;
	}
}

struct entries multiply_entries(struct vlib_op *op, const struct entries *a,
				const struct entries *b)
{
	struct entries c = { .rows = a->rows, .cols = b->cols };

	multiply_rows(op, &c, a, b);
	if (a->values && b->values) {
		c = make_entries(op, c.rows, c.cols, c.count);
		multiply_rows(op, &c, a, b);
	}
	return c;
}
