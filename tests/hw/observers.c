// SPDX-License-Identifier: MIT
/* Several observers on one context, and warps that one of them suspends. */
#include "assembly.h"
#include "observer.h"
#include "rig.h"

#define BLOCKS 4
#define THREADS 64
#define BLOCK_WARPS (THREADS / VGPU_WARP_SIZE)
#define WARPS (BLOCKS * BLOCK_WARPS)
#define TIMEOUT_MS 200

/* The kernels of source[], and some of their instructions. */
enum {
	EXCHANGE,
	INCREMENT,
	PC_BARRIER = 8,
	PC_STORE = 14,
	EXCHANGE_INSNS = 16,
	PC_TRANSACTION_STORE = 20,
};

/*
 * In the first, thread n of the grid leaves n + 100 in its local and in shared memory, and after a
 * barrier stores the number of its partner in the other warp. In the second, each adds 1 to a word.
 */
static const char source[] = ".function flags 1, params 16, shared 256;\n"
			     "ld.b64.param d0, [0];\n"
			     "sreg r0, tid.x;\n"
			     "sreg r1, ctaid.x;\n"
			     "mad.b32 r1, r1, 64, r0;\n"
			     "add.b32 r2, r1, 100;\n"
			     "shl.b32 r0, r0, 2;\n"
			     "st.b32.shared [r0], r2;\n"
			     "st.b32.local [4], r2;\n"
			     "bar 0, 0;\n"
			     "xor.b32 r0, r0, 128;\n"
			     "ld.b32.shared r2, [r0];\n"
			     "warp.sync 0xffffffff;\n"
			     "add.b32 r2, r2, 0;\n"
			     "madw.u32 d0, r1, 4, d0;\n"
			     "st.b32.global [d0], r2;\n"
			     "exit;\n"
			     ".function flags 1, params 16;\n"
			     "ld.b64.param d0, [0];\n"
			     "again: tx.begin again;\n"
			     "ld.b32.global r0, [d0];\n"
			     "add.b32 r0, r0, 1;\n"
			     "st.b32.global [d0], r0;\n"
			     "tx.commit;\n"
			     "exit;\n";

struct counter {
	struct vgpu_observer observer;
	u32 contexts, starts, ends, steps, arrivals, releases, syncs;
};

/* Suspends the first warp of a block before one instruction, or else every warp before each. */
static struct debugger {
	struct vgpu_observer observer;
	enum vgpu_suspension scope;
	bool everywhere;
	u32 block, pc;
	u32 nr_suspensions;
} debugger;

static struct counter counters[2];
static struct vgpu_observer scheduler;

static void bump(u32 *count)
{
	__atomic_add_fetch(count, 1, __ATOMIC_ACQ_REL);
}

static struct counter *counter_of(struct vgpu_observer *observer)
{
	return container_of(observer, struct counter, observer);
}

static void context_start(struct vgpu_observer *observer, struct vgpu_hw_context *context)
{
	counter_of(observer)->contexts++;
}

static void context_end(struct vgpu_observer *observer, struct vgpu_hw_context *context)
{
	counter_of(observer)->contexts--;
}

static void block_start(struct vgpu_observer *observer, const struct vgpu_warp_view *warp)
{
	bump(&counter_of(observer)->starts);
}

static void block_end(struct vgpu_observer *observer, const struct vgpu_warp_view *warp)
{
	bump(&counter_of(observer)->ends);
}

static void count_step(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
		       const struct vgpu_step_view *step)
{
	bump(&counter_of(observer)->steps);
}

static void arrive(struct vgpu_observer *observer, const struct vgpu_warp_view *warp, u32 barrier)
{
	bump(&counter_of(observer)->arrivals);
}

static void release(struct vgpu_observer *observer, const struct vgpu_warp_view *warp, u32 barrier,
		    u32 warps)
{
	bump(&counter_of(observer)->releases);
}

static void warp_sync(struct vgpu_observer *observer, const struct vgpu_warp_view *warp, u32 lanes)
{
	bump(&counter_of(observer)->syncs);
}

