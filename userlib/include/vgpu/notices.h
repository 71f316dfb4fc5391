/* SPDX-License-Identifier: MIT */
/*
 * What device code can tell `vgpu check`, with the PTX statement
 *
 *	vgpu.notify 0, 0, NOTICE, a, b;
 *
 * where a and b have 64 bits. Unless the program is being checked, that compiles to nothing. This
 * file is C and OpenCL C.
 */
#ifndef VGPU_API_NOTICES_H
#define VGPU_API_NOTICES_H

enum vgpuNotice {
	/* malloc() is about to return a, for b bytes. */
	vgpuNoticeMalloc = 1,
	/* free() has been given a. */
	vgpuNoticeFree = 2,
	/* The next barrier orders global memory only if a is not 0, and shared only if b is not. */
	vgpuNoticeBarrier = 3,
	/* An index is outside the bounds that its array was declared with. */
	vgpuNoticeBadIndex = 4,
	/* In each thread of this block, the b bytes of local memory at a are of no variable. */
	vgpuNoticeLocalGap = 5,
	/* The compiler gives the rest. While a is not 0, the loads are a wgmma's. */
	vgpuNoticeMatrixReads = 6,
	/* The products since the last commit form a group. */
	vgpuNoticeMatrixCommit = 7,
	/* All but the last a groups are complete. */
	vgpuNoticeMatrixWait = 8,
	/* The result of a product is used, and if a is not 0 its group is not complete. */
	vgpuNoticeMatrixResult = 9,
	/* What the block does from now on may overlap a dependent launch. */
	vgpuNoticeLaunchDependents = 10,
	/* The launch that this one overlaps has ended. */
	vgpuNoticeAwaitLaunch = 11,
};

#define VGPU_NOTIFY(notice, a, b)                                                                \
	__asm__ volatile("vgpu.notify 0, 0, %0, %1, %2;" ::"n"(notice), "l"((unsigned long)(a)), \
			 "l"((unsigned long)(b)))

#endif
