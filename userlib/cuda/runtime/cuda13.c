// SPDX-License-Identifier: MIT
/* What only CUDA 13's library has. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

const int runtime_version = 13000;

VCU_API cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
	return finish_call(__func__,
			   vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK) ?: get_properties(prop, device));
}