static bool at_breakpoint(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			  const struct vgpu_step_view *step)
{
	if (!debugger.everywhere && (step->pc != debugger.pc || warp->block[0] != debugger.block ||
				     warp->warp || READ_ONCE(debugger.nr_suspensions)))
		return false;
	bump(&debugger.nr_suspensions);
	return true;
}

static enum vgpu_suspension suspend(struct vgpu_observer *observer,
				    const struct vgpu_warp_view *warp,
				    const struct vgpu_step_view *step)
{
	return at_breakpoint(observer, warp, step) ? debugger.scope : VGPU_SUSPEND_NONE;
}

static u32 pick_last(struct vgpu_observer *observer, u32 sm, const u16 *ready, u32 count)
{
	return count - 1;
}

/* Runs one block after another, an instruction of each warp in turn. */
static enum vgpu_sm_status drive(struct vgpu_observer *observer, struct vgpu_sm *host,
				 const struct vgpu_grid *grid, void **state)
{
	struct vgpu_block_slot *slot = vgpu_block_slot_create(host, 0, 0);
	u32 pc, lanes;

	while (vgpu_block_slot_admit(slot)) {
		for (u32 n = 0, left = BIT(BLOCK_WARPS) - 1; left; n = (n + 1) % BLOCK_WARPS) {
			enum vgpu_fetch_status status = vgpu_block_slot_fetch(slot, n, &pc, &lanes);

			if (status == VGPU_FETCH_READY)
				vgpu_block_slot_step(slot, n, 1);
			else if (status != VGPU_FETCH_WAITING)
				left &= ~BIT(n);
		}
	}
	vgpu_block_slot_destroy(slot);
	return VGPU_SM_DONE;
}

/* Gives the client both counters, and @scheduler and @debugger as the case has set them. */
static void observe(u32 nr_sms, u32 timeout_ms)
{
	rig_restart(nr_sms, nr_sms, timeout_ms);
	client_close(&client);
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
		counters[i] = (struct counter){ .observer = {
							.context_start = context_start,
							.context_end = context_end,
							.block_start = block_start,
							.block_end = block_end,
							.step = count_step,
							.barrier_arrive = arrive,
							.barrier_release = release,
							.warp_sync = warp_sync,
						} };
	}
	CHECK(!vgpu_observer_attach(&rig.observer, &counters[0].observer));
	CHECK(!vgpu_observer_attach(&rig.observer, &scheduler));
	CHECK(!vgpu_observer_attach(&rig.observer, &debugger.observer));
	CHECK(!vgpu_observer_attach(&rig.observer, &counters[1].observer));
	client_open(&client, 0);
}

static void break_at(u32 block, u32 pc, enum vgpu_suspension scope)
{
	debugger = (struct debugger){ { .suspend = suspend }, scope, .block = block, .pc = pc };
}

static void start(struct job *job, u32 kernel)
{
	struct vgpu_ptx_text text = { .data = source, .size = sizeof(source) };
	struct launch launch = make_launch(PROGRAM, kernel, BLOCKS, THREADS, BASE, 0);
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_ptx_error error;
	size_t size;
	void *image = vgpu_assemble(&text, &size, &error);

	if (!image)
		FAIL("%s", error.message);
	vgpu_program_put(rig.program);
	if (vgpu_program_create(image, size, vgpu_best_simd(), &rig.program, why))
		FAIL("%s", why);
	free(image);
	launch.packet.local_size = 16;
	job_launch(job, client.queue, launch);
}

static void finish_exchange(struct job *job)
{
	CHECK_EQ(job_finish(job), 0);
	for (u32 n = 0; n < BLOCKS * THREADS; n++)
		CHECK_EQ(client.words[n], (n ^ VGPU_WARP_SIZE) + 100);
	for (size_t i = 0; rig.observer && i < ARRAY_SIZE(counters); i++) {
		CHECK_EQ(counters[i].contexts, 1);
		CHECK_EQ(counters[i].starts, BLOCKS);
		CHECK_EQ(counters[i].ends, BLOCKS);
		CHECK_EQ(counters[i].steps, WARPS * EXCHANGE_INSNS);
		CHECK_EQ(counters[i].arrivals, WARPS);
		CHECK_EQ(counters[i].releases, BLOCKS);
		CHECK_EQ(counters[i].syncs, WARPS);
	}
}

