/* SPDX-License-Identifier: MIT */
/*
 * Tries a call with one argument changed at a time:
 *
 *	SWEEP(call, OR_NULL(handle), VARY(n, -1, 0), a);
 *
 * makes the call as it stands, with no handle, with n = -1 and with n = 0. One note has every
 * status.
 */
#ifndef VGPU_TESTS_SWEEP_H
#define VGPU_TESTS_SWEEP_H

#include "recorded.h"

#define SWEEP(call, ...)                            \
	for (sweep_start(#call); sweep_has_next();) \
	sweep_note((int)call(__VA_ARGS__))

#define COUNT_OF(type, ...) ARRAY_SIZE(((type const[]){ __VA_ARGS__ }))
#define VARY(good, ...)                                                          \
	sweep_number(#good, __COUNTER__, good, (const int64_t[]){ __VA_ARGS__ }, \
		     COUNT_OF(int64_t, __VA_ARGS__))
#define OR_OTHER(good, ...)                                                           \
	sweep_pointer(#good, __COUNTER__, good, (const void *const[]){ __VA_ARGS__ }, \
		      COUNT_OF(const void *, __VA_ARGS__))
#define OR_NULL(good) OR_OTHER(good, NULL)

/* A copy on the device, which each call of a sweep finds as it was at first. */
void *sweep_fixture(const void *memory, size_t size);
/* The same for an int, whose value goes into the note if the call sets it, and not to 0. */
int *sweep_info(void);

void sweep_start(const char *call);
bool sweep_has_next(void);
int64_t sweep_number(const char *name, int site, int64_t good, const int64_t *others, int count);
void *sweep_pointer(const char *name, int site, const void *good, const void *const *others,
		    int count);
void sweep_note(int status);

#endif
