// SPDX-License-Identifier: MIT
/*
 * Kernels that copy asynchronously and check what comes. They pass on a GPU, and `vgpu check` finds
 * nothing in them. With the argument "early" it runs others, which look before they have waited:
 * on vgpu they must find the old data.
 */
#include <stdio.h>

#include "async.cuh"

#define WORDS (56 << 10)
#define t threadIdx.x

/* in[i] is i, and out starts as zeroes. */
#define KERNEL(name) static __global__ void name(const int *in, int *out, int *wrong)
#define EXPECT(condition) ((condition) ? 0 : atomicMax(wrong, __LINE__))

extern __shared__ __align__(128) int large[];

KERNEL(lanes_have_groups_of_their_own)
{
	__shared__ volatile int tile[3][96];

	copy_word(&tile[0][t], in + t);
	if (t % 3)
		commit();
	copy_word(&tile[1][t], in + t + 100);
	commit();
	copy_word(&tile[2][t], in + t + 200);
	commit();
	wait_group<1>();
	EXPECT(tile[0][t] == t && tile[1][t] == t + 100);
	wait_group<0>();
	EXPECT(tile[2][t] == t + 200);
}

KERNEL(more_copies_than_the_queue_holds)
{
	for (int i = t; i < WORDS; i += blockDim.x)
		copy_word(&large[i], in + i);
	PTX("cp.async.wait_all;");
	__syncthreads();
	for (int i = t; i < WORDS; i += blockDim.x)
		EXPECT(large[WORDS - 1 - i] == WORDS - 1 - i);
}

KERNEL(copies_arrive_at_a_barrier)
{
	__shared__ int tile[4][128];
	__shared__ mbarrier barrier;

	init(&barrier, 128);
	for (int round = 0; round < 4; round++) {
		copy_word(&tile[round][t], in + round + t);
		if (t % 2) {
			PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", "r"(at(&barrier)));
		} else {
			PTX("cp.async.mbarrier.arrive.b64 [%0];", "l"(&barrier));
			arrive(&barrier);
		}
		wait_phase(&barrier, round % 2);
		EXPECT(tile[round][127 - t] == round + 127 - t);
	}
}

KERNEL(a_phase_waits_for_its_bytes)
{
	__shared__ mbarrier barrier;
	mbarrier state;
	int ended, pending;

	init(&barrier, 3);
	PTX("mbarrier.expect_tx.shared.b64 [%0], 48;", "r"(at(&barrier)));
	asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%2], 2;"
		     "mbarrier.pending_count.b64 %1, %0;"
		     : "=l"(state), "=r"(pending)
		     : "r"(at(&barrier)));
	EXPECT(pending == 3);
	PTX("mbarrier.arrive_drop.shared.b64 _, [%0];", "r"(at(&barrier)));
	for (int left = 32; left >= 0; left -= 16) {
		asm volatile("{ .reg .pred p; mbarrier.complete_tx.shared.b64 [%1], 16;"
			     "mbarrier.test_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
			     : "=r"(ended)
			     : "r"(at(&barrier)), "l"(state));
		EXPECT(ended == !left);
	}
	arrive(&barrier);
	arrive(&barrier);
	wait_phase(&barrier, 1);
}

/* One warp fills three slots in turn, and the others empty them. */
KERNEL(a_producer_feeds_consumers)
{
	__shared__ __align__(16) int slots[3][256];
	__shared__ mbarrier full[3], empty[3];
	const int consumers = blockDim.x - 32;

	for (int i = 0; i < 3; i++) {
		init(&full[i], 1);
		init(&empty[i], consumers);
	}
	for (int n = 0; n < 40; n++) {
		int slot = n % 3, parity = n / 3 % 2;

		if (!t) {
			wait_phase(&empty[slot], !parity);
			arrive_and_expect(&full[slot], sizeof(slots[0]));
			bulk_load(slots[slot], in + n * 256, 512, &full[slot]);
			bulk_load(slots[slot] + 128, in + n * 256 + 128, 512, &full[slot]);
		} else if (t >= 32) {
			wait_phase(&full[slot], parity);
			EXPECT(slots[slot][(t + n) % 256] == n * 256 + (t + n) % 256);
			arrive(&empty[slot]);
		}
	}
}

/* Each is far more than one step of an SM may do. Nobody waits for the last but the exit. */
KERNEL(long_transfers_outlive_their_thread)
{
	__shared__ mbarrier barrier;

	init(&barrier, 1);
	if (t)
		return;
	arrive_and_expect(&barrier, WORDS * 4);
	bulk_load(large, in, WORDS * 4, &barrier);
	wait_phase(&barrier, 0);
	PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], %2;", "l"(out),
	    "r"(at(large)), "r"(WORDS * 4));
}

