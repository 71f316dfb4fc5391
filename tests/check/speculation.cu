// SPDX-License-Identifier: MIT
/*
 * Loads that the compiler moves out of their branches. In each twin all threads load, and only the
 * one that owns the variable uses the value.
 */
#include "cases.h"

CASE(loaded_before_a_loop, "data-race", 1, 64)
{
	__shared__ int total;
	int mine = 0;

	if (tid == 0)
		total = 0;
	for (int i = 0; i < in[3]; i++)
		if (tid == 0)
			total += in[i];
	if (tid == 0 || (bug && tid == 40))
		mine = total;
	out[tid] = mine;
}

static __device__ int take_if(bool wanted, const int &value)
{
	return wanted ? 3 * value : 7;
}

CASE(loaded_after_the_write, "data-race", 1, 64)
{
	if (tid == 0)
		out[0] = 5; /* here */
	raw[tid] = take_if(tid == in[bug ? 40 : 0], out[in[0]]);
}

/* The barrier comes between the load and its use, and orders neither. */
CASE(loaded_before_the_write, "data-race", 1, 64)
{
	int value = out[in[0]]; /* here */

	if (tid == 40)
		out[0] = 5; /* here */
	__syncthreads();
	raw[tid] = tid == in[bug ? 0 : 40] ? value : 7;
}

/* The reader has ended by the time of the write. */
CASE(loaded_by_an_earlier_block, "data-race", 8, 32)
{
	int value = out[in[0]]; /* here */

	raw[gid] = gid == in[bug ? 0 : 255] ? value : 7;
	if (gid == 255)
		out[0] = 5; /* here */
}

CASE(loaded_for_a_condition, "data-race", 1, 64)
{
	if (tid == 0)
		out[0] = 5; /* here */
	if ((tid == in[bug ? 40 : 0]) & (out[in[0]] > 2)) /* here */
		raw[tid] = 1;
}

/* More of them than the checker keeps at once. */
CASE(loaded_in_each_round, "data-race", 1, 64)
{
	int sum = 0;

	if (tid == 0)
		out[0] = 5; /* here */
	for (int i = 0; i < in[200]; i++) {
		int value = out[in[i] / N]; /* here */

		sum += tid == in[bug && i == 100 ? 40 : 0] ? value : i;
	}
	raw[tid] = sum;
}
