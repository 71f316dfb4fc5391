// SPDX-License-Identifier: MIT
/* Faults, the watchdog, kills, and the loss of the device. */
#include <stdlib.h>

#include "rig.h"
#include "vgpu_dump.h"

static struct launch endless(void)
{
	return make_launch(PROGRAM, KERNEL_ENDLESS, 2, 40, WORD(0), 0);
}

static void check_works(struct client *innocent)
{
	struct launch launch = make_launch(PROGRAM, KERNEL_COUNT, 10, 100, WORD(9), 0);

	innocent->words[9] = 0;
	client_run(innocent, &launch, sizeof(launch));
	CHECK_EQ(innocent->words[9], 1000);
}

static void a_fault_kills_only_the_guilty_context(void)
{
	struct vgpu_hw_queue *sibling = client_add_queue(&client, VGPU_HW_PRIORITY_NORMAL);
	struct job guilty = {}, behind = {}, beside = {}, foreign = {}, late = {};
	struct vgpu_fault fault;
	struct client other;

	client_open(&other, 0);
	job_launch(&foreign, other.queue,
		   make_launch(PROGRAM, KERNEL_AWAIT, 1, 1, WORD(0), WORD(1)));
	job_launch(&beside, sibling, endless());
	job_launch(&guilty, client.queue, make_launch(PROGRAM, KERNEL_COUNT, 9, 9, 64, 0));
	job_launch(&behind, client.queue, make_launch(PROGRAM, KERNEL_COUNT, 1, 1, WORD(5), 0));

	fault = client_recover(&client);
	CHECK_EQ(fault.reason, VGPU_FAULT_ADDRESS);
	CHECK_EQ(fault.packet, VGPU_PACKET_LAUNCH);
	CHECK_EQ(fault.program, PROGRAM);
	CHECK_EQ(fault.function, KERNEL_COUNT);
	CHECK_EQ(fault.address, 64);
	CHECK_EQ(job_finish(&guilty), -EFAULT);
	CHECK_EQ(job_finish(&behind), -ECANCELED);
	CHECK_EQ(job_finish(&beside), -ECANCELED);
	CHECK(guilty.done < behind.done);
	CHECK_EQ(client.words[5], 0);
	vgpu_queue_destroy(sibling);

	sibling = client_add_queue(&client, VGPU_HW_PRIORITY_NORMAL);
	job_make(&late, sibling, NULL, 0);
	CHECK_EQ(vgpu_queue_ring(sibling, late.hw), -ECANCELED);
	vgpu_job_destroy(late.hw);
	vgpu_queue_destroy(sibling);

	set_word(&other.words[1], 1);
	CHECK_EQ(job_finish(&foreign), 0);
	client_close(&other);
}

static void a_pause_keeps_jobs_and_stops_the_watchdog(void)
{
	struct vgpu_hw_queue *sibling = client_add_queue(&client, VGPU_HW_PRIORITY_NORMAL);
	struct vgpu_ring_entry before, after;
	struct job running = {}, late = {};

	job_launch(&running, client.queue,
		   make_launch(PROGRAM, KERNEL_AWAIT, 1, 1, WORD(0), WORD(1)));
	while (!vgpu_context_busy_ns(client.context))
		vgpu_os_sleep_us(100);

	vgpu_engine_pause(rig.engine);
	CHECK(vgpu_queue_entry(client.queue, 0, &before));
	job_launch(&late, sibling, make_launch(PROGRAM, KERNEL_COUNT, 1, 1, WORD(5), 0));
	set_word(&client.words[1], 1);
	vgpu_queue_assist(sibling, 1);
	vgpu_os_sleep_us(20000);
	CHECK(vgpu_queue_entry(client.queue, 0, &after));
	CHECK_EQ(after.run_ns, before.run_ns);
	CHECK_EQ(client.words[5], 0);

	vgpu_engine_resume(rig.engine);
	CHECK_EQ(job_finish(&running), 0);
	CHECK_EQ(job_finish(&late), 0);
	CHECK_EQ(client.words[5], 1);
	vgpu_queue_destroy(sibling);

	vgpu_engine_pause(rig.engine);
	job_launch(&late, client.queue, endless());
	vgpu_engine_lose(rig.engine);
	CHECK_EQ(job_finish(&late), -ENODEV);
}

