/* SPDX-License-Identifier: MIT */
/* What the programs about clusters share. They play a GPU of compute capability 9.0. */
#ifndef VGPU_CUDA_TESTS_CLUSTERS_H
#define VGPU_CUDA_TESTS_CLUSTERS_H

#include <stdlib.h>

#include "calls.h"

#define PTX_HEADER ".version 9.0\n.target sm_90\n.address_size 64\n"

#define CLUSTER(x, y, z)                                             \
	((CUlaunchAttribute){ CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, \
			      .value.clusterDim = { x, y, z } })
#define NONE ((CUlaunchAttribute){})

static __attribute__((constructor)) void choose_gpu(void)
{
	setenv("VGPU_GPU", "9.0", 1);
}

static inline CUfunction load_kernel(const char *ptx, const char *name)
{
	CUfunction kernel;
	CUmodule module;

	MUST(cuModuleLoadData(&module, ptx));
	MUST(cuModuleGetFunction(&kernel, module, name));
	return kernel;
}

#endif
