/* SPDX-License-Identifier: MIT */
/*
 * Shows that ten times as many objects take about ten times as many steps, and leave nothing behind.
 * The libraries are compiled so that they count the basic blocks that they run, which unlike a
 * clock gives the same on a busy machine.
 */
#ifndef VGPU_TESTS_GROWTH_SCALE_H
#define VGPU_TESTS_GROWTH_SCALE_H

#include <stddef.h>
#include <stdint.h>

#include "tap.h"

/* All objects are made, then all used, then all ended. Any function but @make may be NULL. */
struct kind {
	/* How many a program might have. */
	int usual;
	void (*make)(int index);
	void (*use)(int index);
	void (*end)(int index);
	/* Around each round, and before the objects of one are used. */
	void (*begin)(void);
	void (*made)(void);
	void (*finish)(void);
};

/* Room for a handle of each object, and how many there are in this round. */
extern void **objects;
extern int nr_objects;

/* The steps of this thread so far. */
uint64_t steps_taken(void);
void check_kind(const char *name, const struct kind *kind);

#define KIND(name, ...)                                                    \
	static void name(void)                                             \
	{                                                                  \
		check_kind(#name, &(struct kind){ .usual = __VA_ARGS__ }); \
	}

#endif
