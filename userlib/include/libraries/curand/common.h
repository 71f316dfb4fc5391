/* SPDX-License-Identifier: MIT */
/* From random words to fractions, and the table of a discrete distribution. */
#ifndef VGPU_CURAND_COMMON_H
#define VGPU_CURAND_COMMON_H

#include "host.h"

#define VGPU_CURAND_LARGE static __host__ __device__ __inline__
#define VGPU_CURAND_TURN 6.2831855f

/* Above 0, and at most 1. */
__VGPU_BOTH float vgpu_curand_fraction(unsigned int word)
{
	return (float)word * 0x1p-32f + 0x1p-33f;
}

__VGPU_BOTH double vgpu_curand_fraction53(unsigned int low, unsigned int high)
{
	return (double)((unsigned long long)high << 21 ^ low) * 0x1p-53 + 0x1p-54;
}

/* Rounded once, unlike a fraction times a turn. */
__VGPU_BOTH float vgpu_curand_angle(unsigned int word)
{
	return __builtin_fmaf((float)word, VGPU_CURAND_TURN * 0x1p-32f,
			      VGPU_CURAND_TURN * 0x1p-33f);
}

/*
 * Marsaglia's square histogram. A fraction falls into one of @length columns, and gives that column
 * if it is below the column's cut, or else the column's alias. Kernels from nvcc read these too, so
 * the places of the fields are fixed.
 */
struct vgpu_curand_columns {
	const double *cuts;
	const void *unused;
	const unsigned int *aliases;
};

struct vgpu_curand_histogram {
	const struct vgpu_curand_columns *columns;
	const void *unused;
	/* The value of column 0. */
	unsigned int first;
	unsigned int length;
};

struct curandDiscreteDistribution_st {
	const void *unused;
	const struct vgpu_curand_histogram *histogram;
	const void *unused_too;
	double deviation, mean;
	curandMethod_t method;
};

/* The fraction can be 1, so there is one more column than the length says. */
__VGPU_BOTH unsigned int vgpu_curand_pick(const struct vgpu_curand_histogram *histogram,
					  unsigned int word)
{
	double fraction = ((double)word + 1) * 0x1p-32;
	unsigned int column = (unsigned int)(fraction * histogram->length);

	if (fraction >= histogram->columns->cuts[column])
		column = histogram->columns->aliases[column];
	return histogram->first + column;
}

#endif
