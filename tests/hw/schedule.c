// SPDX-License-Identifier: MIT
/* Who runs when. Fairness is tested by counts and by order, never by the clock. */
#include "rig.h"
#include "cp/share.h"

#define NR_QUEUES 32
#define GATE 1000

static void run_slices(struct vgpu_share *root, struct vgpu_share *leaves, u32 *counts, u32 slices)
{
	while (slices--) {
		struct vgpu_share *leaf = vgpu_share_pick(root);

		vgpu_share_charge(leaf, VGPU_SLICE_NS);
		counts[leaf - leaves]++;
	}
}

static void add_leaf(struct vgpu_share *leaf, struct vgpu_share *parent, unsigned int cost_shift)
{
	vgpu_share_init(leaf, parent, cost_shift);
	vgpu_share_set_ready(leaf, true);
}

static void check_near(u32 count, u32 expected)
{
	if (count + 2 < expected || count > expected + 2)
		FAIL("%u slices, not about %u", count, expected);
}

static void time_is_shared_level_by_level(void)
{
	struct vgpu_share root, users[2], contexts[3], queues[5];
	u32 counts[5] = {};

	vgpu_share_init(&root, NULL, 0);
	/* Near the point at which the counts of time wrap. */
	root.floor = -100 * VGPU_SLICE_NS;
	for (int i = 0; i < 2; i++)
		vgpu_share_init(&users[i], &root, 0);
	for (int i = 0; i < 3; i++)
		vgpu_share_init(&contexts[i], &users[!!i], 0);
	for (int i = 0; i < 5; i++)
		add_leaf(&queues[i], &contexts[min(i, 2)], i == 4 ? 0 : 3);

	run_slices(&root, queues, counts, 4000);
	check_near(counts[0], 2000);
	check_near(counts[1], 1000);
	check_near(counts[2], 100);
	check_near(counts[3], 100);
	check_near(counts[4], 800);

	for (int i = 0; i < 5; i++)
		vgpu_share_set_ready(&queues[i], false);
	CHECK(!vgpu_share_pick(&root));
}

static void sleeping_earns_one_slice(void)
{
	struct vgpu_share root, queues[NR_QUEUES + 1], *sleeper = &queues[NR_QUEUES];
	u32 counts[NR_QUEUES + 1] = {};

	vgpu_share_init(&root, NULL, 0);
	vgpu_share_init(sleeper, &root, 0);
	for (int i = 0; i < NR_QUEUES; i++)
		add_leaf(&queues[i], &root, 0);
	run_slices(&root, queues, counts, 1001);

	vgpu_share_set_ready(sleeper, true);
	CHECK(vgpu_share_pick(&root) == sleeper);
	run_slices(&root, queues, counts, 10 * (NR_QUEUES + 1));
	check_near(counts[NR_QUEUES], 10);
}

/* Keeps the engine's only thread in an interrupt until the word GATE is set. */
static void hold_thread(void)
{
	struct job job = {};

	rig_restart(1, 1, 0);
	job.gate = &client.words[GATE];
	job_submit(&job, client.queue, NULL, 0);
	CHECK_EQ(job_finish(&job), 0);
}

static void a_hog_with_many_files_delays_another_user_by_a_slice(void)
{
	struct job jobs[NR_QUEUES] = {}, small = {};
	struct client hogs[NR_QUEUES], other;

	hold_thread();
	for (int i = 0; i < NR_QUEUES; i++) {
		client_open(&hogs[i], 1);
		job_launch(&jobs[i], hogs[i].queue,
			   make_launch(PROGRAM, KERNEL_ENDLESS, 1, 32, WORD(0), 0));
	}
	client_open(&other, 2);
	job_launch(&small, other.queue, make_launch(PROGRAM, KERNEL_COUNT, 1, 32, WORD(0), 0));
	set_word(&client.words[GATE], 1);

	CHECK_EQ(job_finish(&small), 0);
	/* After the job that held the thread, and one of the hog's. */
	CHECK_EQ(small.started, 3);
	client_close(&other);
	for (int i = 0; i < NR_QUEUES; i++) {
		await_word(&hogs[i].words[0], 32);
		client_close(&hogs[i]);
		CHECK_EQ(job_finish(&jobs[i]), -ECANCELED);
	}
}

