// SPDX-License-Identifier: MIT
/* Which types go together in a product. */
#include "arithmetic.h"

int scale_type_of(cublasComputeType_t precision, bool is_complex)
{
	switch (precision) {
	case CUBLAS_COMPUTE_16F:
	case CUBLAS_COMPUTE_16F_PEDANTIC:
		return CUDA_R_16F;
	case CUBLAS_COMPUTE_32I:
	case CUBLAS_COMPUTE_32I_PEDANTIC:
		return CUDA_R_32I;
	case CUBLAS_COMPUTE_32F:
	case CUBLAS_COMPUTE_32F_PEDANTIC:
	case CUBLAS_COMPUTE_32F_FAST_16F:
	case CUBLAS_COMPUTE_32F_FAST_16BF:
	case CUBLAS_COMPUTE_32F_FAST_TF32:
	case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
		return is_complex ? CUDA_C_32F : CUDA_R_32F;
	case CUBLAS_COMPUTE_64F:
	case CUBLAS_COMPUTE_64F_PEDANTIC:
	case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
		return is_complex ? CUDA_C_64F : CUDA_R_64F;
	}
	return -1;
}

bool product_is_supported(cudaDataType inputs, cudaDataType output, cublasComputeType_t precision)
{
	int scale = scale_type_of(precision, vlib_type_is_complex(output));

	if (scale < 0)
		return false;
	if (is_half(inputs) && scale == CUDA_R_32F)
		return output == inputs || output == CUDA_R_32F;
	if (inputs == CUDA_R_8I)
		return (int)output == scale && (output == CUDA_R_32F || output == CUDA_R_32I);
	if (inputs == CUDA_C_8I)
		return (int)output == scale && output == CUDA_C_32F;
	return (int)output == scale && inputs == output && output != CUDA_R_32I;
}

cudaDataType arithmetic_for(cudaDataType scale)
{
	return is_half(scale) ? CUDA_R_32F : scale == CUDA_R_32I ? CUDA_R_64F : scale;
}
