// SPDX-License-Identifier: MIT
/* Orders of a matrix's rows and columns, and putting it into one. All of this is on the host. */
#include <string.h>
#include <suitesparse/cs.h>

#include "direct.h"

#define AUTO_FREE_GRAPH __attribute__((cleanup(free_graph)))

static void free_graph(cs_di **graph)
{
	cs_di_spfree(*graph);
}

/* CXSparse stores by columns, so it sees the transpose. */
static cs_di seen_by_columns(const struct csr *a)
{
	return (cs_di){ .nzmax = a->offsets[a->rows],
			.m = a->cols,
			.n = a->rows,
			.p = a->offsets,
			.i = a->columns,
			.x = a->values,
			.nz = -1 };
}

/* The pattern of A + A', with each entry once */
static cs_di *make_graph(const cs_di *a)
{
	AUTO_FREE_GRAPH cs_di *transpose = cs_di_transpose(a, false);

	return cs_di_add(a, transpose, 1, 1);
}

struct search {
	const cs_di *graph;
	/* For each node, the number of the last search that reached it */
	int *marks, number;
};

static int compare_degrees(const void *first, const void *second, void *graph)
{
	const int a = *(const int *)first, b = *(const int *)second, *starts = ((cs_di *)graph)->p;

	return (starts[a + 1] - starts[a]) - (starts[b + 1] - starts[b]) ?: a - b;
}

/* Lists @root's component, breadth first and by rising degree. Returns its size. */
static int spread(struct search *s, int root, int *queue)
{
	int count = 1;

	queue[0] = root;
	s->marks[root] = ++s->number;
	for (int head = 0; head < count; head++) {
		const int first = count;

		for (int at = s->graph->p[queue[head]]; at < s->graph->p[queue[head] + 1]; at++) {
			if (s->marks[s->graph->i[at]] == s->number)
				continue;
			s->marks[s->graph->i[at]] = s->number;
			queue[count++] = s->graph->i[at];
		}
		qsort_r(queue + first, count - first, sizeof(*queue), compare_degrees,
			(void *)s->graph);
	}
	return count;
}

/* Reverse Cuthill-McKee. A first search finds a node at the rim, from which the second starts. */
static int *order_by_band(const cs_di *a)
{
	AUTO_FREE_GRAPH cs_di *graph = make_graph(a);
	AUTO_FREE int *marks = calloc(a->n, sizeof(*marks)), *queue = calloc(a->n, sizeof(*queue));
	int *order = graph && marks && queue ? calloc(a->n, sizeof(*order)) : NULL, left = a->n;
	struct search s = { graph, marks };

	for (int node = 0; order && node < a->n; node++) {
		int count;

		if (marks[node])
			continue;
		count = spread(&s, node, queue);
		spread(&s, queue[count - 1], queue);
		for (int i = 0; i < count; i++)
			order[--left] = queue[i];
	}
	return order;
}

static int *order_by_degree(const cs_di *a)
{
	return cs_di_amd(1, a);
}

static cusolverStatus_t read_pattern(struct place *place, cusolverSpHandle_t handle,
				     struct given *given, cusparseMatDescr_t descr, struct csr *a)
{
	given->is_pattern = true;
	return take_given(place, handle, given, descr) ?: read_csr(place, given, a);
}

static cusolverStatus_t give_order(const char *call, cusolverSpHandle_t handle, struct given given,
				   cusparseMatDescr_t descr, int *(*find)(const cs_di *a),
				   int *result)
{
	AUTO_FREE_CSR struct csr a = { 0 };
	struct place place = { call };
	AUTO_FREE int *order = NULL;
	cs_di pattern;

	TRY(read_pattern(&place, handle, &given, descr, &a));
	pattern = seen_by_columns(&a);
	order = find(&pattern);
	NEED_MEMORY(order);
	return write_indices(&place, result, order, a.rows, 0);
}

#define PATTERN int nnz, cusparseMatDescr_t descr, const int *offsets, const int *columns
#define GIVEN(rows) ((struct given){ rows, n, nnz, 0, offsets, columns })

