/* SPDX-License-Identifier: MIT */
/*
 * libvgpu: run PTX kernels on a vgpu device. Programs include this header and link with -lvgpu.
 *
 * Names follow CUDA's runtime API, or its driver API where the runtime has no such call, and every
 * error, attribute and flag has CUDA's number. Any thread may make any call. Calls act on the
 * thread's current context, or on that of the stream they name. The reserved fields of a struct
 * must be zero.
 */
#ifndef VGPU_H
#define VGPU_H

#include "vgpu/types.h"
#include "vgpu/error.h"
#include "vgpu/device.h"
#include "vgpu/memory.h"
#include "vgpu/copy.h"
#include "vgpu/pool.h"
#include "vgpu/vmm.h"
#include "vgpu/stream.h"
#include "vgpu/module.h"
#include "vgpu/launch.h"
#include "vgpu/host_op.h"
#include "vgpu/graph.h"
#include "vgpu/texture.h"
#include "vgpu/tensor.h"
#include "vgpu/check.h"

#endif