static void a_high_priority_gets_most_and_a_low_one_some(void)
{
	struct vgpu_hw_queue *low, *high;
	struct job slow = {}, fast = {};
	struct vgpu_ring_state low_state, high_state;

	hold_thread();
	low = client_add_queue(&client, VGPU_HW_PRIORITY_LOW);
	high = client_add_queue(&client, VGPU_HW_PRIORITY_HIGH);
	job_launch(&slow, low, make_launch(PROGRAM, KERNEL_ENDLESS, 1, 1, WORD(0), 0));
	job_launch(&fast, high, make_launch(PROGRAM, KERNEL_ENDLESS, 1, 1, WORD(0), 0));
	set_word(&client.words[GATE], 1);

	/* What the low one was charged, the high one gets 64 times before the low one runs again. */
	for (u64 seen = 0;; vgpu_os_sleep_us(500)) {
		vgpu_queue_state(low, &low_state);
		if (seen >= 2 * VGPU_SLICE_NS && low_state.busy_ns != seen) {
			vgpu_queue_state(high, &high_state);
			CHECK(high_state.busy_ns > 16 * seen);
			break;
		}
		seen = low_state.busy_ns;
	}
	vgpu_queue_destroy(low);
	vgpu_queue_destroy(high);
	CHECK_EQ(job_finish(&slow), -ECANCELED);
	CHECK_EQ(job_finish(&fast), -ECANCELED);
}

static void all_queues_progress_on_one_thread(void)
{
	struct vgpu_hw_queue *queues[NR_QUEUES];
	struct job jobs[NR_QUEUES] = {};

	rig_restart(1, 1, 0);
	for (int i = 0; i < NR_QUEUES; i++) {
		queues[i] = client_add_queue(&client, i % 3);
		job_launch(&jobs[i], queues[i],
			   make_launch(PROGRAM, KERNEL_MEET, 1, 1, WORD(0), NR_QUEUES));
	}
	for (int i = 0; i < NR_QUEUES; i++) {
		CHECK_EQ(job_finish(&jobs[i]), 0);
		vgpu_queue_destroy(queues[i]);
	}
}

static void a_cooperative_grid_is_resident_on_fewer_threads_than_sms(void)
{
	const u32 blocks = 5 * VGPU_SM_WARPS / 4, threads = 4 * VGPU_WARP_SIZE;
	struct launch launch = make_launch(PROGRAM, KERNEL_MEET, blocks, threads, WORD(0),
					   blocks * threads);
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_hw_job *job;

	rig_restart(5, 2, 0);
	launch.packet.header.flags = VGPU_LAUNCH_COOPERATIVE;
	client_run(&client, &launch, sizeof(launch));
	CHECK_EQ(client.words[0], blocks * threads);

	launch.packet.grid[0]++;
	CHECK_EQ(vgpu_job_create(client.queue, &launch, sizeof(launch), NULL, &job, why), -E2BIG);
	CHECK_CONTAINS(why, "41 blocks, and 40 can be resident");
}

static void limits_come_from_the_profile(void)
{
	struct launch launch = make_launch(PROGRAM, KERNEL_MEET, 10, 1, WORD(0), 10);
	struct vgpu_profile profile = vgpu_base_profile;
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_hw_job *job;
	struct client small;

	profile.sm_blocks = 2;
	profile.block_shared_size = 1024;
	rig_restart(5, 2, 0);
	client_open_as(&small, 1, &profile);
	launch.packet.header.flags = VGPU_LAUNCH_COOPERATIVE;
	client_run(&small, &launch, sizeof(launch));
	CHECK_EQ(small.words[0], 10);

	launch.packet.grid[0]++;
	CHECK_EQ(vgpu_job_create(small.queue, &launch, sizeof(launch), NULL, &job, why), -E2BIG);
	CHECK_CONTAINS(why, "11 blocks, and 10 can be resident");
	launch.packet.shared_size = 1025;
	CHECK_EQ(vgpu_job_create(small.queue, &launch, sizeof(launch), NULL, &job, why), -EINVAL);
	CHECK_CONTAINS(why, "shared memory, more than 1024");
	client_close(&small);
}

static void a_job_keeps_its_profile(void)
{
	static const struct vgpu_profile profiles[] = VGPU_PROFILES;
	const struct vgpu_profile *hopper = &profiles[4];
	struct launch launch = make_launch(PROGRAM, KERNEL_MEET, 64, 64, WORD(0), 64 * 64);
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_hw_job *job;
	struct job made = {};

	rig_restart(2, 2, 0);
	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++)
		CHECK_EQ(vgpu_context_set_profile(client.context, &profiles[i]), 0);
	launch.packet.header.flags = VGPU_LAUNCH_COOPERATIVE;
	CHECK_EQ(vgpu_context_set_profile(client.context, hopper), 0);
	job_make(&made, client.queue, &launch, sizeof(launch));
	CHECK_EQ(vgpu_context_set_profile(client.context, &vgpu_base_profile), 0);
	CHECK_EQ(vgpu_job_create(client.queue, &launch, sizeof(launch), NULL, &job, why), -E2BIG);
	CHECK_EQ(vgpu_queue_ring(client.queue, made.hw), 0);
	CHECK_EQ(job_finish(&made), 0);
	CHECK_EQ(client.words[0], 64 * 64);
}

