// SPDX-License-Identifier: MIT
// The source of opencl-1-math.binary.

kernel void functions(global const float *inputs, global float *results)
{
	float x = inputs[get_global_id(0)];

	results += 6 * get_global_id(0);
	results[0] = log(x);
	results[1] = log2(x);
	results[2] = exp2(x);
	results[3] = exp(x);
	results[4] = exp10(x);
	results[5] = rsqrt(x);
}
