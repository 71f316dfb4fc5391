/* SPDX-License-Identifier: MIT */
/* An owner for the engine, as the driver is one. */
#ifndef VGPU_TESTS_RIG_H
#define VGPU_TESTS_RIG_H

#include "fixture.h"
#include "hw.h"
#include "kernels.h"

/* The handle of kernels_image(), and where each client's memory is mapped. */
#define PROGRAM 7
#define BASE 0x7f0000000000ull
#define MEMORY_SIZE (8u << 20)
#define WORD(n) (BASE + sizeof(u32) * (n))

struct rig {
	struct vgpu_engine *engine;
	struct vgpu_program *program;
	/* For the clients that are opened from here on. */
	struct vgpu_observer *observer;
	/* Counts of jobs, kept atomically. */
	u32 nr_started;
	u32 nr_done;
};

struct client {
	struct vgpu_hw_context *context;
	/* One of normal priority. */
	struct vgpu_hw_queue *queue;
	union {
		u8 *bytes;
		u32 *words;
	};
	/* Calls of context_halted(), which does no more than count them. */
	u32 nr_halts;
	size_t charged;
	u32 nr_charges;
	size_t budget;
};

struct job {
	struct vgpu_hw_job *hw;
	/* Its place among the engine's jobs that started and that ended, from 1. */
	u32 started;
	u32 done;
	int error;
	/* If set, the thread that ends the job stays in the interrupt until this word is set. */
	u32 *gate;
};

/* Each case gets an engine of three SMs and threads with no timeout, and one client of user 0. */
extern struct rig rig;
extern struct client client;

void rig_set_up(void);
void rig_tear_down(void);
/* Replaces both. */
void rig_restart(u32 nr_sms, u32 nr_threads, u32 timeout_ms);

#define RIG_MAIN(...) FIXTURE_MAIN(rig_set_up, rig_tear_down, __VA_ARGS__)

void client_open(struct client *self, u32 user);
void client_open_as(struct client *self, u32 user, const struct vgpu_profile *profile);
void client_close(struct client *self);
struct vgpu_hw_queue *client_add_queue(struct client *self, enum vgpu_hw_priority priority);
/* Waits for the context to halt, kills it, and says why it died. */
struct vgpu_fault client_recover(struct client *self);

/* These three keep the job's @gate. */
void job_make(struct job *job, struct vgpu_hw_queue *queue, const void *packets, size_t size);
void job_submit(struct job *job, struct vgpu_hw_queue *queue, const void *packets, size_t size);
void job_launch(struct job *job, struct vgpu_hw_queue *queue, struct launch launch);
/* Waits for the job, destroys it and returns its error. */
int job_finish(struct job *job);

/* Runs packets on the client's own queue, and checks that they succeed. */
void client_run(struct client *self, const void *packets, size_t size);
/* Likewise, but checks that they fault. */
struct vgpu_fault client_run_to_fault(struct client *self, const void *packets, size_t size);

#endif
