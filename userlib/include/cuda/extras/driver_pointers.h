/* SPDX-License-Identifier: MIT */
/* <cudaTypedefs.h>: the types of the calls that programs which do not link libcuda look up. */
#ifndef VGPU_CUDA_EXTRAS_DRIVER_POINTERS_H
#define VGPU_CUDA_EXTRAS_DRIVER_POINTERS_H

#include "../cuda.h"

#define __VGPU_POINTER(call, version) typedef __typeof__(call) *PFN_##call##_v##version

__VGPU_POINTER(cuCtxGetCurrent, 4000);
__VGPU_POINTER(cuDriverGetVersion, 2020);
__VGPU_POINTER(cuGetErrorName, 6000);
__VGPU_POINTER(cuGetErrorString, 6000);
__VGPU_POINTER(cuGetProcAddress, 12000);
__VGPU_POINTER(cuLaunchKernel, 4000);
__VGPU_POINTER(cuLaunchKernelEx, 11060);
__VGPU_POINTER(cuMemsetD8Async, 3020);
__VGPU_POINTER(cuMemsetD16Async, 3020);
__VGPU_POINTER(cuMemsetD32Async, 3020);
__VGPU_POINTER(cuTensorMapEncodeIm2col, 12000);
__VGPU_POINTER(cuTensorMapEncodeTiled, 12000);
__VGPU_POINTER(cuTensorMapReplaceAddress, 12000);

#endif