static void check_times_out(struct launch launch)
{
	struct vgpu_ring_entry entry;
	struct vgpu_fault fault;
	struct job job = {};

	job_launch(&job, client.queue, launch);
	await_word(&client.nr_halts, 1);
	CHECK(vgpu_queue_entry(client.queue, 0, &entry));
	CHECK(entry.run_ns > 20 * NSEC_PER_MSEC);
	fault = client_recover(&client);
	CHECK_EQ(job_finish(&job), -ETIMEDOUT);
	CHECK_EQ(fault.reason, VGPU_FAULT_TIMEOUT);
	CHECK_EQ(fault.function, launch.packet.function);
}

static void a_context_can_lower_the_timeout(void)
{
	vgpu_context_set_timeout(client.context, 20);
	check_times_out(endless());
}

static void a_context_cannot_raise_it(void)
{
	rig_restart(2, 2, 20);
	vgpu_context_set_timeout(client.context, U32_MAX);
	check_times_out(make_launch(PROGRAM, KERNEL_AWAIT, 1, 1, WORD(0), WORD(1)));
}

static void waiting_for_an_sm_does_not_count(void)
{
	struct job holder = {}, waiter = {};

	rig_restart(1, 1, 20);
	holder.gate = &client.words[1];
	job_submit(&holder, client.queue, NULL, 0);
	job_launch(&waiter, client.queue, make_launch(PROGRAM, KERNEL_COUNT, 40, 256, WORD(0), 0));
	CHECK_EQ(job_finish(&holder), 0);
	vgpu_os_sleep_us(60000);
	set_word(&client.words[1], 1);
	while (!READ_ONCE(waiter.done))
		CHECK(!vgpu_context_fault(client.context, NULL));
	CHECK_EQ(job_finish(&waiter), 0);
}

static void stopping_a_queue_spares_its_context(void)
{
	struct vgpu_hw_queue *doomed = client_add_queue(&client, VGPU_HW_PRIORITY_NORMAL);
	struct job running = {};

	job_launch(&running, doomed, endless());
	await_word(&client.words[0], 1);
	vgpu_queue_destroy(doomed);
	CHECK(running.done);
	CHECK_EQ(job_finish(&running), -ECANCELED);
	check_works(&client);
}

static void a_cancelled_job_ends_in_its_turn(void)
{
	struct vgpu_packet_fence fence = make_fence(WORD(2), 1);
	struct job first = {}, cancelled = {};

	job_launch(&first, client.queue,
		   make_launch(PROGRAM, KERNEL_AWAIT, 1, 1, WORD(0), WORD(1)));
	job_make(&cancelled, client.queue, &fence, sizeof(fence));
	vgpu_job_cancel(cancelled.hw);
	CHECK_EQ(vgpu_queue_ring(client.queue, cancelled.hw), 0);
	set_word(&client.words[1], 1);
	CHECK_EQ(job_finish(&cancelled), -ECANCELED);
	CHECK_EQ(job_finish(&first), 0);
	CHECK(first.done < cancelled.done);
	CHECK_EQ(client.words[2], 0);
	check_works(&client);
}

static void injections_spoil_one_job(void)
{
	struct client other;

	client_open(&other, 0);
	vgpu_engine_inject(rig.engine, VGPU_INJECT_FAULT);
	CHECK_EQ(client_run_to_fault(&other, NULL, 0).reason, VGPU_FAULT_ADDRESS);
	client_close(&other);

	client_open(&other, 0);
	check_works(&other);
	vgpu_context_set_timeout(client.context, 20);
	vgpu_engine_inject(rig.engine, VGPU_INJECT_HANG);
	check_times_out(make_launch(PROGRAM, KERNEL_AWAIT, 1, 1, WORD(0), WORD(0)));
	CHECK_EQ(client.words[0], 0);
	check_works(&other);
	client_close(&other);
}

