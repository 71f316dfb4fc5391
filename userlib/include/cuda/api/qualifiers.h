/* SPDX-License-Identifier: MIT */
/*
 * CUDA's qualifiers. Outside CUDA source they vanish, so that a header shared with .c and .cpp
 * files still parses.
 */
#ifndef VGPU_CUDA_API_QUALIFIERS_H
#define VGPU_CUDA_API_QUALIFIERS_H

/* Without this name, Thrust takes the qualifiers for its own and undefines them. */
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* clang has no managed variables for CUDA; vgpu-cc finds them by their section. */
#define __managed__ __attribute__((device, section("vgpu_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

/* clang lacks these three, so cuda-ir turns the annotations into what PTX has for them. */
#if defined(__CUDA__) && defined(__CUDA_ARCH__)
#define __grid_constant__ __attribute__((annotate("vgpu.grid_constant")))
/* CUTLASS leaves it out for any clang unless this is defined, and its tensor maps need it. */
#ifndef CUTLASS_GRID_CONSTANT
#define CUTLASS_GRID_CONSTANT __grid_constant__
#endif
#define __maxnreg__(count) __attribute__((annotate(".maxnreg", (int)(count))))
#define __cluster_dims__(...)                       \
	__attribute__((annotate(".explicitcluster") \
			       __VA_OPT__(, annotate(".reqnctapercluster", __VA_ARGS__))))
#else
#define __grid_constant__
#define __maxnreg__(count)
#define __cluster_dims__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __inline_hint__
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__
#define CUDARTAPI
#define CUDART_CB

/* For the functions of these headers. With nodebug, a fault is reported at the caller's line. */
#ifdef __clang__
#define __VGPU_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define __VGPU_INLINE __inline__
#endif
#define __VGPU_DEVICE static __device__ __VGPU_INLINE
#define __VGPU_BOTH static __host__ __device__ __VGPU_INLINE

#endif
