/* SPDX-License-Identifier: MIT */
/*
 * The dense routines. Each entry point, in any of its types and forms, fills in a problem and gives
 * it to submit() with its routine, which checks it and has LAPACK solve it.
 */
#ifndef VGPU_SOLVER_DENSE_H
#define VGPU_SOLVER_DENSE_H

#include <complex.h>
#include <cusolverDn.h>
#include <lapacke.h>

#include "../solver.h"

struct cusolverDnContext {
	cudaStream_t stream;
	bool may_vary, may_emulate;
};

/* @stride is for a batch. It and @ld count elements. */
struct operand {
	const void *address;
	int64_t ld, stride;
};

/* The fields have LAPACK's meanings. Those that a routine does not have are left 0. */
struct problem {
	cudaDataType type;
	/* Of a 64-bit form: the types of its other operands do not go with @type. */
	bool has_mixed_types;
	int64_t m, n, k, nrhs;
	/* @w has the eigenvalues, the singular values or tau. */
	struct operand a, b, u, v, w;
	const void *pivots;
	bool has_wide_pivots;
	int *info;
	/* Only a few routines look at the size of their workspace. */
	bool lacks_work;

	cublasFillMode_t uplo;
	cublasOperation_t trans;
	cublasSideMode_t side;
	cublasDiagType_t diag;
	cusolverEigMode_t jobz;

	bool is_batch;
	/* The addresses of @a and @b are those of arrays of addresses. */
	bool is_indirect;
	int64_t batch;

	/* Where on the host more results go. The call then waits for them. */
	void *answer;
	union {
		struct {
			cusolverEigType_t itype;
			cusolverEigRange_t range;
			double vl, vu;
			int64_t il, iu;
			bool is_answer_wide;
		} eigen;
		struct {
			/* 'A'll, 'S'ome, 'O'ver A or 'N'one */
			signed char jobu, jobv;
			bool gives_adjoint, has_rank;
		} svd;
		bool has_complex_w;
	};
};

struct routine {
	/* The names of the arguments. A bad one is reported in info by its place among these. */
	const char *arguments;
	/* Gives the name of the first bad argument, or NULL. */
	const char *(*check)(const struct problem *p);
	/* Solves one item of a batch, and gives its info. */
	int (*run)(struct vlib_op *op, const struct problem *p, int64_t item);
	/* The status for a bad argument, if it is not that of an invalid value */
	cusolverStatus_t refusal;
	/* Places are reported as positive numbers. A batch has one info. */
	bool counts_up, shares_info;
	/* Its workspace grows with the square of the size, and LAPACK counts that in 32 bits. */
	bool is_spectral;
};

#define CHECK(name, condition)        \
	do {                          \
		if (!(condition))     \
			return #name; \
	} while (0)

static inline bool spans(int64_t ld, int64_t rows)
{
	return ld >= rows && ld >= 1;
}