static void run_exchange(void)
{
	struct job job = {};

	start(&job, EXCHANGE);
	finish_exchange(&job);
}

struct survey {
	bool resumes;
	u32 nr_suspended, nr_others;
	/* Of the last suspended warp: its instruction, and what its lane 5 has. */
	u32 pc, lanes, shared, local;
	u64 operand, address;
};

static enum vgpu_suspension look(void *arg, const struct vgpu_warp_view *warp,
				 const struct vgpu_step_view *step, enum vgpu_suspension now)
{
	struct survey *survey = arg;

	if (!step) {
		survey->nr_others++;
		return now;
	}
	survey->nr_suspended++;
	survey->pc = step->pc;
	survey->lanes = step->lanes;
	if (step->access && step->access->access == VGPU_ACCESS_WRITE) {
		survey->operand = vgpu_warp_operand(warp, step->pc, 1, 5);
		survey->address = step->access->address[5];
	}
	vgpu_warp_read(warp, VGPU_SPACE_SHARED, 0, 5 * sizeof(u32), &survey->shared, sizeof(u32));
	vgpu_warp_read(warp, VGPU_SPACE_LOCAL, 5, 4, &survey->local, sizeof(u32));
	/* These are out of range, and must leave what was read. */
	vgpu_warp_read(warp, VGPU_SPACE_SHARED, 0, 254, &survey->shared, sizeof(u32));
	vgpu_warp_read(warp, VGPU_SPACE_LOCAL, 5, U32_MAX, &survey->local, sizeof(u32));
	return survey->resumes ? VGPU_SUSPEND_NONE : now;
}

static struct survey inspect(bool resumes)
{
	struct survey survey = { .resumes = resumes };

	vgpu_context_inspect(client.context, look, &survey);
	return survey;
}

/* A context that only waits gets no more slices, and so its time stands still. */
static void await_idle(void)
{
	for (u64 before = U64_MAX, now = 0; before != now; vgpu_os_sleep_us(10000)) {
		before = now;
		now = vgpu_context_busy_ns(client.context);
	}
}

static void each_observer_sees_every_event(void)
{
	run_exchange();
	observe(3, 0);
	run_exchange();
	scheduler.pick = pick_last;
	observe(3, 0);
	run_exchange();
	scheduler = (struct vgpu_observer){ .drive = drive };
	observe(3, 0);
	run_exchange();
}

static void conflicts_are_refused_by_name(void)
{
	struct vgpu_observer picker = { .pick = pick_last }, driver = { .drive = drive };
	struct vgpu_observer early = { .suspend = suspend }, *list = NULL;
	struct vgpu_observer late = { .suspend_after_step = at_breakpoint };

	CHECK(!vgpu_observer_attach(&list, &picker));
	CHECK(!vgpu_observer_attach(&list, &early));
	CHECK_CONTAINS(vgpu_observer_attach(&list, &driver), "pick or drive");
	CHECK_CONTAINS(vgpu_observer_attach(&list, &late), "one observer can suspend");
	CHECK_CONTAINS(vgpu_observer_attach(&list, &picker), "already attached");
	CHECK(list == &picker && picker.next == &early && !early.next);

	list = NULL;
	CHECK(!vgpu_observer_attach(&list, &driver));
	CHECK_CONTAINS(vgpu_observer_attach(&list, &late), "while one drives");
}

