// SPDX-License-Identifier: MIT
/* Tensor maps. */
#include "api.h"
#include "cuda/cuda.h"

/* The arguments that both kinds of map have, apart from those that @desc has already. */
struct arrays {
	const cuuint64_t *sizes, *strides;
	const cuuint32_t *steps;
	CUtensorMapL2promotion promotion;
};

static vgpuError_t encode(CUtensorMap *map, vgpuTensorDesc *desc, struct arrays arrays)
{
	if (NEED(arrays.sizes) || NEED(arrays.strides) || NEED(arrays.steps))
		return vgpuErrorInvalidValue;
	if (arrays.promotion > CU_TENSOR_MAP_L2_PROMOTION_L2_256B)
		return INVALID("%d is not a promotion to L2", arrays.promotion);
	for (uint32_t i = 0; i < desc->rank && desc->rank <= VGPU_MAX_TENSOR_RANK; i++) {
		desc->sizes[i] = arrays.sizes[i];
		desc->steps[i] = arrays.steps[i];
		if (i)
			desc->strides[i - 1] = arrays.strides[i - 1];
	}
	return vcu_explain_if(vcu_explain_if(vgpuTensorMapEncode(map, desc), vgpuErrorInvalidValue),
			      vgpuErrorNotSupported);
}

VCU_API CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
					void *address, const cuuint64_t *sizes,
					const cuuint64_t *strides, const cuuint32_t *box,
					const cuuint32_t *steps, CUtensorMapInterleave interleave,
					CUtensorMapSwizzle swizzle,
					CUtensorMapL2promotion promotion,
					CUtensorMapFloatOOBfill fill)
{
	vgpuTensorDesc desc = { .address = address,
				.rank = rank,
				.dataType = type,
				.interleave = interleave,
				.swizzle = swizzle,
				.fillsNan = fill };
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: NEED(box);

	if (!error && rank <= VGPU_MAX_TENSOR_RANK)
		memcpy(desc.box, box, rank * sizeof(*box));
	if (!error)
		error = encode(map, &desc, (struct arrays){ sizes, strides, steps, promotion });
	return finish_call(__func__, error);
}

VCU_API CUresult cuTensorMapEncodeIm2col(CUtensorMap *map, CUtensorMapDataType type,
					 cuuint32_t rank, void *address, const cuuint64_t *sizes,
					 const cuuint64_t *strides, const int *lower,
					 const int *upper, cuuint32_t channels, cuuint32_t pixels,
					 const cuuint32_t *steps, CUtensorMapInterleave interleave,
					 CUtensorMapSwizzle swizzle,
					 CUtensorMapL2promotion promotion,
					 CUtensorMapFloatOOBfill fill)
{
	vgpuTensorDesc desc = { .address = address,
				.box = { channels, pixels },
				.rank = rank,
				.dataType = type,
				.interleave = interleave,
				.swizzle = swizzle,
				.fillsNan = fill,
				.isIm2col = true };
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: NEED(lower) ?: NEED(upper);

	for (uint32_t i = 2; !error && i < rank && rank <= VGPU_MAX_TENSOR_RANK; i++) {
		desc.lower[i - 2] = lower[i - 2];
		desc.upper[i - 2] = upper[i - 2];
	}
	if (!error)
		error = encode(map, &desc, (struct arrays){ sizes, strides, steps, promotion });
	return finish_call(__func__, error);
}

VCU_API CUresult cuTensorMapReplaceAddress(CUtensorMap *map, void *address)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: vgpuTensorMapReplaceAddress(map, address));
}
