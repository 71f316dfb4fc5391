// SPDX-License-Identifier: MIT
/* Handles, descriptors and algorithms. */
#include "product.h"

/* For each attribute: its size and first value, what sizes that are wrong give, and what values do. */
#define NOTE_ATTRIBUTES(Name, desc, count)                                                         \
	for (int attribute = 0; attribute < (count); attribute++) {                                \
		static const int64_t values[] = { 1, 999, -1 };                                    \
		int64_t first = 0, got = 0, wide[2] = {};                                          \
		char text[256] = "";                                                               \
		size_t size = 0;                                                                   \
		APPEND(text, "%d", cublasLt##Name##GetAttribute(desc, attribute, NULL, 0, &size)); \
		if (size) {                                                                        \
			MUST(cublasLt##Name##GetAttribute(desc, attribute, &first, size, NULL));   \
			APPEND(text, " %zu bytes, %#lx;", size, first);                            \
			APPEND(text, " %d",                                                        \
			       cublasLt##Name##GetAttribute(desc, attribute, wide, 16, NULL));     \
			APPEND(text, " %d",                                                        \
			       cublasLt##Name##GetAttribute(desc, attribute, NULL, 0, NULL));      \
			APPEND(text, " %d",                                                        \
			       cublasLt##Name##SetAttribute(desc, attribute, wide, 16));           \
			APPEND(text, " %d;",                                                       \
			       cublasLt##Name##SetAttribute(desc, attribute, NULL, size));         \
		}                                                                                  \
		for (size_t i = 0; size && i < ARRAY_SIZE(values); i++) {                          \
			APPEND(text, " %d",                                                        \
			       cublasLt##Name##SetAttribute(desc, attribute, &values[i], size));   \
			MUST(cublasLt##Name##GetAttribute(desc, attribute, &got, size, NULL));     \
			APPEND(text, "%s", memcmp(&got, &values[i], size) ? "" : "=");             \
		}                                                                                  \
		note_text(text, #Name " %d", attribute);                                           \
	}

RECORDED_CASE(attributes)
{
	cublasLtMatrixTransformDesc_t transform;
	cublasLtMatmulPreference_t preference;
	cublasLtMatrixLayout_t layout;
	cublasLtMatmulDesc_t desc;

	MUST(cublasLtMatrixLayoutCreate(&layout, CUDA_R_16F, 3, 4, 5));
	NOTE_ATTRIBUTES(MatrixLayout, layout, 10)
	NOTE_STATUS(cublasLtMatrixLayoutDestroy(layout));
	MUST(cublasLtMatmulDescCreate(&desc, CUBLAS_COMPUTE_64F, CUDA_R_64F));
	NOTE_ATTRIBUTES(MatmulDesc, desc, 38)
	NOTE_STATUS(cublasLtMatmulDescDestroy(desc));
	MUST(cublasLtMatrixTransformDescCreate(&transform, CUDA_R_64F));
	NOTE_ATTRIBUTES(MatrixTransformDesc, transform, 5)
	NOTE_STATUS(cublasLtMatrixTransformDescDestroy(transform));
	MUST(cublasLtMatmulPreferenceCreate(&preference));
	NOTE_ATTRIBUTES(MatmulPreference, preference, 14)
	NOTE_STATUS(cublasLtMatmulPreferenceDestroy(preference));

	NOTE_STATUS(cublasLtMatrixLayoutCreate(&layout, 99, 3, 4, 5));
	NOTE_STATUS(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 3, 4, 2));
	NOTE_STATUS(cublasLtMatmulDescCreate(&desc, 99, CUDA_R_32F));
	NOTE_STATUS(cublasLtMatmulDescCreate(&desc, CUBLAS_COMPUTE_32F, 99));
	NOTE_STATUS(cublasLtMatrixLayoutInit_internal(&(cublasLtMatrixLayoutOpaque_t){}, 8, 0, 1, 1,
						      1));
	NOTE_STATUS(cublasLtMatrixLayoutDestroy(NULL));
}

RECORDED_CASE(handles)
{
	size_t capacity;
	int major;

	MUST(cublasLtGetProperty(MAJOR_VERSION, &major));
	note_number(major, "major version");
	EXPECT((int)cublasLtGetVersion() / 10000 == major);
	EXPECT((int)cublasLtGetCudartVersion() / 1000 == major);
	note_text(cublasLtGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED), "name");
	EXPECT(cublasLtGetStatusString(CUBLAS_STATUS_NOT_SUPPORTED));
	MUST(cublasLtHeuristicsCacheGetCapacity(&capacity));
	note_number(capacity, "capacity");
	MUST(cublasLtHeuristicsCacheSetCapacity(64));
	MUST(cublasLtHeuristicsCacheGetCapacity(&capacity));
	note_number(capacity, "capacity");
	NOTE_STATUS(cublasLtDestroy(handle()));
}

RECORDED_CASE(algorithms)
{
	struct product product = usual_product(CUDA_R_32F);
	cublasLtMatrixLayoutOpaque_t *layouts = product.layouts;
	cublasLtMatmulHeuristicResult_t results[4];
	cublasLtMatmulPreferenceOpaque_t preference;
	cublasLtMatmulAlgo_t algo;
	int count, id, got;
	size_t size;

	MUST(cublasLtMatmulPreferenceInit(&preference));
	MUST(cublasLtMatmulAlgoGetHeuristic(handle(), &product.desc, layouts, layouts + 1,
					    layouts + 2, layouts + 3, &preference, 4, results,
					    &count));
	EXPECT(count >= 1 && !results[0].state && !results[0].workspaceSize);
	NOTE_STATUS(cublasLtMatmulAlgoGetHeuristic(handle(), &product.desc, layouts, layouts + 1,
						   layouts + 2, layouts + 3, &preference, 0,
						   results, &count));
	algo = results[0].algo;
	NOTE_STATUS(cublasLtMatmulAlgoCheck(handle(), &product.desc, layouts, layouts + 1,
					    layouts + 2, layouts + 3, &algo, results));
	NOTE_STATUS(cublasLtMatmulAlgoCheck(handle(), &product.desc, layouts, layouts, layouts + 2,
					    layouts + 3, &algo, results));
	product.algo = &algo;
	note_product(&product, 0, "with the first");

	MUST(cublasLtMatmulAlgoGetIds(handle(), CUBLAS_COMPUTE_32F, 0, 0, 0, 0, 0, 1, &id, &count));
	note_number(count, "ids");
	MUST(cublasLtMatmulAlgoInit(handle(), CUBLAS_COMPUTE_32F, 0, 0, 0, 0, 0, id, &algo));
	NOTE_STATUS(cublasLtMatmulAlgoInit(handle(), CUBLAS_COMPUTE_32F, 0, 0, 0, 0, 0, 9999,
					   &results[0].algo));
	MUST(cublasLtMatmulAlgoConfigGetAttribute(&algo, CUBLASLT_ALGO_CONFIG_ID, &got, 4, NULL));
	EXPECT(got == id);
	NOTE_STATUS(SET(MatmulAlgoConfig, &algo, ALGO_CONFIG_ID, int, id));
	NOTE_STATUS(SET(MatmulAlgoConfig, &algo, ALGO_CONFIG_SPLITK_NUM, int, 1));
	for (int i = 0; i < 10; i++) {
		size = 0;
		got = cublasLtMatmulAlgoConfigGetAttribute(&algo, i, NULL, 0, &size);
		note_number(got ? -got : (int)size, "size of setting %d", i);
	}
	for (int i = 0; i < 24; i++) {
		size = 0;
		got = cublasLtMatmulAlgoCapGetAttribute(&algo, i, NULL, 0, &size);
		if (i != CUBLASLT_ALGO_CAP_TILE_IDS && i != CUBLASLT_ALGO_CAP_STAGES_IDS)
			note_number(got ? -got : (int)size, "size of capability %d", i);
	}
}
