// SPDX-License-Identifier: MIT
/* The one algorithm, for programs that choose among several. Its settings are only kept. */
#include "lt.h"

#define THE_ID 0
/* A program may name one of NVIDIA's by its number. Each of those is taken for this one. */
#define NR_IDS 100

struct __attribute__((may_alias)) algorithm {
	uint32_t id, tile, splits, reduction, swizzling, option, stages;
	uint16_t inner_shape, cluster_shape;
};

#define SETTING(name, field) [CUBLASLT_ALGO_CONFIG_##name] = ATTRIBUTE(algorithm, field)

static const struct attribute settings[] = {
	SETTING(ID, id),
	SETTING(TILE_ID, tile),
	SETTING(SPLITK_NUM, splits),
	SETTING(REDUCTION_SCHEME, reduction),
	SETTING(CTA_SWIZZLING, swizzling),
	SETTING(CUSTOM_OPTION, option),
	SETTING(STAGES_ID, stages),
	SETTING(INNER_SHAPE_ID, inner_shape),
	SETTING(CLUSTER_SHAPE_ID, cluster_shape),
};

static const struct capabilities {
	uint32_t no, yes, pointer_modes, epilogues;
	uint64_t implementation;
} capabilities = {
	0,
	1,
	CUBLASLT_POINTER_MODE_MASK_HOST | CUBLASLT_POINTER_MODE_MASK_DEVICE,
	2 * SUM_OF_B - 1,
	CUBLASLT_NUMERICAL_IMPL_FLAGS_FMA,
};

#define CAPABILITY(name, field) [CUBLASLT_ALGO_CAP_##name] = ATTRIBUTE(capabilities, field)

static const struct attribute capability_attributes[] = {
	CAPABILITY(SPLITK_SUPPORT, no),
	CAPABILITY(REDUCTION_SCHEME_MASK, no),
	CAPABILITY(CTA_SWIZZLING_SUPPORT, no),
	CAPABILITY(STRIDED_BATCH_SUPPORT, yes),
	CAPABILITY(OUT_OF_PLACE_RESULT_SUPPORT, yes),
	CAPABILITY(UPLO_SUPPORT, no),
	CAPABILITY(CUSTOM_OPTION_MAX, no),
	CAPABILITY(CUSTOM_MEMORY_ORDER, no),
	CAPABILITY(POINTER_MODE_MASK, pointer_modes),
	CAPABILITY(EPILOGUE_MASK, epilogues),
	CAPABILITY(LD_NEGATIVE, no),
	CAPABILITY(NUMERICAL_IMPL_FLAGS, implementation),
	CAPABILITY(MIN_ALIGNMENT_A_BYTES, yes),
	CAPABILITY(MIN_ALIGNMENT_B_BYTES, yes),
	CAPABILITY(MIN_ALIGNMENT_C_BYTES, yes),
	CAPABILITY(MIN_ALIGNMENT_D_BYTES, yes),
	CAPABILITY(POINTER_ARRAY_BATCH_SUPPORT, yes),
	CAPABILITY(FLOATING_POINT_EMULATION_SUPPORT, no),
};

static cublasLtMatmulAlgo_t the_algorithm(void)
{
	cublasLtMatmulAlgo_t algo = {};

	*(struct algorithm *)&algo = (struct algorithm){ .id = THE_ID, .splits = 1 };
	return algo;
}