KERNEL(found_the_sum_of_three_blocks)
{
	for (int i = t; i < WORDS; i += blockDim.x)
		EXPECT(out[i] == 3 * i);
}

KERNEL(every_lane_starts_transfers)
{
	__shared__ mbarrier barrier;

	init(&barrier, 256);
	arrive_and_expect(&barrier, 3 * 64);
	for (int i = t; i < 3 * 256; i += 256)
		bulk_load(large + 16 * i, in + 16 * i, 64, &barrier);
	wait_phase(&barrier, 0);
	for (int i = t; i < 3 * 256; i += 256)
		bulk_store(out + 16 * i, large + 16 * (3 * 256 - 1 - i), 64);
	PTX("cp.async.bulk.wait_group 0;");
	for (int i = t; i < 3 * 256; i += 256)
		EXPECT(((volatile int *)out)[16 * i + 5] == 16 * (3 * 256 - 1 - i) + 5);
}

KERNEL(a_source_is_reused_once_it_is_read)
{
	__shared__ __align__(16) int tile[64];

	for (int round = 0; round < 8; round++) {
		tile[t] = round * 64 + t;
		publish();
		if (!t) {
			bulk_store(out + round * 64, tile, sizeof(tile));
			PTX("cp.async.bulk.wait_group.read 0;");
		}
		__syncthreads();
	}
	PTX("cp.async.bulk.wait_group 0;");
	__syncthreads();
	for (int i = t; i < 8 * 64; i += 64)
		EXPECT(((volatile int *)out)[i] == i);
}

/* Each of four blocks loads a quarter of each tile for all. */
KERNEL(a_multicast_reaches_every_block)
{
	__shared__ __align__(16) int tile[4][64];
	__shared__ mbarrier full, empty;
	const int rank = blockIdx.x % 4;

	init(&full, 1);
	init(&empty, 4 * 64);
	sync_cluster();
	for (int round = 0; round < 5; round++) {
		if (!t) {
			wait_phase(&empty, !(round % 2));
			arrive_and_expect(&full, sizeof(tile));
			PTX("cp.async.bulk.shared::cluster.global" BY_BARRIER
			    ".multicast::cluster [%0], [%1], 256, [%2], %3;",
			    "r"(at(tile[rank])), "l"(in + round * 256 + rank * 64), "r"(at(&full)),
			    "h"((short)15));
		}
		wait_phase(&full, round % 2);
		for (int i = 0; i < 4; i++)
			EXPECT(tile[i][t] == round * 256 + i * 64 + t);
		for (int i = 0; i < 4; i++)
			PTX("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];",
			    "r"(in_block(&empty, i)));
	}
	sync_cluster();
}

KERNEL(blocks_send_to_their_neighbour)
{
	__shared__ __align__(16) int mine[128], copied[128], summed[128], stored[128][4], total;
	__shared__ mbarrier barrier;
	const int rank = blockIdx.x % 4, next = (rank + 1) % 4, last = (rank + 3) % 4;
	const address signal = in_block(&barrier, next);

	mine[t] = rank * 1000 + t;
	summed[t] = 7;
	total = 0;
	init(&barrier, 1);
	sync_cluster();
	if (!t) {
		arrive_and_expect(&barrier, 128 * (4 + 4 + 16 + 4));
		PTX("cp.async.bulk.shared::cluster.shared::cta" BY_BARRIER
		    " [%0], [%1], 512, [%2];",
		    "r"(in_block(copied, next)), "r"(at(mine)), "r"(signal));
		PTX("cp.reduce.async.bulk.shared::cluster.shared::cta" BY_BARRIER
		    ".add.s32 [%0], [%1], 512, [%2];",
		    "r"(in_block(summed, next)), "r"(at(mine)), "r"(signal));
	}
	PTX("st.async.weak.shared::cluster" BY_BARRIER ".v4.b32 [%0], {%1, 1, 2, %2}, [%3];",
	    "r"(in_block(stored[t], next)), "r"(t), "r"(rank), "r"(signal));
	PTX("red.async.relaxed.cluster.shared::cluster" BY_BARRIER ".add.u32 [%0], %1, [%2];",
	    "r"(in_block(&total, next)), "r"(t), "r"(signal));
	wait_phase(&barrier, 0);
	EXPECT(copied[t] == last * 1000 + t && summed[t] == last * 1000 + t + 7);
	EXPECT(stored[t][0] == t && stored[t][2] == 2 && stored[t][3] == last);
	EXPECT(total == 127 * 128 / 2);
	sync_cluster();
}