static void losing_the_device_ends_every_job(void)
{
	struct vgpu_context_config config = {};
	struct job running = {}, behind = {};
	struct vgpu_hw_context *context;
	struct vgpu_hw_queue *queue;
	struct vgpu_fault fault;

	job_launch(&running, client.queue, endless());
	job_launch(&behind, client.queue, endless());
	await_word(&client.words[0], 1);
	vgpu_engine_lose(rig.engine);
	CHECK(running.done && behind.done);
	CHECK_EQ(job_finish(&running), -ENODEV);
	CHECK_EQ(job_finish(&behind), -ENODEV);
	CHECK(vgpu_context_fault(client.context, &fault));
	CHECK_EQ(fault.reason, VGPU_FAULT_DEVICE_LOST);
	CHECK_EQ(vgpu_context_create(rig.engine, &config, &context), -ENODEV);
	CHECK_EQ(vgpu_queue_create(client.context, 0, NULL, &queue), -ENODEV);
}

static void many_deaths_beside_an_innocent_grid(void)
{
	struct launch meet = make_launch(PROGRAM, KERNEL_MEET, 6, 512, WORD(0), 6 * 512);

	meet.packet.header.flags = VGPU_LAUNCH_COOPERATIVE;
	for (int round = 0; round < 60; round++) {
		struct job innocent = {}, guilty = {};
		struct client other;

		client.words[0] = 0;
		job_launch(&innocent, client.queue, meet);
		client_open(&other, round % 2);
		vgpu_context_set_timeout(other.context, round % 3 ? 1 : 0);
		job_launch(&guilty, other.queue,
			   make_launch(PROGRAM, KERNEL_ENDLESS, 4, 64, round % 3 == 1 ? 0 : BASE,
				       0));
		if (round % 3)
			client_recover(&other);
		client_close(&other);
		CHECK(job_finish(&guilty) < 0);
		CHECK_EQ(job_finish(&innocent), 0);
		CHECK_EQ(client.words[0], 6 * 512);
	}
}

static void a_dump_has_the_program_and_every_lane(void)
{
	u32 sections[VGPU_DUMP_PATH + 1] = {}, lanes = 0;
	size_t size, image_size;
	struct job job = {};
	u8 *dump;

	vgpu_context_set_timeout(client.context, 100);
	job_launch(&job, client.queue, endless());
	await_word(&client.nr_halts, 1);
	size = vgpu_context_dump(client.context, NULL, 0);
	dump = malloc(size);
	CHECK_EQ(vgpu_context_dump(client.context, dump, size), size);
	client_recover(&client);
	job_finish(&job);

	CHECK_EQ(((struct vgpu_dump_header *)dump)->magic, VGPU_DUMP_MAGIC);
	for (size_t at = sizeof(struct vgpu_dump_header); at < size;) {
		const struct vgpu_dump_section *section = (const void *)(dump + at);

		sections[section->type]++;
		if (section->type == VGPU_DUMP_IMAGE)
			CHECK(!memcmp(section + 1, kernels_image(&image_size), section->size));
		if (section->type == VGPU_DUMP_PATH)
			lanes += hweight32(((const struct vgpu_dump_path *)(section + 1))->mask);
		at += sizeof(*section) + ALIGN(section->size, 8);
	}
	free(dump);
	for (int type = VGPU_DUMP_FAULT; type < VGPU_DUMP_PATH; type++)
		CHECK_EQ(sections[type], 1);
	CHECK_EQ(lanes, client.words[0]);
}

RIG_MAIN(TAP_CASE(a_fault_kills_only_the_guilty_context), TAP_CASE(a_context_can_lower_the_timeout),
	 TAP_CASE(a_context_cannot_raise_it), TAP_CASE(waiting_for_an_sm_does_not_count),
	 TAP_CASE(stopping_a_queue_spares_its_context), TAP_CASE(a_cancelled_job_ends_in_its_turn),
	 TAP_CASE(injections_spoil_one_job), TAP_CASE(losing_the_device_ends_every_job),
	 TAP_CASE(a_pause_keeps_jobs_and_stops_the_watchdog),
	 TAP_CASE(many_deaths_beside_an_innocent_grid),
	 TAP_CASE(a_dump_has_the_program_and_every_lane))
