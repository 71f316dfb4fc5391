// SPDX-License-Identifier: MIT
/* The direct solvers for sparse matrices, on the host and on the device. */
#include <cusolverRf.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>
#include <stdlib.h>
#include <string.h>

#include "../sweep.h"
#include "dense.h"

#define SP(type, name, ...)                                      \
	((type) == CUDA_R_32F ? cusolverSpS##name(__VA_ARGS__) : \
	 (type) == CUDA_R_64F ? cusolverSpD##name(__VA_ARGS__) : \
	 (type) == CUDA_C_32F ? cusolverSpC##name(__VA_ARGS__) : \
				cusolverSpZ##name(__VA_ARGS__))
#define SETUP(type, name, info, ...)                                                        \
	((type) == CUDA_R_32F ? cusolverSpS##name(__VA_ARGS__, 1, info) :                   \
	 (type) == CUDA_R_64F ? cusolverSpD##name(__VA_ARGS__, 1, info) :                   \
	 (type) == CUDA_C_32F ? cusolverSpC##name(__VA_ARGS__, (cuComplex){ 1, 0 }, info) : \
				cusolverSpZ##name(__VA_ARGS__, (cuDoubleComplex){ 1, 0 }, info))

#define N 10
#define SMALL 1e-4F

/* A x = b. Each triangle of A is that of a definite matrix. */
struct system {
	cudaDataType type;
	int rows, nnz;
	cusparseMatDescr_t descr;
	int *offsets, *columns;
	void *values, *b, *x;
};

#define PATTERN(s) (s).nnz, (s).descr, (s).offsets, (s).columns
#define MATRIX(s) (s).nnz, (s).descr, (s).values, (s).offsets, (s).columns

static cusolverSpHandle_t sp;

/* The row and the column @zero have only zeros. */
static struct system make_system(cudaDataType type, int rows, int base, int zero)
{
	struct system s = { .type = type, .rows = rows };

	s.values = host_fractions(type, AREA);
	s.b = host_fractions(type, LD);
	s.x = host_fractions(type, LD);
	s.offsets = host_integers(CUDA_R_32I, LD + 1, 1);
	s.columns = host_integers(CUDA_R_32I, AREA, 1);
	MUST(cusparseCreateMatDescr(&s.descr));
	MUST(cusparseSetMatIndexBase(s.descr, base));
	s.offsets[0] = base;
	for (int i = 0; i < rows; i++) {
		for (int j = 0; j < N; j++) {
			if (i != j && (i * j + i + j) % 7 > 1)
				continue;
			if (i == j)
				put_element(type, s.values, s.nnz, N + i);
			if (i == zero || j == zero)
				put_element(type, s.values, s.nnz, 0);
			s.columns[s.nnz++] = j + base;
		}
		s.offsets[i + 1] = s.nnz + base;
	}
	return s;
}

static struct system on_device(struct system s)
{
	s.values = to_device(s.values, AREA * type_size(s.type));
	s.b = to_device(s.b, LD * type_size(s.type));
	s.x = to_device(s.x, LD * type_size(s.type));
	s.offsets = to_device(s.offsets, (LD + 1) * sizeof(int));
	s.columns = to_device(s.columns, AREA * sizeof(int));
	return s;
}

static void note_solution(struct system s, int position, const char *label)
{
	/* NVIDIA's Cholesky counts in an order of its own. */
	note_number(strstr(label, "chol") ? position >= 0 : position, "%s position", label);
	if (position < 0)
		note_close(s.type, s.x, LD, tolerance(s.type), "%s", label);
}

static void solve_at_once(struct system h, int reorder)
{
	const struct system d = on_device(h);
	int position;

#define SOLVE(name, s)                                                                  \
	do {                                                                            \
		MUST(SP((s).type, name, sp, N, MATRIX(s), (s).b, SMALL, reorder, (s).x, \
			&position));                                                    \
		note_solution(s, position, #name);                                      \
	} while (0)
	SOLVE(csrlsvluHost, h);
	SOLVE(csrlsvqrHost, h);
	SOLVE(csrlsvqr, d);
	/* Which triangle is read after a reordering depends on the order. */
	reorder = 0;
	SOLVE(csrlsvcholHost, h);
	SOLVE(csrlsvchol, d);
#undef SOLVE
}

static void sparse_solves(cudaDataType type)
{
	MUST(cusolverSpCreate(&sp));
	for (int reorder = 0; reorder < 4; reorder++)
		solve_at_once(make_system(type, N, reorder % 2, -1), reorder);
	solve_at_once(make_system(type, N, 1, 4), 0);
	MUST(cusolverSpDestroy(sp));
}
TYPED_CASE(sparse_solves)

#define CHOLESKY_STEPS(where, s)                                                              \
	do {                                                                                  \
		csrcholInfo##where##_t steps;                                                 \
		int position;                                                                 \
                                                                                              \
		MUST(cusolverSpCreateCsrcholInfo##where(&steps));                             \
		MUST(cusolverSpXcsrcholAnalysis##where(sp, N, PATTERN(s), steps));            \
		MUST(SP((s).type, csrcholBufferInfo##where, sp, N, MATRIX(s), steps, SIZES)); \
		MUST(SP((s).type, csrcholFactor##where, sp, N, MATRIX(s), steps,              \
			WORK_IN_##where));                                                    \
		MUST(SP((s).type, csrcholZeroPivot##where, sp, steps, SMALL, &position));     \
		if (position < 0)                                                             \
			MUST(SP((s).type, csrcholSolve##where, sp, N, (s).b, (s).x, steps,    \
				WORK_IN_##where));                                            \
		note_solution(s, position, "csrchol" #where);                                 \
		MUST(cusolverSpDestroyCsrcholInfo##where(steps));                             \
	} while (0)

/* A system that is not square is solved along with its factorisation. */
#define QR_STEPS(where, s)                                                                   \
	do {                                                                                 \
		csrqrInfo##where##_t steps;                                                  \
		int position;                                                                \
                                                                                             \
		MUST(cusolverSpCreateCsrqrInfo##where(&steps));                              \
		MUST(cusolverSpXcsrqrAnalysis##where(sp, (s).rows, N, PATTERN(s), steps));   \
		MUST(SP((s).type, csrqrBufferInfo##where, sp, (s).rows, N, MATRIX(s), steps, \
			SIZES));                                                             \
		MUST(SETUP((s).type, csrqrSetup##where, steps, sp, (s).rows, N, MATRIX(s))); \
		MUST(SP((s).type, csrqrFactor##where, sp, (s).rows, N, (s).nnz,              \
			(s).rows > N ? (s).b : NULL, (s).rows > N ? (s).x : NULL, steps,     \
			WORK_IN_##where));                                                   \
		if ((s).rows == N)                                                           \
			MUST(SP((s).type, csrqrSolve##where, sp, N, N, (s).b, (s).x, steps,  \
				WORK_IN_##where));                                           \
		MUST(SP((s).type, csrqrZeroPivot##where, sp, steps, SMALL, &position));      \
		note_solution(s, position, "csrqr" #where);                                  \
		MUST(cusolverSpDestroyCsrqrInfo##where(steps));                              \
	} while (0)

#define WORK_IN_ work
#define WORK_IN_Host host_work

static void cholesky_steps(struct system h)
{
	const struct system d = on_device(h);

	CHOLESKY_STEPS(Host, h);
	CHOLESKY_STEPS(, d);
}

static void qr_steps(struct system h)
{
	const struct system d = on_device(h);

	QR_STEPS(Host, h);
	QR_STEPS(, d);
}

struct factors {
	struct system l, u;
	int p[N], q[N];
};

static void lu_steps(struct system s, struct factors *f)
{
	csrluInfoHost_t steps;
	int position;

	f->l = make_system(s.type, N, 0, -1);
	f->u = make_system(s.type, N, 0, -1);
	MUST(cusolverSpCreateCsrluInfoHost(&steps));
	MUST(cusolverSpXcsrluAnalysisHost(sp, N, PATTERN(s), steps));
	MUST(SP(s.type, csrluBufferInfoHost, sp, N, MATRIX(s), steps, SIZES));
	MUST(SP(s.type, csrluFactorHost, sp, N, MATRIX(s), steps, 1, host_work));
	MUST(SP(s.type, csrluZeroPivotHost, sp, steps, SMALL, &position));
	MUST(SP(s.type, csrluSolveHost, sp, N, s.b, s.x, steps, host_work));
	note_solution(s, position, "csrlu");
	MUST(cusolverSpXcsrluNnzHost(sp, &f->l.nnz, &f->u.nnz, steps));
	MUST(SP(s.type, csrluExtractHost, sp, f->p, f->q, f->l.descr, f->l.values, f->l.offsets,
		f->l.columns, f->u.descr, f->u.values, f->u.offsets, f->u.columns, steps,
		host_work));
	MUST(cusolverSpDestroyCsrluInfoHost(steps));
}

static void note_factor(struct system s, const char *label)
{
	note_number(s.nnz, "%s nnz", label);
	note_bits(s.offsets, (N + 1) * sizeof(int), "%s offsets", label);
	note_bits(s.columns, s.nnz * sizeof(int), "%s columns", label);
	note_close(s.type, s.values, s.nnz, tolerance(s.type), "%s", label);
}

static void sparse_steps(cudaDataType type)
{
	const struct system s = make_system(type, N, 1, -1);
	struct factors f;

	MUST(cusolverSpCreate(&sp));
	/* The first pivot is not on the diagonal. */
	put_element(type, s.values, 0, 0.001);
	lu_steps(s, &f);
	note_bits(f.p, sizeof(f.p), "P");
	note_bits(f.q, sizeof(f.q), "Q");
	note_factor(f.l, "L");
	note_factor(f.u, "U");
	cholesky_steps(make_system(type, N, 1, -1));
	cholesky_steps(make_system(type, N, 0, 3));
	qr_steps(make_system(type, N, 1, -1));
	qr_steps(make_system(type, N + 2, 0, -1));
	MUST(cusolverSpDestroy(sp));
}
TYPED_CASE(sparse_steps)

static void expect_permutation(const int *order)
{
	int seen = 0;

	for (int i = 0; i < N; i++)
		seen |= order[i] >= 0 && order[i] < N ? 1 << order[i] : 0;
	EXPECT(seen == (1 << N) - 1);
}

/* A path, with its nodes numbered out of order. A good order makes it tridiagonal again. */
static void expect_narrow_band(cusparseMatDescr_t descr)
{
	int offsets[N + 1] = { 0 }, columns[3 * N], order[N], nnz = 0;

	for (int i = 0; i < N; i++) {
		for (int j = 0; j < N; j++)
			if (abs((i + 2) * 3 % N - (j + 2) * 3 % N) <= 1)
				columns[nnz++] = j;
		offsets[i + 1] = nnz;
	}
	MUST(cusolverSpXcsrsymrcmHost(sp, N, nnz, descr, offsets, columns, order));
	for (int i = 1; i < N; i++)
		EXPECT(abs((order[i] + 2) * 3 % N - (order[i - 1] + 2) * 3 % N) == 1);
}

RECORDED_CASE(orders)
{
	static const int p[N] = { 3, 1, 4, 0, 5, 9, 2, 6, 8, 7 },
			 q[N] = { 2, 7, 1, 8, 0, 9, 4, 5, 3, 6 };

	start_dense();
	MUST(cusolverSpCreate(&sp));
	for (int base = 0; base < 2; base++) {
		const struct system s = make_system(CUDA_R_64F, N, base, -1);
		int order[N], symmetric, *map = host_integers(CUDA_R_32I, AREA, 100);

		MUST(cusolverSpXcsrsymrcmHost(sp, N, PATTERN(s), order));
		expect_permutation(order);
		MUST(cusolverSpXcsrsymamdHost(sp, N, PATTERN(s), order));
		expect_permutation(order);
		MUST(cusolverSpXcsrsymmdqHost(sp, N, PATTERN(s), order));
		expect_permutation(order);
		MUST(cusolverSpXcsrmetisndHost(sp, N, PATTERN(s), NULL, order));
		expect_permutation(order);
		MUST(cusolverSpXcsrissymHost(sp, N, s.nnz, s.descr, s.offsets, s.offsets + 1,
					     s.columns, &symmetric));
		note_number(symmetric, "symmetric");
		MUST(cusolverSpXcsrperm_bufferSizeHost(sp, N, N, PATTERN(s), p, q, &host_bytes));
		MUST(cusolverSpXcsrpermHost(sp, N, N, PATTERN(s), p, q, map, host_work));
		note_factor(s, "permuted");
		note_bits(map, AREA * sizeof(int), "map");
		MUST(cusolverSpXcsrissymHost(sp, N, s.nnz, s.descr, s.offsets, s.offsets + 1,
					     s.columns, &symmetric));
		note_number(symmetric, "symmetric");
		if (!base)
			expect_narrow_band(s.descr);
	}
}

RECORDED_CASE(sparse_arguments)
{
	const struct system s = make_system(CUDA_R_64F, N, 0, -1), d = on_device(s);
	const int n = N, nnz = s.nnz, reorder = 0;
	cusparseMatDescr_t symmetric;
	csrcholInfoHost_t steps;
	cudaStream_t stream, got = NULL;
	int position, order[N];

	start_dense();
	MUST(cusolverSpCreate(&sp));
	MUST(cusparseCreateMatDescr(&symmetric));
	MUST(cusparseSetMatType(symmetric, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
	MUST(cudaStreamCreate(&stream));
	SWEEP(cusolverSpSetStream, sp, stream);
	SWEEP(cusolverSpGetStream, sp, &got);
	EXPECT(got == stream);
#define SHAPE OR_NULL(sp), VARY(n, -1, 0), VARY(nnz, -1, 0), OR_OTHER(s.descr, NULL, symmetric)
	SWEEP(cusolverSpDcsrlsvluHost, SHAPE, s.values, s.offsets, s.columns, s.b, 0,
	      VARY(reorder, 4), s.x, &position);
	SWEEP(cusolverSpDcsrlsvqr, SHAPE, d.values, d.offsets, d.columns, d.b, 0, VARY(reorder, 4),
	      d.x, &position);
	SWEEP(cusolverSpDcsrlsvchol, SHAPE, d.values, d.offsets, d.columns, d.b, 0,
	      VARY(reorder, 4), d.x, &position);
	SWEEP(cusolverSpXcsrsymrcmHost, SHAPE, s.offsets, s.columns, order);
	MUST(cusolverSpCreateCsrcholInfoHost(&steps));
	SWEEP(cusolverSpDcsrcholFactorHost, sp, N, MATRIX(s), steps, host_work);
	SWEEP(cusolverSpDcsrcholSolveHost, sp, N, s.b, s.x, steps, host_work);
	SWEEP(cusolverSpXcsrcholAnalysisHost, SHAPE, s.offsets, s.columns, steps);
	SWEEP(cusolverSpDestroyCsrcholInfoHost, OR_NULL(steps));
	SWEEP(cusolverSpDestroy, sp);
}

#define ARRAYS(s) (s).nnz, (s).offsets, (s).columns, (s).values

static void refactor(bool is_on_device, double zero)
{
	const struct system s = make_system(CUDA_R_64F, N, 0, -1);
	const struct system next = on_device(make_system(CUDA_R_64F, N, 0, zero ? N - 1 : -1));
	cusolverRfNumericBoostReport_t report;
	cusolverRfHandle_t rf;
	struct factors f;
	int *p, *q;

	put_element(s.type, s.values, 0, is_on_device ? N : 0.001);
	lu_steps(s, &f);
	p = to_device(f.p, sizeof(f.p));
	q = to_device(f.q, sizeof(f.q));
	MUST(cusolverRfCreate(&rf));
	MUST(cusolverRfSetNumericProperties(rf, zero, zero > 1e-6 ? 5 : 0));
	MUST(cusolverRfSetMatrixFormat(rf, CUSOLVERRF_MATRIX_FORMAT_CSR,
				       CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L));
	if (is_on_device) {
		const struct system a = on_device(s), l = on_device(f.l), u = on_device(f.u);

		MUST(cusolverRfSetupDevice(N, ARRAYS(a), ARRAYS(l), ARRAYS(u), p, q, rf));
	} else {
		MUST(cusolverRfSetupHost(N, ARRAYS(s), ARRAYS(f.l), ARRAYS(f.u), f.p, f.q, rf));
	}
	MUST(cusolverRfAnalyze(rf));
	MUST(cusolverRfSolve(rf, p, q, 1, work, N, next.b, N));
	note_close(s.type, next.b, LD, 1e-9, "before refactoring");
	MUST(cusolverRfResetValues(N, ARRAYS(next), p, q, rf));
	if (!cusolverRfRefactor(rf)) {
		MUST(cusolverRfSolve(rf, p, q, 1, work, N, next.x, N));
		note_close(s.type, next.x, LD, 1e-9, "with new factors");
	}
	MUST(cusolverRfGetNumericBoostReport(rf, &report));
	note_number(report, "boost");
	MUST(cusolverRfResetValues(N, ARRAYS(next), p, q, rf));
	NOTE_STATUS(cusolverRfRefactor(rf));
	SWEEP(cusolverRfSolve, OR_NULL(rf), p, q, VARY(1, -1, 0, 2), work, VARY(N, 9), work,
	      VARY(N, 9));
	MUST(cusolverRfDestroy(rf));
}

RECORDED_CASE(refactoring)
{
	start_dense();
	MUST(cusolverSpCreate(&sp));
	refactor(false, 0);
	refactor(true, 0);
	refactor(true, 1e-3);
	refactor(true, 1e-9);
}

static void note_refactoring_settings(cusolverRfHandle_t rf)
{
	cusolverRfResetValuesFastMode_t fast;
	cusolverRfTriangularSolve_t solve;
	cusolverRfFactorization_t factor;
	cusolverRfUnitDiagonal_t diagonal;
	cusolverRfMatrixFormat_t format;
	double numbers[2];

	MUST(cusolverRfGetMatrixFormat(rf, &format, &diagonal));
	MUST(cusolverRfGetAlgs(rf, &factor, &solve));
	MUST(cusolverRfGetResetValuesFastMode(rf, &fast));
	MUST(cusolverRfGetNumericProperties(rf, &numbers[0], &numbers[1]));
	note_number(100000 + format * 10000 + diagonal * 1000 + factor * 100 + solve * 10 + fast,
		    "settings");
	note_exact(CUDA_R_64F, numbers, 2, "zero and boost");
}

RECORDED_CASE(refactoring_settings)
{
	cusolverRfHandle_t rf;

	MUST(cusolverRfCreate(&rf));
	note_refactoring_settings(rf);
	SWEEP(cusolverRfSetMatrixFormat, OR_NULL(rf), VARY(1, 2), VARY(2, 4, 3));
	SWEEP(cusolverRfSetAlgs, OR_NULL(rf), VARY(1, 2, 0), VARY(2, 1, 3));
	SWEEP(cusolverRfSetResetValuesFastMode, OR_NULL(rf), VARY(1, 2, 1));
	SWEEP(cusolverRfSetNumericProperties, OR_NULL(rf), VARY(1, -1), VARY(2, -1, 3));
	note_refactoring_settings(rf);
	SWEEP(cusolverRfAnalyze, OR_NULL(rf));
	SWEEP(cusolverRfRefactor, OR_NULL(rf));
	SWEEP(cusolverRfDestroy, OR_NULL(rf));
}
