// SPDX-License-Identifier: MIT
/* Clusters, in kernels that are written in the ISA: what the engine promises of any program. */
#include "assembled.h"

#define NR_SMS 3

enum {
	ROTATE,
	MEET,
	READ_FROM_RANK,
	READ_WITHOUT_RANKS,
	WAIT_IN_VAIN,
	CANCEL,
};

/* d0 and d1 get the parameters, r0 the rank, r1 the thread and r2 its word of shared memory. */
#define START(flags)                                            \
	".function flags " #flags ", params 16, shared 4096;\n" \
	"ld.b64x2.param d0, d1, [0];\n"                         \
	"sreg r0, cluster_rank;\n"                              \
	"sreg r1, tid.x;\n"                                     \
	"shl.b32 r2, r1, 2;\n"
#define SYNC "cluster.arrive;\ncluster.wait;\n"

/* clang-format off */
static const char source[] =
	/* Each thread writes its block's number to the next block, and stores what it was given. */
	START(3)
	"sreg r3, ctaid.x; sreg r4, cluster_nctaid.x;\n"
	"add.b32 r5, r0, 1; rem.u32 r5, r5, r4; shl.b32 r5, r5, 24; add.b32 r5, r5, r2;\n"
	SYNC
	"st.b32.distributed [r5], r3;\n"
	SYNC
	"shl.b32 r5, r0, 24; add.b32 r5, r5, r2; ld.b32.shared r5, [r5];\n"
	"sreg r4, ntid.x; mad.b32 r3, r3, r4, r1; madw.u32 d0, r3, 4, d0;\n"
	"st.b32.global [d0], r5; exit;\n"

	/* Rank 0 counts itself at a and polls until the count is b, while the others wait for it. */
	START(3)
	"setp.u32.ne p0, r0, 0; bra.if p0, met;\n"
	"red.b32.global.relaxed.device.add [d0], 1; lo r3, d1;\n"
	"poll: ld.b32.global.acquire.device r4, [d0]; setp.u32.lt p0, r4, r3; bra.if p0, poll;\n"
	"met: " SYNC "exit;\n"

	/* Rank 1 exits, and then rank 0 reads shared address b. */
	START(3)
	"setp.u32.eq p0, r0, 1; bra.if p0, gone;\n"
	SYNC "setp.u32.ne p0, r0, 0; bra.if p0, stay; lo r3, d1; ld.b32.distributed r3, [r3];\n"
	"stay: " SYNC
	"gone: exit;\n"

	START(1)
	"lo r3, d1; ld.b32.distributed r3, [r3]; exit;\n"

	/* The first warp of each block waits for its cluster, and the second for its block. */
	START(3)
	"setp.u32.lt p0, r1, 32; bra.if p0, first; bar 0, 0; exit;\n"
	"first: " SYNC "exit;\n"

	/* Counts its own cluster at word x of a, and then each one that it can cancel. */
	START(3)
	"setp.u32.ne p0, r0, 0; bra.if p0, done; sreg r3, ctaid.x;\n"
	"count: madw.u32 d1, r3, 4, d0; red.b32.global.relaxed.device.add [d1], 1;\n"
	"cluster.cancel d1; lo r3, d1; setp.u32.ne p0, r3, 0xffffffff; bra.if p0, count;\n"
	"red.b32.global.relaxed.device.add [d0+4], 1;\n"
	"done: exit;\n";
/* clang-format on */

static struct vgpu_profile profile;

static void set_up(void)
{
	rig_set_up_with(source);
	profile = vgpu_base_profile;
	profile.large_cluster_blocks = VGPU_MAX_CLUSTER_BLOCKS;
	client_close(&client);
	client_open_as(&client, 0, &profile);
}

static struct launch clustered(u32 kernel, u32 clusters, u32 blocks, u32 threads, u64 b)
{
	struct launch launch = make_launch(PROGRAM, kernel, clusters * blocks, threads, BASE, b);

	launch.packet.cluster[0] = blocks;
	launch.packet.cluster[1] = 1;
	launch.packet.cluster[2] = 1;
	return launch;
}

static void rotate(u32 clusters, u32 blocks, u32 threads)
{
	struct launch launch = clustered(ROTATE, clusters, blocks, threads, 0);

	client_run(&client, &launch, sizeof(launch));
	for (u32 n = 0; n < clusters * blocks * threads; n++) {
		u32 block = n / threads, rank = block % blocks;

		CHECK_EQ(client.words[n], block - rank + (rank + blocks - 1) % blocks);
	}
}

static void blocks_reach_their_neighbours(void)
{
	rotate(7, 1, 32);
	rotate(500, 2, 33);
	rotate(9, 15, 64);
	rotate(4, VGPU_MAX_CLUSTER_BLOCKS, VGPU_MAX_BLOCK_THREADS);
}

