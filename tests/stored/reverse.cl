// SPDX-License-Identifier: MIT
// The source of opencl-1.binary.

kernel void reverse(global int *numbers, local int *copy, int factor)
{
	size_t i = get_local_id(0);

	copy[i] = numbers[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	numbers[get_global_id(0)] = copy[get_local_size(0) - 1 - i] * factor + (int)exp2(3.0f);
}
