// SPDX-License-Identifier: MIT
/* cublasLtMatrixTransform: C = alpha op(A) + beta op(B), each in a type and an order of its own. */
#include <math.h>

#include "../blas/shared/sum.h"
#include "lt.h"

struct transform {
	struct operand inputs[2], C;
	struct vlib_scalar factors[2];
	/* They have no factors and no views yet. */
	struct term terms[2];
	int64_t batch_count;
	cudaDataType arithmetic;
};

static const char *const factor_names[] = { "alpha", "beta" };

/* Unlike a product, a transform makes bytes as a cast in C does. */
static void cut_to_bytes(const struct view *view, int64_t count)
{
	float *elements = view->data;

	for (int64_t i = 0; i < count; i++)
		elements[i] = isfinite(elements[i]) ? (int8_t)(int)fmodf(elements[i], 256) : 0;
}

static void run(struct vlib_op *op, const void *arguments)
{
	const struct transform *transform = arguments;
	struct term terms[2] = { transform->terms[0], transform->terms[1] };
	cudaDataType type = transform->arithmetic;

	for (int i = 0; i < 2; i++)
		if (transform->inputs[i].access)
			terms[i].factor = vlib_scalar_value(op, factor_names[i],
							    &transform->factors[i]);
	for (int64_t problem = 0; problem < transform->batch_count; problem++) {
		const void *mark = vlib_scratch_mark(op);
		struct view sum;

		for (int i = 0; i < 2; i++)
			if (terms[i].factor)
				terms[i].view = view_open(op, &transform->inputs[i], problem, type);
		sum = view_open(op, &transform->C, problem, type);
		add_terms(&sum, type, transform->C.rows, transform->C.columns, terms);
		if (transform->C.type == CUDA_R_8I)
			cut_to_bytes(&sum, transform->C.rows * transform->C.columns);
		view_close(&transform->C, &sum, type);
		vlib_scratch_release(op, mark);
	}
}

static bool is_short_float(cudaDataType type)
{
	return is_half(type) || type == CUDA_R_32F;
}

static bool takes_types(cudaDataType from, cudaDataType to, cudaDataType scale)
{
	cudaDataType real = vlib_type_real(scale);

	if (from == to && from == scale)
		return is_half(scale) || real == CUDA_R_32F || real == CUDA_R_64F ||
		       scale == CUDA_R_32I;
	return scale == CUDA_R_32F &&
	       ((is_short_float(from) && is_short_float(to)) || (from == to && from == CUDA_R_8I));
}

struct input {
	const char *name;
	const void *factor, *address;
	const struct layout *layout;
	cublasOperation_t op;
};

static cublasStatus_t take_input(const char *call, struct transform *transform, int i,
				 struct input input, const struct transform_desc *desc,
				 const struct layout *output)
{
	struct operand *operand = &transform->inputs[i];
	struct term *term = &transform->terms[i];
	cublasStatus_t status;

	if (!vlib_scalar_init(&transform->factors[i], call, factor_names[i], input.factor,
			      desc->scale_type, desc->pointer_mode))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (!input.layout && !input.address && !transform->factors[i].value)
		return CUBLAS_STATUS_SUCCESS;
	if (!input.layout)
		return INVALID(call, "the layout of %s is NULL", input.name);
	status = layout_operand(call, input.layout, input.name, VLIB_READ, operand);
	if (status)
		return status;
	operand->address = input.address;
	term->transposes = !!input.op != (input.layout->order != output->order);
	term->conjugates = input.op == CUBLAS_OP_C;
	if (input.op > CUBLAS_OP_C || input.layout->batch_count != output->batch_count ||
	    (term->transposes ? operand->columns : operand->rows) != transform->C.rows ||
	    (term->transposes ? operand->rows : operand->columns) != transform->C.columns)
		return INVALID(call,
			       "the operation, the shape or the batch of %s does not go with C",
			       input.name);
	if (!takes_types(operand->type, output->type, desc->scale_type) ||
	    input.layout->plane_offset || output->plane_offset)
		return UNSUPPORTED(call,
				   "%s cannot be made into %s with scales in %s, nor be planar",
				   vlib_type_name(operand->type), vlib_type_name(output->type),
				   vlib_type_name(desc->scale_type));
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
				       cublasLtMatrixTransformDesc_t opaque, const void *alpha,
				       const void *A, cublasLtMatrixLayout_t Adesc,
				       const void *beta, const void *B,
				       cublasLtMatrixLayout_t Bdesc, void *C,
				       cublasLtMatrixLayout_t Cdesc, cudaStream_t stream)
{
	const struct transform_desc *desc = (void *)opaque;
	const struct layout *output = (void *)Cdesc;
	struct transform transform = {};
	cublasStatus_t status = check_handle(__func__, handle);

	if (!output)
		return status ?: IS_NULL(__func__, Cdesc);
	status = status ?: layout_operand(__func__, output, "C", VLIB_WRITE, &transform.C);
	if (status)
		return status;
	if (!desc || desc->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE || !(Adesc || Bdesc))
		return INVALID(
			__func__,
			"the descriptor or its pointer mode is not valid, or there is no input");
	transform.C.address = C;
	transform.batch_count = output->batch_count;
	transform.arithmetic = arithmetic_for(desc->scale_type);
	status = take_input(__func__, &transform, 0,
			    (struct input){ "A", alpha, A, (void *)Adesc, desc->transa }, desc,
			    output);
	status = status ?:
			  take_input(__func__, &transform, 1,
				     (struct input){ "B", beta, B, (void *)Bdesc, desc->transb },
				     desc, output);
	if (status || !output->rows || !output->columns)
		return status;
	return blas_launch_status(vlib_launch(__func__, stream, run, &transform, sizeof(transform),
					      8.0 * (double)output->rows * (double)output->columns *
						      output->batch_count));
}
