// SPDX-License-Identifier: MIT
/* Arguments such as alpha, which the pointer mode puts on the host or on the device. */
#include "library.h"

bool vlib_scalar_init(struct vlib_scalar *scalar, const char *call, const char *name,
		      const void *pointer, cudaDataType type, bool is_on_device)
{
	*scalar = (struct vlib_scalar){ .is_on_device = is_on_device, .type = type };
	if (!pointer)
		return vlib_refuse(call, false, "%s is NULL", name);
	if (is_on_device)
		scalar->address = pointer;
	else if (vlib_is_on_device(pointer))
		return vlib_refuse(call, false,
				   "%s is on the device, and the pointer mode is the host's", name);
	else
		scalar->value = vlib_load(type, pointer);
	return true;
}

double _Complex vlib_scalar_value(struct vlib_op *op, const char *name,
				  const struct vlib_scalar *scalar)
{
	if (!scalar->is_on_device)
		return scalar->value;
	return vlib_load(scalar->type, vlib_array(op, name, VLIB_READ, scalar->address,
						  vlib_type_size(scalar->type), 1));
}