#define ORDER(name, find, ...)                                                                 \
	cusolverStatus_t cusolverSpXcsr##name##Host(cusolverSpHandle_t handle, int n, PATTERN, \
						    __VA_ARGS__)                               \
	{                                                                                      \
		return give_order(__func__, handle, GIVEN(n), descr, find, order);             \
	}

ORDER(symrcm, order_by_band, int *order)
ORDER(symamd, order_by_degree, int *order)
ORDER(symmdq, order_by_degree, int *order)
ORDER(metisnd, order_by_degree, const int64_t *options, int *order)

cusolverStatus_t cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int n, int nnz,
					 cusparseMatDescr_t descr, const int *starts,
					 const int *ends, const int *columns, int *symmetric)
{
	struct given given = { n, n, nnz, 0, starts, columns };
	AUTO_FREE_GRAPH cs_di *own = NULL, *both = NULL;
	AUTO_FREE_CSR struct csr a = { 0 };
	AUTO_FREE int *offsets = NULL;
	const char *call = __func__;
	cs_di pattern;

	TRY(take_given(&(struct place){ call }, handle, &given, descr));
	NEED_ON_HOST(starts);
	NEED_ON_HOST(ends);
	NEED_ON_HOST(symmetric);
	SUPPORT(!memcmp(starts + 1, ends, (n - 1) * sizeof(*ends)),
		"each row must end where the next starts");
	offsets = calloc(n + 1LL, sizeof(*offsets));
	NEED_MEMORY(offsets);
	offsets[0] = starts[0];
	memcpy(offsets + 1, ends, n * sizeof(*ends));
	given.offsets = offsets;
	TRY(read_pattern(&(struct place){ call }, handle, &given, descr, &a));
	pattern = seen_by_columns(&a);
	/* The first sum only drops the entries that repeat. */
	own = cs_di_add(&pattern, &pattern, 1, 1);
	both = make_graph(&pattern);
	NEED_MEMORY(own && both);
	*symmetric = own->p[n] == both->p[n];
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(cusolverSpHandle_t handle, int m, int n, PATTERN,
						   const int *p, const int *q, size_t *bytes)
{
	TRY(take_given(&(struct place){ __func__ }, handle, &GIVEN(m), descr));
	return give_work_sizes(__func__, bytes, bytes);
}

/* Transposing twice sorts the columns of each row. */
static cs_di *permute(const struct csr *a, const int *rows, const int *columns)
{
	const cs_di from = seen_by_columns(a);
	AUTO_FREE int *inverse = cs_di_pinv(columns, a->cols);
	AUTO_FREE_GRAPH cs_di *permuted = inverse ? cs_di_permute(&from, inverse, rows, true) :
						    NULL;
	AUTO_FREE_GRAPH cs_di *transpose = cs_di_transpose(permuted, true);

	return cs_di_transpose(transpose, true);
}

/* The elements of @map move with the entries, as their values. */
cusolverStatus_t cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n, int nnz,
					cusparseMatDescr_t descr, int *offsets, int *columns,
					const int *p, const int *q, int *map, void *work)
{
	struct place place = { __func__, .type = CUDA_R_32I };
	AUTO_FREE int *rows = NULL, *cols = NULL;
	AUTO_FREE_CSR struct csr a = { 0 };
	AUTO_FREE_GRAPH cs_di *b = NULL;
	struct given given = GIVEN(m);
	const char *call = __func__;

	given.values = map;
	given.is_pattern = !map;
	TRY(take_given(&place, handle, &given, descr) ?: read_csr(&place, &given, &a));
	TRY(read_permutation(&place, p, m, &rows) ?: read_permutation(&place, q, n, &cols));
	b = permute(&a, rows, cols);
	NEED_MEMORY(b);
	if (map)
		TRY(write_vector(&place, map, b->x, b->p[m]));
	TRY(write_indices(&place, columns, b->i, b->p[m], given.base));
	return write_indices(&place, offsets, b->p, m + 1LL, given.base);
}
