// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Running a slice: steps, whose length is a count of work, until the clock says that it is over. */
#include "slice.h"

/*
 * A kernel that polls may be waiting for a host thread that needs this very processor, so a thread
 * that finds nothing else to do for many slices in a row starts to sleep between them.
 */
#define POLLS_BEFORE_SLEEP 16
#define POLLS_PER_SLEEP 4
#define POLL_SLEEP_US 50

/* No step takes this long, even emulated: the virtual machine that we are in was paused. */
#define LONGEST_SLICE_NS (50 * NSEC_PER_MSEC)

static enum vgpu_sm_status step(struct vgpu_slice *slice)
{
	if (slice->slot)
		return vgpu_sm_step(slice->slot->sm, slice->table);

	switch (slice->work) {
	case VGPU_WORK_TRANSFER:
		return vgpu_transfer_step(&slice->queue->transfer, slice->table, &slice->fault);
	case VGPU_WORK_STORE:
		return vgpu_store_step(slice->packet, slice->table, &slice->fault);
	case VGPU_WORK_HANG:
		cpu_relax();
		return VGPU_SM_BUSY;
	case VGPU_WORK_FAULT:
		slice->fault.reason = VGPU_FAULT_ADDRESS;
		slice->fault.access = VGPU_ACCESS_READ;
		slice->fault.space = VGPU_SPACE_GLOBAL;
		return VGPU_SM_FAULT;
	default:
		return VGPU_SM_DONE;
	}
}

/* So that an observer of one SM sees the same order in every run, if a profile has made it several. */
static bool takes_single_steps(const struct vgpu_slice *slice)
{
	const struct vgpu_hw_queue *queue = slice->queue;

	return vgpu_context_observers(queue->context) && slice->slot &&
	       queue->grid.nr_sms > queue->context->engine->config.nr_sms;
}

static bool goes_on(const struct vgpu_slice *slice)
{
	return slice->status == VGPU_SM_BUSY && !slice->first_step && !takes_single_steps(slice) &&
	       slice->busy_ns < VGPU_SLICE_NS &&
	       READ_ONCE(slice->queue->context->interrupts) == slice->interrupts;
}

/* The rest of the system waits for one step at most, and its time is not counted as the job's. */
static void run_steps(struct vgpu_slice *slice, struct vgpu_os_fpu *fpu)
{
	/* In userspace the second clock costs a system call. */
	bool watched = slice->job->timeout_ns;
	u64 start = vgpu_os_now_ns(), cpu_start = watched ? vgpu_os_cpu_ns() : 0;
	u64 breaks_ns = 0, ran_ns;

	for (;;) {
		slice->status = step(slice);
		slice->end_ns = vgpu_os_now_ns();
		slice->busy_ns = slice->end_ns - start - breaks_ns;
		if (!goes_on(slice))
			break;
		breaks_ns += vgpu_os_fpu_break(fpu);
	}

	ran_ns = watched ? vgpu_os_cpu_ns() - cpu_start - breaks_ns : slice->busy_ns;
	slice->watchdog_ns = min_t(u64, ran_ns, LONGEST_SLICE_NS);
}

/* The sleep stands for polling, so the watchdog counts it; but not what load adds to it. */
static void back_off(struct vgpu_slice *slice, u32 *polls)
{
	u64 start = slice->end_ns;

	if (slice->status != VGPU_SM_POLLING) {
		*polls = 0;
		return;
	}
	if (++*polls < POLLS_BEFORE_SLEEP)
		return;

	*polls -= POLLS_PER_SLEEP;
	vgpu_os_sleep_us(POLL_SLEEP_US);
	slice->end_ns = vgpu_os_now_ns();
	slice->watchdog_ns += min_t(u64, slice->end_ns - start, VGPU_SLICE_NS);
}

/**
 * vgpu_slice_run() - Run steps until the time is up, the work ends, or the context is interrupted
 * @slice: A prepared slice, which gets the results.
 * @polls: The calling thread's count of slices in a row that only polled.
 *
 * Context: No lock held. It opens FPU sections, and may sleep between and after them.
 */
void vgpu_slice_run(struct vgpu_slice *slice, u32 *polls)
{
	struct vgpu_hw_queue *queue = slice->queue;
	const struct vgpu_engine_ops *ops = queue->context->engine->config.ops;
	struct vgpu_slot *slot = slice->slot;
	struct vgpu_os_fpu fpu;

	if (slice->starts_job && ops->job_started)
		ops->job_started(slice->job->owner);
	if (slot && !slot->sm)
		slot->sm = vgpu_sm_start(slot->memory.control, slot->memory.data, &queue->grid,
					 slot - queue->slots->slot);

	vgpu_os_fpu_begin(&fpu);
	run_steps(slice, &fpu);
	vgpu_os_fpu_end(&fpu);

	if (slot && slice->status == VGPU_SM_FAULT)
		vgpu_sm_fault(slot->sm, &slice->fault);
	back_off(slice, polls);
	vgpu_os_relax();
}
