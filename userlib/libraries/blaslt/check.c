// SPDX-License-Identifier: MIT
/* Turns the descriptors of a product into what runs, or finds what is wrong with them. */
#include "lt.h"

/* The ld of a mask is in bits. */
#define MASK_ALIGNMENT 128

#define SWAP(a, b)                      \
	do {                            \
		typeof(a) first_ = (a); \
		(a) = (b);              \
		(b) = first_;           \
	} while (0)

/* clang-format off */
enum { A, B, C, D };
/* clang-format on */

static bool is_integer(cublasComputeType_t precision)
{
	return scale_type_of(precision, false) == CUDA_R_32I;
}

static bool takes_fp8(const cudaDataType types[4])
{
	bool has_e5m2 = types[A] == CUDA_R_8F_E5M2 || types[B] == CUDA_R_8F_E5M2;

	if (!is_fp8(types[B]) || (types[A] == CUDA_R_8F_E5M2 && types[B] == CUDA_R_8F_E5M2))
		return false;
	if (is_fp8(types[D]))
		return is_half(types[C]) && (types[D] == CUDA_R_8F_E4M3 || has_e5m2);
	return types[C] == types[D] && (is_half(types[D]) || types[D] == CUDA_R_32F);
}

static bool takes_matrices(cublasComputeType_t precision, const cudaDataType types[4])
{
	if (is_fp8(types[A]))
		return precision == CUBLAS_COMPUTE_32F && takes_fp8(types);
	if (types[A] != types[B] || types[C] != types[D] || types[A] == CUDA_C_8I)
		return false;
	if (types[D] == CUDA_R_8I)
		return types[A] == CUDA_R_8I && is_integer(precision);
	return product_is_supported(types[A], types[D], precision);
}

bool matmul_takes_types(cublasComputeType_t precision, cudaDataType scale,
			const cudaDataType types[4])
{
	return takes_matrices(precision, types) &&
	       (int)scale == (types[D] == CUDA_R_8I ?
				      CUDA_R_32F :
				      scale_type_of(precision, vlib_type_is_complex(types[D])));
}

static cublasStatus_t check_types(const char *call, const struct matmul *matmul)
{
	const cudaDataType types[] = { matmul->A.type, matmul->B.type, matmul->C.type,
				       matmul->D.type };
	const struct matmul_desc *desc = &matmul->desc;
	bool is_invalid = (types[A] != types[B] && !is_fp8(types[A])) ||
			  takes_matrices(desc->precision, types);

	if (matmul_takes_types(desc->precision, desc->scale_type, types))
		return CUBLAS_STATUS_SUCCESS;
	return vlib_refuse(
		call, is_invalid ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_SUPPORTED,
		"with A in %s, B in %s, C in %s, D in %s, scales in %s and the compute type %d, the types do not go together",
		vlib_type_name(types[A]), vlib_type_name(types[B]), vlib_type_name(types[C]),
		vlib_type_name(types[D]), vlib_type_name(desc->scale_type), desc->precision);
}

/* In row-major order D is the transpose of the product, so A and B change places. */
static cublasStatus_t arrange(const char *call, struct matmul *matmul,
			      const struct layout *const layouts[4])
{
	const cublasOperation_t ops[] = { matmul->desc.transa, matmul->desc.transb };

	for (int i = A; i <= B; i++) {
		matmul->transposes[i] = !!ops[i] != (layouts[i]->order != layouts[D]->order);
		matmul->conjugates[i] = ops[i] == CUBLAS_OP_C &&
					vlib_type_is_complex(matmul->A.type);
		if (ops[i] > CUBLAS_OP_C)
			return INVALID(call, "%d is not an operation", ops[i]);
		if (matmul->conjugates[i] && !matmul->transposes[i])
			return UNSUPPORTED(call, "a conjugated matrix must have the order of D");
	}
	if (is_fp8(matmul->A.type) && (!!ops[A] == (layouts[A]->order == CUBLASLT_ORDER_ROW) ||
				       !!ops[B] != (layouts[B]->order == CUBLASLT_ORDER_ROW)))
		return UNSUPPORTED(call, "with 8-bit floats, A must be transposed and B must not");
	if (layouts[D]->order == CUBLASLT_ORDER_ROW) {
		SWAP(matmul->A, matmul->B);
		SWAP(matmul->transposes[A], matmul->transposes[B]);
		SWAP(matmul->conjugates[A], matmul->conjugates[B]);
		SWAP(matmul->desc.a_scale, matmul->desc.b_scale);
	}
	return CUBLAS_STATUS_SUCCESS;
}

static bool has_shape(const struct operand *matrix, bool transposed, int64_t rows, int64_t columns)
{
	return matrix->rows == (transposed ? columns : rows) &&
	       matrix->columns == (transposed ? rows : columns);
}

