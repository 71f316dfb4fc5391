// SPDX-License-Identifier: MIT
/* The calls whose arithmetic rounds: norms, rotations, factorisations and large products. */
#include <complex.h>
#include <cublas_v2.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "trial.h"

#define for_each_call(call, of)                                   \
	for (const struct call *call = calls; call->name; call++) \
		if (!strcmp(call->routine, of))

/* For a result of a few dozen roundings. */
static double tolerance_of(cudaDataType type)
{
	if (type == CUDA_R_16F || type == CUDA_R_16BF)
		return 0x1p-7;
	return 32 * (type == CUDA_R_64F || type == CUDA_C_64F ? DBL_EPSILON : FLT_EPSILON);
}

static void set_fractions(struct trial *trial, const char *name)
{
	cudaDataType type = type_of(trial, name);
	const void *fractions = host_fractions(type, BATCH * ROOM);

	for (size_t i = 0; i < BATCH * ROOM; i++)
		set_element(trial, name, i, get_element(type, fractions, i));
}

static void note_result(const struct trial *trial, const char *name, size_t count, double slack,
			const char *what)
{
	cudaDataType type = type_of(trial, name);

	if (type == CUDA_R_32I)
		note_exact(type, result_of(trial, name), count, "%s %s %s", trial->call->name, what,
			   name);
	else
		note_close(type, result_of(trial, name), count, slack * tolerance_of(type),
			   "%s %s %s", trial->call->name, what, name);
}

RECORDED_CASE(norms)
{
	for_each_call(call, "nrm2")
	{
		struct trial *trial = start_trial(call);
		bool is_double = type_of(trial, "result") == CUDA_R_64F;

		set_value(trial, VALUE, "n", ROOM / 2);
		set_fractions(trial, "x");
		MUST(run_trial(trial));
		note_result(trial, "result", 1, 1, "fractions");
		/* Their squares overflow, and then vanish. */
		set_elements(trial, "x", is_double ? 1e300 : 1e30);
		MUST(run_trial(trial));
		note_result(trial, "result", 1, 1, "large");
		set_elements(trial, "x", is_double ? 1e-300 : 1e-30);
		MUST(run_trial(trial));
		note_result(trial, "result", 1, 1, "small");
	}
}

RECORDED_CASE(special_values)
{
	static const char *const names[] = { "Isamax", "Isamin", "Izamax", "Snrm2",
					     "Sasum",  "Sscal",	 "Zscal",  "Csscal" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct trial *trial = start_trial(find_call(names[i]));

		for (int at = 0; at < 4; at++) {
			fill_operands(trial);
			if (find_parameter(trial->call, SCALAR, "alpha"))
				set_element(trial, "alpha", 0, 0);
			set_element(trial, "x", at % 2 * 4, at < 2 ? NAN : -INFINITY);
			MUST(run_trial(trial));
			note_number(hash_results(trial), "%s with %s at %d", names[i],
				    at < 2 ? "NaN" : "infinity", at % 2 * 2);
		}
	}
}

static void note_scalars(struct trial *trial, int number)
{
	double _Complex all[16] = {};
	size_t count = 0;

	trial->are_scalars_on_device = number % 2;
	MUST(run_trial(trial));
	for_each_parameter(parameter, trial->call) for (int i = 0;
							parameter->kind == OUT &&
							i < (parameter->name[0] == 'p' ? 5 : 1);
							i++) all[count++] =
		get_element(type_of(trial, parameter->name), result_of(trial, parameter->name), i);
	note_close(CUDA_C_64F, all, count,
		   tolerance_of(type_of(trial, trial->call->parameters->name)), "%s %d",
		   trial->call->name, number);
}

