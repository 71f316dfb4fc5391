/* SPDX-License-Identifier: MIT */
/* The types of the runtime API. */
#ifndef VGPU_CUDA_API_RUNTIME_TYPES_H
#define VGPU_CUDA_API_RUNTIME_TYPES_H

#include "runtime_device.h"
#include "runtime_graph.h"
#include "runtime_launch.h"
#include "runtime_memory.h"

#endif
