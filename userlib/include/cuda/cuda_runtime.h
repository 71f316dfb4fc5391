/* SPDX-License-Identifier: MIT */
/*
 * All of CUDA's runtime: the C API, its C++ overloads and, in CUDA source, the functions of device
 * code. vgpu-cc includes this before each .cu file.
 */
#ifndef VGPU_CUDA_RUNTIME_H
#define VGPU_CUDA_RUNTIME_H

/* Helper headers test for these names to learn that the runtime is declared. */
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#pragma GCC system_header

#ifdef __CUDA__
/* Before the C and C++ libraries, whose functions these overload. */
#include "device/basics.h"
#include "device/intrinsics.h"
#include "device/math.h"
#include "device/atomics.h"
#include "device/warp.h"
#include "device/cluster.h"
#include "host/math.h"

/* What nvcc's programs get without asking. */
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <new>
#endif

#include "cuda_runtime_api.h"
#include "library_types.h"
#include "vector_functions.h"
#include "host/constructors.h"

#ifdef __cplusplus
#include "host/overloads.h"
#endif

#ifdef __CUDA__
#include "device/launch.h"
#include "device/texture.h"
#include "host/registration.h"
#endif

#endif