RECORDED_CASE(rotations)
{
	static const double _Complex pairs[][2] = {
		{ 3 + I, 4 - 2 * I }, { -4, 3 }, { 0, -2 + I }, { 5, 0 }, { 0, 0 }, { 2, -2 },
	};
	static const double inputs[][4] = {
		{ 2, 3, 4, 1 },	 { 2, 3, 1, 4 },       { 2, 3, 4, 0 },	 { -1, 3, 4, 1 },
		{ 2, -3, 1, 4 }, { 1e-9, 1, 1, 1e-6 }, { 3e8, 1, 2, 1 }, { 0, 1, 1, 1 },
	};
	static const char *const names[] = { "d1", "d2", "x1", "y1" };

	for_each_call(call, "rotg")
	{
		struct trial *trial = start_trial(call);

		for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
			set_element(trial, "a", 0, pairs[i][0]);
			set_element(trial, "b", 0, pairs[i][1]);
			note_scalars(trial, i);
		}
	}
	for_each_call(call, "rotmg")
	{
		struct trial *trial = start_trial(call);

		for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
			for (int n = 0; n < 4; n++)
				set_element(trial, names[n], 0, inputs[i][n]);
			note_scalars(trial, i);
		}
	}
}

/* One large element in each column keeps it well conditioned, and makes the rows change places. */
static struct trial *start_system(const struct call *call, int shift)
{
	struct trial *trial = start_trial(call);

	set_fractions(trial, "A");
	for (int n = 0; n < BATCH; n++)
		for (int j = 0; j < 4; j++)
			set_element(trial, "A", n * ROOM + j * 8 + (j + shift * (n + 1)) % 4,
				    5 - j % 2 * 11);
	return trial;
}

static void note_results(struct trial *trial, const char *what)
{
	MUST(run_trial(trial));
	for_each_parameter(parameter, trial->call) if (parameter->kind >= OUT)
		note_result(trial, parameter->name, BATCH * ROOM, 1, what);
	if (trial->info != 99)
		note_number(trial->info, "%s %s info", trial->call->name, what);
}

/* What the matrices then hold is not defined. */
static void note_singular(struct trial *trial)
{
	for (int i = 0; i < 8; i++)
		set_element(trial, "A", ROOM + 2 * 8 + i, 0);
	MUST(run_trial(trial));
	note_result(trial, "infoArray", BATCH, 1, "singular");
}

static struct trial *start_factors(const struct call *call)
{
	struct trial *trial = start_system(call, 0);

	for (int i = 0; i < BATCH * 4; i++)
		set_element(trial, "pivots", i, i % 4 + 1 + next_random() % (4 - i % 4));
	return trial;
}

RECORDED_CASE(lu)
{
	struct trial *trial;

	for_each_call(call, "getrf")
	{
		trial = start_system(call, 1);
		note_results(trial, "pivoting");
		note_singular(trial);
		trial = start_system(call, 0);
		set_value(trial, OUT, "pivots", true);
		note_results(trial, "without pivoting");
		note_singular(trial);
	}
	for_each_call(call, "getri")
	{
		trial = start_factors(call);
		note_results(trial, "pivoting");
		set_value(trial, IN, "pivots", true);
		note_results(trial, "without pivoting");
		note_singular(trial);
	}
	for_each_call(call, "getrs")
	{
		trial = start_factors(call);
		for (int op = 0; op < 3; op++) {
			set_value(trial, ENUM, "transa", op);
			note_results(trial, "pivoting");
		}
		set_value(trial, IN, "pivots", true);
		note_results(trial, "without pivoting");
	}
	for_each_call(call, "matinv")
	{
		trial = start_system(call, 1);
		note_results(trial, "regular");
		note_singular(trial);
		set_value(trial, VALUE, "n", 33);
		set_value(trial, LD, "A", 33);
		set_value(trial, LD, "C", 33);
		NOTE_STATUS(probe_trial(trial));
	}
}

RECORDED_CASE(qr)
{
	struct trial *trial;

	for_each_call(call, "geqrf")
	{
		trial = start_system(call, 1);
		note_results(trial, "tall");
		set_value(trial, VALUE, "m", 3);
		note_results(trial, "wide");
	}
	for_each_call(call, "gels")
	{
		trial = start_system(call, 1);
		note_results(trial, "tall");
		note_singular(trial);
		set_value(trial, OUT, "infoArray", true);
		NOTE_STATUS(run_trial(trial));
		set_value(trial, VALUE, "m", 3);
		NOTE_STATUS(run_trial(trial));
	}
}

