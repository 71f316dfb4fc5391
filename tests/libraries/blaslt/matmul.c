// SPDX-License-Identifier: MIT
/* cublasLtMatmul: types, layouts, scales and epilogues. */
#include <float.h>
#include <math.h>

#include "product.h"

#define E4M3 CUDA_R_8F_E4M3
#define E5M2 CUDA_R_8F_E5M2

static const cudaDataType types[] = { CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,
				      CUDA_C_64F, CUDA_R_8I,   CUDA_R_32I, E4M3,       E5M2 };

static void try_types(cublasComputeType_t compute, cudaDataType scale, const cudaDataType *chosen)
{
	cublasLtMatmulHeuristicResult_t result;
	struct product product;
	int count = 0;

	/* With these NVIDIA's takes any type of C, and writes that of A. */
	if (compute >= CUBLAS_COMPUTE_32F_FAST_16F && chosen[C] != chosen[A] &&
	    (chosen[A] == CUDA_R_32F || chosen[A] == CUDA_C_32F))
		return;
	if (describe(&product, compute, scale, chosen) ||
	    ask_heuristic(&product, &result, &count) || !count)
		return;
	fill(&product);
	product.algo = &result.algo;
	note_product(&product, 0, "%d %d: %d %d %d %d", compute, scale, chosen[A], chosen[B],
		     chosen[C], chosen[D]);
}

/* Notes those for which the heuristic finds an algorithm. */
RECORDED_CASE(types)
{
	static const int precisions[] = { 64, 65, 68, 69, 70, 71, 72, 73, 74, 75, 77 };

	for (size_t p = 0; p < ARRAY_SIZE(precisions); p++)
		for (int scale = 0; scale < 8; scale++)
			for (int i = 0; i < 64; i++)
				try_types(precisions[p], types[scale],
					  (cudaDataType[]){ types[i / 8], types[i / 8],
							    types[i % 8], types[i % 8] });
	for (int i = 0; i < 400; i++)
		try_types(CUBLAS_COMPUTE_32F, CUDA_R_32F,
			  (cudaDataType[]){ types[8 + i / 200], types[8 + i / 100 % 2],
					    types[i / 10 % 10], types[i % 10] });
}

static void reshape(struct product *product, enum operand operand, int rows, int columns,
		    bool is_transposed)
{
	SET_LAYOUT(product, operand, ROWS, uint64_t, is_transposed ? columns : rows);
	SET_LAYOUT(product, operand, COLS, uint64_t, is_transposed ? rows : columns);
}

static void set_operations(struct product *product, int transa, int transb)
{
	SET_DESC(product, TRANSA, int, transa);
	SET_DESC(product, TRANSB, int, transb);
	reshape(product, A, M, K, transa);
	reshape(product, B, K, N, transb);
}

RECORDED_CASE(orders)
{
	for (int i = 0; i < 8 * 9; i++) {
		struct product product = usual_product(i % 3 == 2 || i / 3 % 3 == 2 ? CUDA_C_32F :
						       i % 2			    ? CUDA_R_16F :
										      CUDA_R_32F);

		set_operations(&product, i % 3, i / 3 % 3);
		for (int operand = A; operand <= D; operand++)
			SET_LAYOUT(&product, operand, ORDER, int,
				   i / 9 >> (operand - (operand == D)) & 1);
		note_product(&product, 0, "orders %d, operations %d %d", i / 9, i % 3, i / 3 % 3);
	}
}

static void set_batch(struct product *product)
{
	for (int operand = A; operand <= D; operand++) {
		SET_LAYOUT(product, operand, BATCH_COUNT, int, BATCH);
		SET_LAYOUT(product, operand, STRIDED_BATCH_OFFSET, int64_t, ROOM);
	}
}

RECORDED_CASE(batches)
{
	struct product product = usual_product(CUDA_R_32F);
	float *d;

	set_batch(&product);
	note_product(&product, 0, "strided");
	SET_LAYOUT(&product, A, STRIDED_BATCH_OFFSET, int64_t, 0);
	SET_LAYOUT(&product, C, LD, int64_t, M);
	note_product(&product, 0, "one A, and another ld for C");
	SET_LAYOUT(&product, A, BATCH_COUNT, int, 1);
	note_product(&product, 0, "different counts");

	product = usual_product(CUDA_R_32F);
	d = product.data[D];
	set_batch(&product);
	for (int operand = A; operand <= D; operand++) {
		float *first = product.data[operand];

		SET_LAYOUT(&product, operand, BATCH_MODE, int, CUBLASLT_BATCH_MODE_POINTER_ARRAY);
		product.data[operand] = to_device((float *[]){ first + ROOM, first },
						  2 * sizeof(first));
	}
	NOTE_STATUS(multiply(&product));
	note_exact(CUDA_R_32F, d, BATCH * ROOM, "pointers");
}

