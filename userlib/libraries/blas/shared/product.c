// SPDX-License-Identifier: MIT
#include <f77blas.h>
#include <math.h>
#include <sys/param.h>

#include "product.h"
#include "sum.h"

#define LONGEST_PLAIN_SUM 16384
#define SHORTEST_PIECE 1024
/* With more elements than this in a matrix, each thread of a GPU has whole sums too. */
#define MOST_SPREAD_SUMS (1 << 18)

/* Has BLAS work out a product with only @count terms in each sum, from term @first on. */
typedef void (*terms_t)(struct product *p, int first, int count);

/* Where term @first of each sum is, in an operand that has its terms along its rows or not. */
static void *from_term(const struct product *p, const struct view *view, bool along_rows, int first)
{
	if (!first)
		return view->data;
	return view_at(view, p->type, along_rows ? 0 : first, along_rows ? first : 0);
}

static void matrix_terms(struct product *p, int first, int count)
{
	BLAS(p->type, gemm, &p->transa, &p->transb, &p->m, &p->n, &count, NUMBER(p->type, p->alpha),
	     from_term(p, &p->a, p->transa == 'N', first), &p->a.ld,
	     from_term(p, &p->b, p->transb != 'N', first), &p->b.ld, NUMBER(p->type, p->beta),
	     p->c.data, &p->c.ld);
}

static void vector_terms(struct product *p, int first, int count)
{
	bool is_plain = p->transb == 'N';

	BLAS(p->type, gemv, &p->transb, is_plain ? &p->n : &count, is_plain ? &count : &p->n,
	     NUMBER(p->type, p->alpha), from_term(p, &p->b, is_plain, first), &p->b.ld,
	     from_term(p, &p->a, true, first), &p->a.ld, NUMBER(p->type, p->beta), p->c.data,
	     &p->c.ld);
}

static struct view room_for_sums(struct vlib_op *op, const struct product *p)
{
	return (struct view){
		vlib_scratch(op, (int64_t)p->m * p->n + SPARE, vlib_type_size(p->type)), p->m
	};
}

/* The error grows with the length of a piece and with their number, so both are the root of k. */
static void sum_in_pieces(struct vlib_op *op, const struct product *p, terms_t terms)
{
	int length = MAX(SHORTEST_PIECE, (int)sqrt(p->k));
	struct view total = room_for_sums(op, p);
	struct product piece = *p;

	piece.alpha = 1;
	piece.beta = 0;
	piece.c = room_for_sums(op, p);
	for (int64_t first = 0; first < p->k; first += length) {
		terms(&piece, (int)first, (int)MIN(length, p->k - first));
		add_terms(&total, p->type, p->m, p->n,
			  (struct term[]){ { 1, total }, { 1, piece.c } });
	}
	add_terms(&p->c, p->type, p->m, p->n,
		  (struct term[]){ { p->alpha, total }, { p->beta, p->c } });
}

bool needs_pieces(int m, int n, int k)
{
	return k > LONGEST_PLAIN_SUM && (int64_t)m * n <= MOST_SPREAD_SUMS;
}

void multiply_matrices(struct vlib_op *op, struct product product)
{
	if (needs_pieces(product.m, product.n, product.k))
		sum_in_pieces(op, &product, matrix_terms);
	else
		matrix_terms(&product, 0, product.k);
}

void multiply_vector(struct vlib_op *op, struct product product)
{
	if (product.k > LONGEST_PLAIN_SUM)
		sum_in_pieces(op, &product, vector_terms);
	else
		vector_terms(&product, 0, product.k);
}
