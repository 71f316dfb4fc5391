// SPDX-License-Identifier: MIT
/* The calls of the old interface that the table does not make. */
#include <cublas.h>
#include <float.h>

#include "trial.h"

RECORDED_CASE(old_interface)
{
	cudaStream_t stream;
	int version;
	float *x;

	NOTE_STATUS(cublasInit());
	NOTE_STATUS(cublasInit());
	MUST(cublasGetVersion(&version));
	note_number(version / 10000, "version");
	NOTE_STATUS(cublasAlloc(0, 4, (void **)&x));
	NOTE_STATUS(cublasAlloc(4, -1, (void **)&x));
	NOTE_STATUS(cublasAlloc(1 << 30, 1 << 30, (void **)&x));
	MUST(cublasAlloc(16, 4, (void **)&x));
	MUST(cublasSetVector(16, 4, host_integers(CUDA_R_32F, 16, 3), 1, x, 1));
	MUST(cudaStreamCreate(&stream));
	NOTE_STATUS(cublasSetKernelStream(stream));
	note_number(cublasSasum(16, x, 1), "sum");
	cublasSgemm('x', 'n', 2, 2, 2, 1, x, 2, x, 2, 0, x + 8, 2);
	NOTE_STATUS(cublasGetError());
	NOTE_STATUS(cublasGetError());
	cublasSgemm('n', 'n', 2, 2, 2, 1, x, 1, x, 2, 0, x + 8, 2);
	cublasSscal(4, 2, x, 1);
	NOTE_STATUS(cublasGetError());
	NOTE_STATUS(cublasFree(x));
	NOTE_STATUS(cublasFree(NULL));
	NOTE_STATUS(cublasShutdown());
	NOTE_STATUS(cublasShutdown());
}

RECORDED_CASE(old_interface_without_init)
{
	float *x = device_integers(CUDA_R_32F, 16, 3);

	cublasSscal(16, 2, x, 1);
	NOTE_STATUS(cublasGetError());
	note_exact(CUDA_R_32F, x, 16, "x");
}

#define NOTE_TRMM(letter, T, type)                                                       \
	do {                                                                             \
		T *a = device_integers(type, 32, 3), *alpha = host_integers(type, 1, 3); \
		cublas##letter##trmm('R', 'L', 'T', 'N', 3, 4, *alpha, a, 4, a + 16, 4); \
		note_exact(type, a, 32, #letter "trmm");                                 \
	} while (0)

RECORDED_CASE(old_interface_specials)
{
	float s[13] = { 3, 4, 0, 0, 2, 3, 4, 1 }, cosine;
	double d[13] = { 3, 4, 0, 0, 2, 3, 4, 1 }, wide_cosine;
	cuComplex c[2] = { { 3, 1 } };
	cuDoubleComplex z[2] = { { 3, 1 } };

	MUST(cublasInit());
	NOTE_TRMM(S, float, CUDA_R_32F);
	NOTE_TRMM(D, double, CUDA_R_64F);
	NOTE_TRMM(C, cuComplex, CUDA_C_32F);
	NOTE_TRMM(Z, cuDoubleComplex, CUDA_C_64F);
	cublasSrotg(s, s + 1, s + 2, s + 3);
	cublasSrotmg(s + 4, s + 5, s + 6, s + 7, s + 8);
	note_close(CUDA_R_32F, s, 13, 8 * FLT_EPSILON, "float");
	cublasDrotg(d, d + 1, d + 2, d + 3);
	cublasDrotmg(d + 4, d + 5, d + 6, d + 7, d + 8);
	note_close(CUDA_R_64F, d, 13, 8 * DBL_EPSILON, "double");
	cublasCrotg(c, make_cuComplex(4, -2), &cosine, c + 1);
	note_close(CUDA_C_32F, c, 2, 8 * FLT_EPSILON, "complex");
	note_close(CUDA_R_32F, &cosine, 1, 8 * FLT_EPSILON, "its cosine");
	cublasZrotg(z, make_cuDoubleComplex(4, -2), &wide_cosine, z + 1);
	note_close(CUDA_C_64F, z, 2, 8 * DBL_EPSILON, "double complex");
	note_close(CUDA_R_64F, &wide_cosine, 1, 8 * DBL_EPSILON, "its cosine");
	MUST(cublasGetError());
}