RECORDED_CASE(scalars)
{
	struct product product = usual_product(CUDA_R_32F);
	const void *host_beta = product.beta;

	product.data[C] = product.data[D];
	note_product(&product, 0, "in place");
	for (int i = 0; i < 8; i++) {
		int mode = i % 4 + 1;

		product = usual_product(i < 4 ? CUDA_R_32F : CUDA_R_8I);
		if (i >= 4)
			SET_DESC(&product, COMPUTE_TYPE, int, CUBLAS_COMPUTE_32I);
		product.alpha = device_integers(CUDA_R_32F, BATCH * M, 3);
		product.beta = mode == 4 ? host_beta : device_integers(CUDA_R_32F, M, 3);
		SET_DESC(&product, POINTER_MODE, int, mode);
		note_product(&product, 0, "mode %d for %d", mode, product.types[A]);
	}
	set_batch(&product);
	SET_DESC(&product, ALPHA_VECTOR_BATCH_STRIDE, int64_t, M);
	note_product(&product, 0, "a vector for each problem");

	product = usual_product(CUDA_R_16BF);
	product.beta = &(float){ 0 };
	MUST(cudaMemset(product.data[C], 0xff, ROOM));
	note_product(&product, 0, "beta is 0");
	product.data[C] = NULL;
	note_product(&product, 0, "and C is NULL");
	product = usual_product(CUDA_R_32F);
	reshape(&product, A, 0, M, false);
	reshape(&product, B, 0, N, false);
	note_product(&product, 0, "k is 0");
	product = usual_product(CUDA_R_32F);
	SET_LAYOUT(&product, C, LD, int64_t, 0);
	note_product(&product, 0, "one column of C for all");
}

static void note_epilogue(cudaDataType type, cublasLtEpilogue_t epilogue, int batch)
{
	static const float small = 0.125;
	struct product product = usual_product(type);
	bool has_gelu = epilogue & (32 | 64), has_mask = (epilogue & 128) && !has_gelu;
	double tolerance = !has_gelu ? 0 : type == CUDA_R_32F ? 1e-4 : 0x1p-8;
	void *bias = device_integers(type, BATCH * LD, 3);
	void *aux = has_mask ? device_integers(CUDA_R_8I, BATCH * ROOM, 127) :
			       device_integers(type, BATCH * LD * N, 2);

	if (has_gelu)
		product.alpha = &small;
	SET_DESC(&product, EPILOGUE, int, epilogue);
	if (epilogue & (4 | 16 | 256 | 512))
		SET_DESC(&product, BIAS_POINTER, void *, bias);
	if (epilogue & 128) {
		SET_DESC(&product, EPILOGUE_AUX_POINTER, void *, aux);
		SET_DESC(&product, EPILOGUE_AUX_LD, int64_t, has_mask ? 128 : LD);
	}
	if (batch) {
		set_batch(&product);
		SET_DESC(&product, BIAS_BATCH_STRIDE, int64_t, LD);
		SET_DESC(&product, EPILOGUE_AUX_BATCH_STRIDE, int64_t, (has_mask ? 128 : LD) * N);
	}
	if (epilogue >= CUBLASLT_EPILOGUE_BGRADA)
		set_operations(&product, CUBLAS_OP_N, CUBLAS_OP_T);
	if (!note_product(&product, tolerance, "%d in %d, batch %d", epilogue, type, batch))
		return;
	if (epilogue & 16 || epilogue >= CUBLASLT_EPILOGUE_BGRADA)
		note_close(type, bias, BATCH * LD, tolerance ?: 1e-7, "%d in %d: bias", epilogue,
			   type);
	if (has_mask)
		note_bits(aux, BATCH * ROOM, "%d in %d: mask", epilogue, type);
	else if (epilogue & 128)
		note_exact(type, aux, BATCH * LD * N, "%d in %d: aux", epilogue, type);
}