static void a_profile_past_the_ceilings_is_refused(void)
{
	struct vgpu_profile profile = vgpu_base_profile;
	struct vgpu_context_config config = { .profile = &profile };
	struct vgpu_hw_context *context;

	profile.sm_warps = VGPU_WARP_SLOTS + 1;
	CHECK_EQ(vgpu_context_create(rig.engine, &config, &context), -EINVAL);
	profile = vgpu_base_profile;
	profile.sm_blocks = VGPU_BLOCK_SLOTS + 1;
	CHECK_EQ(vgpu_context_create(rig.engine, &config, &context), -EINVAL);
}

static void a_full_ring_refuses_and_loses_nothing(void)
{
	struct launch count = make_launch(PROGRAM, KERNEL_COUNT, 1, 1, WORD(2), 0);
	struct job jobs[VGPU_RING_SIZE + 1] = {}, *last = &jobs[VGPU_RING_SIZE];
	struct vgpu_ring_entry entry;

	job_launch(&jobs[0], client.queue,
		   make_launch(PROGRAM, KERNEL_AWAIT, 1, 1, WORD(0), WORD(1)));
	for (int i = 1; i < VGPU_RING_SIZE; i++)
		job_launch(&jobs[i], client.queue, count);
	job_make(last, client.queue, &count, sizeof(count));
	CHECK_EQ(vgpu_queue_ring(client.queue, last->hw), -EBUSY);
	CHECK(vgpu_queue_entry(client.queue, VGPU_RING_SIZE - 1, &entry));
	CHECK_EQ(entry.type, VGPU_PACKET_LAUNCH);
	CHECK(!vgpu_queue_entry(client.queue, VGPU_RING_SIZE, &entry));

	set_word(&client.words[1], 1);
	await_word(&jobs[0].done, 1);
	CHECK_EQ(vgpu_queue_ring(client.queue, last->hw), 0);
	for (u32 i = 0; i < ARRAY_SIZE(jobs); i++) {
		CHECK_EQ(job_finish(&jobs[i]), 0);
		CHECK_EQ(jobs[i].done, i + 1);
	}
	CHECK_EQ(client.words[2], VGPU_RING_SIZE);
}

static void slots_grow_under_a_running_kernel(void)
{
	struct launch count = make_launch(PROGRAM, KERNEL_COUNT, 8, 256, WORD(2), 0);
	struct job first = {}, later[4] = {};
	size_t peak;

	job_launch(&first, client.queue,
		   make_launch(PROGRAM, KERNEL_AWAIT, 1, 32, WORD(0), WORD(1)));
	await_word(&client.words[0], 32);
	for (u32 i = 0; i < ARRAY_SIZE(later); i++) {
		count.packet.local_size += 256;
		job_launch(&later[i], client.queue, count);
	}
	peak = client.charged;
	set_word(&client.words[1], 1);
	CHECK_EQ(job_finish(&first), 0);
	for (u32 i = 0; i < ARRAY_SIZE(later); i++)
		CHECK_EQ(job_finish(&later[i]), 0);
	CHECK_EQ(client.words[0], 64);
	CHECK_EQ(client.words[2], 4 * 8 * 256);

	/* The next job frees what the first one held on to. */
	client_run(&client, &count, sizeof(count));
	CHECK(client.charged < peak);
}

static void a_waiter_runs_short_jobs_itself(void)
{
	struct vgpu_hw_queue *queue;
	struct job jobs[3] = {};

	hold_thread();
	queue = client_add_queue(&client, VGPU_HW_PRIORITY_NORMAL);
	for (int i = 0; i < 3; i++)
		job_launch(&jobs[i], queue, make_launch(PROGRAM, KERNEL_COUNT, 1, 1, WORD(0), 0));
	vgpu_queue_assist(queue, 2);
	CHECK_EQ(client.words[0], 2);

	set_word(&client.words[GATE], 1);
	for (int i = 0; i < 3; i++)
		CHECK_EQ(job_finish(&jobs[i]), 0);
	vgpu_queue_destroy(queue);
}

RIG_MAIN(TAP_CASE(time_is_shared_level_by_level), TAP_CASE(sleeping_earns_one_slice),
	 TAP_CASE(a_hog_with_many_files_delays_another_user_by_a_slice),
	 TAP_CASE(a_high_priority_gets_most_and_a_low_one_some),
	 TAP_CASE(all_queues_progress_on_one_thread),
	 TAP_CASE(a_cooperative_grid_is_resident_on_fewer_threads_than_sms),
	 TAP_CASE(limits_come_from_the_profile), TAP_CASE(a_job_keeps_its_profile),
	 TAP_CASE(a_profile_past_the_ceilings_is_refused),
	 TAP_CASE(a_full_ring_refuses_and_loses_nothing),
	 TAP_CASE(slots_grow_under_a_running_kernel), TAP_CASE(a_waiter_runs_short_jobs_itself))