/* Its partner waits at the barrier, which is no deadlock, and the other blocks end. */
static void suspend_before_a_barrier(void)
{
	struct survey survey;
	struct job job = {};

	break_at(1, PC_BARRIER - 1, VGPU_SUSPEND_WARP);
	observe(1, 0);
	start(&job, EXCHANGE);
	await_word(&counters[1].ends, BLOCKS - 1);
	await_word(&counters[1].arrivals, WARPS - 1);
	await_idle();
	CHECK(!READ_ONCE(job.done) && !vgpu_context_fault(client.context, NULL));

	survey = inspect(true);
	CHECK_EQ(survey.nr_suspended, 1);
	CHECK_EQ(survey.nr_others, 1);
	CHECK_EQ(survey.pc, PC_BARRIER - 1);
	CHECK_EQ(survey.lanes, U32_MAX);
	CHECK_EQ(survey.operand, THREADS + 5 + 100);
	CHECK_EQ(survey.shared, THREADS + 5 + 100);
	finish_exchange(&job);
}

static void other_warps_go_on(void)
{
	suspend_before_a_barrier();
	scheduler.pick = pick_last;
	suspend_before_a_barrier();
}

static void hold_the_context(u32 nr_steps)
{
	struct vgpu_packet_fence fence = make_fence(WORD(1000), 1);
	struct vgpu_hw_queue *other;
	struct job job = {}, later = {};
	struct survey survey;

	observe(1, 0);
	other = client_add_queue(&client, VGPU_HW_PRIORITY_HIGH);
	start(&job, EXCHANGE);
	await_word(&debugger.nr_suspensions, 1);
	survey = inspect(false);
	CHECK_EQ(survey.pc, PC_STORE);
	CHECK_EQ(survey.address, WORD(5));
	CHECK_EQ(survey.operand, VGPU_WARP_SIZE + 5 + 100);
	CHECK_EQ(survey.local, 5 + 100);

	job_submit(&later, other, &fence, sizeof(fence));
	await_idle();
	CHECK_EQ(client.words[5], 0);
	CHECK(!READ_ONCE(later.done));
	/* The second warp has completed the barrier, and so has gone first. */
	CHECK_EQ(counters[1].steps, EXCHANGE_INSNS + nr_steps);

	CHECK_EQ(inspect(true).nr_suspended, 1);
	finish_exchange(&job);
	CHECK_EQ(job_finish(&later), 0);
	vgpu_queue_destroy(other);
}

static void the_whole_context_waits(void)
{
	break_at(0, PC_STORE, VGPU_SUSPEND_CONTEXT);
	hold_the_context(PC_STORE);
}

static void a_step_that_was_shown_is_not_shown_again(void)
{
	break_at(0, PC_STORE, VGPU_SUSPEND_CONTEXT);
	debugger.observer = (struct vgpu_observer){ .suspend_after_step = at_breakpoint };
	hold_the_context(PC_STORE + 1);
}

static void resume_until_done(struct job *job)
{
	while (!READ_ONCE(job->done) && !vgpu_context_fault(client.context, NULL))
		if (!inspect(true).nr_suspended)
			vgpu_os_sleep_us(50);
}

static void single_steps_change_no_result(void)
{
	for (u32 scope = VGPU_SUSPEND_WARP; scope <= VGPU_SUSPEND_CONTEXT; scope++) {
		struct job job = {};

		break_at(0, 0, scope);
		debugger.everywhere = true;
		observe(3, 0);
		start(&job, EXCHANGE);
		resume_until_done(&job);
		finish_exchange(&job);
		CHECK_EQ(debugger.nr_suspensions, WARPS * EXCHANGE_INSNS);
	}
}

/* The others commit meanwhile, so what it has read is stale when it resumes. */
static void a_suspended_transaction_starts_again(void)
{
	struct job job = {};

	break_at(0, PC_TRANSACTION_STORE, VGPU_SUSPEND_WARP);
	observe(1, 0);
	start(&job, INCREMENT);
	await_word(&client.words[0], BLOCKS * THREADS - VGPU_WARP_SIZE);
	CHECK_EQ(inspect(true).pc, PC_TRANSACTION_STORE);
	CHECK_EQ(job_finish(&job), 0);
	CHECK_EQ(client.words[0], BLOCKS * THREADS);
}

static u64 run_ns(void)
{
	struct vgpu_ring_entry entry = {};

	CHECK(vgpu_queue_entry(client.queue, 0, &entry));
	return entry.run_ns;
}

