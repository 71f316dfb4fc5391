// SPDX-License-Identifier: MIT
/* The calls that NVIDIA's libcuda has and this one lacks, so that no program fails to load. */
#include "api.h"

static CUresult refuse(const char *call)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(call, error ?: UNSUPPORTED("this call is not implemented"));
}

#define MISSING(name)                    \
	VCU_API CUresult name(void)      \
	{                                \
		return refuse(__func__); \
	}
#define MISSING_TWINS(name, suffix) MISSING(name) MISSING(name##_##suffix)

#include "missing.def"
