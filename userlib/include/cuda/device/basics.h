/* SPDX-License-Identifier: MIT */
/* Where a thread is, barriers and fences, and the C library's functions that device code has. */
#ifndef VGPU_CUDA_DEVICE_BASICS_H
#define VGPU_CUDA_DEVICE_BASICS_H

#include <stddef.h>

#include "../api/vectors.h"

/* clang-format off */
/* Nothing defines these: vgpu-cc turns each use into reads of special registers. */
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
static const int warpSize = 32;

/* vgpu-cc puts a __shared__ variable in this if its type has a constructor, which must not run. */
template <class T> union __vgpu_bare {
	T value;
	__device__ __vgpu_bare() {}
	__device__ ~__vgpu_bare() {}
};

/* __syncthreads() is built into clang. */
__VGPU_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
__VGPU_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
__VGPU_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
__VGPU_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__VGPU_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__VGPU_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
__VGPU_DEVICE void __trap() { __asm__ volatile("trap;" ::: "memory"); }
__VGPU_DEVICE void __brkpt() { __asm__ volatile("brkpt;" ::: "memory"); }
__VGPU_DEVICE void __nanosleep(unsigned int ns) { __asm__ volatile("nanosleep.u32 %0;" :: "r"(ns)); }
/* The counters that this would step are those of NVIDIA's profiler. */
__VGPU_DEVICE void __prof_trigger(int) {}
__VGPU_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__VGPU_DEVICE long clock() { return clock64(); }

#define __VGPU_SPACE(Name, name, space)						\
	__VGPU_DEVICE unsigned int __is##Name(const void *p)				\
	{ return __nvvm_isspacep_##space(p); }						\
	__VGPU_DEVICE size_t __cvta_generic_to_##name(const void *p)			\
	{ size_t r; __asm__("cvta.to." #space ".u64 %0, %1;" : "=l"(r) : "l"(p)); return r; } \
	__VGPU_DEVICE void *__cvta_##name##_to_generic(size_t a)			\
	{ void *r; __asm__("cvta." #space ".u64 %0, %1;" : "=l"(r) : "l"(a)); return r; }

__VGPU_SPACE(Global, global, global)
__VGPU_SPACE(Shared, shared, shared)
__VGPU_SPACE(Constant, constant, const)
__VGPU_SPACE(Local, local, local)

__VGPU_DEVICE unsigned int __isGridConstant(const void *p)
{
	unsigned int is;

	__asm__("{ .reg .pred p; isspacep.param p, %1; selp.b32 %0, 1, 0, p; }" : "=r"(is) : "l"(p));
	return is;
}

/* Not static, because programs declare it too. */
extern "C" __device__ __VGPU_INLINE unsigned int __nvvm_get_smem_pointer(void *p)
{
	return __cvta_generic_to_shared(p);
}

/* The device's compiler supplies these when it loads a module. */
extern "C" {
__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ void *malloc(size_t size) __attribute__((nothrow, malloc));
__device__ void free(void *pointer) __attribute__((nothrow));
__device__ void __assertfail(const char *condition, const char *file, unsigned int line,
			     const char *function, size_t char_size);
}

/* What assert() expands to. */
__VGPU_DEVICE void __assert_fail(const char *condition, const char *file, unsigned int line,
				 const char *function)
{
	__assertfail(condition, file, line, function, 1);
}

__VGPU_DEVICE void *memcpy(void *to, const void *from, size_t size)
{
	return __builtin_memcpy(to, from, size);
}

__VGPU_DEVICE void *memset(void *to, int byte, size_t size)
{
	return __builtin_memset(to, byte, size);
}

/* The vtable of an abstract class names it. */
#ifdef __CUDA_ARCH__
extern "C" __device__ __attribute__((weak)) void __cxa_pure_virtual() { __trap(); }
#endif

namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}
/* clang-format on */

#endif