static cublasStatus_t check_product(const char *call, cublasLtHandle_t handle,
				    cublasLtMatmulDesc_t desc,
				    cublasLtMatrixLayout_t const layouts[4])
{
	struct matmul matmul;

	return check_handle(call, handle) ?: matmul_describe(call, &matmul, desc, layouts);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
					      cublasLtMatrixLayout_t Adesc,
					      cublasLtMatrixLayout_t Bdesc,
					      cublasLtMatrixLayout_t Cdesc,
					      cublasLtMatrixLayout_t Ddesc,
					      cublasLtMatmulPreference_t preference, int room,
					      cublasLtMatmulHeuristicResult_t results[], int *count)
{
	cublasStatus_t status =
		check_product(__func__, handle, desc,
			      (cublasLtMatrixLayout_t[]){ Adesc, Bdesc, Cdesc ?: Ddesc, Ddesc });

	if (status)
		return status;
	if (!preference || room <= 0 || !results || !count)
		return INVALID(__func__, "a pointer is NULL, or no algorithm is asked for");
	if (!VLIB_CAN_WRITE(__func__, results) || !VLIB_CAN_WRITE(__func__, count))
		return CUBLAS_STATUS_INVALID_VALUE;
	for (int i = 1; i < room; i++)
		results[i].state = CUBLAS_STATUS_NOT_SUPPORTED;
	results[0] = (cublasLtMatmulHeuristicResult_t){ the_algorithm(), .wavesCount = 1 };
	*count = 1;
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
				       cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
				       cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
				       const cublasLtMatmulAlgo_t *algo,
				       cublasLtMatmulHeuristicResult_t *result)
{
	if (!algo || !result)
		return INVALID(__func__, "algo or result is NULL");
	if (!VLIB_CAN_WRITE(__func__, result))
		return CUBLAS_STATUS_INVALID_VALUE;
	result->workspaceSize = 0;
	result->wavesCount = 1;
	result->state =
		check_product(__func__, handle, desc,
			      (cublasLtMatrixLayout_t[]){ Adesc, Bdesc, Cdesc ?: Ddesc, Ddesc });
	return result->state;
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t precision,
					cudaDataType scale, cudaDataType a, cudaDataType b,
					cudaDataType c, cudaDataType d, int room, int ids[],
					int *count)
{
	if (room <= 0 || !ids || !count)
		return INVALID(__func__, "a pointer is NULL, or no algorithm is asked for");
	if (!VLIB_CAN_WRITE(__func__, ids) || !VLIB_CAN_WRITE(__func__, count))
		return CUBLAS_STATUS_INVALID_VALUE;
	*count = matmul_takes_types(precision, scale, (cudaDataType[]){ a, b, c, d });
	if (*count)
		ids[0] = THE_ID;
	return check_handle(__func__, handle);
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t precision,
				      cudaDataType scale, cudaDataType a, cudaDataType b,
				      cudaDataType c, cudaDataType d, int id,
				      cublasLtMatmulAlgo_t *algo)
{
	if (!algo || id < 0 || id >= NR_IDS)
		return INVALID(__func__, "algo is NULL, or %d is not an algorithm", id);
	if (!matmul_takes_types(precision, scale, (cudaDataType[]){ a, b, c, d }))
		return UNSUPPORTED(__func__, "the types do not go together");
	if (!VLIB_CAN_WRITE(__func__, algo))
		return CUBLAS_STATUS_INVALID_VALUE;
	*algo = the_algorithm();
	((struct algorithm *)algo)->id = id;
	return check_handle(__func__, handle);
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *algo,
						 cublasLtMatmulAlgoCapAttributes_t number,
						 void *value, size_t size, size_t *written)
{
	if (!VLIB_CAN_WRITE(__func__, written))
		return CUBLAS_STATUS_INVALID_VALUE;
	/* These are lists, and it has no tiles and no stages. */
	if (algo &&
	    (number == CUBLASLT_ALGO_CAP_TILE_IDS || number == CUBLASLT_ALGO_CAP_STAGES_IDS)) {
		if (written)
			*written = 0;
		return CUBLAS_STATUS_SUCCESS;
	}
	return attribute_get(__func__, algo ? &capabilities : NULL, capability_attributes,
			     ARRAY_SIZE(capability_attributes), number, value, size, written);
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *algo,
						    cublasLtMatmulAlgoConfigAttributes_t number,
						    const void *value, size_t size)
{
	if (number == CUBLASLT_ALGO_CONFIG_ID)
		return INVALID(__func__, "an algorithm's id cannot be changed");
	return attribute_set(__func__, algo, settings, ARRAY_SIZE(settings), number, value, size);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algo,
						    cublasLtMatmulAlgoConfigAttributes_t number,
						    void *value, size_t size, size_t *written)
{
	return attribute_get(__func__, algo, settings, ARRAY_SIZE(settings), number, value, size,
			     written);
}
