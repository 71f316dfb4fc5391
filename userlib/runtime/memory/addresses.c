// SPDX-License-Identifier: MIT
/* Reserves addresses of the process, which are those of its devices too. */
#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "memory.h"

#define RESERVE_FLAGS (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

/*
 * A GPU lays blocks end to end, upwards, while mmap() goes downwards and puts other things between
 * them. So they have a part of the address space that nothing else is likely to use, from the
 * middle on. It is not reserved as a whole, which would count against ulimit -v.
 */
static struct tree row;
static bool has_row;

char *addresses_reserve(size_t size, size_t alignment, void *hint)
{
	size_t slack = alignment > (size_t)getpagesize() ? alignment : 0, head;
	char *start = MAP_FAILED;

	if (size <= SIZE_MAX - slack)
		start = mmap(hint, size + slack, PROT_NONE, RESERVE_FLAGS, -1, 0);
	if (start == MAP_FAILED) {
		fail_errno(-ENOMEM, "reserve addresses");
		return NULL;
	}
	if (!slack)
		return start;
	head = round_up((uintptr_t)start, alignment) - (uintptr_t)start;
	if (head)
		munmap(start, head);
	munmap(start + head + size, slack - head);
	return start + head;
}

vgpuError_t addresses_clear(char *address, size_t size)
{
	if (mmap(address, size, PROT_NONE, RESERVE_FLAGS | MAP_FIXED, -1, 0) == MAP_FAILED)
		return fail_errno(-errno, "unmap memory");
	return vgpuSuccess;
}

static struct span *find_in_row(size_t size)
{
	/* These bytes are on the first stack, which is at the top. */
	uintptr_t top = getauxval(AT_RANDOM);

	if (!has_row)
		has_row = span_create(&row, (char *)round_up(top / 2, BLOCK_SIZE), top / 8);
	return span_find(&row, ANY_HOLDER, size);
}

struct span *addresses_reserve_in_row(size_t size)
{
	struct span *hole = find_in_row(size), *span = NULL;
	char *start = hole ? mmap(hole->address, size, PROT_NONE, RESERVE_FLAGS, -1, 0) :
			     MAP_FAILED;

	if (start == MAP_FAILED)
		return NULL;
	if (start == hole->address)
		span = span_cut(&row, hole, start, size);
	if (!span)
		munmap(start, size);
	return span;
}

void addresses_leave_row(struct span *span)
{
	span_free(&row, span, ANY_HOLDER);
}
