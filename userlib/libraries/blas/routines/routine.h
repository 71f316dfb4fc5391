/* SPDX-License-Identifier: MIT */
/*
 * A routine is what the calls of a family do, such as gemm for cublasSgemm() and cublasGemmEx(). An
 * entry point only fills in a struct call. The routine says what shapes its operands have, and
 * computes one problem; checks, batches and conversions are the same for all.
 */
#ifndef VGPU_BLAS_ROUTINE_H
#define VGPU_BLAS_ROUTINE_H

#include "../shared/arithmetic.h"
#include "../shared/operand.h"

#define NR_OPERANDS 8

/* clang-format off */
/* The operands, by the names that <cublas/calls.h> gives them. No call has two names of one line. */
#define OPERANDS(T, all)					\
	union {							\
		struct {					\
			union { T A, a, d1; };			\
			union { T B, b, d2, AP, tau; };		\
			union { T C, x1; };			\
			union { T x, y1, pivots; };		\
			union { T y, infoArray; };		\
			union { T result, param; };		\
			union { T alpha, c; };			\
			union { T beta, s; };			\
		};						\
		T all[NR_OPERANDS];				\
	}
/* clang-format on */

/* What a call lacks is zero, but for a @batchCount of 1. An operand that it lacks has no name. */
struct call {
	const char *name;
	const struct routine *routine;
	OPERANDS(struct operand, operands);
	int64_t m, n, k, kl, ku, nrhs, batchCount;
	cublasOperation_t transa, transb;
	cublasFillMode_t uplo;
	cublasSideMode_t side;
	cublasDiagType_t diag;
	cudaDataType executionType;
	cublasComputeType_t computeType;
	cublasGemmAlgo_t algo;
	int *info;
	/* The program has named some types. */
	bool has_types;

	/* The rest is worked out from those. */
	bool are_scalars_on_device;
	/* It succeeds, and does nothing. */
	bool is_empty;
	cudaDataType arithmetic;
	struct vlib_scalar scalars[2];
	/* The matrix of rotm, if the host has given it. */
	double rotation[5];
};

/* One problem of a call, as BLAS takes it. */
struct problem {
	struct vlib_op *op;
	const struct call *call;
	cudaDataType type;
	OPERANDS(struct view, views);
	int m, n, k, kl, ku, nrhs;
	char transa, transb, uplo, side, diag;
	/* Alpha and beta. Where they are scalars, their views point to them too. */
	double _Complex scalars[2];
};

enum routine_flags {
	/* Of level 1: no size or increment is wrong. */
	TAKES_ANY_SIZE = 1 << 0,
	TAKES_ZERO_INCREMENT = 1 << 1,
	/* A matrix with no rows may have an ld of 0. */
	TAKES_ZERO_LD = 1 << 2,
	/*
	 * It adds alpha times something to beta times its output, so with an alpha of 0 it reads no
	 * input. A routine that has no beta either keeps its output or replaces it.
	 */
	SCALES = 1 << 3,
	REPLACES = 1 << 4,
	/* The diagonal of its output is real. */
	HERMITIAN = 1 << 5,
	/* It adds alpha times A and beta times B, and reads neither if its factor is 0. */
	ADDS = 1 << 6,
};

struct routine {
	/* Gives each operand its shape and access, and makes the checks that are its alone. */
	cublasStatus_t (*shape)(struct call *call);
	void (*solve)(struct problem *problem);
	unsigned int flags;
};

#define DECLARE_ROUTINE(name, which, list, T, R) extern const struct routine blas_##which;
__BLAS_CALLS(DECLARE_ROUTINE, DECLARE_ROUTINE, DECLARE_ROUTINE, DECLARE_ROUTINE, DECLARE_ROUTINE,
	     DECLARE_ROUTINE)

static inline void shape_matrix(struct operand *operand, int64_t rows, int64_t columns,
				unsigned int access)
{
	operand->rows = rows;
	operand->columns = columns;
	operand->access = access;
	if (!operand->has_ld)
		operand->ld = rows;
}

/* @rows and @columns are those of op(A). */
static inline void shape_transposed(struct operand *operand, cublasOperation_t op, int64_t rows,
				    int64_t columns)
{
	shape_matrix(operand, op ? columns : rows, op ? rows : columns, VLIB_READ);
}

static inline void shape_vector(struct operand *operand, int64_t count, unsigned int access)
{
	shape_matrix(operand, 1, count, access);
	operand->is_vector = true;
}

/* For what is not computed on, such as pivots. Those of a batch lie one after the other. */
static inline void shape_list(struct operand *operand, int64_t count, unsigned int access)
{
	shape_matrix(operand, count, 1, access);
	operand->stride = count;
	operand->keeps_type = true;
}

/* A triangle of order n by columns, as a matrix whose sides are at most about n. */
static inline void shape_packed(struct operand *operand, int64_t n, unsigned int access)
{
	shape_matrix(operand, n | 1, n / 2 + n % 2, access);
}

static inline unsigned int triangle_of(const struct call *call)
{
	return (call->uplo == CUBLAS_FILL_MODE_UPPER ? VLIB_UPPER : VLIB_LOWER) |
	       (call->diag == CUBLAS_DIAG_UNIT ? VLIB_NO_DIAGONAL : 0);
}

/* Multiplies a matrix, or the triangle of it that @access names. A factor of 0 also clears NaNs. */
void scale_view(const struct view *view, cudaDataType type, int64_t rows, int64_t columns,
		unsigned int access, double _Complex factor);
void make_diagonal_real(const struct view *view, cudaDataType type, int64_t n);

/* The arguments of BLAS for an operand or a scalar of the problem p. */
#define MATRIX(name) p->name.data, &p->name.ld
#define VECTOR(name) MATRIX(name)
#define ALPHA p->alpha.data
#define BETA p->beta.data

#endif