static cublasStatus_t check_shapes(const char *call, struct matmul *matmul,
				   const struct layout *const layouts[4])
{
	matmul->m = matmul->D.rows;
	matmul->n = matmul->D.columns;
	matmul->k = matmul->transposes[A] ? matmul->A.rows : matmul->A.columns;
	matmul->batch_count = layouts[D]->batch_count;
	if (layouts[C]->order != layouts[D]->order)
		return INVALID(call, "C and D have different orders");
	if (!has_shape(&matmul->A, matmul->transposes[A], matmul->m, matmul->k) ||
	    !has_shape(&matmul->B, matmul->transposes[B], matmul->k, matmul->n) ||
	    !has_shape(&matmul->C, false, matmul->m, matmul->n))
		return INVALID(call, "the shapes of A, B, C and D do not go together");
	for (int i = A; i < D; i++)
		if (layouts[i]->batch_count != matmul->batch_count)
			return INVALID(call, "the matrices have different counts of batches");
	return CUBLAS_STATUS_SUCCESS;
}

static struct operand list(const char *name, const void *address, cudaDataType type, int64_t count,
			   int64_t stride, unsigned int access)
{
	return (struct operand){ name, address, count, 1, count, stride, type, access };
}

static bool is_for_blocks(struct scale scale)
{
	return scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F ||
	       scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F;
}

