// SPDX-License-Identifier: MIT
/* The checks that all routines have. */
#include <limits.h>

#include "blas.h"

struct bounded {
	const char *name;
	int64_t value, most;
};

#define BOUNDED(field, most) { #field, call->field, most }

static cublasStatus_t check_values(const struct call *call)
{
	const struct bounded enums[] = {
		BOUNDED(transa, CUBLAS_OP_C),	  BOUNDED(transb, CUBLAS_OP_C),
		BOUNDED(side, CUBLAS_SIDE_RIGHT), BOUNDED(uplo, CUBLAS_FILL_MODE_UPPER),
		BOUNDED(diag, CUBLAS_DIAG_UNIT),
	}, sizes[] = {
		BOUNDED(m, INT_MAX),  BOUNDED(n, INT_MAX),  BOUNDED(k, INT_MAX),
		BOUNDED(kl, INT_MAX), BOUNDED(ku, INT_MAX), BOUNDED(nrhs, INT_MAX),
		BOUNDED(batchCount, INT64_MAX),
	};

	for (size_t i = 0; i < ARRAY_SIZE(enums); i++)
		if (enums[i].value < 0 || enums[i].value > enums[i].most)
			return INVALID(call->name, "%s cannot be %d", enums[i].name,
				       (int)enums[i].value);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		if (sizes[i].value < 0)
			return INVALID(call->name, "%s is negative", sizes[i].name);
		if (sizes[i].value > sizes[i].most)
			return UNSUPPORTED(call->name,
					   "%s is above %d, the most that OpenBLAS takes",
					   sizes[i].name, INT_MAX);
	}
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_step(const struct call *call, const struct operand *operand)
{
	unsigned int flags = call->routine->flags;
	int64_t least = operand->rows ?: !(flags & TAKES_ZERO_LD);

	if (!operand->access || !operand->has_ld || (flags & TAKES_ANY_SIZE))
		return CUBLAS_STATUS_SUCCESS;
	if (operand->is_vector && !operand->ld && !(flags & TAKES_ZERO_INCREMENT))
		return INVALID(call->name, "inc%s is 0", operand->name);
	if (!operand->is_vector && operand->ld < least)
		return INVALID(call->name,
			       "the leading dimension of %s is %lld, and must be at least %lld",
			       operand->name, (long long)operand->ld, (long long)least);
	if (operand->rows > INT_MAX)
		return UNSUPPORTED(call->name, "%s has over %d rows", operand->name, INT_MAX);
	return CUBLAS_STATUS_SUCCESS;
}

static bool take_scalar(struct call *call, const struct operand *given, struct vlib_scalar *scalar)
{
	return !given->name || given->access ||
	       vlib_scalar_init(scalar, call->name, given->name, given->address, given->type,
				call->are_scalars_on_device);
}

/* Routines other than these two fault on a NULL operand, when they run. */
static cublasStatus_t check_pointers(const struct call *call)
{
	bool is_strict = call->routine == &blas_gemm || call->routine == &blas_gemv;
	bool has_inputs = call->A.rows && call->A.columns &&
			  (call->scalars[0].is_on_device || call->scalars[0].value);

	for (const struct operand *at = call->operands; at < call->operands + NR_OPERANDS; at++) {
		bool is_needed = is_strict ? (at->access & VLIB_WRITE) || has_inputs :
					     at->is_on_host;

		if (at->access && is_needed && !at->address)
			return INVALID(call->name, "%s is NULL", at->name);
	}
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t call_check(struct call *call)
{
	cublasStatus_t status = call_check_types(call) ?: call->routine->shape(call);

	if (!status)
		status = check_values(call);
	for (size_t i = 0; i < NR_OPERANDS && !status; i++)
		status = check_step(call, &call->operands[i]);
	call->is_empty |= !call->batchCount;
	if (status || call->is_empty)
		return status;
	if (!take_scalar(call, &call->alpha, &call->scalars[0]) ||
	    !take_scalar(call, &call->beta, &call->scalars[1]))
		return CUBLAS_STATUS_INVALID_VALUE;
	return check_pointers(call);
}
