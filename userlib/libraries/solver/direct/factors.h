/* SPDX-License-Identifier: MIT */
/*
 * Sparse factorisations by CXSparse, whose names are for real or for complex numbers as CS_COMPLEX
 * says. This is compiled once for each. Its matrices are stored by columns.
 */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <suitesparse/cs.h>

#include "direct.h"

struct factors {
	enum method method;
	int rows, cols;
	css *symbolic;
	/* NULL if the factorisation broke down, which it did at the column @broken. */
	csn *numeric;
	int broken;
};

/* Cholesky's method is given the lower triangle, and CXSparse wants the upper one. */
static cs *by_columns(const struct csr *a, const struct recipe *recipe)
{
	const bool is_lower = recipe->method == BY_CHOLESKY;
	cs *entries = cs_spalloc(a->rows, a->cols, a->offsets[a->rows], true, true), *result;
	const CS_ENTRY *values = a->values;
	bool is_whole = entries;

	for (int i = 0; i < a->rows; i++) {
		for (int at = a->offsets[i]; at < a->offsets[i + 1]; at++) {
			if (!is_lower)
				is_whole &= cs_entry(entries, i, a->columns[at], values[at]);
			else if (a->columns[at] < i)
				is_whole &= cs_entry(entries, a->columns[at], i,
						     CS_CONJ(values[at]));
			else if (a->columns[at] == i)
				is_whole &= cs_entry(entries, i, i, CS_REAL(values[at]));
		}
		if (i < a->cols && recipe->shift)
			is_whole &= cs_entry(entries, i, i, (CS_ENTRY)-recipe->shift);
	}
	result = is_whole ? cs_compress(entries) : NULL;
	cs_spfree(entries);
	return cs_dupl(result) ? result : cs_spfree(result);
}

/* CXSparse gives NULL both when it breaks down and when it has no memory. False is the second. */
static bool try_factor(struct factors *f, const cs *a, const struct recipe *recipe)
{
	/* CXSparse's numbers for the minimum degree orders of A + A' and of A'A */
	const int order = !recipe->reorders ? 0 : f->method == BY_CHOLESKY ? 1 : 3;

	f->symbolic = f->method == BY_CHOLESKY ? cs_schol(order, a) :
						 cs_sqr(order, a, f->method == BY_QR);
	if (!f->symbolic)
		return false;
	errno = 0;
	if (f->method == BY_LU)
		f->numeric = cs_lu(a, f->symbolic, recipe->threshold);
	else
		f->numeric = f->method == BY_QR ? cs_qr(a, f->symbolic) : cs_chol(a, f->symbolic);
	return f->numeric || (errno != ENOMEM && f->method != BY_QR);
}

static void release_parts(struct factors *f)
{
	f->symbolic = cs_sfree(f->symbolic);
	f->numeric = cs_nfree(f->numeric);
}

static void release(struct factors *f)
{
	if (f)
		release_parts(f);
	free(f);
}

/* The diagonal is the first of a column of L, and the last of a column of U or R. */
static int find_pivot(const struct factors *f, double tolerance)
{
	const cs *triangle;

	if (!f->numeric)
		return f->broken;
	triangle = f->method == BY_CHOLESKY ? f->numeric->L : f->numeric->U;
	for (int k = 0; k < f->cols; k++)
		if (!(CS_ABS(triangle->x[f->method == BY_CHOLESKY ? triangle->p[k] :
								    triangle->p[k + 1] - 1]) >
		      tolerance))
			return k;
	return -1;
}

/* Whether the first @count columns can be factored. LU takes only squares, so QR answers for it. */
static bool can_factor(const cs *a, enum method method, int count)
{
	struct factors part = { .method = method == BY_LU ? BY_QR : method, .cols = count };
	cs leading = *a;
	bool can;

	leading.n = count;
	leading.m = method == BY_CHOLESKY ? count : a->m;
	can = try_factor(&part, &leading, &(struct recipe){ .reorders = true }) && part.numeric;
	if (can && method == BY_LU)
		can = find_pivot(&part, cs_norm(&leading) * count * DBL_EPSILON) < 0;
	release_parts(&part);
	return can;
}

/* CXSparse does not say where it broke down, so that is found by bisection. */
static int find_break(const cs *a, enum method method)
{
	int good = 0, bad = a->n;

	while (bad - good > 1) {
		const int middle = good + (bad - good) / 2;

		if (can_factor(a, method, middle))
			good = middle;
		else
			bad = middle;
	}
	return good;
}

static struct factors *factor(const struct csr *matrix, const struct recipe *recipe)
{
	struct factors *f = malloc(sizeof(*f));
	cs *a = by_columns(matrix, recipe);

	if (f)
		*f = (struct factors){ recipe->method, matrix->rows, matrix->cols };
	if (!f || !a || !try_factor(f, a, recipe)) {
		release(f);
		f = NULL;
	} else if (!f->numeric) {
		f->broken = find_break(a, f->method);
	}
	cs_spfree(a);
	return f;
}

static void solve_by(const struct factors *f, CS_ENTRY *b, CS_ENTRY *x)
{
	const css *symbolic = f->symbolic;
	const csn *numeric = f->numeric;

	cs_ipvec(f->method == BY_LU ? numeric->pinv : symbolic->pinv, b, x, f->rows);
	if (f->method == BY_QR)
		for (int k = 0; k < f->cols; k++)
			cs_happly(numeric->L, k, numeric->B[k], x);
	else
		cs_lsolve(numeric->L, x);
	if (f->method == BY_CHOLESKY) {
		cs_ltsolve(numeric->L, x);
		cs_pvec(symbolic->pinv, x, b, f->cols);
	} else {
		cs_usolve(numeric->U, x);
		cs_ipvec(symbolic->q, x, b, f->cols);
	}
}

static bool solve(const struct factors *f, void *vector)
{
	/* QR adds a row for each column that has no entry left for its diagonal. */
	AUTO_FREE CS_ENTRY *x = calloc((size_t)f->rows + f->cols, sizeof(*x));
	CS_ENTRY *b = vector;

	if (x && f->numeric)
		solve_by(f, b, x);
	for (int i = 0; !f->numeric && i < f->cols; i++)
		b[i] = NAN;
	return x;
}

static int is_off_diagonal(int row, int col, CS_ENTRY value, void *unused)
{
	return row != col;
}

static bool extract_by_rows(const cs *a, struct csr *to, bool has_diagonal)
{
	/* A negative flag transposes without conjugating. */
	cs *rows = cs_transpose(a, -1);

	if (!rows)
		return false;
	if (!has_diagonal)
		cs_fkeep(rows, is_off_diagonal, NULL);
	*to = (struct csr){ a->m, a->n, rows->p, rows->i, rows->x };
	free(rows);
	return true;
}

static bool extract(const struct factors *f, struct csr *l, struct csr *u, int **order)
{
	if (!f->numeric)
		return false;
	*order = cs_pinv(f->numeric->pinv, f->rows);
	return *order && extract_by_rows(f->numeric->L, l, false) &&
	       extract_by_rows(f->numeric->U, u, true);
}

const struct arithmetic ARITHMETIC = { factor, find_pivot, solve, extract, release };
