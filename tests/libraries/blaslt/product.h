/* SPDX-License-Identifier: MIT */
/* A product of cuBLASLt, which a case changes and then runs. */
#ifndef VGPU_TESTS_BLASLT_PRODUCT_H
#define VGPU_TESTS_BLASLT_PRODUCT_H

#include <complex.h>
#include <cublasLt.h>
#include <string.h>

#include "recorded.h"

/* NVIDIA's kernels want multiples of 16 for most types. */
#define M 32
#define N 16
#define K 48
#define LD 64
/* The elements of one matrix, and of a batch. */
#define ROOM (LD * LD)
#define BATCH 2

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

/* clang-format off */
enum operand { A, B, C, D, NR_OPERANDS };
/* clang-format on */

struct product {
	cublasLtMatmulDescOpaque_t desc;
	cublasLtMatrixLayoutOpaque_t layouts[NR_OPERANDS];
	cudaDataType types[NR_OPERANDS], scale;
	void *data[NR_OPERANDS];
	const void *alpha, *beta;
	const cublasLtMatmulAlgo_t *algo;
};

cublasLtHandle_t handle(void);

#define SET(Name, desc, attribute, T, value) \
	cublasLt##Name##SetAttribute(desc, CUBLASLT_##attribute, &(T){ value }, sizeof(T))
#define SET_DESC(product, attribute, T, value) \
	MUST(SET(MatmulDesc, &(product)->desc, MATMUL_DESC_##attribute, T, value))
#define SET_LAYOUT(product, operand, attribute, T, value) \
	MUST(SET(MatrixLayout, &(product)->layouts[operand], MATRIX_LAYOUT_##attribute, T, value))

/* Describes D = 2 A^T B - C, which every type supports. Returns the first status that is not 0. */
int describe(struct product *product, cublasComputeType_t compute, cudaDataType scale,
	     const cudaDataType types[NR_OPERANDS]);
/* Gives it scalars, and matrices of small whole numbers. */
void fill(struct product *product);
/* Both, with one type and single precision. */
struct product usual_product(cudaDataType type);
int multiply(struct product *product);
/* The status of the heuristic, which gives at most one algorithm. */
int ask_heuristic(struct product *product, cublasLtMatmulHeuristicResult_t *result, int *count);
/* Runs it, and notes the status or else D. A tolerance of 0 is for exact arithmetic. */
bool note_product(struct product *product, double tolerance, const char *label, ...) LABEL_AT(3);

#endif
