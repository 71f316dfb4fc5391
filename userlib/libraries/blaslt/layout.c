// SPDX-License-Identifier: MIT
#include <limits.h>

#include "lt.h"

cublasStatus_t layout_operand(const char *call, const struct layout *layout, const char *name,
			      unsigned int access, struct operand *operand)
{
	bool by_rows = layout->order == CUBLASLT_ORDER_ROW;

	*operand = (struct operand){
		.name = name,
		.rows = by_rows ? layout->columns : layout->rows,
		.columns = by_rows ? layout->rows : layout->columns,
		.ld = layout->ld,
		.stride = layout->stride,
		.type = layout->type,
		.access = access,
		.is_indirect = layout->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY,
	};
	if (layout->order > CUBLASLT_ORDER_ROW)
		return UNSUPPORTED(call, "%s is neither in row-major nor in column-major order",
				   name);
	if ((uint64_t)(layout->rows | layout->columns) > INT_MAX)
		return UNSUPPORTED(call, "a side of %s is above %d, the most that OpenBLAS takes",
				   name, INT_MAX);
	if (layout->batch_count < 0 || layout->batch_mode > CUBLASLT_BATCH_MODE_POINTER_ARRAY)
		return INVALID(call, "the count or the mode of the batch of %s is not valid", name);
	/* One column of C can stand for all. */
	if (operand->ld < operand->rows && (operand->ld || name[0] != 'C' || access != VLIB_READ))
		return INVALID(call,
			       "the leading dimension of %s is %lld, and must be at least %lld",
			       name, (long long)operand->ld, (long long)operand->rows);
	return CUBLAS_STATUS_SUCCESS;
}