/* Of a size that takes several threads, and with the accuracy that each precision promises. */
static void note_large_product(cudaDataType input, cudaDataType output,
			       cublasComputeType_t precision, double tolerance)
{
	enum {
		M = 132,
		N = 72,
		K = 200
	};
	void *a = device_fractions(input, M * K), *b = device_fractions(input, K * N);
	void *c = device_fractions(output, M * N);
	cudaDataType scale = precision == CUBLAS_COMPUTE_16F || type_size(output) > 2 ? output :
											CUDA_R_32F;
	cuDoubleComplex scalars[2];

	put_element(scale, &scalars[0], 0, 0.75);
	put_element(scale, &scalars[1], 0, -0.5);
	MUST(cublasGemmEx(handle(), CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &scalars[0], a, input, K, b,
			  input, K, &scalars[1], c, output, M, precision, CUBLAS_GEMM_DEFAULT));
	note_close(output, c, M * N, tolerance, "%d to %d with %d", input, output, precision);
}

RECORDED_CASE(large_products)
{
	note_large_product(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 8 * FLT_EPSILON);
	note_large_product(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, 8 * DBL_EPSILON);
	note_large_product(CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F, 8 * FLT_EPSILON);
	note_large_product(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, 0x1p-10);
	note_large_product(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 16 * FLT_EPSILON);
	note_large_product(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, 0x1p-12);
	note_large_product(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, 0x1p-9);
	note_large_product(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, 0x1p-8);
}

