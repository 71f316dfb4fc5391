/* SPDX-License-Identifier: MIT */
/* Sums of matrices that may be transposed, for geam and for cuBLASLt's transform. */
#ifndef VGPU_BLAS_SUM_H
#define VGPU_BLAS_SUM_H

#include "arithmetic.h"
#include "operand.h"

struct term {
	/* With a factor of 0, it is not read. */
	double _Complex factor;
	struct view view;
	bool transposes, conjugates;
};

/* The result may be in the place of a term that is not transposed. */
void add_terms(const struct view *sum, cudaDataType type, int64_t rows, int64_t columns,
	       const struct term terms[2]);

#endif
