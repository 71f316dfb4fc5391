/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Compare-and-swap on 16 bytes, which both homes do in the same way. The kernel's own is missing
 * before Linux 6.5 and under UML, and the compiler's is a call into a library.
 */
#ifndef VGPU_HW_OS_CAS128_H
#define VGPU_HW_OS_CAS128_H

#include "os.h"

/**
 * struct vgpu_b128 - 16 bytes
 * @low: The first eight.
 * @high: The others.
 */
struct vgpu_b128 {
	u64 low;
	u64 high;
};

/**
 * vgpu_os_try_cas128() - Make one attempt at a compare-and-swap, which is a full barrier
 * @memory: Aligned to 16 bytes, and writable even if the comparison fails.
 * @expected: What to compare with.
 * @desired: What to store if that is there.
 * @old: Gets what was there.
 *
 * Return: false if another processor came between, so that nothing was done and @old is no use.
 */
static __always_inline bool vgpu_os_try_cas128(struct vgpu_b128 *memory, struct vgpu_b128 expected,
					       struct vgpu_b128 desired, struct vgpu_b128 *old)
{
#ifdef __x86_64__
	__asm__ __volatile__("lock cmpxchg16b %0"
			     : "+m"(*memory), "+a"(expected.low), "+d"(expected.high)
			     : "b"(desired.low), "c"(desired.high)
			     : "memory", "cc");
	*old = expected;
	return true;
#else
	u32 failed;

	/* A pair is known to have been read as one only once a store to it has succeeded. */
	__asm__ __volatile__(
		"ldxp %[low], %[high], %[memory]\n"
		"cmp %[low], %[expected_low]\n"
		"ccmp %[high], %[expected_high], 0, eq\n"
		"csel %[new_low], %[new_low], %[low], eq\n"
		"csel %[new_high], %[new_high], %[high], eq\n"
		"stlxp %w[failed], %[new_low], %[new_high], %[memory]\n"
		"dmb ish"
		: [low] "=&r"(old->low), [high] "=&r"(old->high), [new_low] "+&r"(desired.low),
		  [new_high] "+&r"(desired.high), [failed] "=&r"(failed), [memory] "+Q"(*memory)
		: [expected_low] "r"(expected.low), [expected_high] "r"(expected.high)
		: "memory", "cc");
	return !failed;
#endif
}

#endif
