// SPDX-License-Identifier: MIT
/* The calls that NVIDIA's libcudart has and this one lacks, so that no program fails to load. */
#include "api.h"

static cudaError_t refuse(const char *call)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(call, error ?: UNSUPPORTED("this call is not implemented"));
}

#define MISSING(name)                    \
	VCU_API cudaError_t name(void)   \
	{                                \
		return refuse(__func__); \
	}
#define MISSING_TWINS(name, suffix) MISSING(name) MISSING(name##_##suffix)

#include "missing.def"
