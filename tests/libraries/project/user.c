// SPDX-License-Identifier: MIT
/* A program that uses cuBLAS, rightly or wrongly as its argument says. It prints the last statuses. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define N 256

static const float one = 1, zero;
static cublasHandle_t handle;
static float *a, *c;

static int square(int n)
{
	return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &zero, c,
			   n);
}

static int in_two_streams(int is_ordered)
{
	cudaStream_t streams[2];

	for (int i = 0; i < 2; i++) {
		cudaStreamCreate(&streams[i]);
		cublasSetStream(handle, streams[i]);
		square(N);
		if (is_ordered)
			cudaStreamSynchronize(streams[i]);
	}
	return 0;
}

/* Only the upper triangle of C is ever written. */
static int use_a_triangle(cublasFillMode_t uplo)
{
	cublasSsyrk(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, N, N, &one, a, N, &zero, c, N);
	return cublasSsymv(handle, uplo, N, &one, c, N, a, 1, &zero, a + N, 1);
}

static int fork_under_calls(void)
{
	for (int i = 0; i < 20; i++) {
		int status = square(N);

		if (!fork())
			exit(square(N) != CUBLAS_STATUS_EXECUTION_FAILED);
		if (status || wait(&status) < 0 || status)
			return 1;
	}
	return 0;
}

static int round_upwards(void)
{
	float values[2] = { 1, 0x1p-30f };

	cudaMemcpy(a, values, sizeof(values), cudaMemcpyHostToDevice);
	fesetround(FE_UPWARD);
	cublasSaxpy(handle, 1, &one, a + 1, 1, a, 1);
	cudaMemcpy(values, a, sizeof(values), cudaMemcpyDeviceToHost);
	return values[0] != 1 || fegetround() != FE_UPWARD;
}

static int act(const char *what)
{
	if (!strcmp(what, "overrun"))
		return square(N + 1);
	if (!strcmp(what, "freed"))
		return cudaFree(a) ?: square(N);
	if (!strcmp(what, "race") || !strcmp(what, "ordered"))
		return in_two_streams(what[0] == 'o');
	if (!strcmp(what, "upper") || !strcmp(what, "lower"))
		return use_a_triangle(what[0] == 'u' ? CUBLAS_FILL_MODE_UPPER :
						       CUBLAS_FILL_MODE_LOWER);
	if (!strcmp(what, "scalar"))
		return cudaMemset(c, 0, sizeof(float))					?:
			       cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE) ?:
			       cublasSscal(handle, N, c + 1, a, 1);
	if (!strcmp(what, "short"))
		return cublasSger(handle, N, N, &one, a, 1, a, 1, c, N - 1);
	if (!strcmp(what, "missing"))
		return cublasLoggerConfigure(1, 1, 0, NULL) + cublasLoggerConfigure(1, 1, 0, NULL);
	if (!strcmp(what, "fork"))
		return fork_under_calls();
	if (!strcmp(what, "rounding"))
		return round_upwards();
	for (int i = 0; !strcmp(what, "exit") && i < 500; i++)
		if (square(N) || i == 499)
			exit(i != 499);
	return square(N) ?: square(2);
}

int main(int argc, char **argv)
{
	int status, version;

	if (argc != 2 || cublasCreate(&handle) || cublasGetVersion(handle, &version) ||
	    cudaMalloc((void **)&a, N * N * sizeof(float)) ||
	    cudaMalloc((void **)&c, N * N * sizeof(float)) ||
	    cudaMemset(a, 0, N * N * sizeof(float)))
		return 2;
	status = act(argv[1]);
	printf("%d %d %d\n", version / 10000, status, cudaDeviceSynchronize());
	cudaFree(a);
	cudaFree(c);
	return cublasDestroy(handle);
}
