// SPDX-License-Identifier: MIT
/* The type in which a call computes, and which types the calls that end in Ex take. */
#include <stdio.h>

#include "blas.h"

static bool is_float(cudaDataType type)
{
	return is_half(type) || vlib_type_real(type) == CUDA_R_32F ||
	       vlib_type_real(type) == CUDA_R_64F;
}

static bool is_absent_or(const struct operand *operand, cudaDataType type)
{
	return !operand->name || operand->type == type;
}

/* Before CUDA 11 a precision was given as a type of element, and those numbers still work. */
static cublasComputeType_t modern(cublasComputeType_t precision)
{
	switch (vlib_type_real((cudaDataType)precision)) {
	case CUDA_R_16F:
		return CUBLAS_COMPUTE_16F;
	case CUDA_R_32F:
		return CUBLAS_COMPUTE_32F;
	case CUDA_R_64F:
		return CUBLAS_COMPUTE_64F;
	case CUDA_R_32I:
		return CUBLAS_COMPUTE_32I;
	default:
		return precision;
	}
}

static bool takes_product(struct call *call)
{
	cublasComputeType_t precision = CUBLAS_COMPUTE_32F;
	cudaDataType scale = call->alpha.type;

	/* A call whose alpha has a type has no computeType. */
	if (scale == UNKNOWN_TYPE) {
		precision = modern(call->computeType);
		scale = scale_type_of(precision, vlib_type_is_complex(call->C.type));
		call->computeType = precision;
	}
	call->alpha.type = scale;
	call->beta.type = scale;
	call->arithmetic = arithmetic_for(scale);
	return call->A.type == call->B.type &&
	       vlib_type_is_complex(scale) == vlib_type_is_complex(call->C.type) &&
	       product_is_supported(call->A.type, call->C.type, precision);
}

static bool takes_rotation(struct call *call, cudaDataType type)
{
	call->c.type = vlib_type_real(call->s.type);
	if (call->routine == &blas_rotg)
		return call->s.type == type && !vlib_type_is_complex(type);
	return call->s.type == type || call->s.type == vlib_type_real(type);
}

static bool takes_vectors(struct call *call, cudaDataType type)
{
	const struct routine *routine = call->routine;
	cudaDataType wide = call->arithmetic;

	if (!is_float(type) || !is_absent_or(&call->x, type) || !is_absent_or(&call->y, type))
		return false;
	if (routine == &blas_nrm2)
		return call->executionType == vlib_type_real(wide) &&
		       call->result.type == vlib_type_real(type);
	if (routine == &blas_amax || routine == &blas_amin || routine == &blas_copy ||
	    routine == &blas_swap)
		return true;
	if (call->executionType != wide)
		return false;
	if (routine == &blas_asum)
		return call->result.type == vlib_type_real(wide);
	if (routine == &blas_rot || routine == &blas_rotg)
		return takes_rotation(call, type);
	if (routine == &blas_rotm || routine == &blas_rotmg)
		return !vlib_type_is_complex(type) && call->param.type == type &&
		       is_absent_or(&call->d2, type) && is_absent_or(&call->x1, type);
	return is_absent_or(&call->result, type) && is_absent_or(&call->alpha, wide);
}

static cublasStatus_t refuse_types(const struct call *call)
{
	char text[256] = "", *end = text;

	for (const struct operand *at = call->operands; at < call->operands + NR_OPERANDS; at++)
		if (at->name && at->type != UNKNOWN_TYPE)
			end += sprintf(end, "%s in %s, ", at->name, vlib_type_name(at->type));
	if (call->computeType)
		sprintf(end, "computeType %d, ", call->computeType);
	else if (call->executionType != UNKNOWN_TYPE)
		sprintf(end, "executionType %s, ", vlib_type_name(call->executionType));
	return UNSUPPORTED(call->name, "with %sthe types do not go together", text);
}

cublasStatus_t call_check_types(struct call *call)
{
	const struct operand *first = call->operands;
	bool is_taken;

	if (call->routine == &blas_rotg)
		call->a.type = call->b.type;
	while (!first->name)
		first++;
	call->arithmetic = arithmetic_for(first->type);
	if (!call->has_types)
		return CUBLAS_STATUS_SUCCESS;
	if (call->routine == &blas_gemm)
		is_taken = takes_product(call);
	else if (call->routine->flags & TAKES_ANY_SIZE)
		is_taken = takes_vectors(call, first->type);
	else
		is_taken = call->A.type == CUDA_C_32F && call->C.type == CUDA_C_32F;
	return is_taken ? CUBLAS_STATUS_SUCCESS : refuse_types(call);
}
