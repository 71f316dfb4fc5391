/* SPDX-License-Identifier: MIT */
/* <cuda_pipeline.h> and <cuda_awbarrier.h>: copies to shared memory that are waited for later. */
#ifndef VGPU_CUDA_EXTRAS_PIPELINE_H
#define VGPU_CUDA_EXTRAS_PIPELINE_H

#pragma GCC system_header

#include <stdint.h>

#include "../cuda_runtime.h"

#ifdef __CUDA__
/* clang-format off */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __VGPU_COPY_ASYNC(cache, size)							\
	__asm__ volatile("cp.async." cache ".shared.global [%0], [%1], " #size ", %2;"	\
			 :: "r"(__nvvm_get_smem_pointer(to)), "l"(__cvta_generic_to_global(from)), \
			    "r"((unsigned int)(size - zeros)) : "memory")

/* @size is 4, 8 or 16, and the alignment of both places. The last @zeros bytes are not read. */
__VGPU_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0)
{
	if (size == 16)
		__VGPU_COPY_ASYNC("cg", 16);
	else if (size == 8)
		__VGPU_COPY_ASYNC("ca", 8);
	else if (size == 4)
		__VGPU_COPY_ASYNC("ca", 4);
	else
		__assert_fail("the size is 4, 8 or 16", __FILE__, __LINE__, "__pipeline_memcpy_async");
}

__VGPU_DEVICE void __pipeline_commit() { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

#define __VGPU_WAIT_GROUP(n) __asm__ volatile("cp.async.wait_group " #n ";" ::: "memory")
#define __VGPU_WAIT_CASE(n) case n: __VGPU_WAIT_GROUP(n); break;

/* The instruction takes a constant. To leave fewer batches unfinished than was asked is right too. */
__VGPU_DEVICE void __pipeline_wait_prior(size_t batches)
{
	switch (batches) {
	__VGPU_WAIT_CASE(0) __VGPU_WAIT_CASE(1) __VGPU_WAIT_CASE(2) __VGPU_WAIT_CASE(3)
	__VGPU_WAIT_CASE(4) __VGPU_WAIT_CASE(5) __VGPU_WAIT_CASE(6) __VGPU_WAIT_CASE(7)
	default: __VGPU_WAIT_GROUP(8);
	}
}

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

#define __VGPU_ON_BARRIER(op, ...) \
	__asm__ volatile(op :: "r"(__nvvm_get_smem_pointer(barrier)), ##__VA_ARGS__ : "memory")

#define __VGPU_ARRIVE(name, op)								\
	__VGPU_DEVICE __mbarrier_token_t name(__mbarrier_t *barrier)			\
	{										\
		__mbarrier_token_t token;						\
		__asm__ volatile("mbarrier." op ".shared.b64 %0, [%1];"			\
				 : "=l"(token) : "r"(__nvvm_get_smem_pointer(barrier)) : "memory"); \
		return token;								\
	}

#define __VGPU_TEST_BARRIER(name, op, T, Word, reg)					\
	__VGPU_DEVICE bool __mbarrier_test_##name(__mbarrier_t *barrier, T phase)	\
	{										\
		int done;								\
		__asm__ volatile("{ .reg .pred p; mbarrier." op ".shared.b64 p, [%1], %2;"	\
				 " selp.b32 %0, 1, 0, p; }" : "=r"(done)		\
				 : "r"(__nvvm_get_smem_pointer(barrier)), reg((Word)phase) : "memory"); \
		return done;								\
	}										\
	__VGPU_DEVICE bool __mbarrier_try_##name(__mbarrier_t *barrier, T phase, uint32_t ns) \
	{										\
		if (__mbarrier_test_##name(barrier, phase))				\
			return true;							\
		__nanosleep(ns);							\
		return __mbarrier_test_##name(barrier, phase);				\
	}

__VGPU_BOTH uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
__VGPU_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t count)
{
	__VGPU_ON_BARRIER("mbarrier.init.shared.b64 [%0], %1;", "r"(count));
}
__VGPU_DEVICE void __mbarrier_inval(__mbarrier_t *barrier)
{
	__VGPU_ON_BARRIER("mbarrier.inval.shared.b64 [%0];");
}
__VGPU_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier)
{
	__VGPU_ON_BARRIER("cp.async.mbarrier.arrive.shared.b64 [%0];");
}
__VGPU_ARRIVE(__mbarrier_arrive, "arrive")
__VGPU_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")
__VGPU_TEST_BARRIER(wait, "test_wait", __mbarrier_token_t, uint64_t, "l")
__VGPU_TEST_BARRIER(wait_parity, "test_wait.parity", bool, uint32_t, "r")
#else
/* Before 8.0 a GPU copies at once. */
__VGPU_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0)
{
	memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), size - zeros);
	memset((char *)to + size - zeros, 0, zeros);
}

__VGPU_DEVICE void __pipeline_commit() {}
__VGPU_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
/* clang-format on */
#endif

#endif
