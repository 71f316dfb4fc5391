// SPDX-License-Identifier: MIT
/* Matrices that are large enough for LAPACK's blocked and threaded code, and a graph. */
#include "dense.h"

#define TYPE CUDA_R_64F
#define M 210
#define N 150
#define SIZE (WORK_BYTES / (int)sizeof(double))

static double *heavy_diagonal(void)
{
	double *a = host_fractions(TYPE, M * N);

	for (int i = 0; i < N; i++)
		a[i * (M + 1)] += 30;
	return to_device(a, sizeof(double[M * N]));
}

static void note_all(const double *a, int count, const char *label)
{
	note_info(1, label);
	note_close(TYPE, a, count, tolerance(TYPE), "%s", label);
}

RECORDED_CASE(large)
{
	double *a, *b = device_fractions(TYPE, M * N), *w = device_fractions(TYPE, N);
	int *pivots = device_integers(CUDA_R_32I, N, 1);

	start_dense();
	a = heavy_diagonal();
	MUST(cusolverDnDgetrf(handle, M, N, a, M, work, NULL, info));
	note_all(a, M * N, "getrf without pivots");
	a = device_fractions(TYPE, M * N);
	MUST(cusolverDnDgetrf(handle, M, N, a, M, work, pivots, info));
	note_all(a, M * N, "getrf");
	a = heavy_diagonal();
	MUST(cusolverDnDsytrf(handle, LOWER, N, a, M, pivots, work, SIZE, info));
	note_all(a, M * N, "sytrf");
	a = device_fractions(TYPE, M * N);
	MUST(cusolverDnDgeqrf(handle, M, N, a, M, w, work, SIZE, info));
	MUST(cusolverDnDormqr(handle, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, M, N, N, a, M, w, b, M, work,
			      SIZE, info));
	note_all(b, M * N, "ormqr");
	MUST(cusolverDnDorgqr(handle, M, N, N, a, M, w, work, SIZE, info));
	note_all(a, M * N, "orgqr");
	MUST(cusolverDnDsyevd(handle, VECTORS, UPPER, N, a, M, w, work, SIZE, info));
	note_all(w, N, "syevd");
	MUST(cusolverDnDgesvd(handle, 'O', 'S', M, N, b, M, w, NULL, 1, a, N, work, SIZE, NULL,
			      info));
	note_all(w, N, "gesvd");
}

RECORDED_CASE(captured)
{
	double *a = heavy_diagonal(), *b = device_fractions(TYPE, N);
	cudaGraphExec_t exec;
	cudaStream_t stream;
	cudaGraph_t graph;

	start_dense();
	MUST(cudaStreamCreate(&stream));
	MUST(cusolverDnSetStream(handle, stream));
	MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
	MUST(cusolverDnDpotrf(handle, LOWER, N, a, M, work, SIZE, info));
	MUST(cusolverDnDpotrs(handle, LOWER, N, 1, a, M, b, N, info));
	MUST(cudaStreamEndCapture(stream, &graph));
	note_close(TYPE, b, N, tolerance(TYPE), "before the launch");
	MUST(cudaGraphInstantiate(&exec, graph, 0));
	MUST(cudaGraphLaunch(exec, stream));
	note_all(b, N, "after it");
}