RECORDED_CASE(integer_products)
{
	enum {
		M = 36,
		N = 20,
		K = 2048
	};
	void *a = device_integers(CUDA_R_8I, M * K, 127),
	     *b = device_integers(CUDA_R_8I, K * N, 127);
	void *c = device_integers(CUDA_R_32I, M * N, 1000);

	/* The last one overflows. */
	for (int alpha = 1; alpha <= 1 << 16; alpha <<= 8) {
		MUST(cublasGemmEx(handle(), CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &alpha, a, CUDA_R_8I,
				  K, b, CUDA_R_8I, K, &(int){ 1 }, c, CUDA_R_32I, M,
				  CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
		note_exact(CUDA_R_32I, c, M * N, "alpha %d", alpha);
	}
	for (int i = 0; i < 4; i++)
		note_number(cublasGemmEx(handle(), CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, &(int){ 1 },
					 a + (i == 0), CUDA_R_8I, 8 + (i == 1), b + 2 * (i == 2),
					 CUDA_R_8I, 8 + 2 * (i == 3), &(int){ 0 }, c, CUDA_R_32I, M,
					 CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT),
			    "not a multiple of 4");
}

static bool is_near(const float *result, double exact)
{
	return fabs(*(float *)to_host(result, sizeof(*result)) - exact) < 1e-4 * exact;
}

/* Tenths that are added one after another come out wrong by a hundredth. */
RECORDED_CASE(long_sums_stay_accurate)
{
	enum {
		K = 1 << 20
	};
	float *tenths = host_integers(CUDA_R_32F, 2 * K, 0), *c = device_integers(CUDA_R_32F, 4, 0);
	const float one = 1, zero = 0;
	float sum;

	for (int i = 0; i < 2 * K; i++)
		tenths[i] = 0.1f;
	tenths = to_device(tenths, 2 * K * sizeof(*tenths));
	for (int step = 1; step <= 2; step++) {
		MUST(cublasSasum(handle(), K, tenths, step, &sum));
		EXPECT(is_near(&sum, 0.1 * K));
		MUST(cublasSdot(handle(), K, tenths, step, tenths, step, &sum));
		EXPECT(is_near(&sum, 0.01 * K));
	}
	MUST(cublasSgemv(handle(), CUBLAS_OP_N, 2, K, &one, tenths, 2, tenths, 1, &zero, c, 1));
	EXPECT(is_near(c, 0.01 * K));
	MUST(cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, K, &one, tenths, 2, tenths, K,
			 &zero, c, 2));
	EXPECT(is_near(c, 0.01 * K));
}

static double _Complex operand_at(const void *matrix, int ld, cublasOperation_t op, int row,
				  int column)
{
	double _Complex value = get_element(CUDA_C_32F, matrix,
					    op ? row * ld + column : column * ld + row);

	return op == CUBLAS_OP_C ? conj(value) : value;
}

/* Such sums are taken in pieces, each of which must start at the right terms. */
RECORDED_CASE(long_sums_have_each_term)
{
	enum {
		K = 17001,
		SIDE = 3
	};
	const cudaDataType type = CUDA_C_32F;
	cuComplex *a = host_integers(type, SIDE * K, 2), *b = host_integers(type, SIDE * K, 2);
	cuComplex *old = host_integers(type, SIDE * SIDE, 9), alpha = { 2, -1 }, beta = { 0, 1 },
		  dot;
	cuComplex *on_a = to_device(a, SIDE * K * sizeof(*a)),
		  *on_b = to_device(b, SIDE * K * sizeof(*b));
	double _Complex sum = 0;

	for (int i = 0; i < 9; i++) {
		cublasOperation_t op_a = i / 3, op_b = i % 3;
		int lda = op_a ? K : SIDE, ldb = op_b ? SIDE : K;
		cuComplex *c = to_device(old, SIDE * SIDE * sizeof(*old));
		/* The last column comes from gemv, which cannot conjugate its vector. */
		int columns = op_b == CUBLAS_OP_C ? SIDE : SIDE - 1;

		MUST(cublasCgemm(handle(), op_a, op_b, SIDE, columns, K, &alpha, on_a, lda, on_b,
				 ldb, &beta, c, SIDE));
		if (columns < SIDE)
			MUST(cublasCgemv(handle(), op_a, lda, op_a ? SIDE : K, &alpha, on_a, lda,
					 on_b + columns * (op_b ? 1 : ldb), op_b ? ldb : 1, &beta,
					 c + columns * SIDE, 1));
		c = to_host(c, SIDE * SIDE * sizeof(*c));
		for (int at = 0; at < SIDE * SIDE; at += 2) {
			double _Complex exact = I * get_element(type, old, at);

			for (int k = 0; k < K; k++)
				exact += (2 - I) * operand_at(a, lda, op_a, at % SIDE, k) *
					 operand_at(b, ldb, op_b, k, at / SIDE);
			EXPECT(get_element(type, c, at) == exact);
		}
	}
	MUST(cublasCdotc(handle(), K, on_a, 2, on_b, 3, &dot));
	for (int k = 0; k < K; k++)
		sum += conj(get_element(type, a, 2 * k)) * get_element(type, b, 3 * k);
	EXPECT(get_element(type, &dot, 0) == sum);
}

/* OpenBLAS's own routines add up short runs of terms, so their error shows only in longer sums. */
RECORDED_CASE(long_updates_stay_accurate)
{
	enum {
		K = 1 << 24
	};
	float *tenths = malloc(K * sizeof(*tenths)), *c = device_integers(CUDA_R_32F, 1, 0);
	const float one = 1, zero = 0, *a;

	for (int i = 0; i < K; i++)
		tenths[i] = 0.1f;
	a = to_device(tenths, K * sizeof(*tenths));
	free(tenths);
#define SHAPE handle(), CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T, 1, K, &one, a, K
	MUST(cublasSsyrk(SHAPE, &zero, c, 1));
	EXPECT(is_near(c, 0.01 * K));
	MUST(cublasSsyr2k(SHAPE, a, K, &zero, c, 1));
	EXPECT(is_near(c, 0.02 * K));
	MUST(cublasSsyrkx(SHAPE, a, K, &zero, c, 1));
	EXPECT(is_near(c, 0.01 * K));
#undef SHAPE
}

/* Each routine in turn adds to @c the terms from @first to @end. The sums are exact. */
static void update_each_way(cublasFillMode_t uplo, bool transposes, const cuComplex *a,
			    const cuComplex *b, int ld, int first, int end, cuComplex *c)
{
	const cuComplex alpha = { 2, -1 }, beta = { first ? 1 : 2 };
	cublasOperation_t plain = transposes ? CUBLAS_OP_T : CUBLAS_OP_N,
			  adjoint = transposes ? CUBLAS_OP_C : CUBLAS_OP_N;
	int k = end - first;

	a += first * (transposes ? 1 : ld);
	b += first * (transposes ? 1 : ld);
	MUST(cublasCsyrk(handle(), uplo, plain, 3, k, &alpha, a, ld, &beta, c, 3));
	MUST(cublasCherk(handle(), uplo, adjoint, 3, k, &alpha.x, a, ld, &beta.x, c + 9, 3));
	MUST(cublasCsyr2k(handle(), uplo, plain, 3, k, &alpha, a, ld, b, ld, &beta, c + 18, 3));
	MUST(cublasCher2k(handle(), uplo, adjoint, 3, k, &alpha, a, ld, b, ld, &beta.x, c + 27, 3));
}

/* An update that is taken in pieces gives what two shorter ones do, which are not. */
RECORDED_CASE(long_updates_have_each_term)
{
	const int k = 17001, count = 36;
	const cudaDataType type = CUDA_C_32F;
	const cuComplex *a = device_integers(type, 3 * k, 2), *b = device_integers(type, 3 * k, 2);
	const size_t size = count * sizeof(*a);
	const void *old = host_integers(type, count, 9);

	for (int i = 0; i < 4; i++) {
		cuComplex *whole = to_device(old, size), *halves = to_device(old, size);
		int ld = i % 2 ? k : 3;

		update_each_way(i / 2, i % 2, a, b, ld, 0, k, whole);
		update_each_way(i / 2, i % 2, a, b, ld, 0, k / 2, halves);
		update_each_way(i / 2, i % 2, a, b, ld, k / 2, k, halves);
		EXPECT(hash_exact(type, to_host(whole, size), count) ==
		       hash_exact(type, to_host(halves, size), count));
	}
}

/* The host cannot write to these, so they are tried only on vgpu. */
RECORDED_CASE(host_results_on_the_device)
{
	void *memory = device_integers(CUDA_R_32F, 4, 0);
	void *list = to_device(&memory, sizeof(memory));

	if (!is_replaying())
		return;
#define REFUSED(name, ...) \
	EXPECT(cublas##name(handle(), __VA_ARGS__) == CUBLAS_STATUS_INVALID_VALUE)
	REFUSED(SgetrsBatched, CUBLAS_OP_N, 1, 1, list, 1, NULL, list, 1, memory, 1);
	REFUSED(SgeqrfBatched, 1, 1, list, 1, list, memory, 1);
	REFUSED(SgelsBatched, CUBLAS_OP_N, 1, 1, 1, list, 1, list, 1, memory, NULL, 1);
	REFUSED(GetStream, memory);
	REFUSED(GetVersion, memory);
#undef REFUSED
}

/* Exact, but past the sizes by which vgpu's own loops cut a matrix up. */
RECORDED_CASE(large_triangles_and_sums)
{
	enum {
		N = 150,
		K = 70,
		ALL = N * N
	};
	cuComplex *a = device_integers(CUDA_C_32F, ALL, 2),
		  *b = device_integers(CUDA_C_32F, ALL, 2);
	cuComplex *c = device_integers(CUDA_C_32F, ALL, 2), alpha = { 2, -1 }, beta = { 0, 1 };

	for (int i = 0; i < 4; i++) {
		MUST(cublasCsyrkx(handle(), i % 2, i / 2, N, K, &alpha, a, N, b, N, &beta, c, N));
		note_exact(CUDA_C_32F, c, ALL, "syrkx");
		MUST(cublasCherkx(handle(), i % 2, i / 2 * 2, N, K, &alpha, a, N, b, N, &beta.y, c,
				  N));
		note_exact(CUDA_C_32F, c, ALL, "herkx");
		MUST(cublasCgeam(handle(), i % 3, i / 2, N - 1, K, &alpha, a, N, &beta, b, N, c,
				 N));
		note_exact(CUDA_C_32F, c, ALL, "geam");
	}
}
