/* SPDX-License-Identifier: MIT */
/*
 * The direct solvers for sparse matrices. A call copies its operands to the host, if they are not
 * there, and computes in the caller's thread, in double precision.
 */
#ifndef VGPU_SOLVER_DIRECT_H
#define VGPU_SOLVER_DIRECT_H

#include <complex.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>
#include <stdlib.h>

#include "../solver.h"

struct cusolverSpContext {
	cudaStream_t stream;
};

static inline void free_at(void *variable)
{
	free(*(void **)variable);
}

/* For a variable that is given up when it goes out of scope. */
#define AUTO_FREE __attribute__((cleanup(free_at)))
#define AUTO_FREE_CSR __attribute__((cleanup(free_csr)))

/* transfer.c */

/* Where a call's arrays are, and the type of their elements */
struct place {
	const char *call;
	bool is_on_device;
	cudaStream_t stream;
	cudaDataType type;
};

/* A matrix as a call names it. */
struct given {
	int rows, cols, nnz, base;
	const int *offsets, *columns;
	const void *values;
	/* It has no values. */
	bool is_pattern;
};

/* A copy whose indices have been checked, and count from 0. A value is one double, or two. */
struct csr {
	int rows, cols;
	int *offsets, *columns;
	void *values;
};

static inline cudaDataType wide_type(cudaDataType type)
{
	return vlib_type_is_complex(type) ? CUDA_C_64F : CUDA_R_64F;
}

/* Starts a call of cusolverSp: checks these, and takes the stream and the base from them. */
cusolverStatus_t take_handle(struct place *place, cusolverSpHandle_t handle);
cusolverStatus_t take_given(struct place *place, cusolverSpHandle_t handle, struct given *a,
			    cusparseMatDescr_t descr);

/* What these read is to be freed, even if they fail. A bad index on the device is a fault. */
cusolverStatus_t read_csr(const struct place *place, const struct given *from, struct csr *a);
cusolverStatus_t read_vector(const struct place *place, const void *from, int count, void **vector);
cusolverStatus_t read_permutation(const struct place *place, const int *from, int count,
				  int **order);
cusolverStatus_t write_vector(const struct place *place, void *to, const void *vector, int count);
/* This adds @base to the indices where they are. */
cusolverStatus_t write_indices(const struct place *place, int *to, int *indices, int64_t count,
			       int base);
void free_csr(struct csr *a);

/* real.c and complex.c, which are both made of factors.h */

enum method {
	BY_LU,
	BY_QR,
	BY_CHOLESKY
};

struct recipe {
	enum method method;
	bool reorders;
	/* For LU: the diagonal is the pivot if it is this part of the largest in its column. */
	double threshold;
	/* The factors are those of A less this many identities. */
	double complex shift;
};

struct factors;

/* What needs memory returns NULL or false if there is none. */
struct arithmetic {
	struct factors *(*factor)(const struct csr *a, const struct recipe *recipe);
	/* The first column whose pivot is not above @tolerance, or -1 */
	int (*find_pivot)(const struct factors *f, double tolerance);
	/* Puts x in the place of b. It is all NaN if the factorisation broke down. */
	bool (*solve)(const struct factors *f, void *b);
	/* For an LU that did not break down: L without its diagonal, U, and the rows' order */
	bool (*extract)(const struct factors *f, struct csr *l, struct csr *u, int **order);
	void (*release)(struct factors *f);
};

extern const struct arithmetic real_arithmetic, complex_arithmetic;

#endif
