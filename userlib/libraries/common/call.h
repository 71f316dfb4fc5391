/* SPDX-License-Identifier: MIT */
/* The one way from the libraries to CUDA's rules for a call, whose header clashes with CUDA's own. */
#ifndef VGPU_LIBRARY_CALL_H
#define VGPU_LIBRARY_CALL_H

#include <vgpu.h>

/* Launches as CUDA's runtime launches a kernel, and explains an error where it would. */
vgpuError_t vlib_launch_host_op(const vgpuHostOpParams *params, void *stream);

#endif