static cublasStatus_t check_blocks(const char *call, const struct matmul *matmul)
{
	struct scale a = matmul->desc.a_scale, b = matmul->desc.b_scale;

	if (!a.mode != !b.mode)
		return INVALID(call, "if A or B has scales for blocks, both must");
	if (!is_for_blocks(a) || !is_for_blocks(b) || !is_fp8(matmul->A.type) ||
	    (a.mode == b.mode && a.mode == CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F) ||
	    matmul->batch_count > 1)
		return UNSUPPORTED(
			call,
			"scales for blocks must be VEC128_32F on one side, that or BLK128x128_32F on the other, and for one product");
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_scales(const char *call, struct matmul *matmul)
{
	const struct matmul_desc *desc = &matmul->desc;
	bool has_vectors = desc->a_scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F;

	if ((!is_fp8(matmul->A.type) &&
	     (desc->a_scale.address || desc->b_scale.address || desc->c_scale.address)) ||
	    (!is_fp8(matmul->D.type) && (desc->d_scale.address || desc->d_amax)))
		return INVALID(call, "only matrices of 8-bit floats have scales and maxima");
	if (has_vectors != (desc->b_scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F))
		return INVALID(call, "if A or B has a vector of scales, both must");
	if (desc->c_scale.mode || desc->d_scale.mode || desc->aux_scale.mode ||
	    desc->d_out_scale.address)
		return UNSUPPORTED(call,
				   "the scales of C, D and the aux can only be single numbers");
	if (!has_vectors && (desc->a_scale.mode || desc->b_scale.mode))
		return check_blocks(call, matmul);
	if (has_vectors) {
		matmul->row_factors = list("the scales of A", desc->a_scale.address, CUDA_R_32F,
					   matmul->m, matmul->m, VLIB_READ);
		matmul->column_factors = list("the scales of B", desc->b_scale.address, CUDA_R_32F,
					      matmul->n, matmul->n, VLIB_READ);
	}
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_pointer_mode(const char *call, struct matmul *matmul, bool by_rows)
{
	cublasLtPointerMode_t mode = matmul->desc.pointer_mode;

	if (mode > CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
		return INVALID(call, "%d is not a pointer mode", mode);
	if (mode <= CUBLASLT_POINTER_MODE_DEVICE)
		return CUBLAS_STATUS_SUCCESS;
	if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST ||
	    matmul->D.type != CUDA_R_8I || by_rows)
		return UNSUPPORTED(
			call,
			"alpha can be a vector only with the host's beta, for columns of CUDA_R_8I");
	matmul->row_factors = list("alpha", NULL, CUDA_R_32F, matmul->m, matmul->desc.alpha_stride,
				   VLIB_READ);
	return CUBLAS_STATUS_SUCCESS;
}

static bool is_epilogue(unsigned int epilogue)
{
	unsigned int forward = epilogue & ~(BIAS | AUX), backward = epilogue & ~BIAS_GRADIENT;

	return epilogue == CUBLASLT_EPILOGUE_DEFAULT || epilogue == BIAS || forward == RELU ||
	       forward == GELU || backward == CUBLASLT_EPILOGUE_DRELU ||
	       backward == CUBLASLT_EPILOGUE_DGELU || epilogue == SUM_OF_A || epilogue == SUM_OF_B;
}

static cudaDataType bias_type(const struct matmul *matmul)
{
	if (matmul->desc.bias_type >= 0)
		return matmul->desc.bias_type;
	if (matmul->D.type == CUDA_R_8I)
		return CUDA_R_32F;
	return is_fp8(matmul->A.type) && matmul->C.type == CUDA_R_32F ? CUDA_R_16BF :
									matmul->C.type;
}

static cublasStatus_t describe_aux(const char *call, struct matmul *matmul)
{
	const struct matmul_desc *desc = &matmul->desc;
	struct operand *aux = &matmul->aux;

	*aux = (struct operand){ "the epilogue's aux",
				 desc->aux,
				 matmul->m,
				 matmul->n,
				 desc->aux_ld,
				 desc->aux_stride,
				 desc->aux_type < 0 ? matmul->D.type : (cudaDataType)desc->aux_type,
				 desc->epilogue & (RELU | GELU) ? VLIB_WRITE : VLIB_READ };
	if (aux->address && aux->ld < aux->rows)
		return INVALID(call, "the ld of the epilogue's aux is less than the rows of D");
	if (desc->epilogue & (GELU | GELU_GRADIENT))
		return vlib_type_size(aux->type) ?
			       CUBLAS_STATUS_SUCCESS :
			       INVALID(call, "the epilogue's aux has no known type");
	if ((aux->ld | aux->stride) % MASK_ALIGNMENT)
		return INVALID(call, "the ld and the stride of a mask must be multiples of %d bits",
			       MASK_ALIGNMENT);
	aux->type = CUDA_R_8U;
	aux->keeps_type = true;
	aux->rows = (aux->rows + 7) / 8;
	aux->ld /= 8;
	aux->stride /= 8;
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_epilogue(const char *call, struct matmul *matmul, bool by_rows)
{
	const struct matmul_desc *desc = &matmul->desc;
	unsigned int steps = desc->epilogue;

	if (steps == CUBLASLT_EPILOGUE_DEFAULT)
		return CUBLAS_STATUS_SUCCESS;
	if (!is_epilogue(steps))
		return INVALID(call, "%d is not an epilogue", steps);
	if (vlib_type_is_complex(matmul->D.type) || matmul->D.type == CUDA_R_32I)
		return UNSUPPORTED(call, "a D in %s has no epilogue",
				   vlib_type_name(matmul->D.type));
	if (by_rows && steps != RELU && steps != GELU)
		return UNSUPPORTED(call, "a D in row-major order has no bias and no aux");
	if (steps & (BIAS | BIAS_GRADIENT | SUM_OF_A | SUM_OF_B)) {
		matmul->bias = list("the bias", desc->bias, bias_type(matmul),
				    steps & SUM_OF_B ? matmul->n : matmul->m, desc->bias_stride,
				    steps & BIAS ? VLIB_READ : VLIB_WRITE);
		if (!vlib_type_size(matmul->bias.type))
			return INVALID(call, "the bias has no known type");
	}
	return steps & AUX ? describe_aux(call, matmul) : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t matmul_describe(const char *call, struct matmul *matmul, cublasLtMatmulDesc_t desc,
			       cublasLtMatrixLayout_t const opaque[4])
{
	const struct layout *const layouts[] = { (void *)opaque[A], (void *)opaque[B],
						 (void *)opaque[C], (void *)opaque[D] };
	bool by_rows = layouts[D] && layouts[D]->order == CUBLASLT_ORDER_ROW;
	cublasStatus_t status;

	if (!desc || !layouts[A] || !layouts[B] || !layouts[C] || !layouts[D])
		return INVALID(call, "the descriptor of the product or a layout is NULL");
	*matmul = (struct matmul){ .desc = *(const struct matmul_desc *)desc };
	matmul->arithmetic = is_integer(matmul->desc.precision) ?
				     CUDA_R_64F :
				     arithmetic_for(matmul->desc.scale_type);
	if (matmul->desc.fill_mode != CUBLAS_FILL_MODE_FULL)
		return INVALID(call, "the fill mode must be CUBLAS_FILL_MODE_FULL");
	if (matmul->desc.transc)
		return UNSUPPORTED(call, "C cannot be transposed");
	status = layout_operand(call, layouts[A], "A", VLIB_READ, &matmul->A);
	status = status ?: layout_operand(call, layouts[B], "B", VLIB_READ, &matmul->B);
	status = status ?: layout_operand(call, layouts[C], "C", VLIB_READ, &matmul->C);
	status = status ?: layout_operand(call, layouts[D], "D", VLIB_WRITE, &matmul->D);
	status = status ?: check_types(call, matmul);
	status = status ?: arrange(call, matmul, layouts);
	status = status ?: check_shapes(call, matmul, layouts);
	status = status ?: check_scales(call, matmul);
	status = status ?: check_pointer_mode(call, matmul, by_rows);
	return status ?: check_epilogue(call, matmul, by_rows);
}
