// SPDX-License-Identifier: MIT
/* Asynchronous copies and mbarriers. */
#include "../async/async.cuh"
#include "cases.h"

/* A report names the line of the instruction, so these are written where they are used. */
#define COPY(to, from) PTX("cp.async.ca.shared.global [%0], [%1], 4;", "r"(at(to)), "l"(from))
#define LOAD(to, from, bytes, barrier)                                                  \
	PTX("cp.async.bulk.shared::cluster.global" BY_BARRIER " [%0], [%1], %2, [%3];", \
	    "r"(at(to)), "l"(from), "r"(bytes), "r"(at(barrier)))
#define STORE(to, from, bytes)                                            \
	PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" \
	    "cp.async.bulk.commit_group;",                                \
	    "l"(to), "r"(at(from)), "r"(bytes))

CASE(barrier_is_no_wait, "missing-wait", 1, 64)
{
	__shared__ int tile[64];

	COPY(&tile[tid], in + tid); /* here */
	commit();
	if (!bug)
		wait_group<0>();
	__syncthreads();
	out[tid] = tile[63 - tid]; /* here */
}

CASE(wait_is_no_barrier, "missing-wait", 1, 32)
{
	__shared__ int tile[32];

	COPY(&tile[tid], in + tid); /* here */
	PTX("cp.async.wait_all;");
	if (!bug)
		__syncwarp();
	out[tid] = tile[31 - tid]; /* here */
}

CASE(one_group_too_few, "missing-wait", 1, 32)
{
	__shared__ int tile[2][32];

	for (int i = 0; i < 2; i++) {
		COPY(&tile[i][tid], in + tid); /* here */
		commit();
	}
	wait_group<1>();
	out[tid] = tile[bug][tid]; /* here */
}

CASE(source_of_copy_overwritten, "missing-wait", 1, 32)
{
	__shared__ int tile[32];

	COPY(&tile[tid], in + tid); /* here */
	if (!bug)
		PTX("cp.async.wait_all;");
	in[tid] = 1; /* here */
}

CASE(stage_refilled_too_early, "data-race", 1, 64)
{
	__shared__ int tile[64];

	tile[tid] = tid;
	__syncthreads();
	out[tid] = tile[63 - tid]; /* here */
	if (!bug)
		__syncthreads();
	COPY(&tile[tid], in + tid); /* here */
}

CASE(copy_past_the_end, "out-of-bounds", 1, 32)
{
	__shared__ int tile[32];

	COPY(&tile[tid], in + N - 32 + bug + tid); /* here */
}

CASE(copy_of_nothing_written, "uninitialized", 1, 32)
{
	__shared__ int tile[32];

	COPY(&tile[tid], (bug ? raw : in) + tid);
	PTX("cp.async.wait_all;");
	out[tid] = tile[tid] * 3; /* here */
}

CASE(wrong_parity, "missing-wait", 1, 64)
{
	__shared__ __align__(16) int tile[64];
	__shared__ mbarrier full;

	init(&full, 1);
	if (!tid) {
		arrive_and_expect(&full, sizeof(tile));
		LOAD(tile, in, 256, &full); /* here */
	}
	__syncthreads();
	wait_phase(&full, bug);
	out[tid] = tile[tid]; /* here */
}

CASE(too_few_bytes_expected, "missing-wait", 1, 64)
{
	__shared__ __align__(16) int tile[64];
	__shared__ mbarrier full;

	init(&full, 1);
	if (!tid) {
		arrive_and_expect(&full, bug ? 128 : 256);
		bulk_load(tile, in, 128, &full);
		LOAD(tile + 32, in, 128, &full); /* here */
	}
	wait_phase(&full, 0);
	out[tid] = tile[tid]; /* here */
}

CASE(arrival_before_the_read, "data-race", 1, 64)
{
	__shared__ __align__(16) int tile[32];
	__shared__ mbarrier full, empty;

	tile[tid % 32] = 0;
	init(&full, 1);
	init(&empty, 32);
	if (tid >= 32) {
		if (bug)
			arrive(&empty);
		out[tid] = tile[tid - 32]; /* here */
		if (!bug)
			arrive(&empty);
	} else if (!tid) {
		wait_phase(&empty, 0);
		arrive_and_expect(&full, sizeof(tile));
		LOAD(tile, in, 128, &full); /* here */
		wait_phase(&full, 0);
	}
}

CASE(source_of_store_overwritten, "missing-wait", 1, 1)
{
	__shared__ __align__(16) volatile int tile[4];

	for (int i = 0; i < 4; i++)
		tile[i] = i;
	STORE(out, tile, 16); /* here */
	if (!bug)
		PTX("cp.async.bulk.wait_group.read 0;");
	tile[2] = 7; /* here */
}

CASE(only_the_source_was_waited_for, "missing-wait", 1, 1)
{
	__shared__ __align__(16) int tile[4];

	for (int i = 0; i < 4; i++)
		tile[i] = i;
	STORE(out, tile, 16); /* here */
	if (bug)
		PTX("cp.async.bulk.wait_group.read 0;");
	else
		PTX("cp.async.bulk.wait_group 0;");
	out[9] = out[1]; /* here */
}

CASE(load_larger_than_its_tile, "out-of-bounds", 1, 1)
{
	__shared__ __align__(16) int tile[8], after[64];
	__shared__ mbarrier full;

	PTX("st.shared.u32 [%0], 0;", "r"(at(after)));
	init(&full, 1);
	arrive_and_expect(&full, 32 + 16 * bug);
	LOAD(tile, in, 32 + 16 * bug, &full); /* here */
	wait_phase(&full, 0);
}

CASE(barrier_used_before_its_init_is_seen, "data-race", 1, 64)
{
	__shared__ mbarrier barrier;

	if (!tid)
		PTX("mbarrier.init.shared.b64 [%0], 64;", "r"(at(&barrier))); /* here */
	if (!bug)
		__syncthreads();
	PTX("mbarrier.arrive.shared.b64 _, [%0];", "r"(at(&barrier))); /* here */
}

CASE(barrier_without_init, "uninitialized", 1, 1)
{
	__shared__ mbarrier barrier;

	if (!bug)
		init(&barrier, 1);
	PTX("mbarrier.arrive.shared.b64 _, [%0];", "r"(at(&barrier))); /* here */
}

/* CUTLASS has every lane of a warp start the same store. */
CASE(lanes_store_to_one_place, "missing-wait", 1, 32)
{
	__shared__ __align__(16) int tile[32];

	tile[tid] = in[tid];
	publish();
	STORE(out, &tile[bug ? tid % 2 * 16 : 0], 64); /* here */
	PTX("cp.async.bulk.wait_group 0;");
}