/* One block computes for ever while the other is suspended. */
static void the_watchdog_waits_too(void)
{
	struct job job = {};
	u64 before;

	break_at(0, 0, VGPU_SUSPEND_WARP);
	observe(1, TIMEOUT_MS);
	debugger.pc = vgpu_program_image(rig.program)->functions[KERNEL_ENDLESS].entry;
	job_launch(&job, client.queue, make_launch(PROGRAM, KERNEL_ENDLESS, 2, 32, BASE, 0));
	await_word(&client.words[0], VGPU_WARP_SIZE);
	before = run_ns();
	while (vgpu_context_busy_ns(client.context) < 2 * TIMEOUT_MS * NSEC_PER_MSEC &&
	       !vgpu_context_fault(client.context, NULL))
		vgpu_os_sleep_us(1000);
	CHECK(!vgpu_context_fault(client.context, NULL));
	CHECK_EQ(run_ns(), before);

	CHECK_EQ(inspect(true).nr_suspended, 1);
	CHECK_EQ(client_recover(&client).reason, VGPU_FAULT_TIMEOUT);
	CHECK_EQ(job_finish(&job), -ETIMEDOUT);
}

static void a_suspension_may_outlast_the_timeout(void)
{
	struct job job = {};

	break_at(2, PC_BARRIER, VGPU_SUSPEND_WARP);
	observe(3, TIMEOUT_MS);
	start(&job, EXCHANGE);
	await_word(&debugger.nr_suspensions, 1);
	vgpu_os_sleep_us(2 * TIMEOUT_MS * 1000);
	CHECK_EQ(inspect(true).pc, PC_BARRIER);
	finish_exchange(&job);
}

static void a_suspended_context_can_change_and_end(void)
{
	for (u32 scope = VGPU_SUSPEND_WARP; scope <= VGPU_SUSPEND_CONTEXT; scope++) {
		struct vgpu_packet_fence fence = make_fence(WORD(1000), 1);
		struct vgpu_mapping alias = { .address = BASE + MEMORY_SIZE,
					      .size = VGPU_MMU_PAGE_SIZE };
		struct job job = {};

		break_at(0, PC_STORE, scope);
		observe(1, 0);
		start(&job, EXCHANGE);
		await_word(&debugger.nr_suspensions, 1);
		alias.host = client.bytes;
		CHECK_EQ(vgpu_context_map(client.context, &alias), 0);
		CHECK_EQ(vgpu_context_unmap(client.context, alias.address, alias.size), 0);

		/* The end of its queue is the end of the suspension. */
		vgpu_queue_destroy(client.queue);
		CHECK_EQ(job_finish(&job), -ECANCELED);
		CHECK_EQ(inspect(false).nr_suspended, 0);
		client.queue = client_add_queue(&client, VGPU_HW_PRIORITY_NORMAL);
		client_run(&client, &fence, sizeof(fence));

		set_word(&debugger.nr_suspensions, 0);
		start(&job, EXCHANGE);
		await_word(&debugger.nr_suspensions, 1);
		client_close(&client);
		CHECK_EQ(job_finish(&job), -ECANCELED);
		CHECK_EQ(counters[0].contexts, 0);
		client_open(&client, 0);
	}
}

static void set_up(void)
{
	debugger = (struct debugger){};
	scheduler = (struct vgpu_observer){};
	rig_set_up();
}

FIXTURE_MAIN(set_up, rig_tear_down, TAP_CASE(each_observer_sees_every_event),
	     TAP_CASE(conflicts_are_refused_by_name), TAP_CASE(other_warps_go_on),
	     TAP_CASE(the_whole_context_waits), TAP_CASE(a_step_that_was_shown_is_not_shown_again),
	     TAP_CASE(single_steps_change_no_result),
	     TAP_CASE(a_suspended_transaction_starts_again), TAP_CASE(the_watchdog_waits_too),
	     TAP_CASE(a_suspension_may_outlast_the_timeout),
	     TAP_CASE(a_suspended_context_can_change_and_end))
