// SPDX-License-Identifier: MIT
/* cublasLtMatrixTransform. */
#include "product.h"

/* The least that each order takes for 64 rows. */
static const int64_t leading[] = { LD, LD, 32 * LD };

static cublasLtMatrixLayoutOpaque_t layout_of(cudaDataType type, int order, int rows, int columns)
{
	cublasLtMatrixLayoutOpaque_t layout;

	MUST(cublasLtMatrixLayoutInit(&layout, type, rows, columns, leading[order]));
	MUST(SET(MatrixLayout, &layout, MATRIX_LAYOUT_ORDER, int, order));
	return layout;
}

static void note_transform(cudaDataType from, int from_order, cudaDataType to, int to_order,
			   cudaDataType scale, int op)
{
	cublasLtMatrixLayoutOpaque_t a = layout_of(from, from_order, op ? 40 : LD, op ? LD : 40);
	cublasLtMatrixLayoutOpaque_t b = layout_of(from, from_order, LD, 40);
	cublasLtMatrixLayoutOpaque_t c = layout_of(to, to_order, LD, 40);
	void *input = device_integers(from, 2 * ROOM, 100), *output = device_integers(to, ROOM, 0);
	cublasLtMatrixTransformDescOpaque_t desc;
	cuDoubleComplex scalars[2];
	char text[32] = "";
	int status;

	put_element(scale, &scalars[0], 0, 2);
	put_element(scale, &scalars[1], 0, scale == CUDA_R_32I ? -1 : -0.5);
	MUST(cublasLtMatrixTransformDescInit(&desc, scale));
	MUST(SET(MatrixTransformDesc, &desc, MATRIX_TRANSFORM_DESC_TRANSA, int, op));
	status = cublasLtMatrixTransform(handle(), &desc, &scalars[0], input, &a, &scalars[1],
					 input + ROOM * type_size(from), &b, output, &c, NULL);
	APPEND(text, "%d #%08x", status,
	       hash_exact(to, to_host(output, ROOM * type_size(to)), ROOM));
	note_text(text, "%d in order %d to %d in order %d, by %d, operation %d", from, from_order,
		  to, to_order, scale, op);
}

RECORDED_CASE(transforms)
{
	for (int order = 0; order < 3; order++) {
		note_transform(CUDA_R_8I, 0, CUDA_R_8I, order, CUDA_R_32F, 0);
		note_transform(CUDA_R_32I, order, CUDA_R_32I, 1, CUDA_R_32I, 1);
	}
	note_transform(CUDA_R_32F, 0, CUDA_R_32F, 0, CUDA_R_32F, 1);
	note_transform(CUDA_R_8I, 0, CUDA_R_32F, 0, CUDA_R_32F, 0);
	note_transform(CUDA_R_32F, 0, CUDA_R_64F, 0, CUDA_R_64F, 0);
	note_transform(CUDA_R_16F, 0, CUDA_R_16F, 0, CUDA_R_32F, 0);
	note_transform(CUDA_R_32F, 1, CUDA_R_16F, 0, CUDA_R_32F, 0);
	note_transform(CUDA_R_16BF, 0, CUDA_R_32F, 0, CUDA_R_32F, 0);
	note_transform(CUDA_R_32F, 0, CUDA_R_8I, 0, CUDA_R_32F, 0);
	note_transform(CUDA_R_16F, 0, CUDA_R_16F, 1, CUDA_R_16F, 0);
	note_transform(CUDA_R_64F, 0, CUDA_R_64F, 1, CUDA_R_64F, 1);
	note_transform(CUDA_C_32F, 0, CUDA_C_32F, 1, CUDA_C_32F, 2);
	note_transform(CUDA_C_32F, 0, CUDA_R_32F, 0, CUDA_R_32F, 0);
}

RECORDED_CASE(transforms_of_one)
{
	cublasLtMatrixLayoutOpaque_t a = layout_of(CUDA_R_32F, 0, 5, 7),
				     c = layout_of(CUDA_R_32F, 1, 5, 7);
	float *input = device_integers(CUDA_R_32F, 2 * ROOM, 9),
	      *output = device_integers(CUDA_R_32F, 2 * ROOM, 9);
	cublasLtMatrixTransformDescOpaque_t desc;
	const float one = 1, zero = 0;

	MUST(cublasLtMatrixTransformDescInit(&desc, CUDA_R_32F));
	NOTE_STATUS(cublasLtMatrixTransform(handle(), &desc, &one, input, &a, &zero, NULL, NULL,
					    output, &c, NULL));
	note_exact(CUDA_R_32F, output, 2 * ROOM, "only A");
	NOTE_STATUS(cublasLtMatrixTransform(handle(), &desc, &zero, input, &a, &one, input + 1, &a,
					    output, &c, NULL));
	note_exact(CUDA_R_32F, output, 2 * ROOM, "only B");
	for (int i = 0; i < 2; i++) {
		MUST(SET(MatrixLayout, i ? &c : &a, MATRIX_LAYOUT_BATCH_COUNT, int, 2));
		MUST(SET(MatrixLayout, i ? &c : &a, MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t,
			 ROOM));
	}
	MUST(SET(MatrixTransformDesc, &desc, MATRIX_TRANSFORM_DESC_POINTER_MODE, int, 1));
	NOTE_STATUS(cublasLtMatrixTransform(handle(), &desc, input, input, &a, input + 1, input + 2,
					    &a, output, &c, NULL));
	note_exact(CUDA_R_32F, output, 2 * ROOM, "a batch");
	MUST(SET(MatrixLayout, &c, MATRIX_LAYOUT_ROWS, uint64_t, 6));
	NOTE_STATUS(cublasLtMatrixTransform(handle(), &desc, input, input, &a, input, input, &a,
					    output, &c, NULL));
}
