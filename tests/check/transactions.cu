// SPDX-License-Identifier: MIT
/* Transactions order threads, and race only with what is outside them. */
#include <vgpu/tm.h>

#include "cases.h"

CASE(update_beside_transactions, "data-race", 2, 40)
{
	vgpu_tx_begin();
	out[0]++; /* here */
	vgpu_tx_commit();
	if (bug && !gid)
		atomicAdd(&out[0], 1); /* here */
}

CASE(filled_after_a_transaction_published_it, "data-race", 2, 40)
{
	int last;

	if (!bug)
		out[1 + gid] = gid;
	vgpu_tx_begin();
	last = out[0];
	out[0] = 1 + gid;
	vgpu_tx_commit();
	if (bug)
		out[1 + gid] = gid; /* here */
	if (last)
		raw[gid] = out[last]; /* here */
}

/* Attempts that abort allocate and free too. */
CASE(allocator_in_attempts, "data-race", 1, 32)
{
	void **slot = (void **)out;

	vgpu_tx_begin();
	free(*slot);
	*slot = malloc(8); /* here */
	vgpu_tx_commit();
	if (!bug)
		__syncthreads();
	if (tid == 0)
		free(*(void *volatile *)slot); /* here */
}

/* The heap is still checked after that. */
CASE(overrun_of_a_chunk_from_a_transaction, "out-of-bounds", 1, 32)
{
	int *chunk;

	vgpu_tx_begin();
	chunk = (int *)malloc(2 * sizeof(int));
	chunk[0] = out[0]++;
	vgpu_tx_commit();
	chunk[in[bug ? 2 : 1]] = 1; /* here */
	raw[tid] = chunk[in[0]];
	free(chunk);
}

CASE(overrun_inside_a_transaction, "out-of-bounds", 1, 32)
{
	int *chunk;

	vgpu_tx_begin();
	chunk = (int *)malloc(2 * sizeof(int));
	chunk[in[bug ? 2 : 1]] = out[0]++; /* here */
	raw[tid] = chunk[in[1]];
	free(chunk);
	vgpu_tx_commit();
}

CASE(use_after_a_transaction_freed_it, "use-after-free", 1, 32)
{
	volatile int *chunk = (int *)malloc(sizeof(int));

	*chunk = 1;
	vgpu_tx_begin();
	out[0] += *chunk;
	free((int *)chunk);
	vgpu_tx_commit();
	if (bug)
		*chunk = 2; /* here */
}

CASE(unwritten_chunk_in_a_transaction, "uninitialized", 1, 32)
{
	int *chunk;

	vgpu_tx_begin();
	chunk = (int *)malloc(2 * sizeof(int));
	chunk[in[0]] = tid;
	out[0] += chunk[in[bug]]; /* here */
	free(chunk);
	vgpu_tx_commit();
}