RECORDED_CASE(epilogues)
{
	static const int epilogues[] = { 2,   4,   6,	32,  36,  130, 134, 136,
					 152, 160, 164, 192, 208, 256, 512 };

	for (size_t i = 0; i < ARRAY_SIZE(epilogues); i++) {
		note_epilogue(CUDA_R_32F, epilogues[i], false);
		note_epilogue(CUDA_R_16F, epilogues[i], true);
		note_epilogue(CUDA_R_16BF, epilogues[i], false);
	}
}

static void note_bias(cublasComputeType_t compute, cudaDataType scale, cudaDataType input,
		      cudaDataType output, cudaDataType bias)
{
	struct product product;

	MUST(describe(&product, compute, scale, (cudaDataType[]){ input, input, output, output }));
	fill(&product);
	SET_DESC(&product, EPILOGUE, int, CUBLASLT_EPILOGUE_RELU_BIAS);
	SET_DESC(&product, BIAS_POINTER, void *, device_integers(bias, 4 * M, 3));
	note_product(&product, 0, "%d to %d, bias in %d", input, output, bias);
	SET_DESC(&product, BIAS_DATA_TYPE, int, bias);
	note_product(&product, 0, "%d to %d, bias said to be in %d", input, output, bias);
}

RECORDED_CASE(types_of_bias)
{
	note_bias(CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F);
	note_bias(CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F);
	note_bias(CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F);
	note_bias(CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F);
	note_bias(CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F);
	note_bias(CUBLAS_COMPUTE_32I, CUDA_R_32F, CUDA_R_8I, CUDA_R_8I, CUDA_R_32F);
	note_bias(CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I);
	note_bias(CUBLAS_COMPUTE_32F, CUDA_R_32F, E4M3, CUDA_R_32F, CUDA_R_16BF);
	note_bias(CUBLAS_COMPUTE_32F, CUDA_R_32F, E4M3, CUDA_R_16F, CUDA_R_16F);
}

static void *on_device(float value)
{
	return to_device(&value, sizeof(value));
}

static struct product fp8_product(cudaDataType c, cudaDataType d)
{
	struct product product;

	MUST(describe(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F,
		      (cudaDataType[]){ E4M3, E5M2, c, d }));
	fill(&product);
	SET_DESC(&product, A_SCALE_POINTER, void *, on_device(0.5));
	SET_DESC(&product, B_SCALE_POINTER, void *, on_device(4));
	return product;
}

