// SPDX-License-Identifier: MIT
#include <stdarg.h>

#include "product.h"

#define WORKSPACE (4 << 20)

cublasLtHandle_t handle(void)
{
	static cublasLtHandle_t made;

	if (!made)
		MUST(cublasLtCreate(&made));
	return made;
}

int describe(struct product *product, cublasComputeType_t compute, cudaDataType scale,
	     const cudaDataType types[NR_OPERANDS])
{
	static const int shapes[NR_OPERANDS][2] = { { K, M }, { K, N }, { M, N }, { M, N } };
	int status = cublasLtMatmulDescInit(&product->desc, compute, scale);

	if (status)
		return status;
	SET_DESC(product, TRANSA, int, CUBLAS_OP_T);
	product->scale = scale;
	product->algo = NULL;
	for (int i = 0; i < NR_OPERANDS && !status; i++) {
		product->types[i] = types[i];
		status = cublasLtMatrixLayoutInit(&product->layouts[i], types[i], shapes[i][0],
						  shapes[i][1], LD);
	}
	return status;
}

static const void *scalar(cudaDataType type, double _Complex value)
{
	void *memory = host_integers(type, 1, 0);

	put_element(type, memory, 0, value);
	return memory;
}

/* Narrow floats are slow to make, so a stretch of them is repeated. */
static void *device_matrices(cudaDataType type)
{
	size_t size = type_size(type), stretch = 131 * size, total = BATCH * ROOM * size;
	const char *some = host_integers(type, 131, 2);
	static char all[BATCH * ROOM * sizeof(double _Complex)];

	for (size_t i = 0; i < total; i++)
		all[i] = some[i % stretch];
	return to_device(all, total);
}

void fill(struct product *product)
{
	seed_random(1);
	product->alpha = scalar(product->scale, 2 + I);
	product->beta = scalar(product->scale, -1);
	for (int i = 0; i < NR_OPERANDS; i++)
		product->data[i] = device_matrices(product->types[i]);
}

struct product usual_product(cudaDataType type)
{
	struct product product;

	MUST(describe(&product, CUBLAS_COMPUTE_32F, type_is_complex(type) ? CUDA_C_32F : CUDA_R_32F,
		      (cudaDataType[]){ type, type, type, type }));
	fill(&product);
	return product;
}

int multiply(struct product *product)
{
	static void *workspace;

	if (!workspace)
		MUST(cudaMalloc(&workspace, WORKSPACE));
	return cublasLtMatmul(handle(), &product->desc, product->alpha, product->data[A],
			      &product->layouts[A], product->data[B], &product->layouts[B],
			      product->beta, product->data[C], &product->layouts[C],
			      product->data[D], &product->layouts[D], product->algo, workspace,
			      WORKSPACE, NULL);
}

int ask_heuristic(struct product *product, cublasLtMatmulHeuristicResult_t *result, int *count)
{
	cublasLtMatmulPreferenceOpaque_t preference;

	MUST(cublasLtMatmulPreferenceInit(&preference));
	MUST(SET(MatmulPreference, &preference, MATMUL_PREF_MAX_WORKSPACE_BYTES, size_t,
		 WORKSPACE));
	return cublasLtMatmulAlgoGetHeuristic(handle(), &product->desc, &product->layouts[A],
					      &product->layouts[B], &product->layouts[C],
					      &product->layouts[D], &preference, 1, result, count);
}

bool note_product(struct product *product, double tolerance, const char *label, ...)
{
	int status = multiply(product);
	char text[256];
	va_list args;

	va_start(args, label);
	vsnprintf(text, sizeof(text), label, args);
	va_end(args);
	if (status)
		note_number(status, "%s", text);
	else if (tolerance)
		note_close(product->types[D], product->data[D], LD * N, tolerance, "%s", text);
	else
		note_exact(product->types[D], product->data[D], BATCH * ROOM, "%s", text);
	return !status;
}
