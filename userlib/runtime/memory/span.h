/* SPDX-License-Identifier: MIT */
/*
 * Cuts ranges of addresses into spans, best fit. A span that is not in use is a hole. A hole is
 * either for anybody, or for one holder only; neighbouring holes of the same holder are one.
 */
#ifndef VGPU_RUNTIME_SPAN_H
#define VGPU_RUNTIME_SPAN_H

#include "../core/runtime.h"

#define ANY_HOLDER 0

struct span {
	char *address;
	size_t size;
	/* Its neighbours in the range that it was cut from. */
	struct span *prev, *next;
	/* What that range is, if anything. */
	struct block *block;
	bool is_hole;
	unsigned long long holder;
	/* If set, the one pointer to this hole, which is cleared when the hole is gone. */
	struct span **keeper;
};

/* Makes a range one hole for anybody, in @holes. */
struct span *span_create(struct tree *holes, char *address, size_t size);
/* Of a hole. */
void span_destroy(struct tree *holes, struct span *span);
/* The smallest hole of @holder with @size bytes, or NULL without an error. */
struct span *span_find(const struct tree *holes, unsigned long long holder, size_t size);
/* Takes @size bytes out of a hole, from @address on. */
struct span *span_cut(struct tree *holes, struct span *hole, char *address, size_t size);
/* Makes a span, which may be a hole already, part of a hole of @holder, and returns that. */
struct span *span_free(struct tree *holes, struct span *span, unsigned long long holder);

#endif
