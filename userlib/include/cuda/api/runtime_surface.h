/* SPDX-License-Identifier: MIT */
/* The runtime API's surfaces. */
#ifndef VGPU_CUDA_API_RUNTIME_SURFACE_H
#define VGPU_CUDA_API_RUNTIME_SURFACE_H

typedef unsigned long long cudaSurfaceObject_t;

#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceTypeCubemap 0x0c
#define cudaSurfaceType1DLayered 0xf1
#define cudaSurfaceType2DLayered 0xf2
#define cudaSurfaceTypeCubemapLayered 0xfc

enum cudaSurfaceBoundaryMode {
	cudaBoundaryModeZero,
	cudaBoundaryModeClamp,
	cudaBoundaryModeTrap,
};

#endif
