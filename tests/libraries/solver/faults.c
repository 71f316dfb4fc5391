// SPDX-License-Identifier: MIT
/* Indices and pointers in device memory that are wrong. What a GPU does with them is chance. */
#include <cusolverSp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "dense.h"

#define TYPE CUDA_R_64F
#define ON_DEVICE(T, ...) to_device((T[]){ __VA_ARGS__ }, sizeof((T[]){ __VA_ARGS__ }))

#define FAULT_CASE(name, call)                                              \
	RECORDED_CASE(name)                                                 \
	{                                                                   \
		if (!is_replaying())                                        \
			return;                                             \
		start_dense();                                              \
		call;                                                       \
		EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress); \
	}

static void solve_sparse(int *offsets, int *columns)
{
	cusparseMatDescr_t descr;
	cusolverSpHandle_t sp;
	int position, bad[] = { 0, 2 };
	double x[] = { 1, 1 };

	MUST(cusolverSpCreate(&sp));
	MUST(cusparseCreateMatDescr(&descr));
	/* On the host it is an argument like any other. */
	EXPECT(cusolverSpDcsrlsvqrHost(sp, 2, 2, descr, x, (int[]){ 0, 1, 2 }, bad, x, 0, 0, x,
				       &position) == CUSOLVER_STATUS_INVALID_VALUE);
	EXPECT(cusolverSpDcsrlsvqr(sp, 2, 2, descr, general(TYPE), offsets, columns, general(TYPE),
				   0, 0, work, &position) == CUSOLVER_STATUS_EXECUTION_FAILED);
}

FAULT_CASE(bad_pivot, cusolverDnDgetrs(handle, CUBLAS_OP_N, 3, 1, general(TYPE), LD,
				       ON_DEVICE(int, 1, 4, 3), general(TYPE), LD, info))
FAULT_CASE(bad_pivot_pair,
	   cusolverDnXsytrs(handle, LOWER, 3, 1, TYPE, general(TYPE), LD,
			    ON_DEVICE(int64_t, 1, 2, -3), TYPE, general(TYPE), LD, WORK, info))
FAULT_CASE(bad_batch,
	   cusolverDnDpotrfBatched(handle, LOWER, 3, ON_DEVICE(void *, general(TYPE), &lwork), LD,
				   info, 2))
FAULT_CASE(bad_leading_dimension,
	   cusolverDnDgeqrf(handle, 3, 3, general(TYPE), 1 << 24, general(TYPE), work, 64, info))
FAULT_CASE(bad_offset, solve_sparse(ON_DEVICE(int, 0, 3, 2), ON_DEVICE(int, 0, 1)))
FAULT_CASE(bad_column, solve_sparse(ON_DEVICE(int, 0, 1, 2), ON_DEVICE(int, 0, -1)))

#define REFUSED(name, ...) EXPECT(cusolver##name(__VA_ARGS__) == CUSOLVER_STATUS_INVALID_VALUE)

RECORDED_CASE(host_results_on_the_device)
{
	double *a, *b, *u, *v;
	cusparseMatDescr_t descr;
	cusolverSpHandle_t sp;

	if (!is_replaying())
		return;
	start_dense();
	a = general(TYPE);
	b = general(TYPE);
	u = general(TYPE);
	v = general(TYPE);
	REFUSED(DnDsyevdx, handle, VECTORS, CUSOLVER_EIG_RANGE_ALL, LOWER, 3, a, LD, 0, 0, 0, 0,
		info, b, work, 64, info);
	REFUSED(DnDgesvdaStridedBatched, handle, VECTORS, 2, 3, 3, a, LD, AREA, b, LD, u, LD, AREA,
		v, LD, AREA, work, 64, info, work, 1);
	REFUSED(DnXgesvdp, handle, params, VECTORS, 0, 3, 3, TYPE, a, LD, TYPE, b, TYPE, u, LD,
		TYPE, v, LD, TYPE, WORK, info, work);
	REFUSED(DnDDgels, handle, 3, 3, 1, a, LD, b, LD, u, LD, work, WORK_BYTES, info, info);
	REFUSED(DnDpotrf_bufferSize, handle, LOWER, 3, a, LD, info);
	MUST(cusolverSpCreate(&sp));
	MUST(cusparseCreateMatDescr(&descr));
	REFUSED(SpDcsrlsvqr, sp, 1, 1, descr, a, ON_DEVICE(int, 0, 1), ON_DEVICE(int, 0), b, 0, 0,
		u, info);
	MUST(cudaDeviceSynchronize());
}

/* OpenBLAS reads past the end of complex vectors. Nothing follows this matrix in its mapping. */
RECORDED_CASE(at_end_of_mapping)
{
	const size_t page = sysconf(_SC_PAGESIZE), size = sizeof(cuDoubleComplex[AREA]);
	cuDoubleComplex *a, *whole;
	char *memory;

	if (!is_replaying())
		return;
	start_dense();
	memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	MUST(mprotect(memory + page, page, PROT_NONE));
	MUST(cudaHostRegister(memory, page, cudaHostRegisterDefault));
	a = (void *)(memory + page - size);
	whole = definite(CUDA_C_64F, LD, LD);
	for (cublasFillMode_t uplo = LOWER; uplo <= UPPER; uplo++) {
		MUST(cudaMemcpy(a, whole, size, cudaMemcpyDefault));
		MUST(cusolverDnZpotrf(handle, uplo, LD, a, LD, work, 64, info));
		MUST(cusolverDnZpotri(handle, uplo, LD, a, LD, work, 64, info));
		MUST(cusolverDnZsytrf(handle, uplo, LD, a, LD, work, work, 64, info));
		MUST(cusolverDnZheevd(handle, VECTORS, uplo, LD, a, LD, work, work, 64, info));
		MUST(cudaDeviceSynchronize());
		/* The vectors have come back. */
		for (int j = 0; j < LD; j++) {
			double norm = 0;

			for (int i = 0; i < LD; i++)
				norm = hypot(norm, cuCabs(a[j * LD + i]));
			EXPECT(fabs(norm - 1) < 1e-12);
		}
	}
}
