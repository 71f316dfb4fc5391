/* SPDX-License-Identifier: MIT */
/*
 * Transactional memory for device code, under nvcc and vgpu-cc:
 *
 *	vgpu_tx_begin();
 *	balance[from] -= amount;
 *	balance[to] += amount;
 *	vgpu_tx_commit();
 *
 * The code between the two takes effect as one step among all transactions of the context. It may
 * run several times, but only the last leaves a trace. Pairs may nest, and the function that begins
 * a transaction commits it. It cannot hold a barrier, a warp operation, printf or a launch.
 *
 * Only vgpu has transactions. On NVIDIA's hardware, vgpu_tx_begin() fails as an assertion does.
 */
#ifndef VGPU_TM_H
#define VGPU_TM_H

/* What %pm7 reads on vgpu. Its compiler knows that, so the test below costs nothing there. */
#define VGPU_TM_SIGNATURE 0x76677075

#ifdef __CUDA_ARCH__
/* This is assert() without its regard for NDEBUG. */
#define __vgpu_tx_require()                                                                     \
	({                                                                                      \
		unsigned int __vgpu_signature;                                                  \
		__asm__("mov.u32 %0, %%pm7;" : "=r"(__vgpu_signature));                         \
		if (__vgpu_signature != VGPU_TM_SIGNATURE)                                      \
			__assert_fail("this GPU has transactions, as only vgpu does", __FILE__, \
				      __LINE__, __func__);                                      \
	})
#else
#define __vgpu_tx_require() ((void)0)
#endif

/* These are macros so that faults and `vgpu prof` name the caller's line. */
#define vgpu_tx_begin()                                           \
	({                                                        \
		__vgpu_tx_require();                              \
		__asm__ __volatile__("pmevent 14;" ::: "memory"); \
	})
#define vgpu_tx_commit() __asm__ __volatile__("pmevent 15;" ::: "memory")

#endif