KERNEL(a_wait_covers_only_older_groups)
{
	__shared__ volatile int tile[3][64];

	for (int i = 0; i < 3; i++) {
		tile[i][t] = -1;
		copy_word(&tile[i][t], in + t);
		if (i < 2 - t % 2)
			commit();
	}
	__syncthreads();
	EXPECT(tile[0][t] == -1);
	wait_group<1>();
	EXPECT(tile[0][t] == (t % 2 ? -1 : t) && tile[1][t] == -1);
	wait_group<0>();
	EXPECT(tile[0][t] == t && tile[1][t] == (t % 2 ? -1 : t) && tile[2][t] == -1);
}

KERNEL(a_test_covers_only_its_barrier)
{
	__shared__ __align__(16) volatile int tile[2][4];
	__shared__ mbarrier barriers[2];

	for (int i = 0; i < 2; i++) {
		tile[i][1] = -1;
		init(&barriers[i], 1);
		arrive_and_expect(&barriers[i], 16);
		bulk_load(tile[i], in, 16, &barriers[i]);
	}
	wait_phase(&barriers[1], 0);
	EXPECT(tile[0][1] == -1 && tile[1][1] == 1);
	bulk_store(out, tile[1], 16);
	PTX("cp.async.wait_all;");
	EXPECT(!((volatile int *)out)[1]);
}

KERNEL(watching_the_target_ends)
{
	__shared__ volatile int word;

	word = 0;
	copy_word(&word, in + 5);
	while (!word)
		;
	EXPECT(word == 5);
}

struct test {
	const char *name;
	void (*kernel)(const int *in, int *out, int *wrong);
	int blocks, threads, cluster, shared;
	bool keeps_out;
};

#define TEST(name, ...) { #name, name, __VA_ARGS__ }

static const test correct[] = {
	TEST(lanes_have_groups_of_their_own, 5, 96),
	TEST(more_copies_than_the_queue_holds, 1, 512, 0, WORDS * 4),
	TEST(copies_arrive_at_a_barrier, 5, 128),
	TEST(a_phase_waits_for_its_bytes, 1, 1),
	TEST(a_producer_feeds_consumers, 5, 64),
	TEST(a_producer_feeds_consumers, 2, 416),
	TEST(long_transfers_outlive_their_thread, 3, 32, 0, WORDS * 4),
	TEST(found_the_sum_of_three_blocks, 1, 256, 0, 0, true),
	TEST(every_lane_starts_transfers, 1, 256, 0, 3 * 256 * 64),
	TEST(a_source_is_reused_once_it_is_read, 1, 64),
	TEST(a_multicast_reaches_every_block, 8, 64, 4),
	TEST(blocks_send_to_their_neighbour, 8, 128, 4),
	{},
};

static const test early[] = {
	TEST(a_wait_covers_only_older_groups, 3, 64),
	TEST(a_test_covers_only_its_barrier, 1, 1),
	TEST(watching_the_target_ends, 1, 1),
	{},
};

static bool passes(const test *test, int *in, int *out, int *wrong)
{
	cudaLaunchAttribute cluster = { cudaLaunchAttributeClusterDimension };
	cudaLaunchConfig_t config = {
		dim3(test->blocks), dim3(test->threads), (size_t)test->shared, NULL,
		&cluster,	    test->cluster > 0
	};
	void *arguments[] = { &in, &out, &wrong };
	int line = 0;

	cluster.val.clusterDim = { (unsigned int)test->cluster, 1, 1 };
	cudaMemset(wrong, 0, sizeof(*wrong));
	if (!test->keeps_out)
		cudaMemset(out, 0, WORDS * sizeof(*out));
	cudaFuncSetAttribute(test->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
			     test->shared);
	cudaLaunchKernelExC(&config, (const void *)test->kernel, arguments);
	cudaMemcpy(&line, wrong, sizeof(line), cudaMemcpyDeviceToHost);
	if (line || cudaPeekAtLastError())
		printf("# line %d, %s\n", line, cudaGetErrorName(cudaPeekAtLastError()));
	return !cudaGetLastError() && !line;
}

int main(int argc, char **)
{
	static int numbers[WORDS];
	int *in, *out, *wrong, count = 0, failed = 0;

	for (int i = 0; i < WORDS; i++)
		numbers[i] = i;
	cudaMalloc(&in, sizeof(numbers));
	cudaMalloc(&out, sizeof(numbers));
	cudaMalloc(&wrong, sizeof(*wrong));
	cudaMemcpy(in, numbers, sizeof(numbers), cudaMemcpyHostToDevice);
	for (const test *test = argc > 1 ? early : correct; test->name; test++) {
		bool passed = passes(test, in, out, wrong);

		printf("%s %d - %s\n", passed ? "ok" : "not ok", ++count, test->name);
		failed += !passed;
	}
	printf("1..%d\n", count);
	cudaFree(in);
	cudaFree(out);
	cudaFree(wrong);
	return failed;
}