/* An SM holds 16 blocks, which is 5 clusters of 3 and one block more. */
static void whole_clusters_are_resident_together(void)
{
	const u32 most = NR_SMS * 6;
	struct launch launch = clustered(MEET, most, 3, 1, most);
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_hw_job *job;

	launch.packet.header.flags = VGPU_LAUNCH_COOPERATIVE;
	client_run(&client, &launch, sizeof(launch));
	CHECK_EQ(client.words[0], most);
	launch.packet.grid[0] += 3;
	CHECK_EQ(vgpu_job_create(client.queue, &launch, sizeof(launch), NULL, &job, why), -E2BIG);
}

static enum vgpu_fault_reason fault_of(u32 kernel, u32 address)
{
	struct launch launch = clustered(kernel, 1, 3, 64, address);
	struct vgpu_fault fault = client_run_to_fault(&client, &launch, sizeof(launch));

	client_close(&client);
	client_open_as(&client, 0, &profile);
	return fault.reason;
}

static void an_access_needs_a_living_block(void)
{
	struct launch launch = clustered(READ_FROM_RANK, 1, 3, 64, VGPU_CLUSTER_ADDRESS(2, 4092));

	client_run(&client, &launch, sizeof(launch));
	CHECK_EQ(fault_of(READ_FROM_RANK, VGPU_CLUSTER_ADDRESS(1, 0)), VGPU_FAULT_BLOCK_EXITED);
	CHECK_EQ(fault_of(READ_FROM_RANK, VGPU_CLUSTER_ADDRESS(2, 4096)),
		 VGPU_FAULT_REMOTE_ADDRESS);
	CHECK_EQ(fault_of(READ_FROM_RANK, VGPU_CLUSTER_ADDRESS(3, 0)), VGPU_FAULT_REMOTE_ADDRESS);
	CHECK_EQ(fault_of(READ_FROM_RANK, VGPU_CLUSTER_ADDRESS(99, 0)), VGPU_FAULT_BAD_RANK);
	CHECK_EQ(fault_of(READ_WITHOUT_RANKS, VGPU_CLUSTER_ADDRESS(2, 0)), VGPU_FAULT_ADDRESS);
}

static void a_wait_that_nothing_can_end_is_a_deadlock(void)
{
	CHECK_EQ(fault_of(WAIT_IN_VAIN, 0), VGPU_FAULT_DEADLOCK);
}

static void each_cluster_runs_or_is_cancelled_once(void)
{
	const u32 clusters = 1000;
	struct launch launch = clustered(CANCEL, clusters, 2, 1, 0);

	client_run(&client, &launch, sizeof(launch));
	for (u32 n = 0; n < clusters; n++)
		CHECK_EQ(client.words[2ul * n], 1);
	CHECK(client.words[1] >= 1 && client.words[1] <= NR_SMS * 8);
}

static void check_refusal(struct launch launch, const char *reason)
{
	char why[VGPU_REJECTION_SIZE] = "";
	struct vgpu_hw_job *job;

	CHECK_EQ(vgpu_job_create(client.queue, &launch, sizeof(launch), NULL, &job, why), -EINVAL);
	CHECK_CONTAINS(why, reason);
}

static void bad_shapes_are_refused(void)
{
	struct launch good = clustered(ROTATE, 2, 2, 32, 0), bad = good;

	bad.packet.grid[0] = 5;
	check_refusal(bad, "x is 2, which does not divide 5");
	bad = good;
	bad.packet.cluster[2] = 0;
	check_refusal(bad, "z is 0");
	bad = good;
	bad.packet.pad = 1;
	check_refusal(bad, "padding");
	check_refusal(clustered(ROTATE, 1, 17, 32, 0), "17 blocks, more than 16");
	client_close(&client);
	client_open(&client, 0);
	check_refusal(good, "2 blocks, more than 0");
}

/* Its parameters are where a longer packet has the shape. */
static void a_packet_may_end_before_the_shape(void)
{
	struct launch launch = clustered(ROTATE, 3, 1, 1, 0);
	const u32 fields = offsetof(struct vgpu_packet_launch, cluster);

	memmove((u8 *)&launch + fields, &launch.params, sizeof(launch.params));
	launch.packet.param_offset = fields;
	launch.packet.header.size = fields + sizeof(launch.params);
	client_run(&client, &launch, launch.packet.header.size);
	CHECK_EQ(client.words[2], 2);
}

FIXTURE_MAIN(set_up, rig_tear_down, TAP_CASE(blocks_reach_their_neighbours),
	     TAP_CASE(whole_clusters_are_resident_together),
	     TAP_CASE(an_access_needs_a_living_block),
	     TAP_CASE(a_wait_that_nothing_can_end_is_a_deadlock),
	     TAP_CASE(each_cluster_runs_or_is_cancelled_once), TAP_CASE(bad_shapes_are_refused),
	     TAP_CASE(a_packet_may_end_before_the_shape))
