/* SPDX-License-Identifier: MIT */
/*
 * Vector clocks, which say what happens before what. An actor is a thread, a warp, a block or a
 * stream, and counts its own time. A vector clock has a time for each actor: all that the actor
 * did before that time happens before the clock's holder. Synchronization joins two clocks, which
 * keeps the later time for each actor.
 *
 * A clock never changes, so that many can share it. NULL is the one with every time 0.
 */
#ifndef VGPU_CHECK_VCLOCK_H
#define VGPU_CHECK_VCLOCK_H

#include <stddef.h>
#include <stdint.h>

struct vclock_entry {
	uint64_t actor;
	uint64_t time;
};

struct vclock;

uint64_t vclock_time(const struct vclock *vclock, uint64_t actor);

/* These replace the reference in @into. */
void vclock_assign(struct vclock **into, struct vclock *vclock);
void vclock_join(struct vclock **into, struct vclock *vclock);
/*
 * Raises times to those of @entries, which are in the order of their actors. @serials counts the
 * nodes of all clocks that may ever be joined with this one, starts at 0 and outlives them.
 */
void vclock_raise(uint64_t *serials, struct vclock **into, const struct vclock_entry *entries,
		  size_t count);

#endif