static inline int64_t least(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline char uplo_letter(const struct problem *p)
{
	return p->uplo == CUBLAS_FILL_MODE_UPPER ? 'U' : 'L';
}

static inline unsigned int triangle_of(const struct problem *p)
{
	return p->uplo == CUBLAS_FILL_MODE_UPPER ? VLIB_UPPER : VLIB_LOWER;
}

/* LAPACKE's call for the type. Some routines have another name for complex matrices. */
#define LAPACK(type, name, ...) LAPACK_AS(type, name, name, __VA_ARGS__)
#define LAPACK_AS(type, real, complex, ...)                                        \
	(vlib_type_is_complex(type) ? LAPACK_COMPLEX(type, complex, __VA_ARGS__) : \
				      LAPACK_REAL(type, real, __VA_ARGS__))
#define LAPACK_REAL(type, name, ...)                                             \
	((type) == CUDA_R_32F ? LAPACKE_s##name(LAPACK_COL_MAJOR, __VA_ARGS__) : \
				LAPACKE_d##name(LAPACK_COL_MAJOR, __VA_ARGS__))
#define LAPACK_COMPLEX(type, name, ...)                                          \
	((type) == CUDA_C_32F ? LAPACKE_c##name(LAPACK_COL_MAJOR, __VA_ARGS__) : \
				LAPACKE_z##name(LAPACK_COL_MAJOR, __VA_ARGS__))

/* For the entry points, whose parameters have the header's names. */
#define SUBMIT(routine, ...) submit(__func__, handle, &(routine), &(struct problem){ __VA_ARGS__ })
#define GIVE_LWORK(is_valid) give_lwork(__func__, handle, is_valid, lwork)
#define GIVE_SIZES(is_valid)                        \
	(check_query(__func__, handle, is_valid) ?: \
		 give_work_sizes(__func__, device_bytes, host_bytes))
#define HANDLE cusolverDnHandle_t handle
#define HANDLE_64 cusolverDnHandle_t handle, cusolverDnParams_t params
#define SIZES size_t *device_bytes, size_t *host_bytes
#define WORK void *device_work, size_t device_bytes, void *host_work, size_t host_bytes

/* submit.c */

cusolverStatus_t submit(const char *call, cusolverDnHandle_t handle, const struct routine *routine,
			const struct problem *p);
cusolverStatus_t check_query(const char *call, cusolverDnHandle_t handle, bool is_valid);
cusolverStatus_t give_lwork(const char *call, cusolverDnHandle_t handle, bool is_valid, int *lwork);
bool is_solver_type(cudaDataType type);

/* operands.c */

/* A matrix that the host can reach. LAPACK takes the sizes as they are. */
struct matrix {
	cudaDataType type;
	void *data;
	int rows, cols, ld;
	/* Where @data must go back to, if it is a copy, and which part of it */
	void *home;
	int home_ld;
	unsigned int access;
};

/*
 * OpenBLAS reads one step past the end of a complex row or column, and a matrix may be the last
 * thing in its mapping. So LAPACK gets a copy of such a matrix. This access asks for that, and the
 * variable must then be declared with PUT_BACK. Scratch matrices and workspaces have the room.
 */
#define FOR_LAPACK 0x100
#define PUT_BACK __attribute__((cleanup(put_back)))
void put_back(const struct matrix *a);

static inline void *element(const struct matrix *a, int64_t row, int64_t col)
{
	return a->data + (col * a->ld + row) * vlib_type_size(a->type);
}

static inline double complex value_at(const struct matrix *a, int64_t row, int64_t col)
{
	return vlib_load(a->type, element(a, row, col));
}

struct matrix map_operand(struct vlib_op *op, const char *name, unsigned int access,
			  cudaDataType type, struct operand operand, int64_t item, int64_t rows,
			  int64_t cols);
/* @ld is the largest leading dimension that a matrix in it may have. */
void *scratch_work(struct vlib_op *op, cudaDataType type, int64_t count, int64_t ld);
struct matrix scratch_matrix(struct vlib_op *op, cudaDataType type, int rows, int cols);
/* Both fill @to, from the top left of @from or of its conjugate transpose. */
void copy_matrix(const struct matrix *to, const struct matrix *from);
void copy_adjoint(const struct matrix *to, const struct matrix *from);
/* @part is VLIB_UPPER, VLIB_LOWER or 0 for all. */
bool is_finite(const struct matrix *a, unsigned int part);
void fill_with_nan(const struct matrix *a);
/* Enough for the blocked form of a factorisation whose workspace is @n by a block. */
void *block_work(struct vlib_op *op, cudaDataType type, int64_t n, int *lwork);

/* lu.c */

void write_pivots(struct vlib_op *op, const struct problem *p, const int *pivots, int count);

/* settings.c */

/* Notes in a Jacobi method's settings whether it has been used for a batch. */
cusolverStatus_t use_jacobi(const char *call, void *settings, bool is_batch);

#endif