RECORDED_CASE(fp8)
{
	struct product product = fp8_product(CUDA_R_16BF, CUDA_R_16BF);
	float *amax = on_device(1e6), *aux_amax = on_device(1e6);
	void *aux = device_integers(E4M3, LD * N, 1);

	note_product(&product, 0, "scaled inputs");
	SET_DESC(&product, FAST_ACCUM, int8_t, 1);
	note_product(&product, 0, "fast");
	SET_DESC(&product, D_SCALE_POINTER, void *, on_device(2));
	note_product(&product, 0, "a scale for a wide D");
	product = fp8_product(CUDA_R_16BF, CUDA_R_16BF);
	SET_DESC(&product, C_SCALE_POINTER, void *, on_device(2));
	note_product(&product, 0, "a scale for a wide C");
	SET_DESC(&product, AMAX_D_POINTER, void *, amax);
	if (note_product(&product, 0, "the greatest of a wide D"))
		note_exact(CUDA_R_32F, amax, 1, "its greatest");

	product = fp8_product(CUDA_R_16F, E4M3);
	SET_DESC(&product, D_SCALE_POINTER, void *, on_device(8));
	SET_DESC(&product, AMAX_D_POINTER, void *, amax);
	note_product(&product, 0, "saturated");
	note_exact(CUDA_R_32F, amax, 1, "its greatest");
	SET_DESC(&product, EPILOGUE, int, CUBLASLT_EPILOGUE_RELU_BIAS);
	SET_DESC(&product, BIAS_POINTER, void *, device_integers(CUDA_R_16F, M, 9));
	note_product(&product, 0, "with a bias");
	note_exact(CUDA_R_32F, amax, 1, "its greatest");

	MUST(describe(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F,
		      (cudaDataType[]){ E4M3, E4M3, CUDA_R_16F, E4M3 }));
	fill(&product);
	SET_DESC(&product, EPILOGUE, int, CUBLASLT_EPILOGUE_GELU_AUX);
	SET_DESC(&product, EPILOGUE_AUX_POINTER, void *, aux);
	SET_DESC(&product, EPILOGUE_AUX_LD, int64_t, LD);
	SET_DESC(&product, EPILOGUE_AUX_DATA_TYPE, int, E4M3);
	SET_DESC(&product, EPILOGUE_AUX_SCALE_POINTER, void *, on_device(0.25));
	SET_DESC(&product, EPILOGUE_AUX_AMAX_POINTER, void *, aux_amax);
	note_product(&product, 0.01, "with GELU");
	note_exact(E4M3, aux, LD * N, "its input");
	note_exact(CUDA_R_32F, aux_amax, 1, "the greatest of that");

	product = fp8_product(CUDA_R_16BF, CUDA_R_16BF);
	SET_DESC(&product, A_SCALE_MODE, int, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
	SET_DESC(&product, A_SCALE_POINTER, void *, device_integers(CUDA_R_32F, M, 2));
	note_product(&product, 0, "a scale for each row only");
	SET_DESC(&product, B_SCALE_MODE, int, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
	SET_DESC(&product, B_SCALE_POINTER, void *, device_integers(CUDA_R_32F, N, 2));
	note_product(&product, 0, "a scale for each row and column");
	SET_DESC(&product, A_SCALE_MODE, int, CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0);
	SET_DESC(&product, B_SCALE_MODE, int, CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0);
	note_product(&product, 0, "scales for blocks");

	product = fp8_product(CUDA_R_16BF, CUDA_R_16BF);
	set_operations(&product, CUBLAS_OP_N, CUBLAS_OP_N);
	note_product(&product, 0, "A is not transposed");
	product = usual_product(CUDA_R_16F);
	SET_DESC(&product, A_SCALE_POINTER, void *, on_device(2));
	note_product(&product, 0, "a scale for a wide A");
}

RECORDED_CASE(scales_for_blocks)
{
	enum {
		ROWS = 256,
		COLUMNS = 384,
		DEPTH = 640
	};
	struct product product = fp8_product(CUDA_R_32F, CUDA_R_32F);
	static const int shapes[][2] = {
		{ DEPTH, ROWS }, { DEPTH, COLUMNS }, { ROWS, COLUMNS }, { ROWS, COLUMNS }
	};

	for (int i = A; i <= D; i++) {
		reshape(&product, i, shapes[i][0], shapes[i][1], false);
		SET_LAYOUT(&product, i, LD, int64_t, shapes[i][0]);
		product.data[i] = device_integers(product.types[i], shapes[i][0] * shapes[i][1], 1);
	}
	SET_DESC(&product, A_SCALE_POINTER, void *, device_integers(CUDA_R_32F, 5 * ROWS, 3));
	SET_DESC(&product, B_SCALE_POINTER, void *, device_integers(CUDA_R_32F, 5 * COLUMNS, 3));
	for (int i = 0; i < 5; i++) {
		SET_DESC(&product, A_SCALE_MODE, int,
			 CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F + i % 2);
		SET_DESC(&product, B_SCALE_MODE, int,
			 i == 4 ? 0 : CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F + i / 2);
		note_number(multiply(&product), "modes %d", i);
		note_exact(CUDA_R_32F, product.data[D], ROWS * COLUMNS, "D after modes %d", i);
	}
}

RECORDED_CASE(rounding_to_bytes)
{
	static const float alphas[] = { 0.25, 0.5, 64 };
	struct product product = usual_product(CUDA_R_8I);

	SET_DESC(&product, COMPUTE_TYPE, int, CUBLAS_COMPUTE_32I);
	for (size_t i = 0; i < ARRAY_SIZE(alphas); i++) {
		product.alpha = &alphas[i];
		note_product(&product, 0, "alpha %g", alphas[i]);
	}
}

/* Both calls must refuse a product, or take it, as NVIDIA's do. */
#define NOTE_CHANGED(change)                                            \
	do {                                                            \
		struct product product = usual, *p = &product;          \
		cublasLtMatmulHeuristicResult_t result;                 \
		char text[32] = "";                                     \
		int count = -1;                                         \
		change;                                                 \
		APPEND(text, "%d ", ask_heuristic(p, &result, &count)); \
		APPEND(text, "%d %d", count, multiply(p));              \
		note_text(text, "%s", #change);                         \
	} while (0)

RECORDED_CASE(bad_products)
{
	struct product usual = usual_product(CUDA_R_32F);

	NOTE_CHANGED(reshape(p, A, K - 1, M, false));
	NOTE_CHANGED(reshape(p, A, K, M - 1, false));
	NOTE_CHANGED(reshape(p, C, M, N - 1, false));
	NOTE_CHANGED(reshape(p, D, M - 1, N, false));
	NOTE_CHANGED(reshape(p, B, K, 0, false); reshape(p, C, M, 0, false);
		     reshape(p, D, M, 0, false));
	NOTE_CHANGED(SET_LAYOUT(p, A, LD, int64_t, K - 1));
	NOTE_CHANGED(SET_LAYOUT(p, D, LD, int64_t, M - 1));
	NOTE_CHANGED(SET_LAYOUT(p, C, LD, int64_t, 0));
	NOTE_CHANGED(SET_LAYOUT(p, B, LD, int64_t, 0));
	NOTE_CHANGED(SET_LAYOUT(p, B, TYPE, int, CUDA_R_16F));
	NOTE_CHANGED(SET_LAYOUT(p, D, TYPE, int, CUDA_R_16F));
	NOTE_CHANGED(SET_LAYOUT(p, C, ORDER, int, CUBLASLT_ORDER_ROW));
	NOTE_CHANGED(SET_LAYOUT(p, A, ORDER, int, CUBLASLT_ORDER_COL32);
		     SET_LAYOUT(p, A, LD, int64_t, 32 * K));
	NOTE_CHANGED(SET_DESC(p, SCALE_TYPE, int, CUDA_R_16F));
	NOTE_CHANGED(SET_DESC(p, COMPUTE_TYPE, int, CUBLAS_COMPUTE_16F));
	NOTE_CHANGED(SET_DESC(p, TRANSC, int, CUBLAS_OP_T));
	NOTE_CHANGED(SET_DESC(p, FILL_MODE, int, CUBLAS_FILL_MODE_UPPER));
	NOTE_CHANGED(SET_DESC(p, EPILOGUE, int, CUBLASLT_EPILOGUE_BIAS));
	NOTE_CHANGED(SET_DESC(p, EPILOGUE, int, CUBLASLT_EPILOGUE_GELU_AUX));
	NOTE_CHANGED(SET_DESC(p, EPILOGUE, int, CUBLASLT_EPILOGUE_RELU_AUX);
		     SET_DESC(p, EPILOGUE_AUX_POINTER, void *, p->data[C]);
		     SET_DESC(p, EPILOGUE_AUX_LD, int64_t, LD));
	NOTE_CHANGED(SET_DESC(p, EPILOGUE, int, CUBLASLT_EPILOGUE_RELU);
		     SET_LAYOUT(p, C, ORDER, int, CUBLASLT_ORDER_ROW);
		     SET_LAYOUT(p, D, ORDER, int, CUBLASLT_ORDER_ROW));
	NOTE_CHANGED(SET_DESC(p, EPILOGUE, int, CUBLASLT_EPILOGUE_BIAS);
		     SET_DESC(p, BIAS_POINTER, void *, p->data[C]);
		     SET_LAYOUT(p, C, ORDER, int, CUBLASLT_ORDER_ROW);
		     SET_LAYOUT(p, D, ORDER, int, CUBLASLT_ORDER_ROW));
	NOTE_CHANGED(p->data[C] = p->data[D]; SET_LAYOUT(p, C, LD, int64_t, M));
	NOTE_CHANGED(SET_DESC(p, BIAS_POINTER, void *, p->data[C]));
	NOTE_CHANGED(SET_DESC(p, EPILOGUE_AUX_POINTER, void *, p->data[C]));
	NOTE_CHANGED(SET_DESC(p, EPILOGUE, int, 3));
	NOTE_CHANGED(SET_DESC(p, POINTER_MODE, int, 9));
	NOTE_CHANGED(SET_DESC(p, TRANSB, int, 9));
	NOTE_CHANGED(SET_DESC(p, AMAX_D_POINTER, void *, p->data[C]));
	NOTE_CHANGED(SET_LAYOUT(p, B, ORDER, int, 9));
	NOTE_CHANGED(SET_LAYOUT(p, B, PLANE_OFFSET, int64_t, 4096));
	NOTE_CHANGED(for (int i = A; i <= D; i++) SET_LAYOUT(p, i, BATCH_COUNT, int, 0));
	NOTE_CHANGED(p->data[A] = NULL);
	NOTE_CHANGED(p->data[D] = NULL);
	NOTE_CHANGED(p->data[C] = NULL);
	usual.alpha = NULL;
	if (is_replaying())
		EXPECT(multiply(&usual) == CUBLAS_STATUS_INVALID_VALUE);
}
