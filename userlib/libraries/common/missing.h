/* SPDX-License-Identifier: MIT */
/*
 * For the file that the build makes of a library's list `missing`: the names that NVIDIA's library
 * exports and ours does not implement, so that no program fails to load.
 */
#ifndef VGPU_LIBRARY_MISSING_H
#define VGPU_LIBRARY_MISSING_H

#include "library.h"

/* Being weak is what tells these from the calls that are implemented. */
#define MISSING(name, status)                                                      \
	VGPU_API int name(void);                                                   \
	__attribute__((weak)) int name(void)                                       \
	{                                                                          \
		return vlib_refuse(#name, status, "this call is not implemented"); \
	}

#endif
